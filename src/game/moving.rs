//! Following a campaign's levels to another path, for the saves and demos that name the old one.

use std::path::{Path, PathBuf};

use super::start::StartParameters;
use crate::formats::{game, is_builtin};

/// Returns the folder of a `game.toml`, which opens the same game, and any other path as it is.
pub fn without_manifest(path: &Path) -> &Path {
    let is_manifest = path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(game::FILE_NAME));
    path.parent().filter(|_| is_manifest).unwrap_or(path)
}

/// Returns where a file is, now that the campaign that began at `old_first` begins at `new_first`.
/// Whatever was within the old path, beside it or below that is taken to have moved with it.
pub fn moved(path: &Path, old_first: &Path, new_first: &Path) -> PathBuf {
    let old = without_manifest(old_first);
    let new = without_manifest(new_first);
    if path == old_first || path == old {
        new_first.into()
    } else if is_builtin(path) {
        path.into()
    } else if let Ok(within) = path.strip_prefix(old) {
        new.join(within)
    } else if let Ok(beside) = path.strip_prefix(old.with_file_name("")) {
        new.with_file_name(beside)
    } else {
        path.into()
    }
}

impl StartParameters {
    /// Updates the paths of a campaign that began at `old_first`, and now begins with `first`.
    pub fn follow_move(&mut self, old_first: &Path, first: &Self) {
        self.relocate(|path| moved(path, old_first, &first.level.path));
        // A palette may have stayed behind, so one that is named anew is the better guess.
        if first.palette.is_some() {
            self.palette.clone_from(&first.palette);
        }
    }
}
