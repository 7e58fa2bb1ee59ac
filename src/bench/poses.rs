//! Random poses for comparing backends, weighted towards the awkward ones.

use fastrand::Rng;
use glam::DVec2;

use crate::math::{ONE_Q16, from_q16};
use crate::render::{Filter, Layout, Lighting, Settings, Shading};
use crate::world::solids::{self, ENDLESS_Q16, Gap};
use crate::world::{Camera, Face, Height, Level, Scene};

/// The lighting of successive poses. It takes turns and draws no random number, so a seed's poses
/// are otherwise the same with it or without. Traced frames are the fewer because they cost more.
const LIGHTING_TURNS: [Lighting; 3] = [Lighting::Baked, Lighting::Traced, Lighting::Baked];

/// All that decides a frame of a level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// Where it is seen from.
    pub camera: Camera,
    /// How it is drawn.
    pub settings: Settings,
    /// For [`set_moment`].
    pub moment: u32,
}

/// An endless, seeded supply of poses.
#[derive(Debug)]
pub struct Poses {
    rng: Rng,
    /// The number of poses that it has given.
    count: usize,
}

impl Poses {
    /// The same seed gives the same poses on every platform.
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), count: 0 }
    }

    /// Like [`Self::next`], but it varies the lighting too.
    pub fn next_with_any_lighting(&mut self, level: &Level, settings: Settings) -> Pose {
        let lighting = LIGHTING_TURNS[self.count % LIGHTING_TURNS.len()];
        self.next(level, settings.with_lighting(lighting))
    }

    /// The next pose, which varies all of `settings` but the size and the lighting.
    pub fn next(&mut self, level: &Level, mut settings: Settings) -> Pose {
        self.count += 1;
        let rng = &mut self.rng;
        let mut camera = Camera { position: position(rng, level), ..Camera::new(0.0, 0.0, 0.0) };
        camera.angle_deg =
            if one_in(rng, 4) { f64::from(45 * rng.u32(..8)) } else { between(rng, 0, 360) };
        if rng.bool() {
            camera.pitch_deg = between(rng, -45, 45);
            camera.eye_height = f64::from(rng.u32(5..=95)) / 100.0;
        }
        if level.has_heights() {
            camera.floor_height = floor_height(rng, level, &camera);
        }
        settings.fov_deg = one_in(rng, 2).then(|| between(rng, 10, 150));
        settings.view_distance = one_in(rng, 8).then(|| between(rng, 1, 40));
        settings.filter = pick(rng, &[(Filter::Nearest, 2), (Filter::Mip, 2), (Filter::Smooth, 1)]);
        let debug_views = [(Shading::Flat, 2), (Shading::Depth, 1), (Shading::Steps, 1)];
        settings.shading = if one_in(rng, 8) { pick(rng, &debug_views) } else { Shading::Textured };
        settings.layout = pick(rng, &[(Layout::Scene, 30), (Layout::Map, 1), (Layout::Split, 1)]);
        Pose { camera, settings, moment: rng.u32(..100_000) }
    }
}

/// Mostly in the open, often on a grid line or a corner, and now and then inside a wall.
fn position(rng: &mut Rng, level: &Level) -> DVec2 {
    let size = level.size();
    let is_open =
        |cell: &glam::UVec2| level.tile(cell.as_ivec2()).is_some_and(|it| !it.shape.is_solid());
    let tries = if one_in(rng, 16) { 1 } else { 64 };
    let cells: Vec<_> =
        (0..tries).map(|_| glam::UVec2::new(rng.u32(..size.x), rng.u32(..size.y))).collect();
    let cell = cells.iter().copied().find(is_open).unwrap_or(cells[0]);
    let mut fraction = || match rng.u32(..8) {
        0 => 0.0,
        1 => 0.5,
        _ => f64::from(rng.u32(..10_000)) / 1e4,
    };
    ((cell.as_dvec2() + DVec2::new(fraction(), fraction())) * 1e4).round() / 1e4
}

