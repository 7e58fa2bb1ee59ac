//! Per-row constants for floors and ceilings, like DOOM's `yslope`. A horizontal plane has one
//! depth in each row of the screen: its distance from the eye's height, times the focal length,
//! over the row's distance from the horizon. Its level of detail and its fog therefore go by row
//! too. The twin of this file is `shaders/rows.wgsl`.

use super::fog::fog_at;
use super::sample::{LONGEST_FOOTPRINT_Q16, lod_of, tap_step_q16};
use crate::math::{FAR_Q16, ONE_Q16, Q16_FROM_Q3, mul_div};
use crate::render::{Plan, Shading};

/// The steps view dims floors and ceilings to a quarter, so that the walls' colours stand out.
const STEPS_SHADE_Q8: u32 = 64;

/// What all samples of the floor, or of the ceiling, share in one row.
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

/// Works out row `index`. A row of pixels has a row for each of its samples.
#[inline]
pub fn cast_row(plan: &Plan, index: u32) -> Row {
    let Plan { ref view, features, .. } = *plan;
    let y_q3 = 8 * (index >> features.sample_shift()) + features.sample_q3(index).y;
    let below_horizon_q3 = y_q3 as i32 - view.horizon_q3;
    let is_ceiling = below_horizon_q3 < 0;
    let height_q16 =
        if is_ceiling { ONE_Q16 as u32 - view.eye_height_q16 } else { view.eye_height_q16 };
    let from_horizon_q16 = below_horizon_q3.unsigned_abs() << Q16_FROM_Q3;
    let depth_q16 = mul_div(height_q16, view.focal_q16, from_horizon_q16).min(FAR_Q16);

    // A sample's footprint is as wide as its depth makes it, and longer the nearer the horizon.
    let sample_px_q16 = ONE_Q16 as u32 >> u32::from(features.smooth);
    let width_q16 = mul_div(depth_q16, sample_px_q16, view.focal_q16);
    let length_q16 = mul_div(depth_q16, sample_px_q16, from_horizon_q16).min(LONGEST_FOOTPRINT_Q16);
    let lod = lod_of(view, features, width_q16.max(length_q16 / 4));
    let texels_across = view.largest_flat_texels.min(1024 >> lod);

    let shade_q8 = if view.shading == Shading::Steps as u32 { STEPS_SHADE_Q8 } else { 256 };
    Row {
        depth_q16,
        fog: fog_at(view, depth_q16, shade_q8),
        lod,
        tap_step_q16: tap_step_q16(features, length_q16, texels_across),
    }
}
