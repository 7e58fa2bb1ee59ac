//! Finds the grids that are written as plain lines and not as code, and the captions of all grids.
//! Each line is classed as a row, a blank or prose, and a block of rows is a grid.

use super::caption::{self, Caption, has_word, is_language};
use super::lexer::Stripped;
use super::{Grid, Style, cells, push_grid};
use crate::formats::Error;
use crate::formats::source::{Source, TextSpan};
use crate::formats::start;

/// Returns the grids in plain lines together with those of `in_code`, in the order of the file, and
/// the offset of a line that gives the player's start.
pub(super) fn find<'a>(
    source: &'a Source,
    stripped: &'a Stripped,
    in_code: Vec<Grid<'a>>,
) -> Result<(Vec<Grid<'a>>, Option<usize>), Error> {
    let (grids, caption) = Default::default();
    let mut finder = Finder { source, stripped, grids, block: None, caption, start: None };
    let whole = stripped.whole();
    let mut at = 0;
    for grid in in_code {
        let line_start = whole.text[at..grid.offset()].rfind('\n').map_or(at, |end| at + end);
        finder.scan(whole.between(at, line_start))?;
        finder.read_prose(whole.between(line_start, grid.offset()));
        at = grid.last().end();
        finder.push(grid)?;
    }
    finder.scan(whole.between(at, whole.end()))?;
    for grid in finder.grids.iter_mut().filter(|grid| grid.style == Style::Bare) {
        caption::take_header(grid);
    }
    Ok((finder.grids, finder.start))
}

struct Finder<'a> {
    source: &'a Source<'a>,
    stripped: &'a Stripped,
    grids: Vec<Grid<'a>>,
    /// The rows that are being collected.
    block: Option<Grid<'a>>,
    /// What has been met since the last grid.
    caption: Caption<'a>,
    start: Option<usize>,
}

impl<'a> Finder<'a> {
    /// Scans a stretch of the file, with each long string in it as a stretch of its own.
    fn scan(&mut self, stretch: TextSpan<'a>) -> Result<(), Error> {
        let strings = &self.stripped.long_strings;
        let first = strings.partition_point(|[start, _]| *start < stretch.offset);
        let cuts = strings[first..].iter().flatten().take_while(|&&cut| cut < stretch.end());
        let mut at = stretch.offset;
        for &cut in cuts.chain([&stretch.end()]) {
            self.scan_lines(stretch.between(at, cut))?;
            at = cut;
        }
        Ok(())
    }

    fn scan_lines(&mut self, stretch: TextSpan<'a>) -> Result<(), Error> {
        let mut lines = stretch.lines().peekable();
        while let Some(line) = lines.next() {
            let row = without_ending(line);
            let above = self.block.as_ref().map(|block| block.last().text);
            if is_blank(row.text) {
                // A line that held only a comment does not end the block.
                if self.source.text[line.offset..line.end()] == *line.text {
                    self.end_block()?;
                }
            } else if is_row(row.text, above, lines.peek().map(|below| below.text)) {
                self.block.get_or_insert_with(|| Grid::new([], Style::Bare)).push(row);
            } else {
                self.end_block()?;
                self.read_prose(line);
            }
        }
        self.end_block()
    }

    fn read_prose(&mut self, line: TextSpan<'a>) {
        self.caption.read_prose(line);
        self.start = self.start.or(caption::gives_start(line.text).then(|| line.trim().offset));
    }

    /// Ends the current block of rows, and keeps it as a grid or as the rest of the grid above.
    fn end_block(&mut self) -> Result<(), Error> {
        let Some(mut block) = self.block.take() else { return Ok(()) };
        drop_rules(&mut block.rows);
        match self.grids.last_mut() {
            _ if block.rows.is_empty() => {}
            Some(above) if is_split(self.stripped.whole(), above, &block) => {
                block.rows.into_iter().for_each(|row| above.push(row));
            }
            _ => self.push(block)?,
        }
        Ok(())
    }

    fn push(&mut self, mut grid: Grid<'a>) -> Result<(), Error> {
        // Grids in one list share the name that it has.
        let next = Caption::named(self.caption.name);
        grid.caption = std::mem::replace(&mut self.caption, next);
        if let Some(above) = self.grids.pop_if(|above| caption::is_size(above)) {
            grid.caption.absorb(above);
        }
        push_grid(self.source, &mut self.grids, grid)
    }
}

/// Whether text has only white space, separators and quotes, as a spreadsheet's empty row does.
fn is_blank(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || ",;\"'`".contains(c))
}

