//! A grid of characters, and the fewest bytes that bring a terminal from one to the next.

use std::io::Write;

use glam::UVec2;

use crate::world::Rgb;

/// The levels of each channel in the cube of the 256 colours.
const CUBE: [u8; 6] = [0, 95, 135, 175, 215, 255];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colours {
    None,
    Indexed,
    True,
}

impl Colours {
    pub fn from_environment() -> Self {
        match crossterm::style::available_color_count() {
            _ if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) => Self::None,
            ..=256 => Self::Indexed,
            _ => Self::True,
        }
    }

    /// What the terminal is told: the three channels, an index in the first, or nothing.
    #[inline]
    pub fn ink(self, colour: Rgb) -> Rgb {
        match self {
            Self::None => [0; 3],
            Self::Indexed => [nearest_index(colour), 0, 0],
            Self::True => colour,
        }
    }
}

fn nearest_index(colour: Rgb) -> u8 {
    let cube = colour.map(|part| if part < 48 { 0 } else { (part.max(75) - 35) / 40 });
    let mean = (colour.map(u16::from).iter().sum::<u16>() / 3) as u8;
    let grey = (mean.saturating_sub(3) / 10).min(23);
    let error =
        |shown: Rgb| (0..3).map(|i| u32::from(shown[i].abs_diff(colour[i])).pow(2)).sum::<u32>();
    match error(cube.map(|level| CUBE[usize::from(level)])) <= error([8 + 10 * grey; 3]) {
        true => 16 + 36 * cube[0] + 6 * cube[1] + cube[2],
        false => 232 + grey,
    }
}

/// Its colours are [inks](Colours::ink).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub letter: char,
    pub ink: Rgb,
    pub paper: Rgb,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Screen {
    /// Columns and rows.
    pub size: UVec2,
    pub colours: Colours,
    /// Row by row.
    pub cells: Vec<Cell>,
}

impl Screen {
    /// Appends one synchronised update, or nothing if `shown` is the same.
    pub fn write_changes(&self, shown: Option<&Self>, out: &mut Vec<u8>) {
        let shown = shown.filter(|it| (it.size, it.colours) == (self.size, self.colours));
        if shown == Some(self) {
            return;
        }
        out.extend(b"\x1b[?2026h");
        let (mut pen, width) = (Pen::new(self.colours), self.size.x as usize);
        for (y, row) in self.cells.chunks(width).enumerate() {
            let mut cursor = None;
            for (x, cell) in row.iter().enumerate() {
                if shown.is_some_and(|shown| shown.cells[y * width + x] == *cell) {
                    continue;
                }
                _ = match cursor.replace(x + 1) {
                    Some(cursor) if cursor == x => Ok(()),
                    Some(cursor) => write!(out, "\x1b[{}C", x - cursor),
                    None => write!(out, "\x1b[{};{}H", y + 1, x + 1),
                };
                pen.write(cell, out);
            }
        }
        out.extend(b"\x1b[?2026l");
    }

    /// As lines to print, with no movement of the cursor.
    pub fn to_text(&self) -> String {
        let line = |row: &[Cell]| {
            let (mut pen, mut out) = (Pen::new(self.colours), Vec::new());
            row.iter().for_each(|cell| pen.write(cell, &mut out));
            out.extend(if self.colours == Colours::None { &b""[..] } else { b"\x1b[0m" });
            String::from_utf8(out).expect("letters are written as UTF-8")
        };
        self.cells.chunks(self.size.x as usize).map(line).collect::<Vec<_>>().join("\n")
    }
}

/// Remembers the colours that the terminal is writing in.
struct Pen {
    colours: Colours,
    ink: Option<Rgb>,
    paper: Option<Rgb>,
}

impl Pen {
    fn new(colours: Colours) -> Self {
        Self { colours, ink: None, paper: None }
    }

    #[inline]
    fn write(&mut self, cell: &Cell, out: &mut Vec<u8>) {
        if cell.letter != ' ' && self.ink.replace(cell.ink) != Some(cell.ink) {
            self.dip(b'3', cell.ink, out);
        }
        if self.paper.replace(cell.paper) != Some(cell.paper) {
            self.dip(b'4', cell.paper, out);
        }
        out.extend_from_slice(cell.letter.encode_utf8(&mut [0; 4]).as_bytes());
    }

    /// By hand, since `write!` would take most of a frame's time.
    #[inline]
    fn dip(&self, layer: u8, colour: Rgb, out: &mut Vec<u8>) {
        let (model, parts) = match self.colours {
            Colours::None => return,
            Colours::Indexed => (b'5', &colour[..1]),
            Colours::True => (b'2', &colour[..]),
        };
        out.extend_from_slice(&[0x1b, b'[', layer, b'8', b';', model]);
        for &part in parts {
            let [hundreds, tens, units] =
                [part / 100, part / 10 % 10, part % 10].map(|it| b'0' + it);
            match part {
                100.. => out.extend_from_slice(&[b';', hundreds, tens, units]),
                10.. => out.extend_from_slice(&[b';', tens, units]),
                _ => out.extend_from_slice(&[b';', units]),
            }
        }
        out.push(b'm');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_of_the_256_colours_is_its_own_nearest() {
        for index in 0..216 {
            let colour =
                [index / 36, index / 6 % 6, index % 6].map(|level| CUBE[usize::from(level)]);
            assert_eq!(nearest_index(colour), 16 + index);
        }
        assert!((0..24).all(|grey| nearest_index([8 + 10 * grey; 3]) == 232 + grey));
    }

    #[test]
    fn an_emulator_follows_any_changes_and_a_still_screen_sends_nothing() {
        let mut rng = fastrand::Rng::with_seed(4);
        let blank = Cell { letter: ' ', ink: [0; 3], paper: [0; 3] };
        let mut screen =
            Screen { size: UVec2::new(7, 3), colours: Colours::True, cells: vec![blank; 21] };
        let (mut emulator, mut shown) =
            (vt100::Parser::new(3.try_into().unwrap(), 7.try_into().unwrap(), 0), None);
        for _ in 0..200 {
            for _ in 0..rng.usize(1..9) {
                let [ink, paper] = [(); 2].map(|()| [rng.u8(..), 9, 40 * rng.u8(..2)]);
                screen.cells[rng.usize(..21)] =
                    Cell { letter: ['▀', 'a'][rng.usize(..2)], ink, paper };
            }
            let mut bytes = Vec::new();
            screen.write_changes(shown.replace(screen.clone()).as_ref(), &mut bytes);
            emulator.process(&bytes);
            for (index, cell) in (0..).zip(&screen.cells).filter(|(_, cell)| **cell != blank) {
                let seen = emulator.screen().cell(index / 7, index % 7).unwrap();
                let colours = [cell.ink, cell.paper].map(|[r, g, b]| vt100::Color::Rgb(r, g, b));
                assert_eq!(
                    (seen.contents(), [seen.fgcolor(), seen.bgcolor()]),
                    (&*cell.letter.to_string(), colours)
                );
            }
            bytes.clear();
            screen.write_changes(shown.as_ref(), &mut bytes);
            assert_eq!(bytes, b"");
        }
    }
}
