//! Input handling: sends each key, turn of the wheel, click and touch to the menu, the story or the
//! game.

use super::bindings::{Action, name_of};
use super::controls::Controls;
use super::hints::Device;
use super::menu::Page;
use super::preferences::{Setting, cycle};
use super::saves::Slot;
use super::{App, Request};
use crate::formats::Error;
use crate::game::Outcome;

impl App {
    /// Takes a key by its position, named as on the web (`KeyW`, `ArrowUp`), a button by its name in
    /// the settings (`Click`, `PadSouth`), a button on a touch screen (`TouchFire`), or a `Tap` beside
    /// those.
    pub fn key(&mut self, code: &str, is_down: bool) {
        if !is_down {
            return self.controls.release(code);
        }
        let name = name_of(code);
        self.use_device(Device::of_key(name));
        let action = self.preferences.keys.action(name);
        let confirms = matches!(name, "Enter" | "NumpadEnter" | "Tap")
            || matches!(action, Some(Action::Use | Action::Fire));
        // Esc works however the keys are bound, so that the menu can always be reached.
        let action = if name == "Esc" { Some(Action::Menu) } else { action };
        // A click that takes the mouse does nothing else in play, so that it wastes no shot.
        let takes_mouse = name == "Click" && !self.has_mouse_look && self.menu.is_none();
        self.has_mouse_look |= takes_mouse;
        let is_alive = self.campaign.game.outcome() != Some(Outcome::Died);
        let result = match action {
            _ if self.menu.is_some() => self.key_in_menu(name, action, confirms),
            Some(action @ (Action::Screenshot | Action::Fullscreen)) => self.perform(action),
            _ if self.reading.is_some() => {
                if confirms || action == Some(Action::Menu) {
                    self.turn_page(!confirms);
                }
                Ok(())
            }
            _ if confirms && self.awaits_key() && is_alive => self.continue_after_ending(),
            _ if self.shows_map && matches!(name, "WheelUp" | "WheelDown" | "TouchWeapon") => {
                self.map_zoom = if name == "TouchWeapon" {
                    self.map_zoom.cycled()
                } else {
                    self.map_zoom.stepped(name == "WheelUp")
                };
                Ok(())
            }
            Some(action) if !takes_mouse => {
                self.controls.press(code, action);
                self.perform(action)
            }
            _ => Ok(()),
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

    /// Whether a key is down, and does something in the game.
    #[cfg(feature = "cli")]
    pub fn is_held(&self, code: &str) -> bool {
        self.controls.is_held(code)
    }

    /// Whether the menu will take the next key as an action's new one.
    #[cfg(feature = "web")]
    pub fn awaits_binding(&self) -> bool {
        self.menu.as_ref().is_some_and(|menu| matches!(menu.page, Page::Binding(_)))
    }

    pub fn action_of(&self, code: &str) -> Option<Action> {
        self.preferences.keys.action(name_of(code))
    }

    /// Notes what the player plays with, which decides the words of hints and the size of menus.
    pub fn use_device(&mut self, device: Device) {
        if std::mem::replace(&mut self.device, device) != device {
            self.renew_page();
        }
    }

    /// Releases the keys and the mouse, as when the focus is lost. In a fight, this opens the menu, and
    /// leaving that takes the mouse back.
    pub fn pause(&mut self) {
        self.controls = Controls::default();
        if self.is_fighting() {
            self.open(Page::Paused);
        } else if self.menu.is_none() {
            self.has_mouse_look = false;
        }
    }

    /// Does what a press of an action does at once. Held actions reach the game through `controls`.
    pub(super) fn perform(&mut self, action: Action) -> Result<(), Error> {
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
            Action::ZoomIn | Action::ZoomOut => {
                self.map_zoom = self.map_zoom.stepped(action == Action::ZoomIn)
            }
            Action::Menu => self.open(Page::Paused),
            Action::Help => self.open(Page::Keys),
            Action::QuickSave | Action::QuickLoad if self.campaign.is_replay() => {}
            Action::QuickSave if self.is_at_title() => {}
            Action::QuickSave if !self.can_save() => self.hud.say("It is too late to save"),
            Action::QuickSave => {
                self.save(Slot::Quick)?;
                self.renew_page();
                self.hud.say("Saved");
            }
            Action::QuickLoad => self.load(Slot::Quick)?,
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
            Action::Times => self.hud.shows_times = !self.hud.shows_times,
            Action::Backend => self.requests.push(Request::NextBackend),
            Action::Difference if self.abilities.can_compare => {
                self.shows_difference = !self.shows_difference
            }
            Action::Difference => self.hud.say("The benchmark button compares the pixels"),
            Action::Fullscreen => self.requests.push(Request::ToggleFullscreen),
            Action::Screenshot => self.requests.push(Request::Screenshot),
            _ => {}
        }
        Ok(())
    }
}
