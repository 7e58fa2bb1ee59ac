//! The symbols that the cells of grids and pictures are written with, and the user's word on what
//! they mean, which `--open` and `--start` give.

use std::fmt::{self, Display};
use std::path::Path;

use super::error::quoted;
use super::wall_grid::GridCell;
use super::{Error, Options};
use crate::world::Rgb;

/// The type suffixes that a number may have in source code, as in `7u8`.
const SUFFIXES: [&str; 14] =
    ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "usize", "f32", "u", "U", "L", "f"];

/// What a file holds for one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Symbol {
    Number(i64),
    /// Any character but a digit, which is a number.
    Character(char),
    Colour(Rgb),
}

impl Symbol {
    pub const SPACE: Self = Self::Character(' ');

    pub fn of(character: char) -> Self {
        match character {
            '0'..='9' => Self::Number(i64::from(character as u8 - b'0')),
            '０'..='９' => Self::Number(i64::from(u32::from(character) - u32::from('０'))),
            '\u{a0}' => Self::SPACE,
            _ => Self::Character(character),
        }
    }

    /// Reads a character or a whole number as programs write it, with or without quotes.
    pub fn parse(field: &str) -> Option<Self> {
        let lone = |text: &str| {
            let mut characters = text.chars();
            characters.next().filter(|_| characters.as_str().is_empty()).map(Self::of)
        };
        lone(field).or_else(|| {
            let within =
                |quote| field.trim_start_matches('b').strip_prefix(quote)?.strip_suffix(quote);
            let text = within('"').or_else(|| within('\'')).unwrap_or(field);
            lone(text).or(lone(text.trim())).or_else(|| number_of(text.trim()).map(Self::Number))
        })
    }

    /// Reads `#rrggbb`.
    pub fn colour(text: &str) -> Option<Self> {
        let is_hex = |hex: &&str| hex.len() == 6 && hex.bytes().all(|it| it.is_ascii_hexdigit());
        let number = u32::from_str_radix(text.strip_prefix('#').filter(is_hex)?, 16).ok()?;
        let [_, colour @ ..] = number.to_be_bytes();
        Some(Self::Colour(colour))
    }

    /// What the symbol means by gridcast's own conventions, if it is one of theirs.
    pub fn usual_meaning(self) -> Option<GridCell> {
        match self {
            Self::Number(0) => Some(GridCell::Open),
            Self::Number(number) => number.try_into().ok().map(GridCell::Wall),
            Self::Character(character) => GridCell::of(character),
            Self::Colour(_) => None,
        }
    }
}

impl Display for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Number(number) => write!(out, "`{number}`"),
            Self::SPACE => write!(out, "the space"),
            Self::Character(character) => write!(out, "`{character}`"),
            Self::Colour([red, green, blue]) => write!(out, "`#{red:02x}{green:02x}{blue:02x}`"),
        }
    }
}

/// A whole number of 32 bits as programs write it: `7`, `0x07`, `7u8`, `7.0e+00` or `true`.
fn number_of(text: &str) -> Option<i64> {
    let number = match text {
        _ if let Ok(number) = text.parse() => number,
        _ if let Some(digits) = text.strip_prefix("0x").or(text.strip_prefix("0X")) => {
            i64::from_str_radix(digits, 16).ok()?
        }
        _ if let Some(digits) = text.strip_prefix('−') => -i64::from(digits.parse::<u32>().ok()?),
        "true" | "True" | "TRUE" => 1,
        "false" | "False" | "FALSE" | "None" | "null" | "nil" => 0,
        _ => {
            let digits = SUFFIXES.iter().find_map(|it| text.strip_suffix(it)).unwrap_or(text);
            let value: f64 = digits.trim_end_matches('_').parse().ok()?;
            (value.fract() == 0.0).then_some(value as i64)?
        }
    };
    (i64::from(i32::MIN)..=i64::from(u32::MAX)).contains(&number).then_some(number)
}

/// The symbols that the user has named.
pub(super) struct Choices {
    /// If there is a list, every symbol that is not in it is a wall, except the start.
    pub open: Option<Vec<Symbol>>,
    pub start: Option<Symbol>,
}

impl Choices {
    /// Reads the options for the level at `path`.
    pub fn new(path: &Path, options: &Options) -> Result<Self, Error> {
        let parse = |flag: &str, item: &str| {
            let symbol = Symbol::parse(item).or_else(|| Symbol::colour(item.trim()));
            symbol.ok_or_else(|| {
                let item = quoted(item);
                let kinds = "one character, a whole number or a colour `#rrggbb`";
                Error::in_file(path, format!("{flag} names {item}, but a cell is {kinds}"))
            })
        };
        let list = |items: &str| items.split(',').map(|item| parse("--open", item)).collect();
        Ok(Self {
            open: options.open.as_deref().map(list).transpose()?,
            start: options.start.as_deref().map(|item| parse("--start", item)).transpose()?,
        })
    }

    /// Refuses a start that the map lacks, and warns of each open symbol that it lacks.
    pub fn check(
        &self,
        path: &Path,
        is_used: impl Fn(Symbol) -> bool,
    ) -> Result<Vec<Error>, Error> {
        let unused = |flag, symbol| {
            Error::in_file(path, format!("{flag} names {symbol}, but the map has no such cell"))
        };
        if let Some(start) = self.start.filter(|&start| !is_used(start)) {
            return Err(unused("--start", start));
        }
        let open = self.open.iter().flatten();
        Ok(open.filter(|&&it| !is_used(it)).map(|&it| unused("--open", it)).collect())
    }
}
