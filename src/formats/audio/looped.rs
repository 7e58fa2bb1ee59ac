//! Music as an endless stream of frames, which is decoded a block at a time.

use super::decoder::{Decoder, Frame};
use super::{AudioError, open_music};
use crate::world::music::Music;

/// Yields the left and right samples of each frame, and goes from the last to the first with no gap.
pub(crate) struct Looped {
    music: Music,
    decoder: Decoder<Music>,
    block: std::vec::IntoIter<Frame>,
}

impl Looped {
    pub fn new(music: &Music) -> Result<Self, AudioError> {
        Ok(Self { music: music.clone(), decoder: open_music(music)?, block: Default::default() })
    }

    pub fn rate_hz(&self) -> u32 {
        self.decoder.rate_hz()
    }

    fn next_block(&mut self) -> Option<Vec<Frame>> {
        // Damage ends the piece early, rather than the game. It is for `check` to report.
        if let Ok(Some(block)) = self.decoder.next_block() {
            return Some(block);
        }
        self.decoder = open_music(&self.music).ok()?;
        self.decoder.next_block().ok()?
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
