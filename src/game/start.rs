//! Starting a level: the parameters that decide its first tick, and the game that they give.

use std::path::{Path, PathBuf};

use super::inventory::Inventory;
use super::populate::{add_scorches, populate};
use super::spawns::SpawnTable;
use super::status::Tally;
use super::{Game, RulesVersion};
use crate::formats::{self, Edition, Error, Files, Options};
use crate::world::gameplay::LevelRef;
use crate::world::rules::Tables;
use crate::world::{Difficulty, Level, LevelError, Scene};

/// Everything that decides the state of a game at its first tick.
#[derive(Clone, Debug, PartialEq)]
pub struct StartParameters {
    pub rules: RulesVersion,
    pub level: LevelRef,
    /// The palette file for a Wolfenstein level, if one was named.
    pub palette: Option<PathBuf>,
    /// The [open cells](Options::open) of a grid or a picture, if they were named.
    pub open: Option<String>,
    /// The [cell that marks its start](Options::start), if it was named.
    pub start: Option<String>,
    pub difficulty: Difficulty,
    /// Whether to leave out the enemies, pickups, locks and exits.
    pub explore: bool,
    /// The first state of the random number generator.
    pub seed: u64,
    /// With `None`, the player has what the level's game starts an episode with.
    pub inventory: Option<Inventory>,
    /// How many levels of this campaign were finished before this one.
    pub levels_done: u32,
    /// The sum of their tallies. A save from before format 3 has none.
    pub totals: Tally,
}

/// A level that has been given all that a game in it needs.
#[derive(Clone, Debug)]
pub struct Populated {
    pub level: Level,
    spawns: SpawnTable,
}

impl StartParameters {
    /// Returns the parameters of a new game, which plays by the latest rules.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            rules: RulesVersion::LATEST,
            level: LevelRef { path: path.into(), map: None },
            palette: None,
            open: None,
            start: None,
            difficulty: Difficulty::default(),
            explore: false,
            seed: 0,
            inventory: None,
            levels_done: 0,
            totals: Tally::default(),
        }
    }

    /// Reads the level and starts a game in it. Also returns the warnings about the level's file.
    pub fn begin(&self, files: &dyn Files) -> Result<(Game, Vec<Error>), Error> {
        let LevelRef { path, map } = &self.level;
        let edition = if self.rules == RulesVersion::V1 { Edition::First } else { Edition::Latest };
        let Self { palette, open, start, .. } = self.clone();
        let options = Options { map: *map, palette, difficulty: None, open, start, edition };
        let formats::Loaded { mut level, warnings, maps, .. } =
            formats::load(files, path, &options)?;
        level.gameplay.story.offer_maps(path, maps);
        if level.count(|shape| !shape.is_solid()) == 0 {
            return Err(Error::in_file(path, "the map has no open cell to play in"));
        }
        let game = self.begin_in(level).map_err(|cause| Error::in_file(path, cause))?;
        Ok((game, warnings))
    }

    pub(crate) fn begin_in(&self, level: Level) -> Result<Game, LevelError> {
        self.begin_populated(self.populate(level)?)
    }

    /// Does the slow part of starting a game, which depends on neither the seed nor the inventory.
    pub fn populate(&self, mut level: Level) -> Result<Populated, LevelError> {
        if self.explore || !level.is_a_game() {
            level.keep_enemies(None);
            return Ok(Populated { level, spawns: SpawnTable::default() });
        }
        level.keep_enemies(Some(self.difficulty));
        let mut spawns = populate(&mut level, self.difficulty)?;
        if self.rules >= RulesVersion::V3 {
            spawns.scorch_sprites = add_scorches(&mut level);
        }
        Ok(Populated { level, spawns })
    }

    pub fn begin_populated(
        &self,
        Populated { level, spawns }: Populated,
    ) -> Result<Game, LevelError> {
        let start = level.start;
        let (inventory, seed) = if spawns.has_combat {
            (self.inventory_in(&level.gameplay.tables), self.seed)
        } else {
            (Inventory::default(), 0)
        };
        Ok(Game::assemble(self.rules, Scene::new(level)?, &start, spawns, inventory, seed))
    }

    /// Returns what the player starts with, in a game of these tables.
    pub fn inventory_in(&self, tables: &Tables) -> Inventory {
        self.inventory.map_or_else(|| Inventory::at_start(tables), |it| it.within(tables))
    }

    /// Applies `change` to the paths of the level and the palette, unless they are built in.
    pub fn relocate(&mut self, change: impl Fn(&Path) -> PathBuf) {
        for path in std::iter::once(&mut self.level.path).chain(&mut self.palette) {
            if !formats::is_builtin(path) {
                *path = change(path);
            }
        }
    }
}
