//! Each feature against its geometry, and against a small golden picture.

mod air;
mod batches;
mod daylight;
mod filters;
pub mod heights;
mod light;
mod movers;
mod panes;
mod random;
mod sprites;
mod surfaces;
pub mod ties;
mod traced;
mod views;

use gridcast::render::{Settings, Setup};
use gridcast::world::{Camera, Scene};
use libtest_mimic::Trial;

use crate::oracle::picture::{
    Comparison, Coverage, Tracer, assert_geometry_matches, assert_matches_oracle, solids_of,
};
use crate::pictures::assert_golden;
use crate::support::{nearest, render};

pub fn trials() -> Vec<Trial> {
    let groups = [
        surfaces::trials,
        movers::trials,
        panes::trials,
        sprites::trials,
        light::trials,
        daylight::trials,
        traced::trials,
        air::trials,
        views::trials,
        filters::trials,
        heights::trials,
        batches::trials,
        ties::trials,
        random::trials,
    ];
    groups.into_iter().flat_map(|group| group()).collect()
}

/// Asserts that the reference draws what the oracle does.
#[track_caller]
fn check(scene: &Scene, camera: &Camera) -> Coverage {
    check_with(scene, camera, &nearest(240, 135))
}

#[track_caller]
fn check_with(scene: &Scene, camera: &Camera, settings: &Settings) -> Coverage {
    assert_matches_oracle(&render(scene, camera, settings), scene, camera, settings)
}

/// Like [`check_with`], and asserts that the depths and the picks are the oracle's too.
#[track_caller]
fn check_with_geometry(scene: &Scene, camera: &Camera, settings: &Settings) -> Coverage {
    let solids = solids_of(scene);
    let tracer = Tracer::new(scene, &solids, camera, settings);
    assert_geometry_matches(&Setup::default().plan(scene, camera, settings, &[]), &tracer);
    let frame = render(scene, camera, settings);
    Comparison::new(&frame, &tracer).assert_match(&frame, camera)
}

/// Returns the settings of a golden picture.
fn thumbnail() -> Settings {
    nearest(80, 45)
}

#[track_caller]
fn golden(name: &str, scene: &Scene, camera: &Camera) {
    assert_golden(name, &render(scene, camera, &thumbnail()));
}
