//! A camera's walk through any level, the same on every run.

use std::collections::{HashMap, VecDeque};

use glam::{DVec2, IVec2};

use crate::world::{Camera, Level, Shape};

/// A walk is no longer than this many cells, so that a huge map costs no more to plan.
const LONGEST_WALK: u32 = 96;
/// The camera looks at where it will be this many cells on.
const LOOK_AHEAD: f64 = 3.0;

/// The shortest way from a level's start to the place that is farthest from it.
#[derive(Clone, Debug)]
pub struct Path {
    points: Vec<DVec2>,
    start_angle_deg: f64,
}

impl Path {
    /// Finds the path, through doors and around solid things.
    pub fn through(level: &Level) -> Self {
        let start = level.start.position.as_ivec2();
        let mut came_from: HashMap<IVec2, IVec2> = HashMap::from([(start, start)]);
        for sprite in level.sprites.iter().filter(|sprite| sprite.solid) {
            came_from.entry(sprite.position.as_ivec2()).or_insert(start);
        }
        let is_passable = |cell| {
            level.tile(cell).is_some_and(|it| matches!(it.shape, Shape::Open | Shape::Door(_)))
        };
        let (mut queue, mut farthest) = (VecDeque::from([(start, 0)]), start);
        while let Some((cell, steps)) = queue.pop_front().filter(|&(_, steps)| steps < LONGEST_WALK)
        {
            farthest = cell;
            // Alternating the order makes the way across a room a diagonal.
            let [first, second] = if steps % 2 == 0 { IVec2::AXES } else { [IVec2::Y, IVec2::X] };
            for next in [first, -first, second, -second].map(|step| cell + step) {
                if is_passable(next) && !came_from.contains_key(&next) {
                    came_from.insert(next, cell);
                    queue.push_back((next, steps + 1));
                }
            }
        }
        let cells =
            std::iter::successors(Some(farthest), |cell| (*cell != start).then(|| came_from[cell]));
        let mut points: Vec<DVec2> = cells.map(|cell| cell.as_dvec2() + 0.5).collect();
        points.reverse();
        Self { points, start_angle_deg: level.start.angle_deg }
    }

    /// The camera for one of `frames` that are evenly spread over the path.
    pub fn camera(&self, frame: u32, frames: u32) -> Camera {
        let part = (f64::from(frame) + 0.5) / f64::from(frames);
        // The last cells are only looked at: walked to, they would end with the nose to a wall.
        let walked = part * (self.points.len() as f64 - 1.0 - LOOK_AHEAD).max(0.0);
        let (here, ahead) = (self.point_at(walked), self.point_at(walked + LOOK_AHEAD));
        let angle_deg = match self.points.len() {
            1 => self.start_angle_deg + 360.0 * part,
            // Looking about a little keeps rays off the axes, which are the easy case.
            _ => {
                libm::atan2((ahead - here).y, (ahead - here).x).to_degrees()
                    + 20.0 * libm::sin(walked)
            }
        };
        Camera::new(here.x, here.y, angle_deg)
    }

    fn point_at(&self, walked: f64) -> DVec2 {
        let point = |index: usize| self.points[index.min(self.points.len() - 1)];
        point(walked as usize).lerp(point(walked as usize + 1), walked.fract())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::plain_level;

    #[test]
    fn the_camera_crosses_the_level_and_enters_no_wall() {
        let level = plain_level();
        let path = Path::through(&level);
        let positions: Vec<DVec2> =
            (0..500).map(|frame| path.camera(frame, 500).position).collect();
        assert!(positions.iter().all(|at| level.tile(at.as_ivec2()).unwrap().shape == Shape::Open));
        assert!(positions[0].distance(positions[499]) > 30.0);
    }
}
