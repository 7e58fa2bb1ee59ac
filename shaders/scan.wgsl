// Depths for many cameras, with no picture. Twin of `src/render/reference/scan.rs`.

// Set in the depth of a ray that hit nothing.
const MISSED: u32 = 1 << 31;
// Rays in one row of the dispatch.
const SCAN_ROW: u32 = 1 << 16;

struct Eye {
    origin_q16: vec2i,
    forward_q28: vec2i,
    half_step_q28: vec2i,
}

@group(0) @binding(8) var<storage> eyes: array<Eye>;
@group(0) @binding(9) var<storage, read_write> depths: array<u32>;

// One invocation walks one ray. `view.frame_size` counts columns and cameras.
@compute @workgroup_size(LANES)
fn scan_rays(@builtin(global_invocation_id) id: vec3u) {
    let index = id.y * SCAN_ROW + id.x;
    if index < view.frame_size.x * view.frame_size.y {
        scan_column(index, eyes[index / view.frame_size.x], index % view.frame_size.x);
    }
}

// Stores within the loop, for the same reason as `cast_column`.
fn scan_column(index: u32, eye: Eye, column: u32) {
    let half_steps = 2 * i32(column) + 1 - i32(view.frame_size.x);
    let ray = new_ray(eye.origin_q16, eye.forward_q28 + half_steps * eye.half_step_q28, view.range_q16);
    var walk = start_walk(ray);
    var ended = false;
    while !ended {
        let block = grid.blocks[block_at(walk.cell)];
        let hit = strike(walk, ray, block);
        if hit.face != MISS && (block.flags & SEE_THROUGH) == 0 {
            depths[index] = hit.depth_q16;
            break;
        }
        ended = !advance(&walk, ray);
    }
    if ended {
        depths[index] = miss(walk, ray).depth_q16 | MISSED;
    }
}
