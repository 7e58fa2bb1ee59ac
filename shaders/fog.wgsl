// Fog, and the debug views that take its place. Twin of `src/render/reference/fog.rs`.

// The veil over a surface at a depth, which is also darkened to `shade_q8`.
fn fog_at(depth_q16: u32, shade_q8: u32) -> u32 {
    if view.shading == SHADING_DEPTH {
        // Half as bright at four cells.
        return new_veil(0x010101 * ((255u << 18) / (depth_q16 + (1u << 18))), 0);
    }
    // Fog thickens fast at first and ends without an edge.
    let left_q12 = 4096 - min(mul_div(depth_q16, 4096, view.fog_distance_q16), 4096);
    let clear_q8 = select((left_q12 * left_q12) >> 16, 256, view.fog_distance_q16 == U32_MAX);
    return new_veil(scale(view.fog_colour, 256 - clear_q8), (clear_q8 * shade_q8) >> 8);
}

// A veil that runs from blue through red to yellow, which is half way at 16 steps.
fn heat(steps: u32) -> u32 {
    let heat_q9 = (512 * steps) / (steps + 16);
    if heat_q9 < 256 {
        return new_veil(lerp(0x801000, 0x3030e0, heat_q9), 0);
    }
    return new_veil(lerp(0x3030e0, 0x80ffff, heat_q9 - 256), 0);
}
