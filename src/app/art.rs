//! The overlay's own textures: the font, the weapons in hand, the flashes and the icons. They have an
//! atlas apart from the level's, so they take nothing from a level's limits.

use std::collections::HashMap;

use glam::UVec2;

use super::effects::{Effects, shown_part};
use super::font::Font;
use super::panel::Icon;
use crate::formats::kind_art::single_sheet;
use crate::game::Game;
use crate::world::cache::WeakIdentity;
use crate::world::rules::{Appearance, Key, WeaponId};
use crate::world::texture::box_filter::mean_under;
use crate::world::{Atlas, Level, LevelError, Texture};

/// The most that the icon of a weapon takes, and that of a key, in pixels of the font.
const WEAPON_ICON_SIZE: UVec2 = UVec2::new(24, 18);
const KEY_ICON_SIZE: UVec2 = UVec2::new(14, 14);

pub struct OverlayArt {
    pub atlas: Atlas,
    pub font: Font,
    /// There are none in a level that is only explored.
    pub effects: Option<Effects>,
    pub weapon_icons: HashMap<WeaponId, Icon>,
    /// A key has the icon of the first pickup that gives it.
    pub key_icons: HashMap<Key, Icon>,
    /// The scene that it is for, since a level may bring its own weapons.
    scene: WeakIdentity,
}

impl OverlayArt {
    /// Returns the art of no scene, which has only the font.
    pub fn new() -> Self {
        let mut atlas = Atlas::default();
        let font = Font::install(&mut atlas).expect("an empty atlas has room for the font");
        let (weapon_icons, key_icons) = Default::default();
        Self { atlas, font, effects: None, weapon_icons, key_icons, scene: WeakIdentity::default() }
    }

    /// Starts anew if the game is in another scene than before. If the level's own weapons do not
    /// fit, only the font is left.
    pub fn update(&mut self, game: &Game) -> Result<(), LevelError> {
        let scene = &game.scene().grid.identity;
        if !self.scene.is(scene) {
            *self = Self { scene: WeakIdentity::of(scene), ..Self::new() };
            if game.inventory().is_some() {
                self.effects = Some(Effects::install(&mut self.atlas, game.scene().level())?);
                self.add_icons(game.scene().level());
            }
        }
        Ok(())
    }

    /// Returns a picture as an icon of its own size, if there is room for it.
    pub fn icon(&mut self, picture: Texture) -> Option<Icon> {
        let size = UVec2::new(picture.width(), picture.height()).as_ivec2();
        let texture = crate::formats::art::add_once(&mut self.atlas, picture).ok()?;
        Some(Icon { texture, size })
    }

    /// A weapon is shown as it lies on the floor, or else as it is held.
    fn add_icons(&mut self, level: &Level) {
        let tables = &level.gameplay.tables;
        for id in tables.weapons.ids() {
            let pickup = tables.pickups.iter().find(|(_, pickup)| pickup.weapon == Some(id));
            let in_hand = (tables.weapons.name(id), &tables.weapons[id].appearance);
            let mut kinds =
                pickup.map(|(name, it)| (name, &it.appearance)).into_iter().chain([in_hand]);
            let icon = kinds.find_map(|kind| self.icon_of(level, kind, WEAPON_ICON_SIZE));
            self.weapon_icons.extend(icon.map(|icon| (id, icon)));
        }
        for key in tables.keys.ids() {
            let mut pickups = tables.pickups.iter().filter(|(_, pickup)| pickup.key == Some(key));
            let icon = pickups
                .find_map(|(name, it)| self.icon_of(level, (name, &it.appearance), KEY_ICON_SIZE));
            self.key_icons.extend(icon.map(|icon| (key, icon)));
        }
    }

    /// Shrinks what shows of a kind's first picture, until it fits within a size.
    fn icon_of(
        &mut self,
        level: &Level,
        (name, look): (&str, &Appearance),
        most: UVec2,
    ) -> Option<Icon> {
        let (sheet, _) = single_sheet(&level.atlas, &level.gameplay.art, name, look)?;
        let picture = sheet.pictures().next()?;
        let (first, whole) = shown_part(&sheet, picture);
        let shrinkage = (whole.as_dvec2() / most.as_dvec2()).max_element().max(1.0);
        let size = (whole.as_dvec2() / shrinkage).round().as_uvec2().max(UVec2::ONE);
        let source = |x, y| picture[((first.y + y) * sheet.width() + first.x + x) as usize];
        let shrunk = Texture::from_fn(size.x, size.y, |x, y| {
            mean_under(UVec2::new(x, y), size, whole, source)
        });
        self.icon(shrunk.ok()?)
    }
}
