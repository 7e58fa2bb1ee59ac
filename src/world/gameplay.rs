//! The gameplay data of a level: its enemies, pickups, locks, exits and triggers, and what it has
//! from its game. The renderer ignores it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use glam::IVec2;

use super::music::Music;
use super::rules::{Difficulty, EnemyId, Key, PickupId, Tables};
use super::sound::Sound;
use super::table::Table;
use super::triggers::{Action, Hazard, Tag, Trigger};
use super::{Axis, TextureId};

/// What a sprite is, if it is more than scenery.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntityKind {
    Pickup(PickupId),
    Enemy(Enemy),
}

impl EntityKind {
    /// Returns the enemy or the pickup of that name.
    pub fn named(tables: &Tables, name: &str) -> Option<Self> {
        let enemy = tables.enemies.find(name).map(|kind| Self::Enemy(Enemy::of(kind)));
        enemy.or(tables.pickups.find(name).map(Self::Pickup))
    }
}

/// An enemy as a level places it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Enemy {
    pub kind: EnemyId,
    /// The lowest difficulty at which it appears.
    pub difficulty: Difficulty,
    pub patrols: bool,
    /// An enemy in ambush ignores gunfire, and wakes only when it sees the player.
    pub ambush: bool,
}

impl Enemy {
    /// Returns an enemy that appears at every difficulty, stands still, and wakes at gunfire.
    pub fn of(kind: EnemyId) -> Self {
        Self { kind, difficulty: Difficulty::Gentle, patrols: false, ambush: false }
    }
}

/// A rule that is attached to a cell, like a special in DOOM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Special {
    /// The door or the lift in this cell works only for a player who has a key.
    Lock(Key),
    /// The level ends when the player uses this wall or steps on this floor. If there is an axis,
    /// the wall can be used only along it.
    Exit { is_secret: bool, axis: Option<Axis> },
    /// A patrol that comes here turns to this direction, in eighths of a turn from east.
    Turn(u8),
}

/// A reference to a level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelRef {
    pub path: PathBuf,
    /// Which of the file's maps it is, if the file has several.
    pub map: Option<usize>,
}

/// What a level's game says around it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Story {
    pub title: Option<String>,
    /// The name and the first level of each episode.
    pub episodes: Vec<(String, LevelRef)>,
    /// The name of each map in this level's file, if it has several and belongs to no game.
    pub maps: Vec<(String, LevelRef)>,
    /// The index of the episode that lists this level.
    pub episode: Option<usize>,
    /// The text that is shown before this level, if it opens an episode.
    pub opening: Option<String>,
    /// The text that is shown after it, if it closes one.
    pub closing: Option<String>,
}

#[cfg(any(front_end, test))]
impl Story {
    /// Takes the number and the name of each map at `path`, unless those are a game's episodes.
    pub fn offer_maps(&mut self, path: &std::path::Path, maps: Vec<(usize, String)>) {
        if self.episodes.is_empty() {
            let level = |map| LevelRef { path: path.to_owned(), map: Some(map) };
            self.maps = maps.into_iter().map(|(map, name)| (name, level(map))).collect();
        }
    }

    /// The levels at which a new game can start, each with the name of its episode or its own.
    #[cfg(front_end)]
    pub fn starts(&self) -> &[(String, LevelRef)] {
        if self.episodes.is_empty() { &self.maps } else { &self.episodes }
    }
}

/// Textures that replace the game's built-in ones, by [name](Tables::art_names).
pub type Art = BTreeMap<String, TextureId>;

#[derive(Clone, Debug, Default)]
pub struct Gameplay {
    /// They are empty in a level that was built in code, which has no enemies or pickups.
    pub tables: Arc<Tables>,
    /// The specials, by the `x` and `y` of their cells.
    pub specials: BTreeMap<[i32; 2], Special>,
    pub hazards: BTreeMap<[i32; 2], Hazard>,
    pub tags: Table<Tag>,
    pub triggers: Vec<Trigger>,
    pub art: Art,
    /// A sound that has the [name of a cue](super::sound::Cue::name) replaces the built-in one.
    pub sounds: Table<Sound>,
    pub music: Option<Music>,
    pub story: Story,
    /// The level that an exit leads to. Without one, an exit ends the game.
    pub next: Option<LevelRef>,
    /// The level that a secret exit leads to. Without one, it leads to `next` too.
    pub secret: Option<LevelRef>,
}

impl Gameplay {
    pub fn special(&self, cell: IVec2) -> Option<Special> {
        self.specials.get(&cell.to_array()).copied()
    }

    /// Returns the actions of all triggers.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.triggers.iter().flat_map(|trigger| &trigger.actions)
    }
}
