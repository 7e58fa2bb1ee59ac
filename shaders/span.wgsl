// Shading the rows of a span, be it a wall, a see-through wall, a sprite or the overlay. The twin of
// this file is `src/render/common/span.rs`.

// A span, unpacked once for the loop over its rows. Shader compilers hoist little out of loops.
struct SpanShader {
    // For each of the four anisotropic taps, the index of its texel in the mip level's top row. The
    // taps differ only in `u`, which is the same all down a span.
    tap_columns: vec4u,
    is_anisotropic: bool,
    // The mip level's width and height in texels.
    size: vec2u,
    // The light runs down the span on a quadratic Bezier curve. The middle light is its control
    // point, so half way down the weights are 1/4, 1/2 and 1/4. De Casteljau's two rounds of
    // interpolation are a bilinear one, with the control point in two corners.
    light_curve: Luxels,
    // The fog in front of it, premultiplied.
    fog: u32,
}

fn span_shader(span: Span) -> SpanShader {
    let u_and_tap_step_q16 = vec2i(unpack(span.u_and_tap_step_q16));
    let tap_step_q16 = select(0, u_and_tap_step_q16.y, MIPS);
    let taps_u_q16 = vec4u(u_and_tap_step_q16.x + vec4(-3, -1, 1, 3) * tap_step_q16) & vec4(0xffff);

    var shader: SpanShader;
    shader.size = unpack(span.mip.size);
    shader.tap_columns = span.mip.base + ((taps_u_q16 * shader.size.x) >> vec4(16));
    shader.is_anisotropic = tap_step_q16 != 0;
    shader.light_curve = new_luxels(span.light.x, span.light.y, span.light.y, span.light.z);
    shader.fog = span.fog;
    return shader;
}

// The texture coordinate `v` in row `y` of the frame.
fn span_v(span: Span, y: u32) -> u32 {
    return span.v_q32 + (y - unpack(span.rows).x) * span.v_step_q32;
}

// This gives what `sample` would.
fn span_texel(shader: SpanShader, v_q32: u32) -> u32 {
    let taps = shader.tap_columns + (((v_q32 >> 16) * shader.size.y) >> 16) * shader.size.x;
    let first = texel_at(taps.x);
    if !shader.is_anisotropic {
        return first;
    }
    return mean_of_four(vec4(first, texel_at(taps.y), texel_at(taps.z), texel_at(taps.w)));
}

// A span's texel, lit and fogged.
fn span_colour(shader: SpanShader, v_q32: u32, texel: u32) -> vec3u {
    if !LIGHTS {
        return over(shader.fog, channels(texel));
    }
    return over(shader.fog, lit(texel, bilerp(shader.light_curve, vec2(v_q32 >> 24))));
}
