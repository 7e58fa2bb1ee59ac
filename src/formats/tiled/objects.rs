//! Reads the object layers of a Tiled map: the start, sprites, lights, enemies and pickups.

use ::tiled::{Map, Object, ObjectAlignment, ObjectShape};
use glam::DVec2;

use super::layers::{FlatLayer, Meaning, MergedLayers};
use super::properties::{boolean, colour, height, number};
use super::tiles::{TileRef, TileTextures};
use crate::formats::error::quoted;
use crate::formats::game::builtin_tables;
use crate::formats::kind_art::KindArt;
use crate::formats::{Error, start};
use crate::world::gameplay::EntityKind;
use crate::world::{Camera, Height, Level, Light, Rgb, Sprite};

/// The ambient light of a map that has lights and no `ambient` property. It is dim, so that the
/// lights show.
const DIM_AMBIENT: Rgb = [88, 88, 104];

type Fault = Box<dyn std::error::Error>;

/// Adds the objects to the level, and returns the start if one is marked.
pub fn place(
    map: &Map,
    grid: &MergedLayers,
    level: &mut Level,
    tiles: &mut TileTextures,
    has_heights: bool,
    notes: &mut Vec<String>,
) -> Result<Option<Camera>, Error> {
    let to_error = |cause: String| Error::in_file(tiles.map_path, cause);
    let marked = grid.starts.iter().map(|&cell| (cell.as_dvec2() + 0.5, None));
    let mut loader = ObjectLoader {
        map,
        grid,
        level,
        kind_art: KindArt::default(),
        has_heights,
        starts: marked.collect(),
        start_z: None,
        ignored: Vec::new(),
    };
    let ambient = colour(&map.properties, &["ambient"]).map_err(to_error)?;
    let path = tiles.map_path;
    for layer in &grid.objects {
        for object in layer.layer.objects().filter(|object| object.visible) {
            loader.place(layer, &object, tiles).map_err(|cause| {
                let name = quoted(&layer.name);
                Error::in_file(path, format!("object {} of layer {name}: {cause}", object.id()))
            })?;
        }
    }
    let ObjectLoader { starts, start_z, ignored, .. } = loader;
    if let [first, rest @ ..] = &ignored[..] {
        let others =
            if rest.is_empty() { String::new() } else { format!(", as are {} more", rest.len()) };
        notes.push(format!(
            "object {first} is no tile, start, light, enemy or pickup, and is left out{others}"
        ));
    }
    level.atmosphere.ambient =
        ambient.unwrap_or(if level.lights.is_empty() { [255; 3] } else { DIM_AMBIENT });
    match starts[..] {
        [] => Ok(None),
        [(at, angle_deg)] => {
            let start = start::camera_at(level, at, angle_deg);
            Ok(Some(start.with_floor_height(start_z.unwrap_or(start.floor_height))))
        }
        [(first, _), (second, _), ..] => {
            Err(Error::in_file(path, format!("there are starts at both {first} and {second}")))
        }
    }
}

/// Adds objects to a level one at a time, and collects what is settled after the last.
struct ObjectLoader<'a> {
    map: &'a Map,
    grid: &'a MergedLayers<'a>,
    level: &'a mut Level,
    kind_art: KindArt,
    /// Whether the map has heights, without which an object's `z` means nothing.
    has_heights: bool,
    /// The position of each start that was found, and its angle in degrees if that is given.
    starts: Vec<(DVec2, Option<f64>)>,
    start_z: Option<f64>,
    /// The ids of objects that mean nothing here.
    ignored: Vec<u32>,
}

