//! Where the player starts, and which way they face, as far as a file leaves that open.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ops::Range;

use glam::IVec2;

use super::Error;
use super::source::Source;
use crate::world::{Camera, Level, Shape, Tile};

/// East, south, west and north, with their angles in degrees.
const HEADINGS: [(IVec2, f64); 4] =
    [(IVec2::X, 0.0), (IVec2::Y, 90.0), (IVec2::NEG_X, 180.0), (IVec2::NEG_Y, 270.0)];
/// A view longer than this only makes its wall small.
const BEST_VIEW_CELLS: i32 = 24;
/// More room around the start than this is no better.
const BEST_CLEARANCE_CELLS: usize = 2;
/// About how many cells have their views compared, so that the work stays linear.
const CANDIDATES: usize = 512;

/// The start that a letter of a grid stands for: its angle in degrees, if it has one.
pub(super) fn of_letter(letter: char) -> Option<Option<f64>> {
    let heading = "ESWN".find(letter).map(|index| Some(HEADINGS[index].1));
    heading.or(matches!(letter, 'P' | '@').then_some(None))
}

/// The one start that a grid may mark.
#[derive(Default)]
pub(super) struct Marker(Option<Mark>);

struct Mark {
    offset: usize,
    cell: IVec2,
    angle_deg: Option<f64>,
}

impl Marker {
    pub fn set(
        &mut self,
        source: &Source,
        offset: usize,
        cell: IVec2,
        angle_deg: Option<f64>,
    ) -> Result<(), Error> {
        let Some(first) = self.0.replace(Mark { offset, cell, angle_deg }) else { return Ok(()) };
        let line = source.line_of(first.offset);
        Err(source.error(offset, format!("this is a second start; the first is on line {line}")))
    }

    pub fn camera(&self, level: &Level) -> Option<Camera> {
        self.0.as_ref().map(|mark| camera_in(level, mark.cell, mark.angle_deg))
    }
}

/// A start in the largest open area, clear of walls if it can be, facing a long view.
pub(super) fn choose(level: &Level) -> Camera {
    let mut survey = Survey::new(level);
    let middle = level.size().as_ivec2() / 2;
    let best = survey.largest_area().into_iter().map(|index| {
        let cell = survey.cell(index);
        let (view, _) = best_view(level, cell);
        let clearance = survey.clearance(index, BEST_CLEARANCE_CELLS);
        let centrality = Reverse(cell.distance_squared(middle));
        (cell, (clearance > 0, view.ends_on_wall, clearance, view.worth, centrality))
    });
    let best = best.max_by_key(|&(_, merit)| merit).map(|(cell, _)| cell);
    camera_in(level, best.unwrap_or(middle), None)
}

/// The angle in degrees of the best view from a cell.
pub(super) fn best_angle_deg(level: &Level, cell: IVec2) -> f64 {
    best_view(level, cell).1
}

fn camera_in(level: &Level, cell: IVec2, angle_deg: Option<f64>) -> Camera {
    let centre = cell.as_dvec2() + 0.5;
    Camera::new(centre.x, centre.y, angle_deg.unwrap_or_else(|| best_angle_deg(level, cell)))
}

/// Better views compare greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct View {
    /// At a distance: a wall in the player's face does not count.
    ends_on_wall: bool,
    worth: i32,
}

fn best_view(level: &Level, from: IVec2) -> (View, f64) {
    let views = HEADINGS.map(|(step, angle_deg)| {
        let shape_at = |cells: i32| level.tile(from + step * cells).map(|tile| tile.shape);
        let cells = (1..).take_while(|&cells| shape_at(cells) == Some(Shape::Open)).count() as i32;
        let worth = cells.min(BEST_VIEW_CELLS.pow(2) / cells.max(1));
        (View { ends_on_wall: cells > 0 && shape_at(cells + 1).is_some(), worth }, angle_deg)
    });
    views.into_iter().fold(views[0], |best, next| if next.0 > best.0 { next } else { best })
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Closed,
    Unvisited,
    Visited,
}

/// The open cells of a level, within a closed border that spares bounds tests.
struct Survey {
    states: Vec<State>,
    stride: usize,
    /// Cells that the flood has yet to spread from.
    seeds: VecDeque<usize>,
}

impl Survey {
    fn new(level: &Level) -> Self {
        let state =
            |tile: &Tile| if tile.shape == Shape::Open { State::Unvisited } else { State::Closed };
        let of_tile: Vec<_> = level.tiles().iter().map(state).collect();
        let width = level.size().x as usize;
        let stride = width + 2;
        let mut states = vec![State::Closed; stride * (level.size().y as usize + 2)];
        for (row, ids) in states.chunks_mut(stride).skip(1).zip(level.tile_ids().chunks(width)) {
            row[1..]
                .iter_mut()
                .zip(ids)
                .for_each(|(state, id)| *state = of_tile[usize::from(id.0)]);
        }
        Self { states, stride, seeds: VecDeque::new() }
    }

    fn cell(&self, index: usize) -> IVec2 {
        IVec2::new((index % self.stride) as i32, (index / self.stride) as i32) - 1
    }

    /// A sample of the cells of the largest connected area.
    fn largest_area(&mut self) -> Vec<usize> {
        let (mut most_cells, mut best, mut sample) = (0, Vec::new(), Vec::new());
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

    /// Visits the cells connected to `seed`, a run at a time, and counts them. It samples them at
    /// even intervals, and those clear of walls apart, since there may be very few of those.
    fn flood(&mut self, seed: usize, sample: &mut Vec<usize>) -> usize {
        let interval = self.states.len() / CANDIDATES;
        let (mut count, mut next_any, mut next_clear) = (0, 0, 0);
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

    /// Visits the run of a row that holds `seed`, and seeds the runs that touch it.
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

    /// Rings of open cells around one, up to `most`. The border ends the count.
    fn clearance(&self, index: usize, most: usize) -> usize {
        let is_clear = |&reach: &usize| {
            let rows = self.states[index - reach * (self.stride + 1)..].chunks(self.stride);
            rows.take(2 * reach + 1).all(|row| !row[..=2 * reach].contains(&State::Closed))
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
}
