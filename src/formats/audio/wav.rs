//! Decodes the PCM and float samples of a WAV file.
//!
//! It is read here, since `hound` loses its way in the files of common editors, after a chunk of
//! odd length.

use std::ops::Range;

use super::AudioError;
use super::decoder::Layout;

const BLOCK_FRAMES: usize = 1024;
const TAG_PCM: u16 = 1;
const TAG_FLOAT: u16 = 3;
/// The true tag is then at the start of the format's GUID.
const TAG_EXTENSIBLE: u16 = 0xfffe;

pub(super) struct Wav<Bytes> {
    file: Bytes,
    /// The bytes of the samples that are still to be decoded.
    rest: Range<usize>,
    frame_bytes: usize,
    sample_bytes: usize,
    decode_sample: fn(&[u8]) -> f32,
}

impl<Bytes: AsRef<[u8]>> Wav<Bytes> {
    pub fn open(file: Bytes) -> Result<(Self, Layout), AudioError> {
        let bytes = file.as_ref();
        let format = &bytes[find_chunk(bytes, *b"fmt ")?];
        let rest = find_chunk(bytes, *b"data")?;
        let u16_at = |offset| field(format, offset).map(u16::from_le_bytes);
        let tag = if u16_at(0)? == TAG_EXTENSIBLE { u16_at(24)? } else { u16_at(0)? };
        let channels = usize::from(u16_at(2)?);
        let rate_hz = u32::from_le_bytes(field(format, 4)?);
        let frame_bytes = usize::from(u16_at(12)?);
        let sample_bytes = usize::from(u16_at(14)?).div_ceil(8);
        let decode_sample: fn(&[u8]) -> f32 = match (tag, sample_bytes) {
            // Only samples of one byte are unsigned.
            (TAG_PCM, 1) => |sample| f32::from(sample[0]) / 128.0 - 1.0,
            (TAG_PCM, 2..=4) => {
                |sample| i32::from_le_bytes(widened(sample)) as f32 / 2_147_483_648.0
            }
            (TAG_FLOAT, 4) => |sample| f32::from_le_bytes(widened(sample)),
            (TAG_FLOAT, 8) => |sample| f64::from_le_bytes(widened(sample)) as f32,
            _ => return Err(AudioError::WavEncoding),
        };
        if channels == 0 || frame_bytes != channels * sample_bytes {
            return Err(AudioError::damaged("the size of a frame does not fit its channels"));
        }
        if !rest.len().is_multiple_of(frame_bytes) {
            return Err(AudioError::CutShort);
        }
        let wav = Self { file, rest, frame_bytes, sample_bytes, decode_sample };
        Ok((wav, Layout { rate_hz, channels }))
    }

    /// Returns the interleaved samples of the next frames. There are none at the end.
    pub fn next_samples(&mut self) -> Vec<f32> {
        let start = self.rest.start;
        self.rest.start = self.rest.end.min(start + BLOCK_FRAMES * self.frame_bytes);
        let block = &self.file.as_ref()[start..self.rest.start];
        block.chunks(self.sample_bytes).map(self.decode_sample).collect()
    }
}

/// Returns where the contents of the first chunk of a name are.
fn find_chunk(file: &[u8], name: [u8; 4]) -> Result<Range<usize>, AudioError> {
    // The chunks follow `RIFF`, the file's length and `WAVE`.
    let mut offset = 12;
    loop {
        let start = offset + 8;
        let length = match u32::from_le_bytes(field(file, offset + 4)?) {
            // A program that writes to a pipe cannot go back to fill in the length.
            u32::MAX => file.len() - start,
            length if length as usize <= file.len() - start => length as usize,
            _ => return Err(AudioError::CutShort),
        };
        if field(file, offset)? == name {
            return Ok(start..start + length);
        }
        offset = start + length.next_multiple_of(2);
    }
}

fn field<const BYTES: usize>(bytes: &[u8], offset: usize) -> Result<[u8; BYTES], AudioError> {
    bytes.get(offset..).and_then(<[u8]>::first_chunk).copied().ok_or(AudioError::CutShort)
}

/// Pads a little-endian number at its low end, so that full scale is the same for every width.
fn widened<const BYTES: usize>(sample: &[u8]) -> [u8; BYTES] {
    let mut wide = [0; BYTES];
    wide[BYTES - sample.len()..].copy_from_slice(sample);
    wide
}
