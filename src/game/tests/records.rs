use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::*;
use crate::formats::Disk;
use crate::game::demo::{Demo, Replay, ReplayError, Segment};
use crate::game::format::container::{self, FileKind, FormatVersion, Payload};
use crate::game::save::Save;
use crate::game::{Outcome, RulesVersion, format};

const LEVELS: [&str; 3] = ["gatehouse", "archive", "engine"];

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// Reads a released demo. If it is missing and `GRIDCAST_BLESS` is set, the pilot records it first.
pub fn kept_demo(name: &str, parameters: &StartParameters) -> Demo {
    let path = fixture(&format!("{name}.demo"));
    if std::env::var_os("GRIDCAST_BLESS").is_some() && !path.exists() {
        let folder = parameters.level.path.with_file_name("");
        std::fs::write(&path, pilot::record(parameters).to_bytes(&folder).unwrap()).unwrap();
    }
    Demo::read(&Disk, &path).unwrap()
}

/// Asserts that the kept save and demo of a format version both lead to `end`, and that encoding the save
/// and `demo` gives their bytes again. Returns the save's payload.
pub fn assert_kept(version: FormatVersion, files: Memory, demo: &Demo, end: &Game) -> Payload {
    let unpack = |kind, extension| {
        let path = fixture(&format!("version-{}.{extension}", version as u32));
        let payload = container::unpack(kind, &path, &std::fs::read(&path).unwrap()).unwrap();
        assert_eq!(payload.version, version, "{}", path.display());
        payload
    };
    let (save_payload, demo_payload) =
        (unpack(FileKind::Save, "save"), unpack(FileKind::Demo, "demo"));
    let path = "a".as_ref();

    let save = format::decode_save(path, &save_payload).unwrap();
    assert_eq!(save.resume(&files, path).unwrap().snapshot(), end.snapshot());
    assert_eq!(format::encode_save(&save).unwrap(), save_payload);

    assert!(format::encode_demo(demo).unwrap() == demo_payload);
    let kept = format::decode_demo(path, &demo_payload).unwrap();
    let (mut replay, mut game) = Replay::start(kept, path, Rc::new(files)).unwrap();
    while replay.advance(&mut game).unwrap() {}
    assert_eq!(game.snapshot(), end.snapshot());
    save_payload
}

/// Replays a demo to its level's exit. Every so many ticks the game goes through a save's bytes.
pub fn assert_finishes(demo: Demo, ticks_between_saves: usize) {
    let start = demo.start().clone();
    let (mut replay, mut game) = Replay::start(demo, "a.demo".as_ref(), Rc::new(Disk)).unwrap();
    while replay.advance(&mut game).unwrap() {
        if replay.ticks_done % ticks_between_saves == 0 {
            let save =
                Save::from_bytes("a".as_ref(), &start.advanced_to(&game).to_bytes().unwrap());
            let loaded = save.unwrap().resume(&Disk, "a".as_ref()).unwrap();
            assert_eq!(loaded.snapshot(), game.snapshot());
            let shown = |it: &Game| {
                Vec::from_iter(it.scene.level().sprites.iter().filter(|it| it.visible).copied())
            };
            assert!(shown(&loaded) == shown(&game));
            game = loaded;
        }
    }
    assert!(matches!(game.outcome(), Some(Outcome::Left { .. })));
    assert!(game.tally().enemies.done >= 5);
}

#[test]
fn a_demo_finishes_each_built_in_level_through_saves_and_loads() {
    for (index, name) in LEVELS.into_iter().enumerate() {
        let parameters = StartParameters::new(format!("builtin:{name}"));
        assert_finishes(kept_demo(name, &parameters), 997);
        let next = parameters.begin(&Disk).unwrap().0.scene.level().gameplay.next.clone();
        assert_eq!(
            next.map(|it| it.path),
            LEVELS.get(index + 1).map(|it| format!("builtin:{it}").into())
        );
    }
}

/// The checksum of version 1 covers all the state that a flat level has.
#[test]
fn rules_2_play_a_flat_level_exactly_as_rules_1_did() {
    for name in LEVELS {
        let mut demo = Demo::read(&Disk, &fixture(&format!("{name}.demo"))).unwrap();
        let Segment { mut start, ticks } = demo.segments.remove(0);
        start.parameters.rules = RulesVersion::V2;
        let mut game = start.resume(&Disk, "a".as_ref()).unwrap();
        for (index, tick) in ticks.iter().enumerate() {
            game.rules = RulesVersion::V2;
            game.tick(&tick.input);
            game.rules = RulesVersion::V1;
            assert_eq!(format::tick_checksum(&game), tick.checksum, "{name}, tick {index}");
        }
        assert!(game.outcome().is_some());
    }
}

