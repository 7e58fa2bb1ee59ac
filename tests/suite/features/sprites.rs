//! Sprites.

use fastrand::Rng;
use gridcast::world::{Camera, Level, Rgb, Scene, Sprite, Texel, Texture, Tile};
use libtest_mimic::Trial;

use super::{check, check_with, golden};
use crate::harness::assert_checked;
use crate::oracle::lens::centre_of;
use crate::oracle::picture::{Comparison, Tracer, solids_of};
use crate::support::{
    LevelBuilder, ROOM, between, builtin, cut_out, hall, nearest, pixels_of, plain, render,
    with_alpha,
};

pub fn trials() -> Vec<Trial> {
    trials![
        are_cut_out_scaled_and_lifted,
        a_unit_sprite_is_as_large_as_a_wall,
        show_eight_views_of_each_frame,
        hide_behind_walls_and_doors_column_by_column,
        an_invisible_sprite_is_not_drawn,
        a_fixed_frame_overrides_the_animation,
        are_hidden_by_the_floor_and_the_ceiling,
        show_above_a_nearer_wall,
        reach_beyond_the_edge_of_the_map,
        the_crown_of_a_tree_in_the_first_level_is_whole,
        look_the_same_in_any_list_order,
        are_safe_at_depth_zero,
        ten_thousand_in_a_level_with_a_thousand_in_view,
    ]
}

fn with_sprites(mut level: Level, sprites: &[Sprite]) -> Scene {
    level.sprites = sprites.to_vec();
    Scene::new(level).unwrap()
}

fn are_cut_out_scaled_and_lifted() {
    let mut builder = LevelBuilder::new();
    let inks = [[255, 255, 255], [255, 230, 0], [0, 255, 255], [255, 0, 120]]
        .map(|it| builder.add(cut_out(it)));
    let places =
        [(4.0, 2.0, 1.0, 0.0), (3.0, 3.1, 0.3, 0.6), (3.2, 3.7, 0.5, 0.0), (5.0, 5.1, 2.5, -0.7)];
    let sprites: Vec<Sprite> = (places.into_iter().zip(inks))
        .map(|((x, y, scale, lift), texture)| {
            Sprite::new(x, y, texture).with_scale(scale).with_lift(lift)
        })
        .collect();
    let scene = with_sprites(builder.level(ROOM, &[]), &sprites);
    let camera = Camera::new(1.5, 3.4, 0.0);
    for camera in [camera, Camera::new(6.9, 2.6, 160.0).with_pitch_deg(11.0).with_eye_height(0.2)] {
        // The largest sprite reaches through the floor and the ceiling.
        check_with(&scene, &camera, &nearest(240, 135)).assert_each_shows(&inks, 8);
    }
    golden("sprites", &scene, &camera);
}

fn a_unit_sprite_is_as_large_as_a_wall() {
    let mut builder = LevelBuilder::new();
    let square = builder.add(plain([255; 3]));
    let scene = with_sprites(builder.level(ROOM, &[]), &[Sprite::new(4.0, 3.5, square)]);
    let frame = render(&scene, &Camera::new(2.0, 3.5, 0.0), &nearest(320, 180));
    assert!((0..320).filter(|&x| frame.colour(x, 90) == [255; 3]).eq(120..200));
    assert!((0..180).filter(|&y| frame.colour(160, y) == [255; 3]).eq(50..130));
}

fn show_eight_views_of_each_frame() {
    let colour = |frame: u32, view: u32| -> Rgb { [(35 * view) as u8, (250 * frame) as u8, 255] };
    let mut builder = LevelBuilder::new();
    let sheet = Texture::from_sheet(2, 8, 2, 8, |x, y| Texel::opaque(colour(x, y))).unwrap();
    let texture = builder.add(sheet.animated(7));
    let mut scene = with_sprites(builder.level(ROOM, &[]), &[Sprite::new(4.5, 3.5, texture)]);
    // The camera looks east, so north is to its left.
    let camera = Camera::new(2.5, 3.5, 0.0);
    for (angle_deg, view) in
        [(180.0, 0), (202.0, 0), (203.0, 1), (270.0, 2), (0.0, 4), (90.0, 6), (-225.0, 7)]
    {
        scene.set_sprite(0, Sprite::new(4.5, 3.5, texture).with_angle_deg(angle_deg)).unwrap();
        for (tick, frame) in [(9, 0), (10, 1)] {
            scene.tick = tick;
            let seen = render(&scene, &camera, &nearest(1, 1)).colour(0, 0);
            assert_eq!(seen, colour(frame, view), "looking at {angle_deg} degrees");
        }
    }
    let row = (0..8).map(f64::from).map(|index| {
        Sprite::new(5.0, 1.75 + 0.5 * index, texture).with_angle_deg(45.0 * index).with_scale(0.4)
    });
    let scene = with_sprites(builder.level(ROOM, &[]), &row.collect::<Vec<_>>());
    for camera in [camera, Camera::new(7.5, 1.5, 140.0)] {
        check(&scene, &camera).assert_each_shows(&[texture], 1000);
    }
    golden("sprite-views", &scene, &camera);
}

