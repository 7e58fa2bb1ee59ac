//! Music as data: the bytes of its file, which are decoded only as they are played.

use std::fmt;
use std::sync::Arc;

/// A WAV or Ogg Vorbis file. A clone shares its bytes, and two are equal if their bytes are.
#[derive(Clone, PartialEq, Eq)]
pub struct Music(Arc<Vec<u8>>);

impl Music {
    pub fn new(file: Vec<u8>) -> Self {
        Self(Arc::new(file))
    }
}

impl AsRef<[u8]> for Music {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for Music {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Music({} bytes)", self.0.len())
    }
}
