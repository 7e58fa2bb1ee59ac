// The entry points of a frame, and the place to start reading. A frame has two stages:
//
// 1. The cast works out what is the same along a row (`rows.wgsl`) or down a column (`cast.wgsl`,
//    with the DDA of `dda.wgsl`). A column's result is a few runs of rows (`runs.wgsl`).
// 2. Painting turns rows and runs into pixels, a strip at a time: first the see-through layers
//    (`layers.wgsl`), and then the opaque surfaces behind them (`paint.wgsl`, or with traced light
//    `traced.wgsl`).
//
// Neighbouring invocations take neighbouring columns, so a workgroup reads neighbouring texels and
// writes neighbouring pixels. `plan.wgsl` declares the data and explains the units.

// Both kernels begin with this dispatch, in which one invocation works out one row.
@compute @workgroup_size(LANES)
fn cast_rows(@builtin(global_invocation_id) id: vec3u) {
    if id.x < view.viewport_px.y << sample_shift() {
        cast_row(id.x);
    }
}

// In the `strips` kernel, one invocation first casts one column's ray.
@compute @workgroup_size(LANES)
fn cast_rays(@builtin(global_invocation_id) id: vec3u) {
    let column = schedule.first_column + id.x;
    if column < cast_columns() {
        cast_column(column);
    }
}

// Then one invocation paints one strip.
@compute @workgroup_size(LANES)
fn paint_strips(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    paint_strip(schedule.first_column + id.x, schedule.first_row + group.y * schedule.strip_rows);
}

// In traced light, either kernel paints with this.
@compute @workgroup_size(LANES)
fn trace_strips(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    let strip = strip_at(schedule.first_column + id.x, schedule.first_row + group.y * schedule.strip_rows);
    let is_painted = strip.column < cast_columns();
    if is_painted {
        paint_traced(strip);
    }
    resolve(strip, is_painted);
}

// In the `column` kernel, one invocation casts one column's ray and paints all of its rows. They
// are one band, unless a driver's cap on loops or its watchdog demands several. Those share the
// work of `cast_rays`.
@compute @workgroup_size(LANES)
fn cast_and_paint(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    let column = schedule.first_column + id.x;
    if column < cast_columns() && schedule.band_rows >= view.viewport_px.y {
        cast_column(column);
    }
    let band_top = schedule.first_row + group.y * schedule.band_rows;
    let band_end = min(band_top + schedule.band_rows, view.viewport_px.y);
    for (var top = band_top; top < band_end; top += schedule.strip_rows) {
        paint_strip(column, top);
    }
}

// One invocation paints one strip of the top-down map.
@compute @workgroup_size(LANES)
fn paint_map_strips(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    let map = setup.map;
    let column = (map.left_px << sample_shift()) + id.x;
    let strip = strip_at(column, schedule.first_row + group.y * schedule.strip_rows);
    let is_painted = column < map.right_px << sample_shift();
    if is_painted {
        paint_map(map, strip);
    }
    resolve(strip, is_painted);
}

// The benchmark's limit, which makes the stores of `paint_strips` and does nothing else.
@compute @workgroup_size(LANES)
fn store_strips(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    let strip = strip_at(id.x, schedule.first_row + group.y * schedule.strip_rows);
    let colour = channels(view.fog_colour);
    if id.x < view.viewport_px.x {
        for (var y = strip.rows.x; y < strip.rows.y; y++) {
            store(id.x, y, colour);
        }
    }
}
