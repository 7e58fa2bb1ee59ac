//! Finds the grids that are written as plain lines and not as code, and the captions of all grids.
//! Each line is classed as a row, a blank or prose, and a block of rows is a grid.

use super::caption::{Caption, sides_in};
use super::lexer::Stripped;
use super::{Grid, Style, has_word, is_row_character, push_grid, push_row, separated};
use crate::formats::Error;
use crate::formats::source::{Source, TextSpan};

/// Returns the grids in plain lines together with those of `in_code`, in the order of the file.
pub(super) fn find<'a>(
    source: &'a Source,
    stripped: &'a Stripped,
    in_code: Vec<Grid<'a>>,
) -> Result<Vec<Grid<'a>>, Error> {
    let mut finder = Finder {
        source,
        stripped,
        grids: Vec::new(),
        rows: Vec::new(),
        caption: Caption::default(),
        is_code: !in_code.is_empty() || !stripped.long_strings.is_empty(),
    };
    let whole = stripped.whole();
    let mut at = 0;
    for mut grid in in_code {
        let line_start = whole.text[at..grid.offset()].rfind('\n').map_or(at, |end| at + end);
        finder.scan(whole.between(at, line_start))?;
        let caption = std::mem::take(&mut finder.caption);
        grid.caption = Caption { size: grid.caption.size.or(caption.size), ..caption };
        at = grid.rows[grid.rows.len() - 1].end();
        push_grid(source, &mut finder.grids, grid)?;
    }
    finder.scan(whole.between(at, whole.end()))?;
    Ok(finder.finish())
}

struct Finder<'a> {
    source: &'a Source<'a>,
    stripped: &'a Stripped,
    grids: Vec<Grid<'a>>,
    /// The block of rows that is being collected.
    rows: Vec<TextSpan<'a>>,
    /// The title and the size that have been met since the last grid.
    caption: Caption<'a>,
    /// Whether the file is a program, in which a stray line of `#` or digits is no grid.
    is_code: bool,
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
            let neighbours = [self.rows.last(), lines.peek()].map(|line| line.map(|l| l.text));
            if is_blank(row.text) {
                // A line that held only a comment does not end the block.
                let original = &self.source.text[line.offset..line.end()];
                if original == line.text {
                    self.end_block()?;
                }
            } else if is_table_rule(row.text) {
                continue;
            } else if is_row(row.text, neighbours) {
                push_row(self.source, &mut self.rows, row)?;
            } else {
                self.end_block()?;
                self.caption.read_prose(line);
            }
        }
        self.end_block()
    }

    /// Ends the current block of rows, and keeps it as a grid or as the rest of the grid above.
    fn end_block(&mut self) -> Result<(), Error> {
        let mut rows = std::mem::take(&mut self.rows);
        drop_rules(&mut rows);
        self.caption.take_size_lines(self.source, &mut rows)?;
        let is_stray =
            self.is_code && (rows.len() < 2 || rows.iter().any(|row| has_word(row.text)));
        if rows.is_empty() || is_stray {
            return Ok(());
        }
        if let Some(above) = self.grids.last_mut()
            && is_split(self.stripped.whole(), above, &rows)
        {
            for row in rows {
                push_row(self.source, &mut above.rows, row)?;
            }
            return Ok(());
        }
        let caption = std::mem::take(&mut self.caption);
        push_grid(self.source, &mut self.grids, Grid { rows, style: Style::Bare, caption })
    }

    fn finish(mut self) -> Vec<Grid<'a>> {
        if self.grids.is_empty() && !self.is_code {
            // No grid followed the lines that looked like a size, so those lines are the grid.
            let rows = self.caption.size_rows;
            if !rows.is_empty() {
                self.grids.push(Grid::new(rows, Style::Bare));
            }
        }
        self.grids
    }
}

/// Whether text has only white space, separators and quotes, as a spreadsheet's empty row does.
fn is_blank(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || ",;\"'`".contains(c))
}

/// Whether `below` continues the grid `above` after blank lines, as in a double-spaced file. One of
/// the two must be a single row: two blocks of several rows are taken for two grids.
fn is_split(whole: TextSpan, above: &Grid, below: &[TextSpan]) -> bool {
    let last = above.rows[above.rows.len() - 1];
    let next = below[0];
    let count = separated::count(last.text);
    let lines_up = last.text.trim_end().len() == next.text.trim_end().len()
        || (count > 1 && count == separated::count(next.text));
    above.style == Style::Bare
        && (above.rows.len() == 1 || below.len() == 1)
        && lines_up
        && is_blank(whole.between(last.end(), next.offset).text)
}

/// Removes a trailing `# comment` from a line, or the `\n\` that ends it within a string.
fn without_ending(line: TextSpan) -> TextSpan {
    let text = match line.text.split_once('#') {
        Some((row, remark)) if row.ends_with([' ', '\t']) && has_word(remark) => {
            if separated::count(row) > 1 { row } else { line.text }
        }
        _ => line.text,
    };
    line.of(text.trim_end_matches('\\').trim_end_matches("\\n"))
}

/// Whether a line is a row, given the row above it and the line below. The test is lenient, so that
/// a row with a typing mistake is reported, and not dropped as a title.
fn is_row(line: &str, neighbours: [Option<&str>; 2]) -> bool {
    if line.chars().all(is_row_character) {
        return true;
    }
    let line = line.trim();
    let is_wall = |c: char| c == '#' || c.is_ascii_digit();
    if line.contains('=') && !line.starts_with(is_wall) || sides_in(line).is_some() {
        return false;
    }
    if separated::count(line) > 2 && separated::is_mostly_cells(line) {
        return !has_word(line) || line.contains([',', ';']) || line.starts_with(char::is_numeric);
    }
    let length = line.chars().count();
    let lines_up =
        neighbours.into_iter().flatten().any(|other| other.trim().chars().count() == length);

    if has_word(line) {
        let is_cell = |c: char| is_wall(c) || c == '.';
        return lines_up
            && line.starts_with(is_cell)
            && line.ends_with(is_cell)
            && !line.starts_with("# ");
    }
    let known = line.chars().filter(|&c| is_row_character(c)).count();
    if line.starts_with(is_wall) {
        return lines_up || known * 2 >= length;
    }
    // These characters mark a Markdown fence, or the letters above a spreadsheet's columns.
    lines_up && !line.contains(['`', ':', ',', ';', '|', '\t'])
}

/// Whether a line is the rule under the header of a Markdown table.
fn is_table_rule(line: &str) -> bool {
    line.contains('|') && line.contains("--") && line.chars().all(|c| "|-: ".contains(c))
}

/// Drops a line of dashes above or below a grid that has no other dashes.
fn drop_rules(rows: &mut Vec<TextSpan>) {
    let is_rule =
        |row: &TextSpan| row.text.contains("---") && row.text.trim().bytes().all(|b| b == b'-');
    let start = rows.iter().take_while(|row| is_rule(row)).count();
    let end = rows.len() - rows[start..].iter().rev().take_while(|row| is_rule(row)).count();
    let is_open_map = start == rows.len() && start > 1;
    if !is_open_map && !rows[start..end].iter().any(|row| row.text.contains('-')) {
        rows.truncate(end);
        rows.drain(..start);
    }
}
