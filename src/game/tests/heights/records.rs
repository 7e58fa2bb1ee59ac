//! The save and the demo of format version 2 that `tests/fixtures` keeps.

use super::super::records::assert_kept;
use super::*;
use crate::formats::Memory;
use crate::game::RulesVersion;
use crate::game::demo::Demo;
use crate::game::format::container::FormatVersion;
use crate::game::save::Save;

/// The kept files were made on this level, so it never changes.
const LEVEL: &str = r#"
version = 2
ceiling = "sky"
wall_height = 4
grid = """
########
#E12==3#
#.L....#
#..L.g.#
########
"""
[legend]
1.floor_height = 0.25
2.floor_height = 0.5
3 = { floor_height = 1, thing = { enemy = "guard", angle = 180 } }
"=".slabs = [{ bottom = 0.625, top = 0.75, texture = "planks" }]
L.lift_height = 1.5
g.thing = { enemy = "guard", angle = 180 }
"#;

fn files() -> Memory {
    Memory::default().with("a.toml", LEVEL.to_owned())
}

/// Plays with random input for ten seconds, and on until the player is in a jump while a lift moves.
fn play() -> (Demo, Game) {
    let parameters = StartParameters {
        rules: RulesVersion::V2,
        difficulty: crate::world::Difficulty::Gentle,
        ..StartParameters::new("a.toml")
    };
    let (mut game, _) = parameters.begin(&files()).unwrap();
    let mut demo = Demo::default();
    demo.begin_segment(Save::at_start(parameters, &game));
    let mut rng = fastrand::Rng::with_seed(2);
    let mut input = STILL;
    for tick in 0..10_000 {
        if tick >= 700 && game.state.player.rise_q16 != 0 && !game.state.lifts.trips.is_empty() {
            return (demo, game);
        }
        if tick % 20 == 0 {
            input = Input {
                forward: rng.i8(-40..),
                look: Look { right: rng.i16(-900..900), up: rng.i16(-90..90) },
                crouch: rng.u8(..4) == 0,
                jump: rng.u8(..3) == 0,
                activate: rng.bool(),
                fire: rng.bool(),
                free_aim: rng.bool(),
                ..STILL
            };
        }
        game.tick(&input);
        demo.record(input, &game);
    }
    panic!("the player never jumped while a lift moved");
}

#[test]
fn the_save_and_the_demo_of_version_2_keep_their_meaning_and_their_bytes() {
    let (demo, end) = play();
    assert_kept(FormatVersion::V2, files(), &demo, &end);
}
