//! What the commands make of a recording.

use std::fs;
use std::process::{Command, Stdio};

use libtest_mimic::Trial;
use serde_json::json;

use super::{TestDir, assert_has};
use crate::harness::Missing;
use crate::parity::needs_adapter;
use crate::pictures::open;
use crate::window::process::is_installed;

pub const GATEHOUSE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/gatehouse.demo");
const TICKS: usize = 4006;

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![
        a_demo_is_checked_and_a_bad_one_named,
        frames_are_exported_as_pictures_or_video,
        a_timedemo_has_a_frame_for_each_tick
    ];
    trials.extend(trials![needs needs_adapter; backends_agree_on_a_demo]);
    trials.extend(trials![needs needs_ffmpeg; the_manuals_command_makes_a_video_for_any_player]);
    trials
}

fn dir() -> TestDir {
    let dir = TestDir::new();
    fs::copy(GATEHOUSE, dir.path("a.demo")).unwrap();
    dir
}

fn a_demo_is_checked_and_a_bad_one_named() {
    let dir = dir();
    assert_has(
        &dir.json("replay a.demo --headless"),
        json!({ "ticks": TICKS, "outcome": "finished" }),
    );
    dir.assert_fails("replay a.demo --headless --level cellar.txt", 2, "cellar.txt, has changed");
    fs::write(dir.path("cut.demo"), &fs::read(GATEHOUSE).unwrap()[..999]).unwrap();
    for command in ["replay", "compare --demo", "bench --demo"] {
        dir.assert_fails(&format!("{command} cut.demo"), 2, "cut.demo: this demo is damaged");
        dir.assert_fails(&format!("{command} cellar.txt"), 2, "not a gridcast demo");
    }
    dir.assert_fails("play --record absent/b.demo", 3, "absent/b.demo");
}

fn frames_are_exported_as_pictures_or_video() {
    let dir = dir();
    let frames = TICKS / 35;
    let command = "replay a.demo --backend cpu --size 33x19 --fps 2 --frames-to";
    dir.run(&format!("{command} out"), 0);
    assert_eq!(fs::read_dir(dir.path("out")).unwrap().count(), frames);
    let [first, later] =
        ["000000", "000020"].map(|it| open(&dir.path(&format!("out/frame-{it}.png"))));
    assert!(first.dimensions() == (33, 19) && first != later);

    let video = dir.command(&format!("{command} -")).output().unwrap().stdout;
    let header = "YUV4MPEG2 W33 H19 F2:1 Ip A1:1 C444 XCOLORRANGE=LIMITED\n";
    let stream = video.strip_prefix(header.as_bytes()).unwrap().chunks(6 + 3 * 33 * 19);
    assert_eq!(stream.filter(|frame| frame.starts_with(b"FRAME\n")).count(), frames);
}

fn needs_ffmpeg() -> Result<(), Missing> {
    let missing = Missing::Package("no ffmpeg; on Debian, install ffmpeg");
    if is_installed("ffmpeg", "-version") { Ok(()) } else { Err(missing) }
}

fn the_manuals_command_makes_a_video_for_any_player() {
    let dir = dir();
    let manual = include_str!("../../../docs/commands.md");
    let (_, encoding) = manual.lines().find_map(|line| line.split_once(" ffmpeg -i")).unwrap();
    let tool = |name, arguments: &str| {
        let mut command = Command::new(name);
        command.args(arguments.split_whitespace()).current_dir(dir.path(""));
        command
    };
    let replay = "replay a.demo --backend cpu --size 32x18 --fps 2 --frames-to -";
    let mut replay = dir.command(replay).stdout(Stdio::piped()).spawn().unwrap();
    let stream = replay.stdout.take().unwrap();
    let ffmpeg = tool("ffmpeg", &format!("-i {encoding}")).stdin(stream).output().unwrap();
    let replay_status = replay.wait().unwrap();
    assert!(ffmpeg.status.success() && replay_status.success(), "{ffmpeg:?}");

    let probe = tool("ffprobe", "-show_streams -of json run.mp4").output().unwrap();
    let probe: serde_json::Value = serde_json::from_slice(&probe.stdout).unwrap();
    let frames = (TICKS / 35).to_string();
    assert_has(
        &probe["streams"][0],
        json!({ "pix_fmt": "yuv420p", "color_space": "smpte170m", "nb_frames": frames }),
    );
}

fn a_timedemo_has_a_frame_for_each_tick() {
    let report = dir().json("bench --demo a.demo --size 16x9 --backend cpu --threads 1");
    assert_has(&report["rows"][0], json!({ "scene": "a.demo", "frames": TICKS }));
}

fn backends_agree_on_a_demo() {
    let report = dir().json("compare --demo a.demo --size 128x72 --frames 100 --kernel strips");
    assert_has(&report, json!({ "frames": 100, "differing_pixels": 0, "differing_columns": 0 }));
}
