//! Doors and pushwalls.

use gridcast::world::{Camera, Face};
use libtest_mimic::Trial;

use super::{check, golden};
use crate::support::{HAIR, LevelBuilder, cast, nearest};

const DOORS: &[&str] =
    &["#######", "#..#..#", "#..X..#", "#..##Y#", "#..#..#", "#..#..#", "#######"];
const PUSHWALL: &[&str] =
    &[".......", ".......", ".......", "...P...", ".......", ".......", "......."];

pub fn trials() -> Vec<Trial> {
    trials![
        a_door_stands_at_mid_cell_and_slides_south,
        doors_carry_their_texture_between_jambs,
        a_door_stops_the_rays_of_a_camera_in_its_cell,
        a_pushwall_glides_each_way_with_its_texture,
        a_pushwall_stops_at_other_walls_and_at_the_edge,
        no_number_puts_a_mover_out_of_its_range,
    ]
}

fn a_door_stands_at_mid_cell_and_slides_south() {
    let mut scene = LevelBuilder::new().scene(DOORS, &[]);
    for (openness, y, depth) in
        [(0.0, 2.1, 2.0), (0.5, 2.49, 4.5), (0.5, 2.51, 2.0), (1.0, 2.99, 4.5)]
    {
        scene.set_door(0, openness);
        let hit =
            cast(&scene, &Camera::new(1.5, y, 0.0), &nearest(1, 1)).iter(&scene).next().unwrap();
        assert_eq!(hit.depth, depth, "at y = {y}, open by {openness}");
    }
}

fn doors_carry_their_texture_between_jambs() {
    let builder = LevelBuilder::new();
    let mut scene = builder.scene(DOORS, &[]);
    let cameras = [(1.9, 1.7, 30.0), (4.9, 2.9, 200.0), (5.2, 1.9, 80.0), (5.1, 4.9, 290.0)]
        .map(|(x, y, angle_deg)| Camera::new(x, y, angle_deg));
    for openness in [0.0, HAIR, 0.1884, 0.5, 1.0] {
        scene.set_door(0, openness);
        scene.set_door(1, openness);
        for camera in &cameras {
            let coverage = check(&scene, camera);
            coverage.assert_each_shows(&[builder.jamb, builder.wall], 200);
            assert_eq!(coverage.showing(&[builder.door]) > 0, openness < 1.0, "{camera:?}");
        }
    }
    scene.set_door(0, 1.0 / 3.0);
    golden("door", &scene, &Camera::new(1.8, 2.2, 12.0));
}

fn a_door_stops_the_rays_of_a_camera_in_its_cell() {
    let builder = LevelBuilder::new();
    let mut scene = builder.scene(DOORS, &[]);
    scene.set_door(0, 0.25);
    check(&scene, &Camera::new(3.1, 2.4, -10.0))
        .assert_each_shows(&[builder.door, builder.jamb], 1000);
    assert_eq!(check(&scene, &Camera::new(3.6, 2.4, 10.0)).showing(&[builder.door]), 0);
}

fn a_pushwall_glides_each_way_with_its_texture() {
    let builder = LevelBuilder::new();
    let mut scene = builder.scene(PUSHWALL, &[]);
    let cameras =
        [(0.4, 0.6, 45.0), (6.5, 6.3, 225.0)].map(|(x, y, angle)| Camera::new(x, y, angle));
    for face in Face::ALL {
        for travel_cells in [0.0, HAIR, 0.305, 1.0, 1.687] {
            assert!(scene.set_pushwall(0, face, travel_cells));
            for camera in &cameras {
                check(&scene, camera).assert_each_shows(&[builder.pushwall], 400);
            }
        }
    }
    assert!(scene.set_pushwall(0, Face::West, 0.75));
    // The camera stands in the part of the cell that the wall has left.
    let follower = Camera::new(3.25, 3.4, 0.0);
    check(&scene, &follower).assert_each_shows(&[builder.pushwall], 10_000);
    assert_eq!(cast(&scene, &follower, &nearest(1, 1)).iter(&scene).next().unwrap().depth, 0.5);
}

fn a_pushwall_stops_at_other_walls_and_at_the_edge() {
    let builder = LevelBuilder::new();
    let mut scene = builder.scene(&["..#..", "..P.#", "..#.."], &[]);
    assert!(scene.set_pushwall(0, Face::West, 0.5));
    for (face, travel_cells) in
        [(Face::West, 1.0 + HAIR), (Face::North, HAIR), (Face::East, 2.0 + HAIR)]
    {
        assert!(!scene.set_pushwall(0, face, travel_cells));
    }
    let camera = Camera::new(0.7, 1.1, 12.0);
    check(&scene, &camera).assert_each_shows(&[builder.pushwall, builder.wall], 1000);
    golden("pushwall", &scene, &camera);
}

fn no_number_puts_a_mover_out_of_its_range() {
    let mut scene = LevelBuilder::new().scene(&["#X#", "P.."], &[]);
    for (number, is_large) in [(f64::NAN, false), (-1e300, false), (f64::INFINITY, true)] {
        scene.set_door(0, number);
        assert_eq!(scene.doors()[0].openness(), f64::from(is_large));
        assert_eq!(scene.set_pushwall(0, Face::West, number), !is_large);
        assert_eq!(scene.pushwalls()[0].travel_cells(), 0.0);
    }
}
