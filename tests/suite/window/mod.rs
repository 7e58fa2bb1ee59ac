//! The real window, under Xvfb and under sway. Nothing here depends on how long anything takes.

mod endings;
mod failures;
pub mod process;
mod scaling;
mod session;
#[cfg(target_os = "linux")]
mod wayland;

use image::RgbImage;
use image::imageops::{FilterType, crop_imm, resize};
use libtest_mimic::Trial;
use session::{Session, needs_x_server};

use crate::cli::TestDir;
use crate::harness::assert_checked;
use crate::parity::needs_adapter;
use crate::pictures::open;

/// Nothing in it is animated.
const ROOM: &str = r##"version = 1
grid = """
#######
#.....2
#E....3
#..R..2
#######
"""
legend.R = "#c02020"
"##;
const SMALL: &str = "room.toml --size 320x180";
/// With this, wgpu traces each call of its API.
const TRACING: [(&str, &str); 1] = [("RUST_LOG", "gridcast=trace,wgpu_core::device=trace")];

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![needs needs_x_server;
        plays_with_no_gpu_driver,
        outlives_its_window_changing_with_no_gpu_driver,
        a_saved_level_reloads_in_place_and_a_broken_one_is_refused,
    ];
    trials.extend(trials![needs || needs_x_server().and(needs_adapter());
        plays_on_the_gpu,
        outlives_its_window_changing_on_the_gpu,
        b_goes_round_the_backends,
        a_saved_shader_reloads_and_a_broken_one_is_refused,
        a_frame_of_play_is_one_submit_and_compiles_nothing,
    ]);
    trials.extend(endings::trials());
    trials.extend(failures::trials());
    trials.extend(scaling::trials());
    #[cfg(target_os = "linux")]
    trials.extend(wayland::trials());
    trials
}

/// Plays the room until its first picture, which must be the one that `render` draws.
fn start(dir: TestDir, flags: &str) -> (Session, RgbImage) {
    start_with(dir, flags, &[])
}

/// Like [`start`], with some more environment variables.
fn start_with(dir: TestDir, flags: &str, variables: &[(&str, &str)]) -> (Session, RgbImage) {
    dir.write("room.toml", ROOM);
    let mut session = Session::start(dir, &format!("{SMALL} {flags}"), variables);
    let picture = session.rendered(SMALL);
    session.wait_to_show("the first picture", &picture);
    (session, picture)
}

/// Holds a key until the picture has changed, and returns the one that it settles on.
fn hold(session: &mut Session, key: &str, before: &RgbImage) -> RgbImage {
    session.xdotool(&format!("keydown {key}"));
    session.wait_to_leave(&format!("`{key}` to move the picture"), before);
    session.xdotool(&format!("keyup {key}"));
    settle(session)
}

/// The picture once the player is at rest: two screenshots in a row are alike, and on the screen.
fn settle(session: &mut Session) -> RgbImage {
    let mut last = screenshot(session);
    loop {
        let next = screenshot(session);
        let messages_px = 40;
        let below_messages = |it: &RgbImage| crop_imm(it, 0, messages_px, 320, 180).to_image();
        if next == last && below_messages(&session.screen((320, 180))) == below_messages(&next) {
            session.wait_to_show("the messages to go", &next);
            return next;
        }
        last = next;
    }
}

fn screenshot(session: &mut Session) -> RgbImage {
    let mut paths = (1..100).map(|number| session.dir.path(&format!("gridcast-{number:04}.png")));
    let path = paths.find(|path| !path.exists()).expect("the picture never came to rest");
    session.xdotool("key F12 sleep 0.2");
    session.wait_for("a screenshot", |_| path.exists().then_some(()));
    open(&path)
}

fn plays_on_the_gpu() {
    plays(TestDir::new(), "--backend gpu", "gpu");
}

fn plays_with_no_gpu_driver() {
    plays(TestDir::without_drivers(), "", "cpu");
}

