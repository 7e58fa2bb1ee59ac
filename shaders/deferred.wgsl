// Deferred shading of the faces that a cast with heights finds. The walk only notes each face in
// the record of its span. Its texture, light and fog are looked up afterwards, when the walk's
// state is dead, so that the two never need registers at once. `add_face` in
// `src/render/common/openings.rs` does both in one step.

// The part of a face that shows one repeat of its texture.
struct DeferredFace {
    // Its first row and the row after its last, as a pair.
    rows: u32,
    hit: Hit,
    // Whether it is a side of a cell, and not of a box within one.
    is_on_cell: bool,
    solid_index: u32,
    // The height of the floor of the gap that it is seen from, in cells.
    floor_q16: i32,
}

// Its first vector is a `Header` that has the rows and the depth of the span to come.
fn defer_face(column: u32, record: u32, face: DeferredFace) {
    let hit = face.hit;
    casts.records[record_index(column, record, 0)] = vec4(face.rows, hit.depth_q16, hit.steps, 0);
    casts.records[record_index(column, record, 1)] = vec4u(vec4(hit.cell, hit.point_q16));
    casts.records[record_index(column, record, 2)] =
        vec4(pack(vec2(hit.u_q16, hit.face)), u32(face.is_on_cell), face.solid_index, u32(face.floor_q16));
}

fn load_deferred_face(column: u32, record: u32) -> DeferredFace {
    let header = load_header(column, record);
    let place = vec4i(casts.records[record_index(column, record, 1)]);
    let rest = casts.records[record_index(column, record, 2)];
    let hit = Hit(place.xy, place.zw, unpack(rest.x).y, header.distance_q16, unpack(rest.x).x, header.detail);
    return DeferredFace(header.rows, hit, rest.y != 0, rest.z, i32(rest.w));
}

// Turns a column's deferred faces into spans: its panes, and then its runs up to record `end`. One
// loop serves both, because a compiler would make a copy of its long body for each.
fn resolve_faces(column: u32, pane_spans: u32, end: u32) {
    for (var next = RUN_RECORD - pane_spans; next < end; next++) {
        let is_pane = next < RUN_RECORD;
        let record = select(next, PANE_RECORD + (RUN_RECORD - 1 - next), is_pane);
        let header = load_header(column, record);
        let is_void = header.distance_q16 == U32_MAX;
        if (header.links & IS_FLAT) == 0 && !is_void {
            store_span(column, record, resolve_face(column, load_deferred_face(column, record), is_pane), 0);
        }
    }
}

// The height that a solid's texture is fixed to.
fn anchor_of(solid: Solid) -> i32 {
    return select(0, solid.top_q16, (solid.side & HANGS_FROM_TOP) != 0);
}

fn resolve_face(column: u32, face: DeferredFace, is_pane: bool) -> Span {
    let hit = face.hit;
    let slice = face_slice(column_ray(column), hit, face.is_on_cell, is_pane);
    let solid = solid_at(face.solid_index);
    let anchor_q16 = anchor_of(solid);
    let y = unpack(face.rows).x;
    let v_q32 = v_in_row(column, y, horizon_v_q32(anchor_q16), slice.v_step_q32);

    // The first row's height is only estimated. With its `v` it rounds to the texture's top.
    let drop_q16 = (below_horizon_q3(column, y) * i32(slice.v_step_q32 >> 12)) >> 7;
    let from_anchor_q16 = view.eye_z_q16 - drop_q16 + i32(v_q32 >> 16) - anchor_q16;
    let top_q16 = anchor_q16 + ((from_anchor_q16 + ONE_Q16 / 2) & ~0xffff);

    let block = block_at(hit.cell);
    let front = block_of(slice.front_word);
    let is_box = (solid.side & IS_BOX) != 0;
    let is_in_doorway = front.heights_q16.x == face.floor_q16 && top_q16 - ONE_Q16 < front.heights_q16.y;
    var texture = select(solid.side & SIDE_TEXTURE, face_texture(block, hit.face), is_box);
    if is_box && is_jamb(block, front, hit.face) && is_in_doorway {
        texture = face_texture(front, hit.face);
    }

    let gap = gap_planes(slice.front_word, face.floor_q16);
    var span = face_span(slice, hit, texture, planes_at(gap, top_q16 - vec3(0, ONE_Q16 / 2, ONE_Q16)));
    span.rows = face.rows;
    span.v_q32 = v_q32;
    span.light.x = select(span.light.x, pack(vec2(hit.face, texture)), is_traced() && !is_pane);
    return span;
}
