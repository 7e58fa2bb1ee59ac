// Sprites, see-through walls and the 2D layer, blended from front to back into a veil for each
// pixel of a strip. Twin of `src/render/reference/layers.rs`.

// Returns whether any layer touched the strip; if none did, its veils were not written.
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

        let rows = clamp(unpack(span.rows), strip.rows.xx, strip.rows.yy);
        if rows.x < rows.y && !touched {
            touched = true;
            for (var y = strip.rows.x; y < strip.rows.y; y++) {
                pixels[pixel_index(strip, y)] = CLEAR;
            }
        }
        for (var y = rows.x; y < rows.y; y++) {
            let veil = pixels[pixel_index(strip, y)];
            if veil > RGB {
                let v_q32 = span_v(span, y);
                let texel = span_texel(span, v_q32);
                let thicker = thicken(veil, span_colour(span, v_q32, texel), opacity(texel));
                pixels[pixel_index(strip, y)] = thicker;
                open_rows -= u32(thicker <= RGB);
            }
        }
    }
    return touched;
}

// It has no rows in a column that the billboard does not cover.
fn billboard_span(billboard: Billboard, column: u32) -> Span {
    let at_q3 = sample_q3(column);
    let columns_q3 = unpack(billboard.columns_q3);
    let rows_q3 = unpack(billboard.rows_q3);
    let rows = (rows_q3 + 7 - at_q3.y) >> vec2(3);
    return Span(
        billboard.mip,
        select(0, pack(rows), at_q3.x >= columns_q3.x && at_q3.x < columns_q3.y),
        billboard.depth_q16,
        (billboard.u_q32 + (at_q3.x - columns_q3.x) * billboard.u_step_q32) >> 16,
        billboard.v_q32 + (8 * rows.x + at_q3.y - rows_q3.x) * billboard.v_step_q32,
        8 * billboard.v_step_q32,
        billboard.fog,
        billboard.light,
        0,
    );
}
