//! Where the luxels of a cell lie, and the points that their shadow rays end at.

use glam::{DVec2, IVec2};

use super::movers::MOTION_STEP_Q16;
use crate::math::{ONE_Q16, point_from_q16};
use crate::world::boundaries::list_of;
use crate::world::grid::{Grid, SOLID, cells_between};
use crate::world::light_tiles::{LUXELS_ACROSS, PLANE_LUXELS};
use crate::world::solids::{SolidList, gaps};
use crate::world::trace::{Air, top_in_steps_q16};

/// A shadow ray's ends are kept this far off any surface.
pub const BIAS_Q16: i32 = ONE_Q16 / 256;
/// The light at the top of a wall's face is taken this far below its edge.
const RIM_Q16: i32 = ONE_Q16 / 16;
/// The number of the last luxel along a side of a cell.
const LAST: i32 = LUXELS_ACROSS as i32 - 1;
/// The place of a cell itself among the 3x3 around it.
const OWN_CELL: usize = 4;

/// One plane of a cell's light tile.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    /// Its place in the tile.
    pub index: u32,
    pub z_q16: i32,
    /// Whether it lies on a floor or a ceiling.
    pub is_on_flat: bool,
    /// Its height, kept just off the floor and the ceiling.
    air_z_q16: i32,
    /// For each of the 3x3 cells around in which its floor, its ceiling or its open air does not go
    /// on, the height at which shadow rays end beside that cell.
    edges_q16: [Option<i32>; 9],
}

impl Plane {
    /// `flats_q16` are the floor and the ceiling of its gap.
    fn new(index: u32, z_q16: i32, flats_q16: [i32; 2], around: [&SolidList; 9]) -> Self {
        let [floor_q16, ceiling_q16] = flats_q16;
        let air_z_q16 = z_q16.clamp(floor_q16 + BIAS_Q16, ceiling_q16 - BIAS_Q16);
        let edge_q16 = |list| {
            let air = Air::around(list, air_z_q16, MOTION_STEP_Q16);
            if air.is_in_solid {
                Some(air_z_q16)
            } else if flats_q16.contains(&z_q16) {
                (![air.floor_q16, air.ceiling_q16].contains(&z_q16)).then_some(air_z_q16)
            } else {
                // A face takes light from planes up to a cell above its top. Those must not see
                // what shines over it from behind.
                let has_face = air.floor_q16 > floor_q16.max(z_q16 - ONE_Q16);
                has_face.then_some((air.floor_q16 - RIM_Q16).max(floor_q16 + BIAS_Q16))
            }
        };
        let is_on_flat = flats_q16.contains(&z_q16);
        Self { index, z_q16, is_on_flat, air_z_q16, edges_q16: around.map(edge_q16) }
    }

    /// In which of the four cells that meet at a luxel it ends, as at a wall.
    pub fn ends_at(&self, luxel: IVec2) -> [bool; 4] {
        quarters(luxel).map(|quarter| self.edges_q16[quarter].is_some())
    }

    /// The height at which a luxel's shadow rays end.
    pub fn shadow_z_q16(&self, luxel: IVec2) -> i32 {
        let beside_q16 = quarters(luxel).into_iter().filter_map(|quarter| self.edges_q16[quarter]);
        beside_q16.max().unwrap_or(self.air_z_q16)
    }

    /// The place in the tile of one of its luxels.
    pub fn luxel_index(&self, luxel: IVec2) -> usize {
        (self.index * PLANE_LUXELS) as usize + (luxel.y * LUXELS_ACROSS as i32 + luxel.x) as usize
    }

    /// Which of the 3x3 cells a luxel's shadow rays end in. All cells that share a surface at a
    /// luxel choose the same one, and so show no seam. But the two faces of an outer corner each
    /// keep their own, since one may be lit and the other not.
    fn shadow_cell(&self, luxel: IVec2) -> usize {
        let [north_west, north_east, south_west, south_east] = quarters(luxel);
        match self.ends_at(luxel) {
            [false, false, false, false]
            | [true, true, false, false]
            | [true, false, true, false] => south_east,
            [false, false, true, true] => north_east,
            [false, true, false, true] => south_west,
            [true, false, false, false] if self.is_on_flat => south_east,
            [false, true, false, false] if self.is_on_flat => south_west,
            [false, false, true, false] if self.is_on_flat => north_east,
            [false, false, false, true] if self.is_on_flat => north_west,
            _ => OWN_CELL,
        }
    }
}

/// The places among the 3x3 cells of the north-west, north-east, south-west and south-east cells
/// at a luxel. Within a cell, all four are that cell.
fn quarters(luxel: IVec2) -> [usize; 4] {
    let [west, north] = luxel.to_array().map(|it| usize::from(it > 0));
    let [east, south] = luxel.to_array().map(|it| 1 + usize::from(it == LAST));
    [3 * north + west, 3 * north + east, 3 * south + west, 3 * south + east]
}

/// The luxels of one cell.
#[derive(Debug)]
pub struct Sites<'a> {
    /// The 3x3 cells around it, row by row. The map's border goes on beyond it.
    cells: [IVec2; 9],
    /// The solids that fill each of those.
    pub lists: [&'a SolidList; 9],
    /// The planes that a surface or a sprite can show, from the bottom up.
    pub planes: Vec<Plane>,
}

impl<'a> Sites<'a> {
    /// Lays out those planes of a cell that are at heights for which `is_wanted` holds.
    pub fn new(grid: &'a Grid, cell: IVec2, is_wanted: impl Fn(i32) -> bool) -> Self {
        let cells = std::array::from_fn(|index| {
            let other = cell + IVec2::new(index as i32 % 3, index as i32 / 3) - 1;
            other.clamp(IVec2::ZERO, grid.size.as_ivec2() - 1)
        });
        let around = cells.map(|other| {
            let block = grid.block_index(other);
            grid.list(list_of(block, grid.blocks[block].flags & SOLID != 0))
        });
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
                if nominal_q16 >= floor_q16 - ONE_Q16 && is_wanted(z_q16) {
                    planes.push(Plane::new(index, z_q16, [floor_q16, gap.ceiling_q16], around));
                }
            }
        }
        Self { cells, lists: around, planes }
    }

    /// A luxel's place on the map.
    pub fn point(&self, luxel: IVec2) -> DVec2 {
        point_from_q16(self.point_q16(luxel))
    }

    /// The planes, in groups whose shadow rays end at one point of the map at this luxel.
    pub fn shadow_points(&self, luxel: IVec2) -> impl Iterator<Item = (IVec2, &[Plane])> {
        let groups = self.planes.chunk_by(move |a, b| a.shadow_cell(luxel) == b.shadow_cell(luxel));
        groups.map(move |planes| {
            (within_cell(self.point_q16(luxel), self.cells[planes[0].shadow_cell(luxel)]), planes)
        })
    }

    fn point_q16(&self, luxel: IVec2) -> IVec2 {
        (self.cells[OWN_CELL] << 16) + luxel * (ONE_Q16 / LAST)
    }
}

/// Each luxel of a plane, as its column and row.
pub fn luxels() -> impl Iterator<Item = IVec2> {
    cells_between(IVec2::ZERO, IVec2::splat(LAST))
}

/// Keeps a point just off the sides of a cell, which may be walls.
pub fn within_cell(point_q16: IVec2, cell: IVec2) -> IVec2 {
    let corner_q16: IVec2 = cell << 16;
    point_q16.clamp(corner_q16 + BIAS_Q16, corner_q16 + ONE_Q16 - BIAS_Q16)
}
