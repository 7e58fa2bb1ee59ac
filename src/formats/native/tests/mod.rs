mod heights;
mod lighting;

use std::path::{Path, PathBuf};

use glam::{DVec2, IVec2};

use crate::formats::testing::{assert_refused, level, loaded, try_load, wall_numbers};
use crate::formats::{Disk, Loaded, Memory, Options, builtin_texture, load};
use crate::limits;
use crate::world::{Atmosphere, Axis, Camera, Level, Light, Shape, Sprite, Texel, Texture, Tile};

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn load_clean(path: &Path) -> Loaded {
    let loaded = load(&Disk, path, &Options::default()).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(loaded.warnings, []);
    loaded
}

/// The id of the level's texture that equals `texture`.
#[track_caller]
fn id_of(level: &Level, texture: &Texture) -> crate::world::TextureId {
    level.atlas.iter().find(|(_, known)| *known == texture).expect("no such texture").0
}

#[test]
fn a_version_1_file_keeps_its_meaning() {
    let path = in_project("tests/fixtures/version-1.toml");
    let Loaded { level, format, sources, .. } = load_clean(&path);
    assert_eq!((format, level.name.as_str()), ("gridcast", "Version one"));
    let beside = |name| path.with_file_name(name);
    assert_eq!(sources, [path.clone(), beside("sheet.ppm"), beside("sheet.glow.pgm")]);

    let art = |name| id_of(&level, &builtin_texture(name).unwrap());
    let plain = |rgba, glow| id_of(&level, &Texture::plain(Texel::new(rgba, glow)));
    let sheet = Texture::from_sheet(2, 8, 2, 8, |x, y| {
        Texel::new([100 * x as u8, 10 * y as u8, 0, 255], if x == 1 { 30 * y as u8 } else { 0 })
    });
    let sheet = id_of(&level, &sheet.unwrap().animated(5));
    let ember = plain([128, 64, 0, 255], 128);
    let lamp = plain([255; 4], 255);

    let ground = Tile::open(art("cobble"), Some(art("vault")));
    let wall = |number, name| ground.with(Shape::Wall, number, art(name));
    let faced = |tile, names: [&'static str; 4]| Tile { faces: names.map(art), ..tile };
    let stone = wall(1, "stone");
    let door = |axis, names| faced(ground.with(Shape::Door(axis), 1, ember), names);
    let expected = [
        [
            stone,
            wall(2, "brick"),
            wall(1, "wood"),
            door(Axis::Y, ["jamb", "jamb", "door", "door"]),
            stone,
        ],
        [
            door(Axis::X, ["door", "door", "copper", "copper"]),
            ground,
            Tile::open(ember, None),
            Tile::open(art("grass"), Some(lamp)),
            ground.with(Shape::Pushwall, 1, art("moss")),
        ],
        [
            faced(wall(70_000, "slate"), ["banner", "slate", "niche", "slate"]),
            Tile::open(art("water"), ground.ceiling),
            ground.with(Shape::Pane(Axis::X), 1, plain([0, 0, 255, 128], 0)),
            Tile::open(ground.floor, None),
            wall(3, "marble"),
        ],
    ];
    assert_eq!(level.size().to_array(), [5, 3]);
    for (cell, tile) in level.cells() {
        assert_eq!(*tile, expected[cell.y as usize][cell.x as usize], "{cell}");
    }

    assert_eq!(
        level.start,
        Camera { pitch_deg: -45.0, eye_height: 0.25, ..Camera::new(1.5, 1.5, 30.0) }
    );
    let position = DVec2::new(0.0, 2.75);
    assert_eq!(
        level.sprites,
        [
            Sprite::new(2.5, 1.5, art("torch")),
            Sprite { scale: 0.01, lift: 8.0, ..Sprite::new(3.5, 1.5, lamp) },
            Sprite {
                position,
                texture: sheet,
                scale: 8.0,
                lift: -8.0,
                angle_deg: -360.0,
                solid: true,
                ..Sprite::new(0.0, 0.0, sheet)
            },
        ]
    );
    assert_eq!(
        level.lights,
        [
            Light::new(2.5, 1.5, [255, 128, 0]),
            Light { radius: 0.1, ..Light::new(3.5, 1.5, [255; 3]) },
            Light {
                position,
                height: 1.0,
                z: None,
                colour: [1, 2, 3],
                intensity: 16.0,
                radius: 16.0,
                flicker: 0.0,
            },
        ]
    );
    assert_eq!(
        level.atmosphere,
        Atmosphere {
            ambient: [16, 32, 48],
            side_shade: 0.5,
            fog_colour: [170, 187, 204],
            fog_distance: Some(6000.0),
            sky: Some(art("sky-day")),
            ..Atmosphere::default()
        }
    );
}

#[test]
fn the_example_and_every_level_in_the_manual_load() {
    load_clean(&in_project("examples/levels/courtyard.toml"));
    let page = |name| std::fs::read_to_string(in_project(name)).unwrap();
    let manual = page("docs/levels.md") + &page("docs/formats.md") + &page("docs/games.md");
    let blocks = manual.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let levels: Vec<_> = blocks
        .filter(|(language, _)| !matches!(language.trim(), "console" | "toml game"))
        .collect();
    assert!(levels.len() >= 5);
    for (language, text) in levels {
        assert_eq!(loaded(&format!("a.{}", language.trim()), text).warnings, [], "{text}");
    }
}

#[test]
fn a_grid_needs_no_legend_however_it_is_saved() {
    let text = "version = 1\ngrid = '''\n#29#\n#.E0\n# #\n'''\n";
    let indented = text.replace("\n#", "\n\t#").replace("\n'''", "  \n\n\t'''");
    for (name, text) in [
        ("a.toml", text.to_owned()),
        ("a.toml.txt", format!("\u{feff}{}", text.replace('\n', "\r\n"))),
        ("a.TOML", indented.replace('\n', "\r")),
    ] {
        let level = level(name, &text);
        assert_eq!(wall_numbers(&level), "1 2 9 1/1 . . ./1 . 1 .");
        assert_eq!(level.start, Camera::new(2.5, 1.5, 0.0));
        assert_eq!(level.atmosphere, Atmosphere::default());
    }
}

#[test]
fn an_open_ceiling_brings_a_sky() {
    let text = "version = 1\ngrid = '.'\nceiling = 'sky'\n";
    let outdoors = level("a.toml", text);
    assert_eq!(outdoors.atmosphere.sky, Some(id_of(&outdoors, &builtin_texture("sky").unwrap())));
    assert_eq!(level("a.toml", &format!("{text}atmosphere.sky = false")).atmosphere.sky, None);
}

#[test]
fn a_fence_follows_its_own_line() {
    let level =
        level("a.toml", "version = 1\ngrid = '''\n.ff.f\n....f'''\nlegend.f.pane = 'fence'");
    let shape = |x, y| level.tile(IVec2::new(x, y)).unwrap().shape;
    assert_eq!([shape(1, 0), shape(4, 1)], [Shape::Pane(Axis::Y), Shape::Pane(Axis::X)]);
}

#[test]
fn every_tile_can_have_a_character_of_its_own() {
    let text = |tiles: u32| {
        let keys: Vec<_> = (0..tiles).filter_map(|n| char::from_u32(0x4e00 + n)).collect();
        let grid: String = keys.chunks(128).flat_map(|row| row.iter().chain(&['\n'])).collect();
        let entries = (0..)
            .zip(keys)
            .map(|(n, key)| format!("'{key}' = {{ wall = 'wood', number = {n} }}\n"));
        format!("version = 1\ngrid = '''\n{grid}'''\n[legend]\n{}", entries.collect::<String>())
    };
    let tiles = limits::TILES as u32;
    assert_eq!(level("a.toml", &text(tiles)).tiles().len(), limits::TILES);
    assert_refused("a.toml", &text(tiles + 1), (67, 1), "8193 kinds of cell");
}

#[test]
fn a_fault_in_the_head_or_the_grid_is_shown_at_its_place() {
    for (text, place, cause) in [
        ("grid = '#'", (1, 1), "`version = 2`"),
        ("verison = 1", (1, 1), "did you mean `version`?"),
        ("version = 3\nstairs = 1", (1, 11), "needs a newer gridcast"),
        ("version = '1'", (1, 11), "whole number"),
        ("version = 1", (1, 1), "`grid` is missing"),
        ("version = 1\ngrid = ''", (2, 8), "each side must be"),
        ("version = 1\n[legend]\ngrid = '#'", (3, 1), "move it above"),
        ("version = 1\ngrid = '''\n  ##\n  #?'''", (4, 4), "`?` is not in [legend]"),
        ("version = 1\ngrid = \"\"\"\\\n \\u0023\\n\\\n  #?\"\"\"", (4, 4), "`?`"),
        ("version = 1\ngrid = 'é\t#'\nlegend.'é' = 'wood'", (2, 10), "U+0009"),
        ("version = 1\ngrid = 'N.@'", (2, 11), "second start"),
        ("version = 1\ngrid = '.D.'\nlegend.D.door = 'door'", (2, 10), "which way it faces"),
        ("version = 1\ngrid = 'N'\nstart = { x = 0, y = 0 }", (3, 15), "only once"),
    ] {
        assert_refused("a.toml", text, place, cause);
    }
}

#[test]
fn a_fault_in_a_value_is_shown_at_its_place() {
    // Each is the third line of a level; the fault is at the `^`.
    for (line, cause) in [
        ("name = ^cellar", "quoted"),
        ("name = ^“cellar”", "U+201C"),
        ("^grid = '#'", "duplicate"),
        ("^celing = 'sky'", "did you mean `ceiling`?"),
        ("floor = ^'flagstnoe'", "did you mean `flagstone`?"),
        ("floor = ^'#12345'", "#rrggbb"),
        ("floor = ^'gone.png'", "cannot use `gone.png`"),
        ("floor = ^'a.toml'", "not a PNG"),
        ("floor_grid = '..^.'", "outside `grid`"),
        ("floor_grid = '.^w'", "not in [floor_legend]"),
        ("^floor_legend.w = 'water'", "no `floor_grid`"),
        ("legend.^ab = 'wood'", "one character"),
        ("legend.a = { ^wal = 'wood' }", "did you mean `wall`?"),
        ("legend.a = { wall = 'wood', ^door = 'door' }", "both a wall and a door"),
        ("legend.a = { wall = 'wood', ^jamb = 'wood' }", "needs a `door`"),
        ("legend.a = { pane = 'glass', axis = ^'z' }", "\"x\""),
        ("legend.a = { wall = 'wood', number = ^-1 }", "whole number"),
        ("legend.a.light = { ^colur = '#ffffff' }", "did you mean `colour`?"),
        ("legend.a.light.radius = ^nan", "0.1 to 16, not `nan`"),
        ("things = [^{ x = 1, y = 0 }]", "`texture` is missing"),
        ("things = [{ x = ^2, y = 0, texture = 'urn' }]", "below 2"),
        ("lights = ^{ x = 1, y = 0 }", "a list"),
        ("start.angle = ^inf", "-360 to 360"),
        ("atmosphere.ambient = ^'#ffffff80'", "a colour"),
        ("atmosphere.fog_distance = ^0", "0.5 to 6000"),
        ("textures.a = { from = 'wood', ^frames = 2 }", "only a picture file"),
        ("textures.a = { from = 'a.png', views = ^4 }", "1 or 8"),
        ("textures.a = { from = 'wood', glow = ^2 }", "0 to 1"),
        ("textures = { a = 'wood', b = ^'a' }", "name its source"),
    ] {
        let text = format!("version = 1\ngrid = '..'\n{}", line.replace('^', ""));
        assert_refused("a.toml", &text, (3, line.find('^').unwrap() + 1), cause);
    }
}

#[test]
fn what_may_be_a_mistake_is_a_warning() {
    for (rest, place) in [
        ("'''\n##\n#\n##'''", (4, 2)),
        ("'#.'\nstart = { x = 0.5, y = 0.5 }", (3, 15)),
        ("'.'\nnext = 'b.toml'", (3, 8)),
        ("'.'\nnext = 'gone/a.toml'", (3, 8)),
        ("'.'\nsecret = 'builtin:engien'", (3, 10)),
        ("'.'\ntextures.warden-wlak = 'wisp'", (3, 10)),
    ] {
        let warnings = try_load("a.toml", format!("version = 1\ngrid = {rest}")).unwrap().warnings;
        assert_eq!(warnings.iter().map(|w| w.line_and_column()).collect::<Vec<_>>(), [Some(place)]);
    }
}

#[test]
fn what_is_no_mistake_is_no_warning() {
    for rest in [
        "next = 'a.toml'\nsecret = 'builtin:engine'",
        "textures = { warden-walk = 'wisp', reserve = 'wood' }",
        "floor = 'stair'\ntextures.stair = 'wood'",
    ] {
        assert_eq!(loaded("a.toml", &format!("version = 1\ngrid = '.'\n{rest}")).warnings, []);
    }
}

#[test]
fn a_bad_picture_is_refused_with_its_cause() {
    for (picture, keys, cause) in [
        ("P5 60000 60000 255 ", "", "scale it down to at most 16384"),
        ("P5 16385 1 255 ", "", "it down to at most 16384 pixels on a side"),
        ("P5 1024000 1024 255 ", ", frames = 1000", "and 134217728 in all"),
        ("P5 102400 1024 255 ", ", frames = 100", "use fewer or smaller pictures"),
        ("P5 4 4 255 abc", "", "cannot use `b.pgm`"),
        ("P5 3 1 255 abc", ", frames = 2", "cannot be cut"),
        ("P5 3 1 255 abc", ", glow = 'mask.pgm'", "the glow mask is 1x1"),
    ] {
        let text = format!("version = 1\ngrid = '.'\ntextures.b = {{ from = 'b.pgm'{keys} }}");
        let files = Memory::default().with("in/a.toml", text).with("in/b.pgm", picture);
        let files = files.with("in/mask.pgm", "P5 1 1 255 a");
        let error = load(&files, "in/a.toml".as_ref(), &Options::default()).map(drop).unwrap_err();
        assert!(error.message().contains(cause) && error.line_and_column().is_some(), "{error}");
    }
}
