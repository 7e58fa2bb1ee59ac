//! The tick checksum and the level hash of rules 3. Each hashes that of rules 2 together with what is
//! new. Files hold these hashes, so **the types in this file are frozen too**.

use serde::Serialize;

use super::Additions;
use crate::formats::game::builtin_tables;
use crate::game::Game;
use crate::game::format::{hash, v2};
use crate::world::gameplay::Special;
use crate::world::triggers::Cause;

/// What the indices in a save mean, beyond the built-in game. An author may still change figures and
/// texts without spoiling the players' saves.
#[derive(Default, PartialEq, Serialize)]
struct Mechanics<'a> {
    own_weapons: Vec<&'a str>,
    own_keys: Vec<&'a str>,
    projectiles: Vec<&'a str>,
    /// The cell and the key of each lock that needs one of the game's own keys.
    own_locks: Vec<([i32; 2], usize)>,
    /// The cell, the damage and the speed of each.
    hazards: Vec<([i32; 2], u8, u16)>,
    /// The cause of each, and the tag that it names.
    triggers: Vec<(&'a str, &'a str)>,
    /// Indices that count the enemies and then the items.
    absent_things: Vec<usize>,
}

pub fn tick_checksum(game: &Game) -> u16 {
    hash(&(v2::tick_checksum(game), Additions::of(&game.state))) as u16
}

/// A level that uses nothing new has the hash of rules 2.
pub fn level_hash(game: &Game) -> u32 {
    let (older_hash, mechanics) = (v2::level_hash(game), Mechanics::of(game));
    if mechanics == Mechanics::default() { older_hash } else { hash(&(older_hash, mechanics)) }
}

impl<'a> Mechanics<'a> {
    fn of(game: &'a Game) -> Self {
        let (gameplay, tables, builtin) =
            (&game.scene.level().gameplay, &game.tables, builtin_tables());
        if !game.spawns.has_combat {
            return Self::default();
        }
        let locks = gameplay.specials.iter().filter_map(|(&cell, special)| match special {
            Special::Lock(key) if !builtin.keys.contains(*key) => Some((cell, key.index())),
            _ => None,
        });
        let hazards = gameplay.hazards.iter().map(|(&cell, it)| (cell, it.damage, it.speed_q8));
        let name = |tag| gameplay.tags.name(tag);
        let triggers = game.triggers().iter().map(|trigger| match trigger.cause {
            Cause::Start => ("start", ""),
            Cause::Use(tag) => ("use", name(tag)),
            Cause::Enter(tag) => ("enter", name(tag)),
            Cause::Take(tag) => ("take", name(tag)),
            Cause::Kill(tag) => ("kill", name(tag)),
        });
        let items = game.spawns.items.iter().map(|item| item.is_absent);
        let is_absent = game.spawns.enemies.iter().map(|enemy| enemy.is_absent).chain(items);
        let projectiles = game.spawns.projectiles.iter();
        Self {
            own_weapons: tables.weapons.names().skip(builtin.weapons.len()).collect(),
            own_keys: tables.keys.names().skip(builtin.keys.len()).collect(),
            projectiles: projectiles.map(|&(kind, _)| tables.projectiles.name(kind)).collect(),
            own_locks: locks.collect(),
            hazards: hazards.collect(),
            triggers: triggers.collect(),
            absent_things: is_absent
                .enumerate()
                .filter_map(|(index, it)| it.then_some(index))
                .collect(),
        }
    }
}
