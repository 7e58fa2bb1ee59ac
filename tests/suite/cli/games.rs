//! `new` and `check`, and the tutorial that uses them.

use std::fs;

use libtest_mimic::Trial;
use serde_json::json;

use super::{TestDir, assert_has};

pub fn trials() -> Vec<Trial> {
    trials![
        a_new_game_passes_its_check_wherever_it_is_moved_and_replaces_nothing,
        the_tutorial_builds_a_game_that_passes_and_packs,
        a_game_that_needs_a_file_outside_its_folder_is_not_packed
    ]
}

fn a_new_game_passes_its_check_wherever_it_is_moved_and_replaces_nothing() {
    let dir = TestDir::new();
    dir.run("new 'my game'", 0);
    dir.assert_fails("new 'my game'", 2, "is in use");
    dir.assert_fails("new cellar.txt", 2, "is in use");
    fs::rename(dir.path("my game"), dir.path("moved")).unwrap();
    assert_eq!(dir.json("check moved"), json!({ "levels": 2, "faults": [], "warnings": [] }));
    assert_has(&dir.json("info moved"), json!({ "name": "The Yard", "enemies": 1 }));
    assert_eq!(dir.run("check cellar.txt", 0).stdout, "no faults in 1 level\n");
    dir.assert_fails("check absent", 2, "absent");
}

fn the_tutorial_builds_a_game_that_passes_and_packs() {
    let dir = TestDir::new();
    dir.run("new tower", 0);
    let blocks = include_str!("../../../docs/tutorial.md").split("```").skip(1).step_by(2);
    for (name, text) in blocks.filter_map(|it| it.strip_prefix("toml ")?.split_once('\n')) {
        // A level is replaced, and the game's file is added to.
        let kept = fs::read_to_string(dir.path("tower/game.toml")).unwrap();
        let kept = if name == "game.toml" { &kept } else { "" };
        dir.write(&format!("tower/{name}"), &format!("{kept}{text}"));
    }
    dir.edit("tower/game.toml", "# music = ", "music = ");
    assert!(dir.run("check tower", 1).stdout.contains("cannot use `theme.ogg`"));
    fs::write(dir.path("tower/theme.ogg"), include_bytes!("../../fixtures/tones.ogg")).unwrap();
    dir.run("pack tower -o tower.zip", 0);
    assert_eq!(dir.json("check tower.zip"), json!({ "levels": 2, "faults": [], "warnings": [] }));

    dir.edit("tower/levels/yard.toml", ", lift_height = 1", "");
    let report = dir.run("check tower", 1).stdout;
    assert!(report.contains("yard.toml:9:13: no exit can be reached"), "{report}");
}

fn a_game_that_needs_a_file_outside_its_folder_is_not_packed() {
    let dir = TestDir::new();
    dir.run("new game", 0);
    dir.write("outside.pgm", "P2 1 1 255 7");
    dir.edit("game/levels/yard.toml", "\"cobble\"", "\"../../outside.pgm\"");
    dir.run("check game", 0);
    dir.assert_fails("pack game -o game.zip", 2, "cannot use `../../outside.pgm`");
    assert!(!dir.path("game.zip").exists());
}
