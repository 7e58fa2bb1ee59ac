//! Finds all that is missing from a level or a game at once. Loading a level stops at its first
//! error, and reads only those of its game's entries that it uses.

use toml::de::DeValue;

use super::legend::{Entry, character_of};
use super::marks::Marks;
use super::sounds::{self, Sounds};
use super::textures::{Textures, is_file};
use super::{KEYS, VERSION};
use crate::formats::audio::check_music;
use crate::formats::document::{self, TomlTable};
use crate::formats::game::Manifest;
use crate::formats::source::Source;
use crate::formats::{Error, Files};
use crate::limits;
use crate::world::Tile;

/// The keys whose values may have a full stop in them, and yet name no picture and no sound.
const TEXT_KEYS: [&str; 25] = [
    "name",
    "next",
    "secret",
    "grid",
    "floor_grid",
    "ceiling_grid",
    "characters",
    "numbers",
    "message",
    "tag",
    "to",
    "use",
    "enter",
    "take",
    "kill",
    "unlock",
    "lock",
    "open",
    "close",
    "raise",
    "lower",
    "move",
    "spawn",
    "wake",
    "teleport",
];

/// Returns an error for each picture or sound that a level names and that cannot be read.
pub fn missing_files(files: &dyn Files, source: &Source) -> Vec<Error> {
    let Ok(entries) = document::parse(source) else { return Vec::new() };
    let Ok(root) = TomlTable::root(source, &entries, &KEYS, ("level", VERSION)) else {
        return Vec::new();
    };
    let is_defined = |name| {
        let mut tables = ["textures", "sounds"].into_iter().filter_map(|key| root.get(key));
        tables.any(|table| table.any_table().is_ok_and(|table| table.get(name).is_some()))
    };
    let mut errors = Vec::new();
    let mut values = root.values();
    while let Some(value) = values.pop().filter(|_| errors.len() < limits::WARNINGS) {
        match value.raw() {
            DeValue::Table(_) => {
                values.extend(value.any_table().into_iter().flat_map(TomlTable::values))
            }
            DeValue::Array(_) => values.extend(value.one_or_many()),
            DeValue::String(name)
                if is_file(name) && !TEXT_KEYS.contains(&value.key) && !is_defined(name) =>
            {
                let read =
                    value.path().and_then(|it| files.read(&it).map_err(|it| value.unusable(it)));
                errors.extend(read.err());
            }
            _ => {}
        }
    }
    errors
}

/// Reads each of the entries that a game shares among its levels. Returns the errors, and then the
/// warnings.
pub fn shared_entries(files: &dyn Files, game: &Manifest) -> (Vec<Error>, Vec<Error>) {
    let entries = |table: Option<_>| table.into_iter().flat_map(TomlTable::values);
    // Each gets an atlas of its own, since the limits are on a level and not on a game.
    let of_textures = entries(game.textures).map(|entry| {
        Textures::new(files, entry.source.path, None, game)?.named(entry.key).map(drop)
    });
    let of_legend = entries(game.legend).map(|entry| {
        let mut textures = Textures::new(files, entry.source.path, None, game)?;
        let ground = Tile::open(textures.builtin("jamb")?, None);
        character_of(entry)?;
        Entry::read(entry.in_version(VERSION), ground, &mut textures, &mut Marks::default())
            .map(drop)
    });
    let of_sounds = entries(game.sounds).map(|entry| sounds::read_sound(files, entry).map(drop));
    let of_music = game.music.into_iter().map(|file| match sounds::music(files, Some(file))? {
        Some(music) => check_music(&music).map_err(|cause| file.unusable(cause)),
        None => Ok(()),
    });
    let results = of_textures.chain(of_legend).chain(of_sounds).chain(of_music);
    let errors = results.filter_map(Result::err).take(limits::WARNINGS).collect();
    let sounds = Sounds::new(files, None, game).ok().zip(game.sounds);
    (errors, sounds.map(|(sounds, table)| sounds.misspelt(table)).unwrap_or_default())
}