#[test]
fn a_game_of_rules_1_does_not_jump() {
    for (rules, jumps) in [(RulesVersion::V1, false), (RulesVersion::V2, true)] {
        let mut game = begin("E.", &StartParameters { rules, ..StartParameters::new("a.toml") });
        game.tick(&Input { jump: true, ..STILL });
        assert_eq!(game.state.player.z_q16 > 0, jumps);
    }
}

/// Plays a short fight with random input, and returns its files, its demo and its last state.
fn skirmish() -> (Memory, Demo, Game) {
    let files = Memory::default()
        .with("a.toml", level_text("#########/#..PE.D.h/#.##cr#p./#.#ek<L.>/#########"));
    // `version-1.save` was made from this game, so it keeps to rules 1.
    let parameters = StartParameters {
        rules: RulesVersion::V1,
        difficulty: crate::world::Difficulty::Gentle,
        ..StartParameters::new("a.toml")
    };
    let (mut game, _) = parameters.begin(&files).unwrap();
    let mut demo = Demo::default();
    demo.begin_segment(Save::at_start(parameters, &game));
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..40 {
        let look = Look { right: rng.i16(-900..900), up: 0 };
        let input =
            Input { look, forward: rng.i8(..), strafe: rng.i8(..), fire: rng.bool(), ..USE };
        for _ in 0..25 {
            game.tick(&input);
            demo.record(input, &game);
        }
    }
    (files, demo, game)
}

#[test]
fn saving_and_loading_at_every_tick_ends_in_the_same_state() {
    let (files, demo, end) = skirmish();
    assert!(end.tally().enemies.done > 0 && end.tally().secrets.done > 0, "{:?}", end.tally());
    let path = "a".as_ref();
    let (mut replay, mut game) = Replay::start(demo, path, Rc::new(files.clone())).unwrap();
    // Reading a level takes long in a test build, so each new game is built from the last but one.
    let mut spare = replay.demo().start().resume(&files, path).unwrap();
    while replay.advance(&mut game).unwrap() {
        let payload = format::encode_save(&replay.demo().start().advanced_to(&game)).unwrap();
        let snapshot = format::decode_save(path, &payload).unwrap().snapshot.unwrap();
        let fresh = Game::assemble(
            spare.rules,
            crate::world::Scene::new(spare.scene.level().clone()).unwrap(),
            &spare.scene.level().start,
            std::mem::take(&mut spare.spawns),
            Default::default(),
            0,
        );
        spare = game;
        game = fresh.restore(&snapshot).unwrap();
    }
    assert_eq!(game.snapshot(), end.snapshot());
}

#[test]
fn a_replay_names_the_first_tick_that_differs() {
    let (files, demo, _) = skirmish();
    let (mut replay, mut game) = Replay::start(demo, "a.demo".as_ref(), Rc::new(files)).unwrap();
    for _ in 0..122 {
        assert!(replay.advance(&mut game).unwrap());
    }
    game.state.inventory.score += 1;
    assert!(matches!(replay.advance(&mut game), Err(ReplayError::Differs { tick: 123, .. })));
}

#[test]
fn any_damage_to_a_save_is_noticed_and_a_newer_one_is_named() {
    let (_, demo, game) = skirmish();
    let save = demo.start().advanced_to(&game);
    let bytes = save.to_bytes().unwrap();
    let path = Path::new("quick.save");
    for index in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[index] ^= 0x10;
        assert!(Save::from_bytes(path, &bytes[..index]).is_err(), "cut at {index}");
        // A few bits of a zlib stream are padding.
        assert!(Save::from_bytes(path, &changed).ok().is_none_or(|it| it == save), "at {index}");
    }
    let refusal = |bytes: &[u8]| Save::from_bytes(path, bytes).unwrap_err().to_string();
    let newer = format!("gridcast save {}\n", FormatVersion::LATEST as u32 + 1);
    assert!(refusal(newer.as_bytes()).starts_with("quick.save: this save needs a newer"));
    assert!(refusal(b"gridcast save 0\n").ends_with("it has no version"));
    assert!(refusal(&demo.to_bytes("".as_ref()).unwrap()).contains("not a gridcast save"));
}

#[test]
fn a_save_outlives_a_change_of_looks_but_not_one_of_the_map() {
    let parameters = StartParameters::new("a.toml");
    let text = level_text("E.D.</##1$X");
    let resume = |old: &str, new: &str| {
        assert!(text.contains(old));
        let game = parameters.begin(&Memory::default().with("a.toml", text.clone())).unwrap().0;
        let edited = Memory::default().with("a.toml", text.replace(old, new));
        Save::at_start(parameters.clone(), &game).advanced_to(&game).resume(&edited, "a".as_ref())
    };
    assert!(resume("##1", "##2").is_ok() && resume("\"stone\"", "\"brick\"").is_ok());
    for (old, new) in
        [("##1", "#.1"), ("E.D", ".ED"), (".<", "<."), ("$X", "eX"), ("$X", "$#"), (".D", ".L")]
    {
        assert!(resume(old, new).unwrap_err().message().contains("has changed"), "{new}");
    }
}

