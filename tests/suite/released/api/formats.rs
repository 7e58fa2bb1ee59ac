//! The released items of `gridcast::formats`.

use std::error::Error;
use std::fmt::Debug;
use std::fmt::Display;
use std::io;
use std::path::Path;
use std::path::PathBuf;

use gridcast::formats;
use gridcast::world;

use super::AutoTraits;

fn builtin_texture(name: &str) -> Option<world::Texture> {
    formats::builtin_texture(name)
}

fn builtin_names() -> Vec<&'static str> {
    formats::builtin_names()
}

assert_impl!(formats::Error: Clone, Debug, PartialEq, Eq, Display, Error, AutoTraits);

fn error_path(this: &formats::Error) -> &Path {
    formats::Error::path(this)
}

fn error_line_and_column(this: &formats::Error) -> Option<(usize, usize)> {
    formats::Error::line_and_column(this)
}

fn error_message(this: &formats::Error) -> &str {
    formats::Error::message(this)
}

assert_impl!(formats::Disk: Clone, Copy, Debug, Default, formats::Files, AutoTraits);
const _: formats::Disk = formats::Disk;

/// Another crate can implement `Files` with `read` alone.
struct ReadOnly;

impl formats::Files for ReadOnly {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Ok(Vec::new())
    }
}

fn files_list(this: &dyn formats::Files, folder: &Path) -> io::Result<Vec<PathBuf>> {
    this.list(folder)
}

assert_impl!(formats::Memory: Clone, Debug, Default, formats::Files, AutoTraits);

fn memory_with(
    this: formats::Memory,
    path: impl Into<PathBuf>,
    bytes: impl Into<Vec<u8>>,
) -> formats::Memory {
    formats::Memory::with(this, path, bytes)
}

assert_impl!(formats::Written: Clone, Debug, AutoTraits);

fn written_fields(this: formats::Written) {
    let _: String = this.text;
    let _: Vec<(String, Vec<u8>)> = this.pictures;
}

fn write(level: &world::Level, folder: &str) -> formats::Written {
    formats::write(level, folder)
}

assert_impl!(formats::Options: Clone, Debug, Default, AutoTraits);

fn options_fields(this: formats::Options) {
    let _: Option<usize> = this.map;
    let _: Option<PathBuf> = this.palette;
    let _: Option<world::Difficulty> = this.difficulty;
}

assert_impl!(formats::Loaded: Clone, Debug, AutoTraits);

fn loaded_fields(this: formats::Loaded) {
    let _: world::Level = this.level;
    let _: &'static str = this.format;
    let _: Vec<formats::Error> = this.warnings;
    let _: Vec<PathBuf> = this.sources;
    let _: Vec<(usize, String)> = this.maps;
}

fn load(
    files: &dyn formats::Files,
    path: &Path,
    options: &formats::Options,
) -> Result<formats::Loaded, formats::Error> {
    formats::load(files, path, options)
}
