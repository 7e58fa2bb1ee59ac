//! What each page of the menu holds.

use strum::VariantArray;

use super::App;
use super::bindings::Action;
use super::hud::{clock_time, tally_rows};
use super::menu::{Contents, Item, Page, Row};
use super::preferences::{Preferences, Setting};
use super::saves::{OWN_SLOTS, Slot, Stored};
use crate::world::Difficulty;

impl App {
    pub(super) fn contents(&mut self, page: Page) -> Contents {
        let titled =
            |title: &str, rows| Contents { title: title.into(), rows, ..Contents::default() };
        let game_title = self.campaign.story().title.clone().unwrap_or("gridcast".into());
        let back = || Row::new(Item::Back, "Back");
        let with_back = |rows: Vec<Row>| rows.into_iter().chain([back()]).collect();
        match page {
            Page::Title => titled(&game_title, self.title_rows()),
            Page::Paused => titled(&game_title, self.paused_rows()),
            Page::Died => titled("You died", self.death_rows()),
            Page::End => {
                let score = self.campaign.game.inventory().map_or(0, |inventory| inventory.score);
                let head = tally_rows(self.campaign.totals(), score)
                    .map(|(label, value, _)| (label.into(), value));
                let rows = [self.new_game_row(), Row::new(Item::Open(Page::Load), "Load")];
                let rows = rows.into_iter().chain(self.quit_row()).collect();
                Contents { head: head.collect(), ..titled("The end", rows) }
            }
            Page::Starts => {
                let story = self.campaign.story();
                let rows = story.starts().iter().enumerate().map(|(index, (name, level))| {
                    // A map's name may be blank or repeated, so it has its number beside it.
                    let number = level.map.map(|map| map.to_string()).unwrap_or_default();
                    Row::new(Item::Open(Page::Difficulties(Some(index))), name).with_value(number)
                });
                let in_play = &self.campaign.level_start().parameters.level;
                let usual = story.maps.iter().position(|(_, level)| level == in_play).unwrap_or(0);
                let title = if story.maps.is_empty() { "Episode" } else { "Map" };
                Contents { usual, ..titled(title, with_back(rows.collect())) }
            }
            Page::Difficulties(start) => {
                let rows = Difficulty::VARIANTS.iter().map(|&difficulty| {
                    Row::new(Item::Start(start, difficulty), capitalised(&difficulty.to_string()))
                        .with_note(description(difficulty))
                });
                let usual = self.preferences.difficulty as usize;
                Contents { usual, ..titled("Difficulty", with_back(rows.collect())) }
            }
            Page::Load => {
                let rows = Vec::from_iter(
                    self.saves().all().iter().map(|it| self.save_row(Item::Load(it.slot), it)),
                );
                let note = if rows.is_empty() { "Nothing has been saved yet." } else { "" };
                titled("Load", rows.into_iter().chain([back().with_note(note)]).collect())
            }
            Page::Save => {
                let rows = Vec::from_iter((1..=OWN_SLOTS).map(Slot::Own).map(|slot| {
                    match self.saves().read(slot) {
                        Ok(Some(stored)) => self.save_row(Item::Open(Page::Replace(slot)), &stored),
                        _ => Row::new(Item::Save(slot), slot_name(slot)).with_value("empty"),
                    }
                }));
                let usual =
                    rows.iter().position(|row| matches!(row.item, Item::Save(_))).unwrap_or(0);
                Contents { usual, ..titled("Save", with_back(rows)) }
            }
            Page::Replace(slot) => {
                let rows = vec![
                    Row::new(Item::Back, "No, keep it"),
                    Row::new(Item::Save(slot), "Yes, replace it"),
                ];
                titled(&format!("Replace {}?", slot_name(slot).to_lowercase()), rows)
            }
            Page::Settings => {
                let settings = Setting::VARIANTS.iter().filter(|&&it| self.has_effect(it));
                titled(
                    "Settings",
                    with_back(settings.map(|&it| setting_row(it, &self.preferences)).collect()),
                )
            }
            Page::Keys => {
                let keys = &self.preferences.keys;
                let rows = Action::VARIANTS.iter().map(|&action| {
                    let on_keyboard = keys.keys(action).filter(|name| !name.starts_with("Pad"));
                    Row::new(Item::Open(Page::Binding(action)), action_name(action))
                        .with_value(Vec::from_iter(on_keyboard.take(2)).join(" "))
                        .with_note("Choose a row to change its key.")
                });
                titled(
                    "Keys",
                    with_back(rows.chain([Row::new(Item::ResetKeys, "Reset all keys")]).collect()),
                )
            }
            Page::Binding(action) => {
                let cancel = Row::new(Item::Back, "Cancel").with_value("Esc");
                titled(&action_name(action), vec![cancel.with_note("Press its new key or button.")])
            }
        }
    }

    /// Returns the page that a new game starts from.
    pub(super) fn new_game_page(&self) -> Page {
        let has_choice = self.campaign.story().starts().len() > 1;
        if has_choice { Page::Starts } else { Page::Difficulties(None) }
    }

    fn title_rows(&mut self) -> Vec<Row> {
        let newest = self.saves().all().into_iter().next();
        let load = newest.is_some().then(|| Row::new(Item::Open(Page::Load), "Load"));
        let resume = newest.map(|it| self.offer(&it, "Continue"));
        resume
            .into_iter()
            .chain([self.new_game_row()])
            .chain(load)
            .chain(self.last_rows())
            .collect()
    }

