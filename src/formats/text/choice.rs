//! Tells maps from the other tables that a file may hold, and chooses among them.

use std::collections::BTreeMap;

use super::{Grid, Style, cells, too_many_grids};
use crate::formats::Error;
use crate::formats::error::quoted;
use crate::formats::source::Source;
use crate::formats::symbol::Symbol;
use crate::formats::wall_grid::GridCell;
use crate::limits::GRIDS;

/// At most this many grids are listed in a message, so that it stays readable.
const LISTED_GRIDS: usize = 8;
/// A grid is judged by this many of its rows and columns.
const SAMPLED_SIDE: usize = 64;
/// A table of colours, points or other records has no more columns than this.
const RECORD_FIELDS: usize = 4;
/// A file with more lines than this besides a grid was not written just to hold it.
const CAPTION_LINES: usize = 16;
/// Parts of names. The first list with a part of a grid's name gives the name's rank.
const NAMES: [(&[&str], u8); 3] = [
    (&["tex", "sprite", "colo", "palette", "font", "floor", "ceil", "light", "height"], 0),
    (&["wall", "colli"], 2),
    (&["map", "maze", "level", "world", "grid", "layout", "board"], 1),
];

struct Candidate<'a> {
    grid: Grid<'a>,
    /// Whether the grid looks like a map. If not, it is one only in want of a better.
    is_plausible: bool,
    /// Whether it has an open cell, but none on its edge.
    is_enclosed: bool,
    /// Whether it has room for a cell with walls all round.
    is_roomy: bool,
}

impl<'a> Candidate<'a> {
    /// Returns `None` if the grid is no map at all.
    fn judge(grid: Grid<'a>, is_program: bool) -> Option<Self> {
        let head = Grid::new(grid.rows.iter().copied().take(SAMPLED_SIDE), grid.style);
        let is_separated = cells::are_separated(&head);
        let symbols_of = |row: &str| -> Vec<_> {
            match is_separated {
                true => cells::words(row).take(SAMPLED_SIDE).map(Symbol::parse).collect(),
                false => {
                    row.trim().chars().take(SAMPLED_SIDE).map(|it| Some(Symbol::of(it))).collect()
                }
            }
        };
        let rows: Vec<_> = head.rows.iter().map(|row| symbols_of(row.text)).collect();
        let (width, height) = (rows.iter().map(Vec::len).max()?, rows.len());
        let total: usize = rows.iter().map(Vec::len).sum();
        let mut counts = BTreeMap::new();
        for &symbol in rows.iter().flatten().flatten() {
            *counts.entry(symbol).or_insert(0) += 1;
        }
        let usual: usize =
            counts.iter().filter_map(|(it, count)| it.usual_meaning().and(Some(count))).sum();
        let mut sorted: Vec<usize> = counts.values().copied().collect();
        sorted.sort_unstable();
        // A map repeats itself: it is mostly one wall and one floor, or has few kinds of tile.
        let repeats = sorted.iter().rev().take(2).sum::<usize>() * 2 >= total
            || (is_separated && sorted.len() * 3 <= sorted.iter().sum());

        let is_open = |it: &Option<Symbol>| {
            it.is_some_and(|it| it.usual_meaning() == Some(GridCell::Open) || it == Symbol::of('_'))
        };
        let sides = rows.iter().flat_map(|row| row.first().into_iter().chain(row.last()));
        let is_enclosed = rows.iter().flatten().any(is_open)
            && !sides.chain(&rows[0]).chain(&rows[height - 1]).any(is_open);
        let is_roomy = width > 2 && height > 2;
        let is_records = width <= RECORD_FIELDS && !is_enclosed;
        let is_colours = match grid.style {
            Style::Quoted if Symbol::parse_colour(grid.rows[0].text).is_some() => true,
            _ => {
                is_program
                    && is_records
                    && counts.keys().any(|it| matches!(it, Symbol::Number(100..)))
            }
        };
        let is_varied = counts.len() > 1 || width.max(height) == SAMPLED_SIDE;
        let is_plausible = is_roomy && repeats && is_varied && !is_records;
        let is_readable = sorted.iter().sum::<usize>() * 2 > total;
        let is_possible = match is_roomy {
            true => repeats || usual == total || (is_separated && usual * 2 > total),
            false => usual * 2 > total,
        };
        (is_readable && is_possible && !is_colours).then_some(Self {
            grid,
            is_plausible,
            is_enclosed,
            is_roomy,
        })
    }

