//! Reads maps of the Tiled editor, in its XML format TMX.
//!
//! [`sanitise`] checks the XML and takes the cells out of it, the `tiled` crate parses the rest,
//! and [`cells`] decodes the cells. [`layers`] then merges the layers into one grid, [`tiles`] cuts
//! its textures out of the tilesets, and [`objects`] adds sprites, lights and the start.

mod cells;
mod layers;
mod objects;
mod sanitise;
#[cfg(test)]
mod tests;
mod tiles;

use std::cell::RefCell;
use std::io::Cursor;
use std::path::Path;

use cells::{Cells, Contents, Gid};
use layers::{LayerCell, MergedLayers};
use tiles::TileTextures;

use super::art::BuiltinArt;
use super::source::Source;
use super::{Error, Files, Loaded, read_bytes, start, tilemap, wall_grid, walls};
use crate::world::{Atlas, Shape, Tile};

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

pub(super) fn read(files: &dyn Files, source: &Source) -> Result<Loaded, Error> {
    let (map, contents) = parse(files, source)?;
    let to_error = |cause: &dyn std::fmt::Display| Error::in_file(source.path, cause);
    if map.orientation != ::tiled::Orientation::Orthogonal {
        return Err(to_error(&format!("this map is {}; it must be orthogonal", map.orientation)));
    }
    let mut notes = Vec::new();
    let cells = Cells::unpack(contents, source, &map)?;
    let grid = MergedLayers::new(&map, &cells, &mut notes).map_err(|cause| to_error(&cause))?;
    let mut tiles = TileTextures::new(files, source.path);
    let mut builtin_art = BuiltinArt::default();

    let shape_at = |at| match grid.at(at) {
        LayerCell { wall_or_door: None, .. } => Shape::Open,
        LayerCell { is_door: false, .. } => Shape::Wall,
        _ => Shape::Door(tilemap::door_axis(at, |beside| grid.at(beside).is_wall())),
    };
    let tile_of = |(cell, shape): (LayerCell, Shape), atlas: &mut Atlas| {
        let mut texture = |tile: Option<Gid>, is_surface, default| match tile {
            Some(tile) => tiles.texture(atlas, cells.tile_ref(tile, &map), is_surface),
            None => builtin_art.get(atlas, default).map_err(|cause| to_error(&cause)),
        };
        let floor = texture(cell.floor, true, walls::FLOOR)?;
        let ground = Tile::open(floor, Some(texture(cell.ceiling, true, walls::CEILING)?));
        let Some(gid) = cell.wall_or_door else { return Ok(ground) };
        let (_, local_id) = cells.locate(gid);
        let tile = ground.with(shape, local_id + 1, texture(Some(gid), !cell.is_door, "")?);
        let Shape::Door(axis) = shape else { return Ok(tile) };
        let faces = tilemap::door_faces(axis, [tile.faces[0]; 2], texture(None, true, "jamb")?);
        Ok(Tile { faces, ..tile })
    };
    let code_at = |at| (grid.at(at), shape_at(at));
    let mut level =
        tilemap::build_level(grid.size, Atlas::default(), code_at, tile_of, |it| to_error(&it))?;

    level.atmosphere = wall_grid::default_fog(grid.size);
    let marked = objects::place(&map, &grid, &mut level, &mut tiles, &mut builtin_art, &mut notes)?;
    level.start = marked.unwrap_or_else(|| start::choose(&level));
    let walls = level.count(Shape::is_solid);
    if walls == 0 || walls == grid.size.element_product() as usize {
        let share = if walls == 0 { "no" } else { "every" };
        notes.push(format!("{share} cell is a wall; name the layers `walls` and `floor`"));
    } else if level.tile(level.start.position.as_ivec2()).is_some_and(|it| it.shape.is_solid()) {
        notes.push("the start is inside a wall".into());
    }
    let warnings = notes.iter().map(|note| to_error(note)).collect();
    Ok(Loaded::new(level, "tiled", warnings))
}

/// Has the `tiled` crate parse the map and the files that it refers to, each sanitised first.
/// Returns the map, and the encoded cells that were taken out of it.
fn parse(files: &dyn Files, source: &Source) -> Result<(::tiled::Map, Contents), Error> {
    let contents = RefCell::default();
    let open = |path: &Path| {
        if path.to_string_lossy().ends_with(AUTOMAP_SOURCE) {
            return Ok(Cursor::new(AUTOMAP_TILESET.into()));
        }
        let other;
        let file = if path == source.path {
            source
        } else {
            other = Source::decode(path, read_bytes(files, path)?)?;
            &other
        };
        if file.text.trim_start().starts_with('{') {
            return Err(Error::in_file(path, "this is JSON; in Tiled, save it as TMX or TSX"));
        }
        let (xml, own) = sanitise::rewrite(file, path == source.path)?;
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
                _ => {
                    Error::in_file(source.path, format!("in it or in one of its tilesets: {fault}"))
                }
            },
        )?;
    Ok((map, contents.into_inner()))
}
