//! Walls of any height, roofs, slabs and lifts, and all that stands on them.

use gridcast::glam::{DVec3, IVec2};
use gridcast::render::{Setup, Side};
use gridcast::world::{Axis, Camera, Face, Rgb, Scene, Shape, Slabs, Sprite, Texel, Texture};
use libtest_mimic::Trial;

use super::{ground_at, slabs, wall_up_to, yard, yard_cameras};
use crate::features::check_with_geometry;
use crate::oracle::lens::Lens;
use crate::oracle::picture::Coverage;
use crate::support::{LevelBuilder, cast, cut_out, height, nearest, plain, render};

pub fn trials() -> Vec<Trial> {
    trials![
        a_tower_shows_over_a_low_wall_from_under_a_roof,
        roofs_and_the_tops_of_walls_show_from_above,
        a_door_of_no_height_has_no_jambs,
        six_slabs_show_their_sides_tops_and_undersides,
        a_wall_repeats_its_texture_at_each_whole_height,
        doors_panes_and_pushwalls_stand_on_their_own_storey,
        a_lift_carries_its_floor_and_its_sprites,
        a_sprite_is_hidden_by_a_bridge_only_where_that_is_nearer,
        a_solid_that_holds_the_eye_does_not_stop_its_rays,
        a_pick_names_the_surface_under_a_pixel,
        a_column_hits_what_is_level_with_the_eye,
    ]
}

#[track_caller]
fn check(scene: &Scene, camera: &Camera) -> Coverage {
    check_with_geometry(scene, camera, &nearest(240, 135))
}

/// Returns the colours down the middle of the view, each once for every run of it.
fn colours_down(scene: &Scene, camera: &Camera) -> Vec<Rgb> {
    let frame = render(scene, camera, &nearest(1, 1080));
    let mut colours: Vec<Rgb> = (0..1080).map(|y| frame.colour(0, y)).collect();
    colours.dedup();
    colours
}

fn a_tower_shows_over_a_low_wall_from_under_a_roof() {
    let camera = yard_cameras()[0];
    let builder = LevelBuilder::new();
    let LevelBuilder { ceiling, door: tower, jamb: bridge, wall, .. } = builder;
    check(&Scene::new(yard(&builder)).unwrap(), &camera)
        .assert_each_shows(&[ceiling, tower, bridge, wall], 100);

    let builder = LevelBuilder::of(|part, _| plain([part as u8 + 1; 3]));
    let [sky, floor, ceiling, wall, tower, bridge, wall_top] =
        [0, 1, 2, 3, 4, 5, 6].map(|it| [it; 3]);
    assert_eq!(
        colours_down(&Scene::new(yard(&builder)).unwrap(), &camera),
        [ceiling, sky, tower, bridge, tower, wall_top, wall, floor]
    );
}

fn roofs_and_the_tops_of_walls_show_from_above() {
    let builder = LevelBuilder::new();
    let scene = Scene::new(yard(&builder)).unwrap();
    let [_, on_the_porch, in_the_pit, on_the_tower] = yard_cameras();
    check(&scene, &on_the_porch).assert_each_shows(&[builder.pushwall, builder.floor], 500);
    check(&scene, &on_the_tower).assert_each_shows(&[builder.pushwall], 1000);
    assert_eq!(check(&scene, &in_the_pit).showing(&[builder.pushwall]), 0);
}

fn a_door_of_no_height_has_no_jambs() {
    let builder = LevelBuilder::new();
    let level = builder.level(&["X"], &[]);
    let door = level.tile(IVec2::ZERO).unwrap().with_floor_height(height(0.25));
    let door = door.with_ceiling_height(height(0.25)).with_roof_height(height(0.25));
    let legend = [('.', ground_at(&builder, 0.0)), ('d', door), ('w', wall_up_to(&builder, 3.0))];
    let scene = builder.scene(&[".w", ".d", ".w"], &legend);
    let coverage = check(&scene, &Camera::new(0.75, 1.5, 0.0).with_z(0.75));
    coverage.assert_each_shows(&[builder.wall], 1000);
    assert_eq!(coverage.showing(&[builder.jamb]), 0);
}

fn six_slabs_show_their_sides_tops_and_undersides() {
    let builder = LevelBuilder::of(|part, _| plain([part as u8 + 1; 3]));
    let [side, top, underside] = [4, 5, 6].map(|it| [it; 3]);
    let heights = [-1.75, -1.0, -0.25, 1.0, 1.75, 2.5].map(|bottom| [bottom, bottom + 0.125]);
    let shelves = slabs(&heights, builder.door);
    let shelves: Vec<_> = shelves
        .iter()
        .map(|it| it.with_floor(builder.jamb).with_ceiling(builder.pushwall))
        .collect();
    let ground = ground_at(&builder, -30.0);
    let shelves = ground.with_slabs(Slabs::new(&shelves).unwrap());
    let scene = builder.scene(&["......s"], &[('.', ground), ('s', shelves)]);
    let camera = Camera::new(0.5, 0.5, 0.0);
    check(&scene, &camera);
    let fog = [0; 3];
    let expected = [[fog, side, underside].repeat(3), [fog, top, side].repeat(3), vec![fog]];
    assert_eq!(colours_down(&scene, &camera), expected.concat());
}

