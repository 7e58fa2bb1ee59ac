//! Fog, the view distance, and the shade of north and south faces.

use gridcast::world::{Atmosphere, Camera, Rgb, Scene, Sprite};
use libtest_mimic::Trial;

use super::{check, check_with, golden, thumbnail};
use crate::harness::assert_checked;
use crate::pictures::assert_golden;
use crate::support::{LevelBuilder, ROOM, cast, cut_out, nearest, plain, render};

const FOG: Rgb = [170, 190, 230];

pub fn trials() -> Vec<Trial> {
    trials![
        fog_thickens_with_depth_on_every_surface,
        rays_end_in_fog_at_the_view_distance,
        north_and_south_faces_are_darker,
    ]
}

fn room_with(builder: &mut LevelBuilder, atmosphere: Atmosphere) -> Scene {
    let [near, far] = [[255, 0, 0], [255, 255, 0]].map(|ink| builder.add(cut_out(ink)));
    let mut level = builder.level(ROOM, &[]);
    level.sprites = vec![Sprite::new(3.5, 2.2, near), Sprite::new(7.5, 4.0, far)];
    level.atmosphere = atmosphere.with_fog_colour(FOG);
    Scene::new(level).unwrap()
}

fn fog_thickens_with_depth_on_every_surface() {
    let mut builder = LevelBuilder::new();
    let camera = Camera::new(1.5, 2.0, 5.0);
    let mut foggy =
        |distance| room_with(&mut builder, Atmosphere::default().with_fog_distance(Some(distance)));
    for scene in [foggy(4.0), foggy(12.0), foggy(500.0)] {
        let coverage = check(&scene, &camera);
        coverage.assert_each_shows(&[scene.level().sprites[0].texture], 200);
    }
    assert_eq!(render(&foggy(6.0), &Camera::new(1.5, 5.5, 0.0), &nearest(1, 1)).colour(0, 0), FOG);
    golden("fog", &foggy(12.0), &camera);
}

fn rays_end_in_fog_at_the_view_distance() {
    let scene = room_with(&mut LevelBuilder::new(), Default::default());
    let camera = Camera::new(1.5, 2.0, 5.0);
    let settings = nearest(240, 135).with_view_distance(Some(4.5));
    let coverage = check_with(&scene, &camera, &settings);
    let [near, far] = [0, 1].map(|index| coverage.showing(&[scene.level().sprites[index].texture]));
    assert!(near > 200 && far == 0, "{near} and {far} pixels");

    let [limited, unlimited] = [settings, nearest(240, 135)].map(|it| cast(&scene, &camera, &it));
    let mut columns_in_range = 0;
    for (hit, whole) in limited.iter(&scene).zip(unlimited.iter(&scene)) {
        let is_in_range = whole.depth < 4.5;
        assert_eq!(
            (hit.wall, hit.depth),
            if is_in_range { (whole.wall, whole.depth) } else { (None, 4.5) }
        );
        columns_in_range += usize::from(is_in_range);
    }
    assert_checked(columns_in_range, 50, "columns in range");
    assert_checked(240 - columns_in_range, 50, "columns out of range");
    assert_golden(
        "view-distance",
        &render(&scene, &camera, &thumbnail().with_view_distance(Some(4.5))),
    );
}

fn north_and_south_faces_are_darker() {
    let mut builder = LevelBuilder::of(|_, _| plain([200, 100, 40]));
    let scene = room_with(&mut builder, Atmosphere::default().with_side_shade(0.5));
    let colours = [0.0, 90.0, 180.0, 270.0]
        .map(|it| render(&scene, &Camera::new(1.5, 5.5, it), &nearest(1, 1)).colour(0, 0));
    assert_eq!(colours, [[200, 100, 40], [100, 50, 20], [200, 100, 40], [100, 50, 20]]);
}
