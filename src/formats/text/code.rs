//! Finds the grids in source code.
//!
//! No language is parsed. An *item* is a string, or a list with no brackets inside it; a grid is
//! a run of items with nothing but commas between them, or one list laid out in lines.

use super::caption::Size;
use super::lexer::{Kind, Stripped, Token, Tokens};
use super::{Grid, Style, has_word, is_row_character, push_grid, push_row, separated};
use crate::formats::Error;
use crate::formats::source::{Source, TextSpan};

/// Words of code that may stand between the rows of one grid, as in `vec![..], vec![..]`.
const GLUE_WORDS: [&str; 17] = [
    "vec",
    "new",
    "int",
    "byte",
    "char",
    "np",
    "array",
    "list",
    "split",
    "String",
    "from",
    "to_string",
    "to_owned",
    "into",
    "b",
    "r",
    "L",
];

#[derive(Default)]
pub(super) struct Found<'a> {
    pub grids: Vec<Grid<'a>>,
    /// The offset of a list that looks like cells, but is on one line and so has no rows.
    pub flat_list: Option<usize>,
}

/// Consecutive items, which may be the rows of one grid.
struct Run<'a> {
    /// The items, without their brackets or quotes.
    items: Vec<TextSpan<'a>>,
    style: Style,
    /// The offset of the opening bracket that encloses the items, if there is one.
    bracket: Option<usize>,
}

pub(super) fn find<'a>(source: &Source, stripped: &'a Stripped) -> Result<Found<'a>, Error> {
    let whole = stripped.whole();
    let mut found = Found::default();
    let mut run: Option<Run> = None;
    let mut open_brackets = Vec::new();
    let mut tokens = Tokens::new(stripped);
    while let Some(Token { kind, span }) = tokens.next() {
        let (style, end) = match kind {
            Kind::String => (Style::Quoted, span.end()),
            Kind::Open if let Some(end) = take_list(&mut tokens) => (Style::Listed, end),
            Kind::Open => {
                open_brackets.push(span.offset);
                continue;
            }
            Kind::Close => {
                open_brackets.pop();
                continue;
            }
        };
        let item = whole.between(span.offset + 1, end - 1);
        if style == Style::Listed && (item.text.is_empty() || is_subscript(whole, span.offset)) {
            continue;
        }
        match &mut run {
            Some(run) if run.continues_with(whole, item, style) => {
                push_row(source, &mut run.items, item)?;
            }
            _ => {
                let next = Run { items: vec![item], style, bracket: open_brackets.last().copied() };
                if let Some(ended) = run {
                    ended.finish(source, whole, &mut found)?;
                }
                run = Some(next);
            }
        }
    }
    if let Some(ended) = run {
        ended.finish(source, whole, &mut found)?;
    }
    Ok(found)
}

/// If the bracket just opened holds a list of cells, moves past it and gives its end.
fn take_list(tokens: &mut Tokens) -> Option<usize> {
    let mut ahead = tokens.clone();
    let mut has_strings = false;
    let mut has_quoted_cell = false;
    let last = ahead.find(|token| {
        let is_string = token.kind == Kind::String;
        has_strings |= is_string;
        has_quoted_cell |= is_string && token.span.text.len() == "'#'".len();
        !is_string
    })?;
    let is_list = last.kind == Kind::Close && has_strings == has_quoted_cell;
    if !is_list {
        return None;
    }
    *tokens = ahead;
    Some(last.span.end())
}

/// Whether the bracket at `offset` is one of those in `map[24][24]`.
fn is_subscript(whole: TextSpan, offset: usize) -> bool {
    let (before, rest) = whole.text.split_at(offset);
    let is_single = || rest.split(']').next().is_some_and(|inside| !inside.contains([',', ' ']));
    rest.starts_with('[')
        && before.ends_with(|c: char| c.is_alphanumeric() || c == ']')
        && is_single()
}

/// Whether the text between two items is only the syntax that joins the rows of one grid.
fn is_glue(text: &str, style: Style) -> bool {
    let mut words =
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|w| !w.is_empty());
    let is_call = words.clone().next().is_some();
    let text = text.replace("[]", "").replace("()", "");
    if style == Style::Quoted && ["+=", ".push", ".append"].iter().any(|verb| text.contains(verb)) {
        // Each statement adds a row, unless a new variable is begun in between.
        return text.matches('\n').count() <= 1;
    }
    let is_allowed = |c: char| !"[]{}=:*".contains(c) && (is_call || !"()".contains(c));
    words.all(|word| GLUE_WORDS.contains(&word)) && text.replace("::", "").chars().all(is_allowed)
}

