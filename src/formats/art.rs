//! The built-in textures: the PNG files of `assets/art`, embedded in the program.
//!
//! `index.toml` in that folder says how each sprite sheet is cut into frames and views. A file
//! `NAME.glow.png` is the emissive mask of `NAME.png`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::picture::{Layout, Sheet};
use crate::world::gameplay::EntityKind;
use crate::world::{Atlas, LevelError, Sprite, Texture, TextureId};

/// The built-in art is drawn at this many texels to the side of a cell.
const CELL_TEXELS: f64 = 128.0;

static ART: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/art");

// The index is included by name as well as in `ART`, so that a change to it rebuilds the crate.
static INDEX: LazyLock<BTreeMap<String, Entry>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../assets/art/index.toml")).expect("a test reads the index")
});

/// A texture's entry in the index. A texture without one is a single still picture.
#[derive(Clone, Copy, Default, Deserialize)]
struct Entry {
    frames: Option<u32>,
    views: Option<u32>,
    fps: Option<u32>,
}

/// Decodes the built-in texture of that name. Returns `None` if there is none.
pub fn builtin_texture(name: &str) -> Option<Texture> {
    let (sheet, fps) = sheet(name)?;
    Some(sheet.cut().ok()?.animated(fps))
}

/// Returns the sprite sheet of a built-in texture, and its frames a second.
pub(super) fn sheet(name: &str) -> Option<(Sheet, u32)> {
    let name = names().find(|known| *known == name)?;
    if cfg!(fuzzing) {
        // Decoding the real PNG would take nearly all of a fuzzer's time, so a tiny PGM stands in.
        let picture = format!("P2 1 2 255 0 {}", name.len());
        return Some((Sheet::decode(picture.as_bytes(), Layout::SINGLE).ok()?, 0));
    }
    let entry = INDEX.get(name).copied().unwrap_or_default();
    let layout = Layout { frames: entry.frames.unwrap_or(1), views: entry.views.unwrap_or(1) };
    let mut sheet = Sheet::decode(ART.get_file(format!("{name}.png"))?.contents(), layout).ok()?;
    if let Some(mask) = ART.get_file(format!("{name}.glow.png")) {
        sheet = sheet.with_glow_mask(mask.contents()).ok()?;
    }
    Some((sheet, entry.fps.unwrap_or(0)))
}

/// Returns a built-in texture whose name is written in the source, and panics if it is missing.
pub fn embedded(name: &str) -> Texture {
    builtin_texture(name).unwrap_or_else(|| panic!("the built-in art lacks {name}"))
}

/// A cache of the built-in textures in one atlas. Each is added when it is first asked for.
#[derive(Default)]
pub struct BuiltinArt(BTreeMap<String, TextureId>);

impl BuiltinArt {
    /// Returns the id of a built-in texture, and adds it unless the atlas has an equal one.
    pub fn get(&mut self, atlas: &mut Atlas, name: &str) -> Result<TextureId, LevelError> {
        if let Some(&id) = self.0.get(name) {
            return Ok(id);
        }
        let texture = embedded(name);
        let existing = atlas.iter().find(|(_, known)| **known == texture).map(|(id, _)| id);
        let id = match existing {
            Some(id) => id,
            None => atlas.add(texture)?,
        };
        self.0.insert(name.to_owned(), id);
        Ok(id)
    }

    /// Returns a sprite at the size that its picture was drawn for. The caller sets its position.
    pub fn sprite(&mut self, atlas: &mut Atlas, name: &str) -> Result<Sprite, LevelError> {
        let texture = self.get(atlas, name)?;
        let scale = f64::from(atlas[texture].height()) / CELL_TEXELS;
        Ok(Sprite { scale, ..Sprite::new(0.0, 0.0, texture) })
    }
}

/// The name of the built-in picture of a pickup, or of an enemy at rest.
pub fn sprite_name(entity: EntityKind) -> String {
    match entity {
        EntityKind::Pickup(kind) => kind.sprite_set.to_owned(),
        EntityKind::Enemy(enemy) => format!("{}-walk", enemy.kind.sprite_set),
    }
}

/// The names of all built-in textures.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    let stems = ART.files().filter_map(|file| file.path().to_str()?.strip_suffix(".png"));
    stems.filter(|stem| !stem.ends_with(".glow"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_art_decodes_as_its_index_says() {
        for name in names().chain(INDEX.keys().map(String::as_str)) {
            let texture = builtin_texture(name).expect(name);
            let glows = texture.pictures().flatten().any(|texel| texel.glow() > 0);
            assert_eq!(glows, ART.contains(format!("{name}.glow.png")), "{name}");
        }
        assert_eq!(embedded("font").frames(), 95);
        assert_eq!(builtin_texture("index"), None);
    }

    #[test]
    fn every_enemy_pickup_and_weapon_has_its_pictures() {
        use crate::world::rules::{ENEMIES, PICKUPS, POSES, WEAPONS, pickup_named};
        let poses = |set| POSES[1..].iter().map(move |pose| format!("{set}-{pose}"));
        let others = PICKUPS.iter().map(|it| it.sprite_set).chain(WEAPONS.iter().map(|it| it.name));
        for name in
            ENEMIES.iter().flat_map(|it| poses(it.sprite_set)).chain(others.map(String::from))
        {
            assert!(names().any(|known| known == name), "{name}");
        }
        assert!(ENEMIES.iter().filter_map(|it| it.drops).all(|it| pickup_named(it).is_some()));
    }
}
