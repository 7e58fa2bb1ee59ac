//! Fog, the sky, the filters, the debug views and the map, in a level with heights.

use std::collections::BTreeMap;

use gridcast::render::{Filter, Layout, Setup, Shading, Side};
use gridcast::world::{Camera, Rgb, Scene, Texture};
use libtest_mimic::Trial;

use super::{yard, yard_cameras};
use crate::features::filters::{fine_checks, rms_error};
use crate::features::{check_with_geometry, thumbnail};
use crate::harness::assert_checked;
use crate::oracle::picture::assert_matches_oracle;
use crate::pictures::assert_golden;
use crate::support::{LevelBuilder, checks, letter, nearest, pixels_of, plain, render};

pub fn trials() -> Vec<Trial> {
    trials![
        fog_and_the_view_distance_lie_on_every_surface,
        the_sky_shows_through_every_opening,
        mip_and_smooth_cut_the_error_of_nearest,
        smooth_shades_edges_by_how_much_of_a_pixel_they_cover,
        flat_shading_shows_the_mean_of_each_texture,
        the_depth_view_shows_the_depth_of_each_pixel,
        the_steps_view_counts_the_grid_lines_to_each_face,
        the_map_is_a_section_at_the_height_of_the_eye,
    ]
}

fn fog_and_the_view_distance_lie_on_every_surface() {
    let builder = LevelBuilder::new();
    let mut level = yard(&builder);
    level.atmosphere =
        level.atmosphere.with_fog_colour([170, 190, 230]).with_fog_distance(Some(20.0));
    let scene = Scene::new(level).unwrap();
    for camera in yard_cameras() {
        for view_distance in [None, Some(9.0), Some(3.75)] {
            let settings = nearest(160, 90).with_view_distance(view_distance);
            check_with_geometry(&scene, &camera, &settings);
        }
    }
}

fn the_sky_shows_through_every_opening() {
    let mut builder = LevelBuilder::new();
    let sky = builder.add(letter([120, 170, 250]));
    let mut level = yard(&builder);
    level.atmosphere.sky = Some(sky);
    let scene = Scene::new(level).unwrap();
    for camera in yard_cameras() {
        check_with_geometry(&scene, &camera, &nearest(240, 135)).assert_each_shows(&[sky], 1000);
    }
    assert_golden("heights", &render(&scene, &yard_cameras()[1], &thumbnail()));
}

fn mip_and_smooth_cut_the_error_of_nearest() {
    let scene = Scene::new(yard(&LevelBuilder::of(|_, _| fine_checks()))).unwrap();
    for camera in yard_cameras() {
        let supersampled = render(&scene, &camera, &nearest(640, 360));
        let [point, mip, smooth] = [Filter::Nearest, Filter::Mip, Filter::Smooth].map(|filter| {
            rms_error(
                &render(&scene, &camera, &nearest(160, 90).with_filter(filter)),
                &supersampled,
            )
        });
        println!("nearest {point:.1} RMS, mip {mip:.1} and smooth {smooth:.1}");
        assert!(mip < point && smooth <= 0.5 * point, "{point}, {mip} and {smooth}");
    }
}

fn smooth_shades_edges_by_how_much_of_a_pixel_they_cover() {
    let builder = LevelBuilder::of(|part, _| plain([40 * (part as u8 + 1); 3]));
    let scene = Scene::new(yard(&builder)).unwrap();
    for camera in yard_cameras() {
        let supersampled = render(&scene, &camera, &nearest(1280, 720));
        let [point, smooth] = [Filter::Nearest, Filter::Smooth].map(|filter| {
            rms_error(
                &render(&scene, &camera, &nearest(320, 180).with_filter(filter)),
                &supersampled,
            )
        });
        assert!(smooth <= 0.5 * point, "{smooth} against {point}");
    }
}

