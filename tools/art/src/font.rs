//! The bitmap font, whose glyphs are drawn in `font.txt`.

use crate::color::Color;
use crate::picture::{Picture, Pixel, Pose};

/// ASCII 32 to 126.
pub const GLYPH_COUNT: usize = 95;

const DRAWING: &str = include_str!("font.txt");
const CELL_WIDTH: usize = 6;
const CELL_HEIGHT: usize = 10;
const GLYPHS_PER_BAND: usize = 16;

/// The glyph for ASCII `32 + pose.frame`. The top row of each band of the drawing holds
/// its labels, and becomes the leading between lines of text.
pub fn glyph(pose: Pose) -> Picture {
    let top = pose.frame / GLYPHS_PER_BAND * CELL_HEIGHT;
    let left = pose.frame % GLYPHS_PER_BAND * CELL_WIDTH;
    let rows: Vec<&str> = DRAWING.lines().skip(top).take(CELL_HEIGHT).collect();
    Picture::from_fn(CELL_WIDTH, CELL_HEIGHT, |p| {
        let (x, y) = (p.x as usize, p.y as usize);
        if y > 0 && rows[y].as_bytes().get(left + x) == Some(&b'#') {
            Pixel::opaque(Color::ONE)
        } else {
            Pixel::default()
        }
    })
}
