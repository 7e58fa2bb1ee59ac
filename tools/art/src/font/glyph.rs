//! A glyph as rows of bits, and the drawings that glyphs are read from.

use crate::color::Color;
use crate::picture::{Picture, Pixel};

/// This includes the column between letters.
const WIDTH: usize = 6;
/// A line of text has two rows for accents, seven for capitals and two for descenders.
pub const HEIGHT: usize = 11;
/// The top row of the small letters, and the row that all letters stand on.
pub const MEAN_ROW: usize = 4;
pub const BASE_ROW: usize = 8;
const CAPITAL_ROW: usize = 2;

/// Rows from the top, whose lowest bit is at the left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Glyph(pub [u8; HEIGHT]);

/// Reads one row of a drawing, in which `#` is ink.
pub fn row(drawing: &str) -> u8 {
    drawing.bytes().take(WIDTH).enumerate().map(|(x, dot)| u8::from(dot == b'#') << x).sum()
}

impl Glyph {
    /// Reads a letter from a drawing, which has bands of glyphs side by side. Above each glyph are
    /// the letters that it stands for.
    pub fn find(drawing: &str, letter: char) -> Option<Self> {
        let lines: Vec<&str> = drawing.lines().collect();
        lines.chunks(1 + HEIGHT - CAPITAL_ROW).find_map(|band| {
            let left = band[0].chars().position(|label| label == letter)? / WIDTH * WIDTH;
            let mut glyph = Self::default();
            for (bits, line) in glyph.0[CAPITAL_ROW..].iter_mut().zip(&band[1..]) {
                *bits = row(&line[left..]);
            }
            Some(glyph)
        })
    }

    /// The first row with ink.
    pub fn top(&self) -> usize {
        self.0.iter().take_while(|&&bits| bits == 0).count()
    }

    /// Makes it one row lower. The row that goes is one that repeats, if any does, so that bars
    /// and bowls keep their shape.
    pub fn shorten(&mut self) {
        let top = self.top();
        let repeated = (top..BASE_ROW).find(|&y| self.0[y] == self.0[y + 1]);
        self.0.copy_within(..repeated.unwrap_or(top + 1), 1);
        self.0[0] = 0;
    }

    /// Draws the rows from `first_row` down, in white.
    pub fn picture(&self, first_row: usize) -> Picture {
        Picture::from_fn(WIDTH, HEIGHT - first_row, |p| {
            let is_ink = self.0[first_row + p.y as usize] >> p.x as usize & 1 == 1;
            if is_ink { Pixel::opaque(Color::ONE) } else { Pixel::default() }
        })
    }
}
