//! The released items of `gridcast::world`.

use std::error::Error;
use std::fmt::Debug;
use std::fmt::Display;
use std::hash::Hash;
use std::ops::Index;
use std::ops::RangeInclusive;
use std::str::FromStr;

use gridcast::glam;
use gridcast::world;

use super::AutoTraits;

assert_impl!(world::Atlas: Clone, Debug, Default,
    Index<world::TextureId, Output = world::Texture>, AutoTraits);

fn atlas_add(
    this: &mut world::Atlas,
    texture: world::Texture,
) -> Result<world::TextureId, world::LevelError> {
    world::Atlas::add(this, texture)
}

fn atlas_iter(
    this: &world::Atlas,
) -> impl ExactSizeIterator<Item = (world::TextureId, &world::Texture)> {
    world::Atlas::iter(this)
}

assert_impl!(world::TextureId: Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, AutoTraits);

assert_impl!(world::Camera: Clone, Copy, Debug, PartialEq, AutoTraits);

fn camera_fields(this: world::Camera) {
    let _: glam::DVec2 = this.position;
    let _: f64 = this.angle_deg;
    let _: f64 = this.pitch_deg;
    let _: f64 = this.eye_height;
}

const _: RangeInclusive<f64> = world::Camera::EYE_HEIGHT;
const _: RangeInclusive<f64> = world::Camera::PITCH_DEG;

fn camera_new(x: f64, y: f64, angle_deg: f64) -> world::Camera {
    world::Camera::new(x, y, angle_deg)
}

assert_impl!(world::LevelError: Clone, Debug, PartialEq, Error, Display, AutoTraits);

fn level_error_variants(this: world::LevelError) {
    match this {
        world::LevelError::MapSize { width, height, .. } => {
            let _: u32 = width;
            let _: u32 = height;
        }
        world::LevelError::TextureSize { width, height, .. } => {
            let _: u32 = width;
            let _: u32 = height;
        }
        world::LevelError::Sheet { width, height, frames, views, .. } => {
            let _: u32 = width;
            let _: u32 = height;
            let _: u32 = frames;
            let _: u32 = views;
        }
        world::LevelError::TooMany { what, count, limit, .. } => {
            let _: &'static str = what;
            let _: usize = count;
            let _: usize = limit;
        }
        world::LevelError::OutOfRange { what, value, range, .. } => {
            let _: &'static str = what;
            let _: f64 = value;
            let _: RangeInclusive<f64> = range;
        }
        world::LevelError::OutsideMap { what, at, size, .. } => {
            let _: &'static str = what;
            let _: glam::DVec2 = at;
            let _: glam::UVec2 = size;
        }
        world::LevelError::ForeignTexture => {}
        _ => {}
    }
}

assert_impl!(world::Level: Clone, Debug, AutoTraits);

fn level_fields(this: world::Level) {
    let _: String = this.name;
    let _: world::Atlas = this.atlas;
    let _: world::Camera = this.start;
    let _: world::Atmosphere = this.atmosphere;
    let _: Vec<world::Sprite> = this.sprites;
    let _: Vec<world::Light> = this.lights;
}

fn level_new(
    width: u32,
    height: u32,
    atlas: world::Atlas,
    ground: world::Tile,
) -> Result<world::Level, world::LevelError> {
    world::Level::new(width, height, atlas, ground)
}

fn level_size(this: &world::Level) -> glam::UVec2 {
    world::Level::size(this)
}

fn level_add_tile(
    this: &mut world::Level,
    tile: world::Tile,
) -> Result<world::TileId, world::LevelError> {
    world::Level::add_tile(this, tile)
}

fn level_set(this: &mut world::Level, x: u32, y: u32, tile: world::TileId) {
    world::Level::set(this, x, y, tile)
}

fn level_tile(this: &world::Level, cell: glam::IVec2) -> Option<&world::Tile> {
    world::Level::tile(this, cell)
}

fn level_cells(this: &world::Level) -> impl Iterator<Item = (glam::IVec2, &world::Tile)> {
    world::Level::cells(this)
}

fn level_count(this: &world::Level, test: impl Fn(world::Shape) -> bool) -> usize {
    world::Level::count(this, test)
}

fn level_check(this: &world::Level) -> Result<(), world::LevelError> {
    world::Level::check(this)
}

assert_impl!(world::Difficulty: Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord,
    Display, FromStr, TryFrom<&'static str>, serde::Serialize, serde::de::DeserializeOwned,
    AutoTraits);
const _: () = assert!(world::Difficulty::Gentle as u8 == 0);
const _: () = assert!(world::Difficulty::Easy as u8 == 1);
const _: () = assert!(world::Difficulty::Normal as u8 == 2);
const _: () = assert!(world::Difficulty::Hard as u8 == 3);

