//! When the game is saved, and into which slot. Nothing that holds progress is replaced unasked.

use std::path::Path;

use super::App;
use super::preview::{PICTURE_SIZE, Preview};
use super::saves::{Saves, Slot, Stored};
use crate::formats::{Error, FIRST_LEVEL};
use crate::game::save::Save;
use crate::game::{Look, Outcome};
use crate::render::{Filter, Frame, Settings, Size, reference};

impl App {
    pub(super) fn saves(&self) -> Saves<'_> {
        self.campaign.saves(&*self.store)
    }

    pub(super) fn can_save(&self) -> bool {
        let is_dead = self.campaign.game.outcome() == Some(Outcome::Died);
        !(is_dead || self.campaign.is_replay() || self.is_at_title())
    }

    /// Saves the game as it stands. The quick save that this replaces becomes the previous one.
    pub(super) fn save(&mut self, slot: Slot) -> Result<(), Error> {
        if let Some(old) = self.saves().read(slot).ok().flatten().filter(|_| slot == Slot::Quick) {
            self.saves().write(Slot::PreviousQuick, &old.save, old.preview.as_ref())?;
        }
        let preview = self.preview();
        self.saves().write(slot, &self.campaign.save(), Some(&preview))
    }

    /// Writes the autosaves for a level that has just begun. The start of an episode is no progress,
    /// so a new game replaces nothing.
    pub(super) fn save_progress(&mut self) -> Result<(), Error> {
        let levels_done = |save: &Save| save.parameters.levels_done;
        let start = self.campaign.level_start().clone();
        if levels_done(&start) == 0 {
            return Ok(());
        }
        let preview = self.preview();
        self.saves().write(Slot::Auto, &start, Some(&preview))?;

        let story = self.campaign.story();
        let has_own_slot =
            |&episode: &usize| story.episodes[episode].1.path != Path::new(FIRST_LEVEL);
        let slot = Slot::Furthest(story.episode.filter(has_own_slot));
        let is_secret = story.episode.is_none() && !story.episodes.is_empty();
        let furthest = self.saves().read(slot).ok().flatten();
        if is_secret || furthest.is_some_and(|it| levels_done(&it.save) >= levels_done(&start)) {
            return Ok(());
        }
        self.saves().write(slot, &start, Some(&preview))
    }

    /// Saves a game in play that is about to be quit, so that the title can continue it.
    pub fn save_on_leaving(&mut self) -> Result<(), Error> {
        let game = &self.campaign.game;
        let is_under_way = game.inventory().is_some() && game.outcome().is_none();
        // A glance at the first level must not push aside the place that was left the last time.
        let is_progress =
            self.hints.are_followed() || self.campaign.level_start().parameters.levels_done > 0;
        if is_under_way && is_progress && self.can_save() { self.save(Slot::Auto) } else { Ok(()) }
    }

    pub(super) fn load(&mut self, slot: Slot) -> Result<(), Error> {
        let Some(Stored { save, path, .. }) = self.saves().read(slot)? else {
            self.hud.say(format!("There is no {slot} save yet"));
            return Ok(());
        };
        self.campaign.load(&save, &path)?;
        self.resume_play();
        self.hud.say("Loaded");
        Ok(())
    }

    fn preview(&mut self) -> Preview {
        // Dates must rise even if the clock does not, since they say which save is the newest.
        let newest_ms = self.saves().all().first().map_or(0, Stored::saved_at_ms);
        let saved_at_ms = self.store.now_ms().max(newest_ms.saturating_add(1));
        let game = &self.campaign.game;
        let settings = Settings::new(Size(PICTURE_SIZE)).with_filter(Filter::Smooth);
        let mut frame = Frame::default();
        let plan =
            self.setup.plan(game.scene(), &game.camera(1.0, Look::default()), &settings, &[]);
        reference::render(&plan, &mut frame);
        Preview::new(saved_at_ms, &game.scene().level().name, &frame)
    }
}
