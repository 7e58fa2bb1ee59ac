//! Transitions: the title screen, what is shown as a level starts, and what follows its end.

use std::time::Duration;

use super::App;
use super::controls::Controls;
use super::menu::Page;
use super::story::Reading;
use crate::formats::Error;
use crate::world::{Camera, TICKS_PER_SECOND};

/// The title's view swings this far to each side of the start's direction, and back in this time.
const SWING_DEG: f64 = 22.0;
const SWING_PERIOD_S: f64 = 50.0;

impl App {
    /// Shows the title screen over the level that is in place, which only serves as its scenery.
    pub fn show_title(&mut self) {
        self.resume_play();
        self.title_time = Some(Duration::ZERO);
        self.open(Page::Title);
    }

    /// Goes straight into the level that is in place.
    pub fn start_playing(&mut self) {
        self.resume_play();
        if self.campaign.game.inventory().is_some() && !self.campaign.is_replay() {
            self.hud.say(self.level_name().to_owned());
        }
    }

    pub fn is_at_title(&self) -> bool {
        self.title_time.is_some()
    }

    /// Lets time pass behind the title. Flames and water move, but no tick of the game runs.
    pub(super) fn advance_title(&mut self, elapsed: Duration) {
        if let Some(time) = &mut self.title_time {
            *time = time.saturating_add(elapsed);
            self.campaign.game.scene_mut().tick =
                (time.as_secs_f64() * f64::from(TICKS_PER_SECOND)) as u32;
        }
    }

    pub(super) fn title_camera(&self) -> Option<Camera> {
        let phase = self.title_time?.as_secs_f64() / SWING_PERIOD_S * std::f64::consts::TAU;
        let start = self.scene().level().start;
        Some(start.with_angle_deg(start.angle_deg + SWING_DEG * libm::sin(phase)))
    }

    /// Closes all that lies over a game which has just been started or loaded.
    pub(super) fn resume_play(&mut self) {
        (self.menu, self.reading, self.title_time) = (None, None, None);
        self.since_ending = Duration::ZERO;
        self.shows_map = false;
        self.hud.clear_news();
    }

    /// Goes on from a level that has been left. After the last come the closing text and the totals.
    pub(super) fn continue_after_ending(&mut self) -> Result<(), Error> {
        if let Some(parameters) = self.campaign.next_level() {
            self.campaign.enter(parameters)?;
            return self.announce_level();
        }
        self.hud.clear_news();
        self.show_text(self.campaign.story().closing.clone());
        self.show_end_if_over();
        Ok(())
    }

    /// Turns a page of the opening or the closing text, or with `skips_all` closes it.
    pub(super) fn turn_page(&mut self, skips_all: bool) {
        self.reading = self.reading.take().and_then(Reading::turned).filter(|_| !skips_all);
        self.show_end_if_over();
    }

    /// Shows the name and any opening text of a level that has just begun, and saves the progress.
    pub(super) fn announce_level(&mut self) -> Result<(), Error> {
        if self.campaign.game.inventory().is_none() {
            return Ok(());
        }
        self.hud.say(self.level_name().to_owned());
        if let Some(opening) = &self.campaign.story().opening {
            self.show_text(Some(opening.clone()));
        }
        self.save_progress()
    }

    fn show_end_if_over(&mut self) {
        if self.reading.is_none() && self.campaign.game.outcome().is_some() {
            self.open(Page::End);
        }
    }

    fn show_text(&mut self, text: Option<String>) {
        let story = self.campaign.story();
        let episode =
            story.episode.filter(|_| story.episodes.len() > 1).map(|it| &story.episodes[it].0);
        let title = episode.or(story.title.as_ref()).map_or(self.level_name(), String::as_str);
        self.reading = text.and_then(|text| Reading::new(title, &text));
        self.controls = Controls::default();
    }
}
