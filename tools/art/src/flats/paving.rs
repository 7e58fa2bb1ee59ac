//! Stone floors.

use crate::color::Ramp;
use crate::paint::Surface;
use crate::paint::masonry::{Bond, Stonework};

const FLAGS: Stonework = Stonework {
    ramp: Ramp(&[0x625e64, 0x7e7a7a, 0x98928a, 0xaea698, 0xc6bcaa]),
    mortar: 0x5e5856,
    variety: 0.13,
    roughness: 0.8,
    bevel_texels: 2.6,
    facets: [8, 8],
    seed: 67,
};

pub fn flagstone() -> Surface {
    // No joint runs right across the cell, so the floor shows no grid.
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
    Surface::from_fn(|p| FLAGS.laid(&bond, p + 7.0))
}
