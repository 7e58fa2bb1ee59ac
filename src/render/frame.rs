//! Finished pictures and their sizes.

use std::fmt;
use std::str::FromStr;

use bytemuck::{Pod, Zeroable};
use glam::UVec2;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use crate::limits::{FRAME_HEIGHT, FRAME_WIDTH};
use crate::world::Rgb;

/// The size of a frame in pixels, from 1x1 to 7680x4320.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size(pub(crate) UVec2);

/// A size that is malformed or past the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a size is WIDTHxHEIGHT, from 1x1 to {FRAME_WIDTH}x{FRAME_HEIGHT}")]
#[non_exhaustive]
pub struct SizeError;

impl Size {
    /// Checks a size against the limits.
    pub fn new(width: u32, height: u32) -> Result<Self, SizeError> {
        let fits = (1..=FRAME_WIDTH).contains(&width) && (1..=FRAME_HEIGHT).contains(&height);
        if fits { Ok(Self(UVec2::new(width, height))) } else { Err(SizeError) }
    }

    /// The nearest size within the limits that has about the same proportions.
    pub fn fitting(width: f64, height: f64) -> Self {
        let limit = UVec2::new(FRAME_WIDTH, FRAME_HEIGHT);
        let wanted = glam::DVec2::new(width, height);
        let shrink = (limit.as_dvec2() / wanted).min_element().min(1.0);
        Self((wanted * shrink).round().as_uvec2().clamp(UVec2::ONE, limit))
    }

    /// Pixels across.
    pub fn width(self) -> u32 {
        self.0.x
    }

    /// Pixels down.
    pub fn height(self) -> u32 {
        self.0.y
    }

    /// Pixels in all.
    pub fn pixels(self) -> usize {
        self.0.element_product() as usize
    }
}

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Self, SizeError> {
        let (width, height) = text.split_once(['x', 'X', '×']).ok_or(SizeError)?;
        let side = |digits: &str| digits.trim().parse().map_err(|_| SizeError);
        Self::new(side(width)?, side(height)?)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&format!("{}x{}", self.0.x, self.0.y))
    }
}

/// The corner and the size of a picture that is as large as fits in the middle of `room`.
pub(crate) fn letterbox(picture: UVec2, room: UVec2) -> (UVec2, UVec2) {
    let scale = (room.as_dvec2() / picture.as_dvec2()).min_element();
    let size = (picture.as_dvec2() * scale).round().as_uvec2().clamp(UVec2::ONE, room);
    ((room - size) / 2, size)
}

/// Along one axis of a picture that is stretched to `shown_px`, returns the pixel that lies under
/// the centre of the shown pixel `at`.
#[cfg(feature = "cli")]
pub(crate) fn nearest(at: u32, shown_px: u32, picture_px: u32) -> usize {
    ((2 * at + 1) * picture_px / (2 * shown_px)) as usize
}

/// A finished picture.
#[derive(Clone)]
pub struct Frame {
    size: Size,
    lines: Vec<CacheLine>,
}

/// Keeps the stores of whole registers from straddling two lines of the cache.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u32; 16]);

impl Frame {
    /// Its size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Row by row from the top. Red is the low byte of a pixel, and the high byte is 255.
    pub fn pixels(&self) -> &[u32] {
        &bytemuck::cast_slice(&self.lines)[..self.size.pixels()]
    }

    /// The same pixels, to draw on.
    pub fn pixels_mut(&mut self) -> &mut [u32] {
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..self.size.pixels()]
    }

    /// The colour of one pixel.
    ///
    /// # Panics
    /// If it is outside the frame.
    pub fn colour(&self, x: u32, y: u32) -> Rgb {
        let width = self.size.width() as usize;
        let [red, green, blue, _] =
            self.pixels()[y as usize * width..][..width][x as usize].to_le_bytes();
        [red, green, blue]
    }

    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut png = Vec::new();
        let rgba = bytemuck::cast_slice(self.pixels());
        PngEncoder::new(&mut png)
            .write_image(rgba, self.size.width(), self.size.height(), ExtendedColorType::Rgba8)
            .expect("a frame has a valid size, and memory takes any write");
        png
    }

    /// Takes a size, and hands out its pixels with whatever they held.
    pub(crate) fn resize(&mut self, size: Size) -> &mut [u32] {
        self.size = size;
        self.lines.resize(size.pixels().div_ceil(16), CacheLine::zeroed());
        self.pixels_mut()
    }
}

/// One black pixel, until a backend draws into it.
impl Default for Frame {
    fn default() -> Self {
        Self { size: Size(UVec2::ONE), lines: vec![CacheLine([0xff00_0000; 16])] }
    }
}

impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && self.pixels() == other.pixels()
    }
}

impl Eq for Frame {}

impl fmt::Debug for Frame {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Frame({})", self.size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_parse_within_the_limits() {
        assert_eq!("7680x4320".parse(), Size::new(7680, 4320));
        assert_eq!("3 X 1".parse::<Size>().map(Size::pixels), Ok(3));
        for text in ["0x5", "7681x1", "1x4321", "640", "-1x5", "1e3x5", "99999999999x1"] {
            assert_eq!(text.parse::<Size>(), Err(SizeError), "{text}");
        }
    }

    #[test]
    fn a_window_past_the_limits_keeps_its_proportions() {
        assert_eq!(Size::fitting(15360.0, 2160.0).to_string(), "7680x1080");
        assert_eq!(Size::fitting(0.0, 0.2).to_string(), "1x1");
    }
}
