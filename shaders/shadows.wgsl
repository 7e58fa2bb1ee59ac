// The traced light on a surface: its baked indirect light, plus the sun and each point light that a
// shadow ray reaches. The twin of this file is `src/render/common/shadows.rs`.

// A face that is at most this far from a side of its cell lies on it.
const ON_CELL_Q16: i32 = 1 << 8;

// Light that arrives at a surface unless something is in its way.
struct Incident {
    // The unit vector towards its source, and the distance to that.
    direction_q15: vec3i,
    distance_q16: i32,
    colour_q8: vec3u,
}

fn traced_light(surface: Surface) -> vec3u {
    let list = window_index(surface.point_q16.xy >> vec2(16));
    var entry = 0u;
    var end = U32_MAX;
    if list != U32_MAX {
        entry = setup.light_lists[list];
        end = setup.light_lists[list + 1];
    }
    let has_list = end - entry <= CELL_LIGHTS;
    var sum_q7 = channels(level_word(grid.lightmap_base));
    if !has_list || view.tracing.has_indirect_lightmap != 0 {
        sum_q7 = baked_light(select(grid.lightmap_base, grid.indirect_base, has_list), surface.point_q16, surface.face);
    }
    if !has_list {
        return sum_q7;
    }
    // The sun comes after the list's last light, so that one copy of the tracer serves all.
    for (; entry <= end; entry++) {
        var incident = from_sun(surface.face);
        if entry < end {
            incident = from_point_light(point_light_at(setup.light_lists[entry]), surface.point_q16);
        }
        if along_normal(incident.direction_q15, surface.face) > 0 && any(incident.colour_q8 > vec3(1)) {
            sum_q7 += shadowed_q8(surface, incident) >> vec3(1);
        }
    }
    return channels(rolled_off(sum_q7));
}

// The light in one of the lightmaps at a point in front of a face, between the two nearest planes.
fn baked_light(base: u32, point_q16: vec3i, face: u32) -> vec3u {
    // A box that is thinner than its cell has luxels behind it too, so step back by a square.
    let is_on_cell = ((along_normal(point_q16, face) + ON_CELL_Q16) & 0xffff) < 2 * ON_CELL_Q16;
    let back_q16 = normal_of(face, select(1 << SQUARE_SHIFT, 0, is_on_cell)).xy;
    let at_q16 = in_map_q16(point_q16.xy + back_q16);
    let word = cell_word(at_q16 >> vec2(16));
    let planes = planes_at(gap_planes(word, point_q16.z), point_q16.z + vec3(0, ONE_Q16 / 2, 0));
    let below = bilerp(luxels_in(base, word, at_q16, planes.x), luxel_weights_q8(at_q16));
    let above = bilerp(luxels_in(base, word, at_q16, planes.y), luxel_weights_q8(at_q16));
    return lerp(below, above, u32(point_q16.z >> 7) & 255);
}

// The sun's light follows Lambert's cosine law.
fn from_sun(face: u32) -> Incident {
    let cosine_q15 = u32(max(along_normal(view.tracing.to_sun_q15, face), 0));
    return Incident(view.tracing.to_sun_q15, LONGEST_RAY_Q16, (view.tracing.sun_colour_q8 * cosine_q15) >> vec3(15));
}

// A point light falls off as it does in the bake: by a windowed inverse-square law, and alike on all
// surfaces that face it.
fn from_point_light(light: PointLight, point_q16: vec3i) -> Incident {
    let to_light = polar(light.position_q16 - point_q16);
    let part_q12 = (min(to_light.length, light.radius_q16) << 11) / (light.radius_q16 >> 1);
    let squared_q12 = min((part_q12 * part_q12) >> 12, 4096);
    let strength_q12 = ((4096 - squared_q12) * (4096 - squared_q12)) / (4096 + 8 * squared_q12);
    return Incident(to_light.unit_q15, i32(to_light.length), (light.colour_q8 * strength_q12) >> vec3(12));
}

// What is left of some light after all that lies between its source and a surface.
fn shadowed_q8(surface: Surface, incident: Incident) -> vec3u {
    let facing_q15 = polar(vec3(incident.direction_q15.xy, 0)).unit_q15.xy;
    let ray = new_ray3(surface.point_q16, incident.direction_q15, incident.distance_q16, facing_q15, surface.depth_q16);
    var tracer = start_tracer(ray);
    var colour_q8 = incident.colour_q8;
    loop {
        let hit = step_tracer(&tracer, ray, true);
        if hit.kind == SOLID_HIT {
            colour_q8 = vec3(0);
        } else if hit.kind >= PANE_HIT {
            colour_q8 = (colour_q8 * passed_q7(hit.texel)) >> vec3(7);
        }
        if hit.kind == ESCAPED || all(colour_q8 == vec3(0)) {
            break;
        }
    }
    return colour_q8;
}

// The part of each channel that passes a texel. A translucent one tints the light, as stained glass does.
fn passed_q7(texel: u32) -> vec3u {
    let clear_q7 = OPAQUE - opacity_q7(texel);
    return (clear_q7 * (clear_q7 + ((opacity_q7(texel) * channels(texel)) >> vec3(7)))) >> vec3(7);
}
