//! A level for Python, from a file, a text or an array.

use std::path::Path;

use super::Error;
use crate::formats::{self, Disk, Files, Loaded, Memory, Options};
use crate::world::Level;

/// A level, with what it takes to go on to the levels after it.
#[derive(Clone, Debug)]
pub struct LevelSource {
    /// The level, with the enemies of every difficulty.
    pub level: Level,
    /// What looked wrong in its file.
    pub warnings: Vec<String>,
    /// Whether it was named as a whole game, and not as one level.
    pub is_game: bool,
    pub(super) options: Options,
}

impl LevelSource {
    /// Reads a file in any format, a game, or `builtin:NAME`.
    pub fn load(path: &Path, options: Options) -> Result<Self, Error> {
        Self::read(&Disk, path, options)
    }

    /// Reads a text in any format that needs no other file.
    pub fn parse(text: &str, options: Options) -> Result<Self, Error> {
        let path = Path::new("<text>");
        Self::read(&Memory::default().with(path, text), path, options)
    }

    /// Makes a level of rows of so many numbers: 0 is open, and any other is a wall of that number.
    pub fn from_numbers(width: usize, numbers: &[u32]) -> Result<Self, Error> {
        let level = formats::array::read(width, numbers)?;
        Ok(Self { level, warnings: Vec::new(), is_game: false, options: Options::default() })
    }

    fn read(files: &dyn Files, path: &Path, options: Options) -> Result<Self, Error> {
        let Loaded { level, warnings, .. } = formats::load(files, path, &options)?;
        let warnings = warnings.iter().map(ToString::to_string).collect();
        Ok(Self { level, warnings, is_game: formats::is_game(files, path), options })
    }
}
