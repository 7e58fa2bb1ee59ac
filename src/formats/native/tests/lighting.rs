//! The keys for the sun, sky light, occlusion, flicker, mirrors and horizons.

use crate::formats::testing::{assert_refused, level};
use crate::formats::{builtin_texture, write};
use crate::world::{Level, Sun, Texture};

/// A line for each key, with a `^` before that key.
const LINES: [&str; 8] = [
    "atmosphere.^sun = { angle = -30, elevation = 20, colour = '#ffe0c0', intensity = 1.5 }",
    "atmosphere.^sky_light = '#102030'",
    "atmosphere.^occlusion = 0.25",
    "lights = [{ x = 0, y = 0, ^flicker = 0.5 }]",
    "legend.E.light.^flicker = 1",
    "textures.f = { from = 'wood', ^reflect = 0.3 }",
    "textures.f = { from = '#000080', ^ripple = 1 }",
    "textures.f = { from = 'wood', ^horizon = 0.5 }",
];

/// A level whose third line is `line`, and whose floor is the texture `f`.
fn text(version: u32, line: &str) -> String {
    let floor = if line.starts_with("textures.f") { "" } else { "textures.f = 'wood'" };
    format!("version = {version}\ngrid = 'E'\n{}\nfloor = 'f'\n{floor}", line.replace('^', ""))
}

fn read(line: &str) -> Level {
    level("a.toml", &text(2, line))
}

fn floor(level: &Level) -> &Texture {
    &level.atlas[level.cells().next().unwrap().1.floor]
}

#[track_caller]
fn assert_refused_at_mark(version: u32, line: &str, cause: &str) {
    assert_refused("a.toml", &text(version, line), (3, line.find('^').unwrap() + 1), cause);
}

#[test]
fn each_key_is_read() {
    let [sun, sky_light, occlusion, listed, in_legend, reflect, ripple, horizon] = LINES.map(read);
    let expected = Sun::new(-30.0, 20.0).with_colour([255, 224, 192]).with_intensity(1.5);
    assert_eq!(sun.atmosphere.sun, Some(expected));
    let plain_sun = read("atmosphere.sun = { angle = 90, elevation = 45 }");
    assert_eq!(plain_sun.atmosphere.sun, Some(Sun::new(90.0, 45.0)));
    assert_eq!(sky_light.atmosphere.sky_light, Some([16, 32, 48]));
    assert_eq!(occlusion.atmosphere.occlusion, 0.25);
    assert_eq!([listed.lights[0].flicker, in_legend.lights[0].flicker], [0.5, 1.0]);
    let wood = || builtin_texture("wood").unwrap();
    assert!(*floor(&reflect) == wood().with_reflect(0.3));
    assert_eq!(floor(&ripple).ripple(), 1.0);
    assert!(*floor(&horizon) == wood().with_horizon(0.5));
}

#[test]
fn a_built_in_texture_keeps_the_traits_that_are_not_given() {
    for name in ["water", "sky"] {
        let level = read(&format!("textures.f = {{ from = '{name}', ripple = 0.125 }}"));
        assert!(*floor(&level) == builtin_texture(name).unwrap().with_ripple(0.125), "{name}");
    }
}

#[test]
fn each_key_is_written_and_needs_version_2() {
    for line in LINES {
        let original = read(line);
        let text = write(&original, "art").text;
        assert!(text.starts_with("version = 2\n"), "{text}");
        let copy = level("b.toml", &text);
        assert_eq!((copy.atmosphere, &copy.lights), (original.atmosphere, &original.lights));
        assert!(floor(&copy) == floor(&original), "{text}");
        assert_refused_at_mark(1, line, "needs `version = 2`");
    }
    assert!(write(&read(LINES[5]), "art").text.contains("{ from = \"wood\", reflect = 0.3 }"));
}

#[test]
fn a_fault_is_shown_at_its_place() {
    for (line, cause) in [
        ("atmosphere.sun = ^true", "a table"),
        ("atmosphere.sun = ^{ angle = 0 }", "`elevation` is missing"),
        ("atmosphere.sun = ^{ elevation = 9 }", "`angle` is missing"),
        ("atmosphere.sun = { angle = 0, elevation = ^0 }", "1 to 90"),
        ("atmosphere.sun = { angle = 0, elevation = 9, intensity = ^17 }", "0 to 16"),
        ("atmosphere.sun = { angle = 0, ^elevaton = 9 }", "did you mean `elevation`?"),
        ("atmosphere.sky_light = ^1", "a colour"),
        ("atmosphere.occlusion = ^1.5", "0 to 1"),
        ("legend.E.light.flicker = ^true", "0 to 1"),
        ("textures.f = { from = 'wood', reflect = ^-0.1 }", "0 to 1"),
        ("textures.f = { from = 'wood', ripple = ^nan }", "0 to 1"),
        ("textures.f = { from = 'wood', horizon = ^2 }", "0 to 1"),
    ] {
        assert_refused_at_mark(2, line, cause);
    }
}
