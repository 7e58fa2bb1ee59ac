//! The seed corpus: small valid files for each reader, which the fuzzer and the tests mutate.

use std::rc::Rc;

use super::WOLF_FILES;
use crate::app::Campaign;
use crate::formats::testing::{
    CUB_SCENE, PICTURE_EXTENSIONS, TILES, TONES_OGG, halves, tiled_map, wav, wolf_game, zipped,
};
use crate::formats::{Files, Memory};
use crate::game::start::StartParameters;
use crate::game::{Input, format};

pub const LEVEL: &str = r##"version = 1
grid = """
#P#D#X
#E.k.w
##G#v#"""
floor_grid = " a"
floor_legend.a = "#102030"
things = [{ x = 2.5, y = 1.2, texture = "t", scale = 0.5, lift = 0.1, solid = true }]
lights = [{ x = 1.5, y = 1.5, radius = 1, colour = "#ffeedd" }]
start.pitch = 4
atmosphere = { fog_distance = 9, sky = false }
textures.t = { from = "#405060", tint = "#808080", glow = 0.5, fps = 3 }
[legend]
P.pushwall = "t"
D = { door = "t", lock = "gold" }
G.pane = "#ffffff80"
X = { wall = "t", exit = "secret" }
k.thing.pickup = "cannon"
v.turn = 90
w.thing = { enemy = "colossus", angle = 180, patrol = true }
"##;

const LEVEL_WITH_HEIGHTS: &str = r##"version = 2
floor_height = 0.25
wall_height = 3
grid = """
#wD%
E.lb"""
floor_height_grid = { characters = "\n\n.1", scale = 0.5, offset = 0.125, step = 0.25 }
ceiling_height_grid.numbers = "2, 2, ., 2\n2 . 2.5 3"
wall_height_grid = { picture = "a.pgm", scale = 40 }
things = [{ x = 3.5, y = 1.2, z = 1.25, texture = "#405060" }]
lights = [{ x = 3.5, y = 1.5, z = 1.25, height = 1.5, radius = 1, flicker = 0.5 }]
start.z = 0.5
floor = "pool"
atmosphere = { sun = { angle = 30, elevation = 40, intensity = 2 }, sky_light = "#203040", occlusion = 0.5 }
textures.pool = { from = "#102030", reflect = 0.5, ripple = 0.25, horizon = 0.75 }
[legend]
w = { wall = "#405060", roof = "#102030", wall_height = 0.5, roof_height = 4 }
D = { door = "#405060", z = 0.5, ceiling_height = 1.5 }
"%" = { pushwall = "#405060", height = 1 }
l = { lift_height = 1.25, riser = "#102030" }
b.slabs = [{ bottom = 1, top = 1.25, texture = "#405060", floor = "#102030" }]
"##;

const LEVEL_WITH_TRIGGERS: &str = r##"version = 2
grid = """
#####
aEs.w
~LGk."""
areas = [{ x = 0, y = 1, width = 2, height = 2, z = 0.0, tag = "a", damage = 3, speed = 0.5 }]
lights = [{ x = 1.5, y = 1.5, radius = 1, tag = "s" }]
sounds.bell = "../a.wav"
music = "../a.wav"
triggers = [
{ start = true, unlock = "G", raise = "L", spawn = ["w", "k"], wake = "w", message = "é" },
{ use = "s", repeat = true, delay = 0.02, lock = "G", move = "L", sound = "bell" },
{ use = "s", light = { tag = "s", intensity = 2 }, texture = { tag = "s", wall = "#102030" } },
{ start = true, delay = 0.1, open = "G", teleport = { to = "k", angle = 90 } },
{ take = "k", close = "G", lower = "L" },
{ enter = "a", needs = "gold", exit = "secret" },
{ kill = "w", exit = true }]
[legend]
a = { floor = "#405060" }
s = { wall = "#405060", tag = "s" }
G = { door = "#405060", axis = "x", lock = true, tag = "G" }
L = { lift_height = 0.25, lock = "gold", tag = "L" }
k.thing = { pickup = "gold-key", tag = "k" }
w = { thing.enemy = "warden", tag = "w" }
"~".damage = 9
"##;

