//! Writes properties as TOML for the readers of gridcast's own format, and leads their errors back
//! to the properties.
//!
//! Each property gets a line of its own in a transcript, and the lines of all transcripts are
//! listed with their places. A transcript is named for the index of its first line in that list. So
//! any error tells its place, even one that a reader makes long after it was handed the value.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::fmt::Display;
use std::path::PathBuf;

use toml::de::DeTable;

use super::properties::{Literal, Place, Properties};
use crate::formats::document::{self, TomlTable, Value};
use crate::formats::native::VERSION;
use crate::formats::source::Source;
use crate::formats::{Error, Files, folder_of, read_bytes};
use crate::limits;

/// The start of a transcript's name, which no file's can have.
const PREFIX: char = '\0';
/// The key of the table that the properties are written in.
const TABLE: &str = "properties";

pub struct Transcriber<'a> {
    files: &'a dyn Files,
    map: &'a Source<'a>,
    /// The files that places refer to.
    paths: Vec<PathBuf>,
    /// Outside a game, a map may have been made for another program, whose properties have some of
    /// the same names. There a mistake in one is only a warning.
    is_in_game: bool,
    /// Where each line comes from. One with no place is about the map as a whole.
    lines: RefCell<Vec<Option<Place>>>,
    bytes: Cell<u64>,
    warnings: RefCell<Vec<Error>>,
    /// The place and the cause of each warning, since many cells may share one property.
    warned: RefCell<HashSet<(Option<Place>, String)>>,
}

/// Properties as a TOML file.
pub struct Transcript {
    path: PathBuf,
    text: String,
}

impl Transcript {
    pub fn source(&self) -> Source<'_> {
        Source { path: &self.path, text: self.text.clone() }
    }

    /// Returns the table of the properties, given the parsed [source](Self::source).
    pub fn value<'a>(source: &'a Source, entries: &'a DeTable) -> Result<Value<'a>, Error> {
        TomlTable::root(source, entries, &["version", TABLE], ("level", VERSION))?.require(TABLE)
    }
}

impl<'a> Transcriber<'a> {
    pub fn new(
        files: &'a dyn Files,
        map: &'a Source,
        paths: Vec<PathBuf>,
        is_in_game: bool,
    ) -> Self {
        let (lines, bytes, warnings, warned) = Default::default();
        Self { files, map, paths, is_in_game, lines, bytes, warnings, warned }
    }

    /// Hands `read` the properties as a table. An error that is about none of them in particular
    /// points at their `owner`, or else at the first of them.
    pub fn read<T>(
        &self,
        properties: Properties,
        owner: Option<Place>,
        read: impl FnOnce(Value) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Transcript { path, text } = self.write(&properties, owner)?;
        let source = Source { path: &path, text };
        let entries = document::parse(&source)?;
        read(Transcript::value(&source, &entries)?)
    }

    pub fn write(
        &self,
        properties: &Properties,
        owner: Option<Place>,
    ) -> Result<Transcript, Error> {
        let owner = owner.or_else(|| properties.iter().find_map(|(_, it)| it.place));
        let path = self.next_path();
        let mut lines = self.lines.borrow_mut();
        let mut text = format!("version = {VERSION}\n[{TABLE}]\n");
        lines.extend([owner; 2]);
        for (key, property) in properties.iter() {
            let assignment = self.assignment(key, &property.value) + "\n";
            lines.extend(assignment.lines().map(|_| property.place.or(owner)));
            text += &assignment;
        }
        // A tile's properties are written again for each object that inherits them.
        self.bytes.set(self.bytes.get() + text.len() as u64);
        if self.bytes.get() > limits::FILE_BYTES {
            let limit_mib = limits::FILE_BYTES >> 20;
            let cause =
                format!("its properties add up to over {limit_mib} MiB, which is the limit");
            return Err(Error::in_file(self.map.path, cause));
        }
        Ok(Transcript { path, text })
    }

    /// The name of the next transcript. It lies beside the map, so that paths are relative to that.
    fn next_path(&self) -> PathBuf {
        folder_of(self.map.path).join(format!("{PREFIX}{}", self.lines.borrow().len()))
    }

