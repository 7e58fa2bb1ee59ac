// What a surface mirrors. There is one bounce, so a mirror in a mirror shows its own texture. The twin
// of this file is `src/render/common/mirrors.rs`.

// Ripples are half as strong at this depth, in cells. Far ones are smaller than a pixel, and would be noise.
const CALM_DEPTH: u32 = 8;

// What a reflected ray finds.
struct Reflection {
    // The blended layers in front of its surface, premultiplied.
    front: u32,
    surface: Surface,
}

// Follows the ray that a surface reflects, and blends the panes and sprites on its way under `front`.
fn reflection(mirror: Surface, front: u32) -> Reflection {
    let ray = reflected_ray(mirror);
    var tracer = start_tracer(ray);
    var blended = front;
    var hit: RayHit;
    loop {
        hit = step_tracer(&tracer, ray, false);
        if hit.kind >= PANE_HIT {
            blended = under(blended, layer_colour(ray, hit), opacity_q7(hit.texel));
        }
        if hit.kind == ESCAPED || hit.kind == SOLID_HIT || is_opaque(blended) {
            break;
        }
    }
    if hit.kind == SOLID_HIT {
        return Reflection(blended, hit_surface(ray, tracer.cell, hit));
    }
    return Reflection(blended, unlit_surface(sky_colour_along(ray)));
}

fn reflected_ray(mirror: Surface) -> Ray3 {
    let face = mirror.face;
    let eye_q16 = vec3(view.origin_q16, view.eye_z_q16);
    let incoming_q15 = polar(mirror.point_q16 - normal_of(face, SURFACE_BIAS_Q16) - eye_q16).unit_q15;
    let steepness_q15 = abs(along_normal(incoming_q15, face));

    // This is the reflection about a normal that is tilted by a small angle, to the first order.
    let tilt_q15 = select(ripples_q15(mirror), vec3(0), is_normal_axis(face));
    let outwards_q15 = max(steepness_q15 - dot_q15(incoming_q15, tilt_q15), SMALLEST_PART_Q15);
    let sideways_q15 = incoming_q15 + mul_q15(vec3(steepness_q15), tilt_q15);
    let direction_q15 = select(sideways_q15, normal_of(face, outwards_q15), is_normal_axis(face));

    let forward_q15 = view.forward_q28 >> vec2(13);
    let facing_q15 = select(forward_q15, -forward_q15, is_normal_axis(face).xy);
    return new_ray3(mirror.point_q16, direction_q15, LONGEST_RAY_Q16, facing_q15, mirror.depth_q16);
}

// Twice the slope of four waves that cross, each a parabola's stand-in for a sine.
fn ripples_q15(mirror: Surface) -> vec3i {
    // The factors are quarters of a wave for each cell, and 65,536ths of a wave for each tick.
    let point_q16 = mirror.point_q16;
    let places_q18 = point_q16.x * vec4(7, -5, 13, -22) + point_q16.y * vec4(3, 10, -9, -13) + point_q16.z * vec4(9, -8, 17, 23);
    let times_q16 = i32(view.tracing.tick) * vec4(410, 470, 590, 730);
    let phases_q16 = (((places_q18 >> vec4(2)) + times_q16) & vec4(0xffff)) - 0x8000;
    let waves_q15 = (phases_q16 * (0x8000 - abs(phases_q16))) >> vec4(13);
    let sums = vec3(dot(waves_q15, vec4(4, -2, 3, -2)), dot(waves_q15, vec4(2, 4, -2, -1)), dot(waves_q15, vec4(3, -3, 2, 2)));
    let strength_q10 = (unpack(mirror.finish).y * 8 * 256 * CALM_DEPTH) / (256 * CALM_DEPTH + (mirror.depth_q16 >> 8));
    return (sums * i32(strength_q10)) >> vec3(17);
}

// The depth at which the mirrored camera sees a point of a reflected ray.
fn mirrored_depth_q16(ray: Ray3, point_q16: vec3i) -> u32 {
    return ray.depth_q16 + u32(max(dot_q15(point_q16 - ray.origin_q16, vec3(ray.facing_q15, 0)), 0));
}

// A pane or a sprite has baked light in a mirror, as it has when it is seen directly.
fn layer_colour(ray: Ray3, hit: RayHit) -> vec3u {
    let point_q16 = ray_point_q16(ray, hit.distance_q16);
    var light: vec3u;
    if hit.kind == CUTOUT_HIT {
        light = cutout_light(cutout_at(hit.index), point_q16.z);
    } else {
        light = baked_light(grid.lightmap_base, point_q16, hit.face);
    }
    return over(fog_on(hit.face, mirrored_depth_q16(ray, point_q16)), lit(hit.texel, light));
}

