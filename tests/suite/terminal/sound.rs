//! What a real sound server gets from the game. A terminal is the front end that needs no display.

use std::path::Path;

use libtest_mimic::Trial;
use tempfile::tempdir;

use super::session::Session;
use super::sound_server::{SoundServer, needs_sound_server};
use crate::cli::TestDir;

pub fn trials() -> Vec<Trial> {
    trials![
        needs needs_sound_server;
        a_shot_is_heard_and_dies_away,
        at_volume_0_shots_and_music_are_silent,
        play_outlasts_a_killed_server_and_music_comes_back_with_the_next,
        a_frozen_server_holds_up_neither_starting_nor_quitting,
    ]
}

/// Plays a level of two cells with the sound server of `folder`.
fn play(folder: &Path, music: &str, volume: f64) -> Session {
    let dir = TestDir::new();
    dir.write(
        "a.toml",
        &format!("version = 2\nmusic = {music}\ngrid = 'Ex'\nlegend.x.exit = true"),
    );
    std::fs::create_dir(dir.path("home")).unwrap();
    dir.write("home/settings.toml", &format!("version = 1\nvolume = {volume}"));
    let folder = folder.to_str().unwrap();
    let mut session =
        Session::start(dir, "a.toml", &[("XDG_RUNTIME_DIR", folder), ("HOME", folder)]);
    session.wait_for_text("AMMO        8");
    session
}

fn shoot(session: &mut Session) {
    session.send("l");
    session.wait_for_text("AMMO        7");
}

fn quit(mut session: Session) {
    session.send("\x03");
    session.wait_for_text("as it was, 0");
    let shown = String::from_utf8_lossy(&session.bytes);
    assert!(!shown.contains("panicked") && !shown.contains("error"), "{shown}");
}

fn a_shot_is_heard_and_dies_away() {
    let folder = tempdir().unwrap();
    let mut server = SoundServer::start(folder.path());
    let mut session = play(folder.path(), "false", 1.0);
    server.wait_for_game();
    assert_eq!(server.peak_so_far(), 0.0);
    shoot(&mut session);
    server.wait_for_sound(0.2);
    assert!((0..50).any(|_| server.next_peak() == 0.0));
}

fn at_volume_0_shots_and_music_are_silent() {
    let folder = tempdir().unwrap();
    let mut server = SoundServer::start(folder.path());
    let mut session = play(folder.path(), "'onslaught'", 0.0);
    server.wait_for_game();
    shoot(&mut session);
    assert_eq!(server.peak_so_far(), 0.0);
}

fn play_outlasts_a_killed_server_and_music_comes_back_with_the_next() {
    let folder = tempdir().unwrap();
    let mut server = SoundServer::start(folder.path());
    let mut session = play(folder.path(), "'vigil'", 1.0);
    server.wait_for_sound(0.05);
    drop(server);
    shoot(&mut session);
    let mut server = SoundServer::start(folder.path());
    // Music is heard for longer than the shot would be.
    (0..8).for_each(|_| server.wait_for_sound(0.02));
    quit(session);
}

fn a_frozen_server_holds_up_neither_starting_nor_quitting() {
    let folder = tempdir().unwrap();
    let mut server = SoundServer::start(folder.path());
    let before = play(folder.path(), "'vigil'", 1.0);
    server.wait_for_sound(0.05);
    server.freeze();
    let after = play(folder.path(), "'vigil'", 1.0);
    for mut session in [before, after] {
        shoot(&mut session);
        quit(session);
    }
}
