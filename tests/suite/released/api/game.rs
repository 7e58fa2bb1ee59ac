//! The released items of `gridcast::game`.

use std::fmt::Debug;

use gridcast::game;
use gridcast::world;

use super::AutoTraits;

assert_impl!(game::Input: Clone, Copy, Debug, Default, PartialEq, Eq, AutoTraits);

fn input_fields(this: game::Input) {
    let _: i8 = this.forward;
    let _: i8 = this.strafe;
    let _: i8 = this.turn;
    let _: i8 = this.tilt;
    let _: game::Look = this.look;
    let _: bool = this.run;
    let _: bool = this.crouch;
    let _: bool = this.activate;
}

assert_impl!(game::Look: Clone, Copy, Debug, Default, PartialEq, Eq, AutoTraits);

fn look_fields(this: game::Look) {
    let game::Look { right: _, up: _ } = this;
    let _: i16 = this.right;
    let _: i16 = this.up;
}

assert_impl!(game::Game: Debug, AutoTraits);

fn game_new(scene: world::Scene, start: &world::Camera) -> game::Game {
    game::Game::new(scene, start)
}

fn game_scene(this: &game::Game) -> &world::Scene {
    game::Game::scene(this)
}

fn game_scene_mut(this: &mut game::Game) -> &mut world::Scene {
    game::Game::scene_mut(this)
}

fn game_tick(this: &mut game::Game, input: &game::Input) {
    game::Game::tick(this, input)
}

fn game_camera(this: &game::Game, fraction: f64, pending: game::Look) -> world::Camera {
    game::Game::camera(this, fraction, pending)
}
