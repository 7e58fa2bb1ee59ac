//! Frames as text, a level's own text in what the commands write, and the flags for text grids.

use std::fs;

use libtest_mimic::Trial;

use super::TestDir;

pub fn trials() -> Vec<Trial> {
    trials![
        a_square_wall_is_twice_as_many_characters_across_as_down,
        a_levels_name_stays_text,
        the_open_cells_and_the_start_can_be_named
    ]
}

fn a_square_wall_is_twice_as_many_characters_across_as_down() {
    // At 90 degrees and a depth of 2.5, a cell is a fifth of the width.
    let printed =
        TestDir::new().run("render cellar.txt --fov 90 --size 100x30 --backend cpu -o -", 0).stdout;
    let rows: Vec<&str> = printed.lines().collect();
    for (y, row) in rows.iter().enumerate() {
        let wall_columns = row.match_indices('2').map(|(x, _)| x);
        let expected = if (10..20).contains(&y) { 40..60 } else { 0..0 };
        assert!(wall_columns.eq(expected), "row {y} of\n{printed}");
    }
    assert_eq!(&rows[0][45..55], "          ");
    assert_eq!(&rows[29][45..55], "..........");
}

fn a_levels_name_stays_text() {
    let dir = TestDir::new();
    dir.write("a.toml", "version = 1\ngrid = '#E.#'\nname = \"</text><a>\\\"&\\u001b[2J\"");
    let name = "</text><a>\"&\u{fffd}[2J";
    assert_eq!(dir.json("info a.toml")["name"], name);
    let table =
        dir.run("bench a.toml --backend cpu --size 8x8 --size 16x16 --frames 1 --plot a.svg", 0);
    assert!(table.stdout.contains(name) && !table.stdout.contains('\u{1b}'));
    let svg = fs::read_to_string(dir.path("a.svg")).unwrap();
    assert!(svg.contains("&lt;/text&gt;&lt;a&gt;&quot;&amp;") && !svg.contains("<a>"));
}

fn the_open_cells_and_the_start_can_be_named() {
    let dir = TestDir::new();
    dir.write("a.csv", "0,0,0,0,0\n0,-2,4,9,0\n0,0,0,0,0");
    let flags = "--open -2,4 --start 9";
    dir.run(&format!("convert a.csv {flags} -o a.toml"), 0);
    for level in [format!("a.csv {flags}"), "a.toml".into()] {
        let report = dir.json(&format!("info {level}"));
        assert_eq!((&report["walls"], &report["start"]["x"]), (&12.into(), &3.5.into()), "{level}");
    }
    dir.assert_fails("play a.csv --start 8", 2, "--start names `8`");
}
