//! The camera for things that stand in the world.

use glam::{Mat3, Vec2, Vec3, vec2, vec3};

use super::Model;
use super::render::render;
use crate::paint::CELL_TEXELS;
use crate::picture::Picture;

/// Sprites show the slight vertical perspective of a view from this far away.
const EYE_DISTANCE_TEXELS: f32 = 300.0;

/// The canvas of a sprite; the model's origin is at the middle of its bottom edge.
#[derive(Clone, Copy)]
pub struct Stage {
    pub width: usize,
    pub height: usize,
    /// How far the model's foot reaches towards the viewer; that point touches the edge.
    pub foot_texels: f32,
    zoom: f32,
}

impl Stage {
    pub const fn new(width: usize, height: usize, foot_texels: f32) -> Self {
        Self { width, height, foot_texels, zoom: 1.0 }
    }

    /// The same canvas with another [`Picture::zoom`].
    pub const fn zoomed(self, zoom: f32) -> Self {
        Self { zoom, ..self }
    }

    /// Where on the canvas a point of an unturned model appears.
    pub fn project(self, p: Vec3) -> Vec2 {
        let eye_y = CELL_TEXELS / 2.0;
        let y = eye_y
            + (p.y - eye_y) * EYE_DISTANCE_TEXELS / (EYE_DISTANCE_TEXELS + self.foot_texels - p.z);
        vec2(self.width as f32 / 2.0 + p.x, self.height as f32 - y)
    }

    /// Renders the model from the front.
    pub fn render(self, model: &Model) -> Picture {
        self.render_turned(model, 0.0)
    }

    /// Renders the model turned towards screen left; the lights stay with the viewer.
    pub fn render_turned(self, model: &Model, yaw_radians: f32) -> Picture {
        render(
            model,
            [self.width, self.height],
            self.zoom,
            Mat3::from_rotation_y(yaw_radians),
            |at| {
                let target = vec3(
                    at.x - self.width as f32 / 2.0,
                    self.height as f32 - at.y,
                    self.foot_texels,
                );
                let eye = vec3(target.x, CELL_TEXELS / 2.0, self.foot_texels + EYE_DISTANCE_TEXELS);
                (eye, (target - eye).normalize())
            },
        )
    }
}
