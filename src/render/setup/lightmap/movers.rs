//! What doors, pushwalls and lifts have done to the light since it was baked.
//!
//! Only a shadow ray that crosses the space which a mover has entered or left can change. That is a
//! sliver, so a door among many lights costs a small part of their rays.

use glam::{DVec2, DVec3, IVec2, IVec3, Vec3Swizzles};

use crate::math::{ONE_Q16, from_q16};
use crate::world::grid::cells_between;
use crate::world::solids::ENDLESS_Q16;
use crate::world::{Door, Lift, Pushwall, Scene};

/// Light sees doors, pushwalls and lifts move in eighths of a cell, so it is baked eight times as
/// they pass and not on every tick.
pub const MOTION_STEP_Q16: i32 = ONE_Q16 / 8;
/// This many cells cover the rounding of a shadow ray.
const MARGIN: f64 = 1.0 / 128.0;

/// An axis-aligned box, in cells.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    min: DVec3,
    max: DVec3,
}

impl Bounds {
    fn new(a_q16: IVec3, b_q16: IVec3, margin: f64) -> Self {
        let in_cells = |point_q16: IVec3| point_q16.as_dvec3() * from_q16(1);
        Self { min: in_cells(a_q16.min(b_q16)) - margin, max: in_cells(a_q16.max(b_q16)) + margin }
    }

    /// The distance on the map from a point to the farthest corner.
    pub fn farthest_from(&self, point: DVec2) -> f64 {
        (point - self.min.xy()).abs().max((point - self.max.xy()).abs()).length()
    }

    /// Whether a line on the map comes within a distance of the box, along each axis.
    pub fn is_near_line(&self, from: DVec2, to: DVec2, distance: f64) -> bool {
        // These are the three axes that could separate the two.
        let half_size = (self.max - self.min).xy() / 2.0 + distance;
        let half_line = (to - from) / 2.0;
        let apart = from + half_line - (self.min + self.max).xy() / 2.0;
        apart.abs().cmple(half_size + half_line.abs()).all()
            && half_line.perp_dot(apart).abs() <= half_line.perp().abs().dot(half_size)
    }

    /// The part of its way after which a line is first in the box. It is negative if it starts there.
    fn entry(&self, [from, to]: [DVec3; 2]) -> Option<f64> {
        let offset = to - from;
        let offset = DVec3::select(offset.cmpeq(DVec3::ZERO), DVec3::splat(1e-12), offset);
        let [low, high] = [self.min, self.max].map(|side| (side - from) / offset);
        let (entry, exit) = (low.min(high).max_element(), low.max(high).min_element());
        (entry <= exit.min(1.0) && exit >= 0.0).then_some(entry)
    }
}

/// A mover's way since the last bake.
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    /// This holds all the space that it has entered or left.
    pub swept: Bounds,
    /// This was solid before and still is.
    core: Option<Bounds>,
}

impl Motion {
    /// Whether the shadow ray between two points may have been blocked or freed.
    pub fn affects(&self, ends_q16: [IVec3; 2]) -> bool {
        let ends = ends_q16.map(|end_q16| end_q16.as_dvec3() * from_q16(1));
        // A box does not block a ray that starts within it, or within the margin around its core.
        let is_blocked = |core: Bounds| {
            let outside = ends[0].distance(ends[0].clamp(core.min, core.max));
            outside > 0.25 && core.entry(ends).is_some()
        };
        self.swept.entry(ends).is_some() && !self.core.is_some_and(is_blocked)
    }
}

/// All that has moved since the last bake.
#[derive(Debug, Default)]
pub struct Changes {
    pub motions: Vec<Motion>,
    /// The cells whose planes or whose neighbours' solids have changed. Some are outside the map.
    pub reshaped: Vec<IVec2>,
}

/// Where light last saw the movers.
#[derive(Debug, Default)]
pub struct Movers {
    doors_q16: Vec<i32>,
    pushwalls: Vec<Pushwall>,
    lifts_q16: Vec<i32>,
}

