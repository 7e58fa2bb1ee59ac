// A scan is a batched depth query, like a lidar's: the DDA alone, for many cameras and with no
// picture. The twin of this file is `src/render/common/scan.rs`.

// This bit is set in the depth of a ray that hit nothing.
const MISSED: u32 = 1 << 31;

// A camera in fixed point. Its fields are those of `View`.
struct RayBasis {
    // The camera's place on the map, in cells.
    origin_q16: vec2i,
    // The direction of view, of length one.
    forward_q28: vec2i,
    // Half of the step along the camera plane from one ray to the next.
    half_step_q28: vec2i,
    // The absolute height of the eye, in cells.
    eye_z_q16: i32,
    padding: u32,
}

// The rays of one dispatch. They are counted through the columns of each camera in turn.
struct ScanRange {
    // The first ray, and the one after the last.
    first_ray: u32,
    end_ray: u32,
    // The rays of each camera.
    columns: u32,
    // The depth at which rays end, in cells.
    range_q16: u32,
    // One if the rays go all around, by `turns_q28`. With zero they are a frame's.
    has_turns: u32,
    padding: u32,
    more_padding: vec2u,
}

@group(1) @binding(1) var<uniform> scan: ScanRange;
@group(1) @binding(2) var<storage> cameras: array<RayBasis>;
// The depth of each ray, in Q16 cells.
@group(1) @binding(3) var<storage, read_write> depths: array<u32>;
// The unit vector of each ray's turn from the direction of view.
@group(1) @binding(4) var<storage> turns_q28: array<vec2i>;

// One invocation casts one ray.
@compute @workgroup_size(LANES)
fn scan_rays(@builtin(global_invocation_id) id: vec3u) {
    let index = scan.first_ray + id.x;
    if index < scan.end_ray {
        let camera = cameras[index / scan.columns];
        let ray = new_ray(camera.origin_q16, scan_direction_q28(camera, index % scan.columns), scan.range_q16);
        if HEIGHTS {
            scan_at_height(index, ray, camera.eye_z_q16);
        } else {
            scan_in_storey(index, ray);
        }
    }
}

fn scan_direction_q28(camera: RayBasis, column: u32) -> vec2i {
    if scan.has_turns == 0 {
        return camera.forward_q28 + (2 * i32(column) + 1 - i32(scan.columns)) * camera.half_step_q28;
    }
    // Multiplying two unit vectors as complex numbers adds their angles.
    let turn = new_ray(vec2(0), turns_q28[column], 0);
    let by_x = offset_at(turn, u32(abs(camera.forward_q28.x))) * sign(camera.forward_q28.x);
    let by_y = offset_at(turn, u32(abs(camera.forward_q28.y))) * sign(camera.forward_q28.y);
    return by_x + vec2(-by_y.y, by_y.x);
}

fn scan_at_height(index: u32, ray: Ray, z_q16: i32) {
    var walk = start_walk(ray, first_list(ray, z_q16));
    while walk.stage != ENDED {
        let boundary = step_walk(&walk, ray);
        if walk.stage == ENDED {
            depths[index] = boundary.hit.depth_q16 | MISSED;
        } else if stops_level_ray(boundary, z_q16) {
            depths[index] = boundary.hit.depth_q16;
            walk.stage = ENDED;
        }
    }
}

// The depth is stored inside the loop, for the same reason as in `cast_in_storey`.
fn scan_in_storey(index: u32, ray: Ray) {
    var dda = start_dda(ray);
    var ended = false;
    while !ended {
        let block = block_at(dda.cell);
        let hit = intersect_block(dda, ray, block);
        if hit.face != MISS && (block.flags & SEE_THROUGH) == 0 {
            depths[index] = hit.depth_q16;
            break;
        }
        ended = !advance(&dda, ray, false);
    }
    if ended {
        depths[index] = miss(dda, ray).depth_q16 | MISSED;
    }
}
