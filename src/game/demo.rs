//! Demos, in DOOM's sense: a recording of the input of each tick, which the deterministic
//! simulation turns back into the game. Each tick also has a checksum of the state that it led to,
//! so a replay that goes out of sync is caught at once.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::format::container::{self, FileKind};
use super::format::{self, MAX_TICK_BYTES, NonUnicodePath};
use super::moving::moved;
use super::save::Save;
use super::{Game, Input};
use crate::formats::{Error, Files};
use crate::limits::{DEMO_SEGMENTS, RECORD_BYTES};

const MAX_BYTES: usize = RECORD_BYTES as usize;

#[derive(Clone, Debug, Default)]
pub struct Demo {
    pub(super) segments: Vec<Segment>,
    /// An upper bound on the size of the demo's payload. Recording ends when it reaches the limit.
    pub(super) encoded_bytes: usize,
}

/// A stretch of unbroken play. A new level, a restart or a load begins another.
#[derive(Clone, Debug)]
pub struct Segment {
    pub start: Save,
    pub ticks: Vec<RecordedTick>,
}

#[derive(Clone, Copy, Debug)]
pub struct RecordedTick {
    pub input: Input,
    /// The checksum of the state after the tick.
    pub checksum: u16,
}

impl Demo {
    /// Begins a segment, which replaces the last one if that has no ticks.
    pub fn begin_segment(&mut self, start: Save) {
        self.segments.pop_if(|segment| segment.ticks.is_empty());
        if self.segments.len() >= DEMO_SEGMENTS {
            self.encoded_bytes = MAX_BYTES;
        }
        // A start that cannot be encoded is reported when the demo is written.
        let start_bytes = format::encode_save(&start).map_or(0, |payload| payload.data.len());
        // The room of one tick is more than the lengths of the segment's lists take.
        if self.reserve(start_bytes + MAX_TICK_BYTES) {
            self.segments.push(Segment { start, ticks: Vec::new() });
        }
    }

    /// Adds the tick that `game` has just made with `input`.
    pub fn record(&mut self, input: Input, game: &Game) {
        if self.reserve(MAX_TICK_BYTES)
            && let Some(segment) = self.segments.last_mut()
        {
            segment.ticks.push(RecordedTick { input, checksum: format::tick_checksum(game) });
        }
    }

    /// Whether recording has ended, because a longer demo would be too large to be read back.
    pub fn is_full(&self) -> bool {
        self.encoded_bytes >= MAX_BYTES
    }

    /// Counts `bytes` towards the limit, and returns whether there was room for them.
    fn reserve(&mut self, bytes: usize) -> bool {
        self.encoded_bytes = self.encoded_bytes.saturating_add(bytes);
        !self.is_full()
    }

    pub fn start(&self) -> &Save {
        &self.segments[0].start
    }

    #[cfg(test)]
    pub fn inputs(&self) -> impl Iterator<Item = Input> {
        self.segments.iter().flat_map(|segment| &segment.ticks).map(|tick| tick.input)
    }

    pub fn ticks(&self) -> usize {
        self.segments.iter().map(|segment| segment.ticks.len()).sum()
    }
}

#[cfg_attr(
    not(any(feature = "cli", test)),
    allow(dead_code, reason = "only the command line has demo files")
)]
impl Demo {
    /// Tells the demo that its first level is now at `new_first`.
    pub fn move_level(&mut self, new_first: &Path) {
        let old_first = self.start().parameters.level.path.clone();
        for segment in &mut self.segments {
            let path = &mut segment.start.parameters.level.path;
            *path = moved(path, &old_first, new_first);
        }
    }

    /// Returns the bytes of a file that will be kept in `folder`. Levels within that folder get
    /// relative paths, so that they can be moved together with the demo.
    pub fn to_bytes(&self, folder: &Path) -> Result<Vec<u8>, NonUnicodePath> {
        let mut demo = self.clone();
        for segment in &mut demo.segments {
            segment.start.parameters.relocate(|path| {
                match path.strip_prefix(folder).ok().and_then(Path::to_str) {
                    // Every system accepts a slash as a separator.
                    Some(relative) => relative.replace(std::path::MAIN_SEPARATOR, "/").into(),
                    None => path.to_owned(),
                }
            });
        }
        Ok(container::pack(FileKind::Demo, &format::encode_demo(&demo)?))
    }

    /// Reads a demo. The relative paths in it start from its own folder.
    pub fn read(files: &dyn Files, path: &Path) -> Result<Self, Error> {
        let bytes = files.read(path).map_err(|cause| Error::in_file(path, cause))?;
        let mut demo =
            format::decode_demo(path, &container::unpack(FileKind::Demo, path, &bytes)?)?;
        let folder = path.with_file_name("");
        for segment in &mut demo.segments {
            segment.start.parameters.relocate(|level| folder.join(level));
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

/// A demo that is being played back.
pub struct Replay {
    demo: Demo,
    path: PathBuf,
    files: Rc<dyn Files>,
    segment: usize,
    tick_in_segment: usize,
    pub ticks_done: usize,
}

impl Replay {
    /// Returns the replay and the game to play it in. `path` is what an error calls the demo.
    pub fn start(demo: Demo, path: &Path, files: Rc<dyn Files>) -> Result<(Self, Game), Error> {
        let game = demo.start().resume(&*files, path)?;
        let replay =
            Self { demo, path: path.into(), files, segment: 0, tick_in_segment: 0, ticks_done: 0 };
        Ok((replay, game))
    }

    pub fn demo(&self) -> &Demo {
        &self.demo
    }

    /// Goes back to the first tick, and returns the game as it was then.
    pub fn rewind(&mut self) -> Result<Game, Error> {
        self.segment = 0;
        self.tick_in_segment = 0;
        self.ticks_done = 0;
        self.demo.start().resume(&*self.files, &self.path)
    }

    /// Plays one tick, or returns false if none is left. Where a segment begins, `game` is
    /// replaced.
    pub fn advance(&mut self, game: &mut Game) -> Result<bool, ReplayError> {
        while self.tick_in_segment == self.demo.segments[self.segment].ticks.len() {
            let Some(next) = self.demo.segments.get(self.segment + 1) else { return Ok(false) };
            *game = next.start.resume(&*self.files, &self.path)?;
            self.segment += 1;
            self.tick_in_segment = 0;
        }
        let recorded = self.demo.segments[self.segment].ticks[self.tick_in_segment];
        game.tick(&recorded.input);
        self.tick_in_segment += 1;
        self.ticks_done += 1;
        if format::tick_checksum(game) != recorded.checksum {
            return Err(ReplayError::Differs { path: self.path.clone(), tick: self.ticks_done });
        }
        Ok(true)
    }
}

impl std::fmt::Debug for Replay {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Replay({}, tick {})", self.path.display(), self.ticks_done)
    }
}
