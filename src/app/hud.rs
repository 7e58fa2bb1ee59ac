//! The head-up display (HUD): the status bar, messages, the help screen and the end of a level.

use std::time::Duration;

use super::bindings::{Action, Bindings};
use super::panel::{
    BOTTOM_LEFT, BOTTOM_RIGHT, CENTRE, FAINT, GOLD, Line, Panel, RED, Style, TEXT, TOP_CENTRE,
    TOP_LEFT, wrapped,
};
use crate::game::{Event, Game, Outcome};
use crate::world::rules::{FULL_AMMO, FULL_HEALTH, Key, PickupKind, Tables, WeaponId};
use crate::world::triggers::Action as TriggerAction;
use crate::world::{Rgb, TICKS_PER_SECOND};

const MESSAGE_TIME: Duration = Duration::from_secs(2);
const LONG_MESSAGE_TIME: Duration = Duration::from_secs(7);
/// A message or an error is cut to this many lines, so that it cannot cover the view.
const ERROR_LINES: usize = 8;
/// The width of the tally in characters. A longer name of a level is cut to it.
const TALLY_COLUMNS: usize = 30;
/// At this health or less, the gauge turns red.
const LOW_HEALTH: u8 = 25;
const GREEN: Rgb = [130, 220, 120];

#[derive(Debug, Default)]
pub struct Hud {
    pub shows_keys: bool,
    pub shows_times: bool,
    /// The front end's timings, one to a line.
    pub times: Vec<String>,
    /// Errors that stay on the screen until the front end removes them.
    pub errors: Vec<String>,
    message: Option<Message>,
}

/// A message that goes away by itself.
#[derive(Debug)]
struct Message {
    text: String,
    colour: Rgb,
    time_left: Duration,
}

impl Hud {
    /// Shows a message for a moment.
    pub fn say(&mut self, message: impl Into<String>) {
        self.message =
            Some(Message { text: message.into(), colour: TEXT, time_left: MESSAGE_TIME });
    }

    /// Shows a message for long enough to read a few lines.
    pub fn explain(&mut self, message: String) {
        self.message = Some(Message { text: message, colour: TEXT, time_left: LONG_MESSAGE_TIME });
    }

    pub fn show_error(&mut self, error: impl ToString) {
        let text = error.to_string();
        log::error!("{text}");
        self.message = Some(Message { text, colour: RED, time_left: LONG_MESSAGE_TIME });
    }

    pub fn clear_message(&mut self) {
        self.message = None;
    }

    pub fn advance(&mut self, elapsed: Duration) {
        if let Some(message) = &mut self.message {
            message.time_left = message.time_left.saturating_sub(elapsed);
            if message.time_left.is_zero() {
                self.clear_message();
            }
        }
    }

    /// Shows the message for an event in the game, if it has one.
    pub fn notice(&mut self, event: Event, game: &Game) {
        let tables = game.tables();
        match event {
            Event::Locked(key) if key == Key::LOST => self.say("This will not move"),
            Event::Locked(key) => self.say(format!("This needs the {} key", tables.keys.name(key))),
            Event::WorkedElsewhere => self.say("This is worked from somewhere else"),
            Event::Secret => self.say("A secret!"),
            Event::Took(id) => {
                self.say(news_of(tables.pickups.name(id), &tables.pickups[id], tables))
            }
            Event::Message(trigger) => {
                for action in &game.scene().level().gameplay.triggers[trigger].actions {
                    if let TriggerAction::Message(text) = action {
                        self.explain(text.clone());
                    }
                }
            }
            _ => {}
        }
    }

    /// Returns the panels that are drawn on top of the status bar and the menu. `aids` gives the
    /// lines that go under the frame times.
    pub fn panels(
        &self,
        keys: &Bindings,
        columns: usize,
        aids: impl FnOnce() -> Vec<String>,
    ) -> Vec<Panel> {
        let mut panels = Vec::new();
        if self.shows_times {
            panels.push(Panel::new(TOP_LEFT, self.times.iter().chain(&aids()).map(Line::plain)));
        }
        if self.shows_keys {
            panels.push(Panel::new(CENTRE, keys.help().into_iter().map(Line::plain)));
        }
        if let Some(Message { text, colour, .. }) = &self.message {
            panels.push(Panel::new(TOP_CENTRE, wrapped(text, *colour, columns).take(ERROR_LINES)));
        }
        panels.extend(self.error_panel(columns));
        panels.retain(|panel| !panel.lines.is_empty());
        panels
    }

