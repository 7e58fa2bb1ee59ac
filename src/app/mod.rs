//! What every front end shares: keys and time go in, plans come out.

mod clock;
mod controls;
mod font;
mod hud;
#[cfg(test)]
mod tests;

use std::time::Duration;

use clock::Clock;
pub use controls::Request;
use controls::{Command, Controls};
use hud::Hud;
use strum::VariantArray;

use crate::game::Game;
use crate::render::{Layout, Plan, Settings, Setup, Shading};
use crate::world::{Camera, Level, LevelError, Scene};

/// A level in play.
#[derive(Debug)]
pub struct App {
    game: Game,
    clock: Clock,
    controls: Controls,
    setup: Setup,
    pub hud: Hud,
    pub settings: Settings,
}

impl App {
    pub fn new(mut level: Level, start: &Camera, settings: Settings) -> Result<Self, LevelError> {
        let hud = Hud::new(&mut level.atlas)?;
        let game = Game::new(Scene::new(level)?, start);
        let (clock, controls, setup) = Default::default();
        Ok(Self { game, clock, controls, setup, hud, settings })
    }

    /// Switches to an edited level. The player stays in place, unless the map no longer reaches.
    pub fn reload(&mut self, mut level: Level) -> Result<(), LevelError> {
        let here = Camera { eye_height: self.game.standing_eye_height(), ..self.camera() };
        let start =
            if level.check_position(here.position, "").is_ok() { here } else { level.start };
        let hud = Hud::new(&mut level.atlas)?;
        self.game = Game::new(Scene::new(level)?, &start);
        self.hud.take_textures_of(hud);
        Ok(())
    }

    pub fn level_name(&self) -> &str {
        &self.game.scene().level().name
    }

    /// Takes a key by its position, named as on the web (`KeyW`, `ArrowUp`). Returns what only the
    /// front end can do.
    pub fn key(&mut self, code: &str, is_down: bool) -> Option<Request> {
        let settings = &mut self.settings;
        match self.controls.key(code, is_down)? {
            Command::Layout => settings.layout = next::<Layout>(settings.layout),
            Command::Shading => {
                settings.shading = next::<Shading>(settings.shading);
                self.hud.say(format!("Shading: {}", settings.shading));
            }
            Command::Filter => {
                settings.filter = next(settings.filter);
                self.hud.say(format!("Filter: {}", settings.filter));
            }
            Command::Help => self.hud.shows_keys ^= true,
            Command::Times => self.hud.shows_times ^= true,
            Command::FrontEnd(request) => return Some(request),
        }
        None
    }

    /// Takes raw mouse movement, right and down.
    pub fn mouse(&mut self, right: f64, down: f64) {
        self.controls.mouse(right, down);
    }

    /// For when releases may go unseen, as on losing focus.
    pub fn release_keys(&mut self) {
        self.controls = Controls::default();
    }

    /// Runs the ticks that have come due.
    pub fn advance(&mut self, elapsed: Duration) {
        for _ in 0..self.clock.advance(elapsed) {
            self.game.tick(&self.controls.take_input());
        }
        self.hud.advance(elapsed);
    }

    pub fn camera(&self) -> Camera {
        self.game.camera(self.clock.fraction(), self.controls.pending_look())
    }

    pub fn plan(&mut self) -> Plan<'_> {
        let overlay = self.hud.pictures(self.settings.size);
        let camera = self.camera();
        self.setup.plan(self.game.scene(), &camera, &self.settings, &overlay)
    }
}

fn next<T: VariantArray + Copy + PartialEq>(current: T) -> T {
    let after = T::VARIANTS.iter().skip_while(|&&variant| variant != current).nth(1);
    *after.unwrap_or(&T::VARIANTS[0])
}
