//! Combat by hitscan: a blow or a shot lands in the tick in which it is made. Whether it hits, and
//! how hard, is rolled from the distance, after the manner of Wolfenstein 3D. What flies instead is
//! in `projectiles`.

use std::sync::Arc;

use glam::{IVec2, IVec3};

use super::actor::{ACTOR_RADIUS_Q16, Actor, MELEE_RANGE_Q16, Mode};
use super::place::STANDING_HEIGHT_Q16;
use super::player::direction_q16;
use super::rng::Rng;
use super::sight::has_line_of_sight;
use super::{Event, Game, Input, Outcome, RulesVersion, State};
use crate::math::ONE_Q16;
use crate::world::Difficulty;
use crate::world::rules::{Aim, AttackKind, EnemyId};
use crate::world::sound::Cue;

/// How long an enemy flinches when it is hit.
const PAIN_TICKS: u16 = 10;
/// A player who moves this far in a tick is harder to hit. It takes running, at 6,552 a tick.
const DODGING_STEP_Q16: i32 = 6000;
/// Auto-aim accepts an enemy that is off the line of fire by up to its depth divided by this, which
/// is about 6 degrees.
const AUTO_AIM_DIVISOR: i64 = 10;
/// The heights above an enemy's feet that vertical aim help tries to hit: its middle, and then the
/// head that shows over a parapet and the legs that show under a lintel.
const AIM_HEIGHTS_Q16: [i32; 3] = [ONE_Q16 / 2, 11 * ONE_Q16 / 16, ONE_Q16 / 8];

/// A shot that misses leaves a mark within this distance.
const MARKING_RANGE_CELLS: i32 = 24;

// Damage is a roll divided by one of these, so it is at most 15, 63 and 42.
const MELEE_DIVISOR: i32 = 16;
const POINT_BLANK_DIVISOR: i32 = 4;
const RANGED_DIVISOR: i32 = 6;

// These are chances out of `Rng::ROLLS`.
/// A bite that is in range hits with this chance.
const BITE_CHANCE: i32 = 180;
/// A shot at a dodging player starts from this chance. Any other starts from a certainty.
const DODGED_SHOT_CHANCE: i32 = 160;
/// Each cell of distance takes this from the chance of the player's shot, from four cells on.
const PLAYER_FALLOFF: i32 = 12;
/// Each cell takes this from the chance of an enemy's shot, or twice this if the player faces it.
const ENEMY_FALLOFF: i32 = 8;

impl Game {
    pub(super) fn tick_weapon(&mut self, input: &Input) {
        if let Some(weapon) = input.weapon.checked_sub(1) {
            self.state.inventory.choose(weapon.into());
        }
        let State { weapon, inventory, .. } = &mut self.state;
        let Some(weapon) = weapon.tick(&self.tables, inventory, input.fire) else { return };
        self.events.push(Event::Sound(Cue::Weapon(weapon), None));
        let AttackKind { aim, strength_q8, .. } = self.tables.weapons[weapon].attack;
        let target = self.target(!input.free_aim);
        if let Aim::Projectile(projectile) = aim {
            let direction_q16 = self.line_of_fire(target.filter(|_| !input.free_aim));
            self.launch(projectile, self.state.player.eye_q16(), direction_q16, true);
        } else if let Some(index) = target {
            let actor = &self.state.actors[index];
            let distance_q16 = self.distance_q16(actor);
            if (aim != Aim::Melee || self.is_within_reach(actor))
                && let Some(damage) = roll_player_damage(&mut self.state.rng, aim, distance_q16)
            {
                self.damage_actor(index, scaled(damage.max(1), strength_q8) as u16);
            }
        } else if aim != Aim::Melee {
            let eye_q16 = self.state.player.eye_q16();
            self.scorch(eye_q16, eye_q16 + self.line_of_fire(None) * MARKING_RANGE_CELLS);
        }
        if aim != Aim::Melee {
            self.alert_listeners();
        }
    }

    /// Whether the player and an enemy that see each other can also strike each other. Since rules 3,
    /// a pane stops a blade or a bite, though it still lets a shot through.
    fn is_within_reach(&self, actor: &Actor) -> bool {
        let (from_q16, to_q16) = (self.state.player.eye_q16(), actor.eye_q16());
        self.distance_q16(actor) < MELEE_RANGE_Q16
            && !(self.rules >= RulesVersion::V3
                && self.obstacles.has_pane_between(&self.scene, from_q16, to_q16))
    }

