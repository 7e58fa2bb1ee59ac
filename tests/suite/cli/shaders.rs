//! The loop of editing a shader and comparing it.

use std::fs;

use libtest_mimic::Trial;
use serde_json::Value;

use super::TestDir;
use crate::parity::needs_adapter;
use crate::pictures::open;

const SMALL: &str = "cellar.txt --size 64x36 --filter mip --lighting baked --shading textured \
                     --view 3d --kernel strips";

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![a_syntax_error_names_its_file_and_line];
    trials.extend(trials![needs needs_adapter;
        a_wrong_pixel_is_named_pictured_and_repeatable,
        a_wrong_ray_is_named_by_its_column,
        a_wrong_depth_in_a_batch_is_found,
    ]);
    trials
}

fn a_syntax_error_names_its_file_and_line() {
    let dir = TestDir::new();
    dir.copy_shaders("wgsl");
    let text = fs::read_to_string(dir.path("wgsl/fog.wgsl")).unwrap();
    dir.write("wgsl/fog.wgsl", &format!("{text}fn unfinished() {{ let a = ; }}\n"));
    let place = format!("fog.wgsl:{}:", text.lines().count() + 1);
    for command in ["compare", "render -o out.png", "cast", "bench", "play"] {
        dir.assert_fails(&format!("{command} cellar.txt --shaders wgsl"), 2, &place);
    }
    dir.assert_fails("compare cellar.txt --shaders absent", 2, "absent");
}

fn line_with<'a>(text: &'a str, start: &str) -> &'a str {
    let found = text.lines().find_map(|line| line.trim().strip_prefix(start));
    found.unwrap_or_else(|| panic!("no `{start}` in:\n{text}"))
}

fn a_wrong_pixel_is_named_pictured_and_repeatable() {
    let dir = TestDir::new();
    dir.copy_shaders("my shaders");
    // Far walls come out a little too dark, which no ray's hit shows.
    let wrong = "fn fog_at(depth_q16: u32, shade_q8: u32) -> u32 {
        return right_fog_at(depth_q16, shade_q8 - select(0u, 8u, depth_q16 > 0x20000));
    }
    fn right_fog_at(";
    dir.edit("my shaders/fog.wgsl", "fn fog_at(", wrong);
    let first =
        dir.run(&format!("compare {SMALL} --frames 20 --shaders 'my shaders' -o found --json"), 1);
    let report: Value = serde_json::from_str(&first.stdout).unwrap();
    assert!(
        report["differing_pixels"].as_u64() > Some(0) && report["differing_columns"] == 0,
        "{report}"
    );

    let pictures = |folder: &str| {
        ["reference", "gpu", "difference"]
            .map(|it| open(&dir.path(&format!("{folder}/compare-{it}.png"))))
    };
    let [expected, actual, difference] = pictures("found");
    let differs = |x, y| expected[(x, y)] != actual[(x, y)];
    assert!(difference.enumerate_pixels().all(|(x, y, mark)| (mark.0 != [0; 3]) == differs(x, y)));
    let (x, y, _) = expected.enumerate_pixels().find(|&(x, y, _)| differs(x, y)).unwrap();
    let named = line_with(&first.stderr, "first pixel: ");
    assert!(named.starts_with(&format!("column {x}, row {y},")), "{named}");

    let command = line_with(&first.stderr, "repeat it with: gridcast ");
    assert!(command.contains("--lighting baked"), "{command}");
    assert_eq!(line_with(&dir.run(command, 1).stderr, "first pixel: "), named);
    assert!(pictures(".") == pictures("found"));

    // With the mistake undone, the same command passes.
    dir.edit("my shaders/fog.wgsl", wrong, "fn fog_at(");
    dir.run(command, 0);
}

fn a_wrong_ray_is_named_by_its_column() {
    let dir = TestDir::new();
    dir.copy_shaders("wgsl");
    let wrong = "fn column_ray(column: u32) -> Ray {
        return right_column_ray(select(column, 0u, column == 41));
    }
    fn right_column_ray(";
    dir.edit("wgsl/cast.wgsl", "fn column_ray(", wrong);
    let output = dir.run(&format!("compare {SMALL} --angle 10 --shaders wgsl"), 1);
    assert_eq!(line_with(&output.stderr, "first column whose ray ended differently: "), "41");
    assert!(line_with(&output.stderr, "first pixel: ").starts_with("column 41,"));
    assert!(output.stdout.contains(" 1 differing columns"), "{}", output.stdout);
}

fn a_wrong_depth_in_a_batch_is_found() {
    let dir = TestDir::new();
    dir.copy_shaders("wgsl");
    dir.edit("wgsl/batch.wgsl", "pixel] = depth_q16;", "pixel] = depth_q16 + u32(pixel == 70);");
    let output = dir.run(&format!("compare {SMALL} --batch --angle 10 --shaders wgsl"), 1);
    assert!(output.stdout.contains(" 1 differing pixels"), "{}", output.stdout);
    assert!(line_with(&output.stderr, "repeat it with: ").contains(" --batch "));
}
