//! A model's parts, and the queries that rendering makes of them.

use glam::Vec3;

use super::material::IRON;
use super::solid::Bounds;
use super::{Material, Place, Solid};

/// Parts added one after another tend to be close, so runs of them share their bounds.
const PARTS_PER_CLUSTER: usize = 16;
const CONTACT_TEXELS: f32 = 0.04;
const MAX_STEPS: usize = 80;

pub(super) struct Part {
    pub solid: Solid,
    pub paint: Box<dyn Fn(Vec3) -> Material>,
}

/// Painted solids.
#[derive(Default)]
pub struct Model {
    clusters: Vec<(Bounds, Vec<Part>)>,
}

impl Model {
    pub fn add(&mut self, material: Material, solid: Solid) {
        self.add_painted(solid, move |_| material);
    }

    /// Adds a solid and its mirror image on the other side of x = 0.
    pub fn add_pair(&mut self, material: Material, solid: Solid) {
        self.add(material, solid.clone().scaled([-1.0, 1.0, 1.0]));
        self.add(material, solid);
    }

    /// Adds `count` copies, evenly turned around the y axis.
    pub fn add_around(&mut self, count: u32, material: Material, solid: Solid) {
        for copy in 0..count {
            self.add(material, solid.clone().turned(Vec3::Y, copy as f32 / count as f32));
        }
    }

    /// Adds a solid whose material depends on the place in the model.
    pub fn add_painted(&mut self, solid: Solid, paint: impl Fn(Vec3) -> Material + 'static) {
        let part = Part { solid, paint: Box::new(paint) };
        match self.clusters.last_mut() {
            Some((bounds, parts)) if parts.len() < PARTS_PER_CLUSTER => {
                *bounds = bounds.union(part.solid.bounds);
                parts.push(part);
            }
            _ => self.clusters.push((part.solid.bounds, vec![part])),
        }
    }

    /// Adds whatever `build` makes in a space of its own, paint and all, at `place`.
    pub fn attach(&mut self, place: Place, build: impl FnOnce(&mut Self)) {
        let mut piece = Self::default();
        build(&mut piece);
        let inverse = place.inverse();
        for Part { solid, paint } in piece.into_parts() {
            self.add_painted(solid.placed(place), move |p| paint(inverse.point(p)));
        }
    }

    /// The same model with all its lights out.
    pub fn extinguished(self) -> Self {
        let mut dark = Self::default();
        for Part { solid, paint } in self.into_parts() {
            dark.add_painted(solid, move |p| match paint(p) {
                lit if lit.glow > 0.0 => IRON.lightened(-0.3),
                unlit => unlit.lightened(-0.06),
            });
        }
        dark
    }

    /// The same model without what has sunk below the floor.
    pub fn grounded(self) -> Self {
        let mut above = Self::default();
        for Part { solid, paint } in self.into_parts() {
            above.add_painted(solid.clipped(|p| -p.y), paint);
        }
        above
    }

    fn into_parts(self) -> impl Iterator<Item = Part> {
        self.clusters.into_iter().flat_map(|(_, parts)| parts)
    }

    /// The first part along a ray, and where it is hit.
    pub(super) fn trace(&self, origin: Vec3, direction: Vec3) -> Option<(&Part, Vec3)> {
        let mut first = None;
        let mut nearest = f32::MAX;
        for (bounds, parts) in &self.clusters {
            if bounds.span(origin, direction).is_none() {
                continue;
            }
            for part in parts {
                if let Some(range) = march(&part.solid, origin, direction, nearest) {
                    (first, nearest) = (Some(part), range);
                }
            }
        }
        first.map(|part| (part, origin + direction * nearest))
    }

    /// The distance from `p` to the nearest surface, up to `limit`.
    pub(super) fn clearance(&self, p: Vec3, mut limit: f32) -> f32 {
        for (bounds, parts) in &self.clusters {
            if !bounds.is_within(limit, p) {
                continue;
            }
            for part in parts {
                if part.solid.bounds.is_within(limit, p) {
                    limit = limit.min(part.solid.distance(p));
                }
            }
        }
        limit
    }
}

/// How far along a ray `solid` is hit, if that is nearer than `limit`.
fn march(solid: &Solid, origin: Vec3, direction: Vec3, limit: f32) -> Option<f32> {
    let (mut range, exit) = solid.bounds.span(origin, direction)?;
    for _ in 0..MAX_STEPS {
        if range > exit.min(limit) {
            return None;
        }
        let distance = solid.distance(origin + direction * range);
        if distance < CONTACT_TEXELS {
            return Some(range);
        }
        // The least step gets rays past surfaces that they only graze.
        range += distance.max(0.1);
    }
    None
}
