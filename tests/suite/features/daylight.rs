//! The baked sun, the sky's light, dark corners, contact shadows and flicker. Surfaces are one grey,
//! so a pixel's colour is the light that falls there.

use gridcast::render::{Frame, Lighting};
use gridcast::world::{Atmosphere, Camera, Level, Light, Scene, Sprite, Sun, Texture, Tile};
use libtest_mimic::Trial;

use super::golden;
use super::light::{DARK, WHITE, floor_at, grey_builder, lit};
use crate::support::{LevelBuilder, ROOM, height, nearest, pixels_of, plain, render, with_alpha};

pub fn trials() -> Vec<Trial> {
    trials![
        a_wall_casts_a_shadow_as_long_as_the_sun_is_low,
        the_sun_follows_the_cosine_law,
        no_daylight_enters_a_shut_room,
        the_sky_lights_only_what_lies_open_to_it,
        corners_are_darker_than_open_floor,
        a_sprite_darkens_the_floor_that_it_stands_on,
        bright_light_keeps_its_hue_and_its_gradient,
        a_flame_flickers_within_its_range,
        a_map_too_large_for_the_sun_is_refused,
    ]
}

/// Builds a level under the open sky. `r` has a roof, and `T` is a tower two cells tall.
fn yard(rows: &[&str], atmosphere: Atmosphere) -> Level {
    let builder = grey_builder();
    let wall = builder.tile('#').with_ceiling(None);
    let mut legend =
        vec![('.', Tile::open(builder.floor, None)), ('r', builder.ground()), ('#', wall)];
    legend.push(('T', wall.with_wall_height(height(2.0))));
    let mut level = builder.level(rows, &legend);
    level.atmosphere = atmosphere.with_side_shade(1.0);
    level
}

fn under_sun(rows: &[&str], sun: Sun) -> Scene {
    Scene::new(yard(rows, Atmosphere::default().with_ambient(DARK).with_sun(Some(sun)))).unwrap()
}

fn a_wall_casts_a_shadow_as_long_as_the_sun_is_low() {
    for (row, wall_height) in [(".......#.", 1.0), (".......T.", 2.0)] {
        for elevation_deg in [25.0f64, 45.0] {
            let scene = under_sun(&[row; 5], Sun::new(0.0, elevation_deg));
            let edge = 7.0 - wall_height / elevation_deg.to_radians().tan();
            assert_eq!(floor_at(&scene, edge + 0.7, 2.5), DARK);
            // The edge of the map casts no shadow.
            assert_eq!(floor_at(&scene, edge - 0.8, 2.5), floor_at(&scene, 8.9, 2.5));
            assert!(floor_at(&scene, 8.9, 2.5)[0] > 50);
        }
    }
    let scene =
        under_sun(&["......", "..T...", "......", "...r..", "......"], Sun::new(-60.0, 35.0));
    golden("sun", &scene, &Camera::new(5.5, 4.5, 205.0));
}

fn the_sun_follows_the_cosine_law() {
    let sun = Sun::new(200.0, 30.0).with_colour([255, 128, 0]);
    let scene = under_sun(&["....T"; 9], sun);
    assert_eq!(floor_at(&scene, 1.5, 4.5), [64, 32, 0]);
    let wall = render(&scene, &Camera::new(2.5, 4.5, 0.0).with_z(1.5), &nearest(1, 1)).colour(0, 0);
    let cosine = 30f64.to_radians().cos() * 20f64.to_radians().cos();
    assert!((f64::from(wall[0]) - 128.0 * cosine).abs() < 3.0, "{wall:?}");
}

fn no_daylight_enters_a_shut_room() {
    // Its walls touch only at their corners.
    let rows = [".......", "..###..", ".#rrr#.", ".#rrr#.", "..###..", "......."];
    for (angle_deg, elevation_deg) in [(0.0, 5.0), (45.0, 30.0), (135.0, 1.0), (250.0, 90.0)] {
        let sun = Sun::new(angle_deg, elevation_deg).with_intensity(8.0);
        let atmosphere = Atmosphere::default().with_ambient(DARK).with_sun(Some(sun));
        let scene = Scene::new(yard(&rows, atmosphere.with_sky_light(Some(WHITE)))).unwrap();
        assert!(floor_at(&scene, 0.5, 0.5)[0] > 100);
        for lighting in [Lighting::Baked, Lighting::Traced] {
            for camera in [10.0, 100.0, 190.0, 280.0].map(|it| Camera::new(3.5, 3.0, it)) {
                let settings = nearest(120, 120).with_fov_deg(Some(120.0)).with_lighting(lighting);
                let frame = render(&scene, &camera, &settings);
                let leak = pixels_of(frame.size()).find(|&(x, y)| frame.colour(x, y) != DARK);
                assert_eq!(leak, None, "{lighting} light from {sun:?}");
            }
        }
    }
}

