//! What holds for every format.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::testing::{drawing, loaded, try_load};
use super::*;

#[test]
fn a_message_shows_its_place_and_line() {
    let error = try_load("maps/a.txt", "####\n#.x#\n####").unwrap_err().to_string();
    let lines: Vec<_> = error.lines().collect();
    assert!(lines[0].starts_with("maps/a.txt:2:3: `x` is not a cell"), "{error}");
    assert!(error.contains("2 | #.x#\n  |   ^"), "{error}");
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
        assert_eq!((level.name.as_str(), drawing(&level).as_str()), ("Café", "4 2/. 3"));
    }
    assert!(try_load("a.csv", &little[2..]).unwrap_err().cause().contains("not text"));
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
fn every_builtin_level_loads_without_a_warning() {
    let builtin =
        |name| load(&Memory::default(), format!("builtin:{name}").as_ref(), &Options::default());
    for name in builtin_names() {
        let loaded = builtin(name).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!((loaded.format, loaded.warnings, loaded.sources), ("gridcast", vec![], vec![]));
    }
    assert!(builtin("nowhere").map(drop).unwrap_err().cause().contains(builtin_names()[0]));
}

const SEEDS: &[(&str, &str)] = &[
    (
        "a.toml",
        "version = 1\ngrid = \"\"\"\n#D#\n.t.\n\"\"\"\nfloor_grid = ' a'\nfloor_legend.a = '#102030'",
    ),
    ("a.toml", "version = 1\ngrid = '#D#t'\n[legend]\nD.door = '#102030'\nt.light.radius = 2"),
    ("a.map", "type octile\nheight 2\nwidth 3\nmap\n@.T\n..@\n"),
    ("a.txt", "Title\n3 3\n1, 1, 1\n1, N, 0\n1, 1, 2\n"),
    ("a.txt", "  #####\n  # 0 #\n  ###\n"),
    ("a.c", "int a[2][2] = { // x\n{1, 0}, /* y */\n{0, 1}};\nint b[] = {\n1,0,\n0,1};"),
    ("a.py", "a = ['##', \"#.\"] # x\nb = \"\"\"\n##\n#.\"\"\""),
];

const SPLINTERS: &[&str] = &[
    "",
    "\n",
    "\r",
    " ",
    "\t",
    ",",
    ";",
    "|",
    "#",
    ".",
    "-",
    "0",
    "7",
    "99999999999",
    "N",
    "é",
    "\u{a0}",
    "\u{1b}",
    "壁",
    "\"",
    "'",
    "\"\"\"",
    "'''",
    "`",
    "\\",
    "\\n",
    "[",
    "]",
    "{",
    "}",
    "(",
    ")",
    "//",
    "/*",
    "=",
    "nan",
    "r#\"",
];

proptest! {
    #![proptest_config(Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn no_damage_to_a_file_causes_a_panic(
        (name, seed) in prop::sample::select(SEEDS),
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), 0..4usize, prop::sample::select(SPLINTERS)),
            1..6,
        ),
    ) {
        let mut text = seed.to_owned();
        for (at, length, splinter) in edits {
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), splinter);
        }
        let messages = try_load(name, text).map_or_else(|error| vec![error], |ok| ok.warnings);
        for message in messages {
            prop_assert!(!message.to_string().contains(|c: char| c.is_control() && c != '\n'));
        }
    }
}