#[test]
fn a_version_1_save_keeps_its_meaning() {
    let (files, _, end) = skirmish();
    let path = fixture("version-1.save");
    let save = Save::from_bytes(&path, &std::fs::read(&path).unwrap()).unwrap();
    assert_eq!(save.resume(&files, &path).unwrap().snapshot(), end.snapshot());
}

#[test]
fn a_recording_ends_where_it_could_no_longer_be_read() {
    let (files, mut demo, game) = skirmish();
    let start = demo.start().clone();
    while !demo.is_full() {
        demo.begin_segment(start.clone());
        demo.record(STILL, &game);
    }
    let files = files.with("a.demo", demo.to_bytes("".as_ref()).unwrap());
    assert_eq!(
        Demo::read(&files, "a.demo".as_ref()).unwrap().ticks(),
        999 + crate::limits::DEMO_SEGMENTS
    );
    let mut too_long = demo.clone();
    too_long.segments.push(demo.segments[0].clone());
    let files = files.with("a.demo", too_long.to_bytes("".as_ref()).unwrap());
    assert!(Demo::read(&files, "a.demo".as_ref()).is_err());
}

#[test]
fn each_version_1_fixture_has_rules_1_and_encodes_to_the_payload_that_it_came_from() {
    let unpack = |kind, name: &str| {
        let path = fixture(name);
        let payload = container::unpack(kind, &path, &std::fs::read(&path).unwrap()).unwrap();
        assert_eq!(payload.version, FormatVersion::V1, "{name}");
        payload
    };
    let payload = unpack(FileKind::Save, "version-1.save");
    let save = format::decode_save("a.save".as_ref(), &payload).unwrap();
    assert_eq!(save.parameters.rules, RulesVersion::V1);
    assert_eq!(format::encode_save(&save).unwrap(), payload);

    for name in ["gatehouse.demo", "archive.demo", "engine.demo", "first-floor.demo"] {
        let payload = unpack(FileKind::Demo, name);
        let demo = format::decode_demo(name.as_ref(), &payload).unwrap();
        assert_eq!(demo.start().parameters.rules, RulesVersion::V1, "{name}");
        assert!(format::encode_demo(&demo).unwrap() == payload, "{name}");
    }
}

#[test]
fn a_demo_with_bytes_left_over_or_a_checksum_missing_is_refused() {
    let (_, mut demo, _) = skirmish();
    demo.segments[0].ticks.truncate(1);
    demo.segments[0].ticks[0].checksum = 7;
    let Payload { version, data } = format::encode_demo(&demo).unwrap();
    let is_read =
        |data: Vec<u8>| format::decode_demo("a".as_ref(), &Payload { version, data }).is_ok();
    // The payload ends with the list of checksums: its length of 1, and the 7.
    let without_checksums = data.strip_suffix(&[1, 7]).unwrap();
    assert!(is_read(data.clone()));
    assert!(!is_read([&data[..], &[0]].concat()));
    assert!(!is_read([without_checksums, &[0]].concat()));
}

/// The level has every shape, flag and special that the hash of rules 1 tells apart. The number is
/// the one that the first release computes for it.
#[test]
fn the_level_hash_of_rules_1_is_that_of_the_release() {
    let files = Memory::default().with("a.toml", EVERY_KIND_OF_CELL);
    let parameters = StartParameters { rules: RulesVersion::V1, ..StartParameters::new("a.toml") };
    let (game, _) = parameters.begin(&files).unwrap();
    assert_eq!(format::level_hash(&game), 3_844_527_686);
}

const EVERY_KIND_OF_CELL: &str = r##"version = 1
grid = """
#################
#E.D.L.S.N.G.A.o#
#.P#d#g#a#..v.kw#
#x..............#
##X#Y#Z##########"""
[legend]
D = { door = "door", axis = "x" }
d = { door = "grate", axis = "y" }
L = { door = "door", lock = "gold", axis = "x" }
S = { door = "door", lock = "silver", axis = "x" }
N = { door = "door", lock = "lost", axis = "x" }
P.pushwall = "stone"
G = { pane = "grate", axis = "x" }
g = { pane = "stone", axis = "y" }
A = { pane = "#00000000", axis = "x" }
a = { pane = "#00000000", axis = "y" }
X = { wall = "stone", exit = true, axis = "x" }
Y = { wall = "stone", exit = "secret", axis = "y" }
Z = { wall = "stone", exit = true }
x.exit = "secret"
v.turn = 90
o.thing = { texture = "stone", solid = true }
k.thing.pickup = "gold-key"
w.thing = { enemy = "guard", ambush = true }
"##;
