//! Projecting sprites and overlay quads into billboards: clipped rectangles of the frame, each with
//! its mip, light and fog, sorted from front to back.

use std::cmp::Ordering;

use glam::{DVec2, UVec2};

use super::Overlay;
use super::lightmap::Lightmap;
use super::textures::PackedAtlas;
use super::visibility::VisibleCells;
use crate::limits;
use crate::math::{ONE_Q16, ONE_Q28, from_q16, point_from_q16, to_q16};
use crate::render::Picture;
use crate::render::common::colour::{TRANSPARENT, premultiplied};
use crate::render::common::edges::edge_q3;
use crate::render::common::fog::fog_at;
use crate::render::common::ids::{NO_ID, sprite_id};
use crate::render::common::sample::lod_of;
use crate::render::plan::{Billboard, Features, Mip, View, pack};
use crate::world::light_tiles::NEUTRAL_LIGHT;
use crate::world::solids::gap_at;
use crate::world::texture::pack_rgb;
use crate::world::tracked::TrackedVec;
use crate::world::{Scene, Sprite};

/// The near plane, in cells. A nearer sprite would be a few texels across the whole frame.
pub const NEAR_PLANE: f64 = 1.0 / 16.0;
/// Culling gives up once it has met this many cells for each sprite of the level, since projecting
/// them all is then the cheaper way.
const CELLS_PER_SPRITE: usize = 4;
/// Fewer sprites than this are all projected sooner than culling gets under way.
const FEWEST_CULLED_SPRITES: usize = 8;
/// A lit overlay quad, such as a weapon in hand, is lit like a sprite at the camera that is this
/// tall and this far above the floor, in cells.
const HAND_HEIGHT: f64 = 0.3;
/// Only the nearest so many halves of contact shadows are drawn.
const MAX_SHADOW_HALVES: usize = 512;
pub const MAX_BILLBOARDS: usize = limits::OVERLAY_PICTURES + limits::SPRITES + MAX_SHADOW_HALVES;

#[derive(Debug, Default)]
pub struct Billboards {
    /// The overlay from its topmost quad down, and then the sprites from near to far.
    pub sorted: TrackedVec<Billboard>,
    // The rest are scratch space, kept so that a frame allocates nothing.
    list: Vec<Billboard>,
    shadows: Vec<Billboard>,
    visible_cells: VisibleCells,
    /// The indices of the sprites that culling has left.
    candidates: Vec<usize>,
}

impl Billboards {
    pub fn update(&mut self, projector: &Projector, overlay: Overlay) {
        let level = projector.scene.level();
        // An overlay's own textures are packed after the level's.
        let first_texture = if overlay.atlas.is_some() { level.atlas.iter().len() } else { 0 };
        let texture_count = overlay.atlas.unwrap_or(&level.atlas).iter().len();
        let topmost_first = (overlay.pictures.iter().rev())
            .filter(|picture| (picture.texture.0 as usize) < texture_count)
            .filter_map(|picture| projector.picture(picture, first_texture));
        self.list.clear();
        self.list.extend(topmost_first.take(limits::OVERLAY_PICTURES));

        let first_sprite = self.list.len();
        self.cull(projector.scene, projector.view);
        let has_shadows =
            projector.features.lights && level.has_lightmap() && level.atmosphere.occlusion > 0.0;
        for &index in &self.candidates {
            let sprite = &level.sprites[index];
            let Some(placement) = projector.place(sprite) else { continue };
            let billboard = projector.sprite(sprite, &placement);
            self.list.extend(billboard.map(|it| Billboard { id: sprite_id(index), ..it }));
            if has_shadows {
                self.shadows
                    .extend(projector.contact_shadow(sprite, &placement).into_iter().flatten());
            }
        }
        if self.shadows.len() > MAX_SHADOW_HALVES {
            self.shadows.select_nth_unstable_by(MAX_SHADOW_HALVES, front_to_back);
        }
        self.list.extend(self.shadows.drain(..).take(MAX_SHADOW_HALVES));
        self.list[first_sprite..].sort_unstable_by(front_to_back);
        self.sorted.replace(&self.list);
    }

