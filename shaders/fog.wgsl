// Distance fog, and the debug views that take its place. Each is a premultiplied colour to lay
// over a surface, so the pixel loops need no case for any of them. The twin of this file is
// `src/render/common/fog.rs`.

// The depth view is half as bright at four cells, which suits rooms and halls alike.
const HALF_BRIGHT_Q16: u32 = 4 << 16;
// The heat map is half way along its colours at this many steps of the DDA.
const HALF_HEAT_STEPS: u32 = 16;

// The fog in front of a surface at a depth. It also darkens that surface to `shade_q8`.
fn fog_at(depth_q16: u32, shade_q8: u32) -> u32 {
    return fog_after(depth_q16, mul_div(depth_q16, 4096, view.fog_distance_q16), shade_q8);
}

// The same, for a caller who knows which part of the fog distance that depth is.
fn fog_after(depth_q16: u32, part_q12: u32, shade_q8: u32) -> u32 {
    // No debug view has mipmaps, so the pipelines that do can leave out this division.
    if !MIPS && view.shading == SHADING_DEPTH {
        return premultiplied(vec3((255 * HALF_BRIGHT_Q16) / (depth_q16 + HALF_BRIGHT_Q16)), 0);
    }
    // Transmittance is `(1 - depth / fog distance)` squared. Like exponential fog it falls fast at
    // first, but it reaches zero, and does so without an edge.
    let left_q12 = 4096 - min(part_q12, 4096);
    let clear_q8 = select((left_q12 * left_q12) >> 16, 256, view.fog_distance_q16 == U32_MAX);
    return premultiplied(scale(channels(view.fog_colour), 256 - clear_q8), (clear_q8 * shade_q8) >> 8);
}

// Fog that hides whatever is behind it.
fn opaque_fog() -> u32 {
    return premultiplied(channels(view.fog_colour), 0);
}

// An opaque colour that runs from blue through red to yellow as the steps of the DDA grow.
fn heat(steps: u32) -> u32 {
    let blue = vec3u(0, 16, 128);
    let red = vec3u(224, 48, 48);
    let yellow = vec3u(255, 255, 128);
    let heat_q9 = (512 * steps) / (steps + HALF_HEAT_STEPS);
    if heat_q9 < 256 {
        return premultiplied(lerp(blue, red, heat_q9), 0);
    }
    return premultiplied(lerp(red, yellow, heat_q9 - 256), 0);
}
