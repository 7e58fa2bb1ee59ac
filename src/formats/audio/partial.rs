//! Additive synthesis of short sounds, from swept tones and bursts of filtered noise. It makes the
//! built-in sounds, and the drums of the built-in music.

use std::f32::consts::TAU;

/// Each partial fades in over this time, so that it does not start with a click.
const ATTACK_S: f32 = 0.004;

#[derive(Clone, Copy)]
pub(crate) enum Wave {
    Sine,
    Saw,
    /// White noise through a two-pole low-pass filter, whose cut-off is the pitch.
    Noise,
}

/// One component of a sound. Its pitch sweeps exponentially, and its amplitude decays to nothing.
#[derive(Clone, Copy)]
pub(crate) struct Partial {
    wave: Wave,
    from_hz: f32,
    to_hz: f32,
    start_s: f32,
    length_s: f32,
    gain: f32,
}

impl Wave {
    /// Returns a partial that starts at once, lasts a second and has a gain of 1.
    pub fn sweep(self, from_hz: f32, to_hz: f32) -> Partial {
        Partial { wave: self, from_hz, to_hz, start_s: 0.0, length_s: 1.0, gain: 1.0 }
    }
}

impl Partial {
    pub fn at(self, start_s: f32) -> Self {
        Self { start_s, ..self }
    }

    pub fn lasting(self, length_s: f32) -> Self {
        Self { length_s, ..self }
    }

    pub fn gain(self, gain: f32) -> Self {
        Self { gain, ..self }
    }

    /// Adds the partial to `samples`, which grow if they are too short for it.
    fn mix_into(self, samples: &mut Vec<f32>, rate_hz: u32, rng: &mut fastrand::Rng) {
        let first = (self.start_s * rate_hz as f32) as usize;
        let count = (self.length_s * rate_hz as f32) as usize;
        samples.resize(samples.len().max(first + count), 0.0);
        let mut phase = 0.0;
        let mut poles = [0.0; 2];
        for (index, sample) in samples[first..first + count].iter_mut().enumerate() {
            let progress = index as f32 / count as f32;
            let pitch_hz = self.from_hz * (self.to_hz / self.from_hz).powf(progress);
            let turns_per_sample = pitch_hz / rate_hz as f32;
            phase = f32::fract(phase + turns_per_sample);
            let value = match self.wave {
                Wave::Sine => f32::sin(TAU * phase),
                Wave::Saw => 2.0 * phase - 1.0,
                Wave::Noise => {
                    let weight = 1.0 - f32::exp(-TAU * turns_per_sample);
                    poles[0] += weight * (2.0 * rng.f32() - 1.0 - poles[0]);
                    poles[1] += weight * (poles[0] - poles[1]);
                    // This factor makes up for the power that the filter removes.
                    poles[1] * 2.0 / weight.sqrt()
                }
            };
            let attack = (progress * self.length_s / ATTACK_S).min(1.0);
            let decay = (1.0 - progress).powi(2);
            *sample += self.gain * value * attack * decay;
        }
    }
}

/// Returns the samples of the sum of some partials.
pub(crate) fn mix(partials: &[Partial], rate_hz: u32, rng: &mut fastrand::Rng) -> Vec<f32> {
    let mut samples = Vec::new();
    for partial in partials {
        partial.mix_into(&mut samples, rate_hz, rng);
    }
    samples
}
