//! The ends and the starts of levels.

use super::App;
use super::bindings::Action;
use super::menu::Page;
use super::store::Slot;
use crate::formats::Error;
use crate::game::Outcome;

impl App {
    /// Leaves the tally, or the word of death.
    pub(super) fn continue_after_ending(&mut self) -> Result<(), Error> {
        match (self.campaign.game.outcome(), self.campaign.next_level()) {
            (Some(Outcome::Died), _) => self.campaign.restart(),
            (_, Some(parameters)) => {
                self.campaign.enter(parameters).and_then(|()| self.announce_level())
            }
            (_, None) => {
                self.open(Page::NewGame);
                Ok(())
            }
        }
    }

    /// Names a level that has just begun, and saves its start.
    pub(super) fn announce_level(&mut self) -> Result<(), Error> {
        if self.campaign.game.inventory().is_none() {
            return Ok(());
        }
        self.hud.say(self.level_name().to_owned());
        self.saves().write(Slot::Level, self.campaign.level_start())
    }

    /// Greets a campaign that has just been put in place. The save of one that is in progress is
    /// offered, and not replaced.
    pub fn reset_ui(&mut self) -> Result<(), Error> {
        (self.menu, self.shows_map) = (None, false);
        self.hud.advance(std::time::Duration::MAX);
        if self.campaign.game.inventory().is_none() || self.campaign.is_replay() {
            return Ok(());
        }
        let reached = self.saves().read(Slot::Level).ok().flatten();
        let is_in_progress = reached.is_some_and(|(save, _)| save.parameters.levels_done > 0);
        if !is_in_progress {
            self.announce_level()?;
        }
        let key = |action| self.preferences.keys.first_key(action);
        let [forward, left, back, right, open, menu, help] = [
            Action::Forward,
            Action::StepLeft,
            Action::Back,
            Action::StepRight,
            Action::Use,
            Action::Menu,
            Action::Help,
        ]
        .map(key);
        // A terminal cannot tell of Ctrl alone.
        let mut triggers = self.preferences.keys.keys(Action::Fire);
        let fire = triggers
            .find(|&key| key == if self.is_textual { "L" } else { "Click" })
            .unwrap_or(key(Action::Fire));
        let mut advice = format!(
            "{}\n{forward}{left}{back}{right} walk, arrows turn, {fire} fires, {open} opens, {help} lists the keys",
            self.level_name()
        );
        if is_in_progress {
            advice += &format!("\n{menu} has the last level that you reached");
        }
        self.hud.explain(advice);
        Ok(())
    }
}
