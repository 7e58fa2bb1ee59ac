// Grid traversal: the DDA of Amanatides and Woo, made exact with Bresenham's error term. The twin
// of this file is `src/world/dda.rs`.
//
// Let `s` be the distances from the ray's origin to the next grid line on each axis, and `d` its
// absolute direction. The usual DDA steps in x when `s.x / d.x < s.y / d.y`, which is when
//
//     error = s.x * d.y - s.y * d.x
//
// is negative. A step adds one cell, which is 65,536, to one of the distances. It therefore never
// changes the low 16 bits of `error`, and the rest fits an `i32`. The loop neither divides nor
// accumulates rounding, and at an exact corner it steps in y first.

// The value of `Hit.face` for a ray that hit nothing.
const MISS: u32 = 4;

struct Ray {
    // Its start on the map, in cells.
    origin_q16: vec2i,
    // The cells that it covers along each axis for one cell of depth.
    abs_direction_q28: vec2u,
    // The sign of its direction on each axis: -1 or 1.
    sign: vec2i,
    // It hits only what is nearer than this depth, in cells.
    range_q16: u32,
}

// Where a ray met a face, or where it ended without meeting one.
struct Hit {
    cell: vec2i,
    // The point on the map, in cells, rounded towards the ray's origin.
    point_q16: vec2i,
    // West, east, north or south, from 0, so that half of it is the axis; or `MISS`.
    face: u32,
    // The depth, in cells.
    depth_q16: u32,
    // The place across the face's texture, from 0 at the left of someone who faces it to 1.
    u_q16: u32,
    // The number of grid lines that the ray crossed.
    steps: u32,
}

// The state of one ray's traversal.
struct Dda {
    // The cell that the ray is in.
    cell: vec2i,
    // The first column and the first row of cells that are outside the map or out of range.
    end: vec2i,
    // The error term without its low 16 bits.
    error: i32,
    // The axis of the last step: 0 for x and 1 for y.
    axis: u32,
    steps: u32,
}

fn new_ray(origin_q16: vec2i, direction_q28: vec2i, range_q16: u32) -> Ray {
    let sign = (direction_q28 >> vec2(31)) | vec2(1);
    return Ray(origin_q16, vec2u(abs(direction_q28)), sign, range_q16);
}

// The way that a ray covers in so much depth, rounded towards zero.
fn offset_at(ray: Ray, depth_q16: u32) -> vec2i {
    return along(ray, mul_q28(ray.abs_direction_q28, depth_q16));
}

// Gives a distance on each axis the sign of the ray's direction.
fn along(ray: Ray, distances_q16: vec2u) -> vec2i {
    // With `flip` all ones or all zeros, this needs no multiply.
    let flip = ray.sign >> vec2(31);
    return (vec2i(distances_q16) ^ flip) - flip;
}

// The point at a depth, rounded towards the origin.
fn point_at(ray: Ray, depth_q16: u32) -> vec2i {
    return ray.origin_q16 + offset_at(ray, depth_q16);
}

// Starts in the origin's cell, which must be inside the map.
fn start_dda(ray: Ray) -> Dda {
    let backwards = ray.sign < vec2(0);
    let fraction_q16 = ray.origin_q16 & vec2(0xffff);
    let gap_q16 = vec2u(select(ONE_Q16 - fraction_q16, fraction_q16, backwards));
    // The error's two products take 48 bits, so they are made from halves. The bits that are
    // dropped may borrow one from the rest.
    let low = gap_q16 * (ray.abs_direction_q28.yx & vec2(0xffff));
    let high = gap_q16 * (ray.abs_direction_q28.yx >> vec2(16)) + (low >> vec2(16));
    let error = i32(high.x) - i32(high.y) - i32((low.x & 0xffff) < (low.y & 0xffff));

    // `point_at` may fall two units short, which must not cost the ray its last cell.
    let last = (point_at(ray, ray.range_q16) + 2 * ray.sign) >> vec2(16);
    let end = clamp(last + ray.sign, vec2(-1), vec2i(grid.size));
    return Dda(ray.origin_q16 >> vec2(16), end, error, 0, 0);
}

