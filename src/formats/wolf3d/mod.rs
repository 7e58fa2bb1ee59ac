//! Reads the data files of Wolfenstein 3D and Spear of Destiny: maps from MAPHEAD and GAMEMAPS, and
//! pictures and sounds from VSWAP.

mod bytes;
mod codes;
mod enemies;
mod floors;
mod maps;
mod palette;
mod populate;
mod sounds;
#[cfg(test)]
mod tests;
mod textures;
mod vswap;

use std::path::{Path, PathBuf};

use bytes::Bytes;
use maps::Maps;
use textures::MapTextures;
use vswap::Vswap;

use super::error::advice;
use super::{Error, Files, Loaded, Options, folder_of};
use crate::world::gameplay::LevelRef;

/// The names of the file of maps: as the game ships it, and as an editor saves it.
const MAP_FILES: [&str; 2] = ["GAMEMAPS", "MAPTEMP"];

/// Whether the path is a folder, or is named as one of the game's files.
pub(super) fn recognises(files: &dyn Files, path: &Path) -> bool {
    let is_named = |stem| has_stem(path, stem) && path.extension().is_some_and(|it| it.len() == 3);
    MAP_FILES.into_iter().chain(["MAPHEAD", "VSWAP"]).any(is_named) || files.list(path).is_ok()
}

fn has_stem(path: &Path, stem: &str) -> bool {
    path.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem))
}

/// The files of one game, which share a folder and an extension.
struct GameFiles {
    folder: PathBuf,
    listing: Vec<PathBuf>,
    maps: PathBuf,
}

impl GameFiles {
    /// Finds the game that `path` names: a folder with one game in it, or one of a game's files.
    fn find(files: &dyn Files, path: &Path) -> Result<Self, Error> {
        let is_folder = files.list(path).is_ok();
        let folder = if is_folder { path } else { folder_of(path) };
        let mut listing = files.list(folder).map_err(|cause| Error::in_file(path, cause))?;
        listing.sort();
        let is_maps = |file: &&PathBuf| {
            MAP_FILES.iter().any(|stem| has_stem(file, stem))
                && (is_folder || extension_of(file) == extension_of(path))
        };
        // A backup of GAMEMAPS is not a second game, since it has no MAPHEAD of its own.
        let mut found: Vec<&PathBuf> = listing.iter().filter(is_maps).collect();
        if found.len() > 1 {
            found.retain(|maps| sibling(&listing, maps, "MAPHEAD").is_some());
            found.dedup_by_key(|maps| extension_of(maps));
        }
        let maps = match found[..] {
            [maps] => maps.clone(),
            [] if is_folder => {
                return Err(Error::in_file(path, "this folder has no GAMEMAPS; name a level file"));
            }
            [] => return Err(Error::in_file(path, "there is no GAMEMAPS with this extension")),
            [first, second, ..] => {
                let first = first.display();
                let second = second.display();
                let cause = format!("this folder has several games; name one: {first}, {second}");
                return Err(Error::in_file(path, cause));
            }
        };
        Ok(Self { folder: folder.to_owned(), listing, maps })
    }

    fn file(&self, stem: &str) -> Option<&PathBuf> {
        sibling(&self.listing, &self.maps, stem)
    }

    /// Whether the game is Spear of Destiny, which has its own bosses, sounds and order of floors.
    fn is_spear(&self) -> bool {
        matches!(&*extension_of(&self.maps), "sod" | "sdm" | "sd1" | "sd2" | "sd3")
    }
}

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Finds the file that has the name `stem` and the same extension as `of`.
fn sibling<'a>(listing: &'a [PathBuf], of: &Path, stem: &str) -> Option<&'a PathBuf> {
    listing.iter().find(|file| has_stem(file, stem) && extension_of(file) == extension_of(of))
}

pub(super) fn read(files: &dyn Files, path: &Path, options: &Options) -> Result<Loaded, Error> {
    let game = GameFiles::find(files, path)?;
    let no_head = || Error::in_file(&game.maps, "there is no MAPHEAD beside it");
    let head = Bytes::read(files, game.file("MAPHEAD").ok_or_else(no_head)?)?;
    let maps = Maps::new(&head, Bytes::read(files, &game.maps)?, has_stem(&game.maps, "GAMEMAPS"))?;
    let names = maps.names()?;
    let number = options.map.unwrap_or(names[0].0);
    let Some((_, name)) = names.iter().find(|(known, _)| *known == number) else {
        let first = names[0].0;
        let last = names[names.len() - 1].0;
        let cause = format!("there is no map {number}; they run from {first} to {last}");
        return Err(Error::in_file(&game.maps, cause));
    };

    let mut warnings = Vec::new();
    let vswap = game.file("VSWAP").map(|path| Vswap::new(Bytes::read(files, path)?)).transpose()?;
    let palette = palette::find(files, &game.folder, options.palette.as_deref(), game.is_spear())?;
    let remedy = match (&vswap, &palette) {
        (Some(_), Some(_)) => None,
        (Some(_), None) => Some(advice(
            "give the game's palette with --palette, or put it in this folder",
            "drop a file of the game's palette here",
        )),
        (None, Some(_)) => Some("put the game's VSWAP file in this folder"),
        (None, None) => Some("put the game's VSWAP file and its palette in this folder"),
    };
    if let Some(remedy) = remedy {
        let cause = format!("drawn in built-in art; for the real look, {remedy}");
        warnings.push(Error::in_file(path, cause));
    }

    let mut textures =
        MapTextures::new(&game.maps, vswap.as_ref().zip(palette.as_ref()), game.is_spear());
    let planes = maps.planes(number)?;
    let mut level =
        populate::level(&planes, number, options.edition, &mut textures, &mut warnings)?;
    let has_the_spear = game.is_spear() && planes.objects.contains(&codes::SPEAR);
    level.name.clone_from(name);
    if let Some(vswap) = &vswap {
        level.gameplay.sounds = sounds::read(vswap, game.is_spear(), has_the_spear)?;
    }
    let level_ref = |map: Option<usize>| {
        let exists = map.filter(|map| names.iter().any(|(known, _)| known == map));
        exists.map(|map| LevelRef { path: path.to_owned(), map: Some(map) })
    };
    let [next, secret] = if game.is_spear() {
        floors::next_spear_maps(number, has_the_spear)
    } else {
        floors::next_maps(number)
    };
    level.gameplay.next = level_ref(next);
    level.gameplay.secret = level_ref(secret);
    Ok(Loaded { maps: names, ..Loaded::new(level, "wolf3d", warnings) })
}