    /// How well the grid's name suits the walls of a map.
    fn rank(&self) -> u8 {
        let name = self.grid.caption.name.unwrap_or_default().to_lowercase().replace("text_", "");
        let has_part = |(parts, _): &(&[&str], u8)| parts.iter().any(|part| name.contains(part));
        NAMES.into_iter().find(has_part).map_or(0, |(_, rank)| rank)
    }
}

/// The grids of a file that `--map` counts.
pub(super) struct Candidates<'a> {
    source: &'a Source<'a>,
    list: Vec<Candidate<'a>>,
    line_count: usize,
}

impl<'a> Candidates<'a> {
    pub fn new(
        source: &'a Source,
        grids: Vec<Grid<'a>>,
        is_program: bool,
        line_count: usize,
    ) -> Result<Self, Error> {
        let list =
            grids.into_iter().filter_map(|grid| Candidate::judge(grid, is_program)).collect();
        let mut this = Self { source, list, line_count };
        // A program has many small tables. In any other file, each was put there as a grid.
        if is_program && this.has_map() {
            this.list.retain(|it| it.is_plausible);
        } else if is_program || source.text.contains(['{', '(']) {
            this.list.retain(|it| it.is_roomy || line_count <= it.grid.rows.len() + CAPTION_LINES);
        }
        this.list.get(GRIDS).map_or(Ok(()), |extra| Err(too_many_grids(source, &extra.grid)))?;
        Ok(this)
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn has_map(&self) -> bool {
        self.list.iter().any(|it| it.is_plausible)
    }

    /// The number and the name of each grid, if there are several.
    pub fn names(&self) -> Vec<(usize, String)> {
        let names = self.list.iter().map(|it| it.grid.caption.name.unwrap_or_default());
        names.map(crate::formats::printable).enumerate().filter(|_| self.list.len() > 1).collect()
    }

    /// Returns the grid numbered `map`. Without a number, it returns the only grid that is plausible,
    /// or the only one that is best named.
    pub fn choose(
        &self,
        map: Option<usize>,
        warnings: &mut Vec<Error>,
    ) -> Result<&Grid<'a>, Error> {
        let Self { source, list, .. } = self;
        let merit = |it: &Candidate| (it.is_plausible, it.rank(), it.rank() > 0 && it.is_enclosed);
        let Some(most) = list.iter().map(merit).max() else {
            let cause = "there is no grid here; if this is a project's own format, \
                         write its walls as rows of numbers, or of `#` and `.`";
            return Err(source.error(source.whole().trim().offset, cause));
        };
        let best: Vec<_> = (0..list.len()).filter(|&index| merit(&list[index]) == most).collect();
        let (count, all) = (list.len(), || self.listing());
        match (map, &best[..]) {
            (Some(map), _) => list.get(map).map(|it| &it.grid).ok_or_else(|| {
                Error::in_file(
                    source.path,
                    format!("there is no map {map}; choose one with --map: {}", all()),
                )
            }),
            (None, &[index]) => {
                let Candidate { grid, is_plausible, .. } = &list[index];
                let mut warn = |cause: &str| warnings.push(source.error(grid.offset(), cause));
                if count > 1 {
                    warn(&format!(
                        "grid {index} is taken for the map; --map chooses another: {}",
                        all()
                    ));
                } else if !is_plausible && self.line_count > grid.rows.len() + CAPTION_LINES {
                    warn("this is the file's only grid, but it may be no map");
                }
                Ok(grid)
            }
            (None, _) => {
                let cause =
                    format!("there are {count} grids; join them, or choose with --map: {}", all());
                Err(source.error(list[best[1]].grid.offset(), cause))
            }
        }
    }

    fn listing(&self) -> String {
        let items = self.list.iter().take(LISTED_GRIDS).enumerate().map(|(number, it)| {
            let Grid { rows, caption, .. } = &it.grid;
            let widths: Vec<_> = match cells::are_separated(&it.grid) {
                true => rows.iter().map(|row| cells::count(row.text)).collect(),
                false => cells::without_margins(rows)
                    .iter()
                    .map(|row| row.text.chars().count())
                    .collect(),
            };
            let width = widths.into_iter().max().unwrap_or(0);
            let name = caption.name.map_or(String::new(), |name| quoted(name) + ", ");
            let line = self.source.line_of(it.grid.offset());
            format!("{number} ({name}{width}x{}, line {line})", rows.len())
        });
        items.collect::<Vec<_>>().join(", ")
            + if self.list.len() > LISTED_GRIDS { ", ..." } else { "" }
    }
}
