// Following a ray through cells of different heights. The twin of this file is
// `src/world/boundaries.rs`.
//
// Seen from above, the ray passes through regions, in each of which one list of solids holds. A
// boundary is where it enters a cell whose solids may differ, or enters or leaves the footprint of
// a door or of a moving pushwall. The DDA skips all level ground between those.

// The values of `Walk.stage`, which say where the ray is within its cell.
const BEFORE_BOX: u32 = 0;
const IN_BOX: u32 = 1;
const PAST_BOX: u32 = 2;
// The ray has left the map or its range.
const ENDED: u32 = 3;

// A ray's way from boundary to boundary.
struct Walk {
    dda: Dda,
    stage: u32,
}

// A place at which the solids around a ray change, or at which it crosses a pane.
struct Boundary {
    // Where the ray crosses it. Where a ray leaves a box there is only a depth, and the face is `MISS`.
    hit: Hit,
    // The index of the list of solids that holds beyond it.
    list: u32,
    // Whether it is a side of a cell, and not of a box within one.
    is_on_cell: bool,
    // Whether it is a see-through box, which changes nothing about the solids.
    is_pane: bool,
    // Whether the step found one at all. If the walk has ended, the hit is the ray's miss.
    is_found: bool,
}

// The list that a ray starts in, at a height. A box that holds the origin does not stop the ray.
fn first_list(ray: Ray, z_q16: i32) -> u32 {
    let word = cell_word(ray.origin_q16 >> vec2(16));
    let block = block_of(word);
    let within_q16 = ray.origin_q16 & vec2(0xffff);
    let is_in_footprint = all(within_q16 >= block.min_q16) && all(within_q16 < block.max_q16);
    let is_in_box = block.heights_q16.x <= z_q16 && z_q16 < block.heights_q16.y;
    return list_of(word, is_in_footprint && !is_in_box);
}

fn start_walk(ray: Ray, list: u32) -> Walk {
    let dda = start_dda(ray);
    let is_partial = (block_at(dda.cell).flags & SOLID) == 0;
    return Walk(dda, select(BEFORE_BOX, IN_BOX, is_partial && list % BLOCK_SOLIDS != 0));
}

// Takes one step: into the box of the present cell, out of that box, or on to the next cell.
fn step_walk(walk: ptr<function, Walk>, ray: Ray) -> Boundary {
    var dda = walk.dda;
    var word = cell_word(dda.cell);
    var block = block_of(word);
    let is_solid = (block.flags & SOLID) != 0;
    let meets_box = walk.stage == BEFORE_BOX && !is_solid && any(block.min_q16 != block.max_q16);
    let leaves_box = walk.stage == IN_BOX;

    var boundary: Boundary;
    boundary.is_on_cell = !meets_box && !leaves_box;
    boundary.is_pane = meets_box && (block.flags & SEE_THROUGH) != 0;
    var is_boxed = meets_box && !boundary.is_pane;
    walk.stage = PAST_BOX;
    if boundary.is_on_cell {
        // The occupancy bitmap does not say where a wall ends, or a solid that holds the origin.
        walk.stage = select(ENDED, BEFORE_BOX, advance(&dda, ray, is_solid || dda.steps == 0));
        walk.dda = dda;
        word = cell_word(clamp(dda.cell, vec2(0), vec2i(grid.size) - 1));
        is_boxed = (block_of(word).flags & SOLID) != 0;
        // The sides of a cell are those of a box that fills it.
        block = Block();
        block.max_q16 = vec2(ONE_Q16);
        block.flags = SOLID;
    }
    boundary.list = list_of(word, is_boxed);
    boundary.hit = intersect_block(dda, ray, block);
    boundary.is_found = boundary.hit.face != MISS && walk.stage != ENDED;
    if meets_box && is_boxed && boundary.is_found {
        walk.stage = IN_BOX;
    }

    if leaves_box {
        boundary.hit = Hit(vec2(0), vec2(0), MISS, exit_depth_q16(dda.cell, ray, block), 0, 0);
        boundary.is_found = boundary.hit.depth_q16 < ray.range_q16;
    } else if walk.stage == ENDED {
        boundary.hit = Hit(vec2(0), vec2(0), MISS, min(boundary.hit.depth_q16, ray.range_q16), 0, dda.steps);
    }
    return boundary;
}

// Whether a level ray at a height is stopped at a boundary. Within a cell only its box can do that,
// since any other solid would have stopped the ray at the cell's side, or else holds its origin.
fn stops_level_ray(boundary: Boundary, z_q16: i32) -> bool {
    // Only the ground can hold the height and be at the floor's slot.
    let below = boundary.list + floor_slot(boundary.list, z_q16);
    let solid = solid_at(below + u32(!holds(solid_at(below), z_q16)));
    let stops = holds(solid, z_q16) && (boundary.is_on_cell || (solid.side & IS_BOX) != 0);
    return boundary.is_found && !boundary.is_pane && boundary.hit.face != MISS && stops;
}

// The depth at which a ray leaves the footprint of a box.
fn exit_depth_q16(cell: vec2i, ray: Ray, block: Block) -> u32 {
    let far_q16 = select(block.max_q16, block.min_q16, ray.sign < vec2(0));
    let gap_q16 = vec2u(abs((cell << vec2(16)) + far_q16 - ray.origin_q16));
    return min(
        mul_div(gap_q16.x, ONE_Q28, ray.abs_direction_q28.x),
        mul_div(gap_q16.y, ONE_Q28, ray.abs_direction_q28.y),
    );
}
