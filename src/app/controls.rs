//! From keys, the mouse and sticks to the game's input.

use glam::DVec2;

use super::bindings::Action;
use crate::game::{Input, Look};

/// 65,536ths of a circle for one count of the mouse: about 4,700 counts to a full turn.
const MOUSE_SPEED: f64 = 14.0;
/// The part of a stick's throw that is taken for rest.
const DEAD_ZONE: f64 = 0.15;

#[derive(Debug, Default)]
pub struct Controls {
    /// Each with the code of its key.
    held: Vec<(String, Action)>,
    /// Pressed since the last tick, so that the briefest tap still counts.
    tapped: Vec<Action>,
    /// Right and up, in the units of [`Look`].
    pending_look: DVec2,
    /// For walking and for looking: right and up, from -1 to 1.
    pub sticks: [DVec2; 2],
    /// Chosen since the last tick.
    pub weapon: Option<usize>,
}

impl Controls {
    pub fn press(&mut self, code: &str, action: Action) {
        self.release(code);
        self.held.push((code.into(), action));
        self.tapped.push(action);
    }

    pub fn release(&mut self, code: &str) {
        self.held.retain(|(held, _)| held != code);
    }

    /// Takes counts of the mouse, right and up.
    pub fn look(&mut self, counts: DVec2) {
        self.pending_look += counts * MOUSE_SPEED;
    }

    pub fn pending_look(&self) -> Look {
        Look { right: self.pending_look.x as i16, up: self.pending_look.y as i16 }
    }

    pub fn take_input(&mut self) -> Input {
        let look = self.pending_look();
        self.pending_look -= DVec2::new(look.right.into(), look.up.into());
        let tapped = std::mem::take(&mut self.tapped);
        let is_on =
            |action| tapped.contains(&action) || self.held.iter().any(|held| held.1 == action);
        let axis = |positive, negative, stick: f64| {
            let keys = f64::from(is_on(positive)) - f64::from(is_on(negative));
            (127.0 * (keys + stick).clamp(-1.0, 1.0)) as i8
        };
        let [walk, aim] = self.sticks.map(|stick| {
            let throw = ((stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
            stick.normalize_or_zero() * throw
        });
        // A gentle start makes fine aim possible.
        let aim = aim * aim.length();
        Input {
            forward: axis(Action::Forward, Action::Back, walk.y),
            strafe: axis(Action::StepRight, Action::StepLeft, walk.x),
            turn: axis(Action::TurnRight, Action::TurnLeft, aim.x),
            tilt: axis(Action::LookUp, Action::LookDown, aim.y),
            look,
            run: is_on(Action::Run),
            crouch: is_on(Action::Crouch),
            activate: is_on(Action::Use),
            fire: is_on(Action::Fire),
            weapon: self.weapon.take().map_or(0, |index| index as u8 + 1),
        }
    }
}
