//! Reads maps of the Tiled editor, in its XML format TMX. `docs/tiled.md` describes what they mean.
//!
//! [`sanitise`] checks the XML and takes the cells out of it, the `tiled` crate parses the rest,
//! and [`cells`] decodes the cells. [`layers`] then merges the layers into one grid, and [`tiles`]
//! cuts its textures out of the tilesets.
//!
//! Custom [`properties`] have the [`keys`] of gridcast's own format, and no parser of their own:
//! the [`transcriber`] writes them as TOML for that format's readers. So each cell, with all that
//! [`columns`] has laid on it, is read in [`grid`] as an entry of a legend. [`objects`] tells what
//! each object is, [`populate`] reads it as a thing, a light, an area, a trigger or the start, and
//! [`level`] reads the map's own properties.

mod cells;
mod columns;
mod first_edition;
mod grid;
mod keys;
mod layers;
mod level;
#[cfg(any(feature = "cli", fuzzing))]
pub(super) mod locate;
mod objects;
mod populate;
#[cfg(feature = "cli")]
pub(crate) mod project;
mod properties;
mod sanitise;
#[cfg(test)]
mod tests;
mod tiles;
mod transcriber;

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use cells::{Cells, Contents};
use layers::MergedLayers;
use transcriber::Transcriber;

use super::game::Manifest;
use super::source::Source;
use super::{Edition, Error, Files, Loaded, read_bytes};

/// The path of a tileset that is built into the editor, which a map may list though it is no file.
/// Its tiles are only markers for automapping rules, so an empty tileset stands in for it.
const AUTOMAP_SOURCE: &str = ":/automap-tiles.tsx";
const AUTOMAP_TILESET: &str =
    r#"<tileset name="Automapping Rules" tilewidth="1" tileheight="1" tilecount="0" columns="0"/>"#;

/// Whether the file is one of Tiled's. Tilesets and JSON count too, so that they get a clear error.
pub(super) fn recognises(source: &Source) -> bool {
    ["tmx", "tsx"].into_iter().any(|extension| source.has_extension(extension))
        || source.head().any(|line| line.starts_with("<map "))
        || is_json(source)
}

fn is_json(source: &Source) -> bool {
    source.text.trim_start().starts_with('{') && source.text.contains("\"tilesets\"")
}

pub(super) fn read(
    files: &dyn Files,
    source: &Source,
    game: &Manifest,
    edition: Edition,
) -> Result<Loaded, Error> {
    let (map, mut contents, paths) = parse(files, source, edition)?;
    let to_error = |cause: &dyn std::fmt::Display| Error::in_file(source.path, cause);
    if map.orientation != ::tiled::Orientation::Orthogonal {
        return Err(to_error(&format!("this map is {}; it must be orthogonal", map.orientation)));
    }
    let mut notes = Vec::new();
    let elements = std::mem::take(&mut contents.objects);
    let embedded = std::mem::take(&mut contents.pictures);
    let cells = Cells::unpack(contents, source, &map)?;
    let layers = MergedLayers::new(&map, &cells, &mut notes).map_err(|cause| to_error(&cause))?;

    let transcriber = Transcriber::new(files, source, paths, game.is_a_game());
    let objects = objects::list(&map, &layers, &elements, game, edition);
    let parts = level::Parts {
        map: &map,
        cells: &cells,
        layers: &layers,
        objects: &objects,
        embedded: &embedded,
    };
    let level = level::read(files, source, game, &parts, &transcriber);
    let level = level.map_err(|error| transcriber.restore(error))?;
    keys::audit(&map, &objects, &transcriber);
    let warnings = notes.iter().map(|note| to_error(note)).chain(transcriber.warnings()).collect();
    Ok(Loaded::new(level, "tiled", warnings))
}

/// Has the `tiled` crate parse the map and the files that it refers to, each sanitised first.
/// Returns the map, what was taken out of it, and the paths that a [`properties::Place`] refers to.
fn parse(
    files: &dyn Files,
    source: &Source,
    edition: Edition,
) -> Result<(::tiled::Map, Contents, Vec<PathBuf>), Error> {
    let contents = RefCell::default();
    let pictures = RefCell::new(HashMap::new());
    let paths = RefCell::new(vec![source.path.to_owned()]);
    let open = |path: &Path| {
        if path.to_string_lossy().ends_with(AUTOMAP_SOURCE) {
            return Ok(Cursor::new(AUTOMAP_TILESET.into()));
        }
        let other;
        let (file, number) = if path == source.path {
            (source, 0)
        } else {
            other = Source::decode(path, read_bytes(files, path)?)?;
            paths.borrow_mut().push(path.to_owned());
            (&other, paths.borrow().len() - 1)
        };
        if file.text.trim_start().starts_with('{') {
            return Err(Error::in_file(path, "this is JSON; in Tiled, save it as TMX or TSX"));
        }
        let (xml, mut own) = sanitise::rewrite(file, number, edition)?;
        pictures.borrow_mut().extend(own.pictures.drain());
        if path == source.path {
            contents.replace(own);
        }
        Ok(Cursor::new(xml))
    };
    let map =
        ::tiled::Loader::with_reader(open).load_tmx_map(source.path).map_err(
            |fault| match fault {
                ::tiled::Error::ResourceLoadingError { path, err } => {
                    err.downcast().map_or_else(|other| Error::in_file(&path, other), |ours| *ours)
                }
                // The crate tries an embedded tileset that it cannot read as a reference to a file.
                _ if fault.to_string().contains("Missing attribute: source") => {
                    let cause = "an attribute within one of its tilesets is missing or wrong";
                    Error::in_file(source.path, cause)
                }
                _ => {
                    Error::in_file(source.path, format!("in it or in one of its tilesets: {fault}"))
                }
            },
        )?;
    Ok((
        map,
        Contents { pictures: pictures.into_inner(), ..contents.into_inner() },
        paths.into_inner(),
    ))
}
