//! The spawn table, which lists a level's enemies and items, and the updates that keep their
//! sprites in step with the game's state.

use std::ops::Range;

use super::Game;
use super::actor::{Actor, Mode};
use crate::math::from_q16;
use crate::world::gameplay::Enemy;
use crate::world::rules::{PickupId, ProjectileId};
use crate::world::{Difficulty, Scene, Sprite, TextureId};

/// How long each frame of a death animation is shown.
const DYING_FRAME_TICKS: u16 = 10;

/// The facts about a level's enemies and items that no save holds. The default is empty, for a
/// level that is only explored.
#[derive(Clone, Debug, Default)]
pub struct SpawnTable {
    /// Whether the player has weapons, and pickups, locks and exits work.
    pub has_combat: bool,
    pub difficulty: Difficulty,
    pub enemies: Vec<EnemySpawn>,
    pub items: Vec<ItemSpawn>,
    /// The things of each of the level's tags.
    pub groups: Vec<Group>,
    /// The level's sprites that are kept for projectiles. There are none if nothing launches any.
    pub projectile_sprites: Range<usize>,
    /// Those that are kept for scorch marks. There are none before rules 3.
    pub scorch_sprites: Range<usize>,
    /// The kinds that can be launched here, in the order of their names, each with its look. Saves count
    /// in this list, so that kinds can be added to a game without spoiling them.
    pub projectiles: Vec<(ProjectileId, Sprite)>,
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    /// Indices into the spawn table's enemies.
    pub enemies: Vec<usize>,
    /// Indices into its items.
    pub items: Vec<usize>,
    /// The index of each sprite of scenery that a trigger spawns, and that sprite once it has come.
    pub scenery: Vec<(usize, Sprite)>,
}

#[derive(Clone, Debug)]
pub struct EnemySpawn {
    pub enemy: Enemy,
    /// An index into the level's sprites.
    pub sprite: usize,
    /// Whether it is absent at first, until a trigger spawns it.
    pub is_absent: bool,
    /// The index of the item that it drops when it dies.
    pub drop: Option<usize>,
    /// An enemy to which the level gave a texture of its own has no sheets. It keeps that texture,
    /// and vanishes when it dies.
    pub sheets: Option<PoseSheets>,
}

/// The sprite sheets of an enemy's animations.
#[derive(Clone, Copy, Debug)]
pub struct PoseSheets {
    pub stand: TextureId,
    pub walk: TextureId,
    pub attack: TextureId,
    pub pain: TextureId,
    /// Without this, it vanishes when it dies.
    pub die: Option<TextureId>,
}

#[derive(Clone, Debug)]
pub struct ItemSpawn {
    pub kind: PickupId,
    /// An index into the level's sprites.
    pub sprite: usize,
    /// The index of the enemy that drops it, if it is not there from the start.
    pub dropped_by: Option<usize>,
    /// Whether it still waits for a trigger to spawn it.
    pub is_absent: bool,
}

impl Game {
    pub(super) fn update_all_sprites(&mut self) {
        for index in 0..self.spawns.enemies.len() {
            self.update_actor_sprite(index);
        }
        for index in 0..self.spawns.items.len() {
            self.update_item_sprite(index);
        }
        self.update_projectile_sprites();
        self.update_scorch_sprites();
    }

    /// Whether an item has been picked up, and is not just yet to come.
    pub(super) fn is_taken(&self, index: usize) -> bool {
        let item = &self.spawns.items[index];
        let is_dropped = item.dropped_by.is_none_or(|enemy| self.state.actors[enemy].is_dead());
        is_dropped && !item.is_absent && !self.state.item_present[index]
    }

    pub(super) fn update_actor_sprite(&mut self, index: usize) {
        let spawn = &self.spawns.enemies[index];
        let actor = &self.state.actors[index];
        let level = self.scene.level();
        let has_corpse = spawn.sheets.is_some_and(|sheets| sheets.die.is_some());
        let mut sprite = Sprite {
            angle_deg: 45.0 * actor.facing as f64,
            visible: actor.is_alive() || (actor.is_dead() && has_corpse),
            ..at_feet_of(actor, &self.scene, level.sprites[spawn.sprite])
        };
        if let Some(PoseSheets { stand, walk, attack, pain, die }) = spawn.sheets {
            // The walk cycle plays once for each cell that is walked.
            let walk_frame = (u32::from(actor.stride_q16) * level.atlas[walk].frames()) >> 16;
            let (texture, frame) = match actor.mode {
                Mode::Absent | Mode::Stand | Mode::Startled { .. } => (stand, 0),
                Mode::Patrol | Mode::Chase => (walk, walk_frame),
                Mode::Attack { step, .. } => {
                    (attack, self.tables.enemies[spawn.enemy.kind].attack.frames[step].frame)
                }
                Mode::Pain { .. } => (pain, 0),
                Mode::Dead { ticks } => (die.unwrap_or(walk), (ticks / DYING_FRAME_TICKS).into()),
            };
            sprite.texture = texture;
            sprite.frame = Some(frame);
        }
        self.scene.set_sprite(spawn.sprite, sprite).expect("enemies stay inside the map");
        // What it has dropped falls with it.
        if let Some(item) = spawn.drop.filter(|&item| self.state.item_present[item]) {
            self.update_item_sprite(item);
        }
    }

    pub(super) fn update_item_sprite(&mut self, index: usize) {
        let item = &self.spawns.items[index];
        let mut sprite = self.scene.level().sprites[item.sprite];
        sprite.visible = self.state.item_present[index];
        if sprite.visible
            && let Some(enemy) = item.dropped_by
        {
            sprite = at_feet_of(&self.state.actors[enemy], &self.scene, sprite);
        }
        self.scene.set_sprite(item.sprite, sprite).expect("items stay inside the map");
    }
}

/// Moves a sprite to where an enemy is.
fn at_feet_of(actor: &Actor, scene: &Scene, sprite: Sprite) -> Sprite {
    let position = actor.position_q16.as_dvec2() * from_q16(1);
    let is_on_ground = actor.z_q16 == scene.grid.bare_list(actor.cell())[0].top_q16;
    Sprite { position, z: (!is_on_ground).then(|| from_q16(actor.z_q16)), ..sprite }
}
