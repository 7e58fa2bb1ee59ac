// A point of an opaque surface, as traced light sees it. The twin of this file is
// `src/render/common/surface.rs`.

// A ray starts this far off its surface, in cells, so that it does not hit that surface.
const SURFACE_BIAS_Q16: i32 = ONE_Q16 / 1024;
// This stands in place of a face for what takes no light: the sky, and fog.
const UNLIT: u32 = 6;

// A point of an opaque surface, before it is lit.
struct Surface {
    // It is `biased`.
    point_q16: vec3i,
    face: u32,
    texel: u32,
    // The pair of how much it reflects and how much it ripples, both in Q7.
    finish: u32,
    // The fog in front of it, premultiplied.
    fog: u32,
    depth_q16: u32,
}

fn unlit_surface(colour: vec3u) -> Surface {
    return Surface(vec3(0), UNLIT, 0, 0, premultiplied(colour, 0), 0);
}

// Moves a point of a face just in front of it, and into the map.
fn biased(point_q16: vec3i, face: u32) -> vec3i {
    let moved_q16 = point_q16 + normal_of(face, SURFACE_BIAS_Q16);
    return vec3(in_map_q16(moved_q16.xy), moved_q16.z);
}

fn in_map_q16(point_q16: vec2i) -> vec2i {
    return clamp(point_q16, vec2(0), vec2i(grid.size << vec2(16)) - 1);
}
