//! A level's enemies and items, and the sprites that show them.

use std::collections::BTreeMap;

use super::Game;
use super::actor::Mode;
use crate::formats::art::BuiltinArt;
use crate::math::from_q16;
use crate::world::gameplay::{Enemy, EntityKind};
use crate::world::rules::{EnemyKind, POSES, PickupKind, pickup_named};
use crate::world::{Difficulty, Level, LevelError, Sprite, TextureId};

const DYING_FRAME_TICKS: u16 = 10;

/// What never changes in play. The default is for exploring.
#[derive(Debug, Default)]
pub struct SpawnTable {
    pub difficulty: Difficulty,
    pub enemies: Vec<EnemySpawn>,
    pub items: Vec<Item>,
    pub has_combat: bool,
}

#[derive(Debug)]
pub struct EnemySpawn {
    pub enemy: Enemy,
    pub sprite: usize,
    /// An index into the items.
    pub drop: Option<usize>,
    /// `None` if the level gave it a picture of its own, which it keeps until it vanishes.
    poses: Option<[TextureId; POSES.len()]>,
}

#[derive(Debug)]
pub struct Item {
    pub kind: &'static PickupKind,
    pub sprite: usize,
    /// An index into the enemies.
    pub dropped_by: Option<usize>,
}

impl SpawnTable {
    /// Adds to the level the pictures that it lacks, and a hidden sprite for each drop.
    pub fn from_level(level: &mut Level, difficulty: Difficulty) -> Result<Self, LevelError> {
        let mut art = Art::default();
        let mut spawns = Self { has_combat: true, difficulty, ..Self::default() };
        for sprite in 0..level.sprites.len() {
            let Some(entity) = level.sprites[sprite].entity else { continue };
            level.sprites[sprite].solid = false;
            let enemy = match entity {
                EntityKind::Enemy(enemy) => enemy,
                EntityKind::Pickup(kind) => {
                    spawns.items.push(Item { kind, sprite, dropped_by: None });
                    continue;
                }
            };
            let drop = enemy.kind.drops.and_then(pickup_named);
            if let Some(kind) = drop {
                let hidden = Sprite { visible: false, ..art.pickup(level, kind)? };
                let (sprite, dropped_by) = (level.sprites.len(), Some(spawns.enemies.len()));
                spawns.items.push(Item { kind, sprite, dropped_by });
                level.add_sprite(hidden, None)?;
            }
            let poses = art.poses(level, enemy.kind)?;
            let poses = poses[..2].contains(&level.sprites[sprite].texture).then_some(poses);
            let drop = drop.map(|_| spawns.items.len() - 1);
            spawns.enemies.push(EnemySpawn { enemy, sprite, drop, poses });
        }
        Ok(spawns)
    }
}

/// The level's own pictures, and built-in ones where it has none.
#[derive(Default)]
struct Art {
    stock: BuiltinArt,
    poses: BTreeMap<&'static str, [TextureId; POSES.len()]>,
}

impl Art {
    fn get(&mut self, level: &mut Level, name: &str, look: &str) -> Result<TextureId, LevelError> {
        let own = level.gameplay.art.get(name).copied();
        own.map_or_else(|| self.stock.get(&mut level.atlas, look), Ok)
    }

    fn pickup(&mut self, level: &mut Level, kind: &PickupKind) -> Result<Sprite, LevelError> {
        match level.gameplay.art.get(kind.name) {
            Some(&texture) => Ok(Sprite::new(0.0, 0.0, texture)),
            None => self.stock.sprite(&mut level.atlas, kind.sprite_set),
        }
    }

    fn poses(
        &mut self,
        level: &mut Level,
        kind: &'static EnemyKind,
    ) -> Result<[TextureId; POSES.len()], LevelError> {
        if let Some(&poses) = self.poses.get(kind.name) {
            return Ok(poses);
        }
        let [walk, attack, pain, die] = [1, 2, 3, 4].map(|pose| {
            let [name, look] =
                [kind.name, kind.sprite_set].map(|it| format!("{it}-{}", POSES[pose]));
            self.get(level, &name, &look)
        });
        let (walk, stand) = (walk?, level.gameplay.art.get(&format!("{}-{}", kind.name, POSES[0])));
        let poses = [*stand.unwrap_or(&walk), walk, attack?, pain?, die?];
        Ok(*self.poses.entry(kind.name).or_insert(poses))
    }
}

impl Game {
    pub(super) fn update_all_sprites(&mut self) {
        (0..self.spawns.enemies.len()).for_each(|index| self.update_actor_sprite(index));
        (0..self.spawns.items.len()).for_each(|index| self.update_item_sprite(index));
    }

    pub(super) fn update_actor_sprite(&mut self, index: usize) {
        let (spawn, actor) = (&self.spawns.enemies[index], &self.state.actors[index]);
        let level = self.scene.level();
        let mut sprite = Sprite {
            position: actor.position_q16.as_dvec2() * from_q16(1),
            angle_deg: 45.0 * actor.facing as f64,
            visible: spawn.poses.is_some() || actor.is_alive(),
            ..level.sprites[spawn.sprite]
        };
        if let Some([stand, walk, attack, pain, die]) = spawn.poses {
            let stride = (u32::from(actor.stride_q16) * level.atlas[walk].frames()) >> 16;
            let (texture, frame) = match actor.mode {
                Mode::Stand | Mode::Startled { .. } => (stand, 0),
                Mode::Patrol | Mode::Chase => (walk, stride),
                Mode::Attack { step, .. } => (attack, spawn.enemy.kind.attack[step].frame),
                Mode::Pain { .. } => (pain, 0),
                Mode::Dead { ticks } => (die, (ticks / DYING_FRAME_TICKS).into()),
            };
            (sprite.texture, sprite.frame) = (texture, Some(frame));
        }
        self.scene.set_sprite(spawn.sprite, sprite).expect("enemies stay inside the map");
    }

    pub(super) fn update_item_sprite(&mut self, index: usize) {
        let (item, sprites) = (&self.spawns.items[index], &self.scene.level().sprites);
        let mut sprite = Sprite { visible: self.state.item_present[index], ..sprites[item.sprite] };
        if let Some(enemy) = item.dropped_by.filter(|_| sprite.visible) {
            sprite.position = self.state.actors[enemy].position_q16.as_dvec2() * from_q16(1);
        }
        self.scene.set_sprite(item.sprite, sprite).expect("items stay inside the map");
    }
}
