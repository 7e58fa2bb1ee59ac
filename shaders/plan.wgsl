// The data of a frame: what the host hands to the shaders, and what the cast hands to the painters.
// The twin of this file is `src/render/plan.rs`, and a test holds their layouts and constants
// together. `frame.wgsl` says where it is bound. Start reading the shaders at `kernels.wgsl`.
//
// Lengths in the world are in cells, and lengths on the screen in pixels. A suffix `_qN` names the
// number of fraction bits, so `depth_q16` counts 65,536ths of a cell and `x_q3` eighths of a pixel.
// Depth is distance along the direction of view. A "pair" is two 16-bit numbers in one word, the
// first in the low half.

// A pipeline is specialised for the features that its frame uses, and pays for no others.
// The frame has sprites, see-through walls or an overlay.
override LAYERS: bool;
// Floors and ceilings, which DOOM calls flats, differ from cell to cell, or there is a sky.
override FLATS: bool;
// The level or the eye leaves the one storey from 0 to 1. It implies `FLATS`.
override HEIGHTS: bool;
// Some light is not plain white.
override LIGHTS: bool;
// Textures are filtered with mipmaps and anisotropic taps.
override MIPS: bool;
// Each pixel is supersampled four times.
override SMOOTH: bool;

// The columns and rows of samples in the largest supersampled frame.
const MAX_COLUMNS: u32 = 4 * 7680;
const MAX_ROWS: u32 = 4 * 4320;
// The words that the bins of the largest frame may take.
const MAX_BIN_WORDS: u32 = 120 * 68 + 1 + (1 << 17);
// Level of detail `n` of any texture is its mip level of about `FINEST_LOD_TEXELS >> n` texels
// across, or the texture itself if that is smaller. The last is the texture's mean colour, for flat
// shading.
const FINEST_LOD_TEXELS: u32 = 8192;
const LODS: u32 = 15;
const MEAN_LOD: u32 = LODS - 1;
const MAX_MIPS: u32 = 4096 * LODS;
// The atlas is one list of texels, which may be longer than a storage buffer can be. It is therefore
// wrapped into the rows and layers of an array texture, whose side is two to this power.
const ATLAS_SIDE_SHIFT: u32 = 11;

// The values of `View.shading`.
const SHADING_TEXTURED: u32 = 0;
const SHADING_FLAT: u32 = 1;
const SHADING_DEPTH: u32 = 2;
const SHADING_STEPS: u32 = 3;

// The camera, and the settings of its picture.
struct View {
    // The camera's place on the map, in cells.
    origin_q16: vec2i,
    // The direction of view, of length one.
    forward_q28: vec2i,
    // Half of the step along the camera plane from one pixel's ray to the next.
    half_step_q28: vec2i,
    // The pixels that the camera's picture covers, from the frame's top left corner.
    viewport_px: vec2u,
    // The textures of every floor and of every ceiling, when `FLATS` is off.
    common_flats: vec2u,
    // The horizon, in pixels from the top. Pitch moves it, which shears the picture in y.
    horizon_q3: i32,
    // The focal length: the pixels that one cell covers at a depth of one cell.
    focal_q16: u32,
    // The absolute height of the eye, in cells.
    eye_z_q16: i32,
    // The depth at which rays end, in cells.
    range_q16: u32,
    // The direction of view, in turns from east towards south.
    angle_q32: u32,
    // The sky's index in the table of mips, or `U32_MAX` if there is no sky.
    sky_mip: u32,
    // One of the `SHADING_` constants.
    shading: u32,
    // The brightness of north and south faces, where one is that of the others.
    side_shade_q8: u32,
    // The colour of the fog, packed.
    fog_colour: u32,
    // The depth at which fog hides everything, in cells, or `U32_MAX` in clear air.
    fog_distance_q16: u32,
    // The longest side of any floor's or ceiling's texture.
    largest_flat_texels: u32,
    // The base 2 logarithm of a bin's side in pixels.
    bin_shift: u32,
    // The number of bins in one row of them.
    bins_across: u32,
    // Where the horizon lies in the sky's picture, from 0 at its top edge to 1 at its bottom edge.
    sky_horizon_q16: u32,
    // It is all zero unless light is traced.
    tracing: Tracing,
}

