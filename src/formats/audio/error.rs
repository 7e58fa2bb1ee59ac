//! Why a file cannot be played, and what its author can do about it.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// Its message names no file, since the reader that was given the file's path adds that.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum AudioError {
    #[error("this is {0}, which gridcast does not play; convert it to WAV or Ogg Vorbis")]
    OtherFormat(&'static str),
    #[error("this is not a WAV or Ogg Vorbis file; convert it to one of those")]
    UnknownFormat,
    #[error("this WAV file is compressed or in a rare encoding; export it as PCM or as float")]
    WavEncoding,
    #[error("this Ogg file holds more than one stream; export its audio alone")]
    SeveralStreams,
    #[error("the file ends before its audio does; copy or export it again")]
    CutShort,
    #[error("the file is damaged ({0}); export it again")]
    Damaged(String),
    #[error("the file holds no samples; export it again")]
    Empty,
    #[error(
        "the sample rate is {rate_hz} Hz; resample it to between {} and {} Hz",
        allowed_hz.start(),
        allowed_hz.end()
    )]
    Rate { rate_hz: u32, allowed_hz: RangeInclusive<u32> },
    #[error("the audio is longer than the limit of {most_seconds} seconds; shorten it")]
    TooLong { most_seconds: u32 },
}

impl AudioError {
    pub(super) fn damaged(cause: impl Display) -> Self {
        Self::Damaged(cause.to_string())
    }
}
