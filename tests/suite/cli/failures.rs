//! Mistakes give status 2, and a failing device, display or write gives 3, each with its cause.

use std::fs;

use libtest_mimic::Trial;
use serde_json::json;

use super::{Desk, assert_has};
use crate::harness::Missing;

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![
        a_bad_flag_is_named,
        a_bad_level_is_shown_at_its_line,
        an_unwritable_output_is_named,
        a_failed_render_leaves_an_earlier_picture_alone,
        without_an_adapter_only_the_gpu_is_refused,
    ];
    trials.extend(trials![needs needs_linux; playing_without_a_display_fails]);
    trials
}

fn needs_linux() -> Result<(), Missing> {
    let reason = "only on Linux can the display be hidden from a program";
    if cfg!(target_os = "linux") { Ok(()) } else { Err(Missing::Option(reason)) }
}

fn a_bad_flag_is_named() {
    let desk = Desk::new();
    for flag in [
        "--size 0x0",
        "--size 7681x10",
        "--size 640",
        "--fov 9",
        "--fov 151",
        "--fov nan",
        "--pitch 46",
        "--angle inf",
        "--pos 1",
        "--pos 5,1",
        "--pos -1,1",
        "--view-distance 0",
        "--threads 0",
        "--backend abacus",
        "--filter cubic",
        "--colour red",
    ] {
        let name = flag.split(' ').next().unwrap();
        desk.assert_fails(&format!("render cellar.txt -o out.png {flag}"), 2, name);
    }
    desk.assert_fails("render cellar.txt", 2, "--output");
    desk.assert_fails("render cellar.txt -o out.jpg", 2, "PNG");
    desk.assert_fails("compare --frames 0", 2, "--frames");
    desk.assert_fails("compare --backend reference", 2, "reference");
    desk.assert_fails("bench --scene busy", 2, "--scene");
    assert!(!desk.path("out.png").exists());
}

fn a_bad_level_is_shown_at_its_line() {
    let desk = Desk::new();
    desk.write("ragged.txt", "1,1,1\n1,0,1\n1,1\n1,1,1\n");
    desk.write("typo.toml", "version = 1\ngrid = '#.#'\nflor = 'brick'\n");
    desk.write("empty.txt", "");
    for command in ["info", "cast", "compare", "bench", "render -o out.png", "play"] {
        for (level, cause) in [
            ("ragged.txt", "ragged.txt:3"),
            ("typo.toml", "typo.toml:3:1"),
            ("empty.txt", "empty.txt"),
            ("absent.txt", "absent.txt"),
            ("builtin:absent", "showcase"),
        ] {
            desk.assert_fails(&format!("{command} {level}"), 2, cause);
        }
    }
    desk.write("solid.txt", "###\n###\n");
    desk.assert_fails("play solid.txt", 2, "no open cell");
}

fn an_unwritable_output_is_named() {
    let desk = Desk::new();
    // Permissions would not stop root.
    fs::create_dir(desk.path("folder.png")).unwrap();
    for output in ["absent/out.png", "cellar.txt/out.png", "folder.png"] {
        desk.assert_fails(
            &format!("render cellar.txt --size 8x8 --backend cpu -o {output}"),
            3,
            output,
        );
    }
}

fn a_failed_render_leaves_an_earlier_picture_alone() {
    let desk = Desk::without_drivers();
    desk.write("out.png", "earlier");
    desk.run("render absent.txt -o out.png", 2);
    desk.run("render cellar.txt --backend gpu -o out.png", 3);
    assert_eq!(fs::read_to_string(desk.path("out.png")).unwrap(), "earlier");
}

fn without_an_adapter_only_the_gpu_is_refused() {
    let desk = Desk::without_drivers();
    for command in
        ["compare", "cast --backend gpu", "render --backend gpu -o out.png", "bench --backend gpu"]
    {
        desk.assert_fails(&format!("{command} cellar.txt"), 3, "mesa-vulkan-drivers");
    }
    assert_eq!(desk.json("adapters")["adapters"], json!([]));
    let report = desk.json("compare cellar.txt --backend cpu --size 32x18 --frames 5");
    assert_has(&report, json!({ "backends": ["cpu"], "differing_pixels": 0 }));
    assert!(
        desk.run("render cellar.txt --size 8x8 -o out.png", 0).stderr.contains("drawing with cpu")
    );
}

fn playing_without_a_display_fails() {
    Desk::new().assert_fails("play cellar.txt", 3, "no window could be opened");
}
