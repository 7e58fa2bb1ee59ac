//! What holds for every format.

use super::testing::*;
use super::*;

#[test]
fn a_message_shows_its_place_and_line() {
    let error = try_load("maps/a.txt", "1,1,1\n1,ox,1\n1,1,1").unwrap_err().to_string();
    let lines: Vec<_> = error.lines().collect();
    assert!(lines[0].starts_with("maps/a.txt:2:3: `ox` is not a cell"), "{error}");
    assert!(error.contains("2 | 1,ox,1\n  |   ^"), "{error}");
}

#[test]
fn a_message_is_short_and_safe_to_print() {
    let side = "#".repeat(2000);
    let text = format!("{side}#####{side}\n{side}\u{1b}[2J]{side}");
    let error = try_load("a\u{7}.txt", text).unwrap_err();
    assert_eq!(error.line_and_column(), Some((2, 2001)));
    let message = error.to_string();
    assert!(message.len() < 500 && !message.contains(['\u{1b}', '\u{7}']), "{message}");
}

#[test]
fn a_byte_order_mark_tells_the_encoding() {
    let text = "\u{feff}Café\r\n4,2\r\n0,3\r\n";
    let little: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.into(), little.clone(), big] {
        let level = try_load("a.csv", bytes).unwrap().level;
        assert_eq!((level.name.as_str(), wall_numbers(&level).as_str()), ("Café", "4 2/. 3"));
    }
    assert!(try_load("a.csv", &little[2..]).unwrap_err().message().contains("not text"));
}

#[test]
fn malformed_text_leaves_a_replacement_character() {
    for bytes in [&b"a\xff"[..], b"\xff\xfea\0b", b"\xfe\xff\0a\xd8\0"] {
        let source = super::Source::decode("a.txt".as_ref(), bytes.into()).unwrap();
        assert_eq!(source.text, "a\u{fffd}", "{bytes:?}");
    }
}

#[test]
fn a_level_tells_its_file_and_format() {
    let loaded = loaded("maps/cellar.map", "###\n#.#\n###");
    assert_eq!((loaded.format, loaded.level.name.as_str()), ("text", "cellar"));
    assert_eq!(loaded.sources, [Path::new("maps/cellar.map")]);
    let missing = load(&Memory::default(), "a.txt".as_ref(), &Options::default()).unwrap_err();
    assert!(missing.to_string().starts_with("a.txt: "));
}

#[test]
fn each_builder_of_the_options_sets_its_field() {
    let options =
        Options::default().with_map(3).with_palette("a.pal").with_difficulty(Difficulty::Easy);
    assert_eq!(options.map, Some(3));
    assert_eq!(options.palette, Some(PathBuf::from("a.pal")));
    assert_eq!(options.difficulty, Some(Difficulty::Easy));
    let options = options.with_open("0,2").with_start("9");
    assert_eq!((options.open.as_deref(), options.start.as_deref()), (Some("0,2"), Some("9")));
}

#[test]
fn named_cells_apply_to_grids_and_pictures_and_other_formats_say_that_they_do_not() {
    let with = |name: &str, text: &str, open: &str, start: &str| {
        let options = Options::default().with_open(open).with_start(start);
        load(&Memory::default().with(name, text), name.as_ref(), &options)
    };
    for (name, text, open, start, walls) in [
        ("a.txt", "0001\n0920", "2", "9", "0 0 0 1/0 . . 0"),
        ("a.csv", "5,5,5,5\n5,7,-1,5", "-1", "7", "5 5 5 5/5 . . 5"),
        ("a.txt", "#.P#\n#x #\n####", " ", "x", "1 1 1 1/1 . . 1/1 1 1 1"),
        ("a.txt", "####\n#xoP", "o, P", "x", "1 1 1 1/1 . . ."),
        ("a.map", "type octile\nheight 2\nwidth 3\nmap\n@.T\n@SW", "W,.", "S", "1 . 4/1 . ."),
        ("a.pgm", "P2 3 2 255 254 254 205 0 90 254", "254", "90", ". . 1/1 . ."),
        ("a.ppm", "P3 2 2 255 255 255 255 0 0 0 0 0 0 255 0 0", "#000000", "#FF0000", "1 ./. ."),
    ] {
        let loaded = with(name, text, open, start).unwrap();
        assert_eq!(wall_numbers(&loaded.level), walls, "{text}");
        assert_eq!((loaded.level.start.position.to_array(), loaded.warnings), ([1.5; 2], vec![]));
    }
    for (name, text, open, start, words) in [
        ("a.txt", "#.x#", ".,o", "x", "--open names `o`, but the map has no such cell"),
        ("a.txt", "#.x#", ".", "y", "--start names `y`, but the map has no such cell"),
        ("a.pgm", "P2 1 1 255 0", "0", "#010203", "--start names `#010203`"),
        ("a.txt", "#xx.", ".", "x", "second start"),
        ("a.txt", "#.x#", "floor", "x", "`floor`, but a cell is one character"),
        ("a.toml", "version = 1\ngrid = '#.'", ".", "x", "no effect"),
    ] {
        let error = with(name, text, open, start).map_or_else(|it| it, |it| it.warnings[0].clone());
        assert!(error.message().contains(words), "{error}");
    }
}

