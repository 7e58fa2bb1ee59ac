//! Text, as pictures of the 2D layer.

use glam::{IVec2, UVec2};

use crate::formats::builtin_texture;
use crate::render::Picture;
use crate::world::{Atlas, LevelError, Rgb, Texel, Texture, TextureId};

/// Font pixels between a panel's edge and its text.
const PADDING: u32 = 4;

/// The built-in font, within one level's atlas.
#[derive(Clone, Copy, Debug)]
pub struct Font {
    /// A frame for each printable ASCII character.
    glyphs: TextureId,
    glyph_size: UVec2,
    backdrop: TextureId,
}

impl Font {
    pub fn install(atlas: &mut Atlas) -> Result<Self, LevelError> {
        let glyphs = builtin_texture("font").expect("the font is embedded");
        Ok(Self {
            glyph_size: UVec2::new(glyphs.width(), glyphs.height()),
            glyphs: atlas.add(glyphs)?,
            backdrop: atlas.add(Texture::plain(Texel::new([10, 12, 22, 208], 0)))?,
        })
    }

    /// The characters that fit across a panel that is `width` font pixels wide.
    pub fn columns_in(&self, width: u32) -> usize {
        (width.saturating_sub(2 * PADDING) / self.glyph_size.x).max(1) as usize
    }

    /// Lines of text on a dark panel. `place` is given the panel's size and returns its corner.
    pub fn panel(
        &self,
        lines: &[String],
        colour: Rgb,
        scale: u32,
        place: impl FnOnce(IVec2) -> IVec2,
    ) -> Vec<Picture> {
        let columns = lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
        let pitch = self.glyph_size + UVec2::Y;
        let size = (UVec2::new(columns as u32, lines.len() as u32) * pitch + 2 * PADDING) * scale;
        let corner = place(size.as_ivec2());
        let mut pictures =
            vec![Picture { corner, size, texture: self.backdrop, frame: 0, fill: None }];
        for (row, line) in (0..).zip(lines) {
            for (column, letter) in (0..).zip(line.chars()).filter(|&(_, letter)| letter != ' ') {
                let shown = if letter.is_ascii_graphic() { letter } else { '?' };
                pictures.push(Picture {
                    corner: corner
                        + ((UVec2::new(column, row) * pitch + PADDING) * scale).as_ivec2(),
                    size: self.glyph_size * scale,
                    texture: self.glyphs,
                    frame: u32::from(shown) - u32::from(' '),
                    fill: Some(colour),
                });
            }
        }
        pictures
    }
}