fn fog_on(face: u32, depth_q16: u32) -> u32 {
    return fog_at(depth_q16, select(256, view.side_shade_q8, face >> 1 == 1));
}

// The surface of a solid that a ray has hit in a cell.
fn hit_surface(ray: Ray3, cell: vec2i, hit: RayHit) -> Surface {
    let face = hit.face;
    let solid = solid_at(hit.index);
    let block = block_at(cell);
    let is_box = (solid.side & IS_BOX) != 0;

    // Rounding is undone by putting the point on its face.
    let low_q16 = vec3((cell << vec2(16)) + select(vec2(0), block.min_q16, is_box), solid.bottom_q16);
    let high_q16 = vec3((cell << vec2(16)) + select(vec2(ONE_Q16), block.max_q16, is_box), solid.top_q16);
    let within_q16 = max(min(ray_point_q16(ray, hit.distance_q16), high_q16 - 1), low_q16);
    let point_q16 = select(within_q16, select(low_q16, high_q16, (face & 1) == 1), is_normal_axis(face));
    let biased_q16 = biased(point_q16, face);

    var texture = select(unpack(solid.flats).y, unpack(solid.flats).x, face == TOP);
    var uv_q16 = point_q16.xy;
    var uv_direction_q15 = ray.direction_q15.xy;
    if face < UNDERSIDE {
        let front_word = cell_word(biased_q16.xy >> vec2(16));
        let front = block_of(front_word);
        let list = list_of(front_word, false);
        let floor_q16 = solid_at(list + floor_slot(list, point_q16.z)).top_q16;
        let is_in_doorway = front.heights_q16.x == floor_q16 && (point_q16.z & ~0xffff) < front.heights_q16.y;
        texture = select(solid.side & SIDE_TEXTURE, face_texture(block, face), is_box);
        if is_box && is_in_doorway && is_jamb(block, front, face) {
            texture = face_texture(front, face);
        }
        uv_q16 = face_uv_q16(point_q16, face, select(vec2(0), block.slide_q16, is_box), anchor_of(solid));
        uv_direction_q15 = face_uv_q16(ray.direction_q15, face, vec2(0), 0);
    }

    // The footprint is longer the more the ray grazes, and the taps lie along it.
    let depth_q16 = mirrored_depth_q16(ray, point_q16);
    let width_q16 = min(footprint_q16(depth_q16), 0x10000);
    let length_q16 = min((width_q16 << 15) / u32(abs(along_normal(ray.direction_q15, face))), LONGEST_FOOTPRINT_Q16);
    let mip = mip_of(texture, lod_of(max(width_q16, length_q16 / 4)));
    let step_q16 = (uv_direction_q15 * i32(tap_step_q16(length_q16, unpack(mip.size).x))) >> vec2(15);
    let texel = sample(mip, uv_q16 - 3 * step_q16, 2 * step_q16);
    return Surface(biased_q16, face, texel, 0, fog_on(face, depth_q16), depth_q16);
}

// The sky at the end of a reflected ray, or fog where it has no picture.
fn sky_colour_along(ray: Ray3) -> vec3u {
    let direction_q15 = ray.direction_q15;
    let is_void = direction_q15.z < 0 && view.sky_horizon_q16 == u32(ONE_Q16);
    if view.sky_mip == U32_MAX || is_void {
        return channels(view.fog_colour);
    }
    let level_q15 = max(polar(vec3(direction_q15.xy, 0)).length, 1);
    let slope_q12 = i32(min((u32(abs(direction_q15.z)) << 12) / level_q15, 0xffff));
    let rise_q16 = 8 * mul_q15(vec3(view.tracing.sky_radius_q16), vec3(slope_q12)).x;
    let v_q16 = i32(view.sky_horizon_q16) - select(rise_q16, -rise_q16, direction_q15.z < 0);
    let uv_q16 = vec2(i32(turns_q16(direction_q15.xy)), clamp(v_q16, 0, 0xffff));
    // The sky has no fog of its own, but a far mirror must not shine through the fog in front of it.
    return over(fog_at(ray.depth_q16, 256), channels(sky_texel(mip_at(view.sky_mip), uv_q16)));
}
