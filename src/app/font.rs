//! Drawing panels of text as overlay quads, from a bitmap font.

use glam::{IVec2, UVec2};

use super::panel::{BACKDROP, Line, Panel, Style};
use crate::formats::art::embedded;
use crate::render::{HudLayer, Picture, Size};
use crate::world::{Atlas, LevelError, Rgb, Texel, Texture, TextureId};

/// Text grows by whole steps, each time that the frame has room for this many more font pixels.
const LAYOUT_SIZE: UVec2 = UVec2::new(400, 240);
/// These are in font pixels.
const GLYPH: IVec2 = IVec2::new(6, 10);
const PADDING: i32 = 4;
const MARGIN: i32 = 4;
const GAUGE_HEIGHT: i32 = 3;

/// The built-in font, within one atlas.
#[derive(Clone, Copy, Debug)]
pub struct Font {
    /// A frame for each printable ASCII character.
    glyphs: TextureId,
    /// An opaque frame, and a nearly opaque one.
    block: TextureId,
}

/// The pixels of the frame across one pixel of the font.
pub fn scale(size: Size) -> i32 {
    (size.0 / LAYOUT_SIZE).min_element().max(1) as i32
}

/// The characters that fit across a panel.
pub fn columns(size: Size) -> usize {
    ((size.width() as i32 / scale(size) - 2 * (MARGIN + PADDING)) / GLYPH.x).max(1) as usize
}

/// The line of a panel, and the column, that lie under a pixel.
pub fn letter_at(panel: &Panel, size: Size, pixel: IVec2) -> Option<(usize, usize)> {
    let (corner, extent) = bounds(panel, size);
    let mut rest = (pixel - corner).div_euclid(IVec2::splat(scale(size))) - PADDING;
    let is_inside = rest.min_element() >= 0 && rest.x < extent.x - 2 * PADDING;
    let line = panel.lines.iter().position(|line| {
        rest.y -= line_size(line).y;
        is_inside && rest.y < 0
    })?;
    Some((line, (rest.x / GLYPH.x) as usize))
}

/// A panel's corner in pixels, and its size in font pixels.
fn bounds(panel: &Panel, size: Size) -> (IVec2, IVec2) {
    let stack = |all: IVec2, line: IVec2| IVec2::new(all.x.max(line.x), all.y + line.y);
    let extent = panel.lines.iter().map(line_size).fold(IVec2::ZERO, stack) + 2 * PADDING;
    // The corner lies on a whole font pixel, so that a `HudLayer` can show it in the same place.
    (panel.corner(extent, size.0.as_ivec2() / scale(size), MARGIN) * scale(size), extent)
}

fn line_size(line: &Line) -> IVec2 {
    let text = IVec2::new(line.text.chars().count() as i32 * GLYPH.x, GLYPH.y + 1);
    match line.style {
        Style::Title => 2 * text,
        Style::Gauge(_) => IVec2::new(0, GAUGE_HEIGHT + 2),
        _ => text,
    }
}

impl Font {
    pub fn install(atlas: &mut Atlas) -> Result<Self, LevelError> {
        let block =
            Texture::from_sheet(2, 1, 2, 1, |x, _| Texel::new([0, 0, 0, 255 - 48 * x as u8], 0));
        Ok(Self { glyphs: atlas.add(embedded("font"))?, block: atlas.add(block?)? })
    }

    /// A rectangle of one colour.
    pub fn block(&self, corner: IVec2, size: IVec2, colour: Rgb) -> Picture {
        Picture { fill: Some(colour), ..Picture::new(corner, size.as_uvec2(), self.block) }
    }

    /// A dark rectangle that the scene shows through a little.
    pub fn backdrop(&self, corner: IVec2, size: IVec2) -> Picture {
        Picture { frame: 1, ..self.block(corner, size, BACKDROP) }
    }

    /// Draws panels on a layer of their own, as [`Self::draw`] would in a frame of this size.
    pub fn layer(&self, panels: &[Panel], size: Size, atlas: &Atlas) -> HudLayer {
        let zoom = scale(size) as u32;
        let mut pictures = Vec::new();
        for panel in panels {
            self.draw(panel, Size(size.0 / zoom), &mut pictures);
        }
        HudLayer::new(size, zoom, &pictures, atlas)
    }

    pub fn draw(&self, panel: &Panel, size: Size, pictures: &mut Vec<Picture>) {
        let scale = scale(size);
        let (corner, extent) = bounds(panel, size);
        pictures.push(self.backdrop(corner, extent * scale));
        let mut pen = corner + PADDING * scale;
        let width = extent.x - 2 * PADDING;
        for line in &panel.lines {
            let own = line_size(line);
            let bar =
                |width, height, colour| self.block(pen, IVec2::new(width, height) * scale, colour);
            let (indent, zoom, colour) = match line.style {
                Style::Plain => (0, 1, line.colour),
                Style::Centred => ((width - own.x) / 2, 1, line.colour),
                Style::Title => ((width - own.x) / 2, 2, line.colour),
                Style::Selected => {
                    pictures.push(bar(width, own.y, line.colour));
                    (0, 1, BACKDROP)
                }
                Style::Gauge(fraction) => {
                    let full = (fraction * f64::from(width)).ceil() as i32;
                    pictures.push(bar(width, GAUGE_HEIGHT, line.colour.map(|part| part / 4)));
                    pictures.push(bar(full, GAUGE_HEIGHT, line.colour));
                    (0, 1, line.colour)
                }
            };
            let glyph = GLYPH * zoom * scale;
            for (column, letter) in (0..).zip(line.text.chars()).filter(|&(_, it)| it != ' ') {
                let shown = if letter.is_ascii_graphic() { letter } else { '?' };
                let corner = pen + IVec2::new(indent * scale + column * glyph.x, scale);
                pictures.push(Picture {
                    frame: u32::from(shown) - u32::from(' '),
                    fill: Some(colour),
                    ..Picture::new(corner, glyph.as_uvec2(), self.glyphs)
                });
            }
            pen.y += own.y * scale;
        }
    }
}
