//! Loads the sounds and the music that a level and its game name.

use strum::VariantNames;

use super::textures::is_file;
use crate::formats::audio::{decode_sound, read_music};
use crate::formats::document::{TomlTable, Value, suggestion};
use crate::formats::error::quoted;
use crate::formats::game::Manifest;
use crate::formats::{Error, Files};
use crate::limits;
use crate::world::LevelError;
use crate::world::music::{Music, Piece};
use crate::world::sound::{Cue, Sound};
use crate::world::table::{Id, Table};

/// Collects a level's sounds. Each name is loaded once.
pub(in crate::formats) struct Sounds<'a> {
    files: &'a dyn Files,
    /// The level's `[sounds]`, and then its game's. An entry is loaded only when it is needed.
    entries: Vec<TomlTable<'a>>,
    /// Each cue that the game raises by itself, with its name.
    cues: Vec<(String, Cue)>,
    samples: usize,
    pub loaded: Table<Sound>,
}

impl<'a> Sounds<'a> {
    /// Loads the entries that replace built-in sounds.
    pub fn new(
        files: &'a dyn Files,
        own: Option<TomlTable<'a>>,
        game: &Manifest<'a>,
    ) -> Result<Self, Error> {
        let cues = Cue::all(&game.tables).filter_map(|cue| Some((cue.name(&game.tables)?, cue)));
        let entries = own.into_iter().chain(game.sounds).collect();
        let mut sounds =
            Self { files, entries, cues: cues.collect(), samples: 0, loaded: Table::default() };
        for entry in Vec::from_iter(sounds.cues.iter().filter_map(|(name, _)| sounds.entry(name))) {
            sounds.load(entry.key, entry)?;
        }
        Ok(sounds)
    }

    /// Returns the cue for what a value names: an entry, a built-in sound or a file.
    pub fn get(&mut self, value: Value) -> Result<Cue, Error> {
        let name = value.string()?;
        if let Some((_, cue)) = self.cues.iter().find(|(known, _)| known == name) {
            return Ok(*cue);
        }
        match self.entry(name) {
            Some(entry) => self.load(name, entry).map(Cue::Own),
            None if is_file(name) => self.load(name, value).map(Cue::Own),
            None => {
                let entries = self.entries.iter().flat_map(|table| table.values());
                let known = entries.map(|entry| entry.key as &str).chain(self.cue_names());
                let advice = suggestion(name, known).unwrap_or_else(|| {
                    "give a name that is built in or in [sounds], or a WAV or Ogg file".into()
                });
                Err(value.error(format!("there is no sound {}; {advice}", quoted(name))))
            }
        }
    }

    /// Warns of each unused entry of `table` whose name is nearly that of a built-in sound.
    pub fn misspelt(&self, table: TomlTable) -> Vec<Error> {
        let unused = table.values().into_iter().filter(|it| self.loaded.find(it.key).is_none());
        let warnings = unused.filter_map(|entry| {
            let advice = suggestion(entry.key, self.cue_names())?;
            Some(entry.key_error(format!("nothing plays {}; {advice}", quoted(entry.key))))
        });
        warnings.collect()
    }

    fn cue_names(&self) -> impl Iterator<Item = &str> {
        self.cues.iter().map(|(name, _)| name.as_str())
    }

    fn entry(&self, name: &str) -> Option<Value<'a>> {
        self.entries.iter().find_map(|table| table.get(name))
    }

    fn load(&mut self, name: &str, file: Value) -> Result<Id<Sound>, Error> {
        if let Some(id) = self.loaded.find(name) {
            return Ok(id);
        }
        let sound = read_sound(self.files, file)?;
        self.samples += sound.samples.len();
        LevelError::at_most(self.loaded.len() + 1, limits::SOUNDS, "sounds")
            .and(LevelError::at_most(self.samples, limits::LEVEL_SAMPLES, "samples of sound"))
            .map_err(|cause| file.error(cause))?;
        Ok(self.loaded.insert(name, sound))
    }
}

pub(in crate::formats) fn read_sound(files: &dyn Files, file: Value) -> Result<Sound, Error> {
    let bytes = files.read(&file.path()?).map_err(|cause| file.unusable(cause))?;
    decode_sound(&bytes).map_err(|cause| file.unusable(cause))
}

/// Reads the value of `music`, which is a built-in piece, a file, or `false` for silence.
pub(in crate::formats) fn music(
    files: &dyn Files,
    value: Option<Value>,
) -> Result<Option<Music>, Error> {
    value.map_or(Ok(None), |value| value.unless_false(|value| named_music(files, value)))
}

fn named_music(files: &dyn Files, value: Value) -> Result<Music, Error> {
    let name = value.string()?;
    if let Ok(piece) = name.parse() {
        return Ok(Music::Builtin(piece));
    }
    match files.read(&value.path()?) {
        Ok(bytes) => read_music(bytes).map_err(|cause| value.unusable(cause)),
        Err(cause) if is_file(name) => Err(value.unusable(cause)),
        Err(_) => {
            let advice = suggestion(name, Piece::VARIANTS.iter().copied()).unwrap_or_else(|| {
                format!("give a WAV or Ogg file, or one of {}", Piece::VARIANTS.join(", "))
            });
            Err(value.error(format!("there is no music {}; {advice}", quoted(name))))
        }
    }
}
