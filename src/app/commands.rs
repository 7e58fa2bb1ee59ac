//! Input handling: sends each key, turn of the wheel and click to the menu or to the game.

use glam::DVec2;

use super::bindings::{Action, name_of};
use super::controls::Controls;
use super::menu::{Item, Menu, Page, Pointed};
use super::preferences::{Setting, cycle};
use super::store::{Saves, Slot};
use super::{App, Request, font};
use crate::formats::Error;
use crate::game::Outcome;

impl App {
    /// Takes a key by its position, named as on the web (`KeyW`, `ArrowUp`), or a button by its
    /// name in the settings (`Click`, `PadSouth`).
    pub fn key(&mut self, code: &str, is_down: bool) {
        if !is_down {
            return self.controls.release(code);
        }
        let name = name_of(code);
        let action = self.preferences.keys.action(name);
        let confirms = matches!(name, "Enter" | "NumpadEnter")
            || matches!(action, Some(Action::Use | Action::Fire));
        // Esc works however the keys are bound, so that the menu can always be reached.
        let action = if name == "Esc" { Some(Action::Menu) } else { action };
        let result = match action {
            _ if self.menu.is_some() => self.key_in_menu(name, action, confirms),
            Some(action @ (Action::Screenshot | Action::Fullscreen)) => self.perform(action),
            _ if self.reading.is_some() => {
                if confirms || action == Some(Action::Menu) {
                    self.turn_page(!confirms);
                }
                Ok(())
            }
            _ if confirms && self.awaits_key() => self.continue_after_ending(),
            Some(action) => {
                if name == "Click" {
                    self.has_mouse_look = true;
                }
                self.controls.press(code, action);
                self.perform(action)
            }
            None => Ok(()),
        };
        if let Err(error) = result {
            self.hud.show_error(error);
        }
    }

    /// Takes a turn of the wheel, in notches upwards. Parts of a notch add up to a press.
    pub fn wheel(&mut self, notches: f64) {
        self.wheel_notches += notches;
        if self.wheel_notches.abs() >= 1.0 {
            let code = if self.wheel_notches > 0.0 { "WheelUp" } else { "WheelDown" };
            self.wheel_notches = 0.0;
            self.key(code, true);
            self.key(code, false);
        }
    }

    pub fn action_of(&self, code: &str) -> Option<Action> {
        self.preferences.keys.action(name_of(code))
    }

    /// Takes the position of the mouse pointer, from 0 to 1 across and down the frame.
    pub fn point_at(&mut self, position: DVec2) {
        let Some(menu) = &mut self.menu else { return };
        let size = self.scaling.hud_size().unwrap_or(self.settings.size);
        let pixel = (position * size.0.as_dvec2()).as_ivec2();
        let panel = menu.panel(&self.preferences);
        self.pointed = None;
        if let Some((line, column)) = font::letter_at(&panel, size, pixel)
            && menu.point_at(line)
        {
            // The arrow is a small target, so the column on each side of it counts too.
            let arrow = panel.lines[line].text.chars().position(|letter| letter == '<');
            let is_on_arrow = arrow.is_some_and(|arrow| arrow.abs_diff(column) <= 1);
            self.pointed = Some(if is_on_arrow { Pointed::Less } else { Pointed::Item });
        }
    }

    /// Releases the keys and the mouse, as when the focus is lost. In a fight, opens the menu too.
    pub fn pause(&mut self) {
        self.controls = Controls::default();
        self.has_mouse_look = false;
        let game = &self.campaign.game;
        let is_fighting =
            game.inventory().is_some() && game.outcome().is_none() && self.reading.is_none();
        if is_fighting && self.menu.is_none() && !self.campaign.is_replay() {
            self.open(Page::Main);
        }
    }