const GAME: &str = r##"version = 1
title = "é"
opening = "a\n\nb"
closing = "c"
music = "../a.wav"
episodes = [{ name = "a", levels = ["a.toml"], opening = "d" }]
inventory = { health = 50, ammo = 9, weapons = ["sling"], keys = ["red"] }
legend."#" = { wall = "ball", tag = "edge" }
textures = { ball = "#ff0000", warden-walk = { from = "../a.pgm", frames = 2 } }
sounds.sling = "../a.wav"
keys.red.colour = "#ff0000"
projectiles.ball = { speed = 3, damage = [1, 2], blast = 1.5, light = "#ff0000", scale = 0.5 }
weapons.sling = { from = "weapon-3", projectile = "ball", ammo = 2, repeats_from = 0, attack = [{ frame = 1, ticks = 1, strikes = true }] }
pickups.gold-key = { pictures = "ball", tint = "#808080", health = 1, heals_below = 9, points = 5, message = "e" }
enemies.warden = { health = [1, 2, 3, 4], chase_speed = 9, reaction_ticks = 0, strength = 2, drops = "gold-key", voice = "hound" }
"##;

/// The folder `g` holds a game, whose level has triggers.
pub fn with_game(files: Memory) -> Memory {
    let files = files.with("a.pgm", TILES).with("a.wav", wav(8000, &[[1, -2], [300, -400]]));
    files.with("g/game.toml", GAME).with("g/a.toml", LEVEL_WITH_TRIGGERS)
}

const TEXTS: [&str; 5] = [
    "type octile\nheight 2\nwidth 3\nmap\n@.T\n..@\n",
    "Title\n3 3\n1, 1, 1\n1, N, 0\n1, 1, 2\n",
    "  #####\n  # 0 #\n  ###\n",
    "int a[2][2] = { // x\n{1, 0}, /* y */\n{0, 1}};",
    "a = ['##', \"#.\"] # x\n",
];

const XPM: &str = r##"/* XPM */ static char *a[] = { "2 2 3 2", "aa c #102030", "b. c None",
"c  s name c dark red", /* pixels */ "aab.", "c aa" };"##;

const TILED: &str = r#"<map version="1" orientation="orthogonal" width="2" height="1" tilewidth="2" tileheight="2" infinite="1">
<tileset firstgid="1" tilewidth="2" tileheight="2" margin="0" spacing="0"><image source="a.pgm" width="4" height="2"/>
<tile id="1"><animation><frame tileid="0" duration="9"/></animation></tile></tileset>
<group name="walls"><layer width="3" height="1"><data encoding="csv"><chunk x="0" y="0" width="3" height="1">1,0,2</chunk></data></layer></group>
<objectgroup><object gid="2" x="1" y="1" height="1"><properties><property name="lift" type="float" value="0.5"/></properties></object></objectgroup></map>"#;

const LAYERS_WITH_HEIGHTS: &str = r#"<properties><property name="sky" type="bool" value="true"/></properties>
<layer name="floor" width="3" height="2"><properties><property name="floor_height" value="0.5"/><property name="riser" type="int" value="1"/></properties><data encoding="csv">1,0,2,0,0,1</data></layer>
<layer width="3" height="2"><properties><property name="slab_bottom" value="1"/><property name="slab_top" value="2"/></properties><data encoding="csv">1,1,0,0,0,0</data></layer>"#;

