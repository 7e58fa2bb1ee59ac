//! A level's saves are found however it is reached.

use std::fs;
use std::os::unix::fs::symlink;

use libtest_mimic::Trial;

use super::session::Session;
use crate::cli::{CELLAR, TestDir};

const EXIT: &str = "version = 1\ngrid = 'EX'\nlegend.X = { wall = 'exit', exit = true }\n";
const FOUND: &str = "Loaded";
const NOT_FOUND: &str = "no quick save";

pub fn trials() -> Vec<Trial> {
    trials![
        a_level_keeps_its_saves_by_any_spelling_and_when_it_moves,
        a_game_keeps_its_later_levels_saves_when_its_folder_is_renamed,
    ]
}

/// Plays a level of `disk`, which has the saves too, until its first frame.
fn play(disk: &TestDir, level: &str) -> Session {
    let arguments = format!("'{}' --difficulty normal", disk.path(level).display());
    let home = disk.path("home");
    let variables = [("GRIDCAST_HOME", home.to_str().unwrap()), ("NO_COLOR", "1")];
    let mut session = Session::start(TestDir::new(), &arguments, &variables);
    session.wait_for("first frame", vt100::Screen::alternate_screen);
    session
}

#[track_caller]
fn quick_save(mut session: Session) {
    session.send("[");
    session.wait_for_text("Saved");
}

#[track_caller]
fn quick_load(disk: &TestDir, level: &str, answer: &str) -> Session {
    let mut session = play(disk, level);
    session.send("]");
    session.wait_for_text(answer);
    session
}

fn a_level_keeps_its_saves_by_any_spelling_and_when_it_moves() {
    let disk = TestDir::new();
    for (folder, grid) in [("one", CELLAR), ("copy", CELLAR), ("other", "E.1")] {
        fs::create_dir(disk.path(folder)).unwrap();
        disk.write(&format!("{folder}/a.txt"), grid);
    }
    symlink("one", disk.path("link")).unwrap();
    quick_save(play(&disk, "copy/../one/a.txt"));
    quick_load(&disk, "one/a.txt", FOUND);
    quick_load(&disk, "link/a.txt", FOUND);
    quick_load(&disk, "copy/a.txt", NOT_FOUND);

    fs::rename(disk.path("one"), disk.path("two")).unwrap();
    quick_load(&disk, "other/a.txt", NOT_FOUND);
    quick_load(&disk, "two/a.txt", FOUND);
}

fn a_game_keeps_its_later_levels_saves_when_its_folder_is_renamed() {
    let disk = TestDir::new();
    fs::create_dir_all(disk.path("one/in")).unwrap();
    disk.write(
        "one/game.toml",
        "version = 1\nepisodes = [{ levels = ['in/a.toml', 'in/b.toml'] }]",
    );
    disk.write("one/in/a.toml", EXIT);
    disk.write("one/in/b.toml", &format!("{EXIT}name = 'Second'"));
    let mut session = play(&disk, "one/game.toml");
    session.send("e");
    // The tally ignores keys at first.
    session.send_until("\r", "Second");
    quick_save(session);
    quick_load(&disk, "one", FOUND);

    fs::rename(disk.path("one"), disk.path("two")).unwrap();
    quick_save(play(&disk, "two"));
    fs::rename(disk.path("two"), disk.path("three")).unwrap();
    // The newer quick save is of the first level, and the older has become the previous one.
    let mut session = quick_load(&disk, "three/game.toml", FOUND);
    session.send("\x1b");
    session.wait_for_text("> Resume");
    session.send("\x1b[B\x1b[B\r\x1b[B");
    session.wait_for_text("Previous quick save");
    session.wait_for_text("> Second");
    session.send("\r");
    session.wait_for("loaded level", |screen| {
        screen.contents().contains(FOUND) && !screen.contents().contains("Previous")
    });
}
