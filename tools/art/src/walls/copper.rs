//! Riveted copper plates gone green.

use glam::{Vec2, vec2};

use crate::color::{COPPER, VERDIGRIS};
use crate::math::{repeat, smoothstep, terrace};
use crate::noise::{jitter, noise};
use crate::paint::masonry::Bond;
use crate::paint::{Surface, Texel, metal};

const STRAP_HALF_TEXELS: f32 = 5.0;

pub fn copper() -> Surface {
    let bond =
        Bond::courses(&[(4, &[0]), (40, &[0, 64]), (40, &[32, 96]), (40, &[0, 64]), (4, &[0])]);
    Surface::from_fn(|p| strap(p).unwrap_or_else(|| plate(&bond, p)))
}

/// The bands of bare metal along the top and the bottom.
fn strap(p: Vec2) -> Option<Texel> {
    let y = (p.y - 64.0).abs() - (64.0 - STRAP_HALF_TEXELS + 1.0);
    let bolt = vec2(repeat(p.x - 8.0, 16.0), y).length();
    let patina = terrace(smoothstep(0.1, 0.7, noise(9, 9, 8).fractal(p, 3)), 2.0);
    let band = metal::sheet(COPPER, p, 2.5).tinted(VERDIGRIS.at(0.45), patina * 0.7);
    (y > 1.0 - STRAP_HALF_TEXELS).then(|| metal::round(COPPER, bolt, 2.3, 2.8).unwrap_or(band))
}

fn plate(bond: &Bond, p: Vec2) -> Texel {
    let plate = bond.block(p, 2.0);
    if plate.inset < 0.7 {
        return Texel::matte(VERDIGRIS.at(0.1), -2.0);
    }
    let in_row = vec2(repeat(plate.offset.x - 5.4, 10.8), plate.offset.y.abs() - 14.0);
    let at_side = vec2(plate.offset.x.abs() - 27.0, plate.offset.y);
    let rivet = in_row.length().min(at_side.length());
    if let Some(head) = metal::round(COPPER, rivet, 1.8, 0.3) {
        return head;
    }
    // Rain draws the patina into streaks, and the edges are rubbed back to the metal.
    let streaks = noise(22, 2, plate.id).fractal(p, 2) * smoothstep(22.0, -16.0, plate.offset.y);
    let blotches = noise(6, 6, plate.id).fractal(p, 4);
    let tone = 0.5 + jitter(plate.id, 5) * 0.09 + terrace(streaks * 0.2 + blotches * 0.08, 14.0);
    let wear = blotches * 0.7 + smoothstep(7.0, 0.0, plate.inset) * 0.45 + plate.offset.y * 0.012;
    let bare = terrace(smoothstep(0.4, 0.85, wear), 3.0);
    let bulge = smoothstep(7.0, 11.0, plate.inset) * 0.9;
    Texel { gloss: 0.4, ..Texel::matte(VERDIGRIS.at(tone), bulge) }
        .tinted(COPPER.at(0.38), bare * 0.85)
}