fn flat_shading_shows_the_mean_of_each_texture() {
    // Multiples of four make the mean of the checks exact.
    let scene_with = |texture: fn(Rgb) -> Texture| {
        let builder = LevelBuilder::of(|_, colour| texture(colour.map(|it| it & !3)));
        let mut level = yard(&builder);
        level.atmosphere.side_shade = 0.75;
        Scene::new(level).unwrap()
    };
    let scene = scene_with(|colour| checks(2, colour));
    let means = scene_with(|colour| plain(colour.map(|it| it / 4 * 3)));
    let settings = nearest(160, 90).with_shading(Shading::Flat);
    for camera in yard_cameras() {
        assert_matches_oracle(&render(&scene, &camera, &settings), &means, &camera, &settings);
    }
}

fn the_depth_view_shows_the_depth_of_each_pixel() {
    let scene = Scene::new(yard(&LevelBuilder::new())).unwrap();
    let settings = nearest(160, 90).with_shading(Shading::Depth);
    for camera in yard_cameras() {
        let frame = render(&scene, &camera, &settings);
        let depths = Setup::default().plan(&scene, &camera, &settings, &[]).depths();
        assert_checked(depths.iter().filter(|it| it.is_finite()).count(), 4000, "depths");
        for ((x, y), depth) in pixels_of(settings.size).zip(depths) {
            let grey = 255.0 * 4.0 / (4.0 + depth);
            let is_near = |channel: u8| (f32::from(channel) - grey).abs() <= 1.01;
            assert!(frame.colour(x, y).into_iter().all(is_near), "at {x},{y}, depth {depth}");
        }
    }
}

fn the_steps_view_counts_the_grid_lines_to_each_face() {
    let scene = Scene::new(yard(&LevelBuilder::new())).unwrap();
    let camera = yard_cameras()[1];
    let settings = nearest(120, 68).with_shading(Shading::Steps);
    let frame = render(&scene, &camera, &settings);
    let mut setup = Setup::default();
    let plan = setup.plan(&scene, &camera, &settings, &[]);
    let mut colours = BTreeMap::new();
    for (x, y) in pixels_of(settings.size) {
        if let Some(pick) = plan.pick(x, y).filter(|pick| matches!(pick.side, Side::Wall(_))) {
            let lines = (pick.cell - camera.position.as_ivec2()).abs().element_sum();
            assert_eq!(*colours.entry(lines).or_insert(frame.colour(x, y)), frame.colour(x, y));
        }
    }
    assert_checked(colours.len(), 5, "counts of steps");
    assert!(colours.values().is_sorted_by(|few, more| few[0] < more[0] && few[2] > more[2]));
}

fn the_map_is_a_section_at_the_height_of_the_eye() {
    const COLOURS: [Rgb; 6] =
        [[0, 240, 0], [9; 3], [240, 0, 0], [0, 0, 240], [240, 0, 240], [0, 240, 240]];
    let [floor, _, wall, tower, bridge, wall_top] = COLOURS;
    let scene = Scene::new(yard(&LevelBuilder::of(|part, _| plain(COLOURS[part])))).unwrap();
    // The map and a border of half a cell fill the frame, at 8 pixels to a cell.
    let settings = nearest(112, 56).with_layout(Layout::Map);
    let colours_at = |eye_z, cells: [[u32; 2]; 3]| {
        // The camera looks off the map, so that its rays tint none of the cells.
        let frame = render(&scene, &Camera::new(0.5, 0.5, 180.0).with_z(eye_z), &settings);
        cells.map(|[x, y]| frame.colour(8 * x + 8, 8 * y + 8))
    };
    let is_dimmed =
        |seen: Rgb, own: Rgb| seen != own && seen.map(|it| it > 0) == own.map(|it| it > 0);
    let solids = [[4, 2], [9, 2], [11, 2]];
    let [low, middle, high] = [0.25, 1.375, 2.0].map(|eye_z| colours_at(eye_z, solids));
    assert!(low[0] == wall && is_dimmed(low[1], floor), "{low:?}");
    assert!(is_dimmed(middle[0], wall_top) && middle[1] == bridge, "{middle:?}");
    assert!(is_dimmed(high[1], bridge), "{high:?}");
    assert_eq!([low[2], middle[2], high[2]], [tower; 3]);

    // The higher a floor lies, the brighter it is.
    let [pit, ground, step] = colours_at(0.75, [[7, 4], [6, 3], [7, 1]]).map(|colour| colour[1]);
    assert!(pit < ground && ground < step, "{pit}, {ground} and {step}");
}
