//! Baked light and glow. Surfaces are one grey, so a pixel's colour is the light that falls there.

use gridcast::glam::DVec3;
use gridcast::world::{Axis, Camera, Level, Light, Rgb, Scene, Shape, Sprite, Texel, Texture};
use libtest_mimic::Trial;

use super::golden;
use crate::harness::assert_checked;
use crate::oracle::lens::{Lens, centre_of};
use crate::oracle::picture::{Side, Surface, Tracer, solids_of};
use crate::support::{
    CEILING_PART, FLOOR_PART, LevelBuilder, ROOM, WALL_PART, cut_out, nearest, pixels_of, plain,
    render,
};

const GREY: Rgb = [128; 3];
pub const WHITE: Rgb = [255; 3];
pub const DARK: Rgb = [0; 3];
/// Two rooms, and between them whatever `?` is.
const TWO_ROOMS: &[&str] = &["#########", "#...#...#", "#...?...#", "#...#...#", "#########"];

pub fn trials() -> Vec<Trial> {
    trials![
        falls_off_smoothly_with_distance_on_every_surface,
        is_brightest_at_its_own_height_on_walls_and_sprites,
        colours_add_up,
        is_blocked_by_walls_doors_and_pushwalls_but_not_by_grates,
        a_pillar_casts_its_shadow_away_from_the_light,
        falls_on_a_sprite_as_on_the_floor_beneath_it,
        glowing_texels_keep_their_colour_in_any_light,
    ]
}

pub fn grey_builder() -> LevelBuilder {
    LevelBuilder::of(|_, _| plain(GREY))
}

pub fn lit(mut level: Level, lights: &[Light]) -> Scene {
    level.atmosphere = level.atmosphere.with_ambient(DARK).with_occlusion(0.0);
    level.lights = lights.to_vec();
    Scene::new(level).unwrap()
}

/// Returns the colour of the floor at a point, seen from just west of it.
pub fn floor_at(scene: &Scene, x: f64, y: f64) -> Rgb {
    let camera = Camera::new(x - 0.1, y, 0.0).with_eye_height(0.1).with_pitch_deg(-45.0);
    render(scene, &camera, &nearest(1, 1).with_fov_deg(Some(10.0))).colour(0, 0)
}

fn falls_off_smoothly_with_distance_on_every_surface() {
    let light = Light::new(6.4, 4.3, WHITE).with_radius(4.0).with_height(0.6);
    let scene = lit(grey_builder().level(ROOM, &[]), &[light]);
    let camera = Camera::new(3.5, 2.5, 25.0);
    let settings = nearest(320, 180);
    let frame = render(&scene, &camera, &settings);
    let solids = solids_of(&scene);
    let tracer = Tracer::new(&scene, &solids, &camera, &settings);

    // Brightness must be one falling function of distance, whatever the surface.
    let mut by_distance: Vec<Vec<u8>> = vec![Vec::new(); 200];
    let mut lit_px = [0; 3];
    for (x, y) in pixels_of(settings.size) {
        let at_px = centre_of(x, y);
        let hit = tracer.nearest_opaque_hit(at_px).unwrap();
        let point = tracer.lens.ray(at_px).point_at(hit.depth);
        let distance = point.distance(light.position.extend(light.height));
        let [brightness, ..] = frame.colour(x, y);
        assert!(distance < light.radius + 0.4 || brightness == 0, "lit at {distance} cells");
        by_distance[(distance * 20.0) as usize].push(brightness);
        let part = match hit.surface {
            Surface::Solid(_, Side::Top) => FLOOR_PART,
            Surface::Solid(_, Side::Bottom) => CEILING_PART,
            _ => WALL_PART,
        };
        lit_px[part] += usize::from(brightness > 10);
    }
    for count in lit_px {
        assert_checked(count, 500, "lit pixels");
    }
    let ranges: Vec<(u8, u8)> =
        by_distance.iter().filter_map(|it| Some((*it.iter().min()?, *it.iter().max()?))).collect();
    assert!(ranges[0].0 > 100, "{ranges:?}");
    assert!(ranges.iter().all(|(min, max)| max - min <= 8), "{ranges:?}");
    assert!(
        ranges.windows(2).all(|it| it[1].1 <= it[0].1 + 1 && it[0].0 <= it[1].1 + 2),
        "{ranges:?}"
    );
}

fn is_brightest_at_its_own_height_on_walls_and_sprites() {
    let builder = grey_builder();
    for sprites in [vec![], vec![Sprite::new(7.9, 3.5, builder.wall)]] {
        for height in [0.0, 1.0] {
            let light = Light::new(7.6, 3.5, WHITE).with_height(height).with_radius(2.0);
            let mut level = builder.level(ROOM, &[]);
            level.sprites = sprites.clone();
            let scene = lit(level, &[light]);
            let [near, far] = [height, 1.0 - height].map(|it| {
                let camera = Camera::new(6.5, 3.5, 0.0).with_eye_height(0.1 + 0.8 * it);
                render(&scene, &camera, &nearest(1, 1)).colour(0, 0)[0]
            });
            assert!(near / 2 > far, "{near} beside a light at {height}, and {far} away from it");
        }
    }
}

fn colours_add_up() {
    let lights = [Light::new(3.5, 3.5, [255, 0, 0]), Light::new(5.5, 3.5, [0, 0, 255])];
    let scene = lit(grey_builder().level(ROOM, &[]), &lights);
    let [west, middle, east] = [3.5, 4.5, 5.5].map(|x| floor_at(&scene, x, 3.5));
    assert!(west[0] > 2 * west[2] && east[2] > 2 * east[0], "{west:?}, {east:?}");
    assert!(middle[0] > 50 && middle[0].abs_diff(middle[2]) <= 1, "{middle:?}");
    assert_eq!([west[1], middle[1], east[1]], [0; 3]);

    let mut level = grey_builder().level(ROOM, &[]);
    level.atmosphere.ambient = [255, 128, 0];
    assert_eq!(floor_at(&Scene::new(level).unwrap(), 4.5, 3.5), [128, 64, 0]);
}

