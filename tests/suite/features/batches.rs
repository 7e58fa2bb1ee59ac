//! The depths and ids of a batch, and the rays of a scan all around, against the geometry.

use std::collections::BTreeMap;

use fastrand::Rng;
use gridcast::glam::DVec2;
use gridcast::render::{
    self, Backend, Batch, BatchError, Depths, Layout, Lighting, PixelId, Planes, Scan, reference,
};
use gridcast::world::{Axis, Camera, Face, Light, Scene, Shape, Sprite, Texture};
use libtest_mimic::Trial;

use crate::harness::assert_checked;
use crate::oracle::lens::centre_of;
use crate::oracle::picture::{Side, Surface, Tracer, points_around, solids_of, texel_of};
use crate::support::{
    LevelBuilder, ROOM, between, cut_out, draw_batch, height, nearest, pixels_of, with_alpha,
};

pub fn trials() -> Vec<Trial> {
    trials![
        ids_and_depths_are_those_of_the_nearest_surface_that_is_half_opaque,
        a_scan_all_around_measures_along_each_ray,
        a_batch_refuses_what_it_cannot_draw,
    ]
}

/// A room with a door, a grate, a hole in its ceiling, a gap in its wall and sprites that have
/// contact shadows. With heights, it has a step too.
fn furnished_room(has_heights: bool) -> Scene {
    let mut builder = LevelBuilder::new();
    let figure = builder.add(cut_out([200, 30, 30]));
    let [mist, smoke] = [120, 136].map(|it| builder.add(Texture::plain(with_alpha([9; 3], it))));
    let ground = builder.ground();
    let legend = [
        ('=', ground.with(Shape::Pane(Axis::Y), 3, figure)),
        ('o', ground.with_ceiling(None)),
        ('s', ground.with_floor_height(height(if has_heights { 0.25 } else { 0.0 }))),
    ];
    let rows =
        ["#########", "#..s....#", "#..s.oo..", "#=#..oo.#", "#...#X#.#", "#.......#", "#########"];
    let mut level = builder.level(&rows, &legend);
    for (x, y, texture) in
        [(2.5, 1.5, figure), (6.2, 2.5, mist), (4.5, 5.4, smoke), (7.4, 4.5, figure)]
    {
        level.sprites.push(Sprite::new(x, y, texture).with_scale(0.7));
    }
    level.lights.push(Light::new(4.5, 2.5, [255; 3]));
    let mut scene = Scene::new(level).unwrap();
    scene.set_door(0, 0.3);
    scene
}

/// What the oracle finds along the ray through a point of the picture, and how deep.
fn traced(tracer: &Tracer, at_px: DVec2) -> Option<(PixelId, f64)> {
    let hit = tracer.trace(at_px).into_iter().find(|hit| texel_of(tracer, hit)[3] >= 128)?;
    let id = match hit.surface {
        Surface::Solid(solid, side) => {
            let side = match side {
                Side::Top => render::Side::Floor,
                Side::Bottom => render::Side::Ceiling,
                upright => render::Side::Wall(Face::ALL[upright as usize]),
            };
            PixelId::Cell(solid.bounds.min.truncate().floor().as_ivec2(), side)
        }
        Surface::Sprite(quad) => {
            let middle = (quad.bounds().min + quad.bounds().max).truncate() / 2.0;
            let mut sprites = tracer.scene.level().sprites.iter();
            PixelId::Sprite(sprites.position(|it| it.position.distance(middle) < 1e-6).unwrap())
        }
    };
    Some((id, hit.depth))
}

