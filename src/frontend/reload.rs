//! Hot reloading of the level and the shaders, whenever one of their files is saved.

use std::path::PathBuf;

use super::disk::load_shaders;
use super::watcher::Watcher;
use crate::app::App;
use crate::render::gpu::{GpuError, Shaders};

pub struct Reloader {
    level_files: Vec<PathBuf>,
    level_watcher: Option<Watcher>,
    level_error: Option<String>,
    shaders: Option<(PathBuf, Watcher)>,
    shader_error: Option<String>,
}

impl Reloader {
    pub fn new(shader_folder: Option<PathBuf>) -> Self {
        let shaders = shader_folder.and_then(|folder| Some((folder.clone(), watch(&[folder])?)));
        Self {
            level_files: Vec::new(),
            level_watcher: None,
            level_error: None,
            shaders,
            shader_error: None,
        }
    }

    /// Reloads whatever has been saved since the last call. If it is broken, the last good version
    /// stays in play, and the error stays on screen until it is mended.
    pub fn poll(
        &mut self,
        app: &mut App,
        set_shaders: impl FnOnce(Shaders) -> Result<(), GpuError>,
    ) {
        // The first source is the level's own file. If that changed, the error is another level's.
        if self.level_files.first() != app.campaign.sources.first() {
            self.level_error = None;
        }
        if self.level_watcher.as_mut().is_some_and(Watcher::poll) {
            let result = app.campaign.reload();
            self.level_error = report(app, "Level", result.map_err(|error| error.to_string()));
        }
        if self.level_files != app.campaign.sources {
            self.level_files.clone_from(&app.campaign.sources);
            self.level_watcher = watch(&self.level_files);
        }
        if let Some((folder, watcher)) = &mut self.shaders
            && watcher.poll()
        {
            let result = load_shaders(folder).and_then(set_shaders);
            self.shader_error = report(app, "Shaders", result.map_err(|error| error.to_string()));
        }
        app.hud.errors = self.level_error.iter().chain(&self.shader_error).cloned().collect();
    }
}

fn watch(paths: &[PathBuf]) -> Option<Watcher> {
    if paths.is_empty() {
        return None;
    }
    Watcher::new(paths).inspect_err(|error| log::warn!("edits will not reload: {error}")).ok()
}

/// Announces a reload or logs its error, and returns the error to be shown.
fn report(app: &mut App, what: &str, result: Result<(), String>) -> Option<String> {
    match &result {
        Ok(()) => app.hud.say(format!("{what} reloaded")),
        Err(error) => log::error!("{error}"),
    }
    result.err()
}
