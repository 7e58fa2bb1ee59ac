//! Finds the grids that are written as plain lines and not as code, and the captions of all grids.
//! Each line is classed as a row, a blank or prose, and a block of rows is a grid.

use super::caption::{self, Caption, is_language};
use super::lexer::Stripped;
use super::{Grid, Style, cells, push_grid};
use crate::formats::Error;
use crate::formats::source::{Source, TextSpan};
use crate::formats::start;

/// These are hardly ever cells, and mark a line as code.
const SYNTAX: [char; 7] = ['(', ')', '[', ']', '{', '}', '`'];
/// This many characters of a line are enough to compare it with another.
const SAMPLED_CHARS: usize = 128;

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
        let (whole, end) = (self.stripped.whole(), block.last().end());
        if let Some(above) = self.grids.last_mut().filter(|above| closes(whole, above, &block)) {
            let gap = whole.between(above.last().end(), end);
            gap.lines().skip(1).for_each(|row| above.push(row));
            return Ok(());
        }
        drop_rules(&mut block.rows);
        match self.grids.last_mut() {
            _ if block.rows.is_empty() => {}
            Some(above) if is_split(whole, above, &block) => {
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
        if let Some(above) = self.grids.pop_if(|above| caption::is_size_of(above, &grid)) {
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

/// Whether a lone line is the bottom wall of a room whose last rows are empty, and so look blank.
fn closes(whole: TextSpan, above: &Grid, below: &Grid) -> bool {
    let (top, last) = (above.rows[0], above.last());
    matches!(below.rows[..], [row] if row.text == top.text && last.text.len() * 2 < top.text.len())
        && whole.between(last.end(), below.offset()).text.trim().is_empty()
}

/// Removes a trailing `# comment` from a line, or the `\n\` that ends it within a string.
fn without_ending(line: TextSpan) -> TextSpan {
    let is_remark = |&(row, rest): &(&str, &str)| {
        let is_words = rest.contains(char::is_alphabetic) && !cells::is_mostly_cells(rest);
        row.ends_with([' ', '\t'])
            && cells::count(row) > 1
            && cells::is_mostly_cells(row)
            && is_words
    };
    let text = line.text.split_once('#').filter(is_remark).map_or(line.text, |(row, _)| row);
    line.of(text.trim_end_matches('\\').trim_end_matches("\\n"))
}

/// Whether a line is a row, given the row above it and the line below. The test is lenient, so that
/// a row with a typing mistake is reported, and not dropped as a title.
fn is_row(line: &str, above: Option<&str>, below: Option<&str>) -> bool {
    let text = line.trim();
    let is_letter = |it: char| it.is_alphabetic() && start::of_letter(it).is_none();
    if !text.contains(|it| is_letter(it) || SYNTAX.contains(&it)) {
        return true;
    } else if caption::sides_in(text).is_some() || (above.is_none() && is_heading(text)) {
        return false;
    }
    let is_plain = !is_language(text) && !text.contains(SYNTAX);
    let has_cells = cells::count(text) > 2 && cells::is_mostly_cells(text);
    // Letters may be cells or words, so a line of them must be like its neighbour to be a row.
    let lines_up =
        |other: &str| line.trim_end().chars().count() == other.trim_end().chars().count();
    let is_made_of = |other: &str| {
        let marks = || text.chars().filter(|it| !it.is_whitespace()).take(SAMPLED_CHARS);
        let shared = marks().filter(|&mark| other.chars().take(SAMPLED_CHARS).any(|it| it == mark));
        shared.count() * 2 > marks().count() && !text.starts_with(SYNTAX)
    };
    let is_twin = |row: &str| lines_up(row) && row.trim().chars().next() == text.chars().next();
    if is_plain {
        let is_alike = above.into_iter().chain(below).any(|it| lines_up(it) || is_made_of(it));
        return has_cells || is_alike || !text.starts_with(char::is_alphabetic);
    }
    let is_table = text.contains([',', ';', '\t']) || text.starts_with(char::is_numeric);
    (has_cells && is_table && !text.contains(SYNTAX))
        || above.is_some_and(|row| is_made_of(row) || is_twin(row))
        || (!text.starts_with(char::is_alphabetic) && below.is_some_and(is_twin))
}

/// Whether a line names the columns of a table, each with other letters.
fn is_heading(line: &str) -> bool {
    let names: Vec<_> = cells::words(line).take(SAMPLED_CHARS).collect();
    let is_new = |at: usize| !names[..at].contains(&names[at]);
    let is_name = |at: usize| names[at].contains(char::is_alphabetic) && is_new(at);
    names.len() > 2 && (0..names.len()).all(is_name)
}

/// Drops the lines that are ruled above and below a grid, in a character that it does not use.
fn drop_rules(rows: &mut Vec<TextSpan>) {
    let mark_of = |row: &TextSpan| {
        let rule = row.text.trim_matches(['|', ':', ' ']);
        let mark = rule.chars().next().filter(|&mark| "-=*~_".contains(mark) && rule.len() > 2);
        let fillers = if rule.contains('|') { "|: " } else { "" };
        mark.filter(|&mark| rule.chars().all(|it| it == mark || fillers.contains(it)))
    };
    let inner: Vec<_> =
        rows.iter().filter(|row| mark_of(row).is_none()).map(|it| it.text).collect();
    // With bars at the sides, rules draw a room, unless numbers between them make it a table.
    let is_frame = |row: &str| row.trim().starts_with('|') && !row.contains(char::is_numeric);
    let is_unused = |mark| !inner.iter().any(|row| row.contains(mark) || is_frame(row));
    let is_rule = |row: &TextSpan| mark_of(row).is_some_and(is_unused);
    if !inner.is_empty() || rows.len() == 1 {
        while rows.pop_if(|row| is_rule(row)).is_some() {}
        rows.drain(..rows.iter().take_while(|row| is_rule(row)).count());
    }
}
