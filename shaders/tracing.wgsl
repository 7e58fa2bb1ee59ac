// The data that traced light needs besides the plan's. The twin of this file is
// `src/render/tracing.rs`.
//
// Rays find lights and sprites through a list of each for every cell. Those cover only a window of
// the map around the camera. Beyond it, surfaces show their baked light.

// The most cells along a side of the window, and the words that the lists of one kind may take.
const WINDOW_CELLS: u32 = 128;
const MAX_LIST_WORDS: u32 = WINDOW_CELLS * WINDOW_CELLS + 1 + (1 << 17);
const MAX_TEXTURES: u32 = 4096;
const MAX_POINT_LIGHTS: u32 = 1024 + 2;
const MAX_CUTOUTS: u32 = 16384;
// A cell whose list has more lights than this shows its baked light.
const CELL_LIGHTS: u32 = 32;
// A ray tests only so many of the sprites in one cell.
const CELL_CUTOUTS: u32 = 16;

struct PointLight {
    position_q16: vec3i,
    radius_q16: u32,
    colour_q8: vec3u,
    padding: u32,
}

// A sprite as rays meet it: an upright rectangle that turns about its middle to face each ray.
struct Cutout {
    // Its middle on the map, the height of its top edge, and its height and width, in cells.
    centre_q16: vec2i,
    top_q16: i32,
    height_q16: u32,
    width_q16: u32,
    // The steps of its texture coordinates for one cell.
    u_per_cell_q16: u32,
    v_per_cell_q16: u32,
    // The direction that it faces, in turns.
    angle_q16: u32,
    // Its picture from the front, and the texels from one of its eight views to the next, or zero.
    mip: Mip,
    view_texels: u32,
    padding: u32,
    // The baked light at its top, middle and bottom, packed.
    light: vec3u,
    more_padding: u32,
}

// The index in the lists of a cell's word, or `U32_MAX` outside the window.
fn window_index(cell: vec2i) -> u32 {
    let at = vec2u(cell - view.tracing.window_corner);
    return select(U32_MAX, at.y * view.tracing.window_size.x + at.x, all(at < view.tracing.window_size));
}

fn point_light_at(index: u32) -> PointLight {
    let place = setup.point_lights[2 * index];
    return PointLight(vec3i(place.xyz), place.w, setup.point_lights[2 * index + 1].xyz, 0);
}

fn cutout_at(index: u32) -> Cutout {
    let place = setup.cutouts[4 * index];
    let shape = setup.cutouts[4 * index + 1];
    let picture = setup.cutouts[4 * index + 2];
    let light = setup.cutouts[4 * index + 3].xyz;
    let mip = Mip(picture.x, picture.y);
    return Cutout(vec2i(place.xy), i32(place.z), place.w, shape.x, shape.y, shape.z, shape.w, mip, picture.z, 0, light, 0);
}
