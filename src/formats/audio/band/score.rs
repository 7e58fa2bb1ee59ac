//! Reads the text of a score. Only the built-in music is written in it.
//!
//! | Line | Meaning |
//! |---|---|
//! | `tempo 80 3` | 80 beats in a minute, and 3 in a bar; it comes before the rest |
//! | `reverb 2.5` | the room's echoes last 2.5 seconds |
//! | `tune: D4 - F4 \| D3+A3 . .` | adds bars to the phrase `tune` |
//! | `verse: tune*2 tune+5` | adds phrases to it: one twice, and then 5 semitones higher |
//! | `play harp 0.2 -0.5: verse tune` | a part, with its gain, and its pan from -1 to 1 |
//!
//! The words of a bar share its time equally. A word is a note, a chord, `-` to hold the last one,
//! or `.` for a rest. Notes start with a capital, and phrases do not. All parts are equally long.
//! A line that starts with `#` is a comment.

use std::str::FromStr;

use super::RATE_HZ;
use super::instruments::Instrument;

/// A word lasts a whole number of steps, so a word too many or too few in a bar is noticed.
const STEPS_PER_BEAT: usize = 4;

#[derive(Default)]
pub struct Score {
    /// They are in the order in which they start.
    pub notes: Vec<Note>,
    pub frames: usize,
    pub reverb_s: f32,
}

pub struct Note {
    pub instrument: Instrument,
    pub start_frame: usize,
    pub frames: usize,
    pub pitch_hz: f32,
    pub gains: [f32; 2],
}

#[derive(Clone)]
enum Step {
    /// Starts these notes, which are counted in semitones from A4. A rest starts none.
    Strike(Vec<i32>),
    Hold,
}

#[derive(Default)]
struct Parser<'a> {
    score: Score,
    step_frames: usize,
    bar_steps: usize,
    /// A name may have several entries, which follow each other.
    phrases: Vec<(&'a str, Vec<Step>)>,
}

impl Score {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut parser = Parser::default();
        for (number, line) in (1..).zip(text.lines()) {
            parser.read_line(line).map_err(|cause| format!("line {number}: {cause}"))?;
        }
        let mut score = parser.score;
        score.notes.sort_by_key(|note| note.start_frame);
        if score.frames == 0 { Err("nothing is played".into()) } else { Ok(score) }
    }
}

impl<'a> Parser<'a> {
    fn read_line(&mut self, line: &'a str) -> Result<(), String> {
        let (head, body) = line.split_once(':').unwrap_or((line, ""));
        match Vec::from_iter(head.split_whitespace())[..] {
            [] | ["#", ..] => {}
            ["tempo", beats_per_minute, bar_beats] => {
                let steps_per_minute = STEPS_PER_BEAT as f32 * parse::<f32>(beats_per_minute)?;
                self.step_frames = (60.0 * RATE_HZ as f32 / steps_per_minute) as usize;
                self.bar_steps = STEPS_PER_BEAT * parse::<usize>(bar_beats)?;
            }
            ["reverb", seconds] => self.score.reverb_s = parse(seconds)?,
            ["play", instrument, gain, pan] => {
                self.add_part(parse(instrument)?, parse(gain)?, parse(pan)?, &self.steps(body)?)?;
            }
            [name] => self.phrases.push((name, self.steps(body)?)),
            _ => return Err(unknown(head)),
        }
        Ok(())
    }

    fn steps(&self, body: &str) -> Result<Vec<Step>, String> {
        let mut steps = Vec::new();
        if body.trim_start().starts_with(|first: char| first.is_ascii_lowercase()) {
            for word in body.split_whitespace() {
                steps.extend(self.phrase(word)?);
            }
            return Ok(steps);
        }
        for bar in body.split('|') {
            let words = Vec::from_iter(bar.split_whitespace());
            if words.is_empty() || !self.bar_steps.is_multiple_of(words.len()) {
                return Err(format!("{} words do not divide a bar", words.len()));
            }
            for word in &words {
                steps.push(match *word {
                    "-" => Step::Hold,
                    "." => Step::Strike(Vec::new()),
                    chord => Step::Strike(chord.split('+').map(pitch).collect::<Result<_, _>>()?),
                });
                steps.extend((1..self.bar_steps / words.len()).map(|_| Step::Hold));
            }
        }
        Ok(steps)
    }

    /// Returns the steps of a word such as `tune-12*2`.
    fn phrase(&self, word: &str) -> Result<Vec<Step>, String> {
        let (word, times) = word.split_once('*').unwrap_or((word, "1"));
        let (name, shift) = word.find(['+', '-']).map_or((word, "0"), |sign| word.split_at(sign));
        let (times, shift) = (parse::<usize>(times)?, parse::<i32>(shift)?);
        let entries = self.phrases.iter().filter(|(known, _)| *known == name);
        let shifted = entries.flat_map(|(_, steps)| steps).map(|step| match step {
            Step::Strike(chord) => Step::Strike(chord.iter().map(|pitch| pitch + shift).collect()),
            Step::Hold => Step::Hold,
        });
        match vec![Vec::from_iter(shifted); times].concat() {
            steps if steps.is_empty() => Err(unknown(name)),
            steps => Ok(steps),
        }
    }

    fn add_part(
        &mut self,
        instrument: Instrument,
        gain: f32,
        pan: f32,
        steps: &[Step],
    ) -> Result<(), String> {
        let frames = steps.len() * self.step_frames;
        if ![0, frames].contains(&std::mem::replace(&mut self.score.frames, frames)) {
            return Err("this part is not as long as the one before".into());
        }
        for (index, step) in steps.iter().enumerate() {
            let Step::Strike(chord) = step else { continue };
            let holds = steps[index + 1..].iter().take_while(|it| matches!(it, Step::Hold)).count();
            // A player leans on the first beat of a bar, and less on the others.
            let accent = match index % self.bar_steps {
                0 => 1.0,
                step if step % STEPS_PER_BEAT == 0 => 0.88,
                _ => 0.76,
            };
            let gains = [1.0 - pan, 1.0 + pan].map(|power| gain * accent * f32::sqrt(power / 2.0));
            self.score.notes.extend(chord.iter().map(|&pitch| Note {
                instrument,
                start_frame: index * self.step_frames,
                frames: (1 + holds) * self.step_frames,
                pitch_hz: 440.0 * f32::exp2(pitch as f32 / 12.0),
                gains,
            }));
        }
        Ok(())
    }
}

/// Reads a note such as `C#4` or `Bb2`, as semitones from A4.
fn pitch(note: &str) -> Result<i32, String> {
    let (letter, rest) = note.split_at_checked(1).ok_or_else(|| unknown(note))?;
    let from_c = "C D EF G A B".find(letter).ok_or_else(|| unknown(note))? as i32;
    let (accidental, octave) = match rest.split_at_checked(1) {
        Some(("#", octave)) => (1, octave),
        Some(("b", octave)) => (-1, octave),
        _ => (0, rest),
    };
    Ok(12 * (parse::<i32>(octave)? - 4) + from_c - 9 + accidental)
}

fn parse<T: FromStr>(word: &str) -> Result<T, String> {
    word.parse().map_err(|_| unknown(word))
}

fn unknown(word: &str) -> String {
    format!("`{word}` means nothing here")
}
