//! What kind of thing each pixel shows, for a front end that draws in letters.

use super::Plan;
use super::plan::unpack;
use super::reference::cast::cast_column;
use super::reference::colour::CLEAR;
use super::reference::layers::blend_layers;
use super::reference::paint::{STRIP_ROWS, Strip};
use crate::world::dda::{Hit, MISS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// A ceiling, the sky, or nothing.
    Above,
    Floor,
    /// With its tile's number.
    Wall(u32),
    /// The first column of a wall that does not carry on the one to its left.
    Corner,
    /// A sprite, a see-through wall, the 2D layer or the map.
    Other,
}

/// Row by row from the top.
pub fn survey(plan: &Plan) -> Vec<Surface> {
    let size = plan.view.frame_size;
    let mut surfaces = vec![Surface::Other; plan.size().pixels()];
    let mut last_plane = None;
    for x in 0..plan.view.scene_width {
        let column = x << plan.features.sample_shift();
        let cast = cast_column(plan, column);
        let Hit { face, cell, .. } = cast.hit;
        let plane = (face != MISS).then(|| (face, cell[face as usize / 2]));
        let wall = match std::mem::replace(&mut last_plane, plane) {
            _ if plane.is_none() => Surface::Above,
            last if x > 0 && last != plane => Surface::Corner,
            _ => Surface::Wall(plan.grid.block_at(cell).number),
        };
        let rows = unpack(cast.wall.rows);
        for top in (0..size.y).step_by(STRIP_ROWS as usize) {
            let mut strip = Strip::new(plan, column, top);
            if plan.features.layers {
                blend_layers(plan, &mut strip, cast.wall.depth_q16, &cast.panes);
            }
            // A veil's top byte says how much gets through it.
            for y in (top..strip.rows.y).filter(|&y| *strip.pixel(y) >> 24 > CLEAR >> 25) {
                surfaces[(y * size.x + x) as usize] = match y {
                    _ if y < rows.x => Surface::Above,
                    _ if y < rows.y => wall,
                    _ => Surface::Floor,
                };
            }
        }
    }
    surfaces
}
