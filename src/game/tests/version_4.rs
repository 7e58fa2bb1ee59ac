//! The save and the demo of format version 4 that `tests/fixtures` keeps.

use super::records::assert_kept;
use super::*;
use crate::game::RulesVersion;
use crate::game::demo::Demo;
use crate::game::format::container::FormatVersion;
use crate::game::format::encode_save;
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
    let save = assert_kept(FormatVersion::V4, files, &demo, &end);
    assert_eq!(encode_save(&start.advanced_to(&end)).unwrap(), save);
}
