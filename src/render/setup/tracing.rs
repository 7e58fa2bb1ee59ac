//! Preparing traced light: the lights and sprites around the camera, binned by the cells that they
//! can touch.

use std::f64::consts::TAU;

use glam::{DVec2, IVec2, UVec2};

use super::bins::{Extent, sort_into_bins};
use super::lightmap::{Lightmap, colour_q8, light_colour_q8, source_q16};
use super::textures::PackedAtlas;
use crate::math::{from_q16, point_from_q16, point_to_q16, to_q16};
use crate::render::common::sample::lod_of;
use crate::render::plan::{Features, View, pack};
use crate::render::tracing::{
    Cutout, MAX_LIST_ENTRIES, PointLight, Tracing, TracingTables, WINDOW_CELLS,
};
use crate::world::{Light, Scene, Sprite, Texture};

/// A wider sprite than this, in cells, is a backdrop. It casts no shadow and has no reflection.
const WIDEST_CUTOUT: f64 = 16.0;

/// What it takes to prepare the rays of one frame.
pub struct TracingSetup<'a> {
    pub scene: &'a Scene,
    pub view: &'a View,
    pub features: Features,
    pub textures: &'a PackedAtlas,
    pub lightmap: &'a Lightmap,
}

/// A square of the map, as its middle and half of its side, in cells.
type Square = (DVec2, f64);

impl TracingSetup<'_> {
    pub fn update(&self, tables: &mut TracingTables) -> Tracing {
        let (scene, level) = (self.scene, self.scene.level());
        let camera = point_from_q16(self.view.origin_q16);
        let finishes: Vec<u32> = level.atlas.iter().map(|(_, texture)| finish(texture)).collect();
        tables.finishes.replace(&finishes);

        let is_cutout = |it: &&Sprite| it.visible && it.width(&level.atlas) <= WIDEST_CUTOUT;
        let sprites: Vec<&Sprite> = level.sprites.iter().filter(is_cutout).collect();
        let lights: Vec<&Light> = level.lights.iter().chain(scene.flashes()).collect();
        let sprite_squares: Vec<Square> =
            sprites.iter().map(|it| (it.position, it.width(&level.atlas) / 2.0)).collect();
        let light_squares: Vec<Square> = lights.iter().map(|it| (it.position, it.radius)).collect();
        let window = Window::fitting(scene, camera, [&sprite_squares, &light_squares]);

        let (listed, lists) = window.bin(&light_squares);
        let point_light = |index: usize| PointLight {
            position_q16: source_q16(scene, lights[index]),
            radius_q16: to_q16(lights[index].radius) as u32,
            colour_q8: light_colour_q8(lights[index], index, scene),
            padding: 0,
        };
        tables.point_lights.replace(&Vec::from_iter(listed.into_iter().map(point_light)));
        tables.light_lists.replace(&lists);
        let (listed, lists) = window.bin(&sprite_squares);
        tables.cutouts.replace(&Vec::from_iter(listed.iter().map(|&it| self.cutout(sprites[it]))));
        tables.cutout_lists.replace(&lists);

        let sun = level.atmosphere.sun;
        let sky = level.atmosphere.sky.map(|id| &level.atlas[id]);
        let sky_radius = sky.map_or(0.0, |it| f64::from(it.width()) / f64::from(it.height()) / TAU);
        Tracing {
            to_sun_q15: (sun.map(|it| it.direction()).unwrap_or_default() * 32768.0)
                .round()
                .as_ivec3(),
            top_q16: tables.cutouts.iter().map(|it| it.top_q16).fold(scene.grid.top_q16, i32::max),
            sun_colour_q8: sun.map(|it| colour_q8(it.colour, it.intensity)).unwrap_or_default(),
            sky_radius_q16: to_q16(sky_radius),
            window_corner: window.corner,
            window_size: window.size,
            tick: scene.tick,
            has_indirect_lightmap: scene.light_tiles.covers_map.into(),
            padding: [0; 2],
        }
    }

    fn cutout(&self, sprite: &Sprite) -> Cutout {
        let atlas = &self.scene.level().atlas;
        let texture = &atlas[sprite.texture];
        let width = sprite.width(atlas);
        let [width_q16, height_q16] = [width, sprite.scale].map(|it| to_q16(it).max(1) as u32);

        // Its shadow or its reflection may be nearer to the camera than it is, so it takes a mip
        // level that is twice as fine as its billboard's.
        let distance = sprite.position.distance(point_from_q16(self.view.origin_q16));
        let size_px = width.max(sprite.scale) * from_q16(self.view.focal_q16) / distance;
        let lod = lod_of(self.view, self.features, to_q16(0.5 / size_px) as u32);
        let mip_in_view = |view: u32| {
            let picture = view * texture.frames() + sprite.frame_at(texture, self.scene.tick);
            let lods = self.textures.lods(sprite.texture.0 as usize, picture);
            lods.expect("the level's textures have been packed")[lod as usize]
        };
        let base = self.scene.base_of(sprite);
        Cutout {
            centre_q16: point_to_q16(sprite.position),
            top_q16: to_q16(base + sprite.lift + sprite.scale),
            height_q16,
            width_q16,
            u_per_cell_q16: u32::MAX / width_q16,
            v_per_cell_q16: u32::MAX / height_q16,
            angle_q16: to_q16(sprite.angle_deg / 360.0) as u32 & 0xffff,
            mip: mip_in_view(0),
            view_texels: mip_in_view(1 % texture.views()).base - mip_in_view(0).base,
            padding: 0,
            light: self.lightmap.upright(
                &self.scene.grid,
                sprite.position,
                base,
                sprite.lift,
                sprite.scale,
            ),
            more_padding: 0,
        }
    }
}

