//! Turns a frame and the app's panels into characters: coloured half blocks, or ASCII art from a
//! ramp of characters ordered by density.
//!
//! A character is about twice as tall as it is wide, so it covers two pixels, one above the other.
//! That keeps the pixels square.

use glam::{IVec2, UVec2};
use strum::{Display, EnumString, VariantArray};
use unicode_width::UnicodeWidthChar;

use super::screen::{CharCell, Colours, Screen};
use crate::app::panel::{self, BACKDROP, Panel};
use crate::limits::{FRAME_HEIGHT, FRAME_WIDTH};
use crate::render::segmentation::{Label, segment};
use crate::render::{Frame, Plan, Shading, Size};
use crate::world::Rgb;

/// The characters of the `texture` style, from dark to bright.
const TEXTURE_RAMP: [char; 12] = [' ', '.', ',', ':', ';', '-', '=', '+', '*', '#', '%', '@'];
/// The characters of the `depth` style, from far to near.
const DEPTH_RAMP: [char; 8] = [' ', '.', ':', '░', '▒', '▒', '▓', '█'];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Style {
    /// Half blocks, in colour.
    Blocks,
    /// Each wall in its number.
    Numbers,
    /// Letters as dense as the texture is bright.
    Texture,
    /// Shades as dense as the surface is near.
    Depth,
}

impl Style {
    /// Returns this style, or `Numbers` if it needs colour and the terminal has none.
    pub fn within(self, colours: Colours) -> Self {
        if self == Self::Blocks && colours == Colours::None { Self::Numbers } else { self }
    }

    /// The shading that this style needs the frame drawn with, if the user asked for `shading`.
    pub fn shading(self, shading: Shading) -> Shading {
        if self == Self::Depth { Shading::Depth } else { shading }
    }
}

/// The size in pixels of the frame for a terminal of `cells` columns and rows.
pub fn frame_size(cells: UVec2) -> Size {
    Size(cells.clamp(UVec2::ONE, UVec2::new(FRAME_WIDTH, FRAME_HEIGHT / 2)) * UVec2::new(1, 2))
}

/// Turns a frame into characters. `frame` must have been drawn from `plan`.
pub fn to_screen(plan: &Plan, frame: &Frame, style: Style, colours: Colours) -> Screen {
    let size = frame.size().0 / UVec2::new(1, 2);
    let width = size.x as usize;
    let labels = if style == Style::Numbers { segment(plan) } else { Vec::new() };
    let black = colours.encode([0; 3]);
    let mut cells = Vec::with_capacity(width * size.y as usize);
    for (y, pixels) in frame.pixels().chunks(2 * width).enumerate() {
        let pairs = pixels[..width].iter().zip(&pixels[width..]).enumerate();
        cells.extend(pairs.map(|(x, (&upper, &lower))| {
            let [upper, lower] =
                [upper, lower].map(|it| [it as u8, (it >> 8) as u8, (it >> 16) as u8]);
            let mean: Rgb = std::array::from_fn(|channel| upper[channel].midpoint(lower[channel]));
            let character = match style {
                Style::Blocks => {
                    let foreground = colours.encode(upper);
                    let background = colours.encode(lower);
                    return CharCell {
                        character: if foreground == background { ' ' } else { '▀' },
                        foreground,
                        background,
                    };
                }
                Style::Texture => ramp(&TEXTURE_RAMP, brightened(mean)),
                Style::Depth => ramp(&DEPTH_RAMP, mean),
                Style::Numbers => match labels[2 * y * width + x] {
                    Label::Above => ' ',
                    Label::Floor => '.',
                    Label::Corner => '|',
                    Label::Wall(number) => char::from_digit(number % 36, 36).unwrap_or('#'),
                    Label::Other => ramp(&TEXTURE_RAMP, brightened(mean)),
                },
            };
            // A character covers only a part of its cell, so its colour is brightened. It is also
            // cut to four bits a channel, so that fewer cells change from frame to frame.
            let foreground = if character == ' ' {
                black
            } else {
                colours.encode(brightened(mean).map(|it| it | 15))
            };
            CharCell { character, foreground, background: black }
        }));
    }
    Screen { size, colours, cells }
}

/// Picks the character of a ramp for a colour's brightness.
fn ramp(characters: &[char], [red, green, blue]: Rgb) -> char {
    // Luma is approximated as (R + 2G + B) / 4, which is here a fraction of 1024.
    let luma_q10 = usize::from(red) + 2 * usize::from(green) + usize::from(blue);
    characters[(luma_q10 * characters.len()) >> 10]
}

/// Blends a colour with itself in "screen" mode, 1 - (1 - c)². That doubles the darkest colours,
/// and leaves white as it is.
fn brightened(colour: Rgb) -> Rgb {
    colour.map(|part| 255 - (u16::from(255 - part).pow(2) / 255) as u8)
}

/// Writes a panel's lines of text over the screen. Gauges are left out.
pub fn write_panel(screen: &mut Screen, panel: &Panel) {
    let lines = panel.lines.iter().filter(|line| !matches!(line.style, panel::Style::Gauge(_)));
    let width = lines.clone().map(|line| line.text.chars().count()).max().unwrap_or(0);
    let size = IVec2::new(width as i32 + 2, lines.clone().count() as i32);
    // If the panel is taller than the screen, it scrolls so that the selected line stays in view.
    let selected = lines.clone().position(|line| line.style == panel::Style::Selected);
    let skipped = (selected.unwrap_or(0) + 1).saturating_sub(screen.size.y as usize);
    let corner = panel.corner(size, screen.size.as_ivec2(), 0).as_uvec2();
    let rows = screen.cells.chunks_mut(screen.size.x as usize).skip(corner.y as usize);
    for (row, line) in rows.zip(lines.skip(skipped)) {
        let (text, [foreground, background]) = match line.style {
            panel::Style::Selected => (format!(" {:<width$} ", line.text), [BACKDROP, line.colour]),
            panel::Style::Plain => (format!(" {:<width$} ", line.text), [line.colour, BACKDROP]),
            _ => (format!(" {:^width$} ", line.text), [line.colour, BACKDROP]),
        };
        let [foreground, background] =
            [foreground, background].map(|colour| screen.colours.encode(colour));
        for (cell, character) in row[corner.x as usize..].iter_mut().zip(text.chars()) {
            // The terminal would obey a control character, and a wide one would shift the row.
            let is_plain = character.width() == Some(1) && !character.is_control();
            *cell = CharCell {
                character: if is_plain { character } else { '?' },
                foreground,
                background,
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::panel::{Line, TOP_LEFT};

    #[test]
    fn a_panel_gives_each_letter_one_cell() {
        let blank = CharCell { character: '.', foreground: [0; 3], background: [0; 3] };
        let mut screen =
            Screen { size: UVec2::new(10, 2), colours: Colours::None, cells: vec![blank; 20] };
        let lines = [Line::plain("Ключ «α»"), Line::hint("de\u{301}ja\u{300}")];
        write_panel(&mut screen, &Panel::new(TOP_LEFT, lines));
        let written = String::from_iter(screen.cells.iter().map(|cell| cell.character));
        assert_eq!(written, [" Ключ «α» ", "   déjà   "].concat());
    }
}
