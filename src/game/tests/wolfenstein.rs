//! The shareware episode, which is not in the repository: `GRIDCAST_SAMPLES` finds it.

use std::path::PathBuf;

use glam::IVec2;

use super::records::{assert_finishes, kept_demo};
use super::routes::{exit_from, routes_from};
use super::*;
use crate::formats::Disk;
use crate::game::place::Place;
use crate::world::{Camera, Difficulty, Face};

fn parameters(map: usize) -> StartParameters {
    let samples = PathBuf::from(std::env::var_os("GRIDCAST_SAMPLES").unwrap());
    let mut parameters = StartParameters::new(samples.join("wolf3d"));
    parameters.level.map = Some(map);
    parameters
}

#[test]
#[cfg_attr(not(samples), ignore = "GRIDCAST_SAMPLES names no folder of sample levels")]
fn a_demo_finishes_the_first_floor() {
    let mut demo = kept_demo("first-floor", &parameters(0));
    demo.move_level(&parameters(0).level.path);
    assert_finishes(demo, 101);
}

/// Takes each key within reach, pushes each wall within reach, and looks again.
#[test]
#[cfg_attr(not(samples), ignore = "GRIDCAST_SAMPLES names no folder of sample levels")]
fn every_floors_keys_and_exits_can_be_reached() {
    for map in 0..10 {
        let mut game = StartParameters { difficulty: Difficulty::Gentle, ..parameters(map) }
            .begin(&Disk)
            .unwrap()
            .0;
        let start = game.state.player.cell();
        let is_key =
            |item: &&crate::game::spawns::ItemSpawn| game.tables.pickups[item.kind].key.is_some();
        let place = |item: &crate::game::spawns::ItemSpawn| match item.dropped_by {
            Some(enemy) => game.state.actors[enemy].goal.cell,
            None => game.scene.level().sprites[item.sprite].position.as_ivec2(),
        };
        let mut keys: Vec<_> =
            game.spawns.items.iter().filter(is_key).map(|it| (place(it), it.kind)).collect();
        assert_eq!(keys.is_empty(), map == 0);
        game.state.actors.clear();

        let mut exits = Vec::new();
        let mut tried = Vec::new();
        loop {
            let cells: Vec<IVec2> = routes_from(&game, Place { cell: start, storey: 0 })
                .iter()
                .map(|it| it.to.cell)
                .collect();
            exits.extend(cells.iter().filter_map(|&cell| exit_from(&game, cell)).map(|it| it.1));
            let taken = keys.extract_if(.., |(cell, _)| cells.contains(cell));
            if taken
                .filter(|(_, kind)| game.state.inventory.take(&game.tables.pickups[*kind]))
                .count()
                > 0
            {
                continue;
            }
            let at_rest = game.scene.pushwalls().iter().filter(|wall| wall.travel_q16 == 0);
            let mut pushes =
                at_rest.flat_map(|wall| Face::ALL.map(|face| (wall.home, face.inward())));
            let Some((wall, step)) =
                pushes.find(|it| cells.contains(&(it.0 - it.1)) && !tried.contains(it))
            else {
                break;
            };
            tried.push((wall, step));
            let place = (wall - step).as_dvec2() + 0.5;
            let angle_deg = step.as_dvec2().to_angle().to_degrees();
            game.place(&Camera::new(place.x, place.y, angle_deg));
            hold(&mut game, USE, 1);
            hold(&mut game, STILL, 260);
        }
        assert_eq!(keys, [], "map {map}");
        assert_eq!(
            [false, true].map(|is_secret| exits.contains(&is_secret)),
            [true, map == 0],
            "map {map}"
        );
        let gameplay = &game.scene.level().gameplay;
        let next_level = [1, 2, 3, 4, 5, 6, 7, 8, usize::MAX, 1][map];
        assert_eq!(gameplay.next.as_ref().map_or(usize::MAX, |it| it.map.unwrap()), next_level);
    }
}
