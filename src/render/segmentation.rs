//! A segmentation of the frame: what kind of thing each pixel shows, for a front end that draws in
//! letters.

use super::Plan;
use super::common::cast::{Cast, cast_column};
use super::common::colour::transmittance_q8;
use super::common::layers::blend_layers;
use super::common::strip::{STRIP_ROWS, Strip};
use super::plan::unpack;
use crate::world::dda::MISS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// A ceiling, the sky, or nothing.
    Above,
    Floor,
    /// A wall, with its tile's number.
    Wall(u32),
    /// The first column of a wall that is not in the plane of the one to its left.
    Corner,
    /// A sprite, a see-through wall, the overlay or the map.
    Other,
}

/// Labels each pixel, row by row from the top.
pub fn segment(plan: &Plan) -> Vec<Label> {
    let size = plan.size.0;
    let mut labels = vec![Label::Other; plan.size.pixels()];
    let mut panes = Vec::new();
    let mut last_plane = None;
    for x in 0..plan.scene_width() {
        let column = x << plan.features.sample_shift();
        let Cast { hit, wall } = cast_column(plan, column, &mut panes);
        let plane = (hit.face != MISS).then(|| (hit.face, hit.cell[hit.face as usize / 2]));
        let wall_label = if plane.is_none() {
            Label::Above
        } else if x > 0 && plane != last_plane {
            Label::Corner
        } else {
            Label::Wall(plan.grid.block_at(hit.cell).number)
        };
        last_plane = plane;

        let wall_rows = unpack(wall.rows);
        for top in (0..size.y).step_by(STRIP_ROWS as usize) {
            let mut strip = Strip::new(plan, column, top);
            if plan.features.layers {
                blend_layers(plan, &mut strip, wall.depth_q16, &panes);
            }
            // The opaque surface counts where the layers let more than half of it through.
            for y in (top..strip.rows.y).filter(|&y| transmittance_q8(*strip.pixel(y)) > 128) {
                labels[(y * size.x + x) as usize] = match y {
                    _ if y < wall_rows.x => Label::Above,
                    _ if y < wall_rows.y => wall_label,
                    _ => Label::Floor,
                };
            }
        }
    }
    labels
}
