//! What is written over the picture.

use std::time::Duration;

use strum::VariantArray;

use super::bindings::{Action, Bindings};
use super::panel::{FAINT, GOLD, Line, Panel, RED, Style, TEXT, wrapped};
use crate::game::inventory::Inventory;
use crate::game::{Event, Game, Outcome};
use crate::world::rules::{FULL_AMMO, FULL_HEALTH, Key, WEAPONS};
use crate::world::{Rgb, TICKS_PER_SECOND};

const MESSAGE_TIME: Duration = Duration::from_secs(2);
const LONG_MESSAGE_TIME: Duration = Duration::from_secs(7);
const ERROR_LINES: usize = 8;
const LOW_HEALTH: u8 = 25;
const GREEN: Rgb = [130, 220, 120];
const SILVER: Rgb = [200, 214, 235];

#[derive(Debug, Default)]
pub struct Hud {
    pub shows_keys: bool,
    pub shows_times: bool,
    /// The front end's measurements, a line each.
    pub times: Vec<String>,
    /// Shown for as long as they are here.
    pub errors: Vec<String>,
    /// With its colour and the time that it has left.
    message: Option<(String, Rgb, Duration)>,
}

impl Hud {
    /// Shows a message for a moment.
    pub fn say(&mut self, message: impl Into<String>) {
        self.message = Some((message.into(), TEXT, MESSAGE_TIME));
    }

    /// Shows a message for long enough to read a few lines.
    pub fn explain(&mut self, message: String) {
        self.message = Some((message, TEXT, LONG_MESSAGE_TIME));
    }

    pub fn show_error(&mut self, error: impl ToString) {
        log::error!("{}", error.to_string());
        self.message = Some((error.to_string(), RED, LONG_MESSAGE_TIME));
    }

    pub fn advance(&mut self, elapsed: Duration) {
        self.message.take_if(|(_, _, left)| {
            *left = left.saturating_sub(elapsed);
            left.is_zero()
        });
    }

    pub fn notice(&mut self, event: Event) {
        match event {
            Event::Locked(Key::Lost) => self.say("This door will not open"),
            Event::Locked(key) => self.say(format!("This door needs the {key} key")),
            Event::Secret => self.say("A secret!"),
            Event::Took(kind) => {
                let news = match (kind.key, kind.weapon) {
                    (Some(key), _) => format!("The {key} key"),
                    (_, Some(weapon)) => format!("Weapon {}", weapon + 1),
                    _ if kind.health >= FULL_HEALTH - 1 => "Full health".into(),
                    _ if kind.health > 0 => format!("+{} health", kind.health),
                    _ if kind.ammo > 0 => format!("+{} ammo", kind.ammo),
                    _ => format!("+{} points", kind.points),
                };
                self.say(news);
            }
            _ => {}
        }
    }

    /// Those that lie over any other.
    pub fn panels(&self, keys: &Bindings, columns: usize) -> Vec<Panel> {
        let mut panels = Vec::new();
        if self.shows_times {
            panels.push(Panel::new([0, 0], self.times.iter().map(Line::plain)));
        }
        if self.shows_keys {
            panels.push(Panel::new([1, 1], keys.help().into_iter().map(Line::plain)));
        }
        if let Some((text, colour, _)) = &self.message {
            panels.push(Panel::new([1, 0], wrapped(text, *colour, columns).take(ERROR_LINES)));
        }
        let errors = self.errors.iter().flat_map(|it| wrapped(it, RED, columns).take(ERROR_LINES));
        panels.push(Panel::new([0, 2], errors));
        panels.retain(|panel| !panel.lines.is_empty());
        panels
    }
}

/// The status bar, in the bottom corners.
pub fn status(inventory: &Inventory) -> [Panel; 2] {
    let gauge = |name: &str, amount: u8, full: u8, colour| {
        let fraction = f64::from(amount) / f64::from(full);
        [
            Line::new(format!("{name:<10}{amount:>3}"), colour, Style::Plain),
            Line::new("", colour, Style::Gauge(fraction)),
        ]
    };
    let keys = Key::VARIANTS.iter().zip([GOLD, SILVER]).filter(|(key, _)| inventory.has_key(**key));
    let keys = keys.map(|(key, colour)| Line::new(format!("{key} key"), colour, Style::Plain));
    let health_colour = if inventory.health > LOW_HEALTH { GREEN } else { RED };
    let health = gauge("HEALTH", inventory.health, FULL_HEALTH, health_colour);
    let score = Line::new(format!("SCORE {:>7}", inventory.score), FAINT, Style::Plain);

    let slot = |weapon: usize| match inventory.has_weapon(weapon) {
        true if weapon == inventory.weapon() => format!("[{}]", weapon + 1),
        true => format!(" {} ", weapon + 1),
        false => " - ".into(),
    };
    let weapons = Line::new(String::from_iter((0..WEAPONS.len()).map(slot)), FAINT, Style::Centred);
    let ammo =
        gauge("AMMO", inventory.ammo, FULL_AMMO, if inventory.ammo > 0 { GOLD } else { RED });
    [
        Panel::new([0, 2], keys.chain(health).chain([score])),
        Panel::new([2, 2], ammo.into_iter().chain([weapons])),
    ]
}

/// The word of death, or the tally of a level. `leads_on` says whether another follows.
pub fn ending(game: &Game, leads_on: bool, keys: &Bindings) -> Option<Panel> {
    let prompt = |what| Line::hint(format!("Press {} to {what}", keys.first_key(Action::Use)));
    if game.outcome()? == Outcome::Died {
        return Some(Panel::new(
            [1, 1],
            [Line::new("You died", RED, Style::Title), prompt("try again")],
        ));
    }
    let (tally, seconds) = (game.tally(), game.scene().tick / TICKS_PER_SECOND);
    let row = |name: &str, value: String| Line::plain(format!("{name:<12}{value:>18}"));
    let mut lines = vec![
        Line::title(if leads_on { "Level complete" } else { "Victory" }),
        Line::hint(String::from_iter(game.scene().level().name.chars().take(30))),
        Line::plain(""),
    ];
    let counts =
        [("Enemies", tally.enemies), ("Treasure", tally.treasure), ("Secrets", tally.secrets)];
    for (name, progress) in counts.into_iter().filter(|(_, progress)| progress.total > 0) {
        let gauge = Style::Gauge(progress.done as f64 / progress.total as f64);
        let colour = if progress.done == progress.total { GREEN } else { GOLD };
        lines.push(row(name, format!("{} of {}", progress.done, progress.total)));
        lines.push(Line::new("", colour, gauge));
    }
    lines.extend([
        row("Time", format!("{}:{:02}", seconds / 60, seconds % 60)),
        row("Score", game.inventory()?.score.to_string()),
        Line::plain(""),
        prompt("go on"),
    ]);
    Some(Panel::new([1, 1], lines))
}
