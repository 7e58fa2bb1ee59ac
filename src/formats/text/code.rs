//! Finds the grids in source code.
//!
//! No language is parsed. An *item* is a string, or a list with no brackets inside it. A grid is a
//! run of items that are joined alike, or one list that is laid out in rows.

use std::cell::LazyCell;

use super::caption::{self, is_language};
use super::lexer::{Lexer, Stripped, Token};
use super::{Grid, Style, cells, push_grid};
use crate::formats::Error;
use crate::formats::source::{Source, TextSpan};

/// What stands in a statement that adds one row to a grid.
const ADDS_A_ROW: [&str; 7] = ["+=", ".push", ".append", ".add", ".Add", "] =", "]="];
/// A list of fewer cells is no whole map.
const LEAST_CELLS: usize = 9;

/// Returns the grids, and the offset of a list that looks like a map but has no rows.
pub(super) fn find<'a>(
    source: &Source,
    stripped: &'a Stripped,
) -> Result<(Vec<Grid<'a>>, Option<usize>), Error> {
    let whole = stripped.whole();
    let sizes = LazyCell::new(|| caption::sizes_in_code(whole.text));
    let (mut grids, mut flat_list) = (Vec::new(), None);
    let mut finish = |run: Run<'a>| {
        let first = run.items.rows[0];
        let found = run.into_grids(whole, || sizes.as_slice());
        let is_long = || cells::words(first.text).nth(LEAST_CELLS - 1).is_some();
        if found.is_empty() && is_long() && cells::is_mostly_cells(first.text) {
            flat_list.get_or_insert(first.offset);
        }
        found.into_iter().try_for_each(|grid| push_grid(source, &mut grids, grid))
    };
    let mut run: Option<Run> = None;
    let mut add = |item: TextSpan<'a>, style, bracket| {
        if run.as_mut().is_some_and(|run| run.take(whole, item, style)) {
            return Ok(());
        }
        let next = Run { items: Grid::new([item], style), bracket, words: Vec::new() };
        run.replace(next).map_or(Ok(()), &mut finish)
    };

    let mut lexer = Lexer::new(whole);
    // The last bracket if it is an opening one, and the strings since. They may be a list's cells.
    let (mut opened, mut strings) = (None, Vec::new());
    while let Some((token, span)) = lexer.next() {
        let bracket = lexer.brackets.last().copied();
        if token == Token::String && opened.is_none() {
            add(span, Style::Quoted, bracket)?;
        } else if token == Token::String && strings.len() <= Grid::MOST_ROWS {
            strings.push(span);
        } else if let Some(start) = opened.filter(|_| token == Token::Close && are_cells(&strings))
        {
            let list = whole.between(start + 1, span.offset);
            if !list.text.is_empty() && !is_subscript(whole, list) {
                add(list, Style::Listed, bracket)?;
            }
            opened = None;
            strings.clear();
        } else {
            strings.drain(..).try_for_each(|string| add(string, Style::Quoted, opened))?;
            opened = (token == Token::Open).then_some(span.offset);
        }
    }
    strings.into_iter().try_for_each(|string| add(string, Style::Quoted, opened))?;
    run.map_or(Ok(()), finish)?;
    Ok((grids, flat_list))
}

/// Whether the strings in a list are its cells, as in `['#', '.']`, and not its rows.
fn are_cells(strings: &[TextSpan]) -> bool {
    strings.is_empty() || strings.iter().any(|it| it.text.chars().count() == 1)
}

/// Whether a list is one of those in `map[24][24]`.
fn is_subscript(whole: TextSpan, list: TextSpan) -> bool {
    let before = whole.text[..list.offset].strip_suffix('[');
    before.is_some_and(|it| it.ends_with(|last: char| last.is_alphanumeric() || last == ']'))
        && !list.text.contains([',', ' '])
}

/// Consecutive items, which may be the rows of one grid.
struct Run<'a> {
    /// The items, without their brackets or quotes.
    items: Grid<'a>,
    /// The offset of the opening bracket that encloses the first item, if there is one.
    bracket: Option<usize>,
    /// The words that stand between any two of the items, as `vec` does in `vec![..], vec![..]`.
    words: Vec<&'a str>,
}

