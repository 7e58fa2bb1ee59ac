// Painting the opaque surfaces of a strip: its wall, and the ceiling or sky above and the floor
// below. Each sample is written once. The twin of this file is `src/render/reference/paint.rs`,
// which looks everything up for every sample.

fn paint(strip: Strip) {
    let wall = casts.spans[span_index(strip.column, WALL_SLOT)];
    let has_layers = LAYERS && blend_layers(strip, wall.depth_q16, true);
    let wall_rows = clip_rows(strip, wall.rows);

    let shader = span_shader(wall);
    var v_q32 = span_v(wall, wall_rows.x);
    for (var y = wall_rows.x; y < wall_rows.y; y++) {
        emit(strip, y, has_layers, span_colour(shader, v_q32, span_texel(shader, v_q32)));
        v_q32 += wall.v_step_q32;
    }
    paint_flat(strip, has_layers, CEILING, vec2(strip.rows.x, wall_rows.x), wall.depth_q16);
    paint_flat(strip, has_layers, FLOOR, vec2(wall_rows.y, strip.rows.y), wall.depth_q16);
}

// What a floor or ceiling shows within one square of luxels, at one level of detail. Finding it
// takes a chain of loads (cell, block, mip and luxels), but most samples lie in the same square as
// the one above them, so a strip keeps the last.
struct FlatSquare {
    mip: Mip,
    luxels: Luxels,
    is_sky: bool,
}

fn flat_square(side: u32, point_q16: vec2i, lod: u32) -> FlatSquare {
    var square: FlatSquare;
    let word = cell_word(point_q16 >> vec2(16));
    let texture = select(view.common_flats, block_of(word).flats, FLATS)[side];
    square.is_sky = FLATS && texture == SKY;
    square.mip = mip_of(select(texture, 0, square.is_sky), lod);
    if LIGHTS {
        square.luxels = luxels_around(word, point_q16, side);
    }
    return square;
}

// Floor casting: each row's depth, along the column's ray, gives a point on the map. `side` is
// `FLOOR` or `CEILING`.
fn paint_flat(strip: Strip, has_layers: bool, side: u32, rows: vec2u, wall_depth_q16: u32) {
    let ray = column_ray(strip.column);
    let may_see_sky = FLATS && side == CEILING;
    var sky: Span;
    if may_see_sky && rows.x < rows.y {
        sky = casts.spans[span_index(strip.column, SKY_SLOT)];
    }
    var sky_v_q32 = span_v(sky, rows.x);

    // Without these features there is one square, and it is never looked up again.
    let has_squares = FLATS || LIGHTS || MIPS;
    var square: FlatSquare;
    square.mip = mip_of(select(view.common_flats[side], 0, FLATS), lod_of(0));
    var square_point_q16 = vec2(-1);
    var square_lod = 0u;

    for (var y = rows.x; y < rows.y; y++) {
        let row = row_at(strip.column, y);
        // Where a ray left the map, the rows from there down to the horizon show the sky.
        let is_past_map = may_see_sky && row.depth_q16 >= wall_depth_q16;
        let point_q16 = point_at(ray, row.depth_q16);

        let moved_q16 = vec2u(point_q16 ^ square_point_q16);
        let has_left_square = ((moved_q16.x | moved_q16.y) >> SQUARE_SHIFT) != 0;
        if has_squares && !is_past_map && (has_left_square || row.lod != square_lod) {
            square = flat_square(side, point_q16, row.lod);
            square_point_q16 = point_q16;
            square_lod = row.lod;
        }

        var mip = square.mip;
        var uv_q16 = point_q16;
        var stride_q16 = vec2(0);
        var light = bilerp(square.luxels, luxel_weights_q8(point_q16));
        var fog = row.fog;
        if is_past_map || (may_see_sky && square.is_sky) {
            // Above its picture, the sky repeats the top row.
            let v_q32 = select(sky_v_q32, 0, y < unpack(sky.rows).x);
            mip = sky.mip;
            uv_q16 = vec2i(vec2(sky.u_and_tap_step_q16, v_q32 >> 16));
            light = channels(NEUTRAL_LIGHT);
            fog = sky.fog;
        } else if MIPS && row.tap_step_q16 != 0 {
            let tap_step_q16 = offset_at(ray, row.tap_step_q16);
            stride_q16 = tap_step_q16 << vec2(1);
            uv_q16 -= tap_step_q16 + stride_q16;
        }
        let texel = sample(mip, uv_q16, stride_q16);
        emit(strip, y, has_layers, over(fog, select(channels(texel), lit(texel, light), LIGHTS)));
        sky_v_q32 += sky.v_step_q32;
    }
}
