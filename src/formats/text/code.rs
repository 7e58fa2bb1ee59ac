//! Finds the grids in source code.
//!
//! No language is parsed. An *item* is a string, or a list with no brackets inside it. A grid is a
//! run of items that are joined alike, or one list that is laid out in rows.

use super::caption::{self, is_language};
use super::lexer::{Lexer, Stripped, Token};
use super::{Grid, Style, cells, push_grid};
use crate::formats::Error;
use crate::formats::source::{Source, TextSpan};

/// What stands in a statement that adds one row to a grid.
const ADDS_A_ROW: [&str; 7] = ["+=", ".push", ".append", ".add", ".Add", "] =", "]="];
/// A list of fewer cells is no whole map.
const LEAST_CELLS: usize = 9;

pub(super) fn find<'a>(source: &Source, stripped: &'a Stripped) -> Result<Vec<Grid<'a>>, Error> {
    let whole = stripped.whole();
    let sizes = caption::sizes_in_code(whole.text);
    let mut grids = Vec::new();
    let mut finish = |run: Run<'a>| {
        let mut found = run.into_grids(whole, &sizes).into_iter();
        found.try_for_each(|grid| push_grid(source, &mut grids, grid))
    };
    let mut run: Option<Run> = None;
    let mut add = |item: TextSpan<'a>, style, bracket| {
        if run.as_mut().is_some_and(|run| run.take(whole, item, style)) {
            return Ok(());
        }
        let next = Run { items: Grid::new([item], style), bracket, words: Vec::new() };
        run.replace(next).map_or(Ok(()), &mut finish)
    };

    let mut lexer = Lexer::new(whole, &[]);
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
    Ok(grids)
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

    fn into_grids(self, whole: TextSpan<'a>, sizes: &[[usize; 2]]) -> Vec<Grid<'a>> {
        let items = &self.items.rows;
        let before = whole.text[..items[0].offset - 1].trim_end();
        let after = whole.text[self.items.last().end() + 1..].trim_start();
        let cause = "this is among the rows of a grid, but is not one; write each row out in full";
        let fault = self.stray(before, after).map(|stray| (whole.of(stray).offset, cause));
        if self.items.style == Style::Quoted {
            // Several strings on a line are a spreadsheet's quoted cells, which `bare` reads.
            let gap = |pair: &[TextSpan]| whole.between(pair[0].end(), pair[1].offset).text;
            let parts_cells = |gap: &str| gap.contains([',', ';', '\t']) && !gap.contains('\n');
            let is_cell = self.bracket.is_none() && items.windows(2).map(gap).any(parts_cells);
            let width = self.items.last().text.len();
            let is_title = |item: &&TextSpan| item.text.len() != width && is_language(item.text);
            let rows = items.iter().skip_while(is_title);
            let rows =
                rows.flat_map(|item| item.text.split_terminator("\\n").map(|it| item.of(it)));
            let grid = Grid { fault, ..Grid::new(rows, Style::Quoted) };
            return Vec::from_iter((grid.rows.len() > 1 && !is_cell).then_some(grid));
        }
        if items.iter().filter(|item| cells::is_mostly_cells(item.text)).count() * 2 < items.len() {
            return Vec::new();
        }
        let is_alone = items.len() == 1;
        let laid_out = items.iter().map(|&list| rows_in_list(list, is_alone, sizes));
        let is_in_list = before.ends_with(['[', '{'])
            && after.trim_start_matches([',', ' ', '\n']).starts_with([']', '}']);
        let flat = "this list does not show where its rows end; put each on a line of its own";
        match laid_out.collect() {
            Some(grids) => grids,
            None if !is_alone || (is_in_list && !items[0].text.contains(';')) => {
                vec![Grid { fault, ..self.items }]
            }
            None if cells::count(items[0].text) < LEAST_CELLS => Vec::new(),
            None => vec![Grid { fault: Some((items[0].offset, flat)), ..self.items }],
        }
    }

    /// Returns anything else that the list of rows holds, such as the row `[1] * 8`.
    fn stray(&self, before: &'a str, after: &'a str) -> Option<&'a str> {
        let bracket = self.bracket.filter(|_| self.items.rows.len() > 1)?;
        let lead = before.get(bracket + 1..)?.trim_start();
        if lead.contains([';', '=', ':']) || before[bracket..].starts_with('(') {
            return None;
        }
        let tail = after[..after.find([']', '}']).unwrap_or(after.len())].split_once(',');
        let tail = tail.map(|(_, rest)| rest.trim()).filter(|rest| !rest.is_empty());
        if lead.contains(',') { Some(lead) } else { tail }
    }
}

/// Returns the rows of a list that is a whole grid. Among other lists, it must have equally long
/// lines, or it is one long row that was wrapped. A list that is alone may have been wrapped anywhere
/// by a formatter, so one of the declared `sizes` outweighs its lines.
fn rows_in_list<'a>(list: TextSpan<'a>, is_alone: bool, sizes: &[[usize; 2]]) -> Option<Grid<'a>> {
    let lines = Grid::new(list.lines().filter(|it| !it.text.trim().is_empty()), Style::Listed);
    let (width, height) = (cells::width(&lines), lines.rows.len());
    let is_even = height > 2 && lines.rows.iter().all(|row| cells::count(row.text) == width);
    let words = || cells::words(list.text).map(|word| list.of(word).offset);
    let count = if is_alone && !sizes.is_empty() { words().count() } else { 0 };
    match sizes.iter().find(|[width, height]| width * height == count) {
        Some(size) if !(is_even && size.contains(&width)) => {
            let cuts: Vec<_> = words().step_by(size[0]).chain([list.end()]).collect();
            Some(Grid::new(cuts.windows(2).map(|it| list.between(it[0], it[1])), Style::Listed))
        }
        _ => (width > 1 && (is_even || (is_alone && height > 1))).then_some(lines),
    }
}
