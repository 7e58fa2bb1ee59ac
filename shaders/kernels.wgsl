// The entry points. Neighbouring invocations are neighbouring columns, so a workgroup reads
// neighbouring texels and writes neighbouring pixels.

// The `strips` kernel, first dispatch: one invocation walks one column's ray.
@compute @workgroup_size(LANES)
fn cast_rays(@builtin(global_invocation_id) id: vec3u) {
    if id.x < cast_columns() {
        cast_column(id.x);
    }
}

// The `strips` kernel, second dispatch: one invocation paints a few rows of one column.
@compute @workgroup_size(LANES)
fn paint_strips(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    paint_strip(id.x, group.y * schedule.strip_rows);
}

// The `column` kernel: one invocation walks one column's ray and paints all of its rows. There is
// one band, unless a driver's cap on loops demands more.
@compute @workgroup_size(LANES)
fn cast_and_paint(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    if id.x < cast_columns() {
        cast_column(id.x);
    }
    let band_end = min((group.y + 1) * schedule.band_rows, view.frame_size.y);
    for (var top = group.y * schedule.band_rows; top < band_end; top += schedule.strip_rows) {
        paint_strip(id.x, top);
    }
}

// One invocation paints a few rows of one column of the map, which lies right of the scene.
@compute @workgroup_size(LANES)
fn paint_map_strips(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    let strip = strip_at((view.scene_width << sample_shift()) + id.x, group.y * schedule.strip_rows);
    let is_painted = strip.column < view.frame_size.x << sample_shift();
    if is_painted {
        paint_map(strip);
    }
    resolve(strip, is_painted);
}

// The benchmark's limit: the stores of `paint_strips` and nothing else.
@compute @workgroup_size(LANES)
fn store_strips(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    let strip = strip_at(id.x, group.y * schedule.strip_rows);
    if id.x < view.frame_size.x {
        for (var y = strip.rows.x; y < strip.rows.y; y++) {
            store(id.x, y, view.fog_colour);
        }
    }
}

fn paint_strip(column: u32, top: u32) {
    let strip = strip_at(column, top);
    let is_painted = column < view.scene_width << sample_shift();
    if is_painted {
        paint(strip);
    }
    resolve(strip, is_painted);
}

fn strip_at(column: u32, top: u32) -> Strip {
    return Strip(column, vec2(top, min(top + schedule.strip_rows, view.frame_size.y)));
}
