//! Frames as text, and a level's own text in what the commands write.

use std::fs;

use libtest_mimic::Trial;

use super::TestDir;

pub fn trials() -> Vec<Trial> {
    trials![a_square_wall_is_twice_as_many_characters_across_as_down, a_levels_name_stays_text]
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
