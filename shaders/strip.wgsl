// A strip is the unit of painting: a few rows of one column. This file takes its finished samples
// to the frame, through the layers in front of them and the resolve of supersampling. Its twin is
// `src/render/common/strip.rs`.

// The invocations in a workgroup, which paint neighbouring columns.
const LANES: u32 = 64;
// The most rows that a strip may have, in a pipeline that uses `pixels`.
override HELD_ROWS: u32 = 16;

struct Strip {
    column: u32,
    // Its first row, and the row after its last.
    rows: vec2u,
}

// A word for each sample of the workgroup's strips. It holds the sample's blended layers, and then,
// when supersampling, its colour. Unlike a local array, it can be indexed freely on any GPU.
var<workgroup> pixels: array<u32, LANES * HELD_ROWS>;

fn strip_at(column: u32, top: u32) -> Strip {
    return Strip(column, vec2(top, min(top + schedule.strip_rows, view.viewport_px.y)));
}

fn pixel_index(strip: Strip, y: u32) -> u32 {
    return (y - strip.rows.x) * LANES + strip.column % LANES;
}

// Those of a span's rows that lie in the strip.
fn clip_rows(strip: Strip, span_rows: u32) -> vec2u {
    return clamp(unpack(span_rows), strip.rows.xx, strip.rows.yy);
}

// Some of a strip's rows as a mask, in which its first row is the lowest bit. The strip must have at
// most 32 rows.
fn row_bits(strip: Strip, rows: vec2u) -> u32 {
    let count = rows.y - rows.x;
    return select(0, (U32_MAX >> ((32 - count) & 31)) << ((rows.x - strip.rows.x) & 31), count > 0);
}

// Finishes a sample: `background` is its opaque surface, and `blend_layers` gave `has_layers`.
fn emit(strip: Strip, y: u32, has_layers: bool, background: vec3u) {
    var colour = background;
    if LAYERS && has_layers {
        colour = over(pixels[pixel_index(strip, y)], background);
    }
    if SMOOTH {
        pixels[pixel_index(strip, y)] = packed(colour);
    } else {
        store(strip.column, y, colour);
    }
}

// Averages the four samples of each pixel. Their four invocations each take every fourth row.
// All invocations must call this, also those past the frame's edge, since it has barriers.
fn resolve(strip: Strip, is_painted: bool) {
    if SMOOTH {
        workgroupBarrier();
        for (var y = strip.rows.x + strip.column % 4; is_painted && y < strip.rows.y; y += 4) {
            let first = pixel_index(strip, y) & ~3u;
            let samples = vec4(pixels[first], pixels[first + 1], pixels[first + 2], pixels[first + 3]);
            store(strip.column / 4, y, channels(mean_of_four(samples)));
        }
        workgroupBarrier();
    }
}
