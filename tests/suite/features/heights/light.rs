//! Baked light among solids. Surfaces are one grey, so a pixel's colour is the light that falls there.

use gridcast::glam::DVec3;
use gridcast::world::{Camera, Light, Scene, Sprite};
use libtest_mimic::Trial;

use super::{ground_at, slabs, wall_up_to};
use crate::features::light::{DARK, WHITE, grey_builder, lit};
use crate::harness::assert_checked;
use crate::oracle::lens::centre_of;
use crate::oracle::picture::{Tracer, solids_of};
use crate::support::{height, nearest, pixels_of, render};

pub fn trials() -> Vec<Trial> {
    trials![
        falls_on_the_side_of_a_bridge_that_faces_it,
        does_not_pass_through_a_floor,
        falls_off_with_distance_on_tall_walls_and_raised_floors,
        a_low_wall_casts_a_short_shadow,
        falls_on_a_sprite_from_its_own_storey,
        follows_a_lift,
    ]
}

/// Returns the brightness of the point that an eye looks at, which is at most 45 degrees up or down.
fn brightness_at(scene: &Scene, eye: [f64; 3], point: [f64; 3]) -> u8 {
    let offset = DVec3::from(point) - DVec3::from(eye);
    let camera = Camera::new(eye[0], eye[1], offset.truncate().to_angle().to_degrees())
        .with_z(eye[2])
        .with_pitch_deg(offset.z.atan2(offset.truncate().length()).to_degrees());
    render(scene, &camera, &nearest(1, 1).with_fov_deg(Some(10.0))).colour(0, 0)[0]
}

fn floor_at(scene: &Scene, [x, y, z]: [f64; 3]) -> u8 {
    brightness_at(scene, [x - 0.1, y, z + 0.1], [x, y, z])
}

fn ceiling_at(scene: &Scene, [x, y, z]: [f64; 3]) -> u8 {
    brightness_at(scene, [x - 0.1, y, z - 0.1], [x, y, z])
}

fn falls_on_the_side_of_a_bridge_that_faces_it() {
    let builder = grey_builder();
    let ground = ground_at(&builder, 0.0);
    let legend = [('.', ground), ('b', ground.with_slabs(slabs(&[[1.0, 1.25]], builder.wall)))];
    let with_light_at = |light_z| {
        let light = Light::new(4.5, 1.5, WHITE).with_height(light_z).with_radius(8.0);
        let scene = lit(builder.level(&["....b...."; 3], &legend), &[light]);
        let deck = floor_at(&scene, [4.5, 1.5, 1.25]);
        let underside = ceiling_at(&scene, [4.5, 1.5, 1.0]);
        let [under, beside] = [4.5, 7.5].map(|x| floor_at(&scene, [x, 1.5, 0.0]));
        [deck, underside, under, beside]
    };
    let [deck, underside, under, beside] = with_light_at(2.5);
    assert!(deck > 80 && beside > 15, "{deck} and {beside}");
    assert_eq!([underside, under], [0; 2]);
    let [deck, underside, under, beside] = with_light_at(0.5);
    assert!(underside > 100 && under > 100 && beside > 15, "{underside}, {under} and {beside}");
    assert_eq!(deck, 0);
}

/// Returns a room of two storeys, with a pillar, a sprite on each floor, and a light on one.
fn two_storeys(upper_floor: [f64; 2], light_floor_z: f64) -> Scene {
    let builder = grey_builder();
    let room = (builder.ground().with_ceiling_height(height(3.0)))
        .with_slabs(slabs(&[upper_floor], builder.wall));
    let rows = ["#######", "#.....#", "#...#.#", "#.....#", "#######"];
    let mut level = builder.level(&rows, &[('.', room), ('#', wall_up_to(&builder, 3.0))]);
    let sprite = |z| Sprite::new(3.5, 1.5, builder.wall).with_scale(0.75).with_z(Some(z));
    level.sprites = vec![sprite(0.0), sprite(upper_floor[1])];
    let light = Light::new(2.5, 2.5, WHITE).with_intensity(8.0).with_z(Some(light_floor_z));
    lit(level, &[light])
}

fn does_not_pass_through_a_floor() {
    // The thinner floors lie between two planes of luxels, or just beside one.
    for upper_floor in [[1.0, 1.5], [1.125, 1.25], [1.5, 1.5 + 1.0 / 256.0], [0.875, 1.0]] {
        let storeys = [0.0, upper_floor[1]];
        for [bright_z, dark_z] in [storeys, [storeys[1], storeys[0]]] {
            let scene = two_storeys(upper_floor, bright_z);
            for angle_deg in [0.0, 90.0, 180.0, 270.0] {
                let dark_px_from = |floor_z| {
                    let camera = Camera::new(2.25, 2.25, angle_deg).with_floor_height(floor_z);
                    let frame = render(&scene, &camera, &nearest(80, 80).with_fov_deg(Some(120.0)));
                    pixels_of(frame.size()).filter(|&(x, y)| frame.colour(x, y) == DARK).count()
                };
                assert_eq!(dark_px_from(dark_z), 80 * 80, "light passes through {upper_floor:?}");
                assert!(dark_px_from(bright_z) < 80, "the lit side of {upper_floor:?} is dark");
            }
        }
    }
}

