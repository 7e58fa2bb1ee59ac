//! Turning a scene's sprites into upright quads that are parallel to the image plane.

use std::f64::consts::TAU;

use gridcast::glam::{DVec2, DVec3};
use gridcast::world::{Scene, Sprite, TextureId};

use super::geometry::{Aabb, Ray3};
use super::solids::ground_z;
use crate::oracle::lens::Lens;

/// The near plane of sprites, in cells: the renderer draws none that is nearer.
const NEAREST_DEPTH: f64 = 1.0 / 16.0;

/// A sprite as one camera sees it.
#[derive(Clone, Copy, Debug)]
pub struct Quad {
    /// The whole quad lies at this one depth.
    pub depth: f64,
    pub texture: TextureId,
    pub view: u32,
    /// With `None`, the texture's animation plays.
    pub frame: Option<u32>,
    top_left: DVec3,
    /// The unit vector along its top edge.
    right: DVec3,
    /// Its width and height, in cells.
    size: DVec2,
}

impl Quad {
    pub fn new(scene: &Scene, sprite: &Sprite, lens: &Lens) -> Self {
        let texture = &scene.level().atlas[sprite.texture];
        let width = sprite.scale * f64::from(texture.width()) / f64::from(texture.height());
        let to_camera = lens.position - sprite.position;

        // View 0 looks at the camera, and each next one is turned 45 degrees to the sprite's right.
        let facing = DVec2::from_angle(sprite.angle_deg.to_radians());
        let alignment = |view: &u32| {
            DVec2::from_angle(f64::from(*view) * TAU / 8.0).rotate(to_camera).dot(facing)
        };
        let view = (0..texture.views()).max_by(|a, b| alignment(a).total_cmp(&alignment(b)));

        let base_z = sprite.z.unwrap_or_else(|| ground_z(scene, sprite.position.as_ivec2()));
        Self {
            depth: -to_camera.dot(lens.forward),
            texture: sprite.texture,
            view: view.unwrap(),
            frame: sprite.frame,
            top_left: (sprite.position - lens.right * width / 2.0)
                .extend(base_z + sprite.lift + sprite.scale),
            right: lens.right.extend(0.0),
            size: DVec2::new(width, sprite.scale),
        }
    }

    pub fn bounds(&self) -> Aabb {
        let bottom_right = self.top_left + self.right * self.size.x - DVec3::Z * self.size.y;
        Aabb { min: self.top_left.min(bottom_right), max: self.top_left.max(bottom_right) }
    }

    /// Returns the depth and the texture coordinates at which a ray passes through the quad.
    pub fn intersect(&self, ray: &Ray3) -> Option<(f64, DVec2)> {
        let normal = self.right.cross(DVec3::Z);
        let depth = (self.top_left - ray.origin).dot(normal) / ray.direction.dot(normal);
        let offset = ray.point_at(depth) - self.top_left;
        let uv = DVec2::new(offset.dot(self.right), -offset.z) / self.size;
        (depth > 0.0 && uv.min_element() >= 0.0 && uv.max_element() < 1.0).then_some((depth, uv))
    }
}

/// Returns a quad for each visible sprite in front of the camera.
pub fn quads_of(scene: &Scene, lens: &Lens) -> Vec<Quad> {
    let visible = scene.level().sprites.iter().filter(|sprite| sprite.visible);
    let quads = visible.map(|sprite| Quad::new(scene, sprite, lens));
    quads.filter(|quad| quad.depth >= NEAREST_DEPTH).collect()
}
