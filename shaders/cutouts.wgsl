// Sprites as rays meet them. The twin of this file is `src/render/common/cutouts.rs`.
//
// A sprite has no thickness, and turns to whoever looks. In a mirror that is the mirrored camera, so
// the sprite stands where its picture does. For a shadow it faces the ray, and so is never edge on.

// A sprite that is this near to a light holds it, as a torch does, and casts no shadow from it.
const HOLDS_LIGHT_Q16: u32 = 5 << 12;

// Returns the hit on the nearest cutout of a cell from `start_q16` on, if that is nearer than `found`.
fn nearer_cutout(ray: Ray3, cell: vec2i, start_q16: i32, found: RayHit, is_shadow: bool) -> RayHit {
    var nearest = found;
    let list = window_index(cell);
    if list == U32_MAX {
        return nearest;
    }
    let first = setup.cutout_lists[list];
    let end = min(setup.cutout_lists[list + 1], first + CELL_CUTOUTS);
    for (var entry = first; entry < end; entry++) {
        let index = setup.cutout_lists[entry];
        let cutout = cutout_at(index);
        // The distance does not depend on the cell, so a cutout that is on several lists is met once.
        let ahead_q16 = dot_q15(vec3(cutout.centre_q16 - ray.origin_q16.xy, 0), vec3(ray.facing_q15, 0));
        let aheads_q16 = u32(max(ahead_q16, 0)) + vec4(0, HOLDS_LIGHT_Q16, 0, 0);
        let distances_q16 = vec4i(mul_q16(aheads_q16, ray.facing_distance_q16));
        let holds_light = is_shadow && distances_q16.y >= ray.length_q16;
        if ahead_q16 > 0 && distances_q16.x >= start_q16 && distances_q16.x < nearest.distance_q16 && !holds_light {
            let texel = cutout_texel(ray, cutout, ray_point_q16(ray, distances_q16.x), is_shadow);
            if opacity_q7(texel) > 0 {
                nearest = RayHit(CUTOUT_HIT, distances_q16.x, 0, index, texel);
            }
        }
    }
    return nearest;
}

// The texel at a point of a cutout's plane. Beyond its edges that is transparent. It is seen from the
// light at the end of a shadow ray, and from the mirrored camera behind the origin of any other.
fn cutout_texel(ray: Ray3, cutout: Cutout, point_q16: vec3i, is_shadow: bool) -> u32 {
    let right_q15 = vec3(-ray.facing_q15.y, ray.facing_q15.x, 0) * select(1, -1, is_shadow);
    let across_q16 = u32(dot_q15(point_q16 - vec3(cutout.centre_q16, 0), right_q15)) + cutout.width_q16 / 2;
    let down_q16 = u32(cutout.top_q16 - point_q16.z);
    if across_q16 >= cutout.width_q16 || down_q16 >= cutout.height_q16 {
        return 0;
    }
    // The view is chosen last, when few registers are in use.
    let uv_q32 = vec2(across_q16 * cutout.u_per_cell_q16, down_q16 * cutout.v_per_cell_q16);
    var index = texel_index(cutout.mip, vec2i(uv_q32 >> vec2(16)));
    if cutout.view_texels != 0 {
        let behind_q16 = mul_q16(vec4(min(ray.depth_q16, u32(LONGEST_RAY_Q16))), ray.facing_distance_q16).x;
        let viewer_q16 = ray_point_q16(ray, select(-i32(behind_q16), ray.length_q16, is_shadow)).xy;
        let to_viewer_q15 = polar(vec3(viewer_q16 - cutout.centre_q16, 0)).unit_q15.xy;
        // Adding half a view rounds to the nearest of the eight.
        let turn_q16 = cutout.angle_q16 - turns_q16(to_viewer_q15) + 0x1000;
        index += ((turn_q16 >> 13) & 7) * cutout.view_texels;
    }
    return texel_at(index);
}

// The baked light at a height of a cutout, on the curve that its billboard has.
fn cutout_light(cutout: Cutout, z_q16: i32) -> vec3u {
    let v_q8 = (u32(cutout.top_q16 - z_q16) * cutout.v_per_cell_q16) >> 24;
    return bilerp(new_luxels(cutout.light.x, cutout.light.y, cutout.light.y, cutout.light.z), vec2(v_q8));
}
