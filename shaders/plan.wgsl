// What setup hands to the shaders, and where. Twin of `src/render/plan.rs`, which explains each
// field; a test holds the layouts and constants of the two together.

// A pipeline is compiled without the features that its frame does not use.
override LAYERS: bool;
override FLATS: bool;
override LIGHTS: bool;
override MIPS: bool;
override SMOOTH: bool;

const MAX_COLUMNS: u32 = 4 * 7680;
const MAX_ROWS: u32 = 4 * 4320;
const MAX_BLOCKS: u32 = 16384;
const MAX_BILLBOARDS: u32 = 20480;
const MAX_MIPS: u32 = 4096 * MIP_CLASSES;
const MIP_CLASSES: u32 = 12;
const FLAT_CLASS: u32 = 11;

const SHADING_TEXTURED: u32 = 0;
const SHADING_FLAT: u32 = 1;
const SHADING_DEPTH: u32 = 2;
const SHADING_STEPS: u32 = 3;

struct View {
    origin_q16: vec2i,
    forward_q28: vec2i,
    half_step_q28: vec2i,
    map_size: vec2u,
    frame_size: vec2u,
    common_flats: vec2u,
    map_corner_q16: vec2i,
    map_camera_q2: vec2i,
    map_scale_q16: u32,
    half_fov_q14: u32,
    cast_width: u32,
    scene_width: u32,
    horizon_q3: i32,
    focal_q16: u32,
    eye_q16: u32,
    range_q16: u32,
    angle_q32: u32,
    sky_mip: u32,
    shading: u32,
    side_shade_q8: u32,
    fog_colour: u32,
    fog_distance_q16: u32,
    bin_shift: u32,
    bins_across: u32,
}

struct Mip {
    base: u32,
    size: u32,
}

struct Row {
    depth_q16: u32,
    fog: u32,
    mip_class: u32,
    spread_q16: u32,
}

struct Bearing {
    angle_q32: u32,
    depth_q16: u32,
}

struct Billboard {
    mip: Mip,
    depth_q16: u32,
    columns_q3: u32,
    rows_q3: u32,
    u_q32: u32,
    u_step_q32: u32,
    v_q32: u32,
    v_step_q32: u32,
    fog: u32,
    light: array<u32, 3>,
    padding: u32,
}

struct Span {
    mip: Mip,
    rows: u32,
    depth_q16: u32,
    u_and_spread_q16: u32,
    v_q32: u32,
    v_step_q32: u32,
    fog: u32,
    light: array<u32, 3>,
    padding: u32,
}

// What only the GPU needs to know. Twin of `src/render/gpu/schedule.rs`.
struct Schedule {
    strip_rows: u32,
    band_rows: u32,
    cells_base: u32,
    lightmap_base: u32,
}

// Four storage buffers are all that a downlevel adapter has, so tables share them.
struct GridBuffer {
    blocks: array<Block, MAX_BLOCKS>,
    // The stops, then the cells, then the lightmap.
    words: array<u32>,
}

struct AtlasBuffer {
    mips: array<Mip, MAX_MIPS>,
    texels: array<u32>,
}

struct SetupBuffer {
    rows: array<Row, MAX_ROWS>,
    bearings: array<Bearing, MAX_COLUMNS>,
    billboards: array<Billboard, MAX_BILLBOARDS>,
    bins: array<u32>,
}

struct CastBuffer {
    hits: array<Hit, MAX_COLUMNS>,
    // Slot by slot, so that neighbouring columns read neighbouring memory.
    spans: array<Span>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> schedule: Schedule;
@group(0) @binding(2) var<storage> grid: GridBuffer;
@group(0) @binding(3) var<storage> atlas: AtlasBuffer;
@group(0) @binding(4) var<storage> setup: SetupBuffer;
@group(0) @binding(5) var<storage, read_write> casts: CastBuffer;
@group(0) @binding(6) var frame: texture_storage_2d<rgba8unorm, write>;

// A pixel has one column of samples, or four when smooth: this is the logarithm of their count.
fn sample_shift() -> u32 {
    return select(0u, 2u, SMOOTH);
}

// Where a column samples the top row of pixels, in eighths of a pixel. Four samples lie on a
// rotated grid, so that each has an x and a y of its own.
fn sample_q3(column: u32) -> vec2u {
    if SMOOTH {
        return vec2(2 * column + 1, (0x5173u >> (4 * (column & 3))) & 7);
    }
    return vec2(8 * column + 4, 4);
}

fn unpack(halves: u32) -> vec2u {
    return vec2(halves & 0xffff, halves >> 16);
}

fn pack(pair: vec2u) -> u32 {
    return pair.x | (pair.y << 16);
}
