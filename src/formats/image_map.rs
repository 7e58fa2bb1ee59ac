//! Reads an image as a map: one pixel is one cell, and each dark or coloured pixel is a wall.

use std::path::Path;

use glam::{IVec2, UVec2};
use image::ImageFormat;

use super::art::BuiltinArt;
use super::error::advice;
use super::picture::PictureFile;
use super::symbol::{Choices, Symbol};
use super::{Error, Loaded, start, tilemap, wall_grid, walls};
use crate::world::grid::cells_between;
use crate::world::{Atlas, LevelError, Rgb, Shape, Texel, Texture, Tile};

/// The least gap between a pixel's channels that makes it a colour, and not tinted paper or ink.
const LEAST_CHROMA: u8 = 48;
/// The middle of a channel's range, which parts clear from opaque and dark from light.
const HALF: u8 = 128;

/// What a pixel means: an open cell, a stone wall, or a wall of the pixel's own colour.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pixel {
    Light,
    Dark,
    Coloured(Rgb),
}

impl Pixel {
    fn of([red, green, blue, alpha]: [u8; 4]) -> Self {
        let least = red.min(green).min(blue);
        let most = red.max(green).max(blue);
        let chroma = most - least;
        let lightness = least.midpoint(most);
        if alpha < HALF {
            Self::Light
        } else if chroma >= LEAST_CHROMA {
            Self::Coloured([red, green, blue])
        } else if lightness < HALF {
            Self::Dark
        } else {
            Self::Light
        }
    }
}

/// Whether a pixel has the colour that the user has named. A number names a grey.
fn is_named([red, green, blue, alpha]: [u8; 4], symbol: Symbol) -> bool {
    let is_grey = red == green && green == blue && symbol == Symbol::Number(red.into());
    alpha >= HALF && (is_grey || symbol == Symbol::Colour([red, green, blue]))
}

/// What a pixel means once the user's choices are applied. A clear one is always open.
fn chosen_pixel(rgba: [u8; 4], choices: &Choices) -> Pixel {
    let mut open = choices.open.iter().flatten().chain(&choices.start);
    match Pixel::of(rgba) {
        _ if open.any(|&symbol| is_named(rgba, symbol)) => Pixel::Light,
        Pixel::Light if choices.open.is_some() && rgba[3] >= HALF => Pixel::Dark,
        pixel => pixel,
    }
}

/// Whether the file is an image. The signatures of BMP and PNM are letters that the title of a text
/// grid may start with, so those two are recognised only by their extensions.
pub(super) fn recognises(path: &Path, bytes: &[u8]) -> bool {
    let signed = PictureFile::from(bytes).format;
    ImageFormat::from_path(path).is_ok()
        || signed.is_some_and(|format| !matches!(format, ImageFormat::Bmp | ImageFormat::Pnm))
}

