//! Reads things (sprites, pickups and enemies) and lights, from a legend's entry or from the lists
//! `things` and `lights`.

use glam::DVec2;
use strum::VariantArray;

use super::marks::{Mark, Marks};
use super::textures::Textures;
use super::{HEIGHTS_VERSION, LIGHTING_VERSION};
use crate::formats::Error;
use crate::formats::document::{TomlTable, Value};
use crate::limits;
use crate::world::gameplay::{Enemy, EntityKind};
use crate::world::rules::Tables;
use crate::world::triggers::TagId;
use crate::world::{Difficulty, Level, LevelError, Light, Sprite};

// In both lists of keys, `x` and `y` come first. A legend's entry takes its place from the grid, so
// it allows only the others.
pub(in crate::formats) const THING_KEYS: [&str; 14] = [
    "x",
    "y",
    "z",
    "texture",
    "scale",
    "lift",
    "angle",
    "solid",
    "pickup",
    "enemy",
    "difficulty",
    "patrol",
    "ambush",
    "tag",
];
pub(in crate::formats) const LIGHT_KEYS: [&str; 9] =
    ["x", "y", "z", "colour", "height", "intensity", "radius", "flicker", "tag"];

/// A sprite, and the pickup or enemy that it is, if any.
pub(super) type Thing = (Sprite, Option<EntityKind>);
pub(super) type TaggedLight = (Light, Option<TagId>);

/// Adds `things` and `lights` to the level.
pub(super) fn read_lists<'a>(
    root: TomlTable<'a>,
    textures: &mut Textures<'a>,
    marks: &mut Marks,
    level: &mut Level,
) -> Result<(), Error> {
    for value in root.read("things", Value::list)?.into_iter().flatten() {
        let table = value.table(&THING_KEYS)?;
        let position = position(table, level)?;
        let (sprite, entity) = thing(table, textures, marks)?;
        add_thing(level, marks, (Sprite { position, ..sprite }, entity))
            .map_err(|cause| value.error(cause))?;
    }
    for value in root.read("lights", Value::list)?.into_iter().flatten() {
        let table = value.table(&LIGHT_KEYS)?;
        let light = Light { position: position(table, level)?, ..light(table)? };
        let tag = marks.tag(table)?;
        add_light(level, marks, (light, tag)).map_err(|cause| value.error(cause))?;
    }
    Ok(())
}

/// Adds a thing. Its tag also names its cell, so that it can be used, or be teleported to.
pub(in crate::formats) fn add_thing(
    level: &mut Level,
    marks: &mut Marks,
    (sprite, entity): Thing,
) -> Result<(), LevelError> {
    marks.put(sprite.position.as_ivec2(), sprite.z, Mark::of_tag(sprite.tag))?;
    level.add_sprite(sprite, entity)
}

pub(in crate::formats) fn add_light(
    level: &mut Level,
    marks: &mut Marks,
    (light, tag): TaggedLight,
) -> Result<(), LevelError> {
    marks.put_light(level.lights.len(), tag);
    level.lights.push(light);
    LevelError::at_most(level.lights.len(), limits::LIGHTS, "lights")
}

/// Reads the `x` and `y` of a table, which must lie within the map.
pub(super) fn position(table: TomlTable, level: &Level) -> Result<DVec2, Error> {
    let coordinate = |key, side: u32| {
        let value = table.require(key)?;
        let inside = value.as_number().filter(|cells| (0.0..f64::from(side)).contains(cells));
        inside.ok_or_else(|| value.expected(format!("within the map, from 0 to below {side}")))
    };
    Ok(DVec2::new(coordinate("x", level.size().x)?, coordinate("y", level.size().y)?))
}

/// Reads the `z` of a table: the height of the surface that it stands on.
pub(in crate::formats) fn z(table: TomlTable) -> Result<Option<f64>, Error> {
    table.since_version(HEIGHTS_VERSION, &["z"])?.read("z", |value| Ok(value.height()?.cells()))
}

/// Reads the `thing` of a legend's entry: a texture or a table. The caller sets its position.
pub(in crate::formats) fn legend_thing(
    value: Value,
    textures: &mut Textures,
    marks: &mut Marks,
) -> Result<Thing, Error> {
    if value.raw().is_table() {
        thing(value.table(&THING_KEYS[2..])?, textures, marks)
    } else {
        Ok((Sprite::new(0.0, 0.0, textures.get(value)?), None))
    }
}

