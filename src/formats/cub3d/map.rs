//! Reads the map of a cub3D scene, and checks that walls close it on every side.

use glam::{IVec2, UVec2};

use super::bonus::Bonus;
use super::settings;
use crate::formats::error::quoted;
use crate::formats::source::{Source, TextSpan};
use crate::formats::wall_grid::map_size;
use crate::formats::{Error, start};
use crate::limits;
use crate::world::grid::cells_between;
use crate::world::{Camera, Face};

const OUTSIDE: u8 = b' ';
const FLOOR: u8 = b'0';
pub const WALL: u8 = b'1';
pub const SPRITE: u8 = b'2';
const STARTS: &[u8] = b"NSEW";
const DOORS: &[u8] = b"D9Cco";

/// What a character of the map stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CubCell {
    Outside,
    Floor,
    /// A wall of this character.
    Wall(u8),
    Door,
    /// A floor on which the sprite of this character stands, if it has one.
    Thing(u8),
}

pub struct Map<'a> {
    pub size: UVec2,
    rows: Vec<TextSpan<'a>>,
    /// The bytes from one cell to the next. Early scenes have a space between their cells.
    pitch: usize,
    /// Whether each ASCII character is a wall. A scene does not say what its own characters are, but
    /// one that touches the outside anywhere can be nothing else.
    is_wall: [bool; 128],
    start: Option<IVec2>,
}

impl<'a> Map<'a> {
    /// Reads the map from `text`, the rest of the file below the settings.
    pub fn read(source: &Source, text: TextSpan<'a>, bonus: &mut Bonus) -> Result<Self, Error> {
        let rows = rows(source, text, bonus)?;
        let is_spaced = |row: &TextSpan| row.text.bytes().skip(1).step_by(2).all(|it| it == b' ');
        let longest = rows.iter().map(|row| row.text.len()).max().unwrap_or(0);
        let pitch = if longest > 1 && rows.iter().all(is_spaced) { 2 } else { 1 };
        if pitch == 2 {
            bonus.note(text.offset, "spaces between the cells");
        }
        let size = map_size([longest.div_ceil(pitch), rows.len()]);
        let size = size.map_err(|cause| source.error(text.offset, cause))?;
        let mut map = Self { size, rows, pitch, is_wall: [false; 128], start: None };
        map.find_walls();
        map.note_additions(bonus);
        map.start = map.find_start(source, bonus)?;
        map.check_closed(source, bonus)?;
        Ok(map)
    }

