// The transparency pass of a strip. Its layers are the overlay, sprites and panes (see-through
// walls). They are blended from front to back into one premultiplied colour for each sample, which
// `emit` later lays over the opaque surface. The twin of this file is `src/render/common/layers.rs`.
//
// The host has sorted the billboards by depth and listed them in square bins of the frame, and the
// cast has listed each column's panes by depth. This pass merges the two lists.

// Returns whether any layer touched the strip. If none did, its `pixels` were not written.
fn blend_layers(strip: Strip, wall_depth_q16: u32, has_panes: bool) -> bool {
    let bin = (strip.rows.x >> view.bin_shift) * view.bins_across
        + (strip.column >> (view.bin_shift + sample_shift()));
    var entry = setup.bins[bin];
    let entries_end = setup.bins[bin + 1];
    var pane = span_index(strip.column, PANE_SLOT);
    var pane_depth_q16 = U32_MAX;
    if has_panes {
        pane_depth_q16 = casts.spans[pane].depth_q16;
    }

    var touched = false;
    // Once no row can be seen through, the layers behind are passed over.
    var open_rows = strip.rows.y - strip.rows.x;
    while open_rows > 0 && (entry < entries_end || pane_depth_q16 != U32_MAX) {
        var span: Span;
        span.depth_q16 = U32_MAX;
        if entry < entries_end {
            span = billboard_span(setup.billboards[setup.bins[entry]], strip.column);
        }
        if pane_depth_q16 < span.depth_q16 {
            span = casts.spans[pane];
            pane += cast_columns();
            pane_depth_q16 = casts.spans[pane].depth_q16;
        } else {
            entry++;
        }
        if span.depth_q16 > wall_depth_q16 {
            break;
        }

        let rows = clip_rows(strip, span.rows);
        if rows.x < rows.y && !touched {
            touched = true;
            for (var y = strip.rows.x; y < strip.rows.y; y++) {
                pixels[pixel_index(strip, y)] = TRANSPARENT;
            }
        }
        let shader = span_shader(span);
        var v_q32 = span_v(span, rows.x);
        for (var y = rows.x; y < rows.y; y++) {
            let front = pixels[pixel_index(strip, y)];
            if !is_opaque(front) {
                let texel = span_texel(shader, v_q32);
                let blended = under(front, span_colour(shader, v_q32, texel), opacity_q7(texel));
                pixels[pixel_index(strip, y)] = blended;
                open_rows -= u32(is_opaque(blended));
            }
            v_q32 += span.v_step_q32;
        }
    }
    return touched;
}

// The slice of a billboard in one column. It has no rows if the billboard does not cover the column.
fn billboard_span(billboard: Billboard, column: u32) -> Span {
    let at_q3 = sample_q3(column);
    let columns_q3 = unpack(billboard.columns_q3);
    let rows_q3 = unpack(billboard.rows_q3);
    // These are the first rows whose samples are at or below each edge.
    let rows = (rows_q3 + 7 - at_q3.y) >> vec2(3);

    var span: Span;
    span.mip = billboard.mip;
    span.rows = select(0, pack(rows), at_q3.x >= columns_q3.x && at_q3.x < columns_q3.y);
    span.depth_q16 = billboard.depth_q16;
    span.u_and_tap_step_q16 = (billboard.u_q32 + (at_q3.x - columns_q3.x) * billboard.u_step_q32) >> 16;
    span.v_q32 = billboard.v_q32 + (8 * rows.x + at_q3.y - rows_q3.x) * billboard.v_step_q32;
    span.v_step_q32 = 8 * billboard.v_step_q32;
    span.fog = billboard.fog;
    span.light = billboard.light;
    return span;
}
