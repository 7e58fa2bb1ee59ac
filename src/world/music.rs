//! Music as data: a file or a score, which is turned into samples only as it is played.

use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Music {
    File(MusicFile),
    Builtin(Piece),
}

/// A built-in piece, whose score is in `assets/music`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Piece {
    Vigil,
    Ascent,
    Depths,
    Onslaught,
}

/// A WAV or Ogg Vorbis file. A clone shares its bytes, and two are equal if their bytes are.
#[derive(Clone, PartialEq, Eq)]
pub struct MusicFile(Arc<Vec<u8>>);

impl MusicFile {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self(Arc::new(bytes))
    }
}

impl AsRef<[u8]> for MusicFile {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for MusicFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "MusicFile({} bytes)", self.0.len())
    }
}
