//! Flat shading, the debug views, the map and the overlay.

use std::collections::BTreeMap;

use gridcast::glam::{DVec2, IVec2, UVec2};
use gridcast::render::{Frame, Layout, Picture, Setup, Shading, reference};
use gridcast::world::{Camera, Rgb, Scene, Sprite, Texel, Texture};
use libtest_mimic::Trial;

use super::thumbnail;
use crate::harness::assert_checked;
use crate::oracle::lens::{Lens, centre_of};
use crate::oracle::picture::{Tracer, assert_matches_oracle, solids_of};
use crate::oracle::ray::Ray;
use crate::pictures::assert_golden;
use crate::support::{
    LevelBuilder, cast, checks, cut_out, is_ink, nearest, pixels_of, plain, render,
};

const YARD: &[&str] =
    &["#########", "#.......#", "#....#..#", "#.......#", "#..b....#", "#########"];

pub fn trials() -> Vec<Trial> {
    trials![
        flat_shading_has_one_colour_for_each_texture_and_side,
        the_depth_view_is_half_as_bright_at_four_cells,
        the_steps_view_counts_grid_lines,
        the_map_shows_walls_the_camera_and_what_it_sees,
        the_split_view_is_the_scene_beside_the_map,
        the_overlay_lies_over_everything_in_order,
    ]
}

/// Returns a scene and a camera in it. Its textures are checks, or else the mean colour of those
/// checks, which is three quarters of their lighter colour.
fn yard(is_checked: bool) -> (Scene, Camera) {
    let texture = |colour: Rgb| {
        // Multiples of four make the mean exact.
        let colour = colour.map(|it| it & !3);
        if is_checked { checks(2, colour) } else { plain(colour.map(|it| it / 4 * 3)) }
    };
    let builder = LevelBuilder::of(|_, colour| texture(colour));
    let mut level = builder
        .level(YARD, &[('b', builder.tile('#').with_faces([builder.door; 4]).with_number(2))]);
    level.atmosphere.side_shade = 0.75;
    (Scene::new(level).unwrap(), Camera::new(1.4, 2.3, 17.0))
}

fn flat_shading_has_one_colour_for_each_texture_and_side() {
    let (scene, camera) = yard(true);
    let (means, _) = yard(false);
    let settings = nearest(240, 135).with_shading(Shading::Flat);
    let frame = render(&scene, &camera, &settings);
    assert_matches_oracle(&frame, &means, &camera, &settings);
    let mut colours = frame.pixels().to_vec();
    colours.sort_unstable();
    colours.dedup();
    assert_eq!(colours.len(), 2 + 2 * 2, "a floor, a ceiling, and two sides of two walls");
    assert_golden("flat", &render(&scene, &camera, &thumbnail().with_shading(Shading::Flat)));
}

fn the_depth_view_is_half_as_bright_at_four_cells() {
    let (scene, camera) = yard(true);
    let settings = nearest(240, 135).with_shading(Shading::Depth);
    let frame = render(&scene, &camera, &settings);
    let solids = solids_of(&scene);
    let tracer = Tracer::new(&scene, &solids, &camera, &settings);
    for (x, y) in pixels_of(settings.size) {
        let depth = tracer.nearest_opaque_hit(centre_of(x, y)).unwrap().depth;
        let grey = 255.0 * 4.0 / (4.0 + depth);
        let is_near = |channel: u8| (f64::from(channel) - grey).abs() <= 1.01;
        assert!(frame.colour(x, y).into_iter().all(is_near), "at {x},{y}, depth {depth}");
    }
    assert_golden("depth", &render(&scene, &camera, &thumbnail().with_shading(Shading::Depth)));
}

fn the_steps_view_counts_grid_lines() {
    let (scene, camera) = yard(true);
    let settings = nearest(240, 135).with_shading(Shading::Steps);
    let frame = render(&scene, &camera, &settings);
    let mut colours = BTreeMap::new();
    for (x, hit) in (0..).zip(cast(&scene, &camera, &settings).iter(&scene)) {
        let lines = (hit.wall.unwrap().cell - camera.position.as_ivec2()).abs().element_sum();
        assert_eq!(hit.steps, lines as u32);
        assert_eq!(*colours.entry(lines).or_insert(frame.colour(x, 67)), frame.colour(x, 67));
    }
    assert_checked(colours.len(), 6, "counts of steps");
    assert!(colours.values().is_sorted_by(|few, more| few[0] < more[0] && few[2] > more[2]));
    assert_golden("steps", &render(&scene, &camera, &thumbnail().with_shading(Shading::Steps)));
}

