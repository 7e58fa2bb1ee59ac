//! Works out what a perfect player can reach in a level, without playing it.
//!
//! The search floods the floors that can be walked to. It then takes the keys, pushes the walls and
//! fires the triggers that are in reach, and floods again, until nothing changes. Only what opens a
//! way is applied, and never what shuts one, so the result errs towards "it can be reached".

mod flood;

use std::collections::{BTreeSet, HashSet};

use flood::Flood;
use glam::IVec2;

use super::Game;
use super::place::{Place, base_q16};
use super::search::ORTHOGONAL_DIRECTIONS;
use super::sight::has_line_of_sight;
use crate::math::{ONE_Q16, point_to_q16};
use crate::world::gameplay::Special;
use crate::world::grid::cells_between;
use crate::world::rules::Key;
use crate::world::triggers::{Action, Cause, TagId, Verb};
use crate::world::{Axis, Shape};

/// An item can be taken from the next cell if it lies this near to it.
const PICKUP_MARGIN_Q16: i32 = 3 * ONE_Q16 / 8;
/// An enemy's way to the player is followed for no more places than this.
const MOST_ENEMY_PLACES: usize = 4096;

/// What the search has found.
#[derive(Debug, Default)]
pub struct Reach {
    /// Whether the level can be left in the usual way, and whether by a secret exit.
    pub exits: [bool; 2],
    /// Each lock or trigger that the player gets to without its key: its cell, and the key's name.
    pub missing_keys: Vec<(IVec2, String)>,
}

struct Search {
    game: Game,
    flood: Flood,
    fired: BTreeSet<usize>,
    spawned: BTreeSet<TagId>,
    exits: [bool; 2],
}

impl Game {
    /// Searches a game that is at its start.
    pub(crate) fn reach(self) -> Reach {
        let flood = Flood::new(&self);
        let mut search = Search {
            game: self,
            flood,
            fired: BTreeSet::new(),
            spawned: BTreeSet::new(),
            exits: [false; 2],
        };
        search.flood.walk(&search.game);
        // Jumps are dear to follow and seldom needed, so they are tried only when all else has been.
        while search.open_ways() || (search.has_goals_left() && search.flood.jump(&search.game)) {
            search.flood.walk(&search.game);
        }
        Reach { exits: search.exits, missing_keys: search.missing_keys() }
    }
}

impl Search {
    /// Does all that is in reach, and returns whether that may have opened a way.
    fn open_ways(&mut self) -> bool {
        self.find_exits();
        // Each of the three must run, whatever the others return.
        self.take_keys() | self.push_walls() | self.fire_triggers()
    }

    fn has_goals_left(&self) -> bool {
        let gameplay = &self.game.scene.level().gameplay;
        let has_exit_left = gameplay.specials.values().any(|special| {
            matches!(*special, Special::Exit { is_secret, .. } if !self.exits[usize::from(is_secret)])
        });
        has_exit_left
            || self.fired.len() < gameplay.triggers.len()
            || !self.exits[0]
                && self
                    .game
                    .spawns
                    .enemies
                    .iter()
                    .any(|it| self.game.tables.enemies[it.enemy.kind].is_final)
            || !self.missing_keys().is_empty()
    }

    fn find_exits(&mut self) {
        let scene = &self.game.scene;
        for (&cell, &special) in &scene.level().gameplay.specials {
            let (cell, Special::Exit { is_secret, axis }) = (cell.into(), special) else {
                continue;
            };
            let is_reached = if scene.is_blocked(cell) {
                self.can_use(cell, axis)
            } else {
                self.flood.has(Place::of_tile(scene, cell))
            };
            self.exits[usize::from(is_secret)] |= is_reached;
        }
        let is_final = |&enemy: &usize| {
            self.game.tables.enemies[self.game.spawns.enemies[enemy].enemy.kind].is_final
        };
        self.exits[0] |=
            (0..self.game.state.actors.len()).filter(is_final).any(|it| self.can_kill(it));
    }

    fn take_keys(&mut self) -> bool {
        let before = self.game.state.inventory.keys;
        for index in 0..self.game.spawns.items.len() {
            let kind = &self.game.tables.pickups[self.game.spawns.items[index].kind];
            if kind.key.is_some_and(|key| !self.game.state.inventory.has_key(key))
                && self.can_take(index)
            {
                self.game.state.inventory.take(kind);
            }
        }
        self.game.state.inventory.keys != before
    }

    /// A wall that can be pushed is taken away, wherever it would come to rest.
    fn push_walls(&mut self) -> bool {
        let scene = &self.game.scene;
        let can_push = |&home: &IVec2| {
            ORTHOGONAL_DIRECTIONS.into_iter().any(|step| {
                let has_room =
                    scene.is_vacant(home + step) || self.flood.pushed.contains(&(home + step));
                has_room && self.flood.has_cell(home - step)
            })
        };
        let homes = scene.pushwalls().iter().map(|wall| wall.home);
        let pushed =
            Vec::from_iter(homes.filter(|home| !self.flood.pushed.contains(home)).filter(can_push));
        self.flood.pushed.extend(&pushed);
        !pushed.is_empty()
    }

    fn fire_triggers(&mut self) -> bool {
        let count_before = self.fired.len();
        for index in 0..self.game.triggers().len() {
            let trigger = &self.game.triggers()[index];
            let has_key = trigger.needs.is_none_or(|key| self.game.state.inventory.has_key(key));
            if !self.fired.contains(&index) && has_key && self.can_cause(trigger.cause) {
                self.fired.insert(index);
                trigger.actions.clone().iter().for_each(|action| self.perform(action));
            }
        }
        self.fired.len() > count_before
    }

