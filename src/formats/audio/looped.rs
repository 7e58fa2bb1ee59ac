//! Music as an endless stream of frames, which is decoded or synthesised a block at a time.

use super::band::{self, Band};
use super::decoder::{Decoder, Frame};
use super::{AudioError, open_music};
use crate::world::music::{Music, MusicFile};

/// Yields the left and right samples of each frame, and goes from the last to the first with no gap.
pub(crate) struct Looped {
    source: Source,
    block: std::vec::IntoIter<Frame>,
}

enum Source {
    File(MusicFile, Decoder<MusicFile>),
    Band(Box<Band>),
}

impl Looped {
    pub fn new(music: &Music) -> Result<Self, AudioError> {
        let source = match music {
            Music::File(file) => Source::File(file.clone(), open_music(file)?),
            Music::Builtin(piece) => Source::Band(Box::new(Band::new(*piece)?)),
        };
        Ok(Self { source, block: Default::default() })
    }

    pub fn rate_hz(&self) -> u32 {
        match &self.source {
            Source::File(_, decoder) => decoder.rate_hz(),
            Source::Band(_) => band::RATE_HZ,
        }
    }

    fn next_block(&mut self) -> Option<Vec<Frame>> {
        match &mut self.source {
            Source::File(file, decoder) => {
                // Damage ends the piece early, rather than the game. It is for `check` to report.
                if let Ok(Some(block)) = decoder.next_block() {
                    return Some(block);
                }
                *decoder = open_music(file).ok()?;
                decoder.next_block().ok()?
            }
            Source::Band(band) => Some(band.next_block()),
        }
    }
}

impl Iterator for Looped {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        if self.block.as_slice().is_empty() {
            self.block = self.next_block()?.into_iter();
        }
        self.block.next()
    }
}
