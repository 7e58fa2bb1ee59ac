//! Builds a level's spawn table from its sprites, and adds all else that the game will need: art,
//! sprites for what comes later, and the tiles that triggers can make.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use glam::UVec2;

use super::scorches;
use super::spawns::{EnemySpawn, Group, ItemSpawn, PoseSheets, SpawnTable};
use crate::formats::kind_art::KindArt;
use crate::limits;
use crate::world::gameplay::EntityKind;
use crate::world::rules::{EnemyId, POSES};
use crate::world::triggers::{Action, TagId, Verb};
use crate::world::{Difficulty, Level, LevelError, Sprite, Texel, Texture};

/// Returns the level's spawn table. The level gains the built-in sprite sheets that it lacks, and a
/// hidden sprite for each item that an enemy will drop and for each projectile that can be in flight.
pub fn populate(level: &mut Level, difficulty: Difficulty) -> Result<SpawnTable, LevelError> {
    let tables = Arc::clone(&level.gameplay.tables);
    let spawned_tags = BTreeSet::from_iter(level.gameplay.actions().filter_map(spawned_tag));
    let groups = vec![Group::default(); level.gameplay.tags.len()];
    let mut spawns = SpawnTable { has_combat: true, difficulty, groups, ..SpawnTable::default() };
    let mut art = KindArt::default();
    let mut sheets_by_kind = HashMap::new();
    for index in 0..level.sprites.len() {
        let sprite = level.sprites[index];
        let is_absent = sprite.tag.is_some_and(|tag| spawned_tags.contains(&tag));
        let mut untagged = Group::default();
        let group = sprite.tag.map_or(&mut untagged, |tag| &mut spawns.groups[tag.index()]);
        // An enemy blocks the player by its actor's body, and a pickup does not block at all.
        level.sprites[index].solid &= sprite.entity.is_none() && !is_absent;
        level.sprites[index].visible &= !is_absent;
        let enemy = match sprite.entity {
            None => {
                group.scenery.extend(is_absent.then_some((index, sprite)));
                continue;
            }
            Some(EntityKind::Pickup(kind)) => {
                group.items.push(spawns.items.len());
                spawns.items.push(ItemSpawn { kind, sprite: index, dropped_by: None, is_absent });
                continue;
            }
            Some(EntityKind::Enemy(enemy)) => enemy,
        };
        group.enemies.push(spawns.enemies.len());
        let mut drop = None;
        if let Some(kind) = tables.enemies[enemy.kind].drops {
            let pickup = EntityKind::Pickup(kind);
            let look = art.entity(&mut level.atlas, &level.gameplay.art, &tables, pickup)?;
            drop = Some(spawns.items.len());
            spawns.items.push(ItemSpawn {
                kind,
                sprite: level.sprites.len(),
                dropped_by: Some(spawns.enemies.len()),
                is_absent: false,
            });
            level.add_sprite(look.with_visible(false), None)?;
        }
        let sheets = match sheets_by_kind.get(&enemy.kind) {
            Some(&sheets) => sheets,
            None => pose_sheets(&mut art, level, enemy.kind)?,
        };
        sheets_by_kind.insert(enemy.kind, sheets);
        let sheets = [sheets.stand, sheets.walk].contains(&sprite.texture).then_some(sheets);
        spawns.enemies.push(EnemySpawn { enemy, sprite: index, is_absent, drop, sheets });
    }
    add_projectiles(&mut art, level, &mut spawns)?;
    add_retextured_tiles(level)?;
    Ok(spawns)
}

