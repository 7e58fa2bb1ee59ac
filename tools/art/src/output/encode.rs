//! PNG and JPEG encoding.

use jpeg_encoder::{ChromaSubsamplingMethod, QuantizationTableType, SamplingFactor};
use png::{BitDepth, ColorType, Encoder, EncodingError};

use super::palette::{Rgba, quantise};
use crate::math::terrace;
use crate::picture::{Picture, Pixel};

/// Glow maps are rounded to this many steps, which compress far better than 255.
const GLOW_STEPS: f32 = 15.0;
/// A JPEG's quantisation step for a block's mean. Eight would be one level of a channel.
const FIRST_JPEG_STEP: usize = 5;

/// Encodes the picture as an indexed PNG.
pub fn indexed(picture: &Picture, max_colors: usize) -> Result<Vec<u8>, EncodingError> {
    let pixels: Vec<Rgba> = picture.pixels.iter().map(to_rgba).collect();
    let (palette, indices) = quantise(&pixels, max_colors);
    encode(picture, &indices, |encoder| {
        encoder.set_color(ColorType::Indexed);
        encoder.set_palette(palette.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<_>>());
        // The palette is sorted by alpha, so its opaque tail needs no entries.
        let alphas = palette.iter().map(|color| color[3]);
        let alphas: Vec<u8> = alphas.take_while(|&alpha| alpha < u8::MAX).collect();
        if !alphas.is_empty() {
            encoder.set_trns(alphas);
        }
    })
}

/// Encodes an opaque picture as a JPEG. Its quantisation step grows by `coarseness` with each
/// frequency across or down a block, and by one more for chroma.
pub fn jpeg(picture: &Picture, coarseness: usize) -> Result<Vec<u8>, jpeg_encoder::EncodingError> {
    // The usual tables break a gradient into blocks, so these are finer in the lowest frequencies.
    let table = |growth: usize| {
        let step = |index: usize| (FIRST_JPEG_STEP + (index % 8 + index / 8) * growth) as u16;
        QuantizationTableType::Custom(Box::new(std::array::from_fn(step)))
    };
    let channels = |pixel: &Pixel| pixel.color.to_array().map(to_byte);
    let samples: Vec<u8> = picture.pixels.iter().flat_map(channels).collect();
    let mut bytes = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut bytes, 100);
    encoder.set_quantization_tables(table(coarseness), table(coarseness + 1));
    encoder.set_sampling_factor(SamplingFactor::R_4_2_0);
    encoder.set_chroma_subsampling_method(ChromaSubsamplingMethod::Average);
    encoder.set_optimized_huffman_tables(true);
    let [width, height] = [picture.width, picture.height].map(|side| side as u16);
    encoder.encode(&samples, width, height, jpeg_encoder::ColorType::Rgb)?;
    Ok(bytes)
}

/// Encodes the picture's glow as a greyscale PNG, unless nothing glows.
pub fn glow(picture: &Picture) -> Result<Option<Vec<u8>>, EncodingError> {
    let level = |pixel: &Pixel| match to_byte(pixel.alpha) {
        u8::MAX => to_byte(terrace(pixel.glow, GLOW_STEPS)),
        _ => 0,
    };
    let levels: Vec<u8> = picture.pixels.iter().map(level).collect();
    if levels.iter().all(|&level| level == 0) {
        return Ok(None);
    }
    encode(picture, &levels, |encoder| encoder.set_color(ColorType::Grayscale)).map(Some)
}

/// Packs a PNG as tightly as it will go, with the same pixels. The art is half of the page's download.
pub fn recompress(png: &[u8]) -> Result<Vec<u8>, oxipng::PngError> {
    let options = oxipng::Options {
        // Each file keeps the kind of pixel that was chosen for it above.
        color_type_reduction: false,
        deflater: oxipng::Deflater::Zopfli(oxipng::ZopfliOptions::default()),
        ..oxipng::Options::from_preset(2)
    };
    oxipng::optimize_from_memory(png, &options)
}

fn encode(
    picture: &Picture,
    samples: &[u8],
    describe: impl FnOnce(&mut Encoder<&mut Vec<u8>>),
) -> Result<Vec<u8>, EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, picture.width as u32, picture.height as u32);
    encoder.set_depth(BitDepth::Eight);
    describe(&mut encoder);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(samples)?;
    writer.finish()?;
    Ok(bytes)
}

fn to_rgba(pixel: &Pixel) -> Rgba {
    match to_byte(pixel.alpha) {
        0 => [0; 4],
        _ => pixel.color.extend(pixel.alpha).to_array().map(to_byte),
    }
}

fn to_byte(unit: f32) -> u8 {
    (unit.clamp(0.0, 1.0) * 255.0).round() as u8
}