    pub fn at(&self, cell: IVec2) -> CubCell {
        match self.character(cell) {
            OUTSIDE => CubCell::Outside,
            character if self.is_wall[usize::from(character)] => CubCell::Wall(character),
            character if character == FLOOR || STARTS.contains(&character) => CubCell::Floor,
            character if !DOORS.contains(&character) => CubCell::Thing(character),
            // A door in the outer wall is a way out of the level, and must stay shut.
            character if self.open_side(cell).is_some() => CubCell::Wall(character),
            _ => CubCell::Door,
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        cells_between(IVec2::ZERO, self.size.as_ivec2() - 1)
    }

    pub fn start(&self) -> Option<Camera> {
        let cell = self.start?;
        let angle_deg = start::of_letter(self.character(cell).into()).flatten().unwrap_or(0.0);
        Some(Camera::new(f64::from(cell.x) + 0.5, f64::from(cell.y) + 0.5, angle_deg))
    }

    /// The byte offset of a cell in the file.
    pub fn offset(&self, cell: IVec2) -> usize {
        self.rows[cell.y as usize].offset + self.pitch * cell.x as usize
    }

    fn character(&self, cell: IVec2) -> u8 {
        let find = || {
            let row = self.rows.get(usize::try_from(cell.y).ok()?)?;
            row.text.as_bytes().get(self.pitch * usize::try_from(cell.x).ok()?)
        };
        find().copied().unwrap_or(OUTSIDE)
    }

    /// The first side on which a cell touches the outside.
    fn open_side(&self, cell: IVec2) -> Option<Face> {
        Face::ALL.into_iter().find(|side| self.character(cell - side.inward()) == OUTSIDE)
    }

    fn find_walls(&mut self) {
        self.is_wall[usize::from(WALL)] = true;
        for cell in self.cells() {
            if let CubCell::Thing(character) = self.at(cell)
                && self.open_side(cell).is_some()
            {
                self.is_wall[usize::from(character)] = true;
            }
        }
    }

    fn note_additions(&self, bonus: &mut Bonus) {
        let mut is_noted = [false; 128];
        for cell in self.cells() {
            let character = self.character(cell);
            if std::mem::replace(&mut is_noted[usize::from(character)], true) {
                continue;
            }
            let name = quoted(char::from(character));
            let feature = match self.at(cell) {
                CubCell::Outside | CubCell::Floor | CubCell::Wall(WALL) => continue,
                _ if DOORS.contains(&character) => "doors".into(),
                CubCell::Thing(SPRITE) => "sprites".into(),
                CubCell::Wall(_) => format!("the cell {name} (read as a wall)"),
                _ => format!("the cell {name} (read as open)"),
            };
            bonus.note(self.offset(cell), &feature);
        }
    }

    /// A bonus scene may use a start's letter for its enemies, so the rarest letter is the start.
    fn find_start(&self, source: &Source, bonus: &mut Bonus) -> Result<Option<IVec2>, Error> {
        let starts = || self.cells().filter(|&cell| STARTS.contains(&self.character(cell)));
        let mut firsts = starts();
        match (firsts.next(), firsts.next()) {
            (None, _) => {
                let cause = "the map has no start: N, S, E or W";
                bonus.forgive(source.error(self.offset(IVec2::ZERO), cause)).map(|()| None)
            }
            (Some(first), Some(second)) => {
                let line = source.line_of(self.offset(first));
                let cause = format!("this is a second start; the first is on line {line}");
                bonus.forgive(source.error(self.offset(second), cause))?;
                let mut counts = [0; 128];
                starts().for_each(|cell| counts[usize::from(self.character(cell))] += 1);
                Ok(starts().min_by_key(|&cell| counts[usize::from(self.character(cell))]))
            }
            (only, None) => Ok(only),
        }
    }

    /// The rules forbid a floor that touches the outside even where the player cannot reach it. Many
    /// students check only what can be reached, so a bonus scene is held to no more than that.
    fn check_closed(&self, source: &Source, bonus: &mut Bonus) -> Result<(), Error> {
        let leak_at = |cell| {
            let side = (self.at(cell) == CubCell::Floor).then(|| self.open_side(cell))??.name();
            let cause = format!("the map is not closed: no wall lies to the {side} of this cell");
            Some(source.error(self.offset(cell), cause))
        };
        let Some(first) = self.cells().find_map(leak_at) else { return Ok(()) };
        let Some(start) = self.start.filter(|_| bonus.is_used()) else { return Err(first) };
        let mut is_seen = vec![false; self.size.element_product() as usize];
        let mut pending = vec![start];
        while let Some(cell) = pending.pop() {
            // The flood ends at a leak, so it never leaves the map.
            let is_seen = &mut is_seen[(cell.y * self.size.x as i32 + cell.x) as usize];
            if !std::mem::replace(is_seen, true) && !matches!(self.at(cell), CubCell::Wall(_)) {
                leak_at(cell).map_or(Ok(()), Err)?;
                pending.extend(Face::ALL.map(|side| cell + side.inward()));
            }
        }
        bonus.forgive(first)
    }
}

/// Splits the map into rows of ASCII without their trailing spaces. Only blank lines may follow it.
fn rows<'a>(
    source: &Source,
    text: TextSpan<'a>,
    bonus: &mut Bonus,
) -> Result<Vec<TextSpan<'a>>, Error> {
    let mut rows = Vec::new();
    let mut blank = None;
    for line in text.lines().map(|line| line.of(line.text.trim_end())) {
        let fault = |cause: &str| source.error(line.trim().offset, cause);
        if line.text.is_empty() {
            blank = blank.or(Some(line.offset));
        } else if settings::is_mandatory(line.text) && line.text.contains([',', '.', '/']) {
            return Err(fault("the map comes last; move this above it"));
        } else if let Some(blank) = blank {
            let cause = format!("the map ended at the blank line {}", source.line_of(blank));
            bonus.forgive(fault(&(cause + ", and nothing may follow it")))?;
            break;
        } else if rows.len() == limits::MAP_SIDE as usize {
            return Err(fault(&format!("a map has at most {} rows", limits::MAP_SIDE)));
        } else if let Some((offset, odd)) =
            line.characters().find(|it| !(' '..='~').contains(&it.1))
        {
            let cause = match odd {
                '\t' => "a map has no tabs; use spaces".into(),
                _ => format!(
                    "{} is not a cell; there are 0, 1, N, S, E, W and the space",
                    quoted(odd)
                ),
            };
            return Err(source.error(offset, cause));
        } else {
            rows.push(line);
        }
    }
    Ok(rows)
}
