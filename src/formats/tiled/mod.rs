//! Reads maps of the Tiled editor, in its XML format TMX.
//!
//! [`sanitise`] checks the XML and takes the cells out of it, the `tiled` crate parses the rest,
//! and [`cells`] decodes the cells. [`layers`] then merges the layers into one grid, [`tiles`] cuts
//! its textures out of the tilesets, [`heights`] reads how high its cells are, and [`objects`] adds
//! sprites, lights and the start.

mod cells;
mod heights;
mod layers;
mod objects;
mod properties;
mod sanitise;
#[cfg(test)]
mod tests;
mod tiles;

use std::cell::RefCell;
use std::io::Cursor;
use std::path::Path;

use cells::{Cells, Contents, Gid};
use glam::IVec2;
use heights::MapHeights;
use layers::{LayerCell, MergedLayers};
use tiles::TileTextures;

use super::art::BuiltinArt;
use super::game::Manifest;
use super::source::Source;
use super::{Error, Files, Loaded, read_bytes, start, tilemap, wall_grid, walls};
use crate::world::grid::cells_between;
use crate::world::{Atlas, Shape, Slab, Slabs, Tile};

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

/// All that decides a cell's tile.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Code {
    cell: LayerCell,
    shape: Shape,
    /// The index of its heights in [`MapHeights::columns`].
    column: usize,
    is_sky: bool,
}

pub(super) fn read(files: &dyn Files, source: &Source, _game: &Manifest) -> Result<Loaded, Error> {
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
    let heights = MapHeights::read(&map, &cells, &grid).map_err(|cause| to_error(&cause))?;
    let code_at = |at| {
        let cell = grid.at(at);
        let (column, is_sky) = heights.as_ref().map_or((0, false), |(heights, rules)| {
            let is_sky = cell.ceiling.is_none() && heights.has_sky || rules.is_uncovered(at);
            (heights.index_at(&grid, at), is_sky)
        });
        Code { cell, shape: shape_at(at), column, is_sky }
    };
    let tile_of = |code @ Code { cell, shape, .. }, atlas: &mut Atlas| {
        let mut texture = |tile: Option<Gid>, is_surface, default| match tile {
            Some(tile) => tiles.texture(atlas, cells.tile_ref(tile, &map), is_surface),
            None => builtin_art.get(atlas, default).map_err(|cause| to_error(&cause)),
        };
        let floor = texture(cell.floor, true, walls::FLOOR)?;
        let ceiling = (!code.is_sky).then(|| texture(cell.ceiling, true, walls::CEILING));
        let mut tile = Tile::open(floor, ceiling.transpose()?);
        if let Some(gid) = cell.wall_or_door {
            let (_, local_id) = cells.locate(gid);
            tile = tile.with(shape, local_id + 1, texture(Some(gid), !cell.is_door, "")?);
        }
        if let Shape::Door(axis) = shape {
            let jamb = texture(None, true, "jamb")?;
            tile.faces = tilemap::door_faces(axis, [tile.faces[0]; 2], jamb);
        }
        let Some((heights, rules)) = &heights else { return Ok(tile) };

        let here = |cause: &dyn std::fmt::Display| {
            let mut all = cells_between(IVec2::ZERO, grid.size.as_ivec2() - 1);
            let at = all.find(|&at| code_at(at) == code).unwrap_or_default() + grid.origin;
            to_error(&format!("in the cell {},{}, {cause}", at.x, at.y))
        };
        let column = &heights.columns[code.column];
        let mut slabs = Vec::new();
        for &(bottom, top, gid) in &column.slabs {
            slabs.push(Slab::new(bottom, top, texture(Some(gid), true, "")?));
        }
        tile.slabs = Slabs::new(&slabs).map_err(|cause| here(&cause))?;
        tile.riser = Some(texture(column.riser, true, "stone")?);
        tile.roof = column.roof.map(|gid| texture(Some(gid), true, "")).transpose()?;
        tile.lift_height = column.lift_height;
        tile.base_height = column.base_height.filter(|_| cell.is_door);
        rules.apply(tile, column.heights).map_err(|cause| here(&cause))
    };
    let mut level =
        tilemap::build_level(grid.size, Atlas::default(), code_at, tile_of, |it| to_error(&it))?;

    level.atmosphere = wall_grid::default_fog(grid.size);
    if level.tiles().iter().any(|tile| tile.ceiling.is_none()) {
        let sky = builtin_art.get(&mut level.atlas, "sky").map_err(|cause| to_error(&cause))?;
        level.atmosphere.sky = Some(sky);
    }
    let has_heights = heights.is_some();
    let marked = objects::place(&map, &grid, &mut level, &mut tiles, has_heights, &mut notes)?;
    level.start = marked.unwrap_or_else(|| start::choose(&level));
    let walls = level.count(Shape::is_solid);
    if walls == 0 && !has_heights || walls == grid.size.element_product() as usize {
        let share = if walls == 0 { "no" } else { "every" };
        notes.push(format!("{share} cell is a wall; name the layers `walls` and `floor`"));
    } else if let Some(solid) = start::solid_around(&level, &level.start) {
        notes.push(format!("the start is inside {solid}"));
    }
    let warnings = notes.iter().map(|note| to_error(note)).chain(tiles.warnings).collect();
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