impl<'a> Run<'a> {
    fn last(&self) -> TextSpan<'a> {
        self.items[self.items.len() - 1]
    }

    fn continues_with(&self, whole: TextSpan, item: TextSpan, style: Style) -> bool {
        let between = whole.between(self.last().end() + 1, item.offset - 1).text;
        // Items that no bracket encloses belong to two grids if a blank line is between them.
        let is_parted = self.bracket.is_none() && between.matches('\n').count() > 1;
        style == self.style && !is_parted && is_glue(between, style)
    }

    /// Adds the run's grids to `found`, if at least half of its items look like rows.
    fn finish(
        self,
        source: &Source,
        whole: TextSpan<'a>,
        found: &mut Found<'a>,
    ) -> Result<(), Error> {
        let style = self.style;
        let is_row = |item: &&TextSpan| match style {
            Style::Listed => separated::is_mostly_cells(item.text),
            _ => is_mostly_characters(item.text.trim_end_matches("\\n")),
        };
        if self.items.iter().filter(is_row).count() * 2 < self.items.len() {
            return Ok(());
        }
        let grids = match style {
            Style::Listed => self.listed_grids(source, whole)?,
            _ => self.quoted_grid(source, whole)?.into_iter().collect(),
        };
        if grids.is_empty() && self.items[0].text.len() >= "1,1,1,1".len() {
            found.flat_list.get_or_insert(self.items[0].offset);
        }
        for rows in grids {
            self.check_surroundings(source, whole)?;
            let mut grid = Grid::new(rows, style);
            grid.caption.size = self.declared_size(whole);
            push_grid(source, &mut found.grids, grid)?;
        }
        Ok(())
    }

    /// Returns the rows of each grid in a run of lists. Either each list is a row, or each list is
    /// a whole grid with a row on each line.
    fn listed_grids(
        &self,
        source: &Source,
        whole: TextSpan,
    ) -> Result<Vec<Vec<TextSpan<'a>>>, Error> {
        let is_alone = self.items.len() == 1;
        let mut laid_out = Vec::new();
        for item in &self.items {
            let mut rows = Vec::new();
            for line in item.lines().filter(|line| !line.text.trim().is_empty()) {
                push_row(source, &mut rows, line)?;
            }
            // || If one of several lists has lines of different lengths, it is a long row that was
            // wrapped.
            let counts = || rows.iter().map(|row| separated::count(row.text));
            let is_even = rows.len() > 2 && counts().min() == counts().max();
            if rows.len() < 2 || counts().max() < Some(2) || !(is_alone || is_even) {
                let is_grid = !is_alone || self.is_only_row(whole);
                return Ok(if is_grid { vec![self.items.clone()] } else { Vec::new() });
            }
            laid_out.push(rows);
        }
        Ok(laid_out)
    }

    /// Whether this is the one list in `[[1, 0, 1]]`.
    fn is_only_row(&self, whole: TextSpan) -> bool {
        let (before, after) = self.surroundings(whole);
        before.text.ends_with(['[', '{'])
            && after.text.starts_with([']', '}'])
            && self.last().text.split(';').count() != 2
    }

    /// Returns the rows of a run of strings, if it has more than one.
    fn quoted_grid(
        &self,
        source: &Source,
        whole: TextSpan,
    ) -> Result<Option<Vec<TextSpan<'a>>>, Error> {
        let mut items = self.items.as_slice();
        if self.bracket.is_none() {
            // Several strings on one line are a spreadsheet's quoted cells, which `bare` reads.
            let gap = |pair: &[TextSpan]| whole.between(pair[0].end(), pair[1].offset).text;
            if items
                .windows(2)
                .any(|pair| gap(pair).contains([',', ';', '\t']) && !gap(pair).contains('\n'))
            {
                return Ok(None);
            }
            items = &items[items.iter().take_while(|item| is_title(item.text)).count()..];
        }
        let mut rows = Vec::new();
        for item in items {
            for row in item.text.split_terminator("\\n") {
                push_row(source, &mut rows, item.of(row))?;
            }
        }
        Ok((rows.len() > 1).then_some(rows))
    }

    /// Returns the text before the run and the text after it, without adjacent spaces or a comma.
    fn surroundings<'w>(&self, whole: TextSpan<'w>) -> (TextSpan<'w>, TextSpan<'w>) {
        let before = whole.text[..self.items[0].offset - 1].trim_end();
        let after = &whole.text[self.last().end() + 1..];
        (
            whole.of(before),
            whole.of(after.trim_start_matches(|c: char| c == ',' || c.is_whitespace())),
        )
    }

    /// Refuses a list of rows that also holds something else, such as the row `[1] * 8`.
    fn check_surroundings(&self, source: &Source, whole: TextSpan) -> Result<(), Error> {
        let Some(bracket) = self.bracket.filter(|_| self.items.len() > 1) else { return Ok(()) };
        let (before, after) = self.surroundings(whole);
        let lead = whole.between(bracket + 1, before.end()).trim();
        let tail = after.text.split([']', '}', ')']).next().unwrap_or_default();
        let stray = if lead.text.ends_with(',') && !whole.text[bracket..].starts_with('(') {
            Some(lead)
        } else {
            let is_list = is_glue(lead.text, Style::Listed);
            (is_list && !is_glue(&tail.replace('(', ""), Style::Listed)).then_some(after)
        };
        let cause = "this is among the rows of a grid, but is not one; write each row out in full";
        match stray {
            Some(stray) => Err(source.error(stray.offset, cause)),
            None => Ok(()),
        }
    }

    /// The two numbers in a declaration such as `int map[3][4] =` or `MAP: [[u8; 4]; 3] =`.
    fn declared_size(&self, whole: TextSpan<'a>) -> Option<Size> {
        let before = self.surroundings(whole).0.text;
        let declaration = before.trim_end_matches(['[', '{', '&', ' ', '\n']).strip_suffix('=')?;
        let line = declaration.rsplit('\n').next()?;
        let brackets = whole.of(&line[line.find('[')?..]);
        let words = brackets.text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let sides: Vec<_> = words.filter_map(|word| word.parse().ok()).take(3).collect();
        (sides.len() == 2 && self.style == Style::Listed)
            .then_some(Size { offset: brackets.offset, sides })
    }
}

fn is_mostly_characters(text: &str) -> bool {
    let is_colour = text
        .strip_prefix('#')
        .is_some_and(|hex| hex.len() == 6 && hex.bytes().all(|b| b.is_ascii_hexdigit()));
    !is_colour
        && !has_word(text)
        && text.chars().filter(|&c| is_row_character(c)).count() * 2 > text.chars().count()
}

fn is_title(text: &str) -> bool {
    has_word(text) && text.starts_with(char::is_alphabetic)
}
