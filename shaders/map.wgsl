// The map from above, with the fan of rays. Twin of `src/render/reference/map.rs`.

const OUTSIDE_COLOUR: u32 = 0x18120f;
const RAY_COLOUR: u32 = 0x70d8ff;
const CAMERA_COLOUR: u32 = 0xffffff;
// Rays drawn on each side of the middle one.
const FAN_RAYS: u32 = 12;

fn paint_map(strip: Strip) {
    let veiled = LAYERS && blend_layers(strip, 0, false);
    let first_q3 = sample_q3(strip.column) - vec2(8 * view.scene_width, 0);
    for (var y = strip.rows.x; y < strip.rows.y; y++) {
        let at_q2 = vec2i((first_q3 + vec2(0, 8 * y)) >> vec2(1));
        emit(strip, y, veiled, with_fan(ground_colour(at_q2), at_q2 - view.map_camera_q2));
    }
}

fn ground_colour(at_q2: vec2i) -> u32 {
    let point_q16 = view.map_corner_q16 + ((at_q2 * i32(view.map_scale_q16)) >> vec2(2));
    let cell = point_q16 >> vec2(16);
    if !contains(cell) {
        return OUTSIDE_COLOUR;
    }
    let block = block_at(cell);
    let min_q16 = grid.blocks[block].min_q16;
    let max_q16 = grid.blocks[block].max_q16;
    // A flat box needs some thickness to be seen.
    let flat = min_q16 == max_q16;
    let margin_q16 = select(vec2(0), vec2(max(ONE_Q16 / 12, i32(view.map_scale_q16))), flat);
    let within_q16 = point_q16 & vec2(0xffff);
    if !all(flat) && all(within_q16 >= min_q16 - margin_q16) && all(within_q16 < max_q16 + margin_q16) {
        return fetch(mip_of(grid.blocks[block].faces[select(0, 2, flat.y)], FLAT_CLASS), vec2(0)) & RGB;
    }
    let floor = mip_of(grid.blocks[block].flats[FLOOR], class_of(view.map_scale_q16));
    return scale(fetch(floor, point_q16), 72);
}

// Brightens what the rays have crossed, and draws some of them.
fn with_fan(colour: u32, from_camera_q2: vec2i) -> u32 {
    let radius_q2 = clamp((1 << 16) / i32(view.map_scale_q16), 8, 64);
    if dot(from_camera_q2, from_camera_q2) < radius_q2 * radius_q2 {
        return CAMERA_COLOUR;
    }
    let forward_q14 = view.forward_q28 >> vec2(14);
    let depth_q4 = dot(from_camera_q2, forward_q14) >> 12;
    let right_q4 = dot(from_camera_q2, vec2(-forward_q14.y, forward_q14.x)) >> 12;
    if depth_q4 <= 0 {
        return colour;
    }
    let slope_q14 = (u32(abs(right_q4)) << 14) / u32(depth_q4);
    if slope_q14 >= view.half_fov_q14 {
        return colour;
    }
    let aside = (slope_q14 * cast_columns()) / view.half_fov_q14;
    let column = select(cast_columns() + aside, cast_columns() - aside, right_q4 < 0) / 2;
    if (u32(depth_q4) * view.map_scale_q16) >> 4 >= casts.hits[column].depth_q16 {
        return colour;
    }

    let ray = (2 * slope_q14 * FAN_RAYS + view.half_fov_q14) / (2 * view.half_fov_q14);
    let off_ray_q14 = abs(i32(slope_q14) - i32((ray * view.half_fov_q14) / FAN_RAYS));
    let off_ray_q8 = min(u32(off_ray_q14 * depth_q4) >> 10, 256);
    return lerp(colour, RAY_COLOUR, 48 + ((256 - off_ray_q8) * 5) / 8);
}
