//! A timedemo, as in Quake: a recorded game gives the frames of a benchmark.

use crate::game::demo::{Replay, ReplayError};
use crate::game::{Game, Look};
use crate::world::{Camera, Scene};

#[derive(Debug)]
pub(crate) struct Timedemo {
    pub replay: Replay,
    pub game: Game,
}

impl Timedemo {
    pub fn ticks(&self) -> u32 {
        self.replay.demo().ticks().max(1) as u32
    }

    /// Plays up to one of `frames` that are evenly spread over the demo. To go back, it starts again.
    pub fn view(&mut self, frame: u32, frames: u32) -> Result<(&Scene, Camera), ReplayError> {
        let tick = (u64::from(frame) * u64::from(self.ticks()) / u64::from(frames)) as usize + 1;
        if tick < self.replay.ticks_done {
            self.game = self.replay.rewind()?;
        }
        while self.replay.ticks_done < tick && self.replay.advance(&mut self.game)? {}
        Ok((self.game.scene(), self.game.camera(1.0, Look::default())))
    }
}
