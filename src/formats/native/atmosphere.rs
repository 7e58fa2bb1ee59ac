//! Reads the `atmosphere` table: the ambient light, the fog, the sky and the sun.

use toml::de::DeValue;

use super::LIGHTING_VERSION;
use super::textures::{SKY, Textures};
use crate::formats::Error;
use crate::formats::document::Value;
use crate::world::{Atmosphere, Level, Light, Sun};

pub(in crate::formats) const KEYS: [&str; 8] =
    ["ambient", "side_shade", "fog_colour", "fog_distance", "sky", "sun", "sky_light", "occlusion"];
/// How many of [`KEYS`] are in version 1.
const FIRST_KEYS: usize = 5;

pub(in crate::formats) fn read(
    value: Option<Value>,
    textures: &mut Textures,
    level: &Level,
) -> Result<Atmosphere, Error> {
    let mut atmosphere = Atmosphere::default();
    let mut sky = None;
    if let Some(table) = value.map(|value| value.table(&KEYS)).transpose()? {
        table.since_version(LIGHTING_VERSION, &KEYS[FIRST_KEYS..])?;
        table.update("ambient", &mut atmosphere.ambient, Value::rgb)?;
        table.update("side_shade", &mut atmosphere.side_shade, Value::fraction)?;
        table.update("fog_colour", &mut atmosphere.fog_colour, Value::rgb)?;
        atmosphere.fog_distance =
            table.read("fog_distance", |value| value.number(Atmosphere::FOG_DISTANCE))?;
        atmosphere.sun = table.read("sun", sun)?;
        atmosphere.sky_light = table.read("sky_light", Value::rgb)?;
        table.update("occlusion", &mut atmosphere.occlusion, Value::fraction)?;
        sky = table.get("sky");
    }
    let is_outdoors = level.tiles().iter().any(|tile| tile.ceiling.is_none());
    atmosphere.sky = match sky {
        Some(value) if matches!(value.raw(), DeValue::Boolean(false)) => None,
        Some(value) => Some(textures.get(value)?),
        None if is_outdoors => Some(textures.builtin(SKY)?),
        None => None,
    };
    Ok(atmosphere)
}

fn sun(value: Value) -> Result<Sun, Error> {
    let table = value.table(&["angle", "elevation", "colour", "intensity"])?;
    let angle_deg = table.require("angle")?.angle_deg()?;
    let mut sun = Sun::new(angle_deg, table.require("elevation")?.number(Sun::ELEVATION_DEG)?);
    table.update("colour", &mut sun.colour, Value::rgb)?;
    table.update("intensity", &mut sun.intensity, |value| value.number(Light::INTENSITY))?;
    Ok(sun)
}
