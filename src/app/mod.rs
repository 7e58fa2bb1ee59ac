//! What every front end shares: keys and time go in; plans, text and sounds come out.

mod aids;
mod art;
mod automap;
mod bindings;
mod campaign;
mod clock;
mod commands;
mod controls;
mod effects;
mod font;
mod governor;
mod hud;
mod menu;
#[cfg(any(sound, feature = "web"))]
mod music;
pub mod panel;
pub mod preferences;
mod scaling;
pub mod store;
mod story;
mod synth;
#[cfg(test)]
mod tests;
mod transitions;
mod voices;

use std::time::Duration;

use aids::Aids;
use art::OverlayArt;
#[cfg(feature = "cli")]
pub use bindings::Action;
pub use campaign::Campaign;
use clock::Clock;
use controls::Controls;
use glam::DVec2;
pub use governor::FrameTime;
use hud::Hud;
use menu::{Menu, Pointed};
use panel::Panel;
use preferences::Preferences;
use scaling::Scaling;
use store::Store;
use story::Reading;
pub use voices::Voice;
use voices::Voices;

use crate::game::demo::ReplayError;
use crate::game::{Event, Outcome};
use crate::render::{Overlay, Picture, Plan, Settings, Setup};
use crate::world::{Camera, Scene};

/// After a level's end, keys wait this long, so that one pressed in the fight skips nothing.
const ENDING_PAUSE: Duration = Duration::from_millis(700);

/// What only a front end can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Quit,
    NextBackend,
    /// Goes on to the next style of a terminal's picture.
    NextStyle,
    ToggleDifference,
    ToggleFullscreen,
    Screenshot,
}

/// A campaign in play.
pub struct App {
    pub campaign: Campaign,
    store: Box<dyn Store>,
    /// The preferences as they are in this run. Only what the menu changes is stored.
    pub preferences: Preferences,
    /// The preferences give its filter, its lighting and its field of view.
    pub settings: Settings,
    pub hud: Hud,
    /// The front end writes [`Self::panels`] itself, so they are left out of the plan.
    is_textual: bool,
    /// Why a replay stopped early.
    pub failure: Option<ReplayError>,
    clock: Clock,
    controls: Controls,
    setup: Setup,
    scaling: Scaling,
    art: OverlayArt,
    voices: Voices,
    requests: Vec<Request>,
    menu: Option<Menu>,
    /// The opening or the closing text, while it is shown.
    reading: Option<Reading>,
    aids: Aids,
    pointed: Option<Pointed>,
    wheel_notches: f64,
    has_mouse_look: bool,
    shows_map: bool,
    since_ending: Duration,
}

impl App {
    pub fn new(
        campaign: Campaign,
        store: Box<dyn Store>,
        preferences: Preferences,
        settings: Settings,
        is_textual: bool,
    ) -> Self {
        let mut app = Self {
            campaign,
            store,
            preferences,
            settings,
            hud: Hud::default(),
            is_textual,
            failure: None,
            clock: Clock::default(),
            controls: Controls::default(),
            setup: Setup::default(),
            scaling: Scaling::default(),
            art: OverlayArt::new(),
            voices: Voices::default(),
            requests: Vec::new(),
            menu: None,
            reading: None,
            aids: Aids::default(),
            pointed: None,
            wheel_notches: 0.0,
            has_mouse_look: false,
            shows_map: false,
            since_ending: Duration::ZERO,
        };
        if let Err(error) = app.reset_ui() {
            app.hud.show_error(error);
        }
        app
    }

    pub fn scene(&self) -> &Scene {
        self.campaign.game.scene()
    }

    pub fn level_name(&self) -> &str {
        &self.scene().level().name
    }

    /// Whether the mouse should be hidden, and kept in the window.
    pub fn wants_mouse(&self) -> bool {
        self.has_mouse_look && self.menu.is_none() && !self.campaign.is_replay()
    }

    /// Takes raw mouse movement, right and down.
    pub fn mouse(&mut self, right: f64, down: f64) {
        let Preferences { mouse_speed, invert_mouse, .. } = self.preferences;
        if self.wants_mouse() {
            let up = if invert_mouse { down } else { -down };
            self.controls.look(DVec2::new(right, up) * mouse_speed);
        }
    }

    /// Takes a gamepad's sticks, for walking and for looking: right and up, from -1 to 1.
    #[cfg_attr(not(gamepad), allow(dead_code))]
    pub fn sticks(&mut self, walk: DVec2, look: DVec2) {
        let up = if self.preferences.invert_mouse { -look.y } else { look.y };
        self.controls.sticks = [walk, look.with_y(up)];
    }

    /// Runs the ticks that have come due, unless the menu or a text is open.
    pub fn advance(&mut self, elapsed: Duration) {
        // A text hides the messages, so they wait for it.
        if self.reading.is_none() {
            self.hud.advance(elapsed);
        }
        if self.menu.is_none() && self.reading.is_none() {
            for _ in 0..self.clock.advance(elapsed) {
                self.tick();
            }
        }
    }

