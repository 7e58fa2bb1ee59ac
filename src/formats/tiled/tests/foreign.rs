//! Maps that were made for other programs, or by other versions of Tiled.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::*;
use crate::formats::builtin_texture;

const IMAGE: &str = r#"<image source="a.pgm" width="4" height="2"/>"#;

fn with_objects(layer_name: &str, objects: &str) -> String {
    let objects = format!(r#"<objectgroup name="{layer_name}">{objects}</objectgroup>"#);
    tiled_map(&(layer("walls", "1,0,2,0,0,0") + &objects))
}

fn messages(warnings: &[Error]) -> Vec<&str> {
    warnings.iter().map(Error::message).collect()
}

#[test]
fn each_valid_form_of_a_tileset_gives_the_same_walls() {
    let data = format!("<data encoding=\"base64\">\n  {}\n</data>", BASE64_STANDARD.encode(TILES));
    let colour = r##"<wangcornercolor name="" color="#ff0000" tile="-1" probability="1"/>"##;
    let wang_tile = r#"<wangtile tileid="0" wangid="0x10101010"/>"#;
    let one_tile = r#"<tile id="1" x="2" width="2"><image source="a.pgm"/></tile>"#;
    for (from, to) in [
        (IMAGE, r#"<image source="a.pgm"/>"#.to_owned()),
        (IMAGE, format!(r#"<image format="pgm">{data}</image>"#)),
        (IMAGE, format!("{IMAGE}{one_tile}")),
        (IMAGE, format!("{IMAGE}<wangsets><wangset>{colour}{wang_tile}</wangset></wangsets>")),
        ("</map>", r#"<imagelayer name="sky"><image source="b.png"/></imagelayer></map>"#.into()),
        ("0,2,", format!("{},{},", 1 << 28, 1 << 28 | 2)),
    ] {
        let text = with_objects("", "").replace(from, &to);
        let Loaded { level, warnings, .. } = open(&text).unwrap();
        assert_eq!((wall_numbers(&level).as_str(), warnings), ("1 . 2/. . .", vec![]), "{to}");
        assert_eq!(greys(&level, level.tile(2 * IVec2::X).unwrap().faces[0]), [20, 21, 22, 23]);
    }
}

#[test]
fn built_in_art_stands_in_for_a_missing_picture() {
    let objects = r#"<object gid="1" x="0" y="4" width="2" height="2"/>
        <object name="Door" gid="2" x="2" y="2" width="2" height="2"/>"#;
    let Loaded { level, warnings, .. } =
        open(&with_objects("", objects).replace("a.pgm", "gone.png")).unwrap();
    assert_eq!(messages(&warnings), ["gone.png is missing, so built-in art stands in"]);
    assert!(warnings[0].spoils_play);
    let [stone, door, brick] = [0, 1, 2].map(|x| level.tile(x * IVec2::X).unwrap().faces[2]);
    let shown = [stone, door, brick, level.sprites[0].texture].map(|id| level.atlas[id].clone());
    assert!(shown == ["stone", "door", "brick", "barrel"].map(|it| builtin_texture(it).unwrap()));
}

#[test]
fn a_tile_object_that_is_said_to_be_a_door_is_one() {
    for (layer_name, attributes, pairs, is_door) in [
        ("doors", "", "", true),
        ("", r#"type="door""#, "", true),
        ("", "", "door=true", true),
        ("", r#"name="door key""#, "", false),
        ("doors", "", "pickup=gold-key", false),
    ] {
        let gid = 1 << 28 | 2;
        let shape = format!(r#"gid="{gid}" x="2" y="2" width="2" height="2""#);
        let object = format!("<object {attributes} {shape}>{}</object>", properties(pairs));
        let Loaded { level, warnings, .. } = open(&with_objects(layer_name, &object)).unwrap();
        let tile = level.tile(IVec2::X).unwrap();
        assert_eq!((level.sprites.is_empty(), warnings), (is_door, vec![]), "{object}");
        assert_eq!(tile.shape, if is_door { Shape::Door(Axis::Y) } else { Shape::Open });
        assert_eq!(greys(&level, tile.faces[2]) == [20, 21, 22, 23], is_door, "{object}");
    }
}

#[test]
fn a_capsule_has_a_middle_and_round_ends() {
    let capsule = |attributes, pairs| {
        let object = format!("<object {attributes}><capsule/>{}</object>", properties(pairs));
        open(&with_objects("", &object)).unwrap().level
    };
    let start = capsule(r#"name="start" x="1.5" y="1.5" width="3" height="3""#, "").start;
    assert_eq!(start.position.to_array(), [1.5, 1.5]);
    // Its rectangle covers the middles of all six cells, but its round end misses the first two.
    let area = capsule(r#"x="0.8" y="0.9" width="6" height="2.2""#, "damage=1");
    assert_eq!(Vec::from_iter(area.gameplay.hazards.into_keys()), [[1, 0], [1, 1], [2, 0], [2, 1]]);
}

#[test]
fn objects_that_are_too_tall_outside_the_map_or_second_starts_get_warnings() {
    let objects = r#"<object gid="1" x="0" y="23" width="2" height="40"/>
        <object gid="1" x="-9" y="2"/><object name="light" x="99" y="2"/>
        <object name="spawn" x="3" y="3"/><object name="spawn" x="5" y="3"/>"#;
    let Loaded { level, warnings, .. } = open(&with_objects("", objects)).unwrap();
    assert_eq!(Vec::from_iter(level.sprites.iter().map(|it| it.scale)), [8.0]);
    assert_eq!((level.lights.len(), level.start.position.x), (0, 1.5));
    let causes = ["20.0 cells tall", "outside the map, as are 1 more", "starts at both"];
    assert_eq!(warnings.len(), causes.len(), "{warnings:?}");
    assert!(messages(&warnings).iter().zip(causes).all(|(it, cause)| it.contains(cause)));
}
