//! The page's list of levels: the built-in ones, and those among the visitor's files.

use std::path::Path;

use wasm_bindgen::prelude::*;

use crate::formats::catalogue::{Catalogue, Entry};
use crate::formats::{Memory, builtin, builtin_names};
use crate::world::gameplay::LevelRef;

/// Files that the visitor has dropped or picked, while they are read.
#[wasm_bindgen]
#[derive(Default)]
pub struct Upload {
    files: Memory,
    catalogue: Option<Catalogue>,
}

#[wasm_bindgen]
impl Upload {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, path: &str, bytes: Vec<u8>) {
        self.files = std::mem::take(&mut self.files).with(path, bytes);
    }

    /// Looks for levels in the next file, once all have been added. Returns false after the last.
    #[wasm_bindgen(js_name = examineNext)]
    pub fn examine_next(&mut self) -> bool {
        self.catalogue.get_or_insert_with(|| Catalogue::new(self.files.clone())).examine_next()
    }
}

pub struct Library {
    /// The built-in game, and then each built-in level.
    builtin: Vec<Entry>,
    /// The visitor's latest files. Earlier ones are forgotten, so that no level takes another's art.
    pub own: Catalogue,
    /// The last of the visitor's levels that was tried, which more files may complete.
    pub tried: Option<LevelRef>,
    /// The entry that began the campaign in play, if it is still listed.
    pub opened: Option<usize>,
}

impl Library {
    /// The index of the built-in game.
    pub const GAME: usize = 0;

    pub fn new() -> Self {
        let game = Entry { label: "gridcast".into(), ..Entry::of_file(builtin::first_of_game()) };
        let level = |name| Entry::of_file(Path::new(&format!("builtin:{name}")));
        let builtin = std::iter::once(game).chain(builtin_names().into_iter().map(level)).collect();
        let own = Catalogue::new(Memory::default());
        Self { builtin, own, tried: None, opened: Some(Self::GAME) }
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.builtin.iter().chain(&self.own.entries)
    }

    /// Takes in an upload, and returns the level that is to be opened for it.
    pub fn accept(&mut self, upload: Upload) -> Option<LevelRef> {
        let new = upload.catalogue?;
        if let Some(tried) = self.tried.as_ref().filter(|level| self.own.complete(level, &new)) {
            return Some(tried.clone());
        }
        let likeliest = new.likeliest()?;
        self.own = new;
        self.opened.take_if(|index| *index >= self.builtin.len());
        Some(likeliest)
    }

    pub fn index_of(&self, level: &LevelRef) -> Option<usize> {
        self.entries().enumerate().skip(Self::GAME + 1).find(|(_, it)| it.is(level)).map(|it| it.0)
    }
}