    /// In a replay, the menu offers nothing that would change the game.
    fn paused_rows(&self) -> Vec<Row> {
        let mut rows = vec![Row::new(Item::Resume, "Resume")];
        rows.extend(self.can_save().then(|| Row::new(Item::Open(Page::Save), "Save")));
        if !self.campaign.is_replay() {
            let restart = Row::new(Item::Restart, "Restart this level");
            rows.extend([Row::new(Item::Open(Page::Load), "Load"), restart, self.new_game_row()]);
        }
        rows.into_iter().chain(self.last_rows()).collect()
    }

    /// The newest save comes first if it is from within this level, and so would lose less.
    fn death_rows(&mut self) -> Vec<Row> {
        let newest = self.saves().all().into_iter().next();
        let is_here = newest.as_ref().is_some_and(|it| {
            it.save.has_level_of(self.campaign.level_start()) && it.save.ticks() > 0
        });
        let mut rows = vec![Row::new(Item::Restart, "Restart this level")];
        if let Some(newest) = newest {
            rows.insert(usize::from(!is_here), self.offer(&newest, "Load the newest save"));
            rows.push(Row::new(Item::Open(Page::Load), "Load another"));
        }
        rows.into_iter().chain([self.new_game_row()]).chain(self.quit_row()).collect()
    }

    fn new_game_row(&self) -> Row {
        Row::new(Item::Open(self.new_game_page()), "New game")
    }

    fn last_rows(&self) -> impl Iterator<Item = Row> {
        let keys = (!self.is_touched()).then(|| Row::new(Item::Open(Page::Keys), "Keys"));
        [Row::new(Item::Open(Page::Settings), "Settings")]
            .into_iter()
            .chain(keys)
            .chain(self.quit_row())
    }

    fn quit_row(&self) -> Option<Row> {
        self.abilities.can_quit.then(|| Row::new(Item::Quit, "Quit"))
    }

    /// Returns a row of one line that loads a save, and says which.
    fn offer(&self, stored: &Stored, label: &str) -> Row {
        let note = format!("{}, {}", level_name(stored), self.age(stored));
        Row::new(Item::Load(stored.slot), label).with_note(note.trim_end_matches([',', ' ']))
    }

    fn save_row(&mut self, item: Item, stored: &Stored) -> Row {
        let (difficulty, age) = (stored.save.parameters.difficulty, self.age(stored));
        let note = format!("{}, {difficulty}, {age}", slot_name(stored.slot));
        let picture = stored
            .preview
            .as_ref()
            .filter(|_| !self.is_textual)
            .and_then(|it| self.art.icon(it.picture()));
        let row = Row::new(item, level_name(stored)).with_value(clock_time(stored.save.ticks()));
        Row { picture, ..row.with_note(note.trim_end_matches([',', ' '])) }
    }

    /// Says how long ago a save was made, or nothing if that is not known.
    fn age(&self, stored: &Stored) -> String {
        let Some(preview) = &stored.preview else { return String::new() };
        let minutes = self.store.now_ms().saturating_sub(preview.saved_at_ms) / 60_000;
        let units = [(24 * 60, "day"), (60, "hour"), (1, "minute")];
        match units
            .into_iter()
            .map(|(length, unit)| (minutes / length, unit))
            .find(|&(count, _)| count > 0)
        {
            None => "just now".into(),
            Some((1, unit)) => format!("1 {unit} ago"),
            Some((count, unit)) => format!("{count} {unit}s ago"),
        }
    }

    /// Whether a setting does anything in this front end. The difficulty is chosen with a new game.
    fn has_effect(&self, setting: Setting) -> bool {
        match setting {
            Setting::RenderScale => self.abilities.can_scale,
            Setting::Vsync => self.abilities.has_vsync,
            Setting::Volume => self.abilities.has_sound,
            Setting::Difficulty => false,
            _ => true,
        }
    }
}

fn description(difficulty: Difficulty) -> &'static str {
    match difficulty {
        Difficulty::Gentle => "For the sights. The fewest enemies, and a quarter of the harm.",
        Difficulty::Easy => "For a first game. Few enemies, and they fall quickly.",
        Difficulty::Normal => "As it is meant. Keep moving, and mind your ammunition.",
        Difficulty::Hard => "Every enemy, and tougher. Two close shots can kill.",
    }
}

fn slot_name(slot: Slot) -> String {
    match slot {
        Slot::Quick => "Quick save".into(),
        Slot::PreviousQuick => "Previous quick save".into(),
        Slot::Auto => "Autosave".into(),
        Slot::Furthest(_) => "Furthest level".into(),
        Slot::Own(number) => format!("Slot {number}"),
    }
}

/// A save with no preview is named by its level's file.
fn level_name(Stored { save, preview, .. }: &Stored) -> String {
    let stem = || save.parameters.level.path.file_stem().unwrap_or_default().to_string_lossy();
    let of_file = || crate::formats::printable(stem().trim_start_matches("builtin:"));
    preview.as_ref().map_or_else(of_file, |preview| preview.level_name.clone())
}

fn action_name(action: Action) -> String {
    capitalised(&action.to_string().replace('_', " "))
}

fn setting_row(setting: Setting, preferences: &Preferences) -> Row {
    let value = match preferences.value(setting) {
        toml_edit::Value::Boolean(is_on) => if *is_on.value() { "on" } else { "off" }.into(),
        toml_edit::Value::Float(degrees) if setting == Setting::FieldOfView => {
            format!("{:.0}", degrees.value())
        }
        toml_edit::Value::Float(fraction) => format!("{:.0}%", 100.0 * fraction.value()),
        other => other.as_str().unwrap_or_default().to_owned(),
    };
    let label = capitalised(&<&str>::from(setting).replace('_', " "));
    Row::new(Item::Change(setting), label).with_value(format!("< {value} >"))
}

fn capitalised(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..]
}
