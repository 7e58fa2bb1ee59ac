use crate::formats::testing::{assert_refused, level, loaded, try_load, wall_numbers};
use crate::formats::{Memory, Options, load};

/// Asserts that each text gives that drawing and no warning, and names all that do not.
#[track_caller]
fn assert_all_read_as(expected: &str, texts: &[&str]) {
    let faults = texts.iter().filter_map(|text| {
        let fault = match try_load("a.txt", *text) {
            Ok(loaded) if wall_numbers(&loaded.level) != expected => wall_numbers(&loaded.level),
            Ok(loaded) => loaded.warnings.first()?.to_string(),
            Err(error) => error.to_string(),
        };
        Some(format!("{text:?}\n{fault}\n"))
    });
    let faults: String = faults.collect();
    assert!(faults.is_empty(), "{faults}");
}

const ROOM: &str = "1 1 1 1/1 . . 2/1 1 1 1";

#[test]
fn bare_numbers() {
    assert_all_read_as(
        ROOM,
        &[
            "1,1,1,1\n1,0,0,2\n1,1,1,1",
            "1; 1; 1; 1;\r\n1; 0; 0; 2;\r\n1; 1; 1; 1;\r\n",
            "\n\n1\t1\t1\t1\r1\t0\t0\t2\r1\t1\t1\t1\r\r",
            "  1  1 1 1 \n  1  0 0 2\n  1\u{a0} 1 1 1",
            "1,1,1,1\r\r\n1,0,0,2\r\r\n1,1,1,1\r\r\n",
            "1,1,1,1\n\n1,0,0,2\n\n1,1,1,1\n",
            "1 1 1 1 # the top\n// the middle\n1 0 0 2 // here\n1 1 1 1",
            "1.0e+00 1.0e+00 1.0e+00 1.0e+00\n1.0e+00 0.0e+00 0.0e+00 2.0e+00\n1.0e+00 1.0e+00 1.0e+00 1.0e+00",
            "# A room\n\nIt's small (for now).\n\n```text\n1 1 1 1\n1 0 0 2\n1 1 1 1\n```\nThe end.",
            "| a | b | c | d |\n|---|---|---|---|\n| 1 | 1 | 1 | 1 |\n| 1 | 0 | 0 | 2 |\n| 1 | 1 | 1 | 1 |",
        ],
    );
}

#[test]
fn spreadsheets() {
    assert_all_read_as(
        ROOM,
        &[
            "\"1\",\"1\",\"1\",\"1\"\n\"1\",\"0\",\"0\",\"2\"\n\"1\",\"1\",\"1\",\"1\"",
            "sep=;\nMy room;;;\n;;;\n1;1;1;1\n1;0;0;2\n1;1;1;1\n;;;\n",
            ",,,,,\n,1,1,1,1,\n,1,0,0,2,\n,1,1,1,1,",
            "1,1,1,1\n1,,,2\n1,1,1,1",
            "1\t1\t1\t1\n1\t\t\t2\n1\t1\t1\t1",
            "1,1,1,1\n,,,\n1,0,0,2\n1,1,1,1",
            "\"1\",\" 1\",\" 1\",\" 1\"\n\"1\",\" 0\",\" 0\",\" 2\"\n\"1\",\" 1\",\" 1\",\" 1\"",
            "１,１,１,１\n１,０,０,２\n１,１,１,１",
            "A,B,C,D\n1,1,1,1\n1,0,0,2\n1,1,1,1",
            "4,3,,\n1,1,1,1\n1,0,0,2\n1,1,1,1",
            "#,#,#,#\n#,.,.,2\n#,#,#,#",
        ],
    );
}