fn falls_off_with_distance_on_tall_walls_and_raised_floors() {
    let builder = grey_builder();
    let legend = [('.', ground_at(&builder, 10.25)), ('#', wall_up_to(&builder, 16.0))];
    let light = Light::new(6.5, 3.25, WHITE).with_height(1.5).with_radius(6.0);
    let scene = lit(builder.level(&["........#"; 7], &legend), &[light]);
    let camera = Camera::new(0.5, 3.0, 0.0).with_z(12.5);
    let settings = nearest(240, 180);
    let frame = render(&scene, &camera, &settings);
    let solids = solids_of(&scene);
    let tracer = Tracer::new(&scene, &solids, &camera, &settings);

    // The brightness at each distance is the same on every surface, as it is in a flat level.
    let mut ranges = [(u8::MAX, 0); 300];
    let mut lit_px = 0;
    for (x, y) in pixels_of(settings.size) {
        let Some(hit) = tracer.nearest_opaque_hit(centre_of(x, y)) else { continue };
        let point = tracer.lens.ray(centre_of(x, y)).point_at(hit.depth);
        let [brightness, ..] = frame.colour(x, y);
        let distance = point.distance(light.position.extend(11.75));
        let (min, max) = &mut ranges[(distance * 20.0) as usize];
        (*min, *max) = (brightness.min(*min), brightness.max(*max));
        lit_px += usize::from(brightness > 10);
    }
    assert_checked(lit_px, 5000, "lit pixels");
    let ranges: Vec<(u8, u8)> = ranges.into_iter().filter(|(min, max)| min <= max).collect();
    assert!(ranges.iter().all(|(min, max)| max - min <= 8), "{ranges:?}");
    assert!(ranges.windows(2).all(|it| it[1].1 <= it[0].1 + 1), "{ranges:?}");
}

fn a_low_wall_casts_a_short_shadow() {
    let builder = grey_builder();
    let legend = [('.', ground_at(&builder, 0.0)), ('#', wall_up_to(&builder, 0.5))];
    let light = Light::new(0.5, 1.5, WHITE).with_height(1.5).with_radius(16.0);
    let scene = lit(builder.level(&["...#......"; 3], &legend), &[light]);
    // The line from the light over the wall's far edge meets the ground at x = 5.75.
    let is_lit = [[2.5, 0.0], [3.5, 0.5], [4.25, 0.0], [5.25, 0.0], [6.25, 0.0]]
        .map(|[x, z]| floor_at(&scene, [x, 1.5, z]) > 0);
    assert_eq!(is_lit, [true, true, false, false, true]);
}

fn falls_on_a_sprite_from_its_own_storey() {
    for light_floor_z in [0.0, 1.25] {
        let scene = two_storeys([1.0, 1.25], light_floor_z);
        for floor_z in [0.0, 1.25] {
            let z = floor_z + 0.375;
            let brightness = brightness_at(&scene, [2.5, 1.5, z], [3.5, 1.5, z]);
            assert_eq!(brightness > 0, floor_z == light_floor_z, "{brightness} at a height of {z}");
        }
    }
}

fn follows_a_lift() {
    let builder = grey_builder();
    let lift = ground_at(&builder, 0.0).with_lift_height(Some(height(2.0)));
    let level = builder.level(&["...L..."; 3], &[('.', ground_at(&builder, 0.0)), ('L', lift)]);
    let light = Light::new(1.5, 1.5, WHITE).with_height(1.0).with_radius(12.0);
    let mut scene = lit(level.clone(), &[light]);
    let camera = Camera::new(0.25, 0.25, 20.0).with_z(3.0).with_pitch_deg(-30.0);
    // Once the lift is above the light, its floor and the ground behind it are in shadow.
    for (floor_z, is_lit) in [(0.0, true), (2.0, false), (0.25, true), (1.5, false), (0.0, true)] {
        scene.set_lift(0, floor_z).unwrap();
        for point in [[3.5, 1.5, floor_z], [6.5, 1.5, 0.0]] {
            assert_eq!(floor_at(&scene, point) > 0, is_lit, "at {point:?}, by a lift at {floor_z}");
        }
        let mut fresh = lit(level.clone(), &[light]);
        fresh.set_lift(0, floor_z).unwrap();
        let [frame, expected] = [&scene, &fresh].map(|it| render(it, &camera, &nearest(96, 54)));
        assert!(frame == expected, "the light is stale with the lift at {floor_z}");
    }
}
