//! A file of each version of each format is kept byte for byte, and still opens.
//!
//! The tests of the game open the saves and demos whose levels are not built in, and the tests of
//! the app open the settings. The others are opened here.

use std::fs;

use libtest_mimic::Trial;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::fixture;
use crate::cli::{TestDir, assert_has};

/// Each kept file, with its SHA-256. A test that fails on one of these files has
/// found a broken promise, so neither the file nor its digest is ever made anew.
const DIGESTS: &[(&str, &str)] = &[
    ("aqueduct.demo", "3b61057f4b90b12314e8d4446e430549067584d5fb1a0a46d565e235179f60ef"),
    ("archive.demo", "fc52beb1340f0ccb28e184757102a3b3855b5e4adbcb373acae652507fff34cf"),
    ("engine.demo", "279253d30ab3753d4f4413f7dc11c3e4eb74171c7745d97f718daa282e12c4b4"),
    ("first-floor.demo", "5db86edeccb5b7fbcce11ec831bdc5261821b9bd34ea78dc96cca126d256e707"),
    ("foundry.demo", "5042603ab96d9b5f837727a195f0095527e5dcaaa4272b1087bdb8a85a2d1891"),
    ("game-1-level.toml", "fe3c57fcf23b443deb0101c30830ba4cc02b0f4c749ea468bc9b1f6778be1168"),
    ("game-1.toml", "ff9dd2cddd8bb99c801eea0d8013f84971ff09412da2aef5796590d698b9a73d"),
    ("gatehouse.demo", "8517db74f3d18240b5f29a994d74c0f8cc5709bcfb6ecc02abc56a401a571ffb"),
    ("heights.png", "432c900f4cc65f7b7b81f3b50bc5780f9754ac8d05f53c984d81d95e4a75d197"),
    ("released-arguments.txt", "56f7f59f7c6be2d2543b52093c9e4c744c4601de3b0dfcad1c2c5ac7b694cd56"),
    ("released-json.txt", "e67353fcd12cdc251c2ff46297ac599d3501467b62ead802df867e87db8deae1"),
    ("settings-1.toml", "cd133f3ef6d0a10583bde72d06acbef977fdcd2733b732691eec3eb3f8a6dafa"),
    ("settings-2.toml", "0023cc89cb2eedd683ef77bfc78640b4557a89778a05c21b3ffd3cb4c13545eb"),
    ("sheet.glow.pgm", "782d663ac1d1b87c46d9e31b5c39071f677d9696b22218f470e47ee438a20ca2"),
    ("sheet.ppm", "c0486d8687309c2dfc1928c39fd31086e9a6ccaa3381e340b6fccb484244832f"),
    ("summit.demo", "5cb02dd979862012cfe796887d794c6559dad20035f68211d61418bc67331ce8"),
    ("version-1.save", "f3cf5d5c06377692e2be514ea9dd47da64f1ca8a2fb602f6759640a21645a256"),
    ("version-1.toml", "e0a8120e6fde82ecb872f17c1142f2d52b69d98ee18896a92d3ce541c5442a17"),
    ("version-2.demo", "e7508526b4964aab524c288b85746855309016f5e6bce659d48d8b8da8be59b3"),
    ("version-2.save", "ab939d40ef61b2e70ed2065083d8ae6a053f33e8bd357dad4ae7e773092baecc"),
    ("version-2.toml", "b86f811ff3b5a984ca9bf5b6bb12af91fc7e33790bce577dd33b24540940cb20"),
    ("version-3.demo", "a058d3dd4e9dc51cf13e5eaba95d06c2a69eeb95d3be53f854be41f77b3d0512"),
    ("version-3.save", "0934b6fb9ff7fc964363b32f47da7e93cc4cbd5fab220cafd5d8b5a4a26f2aca"),
    ("version-4.demo", "cedb09e7208c48a4b34b93ef291714695a13653c5ec68ca34b6ef4f89dc91037"),
    ("version-4.save", "6cfb7a9628460dc15d2fec955d1fb4862f9139be96301cdf7185007602d25e02"),
    ("watergate.demo", "bfd7b633fbbb76df0eefb2c353b96eadc99937a6344cc619b342b4f34e5ce0f9"),
];

pub fn trials() -> Vec<Trial> {
    trials![
        no_fixture_has_changed,
        each_demo_of_the_campaign_replays_to_its_end,
        the_level_opens_with_its_pictures,
        the_level_of_version_2_opens_with_its_heights,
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

fn the_level_of_version_2_opens_with_its_heights() {
    let dir = TestDir::new();
    for name in ["version-2.toml", "heights.png"] {
        fs::copy(fixture(name), dir.path(name)).unwrap();
    }
    let expected = json!({
        "name": "Version two", "walls": 3, "slabs": 3, "lifts": 1,
        "heights": { "lowest_floor": -64.0, "highest_floor": 1.25, "top": 64.0, "start_z": 1.25 },
    });
    assert_has(&dir.json("info version-2.toml"), expected);
    let text = dir.run("info version-2.toml", 0).stdout;
    assert!(text.contains("floors from -64 to 1.25, solids up to 64"), "{text}");
}