pub(super) fn read(path: &Path, bytes: &[u8], choices: &Choices) -> Result<Loaded, Error> {
    let file = PictureFile::new(path, bytes);
    let pixels = file.decode_map().map_err(|cause| Error::in_file(path, cause))?.into_rgba8();
    let size = UVec2::from(pixels.dimensions());
    let rgba_at = |cell: IVec2| pixels.get_pixel(cell.x as u32, cell.y as u32).0;
    let cells_of = |symbol| {
        let cells = cells_between(IVec2::ZERO, size.as_ivec2() - 1);
        cells.filter(move |&cell| is_named(rgba_at(cell), symbol))
    };
    let mut warnings = choices.check(path, |symbol| cells_of(symbol).next().is_some())?;
    let mut builtin_art = BuiltinArt::default();
    let tile_of = |pixel, atlas: &mut Atlas| -> Result<Tile, LevelError> {
        let ground = Tile::open(
            builtin_art.get(atlas, walls::FLOOR)?,
            Some(builtin_art.get(atlas, walls::CEILING)?),
        );
        Ok(match pixel {
            Pixel::Light => ground,
            Pixel::Dark => ground.with(Shape::Wall, 1, builtin_art.get(atlas, "stone")?),
            Pixel::Coloured(colour @ [red, green, blue]) => {
                let number = u32::from_be_bytes([0, red, green, blue]);
                ground.with(Shape::Wall, number, atlas.add(Texture::plain(Texel::opaque(colour)))?)
            }
        })
    };
    let pixel_at = |cell| chosen_pixel(rgba_at(cell), choices);
    let mut level = tilemap::build_level(size, Atlas::default(), pixel_at, tile_of, |cause| cause)
        .map_err(|cause| {
            Error::in_file(path, format!("each colour is a texture, so use fewer: {cause}"))
        })?;
    level.atmosphere = wall_grid::default_fog(size);
    // A start that was drawn with a brush covers many pixels, so the middle one is taken.
    let marked = choices.start.and_then(|start| cells_of(start).nth(cells_of(start).count() / 2));
    level.start =
        marked.map_or_else(|| start::choose(&level), |it| start::camera_in(&level, it, None));
    let start = level.start.position.as_ivec2();
    if pixel_at(start) != Pixel::Light {
        let [red, green, blue, _] = rgba_at(start);
        let middle = Symbol::Colour([red, green, blue]);
        let remedy =
            advice("--open names the floor's colour", "paint white over the floor's colour");
        let cause = format!("no pixel is open; {remedy}, such as {middle}");
        warnings.push(Error::in_file(path, cause));
    }
    let is_coloured = |pixel: &image::Rgba<u8>| matches!(Pixel::of(pixel.0), Pixel::Coloured(_));
    let is_blurred = file.format == Some(ImageFormat::Jpeg) && pixels.pixels().any(is_coloured);
    let blurred = "JPEG blurs colours, so coloured walls may have spread; draw the map as a PNG";
    warnings.extend(is_blurred.then(|| Error::in_file(path, blurred)));
    Ok(Loaded::new(level, "picture", warnings))
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;
    use crate::formats::testing::{try_load, wall_numbers};

    #[test]
    fn dark_pixels_are_walls_and_coloured_ones_keep_their_colour() {
        let pixels = [[0, 0, 0, 255], [250, 245, 225, 255], [0, 0, 200, 255], [0, 0, 0, 0]];
        let picture = image::RgbaImage::from_raw(2, 2, pixels.concat()).unwrap();
        for (name, format) in [("a.PNG", ImageFormat::Png), ("a.bmp", ImageFormat::Bmp)] {
            let mut file = Cursor::new(Vec::new());
            picture.write_to(&mut file, format).unwrap();
            let level = try_load(name, file.into_inner()).unwrap().level;
            assert_eq!(wall_numbers(&level), "1 ./200 .", "{name}");
            let blue = level.tile(IVec2::Y).unwrap().faces[0];
            assert_eq!(level.atlas[blue], Texture::plain(Texel::opaque([0, 0, 200])));
        }
        let grey = try_load("a.pgm", "P2\n# a map\n3 1\n1000\n100 490 900\n").unwrap();
        assert_eq!((grey.format, wall_numbers(&grey.level).as_str()), ("picture", "1 1 ."));
    }

    #[test]
    fn a_picture_with_no_open_pixel_gets_a_warning_that_names_a_colour() {
        let warnings = try_load("a.ppm", "P3 3 1 255 0 0 0 0 160 0 0 0 0").unwrap().warnings;
        assert_eq!(warnings.len(), 1);
        assert!(warnings[0].message().ends_with("such as `#00a000`"), "{}", warnings[0]);
    }

    #[test]
    fn a_bad_picture_is_refused_by_its_header() {
        for (name, bytes, cause) in [
            ("a.pgm", &b"P5 60000 60000 255\n"[..], "60000x60000"),
            ("a.jpg", b"\xff\xd8\xff\xe0", "damaged"),
            ("a.tiff", b"II*\0", "not a PNG"),
            ("a.png", b"", "not a PNG"),
        ] {
            assert!(try_load(name, bytes).unwrap_err().message().contains(cause), "{name}");
        }
        assert!(try_load("a.pgm", "P5 9 9 255\nabc").is_err());
    }
}
