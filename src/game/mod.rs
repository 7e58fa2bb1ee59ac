//! The simulation: a deterministic game loop with a fixed time step.
//!
//! A [`Game`] advances one tick at a time. Each tick takes its [`Input`] as data and works in
//! fixed-point integers, so the same inputs give the same game on every machine. A frame is drawn
//! from a camera that is interpolated between the last two ticks.

// The tick.
mod actions;
mod actor;
mod collision;
mod combat;
mod flashes;
mod gravity;
mod hazards;
mod input;
pub(crate) mod inventory;
mod lifts;
mod locks;
mod movers;
mod navigation;
mod place;
mod player;
mod projectiles;
mod rng;
mod scorches;
mod search;
pub(crate) mod seen;
mod sight;
mod spawns;
mod steering;
mod trigger_actions;
mod triggers;
mod weapon;

// Starting, saving, replaying and showing a whole game, which only the front ends do.
#[cfg(any(front_end, test))]
pub(crate) mod demo;
#[cfg(any(front_end, test))]
pub(crate) mod format;
#[cfg(any(front_end, test))]
pub(crate) mod moving;
#[cfg(any(front_end, test))]
mod populate;
#[cfg(any(front_end, test))]
pub(crate) mod save;
#[cfg(any(front_end, test))]
mod snapshot;
#[cfg(any(front_end, test))]
pub(crate) mod start;
#[cfg(any(front_end, test))]
mod status;

#[cfg(any(feature = "cli", test))]
mod cheats;
#[cfg(any(feature = "cli", fuzzing))]
pub(crate) mod reach;
#[cfg(test)]
pub(crate) mod tests;

use std::sync::Arc;

use actor::Actor;
use collision::Obstacles;
use glam::{IVec2, IVec3};
pub(crate) use input::Cheats;
pub use input::{Input, Look};
use inventory::Inventory;
use lifts::Lifts;
use locks::Locks;
use movers::Movers;
use navigation::NavGrid;
use player::Player;
use projectiles::Projectile;
use rng::Rng;
use seen::Seen;
use spawns::{ItemSpawn, SpawnTable};
use triggers::TriggerState;
use weapon::WeaponState;
#[cfg(front_end)]
pub(crate) use {
    actions::Usable,
    status::{MapCell, Tally, WeaponView},
};

use crate::world::rules::{Key, PickupId, Tables};
use crate::world::sound::Cue;
use crate::world::{Camera, Scene};

/// A scene with a player in it, who walks, jumps, opens doors, pushes walls and rides lifts.
#[derive(Debug)]
pub struct Game {
    rules: RulesVersion,
    tables: Arc<Tables>,
    scene: Scene,
    state: State,
    /// The player before the last tick, from whom the camera is interpolated. The mouse movement
    /// of that tick is already applied, because it was on screen before the tick ran.
    previous: Player,
    obstacles: Obstacles,
    spawns: SpawnTable,
    nav: NavGrid,
    /// It follows from the triggers that have acted, so no save holds it.
    locks: Locks,
    /// Those of the present tick.
    cheats: Cheats,
    pub(crate) seen: Seen,
    /// What happened in the last tick.
    events: Vec<Event>,
}

/// The version of the rules that a game plays by.
///
/// A demo replays only if every tick turns out exactly as it did, so released behaviour is never
/// changed. A change to the tick, or to a table of the built-in game, adds a version and
/// applies only to games of that version. The `format` module lists the steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RulesVersion {
    /// One storey, with no jumping.
    #[cfg_attr(
        not(any(front_end, test)),
        expect(dead_code, reason = "only files have these rules")
    )]
    V1,
    /// Heights. A flat level plays as under rules 1, unless the player jumps or turns aim help off.
    #[cfg_attr(
        not(any(front_end, test)),
        expect(dead_code, reason = "only files have these rules")
    )]
    V2,
    /// Triggers, projectiles, scorch marks and cheats. The player slides round corners, close
    /// shots hurt less, and panes stop blades and bites.
    V3,
}

impl RulesVersion {
    /// The rules of every level that is newly started.
    pub const LATEST: Self = Self::V3;
}

/// Everything that a tick changes and later ticks depend on, apart from the scene's tick count,
/// doors, pushwalls and lifts.
#[derive(Clone, Debug, PartialEq)]
struct State {
    player: Player,
    inventory: Inventory,
    weapon: WeaponState,
    movers: Movers,
    lifts: Lifts,
    /// One actor for each enemy in the spawn table, in the same order.
    actors: Vec<Actor>,
    /// Whether each item in the spawn table is there to be picked up.
    item_present: Vec<bool>,
    projectiles: Vec<Projectile>,
    /// The scorch marks, from the oldest.
    scorches_q16: Vec<IVec3>,
    triggers: TriggerState,
    rng: Rng,
    outcome: Option<Outcome>,
    /// Whether the use key was down in the last tick.
    was_activating: bool,
}

