//! Occlusion culling by shadowcasting, the field-of-view algorithm of roguelikes. It finds the cells
//! that a frame's rays can reach, so that sprites in no such cell are never looked at.
//!
//! The view frustum is cut into sectors, each of which runs mostly along one axis. A sector advances
//! one row of cells at a time. Walls in that row cut it into narrower sectors, one for each gap:
//!
//! ```text
//!     \   /#####\  /      two sectors leave this row, one on each side of the wall
//!      \           /
//!       \         /       one sector enters it
//! ```
//!
//! With heights, only what is solid up to the level's usual wall height counts as a wall, and only
//! for an eye below that. Taller sprites are never culled.
//!
//! The result is conservative: it may hold cells that cannot be seen, but lacks none that can.

use std::ops::RangeInclusive;

use glam::{DVec2, IVec2};

use crate::math::{ONE_Q16, ONE_Q28, from_q16};
use crate::render::plan::View;
use crate::world::Scene;
use crate::world::boundaries::list_of;
use crate::world::grid::{Grid, SOLID};
use crate::world::solids::{ENDLESS_Q16, is_solid_up_to};

/// Every gap is widened by a small multiple of this, in cells, which is far more than `f64` can be
/// wrong by. The cells of a sector get twice the slack of the gap that let it through.
const SLACK: f64 = 1e-6;

/// A wedge of rays from the camera that is about to enter a row of cells.
#[derive(Clone, Copy, Debug)]
struct Sector {
    /// The axis that it runs along, and which way.
    axis: usize,
    sign: i32,
    /// The row's coordinate on that axis.
    row: i32,
    /// The least and the greatest slope of its rays, in cells aside for each cell ahead.
    slopes: [f64; 2],
}

#[derive(Debug, Default)]
pub struct VisibleCells {
    cells: Vec<IVec2>,
    sectors: Vec<Sector>,
}

impl VisibleCells {
    /// Returns the cells, some of them more than once, or `None` if there are more than `most`.
    pub fn find(&mut self, scene: &Scene, view: &View, most: usize) -> Option<&[IVec2]> {
        let grid = &scene.grid;
        let top_q16 = scene.sprite_index.occluder_top.q16();
        let occluders = Occluders {
            grid,
            top_q16: if view.eye_z_q16 < top_q16 { top_q16 } else { ENDLESS_Q16 },
        };
        // These are the frustum's left and right edges, half a pixel wider than the viewport.
        let half_plane = view.half_step_q28.as_dvec2() * f64::from(view.viewport_px.x + 1);
        let edges = [-half_plane, half_plane]
            .map(|aside| (view.forward_q28.as_dvec2() + aside) / f64::from(ONE_Q28));
        let range = from_q16(view.range_q16) * edges[0].abs().max(edges[1].abs()) + 1.0;
        let home: IVec2 = view.origin_q16 >> 16;

        self.cells.clear();
        self.sectors.clear();
        for (axis, sign) in [(0, 1), (0, -1), (1, 1), (1, -1)] {
            let slopes = slopes_between(edges, axis, sign);
            self.sectors.extend(slopes.map(|slopes| Sector {
                axis,
                sign,
                row: home[axis],
                slopes,
            }));
        }
        while let Some(sector) = self.sectors.pop() {
            let is_in_range =
                f64::from(sector.row.abs_diff(home[sector.axis])) <= range[sector.axis];
            if is_in_range && (sector.row as u32) < grid.size[sector.axis] {
                self.cross_row(occluders, view.origin_q16, sector);
            }
            if self.cells.len() > most {
                return None;
            }
        }
        Some(&self.cells)
    }

    /// Notes the cells that a sector sees in its row, and queues the sectors that get through.
    fn cross_row(&mut self, occluders: Occluders, origin_q16: IVec2, sector: Sector) {
        let grid = occluders.grid;
        let Sector { axis, sign, row, slopes } = sector;
        let ahead = from_q16(origin_q16[axis]);
        let aside = from_q16(origin_q16[1 - axis]);
        // The row lies between these distances ahead of the camera.
        let middle = (f64::from(row) + 0.5 - ahead) * f64::from(sign);
        let entry = (middle - 0.5).max(SLACK);
        let exit = (middle + 0.5).max(SLACK);
        // The places along the row that rays of these slopes touch.
        let covered = |[least, most]: [f64; 2]| -> RangeInclusive<i32> {
            let first = aside + (least * entry).min(least * exit) - 4.0 * SLACK;
            let last = aside + (most * entry).max(most * exit) + 4.0 * SLACK;
            (first as i32).max(0)..=(last as i32).min(grid.size[1 - axis] as i32 - 1)
        };
        let cell = |place| if axis == 0 { IVec2::new(row, place) } else { IVec2::new(place, row) };
        let is_open = |place| cell(place) == origin_q16 >> 16 || !occluders.is_wall(cell(place));

        // Each trip takes one gap, which is a run of open cells from `first` to `last`.
        let mut places = covered(slopes);
        while let Some(first) = places.find(|&place| is_open(place)) {
            let last = first + places.by_ref().take_while(|&place| is_open(place)).count() as i32;
            let gap = [f64::from(first) - 2.0 * SLACK, f64::from(last + 1) + 2.0 * SLACK];
            // Narrows some slopes to those of rays that are within the gap at a distance.
            let through = |[least, most]: [f64; 2], distance: f64| {
                let [left, right] = gap.map(|side| (side - aside) / distance);
                Some([least.max(left), most.min(right)]).filter(|[least, most]| least <= most)
            };
            let Some(entering) = through(slopes, entry) else { continue };
            let seen = covered(entering).filter(|place| (first..=last).contains(place));
            self.cells.extend(seen.map(cell));
            let is_shut = first == last
                && cell(first) != origin_q16 >> 16
                && occluders.is_shut_door(cell(first), axis);
            if !is_shut && let Some(slopes) = through(entering, exit) {
                self.sectors.push(Sector { row: row + sign, slopes, ..sector });
            }
        }
    }
}

