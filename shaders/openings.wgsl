// The cast with heights: one walk from front to back, which keeps the ranges of rows that nothing
// has covered yet. DOOM has one such clip window for a column. Bridges and roofs take a list of
// them, as in a span buffer. The twin of this file is `src/render/common/openings.rs`.
//
// The rays of an opening all lie in one gap between two solids. At each boundary, the rows that
// have met the gap's floor or ceiling become runs of those flats. The solids beyond the boundary
// then take some of the rest as faces, and the gaps between them take the others as new openings.
//
//                          |
//     ---- ceiling --------+#######    a face of the roof
//                          :           an opening over the bridge
//     eye >                +#######    a face of the bridge
//                          :           an opening under the bridge
//                          +#######    a face of a step
//     ---- floor ----------+
//                          | a boundary
//
// The runs that come of this never overlap, and the walk ends when no opening is left. Faces get
// their textures and their light after it, in `deferred.wgsl`.

// Past either of these limits, or that on runs, fog shows in the rows that are left.
const MAX_OPENINGS: u32 = 16;
const MAX_BOUNDARIES: u32 = 2048;

// A range of rows whose rays have met nothing yet.
struct Opening {
    // Its first row, and the row after its last.
    rows: vec2u,
    // The slot in the present list of the solid under its gap.
    slot: u32,
}

// A gap between two solids, as a cast sees it.
struct Air {
    // The heights of its floor and its ceiling, in cells.
    floor_q16: i32,
    ceiling_q16: i32,
    // From the low byte up: the values of `Flat.slot` for its floor and for its ceiling, and the
    // slot in the list of the solid over it. They share a word because registers are scarce here.
    slots: u32,
}

// The solids around the ray, between one boundary and the next.
struct Region {
    list: u32,
    // Whether it lies in the eye's cell, where a solid that holds the eye is left out.
    is_at_eye: bool,
}

struct Caster {
    column: u32,
    region: Region,
    // The openings are a queue, from the bottom of the frame up, in a ring from `first` on.
    first: u32,
    count: u32,
    // The value of `Flat.near_q16` for the runs of this region.
    near_q16: vec2u,
    // The record that the next run takes.
    next_run: u32,
    // The pair of the last runs of floor and of ceiling, which the next may lengthen. A run ends
    // where its plane does, even for less than a row, or a sample could round into the cell between.
    last_flats: u32,
    // The numbers of the panes that have shown, and of their spans.
    panes: u32,
    pane_spans: u32,
    // Whether the boundary that is being crossed has added to those spans.
    has_pane_shown: bool,
}

var<private> caster: Caster;
// A ring for each invocation. Unlike a local array, it can be indexed freely on any GPU.
var<workgroup> openings: array<u32, LANES * MAX_OPENINGS>;

// Follows a column's ray until no row is open, and until its level ray has ended. Returns the
// number of the spans of panes.
fn cast_through_openings(column: u32) -> u32 {
    let ray = column_ray(column);
    let list = first_list(ray, view.eye_z_q16);
    var walk = start_walk(ray, list);
    caster = Caster(column, Region(list, true), 0, 0, vec2(0), RUN_RECORD, NO_RUN, 0, 0, false);
    push(Opening(vec2(0, view.viewport_px.y), floor_slot(list, view.eye_z_q16)), 0);

    var has_hit = false;
    var boundaries = 0u;
    while walk.stage != ENDED && (caster.count > 0 || !has_hit) {
        let boundary = step_walk(&walk, ray);
        let has_ended = walk.stage == ENDED;
        if !has_hit && (stops_level_ray(boundary, view.eye_z_q16) || has_ended) {
            store_hit(column, boundary.hit);
            has_hit = true;
        }
        if boundary.is_found || has_ended {
            cross_boundary(ray, boundary, has_ended);
            boundaries++;
        }
        if boundaries == MAX_BOUNDARIES {
            caster.count = 0;
        }
    }
    resolve_faces(column, caster.pane_spans, caster.next_run);
    link_runs(column, caster.next_run);
    return caster.pane_spans;
}

