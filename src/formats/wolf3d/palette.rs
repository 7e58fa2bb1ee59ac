//! Finds and reads the game's VGA palette of 256 colours. The game keeps it in its program and not
//! in its data files, so the user supplies it as JASC text, raw bytes or an indexed PNG.

use std::io::Cursor;
use std::ops::RangeInclusive;
use std::path::Path;

use super::extension_of;
use super::floors::FLOOR_COLOUR;
use crate::formats::source::Source;
use crate::formats::{Error, Files, read_bytes};
use crate::world::Rgb;

pub type Palette = [Rgb; 256];

/// Three bytes for each of 256 colours.
const RAW_BYTES: usize = 768;
/// Photoshop's `.act` files add four bytes to the raw colours.
const ACT_BYTES: usize = RAW_BYTES + 4;
/// Each channel of the floor's grey is 28 of 63, which tools round to 8 bits in different ways.
const FLOOR_GREY: RangeInclusive<u8> = 108..=116;

/// The message for a file that is no palette.
const KINDS: &str = "a palette is JASC text, 768 raw bytes, or an indexed PNG of 256 colours";

/// Reads the palette that was named, or else the likeliest one in `folder` or in its parent.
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
                    // A file that is not named `.pal` may be anything, so it counts only if it has
                    // the grey of the game's floor.
                    let has_grey =
                        palette[FLOOR_COLOUR].iter().all(|grey| FLOOR_GREY.contains(grey));
                    let is_for_other_game =
                        (name.contains("spear") || name.contains("sod")) != is_spear;
                    if is_pal || has_grey {
                        // The least rank wins, and its parts are in order of importance.
                        let rank = (!has_grey, is_for_other_game, !is_pal, name);
                        found.push((rank, palette));
                    }
                }
                Err(error) if is_pal && fault.is_none() => fault = Some(error),
                Err(_) => {}
            }
        }
        if let Some((_, palette)) = found.into_iter().min() {
            return Ok(Some(palette));
        }
    }
    // A broken `.pal` file is reported only if no other palette would do.
    match fault {
        Some(error) => Err(error),
        None => Ok(None),
    }
}

fn read(files: &dyn Files, path: &Path) -> Result<Palette, Error> {
    let bytes = read_bytes(files, path)?;
    let channels = if bytes.starts_with(b"\x89PNG") {
        let reader = png::Decoder::new(Cursor::new(&bytes)).read_info();
        let reader = reader.map_err(|cause| Error::in_file(path, cause))?;
        reader.info().palette.as_deref().unwrap_or_default().to_vec()
    } else if matches!(bytes.len(), RAW_BYTES | ACT_BYTES) && !bytes.starts_with(b"JASC") {
        bytes[..RAW_BYTES].to_vec()
    } else {
        jasc(&Source::decode(path, bytes).map_err(|_| Error::in_file(path, KINDS))?)?
    };
    let palette: Palette =
        channels.as_chunks().0.try_into().map_err(|_| Error::in_file(path, KINDS))?;
    // The VGA has six bits to a channel, so a palette with no value above 63 is scaled up.
    let full = if channels.iter().all(|&channel| channel < 64) { 63 } else { 255 };
    Ok(palette.map(|colour| colour.map(|channel| (u32::from(channel) * 255 / full) as u8)))
}

/// Reads a JASC-PAL file: three lines of header, and then a line of red, green and blue for each
/// colour. Some editors add alpha, which is ignored.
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
