//! Level transitions: what follows the end of a level, and what is shown and saved as one starts.

use super::App;
use super::bindings::Action;
use super::controls::Controls;
use super::menu::Page;
use super::store::Slot;
use super::story::Reading;
use crate::formats::Error;
use crate::game::Outcome;

impl App {
    /// Goes on from the end of a level: to its start after a death, and otherwise to the next
    /// level. After the last level comes the closing text, and then the menu offers a new game.
    pub(super) fn continue_after_ending(&mut self) -> Result<(), Error> {
        if self.campaign.game.outcome() == Some(Outcome::Died) {
            self.campaign.restart()
        } else if let Some(parameters) = self.campaign.next_level() {
            self.campaign.enter(parameters)?;
            self.announce_level()
        } else {
            self.show_text(self.campaign.story().closing.clone());
            self.offer_new_game_if_over();
            Ok(())
        }
    }

    /// Turns a page of the opening or the closing text, or with `skips_all` closes it.
    pub(super) fn turn_page(&mut self, skips_all: bool) {
        self.reading = self.reading.take().and_then(Reading::turned).filter(|_| !skips_all);
        self.offer_new_game_if_over();
    }

    fn offer_new_game_if_over(&mut self) {
        if self.reading.is_none() && self.campaign.game.outcome().is_some() {
            self.open(Page::first_of_new_game(self.campaign.story()));
        }
    }

    fn show_text(&mut self, text: Option<String>) {
        let title = self.campaign.story().title.as_deref().unwrap_or(self.level_name());
        self.reading = text.and_then(|text| Reading::new(title, &text));
        self.controls = Controls::default();
    }

    /// Shows the name and any opening text of a level that has just begun, and writes the autosave.
    pub(super) fn announce_level(&mut self) -> Result<(), Error> {
        if self.campaign.game.inventory().is_none() {
            return Ok(());
        }
        self.hud.say(self.level_name().to_owned());
        self.show_opening();
        self.saves().write(Slot::Level, self.campaign.level_start())
    }

    fn show_opening(&mut self) {
        if let Some(opening) = &self.campaign.story().opening {
            self.show_text(Some(opening.clone()));
        }
    }

    /// Resets the menu, the map and the message for a campaign that has just been put in place.
    ///
    /// If the autosave is of a later level than the first, it is offered instead of overwritten.
    pub fn reset_ui(&mut self) -> Result<(), Error> {
        self.menu = None;
        self.reading = None;
        self.shows_map = false;
        self.hud.clear_message();
        if self.campaign.game.inventory().is_none() || self.campaign.is_replay() {
            return Ok(());
        }
        let reached = self.saves().read(Slot::Level).ok().flatten();
        let is_in_progress = reached.is_some_and(|(save, _)| save.parameters.levels_done > 0);
        if is_in_progress {
            self.show_opening();
        } else {
            self.announce_level()?;
        }
        let mut advice = format!("{}\n{}", self.level_name(), self.controls_hint());
        if is_in_progress {
            let menu = self.preferences.keys.first_key(Action::Menu);
            advice += &format!("\n{menu} has the last level that you reached");
        }
        self.hud.explain(advice);
        Ok(())
    }

    /// Returns one line that names the most important keys, as they are bound.
    fn controls_hint(&self) -> String {
        let keys = &self.preferences.keys;
        let walk_actions = [Action::Forward, Action::StepLeft, Action::Back, Action::StepRight];
        let walk = walk_actions.map(|action| keys.first_key(action)).concat();
        // The first key for firing is Ctrl, which a terminal does not report by itself.
        let best_fire = if self.is_textual { "L" } else { "Click" };
        let is_bound = keys.action(best_fire) == Some(Action::Fire);
        let fire = if is_bound { best_fire } else { keys.first_key(Action::Fire) };
        let open = keys.first_key(Action::Use);
        let help = keys.first_key(Action::Help);
        format!("{walk} walk, arrows turn, {fire} fires, {open} opens, {help} lists the keys")
    }
}