/// Returns a height for a camera to stand at. That is mostly any floor of its cell with room for
/// the eye. Now and then it puts the eye level with a surface, inside a solid or in mid-air.
fn floor_height(rng: &mut Rng, level: &Level, camera: &Camera) -> f64 {
    let tile = level.tile(camera.position.as_ivec2()).expect("poses lie inside the map");
    let mut list = solids::bare_list(tile, tile.floor_height.q16(), ONE_Q16);
    if tile.shape.is_solid() {
        list = solids::boxed_list(&list, solids::box_of(tile, &list));
    }
    // The gap under the sky always has room. Where that is on a roof, it is taken less often.
    let has_room =
        |gap: &Gap| from_q16(gap.ceiling_q16) > from_q16(gap.floor_q16) + camera.eye_height;
    let is_roof = |gap: &Gap| tile.ceiling.is_some() && gap.ceiling_q16 == ENDLESS_Q16;
    let floors: Vec<(i32, u32)> = (solids::gaps(&list).filter(has_room))
        .map(|gap| (gap.floor_q16, if is_roof(&gap) { 1 } else { 6 }))
        .collect();
    let floor = from_q16(pick(rng, &floors));
    let (lowest, highest) = Height::CELLS.into_inner();
    let offset = match rng.u32(..16) {
        0 => -camera.eye_height,
        1 | 2 => between(rng, -2, 6),
        _ => 0.0,
    };
    (floor + offset).clamp(lowest - camera.eye_height, highest - camera.eye_height)
}

/// Sets the time, the doors, the pushwalls and the lifts from one number, whatever they were before.
/// Moment 0 is the level's start.
pub fn set_moment(scene: &mut Scene, moment: u32) {
    scene.tick = moment;
    let mut rng = Rng::with_seed(moment.into());
    let part_q16 = |rng: &mut Rng| match rng.u32(..4) {
        _ if moment == 0 => 0,
        0 => 0,
        1 => ONE_Q16,
        _ => rng.i32(0..ONE_Q16),
    };
    (0..scene.doors().len()).for_each(|door| scene.set_door_q16(door, part_q16(&mut rng)));
    // One may stand in another's home, so they go back in the opposite order.
    let pushwalls = 0..scene.pushwalls().len();
    pushwalls.clone().rev().for_each(|wall| _ = scene.set_pushwall_q16(wall, Face::West, 0));
    for wall in pushwalls {
        let first = rng.u32(..4) as usize;
        let travel_q16 = part_q16(&mut rng) + part_q16(&mut rng);
        let mut faces = Face::ALL.into_iter().cycle().skip(first).take(4);
        if let Some(face) =
            faces.find(|&face| scene.set_pushwall_q16(wall, face, travel_q16.min(ONE_Q16)))
        {
            scene.set_pushwall_q16(wall, face, travel_q16);
        }
    }
    for lift in 0..scene.lifts().len() {
        let [start_q16, end_q16] = scene.lifts()[lift].ends.map(Height::q16);
        let travel_q16 = (i64::from(end_q16 - start_q16) * i64::from(part_q16(&mut rng))) >> 16;
        scene.set_lift_q16(lift, start_q16 + travel_q16 as i32);
    }
}

fn one_in(rng: &mut Rng, count: u32) -> bool {
    rng.u32(..count) == 0
}

/// To three decimals, so that a command that repeats it is short.
fn between(rng: &mut Rng, min: i32, max: i32) -> f64 {
    f64::from(rng.i32(1000 * min..=1000 * max)) / 1e3
}

fn pick<T: Copy>(rng: &mut Rng, weighted: &[(T, u32)]) -> T {
    let lots = weighted.iter().flat_map(|&(choice, weight)| (0..weight).map(move |_| choice));
    let lots: Vec<T> = lots.collect();
    lots[rng.u32(..lots.len() as u32) as usize]
}

#[cfg(test)]
#[test]
fn varying_the_lighting_changes_nothing_else_of_a_seeds_poses() {
    let level = super::plain_level();
    let settings = Settings::new("64x36".parse().unwrap());
    let [mut varied, mut fixed] = [7, 7].map(Poses::new);
    let mut traced_poses = 0;
    for _ in 0..30 {
        let pose = varied.next_with_any_lighting(&level, settings);
        let lighting = pose.settings.lighting;
        assert_eq!(pose, fixed.next(&level, settings.with_lighting(lighting)));
        traced_poses += u32::from(lighting == Lighting::Traced);
    }
    assert_eq!(traced_poses, 10);
}
