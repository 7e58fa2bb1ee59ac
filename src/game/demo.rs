//! Recordings: the input of each tick, and a checksum of what came of it.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::save::Save;
use super::{Game, Input, envelope};
use crate::formats::{Error, Files};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Demo {
    legs: Vec<Leg>,
}

/// Unbroken play. A new level, a restart or a load begins another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Leg {
    start: Save,
    inputs: Vec<Input>,
    checksums: Vec<u16>,
}

impl Demo {
    pub fn begin_leg(&mut self, start: Save) {
        self.legs.pop_if(|leg| leg.inputs.is_empty());
        self.legs.push(Leg { start, inputs: Vec::new(), checksums: Vec::new() });
    }

    /// Adds the tick that `game` has just made.
    pub fn record(&mut self, input: Input, game: &Game) {
        let leg = self.legs.last_mut().expect("a leg has been begun");
        leg.inputs.push(input);
        leg.checksums.push(game.checksum());
    }

    pub fn start(&self) -> &Save {
        &self.legs[0].start
    }

    pub fn ticks(&self) -> usize {
        self.legs.iter().map(|leg| leg.inputs.len()).sum()
    }

    /// Has the legs in its first level, or in another map of that file, played in `level`.
    pub fn move_level(&mut self, level: &Path) {
        let recorded = self.start().opening.address.path.clone();
        let paths = self.legs.iter_mut().map(|leg| &mut leg.start.opening.address.path);
        paths.filter(|path| **path == recorded).for_each(|path| level.clone_into(path));
    }

    /// Levels within `folder`, where it will be kept, are named from there, so they can move with it.
    pub fn to_bytes(&self, folder: &Path) -> Result<Vec<u8>, postcard::Error> {
        let mut kept = self.clone();
        for leg in &mut kept.legs {
            leg.start.opening.relocate(|path| path.strip_prefix(folder).unwrap_or(path).to_owned());
        }
        envelope::seal("demo", &kept)
    }

    pub fn read(files: &dyn Files, path: &Path) -> Result<Self, Error> {
        let bytes = files.read(path).map_err(|cause| Error::in_file(path, cause))?;
        let mut demo: Self = envelope::open("demo", path, &bytes)?;
        if demo.legs.is_empty() || demo.legs.iter().any(|it| it.inputs.len() != it.checksums.len())
        {
            return Err(Error::in_file(path, "this demo is damaged: its data makes no sense"));
        }
        for leg in &mut demo.legs {
            leg.start.opening.relocate(|level| path.with_file_name("").join(level));
        }
        Ok(demo)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error(transparent)]
    Level(#[from] Error),
    /// The tick counts from 1, over the whole demo.
    #[error("{}: the game differs from the recording at tick {tick}", path.display())]
    Differs { path: PathBuf, tick: usize },
}

/// A demo as it plays.
pub struct Replay {
    demo: Demo,
    path: PathBuf,
    files: Rc<dyn Files>,
    leg: usize,
    tick_in_leg: usize,
    pub ticks_done: usize,
}

impl Replay {
    /// Returns the game to play it in too. `path` is what messages call the demo.
    pub fn start(demo: Demo, path: &Path, files: Rc<dyn Files>) -> Result<(Self, Game), Error> {
        let game = demo.start().resume(&*files, path)?;
        Ok((Self { demo, path: path.into(), files, leg: 0, tick_in_leg: 0, ticks_done: 0 }, game))
    }

    pub fn demo(&self) -> &Demo {
        &self.demo
    }

    /// Returns the game at its start.
    pub fn rewind(&mut self) -> Result<Game, Error> {
        (self.leg, self.tick_in_leg, self.ticks_done) = (0, 0, 0);
        self.demo.start().resume(&*self.files, &self.path)
    }

    /// Plays one tick, in a new game if a leg has ended. False once none is left.
    pub fn advance(&mut self, game: &mut Game) -> Result<bool, ReplayError> {
        while self.tick_in_leg == self.demo.legs[self.leg].inputs.len() {
            let Some(next) = self.demo.legs.get(self.leg + 1) else { return Ok(false) };
            *game = next.start.resume(&*self.files, &self.path)?;
            (self.leg, self.tick_in_leg) = (self.leg + 1, 0);
        }
        let (leg, tick) = (&self.demo.legs[self.leg], self.tick_in_leg);
        game.tick(&leg.inputs[tick]);
        (self.tick_in_leg, self.ticks_done) = (tick + 1, self.ticks_done + 1);
        match game.checksum() == leg.checksums[tick] {
            true => Ok(true),
            false => Err(ReplayError::Differs { path: self.path.clone(), tick: self.ticks_done }),
        }
    }
}

impl std::fmt::Debug for Replay {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Replay({}, tick {})", self.path.display(), self.ticks_done)
    }
}
