//! Picking: the opaque surface under a pixel, and the depth of every pixel.

use glam::{DVec3, IVec2};

use super::Plan;
use super::common::cast::{cast_column, column_ray};
use super::common::edges::below_horizon_q3;
use super::common::rows::{row_of_plane, row_slopes};
use super::common::runs::{Column, Flat, Wall};
use super::plan::unpack;
use super::reference::paint::surface_at;
use crate::math::{from_q16, point_from_q16};
use crate::world::Face;
use crate::world::solids::SKY;

/// The opaque surface that a pixel shows.
#[doc(alias("picking", "hit test"))]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// Cells to it, along the direction of view.
    pub depth: f64,
    /// The point on it, in cells: x and y on the map, and its height.
    pub point: DVec3,
    /// The cell that it belongs to.
    pub cell: IVec2,
    /// Which way it faces.
    pub side: Side,
    /// The [`Tile::number`](crate::world::Tile::number) of that cell.
    pub number: u32,
}

/// A side of a solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Side {
    /// An upright side, be it of a wall, a door, a step or a slab.
    Wall(Face),
    /// A top.
    Floor,
    /// An underside.
    Ceiling,
}

/// How much of the limits on a column one uses.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ColumnLoad {
    pub runs: usize,
    pub openings: usize,
}

impl Plan<'_> {
    /// The opaque surface under a pixel, or `None` for the sky, the void beyond the map, and a pixel
    /// outside the camera's picture. It looks past sprites, see-through walls and the overlay. A
    /// smooth frame gives that of the pixel's first sample.
    pub fn pick(&self, x: u32, y: u32) -> Option<Pick> {
        if x >= self.scene_width() {
            return None;
        }
        let column = x << self.features.sample_shift();
        let mut found = Column::default();
        cast_column(self, column, &mut found);
        let covers = |rows: u32| (unpack(rows).x..unpack(rows).y).contains(&y);
        match found.walls.iter().find(|wall| covers(wall.span.rows)) {
            Some(wall) => self.pick_wall(wall, column, y),
            None => self.pick_flat(found.flats.iter().find(|flat| covers(flat.rows))?, column, y),
        }
    }

    /// The [`Pick::depth`] of each pixel, row by row from the top, or infinity where there is none.
    #[doc(alias("depth buffer", "z-buffer"))]
    pub fn depths(&self) -> Vec<f32> {
        let mut depths = vec![f32::INFINITY; self.size.pixels()];
        let mut found = Column::default();
        for x in 0..self.scene_width() {
            let column = x << self.features.sample_shift();
            cast_column(self, column, &mut found);
            let mut fill = |rows: u32, pick: &dyn Fn(u32) -> Option<Pick>| {
                for y in unpack(rows).x..unpack(rows).y {
                    let depth = pick(y).map_or(f32::INFINITY, |pick| pick.depth as f32);
                    depths[(y * self.size.width() + x) as usize] = depth;
                }
            };
            for wall in &found.walls {
                fill(wall.span.rows, &|y| self.pick_wall(wall, column, y));
            }
            for flat in &found.flats {
                fill(flat.rows, &|y| self.pick_flat(flat, column, y));
            }
        }
        depths
    }

    /// What the column of pixels at `x` uses of the limits, for tests.
    #[doc(hidden)]
    pub fn column_load(&self, x: u32) -> ColumnLoad {
        let mut found = Column::default();
        let x = x.min(self.view.viewport_px.x - 1);
        cast_column(self, x << self.features.sample_shift(), &mut found);
        ColumnLoad { runs: found.walls.len() + found.flats.len(), openings: found.most_openings }
    }

    fn pick_wall(&self, wall: &Wall, column: u32, y: u32) -> Option<Pick> {
        let face = *Face::ALL.get(wall.face as usize)?;
        let depth = from_q16(wall.span.depth_q16);
        let below_horizon_px = f64::from(below_horizon_q3(self, column, y)) / 8.0;
        let z = from_q16(self.view.eye_z_q16)
            - below_horizon_px * depth / from_q16(self.view.focal_q16);
        Some(Pick {
            depth,
            point: point_from_q16(wall.point_q16).extend(z),
            cell: wall.cell,
            side: Side::Wall(face),
            number: self.grid.block_at(wall.cell).number,
        })
    }

    fn pick_flat(&self, flat: &Flat, column: u32, y: u32) -> Option<Pick> {
        let row =
            row_of_plane(self, &row_slopes(self, column, y), flat.eye_distance_q16(&self.view));
        let point_q16 = flat.point_q16(&column_ray(self, column), &row);
        let (texture, _) = surface_at(self, flat, point_q16);
        (texture != SKY).then(|| Pick {
            depth: from_q16(row.depth_q16),
            point: point_from_q16(point_q16).extend(from_q16(flat.z_q16)),
            cell: point_q16 >> 16,
            side: if flat.is_ceiling(&self.view) { Side::Ceiling } else { Side::Floor },
            number: self.grid.block_at(point_q16 >> 16).number,
        })
    }
}
