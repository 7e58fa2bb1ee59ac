// From a column's ray to its spans. Twin of `src/render/reference/cast.rs`.
//
// Doors, faces, jambs, mip levels and the sky all end here: painting knows only spans.

const WALL_SLOT: u32 = 0;
const SKY_SLOT: u32 = 1;
// See-through walls from near to far, ended by a span at a depth of `U32_MAX`.
const PANE_SLOT: u32 = 2;
const MAX_PANES: u32 = 7;

fn cast_columns() -> u32 {
    return view.cast_width << sample_shift();
}

fn span_index(column: u32, slot: u32) -> u32 {
    return slot * cast_columns() + column;
}

// Rays are evenly spaced on the camera plane, not in angle, so straight walls stay straight.
fn column_ray(column: u32) -> Ray {
    let x_q3 = i32(sample_q3(column).x);
    let half_steps = 2 * (x_q3 >> 3) + 1 - i32(view.cast_width);
    let direction_q28 = view.forward_q28 + half_steps * view.half_step_q28
        + ((x_q3 & 7) - 4) * (view.half_step_q28 >> vec2(2));
    return new_ray(view.origin_q16, direction_q28, view.range_q16);
}

// What is found is stored at once, and not carried out of the loop: llvmpipe's OpenGL can mix up
// such values between invocations that leave at different times.
fn cast_column(column: u32) {
    let ray = column_ray(column);
    var walk = start_walk(ray);
    var panes = 0u;
    var ended = false;
    while !ended {
        let block = grid.blocks[block_at(walk.cell)];
        let hit = strike(walk, ray, block);
        if hit.face != MISS {
            let wall = wall_span(column, ray, hit);
            if (block.flags & SEE_THROUGH) == 0 {
                end_column(column, hit, wall);
                break;
            }
            if LAYERS && panes < MAX_PANES {
                casts.spans[span_index(column, PANE_SLOT + panes)] = wall;
                panes++;
            }
        }
        ended = !advance(&walk, ray);
    }
    if ended {
        let hit = miss(walk, ray);
        end_column(column, hit, void_span(column, hit.depth_q16));
    }
    if FLATS {
        casts.spans[span_index(column, SKY_SLOT)] = sky_span(column);
    }
    if LAYERS {
        casts.spans[span_index(column, PANE_SLOT + panes)].depth_q16 = U32_MAX;
    }
}

fn end_column(column: u32, hit: Hit, wall: Span) {
    casts.hits[column] = hit;
    casts.spans[span_index(column, WALL_SLOT)] = wall;
    if view.shading == SHADING_STEPS {
        casts.spans[span_index(column, WALL_SLOT)].fog = heat(hit.steps);
    }
}

// The rows and `v` of something one cell tall, of which `above_q16` is above the eye.
//
// A row belongs to it unless setup's depth for that row is nearer. Both sides round the same
// quotient, so no gap or overlap is possible, and no floor is ever sampled inside a wall.
fn project(column: u32, depth_q16: u32, above_q16: u32) -> Span {
    let horizon_q3 = view.horizon_q3 - i32(sample_q3(column).y);
    let rise_q3 = i32(mul_div(above_q16, view.focal_q16, depth_q16) >> 13);
    let drop_q3 = i32(mul_div(u32(ONE_Q16) - above_q16, view.focal_q16, depth_q16) >> 13);
    let edges = (vec2(horizon_q3 - rise_q3 + 7, horizon_q3 + drop_q3 + 8)) >> vec2(3);
    let rows = clamp(edges, vec2(0), vec2(i32(view.frame_size.y)));

    // The step is just short, so that `v` never wraps in the last row.
    let v_step_q32 = mul_div(depth_q16, U32_MAX, view.focal_q16);
    let below_q3 = 8 * rows.x - horizon_q3;
    let v_offset_q32 = mul_div(u32(abs(below_q3)), v_step_q32, 8);
    let eye_q32 = min(above_q16 << 15, 0x7fffffff) << 1;

    var span: Span;
    span.rows = pack(vec2u(rows));
    span.depth_q16 = depth_q16;
    span.v_q32 = select(eye_q32 + v_offset_q32, eye_q32 - v_offset_q32, below_q3 < 0);
    span.v_step_q32 = v_step_q32;
    return span;
}

