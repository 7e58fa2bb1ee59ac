//! A grid of symbols, which is all that text grids and Moving AI maps hold, and its conversion to a
//! level of numbered walls, with default textures, fog and start.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::{IVec2, UVec2};

use super::error::advice;
use super::source::Source;
use super::start::StartMarker;
use super::symbol::{Choices, Symbol};
use super::walls::{self, WallTextures};
use super::{Error, art, start};
use crate::limits;
use crate::world::{Atlas, Atmosphere, Level, LevelError, Shape, Tile};

/// At most this many symbols of each meaning are listed in a message.
const LISTED_SYMBOLS: usize = 12;

/// What a file says of one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum GridCell {
    Open,
    Wall(u32),
    /// The player's start, with the angle that they face in degrees if the file gives one.
    Start(Option<f64>),
}

impl GridCell {
    /// What a character means in a grid with no legend.
    pub fn of(character: char) -> Option<Self> {
        match character {
            '0' | '.' | '-' | ' ' | '\u{a0}' => Some(Self::Open),
            '#' => Some(Self::Wall(1)),
            '1'..='9' => character.to_digit(10).map(Self::Wall),
            _ => start::of_letter(character).map(Self::Start),
        }
    }
}

/// How a grid uses one symbol.
pub(super) struct Tally {
    pub symbol: Symbol,
    pub count: usize,
    pub on_edge: usize,
    /// Whether it is ever next to itself.
    is_joined: bool,
    /// The byte at which it is first written.
    pub offset: usize,
    /// The last cell that has it, and the byte at which that is written.
    last: (IVec2, usize),
}

impl Tally {
    /// Counts the symbol's cells that are not on the grid's edge.
    pub fn inside(&self) -> usize {
        self.count - self.on_edge
    }

    /// Whether the symbol is never on the grid's edge, nor next to itself.
    pub fn is_apart(&self) -> bool {
        self.on_edge == 0 && !self.is_joined
    }
}

/// A grid of symbols that a reader fills in, row by row. A cell that gets none is open.
pub(super) struct WallGrid<'a> {
    source: &'a Source<'a>,
    size: UVec2,
    /// For each cell, 0 if it has no symbol, or else its symbol's place in `tallies`, from 1.
    kinds: Vec<u16>,
    kind_of_symbol: BTreeMap<Symbol, u16>,
    tallies: Vec<Tally>,
}

impl<'a> WallGrid<'a> {
    /// Makes a grid of that width and height. A bad size is reported at the byte `offset`.
    pub fn new(source: &'a Source, offset: usize, size: [usize; 2]) -> Result<Self, Error> {
        let size = map_size(size).map_err(|cause| source.error(offset, cause))?;
        let kinds = vec![0; size.element_product() as usize];
        Ok(Self { source, size, kinds, kind_of_symbol: BTreeMap::new(), tallies: Vec::new() })
    }

