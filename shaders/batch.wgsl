// Where the data of a batch is bound, and the functions through which the shared files reach it. They
// are those of `frame.wgsl`. But here all pictures share each buffer, so every index has a base. The
// twin of this file is `src/render/gpu/chunk.rs`.

// Where the tables of one picture start.
struct Bases {
    // These three count words of `arena`, and are the same for all pictures of a scene.
    level_words: u32,
    blocks: u32,
    mips: u32,
    // This counts `texels`, which is a pool of atlases.
    texels: u32,
    // These three count words of `arena`.
    sky_columns: u32,
    bins: u32,
    billboards: u32,
    // These three count vectors of `casts.records`.
    rows: u32,
    first_runs: u32,
    records: u32,
    // These three count words of `planes`.
    colours: u32,
    ids: u32,
    depths: u32,
    padding: u32,
}

struct BatchView {
    view: View,
    grid: GridLayout,
    bases: Bases,
}

struct CastBuffer {
    records: array<vec4u>,
}

// A record has a fourth vector here, for its id.
const RECORD_VECTORS: u32 = 4;
const BILLBOARD_WORDS: u32 = 15;

@group(0) @binding(0) var<uniform> schedule: Schedule;
@group(0) @binding(1) var<storage> pictures: array<BatchView>;
@group(0) @binding(2) var<storage> arena: array<u32>;
@group(0) @binding(3) var<storage, read_write> casts: CastBuffer;
@group(0) @binding(4) var<storage, read_write> planes: array<u32>;
@group(1) @binding(0) var texels: texture_2d_array<u32>;

// A frame has the first two as uniforms. Here they are the same for all of a workgroup.
var<private> view: View;
var<private> grid: GridLayout;
var<private> bases: Bases;
var<private> picture: u32;

fn choose_picture(index: u32) {
    picture = index;
    view = pictures[index].view;
    grid = pictures[index].grid;
    bases = pictures[index].bases;
}

fn arena_vector(first: u32) -> vec4u {
    return vec4(arena[first], arena[first + 1], arena[first + 2], arena[first + 3]);
}

fn level_word(index: u32) -> u32 {
    return arena[bases.level_words + index];
}

fn block_vector(index: u32) -> vec4u {
    return arena_vector(bases.blocks + 4 * index);
}

fn mip_at(index: u32) -> Mip {
    let first = bases.mips + 2 * index;
    return Mip(arena[first], arena[first + 1]);
}

fn first_texel() -> u32 {
    return bases.texels;
}

fn sky_column_at(column: u32) -> SkyColumn {
    let first = bases.sky_columns + 2 * column;
    return SkyColumn(arena[first], arena[first + 1]);
}

fn bin_word(index: u32) -> u32 {
    return arena[bases.bins + index];
}

fn billboard_at(index: u32) -> Billboard {
    let first = bases.billboards + BILLBOARD_WORDS * index;
    let mip = Mip(arena[first], arena[first + 1]);
    let place = arena_vector(first + 2);
    let steps = arena_vector(first + 6);
    let rest = arena_vector(first + 10);
    let light = array(rest.x, rest.y, rest.z);
    return Billboard(mip, place.x, place.y, place.z, place.w, steps.x, steps.y, steps.z, steps.w, light, rest.w, arena[first + 14]);
}

fn store_row(index: u32, words: vec4u) {
    casts.records[bases.rows + index] = words;
}

fn load_row(index: u32) -> vec4u {
    return casts.records[bases.rows + index];
}

// A batch returns no hits, so it keeps none.
fn store_hit(column: u32, hit: Hit) {}

fn record_index(column: u32, record: u32, vector: u32) -> u32 {
    return bases.records + (RECORD_VECTORS * record + vector) * schedule.columns + column;
}

fn store_id(column: u32, record: u32, id: u32) {
    casts.records[record_index(column, record, 3)].x = id;
}

fn load_id(column: u32, record: u32) -> u32 {
    return casts.records[record_index(column, record, 3)].x;
}

// The base is loaded only here, so that it holds no register during the walk.
fn first_run_index(column: u32, band: u32) -> u32 {
    return pictures[picture].bases.first_runs + band * schedule.columns + column;
}

fn store_first_run(column: u32, band: u32, run: u32) {
    casts.records[first_run_index(column, band)].x = run;
}

fn load_first_run(column: u32, band: u32) -> u32 {
    return casts.records[first_run_index(column, band)].x;
}

fn store(x: u32, y: u32, colour: vec3u) {
    planes[bases.colours + y * view.viewport_px.x + x] = packed(colour);
}

fn store_surface(column: u32, y: u32, id: u32, depth_q16: u32) {
    let pixel = y * view.viewport_px.x + (column >> sample_shift());
    planes[bases.ids + pixel] = id;
    planes[bases.depths + pixel] = depth_q16;
}
