//! A segmentation of the frame: what kind of thing each pixel shows, for a front end that draws in
//! letters.

use super::Plan;
use super::common::cast::cast_column;
use super::common::colour::transmittance_q8;
use super::common::runs::Column;
use super::common::strip::{STRIP_ROWS, Strip};
use super::plan::unpack;
use super::reference::paint::{Rows, blend_column_layers};
use crate::world::dda::MISS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// A ceiling, the sky, or nothing.
    Above,
    Floor,
    /// A wall, with its tile's number.
    Wall(u32),
    /// The first column of a wall that is not in the plane of any wall to its left.
    Corner,
    /// A sprite, a see-through wall, the overlay or the map.
    Other,
}

/// Labels each pixel, row by row from the top.
pub fn segment(plan: &Plan) -> Vec<Label> {
    let size = plan.size.0;
    let rows = Rows::new(plan);
    let mut labels = vec![Label::Other; plan.size.pixels()];
    let mut found = Column::default();
    let mut last_planes = Vec::new();
    for x in 0..plan.scene_width() {
        let column = x << plan.features.sample_shift();
        cast_column(plan, column, &mut found);
        let mut opaque = vec![Label::Above; size.y as usize];
        let mut fill = |rows: u32, label: Label| {
            opaque[unpack(rows).x as usize..unpack(rows).y as usize].fill(label);
        };
        for floor in found.flats.iter().filter(|flat| !flat.is_ceiling(&plan.view)) {
            fill(floor.rows, Label::Floor);
        }
        let mut planes = Vec::new();
        for wall in found.walls.iter().filter(|wall| wall.face != MISS) {
            let plane = (wall.face, wall.cell[wall.face as usize / 2]);
            let is_corner = x > 0 && !last_planes.contains(&plane);
            let number = plan.grid.block_at(wall.cell).number;
            fill(wall.span.rows, if is_corner { Label::Corner } else { Label::Wall(number) });
            planes.push(plane);
        }
        last_planes = planes;

        for top in (0..size.y).step_by(STRIP_ROWS as usize) {
            let mut strip = Strip::new(plan, column, top);
            if plan.features.layers {
                blend_column_layers(plan, &rows, &found, &mut strip);
            }
            // The opaque surface counts where the layers let more than half of it through.
            for y in (top..strip.rows.y).filter(|&y| transmittance_q8(*strip.pixel(y)) > 128) {
                labels[(y * size.x + x) as usize] = opaque[y as usize];
            }
        }
    }
    labels
}
