//! The oscillators, filters and envelopes that instruments are built from. A wave is an iterator of
//! samples.

use std::f32::consts::{PI, TAU};
use std::iter::repeat_with;

use glam::Vec2;

use super::RATE_HZ;

const SAMPLE_S: f32 = 1.0 / RATE_HZ as f32;

/// Returns the factor that, applied every `step_s`, takes away 60 dB in `decay_s`.
pub fn loss(step_s: f32, decay_s: f32) -> f32 {
    0.001f32.powf(step_s / decay_s)
}

/// Rises from 0 to 1 in `attack_s`. After `held_s` it falls to 0 in `release_s`, and ends.
pub fn envelope(attack_s: f32, held_s: f32, release_s: f32) -> impl Iterator<Item = f32> {
    let (rise_per_s, fall_per_s) = (attack_s.recip(), release_s.recip());
    (0..((held_s + release_s) / SAMPLE_S) as u32).map(move |index| {
        let time_s = index as f32 * SAMPLE_S;
        let rise = (time_s * rise_per_s).min(1.0);
        let fall = 1.0 - ((time_s - held_s) * fall_per_s).max(0.0);
        rise * (2.0 - rise) * fall * fall
    })
}

/// A sine that dies away, as the height of a point that spirals in to the origin.
pub fn sine(pitch_hz: f32, decay_s: f32) -> impl Iterator<Item = f32> {
    let turn = Vec2::from_angle(TAU * pitch_hz * SAMPLE_S) * loss(SAMPLE_S, decay_s);
    let mut point = Vec2::X;
    repeat_with(move || {
        point = turn.rotate(point);
        point.y
    })
}

/// The turns for each sample of a pitch that wavers by `depth` of itself. As with a singer, the
/// wavering grows over the first half second.
pub fn vibrato(pitch_hz: f32, depth: f32) -> impl Iterator<Item = f32> {
    let mut growth = 0.0;
    sine(5.2, f32::INFINITY).map(move |waver| {
        growth = f32::min(growth + 2.0 * SAMPLE_S, 1.0);
        pitch_hz * SAMPLE_S * (1.0 + depth * growth * waver)
    })
}

/// A plucked string, after Karplus and Strong: a wave goes round a loop, and loses a little of its
/// treble each time. Harmonic `n` starts with an amplitude of `n` to the power of `-dullness`.
pub fn string(pitch_hz: f32, dullness: f32, decay_s: f32) -> impl Iterator<Item = f32> {
    const PLUCKED_AT: f32 = 0.14;
    const HIGHEST_HZ: f32 = 5000.0;
    // The mean of two samples delays by half a sample. An all-pass filter adds the fraction that
    // puts the string in tune, and is most exact from a half to one and a half.
    let delay = RATE_HZ as f32 / pitch_hz - 0.5;
    let mut shape = vec![0.0; (delay - 0.5) as usize];
    let fraction = delay - shape.len() as f32;
    let all_pass = (1.0 - fraction) / (1.0 + fraction);
    for harmonic in (1..=20u8).map(f32::from).take_while(|it| it * pitch_hz < HIGHEST_HZ) {
        let gain = (PI * PLUCKED_AT * harmonic).sin() * harmonic.powf(-dullness);
        let wave = sine(harmonic * RATE_HZ as f32 / shape.len() as f32, f32::INFINITY);
        shape.iter_mut().zip(wave).for_each(|(height, wave)| *height += gain * wave);
    }
    let kept = loss(pitch_hz.recip(), decay_s);
    let [mut last_height, mut last_mean, mut tuned] = [0.0; 3];
    (0..shape.len()).cycle().map(move |place| {
        let height = shape[place];
        let mean = kept * height.midpoint(last_height);
        tuned = all_pass * (mean - tuned) + last_mean;
        (shape[place], last_height, last_mean) = (tuned, height, mean);
        height
    })
}

/// A sawtooth, whose jump is rounded by a parabola on each side so that it hardly aliases.
pub struct Saw {
    pub phase: f32,
}

impl Saw {
    pub fn advance(&mut self, turns: f32) -> f32 {
        self.phase += turns;
        if self.phase >= 1.0 {
            self.phase -= 1.0;
        }
        let ramp = 2.0 * self.phase - 1.0;
        match self.phase.min(1.0 - self.phase) {
            to_jump if to_jump < turns => ramp - ramp.signum() * (1.0 - to_jump / turns).powi(2),
            _ => ramp,
        }
    }
}

/// Two one-pole low-pass filters in a row.
#[derive(Default)]
pub struct LowPass([f32; 2]);

impl LowPass {
    /// Returns the weight that [`Self::filter`] needs for a cut-off.
    pub fn weight(cut_off_hz: f32) -> f32 {
        1.0 - f32::exp(-TAU * cut_off_hz * SAMPLE_S)
    }

    pub fn filter(&mut self, sample: f32, weight: f32) -> f32 {
        self.0[0] += weight * (sample - self.0[0]);
        self.0[1] += weight * (self.0[0] - self.0[1]);
        self.0[1]
    }
}

/// Goes from one value towards another, and is all but there after `time_s`.
pub fn glide(from: f32, to: f32, time_s: f32) -> impl Iterator<Item = f32> {
    let kept = loss(SAMPLE_S, time_s);
    std::iter::successors(Some(from), move |value| Some(to + kept * (value - to)))
}
