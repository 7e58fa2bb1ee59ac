//! Chooses the player's start and heading, where a file gives none.
//!
//! A scanline flood fill finds the largest connected open area. A sample of its cells is then
//! scored by the room around each and by the view from it.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ops::Range;

use glam::{DVec2, IVec2};

use super::Error;
use super::source::Source;
use crate::world::{Camera, Height, Level, Shape, Tile};

/// East, south, west and north, with their angles in degrees.
const HEADINGS: [(IVec2, f64); 4] =
    [(IVec2::X, 0.0), (IVec2::Y, 90.0), (IVec2::NEG_X, 180.0), (IVec2::NEG_Y, 270.0)];
/// The length of view that scores best. A longer one only makes the wall at its end small.
const BEST_VIEW_CELLS: i32 = 24;
/// A start scores no better for having more open cells than this on every side.
const BEST_CLEARANCE_CELLS: usize = 2;
/// A start needs this many cells of air over the ground.
const LEAST_HEADROOM: f64 = 0.75;
/// About this many cells are scored. Scoring walks along a row and a column, so a fixed count keeps
/// the work linear in the size of the map.
const CANDIDATES: usize = 512;

/// Returns `Some` if a grid's letter marks the start. Inside it is the angle in degrees, which `P`
/// and `@` leave open.
pub(super) fn of_letter(letter: char) -> Option<Option<f64>> {
    let heading = "ESWN".find(letter).map(|index| Some(HEADINGS[index].1));
    heading.or(matches!(letter, 'P' | '@').then_some(None))
}

/// Collects the start that a grid marks, and refuses a second one.
#[derive(Default)]
pub(super) struct StartMarker(Option<MarkedStart>);

struct MarkedStart {
    offset: usize,
    cell: IVec2,
    angle_deg: Option<f64>,
}

impl StartMarker {
    /// Records the start that is written at the byte `offset`.
    pub fn set(
        &mut self,
        source: &Source,
        offset: usize,
        cell: IVec2,
        angle_deg: Option<f64>,
    ) -> Result<(), Error> {
        if let Some(first) = &self.0 {
            let line = source.line_of(first.offset);
            let cause = format!("this is a second start; the first is on line {line}");
            return Err(source.error(offset, cause));
        }
        self.0 = Some(MarkedStart { offset, cell, angle_deg });
        Ok(())
    }

    /// The camera at the marked start, if there is one.
    pub fn camera(&self, level: &Level) -> Option<Camera> {
        self.0.as_ref().map(|mark| camera_in(level, mark.cell, mark.angle_deg))
    }
}

/// Chooses a start in the largest open area, clear of walls if possible, and facing a long view.
pub(super) fn choose(level: &Level) -> Camera {
    let mut fill = FloodFill::new(level);
    let middle = level.size().as_ivec2() / 2;
    let best = fill.largest_area().into_iter().map(|index| {
        let cell = fill.cell(index);
        let (view, _) = best_view(level, cell);
        let clearance = fill.clearance(index, BEST_CLEARANCE_CELLS);
        let centrality = Reverse(cell.distance_squared(middle));
        // Tuples compare from the left, so the criteria are in order of importance.
        let merit = (clearance > 0, view.ends_on_wall, clearance, view.length_score, centrality);
        (cell, merit)
    });
    let best = best.max_by_key(|&(_, merit)| merit).map(|(cell, _)| cell);
    camera_in(level, best.unwrap_or(middle), None)
}

/// A camera that stands on the ground. Without an angle, it faces the best view from its cell.
pub(super) fn camera_at(level: &Level, position: DVec2, angle_deg: Option<f64>) -> Camera {
    let angle_deg = angle_deg.unwrap_or_else(|| best_view(level, position.as_ivec2()).1);
    Camera::new(position.x, position.y, angle_deg).with_floor_height(level.floor_height(position))
}

pub(super) fn camera_in(level: &Level, cell: IVec2, angle_deg: Option<f64>) -> Camera {
    camera_at(level, cell.as_dvec2() + 0.5, angle_deg)
}