fn wall_span(column: u32, ray: Ray, hit: Hit) -> Span {
    let axis = hit.face >> 1;
    let block = block_at(hit.cell);
    let flags = grid.blocks[block].flags;
    let solid = (flags & SOLID) != 0;

    // Light and jambs come from the air in front of the face. A box within a cell has light
    // samples behind it too, so step back to the row of them that is in front.
    let corner_q16 = hit.cell << vec2(16);
    let back_q16 = hit.point_q16 - ray.sign * select(ONE_Q16 / 4, 1, solid);
    let beside_q16 = clamp(hit.point_q16, corner_q16, corner_q16 + 0xffff);
    let front_q16 = clamp(
        select(beside_q16, back_q16, vec2(0, 1) == vec2(axis)),
        vec2(0),
        vec2i(view.map_size << vec2(16)) - 1,
    );
    let front = cell_word(front_q16 >> vec2(16));
    let is_jamb = solid && (grid.blocks[front & 0xffff].flags & (JAMBS << axis)) != 0;
    let texture = grid.blocks[select(block, front & 0xffff, is_jamb)].faces[hit.face];

    var span = project(column, hit.depth_q16, u32(ONE_Q16) - view.eye_q16);
    // A pixel's footprint is as tall as its depth makes it, and wider the more the ray grazes.
    let tall_q16 = span.v_step_q32 >> (16 + u32(SMOOTH));
    let speed_q28 = select(ray.speed_q28.x, ray.speed_q28.y, axis == 1);
    let wide_q16 = min(mul_div(tall_q16, ONE_Q28, speed_q28), 4 << 16);
    let keeps_holes = view.shading == SHADING_FLAT && (flags & SEE_THROUGH) != 0;
    span.mip = mip_of(texture, select(class_of(max(tall_q16, wide_q16 / 4)), 0, keeps_holes));
    let is_long = MIPS && wide_q16 * unpack(span.mip.size).x > 3 << 15;
    span.u_and_spread_q16 = pack(vec2(hit.u_q16, select(0, wide_q16 / 8, is_long)));
    span.fog = fog_at(hit.depth_q16, select(256, view.side_shade_q8, axis == 1));
    if LIGHTS {
        span.light = array(
            light_at(front, front_q16, CEILING),
            light_at(front, front_q16, HALF_HEIGHT),
            light_at(front, front_q16, FLOOR),
        );
    }
    return span;
}

// Where a ray hit nothing, a wall of fog closes the view. Under a sky it ends at the horizon.
fn void_span(column: u32, depth_q16: u32) -> Span {
    var span = project(column, depth_q16, u32(ONE_Q16) - view.eye_q16);
    if view.sky_mip != U32_MAX {
        let horizon = (view.horizon_q3 - i32(sample_q3(column).y) + 7) >> 3;
        let rows = unpack(span.rows);
        span.rows = pack(vec2(u32(clamp(horizon, i32(rows.x), i32(rows.y))), rows.y));
    }
    span.fog = new_veil(view.fog_colour, 0);
    return span;
}

// The sky is a cylinder around the eye that stands on the horizon.
fn sky_span(column: u32) -> Span {
    var span: Span;
    span.fog = new_veil(view.fog_colour, 0);
    if view.sky_mip != U32_MAX {
        let bearing = setup.bearings[column];
        span = project(column, bearing.depth_q16, u32(ONE_Q16));
        span.mip = atlas.mips[view.sky_mip];
        span.u_and_spread_q16 = (view.angle_q32 + bearing.angle_q32) >> 16;
        span.fog = CLEAR;
    }
    return span;
}