// Steps on to the next occupied cell, or just to the next cell. Returns false if the ray ends first.
fn advance(dda: ptr<function, Dda>, ray: Ray, is_one_step: bool) -> bool {
    var ended: bool;
    loop {
        if dda.error < 0 {
            dda.cell.x += ray.sign.x;
            dda.error += i32(ray.abs_direction_q28.y);
            dda.axis = 0;
        } else {
            dda.cell.y += ray.sign.y;
            dda.error -= i32(ray.abs_direction_q28.x);
            dda.axis = 1;
        }
        dda.steps++;
        ended = any(dda.cell == dda.end);
        if ended || is_one_step || is_occupied(dda.cell) {
            break;
        }
    }
    return !ended;
}

// Intersects the ray with the box of `block`, which stands in the current cell. The face is `MISS`
// if they do not meet. A solid cell that the ray starts in is not hit.
fn intersect_block(dda: Dda, ray: Ray, block: Block) -> Hit {
    let corner_q16 = dda.cell << vec2(16);
    let min_q16 = corner_q16 + block.min_q16;
    let max_q16 = corner_q16 + block.max_q16;
    let backwards = ray.sign < vec2(0);
    let near_q16 = select(min_q16, max_q16, backwards);

    // A ray enters a box through one of the two faces that meet at its near corner, and the loop
    // tries both. For a solid block the last step names the face, where a rounded point might not.
    let solid = (block.flags & SOLID) != 0;
    var axis = select(1, dda.axis, solid);
    var hit: Hit;
    var found: bool;
    loop {
        hit = intersect_plane(dda, ray, axis, near_q16);
        let ahead = on_axis((near_q16 - ray.origin_q16) * ray.sign, axis) >= 0;
        let along_q16 = on_axis((hit.point_q16 - near_q16) * ray.sign, 1 - axis);
        let within = ahead && along_q16 >= 0 && along_q16 < on_axis(max_q16 - min_q16, 1 - axis);
        found = select(within, dda.steps > 0, solid);
        if found || solid || axis == 0 {
            break;
        }
        axis = 0;
    }

    let on_face_q16 = max(min(hit.point_q16, max_q16 - 1), min_q16) - block.slide_q16;
    let along_q16 = u32(on_axis(on_face_q16, 1 - axis) & 0xffff);
    // On east and north faces, left to right runs against the axis.
    let reversed = hit.face == 1 || hit.face == 2;
    hit.u_q16 = select(along_q16, min(0x10000 - along_q16, 0xffff), reversed);
    hit.face = select(MISS, hit.face, found && hit.depth_q16 < ray.range_q16);
    return hit;
}

// The record of a ray that hit nothing. Its depth is where it left the map or its range.
fn miss(dda: Dda, ray: Ray) -> Hit {
    let entry_q16 = (dda.cell - (ray.sign >> vec2(31))) << vec2(16);
    let depth_q16 = min(intersect_plane(dda, ray, dda.axis, entry_q16).depth_q16, ray.range_q16);
    return Hit(vec2(0), vec2(0), MISS, depth_q16, 0, dda.steps);
}

// Intersects the ray with the upright plane through `point_q16` whose normal is `axis`.
fn intersect_plane(dda: Dda, ray: Ray, axis: u32, point_q16: vec2i) -> Hit {
    // Its x is along the normal, and its y along the plane.
    let direction_q28 = select(ray.abs_direction_q28, ray.abs_direction_q28.yx, axis == 1);
    let gap_q16 = u32(abs(on_axis(point_q16 - ray.origin_q16, axis)));
    let aside_q16 = min(mul_div(gap_q16, direction_q28.y, direction_q28.x), FAR_Q16);
    return Hit(
        dda.cell,
        select(ray.origin_q16 + ray.sign * i32(aside_q16), point_q16, vec2(0, 1) == vec2(axis)),
        2 * axis + u32(on_axis(ray.sign, axis) < 0),
        mul_div(gap_q16, ONE_Q28, direction_q28.x),
        0,
        dda.steps,
    );
}

// Returns `vector[axis]`. Some compilers would send that expression through memory.
fn on_axis(vector: vec2i, axis: u32) -> i32 {
    return select(vector.x, vector.y, axis == 1);
}