// Takes each opening across a boundary, or closes it where the ray has left the map or its range.
fn cross_boundary(ray: Ray, boundary: Boundary, has_ended: bool) {
    let hit = boundary.hit;
    let beyond = Region(boundary.list, caster.region.is_at_eye && !boundary.is_on_cell);
    // A pane's face comes from the list that holds its box, but it closes no opening.
    let faces = Region(beyond.list + select(0, LIST_SOLIDS, boundary.is_pane), beyond.is_at_eye);
    caster.has_pane_shown = false;
    var has_changed = false;

    for (var waiting = caster.count; waiting > 0; waiting--) {
        var opening = pop();
        let air = air_over(caster.region, opening.slot);
        opening.rows = add_flats(opening.rows, air, hit.depth_q16);
        let top = opening.rows.x;
        var bottom = opening.rows.y;
        if has_ended {
            add_void(opening.rows, hit.steps);
            bottom = top;
        } else if boundary.is_pane && top < bottom {
            push(opening, waiting - 1);
        }

        // Each trip takes one solid and the gap over it.
        var slot = 0u;
        while top < bottom {
            let next = air_over(faces, slot);
            let face_top = edge_within(air, next.floor_q16, hit.depth_q16, vec2(top, bottom));
            let face_rows = vec2(face_top, bottom);
            bottom = edge_within(air, next.ceiling_q16, hit.depth_q16, vec2(top, face_top));
            if bottom < face_top && !boundary.is_pane {
                push(Opening(vec2(bottom, face_top), slot), waiting - 1);
                let shared_planes = shared_planes_mask(next, air);
                caster.last_flats &= shared_planes;
                has_changed |= shared_planes != U32_MAX;
            }
            if face_rows.x < face_rows.y && hit.face != MISS {
                add_face(boundary, faces.list + slot, air.floor_q16, face_rows);
            }
            slot = next.slots >> 16;
        }
    }

    caster.region = beyond;
    caster.panes += u32(caster.has_pane_shown);
    if has_changed && hit.face != MISS {
        let corner_q16 = hit.cell << vec2(16);
        caster.near_q16 = vec2u(abs(clamp(hit.point_q16, corner_q16, corner_q16 + 0xffff) - ray.origin_q16));
    }
}

fn ring_index(place: u32) -> u32 {
    return (place % MAX_OPENINGS) * LANES + caster.column % LANES;
}

// An opening is one word: 13 bits for each of its rows, and then its slot.
fn opening_at(place: u32) -> Opening {
    let word = openings[ring_index(place)];
    return Opening(vec2(word, word >> 13) & vec2(0x1fff), word >> 26);
}

// Takes the lowest opening from the queue.
fn pop() -> Opening {
    caster.first++;
    caster.count--;
    return opening_at(caster.first - 1);
}

// Queues an opening, or joins it to the last one if that is its neighbour in the same gap. The
// first `waiting` in the queue have not crossed the boundary yet.
fn push(opening: Opening, waiting: u32) {
    var rows = opening.rows;
    if caster.count > waiting {
        let last = opening_at(caster.first + caster.count - 1);
        if last.slot == opening.slot && last.rows.x == rows.y {
            rows.y = last.rows.y;
            caster.count--;
        }
    }
    if caster.count < MAX_OPENINGS {
        openings[ring_index(caster.first + caster.count)] = rows.x | (rows.y << 13) | (opening.slot << 26);
        caster.count++;
    }
}

// A ray that rises past the level's top can meet nothing more, so that height acts as a ceiling of
// sky, and closes the openings that look up.
fn lid_q16() -> i32 {
    return select(ENDLESS_Q16, grid.top_q16, view.eye_z_q16 < grid.top_q16);
}

// The gap over one of a region's solids.
fn air_over(region: Region, slot: u32) -> Air {
    let below = solid_at(region.list + slot);
    var above = slot + 1;
    if region.is_at_eye && is_left_out(solid_at(region.list + above)) {
        above++;
    }
    let ceiling_q16 = solid_at(region.list + above).bottom_q16;
    let first_slot = region.list % BLOCK_SOLIDS;
    // A flat level's ceiling is one run, in which the painters tell the sky apart by cell.
    let is_sky = ceiling_q16 == ENDLESS_Q16 && grid.has_heights != 0;
    return Air(
        select(below.top_q16, -ENDLESS_Q16, region.is_at_eye && is_left_out(below)),
        min(ceiling_q16, lid_q16()),
        (first_slot + slot) | (select(first_slot + above, OPEN_SKY, is_sky) << 8) | (above << 16),
    );
}

// A box that holds the eye is in no list that the ray uses.
fn is_left_out(solid: Solid) -> bool {
    return holds(solid, view.eye_z_q16) && (solid.side & IS_BOX) == 0;
}

// Returns a mask for `Caster.last_flats`. Its low half is set if two gaps have the same floor, and
// its high half if they have the same ceiling.
fn shared_planes_mask(a: Air, b: Air) -> u32 {
    let slots = a.slots ^ b.slots;
    let is_same_floor = a.floor_q16 == b.floor_q16 && (slots & 0xff) == 0;
    let is_same_ceiling = a.ceiling_q16 == b.ceiling_q16 && (slots & 0xff00) == 0;
    return pack(select(vec2(0u), vec2(0xffffu), vec2(is_same_floor, is_same_ceiling)));
}

