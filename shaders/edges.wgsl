// Projection: the row in which a height appears at a depth. Every border between two surfaces in a
// column comes from `edge_row`, so neighbours share one number and leave no crack. The twin of this
// file is `src/render/common/edges.rs`.

// The first row of a column whose ray passes below a height at a depth.
//
// The edge rule. Take a plane `H` from the eye's height, the focal length `f`, and a sample `k`
// from the horizon. The sample meets the plane at a depth of `floor(H * f / k)`, and `rows.wgsl`
// never gives it a greater one. Here, what stands at depth `D` is given the samples with
// `k <= floor(H * f / D)`. For integers,
//
//     k <= floor(H * f / D)   <=>   k * D <= H * f   <=>   D <= floor(H * f / k)
//
// So a wall gets exactly the samples in which the plane is no nearer than it. No row is left out or
// painted twice, and no floor is ever sampled inside a wall.
fn edge_row(column: u32, z_q16: i32, depth_q16: u32) -> u32 {
    let above_eye_q16 = z_q16 - view.eye_z_q16;
    let from_horizon_q3 = i32(mul_div(u32(abs(above_eye_q16)), view.focal_q16, depth_q16) >> Q16_FROM_Q3);
    return row_from_horizon(column, select(from_horizon_q3 + 1, -from_horizon_q3, above_eye_q16 > 0));
}

// The first row of a column whose sample is at least so far below the horizon.
fn row_from_horizon(column: u32, below_q3: i32) -> u32 {
    let y_q3 = clamp(view.horizon_q3 + below_q3, 0, 8 * i32(view.viewport_px.y));
    return (u32(y_q3) + 7 - sample_q3(column).y) >> 3;
}

// The first rows of a column whose samples are at or below a pair of places in the frame.
fn rows_from(column: u32, rows_q3: u32) -> vec2u {
    return (unpack(rows_q3) + 7 - sample_q3(column).y) >> vec2(3);
}

// How far below the horizon a column samples a row.
fn below_horizon_q3(column: u32, y: u32) -> i32 {
    return i32(8 * y + sample_q3(column).y) - view.horizon_q3;
}
