//! `gridcast pack`, and the commands that open what it writes.

use std::fs::{self, File};

use libtest_mimic::Trial;
use serde_json::json;

use super::{TestDir, assert_has};

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![
        a_game_packs_to_the_same_bytes_without_its_litter,
        what_could_not_be_opened_is_not_packed
    ];
    #[cfg(unix)]
    trials.extend(trials![a_link_is_followed_only_within_the_folder]);
    trials
}

/// Makes a folder `game`, whose one level has three walls.
fn dir_with_game() -> TestDir {
    let dir = TestDir::new();
    fs::create_dir_all(dir.path("game/levels")).unwrap();
    dir.write("game/game.toml", "version = 1\n[[episodes]]\nlevels = ['levels/one.toml']");
    dir.write("game/levels/one.toml", "version = 1\ngrid = '#E.##'");
    dir
}

fn a_game_packs_to_the_same_bytes_without_its_litter() {
    let dir = dir_with_game();
    dir.run("pack game -o game/first.zip", 0);
    assert_has(&dir.json("info game/first.zip/levels/one.toml"), json!({ "walls": 3 }));

    fs::create_dir(dir.path("game/.git")).unwrap();
    dir.write("game/.git/config", "private");
    dir.write("game/levels/.one.toml.swp", "private");
    let level = File::options().write(true).open(dir.path("game/levels/one.toml")).unwrap();
    level.set_modified(std::time::UNIX_EPOCH).unwrap();
    dir.run("pack ./game/levels/.. -o second.zip", 0);
    let [first, second] =
        ["game/first.zip", "second.zip"].map(|it| fs::read(dir.path(it)).unwrap());
    assert_eq!(first, second);
}

fn what_could_not_be_opened_is_not_packed() {
    let dir = dir_with_game();
    dir.write("a.zip", "an earlier zip");
    dir.assert_fails("pack game -o a.tar", 2, "a name that ends in .zip");
    dir.assert_fails("pack game/levels -o a.zip", 2, "game/levels: this folder has no game.toml");
    dir.assert_fails("pack game -o missing/a.zip", 3, "its folder does not exist");
    let large = File::create(dir.path("game/large.wav")).unwrap();
    large.set_len(gridcast::limits::FILE_BYTES + 1).unwrap();
    dir.assert_fails("pack game -o a.zip", 2, "`large.wav`: the file has 67108865 bytes");
    assert_eq!(fs::read(dir.path("a.zip")).unwrap(), b"an earlier zip");
}

#[cfg(unix)]
fn a_link_is_followed_only_within_the_folder() {
    let dir = dir_with_game();
    let link = |target, name| std::os::unix::fs::symlink(target, dir.path(name)).unwrap();
    link("one.toml", "game/levels/two.toml");
    link("nowhere", "game/.#game.toml");
    dir.run("pack game -o a.zip", 0);
    assert_has(&dir.json("info a.zip/levels/two.toml"), json!({ "walls": 3 }));
    link("../cellar.txt", "game/outside.txt");
    dir.assert_fails("pack game -o a.zip", 2, "outside.txt: this links out of the game's folder");
}