    /// Runs one tick, whatever the time. Returns false if nothing moved.
    pub fn tick(&mut self) -> bool {
        let mut has_moved = false;
        if self.failure.is_none() {
            let input =
                self.controls.take_input(self.preferences.aim_help, self.aids.take_cheats());
            match self.campaign.tick(input) {
                Ok(moved) => has_moved = moved,
                Err(error) => self.failure = Some(error),
            }
        }
        if !has_moved && self.campaign.is_replay() {
            self.requests.push(Request::Quit);
        }
        self.update_art();
        let game = &self.campaign.game;
        let listener = self.camera();
        let events = if has_moved { game.events() } else { &[] };
        for &event in events {
            match event {
                Event::Sound(cue, place_q16) => {
                    self.voices.add(cue, game.scene().level(), place_q16, &listener)
                }
                _ if game.inventory().is_some() => self.hud.notice(event, game),
                _ => {}
            }
        }
        if let Some(effects) = &mut self.art.effects {
            effects.advance(clock::TICK);
            for &event in events {
                effects.notice(event);
            }
        }
        self.since_ending =
            game.outcome().map_or(Duration::ZERO, |_| self.since_ending + clock::TICK);
        has_moved
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    #[cfg_attr(not(sound), allow(dead_code))]
    pub fn take_voices(&mut self) -> Vec<Voice> {
        self.voices.take(self.preferences.volume)
    }

    pub fn camera(&self) -> Camera {
        let pending = self.controls.pending_look();
        self.campaign.game.view(self.fraction(), pending, self.preferences.head_bob)
    }

    /// The text over the picture, from back to front, with messages wrapped at so many columns.
    pub fn panels(&self, columns: usize) -> Vec<Panel> {
        let game = &self.campaign.game;
        let keys = &self.preferences.keys;
        if let Some(reading) = self.reading.as_ref().filter(|_| self.menu.is_none()) {
            let page = reading.panel(keys.first_key(bindings::Action::Use), columns);
            return std::iter::once(page).chain(self.hud.error_panel(columns)).collect();
        }
        let mut panels = Vec::from_iter(hud::status(game).into_iter().flatten());
        panels.extend(match &self.menu {
            _ if self.hud.shows_keys => None,
            Some(menu) => Some(menu.panel(&self.preferences)),
            None if game.outcome() == Some(Outcome::Died) && !self.awaits_key() => None,
            None => hud::ending(game, self.campaign.next_level().is_some(), keys),
        });
        panels.extend(self.hud.panels(keys, columns, || self.aids.lines(game, keys)));
        panels
    }

    pub fn plan(&mut self) -> Plan<'_> {
        self.update_art();
        let Preferences { filter, lighting, fov_deg, .. } = self.preferences;
        self.settings = Settings { filter, lighting, fov_deg, ..self.settings };
        let camera = self.camera();
        let pictures = self.overlay(&camera);
        let overlay = Overlay { pictures: &pictures, atlas: Some(&self.art.atlas) };
        let plan =
            self.setup.plan_with(self.campaign.game.scene(), &camera, &self.settings, overlay);
        if self.hud.shows_times {
            self.aids.aimed_at = plan.pick(plan.scene_width() / 2, self.settings.size.height() / 2);
        }
        plan
    }

    fn overlay(&self, camera: &Camera) -> Vec<Picture> {
        let game = &self.campaign.game;
        let size = self.settings.size;
        let OverlayArt { font, effects, .. } = &self.art;
        let mut pictures = Vec::new();
        if let Some(effects) = effects {
            let is_alive = game.outcome() != Some(Outcome::Died);
            let weapon = game.weapon(self.fraction());
            effects.draw(camera, &self.settings, is_alive, weapon, font, &mut pictures);
        }
        if self.shows_map {
            automap::draw(game, camera, size, font, &mut pictures);
        }
        if !self.is_textual && self.scaling.hud_size().is_none() {
            for panel in self.panels(font::columns(size)) {
                font.draw(&panel, size, &mut pictures);
            }
        }
        pictures
    }

    /// How far the view is between the last two ticks. A level that was left has stopped.
    fn fraction(&self) -> f64 {
        let is_left = matches!(self.campaign.game.outcome(), Some(Outcome::Left { .. }));
        if is_left { 1.0 } else { self.clock.fraction() }
    }

    fn awaits_key(&self) -> bool {
        let has_ended = self.campaign.game.outcome().is_some();
        has_ended && self.since_ending >= ENDING_PAUSE && !self.campaign.is_replay()
    }

    fn update_art(&mut self) {
        if let Err(error) = self.art.update(&self.campaign.game) {
            self.hud.show_error(format!("there is no room for the level's weapons: {error}"));
        }
    }
}
