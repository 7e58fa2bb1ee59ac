//! How a level was begun, and how far it has come.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::inventory::Inventory;
use super::snapshot::Snapshot;
use super::{Game, container};
use crate::formats::{self, Error, Files, Options};
use crate::world::gameplay::LevelRef;
use crate::world::{Difficulty, Scene};

/// All that decides a level's first tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StartParameters {
    pub level: LevelRef,
    pub palette: Option<PathBuf>,
    pub difficulty: Difficulty,
    /// Leaves out the enemies and the rules.
    pub explore: bool,
    pub seed: u64,
    pub inventory: Inventory,
    /// In this campaign, before this level.
    pub levels_done: u32,
}

impl StartParameters {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let (palette, difficulty, explore, seed, inventory, levels_done) = Default::default();
        Self {
            level: LevelRef { path: path.into(), map: None },
            palette,
            difficulty,
            explore,
            seed,
            inventory,
            levels_done,
        }
    }

    /// Reads the level and starts it. Returns its warnings too.
    pub fn begin(&self, files: &dyn Files) -> Result<(Game, Vec<Error>), Error> {
        let LevelRef { path, map } = &self.level;
        let options = Options { map: *map, palette: self.palette.clone(), difficulty: None };
        let formats::Loaded { mut level, warnings, .. } = formats::load(files, path, &options)?;
        if level.count(|shape| !shape.is_solid()) == 0 {
            return Err(Error::in_file(path, "the map has no open cell to play in"));
        }
        let has_combat = !self.explore && level.is_a_game();
        level.keep_enemies(has_combat.then_some(self.difficulty));
        let start = level.start;
        let game = match has_combat {
            true => Game::with_combat(level, self.difficulty, self.inventory, self.seed),
            false => Scene::new(level).map(|scene| Game::new(scene, &start)),
        };
        Ok((game.map_err(|cause| Error::in_file(path, cause))?, warnings))
    }

    /// Changes the path of each file that it names.
    pub fn relocate(&mut self, change: impl Fn(&Path) -> PathBuf) {
        let paths = [&mut self.level.path].into_iter().chain(&mut self.palette);
        paths.filter(|path| !formats::is_builtin(path)).for_each(|path| *path = change(path));
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Save {
    pub parameters: StartParameters,
    level_hash: u32,
    /// `None` at the level's start.
    snapshot: Option<Snapshot>,
}

impl Save {
    /// `game` is as `parameters` began it.
    pub fn at_start(parameters: StartParameters, game: &Game) -> Self {
        Self { parameters, level_hash: game.level_hash(), snapshot: None }
    }

    /// The same level, as far as `game` has come in it.
    pub fn advanced_to(&self, game: &Game) -> Self {
        Self { snapshot: Some(game.snapshot()), ..self.rewound() }
    }

    /// Whether the two would play alike.
    pub fn has_level_of(&self, other: &Self) -> bool {
        self.level_hash == other.level_hash
    }

    /// The same level at its start.
    pub fn rewound(&self) -> Self {
        Self { parameters: self.parameters.clone(), level_hash: self.level_hash, snapshot: None }
    }

    /// `path` is what messages call the file that this came from.
    pub fn resume(&self, files: &dyn Files, path: &Path) -> Result<Game, Error> {
        let damaged = || Error::in_file(path, "it is damaged: its state does not fit its level");
        self.parameters.inventory.is_valid().then_some(()).ok_or_else(damaged)?;
        let (game, _) = self.parameters.begin(files).map_err(|error| {
            let (level, cause) = (error.path().display(), error.message());
            Error::in_file(path, format!("its level cannot be read: {level}: {cause}"))
        })?;
        if game.level_hash() != self.level_hash {
            let level = self.parameters.level.path.display();
            return Err(Error::in_file(path, format!("its level, {level}, has changed since")));
        }
        match &self.snapshot {
            Some(snapshot) => game.restore(snapshot).ok_or_else(damaged),
            None => Ok(game),
        }
    }

    /// Fails only for a path that is not Unicode.
    pub fn to_bytes(&self) -> Result<Vec<u8>, postcard::Error> {
        container::seal("save", self)
    }

    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        container::decode("save", path, &container::unwrap("save", path, bytes)?)
    }
}
