//! Projectiles, which fly in a straight line until they meet a solid or a body. They pass wherever
//! sight does, and an enemy's never hurts another enemy.

use glam::{IVec3, Vec3Swizzles};

use super::collision::Bounds;
use super::rng::Rng;
use super::sight::has_line_of_sight;
use super::{Event, Game};
use crate::limits;
use crate::math::{ONE_Q16, from_q16, point_from_q16};
use crate::world::rules::{ProjectileId, ProjectileKind};
use crate::world::sound::Cue;
use crate::world::trace::first_obstruction_q16;
use crate::world::{Height, Sprite, TICKS_PER_SECOND};

/// Half the side of the box in which a projectile hits a body.
const RADIUS_Q16: i32 = ONE_Q16 / 8;
/// A projectile starts this far below the eye, so that it does not hide its target.
const MUZZLE_DROP_Q16: i32 = ONE_Q16 / 8;
/// One that has met nothing in this time is gone.
const LIFETIME_TICKS: u16 = 20 * TICKS_PER_SECOND as u16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Projectile {
    /// An index into the spawn table's `projectiles`.
    pub kind: usize,
    /// Its middle.
    pub position_q16: IVec3,
    /// How far it goes in each tick.
    pub velocity_q16: IVec3,
    pub ticks_left: u16,
    pub is_players: bool,
}

/// A body that a projectile can hurt.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Victim {
    Player,
    Enemy(usize),
}

impl Game {
    /// Launches a projectile from under an eye, along `direction_q16`, which may have any length.
    pub(super) fn launch(
        &mut self,
        kind: ProjectileId,
        eye_q16: IVec3,
        direction_q16: IVec3,
        is_players: bool,
    ) {
        let direction_q16 = direction_q16.as_i64vec3();
        let length_q16 = direction_q16.length_squared().isqrt().max(1);
        let speed_q16 = i64::from(self.tables.projectiles[kind].speed_q16);
        let position_q16 = eye_q16 - IVec3::Z * MUZZLE_DROP_Q16;
        let listed = self.spawns.projectiles.iter().position(|&(listed, _)| listed == kind);
        let kind = listed.expect("the spawn table lists the projectile of every attack");
        if self.state.projectiles.len() < limits::PROJECTILES && self.is_within_world(position_q16)
        {
            self.state.projectiles.push(Projectile {
                kind,
                position_q16,
                velocity_q16: (direction_q16 * speed_q16 / length_q16).as_ivec3(),
                ticks_left: LIFETIME_TICKS,
                is_players,
            });
        }
    }

    pub(super) fn tick_projectiles(&mut self) {
        if self.state.projectiles.is_empty() {
            return;
        }
        let flying = std::mem::take(&mut self.state.projectiles);
        self.state.projectiles = flying.into_iter().filter_map(|it| self.fly(it)).collect();
        self.update_projectile_sprites();
    }

    /// Moves a projectile by a tick, and returns it unless that was its end.
    fn fly(&mut self, projectile: Projectile) -> Option<Projectile> {
        let from_q16 = projectile.position_q16;
        let to_q16 = from_q16 + projectile.velocity_q16;
        if first_obstruction_q16(&self.scene.grid, from_q16, to_q16).is_some() {
            self.scorch(from_q16, to_q16);
            self.explode(projectile, None);
            return None;
        }
        let ticks_left = projectile.ticks_left.checked_sub(1)?;
        let moved = Projectile { position_q16: to_q16, ticks_left, ..projectile };
        if !self.is_within_world(to_q16) {
            return None;
        }
        let bounds = Bounds { min_q16: to_q16 - RADIUS_Q16, max_q16: to_q16 + RADIUS_Q16 };
        let is_hit = |&(victim, body): &(Victim, Bounds)| {
            (victim != Victim::Player) == moved.is_players && body.overlaps(&bounds)
        };
        let Some((victim, _)) = self.bodies().find(is_hit) else { return Some(moved) };
        self.explode(moved, Some(victim));
        None
    }

    pub(super) fn is_within_world(&self, point_q16: IVec3) -> bool {
        self.scene.grid.contains(point_q16.xy() >> 16)
            && Height::CELLS.contains(&from_q16(point_q16.z))
    }

    fn bodies(&self) -> impl Iterator<Item = (Victim, Bounds)> {
        let actors = self.state.actors.iter().enumerate();
        let enemies =
            actors.filter_map(|(index, actor)| Some((Victim::Enemy(index), actor.body()?)));
        enemies
            .chain(self.state.outcome.is_none().then(|| (Victim::Player, self.state.player.body())))
    }

    /// Hurts the body that a projectile has hit, and those in sight within its blast. The player's own
    /// blast hurts the player too.
    fn explode(&mut self, projectile: Projectile, hit: Option<Victim>) {
        let at_q16 = projectile.position_q16;
        let (kind, _) = self.spawns.projectiles[projectile.kind];
        let ProjectileKind { damage: [least, most], blast_q16, .. } = self.tables.projectiles[kind];
        let rolled =
            i32::from(least) + self.state.rng.roll() * i32::from(most - least + 1) / Rng::ROLLS;
        self.events.push(Event::Sound(Cue::Impact(kind), Some(at_q16.xy())));

        let harms = self.bodies().filter_map(|(victim, body)| {
            if Some(victim) == hit {
                return Some((victim, rolled));
            }
            let nearest_q16 = at_q16.clamp(body.min_q16, body.max_q16);
            let distance_q16 = (nearest_q16 - at_q16).as_i64vec3().length_squared().isqrt();
            let left_q16 = i64::from(blast_q16) - distance_q16;
            let middle_q16 = (body.min_q16 + body.max_q16) / 2;
            let is_caught = (projectile.is_players || victim == Victim::Player)
                && left_q16 > 0
                && has_line_of_sight(&self.scene, at_q16, middle_q16);
            is_caught
                .then(|| (victim, (i64::from(rolled) * left_q16 / i64::from(blast_q16)) as i32))
        });
        for (victim, damage) in Vec::from_iter(harms) {
            match victim {
                // A projectile may be inside the player by now, so its way tells where it came from.
                Victim::Player => {
                    let way_back_q16 = projectile.velocity_q16.xy() * TICKS_PER_SECOND as i32;
                    self.damage_player(damage, Some(at_q16.xy() - way_back_q16));
                }
                Victim::Enemy(index) if damage > 0 => self.damage_actor(index, damage as u16),
                Victim::Enemy(_) => {}
            }
        }
    }

    /// Shows each projectile in one of the sprites that are kept for them, and hides the rest.
    pub(super) fn update_projectile_sprites(&mut self) {
        for (slot, index) in self.spawns.projectile_sprites.clone().enumerate() {
            let sprite = match self.state.projectiles.get(slot) {
                Some(projectile) => {
                    let (look, velocity_q16) =
                        (self.spawns.projectiles[projectile.kind].1, projectile.velocity_q16);
                    Sprite {
                        position: point_from_q16(projectile.position_q16.xy()),
                        z: Some(from_q16(projectile.position_q16.z)),
                        lift: -look.scale / 2.0,
                        angle_deg: libm::atan2(velocity_q16.y.into(), velocity_q16.x.into())
                            .to_degrees(),
                        ..look
                    }
                }
                None => self.scene.level().sprites[index].with_visible(false),
            };
            self.scene.set_sprite(index, sprite).expect("projectiles stay inside the map");
        }
    }
}
