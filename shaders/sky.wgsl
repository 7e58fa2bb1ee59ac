// The sky: a panorama on a cylinder around the eye, which turns with the view but never moves. The
// twin of this file is `src/render/common/sky.rs`.
//
//     the top row, repeated
//     +----------------+  v = 0
//     |                |
//     | - - horizon - -|  v = `view.sky_horizon_q16`
//     |  distant land  |
//     +----------------+  v = 1
//     the last row, repeated
//
// A picture that ends on the horizon has no land, and fog shows below it.

// Returns where the sky ends among some rows whose rays have met nothing.
fn sky_end(column: u32, rows: vec2u) -> u32 {
    let has_land = view.sky_horizon_q16 < u32(ONE_Q16);
    let end = select(clamp(row_from_horizon(column, 0), rows.x, rows.y), rows.y, has_land);
    return select(end, rows.x, view.sky_mip == U32_MAX);
}

// The span of the sky's picture in a column. Without a sky, it is one texel behind opaque fog.
fn sky_span(column: u32) -> Span {
    var span: Span;
    span.mip.size = pack(vec2(1));
    span.fog = opaque_fog();
    if view.sky_mip != U32_MAX {
        let sky = sky_column_at(column);
        let top_q16 = view.eye_z_q16 + i32(view.sky_horizon_q16);
        let rows = vec2(edge_row(column, top_q16, sky.depth_q16), edge_row(column, top_q16 - ONE_Q16, sky.depth_q16));
        // The horizon's `v` is a little short, so that it wraps around in none of those rows.
        let horizon_v_q32 = min((view.sky_horizon_q16 << 16) - 1, U32_MAX - 1);
        span.mip = mip_at(view.sky_mip);
        span.rows = pack(rows);
        span.u_and_tap_step_q16 = (view.angle_q32 + sky.angle_q32) >> 16;
        span.v_step_q32 = v_step_q32(sky.depth_q16);
        span.v_q32 = v_in_row(column, rows.x, horizon_v_q32, span.v_step_q32);
        span.fog = TRANSPARENT;
    }
    return span;
}

// The colour of the sky's span in row `y` of the frame, which may lie above or below its picture.
fn sky_colour(sky: Span, y: u32) -> vec3u {
    let rows = unpack(sky.rows);
    let v_q16 = select(select(0xffff, span_v(sky, y) >> 16, y < rows.y), 0, y < rows.x);
    return over(sky.fog, channels(sky_texel(sky.mip, vec2i(vec2(sky.u_and_tap_step_q16, v_q16)))));
}

// The sky's packed colour at a point of its picture, which wraps around in `u` and is clamped in
// `v`. Its texels are always magnified, so a frame with mipmaps filters them bilinearly.
fn sky_texel(mip: Mip, uv_q16: vec2i) -> u32 {
    let inside_q16 = vec2(uv_q16.x & 0xffff, clamp(uv_q16.y, 0, 0xffff));
    if !MIPS {
        return fetch(mip, inside_q16) & RGB;
    }
    // Half a texel further on lies the last of the four texels whose centres surround the point.
    let size = unpack(mip.size);
    let last_q16 = vec2u(inside_q16) * size + 0x8000;
    let last = last_q16 >> vec2(16);
    let left = select(last.x, size.x, last.x == 0) - 1;
    let right = select(last.x, 0, last.x == size.x);
    let upper = mip.base + (max(last.y, 1) - 1) * size.x;
    let lower = mip.base + min(last.y, size.y - 1) * size.x;
    let corners = new_luxels(
        texel_at(upper + left), texel_at(upper + right),
        texel_at(lower + left), texel_at(lower + right),
    );
    return packed(bilerp(corners, (last_q16 >> vec2(8)) & vec2(255)));
}
