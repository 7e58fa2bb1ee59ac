//! Floors, ceilings, faces, the sky, animation, and looking at them from other heights.

use std::f64::consts::TAU;

use gridcast::glam::DVec2;
use gridcast::world::{Camera, Face, Rgb, Scene, Sprite, Texel, Texture, Tile};
use libtest_mimic::Trial;

use super::{check, golden};
use crate::harness::assert_checked;
use crate::oracle::lens::{Lens, centre_of};
use crate::support::{
    LevelBuilder, ROOM, WALL_PART, checks, letter, nearest, pixels_of, plain, render,
};

pub fn trials() -> Vec<Trial> {
    trials![
        each_cell_has_its_own_floor_and_ceiling,
        each_face_has_its_own_texture,
        the_sky_shows_only_where_cells_are_open_to_it,
        a_star_keeps_its_bearing_and_elevation,
        animations_keep_time_on_every_surface,
        pitch_moves_the_horizon,
        eye_height_divides_a_wall,
        textures_of_all_sizes_share_a_level,
    ]
}

fn each_cell_has_its_own_floor_and_ceiling() {
    let mut builder = LevelBuilder::new();
    let [rug, tiles, vault] =
        [letter([240, 60, 60]), checks(3, [240, 240, 240]), letter([240, 200, 40])]
            .map(|it| builder.add(it));
    let legend =
        [('r', Tile::open(rug, Some(builder.ceiling))), ('v', Tile::open(tiles, Some(vault)))];
    let scene = builder.scene(&["#######", "#..rv.#", "#.v.r.#", "#..rv.#", "#######"], &legend);
    let camera = Camera::new(1.2, 2.3, 6.0);
    for camera in [camera, Camera::new(5.8, 1.4, 160.0)] {
        check(&scene, &camera)
            .assert_each_shows(&[rug, tiles, vault, builder.floor, builder.ceiling], 100);
    }
    golden("floors-and-ceilings", &scene, &camera);
}

fn each_face_has_its_own_texture() {
    let mut builder = LevelBuilder::new();
    let faces = [[240, 40, 40], [40, 240, 40], [80, 80, 250], [240, 240, 40]]
        .map(|it| builder.add(letter(it)));
    let rows = [".....", ".....", "..f..", ".....", "....."];
    let scene = builder.scene(&rows, &[('f', builder.tile('#').with_faces(faces))]);
    for face in Face::ALL {
        let inward = face.inward().as_dvec2();
        let position = 2.5 - 2.0 * inward;
        let coverage =
            check(&scene, &Camera::new(position.x, position.y, inward.to_angle().to_degrees()));
        assert_eq!(faces.map(|it| coverage.showing(&[it]) > 0), Face::ALL.map(|it| it == face));
    }
    golden("faces", &scene, &Camera::new(1.1, 1.2, 43.0));
}

fn the_sky_shows_only_where_cells_are_open_to_it() {
    let mut builder = LevelBuilder::new();
    let panorama = |x: u32, y: u32| Texel::opaque([(40 + 6 * x) as u8, (120 + 30 * y) as u8, 250]);
    let sky = builder.add(Texture::from_fn(32, 4, panorama).unwrap());
    let rows = ["#####oo", "#.oo.oo", "#.oo.oo", "#.oo.o#", "#######"];
    let mut level = builder.level(&rows, &[('o', Tile::open(builder.floor, None))]);
    level.atmosphere.sky = Some(sky);
    let scene = Scene::new(level).unwrap();
    let camera = Camera::new(1.2, 2.4, 4.0).with_pitch_deg(12.0);
    for camera in [camera, Camera::new(3.7, 1.6, 150.0).with_pitch_deg(25.0)] {
        check(&scene, &camera).assert_each_shows(&[sky, builder.ceiling, builder.wall], 500);
    }
    golden("sky", &scene, &camera);
}

fn a_star_keeps_its_bearing_and_elevation() {
    const STAR: Rgb = [255, 255, 0];
    let mut builder = LevelBuilder::new();
    let panorama = |x, y| Texel::opaque(if (x, y) == (100, 70) { STAR } else { [0, 0, 80] });
    let sky = builder.add(Texture::from_fn(360, 90, panorama).unwrap());
    let mut level = builder.level(&["....."; 5], &[('.', Tile::open(builder.floor, None))]);
    level.atmosphere.sky = Some(sky);
    let scene = Scene::new(level).unwrap();

    // A texel is a degree wide, and as tall as it is wide on the cylinder.
    let bearing_deg = 100.5;
    let elevation_deg = (19.5 * TAU / 360.0).atan().to_degrees();
    for (x, angle_deg, pitch_deg, fov_deg) in [
        (2.5, 100.0, 0.0, 90.0),
        (0.2, 65.0, 0.0, 90.0),
        (4.7, 138.0, 20.0, 90.0),
        (2.5, -255.0, 19.0, 30.0),
        (1.0, 50.0, -5.0, 120.0),
    ] {
        let camera = Camera::new(x, 2.0, angle_deg).with_pitch_deg(pitch_deg);
        let settings = nearest(960, 540).with_fov_deg(Some(fov_deg));
        let frame = render(&scene, &camera, &settings);
        let lens = Lens::new(&camera, &settings);
        let star = pixels_of(settings.size).filter(|&(x, y)| frame.colour(x, y) == STAR);
        let star: Vec<DVec2> = star.map(|(x, y)| centre_of(x, y)).collect();
        assert_checked(star.len(), 16, "pixels of the star");
        let middle_px = star.iter().sum::<DVec2>() / star.len() as f64;
        let direction = lens.direction(middle_px.x);
        let seen =
            DVec2::new(direction.to_angle(), lens.slope(middle_px.y).atan2(direction.length()));
        let error_deg = seen * 360.0 / TAU - DVec2::new(bearing_deg, elevation_deg);
        assert!(error_deg.length() < 0.1, "off by {error_deg} degrees from {camera:?}");
    }
}

