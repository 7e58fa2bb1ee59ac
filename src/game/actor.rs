//! Enemy AI: a finite state machine that stands or patrols, notices the player, chases and attacks.
//!
//! How an enemy walks, and picks its way, is in `steering`.

use std::sync::Arc;

use glam::{IVec2, IVec3};

use super::collision::Bounds;
use super::locks::Access;
use super::navigation::DIRECTIONS;
use super::place::{Place, STANDING_HEIGHT_Q16, base_q16};
use super::rng::Rng;
use super::sight::has_line_of_sight;
use super::spawns::EnemySpawn;
use super::{Event, Game};
use crate::math::{ONE_Q16, point_in_map_q16};
use crate::world::Scene;
use crate::world::gameplay::Enemy;
use crate::world::rules::{Aim, EnemyId, EnemyKind};
use crate::world::sound::Cue;

/// Half the side of the square in which an enemy blocks the player and can be hit.
pub const ACTOR_RADIUS_Q16: i32 = ONE_Q16 / 3;
/// The height of an enemy's eye above its feet.
const ACTOR_EYE_Q16: i32 = ONE_Q16 / 2;
/// Within this distance blades and bites hit, and the player is noticed even from behind.
pub const MELEE_RANGE_Q16: i32 = 3 * ONE_Q16 / 2;
/// An enemy looks for the player, or retries a blocked step, once in this many ticks. The enemies
/// take turns, which spreads the cost evenly.
const THINK_PERIOD_TICKS: usize = 4;
/// A dead enemy's timer stops here, after any death animation, so that its state stops changing.
const MAX_DEAD_TICKS: u16 = 255;
/// The chance in each tick that an enemy within a cell of the player starts to shoot.
const POINT_BLANK_ATTACK_CHANCE: i32 = 64;
/// Farther away, the chance in each tick is this divided by the distance in cells.
const RANGED_ATTACK_CHANCE: i32 = 16;

/// The state of an enemy's state machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It waits for a trigger to spawn it.
    Absent,
    Stand,
    Patrol,
    /// It has noticed the player, and will give chase after its reaction time.
    Startled {
        ticks_left: u16,
    },
    Chase,
    /// `step` is an index into the attack frames of its kind.
    Attack {
        step: usize,
        ticks_left: u16,
    },
    Pain {
        ticks_left: u16,
    },
    /// It died so many ticks ago.
    Dead {
        ticks: u16,
    },
}

impl Mode {
    /// Returns the mode in which an enemy starts.
    pub fn calm(enemy: &Enemy) -> Self {
        if enemy.patrols { Self::Patrol } else { Self::Stand }
    }
}

/// The changing state of one enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Actor {
    pub position_q16: IVec2,
    /// The height of its feet.
    pub z_q16: i32,
    /// The place that it has claimed, and is in or is walking to.
    pub goal: Place,
    /// An index into [`DIRECTIONS`].
    pub facing: usize,
    pub health: u16,
    pub mode: Mode,
    /// How far it has walked, modulo a cell. This is the phase of its walk cycle.
    pub stride_q16: u16,
}

impl Actor {
    pub fn new(spawn: &EnemySpawn, health: u16, scene: &Scene) -> Self {
        let sprite = &scene.level().sprites[spawn.sprite];
        let position_q16 = point_in_map_q16(sprite.position, scene.grid.size);
        let goal = Place::with_room(scene, position_q16 >> 16, base_q16(scene, sprite));
        Self {
            position_q16,
            z_q16: goal.floor_q16(scene),
            goal,
            facing: (sprite.angle_deg / 45.0).round().rem_euclid(8.0) as usize,
            health,
            mode: if spawn.is_absent { Mode::Absent } else { Mode::calm(&spawn.enemy) },
            stride_q16: 0,
        }
    }

    pub fn cell(&self) -> IVec2 {
        self.position_q16 >> 16
    }

    pub fn feet_q16(&self) -> IVec3 {
        self.position_q16.extend(self.z_q16)
    }

    pub fn eye_q16(&self) -> IVec3 {
        self.position_q16.extend(self.z_q16 + ACTOR_EYE_Q16)
    }

    /// Returns the place that its middle is in.
    pub fn place(&self, scene: &Scene) -> Place {
        Place::at(scene, self.cell(), self.z_q16)
    }

    /// Whether it is here and alive. An absent enemy is neither alive nor dead.
    pub fn is_alive(&self) -> bool {
        !self.is_dead() && self.mode != Mode::Absent
    }

    pub fn is_dead(&self) -> bool {
        matches!(self.mode, Mode::Dead { .. })
    }

    /// Whether it has yet to notice the player.
    pub fn is_calm(&self) -> bool {
        matches!(self.mode, Mode::Stand | Mode::Patrol)
    }

    /// Returns the box that blocks the player. A corpse has none.
    pub fn body(&self) -> Option<Bounds> {
        let body = || Bounds::of_body(self.feet_q16(), ACTOR_RADIUS_Q16, STANDING_HEIGHT_Q16);
        self.is_alive().then(body)
    }

    /// Whether it keeps a door in this place open and a pushwall out of it, as even a corpse does.
    pub fn occupies(&self, scene: &Scene, place: Place) -> bool {
        (self.cell() == place.cell && self.mode != Mode::Absent && self.place(scene) == place)
            || (self.is_alive() && self.goal == place)
    }
}

