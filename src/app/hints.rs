//! What the player is told of the controls: hints, which stay until they are followed, and a prompt at
//! whatever can be used. Both name the keys or the buttons of the device in hand.

use super::bindings::{Action, Bindings};
use crate::game::{Game, Input, Usable};
use crate::world::rules::Key;

/// What the player last played with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    #[default]
    Keyboard,
    Gamepad,
    Touch,
}

impl Device {
    pub fn of_key(name: &str) -> Self {
        match name {
            _ if name.starts_with("Pad") => Self::Gamepad,
            _ if name.starts_with("Touch") || name == "Tap" => Self::Touch,
            _ => Self::Keyboard,
        }
    }
}

/// Names the controls for one device.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub keys: &'a Bindings,
    pub device: Device,
    /// A terminal reports neither Ctrl by itself nor a click until it has the mouse.
    pub is_textual: bool,
}

impl Wording<'_> {
    pub fn key(&self, action: Action) -> String {
        let works = |name: &&str| {
            Device::of_key(name) == self.device
                && !(self.is_textual && matches!(*name, "Ctrl" | "Click"))
        };
        let name = self.keys.keys(action).find(works).unwrap_or(self.keys.first_key(action));
        name.strip_prefix("Pad").unwrap_or(name).to_owned()
    }

    /// Returns the words that ask for a text to be dismissed, as in "Press E to go on".
    pub fn to(&self, what: &str) -> String {
        match self.device {
            Device::Touch => format!("Tap to {what}"),
            _ => format!("Press {} to {what}", self.key(Action::Use)),
        }
    }

    /// Returns the prompt for what is ahead of the player, if that can be used.
    pub fn prompt(&self, game: &Game) -> Option<String> {
        let verb = match game.usable()? {
            Usable::Locked(key) if key == Key::LOST => return Some("Locked".into()),
            Usable::Locked(key) => {
                return Some(format!("Needs the {} key", game.tables().keys.name(key)));
            }
            Usable::Switch => "work this",
            Usable::Door => "open",
            Usable::Lift => "call the lift",
            Usable::Exit => "leave the level",
        };
        let key = if self.device == Device::Touch { "Use".into() } else { self.key(Action::Use) };
        Some(format!("{key}: {verb}"))
    }
}

/// A hint counts as followed after this many ticks of what it asks for. A nudge may be an accident.
const PRACTICE_TICKS: [u32; 3] = [35, 12, 1];

/// For walking, turning and firing, the ticks that the player has spent on it.
#[derive(Debug, Default)]
pub struct Hints([u32; 3]);

impl Hints {
    pub fn notice(&mut self, input: &Input) {
        let is_turning = input.turn != 0 || input.look.right != 0;
        let is_doing = [input.forward != 0 || input.strafe != 0, is_turning, input.fire];
        for (ticks, is_doing) in self.0.iter_mut().zip(is_doing) {
            *ticks = ticks.saturating_add(is_doing.into());
        }
    }

    pub fn are_followed(&self) -> bool {
        self.0.iter().zip(PRACTICE_TICKS).all(|(&ticks, needed)| ticks >= needed)
    }

    /// Returns the first hint that has not been followed. One who has no weapon is not told to fire.
    pub fn next(&self, wording: Wording, has_weapon: bool) -> Option<String> {
        use Action::*;
        let index =
            (0..if has_weapon { 3 } else { 2 }).find(|&it| self.0[it] < PRACTICE_TICKS[it])?;
        let key = |action| wording.key(action);
        let (left, right) = (key(TurnLeft), key(TurnRight));
        Some(match (index, wording.device) {
            (0, Device::Keyboard) => {
                let walk = [Forward, StepLeft, Back, StepRight].map(key).join(" ");
                format!("Walk with {walk}\n{} lists all keys", key(Help))
            }
            (0, Device::Gamepad) => "Walk with the left stick".into(),
            (0, Device::Touch) => "Drag on the left to walk".into(),
            (1, Device::Keyboard) if wording.is_textual => format!("Turn with {left} and {right}"),
            (1, Device::Keyboard) => {
                format!("Click to look with the mouse,\nor turn with {left} and {right}")
            }
            (1, Device::Gamepad) => "Look with the right stick".into(),
            (1, Device::Touch) => "Drag on the right to look".into(),
            (_, Device::Touch) => "Tap Fire to shoot".into(),
            (_, Device::Keyboard)
                if !wording.is_textual && wording.keys.action("Click") == Some(Fire) =>
            {
                format!("Fire with a click, or {}", key(Fire))
            }
            _ => format!("Fire with {}", key(Fire)),
        })
    }
}