#[test]
fn source_code() {
    assert_all_read_as(
        ROOM,
        &[
            "#define mapWidth 4\n#define mapHeight 3\n\nint worldMap[mapWidth][mapHeight]=\n{\n  {1,1,1,1},\n  \
         {1,0,0,2},\n  {1,1,1,1}\n};\n\nint main(int argc, char *argv[]) {\n  screen(640, 480, 0, \"Rays\");\n  \
         if (worldMap[1][2] == 0) { draw(1, 2); draw(3, 4); }\n}",
            "int map[3][4] = {{1,1,1,1}, /* {9,9}, */ {1,0,0,2}, {1,1,1,1,},};",
            "int map[] = // it's flat\n{\n 1,1,1,1,\n\n 1,0,0,2, // 5,5\n 1,1,1,1,\n};",
            "uint8_t map[4*3] = {0x01,0x01,0x01,0x01,\n0x01,0x00,0x00,0x02,\n0x01,0x01,0x01,0x01};",
            "##########\n# My game\n##########\nMAP = [  # rows\n    [1, 1, 1, 1],  # 0\n    # [7, 7, 7, 7],\n    [1, 0, 0, 2],\n    [1, 1, 1, 1],\n]",
            "MAP = ((1, 1, 1, 1), (1, 0, 0, 2), (1, 1, 1, 1))",
            "[[1. 1. 1. 1.]\n [1. 0. 0. 2.]\n [1. 1. 1. 1.]]",
            "array([[1, 1, 1,\n        1],\n       [1, 0, 0,\n        2],\n       [1, 1, 1,\n        1]], dtype=uint8)",
            "[1, 1, 1, 1]\n[1, 0, 0, 2]\n[1, 1, 1, 1]",
            "#[rustfmt::skip]\nconst MAP: [[u8; 4]; 3] = [[1u8, 1, 1, 1], [1, 0, 0, 2], [1, 1, 1, 1]];",
            "let map = vec![\n    vec![1, 1, 1, 1],\n    vec![1, 0, 0, 2],\n    vec![1, 1, 1, 1],\n];",
            "{\"name\": \"a\", \"start\": [1, 1], \"map\": [[1,\n1,\n1,\n1],\n[1,\n0,\n0,\n2],\n[1,\n1,\n1,\n1]]}",
            "const map = [['#','#','#','#'], ['#',' ',' ','2'], ['#','#','#','#']];",
        ],
    );
}

#[test]
fn characters() {
    assert_all_read_as(
        ROOM,
        &[
            "1111\n1002\n1111",
            "1111\n1  2\n1111",
            "####  \n#..2\n#### \n",
            "\t####\n\t#--2\n\t####",
            "# # # #\n# . . 2\n# # # #",
            "Room\n----\n####\n#N.2\n####",
            "\"####\"\n\"#  2\"\n\"####\"",
            "const map = ['####', '#..2', '####'];",
            "const MAP: &[&'static str] = &[\n    \"####\", // top\n    \"#..2\",\n    \"####\",\n];",
            "const char map[] = \"1111\"\\\n  \"1  2\"\\\n  \"1111\";",
            "wstring map;\nmap += L\"####\";\nmap += L\"#..2\";\nmap += L\"####\";",
            "map = \"####\\n#..2\\n####\\n\"",
            "MAP = dedent(\"\"\"\\\n    ####\n    #..2\n    ####\"\"\")",
            "const map = `####\n#..2\n####`;",
            "const MAP: &str = \"\\\n####\\n\\\n#..2\\n\\\n####\";",
            "const MAP: &str = r#\"\n####\n#..2\n####\n\"#;",
        ],
    );
}

#[test]
fn odd_shapes() {
    for (text, expected) in [
        ("0000\n1  0\n0220", "0 0 0 0/1 . . 0/0 2 2 0"),
        ("11111\n1 0 1\n11111", "1 1 1 1 1/1 . 0 . 1/1 1 1 1 1"),
        ("  111\n11101\n11111", ". . 1 1 1/1 1 1 . 1/1 1 1 1 1"),
        ("####\n#  #\n# #", "1 1 1 1/1 . . 1/1 . 1 ."),
        ("11 11\n00 12", "11 11/. 12"),
        ("#   #\n#   #", "1 . . . 1/1 . . . 1"),
        ("1,0,300", "1 . 300"),
        ("[[1, 0, 1]]", "1 . 1"),
        ("[[1], [0], [2]]", "1/./2"),
        ("1\n0\n2", "1/./2"),
        ("1 1\n1 0", "1 1/1 ."),
        ("2x3\n2 2\n1 1\n1 0", "2 2/1 1/1 ."),
        ("111\n\n101\n\n111", "1 1 1/1 . 1/1 1 1"),
        ("map = [[1, 0], [0, 1]]\ncolours = ['#ff0000', '#00ff00']", "1 ./. 1"),
        ("11\n10", "1 1/1 ."),
        ("0", "."),
        ("#####\n #\n\n#####", "1 1 1 1 1/. 1 . . ./. . . . ./1 1 1 1 1"),
        ("- - -\n\n- 2 -\n\n- - -", ". . ./. 2 ./. . ."),
        ("10 @\n0 12", "10 ./. 12"),
        ("E.", ". ."),
        ("111 1\n1    1\n111111", "1 1 1 . 1 ./1 . . . . 1/1 1 1 1 1 1"),
        ("# # # #\n#     #\n# # # #", "1 1 1 1/1 . . 1/1 1 1 1"),
    ] {
        assert_all_read_as(expected, &[text]);
    }
}

