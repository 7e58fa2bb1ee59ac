//! What enemies do: stand or patrol, notice the player, give chase and attack.
//!
//! They go from the middle of one cell to the middle of the next, and claim it first, so they
//! neither jam in doorways nor need to be tested against each other.

use glam::{IVec2, UVec2};
use serde::{Deserialize, Serialize};

use super::collision::{Bounds, RADIUS_Q16};
use super::navigation::DIRECTIONS;
use super::sight::has_line_of_sight;
use super::{Event, Game};
use crate::math::{ONE_Q16, point_in_map_q16};
use crate::world::gameplay::{Enemy, Special};
use crate::world::rules::{Aim, EnemyKind};
use crate::world::sound::Cue;
use crate::world::{Difficulty, Sprite};

pub const BODY_Q16: i32 = ONE_Q16 / 3;
/// An enemy comes no nearer to the player, on both axes.
const STANDOFF_Q16: i32 = BODY_Q16 + RADIUS_Q16 + ONE_Q16 / 4;
/// So near, the player is noticed even from behind, and can be bitten.
pub const CLOSE_Q16: i32 = 3 * ONE_Q16 / 2;
/// Enemies take turns to look about and to try a blocked way again.
const THINKING_TICKS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    Stand,
    Patrol,
    /// It has noticed the player.
    Startled {
        ticks_left: u16,
    },
    Chase,
    Attack {
        step: usize,
        ticks_left: u16,
    },
    Pain {
        ticks_left: u16,
    },
    Dead {
        ticks: u16,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Actor {
    pub position_q16: IVec2,
    /// The cell that it has claimed.
    pub goal: IVec2,
    /// An index into [`DIRECTIONS`].
    pub facing: usize,
    pub health: u16,
    pub mode: Mode,
    /// How far it has walked, modulo a cell.
    pub stride_q16: u16,
}

impl Actor {
    pub fn new(enemy: &Enemy, sprite: &Sprite, map_size: UVec2, difficulty: Difficulty) -> Self {
        let position_q16 = point_in_map_q16(sprite.position, map_size);
        Self {
            position_q16,
            goal: position_q16 >> 16,
            facing: (sprite.angle_deg / 45.0).round().rem_euclid(8.0) as usize,
            health: enemy.kind.health[difficulty as usize],
            mode: if enemy.patrols { Mode::Patrol } else { Mode::Stand },
            stride_q16: 0,
        }
    }

    pub fn is_alive(&self) -> bool {
        !matches!(self.mode, Mode::Dead { .. })
    }

    pub fn is_calm(&self) -> bool {
        matches!(self.mode, Mode::Stand | Mode::Patrol)
    }

    pub fn body(&self) -> Option<Bounds> {
        self.is_alive().then(|| Bounds::around(self.position_q16, BODY_Q16))
    }

    /// Whether a door there must stay open, or a pushwall stop short of it.
    pub fn occupies(&self, cell: IVec2) -> bool {
        self.position_q16 >> 16 == cell || (self.is_alive() && self.goal == cell)
    }

    fn goal_q16(&self) -> IVec2 {
        (self.goal << 16) + ONE_Q16 / 2
    }
}

impl Game {
    pub(super) fn tick_actors(&mut self) {
        if self.state.actors.iter().any(|actor| actor.mode == Mode::Chase) {
            self.nav.update_flow_field(
                &self.scene,
                &self.state.inventory,
                self.state.player.cell(),
            );
        }
        for index in 0..self.state.actors.len() {
            let mut actor = self.state.actors[index];
            let thinks = (self.scene.tick as usize % THINKING_TICKS) == index % THINKING_TICKS;
            actor.mode = self.act(&mut actor, self.spawns.enemies[index].enemy.kind, thinks);
            if std::mem::replace(&mut self.state.actors[index], actor) != actor {
                self.update_actor_sprite(index);
            }
        }
    }

    /// Returns the mode that follows.
    fn act(&mut self, actor: &mut Actor, kind: &'static EnemyKind, thinks: bool) -> Mode {
        match actor.mode {
            Mode::Stand | Mode::Patrol if thinks && self.notices(actor) => self.startle(kind),
            Mode::Stand => Mode::Stand,
            Mode::Patrol => {
                if self.walk(actor, kind.patrol_q16) && thinks {
                    self.patrol(actor);
                }
                Mode::Patrol
            }
            Mode::Startled { ticks_left: left @ 1.. } => Mode::Startled { ticks_left: left - 1 },
            Mode::Startled { .. } => {
                self.events.push(Event::Sound(Cue::Alert(kind.name), Some(actor.position_q16)));
                Mode::Chase
            }
            Mode::Chase if self.wants_to_attack(actor, kind) => {
                self.begin_attack_step(actor, kind, 0)
            }
            Mode::Chase => {
                let was_on_its_way = actor.position_q16 != actor.goal_q16();
                if self.walk(actor, kind.chase_q16) && (was_on_its_way || thinks) {
                    self.pursue(actor);
                }
                Mode::Chase
            }
            Mode::Attack { step, ticks_left: left @ 2.. } => {
                Mode::Attack { step, ticks_left: left - 1 }
            }
            Mode::Attack { step, .. } => self.begin_attack_step(actor, kind, step + 1),
            Mode::Pain { ticks_left: left @ 2.. } => Mode::Pain { ticks_left: left - 1 },
            Mode::Pain { .. } => Mode::Chase,
            Mode::Dead { ticks } => Mode::Dead { ticks: ticks.min(254) + 1 },
        }
    }

    pub(super) fn startle(&mut self, kind: &EnemyKind) -> Mode {
        let ticks_left = (self.state.rng.roll() * i32::from(kind.reaction_ticks)) >> 8;
        Mode::Startled { ticks_left: ticks_left as u16 }
    }

    fn notices(&self, actor: &Actor) -> bool {
        let offset_q16 = self.state.player.position_q16 - actor.position_q16;
        let is_ahead = offset_q16.dot(DIRECTIONS[actor.facing]) >= 0;
        (is_ahead || offset_q16.abs().max_element() < CLOSE_Q16) && self.sees_player(actor)
    }

    pub(super) fn sees_player(&self, actor: &Actor) -> bool {
        self.state.outcome.is_none()
            && has_line_of_sight(&self.scene, actor.position_q16, self.state.player.position_q16)
    }

    /// The nearer the likelier. The dice come first, since they are cheaper than sight.
    fn wants_to_attack(&mut self, actor: &Actor, kind: &EnemyKind) -> bool {
        let distance_q16 = self.distance_q16(actor);
        let chance = match kind.aim {
            Aim::Bite if distance_q16 < ONE_Q16 => 256,
            Aim::Bite => return false,
            _ if distance_q16 < ONE_Q16 => 64,
            _ => (16 * ONE_Q16 / distance_q16).max(1),
        };
        self.state.rng.roll() < chance && self.sees_player(actor)
    }

    fn begin_attack_step(&mut self, actor: &Actor, kind: &'static EnemyKind, step: usize) -> Mode {
        let Some(shown) = kind.attack.get(step) else { return Mode::Chase };
        if shown.strikes {
            self.attack_player(actor, kind);
        }
        Mode::Attack { step, ticks_left: shown.ticks }
    }

    /// To the player, along the axis on which that is farther.
    pub(super) fn distance_q16(&self, actor: &Actor) -> i32 {
        (self.state.player.position_q16 - actor.position_q16).abs().max_element()
    }

    /// Goes towards the goal, and says whether it is there.
    fn walk(&self, actor: &mut Actor, speed_q16: i32) -> bool {
        let rest_q16 = actor.goal_q16() - actor.position_q16;
        let is_diagonal = rest_q16.abs().min_element() > 0;
        let most_q16 = IVec2::splat(if is_diagonal { speed_q16 * 3 / 4 } else { speed_q16 });
        let position_q16 = actor.position_q16 + rest_q16.clamp(-most_q16, most_q16);
        let moved = Actor { position_q16, ..*actor };
        let least_q16 = self.distance_q16(actor).min(STANDOFF_Q16);
        if rest_q16 != IVec2::ZERO && self.distance_q16(&moved) >= least_q16 {
            *actor = Actor { stride_q16: actor.stride_q16.wrapping_add(speed_q16 as u16), ..moved };
        }
        actor.position_q16 == actor.goal_q16()
    }

    fn patrol(&mut self, actor: &mut Actor) {
        let turn = match self.scene.level().gameplay.special(actor.goal) {
            Some(Special::Turn(eighths)) => eighths.into(),
            _ => actor.facing,
        };
        if let Some(facing) = [turn, (turn + 4) % 8].into_iter().find(|&it| self.is_free(actor, it))
        {
            self.step_towards(actor, facing);
        }
    }

    /// Takes a step that leads no farther from the player. Chance among those makes it weave.
    fn pursue(&mut self, actor: &mut Actor) {
        let player = self.state.player.cell();
        let has_flow_field = self.nav.steps_to_player(actor.goal).is_some();
        let distance = |cell: IVec2| match has_flow_field {
            true => self.nav.steps_to_player(cell).map_or(i32::MAX, i32::from),
            false => (player - cell).abs().element_sum(),
        };
        let mut rng = self.state.rng;
        let best = (0..8)
            .map(|facing| (facing, distance(actor.goal + DIRECTIONS[facing])))
            .filter(|&(facing, left)| left <= distance(actor.goal) && self.is_free(actor, facing))
            .min_by_key(|&(_, left)| 96 * left + rng.roll());
        self.state.rng = rng;
        if let Some((facing, _)) = best {
            self.step_towards(actor, facing);
        }
    }

    fn is_free(&self, actor: &Actor, facing: usize) -> bool {
        self.nav.allows(&self.scene, &self.state.inventory, actor.goal, DIRECTIONS[facing])
            && !self.nav.is_claimed(actor.goal + DIRECTIONS[facing])
    }

    /// Claims the next cell; or, if a door is in the way, opens it and waits.
    fn step_towards(&mut self, actor: &mut Actor, facing: usize) {
        actor.facing = facing;
        let next = actor.goal + DIRECTIONS[facing];
        if let Some(door) = self.scene.door_in(next) {
            self.state.movers.open(&self.scene, door, &mut self.events);
            if self.scene.doors()[door].open_q16 < ONE_Q16 {
                return;
            }
        }
        self.nav.release(std::mem::replace(&mut actor.goal, next));
        self.nav.claim(next);
    }
}
