//! What keys and the menu do.

use glam::DVec2;

use super::bindings::{Action, name_of};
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
            _ if confirms && self.awaits_key() => self.continue_after_ending(),
            Some(action) => {
                self.has_mouse_look |= name == "Click";
                self.controls.press(code, action);
                self.perform(action)
            }
            None => Ok(()),
        };
        result.unwrap_or_else(|error| self.hud.show_error(error));
    }

    /// Takes notches of the wheel, upwards, or parts of one.
    pub fn wheel(&mut self, notches: f64) {
        self.wheel_notches += notches;
        if self.wheel_notches.abs() >= 1.0 {
            let code =
                if std::mem::take(&mut self.wheel_notches) > 0.0 { "WheelUp" } else { "WheelDown" };
            self.key(code, true);
            self.key(code, false);
        }
    }

    pub fn action_of(&self, code: &str) -> Option<Action> {
        self.preferences.keys.action(name_of(code))
    }

    /// Takes the place of a free pointer, from 0 to 1 across and down the frame.
    pub fn point_at(&mut self, place: DVec2) {
        let Some(menu) = &mut self.menu else { return };
        let size = self.settings.size;
        let pixel = (place * size.0.as_dvec2()).as_ivec2();
        let panel = menu.panel(&self.preferences);
        let place = font::letter_at(&panel, size, pixel).filter(|&(line, _)| menu.point_at(line));
        self.pointed = place.map(|(line, column)| {
            let arrow = panel.lines[line].text.find('<');
            if arrow.is_some_and(|arrow| arrow.abs_diff(column) <= 1) {
                Pointed::Less
            } else {
                Pointed::Item
            }
        });
    }

    /// Opens the menu if there is a fight to be kept waiting.
    pub fn pause(&mut self) {
        (self.controls, self.has_mouse_look) = Default::default();
        let game = &self.campaign.game;
        let is_fighting = game.inventory().is_some() && game.outcome().is_none();
        if is_fighting && self.menu.is_none() && !self.campaign.is_replay() {
            self.open(Page::Main);
        }
    }

    fn perform(&mut self, action: Action) -> Result<(), Error> {
        let inventory = self.campaign.game.inventory();
        match action {
            Action::Weapon1 | Action::Weapon2 | Action::Weapon3 | Action::Weapon4 => {
                self.controls.weapon = Some(action as usize - Action::Weapon1 as usize);
            }
            Action::NextWeapon | Action::PreviousWeapon => {
                self.controls.weapon =
                    inventory.map(|it| it.adjacent_weapon(action == Action::NextWeapon));
            }
            Action::Map => self.shows_map ^= true,
            Action::Menu if self.hud.shows_keys => self.hud.shows_keys = false,
            Action::Menu => self.open(Page::Main),
            Action::QuickSave => self.choose(Item::Save)?,
            Action::QuickLoad => self.choose(Item::Load(Slot::Quick))?,
            Action::MouseLook => self.has_mouse_look ^= true,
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
            Action::Help => self.hud.shows_keys ^= true,
            Action::Times => self.hud.shows_times ^= true,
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
            (_, Some(Screenshot | Fullscreen)) => action.map_or(Ok(()), |it| self.perform(it))?,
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
        self.controls = Default::default();
        self.menu = Some(Menu::new(page, self.campaign.is_replay(), &self.preferences));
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
            Item::Start(difficulty) => {
                self.campaign.new_game(difficulty)?;
                (self.preferences.difficulty, self.menu) = (difficulty, None);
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
