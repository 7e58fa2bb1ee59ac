// The cast: one DDA for each column, whose hits are projected into spans. The twin of this file is
// `src/render/common/cast.rs`.
//
// Doors, faces, jambs, levels of detail and the sky are all resolved here, once for a column, so
// that the pixel loops know only spans.

// Each column has these slots in `casts.spans`. The first holds the opaque wall that ends its ray.
const WALL_SLOT: u32 = 0;
const SKY_SLOT: u32 = 1;
// Panes (see-through walls) follow from near to far, ended by a span at a depth of `U32_MAX`.
const PANE_SLOT: u32 = 2;
const MAX_PANES: u32 = 7;

fn cast_columns() -> u32 {
    return view.viewport_px.x << sample_shift();
}

fn span_index(column: u32, slot: u32) -> u32 {
    return slot * cast_columns() + column;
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

// Follows a column's ray to its first opaque wall, and stores its hit and its spans.
//
// Results are stored inside the loop and not carried out of it, because llvmpipe's OpenGL can mix
// up such values between invocations that leave a loop at different times.
fn cast_column(column: u32) {
    let ray = column_ray(column);
    var dda = start_dda(ray);
    var panes = 0u;
    var ended = false;
    while !ended {
        let block = block_at(dda.cell);
        let hit = intersect_block(dda, ray, block);
        if hit.face != MISS {
            let wall = wall_span(column, ray, hit, block);
            if (block.flags & SEE_THROUGH) == 0 {
                end_column(column, hit, wall);
                break;
            }
            if LAYERS && panes < MAX_PANES {
                casts.spans[span_index(column, PANE_SLOT + panes)] = wall;
                panes++;
            }
        }
        ended = !advance(&dda, ray);
    }
    if ended {
        let hit = miss(dda, ray);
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
    casts.hits[2 * column] = vec4u(vec4(hit.cell, hit.point_q16));
    casts.hits[2 * column + 1] = vec4(hit.face, hit.depth_q16, hit.u_q16, hit.steps);
    casts.spans[span_index(column, WALL_SLOT)] = wall;
    if view.shading == SHADING_STEPS {
        casts.spans[span_index(column, WALL_SLOT)].fog = heat(hit.steps);
    }
}

// The depth of the hit that `end_column` stored.
fn hit_depth_q16(column: u32) -> u32 {
    return casts.hits[2 * column + 1].y;
}

// Projects something one cell tall, of which `above_q16` is above the eye, to its rows and its `v`.
//
// The edge rule. Take a plane `H` from the eye's height, the focal length `f`, and a sample `k`
// from the horizon. `cast_row` sees the plane there at a depth of `floor(H * f / k)`. Here, a wall
// at depth `D` is given the samples with `k <= floor(H * f / D)`. For integers,
//
//     k <= floor(H * f / D)   <=>   k * D <= H * f   <=>   D <= floor(H * f / k)
//
// So the wall gets exactly the samples in which the plane is no nearer than it. No row is left out
// or painted twice, and no floor is ever sampled inside a wall.
fn project(column: u32, depth_q16: u32, above_q16: u32) -> Span {
    // Measured from this column's sample in row 0, the sample in row `y` is at `8 * y`.
    let horizon_q3 = view.horizon_q3 - i32(sample_q3(column).y);
    let top_q3 = horizon_q3 - i32(mul_div(above_q16, view.focal_q16, depth_q16) >> Q16_FROM_Q3);
    let below_q16 = u32(ONE_Q16) - above_q16;
    let bottom_q3 = horizon_q3 + i32(mul_div(below_q16, view.focal_q16, depth_q16) >> Q16_FROM_Q3);
    // Both edges are inclusive: the top rounds up, and the end is one past the bottom rounded down.
    let edges = vec2((top_q3 + 7) >> 3, (bottom_q3 >> 3) + 1);
    let rows = clamp(edges, vec2(0), vec2(i32(view.viewport_px.y)));

    // A row covers `depth / f` cells. `U32_MAX` stands for one, which makes the step a little
    // short, so that `v` never wraps around in the last row.
    let v_step_q32 = mul_div(depth_q16, U32_MAX, view.focal_q16);
    let first_from_horizon_q3 = 8 * rows.x - horizon_q3;
    let v_offset_q32 = mul_div(u32(abs(first_from_horizon_q3)), v_step_q32, 8);
    // On the horizon, `v` is `above`. It is shifted in two steps so that one whole cell saturates.
    let horizon_v_q32 = min(above_q16 << 15, 0x7fffffff) << 1;

    var span: Span;
    span.rows = pack(vec2u(rows));
    span.depth_q16 = depth_q16;
    span.v_q32 = select(horizon_v_q32 + v_offset_q32, horizon_v_q32 - v_offset_q32, first_from_horizon_q3 < 0);
    span.v_step_q32 = v_step_q32;
    return span;
}

fn wall_span(column: u32, ray: Ray, hit: Hit, block: Block) -> Span {
    let axis = hit.face >> 1;
    let solid = (block.flags & SOLID) != 0;

    // Light and jambs come from the air in front of the face. For a solid block that is the next
    // cell. A thinner box has luxels behind it too, so step back by a square of them.
    let corner_q16 = hit.cell << vec2(16);
    let back_q16 = hit.point_q16 - ray.sign * select(1 << SQUARE_SHIFT, 1, solid);
    let beside_q16 = clamp(hit.point_q16, corner_q16, corner_q16 + 0xffff);
    let front_q16 = clamp(
        select(beside_q16, back_q16, vec2(0, 1) == vec2(axis)),
        vec2(0),
        vec2i(grid.size << vec2(16)) - 1,
    );
    let front_word = cell_word(front_q16 >> vec2(16));
    let front = block_of(front_word);
    let is_jamb = solid && (front.flags & (JAMBS << axis)) != 0;
    let faces = select(block.faces, front.faces, is_jamb);
    let faces_on_axis = select(faces.xy, faces.zw, axis == 1);
    let texture = select(faces_on_axis.x, faces_on_axis.y, (hit.face & 1) == 1);

    var span = project(column, hit.depth_q16, u32(ONE_Q16) - view.eye_height_q16);
    // A sample's footprint is as tall as its depth makes it, and longer the more the ray grazes.
    let height_q16 = span.v_step_q32 >> (16 + u32(SMOOTH));
    let facing_q28 = select(ray.abs_direction_q28.x, ray.abs_direction_q28.y, axis == 1);
    let length_q16 = min(mul_div(height_q16, ONE_Q28, facing_q28), LONGEST_FOOTPRINT_Q16);
    // Flat shading would fill a grate's holes with its mean colour, so a pane keeps its texture.
    let keeps_holes = view.shading == SHADING_FLAT && (block.flags & SEE_THROUGH) != 0;
    span.mip = mip_of(texture, select(lod_of(max(height_q16, length_q16 / 4)), 0, keeps_holes));
    span.u_and_tap_step_q16 = pack(vec2(hit.u_q16, tap_step_q16(length_q16, unpack(span.mip.size).x)));
    span.fog = fog_at(hit.depth_q16, select(256, view.side_shade_q8, axis == 1));
    if LIGHTS {
        span.light = array(
            light_at(front_word, front_q16, CEILING),
            light_at(front_word, front_q16, HALF_HEIGHT),
            light_at(front_word, front_q16, FLOOR),
        );
    }
    return span;
}

// Where a ray hit nothing, a wall of fog closes the view. Under a sky it ends at the horizon.
fn void_span(column: u32, depth_q16: u32) -> Span {
    var span = project(column, depth_q16, u32(ONE_Q16) - view.eye_height_q16);
    if view.sky_mip != U32_MAX {
        let horizon = (view.horizon_q3 - i32(sample_q3(column).y) + 7) >> 3;
        let rows = unpack(span.rows);
        span.rows = pack(vec2(u32(clamp(horizon, i32(rows.x), i32(rows.y))), rows.y));
    }
    span.fog = opaque_fog();
    return span;
}

// The sky is a cylinder around the eye that stands on the horizon. Without one, fog shows.
fn sky_span(column: u32) -> Span {
    var span: Span;
    span.fog = opaque_fog();
    if view.sky_mip != U32_MAX {
        let words = setup.sky_columns[column];
        let sky = SkyColumn(words.x, words.y);
        span = project(column, sky.depth_q16, u32(ONE_Q16));
        span.mip = mip_at(view.sky_mip);
        span.u_and_tap_step_q16 = (view.angle_q32 + sky.angle_q32) >> 16;
        span.fog = TRANSPARENT;
    }
    return span;
}
