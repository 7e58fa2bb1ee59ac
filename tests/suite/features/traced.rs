//! Traced shadows and mirrors against the picture oracle, and against what each should look like.

use fastrand::Rng;
use gridcast::glam::{DVec2, DVec3};
use gridcast::render::{Lighting, Settings};
use gridcast::world::{Atmosphere, Axis, Camera, Level, Light, Scene, Shape, Sun, Texture, Tile};
use libtest_mimic::Trial;

use super::light::{DARK, WHITE, grey_builder, lit};
use super::random::{Palette, random_camera, random_level, random_point, set_in_motion};
use crate::harness::{assert_checked, scene_count};
use crate::oracle::lens::centre_of;
use crate::oracle::picture::{
    Comparison, Solid, Surface, Tracer, points_around, solids_of, texel_of,
};
use crate::pictures::assert_golden;
use crate::support::{LevelBuilder, ROOM, between, nearest, pixels_of, plain, render, with_alpha};
use crate::worlds::random_floor;

/// The oracle's sun is a light this many cells away, where the renderer's rays to it end.
const SUN_DISTANCE: f64 = 128.0;
/// A shadow's edge may lie this many cells from the oracle's.
const SHADOW_MARGIN: f64 = 1.0 / 200.0;

pub fn trials() -> Vec<Trial> {
    trials![
        shadows_match_the_oracle,
        mirrors_match_the_oracle,
        a_level_with_nothing_to_trace_looks_as_it_does_baked,
        a_polished_floor_blends_its_own_colour_with_its_reflection,
        shadows_show_in_a_mirror,
        only_water_that_ripples_changes_with_time,
        stained_glass_tints_the_light,
        a_cell_with_too_many_lights_shows_its_baked_light,
    ]
}

fn traced(width: u32, height: u32) -> Settings {
    nearest(width, height).with_lighting(Lighting::Traced)
}

/// Returns a camera that is in the air, a little above one of the floors of its cell.
fn camera_in_air(rng: &mut Rng, scene: &Scene, solids: &[Solid]) -> Camera {
    loop {
        let camera = random_camera(rng, scene);
        let floor = random_floor(rng, scene.level().tile(camera.position.as_ivec2()).unwrap());
        let z = floor + f64::from(rng.u32(32..400)) / 256.0;
        if is_in_air(solids, camera.position.extend(z)) {
            return camera.with_z(z);
        }
    }
}

fn is_in_air(solids: &[Solid], point: DVec3) -> bool {
    solids.iter().all(|it| point.clamp(it.bounds.min, it.bounds.max).distance(point) > 0.01)
}

/// Returns a white world that has only the sun or only one light, and where that is.
fn white_world(rng: &mut Rng, has_sun: bool) -> (Scene, DVec3) {
    loop {
        let has_heights = rng.u8(..4) > 0;
        let palette = Palette::white(rng);
        let mut level = random_level(rng, &palette, has_heights);
        level.atmosphere =
            Atmosphere::default().with_ambient(DARK).with_side_shade(1.0).with_occlusion(0.0);
        let source = if has_sun {
            let sun = Sun::new(between(rng, 0.0, 360.0), between(rng, 15.0, 80.0));
            level.atmosphere.sun = Some(sun);
            let [heading, upwards] =
                [sun.angle_deg, sun.elevation_deg].map(|it| DVec2::from_angle(it.to_radians()));
            (heading * upwards.x).extend(upwards.y) * SUN_DISTANCE
        } else {
            let at = random_point(rng, level.size().as_dvec2(), 0.01);
            let floor = random_floor(rng, level.tile(at.as_ivec2()).unwrap());
            let light = Light::new(at.x, at.y, WHITE).with_radius(16.0).with_z(Some(floor));
            level.lights.push(light.with_height(between(rng, 0.1, 0.9)));
            at.extend(floor + level.lights[0].height)
        };
        let scene = set_in_motion(rng, level);
        if has_sun || is_in_air(&solids_of(&scene), source) {
            return (scene, source);
        }
    }
}

/// Returns the brightness of a white surface at a point of the frame, with its shadow ray moved aside.
/// It is `None` where there is no such surface, or where a sprite or a pane shows.
fn brightness(tracer: &Tracer, at_px: DVec2, source: DVec3, aside: DVec3) -> Option<f64> {
    let hit = tracer.trace(at_px).into_iter().find(|hit| texel_of(tracer, hit)[3] > 0)?;
    if !matches!(hit.surface, Surface::Solid(solid, _) if !solid.is_masked) {
        return None;
    }
    let (point, normal) = tracer.surface_of(at_px, &hit);
    let has_sun = tracer.scene.level().atmosphere.sun.is_some();
    let point = point + aside - normal * aside.dot(normal).min(0.0);
    let light = if has_sun { point + source } else { source + aside };
    let cosine = (light - point).normalize().dot(normal);
    let squared = light.distance_squared(point) / 256.0;
    let strength =
        if has_sun { cosine } else { (1.0 - squared).max(0.0).powi(2) / (1.0 + 8.0 * squared) };
    Some(if cosine <= 0.0 || tracer.occluder(point, light).is_some() {
        0.0
    } else {
        255.0 * strength
    })
}

