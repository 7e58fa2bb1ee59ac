//! Reads the settings of a cub3D scene: the lines above the map, such as `NO north.xpm` and `F
//! 90,70,50`.

use std::collections::BTreeMap;

use super::bonus::Bonus;
use crate::formats::Error;
use crate::formats::error::quoted;
use crate::formats::source::{Source, TextSpan};
use crate::limits::CUB_FRAMES;
use crate::world::Rgb;

/// The settings that every scene must have: four wall textures, the floor and the ceiling.
pub const MANDATORY: [&str; 6] = ["NO", "SO", "WE", "EA", "F", "C"];

/// The value of a setting.
pub enum Paint<'a> {
    Colour(Rgb),
    /// The paths of images. If there are several, they are the frames of an animation.
    Files(Vec<TextSpan<'a>>),
}

#[derive(Default)]
pub struct CubSettings<'a> {
    paints: BTreeMap<&'a str, Paint<'a>>,
    /// The first line that looks like a slip in writing each of the mandatory settings.
    slips: BTreeMap<&'static str, TextSpan<'a>>,
}

impl<'a> CubSettings<'a> {
    /// Reads the settings, and returns them with the rest of the file, which starts with the map.
    pub fn read(source: &'a Source, bonus: &mut Bonus) -> Result<(Self, TextSpan<'a>), Error> {
        let mut settings = Self::default();
        let whole = source.whole();
        for line in whole.lines().filter(|line| !line.text.trim().is_empty()) {
            if is_row(line.text) {
                let place = "above the map, which comes last";
                settings.expect_all(source, line.offset, place, bonus)?;
                return Ok((settings, whole.between(line.offset, whole.end())));
            }
            settings.add(source, line.trim(), bonus)?;
        }
        let end = source.text.trim_end().len();
        settings.expect_all(source, end, "from the file", bonus)?;
        Err(source.error(end, "there is no map after the settings"))
    }

    pub fn get(&self, key: &str) -> Option<&Paint<'a>> {
        self.paints.get(key)
    }

    fn expect_all(
        &self,
        source: &Source,
        offset: usize,
        place: &str,
        bonus: &mut Bonus,
    ) -> Result<(), Error> {
        let missing = MANDATORY.into_iter().filter(|key| !self.paints.contains_key(key));
        if let Some((key, line)) = missing.clone().find_map(|key| self.slips.get_key_value(key)) {
            let cause =
                format!("is not a setting; write `{key}` in capitals, a space, and a value");
            return Err(source.error(line.offset, format!("{} {cause}", quoted(line.text))));
        }
        let cause = match &missing.map(quoted).collect::<Vec<_>>()[..] {
            [] => return Ok(()),
            [key] => format!("{key} is missing {place}"),
            keys => format!("{} are missing {place}", keys.join(", ")),
        };
        bonus.forgive(source.error(offset, cause))
    }

    fn add(&mut self, source: &Source, line: TextSpan<'a>, bonus: &mut Bonus) -> Result<(), Error> {
        let (key, value) = split(line.text);
        let value = line.of(value);
        let fault = |cause: String| source.error(line.offset, cause);
        let twice = || fault(format!("`{key}` is given twice"));
        match key {
            _ if value.text.is_empty() && MANDATORY.contains(&key) => {
                return bonus.forgive(fault(format!("`{key}` has no value")));
            }
            "NO" | "SO" | "WE" | "EA" => {}
            "F" | "C" if !is_path(value.text) => {
                return match colour(source, value) {
                    Ok(_) if self.paints.contains_key(key) => bonus.forgive(twice()),
                    Ok(colour) => {
                        self.paints.insert(key, Paint::Colour(colour));
                        Ok(())
                    }
                    Err(error) => bonus.forgive(error),
                };
            }
            "F" | "C" => bonus.note(line.offset, "a textured floor or ceiling"),
            "S" => bonus.note(line.offset, "the older `S` setting"),
            "DO" => bonus.note(line.offset, "doors"),
            _ => {
                self.add_unknown(line, bonus);
                return Ok(());
            }
        }
        match self.paints.entry(key).or_insert(Paint::Files(Vec::new())) {
            Paint::Files(paths) if paths.len() == CUB_FRAMES => {
                Err(fault(format!("a texture has at most {CUB_FRAMES} frames")))
            }
            Paint::Files(paths) if paths.iter().all(|path| path.text != value.text) => {
                if !paths.is_empty() {
                    bonus.note(line.offset, "a repeated setting (read as animation)");
                }
                paths.push(value);
                Ok(())
            }
            _ => bonus.forgive(twice()),
        }
    }

    /// A setting of one character is kept, since it may be the picture of the cells of that character.
    fn add_unknown(&mut self, line: TextSpan<'a>, bonus: &mut Bonus) {
        let (key, value) = split(line.text);
        // A slip is `no a.xpm`, `F1,2,3` or `NO: a.xpm`, but not a setting such as `F2 a.xpm`.
        let letters = key.split(|it: char| !it.is_ascii_alphabetic()).next().unwrap_or_default();
        if let Some(meant) = MANDATORY.into_iter().find(|it| it.eq_ignore_ascii_case(letters))
            && (key == letters || value.is_empty() || !key.ends_with(char::is_alphanumeric))
        {
            self.slips.entry(meant).or_insert(line);
        }
        let feature = match key {
            _ if key.starts_with(['#', '/']) && !is_path(split(value).0) => "comments".into(),
            _ if key.len() == 1 && is_path(value) => {
                self.paints.entry(key).or_insert(Paint::Files(vec![line.of(value)]));
                format!("the setting {}", quoted(key))
            }
            "R" => "the older setting `R` (ignored)".into(),
            _ => format!("the unknown setting {} (ignored)", quoted(key)),
        };
        bonus.note(line.offset, &feature);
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

/// Whether a line is the first row of the map. A valid one starts with a wall. A row that starts with
/// another cell, or with one wrong character, counts too, so that its error is about the map.
fn is_row(line: &str) -> bool {
    let is_cell = |character| "01NSEW \t".contains(character);
    let is_setting = is_mandatory(line) || is_path(line) || line.contains(',');
    !is_setting
        && (line.trim_start().starts_with(|first: char| first.is_ascii_digit())
            || line.chars().all(is_cell)
            || (line.contains("11") && line.trim_start().chars().skip(1).all(is_cell)))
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
