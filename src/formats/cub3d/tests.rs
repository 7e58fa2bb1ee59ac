use glam::IVec2;

use crate::formats::testing::{CUB_SCENE as SCENE, cub_project, wall_numbers};
use crate::formats::{Error, Loaded, Options, load};
use crate::world::{Axis, Face, Level, Shape, TextureId};

fn scene(text: &str) -> Result<Loaded, Error> {
    load(&cub_project().with("maps/a.cub", text), "maps/a.cub".as_ref(), &Options::default())
}

#[test]
fn each_wall_is_the_one_seen_when_looking_its_way() {
    let Loaded { level, is_mandatory, warnings, .. } = scene(SCENE).unwrap();
    assert_eq!((is_mandatory, warnings), (Some(true), vec![]));
    assert_eq!(wall_numbers(&level), ". 1 1 1 ./1 . . . 1/1 . . . 1/. 1 1 1 .");
    assert_eq!((level.start.position.to_array(), level.start.angle_deg), ([2.5, 1.5], 270.0));
    let wall = level.tile(IVec2::X).unwrap();
    let blue = |id| level.atlas[id].pictures().next().unwrap()[0].rgba()[2];
    let faces = [Face::South, Face::North, Face::East, Face::West];
    assert_eq!(faces.map(|face| blue(wall.faces[face as usize])), [1, 2, 3, 4]);
    assert_eq!([wall.floor, wall.ceiling.unwrap()].map(blue), [30, 60]);
}

#[test]
fn spacing_order_and_line_endings_are_free() {
    for text in [
        SCENE.replace('\n', " \r\n"),
        SCENE.replace("F 10,20,30", "\n\tF\t010 , 20, 30\n"),
        format!("C 40,50,60\n{}\n\n", SCENE.replace("C 40,50,60\n", "")),
    ] {
        let loaded = scene(&text).unwrap();
        assert_eq!(loaded.is_mandatory, Some(true));
        assert_eq!(wall_numbers(&loaded.level), wall_numbers(&scene(SCENE).unwrap().level));
    }
}

#[test]
fn a_broken_rule_is_shown_at_its_place() {
    for (from, to, place, cause) in [
        ("10001", "1000", (10, 4), "to the east"),
        ("10001", "10 01", (9, 3), "to the south"),
        (" 111\n1", " 1 1\n1", (9, 3), "to the north"),
        ("10N01", "10001", (8, 1), "no start"),
        ("10001", "1E001", (10, 2), "second start"),
        ("10001", "10é01", (10, 3), "`é` (U+00E9) is not a cell"),
        ("10001", "1\t001", (10, 2), "tabs"),
        ("10001", "\n10001", (11, 1), "blank line 10"),
        ("10001", "10001\nF 1,2,3", (11, 1), "comes last"),
        ("F 10,20,30\n", "", (7, 1), "`F` is missing"),
        ("F 10", "F10", (5, 1), "not a setting"),
        ("NO ", "no ", (1, 1), "write `NO` in capitals"),
        ("NO art/1.xpm", "NO", (1, 1), "has no value"),
        ("art/2.xpm", "art/2.xpm art/3.xpm", (2, 4), "not beside the scene"),
        ("10,20,30", "10,256,30", (5, 6), "not `256`"),
        ("10,20,30", "1 0,20,30", (5, 3), "not `1 0`"),
        ("10,20,30", "10,,30", (5, 6), "not nothing"),
        ("10,20,30", "10,20", (5, 3), "three numbers"),
        ("10,20,30", "10,20,30,40", (5, 3), "three numbers"),
        ("C 40", "F 40", (6, 1), "given twice"),
        ("SO art/2", "NO art/1", (2, 1), "given twice"),
        ("art/2", "art/9", (2, 4), "not beside the scene"),
        ("art/2.xpm", "maps/a.cub", (2, 4), "ends before its header"),
    ] {
        let error = scene(&SCENE.replace(from, to)).unwrap_err();
        assert!(
            error.line_and_column() == Some(place) && error.message().contains(cause),
            "{error}"
        );
    }
}

#[test]
fn bonus_features_load_with_a_warning_that_names_them() {
    let settings = "R 640 480\nS art/1.xpm\nDO art/2.xpm\nNO art/3.xpm\nMUSIC a.ogg\nF art/1.xpm";
    let text = SCENE.replace("F 10,20,30", settings).replace("10001", "12D11");
    let Loaded { level, is_mandatory, warnings, .. } = scene(&text).unwrap();
    for feature in ["`R`", "`S`", "doors", "animation", "`MUSIC`", "floor", "sprites"] {
        assert!(warnings[0].message().contains(feature), "{feature}: {}", warnings[0]);
    }
    assert_eq!((is_mandatory, level.sprites.len()), (Some(false), 1));
    assert_eq!(level.tile(IVec2::splat(2)).unwrap().shape, Shape::Door(Axis::X));
    assert_eq!(level.atlas[level.tile(IVec2::X).unwrap().faces[3]].frames(), 2);
}