    /// Returns the direction of the player's shot. Aim help tilts it towards a target's height.
    fn line_of_fire(&self, target: Option<usize>) -> IVec3 {
        let player = &self.state.player;
        let [run_q16, rise_q16] = match target {
            Some(index) => {
                let offset_q16 = self.state.actors[index].eye_q16() - player.eye_q16();
                [offset_q16.truncate().as_i64vec2().length_squared().isqrt(), offset_q16.z.into()]
            }
            None => direction_q16(player.pitch_q32 as u32).as_i64vec2().into(),
        };
        ((direction_q16(player.angle_q32).as_i64vec2() * run_q16) >> 16i32)
            .extend(rise_q16)
            .as_ivec3()
    }

    /// Returns the index of the nearest enemy in sight that is in the line of fire, with auto-aim.
    ///
    /// With `has_aim_help`, the pitch does not matter for an enemy on the player's own level. One on
    /// another level is hit too, if nobody is in the line of fire.
    pub(super) fn target(&self, has_aim_help: bool) -> Option<usize> {
        let player = &self.state.player;
        let eye_q16 = player.eye_q16();
        let forward_q16 = direction_q16(player.angle_q32).as_i64vec2();
        let pitch_q16 = direction_q16(player.pitch_q32 as u32).as_i64vec2();
        let candidates = self.state.actors.iter().enumerate().filter_map(|(index, actor)| {
            let offset_q16 = (actor.position_q16 - player.position_q16).as_i64vec2();
            let depth_q16 = offset_q16.dot(forward_q16) >> 16;
            let sideways_q16 = offset_q16.perp_dot(forward_q16).abs() >> 16;
            let tolerance_q16 = (depth_q16 / AUTO_AIM_DIVISOR).max(ACTOR_RADIUS_Q16.into());
            if !actor.is_alive() || depth_q16 <= 0 || sideways_q16 >= tolerance_q16 {
                return None;
            }
            let is_in_sight = |height_q16: i32| {
                let point_q16 = actor.position_q16.extend(actor.z_q16 + height_q16);
                has_line_of_sight(&self.scene, eye_q16, point_q16)
            };
            // The line of fire passes the enemy this far above its feet.
            let aimed_q16 =
                eye_q16.z - actor.z_q16 + (depth_q16 * pitch_q16.y / pitch_q16.x) as i32;
            let nearest_q16 = aimed_q16.clamp(0, STANDING_HEIGHT_Q16);
            let miss_q16 = i64::from((aimed_q16 - nearest_q16).abs());
            let is_aimed_at = miss_q16 < tolerance_q16 / 2 && is_in_sight(nearest_q16);
            let is_hit =
                is_aimed_at || (has_aim_help && AIM_HEIGHTS_Q16.into_iter().any(is_in_sight));
            let is_second_choice = !is_aimed_at && actor.z_q16 != player.z_q16;
            is_hit.then_some((index, (is_second_choice, depth_q16)))
        });
        candidates.min_by_key(|&(_, rank)| rank).map(|(index, _)| index)
    }

    pub(super) fn damage_actor(&mut self, index: usize, damage: u16) {
        let id = self.spawns.enemies[index].enemy.kind;
        let actor = &mut self.state.actors[index];
        // An enemy that is caught unawares takes double damage.
        let was_calm = actor.is_calm();
        actor.health = actor.health.saturating_sub(if was_calm { 2 * damage } else { damage });
        self.events.push(Event::Hit);
        if actor.health == 0 {
            self.kill_actor(index);
        } else {
            if was_calm {
                self.events.push(Event::Sound(Cue::Alert(id), Some(actor.position_q16)));
                actor.mode = Mode::Chase;
            }
            if self.tables.enemies[id].flinches {
                actor.mode = Mode::Pain { ticks_left: PAIN_TICKS };
            }
        }
        self.update_actor_sprite(index);
    }

    fn kill_actor(&mut self, index: usize) {
        let id = self.spawns.enemies[index].enemy.kind;
        let kind = &self.tables.enemies[id];
        let is_final = kind.is_final;
        let actor = &mut self.state.actors[index];
        actor.mode = Mode::Dead { ticks: 0 };
        self.nav.release(actor.goal);
        self.state.inventory.score = self.state.inventory.score.saturating_add(kind.points);
        self.events.push(Event::Sound(Cue::Death(id), Some(actor.position_q16)));
        if let Some(item) = self.spawns.enemies[index].drop {
            self.state.item_present[item] = true;
            self.update_item_sprite(item);
        }
        self.group_triggers();
        if is_final {
            self.exit_level(false);
        }
    }

