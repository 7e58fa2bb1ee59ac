//! Blows and shots, which land at once or miss by chance.

use glam::IVec2;

use super::actor::{Actor, BODY_Q16, CLOSE_Q16, Mode};
use super::navigation::propagate_sound;
use super::player::direction_q16;
use super::sight::has_line_of_sight;
use super::{Event, Game, Input, Outcome};
use crate::math::ONE_Q16;
use crate::world::Difficulty;
use crate::world::rules::{Aim, EnemyKind, WEAPONS};
use crate::world::sound::Cue;

const PAIN_TICKS: u16 = 10;
/// A player who covers this much in a tick is harder to hit.
const DODGING_Q16: i32 = 6000;

impl Game {
    pub(super) fn tick_weapon(&mut self, input: &Input) {
        if let Some(weapon) = input.weapon.checked_sub(1) {
            self.state.inventory.choose(weapon.into());
        }
        let Some(weapon) = self.state.weapon.tick(&mut self.state.inventory, input.fire) else {
            return;
        };
        self.events.push(Event::Sound(Cue::Weapon(weapon as u8), None));
        let is_gun = WEAPONS[weapon].uses_ammo;
        if let Some(index) = self.target() {
            let distance_q16 = self.distance_q16(&self.state.actors[index]);
            let rng = &mut self.state.rng;
            let damage = match distance_q16 >> 16 {
                _ if !is_gun => (distance_q16 < CLOSE_Q16).then(|| rng.roll() / 16),
                ..2 => Some(rng.roll() / 4),
                2..4 => Some(rng.roll() / 6),
                cells => (rng.roll() / 12 >= cells).then(|| rng.roll() / 6),
            };
            damage.into_iter().for_each(|damage| self.damage_actor(index, damage.max(1) as u16));
        }
        if is_gun {
            self.alert_listeners();
        }
    }

    /// The nearest enemy in sight whose body is under the aim, or nearly so.
    pub(super) fn target(&self) -> Option<usize> {
        let player = &self.state.player;
        let forward_q16 = direction_q16(player.angle_q32).as_i64vec2();
        let aimed_at = self.state.actors.iter().enumerate().filter_map(|(index, actor)| {
            let offset_q16 = (actor.position_q16 - player.position_q16).as_i64vec2();
            let depth_q16 = offset_q16.dot(forward_q16) >> 16;
            let aside_q16 = offset_q16.perp_dot(forward_q16).abs() >> 16;
            let is_aimed_at = depth_q16 > 0 && aside_q16 < (depth_q16 / 10).max(BODY_Q16.into());
            (actor.is_alive()
                && is_aimed_at
                && has_line_of_sight(&self.scene, player.position_q16, actor.position_q16))
            .then_some((depth_q16, index))
        });
        aimed_at.min().map(|(_, index)| index)
    }

    fn damage_actor(&mut self, index: usize, damage: u16) {
        let (kind, drop) = (self.spawns.enemies[index].enemy.kind, self.spawns.enemies[index].drop);
        let actor = &mut self.state.actors[index];
        let place_q16 = Some(actor.position_q16);
        let was_calm = actor.is_calm();
        actor.health = actor.health.saturating_sub(damage << u16::from(was_calm));
        self.events.push(Event::Hit);
        if actor.health == 0 {
            actor.mode = Mode::Dead { ticks: 0 };
            self.nav.release(actor.goal);
            self.state.inventory.score = self.state.inventory.score.saturating_add(kind.points);
            self.events.push(Event::Sound(Cue::Death(kind.name), place_q16));
            if let Some(item) = drop {
                self.state.item_present[item] = true;
                self.update_item_sprite(item);
            }
            if kind.is_final {
                self.leave(false);
            }
        } else {
            self.events.extend(was_calm.then_some(Event::Sound(Cue::Alert(kind.name), place_q16)));
            match kind.flinches {
                true => actor.mode = Mode::Pain { ticks_left: PAIN_TICKS },
                false if was_calm => actor.mode = Mode::Chase,
                false => {}
            }
        }
        self.update_actor_sprite(index);
    }

    /// For the benchmark: nobody dies or sleeps, and the gun never empties.
    pub(crate) fn keep_fighting(&mut self) {
        (self.state.inventory, self.state.outcome) = Default::default();
        for actor in &mut self.state.actors {
            actor.health = u16::MAX;
            actor.mode = if actor.is_calm() { Mode::Chase } else { actor.mode };
        }
    }

    fn alert_listeners(&mut self) {
        let heard = propagate_sound(&self.scene, self.state.player.cell());
        for index in 0..self.state.actors.len() {
            let (actor, enemy) = (self.state.actors[index], self.spawns.enemies[index].enemy);
            if actor.is_calm() && !enemy.ambush && heard.steps(actor.position_q16 >> 16).is_some() {
                self.state.actors[index].mode = self.startle(enemy.kind);
                self.update_actor_sprite(index);
            }
        }
    }

    pub(super) fn attack_player(&mut self, actor: &Actor, kind: &'static EnemyKind) {
        self.events.push(Event::Sound(Cue::Attack(kind.name), Some(actor.position_q16)));
        if !self.sees_player(actor) {
            return;
        }
        let (distance_q16, player) = (self.distance_q16(actor), &self.state.player);
        let (chance, divisor) = match kind.aim {
            Aim::Bite => (if distance_q16 < CLOSE_Q16 { 180 } else { 0 }, 16),
            Aim::Gun | Aim::Marksman => {
                let cells = (distance_q16 + ONE_Q16 / 2) >> 16;
                let cells = if kind.aim == Aim::Marksman { cells * 2 / 3 } else { cells };
                let moved_q16 = player.position_q16 - self.previous.position_q16;
                let is_dodging = moved_q16.length_squared() >= DODGING_Q16.pow(2);
                // A shot that the player sees coming misses more often.
                let falloff = if player.faces(actor.position_q16) { 16 } else { 8 };
                let chance = if is_dodging { 160 } else { 256 } - falloff * cells;
                (chance, 4 << (cells / 2).min(2))
            }
        };
        if self.state.rng.roll() < chance {
            let damage = self.state.rng.roll() / divisor;
            self.damage_player(damage as u8, actor.position_q16);
        }
    }

    fn damage_player(&mut self, damage: u8, from_q16: IVec2) {
        let damage = if self.spawns.difficulty == Difficulty::Gentle { damage / 4 } else { damage };
        if damage > 0 {
            self.events.extend([Event::Hurt { damage, from_q16 }, Event::Sound(Cue::Hurt, None)]);
            self.state.inventory.health = self.state.inventory.health.saturating_sub(damage);
            self.state.outcome = (self.state.inventory.health == 0).then_some(Outcome::Died);
        }
    }
}
