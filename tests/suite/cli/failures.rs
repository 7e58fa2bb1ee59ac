//! Mistakes give status 2, and a failing device, display or write gives 3, each with its cause.

use std::fs;

use libtest_mimic::Trial;
use serde_json::json;

use super::{CELLAR, TestDir, assert_has};
use crate::harness::{Missing, assert_checked};

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![
        a_bad_flag_is_named,
        a_scale_is_a_number_or_auto,
        no_flag_takes_nan_infinity_or_a_huge_number,
        a_bad_level_is_shown_at_its_line,
        an_unwritable_output_is_named,
        a_failed_render_leaves_an_earlier_picture_alone,
        no_output_replaces_a_level,
        a_flag_that_has_no_effect_says_so,
        without_an_adapter_only_the_gpu_is_refused,
    ];
    trials.extend(trials![needs needs_linux;
        with_no_display_or_terminal_one_frame_is_printed,
        a_closed_pipe_is_no_failure_and_a_full_disk_is,
    ]);
    trials
}

fn needs_linux() -> Result<(), Missing> {
    let reason = "only on Linux can the display be hidden from a program";
    if cfg!(target_os = "linux") { Ok(()) } else { Err(Missing::Option(reason)) }
}

fn a_bad_flag_is_named() {
    let dir = TestDir::new();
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
        "--lighting candle",
        "--colour red",
    ] {
        let name = flag.split(' ').next().unwrap();
        dir.assert_fails(&format!("render cellar.txt -o out.png {flag}"), 2, name);
    }
    dir.assert_fails("render cellar.txt", 2, "--output");
    dir.assert_fails("render cellar.txt -o out.jpg", 2, "PNG");
    dir.assert_fails("compare --frames 0", 2, "--frames");
    dir.assert_fails("compare --backend reference", 2, "reference");
    dir.assert_fails("bench --scene busy", 2, "--scene");
    assert!(!dir.path("out.png").exists());
}

fn a_bad_level_is_shown_at_its_line() {
    let dir = TestDir::new();
    dir.write("ragged.txt", "1,1,1\n1,0,1\n1,1\n1,1,1\n");
    dir.write("typo.toml", "version = 1\ngrid = '#.#'\nflor = 'brick'\n");
    dir.write("empty.txt", "");
    for command in ["info", "cast", "compare", "bench", "render -o out.png", "play"] {
        for (level, cause) in [
            ("ragged.txt", "ragged.txt:3"),
            ("typo.toml", "typo.toml:3:1"),
            ("empty.txt", "empty.txt"),
            ("absent.txt", "absent.txt"),
            ("builtin:absent", "showcase"),
        ] {
            dir.assert_fails(&format!("{command} {level}"), 2, cause);
        }
    }
    dir.write("solid.txt", "###\n###\n");
    dir.assert_fails("play solid.txt", 2, "no open cell");
}

fn an_unwritable_output_is_named() {
    let dir = TestDir::new();
    // These outputs cannot be written even by root, whom permissions would not stop.
    fs::create_dir(dir.path("folder.png")).unwrap();
    for output in ["absent/out.png", "cellar.txt/out.png", "folder.png"] {
        dir.assert_fails(
            &format!("render cellar.txt --size 8x8 --backend cpu -o {output}"),
            3,
            output,
        );
    }
}

fn a_failed_render_leaves_an_earlier_picture_alone() {
    let dir = TestDir::without_drivers();
    dir.write("out.png", "earlier");
    dir.run("render absent.txt -o out.png", 2);
    dir.run("render cellar.txt --backend gpu -o out.png", 3);
    assert_eq!(fs::read_to_string(dir.path("out.png")).unwrap(), "earlier");
}

fn no_output_replaces_a_level() {
    let dir = TestDir::without_drivers();
    dir.write("city", CELLAR);
    dir.run("render city --size 9x9 --shading depth -o map.png", 0);
    dir.run("convert city -o a.toml", 0);
    for command in ["bench --plot", "render -o", "convert a.toml -o", "play --record"] {
        dir.assert_fails(&format!("{command} cellar.txt"), 2, "end the name in");
        dir.assert_fails(&format!("{command} city"), 2, "end the name in");
    }
    dir.assert_fails("render map.png -o ./map.png", 2, "level itself");
    dir.assert_fails("convert a.toml -o a.toml", 2, "level itself");
    dir.write("grid.svg", CELLAR);
    dir.assert_fails("bench grid.svg --plot ./grid.svg", 2, "level itself");
    fs::copy(super::demos::GATEHOUSE, dir.path("demo.svg")).unwrap();
    dir.assert_fails("bench --demo demo.svg --plot demo.svg", 2, "level itself");
}

