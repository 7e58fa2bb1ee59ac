use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::*;
use crate::formats::Disk;
use crate::game::Outcome;
use crate::game::demo::{Demo, Replay, ReplayError};
use crate::game::save::Save;

const LEVELS: [&str; 3] = ["gatehouse", "archive", "engine"];

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// With `GRIDCAST_BLESS`, the pilot records one that is missing. Those that exist were released.
pub fn kept_demo(name: &str, parameters: &StartParameters) -> Demo {
    let path = fixture(&format!("{name}.demo"));
    if std::env::var_os("GRIDCAST_BLESS").is_some() && !path.exists() {
        let folder = parameters.level.path.with_file_name("");
        std::fs::write(&path, pilot::record(parameters).to_bytes(&folder).unwrap()).unwrap();
    }
    Demo::read(&Disk, &path).unwrap()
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
    assert!(game.tally().enemies[0] >= 5);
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

/// A short fight with a bit of everything, by random input. Returns its last state too.
fn skirmish() -> (Memory, Demo, Game) {
    let files = Memory::default()
        .with("a.toml", level_text("#########/#..PE.D.h/#.##cr#p./#.#ek<L.>/#########"));
    let parameters = StartParameters {
        difficulty: crate::world::Difficulty::Gentle,
        ..StartParameters::new("a.toml")
    };
    let (mut game, mut demo) = (parameters.begin(&files).unwrap().0, Demo::default());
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
    assert!(end.tally().enemies[0] > 0 && end.tally().secrets[0] > 0, "{:?}", end.tally());
    let path = "a".as_ref();
    let (mut replay, mut game) = Replay::start(demo, path, Rc::new(files.clone())).unwrap();
    // Reading a level takes long in a test build, so two games take turns and are wound back.
    let mut spare = replay.demo().start().resume(&files, path).unwrap();
    while replay.advance(&mut game).unwrap() {
        let bytes = postcard::to_allocvec(&game.snapshot()).unwrap();
        let fresh = Game::assemble(
            crate::world::Scene::new(spare.scene.level().clone()).unwrap(),
            &spare.scene.level().start,
            std::mem::take(&mut spare.spawns),
            Default::default(),
            0,
        );
        spare = std::mem::replace(
            &mut game,
            fresh.restore(&postcard::from_bytes(&bytes).unwrap()).unwrap(),
        );
    }
    assert_eq!(game.snapshot(), end.snapshot());
}

#[test]
fn a_replay_names_the_first_tick_that_differs() {
    let (files, demo, _) = skirmish();
    let (mut replay, mut game) = Replay::start(demo, "a.demo".as_ref(), Rc::new(files)).unwrap();
    (0..122).for_each(|_| assert!(replay.advance(&mut game).unwrap()));
    game.state.inventory.score += 1;
    assert!(matches!(replay.advance(&mut game), Err(ReplayError::Differs { tick: 123, .. })));
}

#[test]
fn any_damage_to_a_save_is_noticed_and_a_newer_one_is_named() {
    let (_, demo, game) = skirmish();
    let save = demo.start().advanced_to(&game);
    let (bytes, path) = (save.to_bytes().unwrap(), Path::new("quick.save"));
    for index in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[index] ^= 0x10;
        assert!(Save::from_bytes(path, &bytes[..index]).is_err(), "cut at {index}");
        // A few bits of a zlib stream are padding.
        assert!(Save::from_bytes(path, &changed).ok().is_none_or(|it| it == save), "at {index}");
    }
    let refusal = |bytes: &[u8]| Save::from_bytes(path, bytes).unwrap_err().to_string();
    assert!(refusal(b"gridcast save 2\n").starts_with("quick.save: this save needs a newer"));
    assert!(refusal(&demo.to_bytes("".as_ref()).unwrap()).contains("not a gridcast save"));
}

#[test]
fn a_save_outlives_a_change_of_looks_but_not_one_of_the_map() {
    let (parameters, text) = (StartParameters::new("a.toml"), level_text("E.D.</##1$X"));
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
    let too_many = crate::game::container::seal(
        "demo",
        &vec![(start, 0, 0); 1 + crate::limits::DEMO_SEGMENTS],
    );
    assert!(Demo::read(&files.with("a.demo", too_many.unwrap()), "a.demo".as_ref()).is_err());
}
