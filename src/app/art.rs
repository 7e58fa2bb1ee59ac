//! The overlay's own textures: the font, the weapons in hand and the flashes. They have an atlas
//! apart from the level's, so they take nothing from a level's limits.

use super::effects::Effects;
use super::font::Font;
use crate::game::Game;
use crate::world::cache::WeakIdentity;
use crate::world::{Atlas, LevelError};

pub struct OverlayArt {
    pub atlas: Atlas,
    pub font: Font,
    /// There are none in a level that is only explored.
    pub effects: Option<Effects>,
    /// The scene that it is for, since a level may bring its own weapons.
    scene: WeakIdentity,
}

impl OverlayArt {
    /// Returns the art of no scene, which has only the font.
    pub fn new() -> Self {
        let mut atlas = Atlas::default();
        let font = Font::install(&mut atlas).expect("an empty atlas has room for the font");
        Self { atlas, font, effects: None, scene: WeakIdentity::default() }
    }

    /// Starts anew if the game is in another scene than before. If the level's own weapons do not
    /// fit, only the font is left.
    pub fn update(&mut self, game: &Game) -> Result<(), LevelError> {
        let scene = &game.scene().grid.identity;
        if !self.scene.is(scene) {
            *self = Self { scene: WeakIdentity::of(scene), ..Self::new() };
            if game.inventory().is_some() {
                self.effects = Some(Effects::install(&mut self.atlas, game.scene().level())?);
            }
        }
        Ok(())
    }
}
