// Per-row constants for floors and ceilings, like DOOM's `yslope`. A horizontal plane has one depth
// in each row of the screen: its distance from the eye's height, times the focal length, over the
// row's distance from the horizon. Its level of detail and its fog therefore go by row too. The
// twin of this file is `src/render/common/rows.rs`.
//
// Rows are worked out with the cast in every frame, so head bob and pitch upload nothing.

// The steps view dims floors and ceilings to a quarter, so that the walls' colours stand out.
const STEPS_SHADE_Q8: u32 = 64;

struct Row {
    // The depth of the floor, or above the horizon that of the ceiling, in cells.
    depth_q16: u32,
    // The fog in front of it, premultiplied.
    fog: u32,
    lod: u32,
    // The anisotropic tap step, in cells of depth. It is zero where one tap is enough.
    tap_step_q16: u32,
}

// Works out row `index`. A row of pixels has a row for each of its samples.
fn cast_row(index: u32) {
    let y_q3 = 8 * (index >> sample_shift()) + sample_q3(index).y;
    let below_horizon_q3 = i32(y_q3) - view.horizon_q3;
    let height_q16 = select(view.eye_height_q16, u32(ONE_Q16) - view.eye_height_q16, below_horizon_q3 < 0);
    let from_horizon_q16 = u32(abs(below_horizon_q3)) << Q16_FROM_Q3;
    let depth_q16 = min(mul_div(height_q16, view.focal_q16, from_horizon_q16), FAR_Q16);

    // A sample's footprint is as wide as its depth makes it, and longer the nearer the horizon.
    let sample_px_q16 = u32(ONE_Q16) >> u32(SMOOTH);
    let width_q16 = mul_div(depth_q16, sample_px_q16, view.focal_q16);
    let length_q16 = min(mul_div(depth_q16, sample_px_q16, from_horizon_q16), LONGEST_FOOTPRINT_Q16);
    let lod = lod_of(max(width_q16, length_q16 / 4));
    let texels_across = min(view.largest_flat_texels, 1024u >> lod);

    let fog = fog_at(depth_q16, select(256, STEPS_SHADE_Q8, view.shading == SHADING_STEPS));
    casts.rows[index] = vec4(depth_q16, fog, lod, tap_step_q16(length_q16, texels_across));
}

// The row that a column samples in row `y` of the frame.
fn row_at(column: u32, y: u32) -> Row {
    let sample = column & ((1u << sample_shift()) - 1);
    let words = casts.rows[(y << sample_shift()) + sample];
    return Row(words.x, words.y, words.z, words.w);
}
