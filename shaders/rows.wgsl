// Per-row constants for floors and ceilings, like DOOM's `yslope`. A horizontal plane has one depth
// in each row of the screen: its distance from the eye's height, times the focal length, over the
// row's distance from the horizon. Its level of detail and its fog therefore go by row too. The
// twin of this file is `src/render/common/rows.rs`.
//
// Rows are worked out with the cast in every frame, so head bob and pitch upload nothing.

// The steps view dims floors and ceilings to a quarter, so that the walls' colours stand out.
const STEPS_SHADE_Q8: u32 = 64;
// A depth of up to this can be doubled, for a plane that is a whole cell from the eye's height.
const DEEPEST_SLOPE_Q16: u32 = U32_MAX / 2;
// The other slopes stop here, so that they can be scaled for any plane.
const STEEPEST_SLOPE: u32 = 1 << 23;

// What a row shows of a plane that is half a cell from the eye's height. Each field grows in
// proportion to that distance, so any other plane takes multiplications and no division.
struct RowSlopes {
    // The plane's depth, in cells.
    depth_q16: u32,
    // The side of the texel that suits a sample, in cells.
    footprint_q16: u32,
    // The length of a sample's footprint, in cells.
    length_q16: u32,
    // The depth, as a part of the fog distance.
    fog_part_q18: u32,
}

// What all samples of one plane share in one row.
struct Row {
    // The plane's depth, in cells.
    depth_q16: u32,
    // The fog in front of it, premultiplied.
    fog: u32,
    lod: u32,
    // The anisotropic tap step, in cells of depth. It is zero where one tap is enough.
    tap_step_q16: u32,
}

// Works out row `index`. A row of pixels has a row for each of its samples. In a flat level it shows
// only the floor or only the ceiling, so it is scaled for that here and not for each sample.
fn cast_row(index: u32) {
    let below_q3 = below_horizon_q3(index & ((1u << sample_shift()) - 1), index >> sample_shift());
    let from_horizon_q16 = u32(abs(below_q3)) << Q16_FROM_Q3;
    let depth_q16 = min(mul_div(u32(ONE_Q16) / 2, view.focal_q16, from_horizon_q16), DEEPEST_SLOPE_Q16);

    // A sample's footprint is as wide as its depth makes it, and longer the nearer the horizon.
    let sample_px_q16 = u32(ONE_Q16) >> u32(SMOOTH);
    let width_q16 = mul_div(depth_q16, sample_px_q16, view.focal_q16);
    let length_q16 = mul_div(depth_q16, sample_px_q16, from_horizon_q16);
    let fog_part_q18 = mul_div(depth_q16, 1 << 18, view.fog_distance_q16);
    let others = min(vec3(max(width_q16, length_q16 / 4), length_q16, fog_part_q18), vec3(STEEPEST_SLOPE));
    let slopes = vec4(depth_q16, others);

    if HEIGHTS {
        store_row(index, slopes);
    } else {
        let row = row_of_plane(slopes, select(0, ONE_Q16, below_q3 < 0));
        store_row(index, vec4(row.depth_q16, row.fog, row.lod, row.tap_step_q16));
    }
}

// Scales the words of a row's `RowSlopes` for the plane at a height.
fn row_of_plane(slopes: vec4u, z_q16: i32) -> Row {
    let words = mul_q16(slopes, 2 * u32(abs(z_q16 - view.eye_z_q16)));
    let scaled = RowSlopes(words.x, words.y, words.z, words.w);
    let depth_q16 = min(scaled.depth_q16, FAR_Q16);
    let lod = lod_of(scaled.footprint_q16);
    let texels_across = min(view.largest_flat_texels, FINEST_LOD_TEXELS >> lod);
    let shade_q8 = select(256, STEPS_SHADE_Q8, !MIPS && view.shading == SHADING_STEPS);
    return Row(
        depth_q16,
        fog_after(depth_q16, scaled.fog_part_q18 >> 6, shade_q8),
        lod,
        tap_step_q16(min(scaled.length_q16, LONGEST_FOOTPRINT_Q16), texels_across),
    );
}

// Row `y` of the plane at a height, as a column samples it.
fn row_at(column: u32, y: u32, z_q16: i32) -> Row {
    let sample = column & ((1u << sample_shift()) - 1);
    let words = load_row((y << sample_shift()) + sample);
    if HEIGHTS {
        return row_of_plane(words, z_q16);
    }
    return Row(words.x, words.y, words.z, words.w);
}
