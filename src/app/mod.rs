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
mod hints;
mod hud;
mod menu;
mod menu_commands;
#[cfg(any(sound, feature = "web"))]
mod music;
mod pages;
pub mod panel;
pub mod preferences;
mod preview;
pub mod saves;
mod saving;
mod scaling;
mod screen;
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
pub use hints::Device;
use hints::Hints;
use hud::Hud;
use menu::{Menu, Page};
use preferences::Preferences;
use scaling::Scaling;
use store::Store;
use story::Reading;
pub use voices::Voice;
use voices::Voices;

use crate::game::demo::ReplayError;
use crate::game::{Event, Outcome};
use crate::render::{Settings, Setup};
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
    ToggleFullscreen,
    Screenshot,
}

/// What a front end can do, so that the menu offers nothing that would have no effect.
#[derive(Clone, Copy, Debug)]
pub struct Abilities {
    pub can_scale: bool,
    pub has_vsync: bool,
    pub has_sound: bool,
    pub can_quit: bool,
    /// Whether it can show the difference from the reference backend.
    pub can_compare: bool,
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
    pub abilities: Abilities,
    device: Device,
    hints: Hints,
    /// How long the title screen has been shown, while it is.
    title_time: Option<Duration>,
    /// Where the pointer last was, from 0 to 1 across and down the frame.
    pointer: Option<DVec2>,
    wheel_notches: f64,
    has_mouse_look: bool,
    shows_map: bool,
    map_zoom: automap::Zoom,
    pub shows_difference: bool,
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
            abilities: Abilities {
                can_scale: !is_textual,
                has_vsync: !is_textual,
                has_sound: true,
                can_quit: true,
                can_compare: true,
            },
            device: Device::default(),
            hints: Hints::default(),
            title_time: None,
            pointer: None,
            wheel_notches: 0.0,
            has_mouse_look: false,
            shows_map: false,
            map_zoom: automap::Zoom::default(),
            shows_difference: false,
            since_ending: Duration::ZERO,
        };
        app.start_playing();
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

    /// Whether keys reach the game now, and not a menu or a text.
    pub fn is_in_play(&self) -> bool {
        self.menu.is_none() && self.reading.is_none() && self.campaign.game.outcome().is_none()
    }

    /// Whether the player is in play, in a level that is more than explored.
    pub fn is_fighting(&self) -> bool {
        self.is_in_play() && self.campaign.game.inventory().is_some() && !self.campaign.is_replay()
    }

    fn is_touched(&self) -> bool {
        self.device == Device::Touch
    }

    /// Takes raw mouse movement, right and down.
    pub fn mouse(&mut self, right: f64, down: f64) {
        if self.wants_mouse() {
            self.drag(right, down);
        }
    }

    /// Turns the view as so many counts of the mouse would, right and down, whether or not that is held.
    pub fn drag(&mut self, right: f64, down: f64) {
        let Preferences { mouse_speed, invert_mouse, .. } = self.preferences;
        if self.is_in_play() {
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
        self.advance_title(elapsed);
        if let Some((_, ago)) = self.menu.as_mut().and_then(|menu| menu.opening_click.as_mut()) {
            *ago = ago.saturating_add(elapsed);
        }
        if self.menu.is_none() && self.reading.is_none() {
            for _ in 0..self.clock.advance(elapsed) {
                self.tick();
            }
            if self.awaits_key() && self.campaign.game.outcome() == Some(Outcome::Died) {
                self.open(Page::Died);
            }
        }
    }

    /// Runs one tick, whatever the time. Returns false if nothing moved.
    pub fn tick(&mut self) -> bool {
        let mut has_moved = false;
        if self.failure.is_none() {
            let input =
                self.controls.take_input(self.preferences.aim_help, self.aids.take_cheats());
            self.hints.notice(&input);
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
        let in_play =
            || self.campaign.game.view(self.fraction(), pending, self.preferences.head_bob);
        self.title_camera().unwrap_or_else(in_play)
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