fn difficulty_variants(this: world::Difficulty) {
    match this {
        world::Difficulty::Gentle => {}
        world::Difficulty::Easy => {}
        world::Difficulty::Normal => {}
        world::Difficulty::Hard => {}
        _ => {}
    }
}

assert_impl!(world::Door: Clone, Copy, Debug, PartialEq, Eq, AutoTraits);

fn door_fields(this: world::Door) {
    let _: glam::IVec2 = this.cell;
    let _: world::Axis = this.axis;
}

fn door_openness(this: &world::Door) -> f64 {
    world::Door::openness(this)
}

assert_impl!(world::Pushwall: Clone, Copy, Debug, PartialEq, Eq, AutoTraits);

fn pushwall_fields(this: world::Pushwall) {
    let _: glam::IVec2 = this.home;
    let _: world::Face = this.pushed;
}

fn pushwall_travel_cells(this: &world::Pushwall) -> f64 {
    world::Pushwall::travel_cells(this)
}

assert_impl!(world::Scene: Debug, AutoTraits);

fn scene_fields(this: world::Scene) {
    let _: u32 = this.tick;
}

fn scene_new(level: world::Level) -> Result<world::Scene, world::LevelError> {
    world::Scene::new(level)
}

fn scene_level(this: &world::Scene) -> &world::Level {
    world::Scene::level(this)
}

fn scene_doors(this: &world::Scene) -> &[world::Door] {
    world::Scene::doors(this)
}

fn scene_pushwalls(this: &world::Scene) -> &[world::Pushwall] {
    world::Scene::pushwalls(this)
}

fn scene_set_door(this: &mut world::Scene, index: usize, openness: f64) {
    world::Scene::set_door(this, index, openness)
}

fn scene_set_pushwall(
    this: &mut world::Scene,
    index: usize,
    pushed: world::Face,
    travel_cells: f64,
) -> bool {
    world::Scene::set_pushwall(this, index, pushed, travel_cells)
}

fn scene_set_light(
    this: &mut world::Scene,
    index: usize,
    light: world::Light,
) -> Result<(), world::LevelError> {
    world::Scene::set_light(this, index, light)
}

fn scene_set_sprite(
    this: &mut world::Scene,
    index: usize,
    sprite: world::Sprite,
) -> Result<(), world::LevelError> {
    world::Scene::set_sprite(this, index, sprite)
}

fn scene_add_texture(
    this: &mut world::Scene,
    texture: world::Texture,
) -> Result<world::TextureId, world::LevelError> {
    world::Scene::add_texture(this, texture)
}

const _: fn(world::Rgb) -> [u8; 3] = |value| value;

assert_impl!(world::Texel: Clone, Copy, Debug, PartialEq, Eq, Hash, AutoTraits);

fn texel_opaque(arg0: world::Rgb) -> world::Texel {
    world::Texel::opaque(arg0)
}

fn texel_new(arg0: [u8; 4], glow: u8) -> world::Texel {
    world::Texel::new(arg0, glow)
}

fn texel_rgba(this: world::Texel) -> [u8; 4] {
    world::Texel::rgba(this)
}

fn texel_glow(this: world::Texel) -> u8 {
    world::Texel::glow(this)
}

assert_impl!(world::Texture: Clone, Debug, PartialEq, Eq, AutoTraits);

fn texture_plain(texel: world::Texel) -> world::Texture {
    world::Texture::plain(texel)
}

fn texture_from_fn(
    width: u32,
    height: u32,
    texel_at: impl Fn(u32, u32) -> world::Texel,
) -> Result<world::Texture, world::LevelError> {
    world::Texture::from_fn(width, height, texel_at)
}

fn texture_from_sheet(
    sheet_width: u32,
    sheet_height: u32,
    frames: u32,
    views: u32,
    texel_at: impl Fn(u32, u32) -> world::Texel,
) -> Result<world::Texture, world::LevelError> {
    world::Texture::from_sheet(sheet_width, sheet_height, frames, views, texel_at)
}

fn texture_animated(this: world::Texture, fps: u32) -> world::Texture {
    world::Texture::animated(this, fps)
}

fn texture_map(
    this: world::Texture,
    change: impl Fn(world::Texel) -> world::Texel,
) -> world::Texture {
    world::Texture::map(this, change)
}

fn texture_width(this: &world::Texture) -> u32 {
    world::Texture::width(this)
}

fn texture_height(this: &world::Texture) -> u32 {
    world::Texture::height(this)
}

fn texture_frames(this: &world::Texture) -> u32 {
    world::Texture::frames(this)
}

fn texture_views(this: &world::Texture) -> u32 {
    world::Texture::views(this)
}

