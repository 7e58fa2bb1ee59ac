//! Levels that today's readers make more of than the first release did. Its saves and demos hold the
//! hashes that it computed for them, which are the numbers here.

use super::*;
use crate::formats::testing::{TILES, tiled_map, wolf_rows};
use crate::game::{RulesVersion, format};

/// Checks the hash of the first rules, and that a new game is given another level.
#[track_caller]
fn assert_released(files: &Memory, parameters: StartParameters, released: u32) {
    let [first, latest] = [RulesVersion::V1, RulesVersion::LATEST].map(|rules| {
        let (game, _) = StartParameters { rules, ..parameters.clone() }.begin(files).unwrap();
        format::level_hash(&game)
    });
    assert_eq!(first, released);
    assert_ne!(latest, released);
}

const TILED_BODY: &str = r#"<layer name="walls" width="3" height="2">
<properties><property name="pane" value="true"/><property name="damage" value="5"/></properties>
<data encoding="csv">0,0,1,0,0,0</data></layer>
<objectgroup>
<object name="start" x="0.5" y="0.5" width="2" height="2"><capsule/>
<properties><property name="angle" type="float" value="33.3"/></properties></object>
<object type="guard" x="5" y="3"><properties><property name="patrol" value="true"/></properties></object>
<object name="golem" x="3" y="3"/>
<object name="door" gid="2" x="2" y="2" width="2" height="2">
<properties><property name="Solid" value="true"/></properties></object>
</objectgroup>"#;

#[test]
fn a_tiled_map_is_read_as_its_saves_knew_it() {
    let files = Memory::default().with("a.tmx", tiled_map(TILED_BODY)).with("a.pgm", TILES);
    assert_released(&files, StartParameters::new("a.tmx"), 470_246_811);
}

#[test]
fn wolfensteins_bosses_and_the_spear_are_read_as_their_saves_knew_them() {
    let floor: &[u16] = &[20, 0, 197, 215, 160, 224, 125, 106, 74];
    for extension in ["WL6", "SOD"] {
        let [(head, offsets), (path, planes)] = wolf_rows(extension, &[floor; 21]);
        let files = Memory::default().with(head, offsets).with(&path, planes);
        let mut parameters = StartParameters::new(path);
        parameters.level.map = Some(20);
        assert_released(&files, parameters, 3_803_075_476);
    }
}