    /// Records a cell. An error is reported at the byte `offset`, where the cell is written.
    pub fn set(&mut self, x: usize, y: usize, symbol: Symbol, offset: usize) -> Result<(), Error> {
        let (width, height) = (self.size.x as usize, self.size.y as usize);
        let last = (IVec2::new(x as i32, y as i32), offset);
        let kind = match self.kind_of_symbol.entry(symbol) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                self.tallies.push(Tally {
                    symbol,
                    count: 0,
                    on_edge: 0,
                    is_joined: false,
                    offset,
                    last,
                });
                let meanings = self.tallies.iter().map(|it| it.symbol.usual_meaning());
                let walls = meanings.filter(|it| matches!(it, None | Some(GridCell::Wall(_))));
                LevelError::at_most(walls.count(), limits::WALL_NUMBERS, "different wall numbers")
                    .map_err(|cause| self.source.error(offset, cause))?;
                *new.insert(self.tallies.len() as u16)
            }
        };
        let index = y * width + x;
        self.kinds[index] = kind;
        let tally = &mut self.tallies[usize::from(kind) - 1];
        tally.count += 1;
        tally.on_edge += usize::from(x == 0 || y == 0 || x == width - 1 || y == height - 1);
        tally.is_joined = tally.is_joined
            || (x > 0 && self.kinds[index - 1] == kind)
            || (y > 0 && self.kinds[index - width] == kind);
        tally.last = last;
        Ok(())
    }

    pub fn size(&self) -> IVec2 {
        self.size.as_ivec2()
    }

    /// The grid's symbols, in the order in which they were met.
    pub fn tallies(&self) -> &[Tally] {
        &self.tallies
    }

    pub fn tally(&self, symbol: Symbol) -> Option<&Tally> {
        self.kind_of_symbol.get(&symbol).map(|&kind| &self.tallies[usize::from(kind) - 1])
    }

    pub fn symbol_at(&self, cell: IVec2) -> Option<Symbol> {
        let is_inside = cell.as_uvec2().cmplt(self.size).all();
        let kind = is_inside.then(|| self.kinds[(cell.y * self.size().x + cell.x) as usize])?;
        Some(self.tallies[usize::from(kind).checked_sub(1)?].symbol)
    }

    /// If any of the `meanings` is not its symbol's usual one, makes a warning that lists them all.
    pub fn explain(&self, meanings: &[GridCell], choices: &Choices) -> Option<Error> {
        let guesses = || {
            let pairs = self.tallies.iter().zip(meanings);
            pairs.filter(|(tally, _)| choices.open.is_none() && Some(tally.symbol) != choices.start)
        };
        // It is usual for `0` to be a wall where another symbol is the floor.
        let (first, _) = guesses().find(|&(tally, &meaning)| {
            tally.symbol.usual_meaning() != Some(meaning) && meaning != GridCell::Wall(0)
        })?;
        let role = |meaning: &GridCell| match meaning {
            GridCell::Wall(_) => "walls",
            GridCell::Start(_) if choices.start.is_none() => "start",
            _ => "open",
        };
        let parts = ["walls", "open", "start"].into_iter().filter_map(|name| {
            let of_role = guesses().filter(|(_, meaning)| role(meaning) == name);
            let symbols: Vec<_> = of_role.map(|(tally, _)| tally.symbol.to_string()).collect();
            let (listed, rest) = symbols.split_at(symbols.len().min(LISTED_SYMBOLS));
            let more = if rest.is_empty() { "" } else { ", ..." };
            (!listed.is_empty()).then(|| format!("{name}: {}{more}", listed.join(", ")))
        });
        let legend = parts.collect::<Vec<_>>().join("; ");
        let remedy = advice("--open and --start change that", "`#`, `.` and `@` need no guess");
        let cause = format!("the symbols are guessed ({legend}); {remedy}");
        Some(self.source.error(first.offset, cause))
    }

    /// Makes a level of the grid, with built-in textures, default fog and a start. `meanings` has one
    /// for each of the [tallies](Self::tallies), and the user's choices override them.
    pub fn into_level(
        self,
        mut meanings: Vec<GridCell>,
        choices: &Choices,
        warnings: &mut Vec<Error>,
    ) -> Result<Level, Error> {
        let source = self.source;
        warnings.extend(choices.check(source.path, |symbol| self.tally(symbol).is_some())?);
        let mut marker = StartMarker::default();
        for (tally, meaning) in self.tallies.iter().zip(&mut meanings) {
            *meaning = chosen_meaning(tally.symbol, *meaning, choices);
            if let GridCell::Start(angle_deg) = *meaning {
                let (cell, last_offset) = tally.last;
                marker.set(source, tally.offset, cell, angle_deg)?;
                if tally.count > 1 {
                    marker.set(source, last_offset, cell, angle_deg)?;
                }
            }
        }
        let mut level =
            self.build(&meanings).map_err(|cause| Error::in_file(source.path, cause))?;
        level.atmosphere = default_fog(self.size);
        level.start = marker.camera(&level).unwrap_or_else(|| start::choose(&level));
        if meanings.iter().all(|it| matches!(it, GridCell::Wall(_))) && !self.kinds.contains(&0) {
            let remedy = advice("--open names those that are", "write `0` or `.` for the floor");
            warnings.push(Error::in_file(source.path, format!("no cell is open; {remedy}")));
        }
        Ok(level)
    }

    fn build(&self, meanings: &[GridCell]) -> Result<Level, LevelError> {
        let mut atlas = Atlas::default();
        let floor = atlas.add(art::embedded(walls::FLOOR))?;
        let ground = Tile::open(floor, Some(atlas.add(art::embedded(walls::CEILING))?));
        let mut level = Level::new(self.size.x, self.size.y, atlas, ground)?;

        let mut kinds_of_number: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        for (kind, meaning) in (1..).zip(meanings) {
            if let GridCell::Wall(number) = *meaning {
                kinds_of_number.entry(number).or_default().push(kind);
            }
        }
        let mut walls = WallTextures::default();
        let mut tiles = vec![level.add_tile(ground)?; meanings.len() + 1];
        for (number, kinds) in kinds_of_number {
            let texture = level.atlas.add(walls.texture(number))?;
            let tile = level.add_tile(ground.with(Shape::Wall, number, texture))?;
            kinds.into_iter().for_each(|kind| tiles[kind] = tile);
        }
        for (y, row) in (0..).zip(self.kinds.chunks(self.size.x as usize)) {
            for (x, &kind) in (0..).zip(row) {
                level.set(x, y, tiles[usize::from(kind)]);
            }
        }
        Ok(level)
    }
}

/// What a symbol means once the user's choices are applied to what its reader took it for.
fn chosen_meaning(symbol: Symbol, guess: GridCell, choices: &Choices) -> GridCell {
    let is_open = choices.open.as_ref().map(|open| open.contains(&symbol));
    match (guess, is_open) {
        (GridCell::Start(_), _) if choices.start == Some(symbol) => guess,
        _ if choices.start == Some(symbol) => GridCell::Start(None),
        (GridCell::Wall(_), Some(false) | None) => guess,
        (_, Some(false)) => GridCell::Wall(u32::from(symbol != Symbol::Number(0))),
        (GridCell::Start(_), _) if choices.start.is_none() => guess,
        _ => GridCell::Open,
    }
}

/// The atmosphere of a map whose format has none: a nearly black fog, as a depth cue.
pub(super) fn default_fog(size: UVec2) -> Atmosphere {
    Atmosphere {
        fog_colour: [10, 11, 16],
        // The fog ends beyond the far side of the map, so that side still shows dimly. The bounds
        // keep a small room from being murky, and a huge map from having no visible fog.
        fog_distance: Some((1.5 * f64::from(size.max_element())).clamp(24.0, 800.0)),
        ..Atmosphere::default()
    }
}

/// Checks a width and a height, before anything of that size is allocated.
pub(super) fn map_size(size: [usize; 2]) -> Result<UVec2, LevelError> {
    let [width, height] = size.map(|side| u32::try_from(side).unwrap_or(u32::MAX));
    let fits = [width, height].iter().all(|side| (1..=limits::MAP_SIDE).contains(side));
    if fits { Ok(UVec2::new(width, height)) } else { Err(LevelError::MapSize { width, height }) }
}
