// What the cast hands to the painters: runs of rows, each of which shows a wall, a flat or the sky.
// They tile a column, so each sample is painted once. The twin of this file is
// `src/render/common/runs.rs`, which keeps them in vectors.
//
// Each column has numbered records in `casts.records`. A record is three vectors, and neighbouring
// columns hold neighbouring memory.

// In a flat level, this holds the opaque wall that ends the ray. The ceiling and the floor follow from it.
const WALL_RECORD: u32 = 0;
const SKY_RECORD: u32 = 1;
// The spans of panes (see-through walls) follow from near to far, ended by one at a depth of `U32_MAX`.
const PANE_RECORD: u32 = 2;
const MAX_PANES: u32 = 7;
const MAX_PANE_SPANS: u32 = 31;
// With heights, the runs follow in the order in which they were found.
const RUN_RECORD: u32 = PANE_RECORD + MAX_PANE_SPANS + 1;
const MAX_RUNS: u32 = 511;
// So many records fit a binding only for this many columns. A wider frame takes several rounds.
const ROUND_COLUMNS: u32 = 3840;

// A strip should not have to search all runs of its column. So those that touch each band of 32
// rows form a linked list. A run shares only its first band and its last with others, and so needs
// two links.
const BAND_SHIFT: u32 = 5;
const MAX_BANDS: u32 = 4320 >> BAND_SHIFT;
// This ends a list.
const NO_RUN: u32 = 0;
// This bit is set in `Header.links` if the run is a `Flat`, and not a `Span`.
const IS_FLAT: u32 = 1 << 31;

// The slots of the solids under and over the one storey of a flat level.
const GROUND_SLOT: u32 = 0;
const ROOF_SLOT: u32 = 1;
// This stands in place of a slot in a run that shows only the sky.
const OPEN_SKY: u32 = 0xff;

// A run of one horizontal plane, which DOOM calls a flat. Its texture and its light go by cell, so
// a patterned floor is one run.
struct Flat {
    // Its height, in cells. Above the eye it is a ceiling, and otherwise a floor.
    z_q16: i32,
    is_ceiling: bool,
    // The place of its solid in the block of each cell that it covers, or `OPEN_SKY`.
    slot: u32,
    // The cells along each axis from the ray's origin to the first of those cells.
    near_q16: vec2u,
}

const STOREY_FLOOR = Flat(0, false, GROUND_SLOT, vec2(0));
// Cells that have no ceiling show the sky in its place.
const STOREY_CEILING = Flat(ONE_Q16, true, ROOF_SLOT, vec2(0));

// Floor casting: a row's depth, along the column's ray, gives a point on the map. Both round towards
// the eye, so the point is held back from leaving the run's cells on that side.
fn flat_point_q16(flat: Flat, ray: Ray, depth_q16: u32) -> vec2i {
    return ray.origin_q16 + along(ray, max(mul_q28(ray.abs_direction_q28, depth_q16), flat.near_q16));
}

// The first vector of a record, which is all that it takes to find a run and what that hides.
struct Header {
    // Its first row and the row after its last, as a pair.
    rows: u32,
    // A span's depth, or a flat's height, in cells.
    distance_q16: u32,
    // A span's fog, or a flat's slot.
    detail: u32,
    // The pair of the next runs in its first band and in its last, and `IS_FLAT`. A flat level's wall
    // has no links, and holds here the row at which the ceiling ends.
    links: u32,
}

fn load_header(column: u32, record: u32) -> Header {
    let words = casts.records[record_index(column, record, 0)];
    return Header(words.x, words.y, words.z, words.w);
}

fn store_span(column: u32, record: u32, span: Span, links: u32) {
    casts.records[record_index(column, record, 0)] = vec4(span.rows, span.depth_q16, span.fog, links);
    casts.records[record_index(column, record, 1)] = vec4(span.mip.base, span.mip.size, span.u_and_tap_step_q16, span.v_q32);
    casts.records[record_index(column, record, 2)] = vec4(span.light, span.v_step_q32);
    // The sky and the void have no id to read back, and the walk has no register to spare for one.
    if span.id != NO_ID {
        store_id(column, record, span.id);
    }
}

fn load_span(column: u32, record: u32) -> Span {
    let header = load_header(column, record);
    let texture = casts.records[record_index(column, record, 1)];
    let light = casts.records[record_index(column, record, 2)];
    let id = load_id(column, record);
    return Span(Mip(texture.x, texture.y), header.rows, header.distance_q16, texture.z, texture.w, light.w, header.detail, light.xyz, id);
}

fn store_flat(column: u32, record: u32, rows: vec2u, flat: Flat) {
    casts.records[record_index(column, record, 0)] = vec4(pack(rows), u32(flat.z_q16), flat.slot, IS_FLAT);
    casts.records[record_index(column, record, 1)] = vec4(flat.near_q16, 0, 0);
}

fn load_flat(column: u32, record: u32) -> Flat {
    let header = load_header(column, record);
    let z_q16 = i32(header.distance_q16);
    return Flat(z_q16, z_q16 > view.eye_z_q16, header.detail, casts.records[record_index(column, record, 1)].xy);
}

// Puts each of a column's runs, up to record `end`, on the lists of the bands that it touches.
fn link_runs(column: u32, end: u32) {
    for (var band = 0u; band << BAND_SHIFT < view.viewport_px.y; band++) {
        store_first_run(column, band, NO_RUN);
    }
    for (var run = RUN_RECORD; run < end; run++) {
        let header = load_header(column, run);
        let bands = bands_of(header);
        let next = vec2(load_first_run(column, bands.x), load_first_run(column, bands.y));
        casts.records[record_index(column, run, 0)].w = header.links | pack(next);
        for (var band = bands.x; band <= bands.y; band++) {
            store_first_run(column, band, run);
        }
    }
}

// The first and the last band of a run.
fn bands_of(header: Header) -> vec2u {
    return (unpack(header.rows) - vec2(0, 1)) >> vec2(BAND_SHIFT);
}

// The first run on the list of a strip's band.
fn first_run(strip: Strip) -> u32 {
    return load_first_run(strip.column, strip.rows.x >> BAND_SHIFT);
}

// The run after this one on that list.
fn next_run(strip: Strip, header: Header) -> u32 {
    let is_here = bands_of(header) == vec2(strip.rows.x >> BAND_SHIFT);
    let next = unpack(header.links & ~IS_FLAT);
    return select(select(NO_RUN, next.y, is_here.y), next.x, is_here.x);
}