#[test]
fn every_builtin_level_loads_without_a_warning() {
    let builtin =
        |name| load(&Memory::default(), format!("builtin:{name}").as_ref(), &Options::default());
    for name in builtin_names() {
        let loaded = builtin(name).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!((loaded.format, loaded.warnings, loaded.sources), ("gridcast", vec![], vec![]));
    }
    assert!(builtin("nowhere").map(drop).unwrap_err().message().contains(builtin_names()[0]));
}

/// A level with its textures in place of their numbers, which a conversion may change.
fn content(level: &Level) -> impl PartialEq + std::fmt::Debug {
    let texture = |id| crc32fast::hash(format!("{:?}", level.atlas[id]).as_bytes());
    let textures: Vec<u32> = level.atlas.iter().map(|(id, _)| texture(id)).collect();
    let checksum = |id: crate::world::TextureId| textures[id.0 as usize];
    let has_heights = level.has_heights();
    let tiles = level.cells().map(|(_, it)| {
        let textures = (it.faces.map(checksum), checksum(it.floor), it.ceiling.map(checksum));
        let heights = [it.floor_height, it.ceiling_height, it.roof_height, it.wall_height];
        let slabs = it.slabs.iter().map(|slab| {
            (slab.bottom, slab.top, [slab.texture, slab.floor, slab.ceiling].map(checksum))
        });
        // Version 2 gives every tile a riser, which a flat level never shows.
        let riser = it.riser.filter(|_| has_heights);
        let solids = (riser.map(checksum), it.roof.map(checksum), Vec::from_iter(slabs));
        (it.shape, it.number, textures, heights, it.base_height, it.lift_height, solids)
    });
    let sprites = level.sprites.iter().map(|it| {
        let place = (it.position, it.z, it.lift);
        (place, checksum(it.texture), it.scale, it.angle_deg, it.solid, it.entity)
    });
    let atmosphere = level.atmosphere;
    let gameplay = &level.gameplay;
    let art = gameplay.art.iter().map(|(name, &id)| (name.clone(), checksum(id)));
    (
        (Vec::from_iter(tiles), Vec::from_iter(sprites), Vec::from_iter(art), level.lights.clone()),
        (atmosphere.with_sky(None), atmosphere.sky.map(checksum)),
        (level.name.clone(), level.start, gameplay.specials.clone()),
    )
}

#[test]
fn a_written_level_reads_back_whole() {
    let layer = r#"<layer name="walls" width="3" height="2"><data encoding="csv">1,0,2,0,0,1</data></layer>"#;
    let with_heights = Memory::default()
        .with("a.toml", include_str!("../../tests/fixtures/version-2.toml"))
        .with("heights.png", include_bytes!("../../tests/fixtures/heights.png"));
    for (files, path) in [
        (wolf_game(), "game"),
        (cub_project().with("it's \"a\".cub", CUB_SCENE), "it's \"a\".cub"),
        (Memory::default().with("a.tmx", tiled_map(layer)).with("a.pgm", TILES), "a.tmx"),
        (Memory::default().with("a.ppm", "P3 2 1 9 9 0 0 0 0 0"), "a.ppm"),
        (Memory::default(), "builtin:showcase"),
        (Memory::default(), "builtin:heights"),
        (with_heights, "a.toml"),
    ] {
        let level = load(&files, path.as_ref(), &Options::default()).unwrap().level;
        let Written { text, pictures } = write(&level, "art");
        let files = pictures.into_iter().fold(Memory::default(), |all, it| all.with(it.0, it.1));
        let copy = load(&files.with("b.toml", &*text), "b.toml".as_ref(), &Options::default());
        let copy = copy.unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert!(content(&copy.level) == content(&level), "{path}:\n{text}");
    }
}

#[test]
fn a_level_is_written_in_the_oldest_version_that_holds_it() {
    for (rest, version) in [
        ("wall_height = 1", 1),
        ("wall_height = 2", 2),
        ("start.z = 1", 2),
        ("legend.'#' = { wall = 'wood', roof = 'slate' }", 2),
        ("legend.E = { thing = 'urn', z = 1 }", 2),
    ] {
        let level = level("a.toml", &format!("version = 2\ngrid = '#E'\n{rest}"));
        let text = write(&level, "art").text;
        assert!(text.starts_with(&format!("version = {version}\n")), "{rest}");
        assert_eq!(loaded("b.toml", &text).level.start, level.start);
    }
}

#[test]
fn a_file_of_too_many_small_things_is_refused_before_it_is_parsed() {
    let toml = format!("version = 1\nthings = [{}]", "0,".repeat(crate::limits::TOML_TOKENS / 2));
    let tmx = tiled_map(&"<a/>".repeat(crate::limits::XML_ELEMENTS));
    for (name, text) in [("a.toml", toml), ("a.tmx", tmx)] {
        assert!(try_load(name, text).unwrap_err().message().ends_with("which is the limit"));
    }
}