    fn assignment(&self, key: &str, value: &Literal) -> String {
        let words = Vec::from_iter(key.split('.').map(|it| toml_edit::Key::new(it).to_string()));
        format!("{} = {}", words.join("."), self.spell(value))
    }

    fn spell(&self, value: &Literal) -> String {
        let string = |text: &str| toml_edit::Value::from(text).to_string();
        match value {
            Literal::Boolean(value) => value.to_string(),
            Literal::Text(text) => string(text),
            Literal::Toml(text) => text.to_string(),
            Literal::File(file, path) => {
                let folder = folder_of(&self.paths[*file]);
                let from_map = folder.strip_prefix(folder_of(self.map.path)).unwrap_or(folder);
                string(&from_map.join(&**path).to_string_lossy())
            }
            Literal::Object(id) => string(&format!("object {id}")),
            Literal::Tile(tile) => string(&format!("tile {}", tile.id)),
            Literal::List(items) => {
                format!("[{}]", Vec::from_iter(items.iter().map(|it| self.spell(it))).join(", "))
            }
            Literal::Table(table) => {
                let entries = table.iter().map(|(key, it)| self.assignment(key, &it.value));
                format!("{{ {} }}", Vec::from_iter(entries).join(", "))
            }
        }
    }

    /// Calls `read`. Outside a game, a property that it refuses gets a warning, and it is called
    /// again without that.
    pub fn leniently<T>(
        &self,
        mut properties: Properties,
        mut read: impl FnMut(Properties) -> Result<T, Error>,
    ) -> Result<T, Error> {
        loop {
            let error = match read(properties.clone()) {
                Err(error) if !self.is_in_game => error,
                result => return result,
            };
            let place = self.place_of(&error).flatten();
            if place.is_none() || properties.iter().all(|(_, it)| it.place != place) {
                return Err(error);
            }
            properties.retain(|_, it| it.place != place);
            self.warn(self.error(place, format!("{}; it is ignored", error.message())));
        }
    }

    /// Passes an error on in a game, and otherwise makes it a warning.
    pub fn tolerate(&self, error: Error) -> Result<(), Error> {
        if self.is_in_game {
            return Err(error);
        }
        self.warn(error);
        Ok(())
    }

    /// Makes an error as a reader would. It costs no search for its line until it is restored.
    pub fn error(&self, place: Option<Place>, cause: impl Display) -> Error {
        let error = Error::in_file(&self.next_path(), cause).in_line(1, "", "");
        self.lines.borrow_mut().push(place);
        error
    }

    pub fn warn(&self, warning: Error) {
        let key = (self.place_of(&warning).flatten(), warning.message().to_owned());
        if !self.is_full() && self.warned.borrow_mut().insert(key) {
            self.warnings.borrow_mut().push(warning);
        }
    }

    pub fn is_full(&self) -> bool {
        self.warnings.borrow().len() >= limits::WARNINGS
    }

    pub fn warnings(&self) -> impl Iterator<Item = Error> {
        self.warnings.take().into_iter().map(|warning| self.restore(warning))
    }

    /// Returns where the line of an error comes from, if that line is a transcript's.
    fn place_of(&self, error: &Error) -> Option<Option<Place>> {
        let name = error.path().file_name()?.to_str()?;
        let first: usize = name.strip_prefix(PREFIX)?.parse().ok()?;
        let (line, _) = error.line_and_column()?;
        self.lines.borrow().get(first.checked_add(line - 1)?).copied()
    }

    /// Moves an error in a transcript to the element that it is about.
    pub fn restore(&self, error: Error) -> Error {
        let cause = error.message();
        match self.place_of(&error) {
            None => error,
            Some(None) => Error::in_file(self.map.path, cause),
            Some(Some(Place { file: 0, offset })) => self.map.error(offset, cause),
            // Tilesets and templates are read again, which spares keeping them all in memory.
            Some(Some(Place { file, offset })) => {
                let path = &self.paths[file];
                let source = read_bytes(self.files, path).and_then(|it| Source::decode(path, it));
                source.map_or_else(|_| Error::in_file(path, cause), |it| it.error(offset, cause))
            }
        }
    }
}
