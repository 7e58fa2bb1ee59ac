// Shading one row of a span, be it a wall, a see-through wall, a sprite or the overlay. The twin of
// this file is `src/render/common/span.rs`.

// The texture coordinate `v` in row `y` of the frame.
fn span_v(span: Span, y: u32) -> u32 {
    return span.v_q32 + (y - unpack(span.rows).x) * span.v_step_q32;
}

fn span_texel(span: Span, v_q32: u32) -> u32 {
    let u_and_tap_step_q16 = vec2i(unpack(span.u_and_tap_step_q16));
    return sample(span.mip, vec2(u_and_tap_step_q16.x, i32(v_q32 >> 16)), vec2(u_and_tap_step_q16.y, 0));
}

// A span's texel, lit and fogged.
fn span_colour(span: Span, v_q32: u32, texel: u32) -> vec3u {
    if !LIGHTS {
        return over(span.fog, channels(texel));
    }
    // The light runs down the span on a quadratic Bezier curve. The middle light is its control
    // point, so half way down the weights are 1/4, 1/2 and 1/4. De Casteljau's two rounds of
    // interpolation are a bilinear one, with the control point in two corners.
    let curve = new_luxels(span.light[0], span.light[1], span.light[1], span.light[2]);
    return over(span.fog, lit(texel, bilerp(curve, vec2(v_q32 >> 24))));
}
