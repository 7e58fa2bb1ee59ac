//! The engine-house's floor of riveted tread plates.

use glam::vec2;

use crate::color::{BRASS, IRON, OAK};
use crate::math::{repeat, smoothstep, terrace};
use crate::noise::{jitter, noise};
use crate::paint::masonry::Bond;
use crate::paint::{Surface, Texel, metal, outline};

pub fn plates() -> Surface {
    let bond = Bond::courses(&[(64, &[0, 64]), (64, &[0, 64])]);
    Surface::from_fn(|p| {
        let plate = bond.block(p, 2.0);
        if plate.inset < 1.0 {
            return Texel::matte(IRON.at(0.1), -2.0);
        }
        // Neighbouring lugs lie crosswise.
        let cell = (plate.offset / 8.0).floor();
        let slant = vec2(1.6, if (cell.x + cell.y) % 2.0 == 0.0 { 1.6 } else { -1.6 });
        let lug =
            outline::segment(plate.offset.map(|along| repeat(along - 4.0, 8.0)), -slant, slant);
        let tread = if plate.inset > 8.0 { smoothstep(1.6, 0.5, lug) } else { 0.0 };
        let grime = noise(5, 5, 61).fractal(p, 3);
        let rust =
            terrace(smoothstep(0.3, 0.9, grime + smoothstep(6.0, 0.0, plate.inset) * 0.3), 2.0);
        let tone = 0.6 + jitter(plate.id, 2) * 0.06 + terrace(grime, 2.0) * 0.04 + tread * 0.06;
        let rivet = plate.offset.abs().distance(vec2(26.5, 26.5));
        let steel = Texel { gloss: 0.4, ..Texel::matte(IRON.at(tone), tread * 0.8) };
        metal::round(BRASS, rivet, 2.4, 0.2).unwrap_or(steel.tinted(OAK.at(0.5), rust * 0.45))
    })
}
