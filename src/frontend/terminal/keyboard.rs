//! Tracks which keys are held in a terminal.
//!
//! A terminal with kitty's keyboard protocol reports releases. Others report only presses and their
//! auto-repeats, so there a key counts as held until a timeout after its last press.

use std::time::{Duration, Instant};

use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers, ModifierKeyCode};

use crate::app::{Action, App};
use crate::frontend::host::Host;

/// How long the first press of a walking key or a slow command holds it. This outlasts the half second
/// that keyboards wait before they repeat, so that a walk has no pause and a command acts once.
const FIRST_STRIDE: Duration = Duration::from_millis(520);
/// How long the first press of any other key holds it. This is short enough to aim with, at the
/// price of a pause before a long turn.
const FIRST_TAP: Duration = Duration::from_millis(70);
/// How long a repeat holds a key. This outlasts the gap between two repeats.
const REPEAT: Duration = Duration::from_millis(110);

#[derive(Default)]
pub struct Keyboard {
    /// Whether the terminal reports releases, which is known once it has sent one, or a repeat that
    /// is marked as such. The timeouts are then not used.
    reports_releases: bool,
    held: Vec<HeldKey>,
}

/// A key that counts as held until a timeout.
struct HeldKey {
    code: String,
    action: Option<Action>,
    until: Instant,
    is_repeating: bool,
}

impl Keyboard {
    /// Passes a key event on to the app.
    pub fn take(&mut self, event: KeyEvent, app: &mut App, now: Instant) {
        let Some(code) = code_of(event.code) else { return };
        let is_shifted = event.modifiers.contains(KeyModifiers::SHIFT);
        match event.kind {
            KeyEventKind::Release => {
                self.reports_releases = true;
                self.held.retain(|held| held.code != code);
                app.key(&code, false);
            }
            KeyEventKind::Repeat => self.reports_releases = true,
            KeyEventKind::Press if self.reports_releases => {
                // Windows reports Shift only as a modifier of other keys.
                app.key("Shift", is_shifted);
                pass_press(&code, app);
            }
            KeyEventKind::Press => {
                let until = self.press(&code, app, now);
                self.held.retain(|held| held.code != "Shift" || code == "Shift");
                if is_shifted && code != "Shift" {
                    self.held.push(HeldKey {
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

    /// Releases each tapped key at the exact time that it ran out, with the game advanced to that
    /// time. Otherwise a slow frame would lengthen the tap, and turn the player too far.
    pub fn end_taps(&mut self, app: &mut App, host: &mut Host, now: Instant) {
        let is_over =
            |held: &mut HeldKey| held.until <= now && !held.is_repeating && !self.reports_releases;
        for held in self.held.extract_if(.., is_over) {
            host.advance_to(app, held.until);
            app.key(&held.code, false);
        }
    }

    /// Releases the keys that have stopped repeating.
    pub fn expire(&mut self, app: &mut App, now: Instant) {
        let is_over = |held: &mut HeldKey| held.until <= now && !self.reports_releases;
        for held in self.held.extract_if(.., is_over) {
            app.key(&held.code, false);
        }
    }

    /// Holds a key, and returns the time at which it will count as released.
    fn press(&mut self, code: &str, app: &mut App, now: Instant) -> Instant {
        let is_stride = |action| matches!(action, Some(Action::Forward | Action::Back));
        let action = app.action_of(code);
        let is_repeating = self.held.iter().any(|held| held.code == code);
        self.held.retain(|held| held.code != code);
        let hold = if is_repeating {
            REPEAT
        } else if is_stride(action) || is_slow(action) {
            FIRST_STRIDE
        } else {
            FIRST_TAP
        };
        for held in self.held.iter_mut().filter(|held| is_stride(held.action)) {
            if is_stride(action) {
                // A walking key ends the stride of the opposite one.
                held.until = now;
            } else if held.is_repeating {
                // Only the newest key repeats, so a walk goes on while another key is down.
                held.until = now + if is_repeating { REPEAT } else { FIRST_STRIDE };
            }
        }
        self.held.push(HeldKey { code: code.into(), action, until: now + hold, is_repeating });
        pass_press(code, app);
        now + hold
    }
}

/// Whether an action may take longer than the gap between two repeats of its key.
fn is_slow(action: Option<Action>) -> bool {
    matches!(
        action,
        Some(Action::QuickLoad | Action::QuickSave | Action::Screenshot | Action::Backend)
    )
}

/// Passes a press on to the app, unless it is a repeat of a slow action. Those would queue up, and go on
/// long after the key was released.
fn pass_press(code: &str, app: &mut App) {
    if !(is_slow(app.action_of(code)) && app.is_held(code)) {
        app.key(code, true);
    }
}

/// The name that the settings file has for a key. A terminal reports the letter that was typed, and
/// not the key's place on the keyboard.
fn code_of(key: KeyCode) -> Option<String> {
    Some(match key {
        KeyCode::Char(' ') => "Space".into(),
        KeyCode::Char(character) => character.to_ascii_uppercase().into(),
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

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::rc::Rc;

    use super::*;
    use crate::app::Campaign;
    use crate::app::preferences::Preferences;
    use crate::app::store::Store;
    use crate::formats::Memory;
    use crate::game::start::StartParameters;
    use crate::render::{Settings, Size};

    /// An empty store that counts how often the quick save is looked for.
    struct LoadCounter(Rc<Cell<u32>>);

    impl Store for LoadCounter {
        fn path(&self, name: &str) -> std::path::PathBuf {
            name.into()
        }

        fn read(&self, name: &str) -> std::io::Result<Option<Vec<u8>>> {
            self.0.update(|count| count + u32::from(name.ends_with("quick.save")));
            Ok(None)
        }

        fn write(&self, _: &str, _: &[u8]) -> std::io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn holding_quick_load_loads_once() {
        // The console of Windows reports releases, but sends repeats as presses.
        for reports_releases in [false, true] {
            let files = Rc::new(Memory::default().with("a.txt", "E."));
            let campaign = Campaign::begin(files, StartParameters::new("a.txt")).unwrap();
            let loads = Rc::new(Cell::new(0));
            let store = Box::new(LoadCounter(Rc::clone(&loads)));
            let settings = Settings::new(Size::new(8, 8).unwrap());
            let mut app = App::new(campaign, store, Preferences::default(), settings, true);
            let mut keyboard = Keyboard { reports_releases, ..Keyboard::default() };
            let start = Instant::now();
            let mut send = |kind, at_ms| {
                let now = start + Duration::from_millis(at_ms);
                keyboard.expire(&mut app, now);
                let event = KeyEvent::new_with_kind(KeyCode::F(9), KeyModifiers::NONE, kind);
                keyboard.take(event, &mut app, now);
            };
            for at_ms in std::iter::once(0).chain((500..2000).step_by(33)) {
                send(KeyEventKind::Press, at_ms);
            }
            assert_eq!(loads.get(), 1);
            if reports_releases {
                send(KeyEventKind::Release, 2000);
            }
            send(KeyEventKind::Press, 2300);
            assert_eq!(loads.get(), 2);
        }
    }
}
