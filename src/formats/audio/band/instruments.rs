//! The instruments that a score can name. The figures in the recipes only shape their sounds.

use fastrand::Rng;

use super::RATE_HZ;
use super::waves::{LowPass, Saw, envelope, glide, sine, string, vibrato};
use crate::formats::audio::partial::Wave::{Noise, Sine};
use crate::formats::audio::partial::{Partial, mix};

/// The samples of one note, which start and end at zero.
pub type Tone = Box<dyn Iterator<Item = f32> + Send>;

#[derive(Clone, Copy, Debug, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Instrument {
    /// A soft string that rings on after its note.
    Harp,
    /// A bright string that is damped at the end of its note.
    Lute,
    Bass,
    Pad,
    Horn,
    Flute,
    Chime,
    /// A church bell. Its overtones make a minor chord.
    Bell,
    Drum,
    Snare,
    /// It hisses for as long as its note lasts, whatever the pitch.
    Cymbal,
}

/// The ways in which a struck body rings: a ratio to the pitch, a gain, and the seconds to die away.
type Modes = [(f32, f32, f32); 6];

const CHIME: Modes = [
    (1.0, 0.6, 3.0),
    (1.002, 0.25, 3.0),
    (2.0, 0.2, 1.8),
    (3.0, 0.08, 1.2),
    (4.02, 0.12, 0.7),
    (6.8, 0.05, 0.4),
];
const BELL: Modes = [
    (0.5, 0.3, 8.0),
    (1.0, 0.4, 7.0),
    (1.19, 0.3, 5.0),
    (2.003, 0.35, 4.5),
    (3.0, 0.15, 2.5),
    (4.14, 0.1, 1.5),
];

impl Instrument {
    pub fn tone(self, hz: f32, held_s: f32, rng: &mut Rng) -> Tone {
        let shaped = |wave: Tone, attack_s, held_s, release_s| -> Tone {
            Box::new(envelope(attack_s, held_s, release_s).zip(wave).map(|(gain, it)| gain * it))
        };
        match self {
            Self::Harp => shaped(Box::new(string(hz, 1.3, 3.5)), 0.004, held_s + 0.3, 0.7),
            Self::Lute => shaped(Box::new(string(hz, 0.9, 1.6)), 0.003, held_s, 0.12),
            Self::Bass => {
                shaped(saws(hz, 0.0, [1100.0, 260.0], 0.9, rng), 0.008, 0.9 * held_s, 0.08)
            }
            Self::Pad => shaped(saws(hz, 0.004, [600.0, 1500.0], 5.0, rng), 0.5, held_s, 0.8),
            Self::Horn => {
                shaped(saws(hz, 0.002, [hz, 4.5 * hz], 0.5, rng), 0.04, 0.9 * held_s, 0.14)
            }
            Self::Flute => shaped(flute(hz, rng.fork()), 0.07, 0.92 * held_s, 0.16),
            Self::Chime => shaped(struck(hz, CHIME), 0.003, 1.5, 0.8),
            Self::Bell => shaped(struck(hz, BELL), 0.004, 4.0, 2.0),
            Self::Drum => hit(
                &[
                    Sine.sweep(1.2 * hz, 0.75 * hz).lasting(0.36).gain(0.8),
                    Sine.sweep(3.5 * hz, hz).lasting(0.06).gain(0.35),
                    Noise.sweep(900.0, 200.0).lasting(0.05).gain(0.1),
                ],
                rng,
            ),
            Self::Snare => hit(
                &[
                    Sine.sweep(1.3 * hz, hz).lasting(0.09).gain(0.5),
                    Noise.sweep(3500.0, 2500.0).at(0.002).lasting(0.19).gain(0.4),
                ],
                rng,
            ),
            Self::Cymbal => shaped(hiss(rng.fork()), 0.003, 0.0, 0.7 * held_s),
        }
    }

    /// How much of it goes to the room. Low and quick sounds get little, so that they stay clear.
    pub fn room_gain(self) -> f32 {
        match self {
            Self::Bass => 0.05,
            Self::Drum | Self::Cymbal => 0.25,
            Self::Lute | Self::Snare => 0.4,
            Self::Harp | Self::Horn | Self::Flute => 0.6,
            Self::Pad | Self::Chime | Self::Bell => 0.9,
        }
    }
}

/// Three sawtooths, which are out of tune by `detuning` of their pitch, as the players in a section
/// are. They go through a filter whose cut-off glides from one pitch to another.
fn saws(hz: f32, detuning: f32, cut_offs_hz: [f32; 2], glide_s: f32, rng: &mut Rng) -> Tone {
    // Saws in perfect tune must be in step, or else they would cancel some harmonics for good.
    let mut saw = || Saw { phase: if detuning > 0.0 { rng.f32() } else { 0.5 } };
    let [mut flat, mut middle, mut sharp] = [saw(), saw(), saw()];
    let [from, to] = cut_offs_hz.map(LowPass::weight);
    let mut low_pass = LowPass::default();
    Box::new(vibrato(hz, detuning).zip(glide(from, to, glide_s)).map(move |(turns, weight)| {
        let sides =
            flat.advance(turns * (1.0 - detuning)) + sharp.advance(turns * (1.0 + detuning));
        low_pass.filter(middle.advance(turns) + 0.3 * sides, weight)
    }))
}

/// A sine with a little of its next two harmonics, and some breath.
fn flute(hz: f32, mut rng: Rng) -> Tone {
    let (mut phase, mut breath, weight) = (0.0, LowPass::default(), LowPass::weight(2.0 * hz));
    Box::new(vibrato(hz, 0.005).map(move |turns| {
        phase = f32::fract(phase + turns);
        let (sin, cos) = f32::sin_cos(std::f32::consts::TAU * phase);
        let (second, third) = (2.0 * sin * cos, sin * (3.0 - 4.0 * sin * sin));
        0.7 * sin + 0.2 * second + 0.07 * third + 0.12 * breath.filter(noise(&mut rng), weight)
    }))
}

fn struck(hz: f32, modes: Modes) -> Tone {
    let mut modes = modes.map(|(ratio, gain, decay_s)| (gain, sine(ratio * hz, decay_s)));
    Box::new(std::iter::from_fn(move || {
        modes.iter_mut().map(|(gain, wave)| Some(*gain * wave.next()?)).sum()
    }))
}

/// Noise with its low part taken away.
fn hiss(mut rng: Rng) -> Tone {
    let (mut low_pass, weight) = (LowPass::default(), LowPass::weight(7000.0));
    Box::new(std::iter::repeat_with(move || {
        let sample = noise(&mut rng);
        sample - low_pass.filter(sample, weight)
    }))
}

fn hit(partials: &[Partial], rng: &mut Rng) -> Tone {
    Box::new(mix(partials, RATE_HZ, rng).into_iter())
}

fn noise(rng: &mut Rng) -> f32 {
    2.0 * rng.f32() - 1.0
}