fn hide_behind_walls_and_doors_column_by_column() {
    let mut builder = LevelBuilder::new();
    let banner = builder
        .add(Texture::from_fn(3, 1, |x, _| Texel::opaque([255, 100 * x as u8, 255])).unwrap());
    let level = builder.level(&["...#...", "...X...", "...#..."], &[]);
    let mut scene = with_sprites(level, &[Sprite::new(5.0, 1.5, banner).with_scale(0.7)]);
    let camera = Camera::new(1.5, 1.6, 0.0);
    let shown_px = [0.0, 1.0, 0.5].map(|openness| {
        scene.set_door(0, openness);
        check(&scene, &camera).showing(&[banner])
    });
    assert!(shown_px[0] == 0 && 0 < shown_px[2] && shown_px[2] < shown_px[1], "{shown_px:?}");
    golden("sprite-occlusion", &scene, &camera);
}

fn an_invisible_sprite_is_not_drawn() {
    let mut builder = LevelBuilder::new();
    let near = builder.add(plain([255, 0, 0]));
    let far = builder.add(plain([0, 0, 255]));
    let screen = Sprite::new(3.5, 3.5, near);
    let mut scene = with_sprites(builder.level(ROOM, &[]), &[screen, Sprite::new(5.0, 3.5, far)]);
    let camera = Camera::new(1.5, 3.5, 0.0);
    for visible in [true, false, true] {
        scene.set_sprite(0, screen.with_visible(visible)).unwrap();
        let coverage = check(&scene, &camera);
        assert_eq!(coverage.showing(&[near]) > 0, visible);
        assert_eq!(coverage.showing(&[far]) > 0, !visible);
    }
}

fn a_fixed_frame_overrides_the_animation() {
    const FRAMES: [Rgb; 3] = [[250, 0, 0], [0, 250, 0], [0, 0, 250]];
    let mut builder = LevelBuilder::new();
    let sheet = Texture::from_sheet(3, 1, 3, 1, |x, _| Texel::opaque(FRAMES[x as usize])).unwrap();
    let sprite = Sprite::new(3.5, 3.5, builder.add(sheet.animated(10)));
    let mut scene = with_sprites(builder.level(ROOM, &[]), &[sprite]);
    // At 10 frames and 70 ticks a second, the animation is now in its second frame.
    scene.tick = 7;
    let camera = Camera::new(1.5, 3.5, 0.0);
    // A frame past the end stands for the last one.
    for (frame, shown) in [(None, 1), (Some(0), 0), (Some(2), 2), (Some(3), 2)] {
        scene.set_sprite(0, sprite.with_frame(frame)).unwrap();
        assert_eq!(render(&scene, &camera, &nearest(1, 1)).colour(0, 0), FRAMES[shown]);
        check(&scene, &camera).assert_each_shows(&[sprite.texture], 1000);
    }
}

fn are_hidden_by_the_floor_and_the_ceiling() {
    let mut builder = LevelBuilder::new();
    let square = builder.add(plain([255; 3]));
    for lift in [-0.4, 0.4] {
        let sprite = Sprite::new(4.5, 3.5, square).with_lift(lift);
        let scene = with_sprites(builder.level(ROOM, &[]), &[sprite]);
        // The whole sprite would be 27 pixels square, and 0.4 of it is hidden.
        let coverage = check_with(&scene, &Camera::new(1.5, 3.4, 0.0), &nearest(160, 90));
        assert!((380..450).contains(&coverage.showing(&[square])));
    }
}

fn show_above_a_nearer_wall() {
    let mut builder = LevelBuilder::new();
    let tree = builder.add(plain([255; 3]));
    let open_air = [('.', Tile::open(builder.floor, None))];
    let level = builder.level(&[".......", ".......", "...#...", ".......", "......."], &open_air);
    let scene = with_sprites(level, &[Sprite::new(5.5, 2.5, tree).with_scale(3.0)]);
    check_with(&scene, &Camera::new(0.5, 2.4, 0.0), &nearest(160, 90))
        .assert_each_shows(&[tree], 1400);
}

fn reach_beyond_the_edge_of_the_map() {
    let mut builder = LevelBuilder::new();
    let square = builder.add(plain([255; 3]));
    let scene =
        with_sprites(builder.level(&["....", "...."], &[]), &[Sprite::new(3.0, 0.1, square)]);
    check_with(&scene, &Camera::new(0.5, 1.0, 0.0), &nearest(160, 90))
        .assert_each_shows(&[square], 950);
}

