//! Reads what stands around a grid: its title, its name in a program, its size and its start.

use glam::UVec2;

use super::{Grid, Style, cells};
use crate::formats::Error;
use crate::formats::source::{Source, TextSpan};

/// Words that may go with the numbers of a size.
const SIZE_WORDS: [&str; 9] =
    ["size", "width", "height", "w", "h", "rows", "cols", "columns", "cells"];
/// A line that starts with one of these is code, though it could pass for a title.
const CODE_WORDS: [&str; 8] =
    ["define ", "ifndef ", "pragma ", "import ", "from ", "def ", "class ", "package "];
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
    passed_over: Option<usize>,
}

impl<'a> Caption<'a> {
    pub fn named(name: Option<&'a str>) -> Self {
        Self { name, ..Self::default() }
    }

    /// Takes what it can from a line that is not a row.
    pub fn read_prose(&mut self, line: TextSpan<'a>) {
        let text = line.text.trim_matches(|c: char| c.is_whitespace() || "#*=-_,;:|\"".contains(c));
        let is_code = line.text.trim_start().starts_with(['`', '~'])
            || text.contains(['=', '{', '}', '[', ']', '<', ';'])
            || (line.text.trim_end().ends_with(';') && !line.text.contains(";;"))
            || CODE_WORDS.iter().any(|word| text.starts_with(word));
        if let Some(sides) = sides_in(text) {
            self.add_sides(line.of(text).offset, sides);
        } else if let Some(declaration) = declaration_in(line.text) {
            // The numbers around a variable may be anything, so only its own type gives its size.
            let (name, sides) = read_declaration(declaration);
            let brackets = line.of(&declaration[declaration.find('[').unwrap_or(0)..]);
            (self.name, self.size) = (name, (sides.len() == 2).then_some((brackets.offset, sides)));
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
            None => self.passed_over = self.passed_over.or(Some(line.trim().offset)),
        }
    }

    /// Takes over a block above the grid that [is its size](is_size).
    pub fn absorb(&mut self, above: Grid<'a>) {
        self.title = above.caption.title.or(self.title);
        above.rows.into_iter().for_each(|line| self.read_numbers(line));
    }

    /// Warns of a size that is not the grid's, and of numbers that were passed over.
    pub fn check(&self, source: &Source, actual: UVec2) -> impl Iterator<Item = Error> {
        let (width, height) = (actual.x as usize, actual.y as usize);
        let wrong = self.size.as_ref().filter(|(_, sides)| !fits(sides, width, height));
        let wrong = wrong.map(|(offset, sides)| {
            let said = sides.iter().map(usize::to_string).collect::<Vec<_>>().join("x");
            let cause = format!("the size is given as {said}, but the grid is {width}x{height}");
            source.error(*offset, cause)
        });
        let cause = "these numbers are passed over; if they are the start, give it with --pos";
        wrong.into_iter().chain(self.passed_over.map(|offset| source.error(offset, cause)))
    }
}

fn fits(sides: &[usize], width: usize, height: usize) -> bool {
    [&[width][..], &[height], &[width, height], &[height, width]].contains(&sides)
}

/// Whether a block of lines holds no more than a width and a height. A lone number of three digits
/// is likelier to be a row of walls.
pub(super) fn is_size(block: &Grid) -> bool {
    let sides: Option<Vec<_>> = block.rows.iter().take(3).map(|row| sides_in(row.text)).collect();
    block.style == Style::Bare
        && sides.is_some_and(|lines| match &lines.concat()[..] {
            [_, _] if lines.len() == 1 => true,
            sides => sides.len() <= 2 && sides.iter().all(|side| (2..100).contains(side)),
        })
}

