//! From a frame and panels to characters. A character covers two pixels, one above the other, so
//! pixels are as square as on any screen.

use glam::{IVec2, UVec2};
use strum::{Display, EnumString, VariantArray};
use unicode_width::UnicodeWidthChar;

use super::screen::{Cell, Colours, Screen};
use crate::app::panel::{self, BACKDROP, Panel};
use crate::limits::{FRAME_HEIGHT, FRAME_WIDTH};
use crate::render::survey::{Surface, survey};
use crate::render::{Frame, Plan, Shading, Size};
use crate::world::Rgb;

/// From dark to bright.
const TEXTURE_RAMP: [char; 12] = [' ', '.', ',', ':', ';', '-', '=', '+', '*', '#', '%', '@'];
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
    /// This one, unless it needs colour where there is none.
    pub fn within(self, colours: Colours) -> Self {
        if self == Self::Blocks && colours == Colours::None { Self::Numbers } else { self }
    }

    /// What the frame must be drawn with, where the user has asked for `shading`.
    pub fn shading(self, shading: Shading) -> Shading {
        if self == Self::Depth { Shading::Depth } else { shading }
    }
}

/// The frame behind so many columns and rows.
pub fn frame_size(cells: UVec2) -> Size {
    Size(cells.clamp(UVec2::ONE, UVec2::new(FRAME_WIDTH, FRAME_HEIGHT / 2)) * UVec2::new(1, 2))
}

/// `frame` is what was drawn from `plan`.
pub fn letter(plan: &Plan, frame: &Frame, style: Style, colours: Colours) -> Screen {
    let size = frame.size().0 / UVec2::new(1, 2);
    let width = size.x as usize;
    let surfaces = if style == Style::Numbers { survey(plan) } else { Vec::new() };
    let black = colours.ink([0; 3]);
    let mut cells = Vec::with_capacity(width * size.y as usize);
    for (y, pixels) in frame.pixels().chunks(2 * width).enumerate() {
        let pairs = pixels[..width].iter().zip(&pixels[width..]).enumerate();
        cells.extend(pairs.map(|(x, (&upper, &lower))| {
            let [upper, lower] =
                [upper, lower].map(|it| [it as u8, (it >> 8) as u8, (it >> 16) as u8]);
            let mean: Rgb = std::array::from_fn(|channel| upper[channel].midpoint(lower[channel]));
            let letter = match style {
                Style::Blocks => {
                    let (ink, paper) = (colours.ink(upper), colours.ink(lower));
                    return Cell { letter: if ink == paper { ' ' } else { '▀' }, ink, paper };
                }
                Style::Texture => ramp(&TEXTURE_RAMP, brightened(mean)),
                Style::Depth => ramp(&DEPTH_RAMP, mean),
                Style::Numbers => match surfaces[2 * y * width + x] {
                    Surface::Above => ' ',
                    Surface::Floor => '.',
                    Surface::Corner => '|',
                    Surface::Wall(number) => char::from_digit(number % 36, 36).unwrap_or('#'),
                    Surface::Other => ramp(&TEXTURE_RAMP, brightened(mean)),
                },
            };
            // A letter inks only a part of its cell. Coarse inks make for fewer changes to send.
            let ink =
                if letter == ' ' { black } else { colours.ink(brightened(mean).map(|it| it | 15)) };
            Cell { letter, ink, paper: black }
        }));
    }
    Screen { size, colours, cells }
}

fn ramp(letters: &[char], [red, green, blue]: Rgb) -> char {
    let luma_q10 = usize::from(red) + 2 * usize::from(green) + usize::from(blue);
    letters[(luma_q10 * letters.len()) >> 10]
}

/// Doubles the darkest colours, and leaves white as it is.
fn brightened(colour: Rgb) -> Rgb {
    colour.map(|part| 255 - (u16::from(255 - part).pow(2) / 255) as u8)
}

pub fn write_panel(screen: &mut Screen, panel: &Panel) {
    let lines = panel.lines.iter().filter(|line| !matches!(line.style, panel::Style::Gauge(_)));
    let width = lines.clone().map(|line| line.text.chars().count()).max().unwrap_or(0);
    let size = IVec2::new(width as i32 + 2, lines.clone().count() as i32);
    // Where it is too tall, the selected line stays in view.
    let selected = lines.clone().position(|line| line.style == panel::Style::Selected);
    let skipped = (selected.unwrap_or(0) + 1).saturating_sub(screen.size.y as usize);
    let corner = panel.corner(size, screen.size.as_ivec2(), 0).as_uvec2();
    let rows = screen.cells.chunks_mut(screen.size.x as usize).skip(corner.y as usize);
    for (row, line) in rows.zip(lines.skip(skipped)) {
        let (text, [ink, paper]) = match line.style {
            panel::Style::Selected => (format!(" {:<width$} ", line.text), [BACKDROP, line.colour]),
            panel::Style::Plain => (format!(" {:<width$} ", line.text), [line.colour, BACKDROP]),
            _ => (format!(" {:^width$} ", line.text), [line.colour, BACKDROP]),
        };
        let [ink, paper] = [ink, paper].map(|colour| screen.colours.ink(colour));
        for (cell, letter) in row[corner.x as usize..].iter_mut().zip(text.chars()) {
            // Anything else would be obeyed, or would push the rest of the row aside.
            let is_plain = letter.width() == Some(1) && !letter.is_control();
            *cell = Cell { letter: if is_plain { letter } else { '?' }, ink, paper };
        }
    }
}
