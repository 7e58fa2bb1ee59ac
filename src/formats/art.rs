//! The textures that are built in.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::picture::{Layout, Sheet};
use crate::world::Texture;

static ART: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/art");

// Included by name as well, so that a change to the index rebuilds the crate.
static INDEX: LazyLock<BTreeMap<String, Entry>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../assets/art/index.toml")).expect("a test reads the index")
});

#[derive(Clone, Copy, Default, Deserialize)]
struct Entry {
    frames: Option<u32>,
    views: Option<u32>,
    fps: Option<u32>,
}

/// The built-in texture of that name, freshly decoded.
pub fn builtin_texture(name: &str) -> Option<Texture> {
    let (sheet, fps) = sheet(name)?;
    Some(sheet.cut().ok()?.animated(fps))
}

/// A built-in texture before it is cut, and its frames a second.
pub(super) fn sheet(name: &str) -> Option<(Sheet, u32)> {
    let name = names().find(|known| *known == name)?;
    let entry = INDEX.get(name).copied().unwrap_or_default();
    let layout = Layout { frames: entry.frames.unwrap_or(1), views: entry.views.unwrap_or(1) };
    let mut sheet = Sheet::decode(ART.get_file(format!("{name}.png"))?.contents(), layout).ok()?;
    if let Some(mask) = ART.get_file(format!("{name}.glow.png")) {
        sheet = sheet.with_glow_mask(mask.contents()).ok()?;
    }
    Some((sheet, entry.fps.unwrap_or(0)))
}

/// A texture that the readers themselves rely on.
pub(super) fn stock(name: &'static str) -> Texture {
    builtin_texture(name).unwrap_or_else(|| panic!("the built-in art lacks {name}"))
}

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
        assert_eq!(stock("font").frames(), 95);
        assert_eq!(builtin_texture("index"), None);
    }
}
