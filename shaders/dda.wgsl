// An exact walk of a ray through the grid. Twin of `src/world/walk.rs`, which gives the argument.

const MISS: u32 = 4;

struct Ray {
    origin_q16: vec2i,
    speed_q28: vec2u,
    sign: vec2i,
    range_q16: u32,
}

struct Hit {
    cell: vec2i,
    point_q16: vec2i,
    face: u32,
    depth_q16: u32,
    u_q16: u32,
    steps: u32,
}

struct Walk {
    cell: vec2i,
    end: vec2i,
    error: i32,
    axis: u32,
    steps: u32,
}

fn new_ray(origin_q16: vec2i, direction_q28: vec2i, range_q16: u32) -> Ray {
    let sign = (direction_q28 >> vec2(31)) | vec2(1);
    return Ray(origin_q16, vec2u(abs(direction_q28)), sign, range_q16);
}

// Rounded towards the origin.
fn point_at(ray: Ray, depth_q16: u32) -> vec2i {
    return ray.origin_q16 + ray.sign * vec2i(reach(ray.speed_q28, depth_q16));
}

// Starts in the origin's cell, which must be inside the map.
fn start_walk(ray: Ray) -> Walk {
    let backwards = ray.sign < vec2(0);
    let fraction_q16 = ray.origin_q16 & vec2(0xffff);
    let gap_q16 = vec2u(select(ONE_Q16 - fraction_q16, fraction_q16, backwards));
    // `(gap.x * speed.y - gap.y * speed.x) >> 16` by halves, with a borrow from the bits dropped.
    let low = gap_q16 * (ray.speed_q28.yx & vec2(0xffff));
    let high = gap_q16 * (ray.speed_q28.yx >> vec2(16)) + (low >> vec2(16));
    let error = i32(high.x) - i32(high.y) - i32((low.x & 0xffff) < (low.y & 0xffff));

    // Two units make up for what `point_at` may fall short.
    let last = (point_at(ray, ray.range_q16) + 2 * ray.sign) >> vec2(16);
    let end = clamp(last + ray.sign, vec2(-1), vec2i(view.map_size));
    return Walk(ray.origin_q16 >> vec2(16), end, error, 0, 0);
}

// Steps on to the next cell that holds a box. False if the ray ends first.
fn advance(walk: ptr<function, Walk>, ray: Ray) -> bool {
    var ended: bool;
    loop {
        if walk.error < 0 {
            walk.cell.x += ray.sign.x;
            walk.error += i32(ray.speed_q28.y);
            walk.axis = 0;
        } else {
            walk.cell.y += ray.sign.y;
            walk.error -= i32(ray.speed_q28.x);
            walk.axis = 1;
        }
        walk.steps++;
        ended = any(walk.cell == walk.end);
        if ended || is_stop(walk.cell) {
            break;
        }
    }
    return !ended;
}

// What the ray hits of `block`, which stands in the walk's cell; its face is `MISS` if nothing.
// A solid cell that the ray starts in is not hit.
fn strike(walk: Walk, ray: Ray, block: Block) -> Hit {
    let corner_q16 = walk.cell << vec2(16);
    let min_q16 = corner_q16 + block.min_q16;
    let max_q16 = corner_q16 + block.max_q16;
    let backwards = ray.sign < vec2(0);
    let near_q16 = select(min_q16, max_q16, backwards);

    // The walk knows a solid block's face exactly; a rounded point might not.
    let solid = (block.flags & SOLID) != 0;
    var axis = select(1, walk.axis, solid);
    var hit: Hit;
    var found: bool;
    loop {
        hit = cross_line(walk, ray, axis, near_q16);
        let ahead = on_axis((near_q16 - ray.origin_q16) * ray.sign, axis) >= 0;
        let along_q16 = on_axis((hit.point_q16 - near_q16) * ray.sign, 1 - axis);
        let within = ahead && along_q16 >= 0 && along_q16 < on_axis(max_q16 - min_q16, 1 - axis);
        found = select(within, walk.steps > 0, solid);
        if found || solid || axis == 0 {
            break;
        }
        axis = 0;
    }

    let on_face_q16 = max(min(hit.point_q16, max_q16 - 1), min_q16) - block.slide_q16;
    let along_q16 = u32(on_axis(on_face_q16, 1 - axis) & 0xffff);
    // East and north faces read against their axis.
    let reversed = hit.face == 1 || hit.face == 2;
    hit.u_q16 = select(along_q16, min(0x10000 - along_q16, 0xffff), reversed);
    hit.face = select(MISS, hit.face, found && hit.depth_q16 < ray.range_q16);
    return hit;
}

// The hit of a ray that has ended: its depth is where it left the map or its range.
fn miss(walk: Walk, ray: Ray) -> Hit {
    let entry_q16 = (walk.cell - (ray.sign >> vec2(31))) << vec2(16);
    let depth_q16 = min(cross_line(walk, ray, walk.axis, entry_q16).depth_q16, ray.range_q16);
    return Hit(vec2(0), vec2(0), MISS, depth_q16, 0, walk.steps);
}

// Where the ray meets the line through `point_q16` that lies across `axis`.
fn cross_line(walk: Walk, ray: Ray, axis: u32, point_q16: vec2i) -> Hit {
    let speed_q28 = select(ray.speed_q28, ray.speed_q28.yx, axis == 1);
    let gap_q16 = u32(abs(on_axis(point_q16 - ray.origin_q16, axis)));
    let aside_q16 = min(mul_div(gap_q16, speed_q28.y, speed_q28.x), FAR_Q16);
    return Hit(
        walk.cell,
        select(ray.origin_q16 + ray.sign * i32(aside_q16), point_q16, vec2(0, 1) == vec2(axis)),
        2 * axis + u32(on_axis(ray.sign, axis) < 0),
        mul_div(gap_q16, ONE_Q28, speed_q28.x),
        0,
        walk.steps,
    );
}

// `pair[axis]`, which some compilers would send through memory.
fn on_axis(pair: vec2i, axis: u32) -> i32 {
    return select(pair.x, pair.y, axis == 1);
}