/// Moves a header from the top of a grid to its caption. A header's lines hold a few numbers, and
/// differ in shape from the rows.
pub(super) fn take_header(grid: &mut Grid) {
    let length = |row: &str| row.trim().chars().count();
    let body = Grid::new(grid.rows[grid.rows.len() / 2..].iter().copied().take(16), Style::Bare);
    let is_separated = cells::are_separated(&body);
    let measure = if is_separated { cells::count } else { length };
    let width = body.rows.iter().map(|row| measure(row.text)).max().unwrap_or(0);
    while let [line, rest @ ..] = &grid.rows[..]
        && !rest.is_empty()
        && cells::words(line.text).all(|word| word.len() <= 4 && word.parse::<f32>().is_ok())
    {
        let count = cells::count(line.text);
        let is_size = sides_in(line.text).is_some_and(|sides| fits(&sides, width, rest.len()));
        let is_header = match count {
            _ if is_separated => count < width && (count <= 2 || count <= width.min(12) / 2),
            1 => length(line.text) < width && (is_size || line.text.trim_end().len() <= 2),
            _ => {
                is_size
                    || line.text.contains([',', ';'])
                    || (length(line.text) < width
                        && !line.text.trim().contains("  ")
                        && !line.text.starts_with(' '))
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

/// What stands before the last `=` or `:` of a line, if the line gives a name to a list or a string.
fn declaration_in(line: &str) -> Option<&str> {
    let is_sign = |&(at, sign): &(usize, &str)| {
        sign == "=" || !(line[..at].ends_with(':') || line[at + 1..].starts_with(':'))
    };
    let (at, sign) = line.rmatch_indices(['=', ':']).find(is_sign)?;
    let is_value = sign == "=" || line[at..].contains(['[', '{', '(', '"', '`', '|']);
    (is_value && !line[..at].ends_with('=') && !line.starts_with('='))
        .then(|| line[..at].trim_end_matches(':'))
}

/// Returns the name and the dimensions in `int map[3][4]` or `const MAP: [[u8; 4]; 3]`.
fn read_declaration(text: &str) -> (Option<&str>, Vec<usize>) {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
    }
    let text = text.rsplit([',', '{']).next().unwrap_or(text);
    let untyped = text.split_once(": ").map_or(text, |(name, _)| name).trim_end();
    let name = if untyped.ends_with(']') { untyped.split('[').next() } else { Some(untyped) };
    let brackets = text.split_once('[').map_or("", |(_, rest)| rest);
    let sides = words(brackets).filter_map(|word| word.parse().ok()).take(3).collect();
    (name.and_then(|it| words(it).last()), sides)
}

/// Whether a line of a header, or a key of JSON, says where the player starts. A program's
/// statements are not looked at, since most of those that name the player say something else.
pub(super) fn gives_start(line: &str) -> bool {
    let Some(line) = Some(line.trim()).filter(|line| line.len() <= LONGEST_BYTES) else {
        return false;
    };
    let key = line.trim_start_matches(['"', '#', '@', '{', ' ']).to_ascii_lowercase();
    let is_key = ["start", "spawn", "player", "pos"].iter().any(|word| key.starts_with(word));
    let is_json = line.contains("\":");
    is_key
        && (is_json
            || (line.contains(char::is_numeric)
                && !line.contains(" = ")
                && !line.ends_with([';', ',', '{'])))
}

/// Whether two different letters stand side by side, as they do in a word.
pub(super) fn has_word(text: &str) -> bool {
    let mut pairs = text.chars().zip(text.chars().skip(1));
    pairs.any(|(first, second)| first != second && first.is_alphabetic() && second.is_alphabetic())
}

/// Whether text starts with a word of three different letters, or sets a key as `x: 2` does. A row
/// of letters starts with a wall that it repeats, which a word seldom does.
pub(super) fn is_language(text: &str) -> bool {
    let text = text.strip_prefix("# ").unwrap_or(text).trim_start_matches(['"', ' ']);
    let rest = text.trim_start_matches(char::is_alphabetic);
    let mut letters: Vec<_> = text[..text.len() - rest.len()].chars().take(64).collect();
    let Some(&first) = letters.first() else { return false };
    letters.sort_unstable();
    letters.dedup();
    let is_repeated = text.matches(first).count() * 3 >= text.chars().count().max(6);
    rest.trim_start().starts_with([':', '=']) || (letters.len() > 2 && !is_repeated)
}
