//! Reads the `.cub` scenes of cub3D, the raycaster that students of the 42 schools write.
//!
//! A scene is six settings and then a map. The assignment has mandatory rules and an optional bonus
//! part. What the rules forbid is an error, unless it is a known bonus feature, which is a warning.

mod map;
mod settings;
#[cfg(test)]
mod tests;

use std::io::ErrorKind;
use std::path::PathBuf;

use glam::IVec2;
use map::{CubCell, Map};
use settings::{CubSettings, Paint};

use super::art::BuiltinArt;
use super::error::quoted;
use super::picture::{Layout, PictureFile, Sheet};
use super::source::{Source, TextSpan};
use super::{Error, Files, Loaded, folder_of, tilemap, xpm};
use crate::world::{Atlas, Axis, LevelError, Shape, Sprite, Texel, Texture, Tile};

/// The walls seen when looking east, west, south and north, which is the order of a tile's faces.
const WALLS: [&str; 4] = ["EA", "WE", "SO", "NO"];
/// A scene cannot give the speed of an animation, so all run at this one.
const ANIMATION_FPS: u32 = 6;

/// The bonus features that a scene uses, each with the byte offset of its first use.
#[derive(Default)]
struct Bonus(Vec<(usize, String)>);

impl Bonus {
    /// At most this many features are listed, so that the warning stays readable.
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
    let (settings, rest) = CubSettings::read(source, &mut bonus)?;
    let map = Map::read(source, rest, &mut bonus)?;
    let to_error = |cause: LevelError| Error::in_file(source.path, cause);

    let mut atlas = Atlas::default();
    let mut warnings = Vec::new();
    // Walls, floors and ceilings are surfaces, which are made opaque. Doors and sprites are not.
    let mut paint = |key: &str, is_surface: bool| -> Result<_, Error> {
        let Some(paint) = settings.get(key) else { return Ok(None) };
        let texture = texture(files, source, paint, &mut warnings)?;
        let texture = if is_surface { texture.flattened() } else { texture };
        Ok(Some(atlas.add(texture).map_err(to_error)?))
    };
    let mut surfaces = Vec::new();
    for key in WALLS.into_iter().chain(["F", "C"]) {
        surfaces.extend(paint(key, true)?);
    }
    let [west, east, north, south, floor, ceiling] = surfaces[..] else {
        unreachable!("the settings have been checked for all six");
    };
    let door = paint("DO", false)?;
    let sprite_texture = paint("S", false)?;

    let ground = Tile::open(floor, Some(ceiling));
    let faces = [west, east, north, south];
    let mut builtin_art = BuiltinArt::default();
    let shape_at = |cell| match map.at(cell) {
        CubCell::Wall => Shape::Wall,
        CubCell::Door => Shape::Door(tilemap::door_axis(cell, |it| map.at(it) == CubCell::Wall)),
        _ => Shape::Open,
    };
    let tile_of = |shape, atlas: &mut Atlas| match shape {
        Shape::Wall => Ok(Tile { shape, number: 1, faces, ..ground }),
        Shape::Door(axis) => {
            let door = match door {
                Some(door) => door,
                None => builtin_art.get(atlas, "door")?,
            };
            let jamb = match axis {
                Axis::X => north,
                Axis::Y => west,
            };
            let faces = tilemap::door_faces(axis, [door; 2], jamb);
            Ok(Tile { shape, number: 1, faces, ..ground })
        }
        _ => Ok(ground),
    };
    let mut level =
        tilemap::build_level(map.size, atlas, shape_at, tile_of, |it| it).map_err(to_error)?;

    for position in map.sprites.iter().map(|cell: &IVec2| cell.as_dvec2() + 0.5) {
        let sprite = match sprite_texture {
            Some(texture) => Sprite::new(0.0, 0.0, texture),
            None => builtin_art.sprite(&mut level.atlas, "barrel").map_err(to_error)?,
        };
        level.add_sprite(Sprite { position, ..sprite }, None).map_err(to_error)?;
    }
    level.start = map.start;
    // Each side of a wall has a texture of its own, so none needs shading to stand out.
    level.atmosphere.side_shade = 1.0;
    let warning = bonus.warning(source);
    let is_mandatory = Some(warning.is_none());
    warnings.extend(warning);
    Ok(Loaded { is_mandatory, ..Loaded::new(level, "cub3d", warnings) })
}

/// Loads the texture of a setting: a plain colour, an image, or the frames of an animation.
fn texture(
    files: &dyn Files,
    source: &Source,
    paint: &Paint,
    warnings: &mut Vec<Error>,
) -> Result<Texture, Error> {
    let paths = match paint {
        Paint::Colour(colour) => return Ok(Texture::plain(Texel::opaque(*colour))),
        Paint::Files(paths) => paths,
    };
    let mut frames = Vec::new();
    let mut texels = 0;
    for &path in paths {
        let frame = picture(files, source, path, warnings)?;
        texels += frame.texel_count();
        LevelError::check_texels(texels).map_err(|cause| source.error(path.offset, cause))?;
        frames.push(frame);
    }
    Texture::join(&frames, ANIMATION_FPS)
        .ok_or_else(|| source.error(paths[0].offset, "the frames of this texture differ in size"))
}

/// Loads an image that the scene names. Its path is relative to the folder that the student's
/// program ran in, so the scene's folder, the three above it and the working folder are tried.
fn picture(
    files: &dyn Files,
    source: &Source,
    written: TextSpan,
    warnings: &mut Vec<Error>,
) -> Result<Texture, Error> {
    let unusable = |cause: &dyn std::fmt::Display| {
        source.error(written.offset, format!("cannot use {}: {cause}", quoted(written.text)))
    };
    let above = ["", "..", "../..", "../../.."].map(|up| folder_of(source.path).join(up));
    let mut found = None;
    for folder in above.into_iter().chain([PathBuf::new()]) {
        let path = folder.join(written.text);
        match files.read(&path) {
            Ok(bytes) => {
                found = Some((path, bytes));
                break;
            }
            Err(cause) if cause.kind() == ErrorKind::NotFound => {}
            Err(cause) => return Err(unusable(&cause)),
        }
    }
    let Some((path, bytes)) = found else {
        return Err(unusable(&"it is not beside the scene, above it, or in the working folder"));
    };

    let file = PictureFile::new(&path, &bytes);
    // A picture in a format that cannot be read is refused as such, and not as a bad XPM.
    if file.format.is_some() || image::guess_format(&bytes).is_ok() {
        let sheet = Sheet::decode(file, Layout::SINGLE).map_err(|cause| unusable(&cause))?;
        let warning = sheet.scaling().warning(written.text);
        warnings.extend(warning.map(|cause| source.error(written.offset, cause)));
        return sheet.cut().map_err(|cause| unusable(&cause));
    }
    Source::decode(&path, bytes).and_then(|text| xpm::read(&text)).map_err(|error| {
        let place = error.line_and_column().map(|(line, column)| format!("at {line}:{column}, "));
        unusable(&format!("{}{}", place.unwrap_or_default(), error.message()))
    })
}
