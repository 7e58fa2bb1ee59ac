//! The head-up display (HUD): the status bar, messages, a boss's health and the tally of a level.

use std::time::Duration;

use super::art::OverlayArt;
use super::panel::{
    BOTTOM_LEFT, BOTTOM_RIGHT, CENTRE, FAINT, GOLD, Line, Panel, RED, Room, Style, TEXT,
    TOP_CENTRE, TOP_LEFT, justified, wrapped,
};
use crate::game::{Event, Game, Tally};
use crate::world::rules::{FULL_AMMO, FULL_HEALTH, Key, PickupKind, Tables, WeaponId};
use crate::world::triggers::Action;
use crate::world::{Rgb, TICKS_PER_SECOND};

const MESSAGE_TIME: Duration = Duration::from_secs(2);
const LONG_MESSAGE_TIME: Duration = Duration::from_secs(7);
/// A message or an error is cut to this many lines, so that it cannot cover the view.
const ERROR_LINES: usize = 8;
/// The width of the tally in characters. A longer name of a level is cut to it.
const TALLY_COLUMNS: usize = 30;
/// The width of each half of the status bar in characters, and of the gauge of a boss's health.
const STATUS_COLUMNS: usize = 13;
const BOSS_COLUMNS: usize = 28;
/// At this health or less, the gauge turns red.
const LOW_HEALTH: u8 = 25;
const GREEN: Rgb = [130, 220, 120];

#[derive(Debug, Default)]
pub struct Hud {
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

    /// Takes down a message, unless it is an error.
    pub fn clear_news(&mut self) {
        self.message.take_if(|message| message.colour != RED);
    }

    pub fn advance(&mut self, elapsed: Duration) {
        if let Some(message) = &mut self.message {
            message.time_left = message.time_left.saturating_sub(elapsed);
            if message.time_left.is_zero() {
                self.message = None;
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
                    if let Action::Message(text) = action {
                        self.explain(text.clone());
                    }
                }
            }
            _ => {}
        }
    }

    /// Returns the panel of the frame times, with more lines under them.
    pub fn times_panel(&self, more: Vec<String>) -> Panel {
        Panel::new(TOP_LEFT, self.times.iter().chain(&more).map(Line::plain))
    }

    /// Returns the panel at the top: some lines that stay, and under them any message.
    pub fn message_panel(&self, mut lines: Vec<Line>, columns: usize) -> Option<Panel> {
        if let Some(Message { text, colour, .. }) = &self.message {
            lines.extend(wrapped(text, *colour, columns).take(ERROR_LINES));
        }
        (!lines.is_empty()).then(|| Panel::new(TOP_CENTRE, lines))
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
        (.., Some(weapon)) => tables.weapons[weapon].title.clone(),
        _ if kind.health >= FULL_HEALTH - 1 => "Full health".into(),
        _ if kind.health > 0 => format!("+{} health", kind.health),
        _ if kind.ammo > 0 => format!("+{} ammo", kind.ammo),
        _ if kind.points > 0 => format!("+{} points", kind.points),
        _ => format!("The {name}"),
    }
}

/// Returns the status bar, which is a panel in each bottom corner. An explorer has none.
pub fn status(game: &Game, art: &OverlayArt) -> Option<[Panel; 2]> {
    let (inventory, tables) = (game.inventory()?, game.tables());
    let row = |name, value: u32| justified(name, &value.to_string(), STATUS_COLUMNS);
    let gauge = |name, amount: u8, full: u8, colour| {
        let fraction = f64::from(amount) / f64::from(full);
        [
            Line::new(row(name, amount.into()), colour, Style::Plain),
            Line::new("", colour, Style::Gauge(fraction)),
        ]
    };
    let keys = tables.keys.ids().filter(|&key| inventory.has_key(key)).map(|key| {
        let line = Line::new(
            format!("{} key", tables.keys.name(key)),
            tables.keys[key].colour,
            Style::Plain,
        );
        line.with_icon(art.key_icons.get(&key).copied())
    });
    let health_colour = if inventory.health > LOW_HEALTH { GREEN } else { RED };
    let health = gauge("HEALTH", inventory.health, FULL_HEALTH, health_colour);
    let score = Line::new(row("SCORE", inventory.score), FAINT, Style::Plain);

    let in_hand = inventory.weapon(tables);
    let weapon = in_hand.map(|it| {
        Line::plain(&tables.weapons[it].title).with_icon(art.weapon_icons.get(&it).copied())
    });
    let carried = tables.weapons.ids().filter(|weapon| inventory.has_weapon(weapon.index()));
    let slot = |weapon: WeaponId| {
        let number = weapon.index() + 1;
        if Some(weapon) == in_hand { format!("[{number}]") } else { format!(" {number}") }
    };
    let slots = Line::hint(String::from_iter(carried.map(slot)).replace("] ", "]").trim());
    let ammo =
        gauge("AMMO", inventory.ammo, FULL_AMMO, if inventory.ammo > 0 { GOLD } else { RED });
    Some([
        Panel::new(BOTTOM_LEFT, keys.chain(health).chain([score])),
        Panel::new(BOTTOM_RIGHT, weapon.into_iter().chain(ammo).chain([slots])),
    ])
}

/// Returns the name and the gauge of a boss that is fighting, or no lines.
pub fn boss_lines(game: &Game, room: Room) -> Vec<Line> {
    let Some((name, health)) = game.boss() else { return Vec::new() };
    let name = format!("{name:^0$}", BOSS_COLUMNS.min(room.columns));
    vec![Line::new(name, RED, Style::Centred), Line::new("", RED, Style::Gauge(health))]
}

/// Returns the panel of a level that has been left. `prompt` says how to go on.
pub fn level_tally(game: &Game, has_next_level: bool, prompt: String, room: Room) -> Panel {
    let columns = TALLY_COLUMNS.min(room.columns);
    let mut lines = vec![
        Line::title(if has_next_level { "Level complete" } else { "Victory" }),
        Line::hint(justified(&game.scene().level().name, "", columns).trim_end()).with_height(1.5),
    ];
    for (name, value, part) in tally_rows(game.tally(), game.inventory().map_or(0, |it| it.score)) {
        lines.push(Line::plain(justified(name, &value, columns)));
        lines.extend(
            part.map(|it| Line::new("", if it == 1.0 { GREEN } else { GOLD }, Style::Gauge(it))),
        );
    }
    lines.push(Line::hint(prompt).with_height(2.0));
    Panel::new(CENTRE, lines)
}

/// Returns each figure of a tally: its name, its value, and for a count the part that was done.
pub fn tally_rows(
    tally: Tally,
    score: u32,
) -> impl Iterator<Item = (&'static str, String, Option<f64>)> {
    let counts =
        [("Enemies", tally.enemies), ("Treasure", tally.treasure), ("Secrets", tally.secrets)];
    let counts = counts.into_iter().filter(|(_, it)| it.total > 0).map(|(name, it)| {
        (name, format!("{} of {}", it.done, it.total), Some(it.done as f64 / it.total as f64))
    });
    counts.chain([("Time", clock_time(tally.ticks), None), ("Score", score.to_string(), None)])
}

/// Writes a time in minutes and seconds.
pub fn clock_time(ticks: u32) -> String {
    let seconds = ticks / TICKS_PER_SECOND;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
