//! What every front end shares: keys and time go in; plans, text and sounds come out.

mod automap;
mod bindings;
mod campaign;
mod clock;
mod commands;
mod controls;
mod effects;
mod font;
mod hud;
mod menu;
pub mod panel;
pub mod preferences;
pub mod store;
mod synth;
#[cfg(test)]
mod tests;
mod transitions;
mod voices;

use std::time::Duration;

pub use bindings::Action;
pub use campaign::Campaign;
use clock::Clock;
use controls::Controls;
use effects::Effects;
use font::Font;
use glam::DVec2;
use hud::Hud;
use menu::{Menu, Pointed};
use panel::Panel;
use preferences::Preferences;
use store::Store;
pub use voices::Voice;
use voices::Voices;

use crate::game::demo::ReplayError;
use crate::game::{Event, Outcome};
use crate::render::{Picture, Plan, Settings, Setup};
use crate::world::{Camera, LevelError, Scene};

/// After a level's end, keys wait this long, so that one pressed in the fight skips nothing.
const ENDING_PAUSE: Duration = Duration::from_millis(700);

/// What only a front end can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Quit,
    NextBackend,
    /// Of a terminal's picture.
    NextStyle,
    ToggleDifference,
    ToggleFullscreen,
    Screenshot,
}

/// A campaign in play.
pub struct App {
    pub campaign: Campaign,
    store: Box<dyn Store>,
    /// As they are in this run. Only what the menu changes is kept.
    pub preferences: Preferences,
    /// The preferences give its filter and its field of view.
    pub settings: Settings,
    pub hud: Hud,
    /// The front end writes [`Self::panels`] itself, so they are left out of the plan.
    is_textual: bool,
    /// Why a replay stopped early.
    pub failure: Option<ReplayError>,
    clock: Clock,
    controls: Controls,
    setup: Setup,
    /// With the id of the scene that holds their textures. `None` if that has no room for them.
    art: (u64, Option<(Font, Option<Effects>)>),
    voices: Voices,
    requests: Vec<Request>,
    menu: Option<Menu>,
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
        let (hud, failure, clock, controls, setup, art, voices, requests, menu) =
            Default::default();
        let (pointed, wheel_notches, has_mouse_look, shows_map, since_ending) = Default::default();
        let mut app = Self {
            campaign,
            store,
            preferences,
            settings,
            hud,
            is_textual,
            failure,
            clock,
            controls,
            setup,
            art,
            voices,
            requests,
            menu,
            pointed,
            wheel_notches,
            has_mouse_look,
            shows_map,
            since_ending,
        };
        app.reset_ui().unwrap_or_else(|error| app.hud.show_error(error));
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

    /// Runs the ticks that have come due, unless the menu is open.
    pub fn advance(&mut self, elapsed: Duration) {
        self.hud.advance(elapsed);
        if self.menu.is_none() {
            for _ in 0..self.clock.advance(elapsed) {
                self.tick();
            }
        }
    }

    /// Runs one tick, whatever the time. False if nothing moved.
    pub fn tick(&mut self) -> bool {
        let has_moved = self.failure.is_none()
            && (self.campaign.tick(self.controls.take_input()))
                .unwrap_or_else(|error| self.failure.replace(error).is_some());
        if !has_moved && self.campaign.is_replay() {
            self.requests.push(Request::Quit);
        }
        self.install_art();
        let (game, listener) = (&self.campaign.game, self.camera());
        let mut effects = self.art.1.as_mut().and_then(|(_, effects)| effects.as_mut());
        effects.iter_mut().for_each(|effects| effects.advance(clock::TICK));
        for &event in game.events().iter().filter(|_| has_moved) {
            match event {
                Event::Sound(cue, place_q16) => self.voices.add(cue, place_q16, &listener),
                _ if game.inventory().is_some() => self.hud.notice(event),
                _ => {}
            }
            effects.iter_mut().for_each(|effects| effects.notice(event));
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
        self.voices.take(self.campaign.game.scene().level(), self.preferences.volume)
    }

    pub fn camera(&self) -> Camera {
        let pending = self.controls.pending_look();
        self.campaign.game.view(self.fraction(), pending, self.preferences.head_bob)
    }

    /// The text over the picture, from back to front, with messages wrapped at so many columns.
    pub fn panels(&self, columns: usize) -> Vec<Panel> {
        let (game, keys) = (&self.campaign.game, &self.preferences.keys);
        let mut panels = Vec::from_iter(game.inventory().into_iter().flat_map(hud::status));
        panels.extend(match &self.menu {
            _ if self.hud.shows_keys => None,
            Some(menu) => Some(menu.panel(&self.preferences)),
            None if game.outcome() == Some(Outcome::Died) && !self.awaits_key() => None,
            None => hud::ending(game, self.campaign.next_level().is_some(), keys),
        });
        panels.extend(self.hud.panels(keys, columns));
        panels
    }

    pub fn plan(&mut self) -> Plan<'_> {
        self.install_art();
        let Preferences { filter, fov_deg, .. } = self.preferences;
        self.settings = Settings { filter, fov_deg, ..self.settings };
        let camera = self.camera();
        let overlay = self.overlay(&camera);
        self.setup.plan(self.campaign.game.scene(), &camera, &self.settings, &overlay)
    }

    fn overlay(&self, camera: &Camera) -> Vec<Picture> {
        let (game, size, mut pictures) = (&self.campaign.game, self.settings.size, Vec::new());
        let Some((font, effects)) = &self.art.1 else { return pictures };
        if let Some(effects) = effects {
            let is_alive = game.outcome() != Some(Outcome::Died);
            let weapon = is_alive.then(|| game.weapon(self.fraction()));
            effects.draw((camera, &self.settings), weapon, font, &mut pictures);
        }
        if self.shows_map {
            automap::draw(game, camera, size, font, &mut pictures);
        }
        if !self.is_textual {
            let panels = self.panels(font::columns(size));
            panels.iter().for_each(|panel| font.draw(panel, size, &mut pictures));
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

    /// Gives a new scene the textures of the 2D layer.
    fn install_art(&mut self) {
        let game = &mut self.campaign.game;
        if self.art.0 != game.scene().id() {
            let (is_armed, scene) = (game.inventory().is_some(), game.scene_mut());
            let mut show_error = |error: &LevelError| {
                self.hud.show_error(format!("no room for the game's own pictures: {error}"))
            };
            let font = Font::install(scene).inspect_err(&mut show_error).ok();
            let effects =
                is_armed.then(|| Effects::install(scene).inspect_err(show_error).ok()).flatten();
            self.art = (scene.id(), font.map(|font| (font, effects)));
        }
    }
}