    /// Does what a press of an action does at once. Held actions reach the game through `controls`.
    fn perform(&mut self, action: Action) -> Result<(), Error> {
        let game = &self.campaign.game;
        match action {
            _ if let Some(weapon) = action.weapon() => self.controls.weapon = Some(weapon),
            _ if self.hud.shows_times
                && let Some(news) = self.aids.perform(action) =>
            {
                self.hud.say(news)
            }
            Action::NextWeapon | Action::PreviousWeapon => {
                let is_after = action == Action::NextWeapon;
                self.controls.weapon =
                    game.inventory().and_then(|it| it.adjacent_weapon(game.tables(), is_after));
            }
            Action::Map => self.shows_map = !self.shows_map,
            Action::Menu if self.hud.shows_keys => self.hud.shows_keys = false,
            Action::Menu => self.open(Page::Main),
            Action::QuickSave => self.choose(Item::Save)?,
            Action::QuickLoad => self.choose(Item::Load(Slot::Quick))?,
            Action::MouseLook => self.has_mouse_look = !self.has_mouse_look,
            Action::View => self.settings.layout = cycle(self.settings.layout, true),
            Action::Shading if self.is_textual => self.requests.push(Request::NextStyle),
            Action::Shading => {
                self.settings.shading = cycle(self.settings.shading, true);
                self.hud.say(format!("Shading: {}", self.settings.shading));
            }
            Action::Filter => {
                self.preferences.step(Setting::Filter, true);
                self.hud.say(format!("Filter: {}", self.preferences.filter));
            }
            Action::Help => self.hud.shows_keys = !self.hud.shows_keys,
            Action::Times => self.hud.shows_times = !self.hud.shows_times,
            Action::Backend => self.requests.push(Request::NextBackend),
            Action::Difference => self.requests.push(Request::ToggleDifference),
            Action::Fullscreen => self.requests.push(Request::ToggleFullscreen),
            Action::Screenshot => self.requests.push(Request::Screenshot),
            _ => {}
        }
        Ok(())
    }

    fn key_in_menu(
        &mut self,
        name: &str,
        action: Option<Action>,
        confirms: bool,
    ) -> Result<(), Error> {
        use Action::*;
        let Some(menu) = &mut self.menu else { return Ok(()) };
        let item = menu.selected();
        match (name, action) {
            (_, Some(action @ (Screenshot | Fullscreen))) => self.perform(action)?,
            _ if self.hud.shows_keys => self.hud.shows_keys = false,
            ("PadEast", _) | (_, Some(Menu)) if menu.page == Page::Main => self.menu = None,
            ("PadEast", _) | (_, Some(Menu)) => self.open(Page::Main),
            ("Up" | "WheelUp", _) | (_, Some(Forward)) => menu.step(false),
            ("Down" | "WheelDown", _) | (_, Some(Back)) => menu.step(true),
            ("Left" | "RightClick", _) | (_, Some(TurnLeft | StepLeft)) => {
                self.change(item, false)?
            }
            ("Right", _) | (_, Some(TurnRight | StepRight)) => self.change(item, true)?,
            ("Click", _) if self.pointed == Some(Pointed::Less) => self.change(item, false)?,
            ("Click", _) if self.pointed.is_some() => self.choose(item)?,
            // These two fire, which would confirm. But a click beside the menu chooses nothing, and
            // Ctrl may be the start of a shortcut.
            ("Click" | "Ctrl", _) => {}
            _ if confirms => self.choose(item)?,
            (_, Some(action @ (QuickSave | QuickLoad | Help | Times))) => self.perform(action)?,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn saves(&self) -> Saves<'_> {
        self.campaign.saves(&*self.store)
    }

    pub(super) fn open(&mut self, page: Page) {
        self.controls = Controls::default();
        self.menu = Some(Menu::new(
            page,
            self.campaign.is_replay(),
            &self.preferences,
            self.campaign.story(),
        ));
    }

    fn change(&mut self, item: Item, is_up: bool) -> Result<(), Error> {
        let Item::Change(setting) = item else { return Ok(()) };
        self.preferences.step(setting, is_up);
        self.preferences.persist(setting, &*self.store)
    }

    fn choose(&mut self, item: Item) -> Result<(), Error> {
        match item {
            Item::Save | Item::Load(_) if self.campaign.is_replay() => {}
            Item::Resume => self.menu = None,
            Item::Save if self.campaign.game.outcome() == Some(Outcome::Died) => {
                self.hud.say("It is too late to save");
            }
            Item::Save => {
                self.saves().write(Slot::Quick, &self.campaign.save())?;
                self.menu = None;
                self.hud.say("Saved");
            }
            Item::Load(slot) => match self.saves().read(slot)? {
                Some((save, path)) => {
                    self.campaign.load(&save, &path)?;
                    self.hud.say("Loaded");
                    self.menu = None;
                }
                None => self.hud.say(format!("There is no {slot} save yet")),
            },
            Item::Restart => {
                self.campaign.restart()?;
                self.menu = None;
            }
            Item::Start(episode, difficulty) => {
                self.campaign.new_game(episode, difficulty)?;
                self.preferences.difficulty = difficulty;
                self.menu = None;
                self.announce_level()?;
                self.preferences.persist(Setting::Difficulty, &*self.store)?;
            }
            Item::Open(page) => self.open(page),
            Item::Change(_) => self.change(item, true)?,
            Item::Keys => self.hud.shows_keys = true,
            Item::Quit => self.requests.push(Request::Quit),
        }
        Ok(())
    }
}
