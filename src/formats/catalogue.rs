//! Finds the levels among files that were given together, as in a folder that is dropped on the page.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::files::identity_of;
use super::zip::is_hidden;
use super::{
    Error, Files, Loaded, Memory, Options, RecordingFiles, Source, folder_of, is_game, load,
    printable,
};
use crate::world::gameplay::LevelRef;

/// A game, a level, or one of the maps in a file.
#[derive(Clone, Debug)]
pub struct Entry {
    pub level: LevelRef,
    pub label: String,
}

impl Entry {
    pub fn of_file(path: &Path) -> Self {
        let label = printable(&path.to_string_lossy());
        Self { level: LevelRef { path: path.into(), map: None }, label }
    }

    /// Whether this is `level`, however its path is spelt.
    pub fn is(&self, level: &LevelRef) -> bool {
        self.level.map == level.map && identity_of(&self.level.path) == identity_of(&level.path)
    }
}

/// What a file's name says of it. The likeliest level comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Game,
    Level,
    /// A text grid may have any name.
    Unknown,
    /// It may be a map or a texture.
    Picture,
    /// It only accompanies a level.
    Companion,
}

impl Kind {
    fn of(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        match name.rsplit_once('.').unwrap_or((&name, "")) {
            ("game", "toml") | (_, "zip") => Self::Game,
            ("gamemaps" | "maptemp", _) | (_, "toml" | "tmx" | "cub" | "map") => Self::Level,
            ("readme" | "license" | "licence", _)
            | (_, "md" | "xpm" | "tsx" | "pal" | "wav" | "ogg") => Self::Companion,
            _ if image::ImageFormat::from_path(&name).is_ok() => Self::Picture,
            _ => Self::Unknown,
        }
    }
}

/// The levels among some files. It examines one file at a time, so that its caller can show progress.
pub struct Catalogue {
    pub files: Memory,
    pub entries: Vec<Entry>,
    /// The files that are not hidden, with the likeliest level first.
    paths: Vec<PathBuf>,
    examined: usize,
    /// The files that the levels so far have asked for, which are therefore not levels themselves.
    used: HashSet<PathBuf>,
}

impl Catalogue {
    pub fn new(files: Memory) -> Self {
        let is_shown = |path: &&Path| !path.iter().any(|part| is_hidden(&part.to_string_lossy()));
        let mut paths = Vec::from_iter(files.paths().filter(is_shown).map(PathBuf::from));
        paths.sort_by_cached_key(|path| (Kind::of(path), path.clone()));
        Self { files, entries: Vec::new(), paths, examined: 0, used: HashSet::new() }
    }

    /// Examines the next file, and returns false if there was none.
    pub fn examine_next(&mut self) -> bool {
        let Some(path) = self.paths.get(self.examined).cloned() else { return false };
        self.examined += 1;
        let kind = Kind::of(&path);
        if kind == Kind::Companion || (kind >= Kind::Unknown && self.used.contains(&path)) {
            return true;
        }
        let (loaded, asked) = load_recorded(&self.files, &path, None);
        // Of several grids, the reader takes one that stands out as the map, and else needs a number.
        let has_best_grid = loaded.as_ref().is_ok_and(|it| it.format == "text");
        let loaded = loaded.or_else(|_| load(&self.files, &path, &Options::default().with_map(0)));
        self.used.extend(asked.iter().filter_map(|it| self.files.spelling_of(it)));
        let is_level = match (&loaded, kind) {
            // A texture that no level uses has too many colours to be read without a warning.
            (Ok(loaded), Kind::Picture) => loaded.warnings.is_empty() || self.has_only_pictures(),
            (Ok(_), _) => true,
            // A broken level is listed, so that choosing it tells what is wrong.
            (Err(_), _) => kind <= Kind::Level && !self.is_other_toml(&path),
        };
        match loaded {
            Ok(Loaded { maps, .. }) if maps.len() > 1 && !is_game(&self.files, &path) => {
                let file = Entry::of_file(&path).label;
                self.entries.extend(has_best_grid.then(|| Entry::of_file(&path)));
                self.entries.extend(maps.into_iter().map(|(map, name)| Entry {
                    level: LevelRef { path: path.clone(), map: Some(map) },
                    label: format!("{file}, map {map} {}", printable(&name)).trim_end().into(),
                }));
            }
            _ => self.entries.extend(is_level.then(|| Entry::of_file(&path))),
        }
        true
    }

    /// Returns the level to open first. If there is none, opening this file tells why.
    pub fn likeliest(&self) -> Option<LevelRef> {
        let file = || Some(Entry::of_file(self.paths.first()?).level);
        self.entries.first().map(|entry| entry.level.clone()).or_else(file)
    }

    /// Takes in the files of `more` if `level` can use any, such as a texture that it lacked, and
    /// returns whether it did. Files that hold a level of their own are never taken.
    pub fn complete(&mut self, level: &LevelRef, more: &Self) -> bool {
        if !more.has_only_pictures() {
            return false;
        }
        let mut files = self.files.clone();
        let mut placed = HashSet::new();
        let mut place = |files: &mut Memory, path: &Path| {
            let given = more.paths.iter().find(|it| it.file_name() == path.file_name());
            let bytes = given.and_then(|it| more.files.read(it).ok());
            let bytes = bytes.filter(|_| placed.insert(identity_of(path)));
            bytes.map(|bytes| *files = std::mem::take(files).with(path, bytes)).is_some()
        };
        // Wolfenstein's files are found by listing the level's folder, and not asked for by name.
        for name in more.paths.iter().filter_map(|path| path.file_name()) {
            place(&mut files, &folder_of(&level.path).join(name));
        }
        // A reader stops at the first file that it lacks, so each round may ask for another.
        let asked = loop {
            let (_, asked) = load_recorded(&files, &level.path, level.map);
            if asked.iter().filter(|path| place(&mut files, path)).count() == 0 {
                break asked;
            }
        };
        let is_of_use = asked.iter().any(|path| placed.contains(&identity_of(path)));
        if is_of_use {
            self.files = files;
        }
        is_of_use
    }

