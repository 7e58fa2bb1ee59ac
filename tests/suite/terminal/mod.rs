//! Playing in a terminal.

mod saves;
mod session;
pub mod sound;
mod sound_server;

use std::io::Read;
use std::time::Duration;

use libtest_mimic::Trial;
use session::Session;
use vt100::{Color, MouseProtocolMode};

use crate::cli::{NO_SOUND_CARD, TestDir};

const TRUE_COLOUR: &[(&str, &str)] = &[("COLORTERM", "truecolor")];
const NO_COLOUR: &[(&str, &str)] = &[("NO_COLOR", "1")];

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![
        shows_what_render_prints_at_any_size_and_then_sends_nothing,
        falls_back_to_256_colours_and_to_none,
        keys_and_the_mouse_move_the_view_and_a_key_is_held_until_its_release,
        the_hud_and_the_menu_are_text_and_a_recording_replays,
        crouching_while_firing_does_not_quit_but_ctrl_c_in_the_menu_does,
        every_way_out_gives_the_terminal_back,
        over_ssh_frames_wait_for_the_terminal,
        a_closed_terminal_ends_play_with_its_recording_written,
        keys_work_on_a_cyrillic_layout,
    ];
    trials.extend(saves::trials());
    trials
}

fn shows_what_render_prints_at_any_size_and_then_sends_nothing() {
    // With no display, the program plays in the terminal without being asked to.
    let mut session = Session::start(TestDir::new(), "cellar.txt", TRUE_COLOUR);
    session.wait_for_picture("cellar.txt --style blocks", TRUE_COLOUR);
    assert!(matches!(session.screen().cell(0, 0).unwrap().bgcolor(), Color::Rgb(..)));
    for (columns, rows) in [(1, 1), (3, 40), (121, 7)] {
        session.resize(columns, rows);
        session.wait_for_picture("cellar.txt --style blocks", TRUE_COLOUR);
    }
    session.send("p");
    session.wait_for_picture("cellar.txt --style blocks --view map", TRUE_COLOUR);
    session.listen(Duration::from_millis(300));
    assert!(session.bytes.ends_with(b"\x1b[?2026l") && !session.listen(Duration::from_secs(1)));
}

fn falls_back_to_256_colours_and_to_none() {
    let mut session = Session::start(TestDir::new(), "cellar.txt --terminal", &[]);
    session.wait_for_picture("cellar.txt --style blocks", &[]);
    assert!(matches!(session.screen().cell(0, 0).unwrap().bgcolor(), Color::Idx(16..)));

    let mut session = Session::start(TestDir::new(), "cellar.txt --terminal", NO_COLOUR);
    for style in ["numbers", "texture", "depth", "numbers"] {
        session.wait_for_picture(&format!("cellar.txt --style {style}"), NO_COLOUR);
        session.send("t");
    }
    assert!(!session.bytes.windows(3).any(|it| it == b"38;" || it == b"48;"));
}

fn keys_and_the_mouse_move_the_view_and_a_key_is_held_until_its_release() {
    let mut session = Session::start(TestDir::new(), "cellar.txt", NO_COLOUR);
    session.wait_for_picture("cellar.txt", NO_COLOUR);
    // Moving the mouse by a quarter of the screen's width turns the view by about 90 degrees.
    session.send("m\x1b[<35;10;5M\x1b[<35;30;5M");
    session.wait_for_picture("cellar.txt --angle 90.36", NO_COLOUR);
    assert_eq!(session.screen().mouse_protocol_mode(), MouseProtocolMode::AnyMotion);
    session.send("\x1b[<35;10;5Ms");
    session.wait_for_picture("cellar.txt --pos 1.25,2.5", NO_COLOUR);
    // These codes of kitty's keyboard protocol release S and press W. The player reaches the far
    // wall only if W stays down until its release, and not just for the usual hold time.
    session.send("\x1b[115;1:3u\x1b[119u");
    session.wait_for_picture("cellar.txt --pos 3.75,2.5", NO_COLOUR);
}

fn the_hud_and_the_menu_are_text_and_a_recording_replays() {
    let dir = TestDir::new();
    let name = r"name = '<壁>'";
    dir.write(
        "a.toml",
        &format!("version = 1\n{name}\ngrid = 'EX'\nlegend.X = {{ wall = 'exit', exit = true }}"),
    );
    let mut session = Session::start(dir, "a.toml --record a.demo", &[]);
    session.wait_for_text("HEALTH    100");
    session.send("l");
    session.wait_for_text("AMMO        7");
    session.send("e");
    session.wait_for_text("Victory");
    session.wait_for_text("<?>");
    session.send("\x1b");
    session.wait_for_text("> Resume");
    session.send("\x1b[A\r");
    session.wait_for_text("as it was, 0");
    let report = session.dir.json("replay a.demo --headless");
    assert_eq!(report["outcome"], "finished");
    assert_eq!(report["level"], "<壁>");
}

