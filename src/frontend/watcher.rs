//! Noticing that files were saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

/// An editor may save in several steps, so wait until it has been quiet for this long.
const SETTLE: Duration = Duration::from_millis(120);

pub struct Watcher {
    _watcher: RecommendedWatcher,
    events: Receiver<notify::Result<notify::Event>>,
    /// Files, and folders whose every file counts.
    paths: Vec<PathBuf>,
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

    /// True once for each burst of changes.
    pub fn poll(&mut self) -> bool {
        for event in self.events.try_iter().flatten().filter(|event| !event.kind.is_access()) {
            if event.paths.iter().any(|path| self.paths.iter().any(|it| path.starts_with(it))) {
                self.changed_at = Some(Instant::now());
            }
        }
        self.changed_at.take_if(|at| at.elapsed() >= SETTLE).is_some()
    }
}

/// The path as events will name it, whether or not the file exists yet.
fn resolve(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().or_else(|| {
        Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?))
    })
}
