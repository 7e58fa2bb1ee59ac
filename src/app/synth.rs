//! The built-in sounds, made by additive synthesis: each is the sum of a few swept tones and bursts
//! of filtered noise. The figures in the recipes only shape the sounds, and no rule depends on
//! them.

use crate::formats::audio::partial::{Partial, Wave, mix};
use crate::world::rules::{EnemyVoice, Tables, WeaponVoice};
use crate::world::sound::{Cue, Sound};

/// This rate is ample, since no recipe asks for a pitch above 5 kHz.
const RATE_HZ: u32 = 22_050;
/// Any fixed seed will do. It makes a sound the same in every run.
const NOISE_SEED: u64 = 7;

/// One of the built-in sounds, as a synthesiser would call it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Patch {
    Weapon(WeaponVoice),
    Alert(EnemyVoice),
    Attack(EnemyVoice),
    Death(EnemyVoice),
    Impact,
    /// The cue belongs to no kind.
    Other(Cue),
}

impl Patch {
    pub fn of(cue: Cue, tables: &Tables) -> Self {
        match cue {
            Cue::Weapon(id) => Self::Weapon(tables.weapons[id].voice),
            Cue::Alert(id) => Self::Alert(tables.enemies[id].voice),
            Cue::Attack(id) => Self::Attack(tables.enemies[id].voice),
            Cue::Death(id) => Self::Death(tables.enemies[id].voice),
            Cue::Impact(_) => Self::Impact,
            _ => Self::Other(cue),
        }
    }

    pub fn synthesise(self) -> Sound {
        let samples = mix(&recipe(self), RATE_HZ, &mut fastrand::Rng::with_seed(NOISE_SEED));
        // Soft clipping keeps the sum between -1 and 1.
        Sound { rate_hz: RATE_HZ, samples: samples.into_iter().map(f32::tanh).collect() }
    }
}

fn recipe(patch: Patch) -> Vec<Partial> {
    use Wave::{Noise, Saw, Sine};
    match patch {
        Patch::Other(Cue::DoorOpens) => vec![
            Saw.sweep(300.0, 200.0).lasting(0.04).gain(0.3),
            Noise.sweep(200.0, 700.0).at(0.03).lasting(1.0).gain(0.25),
        ],
        Patch::Other(Cue::DoorCloses) => {
            vec![Noise.sweep(600.0, 200.0).lasting(1.1).gain(0.2), thud().at(0.9)]
        }
        Patch::Other(Cue::Locked) => {
            let rattle = Saw.sweep(170.0, 120.0).lasting(0.08).gain(0.4);
            vec![rattle, rattle.at(0.11)]
        }
        Patch::Other(Cue::WallMoves) => vec![
            Noise.sweep(140.0, 90.0).lasting(3.6).gain(0.5),
            Saw.sweep(34.0, 30.0).lasting(3.6).gain(0.2),
        ],
        Patch::Weapon(WeaponVoice::Blade) => {
            vec![Noise.sweep(900.0, 4000.0).lasting(0.14).gain(0.25)]
        }
        Patch::Weapon(WeaponVoice::Pistol) => shot(220.0, 0.32),
        Patch::Weapon(WeaponVoice::Repeater) => shot(280.0, 0.2),
        Patch::Weapon(WeaponVoice::Cannon) => shot(150.0, 0.26),
        Patch::Other(Cue::Hurt) => {
            vec![thud(), Saw.sweep(150.0, 80.0).at(0.02).lasting(0.18).gain(0.3)]
        }
        Patch::Other(Cue::Supplies) => chime(&[392.0, 587.0], 0.06),
        Patch::Other(Cue::Treasure) => chime(&[1047.0, 1319.0, 1568.0], 0.05),
        Patch::Other(Cue::Key) => chime(&[587.0, 880.0, 740.0, 1175.0], 0.09),
        Patch::Other(Cue::Switch) => {
            vec![Noise.sweep(3500.0, 1500.0).lasting(0.03).gain(0.4), thud().at(0.07).gain(0.4)]
        }
        Patch::Other(Cue::Teleport) => vec![
            Sine.sweep(180.0, 1800.0).lasting(0.6).gain(0.3),
            Noise.sweep(4000.0, 500.0).lasting(0.7).gain(0.15),
        ],
        Patch::Other(_) => chime(&[294.0, 370.0, 440.0, 587.0, 740.0, 880.0], 0.11),
        Patch::Alert(voice) => {
            // The enemy calls twice, the second time a major third higher.
            let call = |hz: f32| Saw.sweep(hz, 1.4 * hz).lasting(0.22).gain(0.35);
            vec![call(voice_hz(voice)), call(1.26 * voice_hz(voice)).at(0.16)]
        }
        Patch::Impact => vec![Noise.sweep(1800.0, 120.0).lasting(0.45).gain(0.5), thud()],
        Patch::Attack(EnemyVoice::Hound) => vec![
            Saw.sweep(420.0, 160.0).lasting(0.12).gain(0.4),
            Noise.sweep(3000.0, 900.0).at(0.05).lasting(0.07).gain(0.4),
        ],
        Patch::Attack(voice) => {
            let mut partials = shot(voice_hz(voice), 0.24);
            partials.push(Saw.sweep(8.0 * voice_hz(voice), 90.0).lasting(0.2).gain(0.2));
            partials
        }
        Patch::Death(voice) => {
            let hz = voice_hz(voice);
            // A deeper voice takes longer to die away.
            let length_s = 8.0 / hz.sqrt();
            vec![
                Saw.sweep(1.5 * hz, hz / 4.0).lasting(length_s).gain(0.4),
                Noise.sweep(2500.0, 200.0).at(0.3).lasting(length_s).gain(0.25),
                thud().at(0.35),
            ]
        }
    }
}

/// Returns an arpeggio of bell-like notes, each with a brief third harmonic.
fn chime(notes_hz: &[f32], gap_s: f32) -> Vec<Partial> {
    let mut partials = Vec::new();
    for (index, &hz) in notes_hz.iter().enumerate() {
        let start_s = index as f32 * gap_s;
        partials.push(Wave::Sine.sweep(hz, hz).at(start_s).lasting(0.4).gain(0.25));
        partials.push(Wave::Sine.sweep(3.0 * hz, 3.0 * hz).at(start_s).lasting(0.15).gain(0.06));
    }
    partials
}

/// Returns a gunshot: a crack of noise over a low tone that falls.
fn shot(body_hz: f32, length_s: f32) -> Vec<Partial> {
    vec![
        Wave::Noise.sweep(5000.0, 300.0).lasting(length_s).gain(0.6),
        Wave::Sine.sweep(body_hz, 40.0).lasting(length_s / 2.0).gain(0.8),
    ]
}

fn thud() -> Partial {
    Wave::Sine.sweep(110.0, 45.0).lasting(0.2).gain(0.6)
}

fn voice_hz(voice: EnemyVoice) -> f32 {
    match voice {
        EnemyVoice::Warden => 140.0,
        EnemyVoice::Hound => 330.0,
        EnemyVoice::Magus => 220.0,
        EnemyVoice::Colossus => 55.0,
    }
}
