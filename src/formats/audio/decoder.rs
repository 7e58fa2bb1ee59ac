//! Recognises a file's format, and decodes it to blocks of stereo frames, within limits.

use std::ops::RangeInclusive;

use super::AudioError;
use super::vorbis::Vorbis;
use super::wav::Wav;

/// Formats that an author is likely to try: the name of each, and where it has which signature.
const OTHER_FORMATS: [(&str, usize, &[u8]); 9] = [
    ("MP3", 0, b"ID3"),
    ("FLAC", 0, b"fLaC"),
    ("MIDI", 0, b"MThd"),
    ("RF64", 0, b"RF64"),
    ("MP4 or AAC", 4, b"ftyp"),
    ("AIFF", 8, b"AIF"),
    // An Ogg file's first packet follows a page header of 28 bytes.
    ("Opus", 28, b"OpusHead"),
    ("FLAC", 28, b"\x7fFLAC"),
    ("Theora video", 28, b"\x80theora"),
];

/// The left and the right sample of one moment, each from -1 to 1.
pub(super) type Frame = [f32; 2];

/// How a file's samples are laid out. Neither figure is zero.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub rate_hz: u32,
    pub channels: usize,
}

enum Codec<Bytes: AsRef<[u8]>> {
    Wav(Wav<Bytes>),
    Vorbis(Box<Vorbis<Bytes>>),
}

pub(super) struct Decoder<Bytes: AsRef<[u8]>> {
    codec: Codec<Bytes>,
    layout: Layout,
    most_seconds: u32,
    frames_decoded: u64,
}

impl<Bytes: AsRef<[u8]>> Decoder<Bytes> {
    pub fn open(
        file: Bytes,
        allowed_hz: RangeInclusive<u32>,
        most_seconds: u32,
    ) -> Result<Self, AudioError> {
        let bytes = file.as_ref();
        let has = |offset: usize, signature: &[u8]| {
            bytes.get(offset..).is_some_and(|rest| rest.starts_with(signature))
        };
        let (codec, layout) = if has(0, b"RIFF") && has(8, b"WAVE") {
            Wav::open(file).map(|(wav, layout)| (Codec::Wav(wav), layout))?
        } else if let Some((name, ..)) = OTHER_FORMATS.iter().find(|it| has(it.1, it.2)) {
            return Err(AudioError::OtherFormat(name));
        } else if has(0, b"OggS") {
            Vorbis::open(file).map(|(vorbis, layout)| (Codec::Vorbis(Box::new(vorbis)), layout))?
        } else if let [0xff, 0xe2 | 0xe3 | 0xf2 | 0xf3 | 0xfa | 0xfb, ..] = bytes {
            // Without a tag, an MP3 file starts with the header of a frame of layer III.
            return Err(AudioError::OtherFormat("MP3"));
        } else {
            return Err(AudioError::UnknownFormat);
        };
        if !allowed_hz.contains(&layout.rate_hz) {
            return Err(AudioError::Rate { rate_hz: layout.rate_hz, allowed_hz });
        }
        Ok(Self { codec, layout, most_seconds, frames_decoded: 0 })
    }

    pub fn rate_hz(&self) -> u32 {
        self.layout.rate_hz
    }

    /// Returns the next frames, of which there is at least one, or `None` at the end. A file
    /// without any is an error.
    pub fn next_block(&mut self) -> Result<Option<Vec<Frame>>, AudioError> {
        let samples = match &mut self.codec {
            Codec::Wav(wav) => wav.next_samples(),
            Codec::Vorbis(vorbis) => vorbis.next_samples()?,
        };
        if samples.is_empty() {
            return if self.frames_decoded == 0 { Err(AudioError::Empty) } else { Ok(None) };
        }
        if !samples.iter().all(|sample| sample.is_finite()) {
            return Err(AudioError::damaged("a sample is not a finite number"));
        }
        let frames: Vec<Frame> = samples.chunks(self.layout.channels).map(to_stereo).collect();
        self.frames_decoded += frames.len() as u64;
        // What is decoded is counted, since the length that a header states may be untrue.
        if self.frames_decoded > u64::from(self.most_seconds) * u64::from(self.rate_hz()) {
            return Err(AudioError::TooLong { most_seconds: self.most_seconds });
        }
        Ok(Some(frames))
    }
}

/// Keeps a stereo frame as it is. Of any other, both sides get the mean of its channels.
fn to_stereo(channels: &[f32]) -> Frame {
    let frame = match *channels {
        [left, right] => [left, right],
        _ => [channels.iter().sum::<f32>() / channels.len() as f32; 2],
    };
    frame.map(|sample| sample.clamp(-1.0, 1.0))
}
