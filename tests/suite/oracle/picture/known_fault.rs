//! The one way in which the renderer is known to be wrong: it clips sprites column by column.
//!
//! A pixel of a sprite should be hidden by whatever is nearer along that pixel's ray. The renderer
//! instead holds the whole column of the sprite against the depth at which that column's ray ended.
//! So a sprite shows through floors and ceilings, and it is cut off above a nearer wall and beyond
//! the edge of the map. A sprite that stays between the floor and the top of a wall, and within
//! the map, is drawn correctly.
//!
//! This file models that fault, so that a frame that has it is still compared in full. Once the
//! fault is mended, each test that uses this file fails. Those tests can then use
//! [`assert_matches_oracle`](super::assert_matches_oracle), and this file can go.

use gridcast::glam::DVec2;
use gridcast::render::{Frame, Settings};
use gridcast::world::{Camera, Scene};

use super::compare::{Comparison, Coverage};
use super::shading::shade;
use super::solids::solids_of;
use super::tracer::{Hit, Tracer};

/// Asserts that a frame does differ from the picture of a scene, and only by that fault.
#[track_caller]
pub fn assert_differs_only_by_sprite_clipping(
    frame: &Frame,
    scene: &Scene,
    camera: &Camera,
    settings: &Settings,
) -> Coverage {
    let solids = solids_of(scene);
    let tracer = Tracer::new(scene, &solids, camera, settings);
    assert!(
        !Comparison::new(frame, &tracer).mismatches.is_empty(),
        "no sprite is wrongly clipped from {camera:?}, so this frame needs no allowance"
    );
    let faulty_sample = |at_px| shade(&tracer, at_px, &trace_with_fault(&tracer, at_px));
    Comparison::with_samples(frame, faulty_sample).assert_match(frame, camera)
}

/// Is [`Tracer::trace`], except that sprites are held against the depth of their column.
fn trace_with_fault<'a>(tracer: &'a Tracer, at_px: DVec2) -> Vec<Hit<'a>> {
    let opaque = tracer.nearest_opaque_hit(at_px);
    let pixel_depth = opaque.map_or(f64::INFINITY, |hit| hit.depth);
    let column_depth = column_depth(tracer, at_px.x);
    let mut hits = tracer.masked_hits(at_px, f64::INFINITY);
    hits.retain(|hit| hit.depth <= if hit.is_sprite() { column_depth } else { pixel_depth });
    hits.extend(opaque);
    hits
}

/// Returns the depth at which the level ray of a column meets a wall or leaves the map.
fn column_depth(tracer: &Tracer, x_px: f64) -> f64 {
    let lens = &tracer.lens;
    if let Some(wall) = tracer.nearest_opaque_hit(lens.centre_px.with_x(x_px)) {
        return wall.depth;
    }
    let direction = lens.direction(x_px);
    let map_size = tracer.scene.level().size().as_dvec2();
    let edges_ahead = DVec2::select(direction.cmplt(DVec2::ZERO), DVec2::ZERO, map_size);
    ((edges_ahead - lens.position) / direction).abs().min_element()
}