fn finish(texture: &Texture) -> u32 {
    pack((UVec2::new(texture.traits.reflect_q16, texture.traits.ripple_q16) + 256) >> 9)
}

/// The cells around the camera that have lists.
struct Window {
    corner: IVec2,
    size: UVec2,
}

impl Window {
    /// The largest window around the camera in which each kind of square has room for its lists.
    fn fitting(scene: &Scene, camera: DVec2, kinds: [&[Square]; 2]) -> Self {
        let map_size = scene.grid.size;
        let windows = (0..=WINDOW_CELLS.ilog2()).rev().map(|shift| {
            let size = map_size.min(UVec2::splat(1 << shift));
            let corner = camera.as_ivec2() - size.as_ivec2() / 2;
            Self { corner: corner.clamp(IVec2::ZERO, (map_size - size).as_ivec2()), size }
        });
        let has_room = |window: &Self| {
            let entries = |squares: &[Square]| -> usize {
                squares.iter().filter_map(|it| window.extent(it)).map(Extent::area).sum()
            };
            kinds.iter().all(|squares| entries(squares) <= MAX_LIST_ENTRIES)
        };
        windows.into_iter().find(has_room).expect("one cell has room for all lights and sprites")
    }

    /// Returns the indices of the squares that touch the window, and the lists of their places among those.
    fn bin(&self, squares: &[Square]) -> (Vec<usize>, Vec<u32>) {
        let touching = (0..).zip(squares).filter_map(|(index, it)| Some((index, self.extent(it)?)));
        let (indices, extents): (Vec<usize>, Vec<Extent>) = touching.unzip();
        let mut lists = Vec::new();
        sort_into_bins(&mut lists, self.size, extents.iter().copied());
        (indices, lists)
    }

    fn extent(&self, &(middle, half_side): &Square) -> Option<Extent> {
        let cell = |offset: f64| (middle + offset).floor().as_ivec2() - self.corner;
        let first = cell(-half_side).max(IVec2::ZERO);
        let end = (cell(half_side) + 1).min(self.size.as_ivec2());
        first.cmplt(end).all().then(|| Extent { first: first.as_uvec2(), end: end.as_uvec2() })
    }
}
