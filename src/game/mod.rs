//! The simulation: an integer tick that takes its input as data, so it runs the same anywhere.

mod collision;
mod movers;
mod player;
#[cfg(test)]
mod tests;

use collision::Obstacles;
use movers::Movers;
use player::Player;
pub use player::{Input, Look};

use crate::world::{Camera, Scene};

/// A scene with a player in it.
#[derive(Debug)]
pub struct Game {
    scene: Scene,
    player: Player,
    /// The player a tick ago, turned by the mouse as of now.
    previous: Player,
    obstacles: Obstacles,
    movers: Movers,
}

impl Game {
    /// Puts the player at `start`.
    pub fn new(scene: Scene, start: &Camera) -> Self {
        let player = Player::new(start, scene.level().size());
        let (obstacles, movers) = (Obstacles::new(&scene), Movers::new(&scene));
        Self { scene, player, previous: player, obstacles, movers }
    }

    /// The world as it stands.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The height of the eye when the player neither crouches nor walks.
    pub(crate) fn standing_eye_height(&self) -> f64 {
        crate::math::from_q16(self.player.standing_eye_q16)
    }

    /// Advances by a 70th of a second.
    pub fn tick(&mut self, input: &Input) {
        self.player.look(input.look);
        self.previous = self.player;
        let wanted_q16 = self.player.steer(input);
        let position_q16 = self.obstacles.slide(&self.scene, self.player.position_q16, wanted_q16);
        self.player.step_to(position_q16);
        if input.activate {
            self.movers.activate(&self.scene, &self.player.sight());
        }
        self.movers.tick(&mut self.scene, position_q16);
        self.scene.tick = self.scene.tick.wrapping_add(1);
    }

    /// The view at a `fraction` of the way from the tick before to the last one.
    ///
    /// `pending` is mouse movement that no tick has taken yet. It shows at once, and in full.
    pub fn camera(&self, fraction: f64, pending: Look) -> Camera {
        let [mut from, mut to] = [self.previous, self.player];
        from.look(pending);
        to.look(pending);
        from.camera_towards(&to, fraction)
    }
}
