//! Recordings: the input of each tick, and a checksum of what came of it.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::save::Save;
use super::{Game, Input, Look, container};
use crate::formats::{Error, Files, is_builtin};
use crate::limits::{DEMO_SEGMENTS, RECORD_BYTES};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Demo {
    segments: Vec<Segment>,
    /// At most so many have been recorded.
    #[serde(skip)]
    bytes: usize,
}

/// An [`Input`] as it is stored, which stays as it is when that gains a field.
type Stored = ([i8; 4], [i16; 2], [bool; 4], u8);
/// The most that `postcard` takes for that and a checksum.
const TICK_BYTES: usize = 18;

fn stored(input: Input) -> Stored {
    let Input { forward, strafe, turn, tilt, look, run, crouch, activate, fire, weapon } = input;
    ([forward, strafe, turn, tilt], [look.right, look.up], [run, crouch, activate, fire], weapon)
}

fn restored(stored: Stored) -> Input {
    let ([forward, strafe, turn, tilt], [right, up], [run, crouch, activate, fire], weapon) =
        stored;
    Input {
        forward,
        strafe,
        turn,
        tilt,
        look: Look { right, up },
        run,
        crouch,
        activate,
        fire,
        weapon,
    }
}

/// Unbroken play. A new level, a restart or a load begins another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Segment {
    start: Save,
    inputs: Vec<Stored>,
    checksums: Vec<u16>,
}

impl Demo {
    pub fn begin_segment(&mut self, start: Save) {
        self.segments.pop_if(|segment| segment.inputs.is_empty());
        let bytes = postcard::to_allocvec(&start).map_or(0, |it| it.len()) + TICK_BYTES;
        if self.has_room_for(if self.segments.len() < DEMO_SEGMENTS {
            bytes
        } else {
            RECORD_BYTES as usize
        }) {
            self.segments.push(Segment { start, inputs: Vec::new(), checksums: Vec::new() });
        }
    }

    /// Adds the tick that `game` has just made.
    pub fn record(&mut self, input: Input, game: &Game) {
        if let (true, Some(segment)) = (self.has_room_for(TICK_BYTES), self.segments.last_mut()) {
            segment.inputs.push(stored(input));
            segment.checksums.push(game.checksum());
        }
    }

    /// Whether it has ended, since a longer one could not be read.
    pub fn is_full(&self) -> bool {
        self.bytes >= RECORD_BYTES as usize
    }

    fn has_room_for(&mut self, bytes: usize) -> bool {
        self.bytes = self.bytes.saturating_add(bytes);
        !self.is_full()
    }

    pub fn start(&self) -> &Save {
        &self.segments[0].start
    }

    pub fn ticks(&self) -> usize {
        self.segments.iter().map(|segment| segment.inputs.len()).sum()
    }

    /// Has its first level read from `level`, and those that lay beside that from beside this.
    pub fn move_level(&mut self, level: &Path) {
        let recorded = self.start().parameters.level.path.clone();
        let paths =
            self.segments.iter_mut().map(|segment| &mut segment.start.parameters.level.path);
        for path in paths.filter(|path| **path == recorded || !is_builtin(path)) {
            *path = match path.strip_prefix(recorded.with_file_name("")) {
                _ if *path == recorded => level.into(),
                Ok(within) => level.with_file_name(within),
                Err(_) => continue,
            };
        }
    }

    /// Levels within `folder`, where it will be kept, are named from there, so they can move with it.
    pub fn to_bytes(&self, folder: &Path) -> Result<Vec<u8>, postcard::Error> {
        let mut kept = self.clone();
        for segment in &mut kept.segments {
            segment.start.parameters.relocate(|path| {
                match path.strip_prefix(folder).ok().and_then(Path::to_str) {
                    // Every system reads this separator.
                    Some(within) => within.replace(std::path::MAIN_SEPARATOR, "/").into(),
                    None => path.to_owned(),
                }
            });
        }
        container::seal("demo", &kept)
    }

    pub fn read(files: &dyn Files, path: &Path) -> Result<Self, Error> {
        let bytes = files.read(path).map_err(|cause| Error::in_file(path, cause))?;
        let data = container::unwrap("demo", path, &bytes)?;
        // The count of legs comes first, and each takes far more memory than bytes.
        if !postcard::take_from_bytes(&data)
            .is_ok_and(|(segments, _)| (1..=DEMO_SEGMENTS).contains(&segments))
        {
            return Err(container::nonsense("demo", path));
        }
        let mut demo: Self = container::decode("demo", path, &data)?;
        if demo.segments.iter().any(|it| it.inputs.len() != it.checksums.len()) {
            return Err(container::nonsense("demo", path));
        }
        for segment in &mut demo.segments {
            segment.start.parameters.relocate(|level| path.with_file_name("").join(level));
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
    segment: usize,
    tick_in_segment: usize,
    pub ticks_done: usize,
}

impl Replay {
    /// Returns the game to play it in too. `path` is what messages call the demo.
    pub fn start(demo: Demo, path: &Path, files: Rc<dyn Files>) -> Result<(Self, Game), Error> {
        let game = demo.start().resume(&*files, path)?;
        Ok((
            Self { demo, path: path.into(), files, segment: 0, tick_in_segment: 0, ticks_done: 0 },
            game,
        ))
    }

    pub fn demo(&self) -> &Demo {
        &self.demo
    }

    /// Returns the game at its start.
    pub fn rewind(&mut self) -> Result<Game, Error> {
        (self.segment, self.tick_in_segment, self.ticks_done) = (0, 0, 0);
        self.demo.start().resume(&*self.files, &self.path)
    }

    /// Plays one tick, in a new game if a leg has ended. False once none is left.
    pub fn advance(&mut self, game: &mut Game) -> Result<bool, ReplayError> {
        while self.tick_in_segment == self.demo.segments[self.segment].inputs.len() {
            let Some(next) = self.demo.segments.get(self.segment + 1) else { return Ok(false) };
            *game = next.start.resume(&*self.files, &self.path)?;
            (self.segment, self.tick_in_segment) = (self.segment + 1, 0);
        }
        let (segment, tick) = (&self.demo.segments[self.segment], self.tick_in_segment);
        game.tick(&restored(segment.inputs[tick]));
        (self.tick_in_segment, self.ticks_done) = (tick + 1, self.ticks_done + 1);
        match game.checksum() == segment.checksums[tick] {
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
