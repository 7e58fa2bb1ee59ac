//! Gamepads. All that are plugged in act as one.

use gilrs::{Axis, Button, EventType, Gilrs};
use glam::{DVec2, Vec2};

use crate::app::App;

pub struct Gamepads(Gilrs);

impl Gamepads {
    pub fn open() -> Option<Self> {
        Gilrs::new().inspect_err(|error| log::debug!("no gamepads: {error}")).ok().map(Self)
    }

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