    /// Finds the sprites in the visible cells, or takes all if that is quicker.
    fn cull(&mut self, scene: &Scene, view: &View) {
        let count = scene.level().sprites.len();
        self.candidates.clear();
        let most_cells = (count >= FEWEST_CULLED_SPRITES).then_some(CELLS_PER_SPRITE * count);
        match most_cells.and_then(|most| self.visible_cells.find(scene, view, most)) {
            Some(cells) => self.candidates.extend(scene.sprite_index.near(cells.iter().copied())),
            None => self.candidates.extend(0..count),
        }
        self.candidates.sort_unstable();
        self.candidates.dedup();
    }
}

/// Ties in depth go by all other fields, so that the level's order of sprites never shows.
fn front_to_back(a: &Billboard, b: &Billboard) -> Ordering {
    a.depth_q16.cmp(&b.depth_q16).then(a.cmp(b))
}

/// Where a sprite stands, in cells from the eye.
pub struct Placement {
    pub depth: f64,
    pub right: f64,
    /// How far below the eye the surface is that it stands on.
    pub below_eye: f64,
}

/// What it takes to make the billboards of one frame.
pub struct Projector<'a> {
    pub scene: &'a Scene,
    pub view: &'a View,
    pub features: Features,
    pub textures: &'a PackedAtlas,
    pub lightmap: &'a Lightmap,
    /// The overlay is clipped to the whole frame.
    pub frame_px: UVec2,
    /// Sprites are clipped to this many pixels at its left, which the map does not cover.
    pub scene_width: u32,
}

