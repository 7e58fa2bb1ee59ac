//! Placing sprites and the 2D layer on the frame.

use glam::{DVec2, UVec2};

use super::sight::Sight;
use super::textures::Textures;
use crate::limits;
use crate::math::{ONE_Q28, from_q16, point_in_map_q16, to_q16};
use crate::render::Picture;
use crate::render::plan::{Billboard, Features, Mip, View, pack};
use crate::render::reference::colour::lerp;
use crate::render::reference::colour::{CLEAR, new_veil};
use crate::render::reference::fog::fog_at;
use crate::render::reference::sample::{CEILING, FLOOR, HALF_HEIGHT, class_of, light_at};
use crate::world::lightmap::NEUTRAL_LIGHT;
use crate::world::table::Table;
use crate::world::texture::pack_rgb;
use crate::world::{Scene, Sprite};

/// A sprite nearer than this would be a few texels across the whole frame, and is not drawn.
const NEAREST_SPRITE: f64 = 1.0 / 16.0;

#[derive(Debug, Default)]
pub struct Billboards {
    /// From front to back.
    pub table: Table<Billboard>,
    list: Vec<Billboard>,
    sight: Sight,
    /// The sprites that may be in sight.
    candidates: Vec<usize>,
}

impl Billboards {
    pub fn update(
        &mut self,
        scene: &Scene,
        view: &View,
        features: Features,
        textures: &Textures,
        overlay: &[Picture],
    ) {
        let placer = Placer { scene, view, features, textures };
        self.list.clear();
        let topmost = overlay.iter().rev().filter_map(|picture| placer.picture(picture));
        self.list.extend(topmost.take(limits::OVERLAY_PICTURES));
        let first_sprite = self.list.len();
        self.find_candidates(scene, view);
        let sprites = self.candidates.iter().map(|&index| &scene.level().sprites[index]);
        self.list.extend(sprites.filter_map(|sprite| placer.sprite(sprite)));
        // Ties go by everything else, so that the level's order of sprites never shows.
        self.list[first_sprite..]
            .sort_unstable_by(|a, b| a.depth_q16.cmp(&b.depth_q16).then(a.cmp(b)));
        self.table.replace(&self.list);
    }

    /// Goes by the cells in sight or by the sprites, whichever are fewer.
    fn find_candidates(&mut self, scene: &Scene, view: &View) {
        let count = scene.level().sprites.len();
        self.candidates.clear();
        match self.sight.cells(&scene.grid, view, 4 * count) {
            Some(cells) => self.candidates.extend(scene.sprite_index.near(cells.iter().copied())),
            None => self.candidates.extend(0..count),
        }
        self.candidates.sort_unstable();
        self.candidates.dedup();
    }
}

struct Placer<'a> {
    scene: &'a Scene,
    view: &'a View,
    features: Features,
    textures: &'a Textures,
}

