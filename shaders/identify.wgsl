// Finding the id and the depth of each pixel of a strip, from the runs and the layers that painted
// it. The twin of this file is `src/render/reference/ids.rs`.

fn identify(strip: Strip) {
    for (var y = strip.rows.x; y < strip.rows.y; y++) {
        store_surface(strip.column, y, NO_ID, NO_DEPTH);
    }
    if HEIGHTS {
        identify_runs(strip);
    } else {
        let wall = load_header(strip.column, WALL_RECORD);
        identify_wall(strip, WALL_RECORD);
        identify_flat(strip, STOREY_CEILING, clip_rows(strip, pack(vec2(0, wall.links))));
        identify_flat(strip, STOREY_FLOOR, vec2(clip_rows(strip, wall.rows).y, strip.rows.y));
    }
    identify_layers(strip);
}

fn identify_runs(strip: Strip) {
    var run = first_run(strip);
    while run != NO_RUN {
        let header = load_header(strip.column, run);
        if (header.links & IS_FLAT) == 0 {
            identify_wall(strip, run);
        } else if header.detail != OPEN_SKY {
            identify_flat(strip, load_flat(strip.column, run), clip_rows(strip, header.rows));
        }
        run = next_run(strip, header);
    }
}

fn identify_wall(strip: Strip, record: u32) {
    let wall = load_span(strip.column, record);
    let rows = clip_rows(strip, wall.rows);
    let is_void = wall.depth_q16 == NO_DEPTH;
    for (var y = rows.x; y < rows.y && !is_void; y++) {
        store_surface(strip.column, y, wall.id, wall.depth_q16);
    }
}

fn identify_flat(strip: Strip, flat: Flat, rows: vec2u) {
    let ray = column_ray(strip.column);
    for (var y = rows.x; y < rows.y; y++) {
        let depth_q16 = row_at(strip.column, y, flat.z_q16).depth_q16;
        let cell = flat_point_q16(flat, ray, depth_q16) >> vec2(16);
        let textures = unpack(solid_at(list_of(cell_word(cell), false) + flat.slot).flats);
        if !flat.is_ceiling || textures.y != SKY {
            store_surface(strip.column, y, cell_id(select(FLOOR_KIND, CEILING_KIND, flat.is_ceiling), cell), depth_q16);
        }
    }
}

// The nearest layer that is opaque enough in a row claims it.
fn identify_layers(strip: Strip) {
    var queue = layer_queue(strip);
    var open_rows = row_bits(strip, strip.rows);
    while open_rows != 0 && has_layer(queue) {
        let span = take_layer(strip, &queue, &open_rows);
        let shader = span_shader(span);
        let shown = row_bits(strip, clip_rows(strip, span.rows)) & open_rows;
        for (var left = select(shown, 0, span.id == NO_ID); left != 0; left &= left - 1) {
            let row = firstTrailingBit(left) & 31;
            let y = strip.rows.x + row;
            let claims = opacity_q7(span_texel(shader, span_v(span, y))) >= ID_OPACITY_Q7;
            if claims {
                store_surface(strip.column, y, span.id, span.depth_q16);
            }
            open_rows ^= u32(claims) << row;
        }
    }
}
