//! Custom properties, as the keys of gridcast's own format.

use glam::IVec2;

use super::{layer, layer_with, map_with, open, properties};
use crate::formats::native::{atmosphere, textures};
use crate::formats::testing::{TILES, TONES_OGG, tiled_map, wav};
use crate::formats::tiled::keys;
use crate::formats::{Error, Loaded, Memory, Options, load, write};
use crate::game::Input;
use crate::game::start::StartParameters;
use crate::limits;
use crate::world::{Level, Shape};

const GAME: &str = r##"version = 1
episodes = [{ levels = ["a.tmx"] }]
sounds.gong = "gong.wav"
keys.red.colour = "#ff0000"
pickups.red-key = { from = "gold-key", key = "red" }
enemies.rat = { from = "hound", pictures = "rat" }
textures.rat-walk = "a.pgm"
"##;

fn game() -> Memory {
    let files = Memory::default().with("game.toml", GAME).with("a.pgm", TILES);
    files.with("gong.wav", wav(8000, &[[9, 9]; 8])).with("sets/tune.ogg", TONES_OGG)
}

fn in_game(map: &str) -> Result<Loaded, Error> {
    load(&game().with("a.tmx", map), "a.tmx".as_ref(), &Options::default())
}

const EVERYTHING_TOML: &str = r##"version = 2
name = "1984"
secret = "a.tmx"
music = "sets/tune.ogg"
floor = "grass"
ceiling = "sky"
wall_height = 2
grid = """
#P#G#L#X
..~~..lw
"""
start = { x = 0.5, y = 1.5, angle = 0, pitch = 5 }
sounds.locked = "gong.wav"
textures.pool = { from = "water", ripple = 0.1 }
things = [
    { x = 4.5, y = 1.5, enemy = "rat", patrol = true, angle = 180, difficulty = "easy", tag = "rat" },
    { x = 1.5, y = 1.5, pickup = "red-key", scale = 0.5, tag = "key" },
    { x = 5.5, y = 1.25, texture = "urn", solid = true, lift = 0.1, tag = "red light" },
    { x = 5.5, y = 1.75, enemy = "guard", ambush = true, tag = "start guard" },
]
lights = [{ x = 2.5, y = 1.5, colour = "#102030", flicker = 0.5, tag = "lamp" }]
areas = [
    { x = 2, y = 1, width = 2, damage = 3, speed = 0.5, tag = "pool" },
    { x = 1, y = 1, tag = "mat" },
]
triggers = [
    { enter = "mat", repeat = true, open = "gate", raise = "lift", message = "42", sound = "gong" },
    { take = "key", delay = 0.5, spawn = ["red light", "start guard"], wake = "rat", light = { tag = "lamp", intensity = 0 } },
    { use = "lever", needs = "red", texture = { tag = "lever", wall = "brick" }, exit = "secret" },
    { kill = "rat", teleport = { to = "mat", angle = 90 } },
    { start = true, unlock = "lift" },
]
[atmosphere]
ambient = "#404040"
fog_colour = "#0a0b10"
sky = "sky-day"
sun = { angle = 10, elevation = 20, colour = "#ffeedd" }
[legend]
"#" = { wall = "stone" }
P = { pushwall = "stone", north = "moss" }
G = { pane = "stone", axis = "x" }
L = { door = "stone", lock = "red", jamb = "wood", tag = "gate" }
X = { wall = "stone", exit = true, height = 3, tag = "lever" }
"~" = { floor = "pool", floor_height = -0.25 }
l = { lift_height = 1, lock = true, tag = "lift" }
w = { turn = 180, slabs = [{ bottom = 1, top = 1.5, texture = "planks" }] }
"##;

/// Writes an object at a place in cells. Its properties are `name=value`, or `name:type=value`, with
/// semicolons between them.
fn object(attributes: &str, [x, y, width, height]: [f64; 4], pairs: &str) -> String {
    let [x, y, width, height] = [x, y, width, height].map(|cells| 2.0 * cells);
    let shape = format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#);
    format!("<object {attributes} {shape}>{}</object>\n", typed(pairs))
}

