//! Per-row constants for floors and ceilings, like DOOM's `yslope`. A horizontal plane has one
//! depth in each row of the screen: its distance from the eye's height, times the focal length,
//! over the row's distance from the horizon. Its level of detail and its fog therefore go by row
//! too. The twin of this file is `shaders/rows.wgsl`.

use super::edges::below_horizon_q3;
use super::fog::fog_after;
use super::sample::{LONGEST_FOOTPRINT_Q16, lod_of, tap_step_q16};
use crate::math::{FAR_Q16, ONE_Q16, Q16_FROM_Q3, mul_div, mul_q16};
use crate::render::plan::FINEST_LOD_TEXELS;
use crate::render::{Plan, Shading};

/// The steps view dims floors and ceilings to a quarter, so that the walls' colours stand out.
const STEPS_SHADE_Q8: u32 = 64;
/// A depth of up to this can be doubled, for a plane that is a whole cell from the eye's height.
const DEEPEST_SLOPE_Q16: u32 = u32::MAX / 2;
/// The other slopes stop here, so that they can be scaled for any plane.
const STEEPEST_SLOPE: u32 = 1 << 23;

/// What a row shows of a plane that is half a cell from the eye's height. Each field grows in
/// proportion to that distance, so any other plane takes multiplications and no division.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RowSlopes {
    pub depth_q16: u32,
    /// The side of the texel that suits a sample.
    pub footprint_q16: u32,
    /// The length of a sample's footprint.
    pub length_q16: u32,
    /// The depth, as a part of the fog distance.
    pub fog_part_q18: u32,
}

/// What all samples of one plane share in one row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Row {
    pub depth_q16: u32,
    /// The fog in front of the surface, premultiplied.
    pub fog: u32,
    pub lod: u32,
    /// The anisotropic tap step, in cells of depth. It is zero where one tap is enough.
    pub tap_step_q16: u32,
}

/// The slopes of row `y`, as a column samples it.
#[inline]
pub fn row_slopes(plan: &Plan, column: u32, y: u32) -> RowSlopes {
    let Plan { ref view, features, .. } = *plan;
    let from_horizon_q16 = below_horizon_q3(plan, column, y).unsigned_abs() << Q16_FROM_Q3;
    let depth_q16 =
        mul_div(ONE_Q16 as u32 / 2, view.focal_q16, from_horizon_q16).min(DEEPEST_SLOPE_Q16);

    // A sample's footprint is as wide as its depth makes it, and longer the nearer the horizon.
    let sample_px_q16 = ONE_Q16 as u32 >> u32::from(features.smooth);
    let width_q16 = mul_div(depth_q16, sample_px_q16, view.focal_q16);
    let length_q16 = mul_div(depth_q16, sample_px_q16, from_horizon_q16);
    RowSlopes {
        depth_q16,
        footprint_q16: width_q16.max(length_q16 / 4).min(STEEPEST_SLOPE),
        length_q16: length_q16.min(STEEPEST_SLOPE),
        fog_part_q18: mul_div(depth_q16, 1 << 18, view.fog_distance_q16).min(STEEPEST_SLOPE),
    }
}

/// Scales a row's slopes for a plane that is so far from the eye's height.
#[inline]
pub fn row_of_plane(plan: &Plan, slopes: &RowSlopes, from_eye_q16: u32) -> Row {
    let Plan { ref view, features, .. } = *plan;
    let scaled = |slope| mul_q16(slope, 2 * from_eye_q16);
    let depth_q16 = scaled(slopes.depth_q16).min(FAR_Q16);
    let length_q16 = scaled(slopes.length_q16).min(LONGEST_FOOTPRINT_Q16);
    let lod = lod_of(view, features, scaled(slopes.footprint_q16));
    let texels_across = view.largest_flat_texels.min(FINEST_LOD_TEXELS >> lod);
    let shade_q8 = if view.shading == Shading::Steps as u32 { STEPS_SHADE_Q8 } else { 256 };
    Row {
        depth_q16,
        fog: fog_after(view, depth_q16, scaled(slopes.fog_part_q18) >> 6, shade_q8),
        lod,
        tap_step_q16: tap_step_q16(features, length_q16, texels_across),
    }
}

/// Row `y` of a flat level's floor, or above the horizon of its ceiling.
#[inline]
pub fn storey_row(plan: &Plan, column: u32, y: u32) -> Row {
    let z_q16 = if below_horizon_q3(plan, column, y) < 0 { ONE_Q16 } else { 0 };
    row_of_plane(plan, &row_slopes(plan, column, y), z_q16.abs_diff(plan.view.eye_z_q16))
}
