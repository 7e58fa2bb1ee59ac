//! Where the player starts, and which way they face, as far as a file leaves that open.

use std::cmp::Reverse;
use std::collections::VecDeque;

use glam::IVec2;

use super::Error;
use super::source::Source;
use crate::world::{Camera, Level, Shape};

/// East, south, west and north, with their angles in degrees.
const HEADINGS: [(IVec2, f64); 4] =
    [(IVec2::X, 0.0), (IVec2::Y, 90.0), (IVec2::NEG_X, 180.0), (IVec2::NEG_Y, 270.0)];
/// A view longer than this only makes its wall small.
const BEST_VIEW_CELLS: i32 = 24;
/// More room around the start than this is no better.
const BEST_CLEARANCE_CELLS: i32 = 2;
/// Cells whose views are compared, so that the work stays linear in the map.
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
    let area = Area::largest(level);
    let middle = level.size().as_ivec2() / 2;
    let roomy = || area.cells().filter(|&cell| area.clearance(cell, 1) == 1);
    let candidates: Vec<_> = match roomy().count() {
        0 => area.cells().step_by(area.cells().count() / CANDIDATES + 1).collect(),
        count => roomy().step_by(count / CANDIDATES + 1).collect(),
    };
    let best = candidates.into_iter().max_by_key(|&cell| {
        let (view, _) = best_view(level, cell);
        let clearance = area.clearance(cell, BEST_CLEARANCE_CELLS);
        (view.ends_on_wall, clearance, view.worth, Reverse(cell.distance_squared(middle)))
    });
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
    Chosen,
}

/// A connected set of open cells, on a grid with a closed border that spares bounds tests.
struct Area {
    states: Vec<State>,
    stride: usize,
}

impl Area {
    fn largest(level: &Level) -> Self {
        let size = level.size() + 2;
        let states = vec![State::Closed; size.element_product() as usize];
        let mut area = Self { states, stride: size.x as usize };
        for (cell, _) in level.cells().filter(|(_, tile)| tile.shape == Shape::Open) {
            let index = area.index(cell);
            area.states[index] = State::Unvisited;
        }
        let mut queue = VecDeque::new();
        let seeds = (0..area.states.len()).filter_map(|seed| {
            let unvisited = area.states[seed] == State::Unvisited;
            unvisited.then(|| (area.flood(seed, State::Visited, &mut queue), Reverse(seed)))
        });
        if let Some((_, Reverse(seed))) = seeds.max() {
            area.flood(seed, State::Chosen, &mut queue);
        }
        area
    }

    /// Changes the state of the cells connected to `seed`, and counts them.
    fn flood(&mut self, seed: usize, to: State, queue: &mut VecDeque<usize>) -> usize {
        let from = std::mem::replace(&mut self.states[seed], to);
        let mut count = 0;
        queue.push_back(seed);
        while let Some(index) = queue.pop_front() {
            count += 1;
            for next in [index - 1, index + 1, index - self.stride, index + self.stride] {
                if self.states[next] == from {
                    self.states[next] = to;
                    queue.push_back(next);
                }
            }
        }
        count
    }

    fn index(&self, cell: IVec2) -> usize {
        (cell.y + 1) as usize * self.stride + (cell.x + 1) as usize
    }

    fn cells(&self) -> impl Iterator<Item = IVec2> {
        (-1..).zip(self.states.chunks(self.stride)).flat_map(|(y, row)| {
            let chosen = (-1..).zip(row).filter(|(_, state)| **state == State::Chosen);
            chosen.map(move |(x, _)| IVec2::new(x, y))
        })
    }

    /// Rings of the area's cells around `cell`, up to `most`. The border ends the count.
    fn clearance(&self, cell: IVec2, most: i32) -> i32 {
        let is_clear = |&reach: &i32| {
            (-reach..=reach).all(|down| {
                let left = self.index(cell + IVec2::new(-reach, down));
                self.states[left..=left + 2 * reach as usize].iter().all(|s| *s == State::Chosen)
            })
        };
        (1..=most).take_while(is_clear).count() as i32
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