impl Movers {
    pub fn new(scene: &Scene) -> Self {
        Self {
            doors_q16: scene.doors().iter().map(|door| in_steps(door.open_q16)).collect(),
            pushwalls: scene.pushwalls().to_vec(),
            lifts_q16: scene.lifts().iter().map(|lift| in_steps(lift.floor_q16)).collect(),
        }
    }

    /// Catches up with the scene.
    pub fn follow(&mut self, scene: &Scene) -> Changes {
        let mut changes = Changes::default();
        for (seen_q16, door) in self.doors_q16.iter_mut().zip(scene.doors()) {
            changes.add_door(std::mem::replace(seen_q16, in_steps(door.open_q16)), door);
        }
        for (seen, wall) in self.pushwalls.iter_mut().zip(scene.pushwalls()) {
            changes.add_pushwall(scene, &std::mem::replace(seen, *wall), wall);
        }
        for (seen_q16, lift) in self.lifts_q16.iter_mut().zip(scene.lifts()) {
            changes.add_lift(std::mem::replace(seen_q16, in_steps(lift.floor_q16)), lift);
        }
        changes.reshaped.sort_unstable_by_key(IVec2::to_array);
        changes.reshaped.dedup();
        changes
    }
}

impl Changes {
    fn add_door(&mut self, before_q16: i32, door: &Door) {
        let now_q16 = in_steps(door.open_q16);
        if before_q16 == now_q16 {
            return;
        }
        let edge_q16 = |open_q16| {
            let mut within_q16 = IVec2::splat(open_q16);
            within_q16[door.axis as usize] = ONE_Q16 / 2;
            (door.cell << 16i32) + within_q16
        };
        let from_q16 = edge_q16(before_q16).extend(-ENDLESS_Q16);
        let swept = Bounds::new(from_q16, edge_q16(now_q16).extend(ENDLESS_Q16), MARGIN);
        self.motions.push(Motion { swept, core: None });
    }

    fn add_pushwall(&mut self, scene: &Scene, before: &Pushwall, now: &Pushwall) {
        let [a_q16, b_q16] = [before, now].map(|wall| wall.corner_q16().map(in_steps));
        if a_q16 == b_q16 && before.cells() == now.cells() {
            return;
        }
        let [bottom_q16, top_q16] = scene.grid.block_at(now.cells()[0]).heights_q16.to_array();
        let bounds = |min_q16: IVec2, max_q16: IVec2, margin| {
            Bounds::new(min_q16.extend(bottom_q16), (max_q16 + ONE_Q16).extend(top_q16), margin)
        };
        let (min_q16, max_q16) = (a_q16.min(b_q16), a_q16.max(b_q16));
        let is_one_step = (max_q16 - min_q16).max_element() <= MOTION_STEP_Q16;
        self.motions.push(Motion {
            swept: bounds(min_q16, max_q16, MARGIN),
            core: is_one_step.then(|| bounds(max_q16, min_q16, -MARGIN)),
        });
        // Only a wall at rest fills its cell, and so shapes the light beside it.
        for [first, last] in [before.cells(), now.cells()] {
            if first == last {
                self.reshape_around(first);
            }
        }
    }

    fn add_lift(&mut self, before_q16: i32, lift: &Lift) {
        let now_q16 = in_steps(lift.floor_q16);
        if before_q16 == now_q16 {
            return;
        }
        let first = lift.cells.iter().copied().fold(IVec2::MAX, IVec2::min);
        let end = lift.cells.iter().copied().fold(IVec2::MIN, IVec2::max) + 1;
        let corner_q16 = |cell: IVec2, z_q16| (cell << 16i32).extend(z_q16);
        let swept = Bounds::new(corner_q16(first, before_q16), corner_q16(end, now_q16), MARGIN);
        self.motions.push(Motion { swept, core: None });
        lift.cells.iter().for_each(|&cell| self.reshape_around(cell));
    }

    fn reshape_around(&mut self, cell: IVec2) {
        self.reshaped.extend(cells_between(cell - 1, cell + 1));
    }
}

fn in_steps(value_q16: i32) -> i32 {
    value_q16 & -MOTION_STEP_Q16
}