#[test]
fn a_letter_is_the_start() {
    for (letter, angle_deg) in [('E', 0.0), ('S', 90.0), ('W', 180.0), ('N', 270.0), ('@', 0.0)] {
        for text in
            [format!("####\n#{letter}.#\n####"), format!("1 1 1 1\n1 {letter} 0 1\n1 1 1 1")]
        {
            let start = level("a.txt", &text).start;
            assert_eq!((start.position.to_array(), start.angle_deg), ([1.5, 1.5], angle_deg));
        }
    }
}

#[test]
fn a_caption_gives_a_name_and_a_size() {
    let grids = [
        "1 1 1 1\n1 0 0 2\n1 1 1 1",
        "1111\n1002\n1111",
        "1111\n1  2\n1111",
        "####\n#..2\n####",
        "[[1,1,1,1],\n[1,0,0,2],\n[1,1,1,1]]",
    ];
    for grid in grids {
        for (caption, name, warnings) in [
            ("The cellar", "The cellar", 0),
            ("# Level 1\n", "Level 1", 0),
            ("Maze (level #2)", "Maze (level #2)", 0),
            ("4 3", "a", 0),
            ("3,4\n", "a", 0),
            ("4\n3", "a", 0),
            ("Cellar\n4x3", "Cellar", 0),
            ("width 4\nheight 3", "a", 0),
            ("5 9", "a", 1),
            ("size: 5 x 9", "a", 1),
        ] {
            let loaded = loaded("a.txt", &format!("{caption}\n{grid}"));
            let found = (wall_numbers(&loaded.level), loaded.level.name, loaded.warnings.len());
            assert_eq!(found, (ROOM.into(), name.into(), warnings), "{caption}\n{grid}");
        }
    }
}

#[test]
fn what_may_be_a_mistake_is_a_warning() {
    for (text, place, cause) in [
        ("9 9\n1,1,1\n1,0,1", (1, 1), "given as 9x9, but the grid is 3x2"),
        ("int m[3][3] = {{1,1},{1,0}};", (1, 6), "given as 3x3"),
        ("####\n#.#\n####", (2, 4), "has 3 cells"),
        ("111 111\n101 101\n1111111", (2, 2), "`0` is read as floor"),
        ("0,1,2,3\n1,1,1,1", (1, 1), "numbers the columns"),
        ("Cellar\nspawn 1 1\n\n111\n101\n111", (2, 1), "start is passed over"),
        ("{\"map\": [[1,1],[1,0]],\n \"player\": {}}", (2, 2), "start is passed over"),
        ("5 3\n1 1\n11111\n10001\n11111", (2, 1), "numbers are passed over"),
        ("00000\n01110\n01010\n01110\n00000", (1, 1), "surrounds the map"),
        ("#####\n#...#\n#####\n\n1,1\n3,1", (1, 1), "grid 0 is taken for the map"),
    ] {
        let warnings = loaded("a.txt", text).warnings;
        assert_eq!(warnings.len(), 1, "{text}");
        assert_eq!(warnings[0].line_and_column(), Some(place), "{text}");
        assert!(warnings[0].message().contains(cause), "{}", warnings[0]);
    }
}

