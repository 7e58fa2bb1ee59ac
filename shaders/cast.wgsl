// The cast: one DDA for each column, whose hits are projected into runs. In a flat level the first
// opaque wall closes the view, and this file does all. With heights, `openings.wgsl` takes over.
// The twin of this file is `src/render/common/cast.rs`.

fn cast_columns() -> u32 {
    return view.viewport_px.x << sample_shift();
}

// Rays are evenly spaced on the camera plane, not in angle, so straight walls stay straight. They
// are not normalised: each advances one cell along the direction of view for one cell of depth.
fn column_ray(column: u32) -> Ray {
    let x_q3 = i32(sample_q3(column).x);
    // Whole half steps lead to the pixel's centre, and quarters of one from there to the sample.
    let half_steps = 2 * (x_q3 >> 3) + 1 - i32(view.viewport_px.x);
    let direction_q28 = view.forward_q28 + half_steps * view.half_step_q28
        + ((x_q3 & 7) - 4) * (view.half_step_q28 >> vec2(2));
    return new_ray(view.origin_q16, direction_q28, view.range_q16);
}

// Stores a column's hit, its runs, its panes and its sky.
fn cast_column(column: u32) {
    var pane_spans: u32;
    if HEIGHTS {
        pane_spans = cast_through_openings(column);
    } else {
        pane_spans = cast_in_storey(column);
    }
    if FLATS {
        store_span(column, SKY_RECORD, sky_span(column), 0);
    }
    if LAYERS {
        casts.records[record_index(column, PANE_RECORD + pane_spans, 0)].y = U32_MAX;
    }
}

// Follows a column's ray to its first opaque wall. Returns the number of panes before that.
//
// Results are stored inside the loop and not carried out of it, because llvmpipe's OpenGL can mix
// up such values between invocations that leave a loop at different times.
fn cast_in_storey(column: u32) -> u32 {
    let ray = column_ray(column);
    var dda = start_dda(ray);
    var panes = 0u;
    var ended = false;
    while !ended {
        let block = block_at(dda.cell);
        let hit = intersect_block(dda, ray, block);
        if hit.face != MISS {
            let span = storey_span(column, ray, hit, block);
            if (block.flags & SEE_THROUGH) == 0 {
                store_hit(column, hit);
                store_span(column, WALL_RECORD, span, unpack(span.rows).x);
                break;
            }
            if LAYERS && panes < MAX_PANES {
                store_span(column, PANE_RECORD + panes, span, 0);
                panes++;
            }
        }
        ended = !advance(&dda, ray, false);
    }
    if ended {
        let hit = miss(dda, ray);
        let rows = storey_rows(column, hit.depth_q16);
        store_hit(column, hit);
        store_span(column, WALL_RECORD, void_span(vec2(sky_end(column, rows), rows.y), hit.steps), rows.x);
    }
    return panes;
}

// The rows between the ceiling and the floor at a depth.
fn storey_rows(column: u32, depth_q16: u32) -> vec2u {
    return vec2(edge_row(column, ONE_Q16, depth_q16), edge_row(column, 0, depth_q16));
}

// The span of a box that reaches from the floor to the ceiling.
fn storey_span(column: u32, ray: Ray, hit: Hit, block: Block) -> Span {
    let slice = face_slice(ray, hit, (block.flags & SOLID) != 0, (block.flags & SEE_THROUGH) != 0);
    let front = block_of(slice.front_word);
    let texture = select(face_texture(block, hit.face), face_texture(front, hit.face), is_jamb(block, front, hit.face));
    // The three planes of a flat level's light lie at its ceiling, half way down and at its floor.
    var span = face_span(slice, hit, texture, vec3(2, 1, 0));
    let rows = storey_rows(column, hit.depth_q16);
    span.rows = pack(rows);
    span.v_q32 = v_in_row(column, rows.x, horizon_v_q32(ONE_Q16), slice.v_step_q32);
    return span;
}