/// Clips the quadrant around one direction, whose slopes run from -1 to 1, to the two half planes of
/// the frustum. Returns `None` if nothing is left.
fn slopes_between([left, right]: [DVec2; 2], axis: usize, sign: i32) -> Option<[f64; 2]> {
    let ahead = DVec2::AXES[axis] * f64::from(sign);
    let aside = DVec2::AXES[1 - axis];
    let mut least = -1.0f64;
    let mut most = 1.0f64;
    for inward in [left.perp(), -right.perp()] {
        // A slope is inside this half plane where `offset + rate * slope` is not negative.
        let offset = inward.dot(ahead) + SLACK;
        let rate = inward.dot(aside);
        if rate.is_sign_positive() {
            least = least.max(-offset / rate);
        } else {
            most = most.min(-offset / rate);
        }
    }
    (least <= most).then_some([least, most])
}

/// The boxes that no ray below a height passes over or under.
#[derive(Clone, Copy)]
struct Occluders<'a> {
    grid: &'a Grid,
    top_q16: i32,
}

impl Occluders<'_> {
    fn is_wall(self, cell: IVec2) -> bool {
        let grid = self.grid;
        grid.is_occupied(cell) && grid.block_at(cell).flags & SOLID != 0 && self.is_tall(cell)
    }

    /// Whether no ray that stays within a cell can pass through it along an axis.
    fn is_shut_door(self, cell: IVec2, axis: usize) -> bool {
        let block = self.grid.block_at(cell);
        let is_shut = (block.max_q16 - block.min_q16)[1 - axis] == ONE_Q16;
        is_shut && !block.is_see_through() && self.is_tall(cell)
    }

    fn is_tall(self, cell: IVec2) -> bool {
        is_solid_up_to(self.grid.list(list_of(self.grid.block_index(cell), true)), self.top_q16)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::bench::{Poses, set_moment};
    use crate::render::common::cast::column_ray;
    use crate::render::{Settings, Setup, Size, reference};
    use crate::world::{Atlas, Axis, Camera, Level, Shape, Texel, Texture, Tile};

    fn scene(side: u32, mut shape_at: impl FnMut(u32, u32) -> Shape) -> Scene {
        let mut atlas = Atlas::default();
        let grey = atlas.add(Texture::plain(Texel::opaque([99; 3]))).unwrap();
        let mut level = Level::new(side, side, atlas, Tile::open(grey, None)).unwrap();
        for (x, y) in (0..side * side).map(|index| (index % side, index / side)) {
            let tile = level.add_tile(Tile::open(grey, None).with(shape_at(x, y), 1, grey));
            level.set(x, y, tile.unwrap());
        }
        Scene::new(level).unwrap()
    }

    #[test]
    fn every_point_of_every_ray_is_in_a_cell_in_sight() {
        let mut rng = fastrand::Rng::with_seed(5);
        let mut poses = Poses::new(5);
        let others = [Shape::Pushwall, Shape::Door(Axis::X), Shape::Door(Axis::Y)];
        let shapes = [&[Shape::Open; 14][..], &[Shape::Wall; 5], &others].concat();
        let mut points = 0;
        for _ in 0..1500 {
            let mut scene = scene(12, |_, _| shapes[rng.usize(..shapes.len())]);
            let pose = poses.next(scene.level(), Settings::new(Size::new(41, 23).unwrap()));
            set_moment(&mut scene, if rng.bool() { pose.moment } else { 0 });
            let mut setup = Setup::default();
            let plan = setup.plan(&scene, &pose.camera, &pose.settings, &[]);
            let mut visible = VisibleCells::default();
            let cells = visible.find(&scene, &plan.view, usize::MAX).unwrap();
            let cells: HashSet<&IVec2> = cells.iter().collect();
            for (column, hit) in (0..).zip(reference::cast(&plan).columns) {
                for depth_q16 in (0..hit.depth_q16).step_by(9000) {
                    let point_q16 = column_ray(&plan, column).point_at(depth_q16);
                    assert!(cells.contains(&(point_q16 >> 16)), "{pose:?} {column} {point_q16}");
                    points += 1;
                }
            }
        }
        assert!(points > 100_000);
    }

    #[test]
    fn nothing_behind_the_camera_a_wall_or_a_shut_door_is_in_sight() {
        let mut scene = scene(21, |x, y| match (x, y) {
            (12, 10) => Shape::Door(Axis::X),
            (12, _) => Shape::Wall,
            _ => Shape::Open,
        });
        let columns_in_sight = |scene: &Scene| {
            let mut setup = Setup::default();
            let mut visible = VisibleCells::default();
            let settings = Settings::new(Size::new(64, 36).unwrap());
            let view = setup.plan(scene, &Camera::new(5.5, 10.5, 0.0), &settings, &[]).view;
            assert_eq!(visible.find(scene, &view, 10), None);
            let columns = visible.find(scene, &view, 999).unwrap().iter().map(|cell| cell.x);
            columns.clone().min().unwrap()..=columns.max().unwrap()
        };
        assert_eq!(columns_in_sight(&scene), 5..=12);
        scene.set_door_q16(0, 1);
        assert_eq!(columns_in_sight(&scene), 5..=20);
    }
}
