//! Maps of the Tiled editor, in its TMX format.

mod cells;
mod layers;
mod objects;
mod screen;
#[cfg(test)]
mod tests;
mod tiles;

use std::cell::RefCell;
use std::io::Cursor;
use std::path::Path;

use cells::{Cells, Contents, Stamp};
use layers::{Cell, Plan};
use tiles::Tiles;

use super::art::BuiltinArt;
use super::source::Source;
use super::{Error, Files, Loaded, masonry, plan, read_bytes, start, walls};
use crate::world::{Atlas, Shape, Tile};

/// The editor's own tileset, which a map may list though it is no file. Its tiles are signs for
/// automapping rules, so an empty one stands in for it.
const AUTOMAP_SOURCE: &str = ":/automap-tiles.tsx";
const AUTOMAP_TILESET: &str =
    r#"<tileset name="Automapping Rules" tilewidth="1" tileheight="1" tilecount="0" columns="0"/>"#;

/// Whether the file is one of Tiled's, be it one that cannot be read.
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
    let refuse = |cause: &dyn std::fmt::Display| Error::in_file(source.path, cause);
    if map.orientation != ::tiled::Orientation::Orthogonal {
        return Err(refuse(&format!("this map is {}; it must be orthogonal", map.orientation)));
    }
    let mut notes = Vec::new();
    let cells = Cells::unpack(contents, source, &map)?;
    let plan = Plan::new(&map, &cells, &mut notes).map_err(|cause| refuse(&cause))?;
    let (mut tiles, mut stock) = (Tiles::new(files, source.path), BuiltinArt::default());

    let shape_at = |at| match plan.at(at) {
        Cell { filling: None, .. } => Shape::Open,
        Cell { is_door: false, .. } => Shape::Wall,
        _ => Shape::Door(masonry::door_axis(at, |beside| plan.at(beside).is_wall())),
    };
    let tile_of = |(cell, shape): (Cell, Shape), atlas: &mut Atlas| {
        let mut texture = |tile: Option<Stamp>, is_surface, default| match tile {
            Some(tile) => tiles.texture(atlas, cells.cutting(tile, &map), is_surface),
            None => stock.get(atlas, default).map_err(|cause| refuse(&cause)),
        };
        let floor = texture(cell.floor, true, walls::FLOOR)?;
        let ground = Tile::open(floor, Some(texture(cell.ceiling, true, walls::CEILING)?));
        let Some(stamp) = cell.filling else { return Ok(ground) };
        let tile = ground.with(
            shape,
            cells.locate(stamp).1 + 1,
            texture(cell.filling, !cell.is_door, "")?,
        );
        let Shape::Door(axis) = shape else { return Ok(tile) };
        let faces = masonry::door_faces(axis, [tile.faces[0]; 2], texture(None, true, "jamb")?);
        Ok(Tile { faces, ..tile })
    };
    let code_at = |at| (plan.at(at), shape_at(at));
    let mut level = masonry::lay(plan.size, Atlas::default(), code_at, tile_of, |it| refuse(&it))?;

    level.atmosphere = plan::gloom(plan.size);
    let marked = objects::place(&map, &plan, &mut level, (&mut tiles, &mut stock), &mut notes)?;
    level.start = marked.unwrap_or_else(|| start::choose(&level));
    let walls = level.count(Shape::is_solid);
    if walls == 0 || walls == plan.size.element_product() as usize {
        let share = if walls == 0 { "no" } else { "every" };
        notes.push(format!("{share} cell is a wall; name the layers `walls` and `floor`"));
    } else if level.tile(level.start.position.as_ivec2()).is_some_and(|it| it.shape.is_solid()) {
        notes.push("the start is inside a wall".into());
    }
    let warnings = notes.iter().map(|note| refuse(note)).collect();
    Ok(Loaded::new(level, "tiled", warnings))
}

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
        let (xml, own) = screen::rewrite(file, path == source.path)?;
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