#[test]
fn one_of_several_grids_is_chosen() {
    for text in [
        "One\n1,1\n1,0\n\nTwo\n2,2\n0,2",
        "a = [\n[1,1],\n[1,0]]\n\nb = [\n[2,2],\n[0,2]]",
        "maps = [\n[[1,1],\n[1,0]],\n\n\n[[2,2],\n[0,2]]]",
        "\n##\n#.\n\nb = [\n'22',\n'.2']",
    ] {
        let error = try_load("a", text).unwrap_err();
        let listed = ["2x2, line 2), 1 (", "2x2, line 6)"];
        assert!(listed.iter().all(|it| error.message().contains(it)), "{text}\n{error}");
        let files = Memory::default().with("a", text);
        let map =
            |map| load(&files, "a".as_ref(), &Options { map: Some(map), ..Options::default() });
        assert_eq!(wall_numbers(&map(0).unwrap().level), "1 1/1 .");
        assert_eq!(wall_numbers(&map(1).unwrap().level), "2 2/. 2");
        assert!(map(2).unwrap_err().message().contains("no map 2"));
    }
}

#[test]
fn a_whole_program_gives_its_one_map() {
    let rows = "[1,1,1,1],\n[1,0,0,2],\n[1,1,1,1]";
    let in_braces = rows.replace('[', "{").replace(']', "}");
    let cells = "1,1,1,1,1,0,0,2,1,1,1,1";
    assert_all_read_as(
        ROOM,
        &[
            &format!(
                "int a[3][4] = {{{in_braces}}};\nvoid f() {{\n if (b) {{\n  for (;;) {{\n  }}\n }}\n}}"
            ),
            &format!("half = int(9 // 2)\na = [{rows}]\nrow = a[half // 2]  # 1) not (this"),
            &format!("half = max(1,\n 9 // 2)\na = [ # 1) rows\n{rows}]"),
            &format!("function f(t) return g(#t) end\na = {{{in_braces}}}"),
            &format!("open = /[({{]/\nf(a)\na = [{rows}]"),
            &format!("key_map = {{\n0x00: 0x00,\n0x01: 0x00,\n0x02: 0x00,\n}}\na = [{rows}]"),
            &format!("inks = [(255, 0, 0), (0, 255, 0), (0, 0, 255)]\na = [{rows}]"),
            &format!("inks = ['#ff0000', '#00ff00', '#0000ff']\na = [{rows}]"),
            &format!("steps = [[0,1],[1,0],[0,-1],[-1,0]]\nsay('a', 'b')\na = [{rows}]"),
            &format!("const a = {{\n x: 2,\n width: 640,\n rows: [{rows}],\n test: /[(]/ }}"),
            &format!("local a = {{ -- 1) the room's rows\n{in_braces} }}\nprint(#a)"),
            &format!("vertex(0, 0, 1);\nvertex(0, 1, 1);\nvertex(1, 1, 0);\na = [{rows}]"),
            &format!(
                "int ink[] = {{\n{}}};\nint a[][4] = {{{in_braces}}};",
                "9,99,199,\n".repeat(9000)
            ),
            &format!("{{\"width\": 4, \"height\": 3, \"data\": [{cells}]}}"),
            "const COLS: usize = 4;\nconst ROWS: usize = 3;\nlet a = [1,1,1,1,1,0,\n0,2,1,1,1,1];",
            "val a = arrayOf(intArrayOf(1,1,1,1),\nintArrayOf(1,0,0,2),\nintArrayOf(1,1,1,1))",
            "a[0] = \"####\";\na[1] = \"#..2\";\na[2] = \"####\";",
            "{\n\"a\": [\n\"1111\",\n\"1002\",\n\"1111\"\n],\n\"b\": [\n1,\n1\n]\n}",
        ],
    );
    let colours = "int inks[][3] = {{255,0,0}, {0,255,0}, {0,0,255}};\nvoid f() {\n}";
    let own_format = format!("{}\n3,1\n2,2", "9A3C5D1F7B\nC2E8B64A0D\n".repeat(9));
    assert_refused("a.txt", &own_format, (1, 1), "own format");
    assert_refused("a.c", colours, (1, 1), "no grid");
}