fn texture_fps(this: &world::Texture) -> u32 {
    world::Texture::fps(this)
}

fn texture_pictures(this: &world::Texture) -> impl ExactSizeIterator<Item = &[world::Texel]> {
    world::Texture::pictures(this)
}

assert_impl!(world::Atmosphere: Clone, Copy, Debug, PartialEq, Default, AutoTraits);

fn atmosphere_fields(this: world::Atmosphere) {
    let _: world::Rgb = this.ambient;
    let _: f64 = this.side_shade;
    let _: world::Rgb = this.fog_colour;
    let _: Option<f64> = this.fog_distance;
    let _: Option<world::TextureId> = this.sky;
}

const _: RangeInclusive<f64> = world::Atmosphere::FOG_DISTANCE;

assert_impl!(world::Light: Clone, Copy, Debug, PartialEq, AutoTraits);

fn light_fields(this: world::Light) {
    let _: glam::DVec2 = this.position;
    let _: f64 = this.height;
    let _: world::Rgb = this.colour;
    let _: f64 = this.intensity;
    let _: f64 = this.radius;
}

const _: RangeInclusive<f64> = world::Light::RADIUS;
const _: RangeInclusive<f64> = world::Light::INTENSITY;

fn light_new(x: f64, y: f64, colour: world::Rgb) -> world::Light {
    world::Light::new(x, y, colour)
}

assert_impl!(world::Sprite: Clone, Copy, Debug, PartialEq, AutoTraits);

fn sprite_fields(this: world::Sprite) {
    let _: glam::DVec2 = this.position;
    let _: world::TextureId = this.texture;
    let _: f64 = this.scale;
    let _: f64 = this.lift;
    let _: f64 = this.angle_deg;
    let _: bool = this.solid;
    let _: Option<u32> = this.frame;
    let _: bool = this.visible;
}

const _: RangeInclusive<f64> = world::Sprite::LIFT;
const _: RangeInclusive<f64> = world::Sprite::SCALE;

fn sprite_new(x: f64, y: f64, texture: world::TextureId) -> world::Sprite {
    world::Sprite::new(x, y, texture)
}

assert_impl!(world::Axis: Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, AutoTraits);
const _: () = assert!(world::Axis::X as u8 == 0);
const _: () = assert!(world::Axis::Y as u8 == 1);

fn axis_variants(this: world::Axis) {
    match this {
        world::Axis::X => {}
        world::Axis::Y => {}
    }
}

assert_impl!(world::Face: Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize,
    serde::de::DeserializeOwned, AutoTraits);
const _: () = assert!(world::Face::West as u8 == 0);
const _: () = assert!(world::Face::East as u8 == 1);
const _: () = assert!(world::Face::North as u8 == 2);
const _: () = assert!(world::Face::South as u8 == 3);

fn face_variants(this: world::Face) {
    match this {
        world::Face::West => {}
        world::Face::East => {}
        world::Face::North => {}
        world::Face::South => {}
    }
}

const _: [world::Face; 4] = world::Face::ALL;

fn face_inward(this: world::Face) -> glam::IVec2 {
    world::Face::inward(this)
}

fn face_name(this: world::Face) -> &'static str {
    world::Face::name(this)
}

assert_impl!(world::Shape: Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, AutoTraits);

fn shape_variants(this: world::Shape) {
    match this {
        world::Shape::Open => {}
        world::Shape::Wall => {}
        world::Shape::Pushwall => {}
        world::Shape::Door(field_0) => {
            let _: world::Axis = field_0;
        }
        world::Shape::Pane(field_0) => {
            let _: world::Axis = field_0;
        }
        _ => {}
    }
}

fn shape_is_solid(this: world::Shape) -> bool {
    world::Shape::is_solid(this)
}

assert_impl!(world::Tile: Clone, Copy, Debug, PartialEq, Eq, Hash, AutoTraits);

fn tile_fields(this: world::Tile) {
    let _: world::Shape = this.shape;
    let _: u32 = this.number;
    let _: [world::TextureId; 4] = this.faces;
    let _: world::TextureId = this.floor;
    let _: Option<world::TextureId> = this.ceiling;
}

fn tile_open(floor: world::TextureId, ceiling: Option<world::TextureId>) -> world::Tile {
    world::Tile::open(floor, ceiling)
}

fn tile_with(
    this: world::Tile,
    shape: world::Shape,
    number: u32,
    texture: world::TextureId,
) -> world::Tile {
    world::Tile::with(this, shape, number, texture)
}

assert_impl!(world::TileId: Clone, Copy, Debug, PartialEq, Eq, Hash, AutoTraits);
const _: u32 = world::TICKS_PER_SECOND;
