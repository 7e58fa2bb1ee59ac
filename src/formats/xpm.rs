//! Reads XPM images, the textures of cub3D. As in MiniLibX, only the strings in double quotes
//! count, the C around them is not checked, an unknown colour is black, and a long row is cut.

use std::collections::HashMap;
use std::io::Cursor;

use image::DynamicImage;
use image_extras::xpm::XpmDecoder;

use super::Error;
use super::error::quoted;
use super::source::{Source, TextSpan};
use crate::world::{LevelError, Texel, Texture};

/// The keys of a colour line: colour, grey, four-level grey, monochrome and symbolic name.
const DISPLAYS: [&str; 5] = ["c", "g", "g4", "m", "s"];
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// Reads a picture. `warnings` gets the first of the slips that MiniLibX passes over.
pub(super) fn read(source: &Source, warnings: &mut Vec<Error>) -> Result<Texture, Error> {
    let mut slip = None;
    let mut strings = strings(source.whole());
    let mut next = |what: &str| {
        let ended = || source.error(source.text.len(), format!("the picture ends before {what}"));
        strings.next().ok_or_else(ended)
    };
    let header = next("its header")?;
    let numbers = header.text.split_whitespace().take(4).map_while(|word| word.parse().ok());
    let [width @ (1..), height @ (1..), colours, key_bytes @ 1..=8] =
        numbers.collect::<Vec<u32>>()[..]
    else {
        let cause = "an XPM starts with \"WIDTH HEIGHT COLOURS CHARACTERS-PER-PIXEL\"";
        return Err(source.error(header.offset, cause));
    };
    if width.max(height) > Texture::longest_side(width, height) {
        return Err(source.error(header.offset, LevelError::TextureSize { width, height }));
    }
    let key_bytes = key_bytes as usize;

    let mut palette = HashMap::new();
    for _ in 0..colours {
        let line = next("its last colour")?;
        let (key, rest) = line.text.split_at_checked(key_bytes).unwrap_or_default();
        let unnamed = "a colour is a pixel's characters, then `c` and a value";
        let name = colour_in(rest).ok_or_else(|| source.error(line.offset, unnamed))?;
        let rgba = rgba_of(&name).unwrap_or_else(|| {
            let cause = || format!("{} is not a colour, and is read as black", quoted(&name));
            slip.get_or_insert_with(|| source.error(line.offset, cause()));
            BLACK
        });
        palette.insert(key.as_bytes(), Texel::new(rgba, 0));
    }
    let mut texels = Vec::new();
    for _ in 0..height {
        let row = next("its last row")?;
        let pixels = row.text.len() / key_bytes;
        let misfit =
            || source.error(row.offset, format!("this row has {pixels} pixels, not {width}"));
        if pixels < width as usize {
            return Err(misfit());
        } else if pixels > width as usize {
            slip.get_or_insert_with(misfit);
        }
        for (x, key) in row.text.as_bytes().chunks(key_bytes).take(width as usize).enumerate() {
            let unknown = || source.error(row.offset + x * key_bytes, "this pixel has no colour");
            texels.push(*palette.get(key).ok_or_else(unknown)?);
        }
    }
    // A scene may use one picture for several walls.
    let slip = slip.filter(|it| !warnings.contains(it));
    warnings.extend(slip);
    Texture::from_fn(width, height, |x, y| texels[(y * width + x) as usize])
        .map_err(|cause| source.error(header.offset, cause))
}