/// Names the solid that a start stands inside, if there is one.
pub(crate) fn solid_around(level: &Level, start: &Camera) -> Option<&'static str> {
    let tile = level.tile(start.position.as_ivec2())?;
    let holds =
        |bottom: Height, top: Height| (bottom.cells()..top.cells()).contains(&start.floor_height);
    let solids = [
        ("the ground", start.floor_height < tile.floor_height.cells()),
        ("a slab", tile.slabs.iter().any(|slab| holds(slab.bottom, slab.top))),
        ("a wall", tile.shape.is_solid() && holds(tile.floor_height, tile.wall_height)),
        ("the roof", tile.ceiling.is_some() && holds(tile.ceiling_height, tile.roof_height)),
    ];
    solids.into_iter().find_map(|(name, is_inside)| is_inside.then_some(name))
}

/// Whether a tile is open, with room to stand on its ground.
fn has_room(tile: &Tile) -> bool {
    let slabs = tile.slabs.iter().filter(|slab| slab.top > tile.floor_height);
    let mut above = slabs.map(|slab| slab.bottom).chain(tile.ceiling.map(|_| tile.ceiling_height));
    tile.shape == Shape::Open
        && above.all(|solid| solid.cells() - tile.floor_height.cells() >= LEAST_HEADROOM)
}

/// The score of the view along one heading. A better view compares greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ViewScore {
    /// Whether the view ends on a wall and not in the void. A wall in the next cell does not count.
    ends_on_wall: bool,
    /// Rises with the view's length up to [`BEST_VIEW_CELLS`], and falls beyond it.
    length_score: i32,
}

/// Returns the best of the four views from a cell, and its angle in degrees. The first wins a tie.
fn best_view(level: &Level, from: IVec2) -> (ViewScore, f64) {
    let views = HEADINGS.map(|(step, angle_deg)| {
        let shape_at = |cells: i32| level.tile(from + step * cells).map(|tile| tile.shape);
        let cells = (1..).take_while(|&cells| shape_at(cells) == Some(Shape::Open)).count() as i32;
        let ends_on_wall = cells > 0 && shape_at(cells + 1).is_some();
        // Over terrain the ground is what there is to see, so no view of it is too long.
        let length_score = if !ends_on_wall && level.has_heights() {
            cells.min(BEST_VIEW_CELLS)
        } else {
            cells.min(BEST_VIEW_CELLS.pow(2) / cells.max(1))
        };
        (ViewScore { ends_on_wall, length_score }, angle_deg)
    });
    views.into_iter().fold(views[0], |best, next| if next.0 > best.0 { next } else { best })
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Closed,
    Unvisited,
    Visited,
}

/// The state of the flood fill for each cell. A border of closed cells surrounds the map, so that
/// no neighbour needs a bounds check.
struct FloodFill {
    states: Vec<State>,
    stride: usize,
    /// Cells that the flood has yet to spread from.
    seeds: VecDeque<usize>,
}

impl FloodFill {
    fn new(level: &Level) -> Self {
        let state = |tile: &Tile| if has_room(tile) { State::Unvisited } else { State::Closed };
        let of_tile: Vec<_> = level.tiles().iter().map(state).collect();
        let width = level.size().x as usize;
        let stride = width + 2;
        let mut states = vec![State::Closed; stride * (level.size().y as usize + 2)];
        for (row, ids) in states.chunks_mut(stride).skip(1).zip(level.tile_ids().chunks(width)) {
            for (state, id) in row[1..].iter_mut().zip(ids) {
                *state = of_tile[usize::from(id.0)];
            }
        }
        Self { states, stride, seeds: VecDeque::new() }
    }

    /// Converts an index into `states` to a cell of the map.
    fn cell(&self, index: usize) -> IVec2 {
        IVec2::new((index % self.stride) as i32, (index / self.stride) as i32) - 1
    }

