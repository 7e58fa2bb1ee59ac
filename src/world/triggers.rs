//! Triggers as data. Each has one cause and a list of actions, and both refer to the level by tags.

use std::collections::BTreeMap;

use glam::IVec2;
use strum::{Display, IntoStaticStr, VariantArray};

use super::rules::Key;
use super::sound::Cue;
use super::table::Id;
use super::{Height, Rgb, Shape, TextureId, Tile};

pub type TagId = Id<Tag>;

/// The cells and the lights that share a name. A sprite holds its tag itself, since sprites are
/// left out by difficulty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tag {
    /// Each cell's `x` and `y`, with the height of the floor that is meant, if not the ground.
    pub cells: BTreeMap<[i32; 2], Option<Height>>,
    /// Indices into the level's lights.
    pub lights: Vec<usize>,
}

impl Tag {
    pub fn cells(&self) -> impl Iterator<Item = IVec2> + Clone {
        self.cells.keys().map(|&cell| cell.into())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trigger {
    pub cause: Cause,
    /// The key without which the cause does nothing.
    pub needs: Option<Key>,
    pub delay_ticks: u32,
    /// Whether it fires every time, and not just the first.
    pub repeats: bool,
    pub actions: Vec<Action>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The level starts.
    Start,
    /// The player presses the use key at one of the cells.
    Use(TagId),
    /// The player walks into the cells from outside them.
    Enter(TagId),
    /// The player has taken all of the pickups.
    Take(TagId),
    /// All of the enemies are dead.
    Kill(TagId),
}

/// What a trigger can do to all that has a tag. Its name is the key that a level writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Verb {
    /// Takes the locks off doors and lifts.
    Unlock,
    /// Shuts doors, and leaves them and lifts to triggers alone.
    Lock,
    /// Opens doors, whatever their locks, and holds them open.
    Open,
    Close,
    /// Sends lifts to the top.
    Raise,
    Lower,
    /// Sends lifts to their other end.
    Move,
    /// Brings in things, which are absent until then.
    Spawn,
    /// Sets enemies on the player.
    Wake,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Do(Verb, TagId),
    Light {
        tag: TagId,
        colour: Option<Rgb>,
        intensity: Option<f64>,
    },
    Texture {
        tag: TagId,
        surface: Surface,
        texture: TextureId,
    },
    /// Puts the player in the middle of the tag's first cell.
    Teleport {
        tag: TagId,
        angle_deg: Option<f64>,
    },
    Message(String),
    Sound(Cue),
    Exit {
        is_secret: bool,
    },
}

/// A part of a cell whose texture a trigger can change. Doors and panes are none, since light and
/// the rules depend on the holes in their textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Surface {
    Wall,
    Floor,
    Ceiling,
}

impl Surface {
    /// Returns a tile with a new texture here, or `None` if it has no such surface.
    pub fn with_texture(self, tile: &Tile, texture: TextureId) -> Option<Tile> {
        match self {
            Self::Wall => tile.shape.is_solid().then(|| tile.with_faces([texture; 4])),
            Self::Floor => (tile.shape != Shape::Wall).then(|| tile.with_floor(texture)),
            Self::Ceiling => tile.ceiling.map(|_| tile.with_ceiling(Some(texture))),
        }
    }
}

/// A floor that hurts or slows the player who stands on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hazard {
    /// The height of the floor, if it is not the ground.
    pub z: Option<Height>,
    /// The health that it takes each second.
    pub damage: u8,
    /// The factor on the player's speed.
    pub speed_q8: u16,
}
