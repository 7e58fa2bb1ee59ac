//! From keys and the mouse to the game's input.

use glam::DVec2;

use crate::game::{Input, Look};

/// 65,536ths of a circle for one count of the mouse: about 4,700 counts to a full turn.
const MOUSE_SPEED: f64 = 14.0;

/// What only a front end can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    ToggleMouseLook,
    FreeMouse,
    NextBackend,
    ToggleDifference,
    ToggleFullscreen,
    Screenshot,
}

/// Done once, when its key goes down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Layout,
    Shading,
    Filter,
    Help,
    Times,
    FrontEnd(Request),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    Forward,
    Back,
    StrafeLeft,
    StrafeRight,
    TurnLeft,
    TurnRight,
    LookUp,
    LookDown,
    Run,
    Crouch,
    Use,
    Once(Command),
}

const fn request(request: Request) -> Action {
    Action::Once(Command::FrontEnd(request))
}

/// Each action with its description and its keys. Every function key has a letter too.
const BINDINGS: [(Action, &str, &[&str]); 22] = [
    (Action::Forward, "forward", &["KeyW", "ArrowUp"]),
    (Action::Back, "back", &["KeyS", "ArrowDown"]),
    (Action::StrafeLeft, "step left", &["KeyA"]),
    (Action::StrafeRight, "step right", &["KeyD"]),
    (Action::TurnLeft, "turn left", &["KeyJ", "ArrowLeft"]),
    (Action::TurnRight, "turn right", &["KeyK", "ArrowRight"]),
    (Action::LookUp, "look up", &["KeyR", "PageUp"]),
    (Action::LookDown, "look down", &["KeyV", "PageDown"]),
    (Action::Run, "run", &["ShiftLeft", "ShiftRight"]),
    (Action::Crouch, "crouch", &["KeyC"]),
    (Action::Use, "open, push", &["KeyE", "Space"]),
    (request(Request::ToggleMouseLook), "mouse look", &["KeyM"]),
    (request(Request::FreeMouse), "free the mouse", &["Escape"]),
    (Action::Once(Command::Layout), "3D, map, both", &["KeyP"]),
    (Action::Once(Command::Shading), "shading", &["KeyT"]),
    (Action::Once(Command::Filter), "filter", &["KeyG"]),
    (request(Request::NextBackend), "backend", &["KeyB"]),
    (Action::Once(Command::Help), "these keys", &["F1", "KeyH"]),
    (request(Request::ToggleDifference), "difference", &["F2", "KeyX"]),
    (Action::Once(Command::Times), "times", &["F3", "KeyI"]),
    (request(Request::ToggleFullscreen), "fullscreen", &["F11", "KeyF"]),
    (request(Request::Screenshot), "screenshot", &["F12", "KeyO"]),
];

/// A line for each action, in two columns of equal width.
pub fn help() -> Vec<String> {
    let entries = BINDINGS.map(|(_, description, codes)| {
        let name = |code: &&'static str| match code.starts_with("Shift") {
            true => "Shift",
            false => code.trim_start_matches("Key").trim_start_matches("Arrow"),
        };
        let mut names: Vec<&str> = codes.iter().map(name).collect();
        names.dedup();
        format!("{:<12}{description:<14}", names.join(", "))
    });
    let (left, right) = entries.split_at(entries.len() / 2);
    left.iter().zip(right).map(|(left, right)| format!("{left}{right}")).collect()
}

#[derive(Debug, Default)]
pub struct Controls {
    held: Vec<(&'static str, Action)>,
    /// Pressed since the last tick, so that the briefest tap still counts.
    tapped: Vec<Action>,
    /// Right and up, in the units of [`Look`].
    pending_look: DVec2,
}

impl Controls {
    pub fn key(&mut self, code: &str, is_down: bool) -> Option<Command> {
        let (code, action) = BINDINGS.iter().find_map(|&(action, _, codes)| {
            codes.iter().find(|&&bound| bound == code).map(|&bound| (bound, action))
        })?;
        if !is_down {
            self.held.retain(|&(held, _)| held != code);
        } else if let Action::Once(command) = action {
            return Some(command);
        } else if !self.held.contains(&(code, action)) {
            self.held.push((code, action));
            self.tapped.push(action);
        }
        None
    }

    pub fn mouse(&mut self, right: f64, down: f64) {
        self.pending_look += DVec2::new(right, -down) * MOUSE_SPEED;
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
        let axis =
            |positive, negative| 127 * (i8::from(is_on(positive)) - i8::from(is_on(negative)));
        Input {
            forward: axis(Action::Forward, Action::Back),
            strafe: axis(Action::StrafeRight, Action::StrafeLeft),
            turn: axis(Action::TurnRight, Action::TurnLeft),
            tilt: axis(Action::LookUp, Action::LookDown),
            look,
            run: is_on(Action::Run),
            crouch: is_on(Action::Crouch),
            activate: is_on(Action::Use),
        }
    }
}
