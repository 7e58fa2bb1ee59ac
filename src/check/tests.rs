use super::*;
use crate::formats::testing::samples;
use crate::formats::{Disk, Memory};

const LEGEND: &str = r##"
[legend]
"#" = "#101010"
X = { wall = "#202020", exit = true }
x.exit = true
G = { door = "#303030", lock = "gold", axis = "x" }
T = { door = "#303030", lock = true, axis = "x", tag = "gate" }
P.pushwall = "#101010"
B = { pane = "grate", axis = "x" }
s = { wall = "#404040", tag = "switch" }
a.tag = "a"
b.tag = "b"
k = { thing.pickup = "gold-key", tag = "key" }
c = { thing.enemy = "champion", tag = "boss" }
h.thing = { enemy = "champion", difficulty = "hard" }
o.thing = { texture = "#505050", solid = true }
1.floor_height = 0.75
2.floor_height = 1.5
v.floor_height = -4
L.lift_height = 1.5
F = { lift_height = 1.5, lock = true, tag = "floor" }
u.ceiling_height = 0.5
U.ceiling_height = 0.4
"##;

fn lines(files: &dyn Files, path: &str) -> Vec<String> {
    let report = check(files, path.as_ref(), &Options::default()).unwrap();
    report.faults.iter().map(|fault| fault.to_string().lines().next().unwrap().to_owned()).collect()
}

/// The grid starts on line 3.
fn faults(rows: &str, more: &str) -> Vec<String> {
    let head = "floor = '#333333'\nceiling = '#444444'\nceiling_height = 4";
    let level = format!(
        "version = 2\ngrid = \"\"\"\n{}\"\"\"\n{more}\n{head}{LEGEND}",
        rows.replace('/', "\n")
    );
    lines(&Memory::default().with("a.toml", level), "a.toml")
}

#[test]
fn an_exit_is_reached_by_whatever_a_player_can_do_and_by_nothing_else() {
    let trigger = |text: &str| format!("triggers = [{text}]");
    let opens = |cause: &str| trigger(&format!("{{ {cause}, open = 'gate' }}"));
    for (passes, fails, more) in [
        ("E.X", "E#X", String::new()),
        ("E12X", "E.22X", String::new()),
        ("EL22X", "EF22X", String::new()),
        ("Eu.x", "EU.x", String::new()),
        ("Evvvv.x", "Evvvvvvv.x", String::new()),
        ("EP.x", "EP#x", String::new()),
        ("E.x", "EBx", String::new()),
        ("Eox/...", "Eox", String::new()),
        ("sEF22X", "EF22s/####X", trigger("{ use = 'switch', raise = 'floor' }")),
        ("Ea#bx", "Eb#ax", trigger("{ enter = 'a', teleport = 'b' }")),
        ("sETx", "ET.xs", opens("use = 'switch'")),
        ("kETx", "ETkx", opens("take = 'key'")),
        ("cBETx", "c#ETx", opens("kill = 'boss'")),
        (
            "kaETx",
            "k#ETxa",
            trigger("{ enter = 'a', spawn = 'key' }, { take = 'key', unlock = 'gate' }"),
        ),
    ] {
        assert_eq!(faults(passes, &more), [""; 0], "{passes}");
        let [fault] = &faults(fails, &more)[..] else {
            panic!("{fails}: {:?}", faults(fails, &more))
        };
        assert!(fault.ends_with("no exit can be reached from the start"), "{fails}: {fault}");
    }
}

#[test]
fn a_lock_is_shown_whose_key_is_behind_it_or_missing_at_some_difficulty() {
    assert_eq!([faults("kEGx", ""), faults("cEGx", "")].concat(), [""; 0]);
    assert_eq!(
        faults("EGkx", ""),
        [
            "a.toml:3:2: the cell 1,0 needs the gold key, which cannot be reached first",
            "a.toml:3:4: no exit can be reached from the start"
        ]
    );
    // What an enemy drops behind bars stays there.
    assert_eq!(faults("cBEGx", "").len(), 2);
    assert!(faults("hEGx", "").iter().all(|fault| fault.ends_with(", on `gentle`")));
    assert_eq!(faults("hEGx", "").len(), 2);
    assert_eq!(
        faults("sEx", "triggers = [{ use = 'switch', needs = 'gold', message = 'Hi' }]").len(),
        1
    );
}

#[test]
fn what_is_inside_a_wall_or_names_nothing_is_shown_at_its_line() {
    let more = "things = [\n{ x = 1.5, y = 0.5, pickup = 'crown' },\n{ x = 0.5, y = 0.5, pickup = 'crown' }]
triggers = [{ start = true, teleport = 'switch', open = 'gaet' }]";
    assert_eq!(
        faults("#Exs", more),
        [
            "a.toml:3:4: a teleport ends inside a wall, in the cell 3,0",
            "a.toml:6:1: the crown at 0.5,0.5 is inside a wall",
            "a.toml:7:57: nothing has the tag `gaet`; did you mean `gate`?"
        ]
    );
    assert_eq!(
        faults("#.", "start = { x = 0.5, y = 0.5 }"),
        ["a.toml:4:15: the start is inside a wall"]
    );
}

#[test]
fn every_level_of_a_game_is_followed_and_every_missing_file_is_named() {
    let game = "version = 1\nmusic = false\nepisodes = [{ levels = ['a.toml', 'b.toml', 'c.toml', 'gone.toml'] }]
textures.unused = 'one.png'\nsounds.bell = 'two.wav'\nlegend.Q.wall = 'brik'";
    let files = Memory::default()
        .with("game.toml", game)
        .with("a.toml", "version = 1\nsecret = 's.toml'\ngrid = 'yEx'\nlegend = { x.exit = true, y.exit = 'secret' }")
        .with("b.toml", "version = 1\nname = 'Dr. No'\ngrid = 'E'\nfloor = 'three.png'\nceiling = 'four.png'")
        .with("c.toml", "version = 1\ngrid = 'E'")
        .with("s.toml", "version = 1\nnext = 'lost.toml'\ngrid = 'Ex'\nlegend.x.exit = true");
    let expected = [
        "b.toml:4:9: cannot use `three.png`",
        "b.toml:5:11: cannot use `four.png`",
        "c.toml:2:1: this level has no exit",
        "game.toml:3:55: cannot use `gone.toml`",
        "game.toml:4:19: cannot use `one.png`",
        "game.toml:5:15: cannot use `two.wav`",
        "game.toml:6:17: there is no texture `brik`",
        "s.toml:2:8: there is no level `lost.toml`",
    ];
    let found = lines(&files, "game.toml");
    assert!(
        found.len() == expected.len()
            && found.iter().zip(expected).all(|(it, start)| it.starts_with(start)),
        "{found:#?}"
    );
    assert!(check(&files, "none.toml".as_ref(), &Options::default()).is_err());
}

#[test]
fn the_built_in_levels_pass() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/levels");
    for (path, levels) in [(folder, 7), ("builtin:showcase", 1), ("builtin:heights", 1)] {
        let report = check(&Disk, path.as_ref(), &Options::default()).unwrap();
        assert_eq!(
            (report.levels, report.faults, report.warnings),
            (levels, vec![], vec![]),
            "{path}"
        );
    }
}

#[test]
#[cfg_attr(not(samples), ignore = "GRIDCAST_SAMPLES names no folder of sample levels")]
fn wolfensteins_episode_raises_no_alarm() {
    let report = check(&Disk, &samples().join("wolf3d"), &Options::default()).unwrap();
    assert_eq!((report.levels, report.faults), (10, vec![]));
}
