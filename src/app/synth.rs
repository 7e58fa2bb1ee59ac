//! The built-in sounds, each a few gliding tones and bursts of noise.

use std::f32::consts::TAU;

use crate::world::rules::enemy_named;
use crate::world::sound::{Cue, Sound};

const RATE_HZ: u32 = 22_050;
/// Long enough that no partial starts with a click.
const ATTACK_S: f32 = 0.004;

#[derive(Clone, Copy)]
enum Wave {
    Sine,
    Saw,
    /// Its pitch is the cut-off of a low-pass filter.
    Noise,
}

/// A wave, its first and last pitch in hertz, its start and its length in seconds, and its gain.
type Partial = (Wave, [f32; 2], f32, f32, f32);

pub fn synthesise(cue: Cue) -> Sound {
    let (mut samples, mut rng) = (Vec::new(), fastrand::Rng::with_seed(7));
    for (wave, [from_hz, to_hz], start_s, length_s, gain) in recipe(cue) {
        let [first, count] = [start_s, length_s].map(|seconds| (seconds * RATE_HZ as f32) as usize);
        samples.resize(samples.len().max(first + count), 0.0);
        let (mut phase, mut smoothed) = (0.0, [0.0; 2]);
        for (index, sample) in samples[first..first + count].iter_mut().enumerate() {
            let part = index as f32 / count as f32;
            let turns = from_hz * (to_hz / from_hz).powf(part) / RATE_HZ as f32;
            phase = f32::fract(phase + turns);
            let value = match wave {
                Wave::Sine => f32::sin(TAU * phase),
                Wave::Saw => 2.0 * phase - 1.0,
                Wave::Noise => {
                    let weight = 1.0 - f32::exp(-TAU * turns);
                    smoothed[0] += weight * (2.0 * rng.f32() - 1.0 - smoothed[0]);
                    smoothed[1] += weight * (smoothed[0] - smoothed[1]);
                    // Makes up for the power that the filter takes.
                    smoothed[1] * 2.0 / weight.sqrt()
                }
            };
            *sample += gain * value * (part * length_s / ATTACK_S).min(1.0) * (1.0 - part).powi(2);
        }
    }
    Sound { rate_hz: RATE_HZ, samples: samples.into_iter().map(f32::tanh).collect() }
}

fn recipe(cue: Cue) -> Vec<Partial> {
    use Wave::*;
    let chime = |notes_hz: &[f32], gap_s: f32| {
        let note = |(index, &hz): (usize, &f32)| {
            let start_s = index as f32 * gap_s;
            [(Sine, [hz; 2], start_s, 0.4, 0.25), (Sine, [3.0 * hz; 2], start_s, 0.15, 0.06)]
        };
        notes_hz.iter().enumerate().flat_map(note).collect()
    };
    let shot = |body_hz: f32, length_s: f32| {
        let crack = (Noise, [5000.0, 300.0], 0.0, length_s, 0.6);
        vec![crack, (Sine, [body_hz, 40.0], 0.0, length_s / 2.0, 0.8)]
    };
    let thud = |start_s| (Sine, [110.0, 45.0], start_s, 0.2, 0.6);
    match cue {
        Cue::DoorOpens => {
            vec![(Saw, [300.0, 200.0], 0.0, 0.04, 0.3), (Noise, [200.0, 700.0], 0.03, 1.0, 0.25)]
        }
        Cue::DoorCloses => vec![(Noise, [600.0, 200.0], 0.0, 1.1, 0.2), thud(0.9)],
        Cue::Locked => [0.0, 0.11].map(|start_s| (Saw, [170.0, 120.0], start_s, 0.08, 0.4)).into(),
        Cue::WallMoves => {
            vec![(Noise, [140.0, 90.0], 0.0, 3.6, 0.5), (Saw, [34.0, 30.0], 0.0, 3.6, 0.2)]
        }
        Cue::Weapon(0) => vec![(Noise, [900.0, 4000.0], 0.0, 0.14, 0.25)],
        Cue::Weapon(1) => shot(220.0, 0.32),
        Cue::Weapon(2) => shot(280.0, 0.2),
        Cue::Weapon(_) => shot(150.0, 0.26),
        Cue::Hurt => vec![thud(0.0), (Saw, [150.0, 80.0], 0.02, 0.18, 0.3)],
        Cue::Supplies => chime(&[392.0, 587.0], 0.06),
        Cue::Treasure => chime(&[1047.0, 1319.0, 1568.0], 0.05),
        Cue::Key => chime(&[587.0, 880.0, 740.0, 1175.0], 0.09),
        Cue::Exit => chime(&[294.0, 370.0, 440.0, 587.0, 740.0, 880.0], 0.11),
        Cue::Alert(name) => {
            let hz = voice_hz(name);
            [(0.0, 1.0), (0.16, 1.26)]
                .map(|(start_s, rise)| (Saw, [hz * rise, 1.4 * hz * rise], start_s, 0.22, 0.35))
                .into()
        }
        Cue::Attack(name) if look_of(name) == "hound" => {
            vec![(Saw, [420.0, 160.0], 0.0, 0.12, 0.4), (Noise, [3000.0, 900.0], 0.05, 0.07, 0.4)]
        }
        Cue::Attack(name) => {
            [shot(voice_hz(name), 0.24), vec![(Saw, [8.0 * voice_hz(name), 90.0], 0.0, 0.2, 0.2)]]
                .concat()
        }
        Cue::Death(name) => {
            let (hz, length_s) = (voice_hz(name), 8.0 / voice_hz(name).sqrt());
            vec![
                (Saw, [1.5 * hz, hz / 4.0], 0.0, length_s, 0.4),
                (Noise, [2500.0, 200.0], 0.3, length_s, 0.25),
                thud(0.35),
            ]
        }
    }
}

fn look_of(name: &str) -> &str {
    enemy_named(name).map_or(name, |kind| kind.sprite_set)
}

fn voice_hz(name: &str) -> f32 {
    match look_of(name) {
        "hound" => 330.0,
        "magus" => 220.0,
        "colossus" => 55.0,
        _ => 140.0,
    }
}
