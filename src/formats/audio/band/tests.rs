use std::f32::consts::TAU;

use glam::Vec2;
use strum::VariantNames;

use super::instruments::Instrument::{self, *};
use super::*;

const SECOND: usize = RATE_HZ as usize;

fn played(mut band: Band, frames: usize) -> Vec<Frame> {
    std::iter::repeat_with(|| band.next_block()).flatten().take(frames).collect()
}

fn rms(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}

fn tone(instrument: Instrument, pitch_hz: f32) -> Vec<f32> {
    instrument.tone(pitch_hz, 1.0, &mut fastrand::Rng::with_seed(1)).collect()
}

#[test]
fn every_piece_is_steady_to_past_its_loop_and_never_clips() {
    for name in Piece::VARIANTS {
        let band = Band::new(name.parse().unwrap()).unwrap_or_else(|it| panic!("{name}: {it}"));
        let length = band.score.frames;
        assert!((45..90).contains(&(length / SECOND)), "{name} lasts {} s", length / SECOND);
        let samples = played(band, length + 4 * SECOND).into_flattened();
        let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        assert!(peak < 0.95, "{name} peaks at {peak}");
        for (index, four_seconds) in samples.chunks_exact(2 * 4 * SECOND).enumerate() {
            let decibels = 20.0 * rms(four_seconds).log10();
            assert!((-24.0..-16.0).contains(&decibels), "{name}, {} s: {decibels}", 4 * index);
        }
    }
}

#[test]
fn going_round_a_score_is_the_same_as_playing_it_twice() {
    let [once, twice] = ["a", "a*2"].map(|part| {
        let text = format!("tempo 240 2\nreverb 2\na: C4 E4+G4\nplay harp 1 0: {part}");
        played(Band::playing(Score::parse(&text).unwrap()), SECOND)
    });
    assert!(once == twice && rms(once[SECOND / 2..].as_flattened()) > 0.1);
}

#[test]
fn a_score_gives_each_note_its_time_and_pitch() {
    let text = "# A comment.\ntempo 60 2\na: A4 - . Bb3+C#5\na: - E2\nplay harp 1 -1: a a+12";
    let score = Score::parse(text).unwrap();
    let in_halves = |frames| frames * 2 / SECOND;
    let notes = Vec::from_iter(score.notes.iter().map(|note| {
        (in_halves(note.start_frame), in_halves(note.frames), note.pitch_hz.round() as u32)
    }));
    assert_eq!(notes[..5], [(0, 2, 440), (3, 3, 233), (3, 3, 554), (6, 2, 82), (8, 2, 880)]);
    assert_eq!((score.frames, score.notes[0].gains), (8 * SECOND, [1.0, 0.0]));
}

#[test]
fn a_slip_in_a_score_is_named() {
    for (lines, cause) in [
        ("a: C4 D4 E4", "line 2: 3 words do not divide a bar"),
        ("a: H4", "`H4` means nothing"),
        ("a: b", "`b` means nothing"),
        ("play kazoo 1 0: C4", "`kazoo` means nothing"),
        ("play harp 1 0: C4\nplay harp 1 0: C4 | D4", "line 3: this part is not as long"),
        ("a: C4", "nothing is played"),
    ] {
        let error = Score::parse(&format!("tempo 60 4\n{lines}")).err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn instruments_are_in_tune() {
    for instrument in [Harp, Lute, Bass, Pad, Horn, Flute, Chime, Bell] {
        for pitch_hz in [110.0, 987.8] {
            let samples = tone(instrument, pitch_hz);
            // This is one term of a Fourier transform.
            let strength_at = |cents: i16| {
                let turns = pitch_hz * f32::exp2(f32::from(cents) / 1200.0) / RATE_HZ as f32;
                let terms = samples.iter().enumerate();
                let terms = terms.map(|(at, it)| it * Vec2::from_angle(TAU * turns * at as f32));
                terms.sum::<Vec2>().length()
            };
            let [flat, exact, sharp] = [-10, 0, 10].map(strength_at);
            assert!(exact > flat.max(sharp), "{instrument:?} at {pitch_hz} Hz");
        }
    }
}

#[test]
fn no_note_starts_or_ends_with_a_click() {
    for instrument in [Harp, Lute, Bass, Pad, Horn, Flute, Chime, Bell, Drum, Snare, Cymbal] {
        let samples = tone(instrument, 220.0);
        let ends = [&samples[..4], &samples[samples.len() - 4..]].concat();
        assert!(rms(&ends) < 0.02 && rms(&samples) > 0.05, "{instrument:?}: {ends:?}");
    }
}