// What is the same for all traced rays of a frame, which `tracing.wgsl` explains.
struct Tracing {
    // The unit vector towards the sun.
    to_sun_q15: vec3i,
    // No solid or sprite reaches above this height, in cells.
    top_q16: i32,
    // The sun's light, which is zero if there is none.
    sun_colour_q8: vec3u,
    // The radius of the sky's cylinder, in heights of its picture.
    sky_radius_q16: i32,
    // The window's north-west cell, and its cells across and down.
    window_corner: vec2i,
    window_size: vec2u,
    // The time, by which water ripples.
    tick: u32,
    // One if indirect light has a lightmap of its own. With zero it is the ambient light everywhere.
    has_indirect_lightmap: u32,
    padding: vec2u,
}

// One mip level of one picture, stored row by row.
struct Mip {
    // The index of its first texel in `texels`.
    base: u32,
    // Its width and height in texels, as a pair.
    size: u32,
}

// Where a column meets the cylinder of the sky.
struct SkyColumn {
    // The turns from the direction of view to the column's ray, towards the right.
    angle_q32: u32,
    // The depth at which a wall would look as tall as the sky's picture does, in cells.
    depth_q16: u32,
}

// A sprite or an overlay quad, projected and clipped to a rectangle of the frame.
struct Billboard {
    mip: Mip,
    // Its depth in cells, which is zero in the overlay.
    depth_q16: u32,
    // Its left and right edges, and its top and bottom edges, as pairs of pixels. A sample on the
    // left or top edge is inside.
    columns_q3: u32,
    rows_q3: u32,
    // The texture coordinates at its top left corner, and their steps for an eighth of a pixel.
    // One is the whole picture.
    u_q32: u32,
    u_step_q32: u32,
    v_q32: u32,
    v_step_q32: u32,
    // The fog in front of it, premultiplied (see `colour.wgsl`).
    fog: u32,
    // The light at its top, middle and bottom, packed.
    light: array<u32, 3>,
    // The edges at its depth of a flat level's ceiling and floor, as a pair of pixels.
    storey_rows_q3: u32,
    // The id of its sprite (see `ids.wgsl`). A contact shadow and the overlay have none.
    id: u32,
}

// A vertical run of samples that shows one column of a texture. DOOM calls this a column or a
// post, and keeps the word "span" for horizontal runs, which gridcast does not have.
struct Span {
    mip: Mip,
    // Its first row and the row after its last, as a pair.
    rows: u32,
    // Its depth, in cells.
    depth_q16: u32,
    // The pair of `u` and the anisotropic tap step along `u`, where one is the texture's width.
    // The step is zero where one tap is enough.
    u_and_tap_step_q16: u32,
    // `v` in its first row, and the step for each row, where one is the texture's height.
    v_q32: u32,
    v_step_q32: u32,
    // The fog in front of it, premultiplied.
    fog: u32,
    // The light at the texture's top, middle and bottom, packed. In traced light an opaque face
    // needs none, and the first word is the pair of its face and its texture.
    light: vec3u,
    // The id of its wall or its sprite, which only a batch keeps.
    id: u32,
}

// How one dispatch shares out its rows and columns. The twin is in `src/render/gpu/schedule.rs`.
struct Schedule {
    // The rows of a strip. It is a power of two, so that no strip lies in two bins.
    strip_rows: u32,
    // The rows that one invocation of the `column` kernel paints: a whole number of strips.
    band_rows: u32,
    // The first row to paint. A very heavy frame takes several dispatches.
    first_row: u32,
    // The number of rows to paint, by which the host counts the workgroups.
    rows: u32,
    // The first column of this round, and the number that a round has. Only a wide frame with
    // heights takes more than one round of casting and painting.
    first_column: u32,
    columns: u32,
    padding: vec2u,
}

fn is_traced() -> bool {
    return view.tracing.window_size.x != 0;
}

// The base 2 logarithm of the number of samples in a pixel. Each sample has a column of its own,
// so "column" in these shaders means a column of samples, and "x" a column of pixels.
fn sample_shift() -> u32 {
    return select(0u, 2u, SMOOTH);
}

// Where a column samples the top row of pixels. Without supersampling, that is a pixel's centre.
// With it, the samples lie on the usual rotated grid, at (1, 3), (3, 7), (5, 1) and (7, 5) eighths.
fn sample_q3(column: u32) -> vec2u {
    if SMOOTH {
        // Each hexadecimal digit is a sample's y, from the lowest digit up.
        return vec2(2 * column + 1, (0x5173u >> (4 * (column & 3))) & 7);
    }
    return vec2(8 * column + 4, 4);
}

fn unpack(pair: u32) -> vec2u {
    return vec2(pair & 0xffff, pair >> 16);
}

fn pack(halves: vec2u) -> u32 {
    return halves.x | (halves.y << 16);
}
