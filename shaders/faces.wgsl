// Making spans of what stands upright: the faces that a ray meets, and the void beyond the map. The
// twin of this file is `src/render/common/faces.rs`.
//
// Textures, jambs, levels of detail and light are all resolved here, once for a span, so that the
// pixel loops know nothing of them.

// What the spans of one face share in a column.
struct FaceSlice {
    // A point in the air in front of the face, in cells, and the word of its cell. Light and jambs
    // come from there.
    front_q16: vec2i,
    front_word: u32,
    // The step of `v` for each row, where one is a cell.
    v_step_q32: u32,
    // The length of a sample's footprint on the face, in cells.
    length_q16: u32,
    lod: u32,
    // The fog in front of it, premultiplied.
    fog: u32,
}

// `is_on_cell` says that the face lies on a side of its cell, and `is_pane` that it can be seen through.
fn face_slice(ray: Ray, hit: Hit, is_on_cell: bool, is_pane: bool) -> FaceSlice {
    let axis = hit.face >> 1;
    var slice: FaceSlice;

    // A box that is thinner than its cell has luxels behind it too, so step back by a square.
    let corner_q16 = hit.cell << vec2(16);
    let back_q16 = hit.point_q16 - ray.sign * select(1 << SQUARE_SHIFT, 1, is_on_cell);
    let beside_q16 = clamp(hit.point_q16, corner_q16, corner_q16 + 0xffff);
    let front_q16 = select(beside_q16, back_q16, vec2(0, 1) == vec2(axis));
    slice.front_q16 = clamp(front_q16, vec2(0), vec2i(grid.size << vec2(16)) - 1);
    slice.front_word = cell_word(slice.front_q16 >> vec2(16));

    // A sample's footprint is as tall as its depth makes it, and longer the more the ray grazes.
    slice.v_step_q32 = v_step_q32(hit.depth_q16);
    let height_q16 = slice.v_step_q32 >> (16 + u32(SMOOTH));
    let facing_q28 = select(ray.abs_direction_q28.x, ray.abs_direction_q28.y, axis == 1);
    slice.length_q16 = min(mul_div(height_q16, ONE_Q28, facing_q28), LONGEST_FOOTPRINT_Q16);
    // Flat shading would fill a grate's holes with its mean colour, so a pane keeps its texture.
    let keeps_holes = view.shading == SHADING_FLAT && is_pane;
    slice.lod = select(lod_of(max(height_q16, slice.length_q16 / 4)), 0, keeps_holes);

    slice.fog = fog_at(hit.depth_q16, select(256, view.side_shade_q8, axis == 1));
    if !MIPS && view.shading == SHADING_STEPS && !is_pane {
        slice.fog = heat(hit.steps);
    }
    return slice;
}

// Makes a span with no rows yet. `planes` are those of the light at the texture's top, middle and bottom.
fn face_span(slice: FaceSlice, hit: Hit, texture: u32, planes: vec3u) -> Span {
    var span: Span;
    span.mip = mip_of(texture, slice.lod);
    span.depth_q16 = hit.depth_q16;
    span.u_and_tap_step_q16 = pack(vec2(hit.u_q16, tap_step_q16(slice.length_q16, unpack(span.mip.size).x)));
    span.v_step_q32 = slice.v_step_q32;
    span.fog = slice.fog;
    span.id = cell_id(FIRST_WALL_KIND + hit.face, hit.cell);
    if LIGHTS {
        span.light = vec3(
            light_at(slice.front_word, slice.front_q16, planes.x),
            light_at(slice.front_word, slice.front_q16, planes.y),
            light_at(slice.front_word, slice.front_q16, planes.z),
        );
    }
    return span;
}

fn face_texture(block: Block, face: u32) -> u32 {
    let on_axis = select(block.faces.xy, block.faces.zw, face >= 2);
    return select(on_axis.x, on_axis.y, (face & 1) == 1);
}

// Whether a wall that is met from the cell of `front` is a side of that door's frame.
fn is_jamb(block: Block, front: Block, face: u32) -> bool {
    return (block.flags & SOLID) != 0 && (front.flags & (JAMBS << (face >> 1))) != 0;
}

// The step of `v` for each row, which covers `depth / f` cells. `U32_MAX` stands for one, which
// makes the step a little short, so that `v` never wraps around in a wall's last row.
fn v_step_q32(depth_q16: u32) -> u32 {
    return mul_div(depth_q16, U32_MAX, view.focal_q16);
}

// The `v` in row `y`, given that on the horizon. It wraps around with each cell of height.
fn v_in_row(column: u32, y: u32, horizon_v_q32: u32, step_q32: u32) -> u32 {
    let below_q3 = below_horizon_q3(column, y);
    let eighths = u32(abs(below_q3));
    let offset_q32 = eighths * (step_q32 >> 3) + ((eighths * (step_q32 & 7)) >> 3);
    return select(horizon_v_q32 + offset_q32, horizon_v_q32 - offset_q32, below_q3 < 0);
}

// The `v` on the horizon of a texture that starts at a height.
fn horizon_v_q32(top_q16: i32) -> u32 {
    return u32(top_q16 - view.eye_z_q16) << 16;
}

// Where a ray has hit nothing, fog closes the view. It is endlessly far, and so hides no sprite.
fn void_span(rows: vec2u, steps: u32) -> Span {
    var span: Span;
    span.rows = pack(rows);
    span.depth_q16 = U32_MAX;
    span.fog = select(opaque_fog(), heat(steps), !MIPS && view.shading == SHADING_STEPS);
    return span;
}
