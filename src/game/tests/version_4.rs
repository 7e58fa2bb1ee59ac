//! The save and the demo of format version 4 that `tests/fixtures` keeps.

use std::rc::Rc;

use super::records::fixture;
use super::*;
use crate::game::RulesVersion;
use crate::game::demo::{Demo, Replay};
use crate::game::format::container::{self, FileKind, FormatVersion};
use crate::game::format::{decode_demo, decode_save, encode_demo, encode_save};
use crate::game::save::Save;

#[test]
fn a_save_and_a_demo_keep_the_open_cells_and_the_start_that_were_named() {
    let files = Memory::default().with("a.txt", "0000000\n0911110\n0000000");
    let parameters = StartParameters {
        rules: RulesVersion::V3,
        open: Some("1".into()),
        start: Some("9".into()),
        ..StartParameters::new("a.txt")
    };
    let (mut end, _) = parameters.begin(&files).unwrap();
    let start = Save::at_start(parameters, &end);
    let mut demo = Demo::default();
    demo.begin_segment(start.clone());
    for _ in 0..200 {
        end.tick(&FORWARD);
        demo.record(FORWARD, &end);
    }
    assert_eq!(end.pose().position.as_ivec2().to_array(), [5, 1]);
    let unpack = |kind, name: &str| {
        let path = fixture(name);
        let payload = container::unpack(kind, &path, &std::fs::read(&path).unwrap()).unwrap();
        assert_eq!(payload.version, FormatVersion::V4, "{name}");
        payload
    };
    let path = "a".as_ref();

    let payload = unpack(FileKind::Save, "version-4.save");
    assert_eq!(encode_save(&start.advanced_to(&end)).unwrap(), payload);
    let save = decode_save(path, &payload).unwrap();
    assert_eq!(save.resume(&files, path).unwrap().snapshot(), end.snapshot());

    let payload = unpack(FileKind::Demo, "version-4.demo");
    assert_eq!(encode_demo(&demo).unwrap(), payload);
    let kept = decode_demo(path, &payload).unwrap();
    let (mut replay, mut game) = Replay::start(kept, path, Rc::new(files)).unwrap();
    while replay.advance(&mut game).unwrap() {}
    assert_eq!(game.snapshot(), end.snapshot());
}
