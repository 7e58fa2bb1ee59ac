//! Finds the pictures of enemies, pickups, projectiles and weapons: among a level's own textures
//! first, and then among the built-in ones.

use std::collections::HashMap;

use super::art::{add_once, builtin_texture, height_in_cells, tinted};
use crate::world::gameplay::{Art, EntityKind};
use crate::world::rules::{Appearance, EnemyId, POSES, Tables};
use crate::world::{Atlas, LevelError, Rgb, Sprite, Texture, TextureId};

/// Where a picture comes from.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Origin {
    Own(TextureId),
    Builtin(String),
}

impl Origin {
    /// `suffix` follows the kind's name in that of its sheet.
    fn of(own: &Art, name: &str, look: &Appearance, suffix: &str) -> Option<Self> {
        let own = look.own_names(name).find_map(|name| own.get(&format!("{name}{suffix}")));
        let builtin =
            || look.is_builtin.then(|| Self::Builtin(format!("{}{suffix}", look.pictures)));
        own.copied().map(Self::Own).or_else(builtin)
    }

    /// Returns the texture and its height in cells.
    fn load(&self, atlas: &Atlas, tint: Rgb) -> Option<(Texture, f64)> {
        let (texture, height) = match self {
            Self::Own(id) => (atlas[*id].clone(), 1.0),
            Self::Builtin(name) => {
                let texture = builtin_texture(name)?;
                let height = height_in_cells(name, &texture);
                (texture, height)
            }
        };
        Some((tinted(texture, tint), height))
    }
}

/// Returns a kind's one sheet for use outside the level's atlas, and whether it is a built-in one.
/// A level has those of all weapons, but of a game's own pickups only those that are in it.
#[cfg(front_end)]
pub fn single_sheet(
    atlas: &Atlas,
    own: &Art,
    name: &str,
    look: &Appearance,
) -> Option<(Texture, bool)> {
    let origin = Origin::of(own, name, look, "")?;
    Some((origin.load(atlas, look.tint)?.0, matches!(origin, Origin::Builtin(_))))
}

/// A cache of the kinds' sprites in one atlas. Each is added when it is first asked for, and the
/// caller sets its position.
#[derive(Default)]
pub struct KindArt(HashMap<(Origin, Rgb), Option<Sprite>>);

impl KindArt {
    /// Returns a pickup, or an enemy at rest: in its standing pose, or else in its walking one.
    pub fn entity(
        &mut self,
        atlas: &mut Atlas,
        own: &Art,
        tables: &Tables,
        entity: EntityKind,
    ) -> Result<Sprite, LevelError> {
        match entity {
            EntityKind::Pickup(id) => {
                self.single(atlas, own, tables.pickups.name(id), &tables.pickups[id].appearance)
            }
            EntityKind::Enemy(enemy) => {
                let [stand, walk, ..] = POSES;
                let mut pose = |pose| self.pose(atlas, own, tables, enemy.kind, pose);
                let at_rest = match pose(stand)? {
                    None => pose(walk)?,
                    standing => standing,
                };
                Ok(at_rest.expect("each enemy's walking sheet has been read"))
            }
        }
    }

    /// Returns an enemy in one of the [`POSES`], if it has a sheet for that.
    pub fn pose(
        &mut self,
        atlas: &mut Atlas,
        own: &Art,
        tables: &Tables,
        enemy: EnemyId,
        pose: &str,
    ) -> Result<Option<Sprite>, LevelError> {
        let look = &tables.enemies[enemy].appearance;
        self.sprite(
            atlas,
            Origin::of(own, tables.enemies.name(enemy), look, &format!("-{pose}")),
            look,
        )
    }

    /// Returns a kind that has only one sheet.
    pub fn single(
        &mut self,
        atlas: &mut Atlas,
        own: &Art,
        name: &str,
        look: &Appearance,
    ) -> Result<Sprite, LevelError> {
        let sprite = self.sprite(atlas, Origin::of(own, name, look, ""), look)?;
        Ok(sprite.expect("the sheet of each kind in use has been read"))
    }

    fn sprite(
        &mut self,
        atlas: &mut Atlas,
        origin: Option<Origin>,
        look: &Appearance,
    ) -> Result<Option<Sprite>, LevelError> {
        let Some(origin) = origin else { return Ok(None) };
        let key = (origin, look.tint);
        if !self.0.contains_key(&key) {
            let sprite = match key {
                (Origin::Own(texture), [255, 255, 255]) => Some(Sprite::new(0.0, 0.0, texture)),
                _ => match key.0.load(atlas, look.tint) {
                    Some((texture, height)) => {
                        Some(Sprite::new(0.0, 0.0, add_once(atlas, texture)?).with_scale(height))
                    }
                    None => None,
                },
            };
            self.0.insert(key.clone(), sprite);
        }
        Ok(self.0[&key].map(|sprite| sprite.with_scale(look.scale.unwrap_or(sprite.scale))))
    }
}
