//! Plays the scores of the built-in music, with synthesised instruments in a reverberant room.

mod instruments;
mod room;
mod score;
#[cfg(test)]
mod tests;
mod waves;

use instruments::Tone;
use room::Room;
use score::Score;

use super::AudioError;
use super::decoder::Frame;
use crate::world::music::Piece;

pub(super) const RATE_HZ: u32 = 32_000;
/// A block takes far less time to make than a sound card's buffer lasts.
const BLOCK_FRAMES: usize = 256;
/// Any fixed seed will do. It makes a piece the same in every run.
const NOISE_SEED: u64 = 7;

/// Goes round a score for ever. The last notes and their echoes ring on over the first ones, so the
/// loop has no seam.
pub(super) struct Band {
    score: Score,
    /// The place in the score, and the index of the first note that has not started by then.
    frame: usize,
    next_note: usize,
    voices: Vec<Voice>,
    room: Room,
    rng: fastrand::Rng,
}

/// A note that is sounding.
struct Voice {
    tone: Tone,
    gains: [f32; 2],
    room_gain: f32,
}

impl Band {
    pub fn new(piece: Piece) -> Result<Self, AudioError> {
        let text = match piece {
            Piece::Vigil => include_str!("../../../../assets/music/vigil.txt"),
            Piece::Ascent => include_str!("../../../../assets/music/ascent.txt"),
            Piece::Depths => include_str!("../../../../assets/music/depths.txt"),
            Piece::Onslaught => include_str!("../../../../assets/music/onslaught.txt"),
        };
        Score::parse(text).map(Self::playing).map_err(AudioError::Damaged)
    }

    fn playing(score: Score) -> Self {
        let (room, rng) = (Room::new(score.reverb_s), fastrand::Rng::with_seed(NOISE_SEED));
        Self { score, frame: 0, next_note: 0, voices: Vec::new(), room, rng }
    }

    /// Returns the next frames. A block ends early where a note starts, so each is exactly on time.
    pub fn next_block(&mut self) -> Vec<Frame> {
        self.start_notes();
        let next_note = self.score.notes.get(self.next_note);
        let end = next_note.map_or(self.score.frames, |note| note.start_frame);
        let block = self.mix((end - self.frame).min(BLOCK_FRAMES));
        self.frame += block.len();
        if self.frame == self.score.frames {
            (self.frame, self.next_note) = (0, 0);
        }
        block
    }

    fn start_notes(&mut self) {
        let waiting = &self.score.notes[self.next_note..];
        for note in waiting.iter().take_while(|note| note.start_frame == self.frame) {
            let held_s = note.frames as f32 / RATE_HZ as f32;
            self.voices.push(Voice {
                tone: note.instrument.tone(note.pitch_hz, held_s, &mut self.rng),
                gains: note.gains,
                room_gain: note.instrument.room_gain(),
            });
            self.next_note += 1;
        }
    }

    fn mix(&mut self, frames: usize) -> Vec<Frame> {
        let mut block = vec![[0.0; 2]; frames];
        let mut to_room = block.clone();
        self.voices.retain_mut(|voice| {
            for (direct, to_room) in block.iter_mut().zip(&mut to_room) {
                let Some(sample) = voice.tone.next() else { return false };
                for side in 0..2 {
                    direct[side] += voice.gains[side] * sample;
                    to_room[side] += voice.gains[side] * sample * voice.room_gain;
                }
            }
            true
        });
        for (frame, to_room) in block.iter_mut().zip(to_room) {
            let echo = self.room.echo(to_room);
            *frame = [frame[0] + echo[0], frame[1] + echo[1]];
        }
        block
    }
}
