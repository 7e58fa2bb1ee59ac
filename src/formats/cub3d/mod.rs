//! The scenes of cub3D, the raycaster that students of the 42 schools write.
//!
//! What the mandatory rules forbid is an error, unless it is a known bonus feature.

mod map;
mod settings;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use glam::IVec2;
use map::{Cell, Map};
use settings::{Paint, Settings};

use super::art::BuiltinArt;
use super::error::quoted;
use super::picture::{Layout, Sheet};
use super::source::{Source, Span};
use super::{Error, Files, Loaded, folder_of, masonry, xpm};
use crate::limits;
use crate::world::{Atlas, LevelError, Shape, Sprite, Texel, Texture, Tile};

/// The walls seen when looking east, west, south and north, which is the order of a tile's faces.
const WALLS: [&str; 4] = ["EA", "WE", "SO", "NO"];
const ANIMATION_FPS: u32 = 6;

/// What a scene uses beyond the mandatory rules, each with the offset of its first use.
#[derive(Default)]
struct Bonus(Vec<(usize, String)>);

impl Bonus {
    /// So that the warning stays readable.
    const MOST: usize = 12;

    fn note(&mut self, offset: usize, feature: &str) {
        if self.0.len() < Self::MOST && self.0.iter().all(|(_, known)| known != feature) {
            self.0.push((offset, feature.to_owned()));
        }
    }

    fn warning(self, source: &Source) -> Option<Error> {
        let (offsets, features): (Vec<usize>, Vec<String>) = self.0.into_iter().unzip();
        let cause = format!("the mandatory rules allow none of these: {}", features.join(", "));
        Some(source.error(*offsets.first()?, cause))
    }
}

pub(super) fn recognises(source: &Source) -> bool {
    let sets = |key| source.head().any(|line| line.split_whitespace().next() == Some(key));
    source.has_extension("cub") || WALLS.into_iter().all(sets)
}

pub(super) fn read(files: &dyn Files, source: &Source) -> Result<Loaded, Error> {
    let mut bonus = Bonus::default();
    let (settings, rest) = Settings::read(source, &mut bonus)?;
    let map = Map::read(source, rest, &mut bonus)?;
    let refuse = |cause: LevelError| Error::in_file(source.path, cause);

    let mut atlas = Atlas::default();
    let mut paint = |key: &str, is_surface: bool| {
        let texture = settings.get(key).map(|paint| texture(files, source, paint)).transpose()?;
        let texture = texture.map(|it| if is_surface { it.flattened() } else { it });
        texture.map(|texture| atlas.add(texture).map_err(refuse)).transpose()
    };
    let mut surfaces = Vec::new();
    for key in WALLS.into_iter().chain(["F", "C"]) {
        surfaces.extend(paint(key, true)?);
    }
    let [west, east, north, south, floor, ceiling] = surfaces[..] else {
        unreachable!("the settings have been checked for all six");
    };
    let (door, thing) = (paint("DO", false)?, paint("S", false)?);

    let (ground, faces) = (Tile::open(floor, Some(ceiling)), [west, east, north, south]);
    let mut stock = BuiltinArt::default();
    let shape_at = |cell| match map.at(cell) {
        Cell::Wall => Shape::Wall,
        Cell::Door => Shape::Door(masonry::door_axis(cell, |it| map.at(it) == Cell::Wall)),
        _ => Shape::Open,
    };
    let tile_of = |shape, atlas: &mut Atlas| match shape {
        Shape::Wall => Ok(Tile { shape, number: 1, faces, ..ground }),
        Shape::Door(axis) => {
            let door = door.map_or_else(|| stock.get(atlas, "door"), Ok)?;
            let faces = masonry::door_faces(axis, [door; 2], faces[2 - 2 * axis as usize]);
            Ok(Tile { shape, number: 1, faces, ..ground })
        }
        _ => Ok(ground),
    };
    let mut level = masonry::lay(map.size, atlas, shape_at, tile_of, |it| it).map_err(refuse)?;

    for position in map.sprites.iter().map(|cell: &IVec2| cell.as_dvec2() + 0.5) {
        let sprite = match thing {
            Some(texture) => Sprite::new(0.0, 0.0, texture),
            None => stock.sprite(&mut level.atlas, "barrel").map_err(refuse)?,
        };
        level.add_sprite(Sprite { position, ..sprite }, None).map_err(refuse)?;
    }
    level.start = map.start;
    level.atmosphere.side_shade = 1.0;
    let warning = bonus.warning(source);
    let is_mandatory = Some(warning.is_none());
    Ok(Loaded { is_mandatory, ..Loaded::new(level, "cub3d", Vec::from_iter(warning)) })
}

fn texture(files: &dyn Files, source: &Source, paint: &Paint) -> Result<Texture, Error> {
    let paths = match paint {
        Paint::Colour(colour) => return Ok(Texture::plain(Texel::opaque(*colour))),
        Paint::Files(paths) => paths,
    };
    let (mut frames, mut texels) = (Vec::new(), 0);
    for &path in paths {
        let frame = picture(files, source, path)?;
        texels += frame.texel_count();
        LevelError::at_most(texels, limits::ATLAS_TEXELS, "texels")
            .map_err(|cause| source.error(path.offset, cause))?;
        frames.push(frame);
    }
    Texture::join(&frames, ANIMATION_FPS)
        .ok_or_else(|| source.error(paths[0].offset, "the frames of this texture differ in size"))
}

/// A path is relative to the project, which may be the scene's folder, one above it, or ours.
fn picture(files: &dyn Files, source: &Source, written: Span) -> Result<Texture, Error> {
    let unusable = |cause: &dyn std::fmt::Display| {
        source.error(written.offset, format!("cannot use {}: {cause}", quoted(written.text)))
    };
    let above = ["", "..", "../..", "../../.."].map(|up| folder_of(source.path).join(up));
    let places = above.into_iter().chain([PathBuf::new()]);
    let mut attempts = places.map(|it| it.join(written.text)).map(|it| (files.read(&it), it));
    let is_absent = |error: &std::io::Error| error.kind() == std::io::ErrorKind::NotFound;
    let (bytes, path) = (attempts.find(|(bytes, _)| !bytes.as_ref().is_err_and(is_absent)))
        .ok_or_else(|| {
            unusable(&"it is not beside the scene, above it, or in the working folder")
        })?;
    let bytes = bytes.map_err(|cause| unusable(&cause))?;

    if image::guess_format(&bytes).is_ok() {
        let sheet = Sheet::decode(&bytes, Layout::SINGLE).map_err(|cause| unusable(&cause))?;
        return sheet.cut().map_err(|cause| unusable(&cause));
    }
    Source::decode(&path, bytes).and_then(|text| xpm::read(&text)).map_err(|error| {
        let place = error.line_and_column().map(|(line, column)| format!("at {line}:{column}, "));
        unusable(&format!("{}{}", place.unwrap_or_default(), error.message()))
    })
}