impl Projector<'_> {
    fn picture(&self, picture: &Picture, first_texture: usize) -> Option<Billboard> {
        let size_px = picture.size.as_dvec2();
        let mut billboard = clip(picture.corner.as_dvec2(), size_px, self.frame_px)?;
        let texture = first_texture + picture.texture.0 as usize;
        billboard.mip = self.mip(texture, picture.frame, size_px)?;
        if let Some(colour) = picture.fill {
            // Opaque fog replaces the texels' colour, and leaves their opacity.
            billboard.fog = premultiplied(pack_rgb(colour), 0);
        }
        if picture.is_lit && self.features.lights {
            let camera = point_from_q16(self.view.origin_q16);
            billboard.light = self.lightmap.upright(
                &self.scene.grid,
                camera,
                self.feet_z(),
                HAND_HEIGHT,
                HAND_HEIGHT,
            );
        }
        Some(billboard)
    }

    /// Returns `None` for a sprite that is not drawn, or is too near or too far.
    fn place(&self, sprite: &Sprite) -> Option<Placement> {
        let view = self.view;
        let forward = view.forward_q28.as_dvec2() / f64::from(ONE_Q28);
        let offset = sprite.position - point_from_q16(view.origin_q16);
        let depth = offset.dot(forward);
        (sprite.visible && (NEAR_PLANE..from_q16(view.range_q16)).contains(&depth)).then(|| {
            Placement {
                depth,
                right: offset.dot(forward.perp()),
                below_eye: from_q16(view.eye_z_q16) - self.scene.base_of(sprite),
            }
        })
    }

    /// A sprite faces the camera plane, so it has one depth and projects to an upright rectangle.
    fn sprite(&self, sprite: &Sprite, at: &Placement) -> Option<Billboard> {
        let Self { scene, view, .. } = *self;
        let atlas = &scene.level().atlas;
        let width = sprite.width(atlas);
        let corner = DVec2::new(at.right - width / 2.0, at.below_eye - sprite.lift - sprite.scale);
        let size_px = DVec2::new(width, sprite.scale) * (from_q16(view.focal_q16) / at.depth);
        let mut billboard = self.in_scene(self.to_px(corner, at.depth), size_px, at.depth)?;

        let texture = &atlas[sprite.texture];
        let to_camera = point_from_q16(view.origin_q16) - sprite.position;
        let picture = rotation_index(sprite, to_camera, texture.views()) * texture.frames()
            + sprite.frame_at(texture, scene.tick);
        billboard.mip = self.mip(sprite.texture.0 as usize, picture, size_px)?;
        if self.features.lights {
            let Sprite { position, lift, scale, .. } = *sprite;
            billboard.light =
                self.lightmap.upright(&scene.grid, position, scene.base_of(sprite), lift, scale);
        }
        Some(billboard)
    }

    /// Projects a point that is so many cells to the right of the eye and below it.
    pub(super) fn to_px(&self, point: DVec2, depth: f64) -> DVec2 {
        let View { viewport_px, horizon_q3, focal_q16, .. } = *self.view;
        let centre_px = DVec2::new(f64::from(viewport_px.x) / 2.0, f64::from(horizon_q3) / 8.0);
        centre_px + point * (from_q16(focal_q16) / depth)
    }

    /// Clips a rectangle at a depth to the camera's picture, and gives it the fog there.
    pub(super) fn in_scene(
        &self,
        corner_px: DVec2,
        size_px: DVec2,
        depth: f64,
    ) -> Option<Billboard> {
        let billboard = clip(corner_px, size_px, self.frame_px.with_x(self.scene_width))?;
        let depth_q16 = to_q16(depth) as u32;
        let storey_q3 = [ONE_Q16, 0].map(|z_q16| edge_q3(self.view, z_q16, depth_q16));
        let fog = fog_at(self.view, depth_q16, 256);
        Some(Billboard { depth_q16, fog, storey_rows_q3: pack(storey_q3.into()), ..billboard })
    }

    /// The mip level of a picture that is drawn at a size. Flat shading leaves billboards their
    /// textures, since a mean colour has no outline.
    fn mip(&self, texture: usize, picture: u32, size_px: DVec2) -> Option<Mip> {
        let footprint_q16 =
            to_q16(1.0 / size_px.max_element()) as u32 >> u32::from(self.features.smooth);
        let lod =
            if self.features.mips { lod_of(self.view, self.features, footprint_q16) } else { 0 };
        Some(self.textures.lods(texture, picture)?[lod as usize])
    }

    /// The height of the floor under the eye, or if that is far below, of a body that falls.
    fn feet_z(&self) -> f64 {
        let View { origin_q16, eye_z_q16, .. } = *self.view;
        let gap = gap_at(self.scene.grid.bare_list(origin_q16 >> 16), eye_z_q16);
        from_q16(gap.floor_q16.max(eye_z_q16 - ONE_Q16))
    }
}

/// Which of its eight rotations a sprite shows to a camera that is `to_camera` from it.
fn rotation_index(sprite: &Sprite, to_camera: DVec2, views: u32) -> u32 {
    if views == 1 {
        return 0;
    }
    let turn_deg = sprite.angle_deg - libm::atan2(to_camera.y, to_camera.x).to_degrees();
    ((turn_deg / 45.0).round() as i32).rem_euclid(8) as u32
}

/// Clips a rectangle to the pixels from the origin to `bounds_px`, and returns it as an unlit
/// billboard with no texture yet, or `None` if nothing is left.
fn clip(corner_px: DVec2, size_px: DVec2, bounds_px: UVec2) -> Option<Billboard> {
    let corner_q3 = 8.0 * corner_px;
    let size_q3 = 8.0 * size_px;
    // The cast to unsigned clamps at zero.
    let first_q3 = corner_q3.ceil().as_uvec2();
    let end_q3 = (corner_q3 + size_q3).ceil().as_uvec2().min(8 * bounds_px);
    if first_q3.cmpge(end_q3).any() {
        return None;
    }
    // The coordinates and their steps both round down, so that the last sample stays on the picture.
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
        fog: TRANSPARENT,
        light: [NEUTRAL_LIGHT; 3],
        storey_rows_q3: pack(UVec2::new(0, 8 * bounds_px.y)),
        id: NO_ID,
    })
}