    /// Wakes the enemies that hear the player's shot.
    fn alert_listeners(&mut self) {
        let sound = self.nav.propagate_sound(&self.scene, self.state.player.place(&self.scene));
        let tables = Arc::clone(&self.tables);
        for index in 0..self.state.actors.len() {
            let actor = self.state.actors[index];
            let enemy = self.spawns.enemies[index].enemy;
            let hears = sound.steps(actor.place(&self.scene)).is_some();
            if actor.is_calm() && !enemy.ambush && hears {
                self.state.actors[index].mode = self.startle(&tables.enemies[enemy.kind]);
                self.update_actor_sprite(index);
            }
        }
    }

    pub(super) fn attack_player(&mut self, actor: &Actor, id: EnemyId, attack: &AttackKind) {
        self.events.push(Event::Sound(Cue::Attack(id), Some(actor.position_q16)));
        if !self.sees_player(actor) {
            return;
        }
        let distance_q16 = self.distance_q16(actor);
        let rounded_cells = (distance_q16 + ONE_Q16 / 2) >> 16;
        let odds = match attack.aim {
            Aim::Melee => Odds {
                hit_chance: if self.is_within_reach(actor) { BITE_CHANCE } else { 0 },
                damage_divisor: MELEE_DIVISOR,
            },
            Aim::Gun => self.shot_odds(actor, rounded_cells),
            Aim::Marksman => self.shot_odds(actor, rounded_cells * 2 / 3),
            Aim::Projectile(projectile) => {
                let direction_q16 = self.state.player.eye_q16() - actor.eye_q16();
                return self.launch(projectile, actor.eye_q16(), direction_q16, false);
            }
        };
        if self.state.rng.roll() < odds.hit_chance {
            let damage = self.state.rng.roll() / odds.damage_divisor;
            self.damage_player(scaled(damage, attack.strength_q8), Some(actor.position_q16));
        }
    }

    /// Returns the odds of an enemy's shot from a distance of so many cells.
    fn shot_odds(&self, actor: &Actor, cells: i32) -> Odds {
        let player = &self.state.player;
        let step_q16 = player.position_q16 - self.previous.position_q16;
        let is_dodging = step_q16.length_squared() >= DODGING_STEP_Q16.pow(2);
        let best_chance = if is_dodging { DODGED_SHOT_CHANCE } else { Rng::ROLLS };
        let falloff =
            if player.faces(actor.position_q16) { 2 * ENEMY_FALLOFF } else { ENEMY_FALLOFF };
        // The damage halves at two cells, and again at four. Unhalved, two shots can kill, which
        // since rules 3 is kept for the hardest difficulty.
        let is_merciful =
            self.rules >= RulesVersion::V3 && self.spawns.difficulty < Difficulty::Hard;
        let halvings = (cells / 2).clamp(is_merciful.into(), 2);
        Odds {
            hit_chance: best_chance - falloff * cells,
            damage_divisor: POINT_BLANK_DIVISOR << halvings,
        }
    }

    pub(super) fn damage_player(&mut self, damage: i32, from_q16: Option<IVec2>) {
        let damage = if self.spawns.difficulty == Difficulty::Gentle { damage / 4 } else { damage };
        if damage == 0 || self.cheats.is_invulnerable || self.state.outcome.is_some() {
            return;
        }
        let damage = u8::try_from(damage).unwrap_or(u8::MAX);
        self.events.extend([Event::Hurt { damage, from_q16 }, Event::Sound(Cue::Hurt, None)]);
        self.state.inventory.health = self.state.inventory.health.saturating_sub(damage);
        if self.state.inventory.health == 0 {
            self.state.outcome = Some(Outcome::Died);
        }
    }
}

/// How an enemy's attack is rolled.
struct Odds {
    /// The attack hits if a roll is below this.
    hit_chance: i32,
    /// Its damage is a second roll divided by this.
    damage_divisor: i32,
}

fn scaled(damage: i32, strength_q8: u16) -> i32 {
    (damage * i32::from(strength_q8) + 128) >> 8
}

/// Rolls the damage of the player's attack on an enemy in its reach, or returns `None` if it misses.
fn roll_player_damage(rng: &mut Rng, aim: Aim, distance_q16: i32) -> Option<i32> {
    if aim == Aim::Melee {
        return Some(rng.roll() / MELEE_DIVISOR);
    }
    let distance_q16 = if aim == Aim::Marksman { distance_q16 / 3 * 2 } else { distance_q16 };
    match distance_q16 >> 16 {
        ..2 => Some(rng.roll() / POINT_BLANK_DIVISOR),
        2..4 => Some(rng.roll() / RANGED_DIVISOR),
        cells => (rng.roll() >= PLAYER_FALLOFF * cells).then(|| rng.roll() / RANGED_DIVISOR),
    }
}
