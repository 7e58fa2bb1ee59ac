//! The files that version 0.1.0 stored are kept byte for byte, and still open.
//!
//! The tests of the game open `version-1.save` and `first-floor.demo`, whose levels are not built
//! in, and the tests of the app open `settings-1.toml`. The others are opened here.

use std::fs;

use libtest_mimic::Trial;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::fixture;
use crate::cli::{TestDir, assert_has};

/// Each fixture of the release, with its SHA-256. A test that fails on one of these files has
/// found a broken promise, so neither the file nor its digest is ever made anew.
const DIGESTS: &[(&str, &str)] = &[
    ("archive.demo", "fc52beb1340f0ccb28e184757102a3b3855b5e4adbcb373acae652507fff34cf"),
    ("engine.demo", "279253d30ab3753d4f4413f7dc11c3e4eb74171c7745d97f718daa282e12c4b4"),
    ("first-floor.demo", "5db86edeccb5b7fbcce11ec831bdc5261821b9bd34ea78dc96cca126d256e707"),
    ("gatehouse.demo", "8517db74f3d18240b5f29a994d74c0f8cc5709bcfb6ecc02abc56a401a571ffb"),
    ("released-arguments.txt", "56f7f59f7c6be2d2543b52093c9e4c744c4601de3b0dfcad1c2c5ac7b694cd56"),
    ("released-json.txt", "e67353fcd12cdc251c2ff46297ac599d3501467b62ead802df867e87db8deae1"),
    ("settings-1.toml", "cd133f3ef6d0a10583bde72d06acbef977fdcd2733b732691eec3eb3f8a6dafa"),
    ("sheet.glow.pgm", "782d663ac1d1b87c46d9e31b5c39071f677d9696b22218f470e47ee438a20ca2"),
    ("sheet.ppm", "c0486d8687309c2dfc1928c39fd31086e9a6ccaa3381e340b6fccb484244832f"),
    ("version-1.save", "f3cf5d5c06377692e2be514ea9dd47da64f1ca8a2fb602f6759640a21645a256"),
    ("version-1.toml", "e0a8120e6fde82ecb872f17c1142f2d52b69d98ee18896a92d3ce541c5442a17"),
];

pub fn trials() -> Vec<Trial> {
    trials![
        no_fixture_has_changed,
        each_demo_of_the_campaign_replays_to_its_end,
        the_level_opens_with_its_pictures
    ]
}

fn no_fixture_has_changed() {
    for (name, released_digest) in DIGESTS {
        let digest = Sha256::digest(fs::read(fixture(name)).unwrap());
        let digest: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(digest, *released_digest, "{name} has changed; restore it from Git");
    }
}

fn each_demo_of_the_campaign_replays_to_its_end() {
    let dir = TestDir::new();
    for (name, ticks) in [("gatehouse.demo", 4006), ("archive.demo", 6954), ("engine.demo", 5402)] {
        fs::copy(fixture(name), dir.path(name)).unwrap();
        let report = dir.json(&format!("replay {name} --headless"));
        assert_has(&report, json!({ "ticks": ticks, "outcome": "finished" }));
    }
}

fn the_level_opens_with_its_pictures() {
    let dir = TestDir::new();
    for name in ["version-1.toml", "sheet.ppm", "sheet.glow.pgm"] {
        fs::copy(fixture(name), dir.path(name)).unwrap();
    }
    let released = json!({
        "name": "Version one", "format": "gridcast", "width": 5, "height": 3, "walls": 7,
        "doors": 2, "pushwalls": 1, "panes": 1, "sprites": 3, "enemies": 0, "lights": 3,
        "textures": 21, "start": {"x": 1.5, "y": 1.5, "angle": 30.0},
    });
    assert_has(&dir.json("info version-1.toml"), released);
}
