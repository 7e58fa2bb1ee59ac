//! Reads the `.cub` scenes of cub3D, the raycaster that students of the 42 schools write.
//!
//! A scene is six [`settings`] and then a [`map`]. The assignment has mandatory rules and an optional
//! [`bonus`] part, which decides whether a broken rule is an error or a warning.

mod bonus;
mod map;
mod settings;
#[cfg(test)]
mod tests;
mod textures;

use bonus::Bonus;
use map::{CubCell, Map};
use settings::CubSettings;
use textures::SceneTextures;

use super::source::Source;
use super::{Error, Files, Loaded, start, tilemap, walls};
use crate::world::{Atlas, Axis, Level, LevelError, Shape, Sprite, Tile};

/// The walls seen when looking east, west, south and north, which is the order of a tile's faces.
const WALLS: [&str; 4] = ["EA", "WE", "SO", "NO"];

pub(super) fn recognises(source: &Source) -> bool {
    let sets = |key| source.head().any(|line| line.split_whitespace().next() == Some(key));
    source.has_extension("cub") || WALLS.into_iter().all(sets)
}

pub(super) fn read(files: &dyn Files, source: &Source) -> Result<Loaded, Error> {
    let mut bonus = Bonus::default();
    let result = CubSettings::read(source, &mut bonus).and_then(|(settings, rest)| {
        let map = Map::read(source, rest, &mut bonus)?;
        let mut textures = SceneTextures::new(files, source, &settings, &mut bonus);
        Ok((build(source, &map, &mut textures)?, textures.warnings))
    });
    let is_mandatory = Some(!bonus.is_used());
    // A fault that was set aside comes before the one that stopped the reading, and may be its cause.
    let mut warnings = bonus.verdict(source)?;
    let (level, of_pictures) = result?;
    warnings.extend(of_pictures);
    Ok(Loaded { is_mandatory, ..Loaded::new(level, "cub3d", warnings) })
}

fn build(source: &Source, map: &Map, textures: &mut SceneTextures) -> Result<Level, Error> {
    let to_error = |cause: LevelError| Error::in_file(source.path, cause);
    let mut atlas = Atlas::default();
    let mut surface = |key, stand_in| textures.surface(&mut atlas, key, stand_in);
    let [west, east, north, south] = WALLS.map(|key| surface(key, "stone"));
    let faces @ [west, _, north, _] = [west?, east?, north?, south?];
    let ground = Tile::open(surface("F", walls::FLOOR)?, Some(surface("C", walls::CEILING)?));

    let is_wall = |cell| matches!(map.at(cell), CubCell::Wall(_));
    let code_at = |cell| match map.at(cell) {
        CubCell::Wall(character) => (Shape::Wall, character),
        CubCell::Door => (Shape::Door(tilemap::door_axis(cell, is_wall)), map::WALL),
        _ => (Shape::Open, 0),
    };
    let tile_of = |(shape, character), atlas: &mut Atlas| {
        let faces = match shape {
            Shape::Wall => textures.of_cell(atlas, character, true)?.map_or(faces, |own| [own; 4]),
            Shape::Door(axis) => {
                let jamb = if axis == Axis::X { north } else { west };
                tilemap::door_faces(axis, [textures.door(atlas)?; 2], jamb)
            }
            _ => return Ok(ground),
        };
        let number = char::from(character).to_digit(10).unwrap_or(1);
        Ok(Tile { shape, number, faces, ..ground })
    };
    let mut level = tilemap::build_level(map.size, atlas, code_at, tile_of, to_error)?;

    for cell in map.cells() {
        if let CubCell::Thing(character) = map.at(cell)
            && let Some(sprite) = textures.sprite(&mut level.atlas, character)?
        {
            let sprite = Sprite { position: cell.as_dvec2() + 0.5, ..sprite };
            level
                .add_sprite(sprite, None)
                .map_err(|cause| source.error(map.offset(cell), cause))?;
        }
    }
    level.start = map.start().unwrap_or_else(|| start::choose(&level));
    // Each side of a wall has a texture of its own, so none needs shading to stand out.
    level.atmosphere.side_shade = 1.0;
    Ok(level)
}
