//! Reads what stands around a grid: its title, its name in a program, its size and its start.

use std::collections::BTreeSet;

use glam::UVec2;

use super::{Grid, Style, cells};
use crate::formats::Error;
use crate::formats::source::{Source, TextSpan};

/// Words that may go with the numbers of a size.
const SIZE_WORDS: [&str; 9] =
    ["size", "width", "height", "w", "h", "rows", "cols", "columns", "cells"];
/// A longer line is neither a title nor a size.
const LONGEST_BYTES: usize = 120;

#[derive(Default)]
pub(super) struct Caption<'a> {
    /// The first line of prose above the grid.
    pub title: Option<&'a str>,
    /// The variable or the key that holds the grid, or else the nearest line of prose above it.
    pub name: Option<&'a str>,
    /// The offset of a size, and its numbers: a width and a height in either order, or one of them.
    size: Option<(usize, Vec<usize>)>,
    /// The offset of a header's line of numbers that are no size.
    pub numbers: Option<usize>,
}

impl<'a> Caption<'a> {
    pub fn named(name: Option<&'a str>) -> Self {
        Self { name, ..Self::default() }
    }

    /// Takes what it can from a line that is not a row.
    pub fn read_prose(&mut self, line: TextSpan<'a>) {
        let text = line.text.trim_matches(|c: char| c.is_whitespace() || "#*=-_,;:|\"".contains(c));
        let is_code = text.contains(['=', '{', '}', '[', ']', '<', '>', ';', '`', '~'])
            || text.ends_with('(');
        if let Some(sides) = sides_in(text) {
            self.add_sides(line.of(text).offset, sides);
        } else if let Some((name, brackets)) = declaration_in(line.text) {
            // The words and numbers above a variable may be anything. Only its type gives its size.
            let sides: Vec<_> = identifiers(brackets).filter_map(|it| it.parse().ok()).collect();
            let size = (sides.len() == 2).then_some((line.of(brackets).offset, sides));
            *self = Self { name, size, ..Self::default() };
        } else if text.len() <= LONGEST_BYTES && text.contains(char::is_alphabetic) {
            let section = text.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
            self.name = section.or((!is_code).then_some(text)).or(self.name);
            self.title = self.title.or((!is_code).then_some(text));
        }
    }

    fn add_sides(&mut self, offset: usize, sides: Vec<usize>) {
        match &mut self.size {
            Some((_, known)) if known.len() + sides.len() == 2 => known.extend(sides),
            _ => self.size = Some((offset, sides)),
        }
    }

    /// Takes a header's line of bare numbers. The first two are the size.
    fn read_numbers(&mut self, line: TextSpan) {
        let known = self.size.as_ref().map_or(0, |(_, sides)| sides.len());
        match sides_in(line.text).filter(|sides| known + sides.len() <= 2) {
            Some(sides) => self.add_sides(line.trim().offset, sides),
            None => self.numbers = self.numbers.or(Some(line.trim().offset)),
        }
    }

    /// Takes over a block above the grid that [is its size](is_size_of).
    pub fn absorb(&mut self, above: Grid<'a>) {
        self.title = above.caption.title.or(self.title);
        above.rows.into_iter().for_each(|line| self.read_numbers(line));
    }

    /// Warns if the grid's size differs from the one in its caption.
    pub fn check_size(&self, source: &Source, actual: UVec2) -> Option<Error> {
        let (width, height) = (actual.x as usize, actual.y as usize);
        let (offset, sides) = self.size.as_ref().filter(|(_, it)| !fits(it, width, height))?;
        let said = sides.iter().map(usize::to_string).collect::<Vec<_>>().join("x");
        let cause = format!("the size is given as {said}, but the grid is {width}x{height}");
        Some(source.error(*offset, cause))
    }
}

fn fits(sides: &[usize], width: usize, height: usize) -> bool {
    [&[width][..], &[height], &[width, height], &[height, width]].contains(&sides)
}

/// Whether a block just above a grid holds no more than a width and a height. A lone number of three
/// digits is likelier to be a row of walls.
pub(super) fn is_size_of(block: &Grid, grid: &Grid) -> bool {
    let sides: Option<Vec<_>> = block.rows.iter().take(3).map(|row| sides_in(row.text)).collect();
    block.style == Style::Bare
        && grid.offset() - block.last().end() <= LONGEST_BYTES
        && sides.is_some_and(|lines| match &lines.concat()[..] {
            [_, _] if lines.len() == 1 => true,
            sides => sides.len() <= 2 && sides.iter().all(|side| (2..100).contains(side)),
        })
}

