//! The simulation: an integer tick that takes its input as data, so it runs the same anywhere.

mod actor;
mod collision;
mod combat;
mod deeds;
pub(crate) mod demo;
mod dice;
pub(crate) mod envelope;
mod hand;
pub(crate) mod inventory;
mod movers;
mod player;
mod roster;
pub(crate) mod save;
pub(crate) mod seen;
mod sight;
mod snapshot;
#[cfg(test)]
pub(crate) mod tests;
mod ways;

use actor::Actor;
use collision::Obstacles;
use dice::Dice;
use glam::IVec2;
use hand::Hand;
use inventory::Inventory;
use movers::Movers;
use player::Player;
pub use player::{Input, Look};
use roster::Roster;
use seen::Seen;
use serde::{Deserialize, Serialize};
use ways::Ways;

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
    roster: Roster,
    ways: Ways,
    pub(crate) seen: Seen,
    events: Vec<Event>,
}

/// With the scene's doors and pushwalls, all that a tick depends on beside the level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct State {
    player: Player,
    inventory: Inventory,
    hand: Hand,
    movers: Movers,
    /// In the order of the roster's enemies.
    actors: Vec<Actor>,
    /// Whether each of the roster's items is there to be taken.
    lying: Vec<bool>,
    dice: Dice,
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
        Self::assemble(scene, start, Roster::default(), Inventory::default(), 0)
    }

    /// Starts a level with its enemies, pickups, locks and exits.
    pub(crate) fn armed(
        mut level: Level,
        difficulty: Difficulty,
        inventory: Inventory,
        seed: u64,
    ) -> Result<Self, LevelError> {
        let (roster, start) = (Roster::muster(&mut level, difficulty)?, level.start);
        Ok(Self::assemble(Scene::new(level)?, &start, roster, inventory, seed))
    }

    fn assemble(
        scene: Scene,
        start: &Camera,
        roster: Roster,
        inventory: Inventory,
        seed: u64,
    ) -> Self {
        let level = scene.level();
        let player = Player::new(start, level.size());
        let actors = roster.enemies.iter().map(|member| {
            Actor::new(
                &member.enemy,
                &level.sprites[member.sprite],
                level.size(),
                roster.difficulty,
            )
        });
        let state = State {
            player,
            inventory,
            hand: Hand::default(),
            movers: Movers::new(&scene),
            actors: actors.collect(),
            lying: roster.items.iter().map(|item| item.dropped_by.is_none()).collect(),
            dice: Dice::new(seed),
            outcome: None,
            was_activating: false,
        };
        let obstacles = Obstacles::new(&scene);
        let ways = Ways::new(&scene, &obstacles, &state.actors);
        let (seen, events) = Default::default();
        let mut game =
            Self { scene, state, previous: player, obstacles, roster, ways, seen, events };
        game.show_all();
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
                self.state.player.sink();
            }
            Some(Outcome::Left { .. }) => {
                self.previous = self.state.player;
                return;
            }
        }
        let State { movers, player, actors, .. } = &mut self.state;
        let is_taken = |cell| actors.iter().any(|actor| actor.lies_in(cell));
        movers.tick(&mut self.scene, player.position_q16, is_taken, &mut self.events);
        self.move_actors();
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
            if bobs { player } else { player.steadied() }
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
        self.roster.is_armed.then_some(&self.state.inventory)
    }

    /// The weapon in hand, its frame, and how far it has swayed from -1 to 1.
    pub(crate) fn weapon(&self, fraction: f64) -> (usize, u32, f64) {
        let (weapon, frame) = self.state.hand.picture(&self.state.inventory);
        let [from, to] = [self.previous, self.state.player].map(|player| player.sway());
        (weapon, frame, from + (to - from) * fraction)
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
        let items = self.roster.items.iter().zip(&self.state.lying);
        Tally {
            enemies: count(self.state.actors.iter().map(|actor| !actor.is_alive())),
            treasure: count(items.filter(|(item, _)| item.kind.points > 0).map(|(_, lies)| !lies)),
            secrets: count(self.scene.pushwalls().iter().map(|wall| wall.travel_q16 > 0)),
        }
    }
}
