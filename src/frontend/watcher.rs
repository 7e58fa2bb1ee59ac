//! Watches files for changes through `notify`, and debounces the events of one save into one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

/// An editor may save in several steps, so a change is reported after this long without another.
const DEBOUNCE: Duration = Duration::from_millis(120);

pub struct Watcher {
    _watcher: RecommendedWatcher,
    events: Receiver<notify::Result<notify::Event>>,
    /// The watched files and folders. A change to any file in such a folder counts.
    paths: Vec<PathBuf>,
    /// The time of the latest change that has not been reported yet.
    changed_at: Option<Instant>,
}

impl Watcher {
    /// Watches the folders that hold `paths`, since many editors replace a file to save it.
    pub fn new(paths: &[PathBuf]) -> notify::Result<Self> {
        let paths: Vec<PathBuf> = paths.iter().filter_map(|path| resolve(path)).collect();
        let (sender, events) = channel();
        let mut watcher = notify::recommended_watcher(sender)?;
        let folders = paths
            .iter()
            .filter_map(|path| if path.is_dir() { Some(&**path) } else { path.parent() });
        for folder in folders.collect::<BTreeSet<_>>() {
            watcher.watch(folder, RecursiveMode::NonRecursive)?;
        }
        Ok(Self { _watcher: watcher, events, paths, changed_at: None })
    }

    /// Returns true once for each burst of changes, when the burst is over.
    pub fn poll(&mut self) -> bool {
        for event in self.events.try_iter().flatten().filter(|event| !event.kind.is_access()) {
            if event.paths.iter().any(|path| self.paths.iter().any(|it| path.starts_with(it))) {
                self.changed_at = Some(Instant::now());
            }
        }
        self.changed_at.take_if(|at| at.elapsed() >= DEBOUNCE).is_some()
    }
}

/// Returns the canonical path, by which events will name a file, even if it does not exist yet.
fn resolve(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().or_else(|| {
        Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?))
    })
}