fn typed(pairs: &str) -> String {
    let list = pairs.split(';').filter_map(|it| it.trim().split_once('=')).map(|(name, value)| {
        let (name, kind) = name.split_once(':').unwrap_or((name, "string"));
        format!(r#"<property name="{name}" type="{kind}" value="{value}"/>"#)
    });
    format!("<properties>{}</properties>", String::from_iter(list))
}

fn everything_tmx() -> String {
    let cell = |x, y| [x, y, 1.0, 1.0];
    let point = |x, y| [x, y, 0.0, 0.0];
    let trigger = |attributes: &str, shape, pairs| {
        object(&format!(r#"type="trigger" {attributes}"#), shape, pairs)
    };
    let objects = [
        object(r#"type="start""#, point(0.5, 1.5), "angle:float=720; pitch=5"),
        object("", cell(1.0, 0.0), "pushwall:bool=true; north=moss"),
        object("", cell(3.0, 0.0), "pane=true; axis=x"),
        object(r#"id="7" name="gate""#, cell(5.0, 0.0), "door=true; lock=red; jamb=wood"),
        object(
            r#"name="pool""#,
            [1.9, 1.0, 2.2, 1.0],
            "floor=pool; floor_height=-0.25; damage:int=3; speed=0.5",
        ),
        object(r#"name="ignored""#, point(6.2, 1.2), "lift_height=1; lock:bool=true; tag=lift"),
        object(
            "",
            cell(7.0, 1.0),
            "turn=180; slabs=[{ bottom = 1, top = 1.5, texture = 'planks' }]",
        ),
        object("", cell(7.0, 0.0), "exit=true; height=3"),
        object(r#"name="rat" rotation="180""#, point(4.5, 1.5), "patrol=true; difficulty=easy"),
        object(r#"type="red-key" name="key""#, point(1.5, 1.5), "scale=0.5"),
        object(
            r#"type="thing" name="red light""#,
            point(5.5, 1.25),
            "texture=urn; solid=true; lift:float=0.1",
        ),
        object(r#"type="enemy" name="start guard""#, point(5.5, 1.75), "enemy=guard; ambush=true"),
        object(
            r#"id="8" type="light" name="lamp""#,
            point(2.5, 1.5),
            "Color:color=#80102030; flicker=0.5",
        ),
        trigger(
            r#"id="9" name="mat""#,
            cell(1.0, 1.0),
            "repeat=true; open:object=7; raise=lift; message=42; sound=gong",
        ),
        trigger(
            "",
            point(0.0, 0.0),
            "take=key; delay=0.5; spawn=['red light', 'start guard']; wake=rat; light.tag:object=8; light.intensity=0",
        ),
        trigger(
            r#"id="10" name="lever""#,
            cell(7.0, 0.0),
            "use=true; needs=red; texture={ tag = 'lever', wall = 'brick' }; exit=secret",
        ),
        trigger(
            "",
            point(0.0, 0.0),
            "kill=rat; teleport.to:object=9; teleport.angle=90; start=false",
        ),
        trigger("", point(0.0, 0.0), "start=true; unlock=lift"),
    ];
    let of_map = typed(
        "name:int=1984; secret:file=a.tmx; music:file=sets/tune.ogg; floor=grass; sky=sky-day; \
         ceiling=sky; wall_height=2; sounds.locked=gong.wav; textures.pool.from=water; \
         textures.pool.ripple=0.1; atmosphere.ambient=404040; fog_distance=false",
    );
    let sun = typed("angle=10; elevation:float=20; colour:color=#ffffeedd");
    let sun = format!(r#"<property name="sun" type="class">{sun}</property></properties>"#);
    let body = format!(
        r#"{}<layer name="walls" width="8" height="2"><data encoding="csv">{}{}</data></layer>
        <objectgroup>{}</objectgroup>"#,
        of_map.replace("</properties>", &sun),
        "1,".repeat(8),
        "0,".repeat(8),
        objects.concat()
    );
    map_with("from=stone", &body)
        .replace(r#"tile id="1""#, r#"tile id="0""#)
        .replacen("\"3\"", "\"8\"", 1)
}

/// Exports a level with its textures spelt out and its lines sorted, since the order of textures
/// and of tags means nothing.
fn exported(level: &Level) -> String {
    let text = write(level, "art").text;
    let (rest, textures) = text.split_once("[textures]").unwrap();
    let entries = textures.lines().filter_map(|line| line.split_once(" = "));
    let spell =
        |text: String, (name, value): (&str, &str)| text.replace(&format!("{name:?}"), value);
    let text = entries.fold(rest.to_owned(), spell);
    let mut lines = Vec::from_iter(text.lines());
    lines.sort_unstable();
    lines.join("\n")
}

#[test]
fn a_map_and_the_level_that_says_the_same_are_the_same_and_play_the_same() {
    let files = game().with("a.tmx", everything_tmx()).with("b.toml", EVERYTHING_TOML);
    let [tiled, native] = ["a.tmx", "b.toml"].map(|path| {
        let loaded = load(&files, path.as_ref(), &Options::default());
        let Loaded { level, warnings, .. } = loaded.unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(warnings, []);
        let gameplay = &level.gameplay;
        assert!(gameplay.music.is_some() && gameplay.secret.is_some());
        assert!(gameplay.sounds.names().eq(["locked", "gong"]));
        assert_eq!(gameplay.triggers.len(), 5);

        let (mut game, _) = StartParameters::new(path).begin(&files).unwrap();
        let ticks = (0..400).map(|tick| {
            game.tick(&Input { fire: tick > 30, ..Input::default().with_forward(127) });
            format!("{:?} {:?}", game.camera(1.0, Default::default()), game.events())
        });
        let ticks = Vec::from_iter(ticks);
        assert!(ticks.iter().any(|tick| tick.contains("Message")));
        (exported(&level), ticks)
    });
    assert_eq!(tiled.0, native.0, "{}\n{}", tiled.0, native.0);
    assert_eq!(tiled.1, native.1);
}

#[test]
fn a_tile_has_the_traits_of_a_texture_and_can_be_named_as_one() {
    let body = layer_with("walls", "pane=true", "2,0,0,0,0,0")
        + &layer("walls", "0,0,1,0,0,0").replace("<data", &(typed("west=tile 1") + "<data"));
    let Loaded { level, warnings, .. } = open(&map_with("glow=true reflect=1", &body)).unwrap();
    let [pane, wall] = [0, 2].map(|x| level.tile(IVec2::new(x, 0)).unwrap());
    assert!(matches!(pane.shape, Shape::Pane(_)) && warnings.is_empty());
    let traits = [pane.faces[0], wall.faces[0], wall.faces[1]].map(|id| {
        (level.atlas[id].reflect(), level.atlas[id].pictures().next().unwrap()[0].glow() > 250)
    });
    assert_eq!(traits, [(1.0, true), (1.0, true), (0.0, false)]);
}

#[test]
fn a_template_and_a_tileset_have_their_own_lines_and_folders() {
    let tileset = |pairs| {
        let head = r#"<tileset name="b" tilewidth="2" tileheight="2"><image source="../a.pgm" width="4" height="2"/>"#;
        format!("{head}\n<tile id=\"0\">\n{}</tile></tileset>", typed(pairs))
    };
    let template = |pairs| format!("<template>\n{}</template>", object("", [0.0; 4], pairs));
    let body = format!(
        r#"<tileset firstgid="9" source="sets/b.tsx"/>{}<objectgroup>
        <object template="sets/c.tx" x="3" y="3">{}</object></objectgroup>"#,
        layer("walls", "9,0,0,0,0,0"),
        properties("Scale=2")
    );
    let open = |of_tile, of_template| {
        let files = game().with("a.tmx", tiled_map(&body)).with("sets/own.pgm", TILES);
        let files =
            files.with("sets/b.tsx", tileset(of_tile)).with("sets/c.tx", template(of_template));
        load(&files, "a.tmx".as_ref(), &Options::default())
    };
    let loaded = open("east:file=own.pgm", "texture=urn; scale=3; lift=1").unwrap();
    assert_eq!((loaded.level.sprites[0].scale, loaded.level.sprites[0].lift), (2.0, 1.0));
    assert!(loaded.sources.iter().any(|path| path.ends_with("sets/own.pgm")));
    let error = open("east=brik", "").unwrap_err().to_string();
    assert!(error.starts_with("sets/b.tsx:3:13: there is no texture `brik`; did you"), "{error}");
    let error = open("", "enemy=rta").unwrap_err().to_string();
    assert!(error.starts_with("sets/c.tx:2:") && error.contains("mean `rat`"), "{error}");
}

#[test]
fn a_wrong_value_is_an_error_in_a_game_and_a_warning_outside_one() {
    let floor = |pairs| layer_with("floor", pairs, "0,0,0,0,0,1");
    let on = |attributes, pairs| {
        format!("<objectgroup>{}</objectgroup>", object(attributes, [1.0, 1.0, 1.0, 1.0], pairs))
    };
    for (body, at, cause) in [
        (floor("floor_height=high"), "floor_height", "a number from -64 to 64, not `\"high\"`"),
        (floor("floor_height=1 riser=9"), "riser", "tile 9 is not in the tileset"),
        (floor("slab_top=1"), "slab_top", "needs both `slab_bottom` and `slab_top`"),
        (floor("slab_bottom=2 slab_top=1"), "slab_top", "a slab's top"),
        (floor("ceiling_height=-1"), "ceiling_height", "in the cell 2,1, the ceiling is at -1"),
        (floor("door=true"), "door", "needs a tile in a layer of walls"),
        (floor("lock=gold"), "lock", "`lock` needs a `door`"),
        (floor("speed=300"), "speed", "from 0.1 to 1"),
        (floor("light=red light.radius=2"), "light.radius", ""),
        (properties("music=theme"), "music", "there is no music `theme`"),
        (properties("sun.angle=9"), "sun.angle", "`elevation` is missing"),
        (properties("floor=1"), "floor", "must be a texture's name"),
        (properties("textures.a=b.png"), "textures.a", "cannot use `b.png`"),
        (properties("sounds.key=b.wav"), "sounds.key", "cannot use `b.wav`"),
        (on(r#"gid="1""#, "enemy=true"), "enemy", "the name of an enemy"),
        (on(r#"gid="1""#, "difficulty=3"), "difficulty", "needs an `enemy`"),
        (on(r#"name="player""#, "pitch=90"), "pitch", "from -45 to 45"),
        (on(r#"name="light""#, "flicker=true"), "flicker", "from 0 to 1"),
        (on("", "damage=-1"), "damage", "a whole number"),
        (on(r#"type="trigger""#, "sound=bell"), "sound", "there is no sound `bell`"),
    ] {
        let map = tiled_map(&(layer("walls", "1,0,0,0,0,0") + "\n" + &body));
        let column = body.find(&format!(r#"<property name="{at}""#)).unwrap() + 1;
        let is_it =
            |it: &Error| it.line_and_column() == Some((4, column)) && it.message().contains(cause);
        let error = in_game(&map).expect_err(&body);
        assert!(is_it(&error), "{body}\n{error}");
        let warnings = open(&map).unwrap_or_else(|error| panic!("{body}\n{error}")).warnings;
        assert!(warnings.iter().any(is_it), "{body}\n{warnings:?}");
    }
}

#[test]
fn unknown_properties_and_tags_get_a_limited_number_of_warnings() {
    let walls = layer("walls", "2,2,0,0,0,0");
    let trigger =
        object(r#"name="gate" type="trigger""#, [2.0, 0.0, 1.0, 1.0], "open=gaet; mesage=Hi");
    let body = format!("{walls}\n<objectgroup>{trigger}</objectgroup>");
    let warnings = in_game(&map_with("pushwal=true", &body)).unwrap().warnings;
    let seen =
        Vec::from_iter(warnings.iter().map(|it| (it.line_and_column().unwrap().0, it.message())));
    let expected = [
        (4, "nothing has the tag `gaet`; did you mean `gate`?"),
        (2, "`pushwal` is no property of a tile, and is ignored; did you mean `pushwall`?"),
        (4, "`mesage` is no property of a trigger, and is ignored; did you mean `message`?"),
    ];
    assert_eq!(seen, expected);

    let many = String::from_iter((0..999).map(|number| format!("p{number}=1 ")));
    assert_eq!(open(&map_with(&many, &walls)).unwrap().warnings.len(), limits::WARNINGS);
}

#[test]
fn no_value_of_any_key_makes_a_map_outside_a_game_fail() {
    let all = [&keys::LAYER[..], &textures::KEYS, keys::THING, keys::LIGHT, keys::START];
    let all = [&all.concat()[..], &keys::TRIGGER, &keys::MAP, &atmosphere::KEYS].concat();
    let cheap = typed("floor=#102030; ceiling=#102030");
    for value in ["true", "-7", "1", "word", "[[1]]"] {
        // Keys are tried two at a time, since some contradict each other.
        for pair in all.windows(2) {
            let pairs = format!("{}={value} {}={value}", pair[0], pair[1]);
            let shapes =
                [r#"gid="2""#, r#"name="light""#, r#"name="start""#, r#"type="trigger""#, ""];
            let objects = shapes.map(|it| object(it, [1.0; 4], &pairs.replace(' ', ";")));
            let body = format!(
                "{}{}<objectgroup>{}</objectgroup>",
                cheap.replace("</properties>", &properties(&pairs).replace("<properties>", "")),
                layer("walls", "2,1,0,0,0,0"),
                objects.concat()
            );
            open(&map_with(&pairs, &body)).unwrap_or_else(|error| panic!("{pairs}\n{error}"));
        }
    }
}

#[test]
fn names_and_triggers_for_another_program_leave_a_map_as_it_was() {
    let objects = object(r#"name="hall""#, [0.0, 0.0, 2.0, 2.0], "")
        + &object(r#"name="chest" type="trigger" gid="1""#, [1.0; 4], "script=chest.lua");
    let body = layer("walls", "1,0,0,0,0,0") + &format!("<objectgroup>{objects}</objectgroup>");
    let level = open(&tiled_map(&body)).unwrap().level;
    assert_eq!((level.sprites.len(), level.gameplay.tags.len()), (1, 0));
}

#[test]
fn an_area_has_the_cells_whose_middles_it_covers() {
    let cells = |attributes: &str, shape, inner: &str| {
        let area = object(&format!(r#"name="a" {attributes}"#), shape, "");
        let area = area.replace("</object>", &format!("{inner}</object>"));
        let map = tiled_map(&format!("<objectgroup>{area}</objectgroup>"));
        let tags = in_game(&map).unwrap().level.gameplay.tags;
        Vec::from_iter(tags[tags.find("a").unwrap()].cells.keys().map(|[x, y]| 10 * x + y))
    };
    assert_eq!(cells("", [0.6, -9.0, 99.0, 10.0], ""), [10, 20]);
    assert_eq!(cells(r#"rotation="90""#, [2.0, 0.0, 2.0, 1.0], ""), [10, 11]);
    assert_eq!(cells("", [0.3, 0.2, 2.4, 1.6], "<ellipse/>"), [10, 11]);
    assert_eq!(cells("", [2.1, 1.1, 0.1, 0.1], ""), [21]);
}