    pub fn error_panel(&self, columns: usize) -> Option<Panel> {
        let errors =
            self.errors.iter().flat_map(|error| wrapped(error, RED, columns).take(ERROR_LINES));
        (!self.errors.is_empty()).then(|| Panel::new(BOTTOM_LEFT, errors))
    }
}

/// Returns what to say when the pickup `name` is taken.
fn news_of(name: &str, kind: &PickupKind, tables: &Tables) -> String {
    match (&kind.message, kind.key, kind.weapon) {
        (Some(message), ..) => message.clone(),
        (_, Some(key), _) => format!("The {} key", tables.keys.name(key)),
        (.., Some(weapon)) => format!("Weapon {}", weapon.index() + 1),
        _ if kind.health >= FULL_HEALTH - 1 => "Full health".into(),
        _ if kind.health > 0 => format!("+{} health", kind.health),
        _ if kind.ammo > 0 => format!("+{} ammo", kind.ammo),
        _ if kind.points > 0 => format!("+{} points", kind.points),
        _ => format!("The {name}"),
    }
}

/// Returns the status bar, which is a panel in each bottom corner. An explorer has none.
pub fn status(game: &Game) -> Option<[Panel; 2]> {
    let (inventory, tables) = (game.inventory()?, game.tables());
    let gauge = |name: &str, amount: u8, full: u8, colour| {
        let fraction = f64::from(amount) / f64::from(full);
        [
            Line::new(format!("{name:<10}{amount:>3}"), colour, Style::Plain),
            Line::new("", colour, Style::Gauge(fraction)),
        ]
    };
    let keys = tables.keys.ids().filter(|&key| inventory.has_key(key)).map(|key| {
        Line::new(format!("{} key", tables.keys.name(key)), tables.keys[key].colour, Style::Plain)
    });
    let health_colour = if inventory.health > LOW_HEALTH { GREEN } else { RED };
    let health = gauge("HEALTH", inventory.health, FULL_HEALTH, health_colour);
    let score = Line::new(format!("SCORE {:>7}", inventory.score), FAINT, Style::Plain);

    let slot = |weapon: WeaponId| {
        let number = weapon.index() + 1;
        if !inventory.has_weapon(weapon.index()) {
            " - ".into()
        } else if Some(weapon) == inventory.weapon(tables) {
            format!("[{number}]")
        } else {
            format!(" {number} ")
        }
    };
    let weapons =
        Line::new(String::from_iter(tables.weapons.ids().map(slot)), FAINT, Style::Centred);
    let ammo =
        gauge("AMMO", inventory.ammo, FULL_AMMO, if inventory.ammo > 0 { GOLD } else { RED });
    Some([
        Panel::new(BOTTOM_LEFT, keys.chain(health).chain([score])),
        Panel::new(BOTTOM_RIGHT, ammo.into_iter().chain([weapons])),
    ])
}

/// Returns the panel that ends a level: the notice of death, or the tally of a finished level.
pub fn ending(game: &Game, has_next_level: bool, keys: &Bindings) -> Option<Panel> {
    let prompt = |what| Line::hint(format!("Press {} to {what}", keys.first_key(Action::Use)));
    if game.outcome()? == Outcome::Died {
        return Some(Panel::new(
            CENTRE,
            [Line::new("You died", RED, Style::Title), prompt("try again")],
        ));
    }
    let tally = game.tally();
    let seconds = game.scene().tick / TICKS_PER_SECOND;
    let row = |name: &str, value: String| {
        let width = TALLY_COLUMNS - name.len();
        Line::plain(format!("{name}{value:>width$}"))
    };
    let mut lines = vec![
        Line::title(if has_next_level { "Level complete" } else { "Victory" }),
        Line::hint(String::from_iter(game.scene().level().name.chars().take(TALLY_COLUMNS))),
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
    Some(Panel::new(CENTRE, lines))
}
