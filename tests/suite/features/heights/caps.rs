//! The caps on what one column can hold.

use std::fs;

use gridcast::bench::{Poses, set_moment};
use gridcast::formats::{self, Disk, builtin_names};
use gridcast::limits::{BOUNDARIES, OPENINGS, RUNS, SLABS};
use gridcast::render::{Filter, Layout, Settings, Setup};
use gridcast::world::{Camera, Level, Rgb, Scene, Tile};
use libtest_mimic::Trial;

use super::{ground_at, slabs, wall_up_to};
use crate::cli::{needs_samples, samples_folder};
use crate::harness::assert_checked;
use crate::oracle::lens::centre_of;
use crate::oracle::picture::{Tracer, has_depth, solids_of};
use crate::support::{LevelBuilder, builtin, nearest, plain, render};

const FOG: Rgb = [255, 0, 255];

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![
        fog_shows_in_place_of_runs_past_the_cap,
        fog_shows_in_place_of_openings_past_the_cap,
        fog_shows_beyond_the_last_boundary,
        are_not_reached_in_the_built_in_levels,
    ];
    trials.extend(trials![needs needs_samples; are_not_reached_in_the_sample_levels]);
    trials
}

/// A view that is one column wide.
pub struct Sliver {
    pub scene: Scene,
    pub camera: Camera,
    pub settings: Settings,
}

impl Sliver {
    /// Looks east along a row of tiles.
    fn new(builder: LevelBuilder, tiles: &[Tile], eye_z: f64, pitch_deg: f64) -> Self {
        let mut level = Level::new(tiles.len() as u32, 1, builder.atlas, tiles[0]).unwrap();
        for (x, &tile) in (0..).zip(tiles) {
            level.try_set([x, 0].into(), tile).unwrap();
        }
        level.atmosphere.fog_colour = FOG;
        let camera = Camera::new(0.5, 0.5, 0.0).with_z(eye_z).with_pitch_deg(pitch_deg);
        Self { scene: Scene::new(level).unwrap(), camera, settings: nearest(1, 4320) }
    }

    /// Returns the true depths of the rows that are drawn, and of those that fog replaces.
    fn drawn_and_dropped_depths(&self) -> [Vec<f64>; 2] {
        let Self { scene, camera, settings } = self;
        let frame = render(scene, camera, settings);
        let depths = Setup::default().plan(scene, camera, settings, &[]).depths();
        let solids = solids_of(scene);
        let tracer = Tracer::new(scene, &solids, camera, settings);
        let mut drawn = Vec::new();
        let mut dropped = Vec::new();
        for (y, depth) in (0..).zip(depths) {
            let is_fog = frame.colour(0, y) == FOG;
            assert_eq!(is_fog, depth == f32::INFINITY, "row {y} has a depth of {depth}");
            if !has_depth(&tracer, centre_of(0, y), depth.into()) {
                assert!(is_fog, "row {y} is neither right nor fog");
                dropped.push(tracer.nearest_opaque_hit(centre_of(0, y)).unwrap().depth);
            } else if !is_fog {
                drawn.push(depth.into());
            }
        }
        [drawn, dropped]
    }

    fn load(&self) -> [usize; 2] {
        let mut setup = Setup::default();
        let load = setup.plan(&self.scene, &self.camera, &self.settings, &[]).column_load(0);
        [load.runs, load.openings]
    }
}

/// Returns views on both sides of each cap, for the backends to agree on.
pub fn slivers_around_the_caps() -> Vec<Sliver> {
    let stairs = [RUNS / 2 - 2, RUNS / 2 - 1, RUNS / 2, RUNS].map(stairs);
    let louvres = [OPENINGS - 2, OPENINGS - 1, OPENINGS, 2 * OPENINGS].map(louvre);
    let ripples = [BOUNDARIES - 2, BOUNDARIES - 1, BOUNDARIES, BOUNDARIES + 1].map(ripples);
    [stairs, louvres, ripples].into_iter().flatten().collect()
}

fn builder() -> LevelBuilder {
    LevelBuilder::of(|_, colour| plain(colour))
}

/// Returns a flight of steps from above, so that each riser and each tread is a run.
fn stairs(steps: usize) -> Sliver {
    let builder = builder();
    let step = |index| ground_at(&builder, index as f64 / 8.0 - 64.0);
    let tiles: Vec<Tile> = [0; 200].into_iter().chain(1..=steps).map(step).collect();
    Sliver::new(builder, &tiles, 45.0, -15.0)
}