    /// Returns the name of the file for lack of which `level` cannot be read, if that is why.
    pub fn missing_file(&self, level: &LevelRef) -> Option<String> {
        let (loaded, asked) = load_recorded(&self.files, &level.path, level.map);
        let error = loaded.err()?;
        let missing = asked.iter().filter(|path| self.files.spelling_of(path).is_none());
        let mut names = missing.filter_map(|path| path.file_name()?.to_str());
        names.find(|name| error.message().contains(name)).map(printable)
    }

    fn has_only_pictures(&self) -> bool {
        self.entries.iter().all(|entry| Kind::of(&entry.level.path) == Kind::Picture)
    }

    /// Whether a file is TOML that belongs to some other program, as `Cargo.toml` does.
    fn is_other_toml(&self, path: &Path) -> bool {
        let source = self.files.read(path).ok().and_then(|it| Source::decode(path, it).ok());
        source.is_some_and(|it| {
            Kind::of(path) == Kind::Level && it.has_extension("toml") && !it.text.contains("grid")
        })
    }
}

/// Loads a level, and also returns every path that it asked for.
fn load_recorded(
    files: &Memory,
    path: &Path,
    map: Option<usize>,
) -> (Result<Loaded, Error>, Vec<PathBuf>) {
    let recording = RecordingFiles::new(files);
    let loaded = load(&recording, path, &Options { map, ..Options::default() });
    (loaded, recording.paths(true))
}

#[cfg(test)]
mod tests {
    use super::*;

    const GRID: &str = "###\n#E#\n###";
    const PICTURE: &str = "P1 3 3 1 1 1 1 0 1 1 1 1";
    const ROOM: &str = "version = 1\ngrid = 'AEB'\nlegend = { A = 'art/a.pbm', B = '../b.pbm' }";

    fn catalogue(files: &[(&str, &str)]) -> Catalogue {
        let files = files.iter().fold(Memory::default(), |all, &(path, text)| all.with(path, text));
        let mut catalogue = Catalogue::new(files);
        while catalogue.examine_next() {}
        catalogue
    }

    fn labels(files: &[(&str, &str)]) -> Vec<String> {
        catalogue(files).entries.into_iter().map(|entry| entry.label).collect()
    }

    #[test]
    fn every_level_is_listed_and_nothing_else() {
        let files = [
            ("in/room.toml", ROOM),
            ("in/art/a.pbm", PICTURE),
            ("b.pbm", PICTURE),
            ("maze.pbm", PICTURE),
            ("grid.txt", GRID),
            ("broken.cub", "NO"),
            ("notes.txt", "Remember to add a door."),
            ("README.md", GRID),
            ("Cargo.toml", "[package]"),
            (".git/grid.txt", GRID),
            ("in/._room.toml", ROOM),
        ];
        assert_eq!(labels(&files), ["broken.cub", "in/room.toml", "grid.txt", "maze.pbm"]);
    }

    #[test]
    fn each_map_of_a_file_is_listed() {
        let two = format!("One\n{GRID}\n\nTwo\n{GRID}");
        assert_eq!(labels(&[("two.txt", &two)]), ["two.txt, map 0 One", "two.txt, map 1 Two"]);
        let layers = format!("floor\n{GRID}\n\nwalls\n{GRID}");
        assert_eq!(labels(&[("a", &layers)]), ["a", "a, map 0 floor", "a, map 1 walls"]);
    }

    #[test]
    fn a_game_comes_before_its_levels() {
        let episode = "[[episodes]]\nname = 'E'\nlevels = ['a.toml']\n";
        let game = format!("version = 1\ntitle = 'T'\n{episode}");
        let files = [("a.toml", "version = 1\ngrid = 'E'"), ("game.toml", &game)];
        assert_eq!(labels(&files), ["game.toml", "a.toml"]);
        let reached = LevelRef { path: "levels/../a.toml".into(), map: None };
        assert!(catalogue(&files).entries[1].is(&reached));
    }

    #[test]
    fn files_with_no_level_offer_the_likeliest_for_its_error() {
        let notes = catalogue(&[("README.md", ""), ("notes.txt", "No grid")]);
        assert!(notes.entries.is_empty());
        assert_eq!(notes.likeliest().unwrap().path, Path::new("notes.txt"));
        assert_eq!(catalogue(&[(".hidden", GRID)]).likeliest(), None);
    }

    #[test]
    fn missing_files_are_named_and_can_be_added() {
        let mut room = catalogue(&[("in/room.toml", ROOM)]);
        let level = room.likeliest().unwrap();
        assert_eq!(room.missing_file(&level).as_deref(), Some("a.pbm"));
        assert!(!room.complete(&level, &catalogue(&[("other.pbm", PICTURE)])));
        assert!(!room.complete(&level, &catalogue(&[("a.pbm", PICTURE), ("own.txt", GRID)])));
        assert!(room.complete(&level, &catalogue(&[("a.pbm", PICTURE), ("b.pbm", PICTURE)])));
        assert_eq!(room.missing_file(&level), None);
        load(&room.files, &level.path, &Options::default()).unwrap();
    }
}