/// Reads the `light` of a legend's entry: a colour or a table. The caller sets its position.
pub(in crate::formats) fn legend_light(
    value: Value,
    marks: &mut Marks,
) -> Result<TaggedLight, Error> {
    if value.raw().is_table() {
        let table = value.table(&LIGHT_KEYS[2..])?;
        Ok((light(table)?, marks.tag(table)?))
    } else {
        Ok((Light::new(0.0, 0.0, value.rgb()?), None))
    }
}

/// Warns of each legend entry whose `thing` is only the picture of a pickup, since in a game the
/// pickup was probably meant.
pub(super) fn mere_pictures(legend: TomlTable, tables: &Tables) -> Vec<Error> {
    let things =
        legend.values().into_iter().filter_map(|entry| entry.any_table().ok()?.get("thing"));
    let warnings = things.filter_map(|thing| {
        let name = thing.raw().as_str().filter(|name| tables.pickups.find(name).is_some())?;
        Some(thing.error(format!(
            "this is only a picture; write `{{ pickup = \"{name}\" }}` for one that can be taken, \
             or `{{ texture = \"{name}\" }}` for scenery"
        )))
    });
    warnings.take(limits::WARNINGS).collect()
}

fn thing(table: TomlTable, textures: &mut Textures, marks: &mut Marks) -> Result<Thing, Error> {
    let entity = entity(table, &textures.tables)?;
    let mut sprite = match entity.filter(|_| table.get("texture").is_none()) {
        Some(entity) => textures.sprite_of(entity)?,
        None => Sprite::new(0.0, 0.0, textures.get(table.require("texture")?)?),
    };
    sprite.z = z(table)?;
    sprite.tag = marks.tag(table)?;
    table.update("scale", &mut sprite.scale, |value| value.number(Sprite::SCALE))?;
    table.update("lift", &mut sprite.lift, |value| value.number(Sprite::LIFT))?;
    table.update("angle", &mut sprite.angle_deg, Value::angle_deg)?;
    table.update("solid", &mut sprite.solid, Value::boolean)?;
    Ok((sprite, entity))
}

fn entity(table: TomlTable, tables: &Tables) -> Result<Option<EntityKind>, Error> {
    let kind = table.read("enemy", |value| value.row_of(&tables.enemies, "an enemy"))?;
    let [difficulty, patrol, ambush] = ["difficulty", "patrol", "ambush"]
        .map(|key| table.only_if(kind.is_some(), key, "an `enemy`"));
    let flag = |value: Option<Value>| value.map_or(Ok(false), Value::boolean);
    let difficulty = difficulty?;
    let patrols = flag(patrol?)?;
    let ambush = flag(ambush?)?;
    match (kind, table.get("pickup")) {
        (Some(_), Some(value)) => {
            Err(value.key_error("a thing cannot be both an enemy and a pickup"))
        }
        (None, Some(value)) => {
            Ok(Some(EntityKind::Pickup(value.row_of(&tables.pickups, "a pickup")?)))
        }
        (Some(kind), None) => {
            let difficulty = match difficulty {
                Some(value) => *value.one_of(Difficulty::VARIANTS, Difficulty::to_string)?,
                None => Difficulty::Gentle,
            };
            Ok(Some(EntityKind::Enemy(Enemy { kind, difficulty, patrols, ambush })))
        }
        (None, None) => Ok(None),
    }
}

fn light(table: TomlTable) -> Result<Light, Error> {
    let mut light = Light::new(0.0, 0.0, [255; 3]);
    table.update("colour", &mut light.colour, Value::rgb)?;
    light.z = z(table)?;
    table.update("height", &mut light.height, |value| match value.number(Light::HEIGHT)? {
        cells if cells > 1.0 && table.version < HEIGHTS_VERSION => {
            Err(value.expected(format!("from 0 to 1 without `version = {HEIGHTS_VERSION}`")))
        }
        cells => Ok(cells),
    })?;
    table.update("intensity", &mut light.intensity, |value| value.number(Light::INTENSITY))?;
    table.update("radius", &mut light.radius, |value| value.number(Light::RADIUS))?;
    table.since_version(LIGHTING_VERSION, &["flicker"])?;
    table.update("flicker", &mut light.flicker, Value::fraction)?;
    Ok(light)
}
