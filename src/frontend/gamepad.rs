//! Reads gamepads through `gilrs`. All that are plugged in act as one: their sticks are summed.

use gilrs::{Axis, Button, EventType, Gilrs};
use glam::{DVec2, Vec2};

use crate::app::App;

pub struct Gamepads(Gilrs);

impl Gamepads {
    /// Returns `None` if the system cannot report gamepads, which is no error.
    pub fn open() -> Option<Self> {
        Gilrs::new().inspect_err(|error| log::debug!("no gamepads: {error}")).ok().map(Self)
    }

    /// Passes the buttons' events and the sticks' positions on to the app.
    pub fn poll(&mut self, app: &mut App) {
        while let Some(event) = self.0.next_event() {
            match event.event {
                EventType::ButtonPressed(button, _) => app.key(name(button), true),
                EventType::ButtonReleased(button, _) => app.key(name(button), false),
                EventType::Disconnected => app.pause(),
                _ => {}
            }
        }
        let stick = |axes: [Axis; 2]| -> DVec2 {
            let each =
                self.0.gamepads().map(|(_, pad)| Vec2::from(axes.map(|axis| pad.value(axis))));
            each.sum::<Vec2>().as_dvec2()
        };
        app.sticks(
            stick([Axis::LeftStickX, Axis::LeftStickY]),
            stick([Axis::RightStickX, Axis::RightStickY]),
        );
    }
}

/// The name that the settings file has for a button. It is empty if the button cannot be bound.
fn name(button: Button) -> &'static str {
    match button {
        Button::North => "PadNorth",
        Button::East => "PadEast",
        Button::South => "PadSouth",
        Button::West => "PadWest",
        Button::DPadUp => "PadUp",
        Button::DPadDown => "PadDown",
        Button::DPadLeft => "PadLeft",
        Button::DPadRight => "PadRight",
        Button::LeftTrigger => "PadLeftBumper",
        Button::RightTrigger => "PadRightBumper",
        Button::LeftTrigger2 => "PadLeftTrigger",
        Button::RightTrigger2 => "PadRightTrigger",
        Button::Select => "PadSelect",
        Button::Start => "PadStart",
        _ => "",
    }
}
