//! Signed-distance solids, and ways to move and combine them.

use std::f32::consts::TAU;
use std::rc::Rc;

use glam::{Mat3, Vec3};

use super::Place;

/// A sphere that contains something, so that most rays can skip it.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub centre: Vec3,
    pub radius: f32,
}

impl Bounds {
    pub fn union(self, other: Self) -> Self {
        let apart = self.centre.distance(other.centre);
        let radius =
            ((apart + self.radius + other.radius) / 2.0).max(self.radius).max(other.radius);
        let shift = (radius - self.radius).min(apart);
        Self {
            centre: self.centre + (other.centre - self.centre).normalize_or_zero() * shift,
            radius,
        }
    }

    /// How far along a ray the sphere is entered and left, if it lies ahead.
    pub fn span(self, origin: Vec3, direction: Vec3) -> Option<(f32, f32)> {
        let to_centre = self.centre - origin;
        let nearest = to_centre.dot(direction);
        let chord = self.radius * self.radius - to_centre.length_squared() + nearest * nearest;
        (chord > 0.0 && nearest > -self.radius)
            .then(|| ((nearest - chord.sqrt()).max(0.0), nearest + chord.sqrt()))
    }

    pub fn is_within(self, reach: f32, of: Vec3) -> bool {
        let reach = (reach + self.radius).max(0.0);
        self.centre.distance_squared(of) < reach * reach
    }
}

/// A shape given by the distance to its surface, negative inside.
#[derive(Clone)]
pub struct Solid {
    distance: Rc<dyn Fn(Vec3) -> f32>,
    pub(super) bounds: Bounds,
}

impl Solid {
    /// A solid that lies within `radius` of `centre`.
    pub fn new(centre: Vec3, radius: f32, distance: impl Fn(Vec3) -> f32 + 'static) -> Self {
        Self { distance: Rc::new(distance), bounds: Bounds { centre, radius } }
    }

    pub fn distance(&self, p: Vec3) -> f32 {
        (self.distance)(p)
    }

    pub fn at(self, offset: impl Into<Vec3>) -> Self {
        let offset = offset.into();
        Self::new(self.bounds.centre + offset, self.bounds.radius, move |p| {
            self.distance(p - offset)
        })
    }

    /// Turns anticlockwise about an `axis` through the origin.
    pub fn turned(self, axis: Vec3, turns: f32) -> Self {
        let rotation = Mat3::from_axis_angle(axis, turns * TAU);
        let inverse = rotation.transpose();
        Self::new(rotation * self.bounds.centre, self.bounds.radius, move |p| {
            self.distance(inverse * p)
        })
    }

    /// Stretches away from the origin; a negative factor mirrors.
    pub fn scaled(self, factors: impl Into<Vec3>) -> Self {
        let factors = factors.into();
        let least = factors.abs().min_element();
        let most = factors.abs().max_element();
        Self::new(self.bounds.centre * factors, self.bounds.radius * most, move |p| {
            self.distance(p / factors) * least
        })
    }

    /// Carries the solid from its own space to `place`.
    pub fn placed(self, place: Place) -> Self {
        let inverse = place.inverse();
        let size = place.size();
        Self::new(place.point(self.bounds.centre), self.bounds.radius * size, move |p| {
            self.distance(inverse.point(p)) * size
        })
    }

    /// Keeps the part where `region` is negative.
    pub fn clipped(self, region: impl Fn(Vec3) -> f32 + 'static) -> Self {
        Self::new(self.bounds.centre, self.bounds.radius, move |p| self.distance(p).max(region(p)))
    }

    /// Cuts into the surface by `depth`, which must be positive and change gently.
    pub fn carved(self, depth: impl Fn(Vec3) -> f32 + 'static) -> Self {
        Self::new(self.bounds.centre, self.bounds.radius, move |p| {
            (self.distance(p) + depth(p)) * 0.7
        })
    }

    /// Keeps only a skin of `thickness` under the surface.
    pub fn hollow(self, thickness: f32) -> Self {
        Self::new(self.bounds.centre, self.bounds.radius, move |p| {
            (self.distance(p) + thickness / 2.0).abs() - thickness / 2.0
        })
    }

    /// Joins two solids with a fillet about `softness` wide.
    pub fn blended(self, other: Self, softness: f32) -> Self {
        let bounds = self.bounds.union(other.bounds);
        Self::new(bounds.centre, bounds.radius + softness / 4.0, move |p| {
            let a = self.distance(p);
            let b = other.distance(p);
            let overlap = (1.0 - (a - b).abs() / softness).max(0.0);
            a.min(b) - overlap * overlap * softness / 4.0
        })
    }
}
