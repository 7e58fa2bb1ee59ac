//! Drawing panels of text as overlay quads, from a bitmap font.

use std::sync::LazyLock;

use glam::{IVec2, UVec2};

use super::panel::{BACKDROP, Icon, Line, Panel, Room, Style};
use crate::formats::art::embedded;
use crate::render::{HudLayer, Picture, Size};
use crate::world::{Atlas, LevelError, Rgb, Texel, Texture, TextureId};

/// Text grows by whole steps, each time that the frame has room for this many more font pixels.
const LAYOUT_SIZE: UVec2 = UVec2::new(360, 195);
/// A frame that is taller than it is wide, as an upright phone's is, goes by this instead.
const UPRIGHT_LAYOUT_SIZE: UVec2 = UVec2::new(190, 300);
/// These are in font pixels.
const GLYPH: IVec2 = IVec2::new(6, 10);
const LINE_HEIGHT: i32 = GLYPH.y + 1;
const ICON_GAP: i32 = 4;
const PADDING: i32 = 4;
const MARGIN: i32 = 4;
const GAUGE_HEIGHT: i32 = 3;

/// The letter of each frame of the texture `font-extended`, in the order of their codes.
static EXTENDED_LETTERS: LazyLock<Vec<char>> =
    LazyLock::new(|| include_str!("../../assets/art/font-extended.txt").chars().collect());

/// The built-in font, within one atlas.
#[derive(Clone, Copy, Debug)]
pub struct Font {
    /// A frame for each printable ASCII character.
    ascii: TextureId,
    /// A frame for each of the other letters. They are a row taller, which is room for an accent.
    extended: TextureId,
    /// An opaque frame, and a nearly opaque one.
    block: TextureId,
}

/// The pixels of the frame across one pixel of the font.
pub fn scale(size: Size) -> i32 {
    let layout = if size.height() > size.width() { UPRIGHT_LAYOUT_SIZE } else { LAYOUT_SIZE };
    (size.0 / layout).min_element().max(1) as i32
}

/// The room for a panel in a frame.
pub fn room(size: Size) -> Room {
    let inside = size.0.as_ivec2() / scale(size) - 2 * (MARGIN + PADDING);
    let fitting = (inside / GLYPH.with_y(LINE_HEIGHT)).max(IVec2::ONE);
    Room { columns: fitting.x as usize, lines: fitting.y as usize }
}

/// The line of a panel, and the column, that lie under a pixel.
pub fn letter_at(panel: &Panel, size: Size, pixel: IVec2) -> Option<(usize, usize)> {
    let (corner, extent) = bounds(panel, size.0.as_ivec2() / scale(size));
    let mut rest = pixel.div_euclid(IVec2::splat(scale(size))) - corner - PADDING;
    let is_inside = rest.min_element() >= 0 && rest.x < extent.x - 2 * PADDING;
    let line = panel.lines.iter().position(|line| {
        rest.y -= line_size(line).y;
        is_inside && rest.y < 0
    })?;
    Some((line, (rest.x / GLYPH.x) as usize))
}

/// A panel's corner and its size in a frame, all in font pixels.
fn bounds(panel: &Panel, frame: IVec2) -> (IVec2, IVec2) {
    let stack = |all: IVec2, line: IVec2| IVec2::new(all.x.max(line.x), all.y + line.y);
    let extent = panel.lines.iter().map(line_size).fold(IVec2::ZERO, stack) + 2 * PADDING;
    (panel.corner(extent, frame, MARGIN), extent)
}

fn line_size(line: &Line) -> IVec2 {
    let text = text_size(line);
    let icon_height = line.icon.map_or(0, |icon| icon.size.y + 1);
    let least_height = (line.height * f64::from(LINE_HEIGHT)) as i32;
    IVec2::new(icon_width(line) + text.x, text.y.max(icon_height).max(least_height))
}

fn text_size(line: &Line) -> IVec2 {
    let text = IVec2::new(line.text.chars().count() as i32 * GLYPH.x, LINE_HEIGHT);
    match line.style {
        Style::Title => 2 * text,
        Style::Gauge(_) => IVec2::new(0, GAUGE_HEIGHT + 2),
        _ => text,
    }
}

fn icon_width(line: &Line) -> i32 {
    line.icon.map_or(0, |icon| icon.size.x + if line.text.is_empty() { 0 } else { ICON_GAP })
}

impl Font {
    pub fn install(atlas: &mut Atlas) -> Result<Self, LevelError> {
        let block =
            Texture::from_sheet(2, 1, 2, 1, |x, _| Texel::new([0, 0, 0, 255 - 48 * x as u8], 0));
        Ok(Self {
            ascii: atlas.add(embedded("font"))?,
            extended: atlas.add(embedded("font-extended"))?,
            block: atlas.add(block?)?,
        })
    }

    /// A letter in the cell at `corner`, with `dot_px` pixels across each of the font's. One that
    /// the font lacks is a question mark.
    fn letter(&self, letter: char, corner: IVec2, dot_px: i32) -> Picture {
        let ascii = |letter| (self.ascii, u32::from(letter) - u32::from(' '), IVec2::ZERO);
        let (texture, frame, headroom) = match EXTENDED_LETTERS.binary_search(&letter) {
            Ok(frame) => (self.extended, frame as u32, IVec2::Y),
            Err(_) => ascii(if letter.is_ascii_graphic() { letter } else { '?' }),
        };
        let size = (GLYPH + headroom) * dot_px;
        Picture { frame, ..Picture::new(corner - headroom * dot_px, size.as_uvec2(), texture) }
    }