// The edge of a height among some rows whose rays lie in `air`. Most heights are outside that gap,
// and need no division.
fn edge_within(air: Air, z_q16: i32, depth_q16: u32, rows: vec2u) -> u32 {
    var edge = select(rows.y, rows.x, z_q16 >= air.ceiling_q16);
    if air.floor_q16 < z_q16 && z_q16 < air.ceiling_q16 {
        edge = clamp(edge_row(caster.column, z_q16, depth_q16), rows.x, rows.y);
    }
    return edge;
}

fn has_room() -> bool {
    return caster.next_run < RUN_RECORD + MAX_RUNS;
}

// Makes runs of the rows that meet the floor or the ceiling before a depth, and returns the rest.
fn add_flats(rows: vec2u, air: Air, depth_q16: u32) -> vec2u {
    var left = rows;
    if -ENDLESS_Q16 < air.floor_q16 && air.floor_q16 <= view.eye_z_q16 {
        left.y = clamp(edge_row(caster.column, air.floor_q16, depth_q16), rows.x, rows.y);
        add_flat(vec2(left.y, rows.y), Flat(air.floor_q16, false, air.slots & 0xff, caster.near_q16));
    }
    if view.eye_z_q16 < air.ceiling_q16 && air.ceiling_q16 < ENDLESS_Q16 {
        left.x = clamp(edge_row(caster.column, air.ceiling_q16, depth_q16), rows.x, left.y);
        add_flat(vec2(rows.x, left.x), Flat(air.ceiling_q16, true, (air.slots >> 8) & 0xff, caster.near_q16));
    }
    return left;
}

// Adds a run of a flat, or lengthens the last one if it goes on with that.
fn add_flat(rows: vec2u, flat: Flat) {
    if rows.x < rows.y {
        let shift = select(0u, 16u, flat.is_ceiling);
        let last_run = (caster.last_flats >> shift) & 0xffff;
        let last = load_header(caster.column, last_run);
        let last_rows = unpack(last.rows);
        let is_same_plane = last_run != NO_RUN && i32(last.distance_q16) == flat.z_q16 && last.detail == flat.slot;
        if is_same_plane && any(last_rows == rows.yx) {
            let joined = vec2(min(rows.x, last_rows.x), max(rows.y, last_rows.y));
            casts.records[record_index(caster.column, last_run, 0)].x = pack(joined);
        } else if has_room() {
            store_flat(caster.column, caster.next_run, rows, flat);
            caster.last_flats ^= (last_run ^ caster.next_run) << shift;
            caster.next_run++;
        }
    }
}

// Closes some rows with the sky and the void.
fn add_void(rows: vec2u, steps: u32) {
    let void_top = sky_end(caster.column, rows);
    add_flat(vec2(rows.x, void_top), Flat(lid_q16(), true, OPEN_SKY, caster.near_q16));
    if void_top < rows.y && has_room() {
        store_span(caster.column, caster.next_run, void_span(vec2(void_top, rows.y), steps), 0);
        caster.next_run++;
    }
}

// Adds the spans of a solid's face, which is seen from a gap with its floor at `floor_q16`. There is
// one for each time that its texture repeats, since a span has light for one cell of height.
fn add_face(boundary: Boundary, solid_index: u32, floor_q16: i32, rows: vec2u) {
    let step_q32 = v_step_q32(boundary.hit.depth_q16);
    let start_q32 = horizon_v_q32(anchor_of(solid_at(solid_index)));
    var y = rows.x;
    while y < rows.y {
        let v_q32 = v_in_row(caster.column, y, start_q32, step_q32);
        let end = min(rows.y, y + 1 + min(~v_q32 / max(step_q32, 1), rows.y));
        var record = NO_RUN;
        if !boundary.is_pane && has_room() {
            record = caster.next_run;
            caster.next_run++;
        } else if boundary.is_pane && LAYERS && caster.panes < MAX_PANES && caster.pane_spans < MAX_PANE_SPANS {
            record = PANE_RECORD + caster.pane_spans;
            caster.pane_spans++;
            caster.has_pane_shown = true;
        }
        if record != NO_RUN {
            let face = DeferredFace(pack(vec2(y, end)), boundary.hit, boundary.is_on_cell, solid_index, floor_q16);
            defer_face(caster.column, record, face);
        }
        y = end;
    }
}
