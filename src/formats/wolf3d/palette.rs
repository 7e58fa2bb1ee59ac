//! The game's 256 colours, which are in its program and not in its data.

use std::io::Cursor;
use std::path::Path;

use super::codes::FLOOR_COLOUR;
use super::extension_of;
use crate::formats::source::Source;
use crate::formats::{Error, Files, read_bytes};
use crate::world::Rgb;

pub type Palette = [Rgb; 256];

const KINDS: &str = "a palette is JASC text, 768 raw bytes, or an indexed PNG of 256 colours";

/// The palette that was named, or else the likeliest in a folder or its parent.
pub fn find(
    files: &dyn Files,
    folder: &Path,
    named: Option<&Path>,
    is_spear: bool,
) -> Result<Option<Palette>, Error> {
    if let Some(path) = named {
        return read(files, path).map(Some);
    }
    let mut fault = None;
    for folder in [folder, &folder.join("..")] {
        let mut found = Vec::new();
        for path in files.list(folder).unwrap_or_default() {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            // macOS leaves a `._` file beside each that it copies.
            let is_pal = name.ends_with(".pal") && !name.starts_with("._");
            if !is_pal
                && !["act", "bin", "dat", "lmp", "raw", "png"].contains(&&*extension_of(&path))
            {
                continue;
            }
            match read(files, &path) {
                Ok(palette) => {
                    // Other files may be anything, so they must show the grey of the game's floor.
                    let has_grey =
                        palette[FLOOR_COLOUR].iter().all(|grey| (108..=116).contains(grey));
                    let is_others = (name.contains("spear") || name.contains("sod")) != is_spear;
                    found.extend(
                        (is_pal || has_grey)
                            .then_some((!has_grey, is_others, !is_pal, name, palette)),
                    );
                }
                Err(error) => fault = fault.or(is_pal.then_some(error)),
            }
        }
        if let Some((.., palette)) = found.into_iter().min() {
            return Ok(Some(palette));
        }
    }
    fault.map_or(Ok(None), Err)
}

fn read(files: &dyn Files, path: &Path) -> Result<Palette, Error> {
    let bytes = read_bytes(files, path)?;
    let channels = if bytes.starts_with(b"\x89PNG") {
        let reader = png::Decoder::new(Cursor::new(&bytes)).read_info();
        let reader = reader.map_err(|cause| Error::in_file(path, cause))?;
        reader.info().palette.as_deref().unwrap_or_default().to_vec()
    } else if matches!(bytes.len(), 768 | 772) && !bytes.starts_with(b"JASC") {
        // Photoshop adds four bytes.
        bytes[..768].to_vec()
    } else {
        jasc(&Source::decode(path, bytes).map_err(|_| Error::in_file(path, KINDS))?)?
    };
    let palette: Palette =
        channels.as_chunks().0.try_into().map_err(|_| Error::in_file(path, KINDS))?;
    // The VGA has six bits to a channel.
    let full = if channels.iter().all(|&channel| channel < 64) { 63 } else { 255 };
    Ok(palette.map(|colour| colour.map(|channel| (u32::from(channel) * 255 / full) as u8)))
}

/// Three lines of header, then red, green and blue on each line, and in some editors alpha.
fn jasc(source: &Source) -> Result<Vec<u8>, Error> {
    if source.head().next() != Some("JASC-PAL") {
        return Err(Error::in_file(source.path, KINDS));
    }
    let mut channels = Vec::new();
    for line in source.whole().lines().filter(|line| !line.text.trim().is_empty()).skip(3) {
        let numbers: Result<Vec<_>, _> =
            line.text.split_whitespace().map(str::parse::<u8>).collect();
        match numbers.as_deref() {
            Ok([red, green, blue] | [red, green, blue, _]) => channels.extend([red, green, blue]),
            _ => return Err(source.error(line.offset, "a colour is three numbers from 0 to 255")),
        }
    }
    match channels.len() / 3 {
        256 => Ok(channels),
        count => {
            Err(source.error(source.text.len(), format!("there are {count} colours, not 256")))
        }
    }
}
