//! Positional sound: each voice is attenuated by its distance and placed by constant-power panning.

use std::collections::HashMap;

use glam::{DVec2, IVec2};

use super::synth::Patch;
use crate::math::{ONE_Q16, heading};
use crate::world::gameplay::Gameplay;
use crate::world::sound::{Cue, Sound};
use crate::world::{Camera, Level};

/// A sound that is this many cells away has half its amplitude.
const HALF_GAIN_CELLS: f64 = 6.0;
/// Panning stops short of 1, so that no sound is wholly in one ear.
const MAX_PAN: f64 = 0.85;
/// No more sounds than this start in one frame, so that a crowd is not deafening. The loudest win.
const MAX_NEW_VOICES: usize = 8;

/// A sound to be started now.
#[derive(Clone, Debug)]
#[cfg_attr(not(sound), allow(dead_code))]
pub struct Voice {
    pub sound: Sound,
    /// The gains of the left and right channels, from 0 to 1.
    pub gains: [f32; 2],
}

/// A cue is looked up as it is queued, since the level may have changed by the time that it plays.
#[derive(Debug)]
enum Source {
    Own(Sound),
    Builtin(Patch),
}

impl Source {
    fn of(cue: Cue, Gameplay { sounds, tables, .. }: &Gameplay) -> Self {
        let own = match cue {
            Cue::Own(id) => Some(id),
            _ => cue.name(tables).and_then(|name| sounds.find(&name)),
        };
        own.map_or_else(
            || Self::Builtin(Patch::of(cue, tables)),
            |id| Self::Own(sounds[id].clone()),
        )
    }
}

#[derive(Debug)]
struct QueuedCue {
    source: Source,
    gains: [f32; 2],
}

/// The sounds that wait for the front end to start them.
#[derive(Debug, Default)]
pub struct Voices {
    /// The built-in sounds, each synthesised when it is first needed.
    built_in: HashMap<Patch, Sound>,
    queue: Vec<QueuedCue>,
}

impl Voices {
    /// Queues a sound that comes from a position, or from the listener if it has none.
    pub fn add(&mut self, cue: Cue, level: &Level, position_q16: Option<IVec2>, listener: &Camera) {
        let offset = match position_q16 {
            Some(position_q16) => position_q16.as_dvec2() / f64::from(ONE_Q16) - listener.position,
            None => DVec2::ZERO,
        };
        // The pan is the sine of the sound's bearing. Within a cell, it fades to the centre.
        let rightward = heading(listener.angle_deg).perp();
        let pan = MAX_PAN * offset.dot(rightward) / offset.length().max(1.0);
        let attenuation = HALF_GAIN_CELLS / (HALF_GAIN_CELLS + offset.length());
        let powers = [(1.0 - pan) / 2.0, (1.0 + pan) / 2.0];
        let gains = powers.map(|power| (attenuation * power.sqrt()) as f32);
        self.queue.push(QueuedCue { source: Source::of(cue, &level.gameplay), gains });

        let loudness = |queued: &QueuedCue| queued.gains[0] + queued.gains[1];
        self.queue.sort_by(|a, b| loudness(b).total_cmp(&loudness(a)));
        self.queue.truncate(MAX_NEW_VOICES);
    }

    /// Empties the queue, and returns its sounds at a `volume` from 0 to 1.
    pub fn take(&mut self, volume: f64) -> Vec<Voice> {
        if volume <= 0.0 {
            self.queue.clear();
            return Vec::new();
        }
        // Perceived loudness grows about as the square root of the amplitude.
        let master_gain = volume.powi(2) as f32;
        let voices = self.queue.drain(..).map(|QueuedCue { source, gains }| {
            let sound = match source {
                Source::Own(sound) => sound,
                Source::Builtin(patch) => {
                    self.built_in.entry(patch).or_insert_with(|| patch.synthesise()).clone()
                }
            };
            Voice { sound, gains: gains.map(|gain| gain * master_gain) }
        });
        voices.collect()
    }
}
