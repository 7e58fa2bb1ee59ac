//! Builds a level's spawn table from its sprites, and adds the art that the game will need.

use std::collections::BTreeMap;

use super::spawns::{EnemySpawn, ItemSpawn, PoseSheets, SpawnTable};
use crate::formats::art::BuiltinArt;
use crate::world::gameplay::EntityKind;
use crate::world::rules::{EnemyKind, POSES, PickupKind, pickup_named};
use crate::world::{Difficulty, Level, LevelError, Sprite, TextureId};

/// Returns the level's spawn table. The level gains the built-in sprite sheets that it lacks, and a
/// hidden sprite for each item that an enemy will drop.
pub fn populate(level: &mut Level, difficulty: Difficulty) -> Result<SpawnTable, LevelError> {
    let mut art = Art::default();
    let mut enemies = Vec::new();
    let mut items = Vec::new();
    for sprite in 0..level.sprites.len() {
        let Some(entity) = level.sprites[sprite].entity else { continue };
        // An enemy blocks the player by its actor's body, and a pickup does not block at all.
        level.sprites[sprite].solid = false;
        let enemy = match entity {
            EntityKind::Enemy(enemy) => enemy,
            EntityKind::Pickup(kind) => {
                items.push(ItemSpawn { kind, sprite, dropped_by: None });
                continue;
            }
        };
        let mut drop = None;
        if let Some(kind) = enemy.kind.drops.and_then(pickup_named) {
            let hidden = Sprite { visible: false, ..art.pickup_sprite(level, kind)? };
            drop = Some(items.len());
            items.push(ItemSpawn {
                kind,
                sprite: level.sprites.len(),
                dropped_by: Some(enemies.len()),
            });
            level.add_sprite(hidden, None)?;
        }
        let sheets = art.pose_sheets(level, enemy.kind)?;
        let is_animated = [sheets.stand, sheets.walk].contains(&level.sprites[sprite].texture);
        enemies.push(EnemySpawn { enemy, sprite, drop, sheets: is_animated.then_some(sheets) });
    }
    Ok(SpawnTable { has_combat: true, difficulty, enemies, items })
}

/// Finds textures among the level's own, and falls back on the built-in ones.
#[derive(Default)]
struct Art {
    builtin: BuiltinArt,
    /// The sheets that have been found, by the name of their kind of enemy.
    sheets: BTreeMap<&'static str, PoseSheets>,
}

impl Art {
    fn pickup_sprite(
        &mut self,
        level: &mut Level,
        kind: &PickupKind,
    ) -> Result<Sprite, LevelError> {
        match level.gameplay.art.get(kind.name) {
            Some(&texture) => Ok(Sprite::new(0.0, 0.0, texture)),
            None => self.builtin.sprite(&mut level.atlas, kind.sprite_set),
        }
    }

    fn pose_sheets(
        &mut self,
        level: &mut Level,
        kind: &'static EnemyKind,
    ) -> Result<PoseSheets, LevelError> {
        if let Some(&sheets) = self.sheets.get(kind.name) {
            return Ok(sheets);
        }
        let [stand, walk, attack, pain, die] = POSES;
        let walk = self.sheet(level, kind, walk)?;
        let sheets = PoseSheets {
            // No built-in enemy has a sheet for standing.
            stand: own_sheet(level, kind, stand).unwrap_or(walk),
            walk,
            attack: self.sheet(level, kind, attack)?,
            pain: self.sheet(level, kind, pain)?,
            die: self.sheet(level, kind, die)?,
        };
        self.sheets.insert(kind.name, sheets);
        Ok(sheets)
    }

    fn sheet(
        &mut self,
        level: &mut Level,
        kind: &EnemyKind,
        pose: &str,
    ) -> Result<TextureId, LevelError> {
        match own_sheet(level, kind, pose) {
            Some(texture) => Ok(texture),
            None => self.builtin.get(&mut level.atlas, &format!("{}-{pose}", kind.sprite_set)),
        }
    }
}

fn own_sheet(level: &Level, kind: &EnemyKind, pose: &str) -> Option<TextureId> {
    level.gameplay.art.get(&format!("{}-{pose}", kind.name)).copied()
}
