// The files of the `shaders` folder. WGSL needs no order and has no imports, so a module is simply
// the shared files joined with its own. `shaders.rs` and `tools/isa` include this, each with a macro
// of its own.
files! {
    /// The cast and the painters.
    SHARED:
        "math.wgsl" "plan.wgsl" "grid.wgsl" "solids.wgsl" "dda.wgsl" "boundaries.wgsl" "colour.wgsl"
        "fog.wgsl" "sample.wgsl" "light.wgsl" "span.wgsl" "rows.wgsl" "edges.wgsl" "ids.wgsl"
        "faces.wgsl" "sky.wgsl" "runs.wgsl" "cast.wgsl" "openings.wgsl" "deferred.wgsl" "strip.wgsl"
        "occlusion.wgsl" "layers.wgsl" "paint.wgsl";
    /// Single frames, with traced light and the map, and scans.
    FRAME:
        "frame.wgsl" "vectors.wgsl" "tracing.wgsl" "tracer.wgsl" "cutouts.wgsl" "surface.wgsl"
        "shadows.wgsl" "mirrors.wgsl" "traced.wgsl" "map.wgsl" "kernels.wgsl" "scan.wgsl"
        "present.wgsl";
    /// Batches.
    BATCH:
        "batch.wgsl" "identify.wgsl" "batch_kernels.wgsl";
}
