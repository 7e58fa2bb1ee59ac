//! Where the luxels of a cell lie, and what is solid around them.

use glam::{DVec2, IVec2, IVec3};

use super::movers::MOTION_STEP_Q16;
use crate::math::{ONE_Q16, point_from_q16};
use crate::world::boundaries::list_of;
use crate::world::grid::{Grid, SOLID, cells_between};
use crate::world::light_tiles::LUXELS_ACROSS;
use crate::world::solids::{SolidList, gaps};
use crate::world::trace::{Air, top_in_steps_q16};

/// A shadow ray's ends are kept this far off any surface.
pub const BIAS_Q16: i32 = ONE_Q16 / 256;
/// The number of the last luxel along a side of a cell.
const LAST: i32 = LUXELS_ACROSS as i32 - 1;

/// One plane of a cell's light tile.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    /// Its place in the tile.
    pub index: u32,
    pub z_q16: i32,
    /// The height at which its shadow rays end.
    pub shadow_z_q16: i32,
    /// Whether it lies on a floor or a ceiling.
    pub is_on_flat: bool,
    /// A bit for each of the 3x3 cells around that is solid at its height, row by row.
    solid_cells: u32,
}

impl Plane {
    /// Which of the north-west, north-east, south-west and south-east cells at a luxel are solid.
    /// Within a cell, all four are that cell.
    pub fn solids_at(&self, luxel: IVec2) -> [bool; 4] {
        let [west, north] = luxel.to_array().map(|it| i32::from(it > 0));
        let [east, south] = luxel.to_array().map(|it| 1 + i32::from(it == LAST));
        [(west, north), (east, north), (west, south), (east, south)]
            .map(|(x, y)| (self.solid_cells >> (3 * y + x)) & 1 != 0)
    }
}

/// The luxels of one cell.
#[derive(Debug)]
pub struct Sites {
    pub cell: IVec2,
    /// The planes that a surface or a sprite can show, from the bottom up.
    pub planes: Vec<Plane>,
}

impl Sites {
    /// Lays out those planes of a cell that are at heights for which `is_wanted` holds.
    pub fn new(grid: &Grid, cell: IVec2, is_wanted: impl Fn(i32) -> bool) -> Self {
        let around = lists_around(grid, cell);
        let block = grid.block_at(cell);
        let list = grid.bare_list(cell);
        let mut planes = Vec::new();
        for (gap, below) in gaps(list).zip(list) {
            let mut floor_q16 = top_in_steps_q16(below, MOTION_STEP_Q16);
            if block.flags & SOLID != 0 && block.heights_q16.x <= floor_q16 {
                floor_q16 = floor_q16.max(block.heights_q16.y);
            }
            if gap.ceiling_q16 - floor_q16 < 2 * BIAS_Q16 {
                continue;
            }
            let indices = gap.first_plane..grid.light_planes.min(gap.last_plane + 1);
            for (halves, index) in (0..).zip(indices) {
                let nominal_q16 = gap.base_q16() + halves * ONE_Q16 / 2;
                let z_q16 = nominal_q16.clamp(floor_q16, gap.ceiling_q16);
                // A span reads planes at most a cell below the floor that it rises from.
                if nominal_q16 < floor_q16 - ONE_Q16 || !is_wanted(z_q16) {
                    continue;
                }
                let shadow_z_q16 = z_q16.clamp(floor_q16 + BIAS_Q16, gap.ceiling_q16 - BIAS_Q16);
                let is_solid = |list| Air::around(list, shadow_z_q16, MOTION_STEP_Q16).is_in_solid;
                planes.push(Plane {
                    index,
                    z_q16,
                    shadow_z_q16,
                    is_on_flat: z_q16 == floor_q16 || z_q16 == gap.ceiling_q16,
                    solid_cells: around.iter().rfold(0, |bits, it| 2 * bits + is_solid(it) as u32),
                });
            }
        }
        Self { cell, planes }
    }

    /// A luxel's place on the map.
    pub fn point(&self, luxel: IVec2) -> DVec2 {
        point_from_q16(self.point_q16(luxel))
    }

    /// The planes, in groups whose shadow rays end at one point of the map at this luxel.
    pub fn shadow_points(&self, luxel: IVec2) -> impl Iterator<Item = (IVec2, &[Plane])> {
        let point_of = move |plane: &Plane| self.shadow_point_q16(luxel, plane);
        let groups = self.planes.chunk_by(move |a, b| point_of(a) == point_of(b));
        groups.map(move |planes| (point_of(&planes[0]), planes))
    }

    fn point_q16(&self, luxel: IVec2) -> IVec2 {
        (self.cell << 16) + luxel * (ONE_Q16 / LAST)
    }

    /// A luxel's shadow rays end just within its cell. But where a floor passes the outer corner of
    /// a wall, the three cells that meet there would then see different light, and show a seam. So
    /// they all take the point that is diagonally away from the wall.
    fn shadow_point_q16(&self, luxel: IVec2, plane: &Plane) -> IVec2 {
        let point_q16 = self.point_q16(luxel);
        if plane.is_on_flat && luxel % LAST == IVec2::ZERO {
            let solids = plane.solids_at(luxel);
            let mut walls = (0..4).filter(|&quarter| solids[quarter as usize]);
            if let (Some(quarter), None) = (walls.next(), walls.next()) {
                return point_q16 + BIAS_Q16 * (1 - 2 * IVec2::new(quarter % 2, quarter / 2));
            }
        }
        within_cell(point_q16, self.cell)
    }
}

/// Each luxel of a plane, as its column and row.
pub fn luxels() -> impl Iterator<Item = IVec2> {
    cells_between(IVec2::ZERO, IVec2::splat(LAST))
}

/// The place of a luxel in its tile.
pub fn luxel_index(luxel: IVec2, plane: &Plane) -> usize {
    let across = LUXELS_ACROSS as i32;
    IVec3::new(luxel.x, luxel.y, plane.index as i32).dot(IVec3::new(1, across, across * across))
        as usize
}

/// Keeps a point just off the sides of a cell, which may be walls.
pub fn within_cell(point_q16: IVec2, cell: IVec2) -> IVec2 {
    let corner_q16: IVec2 = cell << 16;
    point_q16.clamp(corner_q16 + BIAS_Q16, corner_q16 + ONE_Q16 - BIAS_Q16)
}

/// The solids that fill the 3x3 cells around one, row by row. The map's border goes on beyond it.
pub fn lists_around(grid: &Grid, cell: IVec2) -> [&SolidList; 9] {
    std::array::from_fn(|index| {
        let other = cell + IVec2::new(index as i32 % 3, index as i32 / 3) - 1;
        let block = grid.block_index(other.clamp(IVec2::ZERO, grid.size.as_ivec2() - 1));
        grid.list(list_of(block, grid.blocks[block].flags & SOLID != 0))
    })
}
