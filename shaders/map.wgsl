// A debug view: the map from above, with the camera and its fan of rays. It reads the depths that
// the cast stored, and the rest of the renderer knows nothing of it. The twin of this file is
// `src/render/common/map.rs`.

const OUTSIDE_COLOUR: u32 = 0x18120f;
const RAY_COLOUR: u32 = 0x70d8ff;
const CAMERA_COLOUR: u32 = 0xffffff;
// The rays that are drawn on each side of the middle one.
const FAN_RAYS: u32 = 12;
// The floor is dimmed to this, so that walls and rays stand out.
const FLOOR_SHADE_Q8: i32 = 72;
// A floor gains this for each cell that it lies above the whole height under the eye.
const SHADE_PER_CELL_Q8: i32 = 20;
// The shades of the lowest floors and of the highest.
const DARKEST_Q8: i32 = 20;
const BRIGHTEST_Q8: i32 = 200;
// The part of the rays' colour in all that the camera sees, and the part that a drawn ray adds.
const FAN_TINT_Q8: u32 = 48;
const RAY_TINT_Q8: u32 = 160;
// A door or pane has no thickness, so it is drawn this far to each side, or a pixel if that is more.
const THIN_WALL_Q16: i32 = ONE_Q16 / 12;

// The map's viewport, which is as tall as the frame.
struct MapView {
    // The point of the world at its top left corner, in cells.
    corner_q16: vec2i,
    // The camera, in pixels from that corner.
    camera_q2: vec2i,
    // The cells that one pixel covers.
    scale_q16: u32,
    // The tangent of half the camera's horizontal field of view.
    half_fov_q14: u32,
    // Its first column of pixels, and the one after its last.
    left_px: u32,
    right_px: u32,
}

fn paint_map(map: MapView, strip: Strip) {
    let has_layers = LAYERS && blend_overlay(strip);
    let first_q3 = sample_q3(strip.column) - vec2(8 * map.left_px, 0);
    for (var y = strip.rows.x; y < strip.rows.y; y++) {
        let at_q2 = vec2i((first_q3 + vec2(0, 8 * y)) >> vec2(1));
        emit(strip, y, has_layers, with_fan(map, ground_colour(map, at_q2), at_q2 - map.camera_q2));
    }
}

// The map is a section at the eye's height. A box or a slab that it cuts shows in its texture's mean
// colour, and the floor below it in its own texture, the brighter the higher it lies.
fn ground_colour(map: MapView, at_q2: vec2i) -> vec3u {
    let point_q16 = map.corner_q16 + ((at_q2 * i32(map.scale_q16)) >> vec2(2));
    let cell = point_q16 >> vec2(16);
    if !contains(cell) {
        return channels(OUTSIDE_COLOUR);
    }
    let block = block_at(cell);
    let is_thin = block.min_q16 == block.max_q16;
    let margin_q16 = select(vec2(0), vec2(max(THIN_WALL_Q16, i32(map.scale_q16))), is_thin);
    let within_q16 = point_q16 & vec2(0xffff);
    let is_in_box = !all(is_thin) && all(within_q16 >= block.min_q16 - margin_q16) && all(within_q16 < block.max_q16 + margin_q16);

    let list = list_of(cell_word(cell), is_in_box);
    let index = list + floor_slot(list, view.eye_z_q16);
    let floor = solid_at(index);
    let is_wall = (floor.side & IS_BOX) != 0 && holds(floor, view.eye_z_q16);
    let cut = solid_at(index + u32(!is_wall));
    if holds(cut, view.eye_z_q16) {
        let west_or_north = select(block.faces[0], block.faces[2], is_thin.y);
        let texture = select(cut.side & SIDE_TEXTURE, west_or_north, (cut.side & IS_BOX) != 0);
        return channels(fetch(mip_of(texture, MEAN_LOD), vec2(0)));
    }
    let rise_q16 = floor.top_q16 - (view.eye_z_q16 & ~0xffff);
    let shade_q8 = clamp(FLOOR_SHADE_Q8 + ((rise_q16 * SHADE_PER_CELL_Q8) >> 16), DARKEST_Q8, BRIGHTEST_Q8);
    return scale(channels(fetch(mip_of(unpack(floor.flats).x, lod_of(map.scale_q16)), point_q16)), u32(shade_q8));
}

// Draws the camera, tints what its rays have crossed, and draws some of those rays as lines.
fn with_fan(map: MapView, colour: vec3u, from_camera_q2: vec2i) -> vec3u {
    // The camera is a disc of a quarter of a cell's radius, kept within 2 and 16 pixels.
    let radius_q2 = clamp(ONE_Q16 / i32(map.scale_q16), 8, 64);
    if dot(from_camera_q2, from_camera_q2) < radius_q2 * radius_q2 {
        return channels(CAMERA_COLOUR);
    }

    // The point's place in the camera's space, still in pixels, gives the column that sees it.
    let forward_q14 = view.forward_q28 >> vec2(14);
    let depth_q4 = dot(from_camera_q2, forward_q14) >> 12;
    let right_q4 = dot(from_camera_q2, vec2(-forward_q14.y, forward_q14.x)) >> 12;
    if depth_q4 <= 0 {
        return colour;
    }
    let slope_q14 = (u32(abs(right_q4)) << 14) / u32(depth_q4);
    if slope_q14 >= map.half_fov_q14 {
        return colour;
    }
    let aside = (slope_q14 * cast_columns()) / map.half_fov_q14;
    let column = select(cast_columns() + aside, cast_columns() - aside, right_q4 < 0) / 2;
    if (u32(depth_q4) * map.scale_q16) >> 4 >= hit_depth_q16(column) {
        return colour;
    }

    // A drawn ray fades out over the pixel to each side of it, which anti-aliases it.
    let nearest_ray = (2 * slope_q14 * FAN_RAYS + map.half_fov_q14) / (2 * map.half_fov_q14);
    let off_slope_q14 = abs(i32(slope_q14) - i32((nearest_ray * map.half_fov_q14) / FAN_RAYS));
    let off_ray_px_q8 = min(u32(off_slope_q14 * depth_q4) >> 10, 256);
    return lerp(colour, channels(RAY_COLOUR), FAN_TINT_Q8 + (((256 - off_ray_px_q8) * RAY_TINT_Q8) >> 8));
}
