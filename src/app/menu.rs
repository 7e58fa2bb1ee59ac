//! The pause menu: its pages and items, and the panel that shows them.

use strum::VariantArray;

use super::panel::{CENTRE, GOLD, Line, Panel, Style};
use super::preferences::{Preferences, Setting};
use super::store::Slot;
use crate::world::Difficulty;
use crate::world::gameplay::Story;

/// The width of the menu in characters, which fits its longest item but for an episode's name.
const COLUMNS: usize = 30;
/// The title and the gap under it take this many lines, before the first item.
const HEAD_LINES: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    Main,
    Settings,
    Episodes,
    /// The difficulties, for an episode if the game has several.
    NewGame(Option<usize>),
}

impl Page {
    pub fn first_of_new_game(story: &Story) -> Self {
        if story.episodes.len() > 1 { Self::Episodes } else { Self::NewGame(None) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Resume,
    Save,
    Load(Slot),
    Restart,
    Open(Page),
    Start(Option<usize>, Difficulty),
    Change(Setting),
    Keys,
    Quit,
}

/// The part of the selected line that is under the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointed {
    Item,
    /// The arrow that lowers a setting.
    Less,
}

#[derive(Debug)]
pub struct Menu {
    pub page: Page,
    title: String,
    /// Each item, with its name.
    items: Vec<(Item, String)>,
    selected: usize,
}

impl Menu {
    /// Opens a page. In a replay, the menu offers nothing that would change the game.
    pub fn new(page: Page, is_replay: bool, preferences: &Preferences, story: &Story) -> Self {
        let mut items = Vec::new();
        match page {
            Page::Main => {
                items.push(Item::Resume);
                if !is_replay {
                    items.extend([
                        Item::Save,
                        Item::Load(Slot::Quick),
                        Item::Load(Slot::Level),
                        Item::Restart,
                        Item::Open(Page::first_of_new_game(story)),
                    ]);
                }
                items.extend([Item::Open(Page::Settings), Item::Keys, Item::Quit]);
            }
            Page::Settings => {
                // The difficulty is chosen when a new game is started.
                let settings =
                    Setting::VARIANTS.iter().filter(|&&setting| setting != Setting::Difficulty);
                items.extend(settings.copied().map(Item::Change));
                items.push(Item::Open(Page::Main));
            }
            Page::Episodes => {
                let pages = (0..story.episodes.len()).map(|episode| Page::NewGame(Some(episode)));
                items.extend(pages.chain([Page::Main]).map(Item::Open));
            }
            Page::NewGame(episode) => {
                items.extend(Difficulty::VARIANTS.iter().map(|&it| Item::Start(episode, it)));
                items.push(Item::Open(Page::Main));
            }
        }
        let is_usual =
            |item: &Item| matches!(*item, Item::Start(_, it) if it == preferences.difficulty);
        let selected = items.iter().position(is_usual).unwrap_or(0);
        let title = match page {
            Page::Main => story.title.clone().unwrap_or("gridcast".into()),
            _ => item_name(Item::Open(page), story),
        };
        let items = items.into_iter().map(|item| (item, item_name(item, story))).collect();
        Self { page, title, items, selected }
    }

    pub fn selected(&self) -> Item {
        self.items[self.selected].0
    }

    pub fn step(&mut self, is_down: bool) {
        let count = self.items.len();
        self.selected = (self.selected + if is_down { 1 } else { count - 1 }) % count;
    }

    /// Selects the item on a line of the panel, and returns whether there is one.
    pub fn point_at(&mut self, line: usize) -> bool {
        let is_item = (HEAD_LINES..HEAD_LINES + self.items.len()).contains(&line);
        if is_item {
            self.selected = line - HEAD_LINES;
        }
        is_item
    }

    pub fn panel(&self, preferences: &Preferences) -> Panel {
        let lines = self.items.iter().enumerate().map(|(index, &(item, ref name))| {
            let value = match item {
                Item::Change(setting) => format!("< {} >", setting_text(setting, preferences)),
                _ => String::new(),
            };
            // The cursor takes two columns on the left, and a space one on the right.
            let width = (COLUMNS - 3).saturating_sub(name.chars().count());
            if index == self.selected {
                Line::new(format!("> {name}{value:>width$} "), GOLD, Style::Selected)
            } else {
                Line::plain(format!("  {name}{value:>width$} "))
            }
        });
        Panel::new(CENTRE, [Line::title(&self.title), Line::plain("")].into_iter().chain(lines))
    }
}

fn item_name(item: Item, story: &Story) -> String {
    match item {
        Item::Resume => "Resume".into(),
        Item::Save => "Quick save".into(),
        Item::Load(Slot::Quick) => "Quick load".into(),
        Item::Load(Slot::Level) => "Load the last level reached".into(),
        Item::Restart => "Restart this level".into(),
        Item::Open(Page::Main) => "Back".into(),
        Item::Open(Page::Settings) => "Settings".into(),
        Item::Open(Page::NewGame(Some(episode)))
            if let Some((name, _)) = story.episodes.get(episode) =>
        {
            name.clone()
        }
        Item::Open(Page::Episodes | Page::NewGame(_)) => "New game".into(),
        Item::Start(_, difficulty) => capitalised(&difficulty.to_string()),
        Item::Change(setting) => capitalised(&<&str>::from(setting).replace('_', " ")),
        Item::Keys => "Keys".into(),
        Item::Quit => "Quit".into(),
    }
}

fn setting_text(setting: Setting, preferences: &Preferences) -> String {
    match preferences.value(setting) {
        toml_edit::Value::Boolean(is_on) => if *is_on.value() { "on" } else { "off" }.into(),
        toml_edit::Value::Float(degrees) if setting == Setting::FieldOfView => {
            format!("{:.0}", degrees.value())
        }
        toml_edit::Value::Float(fraction) => format!("{:.0}%", 100.0 * fraction.value()),
        other => other.as_str().unwrap_or_default().to_owned(),
    }
}

fn capitalised(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..]
}
