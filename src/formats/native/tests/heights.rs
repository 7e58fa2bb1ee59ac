//! Version 2 of the format, which brought heights.

use std::io::Cursor;

use image::{ImageBuffer, ImageFormat, Luma};

use super::*;
use crate::formats::Error;
use crate::world::{Height, Slab, Slabs};

fn height(cells: f64) -> Height {
    Height::new(cells).unwrap()
}

/// Reads a level of version 2, and returns one value for each of its cells.
fn of_cells<T>(text: &str, value: impl Fn(&Tile) -> T) -> Vec<T> {
    level("a.toml", &format!("version = 2\n{text}")).cells().map(|(_, tile)| value(tile)).collect()
}

fn with_picture(text: &str, picture: impl Into<Vec<u8>>) -> Result<Level, Error> {
    let files =
        Memory::default().with("a.toml", format!("version = 2\n{text}")).with("b.png", picture);
    Ok(load(&files, "a.toml".as_ref(), &Options::default())?.level)
}

#[test]
fn a_version_2_file_keeps_its_meaning() {
    let level = load_clean(&in_project("tests/fixtures/version-2.toml")).level;
    let art = |name| id_of(&level, &builtin_texture(name).unwrap());
    let open = |[floor, ceiling, roof]: [f64; 3]| Tile {
        floor_height: height(floor),
        ceiling_height: height(ceiling),
        roof_height: height(roof),
        riser: Some(art("stone")),
        ..Tile::open(art("cobble"), Some(art("vault")))
    };
    let ground = open([-1.0, 2.0, 4.0]);
    let shaped = |shape, name, top| ground.with(shape, 1, art(name)).with_wall_height(height(top));
    let slab = |bottom, top, name| Slab::new(height(bottom), height(top), art(name));
    let slabs = |list: &[Slab]| Slabs::new(list).unwrap();
    let deck = slab(1.0, 1.25, "wood").with_floor(art("planks")).with_ceiling(art("beams"));
    let expected = [
        shaped(Shape::Wall, "stone", 4.0),
        shaped(Shape::Wall, "brick", 0.5).with_roof(Some(art("slate"))),
        shaped(Shape::Door(Axis::Y), "door", 2.0)
            .with_faces(["jamb", "jamb", "door", "door"].map(art))
            .with_base_height(Some(height(0.5)))
            .with_slabs(slabs(&[slab(0.0, 0.5, "wood")])),
        shaped(Shape::Pane(Axis::Y), "fence", -0.5).with_roof_height(height(2.5)),
        shaped(Shape::Pushwall, "moss", 0.0).with_riser(Some(art("moss"))),
        open([-64.0, 1.0, 1.0]).with_ceiling(None).with_riser(Some(art("copper"))),
        ground.with_slabs(slabs(&[slab(-0.75, -0.5, "marble"), deck])),
        open([-1.0, 3.0, 64.0]).with_lift_height(Some(height(1.0))),
        ground,
        open([-1.0, 2.0, 5.0]),
        open([-1.0, 2.0, 5.0 + 1.0 / 256.0]),
        open([-1.875, 2.0, 4.0]),
        open([-0.75, 2.0, 4.0]),
        open([-1.0, 2.5, 4.0]),
        open([-1.0, -1.0, 4.0]),
    ];
    assert_eq!(level.size().to_array(), [5, 3]);
    for ((cell, tile), expected) in level.cells().zip(expected) {
        assert_eq!(*tile, expected, "{cell}");
    }
    assert_eq!(level.start, Camera::new(1.5, 1.5, 90.0).with_floor_height(1.25));
    assert_eq!(Vec::from_iter(level.sprites.iter().map(|it| it.z)), [Some(0.25), Some(-0.5)]);
    let lights = Vec::from_iter(level.lights.iter().map(|it| (it.z, it.height)));
    assert_eq!(lights, [(Some(0.25), 0.5), (Some(1.25), 2.0)]);
}