const LAYERS_WITH_TRIGGERS: &str = r##"<properties><property name="sun" type="class"><properties><property name="angle" value="9"/><property name="elevation" type="float" value="30"/></properties></property>
<property name="fog_color" type="color" value="#ff102030"/><property name="textures.t.from" type="file" value="a.pgm"/><property name="next" value="a.tmx"/></properties>
<layer name="walls" width="3" height="2"><properties><property name="west" value="tile 1"/></properties><data encoding="csv">0,0,2,0,0,1</data></layer>
<objectgroup><object id="1" name="gate" x="4" y="0" width="2" height="2"><properties><property name="door" value="true"/><property name="lock" value="gold"/></properties></object>
<object id="2" x="0" y="2" width="4" height="2" rotation="5"><properties><property name="damage" type="int" value="5"/><property name="slabs" value="[{ bottom = 2, top = 3, texture = 't' }]"/></properties><ellipse/></object>
<object id="3" name="light" x="3" y="1"><properties><property name="flicker" value="0.5"/><property name="pickup" value="coins"/></properties></object>
<object id="4" type="trigger" x="2" y="0" width="2" height="2"><properties><property name="open" type="list"><item type="object" value="1"/></property><property name="light.tag" type="object" value="3"/><property name="light.intensity" value="0"/><property name="message">Two
lines</property></properties></object></objectgroup>"##;

const ZLIB_LAYER: &str = r#"<layer width="3" height="2"><data encoding="base64" compression="zlib">eJxjZIAAJgYEYARiAABUAAU=</data></layer>"#;

const ZIPPED_GAME: &str = "version = 1\n[[episodes]]\nlevels = ['levels/a.toml']";
const ZIPPED_LEVEL: &str = "version = 1\ngrid = 'E.'\nfloor = '../a.pgm'\nnext = 'a.toml'";

/// Returns the seeds for one of [`READERS`](super::READERS).
pub fn seeds(reader: &str) -> Vec<Vec<u8>> {
    match reader {
        "text" => TEXTS.map(Vec::from).into(),
        "picture" => PICTURE_EXTENSIONS.map(halves).into(),
        "level" => vec![LEVEL.into(), LEVEL_WITH_HEIGHTS.into()],
        "game" => vec![GAME.into()],
        "triggers" => vec![LEVEL_WITH_TRIGGERS.into()],
        "cub3d" => vec![CUB_SCENE.into()],
        "xpm" => vec![XPM.into()],
        "tiled" => {
            let maps = [ZLIB_LAYER, LAYERS_WITH_HEIGHTS, LAYERS_WITH_TRIGGERS].map(tiled_map);
            [TILED.into()].into_iter().chain(maps.map(Vec::from)).collect()
        }
        "wolf3d" => {
            let game = wolf_game();
            let seed = |(choice, name): (u8, &str)| {
                [vec![choice], game.read(name.as_ref()).unwrap()].concat()
            };
            (0..).zip(WOLF_FILES).map(seed).collect()
        }
        "zip" => vec![zipped(&[
            ("top/game.toml", ZIPPED_GAME),
            ("top/levels/a.toml", ZIPPED_LEVEL),
            ("top/a.pgm", TILES),
        ])],
        "audio" => vec![TONES_OGG.into(), wav(8000, &[[1, -2], [300, -400]])],
        "save" => played().map(|it| format::encode_save(&it.save()).unwrap().data).into(),
        "demo" => {
            played().map(|it| format::encode_demo(&it.recording.unwrap()).unwrap().data).into()
        }
        _ => vec![include_bytes!("../../tests/fixtures/settings-1.toml").into()],
    }
}

/// Returns two campaigns in which a few ticks have been played and recorded.
fn played() -> [Campaign; 2] {
    ["a.toml", "g/a.toml"].map(|path| {
        let files = Rc::new(with_game(Memory::default().with("a.toml", LEVEL)));
        // Only a game with such a choice is stored in the latest format, which the targets expect.
        let parameters = StartParameters { start: Some("E".into()), ..StartParameters::new(path) };
        let mut campaign = Campaign::begin(files, parameters).unwrap();
        campaign.record();
        for _ in 0..9 {
            campaign.tick(Input { turn: 9, fire: true, ..Input::default() }).unwrap();
        }
        campaign
    })
}
