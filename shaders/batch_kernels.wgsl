// The entry points of a batch. They are those of the `strips` kernel in `kernels.wgsl`, with a third
// dimension: the `z` of a workgroup is its picture.

// One invocation works out one row.
@compute @workgroup_size(LANES)
fn cast_batch_rows(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    choose_picture(group.z);
    if id.x < view.viewport_px.y << sample_shift() {
        cast_row(id.x);
    }
}

// One invocation casts one column's ray.
@compute @workgroup_size(LANES)
fn cast_batch_rays(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    choose_picture(group.z);
    if id.x < cast_columns() {
        cast_column(id.x);
    }
}

// One invocation paints one strip.
@compute @workgroup_size(LANES)
fn paint_batch_strips(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    choose_picture(group.z);
    paint_strip(id.x, group.y * schedule.strip_rows);
}

// One invocation finds the ids and the depths of one strip, which are those of its first samples.
@compute @workgroup_size(LANES)
fn identify_batch_strips(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    choose_picture(group.z);
    if id.x < view.viewport_px.x {
        identify(strip_at(id.x << sample_shift(), group.y * schedule.strip_rows));
    }
}