    /// A sample of the cells of the largest connected area.
    fn largest_area(&mut self) -> Vec<usize> {
        let mut most_cells = 0;
        let mut best = Vec::new();
        let mut sample = Vec::new();
        for seed in 0..self.states.len() {
            if self.states[seed] == State::Unvisited {
                sample.clear();
                let cells = self.flood(seed, &mut sample);
                if cells > most_cells {
                    most_cells = cells;
                    std::mem::swap(&mut best, &mut sample);
                }
            }
        }
        best
    }

    /// Fills the area that holds `seed`, one horizontal run at a time, and returns its cell count.
    ///
    /// Cells are added to `sample` at even intervals. Those that touch no wall are sampled on a
    /// count of their own, since there may be so few that the other count would miss them all.
    fn flood(&mut self, seed: usize, sample: &mut Vec<usize>) -> usize {
        let interval = self.states.len() / CANDIDATES;
        let mut count = 0;
        let mut next_any = 0;
        let mut next_clear = 0;
        self.seeds.push_back(seed);
        while let Some(seed) = self.seeds.pop_front() {
            for index in self.visit_run(seed) {
                count += 1;
                if count > next_clear && self.clearance(index, 1) == 1 {
                    next_clear = count + interval;
                    sample.push(index);
                } else if count > next_any {
                    next_any = count + interval;
                    sample.push(index);
                }
            }
        }
        count
    }

    /// Fills the horizontal run that holds `seed`, and queues a seed for each unvisited run that
    /// touches it from above or below.
    fn visit_run(&mut self, seed: usize) -> Range<usize> {
        let is_new = |state: &&State| **state == State::Unvisited;
        let end = seed + self.states[seed..].iter().take_while(is_new).count();
        if end == seed {
            return seed..end;
        }
        let start = seed - self.states[..seed].iter().rev().take_while(is_new).count();
        self.states[start..end].fill(State::Visited);
        for first in [start - self.stride, start + self.stride] {
            let mut follows_new = false;
            for (index, state) in (first..).zip(&self.states[first..first + end - start]) {
                if is_new(&state) && !follows_new {
                    self.seeds.push_back(index);
                }
                follows_new = is_new(&state);
            }
        }
        start..end
    }

    /// Counts the square rings of open cells around a cell, up to `most`. The closed border ends
    /// the count before a ring can leave the array.
    fn clearance(&self, index: usize, most: usize) -> usize {
        let is_clear = |&radius: &usize| {
            let rows = self.states[index - radius * (self.stride + 1)..].chunks(self.stride);
            rows.take(2 * radius + 1).all(|row| !row[..=2 * radius].contains(&State::Closed))
        };
        (1..=most).take_while(is_clear).count()
    }
}

#[cfg(test)]
mod tests {
    use crate::formats::testing::level;

    #[test]
    fn a_start_is_chosen_well() {
        let two_rooms = "#########\n#.#.....#\n#.#.....#\n#.#.....#\n#########";
        for (why, grid, expected) in [
            ("the larger room, off its walls", two_rooms, (4.5, 2.5, 0.0)),
            ("along a corridor", "###\n#.#\n#.#\n#.#\n###", (1.5, 3.5, 270.0)),
            ("a wall, not the void", "#...\n####", (3.5, 0.5, 180.0)),
            ("only the angle", "#######\n#...P.#\n#######", (4.5, 1.5, 180.0)),
            ("nowhere to stand", "###\n###\n###", (1.5, 1.5, 0.0)),
            ("one open cell", ".", (0.5, 0.5, 0.0)),
        ] {
            let start = level("a.txt", grid).start;
            assert_eq!((start.position.x, start.position.y, start.angle_deg), expected, "{why}");
        }
    }

    #[test]
    fn a_terrain_starts_near_its_middle() {
        let rows = format!("{}\n", "1".repeat(128)).repeat(128);
        let ground = format!("{}\n", ".".repeat(128)).repeat(128);
        let text = format!(
            "version = 2\ngrid = '''\n{ground}'''\nfloor_height_grid.characters = '''\n{rows}'''"
        );
        let start = level("a.toml", &text).start;
        assert!(start.position.distance((64.0, 64.0).into()) < 8.0, "{start:?}");
    }
}
