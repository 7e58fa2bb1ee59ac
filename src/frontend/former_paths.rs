//! Finds the paths by which a level has been played before: other spellings, and places that it has
//! moved from.
//!
//! The name of a save holds only a hash of the path that its campaign began at. But the save holds
//! the path of its own level, which is at or near that one, so a few guesses recover it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::app::saves::prefix;
use crate::formats::{Disk, Files, game, is_builtin};
use crate::game::moving::without_manifest;
use crate::game::save::Save;
use crate::game::start::StartParameters;

/// Returns the other paths under which `saves_folder` has saves of the campaign that begins with
/// `first`.
pub fn find(saves_folder: &Path, first: &StartParameters) -> Vec<PathBuf> {
    let present = &first.level.path;
    if is_builtin(present) {
        return Vec::new();
    }
    let mut campaigns: BTreeMap<PathBuf, Vec<Save>> = BTreeMap::new();
    for file in Disk.list(saves_folder).unwrap_or_default() {
        if let Some((path, save)) = read_with_first_path(&file, first) {
            campaigns.entry(path).or_default().push(save);
        }
    }
    campaigns.remove(present);
    campaigns.retain(|path, saves| is_same_file(path, present) || has_moved(path, saves, first));
    campaigns.into_keys().collect()
}

/// Reads a save, and recovers the path that its campaign began at.
fn read_with_first_path(file: &Path, first: &StartParameters) -> Option<(PathBuf, Save)> {
    let name = file.file_name()?.to_str().filter(|name| name.ends_with(".save"))?;
    let save = Save::from_bytes(file, &Disk.read(file).ok()?).ok()?;
    let own_name = first.level.path.file_name().unwrap_or_default();
    let guesses = |it: &Path| [it.into(), it.join(own_name), it.join(game::FILE_NAME)];
    let path = save.parameters.level.path.ancestors().flat_map(guesses).find(|guess| {
        guess.is_absolute() && name.starts_with(&prefix(guess, save.parameters.explore))
    })?;
    (save.parameters.explore == first.explore).then_some((path, save))
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    let resolved = |path| without_manifest(path).canonicalize().ok();
    resolved(one).is_some_and(|it| Some(it) == resolved(other))
}

/// Whether a campaign has gone from `old`, and one of its saves fits the level at the new place. A
/// copy whose original is still there is another campaign.
fn has_moved(old: &Path, saves: &[Save], first: &StartParameters) -> bool {
    // Trying a save reads a whole level, so only likely ones are tried. A folder may have been renamed.
    let old_root = without_manifest(old);
    let new_root = without_manifest(&first.level.path);
    let is_likely = old_root.file_name() == new_root.file_name()
        || (new_root.is_dir() && old_root.extension().is_none());
    let fits = |save: &Save| {
        let mut save = save.rewound();
        save.parameters.follow_move(old, first);
        save.resume(&Disk, old).is_ok()
    };
    is_likely && !old.exists() && saves.iter().any(fits)
}