fn ids_and_depths_are_those_of_the_nearest_surface_that_is_half_opaque() {
    let mut rng = Rng::with_seed(8);
    let scenes = [false, true].map(furnished_room);
    let settings = nearest(48, 36);
    let cameras = Vec::from_iter((0..60).map(|index| {
        let (x, y) = (
            between(&mut rng, 1.1, 7.9),
            [1.5, 2.5, 5.5][index % 3] + between(&mut rng, -0.4, 0.4),
        );
        let camera = Camera::new(x, y, between(&mut rng, 0.0, 360.0));
        (index % 2, camera.with_pitch_deg(between(&mut rng, -20.0, 20.0)))
    }));
    let mut batch = Batch::new(settings).unwrap();
    let pictures = draw_batch(&mut batch, &mut Backend::Reference, &scenes.each_ref(), &cameras);

    let mut checked_by_kind = BTreeMap::new();
    let mut pixels = pictures.ids.iter().zip(&pictures.depth);
    for (scene, camera) in cameras {
        let solids = solids_of(&scenes[scene]);
        let tracer = Tracer::new(&scenes[scene], &solids, &camera, &settings);
        for ((x, y), (&id, &depth)) in pixels_of(settings.size).zip(&mut pixels) {
            let around =
                Vec::from_iter(points_around(centre_of(x, y)).map(|it| traced(&tracer, it)));
            let same = around.iter().filter(|it| it.map(|(id, _)| id) == PixelId::decode(id));
            let depths =
                Vec::from_iter(same.map(|it| it.map_or(f64::INFINITY, |(_, depth)| depth)));
            let nearest = depths.iter().copied().fold(f64::INFINITY, f64::min);
            let farthest = depths.iter().copied().fold(0.0, f64::max);
            // At an edge, the rays of one surface cover only a part of the margin.
            let slack = if depths.len() == around.len() { 1e-4 } else { 1e-2 };
            assert!(
                (nearest * (1.0 - slack) - 1e-4..=farthest * (1.0 + slack) + 1e-4)
                    .contains(&depth.into()),
                "pixel {x},{y} is {:?} at {depth}, and should be among {around:?}, from {camera:?}",
                PixelId::decode(id)
            );
            *checked_by_kind.entry(id >> 24).or_insert(0) += 1;
        }
    }
    for kind in 0..=7 {
        assert_checked(checked_by_kind[&kind], 500, &format!("pixels of kind {kind}"));
    }
}

fn a_scan_all_around_measures_along_each_ray() {
    let scene = LevelBuilder::new().scene(ROOM, &[]);
    let cameras = [Camera::new(2.25, 3.5, 0.0), Camera::new(6.1, 1.7, 217.3)];
    let mut depths = Depths::default();
    reference::scan(&Scan::around(&scene, &cameras, 360).unwrap(), &mut depths);
    for (index, camera) in cameras.iter().enumerate() {
        assert_eq!(depths.of(index).len(), 360);
        for (ray, depth) in depths.of(index).enumerate() {
            let direction = DVec2::from_angle((camera.angle_deg + ray as f64).to_radians());
            let walls =
                DVec2::select(direction.cmplt(DVec2::ZERO), DVec2::ONE, DVec2::new(8.0, 6.0));
            let expected = ((walls - camera.position) / direction).abs().min_element();
            assert!(
                (depth.unwrap() - expected).abs() < 1e-4,
                "ray {ray}: {depth:?}, not {expected}"
            );
        }
    }
}

fn a_batch_refuses_what_it_cannot_draw() {
    let settings = nearest(4, 2);
    for wrong in [settings.with_layout(Layout::Split), settings.with_lighting(Lighting::Traced)] {
        assert_eq!(Batch::new(wrong).unwrap_err(), BatchError::Settings);
    }
    let scene = LevelBuilder::new().scene(ROOM, &[]);
    let mut batch = Batch::new(settings).unwrap();
    let mut draw = |scene_index: usize, length: usize| {
        let cameras = [(0, Camera::new(2.0, 2.0, 0.0)), (scene_index, Camera::new(2.0, 2.0, 0.0))];
        let mut ids = vec![0; length];
        let planes = Planes::default().with_ids(&mut ids);
        let drawn =
            pollster::block_on(batch.draw(&mut Backend::Reference, &[&scene], &cameras, planes));
        drawn.map_err(|error| error.to_string())
    };
    assert_eq!(draw(0, 16), Ok(()));
    assert_eq!(draw(1, 16).unwrap_err(), "camera 1 is in scene 1, but the number of scenes is 1");
    assert_eq!(draw(0, 15).unwrap_err(), "the plane of ids has 15 items, and the pictures take 16");
}
