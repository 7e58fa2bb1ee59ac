//! A pinhole camera in `f64`, as the manual describes it.

use gridcast::glam::{DVec2, DVec3};
use gridcast::render::Settings;
use gridcast::world::Camera;

use super::picture::Ray3;

/// Pixel coordinates run from the frame's top left corner, so a pixel's centre is at a half.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    pub position: DVec2,
    pub eye_z: f64,
    pub forward: DVec2,
    pub right: DVec2,
    pub focal_px: f64,
    /// Where the direction of view meets the horizon.
    pub centre_px: DVec2,
}

impl Lens {
    pub fn new(camera: &Camera, settings: &Settings) -> Self {
        let half_px = DVec2::new(settings.size.width().into(), settings.size.height().into()) / 2.0;
        let focal_for = |fov_deg: f64| half_px.x / (fov_deg / 2.0).to_radians().tan();
        // The default is 90 degrees at 16:9, widened with the frame up to the limit of 150 degrees.
        let focal_px =
            settings.fov_deg.map_or((half_px.y * 16.0 / 9.0).max(focal_for(150.0)), focal_for);
        let (sin, cos) = camera.angle_deg.to_radians().sin_cos();
        Self {
            position: camera.position,
            eye_z: camera.floor_height + camera.eye_height,
            forward: DVec2::new(cos, sin),
            right: DVec2::new(-sin, cos),
            focal_px,
            centre_px: half_px + DVec2::Y * focal_px * camera.pitch_deg.to_radians().tan(),
        }
    }

    /// Returns how far a column's rays go on the map for each cell of depth.
    pub fn direction(&self, x_px: f64) -> DVec2 {
        self.forward + self.right * (x_px - self.centre_px.x) / self.focal_px
    }

    /// Returns how far a row's rays climb for each cell of depth.
    pub fn slope(&self, y_px: f64) -> f64 {
        (self.centre_px.y - y_px) / self.focal_px
    }

    pub fn eye(&self) -> DVec3 {
        self.position.extend(self.eye_z)
    }

    /// Returns the 3D ray through a point on the frame.
    pub fn ray(&self, at_px: DVec2) -> Ray3 {
        Ray3 { origin: self.eye(), direction: self.direction(at_px.x).extend(self.slope(at_px.y)) }
    }

    /// Returns where a point of the world appears, in pixels.
    pub fn project(&self, point: DVec3) -> DVec2 {
        let offset = point.truncate() - self.position;
        let aside = DVec2::new(offset.dot(self.right), self.eye_z - point.z);
        self.centre_px + aside * self.focal_px / offset.dot(self.forward)
    }
}

pub fn centre_of(x: u32, y: u32) -> DVec2 {
    DVec2::new(x.into(), y.into()) + 0.5
}
