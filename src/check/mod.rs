//! Checks a game or a level: follows every level that it leads to, and collects their faults.

mod level;
#[cfg(test)]
mod tests;

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};

use level::Role;

use crate::formats::audio::check_music;
use crate::formats::game::{Manifest, manifest_at};
use crate::formats::locate::locate;
use crate::formats::native::{self, audit};
use crate::formats::zip::LevelFiles;
use crate::formats::{
    self, Error, Files, Loaded, Options, Source, builtin, identity_of, read_bytes,
};
use crate::limits;
use crate::world::gameplay::LevelRef;

#[derive(Debug, Default)]
pub struct Report {
    pub levels: usize,
    /// What spoils the game or stops it from loading.
    pub faults: Vec<Error>,
    /// What only looks wrong.
    pub warnings: Vec<Error>,
    /// Whether some part cannot be loaded at all.
    pub is_broken: bool,
}

impl Report {
    /// Adds a fault, unless one has been found in the same words and place.
    fn fault(&mut self, fault: Error) {
        let is_same = |it: &Error| it.to_string() == fault.to_string();
        self.warnings.retain(|warning| !is_same(warning));
        if !self.faults.iter().any(is_same) {
            self.faults.push(fault);
        }
    }

    fn error(&mut self, error: Error) {
        self.is_broken = true;
        self.fault(error);
    }

    fn warn(&mut self, warning: Error) {
        if warning.spoils_play {
            self.fault(warning);
        } else if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

/// Checks what `path` names. Without a choice of map in `options`, that is all of a game's episodes,
/// or all of Wolfenstein 3D's maps. An error means that there is nothing to check.
pub fn check(files: &dyn Files, path: &Path, options: &Options) -> Result<Report, Error> {
    let mut checker = Checker {
        files,
        options,
        report: Report::default(),
        queue: VecDeque::new(),
        known: HashSet::new(),
        listed: HashSet::new(),
    };
    checker.start(path)?;
    while let Some((level, is_first)) = checker.queue.pop_front() {
        checker.check_level(&level, is_first);
    }
    let mut report = checker.report;
    report.faults.sort_by_key(|fault| (fault.path().to_owned(), fault.line_and_column()));
    Ok(report)
}

struct Checker<'a> {
    files: &'a dyn Files,
    options: &'a Options,
    report: Report,
    /// The levels to check, each with whether a game starts in it.
    queue: VecDeque<(LevelRef, bool)>,
    /// The identity and the map of each level that has been queued.
    known: HashSet<(PathBuf, usize)>,
    /// The identities of the levels that the game's episodes list.
    listed: HashSet<PathBuf>,
}

impl Checker<'_> {
    fn start(&mut self, path: &Path) -> Result<(), Error> {
        let first = LevelRef { path: path.into(), map: self.options.map };
        if builtin::name_in(path).is_some() {
            formats::load(self.files, path, self.options)?;
            self.enqueue(first, true);
            return Ok(());
        }
        let files = LevelFiles::new(self.files, path, self.options)?;
        let checked = match manifest_at(&files, path) {
            Some(manifest) => {
                Manifest::open(&files, &manifest, |game| self.check_game(&files, game, true))
            }
            None => {
                if files.list(path).is_err() {
                    read_bytes(&files, path)?;
                }
                self.enqueue(first, true);
                Manifest::around(&files, path, |game| self.check_game(&files, game, false))
            }
        };
        checked.unwrap_or_else(|error| self.report.error(error));
        Ok(())
    }

    /// Checks a game's own file. With `is_whole`, it queues the levels of its episodes too.
    fn check_game(
        &mut self,
        files: &dyn Files,
        game: &Manifest,
        is_whole: bool,
    ) -> Result<(), Error> {
        let (errors, warnings) = audit::shared_entries(files, game);
        errors.into_iter().for_each(|error| self.report.error(error));
        warnings.into_iter().for_each(|warning| self.report.warn(warning));
        for (number, episode) in game.episodes.list.iter().enumerate() {
            let is_chosen = is_whole && self.options.map.is_none_or(|map| map == number);
            for (index, (path, value)) in episode.levels.iter().enumerate() {
                self.listed.insert(identity_of(path));
                match files.read(path) {
                    Err(cause) => self.report.error(value.unusable(cause)),
                    Ok(_) if is_chosen => {
                        self.enqueue(LevelRef { path: path.clone(), map: None }, index == 0)
                    }
                    Ok(_) => {}
                }
            }
        }
        match self.options.map.filter(|&map| is_whole && map >= game.episodes.list.len()) {
            Some(map) => {
                Err(game.episodes.list[0].levels[0].1.error(format!("there is no episode {map}")))
            }
            None => Ok(()),
        }
    }

    fn enqueue(&mut self, level: LevelRef, is_first: bool) {
        let key = (identity_of(&level.path), level.map.unwrap_or(0));
        if self.known.len() < limits::GAME_LEVELS && self.known.insert(key) {
            self.queue.push_back((level, is_first));
        }
    }

    fn check_level(&mut self, link: &LevelRef, is_first: bool) {
        let options = Options { map: link.map, difficulty: None, ..self.options.clone() };
        let name = builtin::name_in(&link.path);
        let path = name.map_or(link.path.clone(), builtin::file_of);
        let files = match LevelFiles::new(
            if name.is_some() { &builtin::Embedded } else { self.files },
            &path,
            &options,
        ) {
            Ok(files) => files,
            Err(error) => return self.report.error(error),
        };
        let source = read_bytes(&files, &path).and_then(|bytes| Source::decode(&path, bytes));
        match formats::load(self.files, &link.path, &options) {
            Ok(loaded) => self.check_loaded(&files, &path, loaded, is_first),
            // A link to a level that does not exist has been reported where it is written.
            Err(_) if !is_first && files.read(&path).is_err() && !self.report.faults.is_empty() => {
                self.report.is_broken = true;
            }
            Err(error) => {
                self.report.levels += 1;
                self.report.error(error);
                let source = source.ok().filter(native::recognises);
                let missing = source.map(|source| audit::missing_files(&files, &source));
                missing.into_iter().flatten().for_each(|error| self.report.error(error));
            }
        }
    }

    fn check_loaded(&mut self, files: &dyn Files, path: &Path, loaded: Loaded, is_first: bool) {
        let Loaded { level, warnings, maps, .. } = loaded;
        self.report.levels += 1;
        warnings.into_iter().for_each(|warning| self.report.warn(warning));
        let role = Role { is_first, is_listed: self.listed.contains(&identity_of(path)) };
        // The maps of one file have no lines to tell them apart by.
        let prefix = if maps.is_empty() { String::new() } else { format!("in {}, ", level.name) };
        for (subject, cause) in level::faults(&level, role) {
            self.report.fault(locate(files, path, subject, &format!("{prefix}{cause}")));
        }
        if let Some(Err(cause)) = level.gameplay.music.as_ref().map(check_music) {
            self.report.error(Error::in_file(path, format!("its music cannot be played: {cause}")));
        }
        for link in level.gameplay.next.into_iter().chain(level.gameplay.secret) {
            self.enqueue(link, false);
        }
        for (map, _) in maps.into_iter().filter(|_| is_first && self.options.map.is_none()) {
            self.enqueue(LevelRef { path: path.into(), map: Some(map) }, false);
        }
    }
}
