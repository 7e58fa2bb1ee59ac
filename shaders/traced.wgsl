// Painting a strip in traced light. The cast has found each sample's surface, as it does for baked
// light. From there rays go to the lights (`shadows.wgsl`) and along the reflection (`mirrors.wgsl`).
// Nothing is random and nothing is kept from frame to frame, so there is no noise. The twin of this
// file is `src/render/reference/traced.rs`.

fn paint_traced(strip: Strip) {
    let has_layers = blend_layers(strip);
    for (var y = strip.rows.x; y < strip.rows.y; y++) {
        var colour: vec3u;
        if !has_layers || !is_opaque(pixels[pixel_index(strip, y)]) {
            colour = traced_colour(visible_surface(strip, y));
        }
        emit(strip, y, has_layers, colour);
    }
}

// A mirror is a translucent layer over what it reflects. The loop makes at most two trips, so that one
// copy of the lighting serves both surfaces.
fn traced_colour(visible: Surface) -> vec3u {
    var found = Reflection(TRANSPARENT, visible);
    loop {
        let surface = found.surface;
        let opacity_q7 = OPAQUE - unpack(surface.finish).x;
        var light: vec3u;
        if surface.face != UNLIT && opacity_q7 > 0 {
            light = traced_light(surface);
        }
        found.front = under(found.front, over(surface.fog, lit(surface.texel, light)), opacity_q7);
        if is_opaque(found.front) {
            break;
        }
        found = reflection(surface, found.front);
    }
    return channels(found.front);
}

// The surface of the run that holds a row of a strip.
fn visible_surface(strip: Strip, y: u32) -> Surface {
    var run = first_run(strip);
    while run != NO_RUN {
        let header = load_header(strip.column, run);
        if y >= unpack(header.rows).x && y < unpack(header.rows).y {
            break;
        }
        run = next_run(strip, header);
    }
    // Fog shows in the rows that a column had no room for.
    if run == NO_RUN {
        return unlit_surface(channels(view.fog_colour));
    }
    if (load_header(strip.column, run).links & IS_FLAT) == 0 {
        return wall_surface(strip.column, y, load_span(strip.column, run));
    }
    return flat_surface(strip.column, y, load_flat(strip.column, run));
}

fn wall_surface(column: u32, y: u32, wall: Span) -> Surface {
    if wall.depth_q16 == U32_MAX {
        return unlit_surface(channels(wall.fog));
    }
    // Both coordinates round towards the eye, so the point stays in the air in front of the wall.
    let below_q3 = below_horizon_q3(column, y);
    let from_eye_q16 = i32(mul_div(u32(abs(below_q3)) << Q16_FROM_Q3, wall.depth_q16, view.focal_q16));
    let z_q16 = view.eye_z_q16 + select(-from_eye_q16, max(from_eye_q16 - 1, 0), below_q3 < 0);
    let face = unpack(wall.light.x).x;
    let point_q16 = biased(vec3(point_at(column_ray(column), wall.depth_q16), z_q16), face);
    let texel = span_texel(span_shader(wall), span_v(wall, y));
    return Surface(point_q16, face, texel, setup.finishes[unpack(wall.light.x).y], wall.fog, wall.depth_q16);
}

fn flat_surface(column: u32, y: u32, flat: Flat) -> Surface {
    let ray = column_ray(column);
    let row = row_at(column, y, flat.z_q16);
    let point_q16 = ray.origin_q16 + along(ray, max(mul_q28(ray.abs_direction_q28, row.depth_q16), flat.near_q16));
    var texture = SKY;
    if flat.slot != OPEN_SKY {
        let textures = unpack(solid_at(list_of(cell_word(point_q16 >> vec2(16)), false) + flat.slot).flats);
        texture = select(textures.x, textures.y, flat.is_ceiling);
    }
    if texture == SKY {
        return unlit_surface(sky_colour(load_span(column, SKY_RECORD), y));
    }
    let step_q16 = offset_at(ray, row.tap_step_q16);
    let texel = sample(mip_of(texture, row.lod), point_q16 - 3 * step_q16, 2 * step_q16);
    let face = select(TOP, UNDERSIDE, flat.is_ceiling);
    return Surface(biased(vec3(point_q16, flat.z_q16), face), face, texel, setup.finishes[texture], row.fog, row.depth_q16);
}
