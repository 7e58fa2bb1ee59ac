//! A campaign: the game in play, the way from level to level, and its recording or replay.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::saves::Saves;
use super::store::Store;
use crate::formats::{Error, Files, RecordingFiles};
use crate::game::demo::{Demo, Replay, ReplayError};
use crate::game::save::Save;
use crate::game::start::StartParameters;
use crate::game::{Game, Input, Outcome, RulesVersion, Tally};
use crate::world::Difficulty;
use crate::world::gameplay::Story;

pub struct Campaign {
    pub game: Game,
    files: Rc<dyn Files>,
    /// The files that the level was last read from, and any that it named but were missing.
    /// A change to one of them reloads the level.
    pub sources: Vec<PathBuf>,
    /// The parameters of the first level, from which a new game starts.
    first: StartParameters,
    /// Other paths that the first level has been opened by. Their saves are this campaign's too.
    pub former_paths: Vec<PathBuf>,
    /// A save of the present level at its start.
    start: Save,
    pub recording: Option<Demo>,
    replay: Option<Replay>,
}

impl Campaign {
    pub fn begin(files: Rc<dyn Files>, first: StartParameters) -> Result<Self, Error> {
        let recording_files = RecordingFiles::new(&*files);
        let (game, start) = begin(&recording_files, first.clone())?;
        let sources = recording_files.paths(true);
        Ok(Self {
            game,
            files,
            sources,
            first,
            former_paths: Vec::new(),
            start,
            recording: None,
            replay: None,
        })
    }

    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "the page has no demos"))]
    pub fn replay(files: Rc<dyn Files>, demo: Demo, path: &Path) -> Result<Self, Error> {
        let start = demo.start().rewound();
        let (replay, game) = Replay::start(demo, path, Rc::clone(&files))?;
        let first = start.parameters.clone();
        Ok(Self {
            game,
            files,
            sources: Vec::new(),
            first,
            former_paths: Vec::new(),
            start,
            recording: None,
            replay: Some(replay),
        })
    }

    pub fn is_replay(&self) -> bool {
        self.replay.is_some()
    }

    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "the page has no demos"))]
    pub fn record(&mut self) {
        self.recording = Some(Demo::default());
        self.begin_segment();
    }

    /// Runs a tick, and returns whether there was one to run. There is none once the level has been
    /// left or the replay has ended. A replay ignores `input`.
    pub fn tick(&mut self, input: Input) -> Result<bool, ReplayError> {
        if let Some(replay) = &mut self.replay {
            return replay.advance(&mut self.game);
        }
        if matches!(self.game.outcome(), Some(Outcome::Left { .. })) {
            return Ok(false);
        }
        self.game.tick(&input);
        if let Some(demo) = &mut self.recording {
            demo.record(input, &self.game);
        }
        Ok(true)
    }

    pub fn save(&self) -> Save {
        self.start.advanced_to(&self.game)
    }

    pub fn saves<'a>(&'a self, store: &'a dyn Store) -> Saves<'a> {
        let episodes = self.story().episodes.len();
        Saves { store, first: &self.first, former_paths: &self.former_paths, episodes }
    }

    pub fn level_start(&self) -> &Save {
        &self.start
    }

    pub fn load(&mut self, save: &Save, path: &Path) -> Result<(), Error> {
        let recording_files = RecordingFiles::new(&*self.files);
        self.game = save.resume(&recording_files, path)?;
        self.start = save.rewound();
        self.sources = recording_files.paths(true);
        self.begin_segment();
        Ok(())
    }

    /// Starts the level again with a new seed. The player has what they entered it with, and at least
    /// the health that the game starts with.
    pub fn restart(&mut self) -> Result<(), Error> {
        let mut parameters = self.start.parameters.clone();
        parameters.inventory = parameters.inventory.map(|it| it.for_retry(self.game.tables()));
        self.enter(self.renewed(parameters))
    }

    /// Begins at one of the [starts](Story::starts), or with `None` where the campaign began.
    pub fn new_game(&mut self, start: Option<usize>, difficulty: Difficulty) -> Result<(), Error> {
        let first = start.and_then(|start| self.story().starts().get(start));
        let level = first.map_or(&self.first.level, |(_, level)| level).clone();
        self.enter(self.renewed(StartParameters { level, difficulty, ..self.first.clone() }))
    }

    pub fn story(&self) -> &Story {
        &self.game.scene().level().gameplay.story
    }

    /// Returns the parameters of the next level, if the player has taken an exit that leads to one.
    pub fn next_level(&self) -> Option<StartParameters> {
        let (level, inventory) = self.game.next_level()?;
        let levels_done = self.start.parameters.levels_done.saturating_add(1);
        Some(self.renewed(StartParameters {
            level,
            inventory: Some(inventory),
            levels_done,
            totals: self.totals(),
            ..self.start.parameters.clone()
        }))
    }

    /// Returns the sum of the tallies of this level and of those before it.
    pub fn totals(&self) -> Tally {
        self.start.parameters.totals.plus(self.game.tally())
    }

    pub fn enter(&mut self, parameters: StartParameters) -> Result<(), Error> {
        let recording_files = RecordingFiles::new(&*self.files);
        (self.game, self.start) = begin(&recording_files, parameters)?;
        self.sources = recording_files.paths(true);
        self.begin_segment();
        Ok(())
    }

    /// Starts the level again from its files, which have been edited. A living player keeps their
    /// inventory, and their pose unless that is now outside the map.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "the page watches no files"))]
    pub fn reload(&mut self) -> Result<(), Error> {
        let pose = self.game.pose();
        let recording_files = RecordingFiles::new(&*self.files);
        // The edit may have given the level heights, which older rules lack.
        let parameters =
            StartParameters { rules: RulesVersion::LATEST, ..self.start.parameters.clone() };
        let begun = begin(&recording_files, parameters);
        // The files are noted even if they are broken, so that mending one reloads the level.
        self.sources = recording_files.paths(true);
        let was_alive = self.game.outcome().is_none();
        let (game, start) = begun?;
        if let Some(demo) = &mut self.recording
            && !start.has_level_of(&self.start)
        {
            log::warn!("the recording starts again, since what it held needs the level as it was");
            *demo = Demo::default();
        }
        let inventory = self.game.inventory().copied();
        self.game = game;
        self.start = start;
        if let Some(inventory) = inventory.filter(|_| was_alive) {
            self.game.carry_over(inventory);
        }
        if was_alive && self.game.scene().level().check_position(pose.position, "").is_ok() {
            self.game.place(&pose);
        }
        self.begin_segment();
        Ok(())
    }

    /// Readies parameters for a level that is newly started. It gets another seed, and the latest
    /// rules even if the campaign came from an old save.
    fn renewed(&self, parameters: StartParameters) -> StartParameters {
        let seed = self.start.parameters.seed.wrapping_add(1);
        StartParameters { rules: RulesVersion::LATEST, seed, ..parameters }
    }

    fn begin_segment(&mut self) {
        if let Some(demo) = &mut self.recording {
            // At the very start of a level, the parameters are enough and no snapshot is stored.
            let is_as_equipped =
                self.game.inventory().is_none_or(|&it| Some(it) == self.start.parameters.inventory);
            let start = if self.game.is_at_start() && is_as_equipped {
                self.start.clone()
            } else {
                self.start.advanced_to(&self.game)
            };
            demo.begin_segment(start);
        }
    }
}

fn begin(files: &dyn Files, parameters: StartParameters) -> Result<(Game, Save), Error> {
    let (game, warnings) = parameters.begin(files)?;
    for warning in warnings {
        log::warn!("{warning}");
    }
    let start = Save::at_start(parameters, &game);
    Ok((game, start))
}
