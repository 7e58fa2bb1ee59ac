//! The simulation: an integer tick that takes its input as data, so it runs the same anywhere.

mod actions;
mod actor;
mod collision;
mod combat;
pub(crate) mod container;
pub(crate) mod demo;
pub(crate) mod inventory;
mod movers;
mod navigation;
mod player;
mod rng;
pub(crate) mod save;
pub(crate) mod seen;
mod sight;
mod snapshot;
mod spawns;
#[cfg(test)]
pub(crate) mod tests;
mod weapon;

use actor::Actor;
use collision::Obstacles;
use glam::IVec2;
use inventory::Inventory;
use movers::Movers;
use navigation::NavGrid;
use player::Player;
pub use player::{Input, Look};
use rng::Rng;
use seen::Seen;
use serde::{Deserialize, Serialize};
use spawns::SpawnTable;
use weapon::WeaponState;

use crate::math::from_q16;
use crate::world::rules::{Key, PickupKind};
use crate::world::sound::Cue;
use crate::world::{Camera, Difficulty, Level, LevelError, Scene};

/// A scene with a player in it, who walks, opens doors and pushes walls.
#[derive(Debug)]
pub struct Game {
    scene: Scene,
    state: State,
    /// The player a tick ago, turned by the mouse as of now.
    previous: Player,
    obstacles: Obstacles,
    spawns: SpawnTable,
    nav: NavGrid,
    pub(crate) seen: Seen,
    events: Vec<Event>,
}

/// With the scene's doors and pushwalls, all that a tick depends on beside the level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct State {
    player: Player,
    inventory: Inventory,
    weapon: WeaponState,
    movers: Movers,
    /// In the order of the roster's enemies.
    actors: Vec<Actor>,
    /// Whether each of the roster's items is there to be taken.
    item_present: Vec<bool>,
    rng: Rng,
    outcome: Option<Outcome>,
    was_activating: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Outcome {
    Died,
    Left { is_secret: bool },
}

/// Something that happened in a tick, to be shown or heard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Event {
    /// From a place, or else from the player.
    Sound(Cue, Option<IVec2>),
    Took(&'static PickupKind),
    Locked(Key),
    Secret,
    /// The player struck an enemy.
    Hit,
    Hurt {
        damage: u8,
        from_q16: IVec2,
    },
}

/// How to draw the weapon in the player's hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WeaponView {
    /// An index into the table of weapons.
    pub weapon: usize,
    /// The frame of its sprite sheet.
    pub frame: u32,
    /// How far it has swung to the right with the player's stride, from -1 to 1.
    pub sway: f64,
}

/// Each is how many the player has got, and how many there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tally {
    pub enemies: [usize; 2],
    pub treasure: [usize; 2],
    pub secrets: [usize; 2],
}

impl Game {
    /// Puts the player at `start`, to explore: nothing fights, and no door is locked.
    pub fn new(scene: Scene, start: &Camera) -> Self {
        Self::assemble(scene, start, SpawnTable::default(), Inventory::default(), 0)
    }

    /// Starts a level with its enemies, pickups, locks and exits.
    pub(crate) fn with_combat(
        mut level: Level,
        difficulty: Difficulty,
        inventory: Inventory,
        seed: u64,
    ) -> Result<Self, LevelError> {
        let (spawns, start) = (SpawnTable::from_level(&mut level, difficulty)?, level.start);
        Ok(Self::assemble(Scene::new(level)?, &start, spawns, inventory, seed))
    }

