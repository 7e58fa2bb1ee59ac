//! The faults that raycasters are known for, each against an answer from plain geometry.

use gridcast::glam::DVec3;
use gridcast::render::ColumnHit;
use gridcast::world::{Camera, Face, Rgb, Scene, Texel, Texture};
use libtest_mimic::Trial;

use crate::harness::assert_checked;
use crate::oracle::lens::Lens;
use crate::oracle::picture::assert_matches_oracle;
use crate::support::{
    HAIR, LevelBuilder, ROOM, cast, darker, hall, is_ink, letter, nearest, pixels_of, plain, render,
};

const FLOOR: Rgb = [0, 255, 0];
const CEILING: Rgb = [0, 0, 255];
const WALL: Rgb = [255, 0, 0];

pub fn trials() -> Vec<Trial> {
    trials![
        no_ray_slips_between_diagonal_walls,
        rays_run_along_each_axis,
        a_camera_on_a_grid_line_belongs_to_the_cell_after_it,
        a_camera_that_touches_a_wall_sees_only_that_wall,
        a_camera_inside_a_wall_sees_out_of_it,
        a_wall_seen_head_on_is_a_square_at_one_depth,
        a_top_edge_is_straight_at_110_degrees,
        floor_tiles_meet_wall_corners,
        no_gap_opens_between_the_floor_and_a_far_wall,
        a_letter_is_upright_on_all_four_faces,
        maps_need_not_be_square,
        a_ray_that_leaves_the_map_hits_nothing,
    ]
}

fn three_colours() -> LevelBuilder {
    LevelBuilder::of(|part, _| plain([FLOOR, CEILING, WALL][part.min(2)]))
}

fn middle_ray(scene: &Scene, x: f64, y: f64, angle_deg: f64) -> ColumnHit {
    cast(scene, &Camera::new(x, y, angle_deg), &nearest(1, 1)).iter(scene).next().unwrap()
}

fn end_of(hit: ColumnHit) -> ([i32; 2], Face, f64) {
    let wall = hit.wall.expect("the ray hit nothing");
    (wall.cell.into(), wall.face, hit.depth)
}

fn no_ray_slips_between_diagonal_walls() {
    let scene = LevelBuilder::new().scene(&[".#.", "#.#", ".#."], &[]);
    let south = ([1, 2], Face::North);
    let north = ([1, 0], Face::South);
    for (angle_deg, end) in [(45.0, south), (135.0, south), (225.0, north), (315.0, north)] {
        let (cell, face, depth) = end_of(middle_ray(&scene, 1.5, 1.5, angle_deg));
        assert_eq!((cell, face), end, "at {angle_deg} degrees");
        assert!((depth - 0.5f64.sqrt()).abs() < 2.0 / 65536.0);
    }
}

fn rays_run_along_each_axis() {
    let scene = LevelBuilder::new().scene(ROOM, &[]);
    let ends =
        [0.0, 90.0, 180.0, 270.0, -90.0, 360.0].map(|it| end_of(middle_ray(&scene, 2.25, 3.5, it)));
    let east = ([8, 3], Face::West, 5.75);
    let north = ([2, 0], Face::South, 2.5);
    assert_eq!(
        ends,
        [east, ([2, 6], Face::North, 2.5), ([0, 3], Face::East, 1.25), north, north, east]
    );
}

fn a_camera_on_a_grid_line_belongs_to_the_cell_after_it() {
    let scene = LevelBuilder::new().scene(ROOM, &[]);
    let ends = [0.0, 90.0, 180.0, 270.0].map(|it| end_of(middle_ray(&scene, 3.0, 2.0, it)));
    let expected = [
        ([8, 2], Face::West, 5.0),
        ([3, 6], Face::North, 4.0),
        ([0, 2], Face::East, 2.0),
        ([3, 0], Face::South, 1.0),
    ];
    assert_eq!(ends, expected);
}

