//! Going from level to level, and recording the way or replaying it.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::store::{Saves, Store};
use crate::formats::{Error, FIRST_LEVEL, Files, RecordingFiles};
use crate::game::demo::{Demo, Replay, ReplayError};
use crate::game::save::Save;
use crate::game::start::StartParameters;
use crate::game::{Game, Input, Outcome, RulesVersion};
use crate::world::Difficulty;

pub struct Campaign {
    pub game: Game,
    files: Rc<dyn Files>,
    /// The files that the level was last read from, with those that it named and lacked.
    pub sources: Vec<PathBuf>,
    /// What a new game starts from.
    first: StartParameters,
    /// The start of this level.
    start: Save,
    pub recording: Option<Demo>,
    replay: Option<Replay>,
}

impl Campaign {
    pub fn begin(files: Rc<dyn Files>, first: StartParameters) -> Result<Self, Error> {
        let recording_files = RecordingFiles::new(&*files);
        let (game, start) = begin(&recording_files, first.clone())?;
        let sources = recording_files.paths(true);
        Ok(Self { game, files, sources, first, start, recording: None, replay: None })
    }

    pub fn replay(files: Rc<dyn Files>, demo: Demo, path: &Path) -> Result<Self, Error> {
        let start = demo.start().rewound();
        let (replay, game) = Replay::start(demo, path, Rc::clone(&files))?;
        let (first, replay) = (start.parameters.clone(), Some(replay));
        Ok(Self { game, files, sources: Vec::new(), first, start, recording: None, replay })
    }

    pub fn is_replay(&self) -> bool {
        self.replay.is_some()
    }

    pub fn record(&mut self) {
        self.recording = Some(Demo::default());
        self.begin_segment();
    }

    /// False, and nothing moves, once the level has been left or the replay has ended.
    pub fn tick(&mut self, input: Input) -> Result<bool, ReplayError> {
        if let Some(replay) = &mut self.replay {
            return replay.advance(&mut self.game);
        }
        let goes_on = !matches!(self.game.outcome(), Some(Outcome::Left { .. }));
        if goes_on {
            self.game.tick(&input);
            self.recording.iter_mut().for_each(|demo| demo.record(input, &self.game));
        }
        Ok(goes_on)
    }

    pub fn save(&self) -> Save {
        self.start.advanced_to(&self.game)
    }

    /// Each first level has saves of its own, so that one game never replaces another's progress.
    pub fn saves<'a>(&self, store: &'a dyn Store) -> Saves<'a> {
        let StartParameters { level, explore, .. } = &self.first;
        let path = String::from_iter(level.path.iter().map(|part| part.to_string_lossy() + "/"));
        let prefix = match level.path == Path::new(FIRST_LEVEL) {
            true => String::new(),
            false => format!("{:08x}-", crc32fast::hash(path.as_bytes())),
        };
        Saves { store, prefix: prefix + if *explore { "explore-" } else { "" } }
    }

    pub fn level_start(&self) -> &Save {
        &self.start
    }

    pub fn load(&mut self, save: &Save, path: &Path) -> Result<(), Error> {
        let recording_files = RecordingFiles::new(&*self.files);
        self.game = save.resume(&recording_files, path)?;
        (self.start, self.sources) = (save.rewound(), recording_files.paths(true));
        self.begin_segment();
        Ok(())
    }

    /// With what the player had on entering the level, in full health and with other luck.
    pub fn restart(&mut self) -> Result<(), Error> {
        let parameters = self.start.parameters.clone();
        self.enter(
            self.renewed(StartParameters {
                inventory: parameters.inventory.for_retry(),
                ..parameters
            }),
        )
    }

    pub fn new_game(&mut self, difficulty: Difficulty) -> Result<(), Error> {
        self.enter(self.renewed(StartParameters { difficulty, ..self.first.clone() }))
    }

    /// The level that the exit which was taken leads to.
    pub fn next_level(&self) -> Option<StartParameters> {
        let (gameplay, inventory) =
            (&self.game.scene().level().gameplay, self.game.inventory()?.for_next_level());
        let Some(Outcome::Left { is_secret }) = self.game.outcome() else { return None };
        let level =
            gameplay.secret.as_ref().filter(|_| is_secret).or(gameplay.next.as_ref())?.clone();
        let levels_done = self.start.parameters.levels_done.saturating_add(1);
        Some(self.renewed(StartParameters {
            level,
            inventory,
            levels_done,
            ..self.start.parameters.clone()
        }))
    }

    pub fn enter(&mut self, parameters: StartParameters) -> Result<(), Error> {
        let recording_files = RecordingFiles::new(&*self.files);
        (self.game, self.start) = begin(&recording_files, parameters)?;
        self.sources = recording_files.paths(true);
        self.begin_segment();
        Ok(())
    }

    /// Starts the level anew from its files. The player stays, unless the map no longer reaches.
    pub fn reload(&mut self) -> Result<(), Error> {
        let (recording_files, pose) = (RecordingFiles::new(&*self.files), self.game.pose());
        let begun = begin(&recording_files, self.start.parameters.clone());
        self.sources = recording_files.paths(true);
        let was_alive = self.game.outcome().is_none();
        let (game, start) = begun?;
        if let Some(demo) = self.recording.as_mut().filter(|_| !start.has_level_of(&self.start)) {
            log::warn!("the recording starts again, since what it held needs the level as it was");
            *demo = Demo::default();
        }
        (self.game, self.start) = (game, start);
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
            // At a level's very start, its opening says it all.
            let is_fresh = self.game.is_at_start();
            demo.begin_segment(if is_fresh {
                self.start.clone()
            } else {
                self.start.advanced_to(&self.game)
            });
        }
    }
}

fn begin(files: &dyn Files, parameters: StartParameters) -> Result<(Game, Save), Error> {
    let (game, warnings) = parameters.begin(files)?;
    warnings.iter().for_each(|warning| log::warn!("{warning}"));
    let start = Save::at_start(parameters, &game);
    Ok((game, start))
}