fn is_blocked_by_walls_doors_and_pushwalls_but_not_by_grates() {
    let mut builder = grey_builder();
    let bars = builder.add(cut_out(GREY));
    let light = Light::new(3.2, 2.5, WHITE).with_radius(8.0);
    let between_rooms = |tile| lit(builder.level(TWO_ROOMS, &[('?', tile)]), &[light]);
    let open = floor_at(&between_rooms(builder.ground()), 5.5, 2.5);
    assert!(open[0] > 40, "{open:?}");
    let grate = builder.ground().with(Shape::Pane(Axis::X), 3, bars);
    assert_eq!(floor_at(&between_rooms(grate), 5.5, 2.5), open);

    // Nothing leaks, not even onto the far side of what blocks the light.
    for key in ['#', 'X', 'P'] {
        let frame = render(
            &between_rooms(builder.tile(key)),
            &Camera::new(7.5, 2.4, 180.0),
            &nearest(320, 180),
        );
        let leak = pixels_of(frame.size()).find(|&(x, y)| frame.colour(x, y) != DARK);
        assert_eq!(leak, None, "light gets past `{key}`");
    }
    let mut scene = between_rooms(builder.tile('X'));
    scene.set_door(0, 1.0);
    assert_eq!(floor_at(&scene, 5.5, 2.5), open);
    scene.set_door(0, 0.5);
    assert!(floor_at(&scene, 5.5, 2.2)[0] > 40 && floor_at(&scene, 5.5, 2.9) == DARK);
}

fn a_pillar_casts_its_shadow_away_from_the_light() {
    let rows =
        [".........", ".........", ".........", "....#....", ".........", ".........", "........."];
    let light = Light::new(2.0, 3.5, [255, 220, 160]).with_radius(12.0);
    let scene = lit(grey_builder().level(&rows, &[]), &[light]);
    // The near corners are 2 cells away and half a cell aside, so at x = 7 the shadow is 2.5 wide.
    for (aside, is_lit) in [(0.0, false), (0.7, false), (1.8, true), (2.5, true)] {
        for y in [3.5 - aside, 3.5 + aside] {
            assert_eq!(floor_at(&scene, 7.0, y)[0] > 0, is_lit, "at y = {y}");
        }
    }
    let lights = [light, Light::new(5.6, 4.6, [0, 80, 255]).with_intensity(2.0)];
    let builder = LevelBuilder::of(|_, _| plain(WHITE));
    golden("lights", &lit(builder.level(&rows, &[]), &lights), &Camera::new(2.2, 5.2, -30.0));
}

fn falls_on_a_sprite_as_on_the_floor_beneath_it() {
    let builder = grey_builder();
    let mut level = builder.level(ROOM, &[]);
    level.sprites.push(Sprite::new(1.5, 1.5, builder.wall));
    let mut scene = lit(level, &[Light::new(3.0, 3.5, [255, 128, 0]).with_height(0.0)]);
    let camera = Camera::new(1.2, 3.5, 0.0);
    let settings = nearest(320, 180);
    for x in [3.1, 3.6, 4.05, 4.9, 6.0] {
        scene.set_sprite(0, Sprite::new(x, 3.5, builder.wall)).unwrap();
        let frame = render(&scene, &camera, &settings);
        let [foot, head] = [0.03, 0.97].map(|height| {
            let at_px = Lens::new(&camera, &settings).project(DVec3::new(x, 3.5, height));
            frame.colour(at_px.x as u32, at_px.y as u32)
        });
        let floor = floor_at(&scene, x, 3.5);
        assert!(foot.iter().zip(floor).all(|(a, b)| a.abs_diff(b) <= 3), "{foot:?} on {floor:?}");
        assert!(head[0] < foot[0], "{head:?} over {foot:?}");
    }
}

fn glowing_texels_keep_their_colour_in_any_light() {
    const AMBER: Rgb = [200, 120, 40];
    let glowing = |glow| Texel::new([AMBER[0], AMBER[1], AMBER[2], 255], glow);
    let stripes = Texture::from_fn(3, 1, |x, _| glowing([0, 128, 255][x as usize])).unwrap();
    let builder = LevelBuilder::of(|_, _| stripes.clone());
    let dark = lit(builder.level(ROOM, &[]), &[]);
    let dazzled =
        lit(builder.level(ROOM, &[]), &[Light::new(4.5, 3.5, WHITE).with_intensity(16.0)]);
    let assert_gain = |scene: &Scene, x: f64, gain: f64| {
        let colour = floor_at(scene, x, 3.5);
        let is_near = |(&seen, own): (&u8, u8)| {
            // Light above neutral counts for less the brighter a channel is.
            let own = f64::from(own);
            let gain = gain - (gain - 1.0).max(0.0) * own / 256.0;
            (f64::from(seen) - gain * own).abs() <= 2.0
        };
        assert!(colour.iter().zip(AMBER).all(is_near), "{colour:?} is not {gain} of {AMBER:?}");
    };
    // A brightness of 15 rolls off to 1.93.
    for (x, in_the_dark, in_strong_light) in [(4.2, 0.0, 1.93), (4.5, 0.5, 1.5), (4.8, 1.0, 1.0)] {
        assert_gain(&dark, x, in_the_dark);
        assert_gain(&dazzled, x, in_strong_light);
    }
    golden("glow", &dark, &Camera::new(5.5, 3.2, 20.0));
}
