//! Checking the geometry of a frame without its colours: the depth of each pixel, the surface that
//! is picked under it, and the depth of each column.
//!
//! No pixel is left out. One on an edge must show one of the surfaces that meet there, so a crack
//! or a doubled row fails.

use gridcast::glam::{DVec2, DVec3};
use gridcast::render::{self, Pick, Plan, reference};
use gridcast::world::Face;

use super::geometry::Side;
use super::margin::{corners_around, points_around};
use super::solids::number_in;
use super::tracer::{Hit, Tracer};
use crate::oracle::lens::centre_of;
use crate::support::{HAIR, pixels_of};

/// These are the tolerances of a column's hit in a flat level.
const TOLERANCE_CELLS: f64 = 2.0 * HAIR;
const TOLERANCE_OF_DEPTH: f64 = 1e-4;
/// Picking casts a whole column, so only one pixel in this many is picked.
const PICK_STRIDE: usize = 13;

/// Asserts that a plan has the depths and the picks that the tracer finds.
#[track_caller]
pub fn assert_geometry_matches(plan: &Plan, tracer: &Tracer) {
    let lens = &tracer.lens;
    let depths = plan.depths();
    assert_eq!(depths.len(), plan.size().pixels());
    for (index, ((x, y), depth)) in pixels_of(plan.size()).zip(depths).enumerate() {
        let centre_px = centre_of(x, y);
        let traced = || tracer.nearest_opaque_hit(centre_px);
        assert!(
            has_depth(tracer, centre_px, depth.into()),
            "pixel {x},{y} has a depth of {depth} and should show {:?}, from {lens:?}",
            traced()
        );
        if index % PICK_STRIDE == 0 {
            let pick = plan.pick(x, y);
            assert_eq!(pick.map_or(f32::INFINITY, |pick| pick.depth as f32), depth, "at {x},{y}");
            assert!(
                pick.is_none_or(|pick| has_pick(tracer, centre_px, &pick)),
                "pixel {x},{y} picks {pick:?} and should show {:?}, from {lens:?}",
                traced()
            );
        }
    }

    // A column's hit is that of the level ray from the eye.
    for (x, column) in (0..).zip(reference::cast(plan).iter(tracer.scene)) {
        let centre_px = centre_of(x, 0).with_y(lens.centre_px.y);
        let level_rays = points_around(centre_px).map(|at_px| at_px.with_y(centre_px.y));
        let mut hits = level_rays.flat_map(|at_px| tracer.possible_opaque_hits(at_px));
        let is_right = hits.any(|hit| match (hit, column.wall) {
            (Some(hit), Some(wall)) => {
                // An eye on a corner touches two faces.
                (hit.solid_and_side().1 == side_of(wall.face) || hit.depth == 0.0)
                    && may_have_depth(tracer, centre_px, &hit, column.depth)
            }
            (hit, wall) => hit.is_none() && wall.is_none(),
        });
        let traced = tracer.nearest_opaque_hit(centre_px);
        assert!(is_right, "column {x} hit {column:?} and not {traced:?}, from {lens:?}");
    }
}

/// Returns whether some ray within the margin of a point ends at a depth, which is infinite for a
/// ray that hits nothing.
pub fn has_depth(tracer: &Tracer, centre_px: DVec2, depth: f64) -> bool {
    hits_around(tracer, centre_px).any(|hit| match hit {
        Some(hit) => depth.is_finite() && may_have_depth(tracer, centre_px, &hit, depth),
        None => depth == f64::INFINITY,
    })
}

fn hits_around<'a>(tracer: &Tracer<'a>, centre_px: DVec2) -> impl Iterator<Item = Option<Hit<'a>>> {
    points_around(centre_px).flat_map(|at_px| tracer.possible_opaque_hits(at_px))
}

fn has_pick(tracer: &Tracer, centre_px: DVec2, pick: &Pick) -> bool {
    let picked_side = match pick.side {
        render::Side::Wall(face) => side_of(face),
        render::Side::Floor => Side::Top,
        render::Side::Ceiling => Side::Bottom,
        other => panic!("the oracle does not know {other:?}"),
    };
    // The point lies on the pixel's ray, at the depth that is given with it.
    let corners = corners_around(centre_px).map(|it| tracer.lens.ray(it).point_at(pick.depth));
    let slack = DVec3::splat(tolerance_at(pick.depth));
    let min = corners.into_iter().reduce(DVec3::min).unwrap() - slack;
    let max = corners.into_iter().reduce(DVec3::max).unwrap() + slack;
    let from_middle = pick.point.truncate() - pick.cell.as_dvec2() - 0.5;
    let is_consistent = pick.point.clamp(min, max) == pick.point
        && from_middle.abs().max_element() <= 0.5 + slack.x
        && pick.number == number_in(tracer.scene, pick.cell);

    let mut hits = hits_around(tracer, centre_px).flatten();
    // At a depth of zero, the eye touches the surfaces of up to four cells.
    is_consistent
        && (pick.depth == 0.0
            || hits.any(|hit| {
                let (solid, side) = hit.solid_and_side();
                side == picked_side
                    && solid.bounds.min.truncate().floor().as_ivec2() == pick.cell
                    && (solid.bounds.plane_of(side) - pick.point[side.axis()]).abs() <= slack.x
                    && may_have_depth(tracer, centre_px, &hit, pick.depth)
            }))
}

/// Returns whether the plane of a hit has a depth somewhere within the margin of a point.
fn may_have_depth(tracer: &Tracer, centre_px: DVec2, hit: &Hit, depth: f64) -> bool {
    let (solid, side) = hit.solid_and_side();
    let mut min = hit.depth;
    let mut max = hit.depth;
    for corner_px in corners_around(centre_px) {
        let ray = tracer.lens.ray(corner_px);
        // A corner past the plane's vanishing line takes in all the rest of that plane.
        let depth = ray.depth_to_plane(side.axis(), solid.bounds.plane_of(side));
        min = min.min(depth.unwrap_or(f64::INFINITY));
        max = max.max(depth.unwrap_or(f64::INFINITY));
    }
    min - tolerance_at(depth) <= depth && depth <= max + tolerance_at(depth)
}

fn tolerance_at(depth: f64) -> f64 {
    TOLERANCE_CELLS + TOLERANCE_OF_DEPTH * depth
}

fn side_of(face: Face) -> Side {
    [Side::West, Side::East, Side::North, Side::South][face as usize]
}
