//! Making spans of what stands upright: the faces that a ray meets, and the void beyond the map.
//! The twin of this file is `shaders/faces.wgsl`.
//!
//! Textures, jambs, levels of detail and light are all resolved here, once for a span, so that the
//! pixel loops know nothing of them.

use glam::{IVec2, UVec2};

use super::edges::below_horizon_q3;
use super::fog::{fog_at, heat, opaque_fog};
use super::ids::{FIRST_WALL_KIND, cell_id};
use super::light::{SQUARE_SHIFT, light_at};
use super::sample::{LONGEST_FOOTPRINT_Q16, lod_of, mip_of, tap_step_q16};
use crate::math::{ONE_Q28, mul_div};
use crate::render::Shading;
use crate::render::plan::{Plan, Span, View, pack, unpack};
use crate::world::dda::{Hit, Ray};
use crate::world::grid::{Block, JAMBS, SOLID};

/// What the spans of one face share in a column.
#[derive(Clone, Copy, Debug)]
pub struct FaceSlice {
    /// A point in the air in front of the face, and the word of its cell. Light comes from there.
    pub front_q16: IVec2,
    pub front_word: u32,
    pub v_step_q32: u32,
    /// The length of a sample's footprint on the face.
    length_q16: u32,
    lod: u32,
    fog: u32,
}

impl FaceSlice {
    /// `is_on_cell` says that the face lies on a side of its cell, and `is_pane` that it can be
    /// seen through.
    #[inline]
    pub fn new(plan: &Plan, ray: &Ray, hit: &Hit, is_on_cell: bool, is_pane: bool) -> Self {
        let Plan { ref view, features, grid, .. } = *plan;
        let axis = (hit.face >> 1) as usize;

        // A box that is thinner than its cell has luxels behind it too, so step back by a square.
        let corner_q16: IVec2 = hit.cell << 16;
        let step_back_q16 = if is_on_cell { 1 } else { 1 << SQUARE_SHIFT };
        let mut front_q16 = hit.point_q16.clamp(corner_q16, corner_q16 + 0xffff);
        front_q16[axis] = hit.point_q16[axis] - ray.sign[axis] * step_back_q16;
        front_q16 = front_q16.clamp(IVec2::ZERO, (grid.size << 16u32).as_ivec2() - 1);

        // A sample's footprint is as tall as its depth makes it, and longer the more the ray grazes.
        let v_step_q32 = v_step_q32(view, hit.depth_q16);
        let height_q16 = v_step_q32 >> (16 + u32::from(features.smooth));
        let facing_q28 = ray.abs_direction_q28[axis];
        let length_q16 = mul_div(height_q16, ONE_Q28, facing_q28).min(LONGEST_FOOTPRINT_Q16);
        // Flat shading would fill a grate's holes with its mean colour, so a pane keeps its texture.
        let keeps_holes = view.shading == Shading::Flat as u32 && is_pane;
        let footprint_q16 = height_q16.max(length_q16 / 4);
        let shade_q8 = if axis == 1 { view.side_shade_q8 } else { 256 };
        let shows_steps = view.shading == Shading::Steps as u32 && !is_pane;
        Self {
            front_q16,
            front_word: grid.cell_word(front_q16 >> 16),
            v_step_q32,
            length_q16,
            lod: if keeps_holes { 0 } else { lod_of(view, features, footprint_q16) },
            fog: if shows_steps { heat(hit.steps) } else { fog_at(view, hit.depth_q16, shade_q8) },
        }
    }

    /// Makes a span with no rows yet. `planes` are those of the light at the texture's top, middle
    /// and bottom.
    #[inline]
    pub fn span(&self, plan: &Plan, hit: &Hit, texture: u32, planes: [u32; 3]) -> Span {
        let mip = mip_of(plan, texture, self.lod);
        let tap_step_q16 = tap_step_q16(plan.features, self.length_q16, unpack(mip.size).x);
        let light_on = |plane| light_at(plan.grid, plan.lightmap, self.front_q16, plane);
        Span {
            mip,
            depth_q16: hit.depth_q16,
            u_and_tap_step_q16: pack(UVec2::new(hit.u_q16, tap_step_q16)),
            v_step_q32: self.v_step_q32,
            fog: self.fog,
            light: if plan.features.lights { planes.map(light_on) } else { [0; 3] },
            id: cell_id(FIRST_WALL_KIND + hit.face, hit.cell),
            ..Span::default()
        }
    }
}

/// Whether a wall that is met from the cell of `front` is a side of that door's frame.
#[inline]
pub fn is_jamb(block: &Block, front: &Block, face: u32) -> bool {
    block.flags & SOLID != 0 && front.flags & (JAMBS << (face >> 1)) != 0
}

/// The step of `v` for each row, which covers `depth / f` cells. `u32::MAX` stands for one, which
/// makes the step a little short, so that `v` never wraps around in a wall's last row.
#[inline]
pub fn v_step_q32(view: &View, depth_q16: u32) -> u32 {
    mul_div(depth_q16, u32::MAX, view.focal_q16)
}

/// The `v` in row `y`, given that on the horizon. It wraps around with each cell of height.
#[inline]
pub fn v_in_row(plan: &Plan, column: u32, y: u32, horizon_v_q32: u32, v_step_q32: u32) -> u32 {
    let below_q3 = below_horizon_q3(plan, column, y);
    let offset_q32 = ((u64::from(below_q3.unsigned_abs()) * u64::from(v_step_q32)) >> 3) as u32;
    if below_q3 < 0 {
        horizon_v_q32.wrapping_sub(offset_q32)
    } else {
        horizon_v_q32.wrapping_add(offset_q32)
    }
}

/// The `v` on the horizon of a texture that starts at a height.
#[inline]
pub fn horizon_v_q32(view: &View, top_q16: i32) -> u32 {
    ((top_q16 - view.eye_z_q16) as u32) << 16
}

/// Where a ray has hit nothing, fog closes the view. It is endlessly far, and so hides no sprite.
#[inline]
pub fn void_span(view: &View, rows: UVec2, steps: u32) -> Span {
    let fog = if view.shading == Shading::Steps as u32 { heat(steps) } else { opaque_fog(view) };
    Span { rows: pack(rows), depth_q16: u32::MAX, fog, ..Span::default() }
}
