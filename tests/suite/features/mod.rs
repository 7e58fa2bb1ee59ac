//! Each feature against its geometry, and against a small golden picture.

mod air;
mod filters;
mod light;
mod movers;
mod panes;
mod random;
mod sprites;
mod surfaces;
pub mod ties;
mod views;

use gridcast::render::Settings;
use gridcast::world::{Camera, Scene};
use libtest_mimic::Trial;

use crate::oracle::picture::{
    Coverage, assert_differs_only_by_sprite_clipping, assert_matches_oracle,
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
        air::trials,
        views::trials,
        filters::trials,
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

/// Asserts that the reference clips some sprite wrongly, and otherwise draws what the oracle does.
#[track_caller]
fn check_with_known_fault(scene: &Scene, camera: &Camera, settings: &Settings) -> Coverage {
    let frame = render(scene, camera, settings);
    assert_differs_only_by_sprite_clipping(&frame, scene, camera, settings)
}

/// Returns the settings of a golden picture.
fn thumbnail() -> Settings {
    nearest(80, 45)
}

#[track_caller]
fn golden(name: &str, scene: &Scene, camera: &Camera) {
    assert_golden(name, &render(scene, camera, &thumbnail()));
}