fn shadows_match_the_oracle() {
    let [mut lit_px, mut dark_px, mut edge_px] = [0; 3];
    for seed in 0..scene_count(80) {
        let mut rng = Rng::with_seed(seed.into());
        let (scene, source) = white_world(&mut rng, seed % 2 == 0);
        let solids = solids_of(&scene);
        let camera = camera_in_air(&mut rng, &scene, &solids);
        let settings = traced(64, 48);
        let frame = render(&scene, &camera, &settings);
        let tracer = Tracer::new(&scene, &solids, &camera, &settings);
        for (x, y) in pixels_of(settings.size) {
            let centre_px = centre_of(x, y);
            let Some(expected) = brightness(&tracer, centre_px, source, DVec3::ZERO) else {
                continue;
            };
            let actual = f64::from(frame.colour(x, y)[0]);
            // A light has 128 levels, and its three roundings may each lose one.
            let is_right = |expected: f64| (actual - expected).abs() <= 6.0;
            if is_right(expected) {
                *if expected > 0.0 { &mut lit_px } else { &mut dark_px } += 1;
                continue;
            }
            let steps = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            let moved =
                steps.map(|step| brightness(&tracer, centre_px, source, step * SHADOW_MARGIN));
            let around =
                points_around(centre_px).map(|it| brightness(&tracer, it, source, DVec3::ZERO));
            let is_on_edge = moved.chain(around).any(|it| it.is_none_or(is_right));
            assert!(
                is_on_edge,
                "seed {seed}: pixel {x},{y} is {actual} and should be {expected:.1}"
            );
            edge_px += 1;
        }
    }
    assert_checked(lit_px, 20_000, "lit pixels");
    assert_checked(dark_px, 20_000, "pixels in shadow");
    assert!(edge_px * 200 < lit_px, "{edge_px} pixels lie on edges, and {lit_px} are lit");
}

fn mirrors_match_the_oracle() {
    let mut changed_px = 0;
    for seed in 0..scene_count(80) {
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed.into());
        let palette = Palette::with_mirrors(&mut rng, [1.0, 0.6][seed as usize % 2]);
        let has_heights = rng.u8(..4) > 0;
        let mut level = random_level(&mut rng, &palette, has_heights);
        // The oracle lays no fog over the sky, nor does it over the sky in a mirror.
        if level.atmosphere.sky.is_some() {
            level.atmosphere.fog_distance = None;
        }
        let scene = set_in_motion(&mut rng, level);
        let solids = solids_of(&scene);
        let camera = camera_in_air(&mut rng, &scene, &solids);
        let settings = traced(80, 48);
        let frame = render(&scene, &camera, &settings);
        let tracer = Tracer::new(&scene, &solids, &camera, &settings);
        Comparison::new(&frame, &tracer).assert_match(&frame, &camera);
        let baked = render(&scene, &camera, &nearest(80, 48));
        changed_px += frame.pixels().iter().zip(baked.pixels()).filter(|(a, b)| a != b).count();
    }
    assert_checked(changed_px, 40_000, "pixels in mirrors");
}

fn a_level_with_nothing_to_trace_looks_as_it_does_baked() {
    let scene = LevelBuilder::new().scene(ROOM, &[]);
    let camera = Camera::new(2.5, 2.5, 20.0);
    assert!(render(&scene, &camera, &traced(80, 45)) == render(&scene, &camera, &nearest(80, 45)));
}

fn room_with_floor(floor: Texture) -> Level {
    let mut builder = LevelBuilder::new();
    builder.floor = builder.add(floor);
    builder.level(ROOM, &[])
}

fn a_polished_floor_blends_its_own_colour_with_its_reflection() {
    let camera = Camera::new(5.5, 3.3, 10.0);
    let [matt, half, mirror] = [0.0, 0.5, 1.0].map(|reflect| {
        let scene =
            Scene::new(room_with_floor(plain([40, 80, 120]).with_reflect(reflect))).unwrap();
        render(&scene, &camera, &traced(80, 45))
    });
    assert!(matt != mirror);
    for (x, y) in pixels_of(half.size()) {
        let [matt, half, mirror] =
            [&matt, &half, &mirror].map(|it| DVec3::from(it.colour(x, y).map(f64::from)));
        assert!(half.abs_diff_eq(matt.midpoint(mirror), 1.0), "{half} at {x},{y}");
    }
}

