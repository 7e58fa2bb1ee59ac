// The transparency pass of a strip. Its layers are the overlay, sprites and panes (see-through
// walls). They are blended from front to back into one premultiplied colour for each sample, which
// `emit` later lays over the opaque surface. The twin of this file is `src/render/common/layers.rs`.
//
// The host has sorted the billboards by depth and listed them in square bins of the frame, and the
// cast has listed each column's panes by depth. This pass merges the two lists.

// The state of a strip's blending.
struct Blend {
    // The rows, as bits, in which a layer that lies behind those so far can still be seen.
    open_rows: u32,
    // Whether any layer has touched the strip. If none has, its `pixels` were not written.
    is_touched: bool,
}

// The index among the bins' words of the start of a strip's list, and of its end.
fn bin_entries(strip: Strip) -> vec2u {
    let bin = (strip.rows.x >> view.bin_shift) * view.bins_across
        + (strip.column >> (view.bin_shift + sample_shift()));
    return vec2(bin_word(bin), bin_word(bin + 1));
}

// The layers of a strip that have not been taken yet.
struct LayerQueue {
    // The next of the bin's entries, and their end.
    entries: vec2u,
    // The record of the next pane, and its depth in cells.
    pane: u32,
    pane_depth_q16: u32,
}

fn layer_queue(strip: Strip) -> LayerQueue {
    return LayerQueue(bin_entries(strip), PANE_RECORD, load_header(strip.column, PANE_RECORD).distance_q16);
}

fn has_layer(queue: LayerQueue) -> bool {
    return queue.entries.x < queue.entries.y || queue.pane_depth_q16 != U32_MAX;
}

// Takes the nearest layer from the queue, and from `open_rows` those in which it is hidden.
fn take_layer(strip: Strip, queue: ptr<function, LayerQueue>, open_rows: ptr<function, u32>) -> Span {
    var span: Span;
    var storey_rows_q3: u32;
    span.depth_q16 = U32_MAX;
    if (*queue).entries.x < (*queue).entries.y {
        let billboard = billboard_at(bin_word((*queue).entries.x));
        span = billboard_span(billboard, strip.column);
        storey_rows_q3 = billboard.storey_rows_q3;
    }
    // The cast has clipped the panes, so only billboards can be hidden.
    if (*queue).pane_depth_q16 < span.depth_q16 {
        span = load_span(strip.column, (*queue).pane);
        (*queue).pane++;
        (*queue).pane_depth_q16 = load_header(strip.column, (*queue).pane).distance_q16;
    } else {
        (*queue).entries.x++;
        *open_rows = unhidden_rows(strip, *open_rows, span, storey_rows_q3);
    }
    return span;
}

// Blends the layers in front of a column's runs. Returns whether any touched the strip.
fn blend_layers(strip: Strip) -> bool {
    var queue = layer_queue(strip);
    var blend = Blend(row_bits(strip, strip.rows), false);
    while blend.open_rows != 0 && has_layer(queue) {
        var open_rows = blend.open_rows;
        let span = take_layer(strip, &queue, &open_rows);
        blend = blend_span(strip, span, Blend(open_rows, blend.is_touched));
    }
    return blend.is_touched;
}

// Blends only the overlay, which comes first in every bin.
fn blend_overlay(strip: Strip) -> bool {
    let entries = bin_entries(strip);
    var blend = Blend(row_bits(strip, strip.rows), false);
    for (var entry = entries.x; entry < entries.y && billboard_at(bin_word(entry)).depth_q16 == 0; entry++) {
        blend = blend_span(strip, billboard_span(billboard_at(bin_word(entry)), strip.column), blend);
    }
    return blend.is_touched;
}

// Adds a span behind the layers that are blended already.
fn blend_span(strip: Strip, span: Span, before: Blend) -> Blend {
    let shown = row_bits(strip, clip_rows(strip, span.rows)) & before.open_rows;
    if shown != 0 && !before.is_touched {
        for (var y = strip.rows.x; y < strip.rows.y; y++) {
            pixels[pixel_index(strip, y)] = TRANSPARENT;
        }
    }
    let shader = span_shader(span);
    var open_rows = before.open_rows;
    // Each trip takes the lowest bit that is left.
    for (var left = shown; left != 0; left &= left - 1) {
        let row = firstTrailingBit(left) & 31;
        let y = strip.rows.x + row;
        let v_q32 = span_v(span, y);
        let texel = span_texel(shader, v_q32);
        let blended = under(pixels[pixel_index(strip, y)], span_colour(shader, v_q32, texel), opacity_q7(texel));
        pixels[pixel_index(strip, y)] = blended;
        open_rows ^= u32(is_opaque(blended)) << row;
    }
    return Blend(open_rows, before.is_touched || shown != 0);
}

// The slice of a billboard in one column. It has no rows if the billboard does not cover the column.
fn billboard_span(billboard: Billboard, column: u32) -> Span {
    let at_q3 = sample_q3(column);
    let columns_q3 = unpack(billboard.columns_q3);
    let rows_q3 = unpack(billboard.rows_q3);
    let rows = rows_from(column, billboard.rows_q3);

    var span: Span;
    span.mip = billboard.mip;
    span.rows = select(0, pack(rows), at_q3.x >= columns_q3.x && at_q3.x < columns_q3.y);
    span.depth_q16 = billboard.depth_q16;
    span.u_and_tap_step_q16 = (billboard.u_q32 + (at_q3.x - columns_q3.x) * billboard.u_step_q32) >> 16;
    span.v_q32 = billboard.v_q32 + (8 * rows.x + at_q3.y - rows_q3.x) * billboard.v_step_q32;
    span.v_step_q32 = 8 * billboard.v_step_q32;
    span.fog = billboard.fog;
    span.light = vec3(billboard.light[0], billboard.light[1], billboard.light[2]);
    span.id = billboard.id;
    return span;
}
