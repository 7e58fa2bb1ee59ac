//! Keeps the demo of a game in play on the disk. It is written every few seconds and not only at
//! the end, so that a crash or a `kill -9` loses no more than those seconds.

use std::io;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::disk;
use crate::game::demo::Demo;

/// Each checkpoint rewrites the whole file, so more frequent ones would wear the disk in a long game.
const CHECKPOINT_PERIOD: Duration = Duration::from_secs(3);

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error("a demo cannot name a level whose path is not Unicode")]
    LevelPath,
    #[error("{}", disk::describe_write_error(.0, .1))]
    Write(PathBuf, io::Error),
}

pub struct Recorder {
    file: DemoFile,
    /// A pipe or a device would get each checkpoint after the last, so it gets only the whole demo.
    takes_checkpoints: bool,
    next_checkpoint: Instant,
    /// The demo's length at the last checkpoint that has not failed.
    written_ticks: usize,
    /// A checkpoint is compressed and written on a thread, so that no frame waits for it.
    writer: Option<JoinHandle<Result<(), RecordError>>>,
}

#[derive(Clone)]
struct DemoFile {
    path: PathBuf,
    /// The absolute path of its folder.
    folder: PathBuf,
}

impl DemoFile {
    fn write(&self, demo: &Demo) -> Result<(), RecordError> {
        let bytes = demo.to_bytes(&self.folder).map_err(|_| RecordError::LevelPath)?;
        disk::save_durably(&self.path, &bytes)
            .map_err(|cause| RecordError::Write(self.path.clone(), cause))
    }
}

impl Recorder {
    /// Checks that the file can be written, so that a mistake shows before anything is played.
    pub fn new(path: &Path) -> Result<Self, RecordError> {
        let fail = |cause| RecordError::Write(path.into(), cause);
        let folder = std::path::absolute(path).map_err(fail)?.with_file_name("");
        tempfile::tempfile_in(&folder).map_err(fail)?;
        if path.is_dir() {
            return Err(fail(io::ErrorKind::IsADirectory.into()));
        }
        Ok(Self {
            file: DemoFile { path: path.into(), folder },
            takes_checkpoints: path.is_file() || !path.exists(),
            next_checkpoint: Instant::now() + CHECKPOINT_PERIOD,
            written_ticks: 0,
            writer: None,
        })
    }

    /// Starts a checkpoint if one is due. An error is that of an earlier one, which is tried again.
    pub fn poll(&mut self, demo: &Demo) -> Result<(), RecordError> {
        if let Some(writer) = self.writer.take_if(|writer| writer.is_finished())
            && let Ok(Err(error)) = writer.join()
        {
            self.written_ticks = 0;
            return Err(error);
        }
        let now = Instant::now();
        let is_due = self.takes_checkpoints && self.writer.is_none() && now >= self.next_checkpoint;
        if is_due && demo.ticks() > 0 && demo.ticks() != self.written_ticks {
            self.next_checkpoint = now + CHECKPOINT_PERIOD;
            let file = self.file.clone();
            let copy = demo.clone();
            let writer = thread::Builder::new().spawn(move || file.write(&copy));
            self.writer =
                Some(writer.map_err(|cause| RecordError::Write(self.file.path.clone(), cause))?);
            self.written_ticks = demo.ticks();
        }
        Ok(())
    }

    /// Writes the whole demo, unless it has no ticks.
    pub fn finish(self, demo: &Demo) -> Result<(), RecordError> {
        // A checkpoint that ended later would replace the whole demo with a part of it.
        if let Some(writer) = self.writer {
            _ = writer.join();
        }
        if demo.ticks() > 0 {
            self.file.write(demo)?;
            let remark = if demo.is_full() { ", which holds no more" } else { "" };
            log::info!("recorded {} ticks in {}{remark}", demo.ticks(), self.file.path.display());
        }
        Ok(())
    }
}
