//! The faults of one level that loads: what is inside a wall, and what cannot be reached.

use glam::IVec2;
use strum::VariantArray;

use crate::formats::locate::Subject;
use crate::formats::start::solid_around;
use crate::game::inventory::Inventory;
use crate::game::start::StartParameters;
use crate::limits;
use crate::world::gameplay::{EntityKind, Special};
use crate::world::triggers::Action;
use crate::world::{Camera, Difficulty, Height, Level, Shape};

pub type Fault = (Subject, String);

/// How a level stands among the others.
#[derive(Clone, Copy)]
pub struct Role {
    /// Whether the player comes to it with the game's starting inventory, keys included.
    pub is_first: bool,
    /// Whether an episode lists it, so that it needs an exit even if it leads nowhere.
    pub is_listed: bool,
}

pub fn faults(level: &Level, role: Role) -> Vec<Fault> {
    let mut faults = buried(level);
    faults.truncate(limits::WARNINGS);
    let needs_exit = role.is_listed || level.gameplay.next.is_some();
    if needs_exit && exit(level, false).or(exit(level, true)).is_none() {
        let cause = "this level has no exit; give a cell or a trigger `exit = true`";
        faults.push((Subject::Level, cause.into()));
    }
    if level.is_a_game() {
        faults.append(&mut unreachable(level, role));
    }
    faults
}

/// Returns the things, the start and the ends of teleports that are inside a solid.
fn buried(level: &Level) -> Vec<Fault> {
    let solid_at = |position: glam::DVec2, z: Option<f64>, above: f64| {
        let z = z.unwrap_or_else(|| level.floor_height(position)) + above;
        solid_around(level, &Camera::new(position.x, position.y, 0.0).with_floor_height(z))
    };
    let things = level.sprites.iter().filter_map(|sprite| {
        // A thing in a pushwall's cell is a hidden prize, and scenery may be partly sunk.
        level.tile(sprite.position.as_ivec2()).filter(|it| it.shape != Shape::Pushwall)?;
        let middle = (sprite.lift + sprite.scale / 2.0).max(0.0);
        let at_foot = solid_at(sprite.position, sprite.z, 0.0)?;
        let is_buried =
            sprite.entity.is_some() || solid_at(sprite.position, sprite.z, middle).is_some();
        let what = match sprite.entity {
            Some(EntityKind::Enemy(enemy)) => level.gameplay.tables.enemies.name(enemy.kind),
            Some(EntityKind::Pickup(kind)) => level.gameplay.tables.pickups.name(kind),
            None => "thing",
        };
        let (x, y) = sprite.position.into();
        is_buried.then(|| {
            (Subject::Thing(sprite.position), format!("the {what} at {x},{y} is inside {at_foot}"))
        })
    });
    let start = solid_around(level, &level.start).map(|solid| {
        (Subject::Start(level.start.position.as_ivec2()), format!("the start is inside {solid}"))
    });
    let arrivals = level.gameplay.actions().filter_map(|action| {
        let Action::Teleport { tag, .. } = *action else { return None };
        let (&[x, y], z) = level.gameplay.tags[tag].cells.first_key_value()?;
        let solid = solid_at(IVec2::new(x, y).as_dvec2() + 0.5, z.map(Height::cells), 0.0)?;
        Some((
            Subject::Cell(IVec2::new(x, y)),
            format!("a teleport ends inside {solid}, in the cell {x},{y}"),
        ))
    });
    start.into_iter().chain(arrivals).chain(things).collect()
}

/// Returns where the level's first usual exit is, or its first secret one.
fn exit(level: &Level, secret: bool) -> Option<Subject> {
    let gameplay = &level.gameplay;
    let mut specials = gameplay.specials.iter();
    let cell = specials
        .find(|(_, it)| matches!(it, Special::Exit { is_secret, .. } if *is_secret == secret));
    let trigger = gameplay.actions().find(|&action| *action == Action::Exit { is_secret: secret });
    let last_enemy = level.sprites.iter().filter(|_| !secret).find(|sprite| {
        matches!(sprite.entity, Some(EntityKind::Enemy(it)) if gameplay.tables.enemies[it.kind].is_final)
    });
    let cell = cell.map(|(&cell, _)| Subject::Cell(cell.into()));
    cell.or(trigger.map(|_| Subject::ExitTrigger))
        .or(last_enemy.map(|it| Subject::Thing(it.position)))
}

/// Searches the level at each difficulty that has enemies of its own.
fn unreachable(level: &Level, role: Role) -> Vec<Fault> {
    let has_own_enemies = |&&difficulty: &&Difficulty| {
        difficulty == Difficulty::Gentle || level.enemies().any(|it| it.difficulty == difficulty)
    };
    let difficulties = Vec::from_iter(Difficulty::VARIANTS.iter().filter(has_own_enemies).copied());
    let by_difficulty =
        Vec::from_iter(difficulties.iter().map(|&it| unreachable_at(level, role, it)));
    let mut faults: Vec<Fault> = Vec::new();
    for (index, (difficulty, found)) in difficulties.iter().zip(&by_difficulty).enumerate() {
        for fault in
            found.iter().filter(|it| !by_difficulty[..index].iter().any(|all| all.contains(it)))
        {
            let is_at_all = by_difficulty.iter().all(|all| all.contains(fault));
            let when = if is_at_all { String::new() } else { format!(", on `{difficulty}`") };
            faults.push((fault.0, format!("{}{when}", fault.1)));
        }
    }
    faults
}

fn unreachable_at(level: &Level, role: Role, difficulty: Difficulty) -> Vec<Fault> {
    let inventory = Inventory::at_start(&level.gameplay.tables);
    let inventory = Some(if role.is_first { inventory } else { inventory.for_next_level() });
    let parameters = StartParameters { difficulty, inventory, ..StartParameters::new("") };
    let reach = match parameters.begin_in(level.clone()) {
        Ok(game) => game.reach(),
        Err(cause) => return vec![(Subject::Level, cause.to_string())],
    };
    let locks = reach.missing_keys.into_iter().map(|(cell, key)| {
        let cause = format!(
            "the cell {},{} needs the {key} key, which cannot be reached first",
            cell.x, cell.y
        );
        (Subject::Cell(cell), cause)
    });
    let exits =
        [(false, "exit"), (true, "secret exit")].into_iter().filter_map(|(is_secret, what)| {
            let subject =
                exit(level, is_secret).filter(|_| !reach.exits[usize::from(is_secret)])?;
            Some((subject, format!("no {what} can be reached from the start")))
        });
    locks.chain(exits).collect()
}