fn animations_keep_time_on_every_surface() {
    const FRAMES: [Rgb; 3] = [[250, 0, 0], [0, 250, 0], [0, 0, 250]];
    let mut builder = LevelBuilder::new();
    let sheet = Texture::from_sheet(3, 1, 3, 1, |x, _| Texel::opaque(FRAMES[x as usize])).unwrap();
    let [wall, floor, sprite, sky] =
        [10, 5, 70, 1].map(|fps| builder.add(sheet.clone().animated(fps)));
    let legend = [('a', builder.tile('#').with_faces([wall; 4])), ('f', Tile::open(floor, None))];
    let mut level = builder.level(&["######", "#....#", "#.ff.a", "#....#", "######"], &legend);
    level.sprites.push(Sprite::new(3.0, 1.5, sprite).with_scale(0.4));
    level.atmosphere.sky = Some(sky);
    let mut scene = Scene::new(level).unwrap();
    let camera = Camera::new(1.2, 2.5, 0.0);
    // At 70 ticks a second, each frame of the wall lasts 7.
    for (tick, frame) in [(0, 0), (6, 0), (7, 1), (20, 2), (21, 0), (70, 1), (2_100_014, 2)] {
        scene.tick = tick;
        assert_eq!(
            render(&scene, &camera, &nearest(1, 1)).colour(0, 0),
            FRAMES[frame],
            "tick {tick}"
        );
        check(&scene, &camera).assert_each_shows(&[wall, floor, sprite, sky], 300);
    }
    scene.tick = 20;
    golden("animation", &scene, &camera);
}

fn pitch_moves_the_horizon() {
    let scene = LevelBuilder::new().scene(ROOM, &[]);
    let pitched = |pitch_deg| Camera::new(5.3, 3.4, 25.0).with_pitch_deg(pitch_deg);
    for pitch_deg in [-45.0, -17.3, 9.0, 45.0] {
        check(&scene, &pitched(pitch_deg));
    }
    // With a focal length of 160 pixels, a slope of an eighth is 20 rows. Up moves the picture down.
    let [level, raised] = [0.0, 0.125f64.atan().to_degrees()]
        .map(|it| render(&scene, &pitched(it), &nearest(320, 180)));
    assert!(level.pixels()[..160 * 320] == raised.pixels()[20 * 320..]);
    golden("pitch", &scene, &pitched(-15.0));
}

fn eye_height_divides_a_wall() {
    let raised = |eye_height| Camera::new(6.0, 3.5, 0.0).with_eye_height(eye_height);
    let red_walls =
        LevelBuilder::of(|part, _| plain(if part == WALL_PART { [255, 0, 0] } else { [0; 3] }))
            .scene(ROOM, &[]);
    // At depth 2 a wall is 80 rows tall, and the horizon is at row 90.
    for (eye_height, rows) in [(0.25, 30..110), (0.5, 50..130), (0.9, 82..162)] {
        let frame = render(&red_walls, &raised(eye_height), &nearest(320, 180));
        assert!((0..180).filter(|&y| frame.colour(160, y)[0] == 255).eq(rows), "at {eye_height}");
    }
    let scene = LevelBuilder::new().scene(ROOM, &[]);
    for eye_height in [0.05, 0.3, 0.95] {
        check(&scene, &raised(eye_height).with_angle_deg(33.0));
    }
    golden("eye-height", &scene, &raised(0.15).with_angle_deg(33.0));
}

fn textures_of_all_sizes_share_a_level() {
    let mut builder = LevelBuilder::new();
    // Each texture has three by three patches whatever its size, so that few pixels lie on an edge.
    let walls = [(1024, 1024), (3, 1000), (1, 1), (1023, 5)].map(|(width, height)| {
        let texel = |x, y| {
            Texel::opaque([60 + 90 * (3 * x / width) as u8, 60 + 90 * (3 * y / height) as u8, 90])
        };
        builder.add(Texture::from_fn(width, height, texel).unwrap())
    });
    let legend: Vec<_> =
        ('a'..).zip(walls.map(|it| builder.tile('#').with_faces([it; 4]))).collect();
    let scene = builder.scene(&["...a", "...b", "...c", "...d"], &legend);
    let camera = Camera::new(0.9, 2.0, 0.0);
    check(&scene, &camera).assert_each_shows(&walls, 1500);
    golden("texture-sizes", &scene, &camera);
}