/// The tree stands behind the end of a wall, and its crown reaches over that wall into the sky.
fn the_crown_of_a_tree_in_the_first_level_is_whole() {
    let mut level = builtin("gatehouse");
    // The oracle knows no light.
    level.lights.clear();
    level.atmosphere = level.atmosphere.with_ambient([255; 3]).with_side_shade(1.0);
    (level.atmosphere.sun, level.atmosphere.sky_light) = (None, None);
    // The texels of the sky and of the grass are so fine that few of their pixels could be compared.
    level.atmosphere.sky = None;
    let scene = Scene::new(level).unwrap();
    let camera = Camera::new(16.0, 1.6, 10.0).with_pitch_deg(22.0);
    let settings = nearest(640, 360);
    let solids = solids_of(&scene);
    let tracer = Tracer::new(&scene, &solids, &camera, &settings);
    let frame = render(&scene, &camera, &settings);
    Comparison::new(&frame, &tracer).assert_match(&frame, &camera);

    let mut bare = scene.level().clone();
    bare.sprites.clear();
    let bare = render(&Scene::new(bare).unwrap(), &camera, &settings);
    let is_over_a_nearer_wall = |&(x, y): &(u32, u32)| {
        let wall = tracer.nearest_opaque_hit(centre_of(x, 0).with_y(tracer.lens.centre_px.y));
        let sprite = tracer.trace(centre_of(x, y)).first().map(|hit| hit.depth);
        frame.colour(x, y) != bare.colour(x, y) && wall.is_some_and(|it| Some(it.depth) < sprite)
    };
    let crown = pixels_of(settings.size).filter(is_over_a_nearer_wall);
    assert_checked(crown.count(), 200, "pixels of a sprite over a nearer wall");
}

fn look_the_same_in_any_list_order() {
    let mut builder = LevelBuilder::new();
    let mut rng = Rng::with_seed(9);
    // The sprites overlap at just three depths, and some in the very same place.
    let mut sprites: Vec<Sprite> = (0..40)
        .map(|_| {
            let tint = with_alpha([rng.u8(..), rng.u8(..), rng.u8(..)], rng.u8(100..) | 1);
            let x = f64::from(rng.u8(4..7));
            let y = f64::from(rng.u8(5..10)) / 2.0;
            Sprite::new(x, y, builder.add(Texture::plain(tint)))
        })
        .collect();
    let draw = |sprites: &[Sprite]| {
        render(
            &with_sprites(builder.level(ROOM, &[]), sprites),
            &Camera::new(2.0, 3.5, 0.0),
            &nearest(96, 54),
        )
    };
    let first = draw(&sprites);
    assert!(first != draw(&[]));
    for _ in 0..20 {
        rng.shuffle(&mut sprites);
        assert!(draw(&sprites) == first);
    }
}

fn are_safe_at_depth_zero() {
    let mut builder = LevelBuilder::new();
    let square = builder.add(plain([255; 3]));
    let camera = Camera::new(4.0, 3.0, 0.0);
    for settings in [nearest(64, 36), nearest(2, 4320)] {
        let draw = |sprites: &[Sprite]| {
            render(&with_sprites(builder.level(ROOM, &[]), sprites), &camera, &settings)
        };
        let giant = |x, y| Sprite::new(x, y, square).with_scale(8.0).with_lift(-4.0);
        for (x, y) in [(4.0, 3.0), (4.0, 3.2), (4.0 + 1e-9, 3.0), (4.0 - 1e-9, 3.0), (3.0, 3.0)] {
            assert!(draw(&[giant(x, y)]) == draw(&[]), "at {x},{y}");
        }
        assert!(draw(&[giant(4.0625, 3.0)]).pixels().iter().all(|&pixel| pixel == u32::MAX));
    }
}

fn ten_thousand_in_a_level_with_a_thousand_in_view() {
    let mut builder = LevelBuilder::new();
    let mut rng = Rng::with_seed(10);
    let behind = builder.add(plain([255; 3]));
    let camera = Camera::new(32.0, 32.0, 0.0);
    // The sprites in view form a lattice of 40 by 25 on the frame, at random depths. Each has a
    // texture of its own, by which its pixels are counted.
    let mut sprites: Vec<Sprite> = (0..1000u32)
        .map(|index| {
            let texture = builder.add(plain([index as u8, (index >> 8) as u8, 255]));
            // A row that is far from the horizon must be near, or the floor or ceiling hides it.
            let slope = (f64::from(index / 40) - 13.0) / 25.0;
            let depth = between(&mut rng, 0.5, 7f64.min(0.5 / (slope.abs() + 1.0 / 30.0)));
            let right = (f64::from(index % 40) - 19.5) / 21.0 * depth;
            let lift = 0.5 + slope * depth;
            Sprite::new(32.0 + depth, 32.0 + right, texture)
                .with_scale(depth / 30.0)
                .with_lift(lift)
        })
        .collect();
    let in_view: Vec<_> = sprites.iter().map(|it| it.texture).collect();
    sprites.extend(
        (0..9000).map(|_| {
            Sprite::new(between(&mut rng, 1.0, 31.0), between(&mut rng, 1.0, 63.0), behind)
        }),
    );
    rng.shuffle(&mut sprites);
    assert_checked(sprites.len(), 10_000, "sprites");
    let scene = with_sprites(builder.level(&hall(64), &[]), &sprites);
    check_with(&scene, &camera, &nearest(320, 180)).assert_each_shows(&in_view, 9);
}
