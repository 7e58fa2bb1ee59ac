//! Where a player can walk to as a game stands, with no jump and no step onto a floor that hurts.

use std::collections::{HashMap, HashSet, VecDeque};

use glam::IVec2;

use crate::game::Game;
use crate::game::navigation::Edge;
use crate::game::place::{Place, base_q16};
use crate::game::search::ORTHOGONAL_DIRECTIONS;
use crate::world::gameplay::Special;
use crate::world::triggers::{Action, Cause, TagId};

/// The shortest way to a place.
#[derive(Clone, Copy)]
pub struct Route {
    pub to: Place,
    pub steps: usize,
    /// There is none on the way to where one is.
    pub first_step: Option<Edge>,
}

/// Returns the way to each place that can be walked to, nearest first.
pub fn routes_from(game: &Game, from: Place) -> Vec<Route> {
    let teleports = teleports(game);
    let mut found = Vec::new();
    let mut known = HashSet::from([from]);
    let mut queue = VecDeque::from([Route { to: from, steps: 0, first_step: None }]);
    while let Some(route) = queue.pop_front() {
        found.push(route);
        for edge in steps_from(game, route.to) {
            let to = *teleports.get(&edge.to).unwrap_or(&edge.to);
            if (hurts(game, route.to) || !hurts(game, to)) && known.insert(to) {
                let first_step = route.first_step.or(Some(edge));
                queue.push_back(Route { to, steps: route.steps + 1, first_step });
            }
        }
    }
    found
}

/// Returns the places that can be walked or dropped into from `from`, and have no way back to it.
pub fn traps(game: &Game, from: Place) -> Vec<Place> {
    let teleports = teleports(game);
    let mut ways_in = HashMap::from([(from, Vec::new())]);
    let mut pending = vec![from];
    while let Some(place) = pending.pop() {
        for edge in steps_from(game, place) {
            let to = *teleports.get(&edge.to).unwrap_or(&edge.to);
            pending.extend((!ways_in.contains_key(&to)).then_some(to));
            ways_in.entry(to).or_default().push(place);
        }
    }
    pending.push(from);
    while let Some(place) = pending.pop() {
        pending.extend(ways_in.remove(&place).into_iter().flatten());
    }
    ways_in.into_keys().collect()
}

fn steps_from(game: &Game, place: Place) -> impl Iterator<Item = Edge> {
    let edges = move |step| game.nav.edges(&game.scene, game.access(), place, step);
    ORTHOGONAL_DIRECTIONS.into_iter().flat_map(edges)
}

pub fn hurts(game: &Game, place: Place) -> bool {
    let hazard = game.scene.level().gameplay.hazards.get(&place.cell.to_array());
    hazard.is_some_and(|it| it.damage > 0 && Place::marked(&game.scene, place.cell, it.z) == place)
}

/// Returns where each place that is a teleporter leads.
fn teleports(game: &Game) -> HashMap<Place, Place> {
    let mut found = HashMap::new();
    for trigger in game.triggers() {
        for action in &trigger.actions {
            if let (Cause::Enter(pad), &Action::Teleport { tag, .. }) = (trigger.cause, action) {
                let arrival = Place::of_arrival(&game.scene, tag).unwrap();
                found.extend(places_of(game, pad).map(|place| (place, arrival)));
            }
        }
    }
    found
}

pub fn places_of(game: &Game, tag: TagId) -> impl Iterator<Item = Place> {
    let cells = game.scene.level().gameplay.tags[tag].cells.iter();
    cells.map(|(&cell, &z)| Place::marked(&game.scene, cell.into(), z))
}

pub fn place_of_item(game: &Game, sprite: usize) -> Place {
    let sprite = &game.scene.level().sprites[sprite];
    Place::at(&game.scene, sprite.position.as_ivec2(), base_q16(&game.scene, sprite))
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
