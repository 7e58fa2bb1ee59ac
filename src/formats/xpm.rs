//! Reads XPM images, the textures of cub3D. As in MiniLibX, only the strings in double quotes
//! count, and the C around them is not checked.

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

pub(super) fn read(source: &Source) -> Result<Texture, Error> {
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
        let texel = colour_in(rest).map_err(|cause| source.error(line.offset, cause))?;
        palette.insert(key.as_bytes(), texel);
    }
    let mut texels = Vec::new();
    for _ in 0..height {
        let row = next("its last row")?;
        if row.text.len() != width as usize * key_bytes {
            let cause = format!("this row has {} pixels, not {width}", row.text.len() / key_bytes);
            return Err(source.error(row.offset, cause));
        }
        for (x, key) in row.text.as_bytes().chunks(key_bytes).enumerate() {
            let unknown = || source.error(row.offset + x * key_bytes, "this pixel has no colour");
            texels.push(*palette.get(key).ok_or_else(unknown)?);
        }
    }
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

/// Reads the colour that follows the key `c` in a colour line.
fn colour_in(line: &str) -> Result<Texel, String> {
    let after = line.split_whitespace().skip_while(|&word| word != "c").skip(1);
    let name: String = after.take_while(|word| !DISPLAYS.contains(word)).collect();
    if name.is_empty() {
        return Err("a colour is a pixel's characters, then `c` and a value".into());
    }
    let rgba = match name.strip_prefix('#') {
        Some(digits) => hexadecimal(digits),
        None if name.eq_ignore_ascii_case("none") => Some([0; 4]),
        None => named(&name.to_lowercase()),
    };
    rgba.map(|rgba| Texel::new(rgba, 0)).ok_or_else(|| format!("{} is not a colour", quoted(name)))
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

    fn texels(text: &str) -> Result<Vec<[u8; 4]>, Error> {
        let texture = read(&Source::decode("a.xpm".as_ref(), text.into())?)?;
        Ok(texture.pictures().flatten().map(|texel| texel.rgba()).collect())
    }

    #[test]
    fn only_the_strings_count() {
        let opaque = [[16, 32, 48], [64, 80, 96], [173, 216, 230], [127; 3], [255, 0, 0]];
        let expected = [&[[0; 4]][..], &opaque.map(|[r, g, b]| [r, g, b, 255])].concat();
        assert_eq!(texels(PICTURE).unwrap(), expected);
    }

    #[test]
    fn a_fault_is_shown_at_its_place() {
        for (from, to, place, cause) in [
            ("3 2 6 2", "3 x", (2, 2), "WIDTH HEIGHT"),
            ("3 2 6", "3 200000 6", (2, 2), "limit"),
            ("3 2 6", "3 3 6", (6, 11), "before its last row"),
            ("3 2 6", "3 2 4000000000", (5, 2), "then `c`"),
            ("gray50", "grau", (4, 21), "`grau` is not"),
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