#[test]
fn the_grid_that_is_named_for_the_walls_is_taken_and_the_others_are_listed() {
    let (room, other) = ("[[1,1,1,1],[1,0,0,2],[1,1,1,1]]", "[[3,3,3],[3,0,3],[3,3,3]]");
    for (text, name) in [
        (format!("sprite = {other}\nworldMap = {room}"), "worldMap"),
        (format!("wall_texture = {other}\nconst MAP: [[u8; 4]; 3] = {room};"), "MAP"),
        (format!("{{\"map\": {other}, \"walls\": {room}}}"), "walls"),
        (format!("mapF = [[1,0,1,0,1],[0,1,0,1,0],[1,0,1,0,1]]\nmapW = {room}"), "mapW"),
        ("[ROOF]\n333\n303\n333\n\n[WALLS]\n1111\n1002\n1111".into(), "WALLS"),
    ] {
        let loaded = loaded("a", &text);
        assert_eq!((wall_numbers(&loaded.level), &*loaded.maps[1].1), (ROOM.into(), name));
        let [warning] = &loaded.warnings[..] else { panic!("{text}\n{:?}", loaded.warnings) };
        assert!(warning.message().contains(&format!("1 (`{name}`, 4x3, line")), "{warning}");
    }
    let listing = "0 (`map1`, 3x3, line 1), 1 (`map2`, 4x3, line 2)";
    assert_refused("a", &format!("map1 = {other}\nmap2 = {room}"), (2, 10), listing);
}

#[test]
fn a_maps_own_symbols_are_guessed_and_the_guess_is_told() {
    let room = "1 1 1 1/1 . . 1/1 1 1 1";
    for (text, expected, legend) in [
        ("a = ['WWWW', 'W..W', 'WWWW']", room, "walls: `W`; open: `.`"),
        ("xxxx\nx  x\nxxxx", room, "walls: `x`; open: the space"),
        ("****\n*00*\n****", room, "walls: `*`; open: `0`"),
        ("████\n█  █\n████", room, "walls: `█`; open: the space"),
        ("XXXX\nXooX\nXXXX", room, "walls: `X`; open: `o`"),
        ("X X X X\nX _ _ X\nX X X X", room, "walls: `X`; open: `_`"),
        ("+--+\n|  |\n+--+", room, "walls: `+`, `-`, `|`; open: the space"),
        ("----\n|..|\n----", room, "walls: `-`, `|`; open: `.`"),
        ("┌──┐\n│  │\n└──┘", room, "walls: `┌`, `─`, `┐`, `│`, `└`, `┘`; open: the space"),
        ("a = [[1,1,1,1],[1,_,_,1],[1,1,1,1]]", room, "walls: `1`; open: `_`"),
        ("####\n#k.#\n####", room, "walls: `#`; open: `k`, `.`"),
        ("####\n#SE#\n####", room, "walls: `#`; open: `E`; start: `S`"),
        ("####\nA..#\n####", "1 1 1 1/2 . . 1/1 1 1 1", "walls: `#`, `A`; open: `.`"),
        ("G111\n1001\n1111", "2 1 1 1/1 . . 1/1 1 1 1", "walls: `G`, `1`; open: `0`"),
        ("#####\n#key#\n#####", "1 1 1 1 1/1 . . . 1/1 1 1 1 1", "walls: `#`; open: `k`, `e`, `y`"),
        ("#%##\n#..#\n####", "1 2 1 1/1 . . 1/1 1 1 1", "walls: `#`, `%`; open: `.`"),
        ("0,0,0,0\n0,-1,-1,7\n0,0,0,0", "0 0 0 0/0 . . 7/0 0 0 0", "walls: `0`, `7`; open: `-1`"),
        ("−1 -1 -1 -1\n-1 0 0 -1\n-1 -1 -1 -1", room, "walls: `-1`; open: `0`"),
    ] {
        let loaded = loaded("a", text);
        assert_eq!(wall_numbers(&loaded.level), expected, "{text}");
        let [warning] = &loaded.warnings[..] else { panic!("{text}\n{:?}", loaded.warnings) };
        assert!(warning.message().contains(&format!("({legend})")), "{warning}");
    }
    let column = loaded("a", &"1\n0\n".repeat(20)).warnings;
    assert!(column[0].message().contains("may be no map"), "{}", column[0]);
    assert!(loaded("a", "121\n111").warnings[0].message().starts_with("no cell is open"));
}

