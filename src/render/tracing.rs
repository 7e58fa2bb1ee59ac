//! The data that traced light needs besides the plan's. The twin of this file is
//! `shaders/tracing.wgsl`.
//!
//! Rays find lights and sprites through a list of each for every cell. Those cover only a window of
//! the map around the camera. Beyond it, surfaces show their baked light.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, IVec3, UVec2, UVec3};

use super::plan::Mip;
use crate::limits;
use crate::world::tracked::TrackedVec;

/// The most cells along a side of the window.
pub const WINDOW_CELLS: usize = 128;
/// The window shrinks until the lists of each kind have no more entries than this.
pub const MAX_LIST_ENTRIES: usize = 1 << 17;
pub const MAX_LIST_WORDS: usize = WINDOW_CELLS * WINDOW_CELLS + 1 + MAX_LIST_ENTRIES;
pub const MAX_POINT_LIGHTS: usize = limits::LIGHTS + limits::FLASHES;
/// A cell whose list has more lights than this shows its baked light.
pub const CELL_LIGHTS: usize = 32;
/// A ray tests only so many of the sprites in one cell.
pub const CELL_CUTOUTS: usize = 16;

/// What is the same for all rays of a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Tracing {
    /// The unit vector towards the sun.
    pub to_sun_q15: IVec3,
    /// No solid or sprite reaches above this height.
    pub top_q16: i32,
    /// The sun's light, which is zero if there is none.
    pub sun_colour_q8: UVec3,
    /// The radius of the sky's cylinder, in heights of its picture.
    pub sky_radius_q16: i32,
    /// The window's north-west cell.
    pub window_corner: IVec2,
    pub window_size: UVec2,
    /// The time, by which water ripples.
    pub tick: u32,
    /// One if indirect light has a lightmap of its own. With zero it is the ambient light everywhere.
    pub has_indirect_lightmap: u32,
    pub padding: [u32; 2],
}

impl Tracing {
    /// A cell's list in a table of lists, or `None` outside the window.
    #[inline]
    pub fn list_at<'a>(&self, lists: &'a [u32], cell: IVec2) -> Option<&'a [u32]> {
        let at = (cell - self.window_corner).as_uvec2();
        at.cmplt(self.window_size).all().then(|| {
            let index = (at.y * self.window_size.x + at.x) as usize;
            &lists[lists[index] as usize..lists[index + 1] as usize]
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct PointLight {
    pub position_q16: IVec3,
    pub radius_q16: u32,
    pub colour_q8: UVec3,
    pub padding: u32,
}

/// A sprite as rays meet it: an upright rectangle that turns about its middle to face each ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Cutout {
    pub centre_q16: IVec2,
    /// The height of its top edge.
    pub top_q16: i32,
    pub height_q16: u32,
    pub width_q16: u32,
    /// The steps of its texture coordinates for one cell.
    pub u_per_cell_q16: u32,
    pub v_per_cell_q16: u32,
    /// The direction that it faces, in turns.
    pub angle_q16: u32,
    /// Its picture from the front.
    pub mip: Mip,
    /// The texels from one of its eight views to the next, or zero if it has one.
    pub view_texels: u32,
    pub padding: u32,
    /// The baked light at its top, middle and bottom.
    pub light: [u32; 3],
    pub more_padding: u32,
}

#[derive(Debug, Default)]
pub struct TracingTables {
    /// For each texture, the pair of how much it reflects and how much it ripples, both in Q7.
    pub finishes: TrackedVec<u32>,
    pub point_lights: TrackedVec<PointLight>,
    pub cutouts: TrackedVec<Cutout>,
    /// These are laid out as the bins of billboards are, with a bin for each cell of the window.
    pub light_lists: TrackedVec<u32>,
    pub cutout_lists: TrackedVec<u32>,
}