/// Opens a bonus scene whose map has these rows, and returns it with the text of its warnings.
fn bonus(settings: &str, rows: &str) -> (Level, String) {
    let usual = SCENE.split("\n\n").next().unwrap();
    let text = format!("{}\n{}", settings.replace("USUAL", usual), rows.replace('/', "\n"));
    let Loaded { level, is_mandatory, warnings, .. } = scene(&text).unwrap();
    assert_eq!(is_mandatory, Some(false));
    (level, Vec::from_iter(warnings.iter().map(Error::message)).join("\n"))
}

fn blue(level: &Level, id: TextureId) -> u8 {
    level.atlas[id].pictures().next().unwrap()[0].rgba()[2]
}

#[test]
fn an_extra_cell_is_a_wall_if_it_touches_the_outside_anywhere_and_else_open() {
    let (level, said) = bonus("USUAL", "1131111/1N3m$41/1111D11");
    assert_eq!(wall_numbers(&level), "1 1 3 1 1 1 1/1 . 3 . . . 1/1 1 1 1 1 1 1");
    assert_eq!((level.count(Shape::is_solid), level.sprites.len()), (17, 0));
    assert!(said.contains("`3` (read as a wall), the cell `m` (read as open)"), "{said}");
}

#[test]
fn a_setting_that_is_named_for_a_cell_gives_its_picture() {
    let settings = "USUAL\n2 art/3.xpm\nm art/4.xpm 0.5 loop\n5 art/2.xpm\nS art/1.xpm";
    let (level, _) = bonus(settings, "511111/1N2mF1/111111");
    let sprites = level.sprites.iter().map(|it| (it.position.x, blue(&level, it.texture)));
    assert_eq!(Vec::from_iter(sprites), [(2.5, 3), (3.5, 4)]);
    assert_eq!(level.tile(IVec2::ZERO).unwrap().faces.map(|id| blue(&level, id)), [2; 4]);
}

#[test]
fn a_bonus_scene_may_add_drop_or_break_any_setting() {
    for (settings, cause) in [
        ("# Two rooms\n// by us\nUSUAL", "of these: comments"),
        ("USUAL\n[sound]\nDOOR: a.xpm\n7 1,2,3\nf art/1.xpm", "`[sound]` (ignored)"),
        ("NO art/1.xpm\nSKY art/1.xpm\nF1 art/1.xpm", "`SO`, `WE`, `EA`, `F`, `C` are missing"),
        ("USUAL\nNO art/2.xpm\nNO art/1.xpm", "`NO` is given twice"),
        ("USUAL\nS gone.xpm", "cannot use `gone.xpm`"),
    ] {
        let (level, said) = bonus(settings, "1111/1N21/1111");
        assert_eq!((level.count(Shape::is_solid), level.sprites.len()), (10, 1), "{settings}");
        assert_eq!(blue(&level, level.tile(IVec2::ZERO).unwrap().faces[3]), 1, "{settings}");
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn the_cells_of_an_early_scene_have_spaces_between_them() {
    let (level, said) = bonus("USUAL", "1 1 1 1/1 0 W 1/  1 1");
    assert_eq!(wall_numbers(&level), "1 1 1 1/1 . . 1/. 1 1 .");
    assert!(level.start.position.x == 2.5 && said.contains("spaces between"), "{said}");
}

#[test]
fn a_bonus_scene_starts_at_its_rarest_letter_or_else_anywhere() {
    let (level, said) = bonus("USUAL", "111111/1EES21/111111");
    assert_eq!((level.start.position.x, level.start.angle_deg), (3.5, 90.0), "{said}");
    let (level, said) = bonus("USUAL", "111/1P1/111");
    assert!(level.start.position.to_array() == [1.5; 2] && said.contains("no start"), "{said}");
}

#[test]
fn a_bonus_scene_may_leak_only_where_the_player_cannot_go() {
    let (_, said) = bonus("USUAL", "11110/1N21/1111\n\nnotes");
    assert!(said.contains("not closed") && said.contains("nothing may follow"), "{said}");
    let error = scene(&SCENE.replace("10001", "1D000")).unwrap_err();
    assert_eq!(error.line_and_column(), Some((10, 5)), "{error}");
}
