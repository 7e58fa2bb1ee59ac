//! Levels that other people made. They are not in the repository: `GRIDCAST_SAMPLES` finds them.

use std::path::PathBuf;
use std::{env, fs};

use libtest_mimic::Trial;
use serde_json::json;

use super::{TestDir, assert_has};
use crate::harness::{Missing, trial};
use crate::parity::needs_adapter;

/// Each sample's path, with its width, height and walls.
const SAMPLES: [(&str, [u32; 3]); 18] = [
    ("movingai/Berlin_0_1024.map", [1024, 1024, 253_828]),
    ("movingai/Paris_1_256.map", [256, 256, 18_296]),
    ("movingai/maze-32-32-2.map", [32, 32, 358]),
    ("movingai/maze512-32-9.map", [512, 512, 8_352]),
    ("movingai/room-64-64-8.map", [64, 64, 864]),
    ("heights/anarch-1.toml", [64, 64, 341]),
    ("heights/anarch-3.toml", [64, 64, 1521]),
    ("heights/anarch-5.toml", [64, 64, 1357]),
    ("heights/anarch-8.toml", [64, 64, 1056]),
    ("text/map.txt", [15, 15, 110]),
    ("wolf3d", [64, 64, 3057]),
    ("tiled/tiled_csv.tmx", [100, 100, 161]),
    ("tiled/tiled_base64_gzip.tmx", [100, 100, 161]),
    ("tiled/tiled_base64_zlib.tmx", [100, 100, 161]),
    ("tiled/tiled_base64_zstandard.tmx", [100, 100, 161]),
    ("tiled/tiled_flipped.tmx", [2, 2, 4]),
    ("tiled/tiled_group_layers.tmx", [8, 8, 9]),
    ("cub3d/jotavare/maps/valid/subject_map.cub", [33, 14, 198]),
];

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![needs needs_samples;
        every_cub3d_scene_gets_its_authors_verdict,
        a_game_lists_its_maps_and_counts_enemies_by_difficulty,
        a_map_with_no_open_cell_renders_but_refuses_to_play,
    ];
    for (name, figures) in SAMPLES {
        let test = move || reads_and_converts(name, figures);
        trials.push(trial(
            format!("cli::samples::reads_and_converts::{name}"),
            needs_samples,
            test,
        ));
    }
    for name in ["movingai/Berlin_0_1024.map", "wolf3d", "tiled/tiled_base64_zlib_infinite.tmx"] {
        let both = || needs_samples().and(needs_adapter());
        trials.push(trial(format!("cli::samples::backends_agree::{name}"), both, || {
            backends_agree(name)
        }));
    }
    trials
}

pub fn samples_folder() -> Option<PathBuf> {
    env::var_os("GRIDCAST_SAMPLES").filter(|it| !it.is_empty()).map(PathBuf::from)
}

pub fn needs_samples() -> Result<(), Missing> {
    match samples_folder() {
        None => Err(Missing::Option("GRIDCAST_SAMPLES names no folder of sample levels")),
        Some(folder) if folder.is_dir() => Ok(()),
        Some(_) => Err(Missing::Package("the folder in GRIDCAST_SAMPLES does not exist")),
    }
}

fn quoted_path(name: &str) -> String {
    let path = fs::canonicalize(samples_folder().unwrap().join(name)).unwrap();
    shlex::try_quote(path.to_str().unwrap()).unwrap().into_owned()
}

fn reads_and_converts(name: &str, [width, height, walls]: [u32; 3]) {
    let dir = TestDir::new();
    let level = quoted_path(name);
    let report = dir.json(&format!("info {level}"));
    assert_has(&report, json!({ "width": width, "height": height, "walls": walls }));

    dir.run(&format!("convert {level} -o copy.toml"), 0);
    let [original, copy] = [&level, "copy.toml"].map(|level| {
        dir.run(&format!("render {level} --size 320x90 --view split --backend cpu -o a.png"), 0);
        fs::read(dir.path("a.png")).unwrap()
    });
    assert!(original == copy);
}

fn every_cub3d_scene_gets_its_authors_verdict() {
    let dir = TestDir::new();
    let mut scenes = 0;
    for (maps, status) in
        [("jotavare/maps/valid", 0), ("jotavare/maps/invalid", 2), ("osman-selim-yalcin/maps", 0)]
    {
        for file in fs::read_dir(samples_folder().unwrap().join("cub3d").join(maps)).unwrap() {
            let name = file.unwrap().file_name().into_string().unwrap();
            // An unknown cell breaks the mandatory rules, but cannot be told from a bonus feature.
            let is_bonus = name == "invalid_map_char.cub";
            let status = if is_bonus { 0 } else { status };
            let output =
                dir.run(&format!("info {}", quoted_path(&format!("cub3d/{maps}/{name}"))), status);
            match status {
                _ if is_bonus => assert!(output.stdout.contains("verdict    not valid")),
                0 => assert!(output.stdout.contains("verdict    valid"), "{name}"),
                _ => assert!(output.stderr.contains(&format!("{name}:")), "{name}"),
            }
            scenes += 1;
        }
    }
    assert_eq!(scenes, 32);
    for (name, width, height, [x, y, angle]) in [
        ("cheese_maze", 21, 21, [9.5, 11.5, 270.0]),
        ("dungeon", 19, 10, [2.5, 1.5, 180.0]),
        ("test_whitespace", 5, 13, [2.5, 2.5, 90.0]),
    ] {
        let report = dir.json(&format!(
            "info {}",
            quoted_path(&format!("cub3d/jotavare/maps/valid/{name}.cub"))
        ));
        let start = json!({ "x": x, "y": y, "angle": angle });
        assert_has(&report, json!({ "width": width, "height": height, "start": start }));
    }
}

fn a_game_lists_its_maps_and_counts_enemies_by_difficulty() {
    let dir = TestDir::new();
    let game = quoted_path("wolf3d/GAMEMAPS.WL1");
    let report = dir.json(&format!("info {game} --map 1"));
    assert_has(&report, json!({ "format": "wolf3d", "doors": 47, "pushwalls": 4, "enemies": 82 }));
    assert_eq!(report["maps"][9], json!({ "map": 9, "name": "Wolf1 Secret" }));
    assert_eq!(dir.json(&format!("info {game} --difficulty normal"))["enemies"], 20);
    dir.assert_fails(&format!("info {game} --map 10"), 2, "from 0 to 9");
}

fn a_map_with_no_open_cell_renders_but_refuses_to_play() {
    let dir = TestDir::new();
    let level = quoted_path("tiled/tiled_flipped.tmx");
    dir.run(&format!("render {level} --size 8x8 --backend cpu -o a.png"), 0);
    dir.assert_fails(&format!("play {level}"), 2, "no open cell");
}

fn backends_agree(name: &str) {
    // The flags fix how it is drawn, since a software driver takes seconds to compile each way.
    let flags =
        "--size 160x90 --frames 25 --filter mip --lighting baked --shading textured --view 3d";
    let report = TestDir::new().json(&format!("compare {} {flags}", quoted_path(name)));
    assert_has(&report, json!({ "frames": 25, "differing_pixels": 0, "differing_columns": 0 }));
}
