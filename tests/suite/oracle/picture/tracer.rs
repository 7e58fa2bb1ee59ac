//! Finding the surfaces along the 3D ray of a point on the frame, from near to far.

use gridcast::glam::DVec2;
use gridcast::render::{Lighting, Settings};
use gridcast::world::{Camera, Scene};

use super::culling::{Candidate, TileCuller};
use super::geometry::{Ray3, Side};
use super::quads::{Quad, quads_of};
use super::solids::{Kind, Solid};
use crate::oracle::lens::Lens;

/// A depth that is far less than any box's size.
const JUST_PAST_EYE: f64 = 1e-9;

#[derive(Clone, Copy, Debug)]
pub enum Surface<'a> {
    Solid(&'a Solid, Side),
    Sprite(Quad),
}

/// A point at which a ray meets a surface.
#[derive(Clone, Copy, Debug)]
pub struct Hit<'a> {
    pub depth: f64,
    pub z: f64,
    pub surface: Surface<'a>,
    /// The texture coordinates, before they wrap.
    pub uv: DVec2,
}

impl<'a> Hit<'a> {
    /// Returns the box and the side of a hit that is not on a sprite.
    pub fn solid_and_side(&self) -> (&'a Solid, Side) {
        match self.surface {
            Surface::Solid(solid, side) => (solid, side),
            Surface::Sprite(quad) => panic!("a ray hit {quad:?}"),
        }
    }
}

pub struct Tracer<'a> {
    pub scene: &'a Scene,
    pub lens: Lens,
    /// The depth at which rays end.
    pub view_distance: f64,
    pub(super) shows_mirrors: bool,
    pub(super) all_solids: &'a [Solid],
    solids: TileCuller<&'a Solid>,
    quads: TileCuller<Quad>,
}

impl<'a> Tracer<'a> {
    /// Takes the scene's solids from the caller, who can keep them from camera to camera.
    pub fn new(
        scene: &'a Scene,
        solids: &'a [Solid],
        camera: &Camera,
        settings: &Settings,
    ) -> Self {
        let lens = Lens::new(camera, settings);
        let boxes = solids.iter().map(|solid| (solid, solid.bounds));
        let quads = quads_of(scene, &lens).into_iter().map(|quad| (quad, quad.bounds()));
        Self {
            scene,
            lens,
            view_distance: settings.view_distance.unwrap_or(f64::INFINITY),
            shows_mirrors: settings.lighting == Lighting::Traced,
            all_solids: solids,
            solids: TileCuller::new(lens, settings.size, boxes),
            quads: TileCuller::new(lens, settings.size, quads),
        }
    }

    /// Returns every hit from near to far, up to and including the first opaque one.
    pub fn trace(&self, at_px: DVec2) -> Vec<Hit<'_>> {
        let opaque = self.nearest_opaque_hit(at_px);
        let max_depth = opaque.map_or(self.view_distance, |hit| hit.depth);
        let mut hits = self.masked_hits(at_px, max_depth);
        hits.extend(opaque);
        hits
    }

    /// Returns the nearest hit that no light passes through.
    pub fn nearest_opaque_hit(&self, at_px: DVec2) -> Option<Hit<'a>> {
        self.nearest_among(at_px, |_, _| true)
    }

    /// Returns the two right answers for a ray. They differ where it only grazes a box, at the eye
    /// and nowhere else, which may count as a hit or not.
    pub fn possible_opaque_hits(&self, at_px: DVec2) -> impl Iterator<Item = Option<Hit<'a>>> {
        let nearest = self.nearest_opaque_hit(at_px);
        let is_entered = |ray: &Ray3, hit: &Hit| {
            hit.depth > 0.0 || hit.solid_and_side().0.bounds.touches(ray.point_at(JUST_PAST_EYE))
        };
        let is_at_eye = nearest.is_some_and(|hit| hit.depth == 0.0);
        [nearest].into_iter().chain(is_at_eye.then(|| self.nearest_among(at_px, is_entered)))
    }

    fn nearest_among(&self, at_px: DVec2, counts: impl Fn(&Ray3, &Hit) -> bool) -> Option<Hit<'a>> {
        let ray = self.lens.ray(at_px);
        let mut nearest = None;
        // At equal depths, the kind of box decides.
        let mut least = (self.view_distance, Kind::Wall);
        for &Candidate { object: solid, min_depth, .. } in self.solids.candidates(at_px) {
            if min_depth > least.0 {
                break;
            }
            if !solid.is_masked
                && let Some(hit) = intersect_solid(&ray, solid)
                && (hit.depth, solid.kind) < least
                && counts(&ray, &hit)
            {
                nearest = Some(hit);
                least = (hit.depth, solid.kind);
            }
        }
        nearest
    }

    /// Returns the hits on sprites and masked solids up to a depth, from near to far.
    fn masked_hits(&self, at_px: DVec2, max_depth: f64) -> Vec<Hit<'_>> {
        let ray = self.lens.ray(at_px);
        let mut hits = Vec::new();
        for candidate in self.quads.candidates(at_px) {
            let quad = candidate.object;
            if let Some((_, uv)) = quad.intersect(&ray) {
                let z = ray.point_at(quad.depth).z;
                hits.push(Hit { depth: quad.depth, z, surface: Surface::Sprite(quad), uv });
            }
        }
        for candidate in self.solids.candidates(at_px) {
            if candidate.object.is_masked {
                hits.extend(intersect_solid(&ray, candidate.object));
            }
        }
        hits.retain(|hit| hit.depth <= max_depth && hit.depth < self.view_distance);
        // The sort is stable, so a sprite at the very depth of a pane hangs in front of it.
        hits.sort_by(|a, b| a.depth.total_cmp(&b.depth));
        hits
    }
}

pub(super) fn intersect_solid<'a>(ray: &Ray3, solid: &'a Solid) -> Option<Hit<'a>> {
    let (depth, side) = solid.bounds.intersect(ray).or_else(|| entry_at_eye(ray, solid))?;
    let point = ray.point_at(depth);
    Some(Hit { depth, z: point.z, surface: Surface::Solid(solid, side), uv: solid.uv(side, point) })
}

/// A pushwall on the move is no part of a cell, so an eye on its west or north side is outside it.
fn entry_at_eye(ray: &Ray3, solid: &Solid) -> Option<(f64, Side)> {
    let size = (solid.bounds.max - solid.bounds.min).truncate();
    let is_moving = solid.kind == Kind::Pushwall && size.min_element() < 1.0;
    let is_entered = |side: &Side| {
        ray.origin[side.axis()] == solid.bounds.plane_of(*side) && ray.direction[side.axis()] > 0.0
    };
    let side = [Side::West, Side::North].into_iter().find(is_entered)?;
    (is_moving && solid.bounds.holds(ray.origin)).then_some((0.0, side))
}
