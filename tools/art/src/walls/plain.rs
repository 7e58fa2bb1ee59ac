//! Walls that are nothing but masonry.

use crate::color::{GRANITE, Ramp, SLATE};
use crate::paint::Surface;
use crate::paint::masonry::{Bond, Stonework};

/// The grey stone of the citadel's outer works.
pub const ASHLAR: Stonework = Stonework {
    ramp: GRANITE,
    mortar: 0x5c5c66,
    variety: 0.15,
    roughness: 1.0,
    bevel_texels: 3.2,
    facets: [10, 12],
    seed: 11,
};

pub fn stone() -> Surface {
    let bond = Bond::courses(&[
        (22, &[8, 52, 90]),
        (19, &[28, 68, 110]),
        (24, &[2, 46, 84]),
        (17, &[20, 60, 96, 118]),
        (22, &[6, 40, 82]),
        (24, &[24, 64, 108]),
    ]);
    Surface::from_fn(|p| ASHLAR.laid(&bond, p))
}

pub fn brick() -> Surface {
    const BRICK: Stonework = Stonework {
        ramp: Ramp(&[0x6a3034, 0x914236, 0xb0583e, 0xc4744c, 0xd89a6a]),
        mortar: 0xb09c88,
        variety: 0.22,
        roughness: 0.55,
        bevel_texels: 1.6,
        facets: [14, 18],
        seed: 23,
    };
    // Flemish bond: long and short faces alternate along each course.
    let even: &[i32] = &[3, 31, 46, 74, 88, 116];
    let odd: &[i32] = &[10, 24, 53, 67, 95, 109];
    let bond = Bond::courses(
        &[(11, even), (11, odd), (10, even), (11, odd), (11, even), (10, odd)].repeat(2),
    );
    Surface::from_fn(|p| BRICK.laid(&bond, p))
}

pub fn slate() -> Surface {
    const CLEFT: Stonework = Stonework {
        ramp: SLATE,
        mortar: 0x343c58,
        variety: 0.13,
        roughness: 0.75,
        bevel_texels: 2.0,
        facets: [6, 24],
        seed: 37,
    };
    let bond = Bond::courses(&[
        (18, &[14, 74]),
        (9, &[0, 38, 92]),
        (20, &[22, 66, 112]),
        (14, &[44, 98]),
        (9, &[12, 58, 84]),
        (21, &[32, 104]),
        (10, &[6, 50, 88]),
        (16, &[26, 70, 116]),
        (11, &[46, 100]),
    ]);
    Surface::from_fn(|p| CLEFT.laid(&bond, p))
}
