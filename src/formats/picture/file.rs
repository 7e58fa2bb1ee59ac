//! Tells a picture file's format, reads its size and decodes it.

use std::io::Cursor;
use std::path::Path;

use glam::UVec2;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::{Layout, PictureError, jpeg};
use crate::limits;

/// The bytes of a file that should be a picture.
#[derive(Clone, Copy)]
pub struct PictureFile<'a> {
    bytes: &'a [u8],
    /// Its format, if that is one that can be read.
    pub format: Option<ImageFormat>,
    /// Whether it is turned as its EXIF orientation says.
    is_turned: bool,
}

/// A file with no name, whose signature tells its format.
impl<'a> From<&'a [u8]> for PictureFile<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
        // Cameras write these two. Released levels show a PNG as it is stored, whatever it says.
        let is_turned = matches!(format, Some(ImageFormat::Jpeg | ImageFormat::WebP));
        Self { bytes, format, is_turned }
    }
}

impl<'a> PictureFile<'a> {
    /// The signature tells the format, whatever the name says. Only TGA has none.
    pub fn new(path: &Path, bytes: &'a [u8]) -> Self {
        let file = Self::from(bytes);
        let by_name = ImageFormat::from_path(path).ok().filter(|&it| it == ImageFormat::Tga);
        Self { format: file.format.or(by_name), ..file }
    }

    /// Ignores the EXIF orientation.
    pub fn unturned(self) -> Self {
        Self { is_turned: false, ..self }
    }

    /// Reads the size of a picture that is no larger than a map may be.
    pub fn map_size(self) -> Result<UVec2, PictureError> {
        let size @ UVec2 { x: width, y: height } = self.size()?;
        if size.min_element() == 0 || size.max_element() > limits::MAP_SIDE {
            return Err(PictureError::MapSize { width, height });
        }
        Ok(size)
    }

    /// Decodes a picture that is no larger than a map may be.
    pub fn decode_map(self) -> Result<DynamicImage, PictureError> {
        self.map_size()?;
        self.decode(Layout::SINGLE)
    }

    /// Reads the size of a sprite sheet that is small enough to be decoded.
    pub(super) fn sheet_size(self, layout: Layout) -> Result<UVec2, PictureError> {
        let size @ UVec2 { x: width, y: height } = self.size()?;
        if (size / layout.pictures()).max_element() > limits::PICTURE_SIDE
            || size.as_u64vec2().element_product() > limits::PICTURE_PIXELS
        {
            return Err(PictureError::Large { width, height });
        }
        Ok(size)
    }

    /// Decodes a sprite sheet at the depth of its file. Of an animation, it gives the first frame.
    pub fn decode(self, layout: Layout) -> Result<DynamicImage, PictureError> {
        self.sheet_size(layout)?;
        if self.format == Some(ImageFormat::Jpeg) && !jpeg::is_whole(self.bytes) {
            return Err(PictureError::Truncated);
        }
        let (decoder, orientation) = self.open()?;
        let mut picture = DynamicImage::from_decoder(decoder)?;
        picture.apply_orientation(orientation);
        Ok(picture)
    }

    /// Reads from the header the size that the picture has once it is turned.
    fn size(self) -> Result<UVec2, PictureError> {
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        let (decoder, orientation) = self.open()?;
        let (width, height) = decoder.dimensions();
        Ok(match orientation {
            Rotate90 | Rotate90FlipH | Rotate270 | Rotate270FlipH => UVec2::new(height, width),
            _ => UVec2::new(width, height),
        })
    }

    fn open(self) -> Result<(impl ImageDecoder, Orientation), PictureError> {
        let format = self.format.ok_or(PictureError::Format)?;
        let mut decoder =
            ImageReader::with_format(Cursor::new(self.bytes), format).into_decoder()?;
        let orientation =
            if self.is_turned { decoder.orientation()? } else { Orientation::NoTransforms };
        Ok((decoder, orientation))
    }
}
