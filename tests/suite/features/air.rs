//! Fog, the view distance, the sky's horizon and filtering, and the shade of north and south faces.

use std::f64::consts::TAU;

use gridcast::glam::DVec2;
use gridcast::render::Filter;
use gridcast::world::{Atmosphere, Camera, Rgb, Scene, Sprite, Texel, Texture, Tile};
use libtest_mimic::Trial;

use super::{check, check_with, check_with_geometry, golden, thumbnail};
use crate::harness::assert_checked;
use crate::oracle::lens::{Lens, centre_of};
use crate::pictures::assert_golden;
use crate::support::{LevelBuilder, ROOM, cast, cut_out, nearest, pixels_of, plain, render};

const FOG: Rgb = [170, 190, 230];

pub fn trials() -> Vec<Trial> {
    trials![
        fog_thickens_with_depth_on_every_surface,
        rays_end_in_fog_at_the_view_distance,
        north_and_south_faces_are_darker,
        a_sky_with_land_takes_the_place_of_the_void,
        a_filtered_sky_is_interpolated_between_texels,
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

/// Returns a small map with no walls, under a sky.
fn island(sky: Texture) -> Scene {
    let mut builder = LevelBuilder::new();
    let sky = builder.add(sky);
    let mut level = builder.level(&["..."; 3], &[('.', Tile::open(builder.floor, None))]);
    level.atmosphere = level.atmosphere.with_fog_colour(FOG).with_sky(Some(sky));
    Scene::new(level).unwrap()
}

fn a_sky_with_land_takes_the_place_of_the_void() {
    const ROWS: [Rgb; 4] = [[0, 0, 200], [0, 100, 200], [0, 150, 0], [100, 50, 0]];
    let stripes = Texture::from_fn(128, 4, |_, y| Texel::opaque(ROWS[y as usize])).unwrap();
    let settings = nearest(240, 135);
    // The first eye is within a flat level's storey, and the second takes the code for heights.
    for z in [0.9, 3.0] {
        let camera = Camera::new(1.5, 1.5, 20.0).with_z(z);
        let colours_down = |horizon| {
            let scene = island(stripes.clone().with_horizon(horizon));
            check_with_geometry(&scene, &camera, &settings);
            let frame = render(&scene, &camera, &settings);
            let mut colours: Vec<Rgb> = (0..120).map(|y| frame.colour(120, y)).collect();
            colours.dedup();
            (colours, frame.colour(120, 68))
        };
        assert_eq!(colours_down(1.0), ([&ROWS[..], &[FOG]].concat(), FOG));
        assert_eq!(colours_down(0.5), (ROWS.to_vec(), ROWS[2]));
        assert_eq!(colours_down(0.0), (ROWS.to_vec(), ROWS[0]));
    }
}

fn a_filtered_sky_is_interpolated_between_texels() {
    const SIZE: DVec2 = DVec2::new(32.0, 4.0);
    const HORIZON: f64 = 0.625;
    /// Each of the two interpolations rounds down, by a weight that is rounded down to 256ths.
    const ROUNDING: f64 = 2.0;
    // Red alternates from column to column, also across the seam, and green rises row by row.
    let texel = |x: u32, y: u32| Texel::opaque([(x % 2 * 100) as u8, (y * 60) as u8, 0]);
    let scene = island(Texture::from_fn(32, 4, texel).unwrap().with_horizon(HORIZON));
    // This eye faces the seam, sees past both edges of the picture, and is too high to see the map.
    let camera = Camera::new(1.5, 1.5, 0.0).with_z(6.0);
    let settings = nearest(240, 160).with_fov_deg(Some(90.0)).with_filter(Filter::default());
    let frame = render(&scene, &camera, &settings);
    let lens = Lens::new(&camera, &settings);
    for (x, y) in pixels_of(settings.size) {
        let at_px = centre_of(x, y);
        let direction = lens.direction(at_px.x);
        let on_cylinder =
            DVec2::new(direction.to_angle(), -lens.slope(at_px.y) / direction.length());
        let at_texels = on_cylinder * SIZE.x / TAU + DVec2::new(0.0, HORIZON * SIZE.y) - 0.5;
        let red = 100.0 * (1.0 - (at_texels.x.rem_euclid(2.0) - 1.0).abs());
        let green = 60.0 * at_texels.y.clamp(0.0, SIZE.y - 1.0);
        let [seen_red, seen_green, _] = frame.colour(x, y).map(f64::from);
        let error = DVec2::new(seen_red - red, seen_green - green).abs().max_element();
        assert!(error < ROUNDING, "pixel {x}, {y} is off by {error}");
    }
}
