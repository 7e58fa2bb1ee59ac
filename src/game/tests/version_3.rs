//! The save and the demo of format version 3 that `tests/fixtures` keeps.

use super::records::{assert_kept, fixture};
use super::*;
use crate::game::RulesVersion;
use crate::game::demo::Demo;
use crate::game::format::container::FormatVersion;
use crate::game::save::Save;

fn files() -> Memory {
    let [game, level] =
        ["game-1.toml", "game-1-level.toml"].map(|it| std::fs::read(fixture(it)).unwrap());
    Memory::default().with("game.toml", game).with("a.toml", level)
}

/// Plays with random input, until every part of the state that is new in version 3 is in use.
fn play() -> (Demo, Game) {
    let parameters =
        StartParameters { rules: RulesVersion::V3, ..StartParameters::new("game.toml") };
    let (mut game, _) = parameters.begin(&files()).unwrap();
    let mut demo = Demo::default();
    demo.begin_segment(Save::at_start(parameters, &game));
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..400 {
        let cheats =
            Cheats { flies: rng.u8(..8) == 0, is_invulnerable: true, takes_all: rng.u8(..8) == 0 };
        let look = Look { right: rng.i16(-900..900), up: 0 };
        let input = Input { look, cheats, activate: rng.bool(), fire: rng.bool(), ..FORWARD };
        for _ in 0..20 {
            game.tick(&input);
            demo.record(input, &game);
        }
        let state = &game.state;
        let counts =
            [state.projectiles.len(), state.scorches_q16.len(), state.triggers.timers.len()];
        if !counts.contains(&0) && state.triggers.acted.len() >= 2 {
            return (demo, game);
        }
    }
    panic!("some part of the state was never used");
}

#[test]
fn the_save_and_the_demo_of_version_3_keep_their_meaning_and_their_bytes() {
    let (demo, end) = play();
    assert_kept(FormatVersion::V3, files(), &demo, &end);
}

#[test]
fn kinds_that_are_added_to_a_game_spoil_no_save() {
    let (demo, end) = play();
    let added = "projectiles.a = { speed = 1, damage = [1, 2], pictures = 'ball' }
        enemies.a.from = 'warden'\npickups.a.from = 'charges'\n";
    let game = std::fs::read_to_string(fixture("game-1.toml")).unwrap();
    let grown = files().with("game.toml", added.to_owned() + &game);
    let save = demo.start().advanced_to(&end);
    assert_eq!(save.resume(&grown, "a".as_ref()).unwrap().snapshot(), end.snapshot());
}

/// A game's own weapons and keys are numbered after the built-in ones, and saves hold those numbers.
#[test]
fn another_built_in_weapon_or_key_would_need_a_new_format() {
    let tables = crate::formats::game::builtin_tables();
    assert_eq!((tables.weapons.len(), tables.keys.len()), (4, 3));
}
