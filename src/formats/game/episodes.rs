//! Reads a game's title, its texts and its episodes, and finds a level's place among them.

use std::path::{Component, Path, PathBuf};

use super::MOST_DEPTH;
use crate::formats::Error;
use crate::formats::document::{TomlTable, Value};
use crate::formats::files::identity_of;
use crate::limits;
use crate::world::gameplay::{Gameplay, LevelRef, Story};

#[derive(Default)]
pub struct Episodes<'a> {
    title: Option<String>,
    texts: Texts,
    pub list: Vec<Episode<'a>>,
}

pub struct Episode<'a> {
    pub name: String,
    texts: Texts,
    /// Each level's path, with the value that names it. There is at least one.
    pub levels: Vec<(PathBuf, Value<'a>)>,
}

#[derive(Default)]
struct Texts {
    opening: Option<String>,
    closing: Option<String>,
}

impl Texts {
    fn read(table: TomlTable) -> Result<Self, Error> {
        let text = |key| table.read(key, |value| value.text(limits::STORY_CHARS));
        Ok(Self { opening: text("opening")?, closing: text("closing")? })
    }
}

impl<'a> Episodes<'a> {
    pub fn read(root: TomlTable<'a>) -> Result<Self, Error> {
        let missing = || root.error("a game needs an `[[episodes]]` table that lists its `levels`");
        let mut list: Vec<Episode> = Vec::new();
        let mut known = Vec::new();
        for value in root.get("episodes").ok_or_else(missing)?.one_or_many() {
            if list.len() == limits::EPISODES {
                return Err(value.error(format!("a game has at most {} episodes", list.len())));
            }
            let table = value.table(&["name", "opening", "closing", "levels"])?;
            let name = table.read("name", Value::name)?;
            let names = table.require("levels")?;
            let levels = names.one_or_many().into_iter().map(|it| read_level(it, &mut known));
            let levels: Vec<_> = levels.collect::<Result<_, _>>()?;
            if levels.is_empty() {
                return Err(names.error("an episode needs at least one level"));
            }
            let name = name.unwrap_or_else(|| format!("Episode {}", list.len() + 1));
            list.push(Episode { name, texts: Texts::read(table)?, levels });
        }
        if list.is_empty() {
            return Err(missing());
        }
        Ok(Self { title: root.read("title", Value::name)?, texts: Texts::read(root)?, list })
    }

    /// Gives the level at `path` its story, and the next level of its episode unless it names one.
    pub fn place(&self, path: &Path, gameplay: &mut Gameplay) {
        let level_ref = |(path, _): &(PathBuf, Value)| LevelRef { path: path.clone(), map: None };
        let firsts = self.list.iter().map(|it| (it.name.clone(), level_ref(&it.levels[0])));
        gameplay.story =
            Story { title: self.title.clone(), episodes: firsts.collect(), ..Story::default() };

        let identity = identity_of(path);
        for (number, episode) in self.list.iter().enumerate() {
            let mut listed = episode.levels.iter();
            let Some(index) = listed.position(|(it, _)| identity_of(it) == identity) else {
                continue;
            };
            gameplay.story.episode = Some(number);
            let next = listed.next().map(level_ref);
            if index == 0 {
                let of_game = self.texts.opening.as_ref().filter(|_| number == 0);
                gameplay.story.opening = joined([of_game, episode.texts.opening.as_ref()]);
            }
            if next.is_none() {
                let of_game = self.texts.closing.as_ref().filter(|_| number + 1 == self.list.len());
                gameplay.story.closing = joined([episode.texts.closing.as_ref(), of_game]);
            }
            gameplay.next = gameplay.next.take().or(next);
        }
    }
}

/// Reads one of an episode's `levels`, and adds it to those that are `known`.
fn read_level<'a>(
    value: Value<'a>,
    known: &mut Vec<PathBuf>,
) -> Result<(PathBuf, Value<'a>), Error> {
    let written = PathBuf::from(value.string()?.replace('\\', "/"));
    let parts = Vec::from_iter(written.components().filter(|&part| part != Component::CurDir));
    let is_inside = parts.iter().all(|part| matches!(part, Component::Normal(_)));
    let is_level = !super::is_named_as_manifest(&written) && !value.string()?.contains(':');
    if !is_inside || !is_level || !(1..=1 + MOST_DEPTH).contains(&parts.len()) {
        return Err(value.expected(format!(
            "a level's file in the game's folder, or at most {MOST_DEPTH} folders below it"
        )));
    }
    let path = value.path()?;
    if known.contains(&identity_of(&path)) {
        return Err(value.error("this level is listed twice, so it has no one level to lead to"));
    }
    if known.len() == limits::GAME_LEVELS {
        return Err(value.error(format!("a game has at most {} levels", known.len())));
    }
    known.push(identity_of(&path));
    Ok((path, value))
}

/// Joins texts as paragraphs.
fn joined(texts: [Option<&String>; 2]) -> Option<String> {
    let texts = Vec::from_iter(texts.into_iter().flatten().map(String::as_str));
    Some(texts.join("\n\n")).filter(|text| !text.is_empty())
}
