//! Aids for the author of a level: where the player is, what is under the crosshair, and cheats.
//!
//! They come with the frame times. A cheat's key works only while they are shown, so that a player
//! cannot hit one by accident.

use super::bindings::{Action, Bindings};
use crate::game::{Cheats, Game};
use crate::render::{Pick, Side};

/// No more of a cell's tags than this are shown.
const MOST_TAGS: usize = 4;

#[derive(Debug, Default)]
pub struct Aids {
    cheats: Cheats,
    /// What was under the crosshair in the last frame.
    pub aimed_at: Option<Pick>,
}

impl Aids {
    /// Does what an action does if it is a cheat, and returns what to say of it.
    pub fn perform(&mut self, action: Action) -> Option<String> {
        let (name, is_on) = match action {
            Action::Fly => ("Flying", &mut self.cheats.flies),
            Action::Invulnerable => ("Invulnerability", &mut self.cheats.is_invulnerable),
            Action::GiveAll => {
                self.cheats.takes_all = true;
                return Some("All weapons and keys".into());
            }
            _ => return None,
        };
        *is_on = !*is_on;
        Some(format!("{name} is {}", if *is_on { "on" } else { "off" }))
    }

    /// Returns the cheats for the next tick.
    pub fn take_cheats(&mut self) -> Cheats {
        Cheats { takes_all: std::mem::take(&mut self.cheats.takes_all), ..self.cheats }
    }

    /// Returns the lines to show, with figures as a level's file would write them.
    pub fn lines(&self, game: &Game, keys: &Bindings) -> Vec<String> {
        let pose = game.pose();
        let (at, angle_deg) = (pose.position, pose.angle_deg.rem_euclid(360.0));
        let mut lines = vec![format!(
            "x {:.2} y {:.2} z {:.2} angle {angle_deg:.0}",
            at.x, at.y, pose.floor_height
        )];
        if let Some(Pick { cell, side, point, .. }) = self.aimed_at {
            let side = match side {
                Side::Wall(face) => format!("{} face", face.name()),
                Side::Floor => "floor".into(),
                Side::Ceiling => "ceiling".into(),
            };
            lines.push(format!("cell {},{} {side} at z {:.1}", cell.x, cell.y, point.z));
            let tags = game.scene().level().gameplay.tags.iter();
            let tags = tags.filter(|(_, tag)| tag.cells.contains_key(&cell.to_array()));
            lines.extend(tags.take(MOST_TAGS).map(|(name, _)| format!("tag {name}")));
        }
        let state = |is_on| if is_on { " (on)" } else { "" };
        lines.extend([
            format!("{} fly{}", keys.first_key(Action::Fly), state(self.cheats.flies)),
            format!(
                "{} invulnerable{}",
                keys.first_key(Action::Invulnerable),
                state(self.cheats.is_invulnerable)
            ),
            format!("{} give all", keys.first_key(Action::GiveAll)),
        ]);
        lines
    }
}