fn a_camera_that_touches_a_wall_sees_only_that_wall() {
    let scene = three_colours().scene(ROOM, &[]);
    assert_eq!(end_of(middle_ray(&scene, 1.0, 2.5, 180.0)), ([0, 2], Face::East, 0.0));
    for (x, y, angle_deg) in
        [(1.0, 2.5, 180.0), (2.5, 1.0, 270.0), (1.0, 1.0, 225.0), (8.0 - HAIR, 2.5, 0.0)]
    {
        for settings in [nearest(64, 36), nearest(3, 4320)] {
            let frame = render(&scene, &Camera::new(x, y, angle_deg), &settings);
            assert!(
                pixels_of(settings.size).all(|(x, y)| frame.colour(x, y) == WALL),
                "at {x},{y}"
            );
        }
    }
}

fn a_camera_inside_a_wall_sees_out_of_it() {
    let scene = LevelBuilder::new().scene(ROOM, &[]);
    assert_eq!(end_of(middle_ray(&scene, 0.5, 2.5, 0.0)), ([8, 2], Face::West, 7.5));
    assert_eq!(end_of(middle_ray(&scene, 0.5, 2.5, 90.0)), ([0, 3], Face::North, 0.5));
    let camera = Camera::new(0.4, 2.6, 20.0);
    let settings = nearest(160, 90);
    assert_matches_oracle(&render(&scene, &camera, &settings), &scene, &camera, &settings);
}

fn a_wall_seen_head_on_is_a_square_at_one_depth() {
    let scene = three_colours().field([5, 5], &[[4, 2]]);
    let camera = Camera::new(2.0, 2.5, 0.0);
    let settings = nearest(320, 180);
    // At 90 degrees a cell at depth 2 is a quarter of the frame's width.
    let frame = render(&scene, &camera, &settings);
    for (x, y) in pixels_of(settings.size) {
        let is_wall = (120..200).contains(&x) && (50..130).contains(&y);
        assert_eq!(frame.colour(x, y) == WALL, is_wall, "at {x},{y}");
    }
    let hits = cast(&scene, &camera, &settings);
    let depths: Vec<f64> =
        hits.iter(&scene).filter(|it| it.wall.is_some()).map(|it| it.depth).collect();
    assert_eq!(depths, [2.0; 80]);
}

fn a_top_edge_is_straight_at_110_degrees() {
    let scene = three_colours().scene(&hall(64), &[]);
    let settings = nearest(1920, 1080).with_fov_deg(Some(110.0));
    for angle_deg in [0.0, 20.0] {
        let camera = Camera::new(61.0, 32.0, angle_deg);
        let frame = render(&scene, &camera, &settings);
        let lens = Lens::new(&camera, &settings);
        let [left, right] = [31.0, 35.0].map(|y| lens.project(DVec3::new(63.0, y, 1.0)));
        for x in 0..1920 {
            let top = (0..1080).find(|&y| frame.colour(x, y) == WALL).unwrap();
            let line_px = left.lerp(right, (f64::from(x) + 0.5 - left.x) / (right.x - left.x)).y;
            assert!((f64::from(top) - line_px).abs() <= 0.51, "column {x}: {top}, not {line_px}");
        }
    }
}

fn floor_tiles_meet_wall_corners() {
    // Red tells the halves of a cell apart along the wall, and green tells floor from wall.
    let half = |part: u32, green| Texel::opaque([255 * part as u8, green, 0]);
    let builder = LevelBuilder::of(|part, _| match part {
        0 => Texture::from_fn(1, 2, |_, y| half(y, 255)).unwrap(),
        _ => Texture::from_fn(2, 1, |x, _| half(x, 0)).unwrap(),
    });
    let scene = builder.scene(&hall(16), &[]);
    let camera = Camera::new(12.3, 6.2, 15.0);
    let frame = render(&scene, &camera, &nearest(1280, 720));
    let feet: Vec<[u8; 2]> = (0..1280)
        .map(|x| (x, (360..720).find(|&y| frame.colour(x, y)[1] == 255).unwrap()))
        .map(|(x, y)| [frame.colour(x, y - 1)[0], frame.colour(x, y)[0]])
        .collect();
    let seams = |side: usize| -> Vec<usize> {
        (1..feet.len()).filter(|&x| feet[x - 1][side] != feet[x][side]).collect()
    };
    let wall_seams = seams(0);
    let floor_seams = seams(1);
    assert_checked(wall_seams.len(), 10, "seams");
    assert_eq!(wall_seams.len(), floor_seams.len());
    // The floor's first row lies up to a pixel below the foot, so its seams lean a little aside.
    let lens = Lens::new(&camera, &nearest(1280, 720));
    let vanishing_px = lens.project(DVec3::new(1e9, camera.position.y, 0.0));
    for (wall_x, floor_x) in wall_seams.into_iter().zip(floor_seams) {
        let direction = lens.direction(wall_x as f64);
        let foot = camera.position + direction * (15.0 - camera.position.x) / direction.x;
        let lean = lens.project(foot.extend(0.0)) - vanishing_px;
        let most_px = 1.0 + (lean.x / lean.y).abs();
        assert!(wall_x.abs_diff(floor_x) as f64 <= most_px, "columns {wall_x} and {floor_x}");
    }
}