fn plays(dir: TestDir, flags: &str, backend: &str) {
    let (mut session, first) = start(dir, flags);
    let title = session.wait_for_title(&format!(" {backend} 320x180 "));
    let time_ms = title.split(" ms").next().unwrap().rsplit(' ').next().unwrap();
    assert!(time_ms.parse::<f64>().is_ok(), "{title}");

    for (key, flags) in [
        ("p", "--view map"),
        ("p", "--view split"),
        ("p", ""),
        ("t", "--shading flat"),
        ("t t t", ""),
    ] {
        session.xdotool(&format!("key {key}"));
        let expected = session.rendered(&format!("{SMALL} {flags}"));
        session.wait_to_show(&format!("`{key}` to give `{flags}`"), &expected);
    }
    for key in ["F1", "F3"] {
        session.xdotool(&format!("key {key}"));
        session.wait_to_leave(&format!("the text of {key}"), &first);
        session.xdotool(&format!("key {key}"));
        session.wait_to_show(&format!("the text of {key} to go"), &first);
    }
    assert!(screenshot(&mut session) == first);
    session.wait_to_show("the message to go", &first);

    let walked = hold(&mut session, "w", &first);
    let turned = hold(&mut session, "Right", &walked);
    assert!(walked != first && turned != walked);
}

fn a_frame_of_play_is_one_submit_and_compiles_nothing() {
    let (mut session, first) = start_with(TestDir::new(), "--backend gpu", &TRACING);
    let loading = session.log();
    assert!(loading.contains("compiling"), "{loading}");

    for (key, flags) in [
        ("F4", "--filter smooth"),
        ("p", "--filter smooth --view map"),
        ("p", "--filter smooth --view split"),
        ("F4", "--filter nearest --view split"),
        ("t", "--filter nearest --view split --shading flat"),
        ("t", "--filter nearest --view split --shading depth"),
        ("t", "--filter nearest --view split --shading steps"),
        ("t F4 p", ""),
    ] {
        session.xdotool(&format!("key {key}"));
        let expected = session.rendered(&format!("{SMALL} {flags}"));
        session.wait_to_show(&format!("`{key}` to give `{flags}`"), &expected);
    }
    session.xdotool("key F1");
    session.wait_to_leave("the overlay", &first);

    assert_is_smooth_play(&session.log()[loading.len()..]);
}

/// Asserts that in a part of a log made with [`TRACING`], each frame was one submit, and that
/// nothing waited for the GPU or was compiled.
#[track_caller]
fn assert_is_smooth_play(play: &str) {
    let is_compiling = play.contains("compiling") || play.contains("create_render_pipeline");
    assert!(!is_compiling, "a pipeline was compiled in play");
    let count = |call: &str| play.lines().filter(|&line| line == call).count();
    let frames = count("presenting");
    assert_checked(frames, 8, "frames");
    // The log was cut at both ends, perhaps in the middle of a frame.
    assert!(count("Queue::submit").abs_diff(frames) <= 1, "{frames} frames:\n{play}");
    assert!(!play.contains("Device::poll Wait"), "a frame waited for the GPU");
}

fn outlives_its_window_changing_on_the_gpu() {
    outlives_its_window_changing(TestDir::new(), "--backend gpu");
}

fn outlives_its_window_changing_with_no_gpu_driver() {
    outlives_its_window_changing(TestDir::without_drivers(), "");
}

fn outlives_its_window_changing(dir: TestDir, flags: &str) {
    dir.write("room.toml", ROOM);
    let mut session = Session::start(dir, &format!("room.toml {flags}"), &[]);
    for (width, height) in [(401, 303), (1, 1), (320, 180)] {
        session.xdotool(&format!("windowsize WINDOW {width} {height}"));
        session.wait_for_title(&format!(" {width}x{height} "));
        let expected = session.rendered(&format!("room.toml --size {width}x{height}"));
        session.wait_to_show("the resized picture", &expected);
    }
    let first = session.rendered(SMALL);
    session.xdotool("windowunmap --sync WINDOW");
    session.wait_to_leave("the window to go", &first);
    session.xdotool("windowmap --sync WINDOW windowfocus --sync WINDOW");
    session.wait_to_show("the window to come back", &first);

    session.xdotool("key m");
    session.wait_for("the mouse to turn the view", |it| {
        it.xdotool("mousemove_relative 15 0");
        (it.screen((320, 180)) != first).then_some(())
    });
    // The second closes the menu, and M then frees the mouse for good.
    session.xdotool("key Escape Escape m");
    let turned = settle(&mut session);
    session.xdotool("mousemove_relative 40 0 mousemove_relative 40 0");
    assert!(screenshot(&mut session) == turned, "the mouse was not freed");

    // The key is released while another window has the keyboard, and must not stay down.
    let root = session.xdotool("search --maxdepth 0 --name .*");
    session.xdotool(&format!(
        "mousemove 1000 600 keydown k sleep 0.2 windowfocus {} sleep 0.2 keyup k",
        root.trim()
    ));
    session.xdotool("windowfocus --sync WINDOW");
    assert!(settle(&mut session) != turned);
}

