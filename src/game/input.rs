//! The input of one tick, as plain data that can be recorded and replayed.

/// A turn of the head by the mouse, in 65,536ths of a circle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    /// The yaw, to the right.
    pub right: i16,
    /// The pitch, upwards.
    pub up: i16,
}

/// Everything that the player asks for in one tick. An axis runs from -127 to 127.
///
/// ```
/// use gridcast::game::Input;
///
/// let sprint = Input::default().with_forward(127).with_run(true);
/// assert!(sprint.run && sprint.forward == 127);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(alias = "ticcmd", alias = "usercmd")]
#[non_exhaustive]
pub struct Input {
    /// Walks forward.
    pub forward: i8,
    /// Walks to the right.
    pub strafe: i8,
    /// Turns right.
    #[doc(alias = "yaw")]
    pub turn: i8,
    /// Looks up.
    #[doc(alias = "pitch")]
    pub tilt: i8,
    /// The mouse's movement since the last tick.
    pub look: Look,
    /// Walks and turns faster.
    pub run: bool,
    /// Lowers the eye and the head, and halves the speed.
    pub crouch: bool,
    /// Jumps, if the player stands on something.
    pub jump: bool,
    /// The use key, which opens the door, pushes the wall or calls the lift ahead.
    #[doc(alias = "use")]
    pub activate: bool,
    pub(crate) fire: bool,
    /// Turns vertical aim help off. The setting travels with the input, so that a demo holds it.
    pub(crate) free_aim: bool,
    /// The number of a weapon to change to, from 1. With 0, the weapon stays as it is.
    pub(crate) weapon: u8,
    pub(crate) cheats: Cheats,
}

/// Aids for testing a level. They travel with the input, so that a demo holds them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cheats {
    /// The player does not fall. Jumping rises, and crouching sinks.
    pub flies: bool,
    pub is_invulnerable: bool,
    /// The player gets every weapon and key, and full health and ammunition.
    pub takes_all: bool,
}

impl Input {
    /// Returns this input with [`Self::forward`] set.
    #[must_use]
    pub const fn with_forward(self, forward: i8) -> Self {
        Self { forward, ..self }
    }

    /// Returns this input with [`Self::strafe`] set.
    #[must_use]
    pub const fn with_strafe(self, strafe: i8) -> Self {
        Self { strafe, ..self }
    }

    /// Returns this input with [`Self::turn`] set.
    #[must_use]
    pub const fn with_turn(self, turn: i8) -> Self {
        Self { turn, ..self }
    }

    /// Returns this input with [`Self::tilt`] set.
    #[must_use]
    pub const fn with_tilt(self, tilt: i8) -> Self {
        Self { tilt, ..self }
    }

    /// Returns this input with [`Self::look`] set.
    #[must_use]
    pub const fn with_look(self, look: Look) -> Self {
        Self { look, ..self }
    }

    /// Returns this input with [`Self::run`] set.
    #[must_use]
    pub const fn with_run(self, run: bool) -> Self {
        Self { run, ..self }
    }

    /// Returns this input with [`Self::crouch`] set.
    #[must_use]
    pub const fn with_crouch(self, crouch: bool) -> Self {
        Self { crouch, ..self }
    }

    /// Returns this input with [`Self::jump`] set.
    #[must_use]
    pub const fn with_jump(self, jump: bool) -> Self {
        Self { jump, ..self }
    }

    /// Returns this input with [`Self::activate`] set.
    #[must_use]
    pub const fn with_activate(self, activate: bool) -> Self {
        Self { activate, ..self }
    }
}