#[test]
fn a_ceiling_is_one_above_its_floor_and_walls_reach_the_highest() {
    let text = "grid = '#.ao'\nlegend.a.floor_height = 2\n\
                legend.o = { floor_height = 9, ceiling = 'sky' }";
    let heights = |tile: &Tile| {
        [tile.floor_height, tile.ceiling_height, tile.roof_height, tile.wall_height]
            .map(Height::cells)
    };
    assert_eq!(
        of_cells(text, heights)[..3],
        [[0.0, 1.0, 3.0, 3.0], [0.0, 1.0, 3.0, 1.0], [2.0, 3.0, 3.0, 1.0]]
    );
    assert_eq!(of_cells("grid = '#.'\nfloor_height = -5", heights)[0][3], 1.0);
    assert!(!level("a.toml", "version = 2\ngrid = '#D#'\nlegend.D.door = 'door'").has_heights());
}

#[test]
fn nothing_stands_over_a_wall_that_reaches_its_ceiling() {
    let text = "grid = 'w'\nwall_height = 9\nlegend.w = { wall = 'wood', height = 2 }";
    assert_eq!(of_cells(text, crate::world::solids::top_of), [height(2.0)]);
}

#[test]
fn a_low_wall_is_as_covered_as_the_nearest_open_cell() {
    let text = "grid = '.wwwwwo.wonno'\nlegend.o.ceiling = 'sky'\n\
                legend.w = { wall = 'wood', height = 0.5 }\n\
                legend.n = { wall = 'wood', height = 0.5, ceiling = 'vault' }";
    let covers = of_cells(text, |tile| if tile.ceiling.is_some() { '-' } else { ' ' });
    assert_eq!(String::from_iter(covers), "---    -  -- ");
}

#[test]
fn a_door_reaches_its_ceiling_or_is_one_tall_under_the_sky() {
    let text = "grid = 'abc'\nfloor_height = 0.5\nwall_height = 9\n[legend]\n\
        a = { door = 'door', axis = 'x', ceiling_height = 3, height = 5 }\n\
        b = { door = 'door', axis = 'x', ceiling = 'sky' }\n\
        c = { door = 'door', axis = 'x', ceiling = 'sky', z = 4.5, slabs = [\
        { bottom = 3, top = 4, texture = 'wood' }, { bottom = 6, top = 7, texture = 'wood' }] }";
    assert_eq!(of_cells(text, |tile| tile.wall_height.cells()), [3.0, 1.5, 5.0]);
}

#[test]
fn a_start_stands_on_the_ground_where_there_is_room() {
    for (rest, floor_height) in [
        ("grid = 'E'", 2.0),
        ("grid = '.'\nstart = { x = 0.5, y = 0.5 }", 2.0),
        ("grid = 's'\nlegend.s = { start = true, z = 2.5 }", 2.5),
        ("grid = 'lll.'\nlegend.l = { floor_height = 0, ceiling_height = 0.25 }", 2.0),
    ] {
        let level = level("a.toml", &format!("version = 2\nfloor_height = 2\n{rest}"));
        assert_eq!(level.start.floor_height, floor_height, "{rest}");
    }
    let buried = loaded("a.toml", "version = 2\ngrid = 'E'\nstart.z = -1");
    assert_eq!(buried.warnings[0].message(), "the start is inside the ground");
}

#[test]
fn numbers_are_read_however_they_are_separated() {
    for numbers in ["0.5  . -2", "\t0.5\t#\t-2", "0.5,,-2", " .5, ., -2,", "5e-1;;-2.0"] {
        let text = format!("grid = '...'\nfloor_height_grid.numbers = '''\n\n{numbers}\n  '''");
        assert_eq!(of_cells(&text, |tile| tile.floor_height.cells()), [0.5, 0.0, -2.0], "{text}");
    }
}

#[test]
fn a_picture_of_either_depth_is_a_terrain() {
    let text =
        "ceiling = 'sky'\nfloor_height_grid = { picture = 'b.png', scale = 16, offset = -4 }";
    let mut png = Cursor::new(Vec::new());
    let ramp = ImageBuffer::from_fn(256, 256, |x, y| Luma([(256 * y + x) as u16]));
    ramp.write_to(&mut png, ImageFormat::Png).unwrap();
    let terrain = with_picture(text, png.into_inner()).unwrap();
    assert_eq!((terrain.size().to_array(), terrain.tiles().len()), ([256, 256], 16 * 256 + 1));
    let floors =
        [[0.5, 0.5], [16.5, 0.5], [255.5, 255.5]].map(|at| terrain.floor_height(at.into()));
    assert_eq!(floors, [-4.0, -4.0 + 1.0 / 256.0, 12.0]);
    assert_eq!(terrain.start.floor_height, terrain.floor_height(terrain.start.position));

    let small = with_picture(text, "P2 2 1 255 255 0").unwrap();
    assert_eq!(Vec::from_iter(small.cells().map(|(_, it)| it.floor_height.cells())), [12.0, -4.0]);
}

