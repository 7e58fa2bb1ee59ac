//! A picture as a map: each dark or coloured pixel is a wall.

use std::path::Path;

use glam::{IVec2, UVec2};
use image::ImageFormat;

use super::art::BuiltinArt;
use super::{Error, Loaded, masonry, picture, plan, start, walls};
use crate::world::{Atlas, LevelError, Rgb, Shape, Texel, Texture, Tile};

/// The least gap between a pixel's channels that makes it a colour, and not tinted paper or ink.
const LEAST_CHROMA: u8 = 48;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pixel {
    Light,
    Dark,
    Coloured(Rgb),
}

impl Pixel {
    fn of([red, green, blue, alpha]: [u8; 4]) -> Self {
        let (least, most) = (red.min(green).min(blue), red.max(green).max(blue));
        match (alpha, most - least, least.midpoint(most)) {
            (..128, _, _) => Self::Light,
            (_, LEAST_CHROMA.., _) => Self::Coloured([red, green, blue]),
            (_, _, ..128) => Self::Dark,
            _ => Self::Light,
        }
    }
}

/// The signs of BMP and PNM are letters that a title may start with, so those go by their names.
pub(super) fn recognises(path: &Path, bytes: &[u8]) -> bool {
    ImageFormat::from_path(path).is_ok() || bytes.starts_with(b"\x89PNG")
}

pub(super) fn read(path: &Path, bytes: &[u8]) -> Result<Loaded, Error> {
    let pixels = picture::decode_large(bytes).map_err(|cause| Error::in_file(path, cause))?;
    let size = UVec2::from(pixels.dimensions());
    let mut stock = BuiltinArt::default();
    let tile_of = |pixel, atlas: &mut Atlas| -> Result<Tile, LevelError> {
        let ground =
            Tile::open(stock.get(atlas, walls::FLOOR)?, Some(stock.get(atlas, walls::CEILING)?));
        Ok(match pixel {
            Pixel::Light => ground,
            Pixel::Dark => ground.with(Shape::Wall, 1, stock.get(atlas, "stone")?),
            Pixel::Coloured(colour @ [red, green, blue]) => {
                let number = u32::from_be_bytes([0, red, green, blue]);
                ground.with(Shape::Wall, number, atlas.add(Texture::plain(Texel::opaque(colour)))?)
            }
        })
    };
    let pixel_at = |cell: IVec2| Pixel::of(pixels.get_pixel(cell.x as u32, cell.y as u32).0);
    let mut level = masonry::lay(size, Atlas::default(), pixel_at, tile_of, |cause| cause)
        .map_err(|cause| {
            Error::in_file(path, format!("each colour is a texture, so use fewer: {cause}"))
        })?;
    level.atmosphere = plan::gloom(size);
    level.start = start::choose(&level);
    Ok(Loaded::new(level, "picture", Vec::new()))
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;
    use crate::formats::testing::{drawing, try_load};

    #[test]
    fn dark_pixels_are_walls_and_coloured_ones_keep_their_colour() {
        let pixels = [[0, 0, 0, 255], [250, 245, 225, 255], [0, 0, 200, 255], [0, 0, 0, 0]];
        let picture = image::RgbaImage::from_raw(2, 2, pixels.concat()).unwrap();
        for (name, format) in [("a.PNG", ImageFormat::Png), ("a.bmp", ImageFormat::Bmp)] {
            let mut file = Cursor::new(Vec::new());
            picture.write_to(&mut file, format).unwrap();
            let level = try_load(name, file.into_inner()).unwrap().level;
            assert_eq!(drawing(&level), "1 ./200 .", "{name}");
            let blue = level.tile(IVec2::Y).unwrap().faces[0];
            assert_eq!(level.atlas[blue], Texture::plain(Texel::opaque([0, 0, 200])));
        }
        let grey = try_load("a.pgm", "P2\n# a map\n3 1\n1000\n100 490 900\n").unwrap();
        assert_eq!((grey.format, drawing(&grey.level).as_str()), ("picture", "1 1 ."));
    }

    #[test]
    fn a_bad_picture_is_refused_by_its_header() {
        for (name, bytes, cause) in [
            ("a.pgm", &b"P5 60000 60000 255\n"[..], "60000x60000"),
            ("a.jpg", b"\xff\xd8\xff\xe0", "not a PNG"),
            ("a.png", b"", "not a PNG"),
        ] {
            assert!(try_load(name, bytes).unwrap_err().message().contains(cause), "{name}");
        }
        assert!(try_load("a.pgm", "P5 9 9 255\nabc").is_err());
    }
}