/// A mirror shows what a window would, if the same room lay behind that.
fn shadows_show_in_a_mirror() {
    let mut builder = grey_builder();
    let glass = builder.add(plain(DARK).with_reflect(1.0));
    let mirror = [('M', builder.ground().with(Shape::Wall, 1, glass))];
    let light = Light::new(0.4, 0.6, WHITE).with_radius(6.0);
    let halves = ["....", ".#..", "....", "....", "...."];
    let mirrored = lit(builder.level(&halves.map(|it| format!("{it}M")), &mirror), &[light]);
    let doubled = halves.map(|it| it.chars().chain(it.chars().rev()).collect::<String>());
    let doubled = lit(builder.level(&doubled, &[]), &[light.with_position(DVec2::new(7.6, 0.6))]);

    let camera = Camera::new(2.5, 2.6, -5.0);
    let settings = traced(120, 90).with_fov_deg(Some(30.0));
    let [seen, expected] = [&mirrored, &doubled].map(|it| render(it, &camera, &settings));
    let differs =
        |&(x, y): &(u32, u32)| seen.colour(x, y)[0].abs_diff(expected.colour(x, y)[0]) > 2;
    // The rest of the frame shows the floor and the ceiling in front of the mirror.
    let in_mirror = || pixels_of(settings.size).filter(|&(_, y)| y.abs_diff(45) < 44);
    assert!(in_mirror().filter(differs).count() < 30);
    assert_checked(
        in_mirror().filter(|&(x, y)| seen.colour(x, y)[0] > 10).count(),
        800,
        "lit pixels",
    );
    assert_checked(
        in_mirror().filter(|&(x, y)| seen.colour(x, y) == DARK).count(),
        1000,
        "dark pixels",
    );
}

fn only_water_that_ripples_changes_with_time() {
    let camera = Camera::new(5.5, 3.3, 10.0);
    for ripple in [0.0, 1.0] {
        let water = plain([20, 40, 60]).with_reflect(0.75).with_ripple(ripple);
        let mut scene = Scene::new(room_with_floor(water)).unwrap();
        let first = render(&scene, &camera, &traced(80, 45));
        scene.tick = 30;
        assert_eq!(first != render(&scene, &camera, &traced(80, 45)), ripple > 0.0);
        if ripple > 0.0 {
            assert_golden("ripples", &first);
        }
    }
}

fn stained_glass_tints_the_light() {
    let mut builder = LevelBuilder::of(|_, _| plain(WHITE));
    let glass = builder.add(Texture::plain(with_alpha([255, 0, 0], 128)));
    let ground = Tile::open(builder.floor, None);
    let legend = [('.', ground), ('g', ground.with(Shape::Pane(Axis::X), 1, glass))];
    let mut level = builder.level(&["...g."; 3], &legend);
    level.atmosphere = level.atmosphere.with_ambient(DARK).with_sun(Some(Sun::new(0.0, 30.0)));
    let scene = Scene::new(level).unwrap();
    // The pane's shadow reaches 1.73 cells to the west. The sun gives the floor half of its light.
    let floor_at = |x: f64| {
        let camera = Camera::new(x - 0.1, 1.5, 0.0).with_eye_height(0.1).with_pitch_deg(-45.0);
        render(&scene, &camera, &traced(1, 1).with_fov_deg(Some(10.0))).colour(0, 0)
    };
    assert_eq!(floor_at(1.7), [127; 3]);
    assert_eq!(floor_at(1.85), [93, 31, 31]);
}

fn a_cell_with_too_many_lights_shows_its_baked_light() {
    let rows = ["......", "..#...", "......", "......"];
    let camera = Camera::new(5.5, 3.5, 210.0);
    let light = Light::new(0.5, 1.2, WHITE).with_radius(12.0).with_intensity(0.04);
    let largest_change = |count| {
        let scene = lit(grey_builder().level(&rows, &[]), &vec![light; count]);
        let [baked, traced] =
            [nearest(80, 45), traced(80, 45)].map(|it| render(&scene, &camera, &it));
        let change = |(x, y)| baked.colour(x, y)[0].abs_diff(traced.colour(x, y)[0]);
        pixels_of(baked.size()).map(change).max().unwrap()
    };
    assert!(largest_change(32) > 20);
    assert!(largest_change(33) <= 4);
}