/// Adds the sprites for scorch marks, and returns their indices. A level with no room gets none.
pub fn add_scorches(level: &mut Level) -> Range<usize> {
    const SIDE: u32 = 24;
    let texel_at = |x, y| {
        let offset = (UVec2::new(x, y).as_dvec2() + 0.5) / f64::from(SIDE / 2) - 1.0;
        // Soot fades out from a dark pit, in rays of uneven length.
        let angle = libm::atan2(offset.y, offset.x);
        let reach = 0.8 + 0.12 * libm::sin(5.0 * angle) + 0.08 * libm::sin(9.0 * angle + 1.0);
        let opacity = (1.6 * (1.0 - offset.length() / reach)).clamp(0.0, 0.92);
        Texel::new([14, 11, 9, (255.0 * opacity) as u8], 0)
    };
    let first = level.sprites.len();
    if first + limits::SCORCHES <= limits::SPRITES
        && let Ok(texture) =
            Texture::from_fn(SIDE, SIDE, texel_at).and_then(|it| level.atlas.add(it))
    {
        let hidden = Sprite::new(0.0, 0.0, texture).with_scale(scorches::SIZE).with_visible(false);
        level.sprites.extend([hidden; limits::SCORCHES]);
    }
    first..level.sprites.len()
}

fn spawned_tag(action: &Action) -> Option<TagId> {
    if let Action::Do(Verb::Spawn, tag) = *action { Some(tag) } else { None }
}

/// An enemy that lacks a sheet for standing, attacking or pain is shown in that for walking.
fn pose_sheets(
    art: &mut KindArt,
    level: &mut Level,
    enemy: EnemyId,
) -> Result<PoseSheets, LevelError> {
    let gameplay = &level.gameplay;
    let [stand, walk, attack, pain, die] = POSES.map(|pose| {
        let sprite = art.pose(&mut level.atlas, &gameplay.art, &gameplay.tables, enemy, pose)?;
        Ok(sprite.map(|sprite| sprite.texture))
    });
    let walk = walk?.expect("each enemy's walking sheet has been read");
    let [stand, attack, pain] = [stand?, attack?, pain?].map(|sheet| sheet.unwrap_or(walk));
    Ok(PoseSheets { stand, walk, attack, pain, die: die? })
}

fn add_projectiles(
    art: &mut KindArt,
    level: &mut Level,
    spawns: &mut SpawnTable,
) -> Result<(), LevelError> {
    let tables = Arc::clone(&level.gameplay.tables);
    let of_enemies = spawns.enemies.iter().map(|spawn| &tables.enemies[spawn.enemy.kind].attack);
    let attacks = of_enemies.chain(tables.weapons.iter().map(|(_, weapon)| &weapon.attack));
    let kinds = attacks.filter_map(|attack| attack.projectile());
    for (name, kind) in BTreeSet::from_iter(kinds.map(|it| (tables.projectiles.name(it), it))) {
        let look = &tables.projectiles[kind].appearance;
        let look = art.single(&mut level.atlas, &level.gameplay.art, name, look)?;
        spawns.projectiles.push((kind, look));
    }
    if let Some(&(_, look)) = spawns.projectiles.first() {
        spawns.projectile_sprites = level.sprites.len()..level.sprites.len() + limits::PROJECTILES;
        for _ in 0..limits::PROJECTILES {
            level.add_sprite(Sprite { visible: false, ..look }, None)?;
        }
    }
    Ok(())
}

/// Adds each tile that the triggers can make of a cell's own, in any order. A scene's tiles are fixed,
/// since all that is derived from them is derived once.
fn add_retextured_tiles(level: &mut Level) -> Result<(), LevelError> {
    let changes = level.gameplay.actions().filter_map(|action| match *action {
        Action::Texture { tag, surface, texture } => Some((tag, (surface, texture))),
        _ => None,
    });
    let mut changes_by_tile: BTreeMap<u16, BTreeSet<_>> = BTreeMap::new();
    for (tag, change) in BTreeSet::from_iter(changes) {
        for id in level.gameplay.tags[tag].cells().filter_map(|cell| level.tile_id(cell)) {
            changes_by_tile.entry(id.0).or_default().insert(change);
        }
    }
    for (first, changes) in changes_by_tile {
        let mut tiles = vec![level.tiles()[usize::from(first)]];
        // The changes are sorted by surface, and a later one to the same surface undoes an earlier.
        let changes = Vec::from_iter(changes);
        for of_surface in changes.chunk_by(|(one, _), (other, _)| one == other) {
            for tile in tiles.clone() {
                for new in
                    of_surface.iter().filter_map(|&(it, texture)| it.with_texture(&tile, texture))
                {
                    level.add_tile(new)?;
                    tiles.push(new);
                }
            }
        }
    }
    Ok(())
}