fn a_flag_that_has_no_effect_says_so() {
    let dir = TestDir::without_drivers();
    fs::copy(super::demos::GATEHOUSE, dir.path("a.demo")).unwrap();
    let render = "render cellar.txt --size 8x8 -o a.png";
    let compare = "compare cellar.txt --size 8x8 --backend cpu --angle 0";
    let bench = "bench --scene plain --size 8x8 --frames 1 --backend reference";
    for (command, flags, unused) in [
        (render, "--backend cpu --threads 1 --filter smooth", ""),
        (render, "--backend cpu --strip-rows 8 --kernel column", "--strip-rows --kernel"),
        (render, "--backend reference --threads 1 --style depth", "--style --threads"),
        ("info cellar.txt", "--palette a.pal", "--palette"),
        (compare, "--seed 3 --adapter 0 --threads 1", "--adapter --seed"),
        (bench, "--map 1 --kernel column --threads 1", "--map --kernel --threads"),
        ("replay a.demo --headless", "--size 8x8 --vsync off", "--size --vsync"),
    ] {
        let stderr = dir.run(&format!("{command} {flags}"), 0).stderr;
        let warnings = stderr.lines().filter_map(|line| line.split_once(" has no effect"));
        let named = Vec::from_iter(warnings.map(|(flag, _)| flag.trim_start_matches("warning: ")));
        assert_eq!(named.join(" "), unused, "{command} {flags}");
    }
}

fn without_an_adapter_only_the_gpu_is_refused() {
    let dir = TestDir::without_drivers();
    for command in
        ["compare", "cast --backend gpu", "render --backend gpu -o out.png", "bench --backend gpu"]
    {
        dir.assert_fails(&format!("{command} cellar.txt"), 3, "mesa-vulkan-drivers");
    }
    assert_eq!(dir.json("adapters")["adapters"], json!([]));
    let report = dir.json("compare cellar.txt --backend cpu --size 32x18 --frames 5");
    assert_has(&report, json!({ "backends": ["cpu"], "differing_pixels": 0 }));
    assert!(
        dir.run("render cellar.txt --size 8x8 -o out.png", 0).stderr.contains("drawing with cpu")
    );
}

fn with_no_display_or_terminal_one_frame_is_printed() {
    let dir = TestDir::new();
    let output = dir.run("", 0);
    assert!(output.stdout.lines().map(|line| line.chars().count()).eq([80; 24]));
    assert!(output.stderr.contains("no display or terminal") && !dir.path("home").exists());
}

fn a_closed_pipe_is_no_failure_and_a_full_disk_is() {
    let dir = TestDir::without_drivers();
    fs::copy(super::demos::GATEHOUSE, dir.path("a.demo")).unwrap();
    for arguments in [
        "info cellar.txt",
        "cast cellar.txt",
        "render cellar.txt -o -",
        "completions zsh",
        "replay a.demo --frames-to - --size 64x64",
    ] {
        let closed = std::io::pipe().unwrap().1;
        assert!(
            dir.command(arguments).stdout(closed).output().unwrap().status.success(),
            "{arguments}"
        );
        let full = dir.command(arguments).stdout(fs::File::create("/dev/full").unwrap()).output();
        assert_eq!(full.unwrap().status.code(), Some(3), "{arguments}");
    }
}

fn a_scale_is_a_number_or_auto() {
    let dir = TestDir::without_drivers();
    assert!(!dir.run("play cellar.txt --scale auto", 0).stdout.is_empty());
    dir.assert_fails("play cellar.txt --scale fast", 2, "from 0.05 to 4, or \"auto\"");
    dir.assert_fails("play cellar.txt --scale auto --size 8x8", 2, "cannot be used with");
}

/// The flags are read from `--help`, so a new one is covered too.
fn no_flag_takes_nan_infinity_or_a_huge_number() {
    let dir = TestDir::without_drivers();
    let mut tried = 0;
    for command in
        ["play", "render -o a.png", "cast", "compare", "bench", "replay a.demo --frames-to a"]
    {
        let help = dir.run(&format!("{} --help", command.split(' ').next().unwrap()), 0).stdout;
        let words: Vec<&str> = help.split_whitespace().collect();
        let is_numeric = |it: &&[&str]| {
            ["<N>", "<S>", "<F>", "<H>", "<DEG>", "<CELLS>", "<WxH>", "<X,Y>"].contains(&it[1])
        };
        for pair in words.windows(2).filter(is_numeric) {
            for number in ["nan", "inf", "-inf", "1e300", "-99999999999", "99999999999999999999"] {
                let value = match pair[1] {
                    "<WxH>" => format!("{number}x9"),
                    "<X,Y>" => format!("1,{number}"),
                    _ => number.into(),
                };
                let level = if command.starts_with("replay") { "" } else { "cellar.txt" };
                let backend = if command == "compare" { "--backend cpu" } else { "" };
                dir.assert_fails(
                    &format!("{command} {level} {backend} {}={value}", pair[0]),
                    2,
                    pair[0],
                );
                tried += 1;
            }
        }
    }
    assert_checked(tried, 300, "values");
}