fn the_sky_lights_only_what_lies_open_to_it() {
    let atmosphere = Atmosphere::default().with_ambient(DARK).with_sky_light(Some([0, 0, 255]));
    let scene = Scene::new(yard(&["......rrrrrrrrrr"; 9], atmosphere)).unwrap();
    let blues = [1.5, 5.5, 6.5, 7.5, 10.5].map(|x| floor_at(&scene, x, 4.5)[2]);
    assert!(blues[0] == 128 && blues.is_sorted_by(|a, b| a > b) && blues[4] == 0, "{blues:?}");
}

/// Returns a grey room in which only the ambient light counts.
fn dim_room(builder: &LevelBuilder, occlusion: f64) -> Level {
    let mut level = builder.level(ROOM, &[]);
    level.lights.push(Light::new(1.5, 1.5, DARK));
    level.atmosphere.occlusion = occlusion;
    level
}

fn corners_are_darker_than_open_floor() {
    let floors = |occlusion| {
        let scene = Scene::new(dim_room(&grey_builder(), occlusion)).unwrap();
        [[4.5, 3.5], [7.4, 3.5], [7.995, 3.5], [7.995, 5.995]]
            .map(|[x, y]| floor_at(&scene, x, y)[0])
    };
    assert_eq!(floors(0.0), [128; 4]);
    let [open, near, edge, corner] = floors(1.0);
    assert!(
        [open, near] == [128; 2] && edge.abs_diff(64) <= 2 && corner.abs_diff(32) <= 2,
        "{edge}, {corner}"
    );
}

fn a_sprite_darkens_the_floor_that_it_stands_on() {
    let mut builder = grey_builder();
    // Each of these shows one texel in a corner, far from the pixels that are looked at.
    let [standing, hanging] = [7, 0].map(|row| {
        let texel = |x, y| with_alpha(WHITE, if (x, y) == (0, row) { 255 } else { 0 });
        builder.add(Texture::from_fn(6, 8, texel).unwrap())
    });
    let camera = Camera::new(3.0, 3.5, 0.0).with_pitch_deg(-15.0);
    let with_sprite = |sprite: Sprite, occlusion| -> Frame {
        let mut level = dim_room(&builder, occlusion);
        level.sprites.push(sprite);
        render(&Scene::new(level).unwrap(), &camera, &nearest(160, 90))
    };
    // The sprite's foot is at a depth of 1.5 cells, and so in row 50.
    let column = |frame: Frame| [40, 48, 52, 62].map(|y| frame.colour(80, y)[0]);
    let sprite = Sprite::new(4.5, 3.5, standing);
    let [beyond, behind, in_front, nearer] = column(with_sprite(sprite, 0.75));
    assert!([beyond, nearer] == [128; 2] && behind < 90 && in_front < 90, "{behind}, {in_front}");
    assert_eq!(column(with_sprite(sprite.with_texture(hanging), 0.75)), [128; 4]);
    assert_eq!(column(with_sprite(sprite, 0.0)), [128; 4]);
    assert_eq!(column(with_sprite(sprite.with_lift(0.3), 0.75)), [128; 4]);
}

fn bright_light_keeps_its_hue_and_its_gradient() {
    let builder = LevelBuilder::of(|_, _| plain([200, 160, 120]));
    let floor_in = |intensity| {
        let light = Light::new(4.5, 3.5, [255, 200, 150]).with_intensity(intensity);
        floor_at(&lit(builder.level(ROOM, &[]), &[light]), 4.5, 3.5)
    };
    let colours = [1.0, 2.0, 4.0, 8.0].map(floor_in);
    for channel in 0..3 {
        assert!(colours.is_sorted_by(|a, b| a[channel] < b[channel]), "{colours:?}");
    }
    assert!(colours.iter().all(|&[red, green, blue]| 255 > red && red > green && green > blue));
}

fn a_flame_flickers_within_its_range() {
    let steady = Light::new(4.5, 3.5, WHITE);
    let brightnesses = |light| {
        let mut scene = lit(grey_builder().level(ROOM, &[]), &[light]);
        let at_tick = |tick| {
            scene.tick = tick;
            floor_at(&scene, 4.5, 3.5)[0]
        };
        (0..200).step_by(5).map(at_tick).collect::<std::collections::BTreeSet<u8>>()
    };
    let steady_levels = Vec::from_iter(brightnesses(steady));
    let [full] = steady_levels[..] else { panic!("a steady light shows {steady_levels:?}") };
    let levels = brightnesses(steady.with_flicker(0.5));
    assert!(
        levels.len() > 10 && levels.iter().all(|it| (full / 2..=full).contains(it)),
        "{levels:?}"
    );
}

fn a_map_too_large_for_the_sun_is_refused() {
    let mut level = grey_builder().field([300, 300], &[]).level().clone();
    level.atmosphere.sun = Some(Sun::new(0.0, 45.0));
    let message = Scene::new(level).unwrap_err().to_string();
    assert!(
        message.contains("90000 cells under its sun") && message.contains("65535"),
        "{message}"
    );
}