    /// A rectangle of one colour.
    pub fn block(&self, corner: IVec2, size: IVec2, colour: Rgb) -> Picture {
        Picture { fill: Some(colour), ..Picture::new(corner, size.as_uvec2(), self.block) }
    }

    /// A dark rectangle that the scene shows through a little.
    pub fn backdrop(&self, corner: IVec2, size: IVec2) -> Picture {
        Picture { frame: 1, ..self.block(corner, size, BACKDROP) }
    }

    /// Draws panels on a layer of their own, as [`Self::draw`] would in a frame of this size. The
    /// layer has a texel for each pixel of the font.
    pub fn layer(&self, panels: &[Panel], size: Size, atlas: &Atlas) -> HudLayer {
        let zoom = scale(size) as u32;
        let mut pictures = Vec::new();
        for panel in panels {
            self.draw_scaled(panel, size.0.as_ivec2() / zoom as i32, 1, &mut pictures);
        }
        HudLayer::new(size, zoom, &pictures, atlas)
    }

    pub fn draw(&self, panel: &Panel, size: Size, pictures: &mut Vec<Picture>) {
        self.draw_scaled(panel, size.0.as_ivec2() / scale(size), scale(size), pictures);
    }

    /// `frame` is the size of the frame in font pixels, each of which is `scale` pixels across.
    fn draw_scaled(&self, panel: &Panel, frame: IVec2, scale: i32, pictures: &mut Vec<Picture>) {
        let (corner, extent) = bounds(panel, frame);
        let corner = corner * scale;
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
            let at =
                |across, height| pen + IVec2::new(indent + across, (own.y - height) / 2) * scale;
            pictures.extend(line.icon.map(|Icon { texture, size }| {
                Picture::new(at(0, size.y), (size * scale).as_uvec2(), texture)
            }));
            let (first, dot_px) = (at(icon_width(line), text_size(line).y), zoom * scale);
            for (column, letter) in (0..).zip(line.text.chars()).filter(|&(_, it)| it != ' ') {
                let corner = first + IVec2::new(column * GLYPH.x * dot_px, scale);
                pictures
                    .push(Picture { fill: Some(colour), ..self.letter(letter, corner, dot_px) });
            }
            pen.y += own.y * scale;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::panel::{TEXT, TOP_LEFT};
    use crate::world::texture::pack_rgb;

    /// Draws a line, and returns the rows of its cells with `#` for ink.
    fn drawn(text: &str) -> Vec<String> {
        let mut atlas = Atlas::default();
        let font = Font::install(&mut atlas).unwrap();
        let line = Line::plain(text);
        let extent = line_size(&line);
        let layer = font.layer(&[Panel::new(TOP_LEFT, [line])], Size(LAYOUT_SIZE), &atlas);
        let inset = (MARGIN + PADDING) as usize;
        let rows =
            layer.texels().chunks(LAYOUT_SIZE.x as usize).skip(inset).take(extent.y as usize);
        let dot = |&texel: &u32| if texel == pack_rgb(TEXT) { '#' } else { '.' };
        rows.map(|row| row[inset..][..extent.x as usize].iter().map(dot).collect()).collect()
    }

    #[test]
    fn accented_letters_stand_on_the_line_of_ascii() {
        let expected = [
            ".........#..............",
            "........#...............",
            "#####........#.#........",
            "#.....#####.............",
            "#.....#......##....####.",
            "####..####....#...#.....",
            "#.....#.......#...#.....",
            "#.....#.......#...#.....",
            "#####.#####..###...####.",
            ".....................#..",
            "...................##...",
        ];
        assert_eq!(drawn("EÉïç"), expected);
    }

    #[test]
    fn only_letters_that_the_font_lacks_are_question_marks() {
        let ranges = ['®'..='ſ', 'Ș'..='ț', 'Α'..='Ρ', 'Σ'..='ώ', 'Ѐ'..='џ'];
        let mut atlas = Atlas::default();
        let font = Font::install(&mut atlas).unwrap();
        for letter in ranges.into_iter().flatten().chain("ΆΈΉΊΌΎΏΐҐґʼ¡«‘’“”„–—…€№".chars())
        {
            let picture = font.letter(letter, IVec2::ZERO, 1);
            assert_eq!(picture.texture, font.extended, "{letter}");
            assert!(picture.check(&atlas).is_ok(), "{letter}");
        }
        assert_eq!(drawn("字\u{1b}\u{7f}"), drawn("???"));
    }

    #[test]
    fn letters_that_look_alike_are_drawn_alike() {
        assert_eq!(drawn("ΚΑΤΑ сорт"), drawn("KATA copт"));
        assert_eq!(drawn("ёї"), drawn("ëï"));
    }

    #[test]
    fn decomposed_text_is_drawn_as_composed_text_is() {
        assert_eq!(drawn("e\u{301}te\u{301} и\u{306} ι\u{308}\u{301}"), drawn("été й ΐ"));
    }
}