fn a_wall_repeats_its_texture_at_each_whole_height() {
    // Red counts the quarters of the texture from its top.
    let quarters = Texture::from_fn(1, 4, |_, y| Texel::opaque([y as u8, 255, 0])).unwrap();
    let builder = LevelBuilder::of(|_, _| quarters.clone());
    let legend = [('.', ground_at(&builder, -2.3)), ('#', wall_up_to(&builder, 2.6))];
    let scene = builder.scene(&[".......#"], &legend);
    let settings = nearest(1, 1080);
    for eye_z in [-0.3, 0.0, 0.7] {
        let camera = Camera::new(0.5, 0.5, 0.0).with_z(eye_z);
        let frame = render(&scene, &camera, &settings);
        let lens = Lens::new(&camera, &settings);
        for quarter in -4..4 {
            let z = (f64::from(quarter) + 0.5) / 4.0;
            let y = lens.project(DVec3::new(7.0, 0.5, z)).y as u32;
            assert_eq!(frame.colour(0, y), [3 - (quarter & 3) as u8, 255, 0], "at a height of {z}");
        }
    }
}

fn doors_panes_and_pushwalls_stand_on_their_own_storey() {
    let mut builder = LevelBuilder::new();
    let grate = builder.add(cut_out([255; 3]));
    let upstairs = ground_at(&builder, 0.0).with_slabs(slabs(&[[1.0, 1.25]], builder.ceiling));
    let rows = ["....#...", "....?...", "....#..."];
    for (shape, texture) in [
        (Shape::Door(Axis::X), builder.door),
        (Shape::Pane(Axis::X), grate),
        (Shape::Pushwall, builder.pushwall),
    ] {
        for stands_upstairs in [false, true] {
            // On the ground it ends at the slab, and upstairs at its own height.
            let tile = (upstairs.with(shape, 3, texture).with_wall_height(height(2.625)))
                .with_base_height(stands_upstairs.then(|| height(1.25)));
            let legend = [('.', upstairs), ('#', wall_up_to(&builder, 3.0)), ('?', tile)];
            let mut scene = builder.scene(&rows, &legend);
            match shape {
                Shape::Door(_) => scene.set_door(0, 0.25),
                Shape::Pushwall => assert!(scene.set_pushwall(0, Face::West, 0.75)),
                _ => {}
            }
            for is_eye_upstairs in [false, true] {
                let floor_z = if is_eye_upstairs { 1.25 } else { 0.0 };
                let camera = Camera::new(1.25, 1.375, 4.0).with_floor_height(floor_z);
                let shown_px = check(&scene, &camera).showing(&[texture]);
                let is_right =
                    if is_eye_upstairs == stands_upstairs { shown_px > 100 } else { shown_px == 0 };
                assert!(is_right, "{shown_px} pixels of {shape:?} from {camera:?}");
            }
        }
    }
}

fn a_lift_carries_its_floor_and_its_sprites() {
    let mut builder = LevelBuilder::new();
    let [rider, hoverer] = [[255; 3], [255, 255, 0]].map(|ink| builder.add(plain(ink)));
    let lift = ground_at(&builder, -1.0).with_lift_height(Some(height(1.0)));
    let rows = [".....", "...LL", "...LL", "....."];
    let mut level = builder.level(&rows, &[('.', ground_at(&builder, 0.0)), ('L', lift)]);
    level.sprites = vec![
        Sprite::new(3.25, 1.5, rider).with_scale(0.5),
        Sprite::new(3.25, 2.5, hoverer).with_scale(0.5).with_z(Some(0.25)),
    ];
    let mut scene = Scene::new(level).unwrap();
    let camera = Camera::new(0.25, 2.0, 0.0);
    for (floor_z, expected) in
        [(-1.0, [false, true]), (0.0, [true, true]), (0.3, [true, true]), (1.0, [true, false])]
    {
        scene.set_lift(0, floor_z).unwrap();
        let coverage = check(&scene, &camera);
        assert_eq!(
            [rider, hoverer].map(|it| coverage.showing(&[it]) > 0),
            expected,
            "at {floor_z}"
        );
    }
}

