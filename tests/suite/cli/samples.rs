//! Levels that other people made. They are not in the repository: `GRIDCAST_SAMPLES` finds them.

use std::path::PathBuf;
use std::{env, fs};

use libtest_mimic::Trial;
use serde_json::json;

use super::{Desk, assert_has};
use crate::harness::{Missing, trial};
use crate::parity::needs_adapter;

/// Each with its width, height and walls.
const SAMPLES: [(&str, [u32; 3]); 6] = [
    ("movingai/Berlin_0_1024.map", [1024, 1024, 253_828]),
    ("movingai/Paris_1_256.map", [256, 256, 18_296]),
    ("movingai/maze-32-32-2.map", [32, 32, 358]),
    ("movingai/maze512-32-9.map", [512, 512, 8_352]),
    ("movingai/room-64-64-8.map", [64, 64, 864]),
    ("text/map.txt", [15, 15, 110]),
];

pub fn trials() -> Vec<Trial> {
    let of_sample = |(name, figures): (&'static str, [u32; 3])| {
        let both = || needs_samples().and(needs_adapter());
        [
            trial(format!("cli::samples::reads::{name}"), needs_samples, move || {
                reads(name, figures)
            }),
            trial(format!("cli::samples::backends_agree::{name}"), both, move || {
                backends_agree(name)
            }),
        ]
    };
    SAMPLES.into_iter().flat_map(of_sample).collect()
}

fn folder() -> Option<PathBuf> {
    env::var_os("GRIDCAST_SAMPLES").filter(|it| !it.is_empty()).map(PathBuf::from)
}

fn needs_samples() -> Result<(), Missing> {
    match folder() {
        None => Err(Missing::Option("GRIDCAST_SAMPLES names no folder of sample levels")),
        Some(folder) if folder.is_dir() => Ok(()),
        Some(_) => Err(Missing::Package("the folder in GRIDCAST_SAMPLES does not exist")),
    }
}

fn quoted_path(name: &str) -> String {
    let path = fs::canonicalize(folder().unwrap().join(name)).unwrap();
    shlex::try_quote(path.to_str().unwrap()).unwrap().into_owned()
}

fn reads(name: &str, [width, height, walls]: [u32; 3]) {
    let report = Desk::new().json(&format!("info {}", quoted_path(name)));
    assert_has(&report, json!({ "width": width, "height": height, "walls": walls }));
}

fn backends_agree(name: &str) {
    // One filter and one view, since each takes a software driver seconds to compile.
    let flags = "--size 160x90 --frames 25 --filter mip --shading textured --view 3d";
    let report = Desk::new().json(&format!("compare {} {flags}", quoted_path(name)));
    assert_has(&report, json!({ "frames": 25, "differing_pixels": 0, "differing_columns": 0 }));
}