impl ObjectLoader<'_> {
    fn place<T>(
        &mut self,
        layer: &FlatLayer<T>,
        object: &Object,
        tiles: &mut TileTextures,
    ) -> Result<(), Fault> {
        let cell_px = DVec2::new(self.map.tile_width.into(), self.map.tile_height.into());
        let (centre_px, size_px) = extent_px(object);
        let position = (centre_px + layer.offset_px) / cell_px - self.grid.origin.as_dvec2();
        // An object has its tile's class and properties, unless it sets its own.
        let inherited = object.get_tile().and_then(|it| it.get_tile()).map(|it| (*it).clone());
        let (class, mut properties) =
            inherited.map(|it| (it.user_type, it.properties)).unwrap_or_default();
        properties.extend(object.properties.clone());
        let properties = &properties;
        let rotation_deg = (object.rotation != 0.0).then_some(f64::from(object.rotation));
        let angle_deg = number(properties, "angle")?.or(rotation_deg).map(|angle| angle % 360.0);
        let z = if self.has_heights { height(properties, "z")?.map(Height::cells) } else { None };

        let tile = object.get_tile();
        let names = [&object.user_type, &object.name, &class];
        let of_tileset = tile.and_then(|tile| Meaning::of_tileset(&tile.get_tileset().name));
        let meaning =
            names.into_iter().find_map(|it| Meaning::of(it)).or(of_tileset).or(layer.meaning);
        let tables = builtin_tables();
        let entity = names.into_iter().find_map(|it| EntityKind::named(tables, &it.to_lowercase()));

        if meaning == Some(Meaning::Player) {
            self.level.check_position(position, "the start")?;
            self.starts.push((position, angle_deg));
            self.start_z = z;
            return Ok(());
        }
        if meaning == Some(Meaning::Light) {
            let colour = colour(properties, &["colour", "color"])?.unwrap_or([255; 3]);
            let mut light = Light::new(position.x, position.y, colour).with_z(z);
            light.height = number(properties, "height")?.unwrap_or(light.height);
            light.intensity = number(properties, "intensity")?.unwrap_or(light.intensity);
            light.radius = number(properties, "radius")?.unwrap_or(light.radius);
            self.level.check_light(&light)?;
            self.level.lights.push(light);
        }
        let sprite = match (entity, tile) {
            (Some(entity), _) => self.kind_art.entity(
                &mut self.level.atlas,
                &self.level.gameplay.art,
                tables,
                entity,
            )?,
            (None, Some(tile)) => {
                let flips = [tile.flip_h, tile.flip_v, tile.flip_d];
                let tile_ref = TileRef { tileset: tile.get_tileset(), id: tile.id(), flips };
                let texture = tiles.texture(&mut self.level.atlas, tile_ref, false)?;
                let scale = if size_px.y > 0.0 { size_px.y / cell_px.y } else { 1.0 };
                Sprite { scale, ..Sprite::new(0.0, 0.0, texture) }
            }
            (None, None) => {
                if meaning != Some(Meaning::Light) {
                    self.ignored.push(object.id());
                }
                return Ok(());
            }
        };
        let sprite = Sprite {
            position,
            angle_deg: angle_deg.unwrap_or(0.0),
            lift: number(properties, "lift")?.unwrap_or(0.0),
            z,
            solid: boolean(properties, "solid")?.unwrap_or(false),
            ..sprite
        };
        self.level.check_sprite(&sprite)?;
        Ok(self.level.add_sprite(sprite, entity)?)
    }
}

/// Returns an object's centre and its size, in the map's pixels.
fn extent_px(object: &Object) -> (DVec2, DVec2) {
    use ObjectAlignment::*;
    let size = match object.shape {
        ObjectShape::Rect { width, height } | ObjectShape::Ellipse { width, height } => {
            DVec2::new(width.into(), height.into())
        }
        _ => DVec2::ZERO,
    };
    // Tiled places and rotates an object by its anchor. This is the offset from the anchor to the
    // centre, in halves of the object's size.
    let middle = match object.get_tile().map_or(TopLeft, |it| it.get_tileset().object_alignment) {
        TopLeft => [1.0, 1.0],
        Top => [0.0, 1.0],
        TopRight => [-1.0, 1.0],
        Left => [1.0, 0.0],
        Center => [0.0, 0.0],
        Right => [-1.0, 0.0],
        BottomLeft | Unspecified => [1.0, -1.0],
        Bottom => [0.0, -1.0],
        BottomRight => [-1.0, -1.0],
    };
    let offset =
        crate::math::heading(object.rotation.into()).rotate(DVec2::from(middle) * size / 2.0);
    (DVec2::new(object.x.into(), object.y.into()) + offset, size)
}
