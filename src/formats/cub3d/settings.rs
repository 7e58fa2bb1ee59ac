//! Reads the settings of a cub3D scene: the lines above the map, such as `NO north.xpm` and `F
//! 90,70,50`.

use std::collections::BTreeMap;

use super::Bonus;
use crate::formats::Error;
use crate::formats::error::quoted;
use crate::formats::source::{Source, TextSpan};
use crate::limits::CUB_FRAMES;
use crate::world::Rgb;

/// The settings that every scene must have: four wall textures, the floor and the ceiling.
const MANDATORY: [&str; 6] = ["NO", "SO", "WE", "EA", "F", "C"];

/// The value of a setting.
pub enum Paint<'a> {
    Colour(Rgb),
    /// The paths of images. If there are several, they are the frames of an animation.
    Files(Vec<TextSpan<'a>>),
}

pub struct CubSettings<'a>(BTreeMap<&'a str, Paint<'a>>);

impl<'a> CubSettings<'a> {
    /// Reads the settings, and returns them with the rest of the file, which starts with the map.
    pub fn read(source: &'a Source, bonus: &mut Bonus) -> Result<(Self, TextSpan<'a>), Error> {
        let mut settings = Self(BTreeMap::new());
        let whole = source.whole();
        for line in whole.lines().filter(|line| !line.text.trim().is_empty()) {
            if is_row(line.text) {
                settings.expect_all(source, line.offset, "above the map, which comes last")?;
                return Ok((settings, whole.between(line.offset, whole.end())));
            }
            settings.add(source, line.trim(), bonus)?;
        }
        let end = source.text.trim_end().len();
        settings.expect_all(source, end, "from the file")?;
        Err(source.error(end, "there is no map after the settings"))
    }

    pub fn get(&self, key: &str) -> Option<&Paint<'a>> {
        self.0.get(key)
    }

    fn expect_all(&self, source: &Source, offset: usize, place: &str) -> Result<(), Error> {
        let missing = MANDATORY.into_iter().filter(|key| !self.0.contains_key(key));
        match &missing.map(quoted).collect::<Vec<_>>()[..] {
            [] => Ok(()),
            [key] => Err(source.error(offset, format!("{key} is missing {place}"))),
            keys => Err(source.error(offset, format!("{} are missing {place}", keys.join(", ")))),
        }
    }

    fn add(&mut self, source: &Source, line: TextSpan<'a>, bonus: &mut Bonus) -> Result<(), Error> {
        let (key, value) = split(line.text);
        let value = line.of(value);
        let fault = |cause: String| Err(source.error(line.offset, cause));
        match key {
            _ if !key.chars().all(|it| it.is_ascii_alphanumeric() || it == '_') => {
                let cause = "is not a setting: a name such as `NO` or `F`, a space, and a value";
                return fault(format!("{} {cause}", quoted(line.text)));
            }
            _ if !MANDATORY.contains(&key) && is_mandatory(&key.to_uppercase()) => {
                return fault(format!("{} must be in capitals", quoted(key)));
            }
            _ if value.text.is_empty() => return fault(format!("{} has no value", quoted(key))),
            "NO" | "SO" | "WE" | "EA" => {}
            "F" | "C" if !is_path(value.text) => {
                let earlier = self.0.insert(key, Paint::Colour(colour(source, value)?));
                if earlier.is_some() {
                    return fault(format!("`{key}` is given twice"));
                }
                return Ok(());
            }
            "F" | "C" => bonus.note(line.offset, "a textured floor or ceiling"),
            "S" => bonus.note(line.offset, "the older `S` setting"),
            "DO" => bonus.note(line.offset, "doors"),
            _ => {
                let age = if key == "R" { "older" } else { "unknown" };
                bonus.note(line.offset, &format!("the {age} setting {} (ignored)", quoted(key)));
                return Ok(());
            }
        }
        match self.0.entry(key).or_insert(Paint::Files(Vec::new())) {
            Paint::Files(paths) if paths.len() == CUB_FRAMES => {
                fault(format!("a texture has at most {CUB_FRAMES} frames"))
            }
            Paint::Files(paths) if paths.iter().all(|path| path.text != value.text) => {
                if !paths.is_empty() {
                    bonus.note(line.offset, "a repeated setting (read as animation)");
                }
                paths.push(value);
                Ok(())
            }
            _ => fault(format!("`{key}` is given twice")),
        }
    }
}

/// Splits a trimmed line into its first word and the rest.
fn split(line: &str) -> (&str, &str) {
    let (key, value) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
    (key, value.trim_start())
}

/// Whether a line looks like a setting that is required.
pub fn is_mandatory(line: &str) -> bool {
    MANDATORY.contains(&split(line.trim()).0)
}

/// Whether a line is a row of the map. A valid row starts with a wall. A row that starts with
/// another cell, or with one wrong character, counts too, so that its error is about the map.
fn is_row(line: &str) -> bool {
    let is_cell = |character| "01NSEW \t".contains(character);
    line.trim_start().starts_with(|first: char| first.is_ascii_digit())
        || (line.chars().all(is_cell) && !is_mandatory(line))
        || (line.contains("11")
            && line.trim_start().chars().skip(1).all(is_cell)
            && !is_mandatory(line))
}

fn is_path(value: &str) -> bool {
    value.contains(['.', '/']) && value.contains(char::is_alphabetic)
}

fn colour(source: &Source, value: TextSpan) -> Result<Rgb, Error> {
    let channel = |part: &'_ str, offset| {
        let is_number = part.bytes().all(|byte| byte.is_ascii_digit());
        part.parse::<u8>().ok().filter(|_| is_number).ok_or_else(|| {
            let found = if part.is_empty() { "nothing".into() } else { quoted(part) };
            source.error(offset, format!("a channel is a whole number from 0 to 255, not {found}"))
        })
    };
    // A fourth part is enough to show that there are too many.
    let parts = value.text.split(',').take(4).map(|part| value.of(part).trim());
    let channels: Vec<u8> =
        parts.map(|part| channel(part.text, part.offset)).collect::<Result<_, _>>()?;
    channels.try_into().map_err(|_| source.error(value.offset, "a colour is three numbers: R,G,B"))
}
