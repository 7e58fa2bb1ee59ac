//! Stone floors.

use glam::vec2;

use crate::color::{LEAF, Ramp, rgb};
use crate::math::{fold, heading, smoothstep, terrace};
use crate::noise::noise;
use crate::paint::masonry::{Bond, Stonework};
use crate::paint::{CENTRE, Surface, Texel, chart, outline};

const FLAGS: Stonework = Stonework {
    ramp: Ramp(&[0x625e64, 0x7e7a7a, 0x98928a, 0xaea698, 0xc6bcaa]),
    mortar: 0x5e5856,
    variety: 0.13,
    roughness: 0.8,
    bevel_texels: 2.6,
    facets: [8, 8],
    seed: 67,
};

pub fn flagstone(zoom: f32) -> Surface {
    // Slabs of mixed sizes straddle the cell's edges, so the floor shows no grid.
    let grid = [
        [0, 0, 3, 2],
        [3, 7, 2, 3],
        [5, 0, 3, 3],
        [0, 2, 2, 3],
        [2, 2, 3, 3],
        [5, 3, 2, 2],
        [7, 3, 1, 2],
        [7, 5, 2, 3],
        [1, 5, 2, 3],
        [3, 5, 4, 2],
        [5, 7, 2, 1],
    ];
    let bond = Bond::slabs(grid.map(|slab| slab.map(|units| units * 16)));
    Surface::zoomed(zoom, |p| FLAGS.laid(&bond, p + 7.0))
}

pub fn sigil(zoom: f32) -> Surface {
    flagstone(zoom).paint(|p, stone| {
        let p = p - CENTRE;
        let radius = p.length();
        let rings = [(58.0, 0.5), (44.0, 0.0), (16.0, 0.0)]
            .map(|(at, weight)| (radius - at).abs() - weight);
        // Two squares, an eighth of a turn apart.
        let octagram =
            [0.0, 0.125].map(|turn| outline::rect(heading(turn).rotate(p), vec2(30.5, 30.5)).abs());
        let planets = (fold(p, 8) - vec2(24.0, 0.0)).length() - 1.2;
        let figures = [planets, outline::star(p, 8, 12.0, 4.0), chart::rune_ring(p, 51.0, 24)];
        let distance = rings.into_iter().chain(octagram).chain(figures).fold(f32::MAX, f32::min);
        let scorched = stone.tinted(rgb(0x283450), if radius < 58.0 { 0.62 } else { 0.0 });
        Some(chart::inscribe(scorched, distance, 0.85))
    })
}

pub fn cobble(zoom: f32) -> Surface {
    let setts = Stonework {
        ramp: Ramp(&[0x686a7a, 0x88888e, 0xa49e98, 0xc0b29e]),
        variety: 0.24,
        roughness: 0.3,
        ..FLAGS
    };
    Surface::zoomed(zoom, |p| {
        let stone = noise(8, 8, 25)
            .region(p + noise(12, 12, 22).drift(p) * 0.8 + noise(3, 3, 24).drift(p) * 5.0);
        // Pulling the far corners in rounds each polygon into a pebble.
        let inset = stone.inset - 0.4 - smoothstep(6.5, 14.0, stone.offset.length()) * 1.8;
        if inset < 0.0 {
            let weeds = terrace(smoothstep(-0.1, 0.4, noise(5, 5, 23).fractal(p, 2)), 2.0);
            return Texel::matte(rgb(0x5c5450), -0.6).tinted(LEAF.at(0.5), weeds * 0.8);
        }
        let rim = 1.0 - (inset / 6.0).min(1.0);
        setts.face(stone.id, p).raised(2.6 * (1.0 - rim * rim))
    })
}
