//! The built-in textures: the pictures of `assets/art`, embedded in the program.
//!
//! `index.toml` in that folder says what each is for, how its sheet is cut into frames and views, how
//! finely it is drawn, and how it mirrors. A file `NAME.glow.png` is the emissive mask of `NAME.png`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::picture::{Layout, Sheet, scale};
use crate::world::{Atlas, LevelError, Rgb, Sprite, Texel, Texture, TextureId};

/// The built-in art is drawn at this many texels to the side of a cell, unless the index says more.
const CELL_TEXELS: u32 = 128;
/// The skies are JPEG files, and all else is PNG.
const EXTENSIONS: [&str; 2] = [".png", ".jpg"];

static ART: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/art");

// The index is included by name as well as in `ART`, so that a change to it rebuilds the crate.
static INDEX: LazyLock<BTreeMap<String, Entry>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../assets/art/index.toml")).expect("a test reads the index")
});

/// What a texture was drawn for. Any of them can be used anywhere.
#[derive(Clone, Copy, Deserialize, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[serde(rename_all = "lowercase")]
pub enum Group {
    Walls,
    #[strum(to_string = "Floors and ceilings")]
    Flats,
    Skies,
    Sprites,
    Pickups,
    Enemies,
    Weapons,
    Fonts,
}

/// A texture's entry in the index. A texture without one is a single still picture.
#[derive(Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Entry {
    group: Group,
    frames: u32,
    views: u32,
    fps: u32,
    /// The texels to the side of a cell, at the size that it was drawn for.
    cell_texels: u32,
    reflect: f64,
    ripple: f64,
    horizon: f64,
}

impl Default for Entry {
    fn default() -> Self {
        Self {
            group: Group::Sprites,
            frames: 1,
            views: 1,
            fps: 0,
            cell_texels: CELL_TEXELS,
            reflect: 0.0,
            ripple: 0.0,
            horizon: 1.0,
        }
    }
}

impl Entry {
    fn of(name: &str) -> Self {
        INDEX.get(name).copied().unwrap_or_default()
    }
}

/// Decodes the built-in texture of that name. Returns `None` if there is none.
pub fn builtin_texture(name: &str) -> Option<Texture> {
    let name = names().find(|known| *known == name)?;
    if cfg!(fuzzing) {
        // Decoding the real file would take nearly all of a fuzzer's time, so a tiny PGM stands in.
        let picture = format!("P2 1 2 255 0 {}", name.len());
        return Sheet::decode(picture.as_bytes(), Layout::SINGLE).ok()?.cut().ok();
    }
    let Entry { frames, views, fps, reflect, ripple, horizon, .. } = Entry::of(name);
    let file =
        EXTENSIONS.iter().find_map(|extension| ART.get_file(format!("{name}{extension}")))?;
    let mut sheet = Sheet::decode(file.contents(), Layout { frames, views }).ok()?;
    if let Some(mask) = ART.get_file(format!("{name}.glow.png")) {
        sheet = sheet.with_glow_mask(mask.contents()).ok()?;
    }
    let texture = sheet.cut().ok()?.animated(fps);
    Some(texture.with_reflect(reflect).with_ripple(ripple).with_horizon(horizon))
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
        let id = add_once(atlas, embedded(name))?;
        self.0.insert(name.to_owned(), id);
        Ok(id)
    }

    /// Returns a sprite at the size that its picture was drawn for. The caller sets its position.
    pub fn sprite(&mut self, atlas: &mut Atlas, name: &str) -> Result<Sprite, LevelError> {
        let texture = self.get(atlas, name)?;
        Ok(Sprite {
            scale: height_in_cells(name, &atlas[texture]),
            ..Sprite::new(0.0, 0.0, texture)
        })
    }
}

/// Returns the height that the built-in sprite `name`, which is `texture`, was drawn for.
pub(super) fn height_in_cells(name: &str, texture: &Texture) -> f64 {
    f64::from(texture.height()) / f64::from(Entry::of(name).cell_texels)
}

/// Adds a texture, unless the atlas has an equal one.
pub(crate) fn add_once(atlas: &mut Atlas, texture: Texture) -> Result<TextureId, LevelError> {
    let existing = atlas.iter().find(|(_, known)| **known == texture).map(|(id, _)| id);
    existing.map_or_else(|| atlas.add(texture), Ok)
}

/// Multiplies a texture by a colour.
pub(super) fn tinted(texture: Texture, tint: Rgb) -> Texture {
    if tint == [255; 3] {
        return texture;
    }
    texture.map(|texel| {
        let mut rgba = texel.rgba();
        for (channel, factor) in rgba.iter_mut().zip(tint) {
            *channel = scale(*channel, factor);
        }
        Texel::new(rgba, texel.glow())
    })
}

/// The names of all built-in textures.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    let file_names = ART.files().filter_map(|file| file.path().to_str());
    let stems = file_names.filter_map(|it| EXTENSIONS.iter().find_map(|end| it.strip_suffix(end)));
    stems.filter(|stem| !stem.ends_with(".glow"))
}

/// The names of all built-in textures, by group and then by the alphabet.
#[cfg(feature = "cli")]
pub fn groups() -> BTreeMap<Group, Vec<&'static str>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (name, entry) in &*INDEX {
        groups.entry(entry.group).or_default().push(name.as_str());
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::{Disk, load};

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
    fn the_index_gives_mirrors_and_horizons() {
        let traits = |name| {
            let texture = embedded(name);
            [texture.reflect(), texture.ripple(), texture.horizon()].map(|it| (it * 100.0).round())
        };
        assert_eq!(traits("water"), [60.0, 50.0, 100.0]);
        assert_eq!(traits("sky"), [0.0, 0.0, 70.0]);
        assert_eq!(traits("stone"), [0.0, 0.0, 100.0]);
    }

    /// A JPEG decoder may round as it likes, but frames must be the same on every platform.
    #[test]
    fn the_skies_decode_to_the_same_texels_everywhere() {
        let checksum = |name| {
            let sky = embedded(name);
            let bytes: Vec<u8> = sky.pictures().flatten().flat_map(|texel| texel.rgba()).collect();
            crc32fast::hash(&bytes)
        };
        assert_eq!(["sky", "sky-day"].map(checksum), [0xbd13_9b12, 0x5dce_1aee]);
    }

    #[test]
    fn a_finer_sprite_keeps_its_size() {
        let mut atlas = Atlas::default();
        let mut art = BuiltinArt::default();
        for (name, texels) in [("gold-key", [24, 37]), ("torch", [32, 112]), ("orrery", [76, 100])]
        {
            let sprite = art.sprite(&mut atlas, name).unwrap();
            let cells = texels.map(|side| f64::from(side) / f64::from(CELL_TEXELS));
            assert_eq!([sprite.width(&atlas), sprite.scale], cells, "{name}");
        }
    }

    #[test]
    fn the_built_in_levels_show_no_sprite_coarser_than_the_walls() {
        for name in ["gatehouse", "archive", "engine", "showcase", "heights"] {
            let path = format!("builtin:{name}");
            let level = load(&Disk, path.as_ref(), &Default::default()).unwrap().level;
            assert!(!level.sprites.is_empty(), "{name}");
            for sprite in &level.sprites {
                let cell_texels = f64::from(level.atlas[sprite.texture].height()) / sprite.scale;
                assert!(cell_texels >= f64::from(CELL_TEXELS), "{name}: {sprite:?}");
            }
        }
    }
}
