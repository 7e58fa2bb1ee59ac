//! Following the level and the shaders as they are edited.

use std::path::PathBuf;

use super::painter::Painter;
use crate::app::App;
use crate::formats::{self, Disk, Noted};
use crate::frontend::disk::load_shaders;
use crate::frontend::watcher::Watcher;

/// Where a level came from.
pub struct LevelSource {
    pub path: PathBuf,
    pub options: formats::Options,
    /// The files that it was read from.
    pub files: Vec<PathBuf>,
}

pub struct Reloader {
    level: LevelSource,
    level_watcher: Option<Watcher>,
    level_error: Option<String>,
    shaders: Option<(PathBuf, Watcher)>,
    shader_error: Option<String>,
}

impl Reloader {
    pub fn new(level: LevelSource, shader_folder: Option<PathBuf>) -> Self {
        Self {
            level_watcher: watch(&level.files),
            level,
            level_error: None,
            shaders: shader_folder.and_then(|folder| Some((folder.clone(), watch(&[folder])?))),
            shader_error: None,
        }
    }

    /// Takes up what was saved. What is broken leaves the last good version in play.
    pub fn poll(&mut self, app: &mut App, painter: &mut Painter) {
        if self.level_watcher.as_mut().is_some_and(Watcher::poll) {
            let files = Noted::new(&Disk);
            let result = formats::load(&files, &self.level.path, &self.level.options)
                .map_err(|error| error.to_string())
                .and_then(|loaded| {
                    loaded.warnings.iter().for_each(|warning| log::warn!("{warning}"));
                    app.reload(loaded.level).map_err(|error| error.to_string())
                });
            // A picture that the level names but lacks is watched for too.
            let files = files.paths(true);
            if files != self.level.files {
                (self.level_watcher, self.level.files) = (watch(&files), files);
            }
            self.level_error = report(app, "Level", result);
        }
        if let Some((folder, watcher)) = &mut self.shaders
            && watcher.poll()
        {
            let result = load_shaders(folder).and_then(|shaders| painter.set_shaders(shaders));
            self.shader_error = report(app, "Shaders", result.map_err(|error| error.to_string()));
        }
    }

    pub fn errors(&self) -> impl Iterator<Item = String> {
        self.level_error.iter().chain(&self.shader_error).cloned()
    }
}

fn watch(paths: &[PathBuf]) -> Option<Watcher> {
    let complain = |error: &notify::Error| log::warn!("edits will not reload: {error}");
    (!paths.is_empty()).then(|| Watcher::new(paths).inspect_err(complain).ok())?
}

fn report(app: &mut App, what: &str, result: Result<(), String>) -> Option<String> {
    match &result {
        Ok(()) => app.hud.say(format!("{what} reloaded")),
        Err(error) => log::error!("{error}"),
    }
    result.err()
}
