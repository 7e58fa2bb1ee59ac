//! Sounds, placed between the ears.

use std::collections::BTreeMap;

use glam::IVec2;

use super::synth::synthesise;
use crate::math::heading;
use crate::world::sound::{Cue, Sound};
use crate::world::{Camera, Level};

/// Cells to where a sound is half as loud.
const HALF_LOUD: f64 = 6.0;
/// A crowd makes no more sounds than this in one frame.
const MOST_AT_ONCE: usize = 8;

/// A sound to be started now.
#[derive(Clone, Debug)]
#[cfg_attr(not(sound), allow(dead_code))]
pub struct Voice {
    pub sound: Sound,
    /// Left and right, from 0 to 1.
    pub gains: [f32; 2],
}

#[derive(Debug, Default)]
pub struct Voices {
    built_in: BTreeMap<Cue, Sound>,
    waiting: Vec<(Cue, [f32; 2])>,
}

impl Voices {
    pub fn add(&mut self, cue: Cue, place_q16: Option<IVec2>, listener: &Camera) {
        let offset =
            place_q16.map(|it| it.as_dvec2() / 65536.0 - listener.position).unwrap_or_default();
        // Never wholly in one ear, and in the middle when very near.
        let right =
            0.85 * offset.dot(heading(listener.angle_deg).perp()) / offset.length().max(1.0);
        let loudness = HALF_LOUD / (HALF_LOUD + offset.length());
        let gains = [1.0 - right, 1.0 + right].map(|side| (loudness * (side / 2.0).sqrt()) as f32);
        self.waiting.push((cue, gains));
        self.waiting.sort_by(|(_, a), (_, b)| (b[0] + b[1]).total_cmp(&(a[0] + a[1])));
        self.waiting.truncate(MOST_AT_ONCE);
    }

    pub fn take(&mut self, level: &Level, volume: f64) -> Vec<Voice> {
        let voice = |(cue, gains): (Cue, [f32; 2])| {
            let own = level.gameplay.sounds.get(&cue);
            let sound =
                own.unwrap_or_else(|| self.built_in.entry(cue).or_insert_with(|| synthesise(cue)));
            // Loudness is heard as about the root of the amplitude.
            Voice { sound: sound.clone(), gains: gains.map(|gain| gain * volume.powi(2) as f32) }
        };
        self.waiting.drain(..).filter(|_| volume > 0.0).map(voice).collect()
    }
}
