mod foreign;
#[cfg(feature = "cli")]
mod project;
mod properties;

use glam::IVec2;

use crate::formats::testing::{TILES, tiled_map, wall_numbers};
use crate::formats::{Error, Loaded, Memory, Options, load};
use crate::world::{Axis, Level, Shape};

fn open(text: &str) -> Result<Loaded, Error> {
    let doors = r#"<tileset name="Doors" tilewidth="2" tileheight="2" tilecount="4000000000">
        <image source="../a.pgm" width="4" height="2"/></tileset>"#;
    let files =
        Memory::default().with("a.tmx", text).with("a.pgm", TILES).with("sets/d.tsx", doors);
    load(&files, "a.tmx".as_ref(), &Options::default())
}

fn layer(name: &str, csv: &str) -> String {
    format!(
        r#"<layer name="{name}" width="3" height="2"><data encoding="csv">{csv}</data></layer>"#
    )
}

fn greys(level: &Level, id: crate::world::TextureId) -> Vec<u8> {
    level.atlas[id].pictures().flatten().map(|texel| texel.rgba()[0]).collect()
}

#[test]
fn every_encoding_gives_the_same_map() {
    for data in [
        r#"<data encoding="csv">1,0,2,
        0,0,1</data>"#,
        r#"<data><tile gid="1"/><tile/><tile gid="2"/><tile/><tile gid="0"/><tile gid="1"/></data>"#,
        r#"<data encoding="base64"> AQAAAAAAAAACAAAAAAAAAAAAAAABAAAA </data>"#,
        r#"<data encoding="base64" compression="zlib">eJxjZIAAJgYEYARiAABUAAU=</data>"#,
    ] {
        let layer = format!(r#"<layer name="WALLS" width="3" height="2">{data}</layer>"#);
        let Loaded { level, warnings, .. } = open(&tiled_map(&layer)).unwrap();
        assert_eq!((wall_numbers(&level).as_str(), warnings), ("1 . 2/. . 1", vec![]), "{data}");
    }
}

#[test]
fn flips_turn_a_tile() {
    let flipped = [0, 4, 2, 1, 5, 3].map(|flips: u32| (flips << 29 | 1).to_string());
    let level = open(&tiled_map(&layer("walls", &flipped.join(",")))).unwrap().level;
    let seen: Vec<_> = level.cells().map(|(_, tile)| greys(&level, tile.faces[0])).collect();
    let expected =
        [[0, 1, 2, 3], [1, 0, 3, 2], [2, 3, 0, 1], [0, 2, 1, 3], [2, 0, 3, 1], [1, 3, 0, 2]];
    assert_eq!(seen, expected.map(|order| order.map(|it| it + 10)));
}

#[test]
fn names_of_layers_groups_and_tilesets_give_the_meaning() {
    let body = [
        r#"<tileset firstgid="9" source="sets/d.tsx"/><group name="myCeiling" visible="0">"#,
        &layer("one", "2,2,2,2,2,2"),
        "</group>",
        &layer("Outdoors", "1,1,1,1,1,1"),
        &layer("rooms", "1,9,1,0,0,0"),
        &layer("sketch", "0,0,0,0,0,1"),
    ];
    let Loaded { level, warnings, .. } = open(&tiled_map(&body.concat())).unwrap();
    assert_eq!(wall_numbers(&level), "1 1 1/. . .");
    let door = level.tile(IVec2::X).unwrap();
    assert_eq!(door.shape, Shape::Door(Axis::Y));
    assert_eq!([door.floor, door.ceiling.unwrap()].map(|id| greys(&level, id)[0]), [10, 20]);
    let fates = warnings.iter().map(|it| it.message().rsplit(' ').next().unwrap());
    assert!(fates.eq(["floor", "walls", "out"]), "{warnings:?}");
}

#[test]
fn objects_lie_where_an_infinite_map_puts_them() {
    let body = r##"<layer name="walls" width="3" height="2"><data encoding="csv">
        <chunk x="-17" y="4" width="4" height="2">1,0,0,0,0,0,0,2</chunk></data></layer>
        <objectgroup offsetx="1"><object id="1" type="Player" x="-32" y="9" rotation="90"/>
        <object id="2" gid="2" x="-30" y="10" width="1" height="1"/>
        <object id="3" name="light" x="-33" y="11">
            <properties><property name="color" type="color" value="#ff102030"/></properties></object>
        </objectgroup>"##;
    let level = open(&tiled_map(body).replace("<map ", "<map infinite=\"1\" ")).unwrap().level;
    assert_eq!(wall_numbers(&level), "1 . . ./. . . 2");
    assert_eq!((level.start.position.to_array(), level.start.angle_deg), ([1.5, 0.5], 90.0));
    assert_eq!((level.sprites[0].position.to_array(), level.sprites[0].scale), ([2.75, 0.75], 0.5));
    assert_eq!(
        (level.lights[0].position.to_array(), level.lights[0].colour),
        ([1.0, 1.5], [16, 32, 48])
    );
}

#[test]
fn a_bad_map_is_refused_with_its_file_and_cause() {
    let good = tiled_map(&layer("walls", "1,0,2,0,0,1"));
    let huge = r#"<layer width="4096" height="4096"><data encoding="base64"/></layer>"#.repeat(3);
    for (from, to, message) in [
        ("orthogonal", "isometric", "a.tmx: this map is isometric"),
        (",0,1<", "<", "a.tmx:3:42: there are 4 cells, not 6"),
        (",0,1<", ",0,1,1<", "more than 6 cells"),
        (",0,1<", ",0,x<", "`x` is not a tile"),
        (",0,1<", ",0,3<", "tile 2 is not in the tileset `a`"),
        ("firstgid=\"1\"", "firstgid=\"2\"", "tile 1 belongs to no tileset"),
        ("\"walls\" width=\"3\"", "\"walls\" width=\"4000000000\"", "a.tmx:3:1: the map is"),
        ("a.pgm", "sets/d.tsx", "sets/d.tsx: "),
        ("\"a\" tilewidth=\"2\"", "\"a\"", "a.tmx:2:1: `tilewidth` cannot be"),
        ("</tileset>", "<tile/></tileset>", "within one of its tilesets is missing or wrong"),
        ("</map>", "", "ends too soon"),
        ("</map>", &"<group>".repeat(99), "nested too deeply"),
        ("</map>", &huge, "cells in its layers"),
        ("</map>", "<tileset firstgid=\"9\" source=\"b.tsx\"/></map>", "b.tsx: "),
        (&good, "", "a.tmx:1:1: there is no XML in it"),
        (&good, "{\"layers\": [], \"tilesets\": []}", "save it as TMX"),
    ] {
        let error = open(&good.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_tileset_named_for_its_theme_or_for_several_things_means_nothing() {
    use super::layers::Meaning;
    for name in ["walls and doors", "Walls_Floors", "Quick Start tiles", "dungeon_light"] {
        assert_eq!(Meaning::of_tileset(name), None, "{name}");
    }
    let named = ["stoneWalls", "Light", "my lights", "player 1"].map(Meaning::of_tileset);
    assert_eq!(named, [Meaning::Walls, Meaning::Light, Meaning::Light, Meaning::Player].map(Some));
}

#[test]
fn what_the_editor_leaves_in_a_map_changes_nothing() {
    let walls = |name| layer(name, "1,0,1,0,0,0");
    for body in [
        walls("walls") + &layer("Walls old\" visible=\"0", "1,1,1,1,1,0"),
        format!(r#"<group name="Floor 1">{}</group>"#, walls("rooms")),
        layer("Ground", "1,1,1,1,1,1") + &walls("walls"),
        r#"<tileset firstgid="9" source=":/automap-tiles.tsx"/>"#.to_owned() + &walls("walls"),
        walls("walls") + r#"<properties><property name="a" type="color" value=""/></properties>"#,
    ] {
        assert_eq!(wall_numbers(&open(&tiled_map(&body)).unwrap().level), "1 . 1/. . .", "{body}");
    }
    let bare = open(&tiled_map(&layer("floor", "1,1,1,1,1,1"))).unwrap();
    assert!(bare.warnings[0].message().contains("no cell is a wall"));
}

/// Writes custom properties from `name=value` pairs with spaces between them.
fn properties(pairs: &str) -> String {
    let pairs = pairs.split_whitespace().filter_map(|pair| pair.split_once('='));
    let list = pairs.map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#));
    format!("<properties>{}</properties>", list.collect::<String>())
}

fn layer_with(name: &str, pairs: &str, csv: &str) -> String {
    layer(name, csv).replace("<data", &(properties(pairs) + "<data"))
}

/// A map whose second tile has properties.
fn map_with(tile_pairs: &str, body: &str) -> String {
    let tile = format!(r#"<tile id="1">{}</tile></tileset>"#, properties(tile_pairs));
    tiled_map(body).replace("</tileset>", &tile)
}

#[test]
fn properties_of_the_map_its_layers_and_its_tiles_give_heights() {
    let body = [
        &properties("sky=true wall_height=3"),
        &layer_with("floor", "floor_height=0.25 riser=1", "0,0,0,1,1,2"),
        &layer("walls", "1,1,0,0,0,0"),
        &layer_with("low walls", "height=0.5", "0,1,0,0,0,0"),
        &layer_with("ceiling", "ceiling_height=2", "0,0,1,0,0,0"),
        &format!("<group>{}", properties("slab_bottom=1 slab_top=1.5")),
        &layer("upper floor", "0,0,0,1,0,0"),
        "</group><objectgroup>",
        &format!(r#"<object name="start" x="1" y="3">{}</object>"#, properties("z=1.5")),
        "</objectgroup>",
    ];
    let Loaded { level, warnings, .. } =
        open(&map_with("Floor_Height=-1 lift_height=2", &body.concat())).unwrap();
    assert_eq!((wall_numbers(&level).as_str(), warnings), ("1 1 ./. . .", vec![]));
    let tiles = Vec::from_iter(level.cells().map(|(_, tile)| *tile));
    let floors = Vec::from_iter(tiles.iter().map(|tile| tile.floor_height.cells()));
    assert_eq!(floors, [0.0, 0.0, 0.0, 0.25, 0.25, -1.0]);
    assert_eq!([0, 1].map(|index| tiles[index].wall_height.cells()), [3.0, 0.5]);
    assert_eq!([tiles[2].ceiling_height, tiles[2].roof_height].map(|it| it.cells()), [2.0, 3.0]);
    assert_eq!(tiles.iter().filter(|tile| tile.ceiling.is_some()).count(), 1);
    assert_eq!(Vec::from_iter(tiles[3].slabs.iter().map(|slab| slab.top.cells())), [1.5]);
    assert_eq!(greys(&level, tiles[4].riser.unwrap())[0], 20);
    assert_eq!(tiles[5].lift_height.map(|it| it.cells()), Some(2.0));
    assert_eq!((level.start.floor_height, level.atmosphere.sky.is_some()), (1.5, true));
}

#[test]
fn a_height_or_z_that_means_something_else_leaves_a_map_flat() {
    let object = format!(r#"<object gid="1" x="1" y="3">{}</object>"#, properties("z=999"));
    let body = layer("walls", "1,2,0,0,0,0") + &format!("<objectgroup>{object}</objectgroup>");
    let level = open(&map_with("height=32", &body)).unwrap().level;
    assert_eq!((level.has_heights(), level.sprites[0].z), (false, None));
}
