//! Positions with an attitude, for hanging one piece of a model on another.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec3};

/// Where a piece's own space lies. Each step of a chain acts in the space of the step before.
#[derive(Clone, Copy)]
pub struct Place(Affine3A);

impl Place {
    pub fn at(origin: impl Into<Vec3>) -> Self {
        Self(Affine3A::from_translation(origin.into()))
    }

    /// At `from`, with z pointing at `to` and y as near to `up` as that allows.
    pub fn aimed(from: Vec3, to: Vec3, up: Vec3) -> Self {
        let z = (to - from).normalize();
        let x = up.cross(z).normalize();
        Self(Affine3A::from_cols(x.into(), z.cross(x).into(), z.into(), from.into()))
    }

    pub fn shifted(self, offset: impl Into<Vec3>) -> Self {
        Self(self.0 * Affine3A::from_translation(offset.into()))
    }

    /// Tips the top forwards.
    pub fn pitched(self, turns: f32) -> Self {
        Self(self.0 * Affine3A::from_rotation_x(turns * TAU))
    }

    /// Swings the front towards +x.
    pub fn yawed(self, turns: f32) -> Self {
        Self(self.0 * Affine3A::from_rotation_y(turns * TAU))
    }

    /// Tips the top towards -x.
    pub fn rolled(self, turns: f32) -> Self {
        Self(self.0 * Affine3A::from_rotation_z(turns * TAU))
    }

    pub fn sized(self, factor: f32) -> Self {
        Self(self.0 * Affine3A::from_scale(Vec3::splat(factor)))
    }

    pub fn mirrored(self) -> Self {
        Self(self.0 * Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0)))
    }

    /// The same attitude at another `origin` in the outer space.
    pub fn moved_to(self, origin: Vec3) -> Self {
        Self(Affine3A { translation: origin.into(), ..self.0 })
    }

    /// Where a `local` point lies in the outer space.
    pub fn point(self, local: impl Into<Vec3>) -> Vec3 {
        self.0.transform_point3(local.into())
    }

    /// Where a `local` direction points in the outer space.
    pub fn direction(self, local: impl Into<Vec3>) -> Vec3 {
        self.0.transform_vector3(local.into())
    }

    pub(super) fn inverse(self) -> Self {
        Self(self.0.inverse())
    }

    pub(super) fn size(self) -> f32 {
        self.direction(Vec3::X).length()
    }
}
