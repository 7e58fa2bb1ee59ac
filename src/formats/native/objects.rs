//! Things and lights, whether a legend places them or a list.

use glam::DVec2;

use super::textures::Textures;
use super::value::{Table, Value};
use crate::formats::Error;
use crate::limits;
use crate::world::{Level, LevelError, Light, Sprite};

// A list's entries have all these keys; a legend's lack the first two.
const THING_KEYS: [&str; 7] = ["x", "y", "texture", "scale", "lift", "angle", "solid"];
const LIGHT_KEYS: [&str; 6] = ["x", "y", "colour", "height", "intensity", "radius"];

/// Adds `things` and `lights` to the level.
pub(super) fn read_lists<'a>(
    root: Table<'a>,
    textures: &mut Textures<'a>,
    level: &mut Level,
) -> Result<(), Error> {
    for value in root.read("things", Value::list)?.into_iter().flatten() {
        let table = value.table(&THING_KEYS)?;
        let sprite = Sprite { position: position(table, level)?, ..thing(table, textures)? };
        add_sprite(level, sprite).map_err(|cause| value.error(cause))?;
    }
    for value in root.read("lights", Value::list)?.into_iter().flatten() {
        let table = value.table(&LIGHT_KEYS)?;
        let light = Light { position: position(table, level)?, ..light(table)? };
        add_light(level, light).map_err(|cause| value.error(cause))?;
    }
    Ok(())
}

pub(super) fn add_sprite(level: &mut Level, sprite: Sprite) -> Result<(), LevelError> {
    level.sprites.push(sprite);
    LevelError::at_most(level.sprites.len(), limits::SPRITES, "things")
}

pub(super) fn add_light(level: &mut Level, light: Light) -> Result<(), LevelError> {
    level.lights.push(light);
    LevelError::at_most(level.lights.len(), limits::LIGHTS, "lights")
}

/// The `x` and `y` of a table, which lie within the map.
pub(super) fn position(table: Table, level: &Level) -> Result<DVec2, Error> {
    let coordinate = |key, side: u32| {
        let value = table.require(key)?;
        let inside = value.as_number().filter(|cells| (0.0..f64::from(side)).contains(cells));
        inside.ok_or_else(|| value.expected(format!("within the map, from 0 to below {side}")))
    };
    Ok(DVec2::new(coordinate("x", level.size().x)?, coordinate("y", level.size().y)?))
}

/// A legend's thing, a texture or a table, yet to be placed.
pub(super) fn legend_thing<'a>(
    value: Value<'a>,
    textures: &mut Textures<'a>,
) -> Result<Sprite, Error> {
    if value.raw().is_table() {
        thing(value.table(&THING_KEYS[2..])?, textures)
    } else {
        Ok(Sprite::new(0.0, 0.0, textures.get(value)?))
    }
}

/// A legend's light, a colour or a table, yet to be placed.
pub(super) fn legend_light(value: Value) -> Result<Light, Error> {
    if value.raw().is_table() {
        light(value.table(&LIGHT_KEYS[2..])?)
    } else {
        Ok(Light::new(0.0, 0.0, value.rgb()?))
    }
}

fn thing<'a>(table: Table<'a>, textures: &mut Textures<'a>) -> Result<Sprite, Error> {
    let mut sprite = Sprite::new(0.0, 0.0, textures.get(table.require("texture")?)?);
    table.update("scale", &mut sprite.scale, |value| value.number(Sprite::SCALE))?;
    table.update("lift", &mut sprite.lift, |value| value.number(Sprite::LIFT))?;
    table.update("angle", &mut sprite.angle_deg, Value::angle_deg)?;
    table.update("solid", &mut sprite.solid, Value::boolean)?;
    Ok(sprite)
}

fn light(table: Table) -> Result<Light, Error> {
    let mut light = Light::new(0.0, 0.0, [255; 3]);
    table.update("colour", &mut light.colour, Value::rgb)?;
    table.update("height", &mut light.height, |value| value.number(0.0..=1.0))?;
    table.update("intensity", &mut light.intensity, |value| value.number(Light::INTENSITY))?;
    table.update("radius", &mut light.radius, |value| value.number(Light::RADIUS))?;
    Ok(light)
}