impl Game {
    pub(super) fn tick_actors(&mut self) {
        if self.state.actors.iter().any(|actor| actor.mode == Mode::Chase) {
            let player = self.state.player.place(&self.scene);
            let access = Access { locks: &self.locks, inventory: &self.state.inventory };
            self.nav.update_flow_field(&self.scene, access, player);
        }
        let tables = Arc::clone(&self.tables);
        let turn = self.scene.tick as usize % THINK_PERIOD_TICKS;
        for index in 0..self.state.actors.len() {
            let mut actor = self.state.actors[index];
            let thinks = index % THINK_PERIOD_TICKS == turn;
            let id = self.spawns.enemies[index].enemy.kind;
            actor.mode = self.act(&mut actor, id, &tables.enemies[id], thinks);
            if !self.scene.has_flat_map {
                actor.follow_floor(&self.scene);
            }
            if actor != self.state.actors[index] {
                self.state.actors[index] = actor;
                self.update_actor_sprite(index);
            }
        }
    }

    /// Runs one tick of an enemy's state machine, and returns its next mode.
    fn act(&mut self, actor: &mut Actor, id: EnemyId, kind: &EnemyKind, thinks: bool) -> Mode {
        match actor.mode {
            Mode::Stand | Mode::Patrol if thinks && self.notices_player(actor) => {
                self.startle(kind)
            }
            Mode::Absent | Mode::Stand => actor.mode,
            Mode::Patrol => {
                self.walk(actor, kind.patrol_speed_q16);
                if actor.is_at_goal() && thinks {
                    self.choose_patrol_step(actor);
                }
                Mode::Patrol
            }
            Mode::Startled { ticks_left } if ticks_left > 0 => {
                Mode::Startled { ticks_left: ticks_left - 1 }
            }
            Mode::Startled { .. } => {
                self.events.push(Event::Sound(Cue::Alert(id), Some(actor.position_q16)));
                Mode::Chase
            }
            Mode::Chase if self.wants_to_attack(actor, kind) => {
                self.begin_attack_step(actor, id, kind, 0)
            }
            Mode::Chase => {
                let was_walking = !actor.is_at_goal();
                self.walk(actor, kind.chase_speed_q16);
                if actor.is_at_goal() && (was_walking || thinks) {
                    self.choose_chase_step(actor);
                }
                Mode::Chase
            }
            Mode::Attack { step, ticks_left } if ticks_left > 1 => {
                Mode::Attack { step, ticks_left: ticks_left - 1 }
            }
            Mode::Attack { step, .. } => self.begin_attack_step(actor, id, kind, step + 1),
            Mode::Pain { ticks_left } if ticks_left > 1 => {
                Mode::Pain { ticks_left: ticks_left - 1 }
            }
            Mode::Pain { .. } => Mode::Chase,
            Mode::Dead { ticks } => {
                Mode::Dead { ticks: ticks.saturating_add(1).min(MAX_DEAD_TICKS) }
            }
        }
    }

    /// Rolls the reaction time of an enemy that has just noticed the player.
    pub(super) fn startle(&mut self, kind: &EnemyKind) -> Mode {
        let ticks_left = self.state.rng.roll() * i32::from(kind.reaction_ticks) / Rng::ROLLS;
        Mode::Startled { ticks_left: ticks_left as u16 }
    }

    fn notices_player(&self, actor: &Actor) -> bool {
        let offset_q16 = self.state.player.position_q16 - actor.position_q16;
        let is_ahead = offset_q16.dot(DIRECTIONS[actor.facing]) >= 0;
        (is_ahead || self.distance_q16(actor) < MELEE_RANGE_Q16) && self.sees_player(actor)
    }

    /// Whether the player is in an enemy's line of sight. Nobody is, once the level has ended.
    pub(super) fn sees_player(&self, actor: &Actor) -> bool {
        self.state.outcome.is_none()
            && has_line_of_sight(&self.scene, actor.eye_q16(), self.state.player.eye_q16())
    }

    /// Rolls whether an enemy starts an attack now, which is the more likely the nearer it is.
    fn wants_to_attack(&mut self, actor: &Actor, kind: &EnemyKind) -> bool {
        let distance_q16 = self.distance_q16(actor);
        let is_point_blank = distance_q16 < ONE_Q16;
        let chance = match kind.attack.aim {
            Aim::Melee if is_point_blank => Rng::ROLLS,
            Aim::Melee => return false,
            _ if is_point_blank => POINT_BLANK_ATTACK_CHANCE,
            _ => (RANGED_ATTACK_CHANCE * ONE_Q16 / distance_q16).max(1),
        };
        // The roll comes first, because it is far cheaper than a line of sight.
        self.state.rng.roll() < chance && self.sees_player(actor)
    }

    /// Enters one step of an attack. After the last step, the enemy chases again.
    fn begin_attack_step(
        &mut self,
        actor: &Actor,
        id: EnemyId,
        kind: &EnemyKind,
        step: usize,
    ) -> Mode {
        let Some(frame) = kind.attack.frames.get(step) else { return Mode::Chase };
        if frame.strikes {
            self.attack_player(actor, id, &kind.attack);
        }
        Mode::Attack { step, ticks_left: frame.ticks }
    }

    /// Returns the Chebyshev distance from an enemy to the player: the largest of the three axes.
    pub(super) fn distance_q16(&self, actor: &Actor) -> i32 {
        (self.state.player.feet_q16() - actor.feet_q16()).abs().max_element()
    }
}