fn a_sprite_is_hidden_by_a_bridge_only_where_that_is_nearer() {
    const SPRITE: Rgb = [255; 3];
    let mut builder = LevelBuilder::of(|part, _| plain([part as u8 + 1; 3]));
    let [fog, floor, bridge] = [0, 1, 5].map(|it| [it; 3]);
    let pole = builder.add(plain(SPRITE));
    let ground = ground_at(&builder, 0.0);
    let legend = [('.', ground), ('b', ground.with_slabs(slabs(&[[1.0, 1.25]], builder.jamb)))];
    // The bridge spans from x = 5 to 7, and the eye sees its side and its underside.
    for (x, z, scale, expected) in [
        (4.5, 0.0, 1.5, vec![fog, SPRITE, floor]),
        (6.0, 0.0, 1.75, vec![fog, SPRITE, bridge, SPRITE, floor]),
        (7.5, 0.0, 2.0, vec![fog, SPRITE, bridge, SPRITE, floor]),
        (6.0, 1.25, 0.5, vec![fog, SPRITE, bridge, fog, floor]),
        (6.5, 1.25, 0.125, vec![fog, bridge, fog, floor]),
    ] {
        let mut level = builder.level(&[".....bb.."], &legend);
        level.sprites.push(Sprite::new(x, 0.5, pole).with_scale(scale).with_z(Some(z)));
        let scene = Scene::new(level).unwrap();
        let camera = Camera::new(0.5, 0.5, 0.0);
        check(&scene, &camera);
        assert_eq!(colours_down(&scene, &camera), expected, "for a sprite at {x}, on {z}");
    }
}

fn a_solid_that_holds_the_eye_does_not_stop_its_rays() {
    let builder = LevelBuilder::new();
    let scene = Scene::new(yard(&builder)).unwrap();
    // The eye is in a step, the bridge, the porch's roof and the low wall.
    for (x, y, z) in [(7.5, 1.5, 0.375), (9.75, 2.5, 1.375), (1.5, 2.5, 1.125), (4.5, 2.5, 0.25)] {
        let camera = Camera::new(x, y, 5.0).with_z(z);
        check(&scene, &camera).assert_each_shows(&[builder.door], 500);
    }
    // The ground of the next cell is another solid, which does stop them.
    let coverage = check(&scene, &Camera::new(2.5, 2.5, 5.0).with_z(-2.0));
    assert_eq!(coverage.showing(&[builder.wall]), coverage.showing(&[]));
}

fn a_pick_names_the_surface_under_a_pixel() {
    let scene = Scene::new(yard(&LevelBuilder::new())).unwrap();
    let camera = yard_cameras()[0];
    let settings = nearest(1920, 1080);
    let mut setup = Setup::default();
    let plan = setup.plan(&scene, &camera, &settings, &[]);
    let lens = Lens::new(&camera, &settings);
    for (point, cell, side, number) in [
        ([1.875, 2.5, 1.0], [1, 2], Side::Ceiling, 0),
        ([2.5, 2.5, 0.0], [2, 2], Side::Floor, 0),
        ([4.0, 1.5, 0.25], [4, 1], Side::Wall(Face::West), 1),
        ([4.5, 3.5, 0.375], [4, 3], Side::Floor, 1),
        ([9.5, 0.5, 1.25], [9, 0], Side::Ceiling, 0),
        ([11.0, 3.5, 3.0], [11, 3], Side::Wall(Face::West), 7),
    ] {
        let point = DVec3::from(point);
        let pixel = lens.project(point).as_uvec2();
        let pick = plan.pick(pixel.x, pixel.y).unwrap();
        assert_eq!((pick.cell, pick.side, pick.number), (IVec2::from(cell), side, number));
        // Half a pixel covers this much of the top of the low wall, which is seen at a grazing angle.
        assert!(pick.point.distance(point) < 0.1, "{pick:?} is not at {point}");
    }
    let sky = lens.project(DVec3::new(11.0, 0.5, 3.0)).as_uvec2();
    for (x, y) in [(sky.x, sky.y), (1920, 700), (900, 1080), (u32::MAX, u32::MAX)] {
        assert_eq!(plan.pick(x, y), None, "at {x},{y}");
    }
}

fn a_column_hits_what_is_level_with_the_eye() {
    let scene = Scene::new(yard(&LevelBuilder::new())).unwrap();
    // A solid holds its bottom and not its top.
    for (z, expected) in [
        (0.25, Some((4, 3.5))),
        (0.375, Some((11, 10.5))),
        (1.25, Some((9, 8.5))),
        (1.5, Some((11, 10.5))),
        (3.5, None),
    ] {
        let camera = Camera::new(0.5, 2.5, 0.0).with_z(z);
        let hit = cast(&scene, &camera, &nearest(1, 1)).iter(&scene).next().unwrap();
        assert_eq!(hit.wall.map(|wall| (wall.cell.x, hit.depth)), expected, "at a height of {z}");
    }
}