/// Moves a header from the top of a grid to its caption. A header's lines hold a few numbers, and
/// differ in shape from the rows.
pub(super) fn take_header(grid: &mut Grid) {
    let body = Grid::new(grid.rows[grid.rows.len() / 2..].iter().copied().take(16), Style::Bare);
    let (is_separated, width) = (cells::are_separated(&body), cells::width(&body));
    while let [line, rest @ ..] = &grid.rows[..]
        && !rest.is_empty()
        && cells::words(line.text).all(|word| word.len() <= 4 && word.parse::<f32>().is_ok())
    {
        let count = cells::count(line.text);
        let is_size = sides_in(line.text).is_some_and(|sides| fits(&sides, width, rest.len()));
        // Among characters, a long number or an indented one is likelier to be a piece of wall.
        let is_wall = |word: &str| word.len() > 2 && !word.contains('.');
        let is_small = !line.text.starts_with(' ') && !cells::words(line.text).any(is_wall);
        let is_header = match is_separated {
            true => count < width && count <= (width / 2).clamp(2, 6),
            false => {
                (is_size && count > 1) || (line.trim().text.len() < width && (is_size || is_small))
            }
        };
        if !is_header {
            let cause = "this may be the grid's size or its first row; \
                         write the size as `WxH`, in its place or above it";
            let is_ambiguous = is_separated && is_size && grid.caption.size.is_none();
            grid.fault = is_ambiguous.then_some((line.trim().offset, cause));
            return;
        }
        grid.caption.read_numbers(grid.rows.remove(0));
    }
}

/// The one or two numbers of a line such as `24 24`, `24x24` or `width: 24`.
pub(super) fn sides_in(line: &str) -> Option<Vec<usize>> {
    let line = Some(line).filter(|line| line.len() <= LONGEST_BYTES)?;
    let numbers = line.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    // No side of a map has more than four digits, and only a row starts with a zero.
    let side = |it: &str| it.parse().ok().filter(|_| it.len() <= 4 && !it.starts_with('0'));
    let sides: Vec<usize> = numbers.map(side).collect::<Option<_>>()?;
    let is_filler = |c: char| c.is_ascii_digit() || c.is_whitespace() || ",;:=×*\"".contains(c);
    let is_size_word = |word: &str| match word {
        // Anywhere but between two numbers, `x` is a position or a cell, and `W` is always a cell.
        "x" | "X" | "by" => line.split_once(word).is_some_and(|(before, _)| {
            before.trim_end().ends_with(char::is_numeric) && sides.len() == 2
        }),
        _ => word != "W" && SIZE_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word)),
    };
    let is_size = line.split(is_filler).all(|word| word.is_empty() || is_size_word(word));
    (is_size && matches!(sides.len(), 1 | 2)).then_some(sides)
}

/// Returns each pairing of a width and a height that a program defines, as in `MAP_WIDTH = 24`.
pub(super) fn sizes_in_code(text: &str) -> Vec<[usize; 2]> {
    let text = text.to_ascii_lowercase();
    let values = |names: [&str; 3]| {
        let rests = names.into_iter().flat_map(|name| text.split(name).skip(1).take(16));
        let numbers = rests.filter_map(|rest| {
            let words = rest.split([',', ';', '\n']).next()?.split(|c: char| !c.is_alphanumeric());
            words.take(8).find_map(|word| word.parse::<u16>().ok())
        });
        numbers.map(usize::from).filter(|&side| side > 2).collect::<Vec<_>>()
    };
    let (widths, heights) =
        (values(["width", "cols", "columns"]), values(["height", "rows", "lines"]));
    widths.iter().flat_map(|&width| heights.iter().map(move |&height| [width, height])).collect()
}

/// If a line gives a name to a value, as `int map[3][4] =` and `"rows": [` do, returns the name and
/// the declaration from its first bracket on.
fn declaration_in(line: &str) -> Option<(Option<&str>, &str)> {
    let key = line.rsplit_once(':').filter(|(_, value)| value.contains(['[', '{', '"', '|']));
    let key = key.filter(|(key, value)| !key.ends_with(':') && !value.contains('='));
    let (text, _) = key.or(line.rsplit_once('=')).filter(|_| !line.starts_with('='))?;
    let text = text.rsplit([',', '{']).next()?.trim_end();
    let untyped = text.split_once(": ").map_or(text, |(name, _)| name);
    let name = if untyped.ends_with(']') { untyped.split('[').next()? } else { untyped };
    Some((identifiers(name).last(), &text[text.find('[').unwrap_or(text.len())..]))
}

fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Whether a line of a header, or a key of JSON, says where the player starts.
pub(super) fn gives_start(line: &str) -> bool {
    let key = identifiers(line).next().unwrap_or_default().to_ascii_lowercase();
    ["start", "spawn", "player", "pos"].iter().any(|word| key.starts_with(word))
        && (line.contains(char::is_numeric) || line.contains("\":"))
}

/// Whether text has a word of three different letters, or sets a key as `x: 2` does. A row of letters
/// repeats its wall, so a word does not count if its first letter makes up a third of the text.
pub(super) fn is_language(text: &str) -> bool {
    let text = &text[..text.floor_char_boundary(LONGEST_BYTES)];
    let is_word = |word: &str| {
        let is_rare = |first| text.matches(first).count() * 3 < text.chars().count().max(6);
        BTreeSet::from_iter(word.chars()).len() > 2 && word.starts_with(is_rare)
    };
    let after_key = text.trim_start_matches(char::is_alphabetic).trim_start();
    text.split(|c: char| !c.is_alphabetic()).any(is_word)
        || (text.starts_with(char::is_alphabetic) && after_key.starts_with([':', '=']))
}
