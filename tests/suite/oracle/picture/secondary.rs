//! Rays that start on a surface: reflections and shadow rays. Each is tried on every box and sprite.

use gridcast::glam::{DVec2, DVec3};

use super::geometry::{Ray3, Z};
use super::quads::Quad;
use super::shading::texel_of;
use super::tracer::{Hit, Surface, Tracer, intersect_solid};
use crate::oracle::lens::Lens;

/// A ray starts this many cells off its surface.
const BIAS: f64 = 1e-6;
/// A sprite that is this near to a light, in cells, casts no shadow from it.
const HOLDS_LIGHT: f64 = 5.0 / 16.0;

impl<'a> Tracer<'a> {
    /// Returns the point just in front of a hit on a solid, and the normal there.
    pub fn surface_of(&self, at_px: DVec2, hit: &Hit) -> (DVec3, DVec3) {
        let ray = self.lens.ray(at_px);
        let axis = hit.solid_and_side().1.axis();
        let normal = DVec3::AXES[axis] * -ray.direction[axis].signum();
        (ray.point_at(hit.depth) + normal * BIAS, normal)
    }

    /// Returns the hits of a pixel's ray after a mirror has reflected it, and its new direction.
    pub fn reflect(&self, at_px: DVec2, mirror: &Hit) -> (Vec<Hit<'a>>, DVec3) {
        let (origin, normal) = self.surface_of(at_px, mirror);
        let ray = Ray3 { origin, direction: self.lens.ray(at_px).direction.reflect(normal) };
        // Sprites turn to the camera's mirror image.
        let forward = self.lens.forward.extend(0.0).reflect(normal).truncate();
        let position = ray.point_at(-mirror.depth).truncate();
        let lens = Lens { position, forward, right: forward.perp(), ..self.lens };
        let mut hits = self.hits_along(&ray, &lens, |_| true);
        hits.iter_mut().for_each(|hit| hit.depth += mirror.depth);
        (hits, ray.direction)
    }

    /// Returns the first thing that is not transparent between a point and a light.
    pub fn occluder(&self, origin: DVec3, light: DVec3) -> Option<Hit<'a>> {
        let ray = Ray3 { origin, direction: light - origin };
        // Sprites turn to the light.
        let forward = -ray.direction.truncate().normalize();
        let lens = Lens { position: light.truncate(), forward, right: forward.perp(), ..self.lens };
        let hits = self.hits_along(&ray, &lens, |quad| quad.depth > HOLDS_LIGHT);
        hits.into_iter().find(|hit| hit.depth < 1.0 && texel_of(self, hit)[3] > 0)
    }

    /// Returns every hit within the map from near to far, up to and including the first opaque one.
    fn hits_along(&self, ray: &Ray3, lens: &Lens, counts: impl Fn(&Quad) -> bool) -> Vec<Hit<'a>> {
        let level = self.scene.level();
        let sprites = level.sprites.iter().filter(|sprite| sprite.visible);
        let quads = sprites.map(|sprite| Quad::new(self.scene, sprite, lens)).filter(counts);
        let on_quads = quads.filter_map(|quad| {
            let (depth, uv) = quad.intersect(ray)?;
            let point = ray.point_at(depth);
            level.tile(point.truncate().floor().as_ivec2())?;
            Some(Hit { depth, z: point[Z], surface: Surface::Sprite(quad), uv })
        });
        let on_solids = self.all_solids.iter().filter_map(|solid| intersect_solid(ray, solid));
        let mut hits: Vec<Hit> = on_quads.chain(on_solids).collect();
        let solid_of = |hit: &Hit<'a>| match hit.surface {
            Surface::Solid(solid, _) => Some(solid),
            Surface::Sprite(_) => None,
        };
        // At equal depths, the kind of box decides.
        let kind_of = |hit: &Hit<'a>| solid_of(hit).map(|solid| solid.kind);
        hits.sort_by(|a, b| a.depth.total_cmp(&b.depth).then(kind_of(a).cmp(&kind_of(b))));
        let opaque = hits.iter().position(|hit| solid_of(hit).is_some_and(|it| !it.is_masked));
        hits.truncate(opaque.map_or(usize::MAX, |index| index + 1));
        hits
    }
}
