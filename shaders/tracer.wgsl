// A ray through the solids in three dimensions, for shadows and mirrors. The twin of this file is
// `src/render/common/tracer.rs`.
//
// It is the DDA of Amanatides and Woo as they gave it, with the distance to the next grid line on
// each axis. Unlike the cast's, it needs a distance at every step, and so does not use an error term.
// It still steps along one axis at a time, so no ray slips between walls that touch at a corner.
//
// A step covers one stretch of the ray, along which one list of solids holds. That is a whole cell,
// or else the way before, through or behind a door, a pane or a moving pushwall.

// The faces of a solid after its four sides.
const UNDERSIDE: u32 = 4;
const TOP: u32 = 5;

// The values of `RayHit.kind`.
const NOTHING_YET: u32 = 0;
// The ray has ended, left the map, or risen above all that is in it.
const ESCAPED: u32 = 1;
const SOLID_HIT: u32 = 2;
const PANE_HIT: u32 = 3;
const CUTOUT_HIT: u32 = 4;

// A ray to the sun or from a mirror covers at most this many cells.
const LONGEST_RAY_Q16: i32 = 128 << 16;
// No part of a direction is smaller than this, so that its inverse fits.
const SMALLEST_PART_Q15: i32 = 4;

struct Ray3 {
    // Its start, which must be inside the map.
    origin_q16: vec3i,
    direction_q15: vec3i,
    // The distance along it from one grid line to the next, on each axis.
    cell_distances_q16: vec2i,
    length_q16: i32,
    // The normal of the sprites that it meets, which points away from its origin.
    facing_q15: vec2i,
    // The distance along it for one cell along that normal.
    facing_distance_q16: u32,
    // The depth at which the camera sees its origin. Textures get coarser from there on.
    depth_q16: u32,
}

// The state of one ray's traversal.
struct Tracer {
    cell: vec2i,
    // The distances at which the ray crosses the next grid line on each axis.
    exits_q16: vec2i,
    // The distance that it has covered.
    distance_q16: i32,
    // The axis of the last step.
    axis: u32,
}

struct RayHit {
    kind: u32,
    distance_q16: i32,
    // The face of a solid or a pane, as in `Hit.face`, or `UNDERSIDE` or `TOP`.
    face: u32,
    // The index of the solid or of the cutout.
    index: u32,
    // The texel of a pane or a cutout.
    texel: u32,
}

// The part of a ray from where its tracer is to where the solids next may change.
struct Stretch {
    end_q16: i32,
    is_boxed: bool,
    // The axis of the side that it starts at.
    axis: u32,
}

fn new_ray3(origin_q16: vec3i, unit_q15: vec3i, length_q16: i32, facing_q15: vec2i, depth_q16: u32) -> Ray3 {
    let size_q15 = max(abs(unit_q15), vec3(SMALLEST_PART_Q15));
    let direction_q15 = select(size_q15, -size_q15, unit_q15 < vec3(0));
    let approach_q15 = max(dot(direction_q15.xy, facing_q15) >> 15, 256);
    let inverses_q16 = vec3(1u << 31) / vec3u(vec3(size_q15.xy, approach_q15));
    return Ray3(origin_q16, direction_q15, vec2i(inverses_q16.xy), length_q16, facing_q15, inverses_q16.z, depth_q16);
}

fn ray_point_q16(ray: Ray3, distance_q16: i32) -> vec3i {
    return ray.origin_q16 + mul_q15(vec3(distance_q16), ray.direction_q15);
}

// The distances along a ray that take it so far along each axis, which is at most one cell.
fn distances_across(ray: Ray3, gaps_q16: vec2i) -> vec2i {
    let fraction_q16 = (vec2u(ray.cell_distances_q16 & vec2(0xffff)) * vec2u(gaps_q16)) >> vec2(16);
    return (ray.cell_distances_q16 >> vec2(16)) * gaps_q16 + vec2i(fraction_q16);
}

// The way along each axis from a place in a cell to the sides through which a ray leaves that cell.
fn gaps_to_exits(ray: Ray3, within_q16: vec2i) -> vec2i {
    return select(ONE_Q16 - within_q16, within_q16, ray.direction_q15.xy < vec2(0));
}

fn start_tracer(ray: Ray3) -> Tracer {
    let gaps_q16 = gaps_to_exits(ray, ray.origin_q16.xy & vec2(0xffff));
    return Tracer(ray.origin_q16.xy >> vec2(16), distances_across(ray, gaps_q16), 0, 0);
}

// Follows a ray along one stretch. After a hit on a pane or a cutout, it can go on behind that.
// A shadow ray's hit on a solid has no distance, and may have cutouts in front of it.
fn step_tracer(tracer: ptr<function, Tracer>, ray: Ray3, is_shadow: bool) -> RayHit {
    let word = cell_word(tracer.cell);
    let block = block_of(word);
    let stretch = next_stretch(*tracer, ray, block);
    let start_q16 = tracer.distance_q16;
    var hit = hit_solids(ray, list_of(word, stretch.is_boxed), start_q16, stretch, is_shadow);
    if hit.kind == SOLID_HIT && (block.flags & SEE_THROUGH) != 0 && (solid_at(hit.index).side & IS_BOX) != 0 {
        hit = hit_pane(ray, block, start_q16, side_face(ray, stretch.axis));
    }
    hit = nearer_cutout(ray, tracer.cell, start_q16, hit, is_shadow);
    if hit.kind != NOTHING_YET {
        tracer.distance_q16 = hit.distance_q16 + 1;
        return hit;
    }

    let end_q16 = stretch.end_q16;
    tracer.distance_q16 = end_q16;
    if end_q16 >= min(tracer.exits_q16.x, tracer.exits_q16.y) {
        tracer.axis = u32(tracer.exits_q16.x >= tracer.exits_q16.y);
        let is_crossed = vec2(0, 1) == vec2(tracer.axis);
        tracer.cell += select(vec2(0), (ray.direction_q15.xy >> vec2(31)) | vec2(1), is_crossed);
        tracer.exits_q16 += select(vec2(0), ray.cell_distances_q16, is_crossed);
    }
    let is_above = ray.direction_q15.z > 0 && ray_point_q16(ray, end_q16).z > view.tracing.top_q16;
    hit.kind = select(NOTHING_YET, ESCAPED, is_above || end_q16 >= ray.length_q16 || !contains(tracer.cell));
    return hit;
}

