//! The data files of Wolfenstein 3D: maps in MAPHEAD and GAMEMAPS, pictures and sounds in VSWAP.

mod bytes;
mod codes;
mod furnish;
mod look;
mod maps;
mod palette;
#[cfg(test)]
mod tests;
mod vswap;

use std::path::{Path, PathBuf};

use bytes::Bytes;
use look::Look;
use maps::Maps;
use vswap::Vswap;

use super::{Error, Files, Loaded, Options, folder_of};
use crate::world::gameplay::LevelRef;

const MAP_FILES: [&str; 2] = ["GAMEMAPS", "MAPTEMP"];
const FLOORS: usize = 10;
/// The floor that each episode's secret one leads back to, from 0.
const AFTER_SECRET: [usize; 6] = [1, 1, 7, 3, 5, 3];

/// Whether the path is a folder, or is named as one of the game's files.
pub(super) fn recognises(files: &dyn Files, path: &Path) -> bool {
    let is_named = |stem| has_stem(path, stem) && path.extension().is_some_and(|it| it.len() == 3);
    MAP_FILES.into_iter().chain(["MAPHEAD", "VSWAP"]).any(is_named) || files.list(path).is_ok()
}

fn has_stem(path: &Path, stem: &str) -> bool {
    path.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem))
}

/// The files of one game, which share a folder and an extension.
struct Game {
    folder: PathBuf,
    listing: Vec<PathBuf>,
    maps: PathBuf,
}

impl Game {
    fn find(files: &dyn Files, path: &Path) -> Result<Self, Error> {
        let is_folder = files.list(path).is_ok();
        let folder = if is_folder { path } else { folder_of(path) };
        let mut listing = files.list(folder).map_err(|cause| Error::in_file(path, cause))?;
        listing.sort();
        let is_maps = |file: &&PathBuf| {
            MAP_FILES.iter().any(|stem| has_stem(file, stem))
                && (is_folder || extension_of(file) == extension_of(path))
        };
        // A backup is no second game, since it has no MAPHEAD of its own.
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
                let (first, second) = (first.display(), second.display());
                let cause = format!("this folder has several games; name one: {first}, {second}");
                return Err(Error::in_file(path, cause));
            }
        };
        Ok(Self { folder: folder.to_owned(), listing, maps })
    }

    fn file(&self, stem: &str) -> Option<&PathBuf> {
        sibling(&self.listing, &self.maps, stem)
    }

    /// Spear of Destiny numbers some things differently.
    fn is_spear(&self) -> bool {
        matches!(&*extension_of(&self.maps), "sod" | "sdm" | "sd1" | "sd2" | "sd3")
    }
}

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn sibling<'a>(listing: &'a [PathBuf], of: &Path, stem: &str) -> Option<&'a PathBuf> {
    listing.iter().find(|file| has_stem(file, stem) && extension_of(file) == extension_of(of))
}

pub(super) fn read(files: &dyn Files, path: &Path, options: &Options) -> Result<Loaded, Error> {
    let game = Game::find(files, path)?;
    let no_head = || Error::in_file(&game.maps, "there is no MAPHEAD beside it");
    let head = Bytes::read(files, game.file("MAPHEAD").ok_or_else(no_head)?)?;
    let maps = Maps::new(&head, Bytes::read(files, &game.maps)?, has_stem(&game.maps, "GAMEMAPS"))?;
    let names = maps.names()?;
    let number = options.map.unwrap_or(names[0].0);
    let Some((_, name)) = names.iter().find(|(known, _)| *known == number) else {
        let (first, last) = (names[0].0, names[names.len() - 1].0);
        let cause = format!("there is no map {number}; they run from {first} to {last}");
        return Err(Error::in_file(&game.maps, cause));
    };

    let mut warnings = Vec::new();
    let vswap = game.file("VSWAP").map(|path| Vswap::new(Bytes::read(files, path)?)).transpose()?;
    let palette = palette::find(files, &game.folder, options.palette.as_deref(), game.is_spear())?;
    let advice = match (&vswap, &palette) {
        (Some(_), Some(_)) => None,
        (Some(_), None) => Some("give the game's palette with --palette, or put it in this folder"),
        (None, Some(_)) => Some("put the game's VSWAP file in this folder"),
        (None, None) => Some("put the game's VSWAP file and its palette in this folder"),
    };
    warnings.extend(advice.map(|advice| {
        Error::in_file(path, format!("drawn in built-in art; for the real look, {advice}"))
    }));

    let mut look = Look::new(&game.maps, vswap.as_ref().zip(palette.as_ref()), game.is_spear());
    let mut level = furnish::level(&maps.planes(number)?, number, &mut look, &mut warnings)?;
    level.name.clone_from(name);
    if let Some(vswap) = &vswap {
        level.gameplay.sounds = codes::sounds(vswap)?;
    }
    let address = |map: Option<usize>| {
        let exists = map.filter(|map| names.iter().any(|(known, _)| known == map));
        exists.map(|map| LevelRef { path: path.to_owned(), map: Some(map) })
    };
    [level.gameplay.next, level.gameplay.secret] = onward(number, game.is_spear()).map(address);
    Ok(Loaded { maps: names, ..Loaded::new(level, "wolf3d", warnings) })
}

/// The maps that the lift and the secret lift lead to.
fn onward(map: usize, is_spear: bool) -> [Option<usize>; 2] {
    let (episode, floor) = (map / FLOORS, map % FLOORS);
    let first = episode * FLOORS;
    match floor {
        _ if is_spear => [Some(map + 1), None],
        8 => [None, None],
        9 => [AFTER_SECRET.get(episode).map(|floor| first + floor), None],
        _ => [Some(map + 1), Some(first + 9)],
    }
}