/// The file's strings, less those in comments. Within a string, `/*` is pixels and no comment.
fn strings(file: TextSpan<'_>) -> impl Iterator<Item = TextSpan<'_>> {
    let mut rest = file.text;
    std::iter::from_fn(move || {
        loop {
            rest = &rest[rest.find(['"', '/'])?..];
            if let Some(opened) = rest.strip_prefix('"') {
                let string;
                (string, rest) = opened.split_once('"')?;
                return Some(file.of(string));
            }
            rest = match rest.get(..2) {
                Some("/*") => rest[2..].split_once("*/")?.1,
                Some("//") => rest.split_once('\n')?.1,
                _ => &rest[1..],
            };
        }
    })
}

/// Finds the colour that follows the key `c` in a colour line.
fn colour_in(line: &str) -> Option<String> {
    let after = line.split_whitespace().skip_while(|&word| word != "c").skip(1);
    let name: String = after.take_while(|word| !DISPLAYS.contains(word)).collect();
    (!name.is_empty()).then_some(name)
}

fn rgba_of(colour: &str) -> Option<[u8; 4]> {
    match &*colour.to_lowercase() {
        "none" => Some([0; 4]),
        // ImageMagick writes this for black, though it is not among X11's names.
        "opaque" => Some(BLACK),
        name => name.strip_prefix('#').map_or_else(|| named(name), hexadecimal),
    }
}

/// Reads `RGB`, `RRGGBB`, `AARRGGBB` (whose alpha is ignored) or `RRRRGGGGBBBB`.
fn hexadecimal(digits: &str) -> Option<[u8; 4]> {
    let value = u64::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
    let [red, green, blue] = match digits.len() {
        // Multiplying by 17 repeats a hexadecimal digit: `f` becomes `ff`.
        3 => [8, 4, 0].map(|shift| (value >> shift & 15) * 17),
        6 | 8 => [16, 8, 0].map(|shift| value >> shift),
        12 => [40, 24, 8].map(|shift| value >> shift),
        _ => return None,
    };
    Some([red as u8, green as u8, blue as u8, 255])
}

/// Looks up an X11 colour name, by having `image-extras` decode a one-pixel XPM of that colour.
/// That crate refuses too many real files to be used for the whole image.
fn named(name: &str) -> Option<[u8; 4]> {
    let swatch = format!("/* XPM */\nstatic char *a[] = {{\"1 1 1 1\", \"x c {name}\", \"x\"}};");
    let picture = DynamicImage::from_decoder(XpmDecoder::new(Cursor::new(swatch)).ok()?).ok()?;
    Some(picture.into_rgba8().get_pixel(0, 0).0)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PICTURE: &str = r#"const char* const x[]={ /* "not" this */ // nor "this"
"3 2 6 2 0 0",
"   c None", "/* c #102030", "// s edge c #ff405060 m white",
"c  c Light Blue", "ab	c gray50", "cd c #f00",
"  /*//",
"c abcd"};"#;

    fn texels(text: &str) -> Result<(Vec<[u8; 4]>, Vec<Error>), Error> {
        let mut warnings = Vec::new();
        let texture = read(&Source::decode("a.xpm".as_ref(), text.into())?, &mut warnings)?;
        Ok((texture.pictures().flatten().map(|texel| texel.rgba()).collect(), warnings))
    }

    #[test]
    fn only_the_strings_count() {
        let opaque = [[16, 32, 48], [64, 80, 96], [173, 216, 230], [127; 3], [255, 0, 0]];
        let expected = [&[[0; 4]][..], &opaque.map(|[r, g, b]| [r, g, b, 255])].concat();
        assert_eq!(texels(PICTURE).unwrap(), (expected, vec![]));
    }

    #[test]
    fn an_unknown_colour_is_black_and_a_long_row_is_cut() {
        let (black, _) = texels(&PICTURE.replace("gray50", "black")).unwrap();
        assert_eq!(texels(&PICTURE.replace("gray50", "Opaque")).unwrap(), (black.clone(), vec![]));
        for (text, place, cause) in [
            (PICTURE.replace("gray50", "grau"), (4, 21), "`grau` is not a colour"),
            (
                PICTURE.replace("gray50", "black").replace("abcd", "abcdxx"),
                (6, 2),
                "4 pixels, not 3",
            ),
        ] {
            let (texels, warnings) = texels(&text).unwrap();
            assert_eq!((&texels, warnings[0].line_and_column()), (&black, Some(place)));
            assert!(warnings[0].message().contains(cause), "{warnings:?}");
        }
    }

    #[test]
    fn a_fault_is_shown_at_its_place() {
        for (from, to, place, cause) in [
            ("3 2 6 2", "3 x", (2, 2), "WIDTH HEIGHT"),
            ("3 2 6", "3 200000 6", (2, 2), "limit"),
            ("3 2 6", "3 3 6", (6, 11), "before its last row"),
            ("3 2 6", "3 2 4000000000", (5, 2), "then `c`"),
            ("c abcd", "c abxx", (6, 6), "no colour"),
            ("c abcd", "c ab", (6, 2), "2 pixels, not 3"),
        ] {
            let error = texels(&PICTURE.replace(from, to)).unwrap_err();
            assert!(
                error.line_and_column() == Some(place) && error.message().contains(cause),
                "{error}"
            );
        }
    }
}