impl Placer<'_> {
    fn picture(&self, picture: &Picture) -> Option<Billboard> {
        let size_px = picture.size.as_dvec2();
        let placed = cut(picture.corner.as_dvec2(), size_px, self.view.frame_size)?;
        let camera = self.view.origin_q16.as_dvec2() / 65536.0;
        let in_hand =
            Sprite { lift: 0.3, scale: 0.3, ..Sprite::new(camera.x, camera.y, picture.texture) };
        Some(Billboard {
            mip: self.textures.mip(picture.texture, picture.frame, self.class(size_px))?,
            fog: picture.fill.map_or(CLEAR, |colour| new_veil(pack_rgb(colour), 0)),
            light: if picture.is_lit && self.features.lights {
                self.light(&in_hand)
            } else {
                placed.light
            },
            ..placed
        })
    }

    fn sprite(&self, sprite: &Sprite) -> Option<Billboard> {
        let view = self.view;
        let forward = view.forward_q28.as_dvec2() / f64::from(ONE_Q28);
        let offset = sprite.position - view.origin_q16.as_dvec2() / 65536.0;
        let depth = offset.dot(forward);
        if !sprite.visible || depth < NEAREST_SPRITE || depth >= from_q16(view.range_q16) {
            return None;
        }
        let texture = &self.scene.level().atlas[sprite.texture];
        let width = sprite.width(&self.scene.level().atlas);
        let px_per_cell = from_q16(view.focal_q16) / depth;
        let centre_px =
            DVec2::new(f64::from(view.cast_width) / 2.0, f64::from(view.horizon_q3) / 8.0);
        let corner = DVec2::new(
            offset.dot(forward.perp()) - width / 2.0,
            from_q16(view.eye_q16) - sprite.lift - sprite.scale,
        );
        let size_px = DVec2::new(width, sprite.scale) * px_per_cell;
        let pane = view.frame_size.with_x(view.scene_width);
        let placed = cut(centre_px + corner * px_per_cell, size_px, pane)?;

        let frame = sprite.frame.unwrap_or_else(|| texture.frame_at(self.scene.tick));
        let picture = seen_from(sprite, -offset, texture.views()) * texture.frames()
            + frame.min(texture.frames() - 1);
        let depth_q16 = to_q16(depth) as u32;
        Some(Billboard {
            mip: self.textures.mip(sprite.texture, picture, self.class(size_px))?,
            depth_q16,
            fog: fog_at(view, depth_q16, 256),
            light: if self.features.lights { self.light(sprite) } else { placed.light },
            ..placed
        })
    }

    fn class(&self, size_px: DVec2) -> u32 {
        let footprint_q16 =
            to_q16(1.0 / size_px.max_element()) as u32 >> u32::from(self.features.smooth);
        if self.features.mips { class_of(self.view, self.features, footprint_q16) } else { 0 }
    }

    /// At the sprite's top, middle and bottom.
    fn light(&self, sprite: &Sprite) -> [u32; 3] {
        let point_q16 = point_in_map_q16(sprite.position, self.view.map_size);
        let word = self.scene.grid.cell_word(point_q16 >> 16);
        let [floor, middle, ceiling] = [FLOOR, HALF_HEIGHT, CEILING]
            .map(|lattice| light_at(&self.scene.lightmap.samples, word, point_q16, lattice));
        [1.0, 0.5, 0.0].map(|part| {
            let height_q9 = ((sprite.lift + part * sprite.scale).clamp(0.0, 1.0) * 512.0) as u32;
            match height_q9.checked_sub(256) {
                None => lerp(floor, middle, height_q9),
                Some(upper_q8) => lerp(middle, ceiling, upper_q8),
            }
        })
    }
}

/// Which of its views a sprite shows to a camera that is `to_camera` from it.
fn seen_from(sprite: &Sprite, to_camera: DVec2, views: u32) -> u32 {
    if views == 1 {
        return 0;
    }
    let turn_deg = sprite.angle_deg - libm::atan2(to_camera.y, to_camera.x).to_degrees();
    ((turn_deg / 45.0).round() as i32).rem_euclid(8) as u32
}

/// A rectangle cut to a pane, as an unlit billboard with no texture yet. `None` if nothing is left.
fn cut(corner_px: DVec2, size_px: DVec2, pane: UVec2) -> Option<Billboard> {
    let (corner_q3, size_q3) = (8.0 * corner_px, 8.0 * size_px);
    // The cast to unsigned clamps at zero.
    let first_q3 = corner_q3.ceil().as_uvec2();
    let end_q3 = (corner_q3 + size_q3).ceil().as_uvec2().min(8 * pane);
    if first_q3.cmpge(end_q3).any() {
        return None;
    }
    // Both round down, so that the last sample stays on the picture.
    let step_q32 = 2f64.powi(32) / size_q3;
    let uv_q32 = ((first_q3.as_dvec2() - corner_q3) * step_q32).as_uvec2();
    Some(Billboard {
        mip: Mip::default(),
        depth_q16: 0,
        columns_q3: pack(UVec2::new(first_q3.x, end_q3.x)),
        rows_q3: pack(UVec2::new(first_q3.y, end_q3.y)),
        u_q32: uv_q32.x,
        u_step_q32: step_q32.x as u32,
        v_q32: uv_q32.y,
        v_step_q32: step_q32.y as u32,
        fog: CLEAR,
        light: [NEUTRAL_LIGHT; 3],
        padding: 0,
    })
}