fn next_stretch(tracer: Tracer, ray: Ray3, block: Block) -> Stretch {
    let exit_q16 = min(min(tracer.exits_q16.x, tracer.exits_q16.y), ray.length_q16);
    var stretch = Stretch(exit_q16, (block.flags & SOLID) != 0, tracer.axis);
    if !stretch.is_boxed && any(block.min_q16 != block.max_q16) {
        // This is the slab test, counted back from the cell's exits. A shut door's ends then lie at
        // exactly the distances of its cell's sides, and let nothing past.
        let a_q16 = tracer.exits_q16 - distances_across(ray, gaps_to_exits(ray, block.min_q16));
        let b_q16 = tracer.exits_q16 - distances_across(ray, gaps_to_exits(ray, block.max_q16));
        let near_q16 = min(a_q16, b_q16);
        let far_q16 = max(a_q16, b_q16);
        let first_q16 = max(near_q16.x, near_q16.y);
        let last_q16 = min(far_q16.x, far_q16.y);
        if first_q16 <= last_q16 && tracer.distance_q16 <= last_q16 {
            stretch.is_boxed = first_q16 <= tracer.distance_q16;
            stretch.end_q16 = min(exit_q16, select(first_q16, last_q16 + 1, stretch.is_boxed));
            let is_across_x = block.min_q16.x == block.max_q16.x;
            let is_across_y = block.min_q16.y == block.max_q16.y;
            let box_axis = u32(is_across_y || (!is_across_x && near_q16.y > near_q16.x));
            stretch.axis = select(tracer.axis, box_axis, stretch.is_boxed);
        }
    }
    stretch.end_q16 = max(stretch.end_q16, tracer.distance_q16);
    return stretch;
}

// The face that a ray meets on a side whose normal is along an axis.
fn side_face(ray: Ray3, axis: u32) -> u32 {
    return 2 * axis + u32(on_axis(ray.direction_q15.xy, axis) < 0);
}

// The ray is in one gap of the list at the start of a stretch, unless it has met a side. It then
// meets that gap's floor or ceiling if it is beyond one at the end. With no hit, the distance is
// that end.
fn hit_solids(ray: Ray3, list: u32, start_q16: i32, stretch: Stretch, is_shadow: bool) -> RayHit {
    let start_z_q16 = ray_point_q16(ray, start_q16).z;
    let end_z_q16 = ray_point_q16(ray, stretch.end_q16).z;
    let below = list + floor_slot(list, start_z_q16);
    let floor_q16 = solid_at(below).top_q16;
    let ceiling_q16 = solid_at(below + 1).bottom_q16;

    var hit = RayHit(NOTHING_YET, stretch.end_q16, 0, 0, 0);
    if start_z_q16 < floor_q16 || start_z_q16 >= ceiling_q16 {
        let index = below + u32(start_z_q16 >= floor_q16);
        // A light that is within a solid shines out of it.
        if !(is_shadow && stretch.end_q16 >= ray.length_q16 && holds(solid_at(index), end_z_q16)) {
            hit = RayHit(SOLID_HIT, start_q16, side_face(ray, stretch.axis), index, 0);
        }
    } else if end_z_q16 < floor_q16 || end_z_q16 >= ceiling_q16 {
        let is_top = end_z_q16 < floor_q16;
        hit = RayHit(SOLID_HIT, start_q16, select(UNDERSIDE, TOP, is_top), below + u32(!is_top), 0);
        if !is_shadow {
            let rise_q16 = u32(abs(select(ceiling_q16, floor_q16, is_top) - ray.origin_q16.z));
            let distance_q16 = mul_div(rise_q16, 1 << 15, u32(abs(ray.direction_q15.z)));
            hit.distance_q16 = i32(clamp(distance_q16, u32(start_q16), u32(stretch.end_q16)));
        }
    }
    return hit;
}

fn hit_pane(ray: Ray3, block: Block, distance_q16: i32, face: u32) -> RayHit {
    let uv_q16 = face_uv_q16(ray_point_q16(ray, distance_q16), face, block.slide_q16, block.heights_q16.y);
    let mip = mip_of(face_texture(block, face), lod_of(footprint_q16(ray.depth_q16 + u32(distance_q16))));
    return RayHit(PANE_HIT, distance_q16, face, 0, fetch(mip, uv_q16));
}

// The texture coordinates of a point on a side, whose texture has slid so far and starts at a height.
fn face_uv_q16(point_q16: vec3i, face: u32, slide_q16: vec2i, anchor_q16: i32) -> vec2i {
    let along_q16 = on_axis(point_q16.xy - slide_q16, 1 - (face >> 1));
    // On east and north faces, left to right runs against the axis.
    return vec2(select(along_q16, ~along_q16, face == 1 || face == 2), anchor_q16 - 1 - point_q16.z);
}

// The cells that a sample covers at a depth, on a surface that faces it.
fn footprint_q16(depth_q16: u32) -> u32 {
    return depth_q16 / max((view.focal_q16 >> 16) << u32(SMOOTH), 1);
}
