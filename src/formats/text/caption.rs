//! Reads a grid's caption: the optional title and size on the lines above it.

use glam::UVec2;

use super::separated;
use crate::formats::Error;
use crate::formats::source::{Source, TextSpan};

/// Words that may go with the numbers of a size.
const SIZE_WORDS: [&str; 11] =
    ["x", "by", "size", "width", "height", "w", "h", "rows", "cols", "columns", "cells"];
/// A line that starts with one of these is code, though it could pass for a title.
const CODE_WORDS: [&str; 7] =
    ["define ", "ifndef ", "pragma ", "import ", "from ", "def ", "class "];
/// A longer line is neither a title nor a size.
const LONGEST_BYTES: usize = 120;

/// What a file says of a grid's size: a width and a height in either order, or only one of them.
pub(super) struct Size {
    pub offset: usize,
    pub sides: Vec<usize>,
}

impl Size {
    fn fits(&self, width: usize, height: usize) -> bool {
        match self.sides[..] {
            [side] => side == width || side == height,
            _ => self.sides == [width, height] || self.sides == [height, width],
        }
    }
}

#[derive(Default)]
pub(super) struct Caption<'a> {
    pub title: Option<&'a str>,
    pub size: Option<Size>,
    /// The lines of the size that could also have been rows.
    pub size_rows: Vec<TextSpan<'a>>,
}

impl<'a> Caption<'a> {
    /// Takes a size or a title from a line that is not a row.
    pub fn read_prose(&mut self, line: TextSpan<'a>) {
        let text = line.text.trim_matches(|c: char| c.is_whitespace() || "#*=-_,;:|\"".contains(c));
        let is_code = line.text.trim_start().starts_with(['`', '~'])
            || text.contains(['=', '{', '}', '[', ']', '<', ';'])
            || (line.text.trim_end().ends_with(';') && !line.text.contains(";;"))
            || CODE_WORDS.iter().any(|word| text.starts_with(word));
        if let Some(sides) = sides_in(text) {
            self.add_sides(line.of(text).offset, sides);
        } else if !is_code && text.len() <= LONGEST_BYTES && text.contains(char::is_alphabetic) {
            self.title.get_or_insert(text);
        }
    }

    fn add_sides(&mut self, offset: usize, sides: Vec<usize>) {
        match &mut self.size {
            Some(size) if size.sides.len() + sides.len() == 2 => size.sides.extend(sides),
            _ => self.size = Some(Size { offset, sides }),
        }
    }

    /// Takes lines such as `24 24` from the top of a block of rows.
    pub fn take_size_lines(
        &mut self,
        source: &Source,
        rows: &mut Vec<TextSpan<'a>>,
    ) -> Result<(), Error> {
        if self.size.as_ref().is_some_and(|size| size.sides.len() == 2) {
            return Ok(());
        }
        // A size is tried first as two lines of one number each, and then as one line.
        for line_count in [2, 1] {
            let Some((lines, rest)) = rows.split_at_checked(line_count) else { continue };
            let sides: Option<Vec<_>> = lines.iter().map(|line| sides_in(line.text)).collect();
            let Some(sides) = sides.map(|sides| sides.concat()).filter(|all| all.len() <= 2) else {
                continue;
            };
            let size = Size { offset: lines[0].trim().offset, sides };
            if is_size_of(source, &size, lines, rest)? {
                self.add_sides(size.offset, size.sides);
                self.size_rows = rows.drain(..line_count).collect();
                break;
            }
        }
        Ok(())
    }

    /// Warns if the grid's size differs from the one in its caption.
    pub fn check_size(&self, source: &Source, actual: UVec2) -> Option<Error> {
        let size = self.size.as_ref()?;
        let said: Vec<_> = size.sides.iter().map(usize::to_string).collect();
        let cause = format!(
            "the size is given as {}, but the grid is {}x{}",
            said.join("x"),
            actual.x,
            actual.y
        );
        if size.fits(actual.x as usize, actual.y as usize) {
            return None;
        }
        Some(source.error(size.offset, cause))
    }
}

/// Whether `lines` give the size of the rows in `rest`, and are not rows themselves.
fn is_size_of(
    source: &Source,
    size: &Size,
    lines: &[TextSpan],
    rest: &[TextSpan],
) -> Result<bool, Error> {
    let length = |row: &TextSpan| row.text.trim().chars().count();
    let Some(first) = rest.first() else {
        // No rows follow in this block, but the grid may come after a blank line or a bracket. A
        // lone number of three digits or more is likelier to be a row of walls.
        let is_one_side_a_line = lines.len() == size.sides.len();
        return Ok(!is_one_side_a_line || size.sides.iter().all(|side| (2..100).contains(side)));
    };
    let count = separated::count(first.text);
    if count > 1 && rest.iter().all(|row| separated::count(row.text) == count) {
        if count == size.sides.len() && lines.len() == 1 && size.fits(count, rest.len()) {
            let cause = "this may be the grid's size or its first row; \
                         write the size as `WxH`, in its place or above it";
            return Err(source.error(size.offset, cause));
        }
        // The solid top of a room of digits and spaces is as long as the rows below it.
        return Ok(lines.iter().all(|line| {
            separated::count(line.text) != count && (count > 2 || length(line) < length(first))
        }) && (size.sides.len() == 2 || length(&lines[0]) < length(first)));
    }
    let width = rest.iter().map(length).max().unwrap_or(0);
    let is_shorter = lines.iter().all(|line| length(line) < length(first));
    let has_digits = rest.iter().any(|row| row.text.contains(|c: char| c.is_ascii_digit()));
    let is_pair = lines.len() < size.sides.len();
    Ok(if size.fits(width, rest.len()) {
        is_pair || is_shorter
    } else if is_pair {
        !has_digits || length(&lines[0]) != length(first) || lines[0].text.contains([',', ';'])
    } else {
        is_shorter && lines.iter().all(|line| length(line) <= 2) && length(first) == width
    })
}

/// The one or two numbers of a line such as `24 24`, `24x24` or `width: 24`.
pub(super) fn sides_in(line: &str) -> Option<Vec<usize>> {
    let line = line.trim_matches(|c: char| c.is_whitespace() || ",;".contains(c));
    let is_filler = |c: char| c.is_ascii_digit() || c.is_whitespace() || ",;:=×*\"".contains(c);
    let is_size_word = |word: &str| SIZE_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word));
    // A row may hold a `W` for the start, or a mistyped `x`. Neither makes it a size.
    let is_row = line.contains(",x") || line.contains(";x");
    let mut words = line.split(is_filler).filter(|word| !word.is_empty());
    if is_row || line.len() > LONGEST_BYTES || !words.all(|word| is_size_word(word) && word != "W")
    {
        return None;
    }
    let numbers = line.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    // No side of a map has more than four digits, and only a row starts with a zero.
    let side = |digits: &str| {
        digits.parse().ok().filter(|_| digits.len() <= 4 && !digits.starts_with('0'))
    };
    numbers.map(side).collect::<Option<Vec<_>>>().filter(|sides| matches!(sides.len(), 1 | 2))
}
