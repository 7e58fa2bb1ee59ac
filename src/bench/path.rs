//! A camera's walk through any level, the same on every run.

use std::collections::{HashMap, VecDeque};

use glam::{DVec3, IVec2, IVec3, Vec3Swizzles};

use crate::math::{ONE_Q16, from_q16, to_q16};
use crate::world::{Camera, Level, Shape, solids};

/// A walk is no longer than this many cells, so that a huge map costs no more to plan.
const LONGEST_WALK: u32 = 96;
/// The camera looks at where it will be this many cells on.
const LOOK_AHEAD: f64 = 3.0;
/// The walk steps up or down by no more than this.
const STEP_Q16: i32 = ONE_Q16 / 4;
/// The walk passes under nothing lower than this.
const HEADROOM_Q16: i32 = 3 * ONE_Q16 / 4;

/// A cell, and in `z` the height in Q16 of one of its floors.
type Place = IVec3;

/// The shortest way from a level's start to the place that is farthest from it.
#[derive(Clone, Debug)]
pub struct Path {
    /// The middle of each floor on the way.
    points: Vec<DVec3>,
    start_angle_deg: f64,
}

impl Path {
    /// Finds the path, through doors, up and down stairs, and around solid things.
    pub fn through(level: &Level) -> Self {
        let start = level.start.position.as_ivec2().extend(to_q16(level.start.floor_height));
        let mut came_from: HashMap<Place, Place> = HashMap::from([(start, start)]);
        for sprite in level.sprites.iter().filter(|sprite| sprite.solid) {
            let z = sprite.z.unwrap_or_else(|| level.floor_height(sprite.position));
            came_from.entry(sprite.position.as_ivec2().extend(to_q16(z))).or_insert(start);
        }
        let mut queue = VecDeque::from([(start, 0)]);
        let mut farthest = start;
        while let Some((here, steps)) = queue.pop_front().filter(|&(_, steps)| steps < LONGEST_WALK)
        {
            farthest = here;
            // Alternating the order makes the way across a room a diagonal.
            let [first, second] = if steps % 2 == 0 { IVec2::AXES } else { [IVec2::Y, IVec2::X] };
            for step in [first, -first, second, -second] {
                if let Some(next) = step_from(level, here, step)
                    && !came_from.contains_key(&next)
                {
                    came_from.insert(next, here);
                    queue.push_back((next, steps + 1));
                }
            }
        }
        let places = std::iter::successors(Some(farthest), |place| {
            (*place != start).then(|| came_from[place])
        });
        let middle = |place: Place| (place.xy().as_dvec2() + 0.5).extend(from_q16(place.z));
        let mut points: Vec<DVec3> = places.map(middle).collect();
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
        Camera::new(here.x, here.y, angle_deg).with_floor_height(here.z)
    }

    fn point_at(&self, walked: f64) -> DVec3 {
        let point = |index: usize| self.points[index.min(self.points.len() - 1)];
        point(walked as usize).lerp(point(walked as usize + 1), walked.fract())
    }
}

/// The place that one step leads to, if it has a floor within a stair's height and room above that.
fn step_from(level: &Level, here: Place, step: IVec2) -> Option<Place> {
    let cell = here.xy() + step;
    let tile = level.tile(cell)?;
    let mut list = solids::bare_list(tile, tile.floor_height.q16(), ONE_Q16);
    if !matches!(tile.shape, Shape::Open | Shape::Door(_)) {
        list = solids::boxed_list(&list, solids::box_of(tile, &list));
    }
    let gap = solids::gap_at(&list, here.z + STEP_Q16);
    let has_room = gap.ceiling_q16 >= gap.floor_q16.max(here.z) + HEADROOM_Q16;
    (has_room && (gap.floor_q16 - here.z).abs() <= STEP_Q16).then_some(cell.extend(gap.floor_q16))
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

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
