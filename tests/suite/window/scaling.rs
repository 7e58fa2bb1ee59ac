//! Render scales under one, at which the scene is coarse and the text is not.

use image::RgbImage;
use image::imageops::{FilterType, resize};
use libtest_mimic::Trial;

use super::session::{Session, needs_x_server};
use super::{ROOM, TRACING, assert_is_smooth_play};
use crate::cli::TestDir;
use crate::parity::needs_adapter;

const WINDOW_PX: (u32, u32) = (1280, 720);
/// The colour of the menu's text, which nothing in the room has.
const TEXT: [u8; 3] = [240, 226, 190];

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![needs needs_x_server; text_stays_sharp_with_no_gpu_driver];
    trials.extend(trials![needs || needs_x_server().and(needs_adapter());
        text_stays_sharp_on_the_gpu,
    ]);
    trials
}

fn text_stays_sharp_with_no_gpu_driver() {
    let mut session = start(TestDir::without_drivers(), "");
    assert_text_stays_sharp(&mut session);
}

fn text_stays_sharp_on_the_gpu() {
    let mut session = start(TestDir::new(), "--backend gpu");
    let loading = session.log();
    assert_text_stays_sharp(&mut session);
    assert_is_smooth_play(&session.log()[loading.len()..]);
}

/// Plays the room at a quarter of the window's size, until its first picture.
fn start(dir: TestDir, flags: &str) -> Session {
    dir.write("room.toml", ROOM);
    let mut session = Session::start(dir, &format!("room.toml --scale 0.25 {flags}"), &TRACING);
    let scene = session.rendered("room.toml --size 320x180");
    let stretched = resize(&scene, WINDOW_PX.0, WINDOW_PX.1, FilterType::Nearest);
    session.wait_to_show("the coarse scene", &stretched);
    session
}

/// The main menu's letters must cover the same pixels at every scale.
fn assert_text_stays_sharp(session: &mut Session) {
    session.xdotool("key Escape");
    let over_coarse_scene = session.wait_for("the menu", |it| {
        let first = letters(&it.screen(WINDOW_PX));
        // A dump of the screen may catch a frame half shown, so it takes two that agree.
        (first.contains(&true) && first == letters(&it.screen(WINDOW_PX))).then_some(first)
    });
    session.xdotool("key Up Up Up Return");
    for size in ["422x238", "640x360", "960x540", "1280x720"] {
        session.xdotool("key Right");
        session.wait_for_title(&format!(" {size} "));
    }
    session.xdotool("key Escape Escape Escape");
    session.wait_for("the same letters at full scale", |it| {
        (letters(&it.screen(WINDOW_PX)) == over_coarse_scene).then_some(())
    });
}

fn letters(screen: &RgbImage) -> Vec<bool> {
    screen.pixels().map(|pixel| pixel.0 == TEXT).collect()
}
