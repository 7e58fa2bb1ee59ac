// Where the data of a single frame is bound, and the functions through which the shared files reach
// it. A batch has `batch.wgsl` in place of this file.

// A downlevel adapter has only four storage buffers, so tables share them. A table of structs that
// is not the last in its buffer is declared as vectors, and has a function that reads it: for a
// fixed-size array of structs, Mesa's OpenGL linker lists every member of every element, which
// takes seconds and gigabytes.

struct LevelBuffer {
    // Four vectors for each `Block`.
    blocks: array<vec4u, 4 * MAX_BLOCKS>,
    // A `Mip` for each level of detail of each texture, in the current frame of its animation.
    mips: array<vec2u, MAX_MIPS>,
    // The occupancy bitmap, then a word for each cell, then the solids, then the lightmaps.
    words: array<u32>,
}

struct ViewBuffer {
    map: MapView,
    // A `SkyColumn` for each column of samples.
    sky_columns: array<vec2u, MAX_COLUMNS>,
    // For each bin, the index in this array at which its list starts; then the end of the last
    // list; then the lists, which hold indices of billboards from front to back.
    bins: array<u32, MAX_BIN_WORDS>,
    // The tables of traced light, which `tracing.wgsl` explains. The first has a `Surface.finish` for
    // each texture, and the lists are laid out as the bins are.
    finishes: array<u32, MAX_TEXTURES>,
    light_lists: array<u32, MAX_LIST_WORDS>,
    cutout_lists: array<u32, MAX_LIST_WORDS>,
    point_lights: array<vec4u, 2 * MAX_POINT_LIGHTS>,
    cutouts: array<vec4u, 4 * MAX_CUTOUTS>,
    billboards: array<Billboard>,
}

struct CastBuffer {
    // Two vectors for each column's `Hit`.
    hits: array<vec4u, 2 * MAX_COLUMNS>,
    // A `Row` for each row of samples, or with heights its `RowSlopes`.
    rows: array<vec4u, MAX_ROWS>,
    // With heights, the first run in each band of each column (see `runs.wgsl`).
    first_runs: array<u32, MAX_BANDS * ROUND_COLUMNS>,
    // The spans and the flats that each column has found.
    records: array<vec4u>,
}

// Each bind group has a lifetime of its own: the level, its textures, the view and the target.
// There are only three uniforms, because lavapipe 22.3 overruns an array when it meets a fourth.
@group(0) @binding(0) var<uniform> grid: GridLayout;
@group(0) @binding(1) var<storage> level: LevelBuffer;
@group(1) @binding(0) var texels: texture_2d_array<u32>;
@group(2) @binding(0) var<uniform> view: View;
@group(2) @binding(1) var<uniform> schedule: Schedule;
@group(2) @binding(2) var<storage> setup: ViewBuffer;
@group(3) @binding(0) var<storage, read_write> casts: CastBuffer;
@group(3) @binding(1) var frame: texture_storage_2d<rgba8unorm, write>;

fn level_word(index: u32) -> u32 {
    return level.words[index];
}

fn block_vector(index: u32) -> vec4u {
    return level.blocks[index];
}

fn mip_at(index: u32) -> Mip {
    let words = level.mips[index];
    return Mip(words.x, words.y);
}

// The index in `texels` at which the level's atlas starts.
fn first_texel() -> u32 {
    return 0;
}

fn sky_column_at(column: u32) -> SkyColumn {
    let words = setup.sky_columns[column];
    return SkyColumn(words.x, words.y);
}

fn bin_word(index: u32) -> u32 {
    return setup.bins[index];
}

fn billboard_at(index: u32) -> Billboard {
    return setup.billboards[index];
}

fn store_row(index: u32, words: vec4u) {
    casts.rows[index] = words;
}

fn load_row(index: u32) -> vec4u {
    // Each word is read alone, so that a pipeline loads only those that it uses.
    return vec4(casts.rows[index].x, casts.rows[index].y, casts.rows[index].z, casts.rows[index].w);
}

fn store_hit(column: u32, hit: Hit) {
    casts.hits[2 * column] = vec4u(vec4(hit.cell, hit.point_q16));
    casts.hits[2 * column + 1] = vec4(hit.face, hit.depth_q16, hit.u_q16, hit.steps);
}

// The depth of the hit that `store_hit` stored.
fn hit_depth_q16(column: u32) -> u32 {
    return casts.hits[2 * column + 1].y;
}

fn record_index(column: u32, record: u32, vector: u32) -> u32 {
    return (3 * record + vector) * schedule.columns + column - schedule.first_column;
}

// A frame shows no ids, so it keeps none.
fn store_id(column: u32, record: u32, id: u32) {}

fn load_id(column: u32, record: u32) -> u32 {
    return NO_ID;
}

fn store_first_run(column: u32, band: u32, run: u32) {
    casts.first_runs[band * ROUND_COLUMNS + column - schedule.first_column] = run;
}

fn load_first_run(column: u32, band: u32) -> u32 {
    return casts.first_runs[band * ROUND_COLUMNS + column - schedule.first_column];
}

// Each of these floats is far nearer to its byte than to any other, so every
// driver converts it back exactly.
fn store(x: u32, y: u32, colour: vec3u) {
    textureStore(frame, vec2(x, y), vec4(vec3f(colour) * (1.0 / 255.0), 1));
}
