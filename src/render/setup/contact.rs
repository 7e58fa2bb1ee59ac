//! Contact shadows: a soft dark disc on the floor under each sprite, so that it is seen to stand there.
//!
//! A disc is drawn as two billboards, so the painters need nothing new for it. Its far half lies
//! just behind the sprite. Its near half has the depth of its own front edge, so that the floor
//! under it does not hide it.

use glam::{DVec2, UVec2};

use super::billboards::{NEAR_PLANE, Placement, Projector};
use crate::math::{point_in_map_q16, to_q16};
use crate::render::common::colour::OPAQUE;
use crate::render::plan::{Billboard, Mip, pack};
use crate::world::solids::gap_at;
use crate::world::{Face, Sprite};

/// The texels along a side of the disc's picture, which comes first in every atlas.
pub const DISC_SIDE: u32 = 128;
/// The disc's opacity in its middle.
const DARKEST: f64 = 0.6;
/// Its radius is this part of the sprite's width, up to a number of cells.
const RADIUS_PER_WIDTH: f64 = 0.4;
const LARGEST_RADIUS: f64 = 0.6;
/// A sprite whose bottom edge is more cells than this above the floor does not touch it.
const HIGHEST_LIFT: f64 = 0.1;

/// The texels of the disc's picture, row by row.
pub fn disc_texels() -> Vec<u32> {
    let texel = |index: u32| {
        let at = (UVec2::new(index % DISC_SIDE, index / DISC_SIDE).as_dvec2() + 0.5)
            / f64::from(DISC_SIDE);
        let within = (1.0 - (2.0 * at - 1.0).length_squared()).max(0.0);
        ((f64::from(OPAQUE) * DARKEST * within * within).round() as u32) << 24
    };
    (0..DISC_SIDE * DISC_SIDE).map(texel).collect()
}

impl Projector<'_> {
    /// The far half and the near half of a sprite's contact shadow, as far as they are in view.
    pub(super) fn contact_shadow(&self, sprite: &Sprite, at: &Placement) -> [Option<Billboard>; 2] {
        let Some(radius) = self.contact_radius(sprite, at) else { return [None; 2] };
        let half = |index: u32, [far, near]: [f64; 2], depth: f64| {
            let y_px = |depth: f64| self.to_px(DVec2::new(0.0, at.below_eye), depth).y;
            let [left_px, right_px] =
                [-radius, radius].map(|it| self.to_px(DVec2::new(at.right + it, 0.0), at.depth).x);
            let corner_px = DVec2::new(left_px, y_px(far));
            let size = UVec2::new(DISC_SIDE, DISC_SIDE / 2);
            let mip = Mip { base: index * size.element_product(), size: pack(size) };
            let billboard =
                self.in_scene(corner_px, DVec2::new(right_px, y_px(near)) - corner_px, depth)?;
            Some(Billboard { mip, ..billboard })
        };
        let front = (at.depth - radius).max(NEAR_PLANE);
        [
            half(0, [at.depth + radius, at.depth], at.depth + 1.0 / 1024.0),
            half(1, [at.depth, front], front),
        ]
    }

    /// The radius of the disc, which stops short of any ledge. A sprite that stands on nothing, or
    /// on a floor that is seen from below, has none.
    fn contact_radius(&self, sprite: &Sprite, at: &Placement) -> Option<f64> {
        let grid = &self.scene.grid;
        let base_q16 = to_q16(self.scene.base_of(sprite));
        let has_floor = |point: DVec2| {
            let cell = point_in_map_q16(point, grid.size) >> 16;
            point.floor().as_ivec2() == cell
                && gap_at(grid.bare_list(cell), base_q16).floor_q16 >= base_q16
        };
        let hangs = sprite.lift > HIGHEST_LIFT || !self.textures.reaches_its_foot(sprite.texture);
        if at.below_eye <= 0.0 || hangs || !has_floor(sprite.position) {
            return None;
        }
        let width = sprite.width(&self.scene.level().atlas);
        let widest = (RADIUS_PER_WIDTH * width).min(LARGEST_RADIUS);
        let from_middle = sprite.position.fract() - 0.5;
        let steps = Face::ALL.into_iter().map(|face| face.inward().as_dvec2());
        let ledges = steps.filter(|&step| !has_floor(sprite.position + step));
        Some(ledges.map(|step| 0.5 - from_middle.dot(step)).fold(widest, f64::min))
    }
}
