//! Held keys, from a terminal that may tell only of presses and their repeats.

use std::time::{Duration, Instant};

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers, ModifierKeyCode};

use crate::app::{Action, App};
use crate::frontend::host::Host;

/// Outlasts the half second that keyboards wait before they repeat, so a walk does not stumble.
const FIRST_STRIDE: Duration = Duration::from_millis(520);
/// A tap must be fine enough to aim with, at the price of a pause before a long turn.
const FIRST_TAP: Duration = Duration::from_millis(70);
/// Outlasts the gap between two repeats.
const REPEAT: Duration = Duration::from_millis(110);

#[derive(Default)]
pub struct Keyboard {
    /// Once one release has been seen, all will be.
    hears_releases: bool,
    held: Vec<Held>,
}

struct Held {
    code: String,
    action: Option<Action>,
    until: Instant,
    is_repeating: bool,
}

impl Keyboard {
    pub fn take(&mut self, event: KeyEvent, app: &mut App, now: Instant) {
        let Some(code) = code_of(event.code) else { return };
        let is_shifted = event.modifiers.contains(KeyModifiers::SHIFT);
        match event.kind {
            KeyEventKind::Release => {
                self.hears_releases = true;
                self.held.retain(|held| held.code != code);
                app.key(&code, false);
            }
            KeyEventKind::Repeat => self.hears_releases = true,
            KeyEventKind::Press if self.hears_releases => {
                // Windows tells of Shift only along with other keys.
                app.key("Shift", is_shifted);
                app.key(&code, true);
            }
            KeyEventKind::Press => {
                let until = self.press(&code, app, now);
                self.held.retain(|held| held.code != "Shift" || code == "Shift");
                if is_shifted && code != "Shift" {
                    self.held.push(Held {
                        code: "Shift".into(),
                        action: None,
                        until,
                        is_repeating: true,
                    });
                }
                if code != "Shift" {
                    app.key("Shift", is_shifted);
                }
            }
        }
    }

    /// Releases each tapped key at its very time, so that a slow frame does not spoil the aim.
    pub fn end_taps(&mut self, app: &mut App, host: &mut Host, now: Instant) {
        let is_over =
            |held: &mut Held| held.until <= now && !held.is_repeating && !self.hears_releases;
        for held in self.held.extract_if(.., is_over) {
            host.advance_to(app, held.until);
            app.key(&held.code, false);
        }
    }

    /// Releases the keys that have stopped repeating.
    pub fn expire(&mut self, app: &mut App, now: Instant) {
        let is_over = |held: &mut Held| held.until <= now && !self.hears_releases;
        self.held.extract_if(.., is_over).for_each(|held| app.key(&held.code, false));
    }

    /// Returns when the key will be taken to be released.
    fn press(&mut self, code: &str, app: &mut App, now: Instant) -> Instant {
        let is_stride = |action| matches!(action, Some(Action::Forward | Action::Back));
        let action = app.action_of(code);
        let before = self.held.extract_if(.., |held| held.code == code).count();
        let hold = match before {
            0 if is_stride(action) => FIRST_STRIDE,
            0 => FIRST_TAP,
            _ => REPEAT,
        };
        for held in self.held.iter_mut().filter(|held| is_stride(held.action)) {
            if is_stride(action) {
                held.until = now;
            } else if held.is_repeating {
                // Only the newest key repeats, so a walk goes on while another key is down.
                held.until = now + if before == 0 { FIRST_STRIDE } else { REPEAT };
            }
        }
        self.held.push(Held {
            code: code.into(),
            action,
            until: now + hold,
            is_repeating: before > 0,
        });
        app.key(code, true);
        now + hold
    }
}

/// The name that the settings have for a key. A terminal tells of letters, and not of places.
fn code_of(key: KeyCode) -> Option<String> {
    Some(match key {
        KeyCode::Char(' ') => "Space".into(),
        KeyCode::Char(letter) => letter.to_ascii_uppercase().into(),
        KeyCode::F(number) => format!("F{number}"),
        KeyCode::Modifier(ModifierKeyCode::LeftShift | ModifierKeyCode::RightShift) => {
            "Shift".into()
        }
        KeyCode::Modifier(ModifierKeyCode::LeftControl | ModifierKeyCode::RightControl) => {
            "Ctrl".into()
        }
        KeyCode::Modifier(_) | KeyCode::Media(_) => return None,
        named => format!("{named:?}"),
    })
}