fn crouching_while_firing_does_not_quit_but_ctrl_c_in_the_menu_does() {
    let dir = TestDir::new();
    dir.write("a.toml", "version = 1\ngrid = 'E.X'\nlegend.X = { wall = 'exit', exit = true }");
    let mut session = Session::start(dir, "a.toml", &[]);
    session.wait_for_text("HEALTH    100");
    // In kitty's keyboard protocol, these release S, press the left Ctrl, and press C with it.
    let ctrl_c = "\x1b[57442;5u\x1b[99;5u";
    session.send(&format!("\x1b[115;1:3u{ctrl_c}"));
    session.wait_for_text("AMMO        0");
    session.send("\x1b[27u");
    session.wait_for_text("> Resume");
    session.send(ctrl_c);
    session.wait_for_text("as it was, 0");
}

fn every_way_out_gives_the_terminal_back() {
    let assert_back = |session: &mut Session, text: &str| {
        session.wait_for_text(text);
        let screen = session.screen();
        assert!(
            screen.contents().starts_with("before")
                && !screen.alternate_screen()
                && !screen.hide_cursor()
        );
        assert_eq!(screen.mouse_protocol_mode(), MouseProtocolMode::None);
    };
    // The one-character ways are the keys Ctrl-C and Ctrl-Z, and the others are signals.
    for way in ["\x03", "TERM", "INT", "HUP", "\x1a", "TSTP"] {
        let mut session = Session::start(TestDir::new(), "cellar.txt", NO_COLOUR);
        session.wait_for_picture("cellar.txt", NO_COLOUR);
        session.send("m");
        session.wait_for("mouse", |screen| screen.mouse_protocol_mode() != MouseProtocolMode::None);
        if way.len() == 1 {
            session.send(way)
        } else {
            session.signal(way)
        }
        assert_back(&mut session, "as it was");
        if matches!(way, "\x1a" | "TSTP") {
            session.send("\n");
            session.wait_for_picture("cellar.txt", NO_COLOUR);
            session.send("\x03");
            assert_back(&mut session, "as it was, resumed 0");
        }
    }
}

fn over_ssh_frames_wait_for_the_terminal() {
    let variables = [("SSH_CONNECTION", "1"), TRUE_COLOUR[0]];
    let mut session = Session::start(TestDir::new(), "cellar.txt", &variables);
    let count =
        |bytes: &[u8], code: &[u8]| bytes.windows(code.len()).filter(|it| *it == code).count();
    // The player turns without end. At this size, one frame has more bytes than the program sends
    // before it waits for the terminal to answer a cursor position query.
    session.send("\x1b[1;1R\x1b[100;1:3u\x1b[107u");
    session.resize(200, 50);
    while count(&session.bytes, b"\x1b[6n") < 4 {
        session.listen(Duration::from_millis(300));
        session.send("\x1b[1;1R");
    }
    assert!(count(&session.bytes, b"\x1b[?2026h") <= count(&session.bytes, b"\x1b[6n") + 1);
}

fn a_closed_terminal_ends_play_with_its_recording_written() {
    let dir = TestDir::new();
    let (mut pty, pts) = pty_process::blocking::open().unwrap();
    let command = pty_process::blocking::Command::new(env!("CARGO_BIN_EXE_gridcast"));
    let command =
        command.args(["cellar.txt", "--terminal", "--record", "a.demo"]).current_dir(dir.path(""));
    let command = command.env_clear().envs([("GRIDCAST_HOME", "home"), NO_SOUND_CARD]);
    let mut game = command.spawn(pts).unwrap();
    // Once it has sent its first frame, the game comes to rest and waits for a key.
    let mut bytes = Vec::new();
    while !bytes.ends_with(b"\x1b[?2026l") {
        (&mut pty).take(1).read_to_end(&mut bytes).unwrap();
    }
    std::thread::sleep(Duration::from_secs(1));
    drop(pty);
    let has_ended = (0..600).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        game.try_wait().unwrap().is_some()
    });
    _ = game.kill().and_then(|()| game.wait());
    assert!(has_ended && dir.path("a.demo").exists());
}

fn keys_work_on_a_cyrillic_layout() {
    let mut session = Session::start(TestDir::new(), "cellar.txt --vsync off", NO_COLOUR);
    session.wait_for_picture("cellar.txt", NO_COLOUR);
    // This letter is on the key S.
    session.send("ы");
    session.wait_for_picture("cellar.txt --pos 1.25,2.5", NO_COLOUR);
    // In kitty's keyboard protocol, these release that key, press W, and press C with Ctrl.
    session.send("\x1b[1099;1:3u\x1b[1094u");
    session.wait_for_picture("cellar.txt --pos 3.75,2.5", NO_COLOUR);
    session.send("\x1b[1089;5u");
    session.wait_for_text("as it was, 0");
    session.wait_for_text("--vsync has no effect in a terminal");
}
