//! Gathers keys, mouse movement and gamepad sticks between ticks, and turns them into an [`Input`].

use glam::DVec2;

use super::bindings::Action;
use crate::game::{Cheats, Input, Look};

/// One count of the mouse turns by this many 65,536ths of a circle, so a full turn takes about
/// 4,700.
const MOUSE_SPEED: f64 = 14.0;
/// A stick within this radial dead zone counts as centred, because worn sticks drift.
const DEAD_ZONE: f64 = 0.15;

#[derive(Debug)]
struct HeldKey {
    code: String,
    action: Action,
}

#[derive(Debug, Default)]
pub struct Controls {
    held: Vec<HeldKey>,
    /// The actions pressed since the last tick, so that even the briefest tap counts.
    tapped: Vec<Action>,
    /// Mouse movement that no tick has taken yet: right and up, in the units of [`Look`].
    pending_look: DVec2,
    /// The stick for walking and the stick for looking. Each is right and up, from -1 to 1.
    pub sticks: [DVec2; 2],
    /// The index of a weapon that was chosen since the last tick.
    pub weapon: Option<usize>,
}

impl Controls {
    pub fn press(&mut self, code: &str, action: Action) {
        self.release(code);
        self.held.push(HeldKey { code: code.into(), action });
        self.tapped.push(action);
    }

    #[cfg(feature = "cli")]
    pub fn is_held(&self, code: &str) -> bool {
        self.held.iter().any(|held| held.code == code)
    }

    pub fn release(&mut self, code: &str) {
        self.held.retain(|held| held.code != code);
    }

    /// Adds mouse movement in counts, right and up.
    pub fn look(&mut self, counts: DVec2) {
        self.pending_look += counts * MOUSE_SPEED;
    }

    pub fn pending_look(&self) -> Look {
        Look { right: self.pending_look.x as i16, up: self.pending_look.y as i16 }
    }

    /// Returns the input for the next tick. Fractions of mouse movement are kept for a later one.
    pub fn take_input(&mut self, has_aim_help: bool, cheats: Cheats) -> Input {
        let look = self.pending_look();
        self.pending_look -= DVec2::new(look.right.into(), look.up.into());
        let tapped = std::mem::take(&mut self.tapped);
        let is_on =
            |action| tapped.contains(&action) || self.held.iter().any(|held| held.action == action);
        let axis = |positive, negative, stick: f64| {
            let keys = f64::from(is_on(positive)) - f64::from(is_on(negative));
            (f64::from(i8::MAX) * (keys + stick).clamp(-1.0, 1.0)) as i8
        };
        let [walk, aim] = self.sticks.map(|stick| {
            let throw = ((stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
            stick.normalize_or_zero() * throw
        });
        // A quadratic response curve makes fine aim possible near the centre.
        let aim = aim * aim.length();
        Input {
            forward: axis(Action::Forward, Action::Back, walk.y),
            strafe: axis(Action::StepRight, Action::StepLeft, walk.x),
            turn: axis(Action::TurnRight, Action::TurnLeft, aim.x),
            tilt: axis(Action::LookUp, Action::LookDown, aim.y),
            look,
            run: is_on(Action::Run),
            crouch: is_on(Action::Crouch),
            jump: is_on(Action::Jump),
            activate: is_on(Action::Use),
            fire: is_on(Action::Fire),
            free_aim: !has_aim_help,
            weapon: self.weapon.take().map_or(0, |index| index as u8 + 1),
            cheats,
        }
    }
}
