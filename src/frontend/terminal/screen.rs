//! A grid of coloured characters, and the ANSI escape sequences that draw it. As in curses, a
//! screen is compared with the one before it, and only the cells that differ are sent.

use std::io::Write;

use glam::UVec2;

use crate::world::Rgb;

/// The levels of each channel in the 6x6x6 colour cube of xterm's 256 colours.
const CUBE: [u8; 6] = [0, 95, 135, 175, 215, 255];

/// The colours that a terminal supports: none, xterm's 256, or 24-bit true colour.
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

    /// Encodes a colour as the terminal will be sent it: as three channels, as a palette index in
    /// the first byte, or as zeros. Colours that would look the same then compare equal.
    #[inline]
    pub fn encode(self, colour: Rgb) -> Rgb {
        match self {
            Self::None => [0; 3],
            Self::Indexed => [nearest_index(colour), 0, 0],
            Self::True => colour,
        }
    }
}

/// Finds the nearest of xterm's colours: 16 to 231 are the cube, and 232 to 255 are 24 greys from 8
/// to 238 in steps of 10. The first 16 depend on the user's theme, and are not used.
fn nearest_index(colour: Rgb) -> u8 {
    // The midpoints between the cube's levels are 48, 115, 155, 195 and 235.
    let cube = colour.map(|part| if part < 48 { 0 } else { (part.max(75) - 35) / 40 });
    let mean = (colour.map(u16::from).iter().sum::<u16>() / 3) as u8;
    let grey = (mean.saturating_sub(3) / 10).min(23);
    let error =
        |shown: Rgb| (0..3).map(|i| u32::from(shown[i].abs_diff(colour[i])).pow(2)).sum::<u32>();
    let cube_error = error(cube.map(|level| CUBE[usize::from(level)]));
    let grey_error = error([8 + 10 * grey; 3]);
    if cube_error <= grey_error { 16 + 36 * cube[0] + 6 * cube[1] + cube[2] } else { 232 + grey }
}

/// One character on the screen. Its colours have been through [`Colours::encode`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CharCell {
    pub character: char,
    pub foreground: Rgb,
    pub background: Rgb,
}

/// The contents of a whole terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Screen {
    /// The number of columns and of rows.
    pub size: UVec2,
    pub colours: Colours,
    /// The cells, row by row.
    pub cells: Vec<CharCell>,
}

impl Screen {
    /// Appends the bytes that turn `shown` into this screen, or nothing if the two are the same.
    /// They form one synchronised update (mode 2026), so that the terminal shows no half frame.
    pub fn write_changes(&self, shown: Option<&Self>, out: &mut Vec<u8>) {
        let shown = shown.filter(|it| (it.size, it.colours) == (self.size, self.colours));
        if shown == Some(self) {
            return;
        }
        out.extend(b"\x1b[?2026h");
        let mut pen = Pen::new(self.colours);
        let width = self.size.x as usize;
        for (y, row) in self.cells.chunks(width).enumerate() {
            let mut cursor = None;
            for (x, cell) in row.iter().enumerate() {
                if shown.is_some_and(|shown| shown.cells[y * width + x] == *cell) {
                    continue;
                }
                // The cursor moves forward within a row, and to an absolute place in a new one.
                // Writing to a `Vec` cannot fail.
                _ = match cursor {
                    Some(cursor) if cursor == x => Ok(()),
                    Some(cursor) => write!(out, "\x1b[{}C", x - cursor),
                    None => write!(out, "\x1b[{};{}H", y + 1, x + 1),
                };
                pen.write(cell, out);
                cursor = Some(x + 1);
            }
        }
        out.extend(b"\x1b[?2026l");
    }

    /// Returns the screen as lines to print, with colours but no movements of the cursor.
    pub fn to_text(&self) -> String {
        let line = |row: &[CharCell]| {
            let mut pen = Pen::new(self.colours);
            let mut out = Vec::new();
            for cell in row {
                pen.write(cell, &mut out);
            }
            if self.colours != Colours::None {
                out.extend(b"\x1b[0m");
            }
            String::from_utf8(out).expect("letters are written as UTF-8")
        };
        self.cells.chunks(self.size.x as usize).map(line).collect::<Vec<_>>().join("\n")
    }
}

/// Tracks the terminal's current colours, so that a colour is sent only when it changes.
struct Pen {
    colours: Colours,
    foreground: Option<Rgb>,
    background: Option<Rgb>,
}

impl Pen {
    fn new(colours: Colours) -> Self {
        Self { colours, foreground: None, background: None }
    }

    #[inline]
    fn write(&mut self, cell: &CharCell, out: &mut Vec<u8>) {
        // A space shows no foreground.
        if cell.character != ' ' && self.foreground != Some(cell.foreground) {
            self.foreground = Some(cell.foreground);
            self.write_colour(b'3', cell.foreground, out);
        }
        if self.background != Some(cell.background) {
            self.background = Some(cell.background);
            self.write_colour(b'4', cell.background, out);
        }
        out.extend_from_slice(cell.character.encode_utf8(&mut [0; 4]).as_bytes());
    }

    /// Writes the SGR sequence that sets a colour: `ESC[38;..m` for the foreground if `layer` is
    /// `3`, or `ESC[48;..m` for the background if it is `4`. The digits are formatted by hand,
    /// since `write!` would take most of a frame's time.
    #[inline]
    fn write_colour(&self, layer: u8, colour: Rgb, out: &mut Vec<u8>) {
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
        let blank = CharCell { character: ' ', foreground: [0; 3], background: [0; 3] };
        let mut screen =
            Screen { size: UVec2::new(7, 3), colours: Colours::True, cells: vec![blank; 21] };
        let mut emulator = vt100::Parser::new(3.try_into().unwrap(), 7.try_into().unwrap(), 0);
        let mut shown = None;
        for _ in 0..200 {
            for _ in 0..rng.usize(1..9) {
                let [foreground, background] = [(); 2].map(|()| [rng.u8(..), 9, 40 * rng.u8(..2)]);
                screen.cells[rng.usize(..21)] =
                    CharCell { character: ['▀', 'a'][rng.usize(..2)], foreground, background };
            }
            let mut bytes = Vec::new();
            screen.write_changes(shown.as_ref(), &mut bytes);
            shown = Some(screen.clone());
            emulator.process(&bytes);
            for (index, cell) in (0..).zip(&screen.cells).filter(|(_, cell)| **cell != blank) {
                let seen = emulator.screen().cell(index / 7, index % 7).unwrap();
                let colours =
                    [cell.foreground, cell.background].map(|[r, g, b]| vt100::Color::Rgb(r, g, b));
                assert_eq!(
                    (seen.contents(), [seen.fgcolor(), seen.bgcolor()]),
                    (&*cell.character.to_string(), colours)
                );
            }
            bytes.clear();
            screen.write_changes(shown.as_ref(), &mut bytes);
            assert_eq!(bytes, b"");
        }
    }
}
