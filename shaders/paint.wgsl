// Painting the opaque surfaces of a strip, run by run. Each sample is written once. The twin of this
// file is `src/render/reference/paint.rs`, which looks everything up for every sample.

fn paint_strip(column: u32, top: u32) {
    let strip = strip_at(column, top);
    let is_painted = column < cast_columns();
    if is_painted {
        paint(strip);
    }
    resolve(strip, is_painted);
}

fn paint(strip: Strip) {
    let has_layers = LAYERS && blend_layers(strip);
    if HEIGHTS {
        paint_runs(strip, has_layers);
    } else {
        paint_storey(strip, has_layers);
    }
}

// A flat level's column has a ceiling, perhaps the sky beyond the map, one wall and a floor.
fn paint_storey(strip: Strip, has_layers: bool) {
    let wall = load_header(strip.column, WALL_RECORD);
    let wall_rows = clip_rows(strip, wall.rows);
    let ceiling_end = clamp(wall.links, strip.rows.x, strip.rows.y);
    paint_wall(strip, has_layers, WALL_RECORD, wall_rows);
    paint_flat(strip, has_layers, STOREY_CEILING, vec2(strip.rows.x, ceiling_end));
    paint_flat(strip, has_layers, STOREY_FLOOR, vec2(wall_rows.y, strip.rows.y));
    if FLATS {
        paint_sky(strip, has_layers, vec2(ceiling_end, wall_rows.x));
    }
}

fn paint_runs(strip: Strip, has_layers: bool) {
    var unpainted = row_bits(strip, strip.rows);
    var run = first_run(strip);
    while run != NO_RUN {
        let header = load_header(strip.column, run);
        let rows = clip_rows(strip, header.rows);
        unpainted &= ~row_bits(strip, rows);
        if rows.x < rows.y {
            if (header.links & IS_FLAT) == 0 {
                paint_wall(strip, has_layers, run, rows);
            } else if header.detail == OPEN_SKY {
                paint_sky(strip, has_layers, rows);
            } else {
                paint_flat(strip, has_layers, load_flat(strip.column, run), rows);
            }
        }
        run = next_run(strip, header);
    }
    // Fog shows in the rows that a column had no room for.
    for (; unpainted != 0; unpainted &= unpainted - 1) {
        emit(strip, strip.rows.x + firstTrailingBit(unpainted), has_layers, channels(view.fog_colour));
    }
}

fn paint_wall(strip: Strip, has_layers: bool, record: u32, rows: vec2u) {
    let wall = load_span(strip.column, record);
    let shader = span_shader(wall);
    var v_q32 = span_v(wall, rows.x);
    for (var y = rows.x; y < rows.y; y++) {
        emit(strip, y, has_layers, span_colour(shader, v_q32, span_texel(shader, v_q32)));
        v_q32 += wall.v_step_q32;
    }
}

fn paint_sky(strip: Strip, has_layers: bool, rows: vec2u) {
    if rows.x < rows.y {
        let sky = load_span(strip.column, SKY_RECORD);
        for (var y = rows.x; y < rows.y; y++) {
            emit(strip, y, has_layers, sky_colour(sky, y));
        }
    }
}

// What a floor or ceiling shows within one square of luxels, at one level of detail. Finding it
// takes a chain of loads (cell, solid, mip and luxels), but most samples lie in the same square as
// the one above them, so a strip keeps the last.
struct FlatSquare {
    mip: Mip,
    luxels: Luxels,
    is_sky: bool,
}

fn flat_square(flat: Flat, point_q16: vec2i, lod: u32) -> FlatSquare {
    let word = cell_word(point_q16 >> vec2(16));
    let solid = solid_at(list_of(word, false) + flat.slot);
    let textures = select(view.common_flats, unpack(solid.flats), FLATS);
    let texture = select(textures.x, textures.y, flat.is_ceiling);

    var square: FlatSquare;
    square.is_sky = FLATS && texture == SKY;
    square.mip = mip_of(select(texture, 0, square.is_sky), lod);
    if LIGHTS {
        let storey_plane = select(0, FLAT_PLANES - 1, flat.is_ceiling);
        let plane = select(storey_plane, unpack(solid.side).y - u32(flat.is_ceiling), HEIGHTS);
        square.luxels = luxels_around(word, point_q16, plane);
    }
    return square;
}

fn paint_flat(strip: Strip, has_layers: bool, flat: Flat, rows: vec2u) {
    let ray = column_ray(strip.column);
    let may_see_sky = FLATS && flat.is_ceiling;
    var sky: Span;
    if may_see_sky && rows.x < rows.y {
        sky = load_span(strip.column, SKY_RECORD);
    }

    // Without these features there is one square, and it is never looked up again.
    let has_squares = FLATS || LIGHTS || MIPS;
    var square: FlatSquare;
    if !has_squares {
        square.mip = mip_of(select(view.common_flats.x, view.common_flats.y, flat.is_ceiling), lod_of(0));
    }
    var square_point_q16 = vec2(-1);
    var square_lod = 0u;

    for (var y = rows.x; y < rows.y; y++) {
        let row = row_at(strip.column, y, flat.z_q16);
        let point_q16 = flat_point_q16(flat, ray, row.depth_q16);

        let moved_q16 = vec2u(point_q16 ^ square_point_q16);
        let has_left_square = ((moved_q16.x | moved_q16.y) >> SQUARE_SHIFT) != 0;
        if has_squares && (has_left_square || row.lod != square_lod) {
            square = flat_square(flat, point_q16, row.lod);
            square_point_q16 = point_q16;
            square_lod = row.lod;
        }

        if may_see_sky && square.is_sky {
            emit(strip, y, has_layers, sky_colour(sky, y));
            continue;
        }

        var uv_q16 = point_q16;
        var stride_q16 = vec2(0);
        if MIPS && row.tap_step_q16 != 0 {
            let tap_step_q16 = offset_at(ray, row.tap_step_q16);
            stride_q16 = tap_step_q16 << vec2(1);
            uv_q16 -= tap_step_q16 + stride_q16;
        }
        let texel = sample(square.mip, uv_q16, stride_q16);
        let light = bilerp(square.luxels, luxel_weights_q8(point_q16));
        emit(strip, y, has_layers, over(row.fog, select(channels(texel), lit(texel, light), LIGHTS)));
    }
}
