//! The preview of a save: its level's name, its date and a small picture, for the menu to show.
//!
//! It is a file of its own beside the save, so that the formats of saves and demos hold only the
//! game. A preview that is missing, damaged or of another save is simply not shown.

use glam::UVec2;
use serde::{Deserialize, Serialize};

use crate::render::Frame;
use crate::world::{Rgb, Texel, Texture};

/// The size of the picture, in pixels.
pub const PICTURE_SIZE: UVec2 = UVec2::new(72, 40);
/// The first line of the file, which gives its format version.
const SIGNATURE: &[u8] = b"gridcast preview 1\n";

/// Its fields, in this order, are the bytes of stored files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Preview {
    /// Milliseconds since 1970.
    pub saved_at_ms: u64,
    pub level_name: String,
    /// Row by row from the top.
    pixels: Vec<Rgb>,
}

impl Preview {
    /// `frame` has the size [`PICTURE_SIZE`].
    pub fn new(saved_at_ms: u64, level_name: &str, frame: &Frame) -> Self {
        let rows =
            (0..PICTURE_SIZE.y).map(|y| (0..PICTURE_SIZE.x).map(move |x| frame.colour(x, y)));
        Self { saved_at_ms, level_name: level_name.into(), pixels: rows.flatten().collect() }
    }

    pub fn picture(&self) -> Texture {
        let texel_at = |x, y| Texel::opaque(self.pixels[(y * PICTURE_SIZE.x + x) as usize]);
        Texture::from_fn(PICTURE_SIZE.x, PICTURE_SIZE.y, texel_at).expect("the picture is small")
    }

    /// Returns the file that goes beside a save of these bytes.
    pub fn to_bytes(&self, save: &[u8]) -> Vec<u8> {
        let contents = postcard::to_allocvec(&(crc32fast::hash(save), self));
        [SIGNATURE, &contents.expect("numbers and strings can be encoded")].concat()
    }

    pub fn from_bytes(bytes: &[u8], save: &[u8]) -> Option<Self> {
        let (checksum, mut preview): (u32, Self) =
            postcard::from_bytes(bytes.strip_prefix(SIGNATURE)?).ok()?;
        preview.level_name = crate::formats::printable(&preview.level_name);
        let is_whole = preview.pixels.len() == PICTURE_SIZE.element_product() as usize;
        (is_whole && checksum == crc32fast::hash(save)).then_some(preview)
    }
}
