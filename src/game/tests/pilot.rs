//! A bot that plays a flat level to record a demo. It acts only through the input that a person has.

use std::collections::{HashSet, VecDeque};

use glam::IVec2;

use crate::game::demo::Demo;
use crate::game::place::Place;
use crate::game::save::Save;
use crate::game::search::ORTHOGONAL_DIRECTIONS;
use crate::game::start::StartParameters;
use crate::game::{Game, Input, Look, Outcome};
use crate::math::ONE_Q16;
use crate::world::gameplay::Special;

/// Tries one seed after another until it survives.
pub fn record(parameters: &StartParameters) -> Demo {
    let attempt = |seed| {
        let parameters = StartParameters { seed, ..parameters.clone() };
        let (mut game, _) = parameters.begin(&crate::formats::Disk).unwrap();
        let mut demo = Demo::default();
        demo.begin_segment(Save::at_start(parameters, &game));
        while game.outcome().is_none() && demo.ticks() < 30_000 {
            let input = decide(&game);
            game.tick(&input);
            demo.record(input, &game);
        }
        let outcome = game.outcome();
        let cell = game.state.player.cell();
        println!(
            "seed {seed}: {outcome:?} at {cell} after {} ticks, {:?}",
            demo.ticks(),
            game.state.inventory
        );
        matches!(outcome, Some(Outcome::Left { .. })).then_some(demo)
    };
    (0..12).find_map(attempt).expect("the pilot cannot finish this level")
}

/// Returns each cell that can be walked to, nearest first, with the cell before it on the way.
pub fn reachable(game: &Game, from: IVec2) -> Vec<(IVec2, IVec2)> {
    let mut found = Vec::new();
    let mut known = HashSet::from([from]);
    let mut queue = VecDeque::from([(from, from)]);
    while let Some((cell, before)) = queue.pop_front() {
        found.push((cell, before));
        for step in ORTHOGONAL_DIRECTIONS {
            let place = Place { cell, storey: 0 };
            let mut edges = game.nav.edges(&game.scene, game.access(), place, step);
            if edges.next().is_some() && known.insert(cell + step) {
                queue.push_back((cell + step, cell));
            }
        }
    }
    found
}

/// Returns the exit that can be used from a cell, and whether it is the secret one.
pub fn exit_from(game: &Game, cell: IVec2) -> Option<(IVec2, bool)> {
    [IVec2::ZERO, IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].into_iter().find_map(|step| {
        let Special::Exit { is_secret, axis } = game.scene.level().gameplay.special(cell + step)?
        else {
            return None;
        };
        let is_usable = axis.is_none_or(|axis| step[axis as usize] != 0);
        is_usable.then_some((cell + step, is_secret))
    })
}

/// Shoots the nearest enemy in sight. If there is none, walks to the nearest item that is needed,
/// or else to an exit.
fn decide(game: &Game) -> Input {
    let player = &game.state.player;
    let inventory = &game.state.inventory;
    // Returns this tick's turn towards a point, and the whole angle to it in Q16 turns.
    let towards = |point_q16: IVec2| {
        let offset = (point_q16 - player.position_q16).as_dvec2();
        let angle_q16 = (libm::atan2(offset.y, offset.x) / std::f64::consts::TAU * 65536.0) as i32;
        let right = (angle_q16 - (player.angle_q32 >> 16) as i32) as i16;
        (Look { right: right.clamp(-700, 700), up: 0 }, right.unsigned_abs())
    };
    let range_q16 = if inventory.ammo > 0 { 9 * ONE_Q16 } else { ONE_Q16 };
    let enemies =
        game.state.actors.iter().filter(|it| it.is_alive() && game.distance_q16(it) < range_q16);
    if let Some(enemy) =
        enemies.filter(|it| game.sees_player(it)).min_by_key(|it| game.distance_q16(it))
    {
        let weapon = (1..=4).rfind(|&it| inventory.has_weapon(usize::from(it) - 1)).unwrap();
        return Input {
            look: towards(enemy.position_q16).0,
            fire: game.target(true).is_some(),
            weapon,
            ..Input::default()
        };
    }

    let cells = reachable(game, player.cell());
    let mut wanted: Vec<IVec2> = Vec::new();
    for (index, item) in game.spawns.items.iter().enumerate() {
        let kind = &game.tables.pickups[item.kind];
        let sprite = game.scene.level().sprites[item.sprite];
        let is_needed = kind.key.is_some()
            || kind.weapon.is_some_and(|it| !inventory.has_weapon(it.index()))
            || (kind.health > 0 && inventory.health < kind.heals_below.min(70))
            || (kind.ammo > 0 && inventory.ammo < 40);
        let holder = item.dropped_by.map(|it| game.state.actors[it]).filter(|it| it.is_alive());
        if game.state.item_present[index] && is_needed {
            wanted.push(sprite.position.as_ivec2());
        }
        if let Some(holder) = holder
            && kind.key.is_some()
        {
            wanted.push(holder.goal.cell);
        }
    }
    let exit = || cells.iter().find(|(cell, _)| exit_from(game, *cell).is_some());
    let Some(&(mut next, _)) = cells.iter().find(|(cell, _)| wanted.contains(cell)).or_else(exit)
    else {
        return Input::default();
    };
    // The path is followed back from its end to its first step.
    for &(cell, before) in cells.iter().rev() {
        if cell == next && before != player.cell() {
            next = before;
        }
    }
    let switch = exit_from(game, next).filter(|_| next == player.cell());
    let next = switch.map_or(next, |(cell, _)| cell);
    let (look, error) = towards((next << 16) + ONE_Q16 / 2);
    let activate = error < 2000 && (switch.is_some() || game.scene.door_in(next).is_some());
    Input { look, forward: if error < 6000 { 127 } else { 0 }, activate, ..Input::default() }
}