impl<'a> Run<'a> {
    /// Adds an item if it is the next row, and says whether it was.
    fn take(&mut self, whole: TextSpan<'a>, item: TextSpan<'a>, style: Style) -> bool {
        let glue = whole.between(self.items.last().end() + 1, item.offset - 1).text;
        let words = || glue.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty());
        let lines = glue.matches('\n').count();
        let is_joined = if ADDS_A_ROW.iter().any(|verb| glue.contains(verb)) {
            lines <= 1 && !glue.contains(['{', '}']) && !glue.trim_end().ends_with('[')
        } else {
            let bare = glue.replace("[]", "").replace("::", "");
            let is_call = words().next().is_some();
            !bare.contains(['[', ']', '{', '}', '=', ':', '*'])
                && (is_call || !bare.contains(['(', ')']))
                && bare.matches(',').count() <= 1
                // Where no bracket encloses the items, a blank line ends a grid.
                && (self.bracket.is_some() || lines <= 1)
        };
        if style != self.items.style || !is_joined {
            return false;
        } else if self.items.rows.len() == 1 {
            self.words = words().collect();
        } else if !words().eq(self.words.iter().copied()) {
            return false;
        }
        self.items.push(item);
        true
    }

    /// `sizes` gives the widths and heights that the file declares.
    fn into_grids<'s>(
        self,
        whole: TextSpan<'a>,
        sizes: impl Fn() -> &'s [[usize; 2]],
    ) -> Vec<Grid<'a>> {
        let items = &self.items.rows;
        let before = whole.text[..items[0].offset - 1].trim_end();
        let after = whole.text[self.items.last().end() + 1..].trim_start();
        let fault = self.stray(whole, before, after).map(|stray| {
            (stray, "this is among the rows of a grid, but is not one; write each row out in full")
        });
        if self.items.style == Style::Quoted {
            // Several strings on a line are a spreadsheet's quoted cells, which `bare` reads.
            let is_cell = self.bracket.is_none()
                && items.windows(2).any(|pair| {
                    let gap = whole.between(pair[0].end(), pair[1].offset).text;
                    gap.contains([',', ';', '\t']) && !gap.contains('\n')
                });
            let rows = items.iter().skip_while(|item| is_language(item.text));
            let rows =
                rows.flat_map(|item| item.text.split_terminator("\\n").map(|it| item.of(it)));
            let grid = Grid { fault, ..Grid::new(rows, Style::Quoted) };
            return Vec::from_iter((grid.rows.len() > 1 && !is_cell).then_some(grid));
        }
        if items.iter().filter(|item| cells::is_mostly_cells(item.text)).count() * 2 < items.len() {
            return Vec::new();
        }
        // A list among others is a whole grid only if its lines are equally long. Otherwise it is a
        // long row that was wrapped.
        let is_alone = items.len() == 1;
        let is_only_row = is_alone
            && before.ends_with(['[', '{'])
            && after.trim_start_matches([',', ' ', '\n']).starts_with([']', '}'])
            && !items[0].text.contains(';');
        let laid_out = items.iter().map(|&item| {
            let lines = item.lines().filter(|line| !line.text.trim().is_empty());
            let grid = Grid::new(lines, Style::Listed);
            let counts: Vec<_> = grid.rows.iter().map(|row| cells::count(row.text)).collect();
            let width = counts.iter().max().copied().filter(|&it| it > 1 && counts.len() > 1);
            let is_even = counts.len() > 2 && counts.iter().all(|&count| Some(count) == width);
            let cut = || cut_to_size(item, width.filter(|_| is_even), &sizes);
            let cut = if is_alone { cut() } else { None };
            cut.or((is_even || (is_alone && width.is_some())).then_some(grid))
        });
        let as_rows = || Grid { fault, ..Grid::new(items.clone(), Style::Listed) };
        let grids = laid_out.collect::<Option<_>>();
        grids.unwrap_or_else(|| Vec::from_iter((!is_alone || is_only_row).then(as_rows)))
    }

    /// The offset of anything else that the list of rows holds, such as the row `[1] * 8`.
    fn stray(&self, whole: TextSpan, before: &str, after: &str) -> Option<usize> {
        let bracket = self.bracket.filter(|_| self.items.rows.len() > 1)?;
        let lead = before.get(bracket + 1..)?.trim_start();
        if lead.contains([';', '=', ':']) || before[bracket..].starts_with('(') {
            return None;
        }
        let tail = after[..after.find([']', '}']).unwrap_or(after.len())].split_once(',');
        let tail = tail.map(|(_, rest)| rest.trim()).filter(|rest| !rest.is_empty());
        let stray = if lead.contains(',') { Some(lead) } else { tail };
        stray.map(|text| whole.of(text).offset)
    }
}

/// Cuts a list into rows by a declared size that accounts for all its cells, unless its lines have
/// the length of one of that size's sides. A formatter may have wrapped the list anywhere.
fn cut_to_size<'a, 's>(
    list: TextSpan<'a>,
    line_length: Option<usize>,
    sizes: impl Fn() -> &'s [[usize; 2]],
) -> Option<Grid<'a>> {
    let count = Some(cells::words(list.text).count()).filter(|&count| count >= LEAST_CELLS)?;
    let size = sizes().iter().find(|[width, height]| width * height == count)?;
    let starts = cells::words(list.text).step_by(size[0]).map(|word| list.of(word).offset);
    let cuts: Vec<_> = starts.chain([list.end()]).collect();
    let rows = cuts.windows(2).map(|pair| list.between(pair[0], pair[1]));
    line_length.is_none_or(|it| !size.contains(&it)).then(|| Grid::new(rows, Style::Listed))
}
