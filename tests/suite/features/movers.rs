//! Doors and pushwalls.

use gridcast::world::{Camera, Face};
use libtest_mimic::Trial;

use super::{check, golden};
use crate::kit::{Kit, ONE_Q16, cast, nearest};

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
    ]
}

fn a_door_stands_at_mid_cell_and_slides_south() {
    let mut scene = Kit::new().scene(DOORS, &[]);
    for (open_q16, y, depth) in
        [(0, 2.1, 2.0), (ONE_Q16 / 2, 2.49, 4.5), (ONE_Q16 / 2, 2.51, 2.0), (ONE_Q16, 2.99, 4.5)]
    {
        scene.set_door(0, open_q16);
        let hit =
            cast(&scene, &Camera::new(1.5, y, 0.0), &nearest(1, 1)).iter(&scene).next().unwrap();
        assert_eq!(hit.depth, depth, "at y = {y}, open by {open_q16}");
    }
}

fn doors_carry_their_texture_between_jambs() {
    let kit = Kit::new();
    let mut scene = kit.scene(DOORS, &[]);
    let cameras = [(1.9, 1.7, 30.0), (4.9, 2.9, 200.0), (5.2, 1.9, 80.0), (5.1, 4.9, 290.0)]
        .map(|(x, y, angle_deg)| Camera::new(x, y, angle_deg));
    for open_q16 in [0, 1, 12_345, ONE_Q16 / 2, ONE_Q16] {
        (0..2).for_each(|door| scene.set_door(door, open_q16));
        for camera in &cameras {
            let judged = check(&scene, camera);
            judged.assert_each_shows(&[kit.jamb, kit.wall], 200);
            assert_eq!(judged.showing(&[kit.door]) > 0, open_q16 < ONE_Q16, "{camera:?}");
        }
    }
    scene.set_door(0, ONE_Q16 / 3);
    golden("door", &scene, &Camera::new(1.8, 2.2, 12.0));
}

fn a_door_stops_the_rays_of_a_camera_in_its_cell() {
    let kit = Kit::new();
    let mut scene = kit.scene(DOORS, &[]);
    scene.set_door(0, ONE_Q16 / 4);
    check(&scene, &Camera::new(3.1, 2.4, -10.0)).assert_each_shows(&[kit.door, kit.jamb], 1000);
    assert_eq!(check(&scene, &Camera::new(3.6, 2.4, 10.0)).showing(&[kit.door]), 0);
}

fn a_pushwall_glides_each_way_with_its_texture() {
    let kit = Kit::new();
    let mut scene = kit.scene(PUSHWALL, &[]);
    let cameras =
        [(0.4, 0.6, 45.0), (6.5, 6.3, 225.0)].map(|(x, y, angle)| Camera::new(x, y, angle));
    for face in Face::ALL {
        for travel_q16 in [0, 1, 20_000, ONE_Q16, ONE_Q16 + 45_000] {
            assert!(scene.set_pushwall(0, face, travel_q16));
            for camera in &cameras {
                check(&scene, camera).assert_each_shows(&[kit.pushwall], 400);
            }
        }
    }
    assert!(scene.set_pushwall(0, Face::West, ONE_Q16 * 3 / 4));
    // The camera stands in the part of the cell that the wall has left.
    let follower = Camera::new(3.25, 3.4, 0.0);
    check(&scene, &follower).assert_each_shows(&[kit.pushwall], 10_000);
    assert_eq!(cast(&scene, &follower, &nearest(1, 1)).iter(&scene).next().unwrap().depth, 0.5);
}

fn a_pushwall_stops_at_other_walls_and_at_the_edge() {
    let kit = Kit::new();
    let mut scene = kit.scene(&["..#..", "..P.#", "..#.."], &[]);
    assert!(scene.set_pushwall(0, Face::West, ONE_Q16 / 2));
    for (face, travel_q16) in
        [(Face::West, ONE_Q16 + 1), (Face::North, 1), (Face::East, 2 * ONE_Q16 + 1)]
    {
        assert!(!scene.set_pushwall(0, face, travel_q16));
    }
    let camera = Camera::new(0.7, 1.1, 12.0);
    check(&scene, &camera).assert_each_shows(&[kit.pushwall, kit.wall], 1000);
    golden("pushwall", &scene, &camera);
}
