//! What keys, clicks and taps do while the menu is open.

use std::time::Duration;

use glam::DVec2;

use super::bindings::{Action, Bindings};
use super::controls::Controls;
use super::menu::{Item, Layout, Menu, Page, Target};
use super::panel::Room;
use super::preferences::{Preferences, Setting};
use super::{App, Request, font};
use crate::formats::Error;

impl App {
    /// Opens the menu at a page, in place of any that is open.
    pub(super) fn open(&mut self, page: Page) {
        self.controls = Controls::default();
        self.update_art();
        self.menu = Some(Menu::new(page, self.contents(page)));
    }

    /// Takes the position of the mouse pointer or of a finger, from 0 to 1 across and down the frame.
    pub fn point_at(&mut self, position: DVec2) {
        self.pointer = Some(position);
        if let (Some(Target::Row(row) | Target::Less(row)), Some(menu)) =
            (self.target(), &mut self.menu)
        {
            menu.select(row);
        }
    }

    pub(super) fn menu_layout(&self, room: Room) -> Layout {
        Layout { room, is_for_touch: self.is_touched() }
    }

    /// Returns what is under the pointer now. The page may have changed since it last moved.
    fn target(&self) -> Option<Target> {
        let (menu, size) = (self.menu.as_ref()?, self.text_size());
        let layout = self.menu_layout(font::room(size));
        let pixel = (self.pointer? * size.0.as_dvec2()).as_ivec2();
        let (line, column) = font::letter_at(&menu.panel(layout), size, pixel)?;
        menu.target_at(layout, line, column)
    }

    pub(super) fn key_in_menu(
        &mut self,
        name: &str,
        action: Option<Action>,
        confirms: bool,
    ) -> Result<(), Error> {
        use Action::*;
        let Some(menu) = &mut self.menu else { return Ok(()) };
        let (page, item) = (menu.page, menu.selected());
        if let Page::Binding(bound) = page
            && name != "Esc"
            && Bindings::is_name(name)
        {
            let changed = self.preferences.keys.bind(bound, name);
            self.go_back();
            return self.preferences.persist_keys(&changed, &*self.store);
        }
        match (name, action) {
            (_, Some(action @ (Screenshot | Fullscreen))) => self.perform(action)?,
            ("PadEast", _) | (_, Some(Menu)) => self.go_back(),
            (_, Some(Help)) if page == Page::Keys => self.go_back(),
            (_, Some(Help)) => self.choose(Item::Open(Page::Keys))?,
            ("Up" | "WheelUp", _) | (_, Some(Forward)) => menu.step(false),
            ("Down" | "WheelDown", _) | (_, Some(Back)) => menu.step(true),
            ("Left" | "RightClick", _) | (_, Some(TurnLeft | StepLeft)) => {
                self.change(item, false)?
            }
            ("Right", _) | (_, Some(TurnRight | StepRight)) => self.change(item, true)?,
            ("Click" | "Tap", _) => self.click(name == "Click")?,
            // Ctrl fires, which would confirm, but here it may be the start of a shortcut.
            ("Ctrl", _) => {}
            _ if confirms => self.choose(item)?,
            (_, Some(action @ (QuickSave | QuickLoad | Times))) => self.perform(action)?,
            _ => {}
        }
        Ok(())
    }

    fn click(&mut self, is_mouse: bool) -> Result<(), Error> {
        let (Some(target), Some(position), Some(menu)) =
            (self.target(), self.pointer, &mut self.menu)
        else {
            return Ok(());
        };
        if menu.is_second_click(position) {
            return Ok(());
        }
        let (Target::Row(row) | Target::Less(row) | Target::More(row)) = target;
        menu.select(row);
        let (page, item) = (menu.page, menu.selected());
        match target {
            Target::Row(_) => self.choose(item)?,
            Target::Less(_) => self.change(item, false)?,
            Target::More(_) => {}
        }
        match &mut self.menu {
            Some(menu) if menu.page != page => {
                menu.opening_click = Some((position, Duration::ZERO))
            }
            Some(_) => {}
            // Whoever starts to play with the mouse wants to look with it.
            None => self.has_mouse_look |= is_mouse,
        }
        Ok(())
    }

    /// Goes to the page below. Some pages have no game behind them to go back to.
    fn go_back(&mut self) {
        let Some(menu) = &mut self.menu else { return };
        if menu.pop() {
            self.renew_page();
        } else if !matches!(menu.page, Page::Title | Page::Died | Page::End) {
            self.menu = None;
        }
    }

    /// Reads the page that is open again, since something that it shows may have changed.
    pub(super) fn renew_page(&mut self) {
        if let Some(page) = self.menu.as_ref().map(|menu| menu.page) {
            let contents = self.contents(page);
            if let Some(menu) = &mut self.menu {
                menu.renew(contents);
            }
        }
    }

    fn change(&mut self, item: Item, is_up: bool) -> Result<(), Error> {
        let Item::Change(setting) = item else { return Ok(()) };
        self.preferences.step(setting, is_up);
        self.renew_page();
        self.preferences.persist(setting, &*self.store)
    }

    fn choose(&mut self, item: Item) -> Result<(), Error> {
        match item {
            Item::Resume => self.menu = None,
            Item::Open(page) => {
                let contents = self.contents(page);
                if let Some(menu) = &mut self.menu {
                    menu.push(page, contents);
                }
            }
            Item::Back => self.go_back(),
            Item::Save(slot) => {
                self.save(slot)?;
                self.menu = None;
                self.hud.say("Saved");
            }
            Item::Load(slot) => self.load(slot)?,
            Item::Restart => {
                self.campaign.restart()?;
                self.resume_play();
            }
            Item::Start(start, difficulty) => {
                self.campaign.new_game(start, difficulty)?;
                self.preferences.difficulty = difficulty;
                self.resume_play();
                self.announce_level()?;
                self.preferences.persist(Setting::Difficulty, &*self.store)?;
            }
            Item::Change(_) => self.change(item, true)?,
            Item::ResetKeys => {
                self.preferences.keys = Bindings::default();
                self.renew_page();
                Preferences::forget_keys(&*self.store)?;
            }
            Item::Quit => self.requests.push(Request::Quit),
        }
        Ok(())
    }
}