/// Returns a wall behind thin slats, with an opening above, below and between them all.
fn louvre(slats: usize) -> Sliver {
    let builder = builder();
    let ground = ground_at(&builder, -30.0);
    let slat = |index| [0.0, 1.0 / 32.0].map(|it| it + index as f64 / 4.0 - 4.0);
    let slats: Vec<[f64; 2]> = (0..slats).map(slat).collect();
    let mut tiles = vec![ground; 60];
    tiles.extend(slats.chunks(SLABS).map(|it| ground.with_slabs(slabs(it, builder.door))));
    tiles.extend([ground, wall_up_to(&builder, 30.0)]);
    Sliver::new(builder, &tiles, 0.0, 0.0)
}

/// Returns a tower beyond ground that changes its height slightly from each cell to the next.
fn ripples(changes: usize) -> Sliver {
    let builder = builder();
    let mut tiles: Vec<Tile> =
        (0..=changes).map(|x| ground_at(&builder, (x % 2) as f64 / 256.0)).collect();
    tiles.push(wall_up_to(&builder, 64.0));
    Sliver::new(builder, &tiles, 0.125, 0.0)
}

fn fog_shows_in_place_of_runs_past_the_cap() {
    let fitting = stairs(RUNS / 2 - 2);
    assert!((RUNS - 5..=RUNS).contains(&fitting.load()[0]), "{:?}", fitting.load());
    assert_eq!(fitting.drawn_and_dropped_depths()[1].len(), 0);

    let [drawn, dropped] = stairs(RUNS).drawn_and_dropped_depths();
    assert_checked(dropped.len(), 200, "dropped rows");
    let farthest = drawn.into_iter().fold(0.0, f64::max);
    assert!(farthest > (200 + RUNS / 2 - 4) as f64, "only {farthest} cells are drawn");
    assert!(dropped.iter().all(|&depth| depth >= farthest));
}

fn fog_shows_in_place_of_openings_past_the_cap() {
    let fitting = louvre(OPENINGS - 1);
    assert_eq!(fitting.load()[1], OPENINGS);
    assert_eq!(fitting.drawn_and_dropped_depths()[1].len(), 0);

    let [drawn, dropped] = louvre(OPENINGS).drawn_and_dropped_depths();
    assert!(!drawn.is_empty() && !dropped.is_empty());
}

fn fog_shows_beyond_the_last_boundary() {
    // The tower's own face is a boundary too.
    assert_eq!(ripples(BOUNDARIES - 1).drawn_and_dropped_depths()[1].len(), 0);
    let [_, dropped] = ripples(BOUNDARIES + 1).drawn_and_dropped_depths();
    // At that distance the tower is about 120 rows tall.
    assert_checked(dropped.len(), 100, "dropped rows");
    assert!(dropped.iter().all(|&depth| depth >= BOUNDARIES as f64 - 1.0));
}

fn are_not_reached_in_the_built_in_levels() {
    for name in builtin_names() {
        assert_caps_are_not_reached(name, builtin(name));
    }
}

fn are_not_reached_in_the_sample_levels() {
    let files = fs::read_dir(samples_folder().unwrap().join("heights")).unwrap();
    let paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    assert_checked(paths.len(), 1, "levels");
    for path in paths {
        let level = formats::load(&Disk, &path, &Default::default()).unwrap().level;
        assert_caps_are_not_reached(&path.display().to_string(), level);
    }
}

/// Looks at columns of 8K frames from random poses.
fn assert_caps_are_not_reached(name: &str, mut level: Level) {
    // A ray crosses each grid line once, and at most two sides of a box in each cell.
    assert!(3 * level.size().element_sum() as usize <= BOUNDARIES, "{name} is too large");
    // Light would be baked anew for each moment, and makes no runs.
    level.lights.clear();
    (level.atmosphere.sun, level.atmosphere.sky_light) = (None, None);
    let mut scene = Scene::new(level).unwrap();
    let mut poses = Poses::new(42);
    let mut setup = Setup::default();
    let mut most = [0; 2];
    for _ in 0..300 {
        let pose = poses.next(scene.level(), nearest(7680, 4320));
        set_moment(&mut scene, pose.moment);
        let settings = pose.settings.with_layout(Layout::Scene).with_filter(Filter::Nearest);
        let plan = setup.plan(&scene, &pose.camera, &settings, &[]).with_heights_path();
        for load in (0..7680).step_by(97).map(|x| plan.column_load(x)) {
            most = [most[0].max(load.runs), most[1].max(load.openings)];
        }
    }
    let [runs, openings] = most;
    println!("{name}: at most {runs} runs and {openings} openings");
    assert!((3..RUNS).contains(&runs) && (1..OPENINGS).contains(&openings), "{name}: {most:?}");
}
