//! What version 0.1.0 promised to keep: its API, its command line and the files that it stored.

mod api;
mod command_line;
mod files;

use std::path::{Path, PathBuf};

use libtest_mimic::Trial;

pub fn trials() -> Vec<Trial> {
    [command_line::trials(), files::trials()].into_iter().flatten().collect()
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}