    fn perform(&mut self, action: &Action) {
        let scene = &self.game.scene;
        match *action {
            Action::Do(Verb::Unlock | Verb::Open, _) => self.game.perform_lasting(action),
            Action::Do(verb @ (Verb::Raise | Verb::Lower | Verb::Move), tag) => {
                for lift in
                    scene.level().gameplay.tags[tag].cells().filter_map(|it| scene.lift_in(it))
                {
                    self.flood.send_lift(scene, lift, verb);
                }
            }
            Action::Do(Verb::Spawn, tag) => self.spawned.extend([tag]),
            Action::Teleport { tag, .. } => {
                Place::of_arrival(scene, tag).into_iter().for_each(|it| self.flood.add(it))
            }
            Action::Exit { is_secret } => self.exits[usize::from(is_secret)] = true,
            _ => {}
        }
    }

    fn can_cause(&self, cause: Cause) -> bool {
        let (scene, groups) = (&self.game.scene, &self.game.spawns.groups);
        let tags = &scene.level().gameplay.tags;
        match cause {
            Cause::Start => true,
            Cause::Use(tag) => tags[tag].cells().any(|cell| self.can_use(cell, None)),
            Cause::Enter(tag) => tags[tag]
                .cells
                .iter()
                .any(|(&cell, &z)| self.flood.has(Place::marked(scene, cell.into(), z))),
            Cause::Take(tag) => groups[tag.index()].items.iter().all(|&item| self.can_take(item)),
            Cause::Kill(tag) => {
                groups[tag.index()].enemies.iter().all(|&enemy| self.can_kill(enemy))
            }
        }
    }

    /// The use key reaches a cell from beside it, or over one cell that holds nothing.
    fn can_use(&self, cell: IVec2, axis: Option<Axis>) -> bool {
        let scene = &self.game.scene;
        let sides = ORTHOGONAL_DIRECTIONS
            .into_iter()
            .filter(|step| axis.is_none_or(|it| step[it as usize] != 0));
        let is_near = |side: IVec2| {
            let mut beyond = ORTHOGONAL_DIRECTIONS.into_iter().map(|step| side + step);
            let is_clear = scene.level().tile(side).is_some_and(|tile| tile.shape == Shape::Open);
            self.flood.has_cell(side) || (is_clear && beyond.any(|it| self.flood.has_cell(it)))
        };
        sides.map(|step| cell + step).any(is_near)
    }

    fn has_come(&self, is_absent: bool, sprite: usize) -> bool {
        !is_absent
            || self.game.scene.level().sprites[sprite]
                .tag
                .is_some_and(|it| self.spawned.contains(&it))
    }

    fn can_take(&self, index: usize) -> bool {
        let (scene, item) = (&self.game.scene, &self.game.spawns.items[index]);
        if let Some(enemy) = item.dropped_by {
            return self.can_meet(enemy);
        }
        let sprite = &scene.level().sprites[item.sprite];
        let (at_q16, z_q16) = (point_to_q16(sprite.position), base_q16(scene, sprite));
        let mut near =
            cells_between((at_q16 - PICKUP_MARGIN_Q16) >> 16, (at_q16 + PICKUP_MARGIN_Q16) >> 16);
        self.has_come(item.is_absent, item.sprite)
            && near.any(|cell| self.flood.gets_to(&self.game, cell, z_q16))
    }

    fn can_kill(&self, enemy: usize) -> bool {
        let (scene, spawn) = (&self.game.scene, &self.game.spawns.enemies[enemy]);
        let is_in_sight = |place: &Place| {
            let eye_q16 =
                ((place.cell << 16i32) + ONE_Q16 / 2).extend(place.floor_q16(scene) + ONE_Q16 / 2);
            has_line_of_sight(scene, eye_q16, self.game.state.actors[enemy].eye_q16())
        };
        self.can_meet(enemy)
            || (self.has_come(spawn.is_absent, spawn.sprite)
                && self.flood.places.iter().any(is_in_sight))
    }

    /// Whether an enemy is where the player can get to, or can walk there.
    fn can_meet(&self, enemy: usize) -> bool {
        let (game, spawn) = (&self.game, &self.game.spawns.enemies[enemy]);
        let mut places = vec![game.state.actors[enemy].goal];
        let mut known = HashSet::from([places[0]]);
        while let Some(place) = places.pop().filter(|_| known.len() < MOST_ENEMY_PLACES) {
            if self.flood.has(place) {
                return self.has_come(spawn.is_absent, spawn.sprite);
            }
            let steps = ORTHOGONAL_DIRECTIONS.into_iter();
            let edges =
                steps.flat_map(|step| game.nav.edges(&game.scene, game.access(), place, step));
            places.extend(edges.map(|edge| edge.to).filter(|&next| known.insert(next)));
        }
        false
    }

    fn missing_keys(&self) -> Vec<(IVec2, String)> {
        let (game, gameplay) = (&self.game, &self.game.scene.level().gameplay);
        let locks = gameplay.specials.keys().map(|&cell| IVec2::from(cell));
        let of_locks = locks.filter_map(|cell| Some((cell, game.missing_key(cell)?)));
        let of_triggers = gameplay.triggers.iter().filter_map(|trigger| {
            let (Cause::Use(tag) | Cause::Enter(tag)) = trigger.cause else { return None };
            let key = trigger.needs.filter(|&key| !game.state.inventory.has_key(key))?;
            Some((gameplay.tags[tag].cells().next()?, key))
        });
        let mut reported = BTreeSet::from([Key::LOST]);
        let met = of_locks
            .chain(of_triggers)
            .filter(|&(cell, key)| self.can_use(cell, None) && reported.insert(key));
        met.map(|(cell, key)| (cell, game.tables.keys.name(key).to_owned())).collect()
    }
}