fn no_gap_opens_between_the_floor_and_a_far_wall() {
    let mut checked = 0;
    for side in [8, 100, 1500] {
        let scene = three_colours().scene(&hall(side), &[]);
        for (height, pitch_deg) in [(90, 0.0), (91, 0.0), (91, 7.3), (4320, -3.1)] {
            let camera = Camera::new(1.7, 2.2, 38.0).with_pitch_deg(pitch_deg);
            let frame = render(&scene, &camera, &nearest(48, height));
            for x in 0..48 {
                let mut runs: Vec<Rgb> = (0..height).map(|y| frame.colour(x, y)).collect();
                runs.dedup();
                // A wall may be too far away to cover the centre of any pixel.
                let is_whole =
                    runs == [CEILING, WALL, FLOOR] || (side > 8 && runs == [CEILING, FLOOR]);
                assert!(is_whole, "column {x} in a hall of {side}: {runs:?}");
                checked += usize::from(runs.len() == 3);
            }
        }
    }
    assert_checked(checked, 300, "columns with a wall");
}

fn a_letter_is_upright_on_all_four_faces() {
    let scene = LevelBuilder::of(|_, _| letter(WALL)).field([3, 3], &[[1, 1]]);
    // From half a cell at 90 degrees, the face fills a square frame.
    let settings = nearest(35, 35).with_fov_deg(Some(90.0));
    for (x, y, angle_deg) in
        [(0.5, 1.5, 0.0), (1.5, 0.5, 90.0), (2.5, 1.5, 180.0), (1.5, 2.5, 270.0)]
    {
        let frame = render(&scene, &Camera::new(x, y, angle_deg), &settings);
        for (x, y) in pixels_of(settings.size) {
            let expected = if is_ink(x / 7, y / 5) { darker(WALL) } else { WALL };
            assert_eq!(frame.colour(x, y), expected, "at {x},{y}, facing {angle_deg}");
        }
    }
}

fn maps_need_not_be_square() {
    let builder = LevelBuilder::new();
    let wide = builder.scene(&["#######", "#.....#", "#######"], &[]);
    let tall = builder.scene(&["###", "#.#", "#.#", "#.#", "#.#", "#.#", "###"], &[]);
    assert_eq!(end_of(middle_ray(&wide, 1.5, 1.5, 0.0)), ([6, 1], Face::West, 4.5));
    assert_eq!(end_of(middle_ray(&wide, 5.5, 1.5, 90.0)), ([5, 2], Face::North, 0.5));
    assert_eq!(end_of(middle_ray(&tall, 1.5, 1.5, 90.0)), ([1, 6], Face::North, 4.5));
    assert_eq!(end_of(middle_ray(&tall, 1.5, 5.5, 0.0)), ([2, 5], Face::West, 0.5));
    for (scene, angle_deg) in [(wide, 8.0), (tall, 81.0)] {
        let camera = Camera::new(1.4, 1.6, angle_deg);
        let settings = nearest(160, 90);
        assert_matches_oracle(&render(&scene, &camera, &settings), &scene, &camera, &settings)
            .assert_each_shows(&[builder.wall, builder.floor, builder.ceiling], 500);
    }
}

fn a_ray_that_leaves_the_map_hits_nothing() {
    let scene = LevelBuilder::new().field([7, 3], &[]);
    for (angle_deg, depth) in [(0.0, 4.5), (90.0, 1.75), (180.0, 2.5), (270.0, 1.25)] {
        let hit = middle_ray(&scene, 2.5, 1.25, angle_deg);
        assert_eq!((hit.wall, hit.depth), (None, depth));
    }
}
