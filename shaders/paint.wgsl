// From spans to pixels. Twin of `src/render/reference/paint.rs`.

const LANES: u32 = 64;
// The tallest strip that the schedule may ask for, if the pipeline uses `pixels`.
override HELD_ROWS: u32;

// A few rows of one column.
struct Strip {
    column: u32,
    // The first, and the one after the last.
    rows: vec2u,
}

// A word for each pixel of the workgroup's strips: the veil of its layers and then, when smooth,
// its colour. Unlike a local array it can be indexed freely on any GPU.
var<workgroup> pixels: array<u32, LANES * HELD_ROWS>;

fn pixel_index(strip: Strip, y: u32) -> u32 {
    return (y - strip.rows.x) * LANES + strip.column % LANES;
}

fn paint(strip: Strip) {
    let wall = casts.spans[span_index(strip.column, WALL_SLOT)];
    let veiled = LAYERS && blend_layers(strip, wall.depth_q16, true);
    let wall_rows = clamp(unpack(wall.rows), strip.rows.xx, strip.rows.yy);

    for (var y = wall_rows.x; y < wall_rows.y; y++) {
        let v_q32 = span_v(wall, y);
        emit(strip, y, veiled, span_colour(wall, v_q32, span_texel(wall, v_q32)));
    }

    // One loop serves the ceiling and the floor, by leaping over the wall.
    let ray = column_ray(strip.column);
    let wall_height = wall_rows.y - wall_rows.x;
    var sky: Span;
    if FLATS && strip.rows.x < wall_rows.x {
        sky = casts.spans[span_index(strip.column, SKY_SLOT)];
    }
    let floor = mip_of(select(view.common_flats[FLOOR], 0, FLATS), class_of(0));
    let ceiling = mip_of(select(view.common_flats[CEILING], 0, FLATS), class_of(0));
    for (var trip = strip.rows.x; trip < strip.rows.y - wall_height; trip++) {
        let side = select(FLOOR, CEILING, trip < wall_rows.x);
        let y = trip + select(wall_height, 0, side == CEILING);
        let samples = (1u << sample_shift()) - 1;
        let row = setup.rows[(y << sample_shift()) + (strip.column & samples)];
        // Only under a sky can a row lie beyond the wall.
        let beyond = FLATS && row.depth_q16 >= wall.depth_q16;
        var uv_q16 = point_at(ray, select(row.depth_q16, 0, beyond));
        var spread_q16 = ray.sign * vec2i(reach(ray.speed_q28, select(0, row.spread_q16, MIPS)));
        var fog = row.fog;

        var word = 0u;
        if FLATS || LIGHTS {
            word = cell_word(uv_q16 >> vec2(16));
        }
        var texture = select(view.common_flats[FLOOR], view.common_flats[CEILING], side == CEILING);
        if FLATS {
            texture = select(grid.blocks[word & 0xffff].flats[side], SKY, beyond);
        }
        var light = NEUTRAL_LIGHT;
        if LIGHTS {
            light = light_at(word, uv_q16, side);
        }

        var mip = floor;
        if FLATS && texture == SKY {
            mip = sky.mip;
            let v_q32 = select(span_v(sky, y), 0, y < unpack(sky.rows).x);
            uv_q16 = vec2i(vec2(sky.u_and_spread_q16, v_q32 >> 16));
            spread_q16 = vec2(0);
            light = NEUTRAL_LIGHT;
            fog = sky.fog;
        } else if FLATS || MIPS {
            mip = mip_of(texture, row.mip_class);
        } else if side == CEILING {
            mip = ceiling;
        }
        let texel = sample(mip, uv_q16, spread_q16);
        emit(strip, y, veiled, behind(fog, select(texel, lit(texel, light), LIGHTS)));
    }
}

// Finishes a sample with the layers in front of it.
fn emit(strip: Strip, y: u32, veiled: bool, background: u32) {
    var colour = background;
    if LAYERS && veiled {
        colour = behind(pixels[pixel_index(strip, y)], background);
    }
    if SMOOTH {
        pixels[pixel_index(strip, y)] = colour;
    } else {
        store(strip.column, y, colour);
    }
}

// Averages the four samples of each pixel, whose invocations share its rows between them.
fn resolve(strip: Strip, is_painted: bool) {
    if SMOOTH {
        workgroupBarrier();
        for (var y = strip.rows.x + strip.column % 4; is_painted && y < strip.rows.y; y += 4) {
            let at = pixel_index(strip, y) & ~3u;
            store(strip.column / 4, y, average(pixels[at], pixels[at + 1], pixels[at + 2], pixels[at + 3]));
        }
        workgroupBarrier();
    }
}

fn store(x: u32, y: u32, colour: u32) {
    textureStore(frame, vec2(x, y), unpack4x8unorm(colour | ~RGB));
}