fn the_map_shows_walls_the_camera_and_what_it_sees() {
    let (scene, camera) = yard(false);
    // The map and a border of half a cell fill the frame, at 32 pixels to a cell.
    let settings = nearest(320, 224).with_layout(Layout::Map).with_fov_deg(Some(70.0));
    let frame = render(&scene, &camera, &settings);
    let lens = Lens::new(&camera, &settings);
    let level = scene.level();
    let walls: Vec<[i32; 2]> =
        level.cells().filter(|it| it.1.shape.is_solid()).map(|it| it.0.into()).collect();
    let is_seen = |point: DVec2| {
        let offset = point - camera.position;
        let ray =
            Ray::of_column(camera.position.into(), offset.to_angle().to_degrees(), 90.0, 0, 1);
        lens.forward.angle_to(offset).abs() < 35f64.to_radians()
            && ray.first_hit(&walls).unwrap().depth_cells > offset.length()
    };
    let unseen_floor = frame.colour(16 + 40, 16 + 4 * 32 + 24);
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for (x, y) in pixels_of(settings.size) {
        let point = centre_of(x, y) / 32.0 - 0.5;
        let colour = frame.colour(x, y);
        let Some(tile) = level.tile(point.floor().as_ivec2()) else { continue };
        let around = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|it| point + it * 0.06);
        let is_clear_of_edges =
            around.iter().all(|it| level.tile(it.floor().as_ivec2()) == Some(tile));
        let from_camera = point.distance(camera.position);
        let (kind, is_right) = if tile.shape.is_solid() && is_clear_of_edges {
            let own = level.atlas[tile.faces[0]].pictures().next().unwrap()[0];
            ("wall", Texel::opaque(colour) == own)
        } else if from_camera < 0.2 {
            ("camera", colour == [255; 3])
        } else if from_camera < 0.3 || !is_clear_of_edges {
            continue;
        } else if around.into_iter().all(is_seen) {
            ("seen floor", colour[0] > unseen_floor[0] + 30)
        } else if !around.into_iter().any(is_seen) {
            ("unseen floor", colour == unseen_floor)
        } else {
            continue;
        };
        assert!(is_right, "{colour:?} at {point} is not the colour of the {kind}");
        *counts.entry(kind).or_default() += 1;
    }
    for kind in ["wall", "camera", "seen floor", "unseen floor"] {
        assert_checked(counts[kind], 100, &format!("pixels of the {kind}"));
    }
    assert_golden("map", &render(&scene, &camera, &thumbnail().with_layout(Layout::Map)));
}

fn the_split_view_is_the_scene_beside_the_map() {
    let (scene, camera) = yard(true);
    let draw = |width, layout| render(&scene, &camera, &nearest(width, 45).with_layout(layout));
    let split = draw(120, Layout::Split);
    let left = draw(60, Layout::Scene);
    let right = draw(60, Layout::Map);
    for (x, y) in pixels_of(left.size()) {
        assert_eq!(
            [split.colour(x, y), split.colour(60 + x, y)],
            [left.colour(x, y), right.colour(x, y)]
        );
    }
    assert_golden("split", &split);
}

fn the_overlay_lies_over_everything_in_order() {
    let mut builder = LevelBuilder::new();
    let letter = builder.add(cut_out([255, 255, 0]));
    let near = builder.add(cut_out([255, 0, 255]));
    let panel = builder
        .add(Texture::from_sheet(2, 1, 2, 1, |x, _| Texel::opaque([0, 0, 200 * x as u8])).unwrap());
    let mut level = builder.level(YARD, &[('b', builder.ground())]);
    level.sprites.push(Sprite::new(2.2, 2.3, near));
    level.atmosphere.fog_distance = Some(9.0);
    let scene = Scene::new(level).unwrap();
    let camera = Camera::new(1.4, 2.3, 0.0);
    let picture = |texture, corner: [i32; 2], size: [u32; 2]| {
        Picture::new(corner.into(), size.into(), texture)
    };
    // Each picture is listed with the colour that its opaque texels should show.
    let overlay = [
        (picture(panel, [25, 20], [30, 40]).with_frame(1), [0, 0, 200]),
        (picture(letter, [30, 10], [15, 28]), [255, 255, 0]),
        (picture(letter, [-8, -5], [25, 21]).with_fill(Some([0, 255, 0])), [0, 255, 0]),
        (picture(letter, [76, 30], [5, 7]), [255, 255, 0]),
        (picture(letter, [90, 0], [5, 7]), [0; 3]),
        (picture(panel, [5, 5], [0, 9]), [0; 3]),
    ];
    let covers = |picture: &Picture, pixel: IVec2| {
        let within = (pixel - picture.corner).as_uvec2();
        within.cmplt(picture.size).all() && {
            let texel = within * UVec2::new(5, 7) / picture.size;
            picture.texture == panel || is_ink(texel.x, texel.y)
        }
    };
    for layout in [Layout::Map, Layout::Split, Layout::Scene] {
        let settings = thumbnail().with_layout(layout);
        let mut frame = Frame::default();
        reference::render(
            &Setup::default().plan(&scene, &camera, &settings, &overlay.map(|it| it.0)),
            &mut frame,
        );
        let bare = render(&scene, &camera, &settings);
        for (x, y) in pixels_of(settings.size) {
            let top = overlay.iter().rfind(|(it, _)| covers(it, UVec2::new(x, y).as_ivec2()));
            assert_eq!(
                frame.colour(x, y),
                top.map_or(bare.colour(x, y), |it| it.1),
                "at {x},{y} of {layout}"
            );
        }
        if layout == Layout::Scene {
            assert_golden("overlay", &frame);
        }
    }
}