#[test]
fn a_bad_picture_of_heights_is_refused_with_its_cause() {
    for (rest, picture, cause) in [
        ("grid = '..'", "P2 1 1 255 0", "it is 1x1, and the map is 2x1"),
        ("", "P3 2 1 255 0 0 0 9 0 0", "at the pixel 1,0, it has colour"),
        ("floor_height_grid.scale = 65", "P2 1 1 255 255", "a height is 65"),
        ("", "P5 60000 60000 255 ", "each side must be 1 to 4096"),
    ] {
        let text = format!("floor_height_grid.picture = 'b.png'\n{rest}");
        let error = with_picture(&text, picture).map(drop).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
        assert_eq!(error.line_and_column(), Some((2, 29)));
    }
}

/// Puts `line` in a level as its third line, and expects a fault at the `^`.
fn assert_line_refused(version: u32, line: &str, cause: &str) {
    let text = format!("version = {version}\ngrid = '..'\n{}", line.replace('^', ""));
    assert_refused("a.toml", &text, (3, line.find('^').unwrap() + 1), cause);
}

#[test]
fn a_new_key_needs_the_new_version() {
    for line in [
        "^wall_height = 2",
        "^floor_height_grid.characters = '1'",
        "legend.a = { wall = 'wood', ^height = 2 }",
        "legend.a.^slabs = []",
        "legend.a.light.^z = 1",
        "legend.a.light.height = ^2",
        "things = [{ x = 1, y = 0, texture = 'urn', ^z = 1 }]",
        "start.^z = 0",
    ] {
        assert_line_refused(1, line, "`version = 2`");
        loaded("a.toml", &format!("version = 2\ngrid = '..'\n{}", line.replace('^', "")));
    }
}

#[test]
fn a_fault_in_a_height_is_shown_at_its_place() {
    let slab =
        |bottom: i32, top: i32| format!("{{ bottom = {bottom}, top = {top}, texture = 'wood' }}");
    let six: String = (0..6).map(|z| slab(z, z + 1) + ", ").collect();
    for (line, cause) in [
        ("floor_height = ^64.5", "-64 to 64"),
        ("legend.a.height = ^'2'", "a number"),
        ("legend.a = { ^hieght = 2 }", "did you mean `height`?"),
        ("legend.a.^z = 1", "needs a `door`"),
        ("legend.a.^wall_height = 1", "needs a `wall`"),
        ("legend.a = { wall = 'wood', ^lift_height = 1 }", "only an open cell"),
        ("legend.a.slabs = [^{ bottom = 1, top = 2 }]", "`texture` is missing"),
        (&format!("legend.a.slabs = [^{}]", slab(2, 1)), "above its bottom"),
        (&format!("legend.a.slabs = [{}, ^{}]", slab(1, 3), slab(0, 2)), "overlap"),
        (&format!("legend.a.slabs = [{six}^{}]", slab(8, 9)), "7 slabs"),
        ("floor_height_grid = ^{ scale = 1 }", "has one of"),
        ("floor_height_grid = { numbers = '1 1', ^picture = 'a' }", "has one of"),
        ("floor_height_grid.characters = '1^E'", "`E` is not a height"),
        ("floor_height_grid.characters = '11^1'", "outside `grid`"),
        ("floor_height_grid.numbers = '1 ^99'", "a height is 99"),
        ("floor_height_grid.numbers = '1 ^nan'", "not a number"),
        ("floor_height_grid.numbers = '0,^5 1,5'", "`5 1` is not a number"),
        ("floor_height_grid.numbers = '^1'", "1 cells, and the map 2"),
        ("floor_height_grid.numbers = ^''", "0 rows"),
    ] {
        assert_line_refused(2, line, cause);
    }
    for (entry, cause) in [
        ("floor_height = 3, ceiling_height = 2", "below the floor"),
        ("lift_height = 2", "a slab or a ceiling at 1"),
    ] {
        let text = format!("version = 2\ngrid = '.a'\nlegend.a = {{ {entry} }}");
        assert_refused("a.toml", &text, (2, 10), cause);
    }
}
