//! Ceilings.

use glam::vec2;

use crate::color::IRON;
use crate::math::repeat;
use crate::paint::masonry::Bond;
use crate::paint::timber::{board, grain, upright_grain};
use crate::paint::{Surface, metal};

pub fn beams() -> Surface {
    let boards = Bond::courses(&[(16, &[64][..]); 8]);
    Surface::from_fn(|p| {
        let (girder, joist) = ((p.x - 64.0).abs(), repeat(p.y - 32.0, 64.0).abs());
        if girder < 15.0 && joist < 4.0 {
            let bolt = vec2(girder - 8.0, joist).length();
            metal::round(IRON, bolt, 2.2, 9.0).unwrap_or(metal::sheet(IRON, p, 9.0))
        } else if girder < 14.0 {
            upright_grain(p, 20, 0.48).raised(8.0 - (girder - 11.0).max(0.0))
        } else if joist < 7.0 {
            grain(p, 21 + u32::from(p.y > 64.0), 0.46).raised(4.5 - (joist - 5.0).max(0.0))
        } else {
            let plank = boards.block(vec2(p.y, p.x + 8.0) + vec2(32.0, 0.0), 0.0);
            board(plank, upright_grain(p, plank.id, 0.72))
        }
    })
}