/// How a level has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Died,
    /// The player has left by an exit, or has killed the final enemy.
    Left {
        is_secret: bool,
    },
}

/// Something that happened in a tick, for a front end to show or to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Event {
    /// A sound comes from a position in Q16, or from the player if it has none.
    Sound(Cue, Option<IVec2>),
    /// The player picked something up.
    Took(PickupId),
    /// The player tried a door, a lift or a trigger without its key.
    Locked(Key),
    /// The player tried a door or a lift that only a trigger works.
    WorkedElsewhere,
    /// The trigger with this index shows its message.
    Message(usize),
    Teleported,
    /// A pushwall began to move.
    Secret,
    /// The player hit an enemy.
    Hit,
    /// The player was hurt, from some position or else by the floor.
    Hurt {
        damage: u8,
        from_q16: Option<IVec2>,
    },
}

impl Game {
    /// Puts the player at `start`, to explore: nothing fights, and no door is locked.
    pub fn new(scene: Scene, start: &Camera) -> Self {
        let spawns = SpawnTable::default();
        Self::assemble(RulesVersion::LATEST, scene, start, spawns, Inventory::default(), 0)
    }

    fn assemble(
        rules: RulesVersion,
        scene: Scene,
        start: &Camera,
        spawns: SpawnTable,
        inventory: Inventory,
        seed: u64,
    ) -> Self {
        let level = scene.level();
        let player = Player::new(start, &scene);
        let tables = Arc::clone(&level.gameplay.tables);
        let actors = spawns.enemies.iter().map(|spawn| {
            let health = tables.enemies[spawn.enemy.kind].health[spawns.difficulty as usize];
            Actor::new(spawn, health, &scene)
        });
        let is_present = |item: &ItemSpawn| item.dropped_by.is_none() && !item.is_absent;
        let state = State {
            player,
            inventory,
            weapon: WeaponState::default(),
            movers: Movers::new(&scene),
            lifts: Lifts::default(),
            actors: actors.collect(),
            item_present: spawns.items.iter().map(is_present).collect(),
            projectiles: Vec::new(),
            scorches_q16: Vec::new(),
            triggers: TriggerState::default(),
            rng: Rng::new(seed),
            outcome: None,
            was_activating: false,
        };
        let obstacles = Obstacles::new(&scene);
        let nav = NavGrid::new(&scene, &obstacles, &state.actors);
        let mut game = Self {
            rules,
            tables,
            scene,
            state,
            previous: player,
            obstacles,
            spawns,
            nav,
            locks: Locks::default(),
            cheats: Cheats::default(),
            seen: Seen::default(),
            events: Vec::new(),
        };
        game.update_all_sprites();
        game.update_flashes();
        game
    }

    /// Returns the world as it stands.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Returns the world, so that its sprites and lights can be changed between ticks.
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// Advances the game by one time step, which is a 70th of a second.
    #[doc(alias = "step", alias = "update")]
    pub fn tick(&mut self, input: &Input) {
        self.events.clear();
        let input = match self.rules {
            RulesVersion::V1 => {
                Input { jump: false, free_aim: false, cheats: Cheats::default(), ..*input }
            }
            RulesVersion::V2 => Input { cheats: Cheats::default(), ..*input },
            RulesVersion::V3 => *input,
        };
        self.cheats = input.cheats;
        let lift_before = self.lift_under_player();
        match self.state.outcome {
            None => self.tick_player(&input),
            Some(Outcome::Died) => self.tick_dead_player(),
            Some(Outcome::Left { .. }) => {
                self.previous = self.state.player;
                return;
            }
        }
        self.tick_triggers();
        let State { movers, player, actors, .. } = &mut self.state;
        movers.keep_open(&self.locks.held_open);
        movers.tick(&mut self.scene, &player.body(), actors, &mut self.events);
        self.tick_lifts(lift_before);
        self.tick_actors();
        self.tick_projectiles();
        self.update_flashes();
        self.scene.tick = self.scene.tick.wrapping_add(1);
    }

    /// Returns the player's view, interpolated between the last two ticks: a `fraction` of 0 gives
    /// the earlier one, and 1 the later.
    ///
    /// `pending` is mouse movement that no tick has taken yet. It is applied in full, so that
    /// looking around never lags behind the mouse.
    pub fn camera(&self, fraction: f64, pending: Look) -> Camera {
        self.view(fraction, pending, true)
    }

    /// Returns [`Self::camera`], with or without head bob.
    pub(crate) fn view(&self, fraction: f64, pending: Look, has_bob: bool) -> Camera {
        let [from, to] = [self.previous, self.state.player].map(|mut player| {
            if self.state.outcome.is_none() {
                player.look(pending);
            }
            if has_bob { player } else { player.without_bob() }
        });
        from.camera_towards(&to, fraction)
    }
}