#[test]
fn a_fault_is_shown_at_its_place() {
    for (text, place, cause) in [
        ("", (1, 1), "no grid"),
        ("\nDear reader", (2, 1), "no grid"),
        ("1,1,1\n1,0\n1,1,1", (2, 1), "2 cells, but others have 3"),
        ("1 1 1 1\n1 0 1\n1 1 1 1", (2, 1), "3 cells, but others have 4"),
        ("#VALUE!,1,1\n1,0,1\n1,1,1", (1, 1), "`#VALUE!`"),
        ("1,1,1\n1,door,1", (2, 3), "`door`"),
        ("1 1 1\n1 0.5 1", (2, 3), "`0.5`"),
        ("1,1,1\n1,0 0,1", (2, 3), "separator is missing"),
        ("1,1,1,1\n1,,0,1", (2, 3), "blank"),
        ("1,1,1\n1,0,1\n\n1,0,1\n1,1,1", (4, 1), "2 grids"),
        ("2 2\n1 1\n1 0", (1, 1), "size or its first row"),
        ("m = [\n[1,1],\n[1,0],", (1, 5), "never closed"),
        ("m = [[1,1],\n[1,0],\n[1,", (3, 1), "in full"),
        ("m = [1,1,1,1,0,1,1,1,1]", (1, 6), "where its rows end"),
        ("m = [[1]*3,\n[1,0,1],\n[1,1,1]]", (1, 6), "in full"),
        ("m = [[1,1,1],\n[1,0,1],\nrow]", (3, 1), "in full"),
        ("[[1 1 ... 1 1]\n [1 0 ... 0 1]]", (1, 7), "shortened"),
    ] {
        assert_refused("a.txt", text, place, cause);
    }
}

#[test]
fn limits_hold() {
    assert_eq!(level("a.txt", &"#".repeat(4096)).size().x, 4096);
    assert_eq!(level("a.txt", &"#\n".repeat(4096)).size().y, 4096);
    assert_refused("a.txt", &"#".repeat(4097), (1, 1), "4097x1");
    assert_refused("a.txt", &"#\n".repeat(100_000), (4097, 1), "too many rows");
    assert_refused("a.txt", &"[".repeat(100_000), (1, 65), "too deeply");
    let numbers: String = (1000..1513).map(|number| format!("{number},")).collect();
    assert_refused("a.txt", &numbers, (1, 512 * 5 + 1), "513 different wall numbers");
}

#[test]
fn numbers_that_may_mark_a_start_and_a_goal_get_a_warning() {
    let maze = |row| format!("3,3,3,3,3,3,3\n3,0,0,0,0,0,3\n{row}\n3,0,0,0,0,0,3\n3,3,3,3,3,3,3");
    let warnings = loaded("a.csv", &maze("3,1,0,0,0,2,3")).warnings;
    assert_eq!(Vec::from_iter(warnings.iter().map(|it| it.line_and_column())), [Some((3, 3))]);
    assert_eq!(loaded("a.csv", &maze("3,0,0,2,0,0,3")).warnings, []);
}

#[test]
fn what_released_saves_name_is_read_as_it_was() {
    let open = |text: &str, options| {
        load(&Memory::default().with("a.py", text), "a.py".as_ref(), &options).unwrap().level
    };
    let spaced = "# # # #\n#     #\n# # # #";
    let first = Options { edition: crate::formats::edition::Edition::First, ..Options::default() };
    assert_eq!([open(spaced, first).size().x, open(spaced, Options::default()).size().x], [7, 4]);

    let program = "tints = [[255, 0, 0],\n[0, 255, 0]]\nm = [[1,1,1,1],\n[1,0,0,2],\n[1,1,1,1]]";
    assert_eq!(wall_numbers(&open(program, Options::default().with_map(1))), ROOM);
}
