//! Reads and writes gridcast's own format: a TOML file with a grid of characters and a legend.
//! `docs/levels.md` describes every key.

pub(super) mod atmosphere;
#[cfg(any(feature = "cli", fuzzing))]
pub(crate) mod audit;
mod grid;
mod height_grid;
mod layer;
pub(super) mod legend;
#[cfg(any(feature = "cli", fuzzing))]
pub(super) mod locate;
pub(super) mod marks;
pub(super) mod objects;
pub(super) mod sounds;
#[cfg(test)]
mod tests;
pub(super) mod textures;
pub(super) mod triggers;
mod write;
mod write_triggers;

use std::io::ErrorKind;
use std::path::PathBuf;

use super::document::{self, TomlTable, Value};
use super::error::quoted;
use super::game::Manifest;
use super::source::Source;
use super::{Error, Files, Loaded, builtin, builtin_names, folder_of};
use crate::world::gameplay::LevelRef;
use crate::world::{Camera, Level};
use marks::Marks;
use sounds::Sounds;
use textures::Textures;
use triggers::TriggerReader;
pub use write::{Written, write};

/// The newest version of the format.
pub(super) const VERSION: u32 = 2;
/// The version that brought heights.
const HEIGHTS_VERSION: u32 = 2;
/// The version that brought the sun, sky light, occlusion, flicker, mirrors and horizons.
const LIGHTING_VERSION: u32 = 2;
/// The version that brought tags, triggers, floors that hurt or slow, sounds and music.
const TRIGGERS_VERSION: u32 = 2;

/// The keys of a level's top-level table.
const KEYS: [&str; 27] = [
    "version",
    "name",
    "next",
    "secret",
    "grid",
    "legend",
    "floor",
    "ceiling",
    "floor_grid",
    "floor_legend",
    "ceiling_grid",
    "ceiling_legend",
    "start",
    "things",
    "lights",
    "atmosphere",
    "textures",
    "floor_height",
    "ceiling_height",
    "wall_height",
    "floor_height_grid",
    "ceiling_height_grid",
    "wall_height_grid",
    "areas",
    "triggers",
    "sounds",
    "music",
];
/// How many of [`KEYS`] are in version 1.
const FLAT_KEYS: usize = 17;
pub(super) const START_KEYS: [&str; 6] = ["x", "y", "z", "angle", "pitch", "eye_height"];

/// Whether the file is named as TOML, or has the two keys that every level has.
pub(crate) fn recognises(source: &Source) -> bool {
    let sets = |key: &str| {
        let mut values = source.text.lines().filter_map(|line| line.trim_start().strip_prefix(key));
        values.any(|rest| rest.trim_start().starts_with('='))
    };
    source.has_extension("toml") || (sets("version") && sets("grid"))
}

pub(super) fn read(files: &dyn Files, source: &Source, game: &Manifest) -> Result<Loaded, Error> {
    let entries = document::parse(source)?;
    let root = TomlTable::root(source, &entries, &KEYS, ("level", VERSION))?;
    root.since_version(VERSION, &KEYS[FLAT_KEYS..])?;

    let mut warnings = Vec::new();
    let mut textures = Textures::new(files, source.path, root.get("textures"), game)?;
    let mut marks = Marks::default();
    let (mut level, marked) =
        grid::read(root, game.legend, &mut textures, &mut marks, &mut warnings)?;
    objects::read_lists(root, &mut textures, &mut marks, &mut level)?;
    for area in root.read("areas", Value::list)?.into_iter().flatten() {
        marks.read_area(area, level.size())?;
    }
    marks.finish(&mut level.gameplay);
    level.atmosphere = atmosphere::read(root.get("atmosphere"), &mut textures, &level)?;
    level.start = read_start(root.get("start"), marked, &level, &mut warnings)?;
    level.name = root.read("name", Value::string)?.unwrap_or_default().to_owned();
    level.gameplay.next = root.read("next", |it| level_ref(files, source, it, &mut warnings))?;
    level.gameplay.secret =
        root.read("secret", |it| level_ref(files, source, it, &mut warnings))?;

    let own_sounds = root.read("sounds", Value::any_table)?;
    let mut sounds = Sounds::new(files, own_sounds, game)?;
    let mut triggers = TriggerReader::new(&mut level, &mut textures, &mut sounds);
    for trigger in root.read("triggers", Value::list)?.into_iter().flatten() {
        triggers.add(trigger)?;
    }
    warnings.append(&mut triggers.warnings);
    warnings.extend(own_sounds.into_iter().flat_map(|table| sounds.misspelt(table)));
    level.gameplay.sounds = sounds.loaded;
    level.gameplay.music = sounds::music(files, root.get("music").or(game.music))?;

    if let Some(legend) = root.read("legend", Value::any_table)?.filter(|_| level.is_a_game()) {
        warnings.extend(objects::mere_pictures(legend, &game.tables));
    }
    textures.finish(&mut level, &mut warnings)?;
    Ok(Loaded::new(level, "gridcast", warnings))
}

/// Reads the value of `next` or `secret`: a built-in level, or a path relative to this file. A
/// missing level is only a warning, since it may be yet to be written.
pub(super) fn level_ref(
    files: &dyn Files,
    source: &Source,
    value: Value,
    warnings: &mut Vec<Error>,
) -> Result<LevelRef, Error> {
    let mut path = PathBuf::from(value.string()?.replace('\\', "/"));
    let is_missing = match builtin::name_in(&path) {
        Some(name) => !builtin_names().contains(&name),
        None => {
            path = folder_of(source.path).join(path);
            // The folder is listed and the file is not read, since a read would record it among
            // this level's sources.
            match files.list(folder_of(&path)) {
                Ok(beside) => !beside.iter().any(|it| it.file_name() == path.file_name()),
                Err(cause) => cause.kind() == ErrorKind::NotFound,
            }
        }
    };
    if is_missing {
        warnings.push(
            value.error(format!("there is no level {}", quoted(path.display()))).spoiling_play(),
        );
    }
    Ok(LevelRef { path, map: None })
}

/// Reads the `start` table. `marked` is the start that the grid marks, if any.
pub(super) fn read_start(
    value: Option<Value>,
    marked: Option<Camera>,
    level: &Level,
    warnings: &mut Vec<Error>,
) -> Result<Camera, Error> {
    let implied = || marked.unwrap_or_else(|| super::start::choose(level));
    let Some(value) = value else { return Ok(implied()) };
    let table = value.table(&START_KEYS)?;
    let place = table.get("x").or(table.get("y"));
    let mut start = match place {
        None => implied(),
        Some(value) if marked.is_some() => {
            return Err(value.error("the grid marks the start already; give its place only once"));
        }
        Some(_) => super::start::camera_at(level, objects::position(table, level)?, None),
    };
    start.floor_height = objects::z(table)?.unwrap_or(start.floor_height);
    if let Some(value) = table.get("z").or(place)
        && let Some(solid) = super::start::solid_around(level, &start)
    {
        warnings.push(value.error(format!("the start is inside {solid}")));
    }
    table.update("angle", &mut start.angle_deg, Value::angle_deg)?;
    table.update("pitch", &mut start.pitch_deg, |value| value.number(Camera::PITCH_DEG))?;
    table.update("eye_height", &mut start.eye_height, |value| value.number(Camera::EYE_HEIGHT))?;
    Ok(start)
}