    fn assemble(
        scene: Scene,
        start: &Camera,
        spawns: SpawnTable,
        inventory: Inventory,
        seed: u64,
    ) -> Self {
        let level = scene.level();
        let player = Player::new(start, level.size());
        let actors = spawns.enemies.iter().map(|spawn| {
            Actor::new(&spawn.enemy, &level.sprites[spawn.sprite], level.size(), spawns.difficulty)
        });
        let state = State {
            player,
            inventory,
            weapon: WeaponState::default(),
            movers: Movers::new(&scene),
            actors: actors.collect(),
            item_present: spawns.items.iter().map(|item| item.dropped_by.is_none()).collect(),
            rng: Rng::new(seed),
            outcome: None,
            was_activating: false,
        };
        let obstacles = Obstacles::new(&scene);
        let nav = NavGrid::new(&scene, &obstacles, &state.actors);
        let (seen, events) = Default::default();
        let mut game =
            Self { scene, state, previous: player, obstacles, spawns, nav, seen, events };
        game.update_all_sprites();
        game
    }

    /// The world as it stands.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The world, to move its sprites and change its lights between ticks.
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// Advances by a 70th of a second.
    pub fn tick(&mut self, input: &Input) {
        self.events.clear();
        match self.state.outcome {
            None => self.play(input),
            Some(Outcome::Died) => {
                self.previous = self.state.player;
                self.state.player.fall();
            }
            Some(Outcome::Left { .. }) => {
                self.previous = self.state.player;
                return;
            }
        }
        let State { movers, player, actors, .. } = &mut self.state;
        let is_taken = |cell| actors.iter().any(|actor| actor.occupies(cell));
        movers.tick(&mut self.scene, player.position_q16, is_taken, &mut self.events);
        self.tick_actors();
        self.scene.tick = self.scene.tick.wrapping_add(1);
    }

    /// The view at a `fraction` of the way from the tick before to the last one.
    ///
    /// `pending` is mouse movement that no tick has taken yet. It shows at once, and in full.
    pub fn camera(&self, fraction: f64, pending: Look) -> Camera {
        self.view(fraction, pending, true)
    }

    pub(crate) fn view(&self, fraction: f64, pending: Look, bobs: bool) -> Camera {
        let [from, to] = [self.previous, self.state.player].map(|mut player| {
            player.look(if self.state.outcome.is_none() { pending } else { Look::default() });
            if bobs { player } else { player.without_bob() }
        });
        from.camera_towards(&to, fraction)
    }

    /// Moves the player, who need not have a way there.
    pub(crate) fn place(&mut self, camera: &Camera) {
        self.state.player = Player::new(camera, self.scene.level().size());
        self.previous = self.state.player;
    }

    pub(crate) fn is_at_start(&self) -> bool {
        let level = self.scene.level();
        self.scene.tick == 0 && self.state.player == Player::new(&level.start, level.size())
    }

    /// Where the player is, neither crouching nor bobbing.
    pub(crate) fn pose(&self) -> Camera {
        let eye_height = from_q16(self.state.player.standing_eye_q16);
        Camera { eye_height, ..self.camera(1.0, Look::default()) }
    }

    /// `None` while exploring.
    pub(crate) fn inventory(&self) -> Option<&Inventory> {
        self.spawns.has_combat.then_some(&self.state.inventory)
    }

    pub(crate) fn weapon(&self, fraction: f64) -> WeaponView {
        let (weapon, frame) = self.state.weapon.picture(&self.state.inventory);
        let [from, to] = [self.previous, self.state.player].map(|player| player.sway());
        WeaponView { weapon, frame, sway: from + (to - from) * fraction }
    }

    pub(crate) fn outcome(&self) -> Option<Outcome> {
        self.state.outcome
    }

    /// What happened in the last tick.
    pub(crate) fn events(&self) -> &[Event] {
        &self.events
    }

    pub(crate) fn tally(&self) -> Tally {
        fn count(flags: impl Iterator<Item = bool>) -> [usize; 2] {
            flags.fold([0; 2], |[got, all], flag| [got + usize::from(flag), all + 1])
        }
        let items = self.spawns.items.iter().zip(&self.state.item_present);
        Tally {
            enemies: count(self.state.actors.iter().map(|actor| !actor.is_alive())),
            treasure: count(items.filter(|(item, _)| item.kind.points > 0).map(|(_, lies)| !lies)),
            secrets: count(self.scene.pushwalls().iter().map(|wall| wall.travel_q16 > 0)),
        }
    }
}