/// Whether `below` continues the grid `above` after blank lines, as in a double-spaced file. One of
/// the two must be a single row: two blocks of several rows are taken for two grids.
fn is_split(whole: TextSpan, above: &Grid, below: &Grid) -> bool {
    let (last, next) = (above.last(), below.rows[0]);
    let count = cells::count(last.text);
    let lines_up = last.text.trim_end().chars().count() == next.text.trim_end().chars().count()
        || (count > 1 && count == cells::count(next.text));
    above.style == Style::Bare
        && (above.rows.len() == 1 || below.rows.len() == 1)
        && lines_up
        && is_blank(whole.between(last.end(), next.offset).text)
}

/// Removes a trailing `# comment` from a line, or the `\n\` that ends it within a string.
fn without_ending(line: TextSpan) -> TextSpan {
    let is_remark = |(row, remark): &(&str, &str)| {
        row.ends_with([' ', '\t'])
            && has_word(remark)
            && cells::count(row) > 1
            && cells::is_mostly_cells(row)
    };
    let text = line.text.split_once('#').filter(is_remark).map_or(line.text, |(row, _)| row);
    line.of(text.trim_end_matches('\\').trim_end_matches("\\n"))
}

/// Whether a line is a row, given the row above it and the line below. The test is lenient, so that
/// a row with a typing mistake is reported, and not dropped as a title.
fn is_row(line: &str, above: Option<&str>, below: Option<&str>) -> bool {
    let is_letter = |it: char| it.is_alphabetic() && start::of_letter(it).is_none();
    let is_syntax = |it: char| matches!(it, '(' | ')' | '[' | ']' | '{' | '}' | '`');
    if !line.contains(|it| is_letter(it) || is_syntax(it)) {
        return true;
    }
    let text = line.trim();
    if caption::sides_in(text).is_some() || (above.is_none() && is_heading(text)) {
        return false;
    }
    let is_prose = is_language(text);
    if cells::count(text) > 2 && cells::is_mostly_cells(text) && !text.contains(is_syntax) {
        let starts_with_cell = text.starts_with(char::is_numeric) || text.contains([',', ';']);
        if !is_prose && (starts_with_cell || !has_word(text)) {
            return true;
        }
    }
    // Any other line is a row if it is like its neighbour: it is as long and has a wall at each end,
    // or most of its characters are found there.
    let is_like = |other: &str| {
        let shares = |it: char| other.chars().take(256).any(|own| own == it);
        let is_wall = |it: char| !is_syntax(it) && (!it.is_alphabetic() || shares(it));
        let marks = || text.chars().filter(|it| !it.is_whitespace()).take(256);
        let length = |it: &str| it.trim_end().chars().count();
        (length(line) == length(other)
            && text.starts_with(is_wall)
            && text.ends_with(is_wall)
            && !is_prose)
            || (marks().filter(|&it| shares(it)).count() * 2 > marks().count()
                && text.starts_with(is_wall))
    };
    let is_drawn = !has_word(text) && !text.contains(is_syntax) && !text.starts_with(is_letter);
    is_drawn || above.is_some_and(is_like) || (!is_prose && below.is_some_and(is_like))
}

/// Whether a line names the columns of a table, each with a different letter.
fn is_heading(line: &str) -> bool {
    let names: Vec<_> = cells::words(line).take(64).collect();
    let is_new = |(index, name): (usize, &&str)| !names[..index].contains(name);
    names.len() > 2
        && names.iter().enumerate().all(is_new)
        && !line.contains(char::is_numeric)
        && names.iter().all(|name| name.contains(char::is_alphabetic))
}

/// Drops the lines that are ruled above and below a grid, in a character that it does not use.
fn drop_rules(rows: &mut Vec<TextSpan>) {
    for mark in ['-', '=', '*', '~', '_'] {
        let is_rule = |row: &&TextSpan| {
            row.text.matches(mark).nth(2).is_some()
                && row.text.chars().all(|it| it == mark || "|: ".contains(it))
        };
        let start = rows.iter().take_while(is_rule).count();
        let end = rows.len() - rows[start..].iter().rev().take_while(is_rule).count();
        let inner = &rows[start..end];
        if inner.len() == rows.len() {
            continue;
        }
        // Between rules above and below, bars at the sides draw a room, unless they are a table's.
        let is_frame = |row: &TextSpan| {
            row.text.trim().starts_with('|') && !row.text.contains(char::is_numeric)
        };
        let is_used = |row: &TextSpan| {
            cells::words(row.text).any(|it| it.contains(mark) && it.parse::<i64>().is_err())
        };
        let is_map = inner.iter().any(|row| is_frame(row) || is_used(row))
            || (inner.is_empty() && start > 1);
        if !is_map {
            rows.truncate(end);
            rows.drain(..start);
        }
    }
}