fn b_goes_round_the_backends() {
    let (mut session, first) = start(TestDir::new(), "--backend gpu");
    // With a fixed size, a larger window shows the same pixels larger.
    session.xdotool("windowsize WINDOW 640 360");
    let views = ["--view map", "--view split", ""];
    for (backend, view) in ["cpu", "reference", "gpu"].into_iter().zip(views) {
        session.xdotool("key b");
        session.wait_for_title(&format!(" {backend} 320x180 "));
        // Another picture, so that what the last backend left on the screen does not pass.
        session.xdotool("key p");
        let expected = session.rendered(&format!("{SMALL} {view}"));
        session.wait_to_show(
            &format!("the picture of {backend}"),
            &resize(&expected, 640, 360, FilterType::Nearest),
        );
    }
    session.xdotool("key F2");
    let lit_rows = |screen: RgbImage| {
        let lit = screen.enumerate_pixels().filter(|(.., pixel)| pixel.0 != [0; 3]);
        lit.map(|(_, y, _)| y).max().unwrap_or(0)
    };
    let wait_for_rows = |session: &mut Session, what, rows: std::ops::Range<u32>| {
        session.wait_for(what, |it| rows.contains(&lit_rows(it.screen((640, 360)))).then_some(()));
    };
    wait_for_rows(&mut session, "a caption over no difference", 1..80);
    session.xdotool("key Escape");
    wait_for_rows(&mut session, "the menu over no difference", 200..350);
    session.xdotool("key Escape");
    session.xdotool("key F2");
    session.wait_to_show("the picture again", &resize(&first, 640, 360, FilterType::Nearest));
}

fn a_saved_level_reloads_in_place_and_a_broken_one_is_refused() {
    let (mut session, _) = start(TestDir::without_drivers(), "");
    // The start moves too, and the player must not.
    session.dir.edit("room.toml", "#E....3", "#....W3");
    session.dir.edit("room.toml", "#c02020", "#2020c0");
    let in_place = format!("{SMALL} --pos 1.5,2.5 --angle 0");
    let edited = session.rendered(&in_place);
    session.wait_to_show("the edited level", &edited);

    session.dir.edit("room.toml", "legend.R", "legnd.R");
    session.wait_for_log("room.toml:9:");
    wait_for_error_over(&mut session, &edited);

    session.dir.edit("room.toml", "legnd.R = \"#2020c0\"", "legend.R = \"#20c020\"");
    let mended = session.rendered(&in_place);
    session.wait_to_show("the mended level", &mended);
}

/// An error is written along the bottom, and above it the picture stays.
fn wait_for_error_over(session: &mut Session, picture: &RgbImage) {
    let top = |it: &RgbImage| crop_imm(it, 0, 0, 320, 100).to_image();
    session.wait_for("an error over the old picture", |it| {
        let screen = it.screen(picture.dimensions());
        (screen != *picture && top(&screen) == top(picture)).then_some(())
    });
}

fn a_saved_shader_reloads_and_a_broken_one_is_refused() {
    let dir = TestDir::new();
    dir.copy_shaders("wgsl");
    let (mut session, first) = start(dir, "--shaders wgsl");
    let darker = "fn fog_at(depth_q16: u32, shade_q8: u32) -> u32 { return old_fog_at(depth_q16, shade_q8 / 2); }
        fn old_fog_at(";
    session.dir.edit("wgsl/fog.wgsl", "fn fog_at(", darker);
    session.dir.run(&format!("render {SMALL} --shaders wgsl -o darker.png"), 0);
    let edited = open(&session.dir.path("darker.png"));
    assert!(edited != first);
    session.wait_to_show("the edited shader", &edited);

    session.dir.edit("wgsl/fog.wgsl", "shade_q8 / 2", "shade_q8 /");
    session.wait_for_log("fog.wgsl:");
    wait_for_error_over(&mut session, &edited);

    session.dir.edit("wgsl/fog.wgsl", "shade_q8 /)", "shade_q8)");
    session.wait_to_show("the mended shader", &first);
}
