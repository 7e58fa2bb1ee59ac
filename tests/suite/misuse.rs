//! The checked ways through the public API notice what their older twins let pass or panic on.

use gridcast::glam::{IVec2, UVec2};
use gridcast::render::Picture;
use gridcast::world::{Camera, Face, LevelError, Light, Sprite};
use libtest_mimic::Trial;

use crate::support::{LevelBuilder, cast, nearest};

pub fn trials() -> Vec<Trial> {
    trials![
        a_texture_of_another_atlas_is_noticed,
        a_missing_door_pushwall_light_or_sprite_is_an_error,
        hits_know_the_scene_that_they_were_cast_in,
    ]
}

fn a_texture_of_another_atlas_is_noticed() {
    let own = LevelBuilder::new();
    let other = LevelBuilder::new();
    let mut level = own.level(&["...", "..."], &[]);
    assert_eq!(own.wall, other.wall);
    assert!(level.atlas.get(own.wall).is_some() && level.atlas.get(other.wall).is_none());

    let cell = IVec2::new(2, 1);
    assert_eq!(level.try_set(cell, other.tile('#')), Err(LevelError::ForeignTexture));
    assert!(matches!(level.try_set(-cell, own.tile('#')), Err(LevelError::OutsideMap { .. })));
    assert_eq!(level.try_set(cell, own.tile('#')), Ok(()));
    assert_eq!(level.tile(cell), Some(&own.tile('#')));

    let picture = Picture::new(IVec2::ZERO, UVec2::ONE, own.wall);
    assert_eq!(picture.check(&level.atlas), Ok(()));
    assert_eq!(picture.check(&other.atlas), Err(LevelError::ForeignTexture));
    assert!(picture.with_frame(1).check(&level.atlas).is_err());
}

fn a_missing_door_pushwall_light_or_sprite_is_an_error() {
    let builder = LevelBuilder::new();
    let mut scene = builder.scene(&[".XP."], &[]);
    let message = |result: Result<(), LevelError>| result.unwrap_err().to_string();
    assert_eq!(message(scene.try_set_door(1, 0.5)), "there is no door 1; the level has 1");
    assert!(message(scene.try_set_pushwall(4, Face::West, 0.5)).contains("no pushwall 4"));
    assert!(message(scene.set_light(0, Light::new(0.5, 0.5, [9; 3]))).contains("no light 0"));
    assert!(
        message(scene.set_sprite(0, Sprite::new(0.5, 0.5, builder.wall))).contains("no sprite")
    );

    assert_eq!(scene.try_set_pushwall(0, Face::East, 0.5), Err(LevelError::PushwallBlocked));
    assert_eq!(scene.try_set_pushwall(0, Face::West, 0.5), Ok(()));
    assert_eq!(scene.try_set_door(0, 0.25), Ok(()));
    assert_eq!(scene.pushwalls()[0].travel_cells(), 0.5);
    assert_eq!(scene.doors()[0].openness(), 0.25);
}

fn hits_know_the_scene_that_they_were_cast_in() {
    let builder = LevelBuilder::new();
    let mut scene = builder.scene(&["..P."], &[]);
    let hits = cast(&scene, &Camera::new(0.5, 0.5, 0.0), &nearest(1, 1));
    assert!(hits.checked_iter(&scene).unwrap().eq(hits.iter(&scene)));
    assert!(hits.checked_iter(&builder.scene(&["."], &[])).is_none());
    assert!(scene.set_pushwall(0, Face::West, 1.0));
    assert!(hits.checked_iter(&scene).is_none());
}
