//! The pause menu.

use strum::VariantArray;

use super::panel::{GOLD, Line, Panel, Style};
use super::preferences::{Preferences, Setting};
use super::store::Slot;
use crate::world::Difficulty;

const COLUMNS: usize = 30;
/// The title, and the gap under it.
const HEAD_LINES: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    Main,
    Settings,
    NewGame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Resume,
    Save,
    Load(Slot),
    Restart,
    Open(Page),
    Start(Difficulty),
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
    items: Vec<Item>,
    selected: usize,
}

impl Menu {
    /// In a replay it offers nothing that would change the game.
    pub fn new(page: Page, is_replay: bool, preferences: &Preferences) -> Self {
        let back = [Item::Open(Page::Main)];
        let items: Vec<Item> = match page {
            Page::Main => {
                let loads = [Slot::Quick, Slot::Level].map(Item::Load);
                let play = [&[Item::Save][..], &loads, &[Item::Restart, Item::Open(Page::NewGame)]];
                let play = play.concat().into_iter().filter(|_| !is_replay);
                let rest = [Item::Open(Page::Settings), Item::Keys, Item::Quit];
                [Item::Resume].into_iter().chain(play).chain(rest).collect()
            }
            Page::Settings => {
                let settings = Setting::VARIANTS.iter().filter(|&&it| it != Setting::Difficulty);
                settings.copied().map(Item::Change).chain(back).collect()
            }
            Page::NewGame => {
                Difficulty::VARIANTS.iter().copied().map(Item::Start).chain(back).collect()
            }
        };
        let selected = items.iter().position(|&item| item == Item::Start(preferences.difficulty));
        Self { page, items, selected: selected.unwrap_or(0) }
    }

    pub fn selected(&self) -> Item {
        self.items[self.selected]
    }

    pub fn step(&mut self, is_down: bool) {
        let count = self.items.len();
        self.selected = (self.selected + if is_down { 1 } else { count - 1 }) % count;
    }

    /// Selects the item on a line of the panel. False if there is none.
    pub fn point_at(&mut self, line: usize) -> bool {
        let index = line.checked_sub(HEAD_LINES).filter(|&index| index < self.items.len());
        self.selected = index.unwrap_or(self.selected);
        index.is_some()
    }

    pub fn panel(&self, preferences: &Preferences) -> Panel {
        let title = match self.page {
            Page::Main => "gridcast",
            Page::Settings => "Settings",
            Page::NewGame => "New game",
        };
        let lines = self.items.iter().enumerate().map(|(index, &item)| {
            let (name, value) = label(item, preferences);
            let width = COLUMNS - 3 - name.len();
            match index == self.selected {
                true => Line::new(format!("> {name}{value:>width$} "), GOLD, Style::Selected),
                false => Line::plain(format!("  {name}{value:>width$} ")),
            }
        });
        Panel::new([1, 1], [Line::title(title), Line::plain("")].into_iter().chain(lines))
    }
}

/// An item's name, and the value beside it.
fn label(item: Item, preferences: &Preferences) -> (String, String) {
    let name = match item {
        Item::Resume => "Resume".into(),
        Item::Save => "Quick save".into(),
        Item::Load(Slot::Quick) => "Quick load".into(),
        Item::Load(Slot::Level) => "Load the last level reached".into(),
        Item::Restart => "Restart this level".into(),
        Item::Open(Page::Main) => "Back".into(),
        Item::Open(Page::Settings) => "Settings".into(),
        Item::Open(Page::NewGame) => "New game".into(),
        Item::Start(difficulty) => capitalised(&difficulty.to_string()),
        Item::Change(setting) => capitalised(&<&str>::from(setting).replace('_', " ")),
        Item::Keys => "Keys".into(),
        Item::Quit => "Quit".into(),
    };
    let Item::Change(setting) = item else { return (name, String::new()) };
    let value = match preferences.value(setting) {
        toml_edit::Value::Boolean(is_on) => if *is_on.value() { "on" } else { "off" }.into(),
        toml_edit::Value::Float(it) if setting == Setting::FieldOfView => {
            format!("{:.0}", it.value())
        }
        toml_edit::Value::Float(fraction) => format!("{:.0}%", 100.0 * fraction.value()),
        other => other.as_str().unwrap_or_default().to_owned(),
    };
    (name, format!("< {value} >"))
}

fn capitalised(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..]
}
