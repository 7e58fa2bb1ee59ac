use std::path::Path;

use super::*;
use crate::formats::{Loaded, Memory, Options, load, write};
use crate::world::gameplay::EntityKind;
use crate::world::rules::Key;

const GAME: &str = r##"version = 1
title = "Été"
opening = "Once."
closing = "Ever after."

[[episodes]]
name = "Up"
closing = "Halfway."
levels = ["levels/a.toml", "./levels\\b.toml"]

[[episodes]]
opening = "Twice."
levels = ["c.toml"]

[legend]
w = "paint"
u = "unused"

[textures]
paint = { from = "art/paint.pgm", reflect = 0.5 }
unused = "missing.png"

[enemies.elite]
from = "warden"
health = 99
tint = "#ff0000"
"##;
const LEVEL: &str = "version = 1\ngrid = 'E.w'\n";

fn game() -> Memory {
    let levels = ["levels/a.toml", "levels/b.toml", "c.toml", "levels/secret/d.toml"];
    let files = Memory::default().with("g/game.toml", GAME).with("g/art/paint.pgm", "P2 1 1 255 7");
    levels.into_iter().fold(files, |files, name| files.with(format!("g/{name}"), LEVEL))
}

fn open(files: &Memory, path: &str) -> Result<Loaded, Error> {
    load(files, path.as_ref(), &Options::default())
}

#[track_caller]
fn assert_refused(result: Result<Loaded, Error>, place: &str, cause: &str) {
    let error = result.err().map(|error| error.to_string()).unwrap_or_default();
    assert!(error.starts_with(place) && error.contains(cause), "{place} {cause}\n{error}");
}

#[test]
fn a_game_opens_by_its_folder_or_its_file_and_a_level_finds_it() {
    let story = |path| {
        let gameplay = open(&game(), path).unwrap().level.gameplay;
        assert_eq!(
            (gameplay.story.title.unwrap(), gameplay.story.episodes.len()),
            ("Été".into(), 2)
        );
        let next = gameplay.next.map(|next| crate::formats::files::identity_of(&next.path));
        (
            gameplay.story.opening,
            gameplay.story.closing,
            next.is_some_and(|it| it.ends_with("g/levels/b.toml")),
        )
    };
    let text = |text: &str| Some(text.to_owned());
    for first in ["g", "g/game.toml", "g/levels/a.toml", "g/levels/../levels/a.toml"] {
        assert_eq!(story(first), (text("Once."), None, true), "{first}");
    }
    assert_eq!(story("g/levels/b.toml"), (None, text("Halfway."), false));
    assert_eq!(story("g/c.toml"), (text("Twice."), text("Ever after."), false));
    assert_eq!(story("g/levels/secret/d.toml"), (None, None, false));

    let second = load(&game(), "g".as_ref(), &Options::default().with_map(1)).unwrap();
    assert_eq!(
        (&*second.level.name, second.maps),
        ("c", vec![(0, "Up".into()), (1, "Episode 2".into())])
    );
    assert_refused(
        load(&game(), "g".as_ref(), &Options::default().with_map(2)),
        "g/game.toml",
        "no episode 2",
    );
}

#[test]
fn a_level_reads_only_what_it_uses_of_its_game_and_its_own_entries_come_first() {
    let loaded = open(&game(), "g/c.toml").unwrap();
    assert_eq!(loaded.sources, ["g/c.toml", "g/game.toml", "g/art/paint.pgm"].map(Path::new));
    let wall = |level: &str| {
        let level = open(&game().with("g/c.toml", level), "g/c.toml").unwrap().level;
        let texture = &level.atlas[level.tile([2, 0].into()).unwrap().faces[0]];
        texture.pictures().next().unwrap()[0].rgba()[0]
    };
    assert_eq!(wall(LEVEL), 7);
    assert_eq!(wall(&format!("{LEVEL}textures.paint = '#080808'")), 8);
    assert_eq!(wall(&format!("{LEVEL}legend.w = '#090909'")), 9);
    let uses_missing = game().with("g/c.toml", "version = 1\ngrid = 'Eu'");
    assert_refused(
        open(&uses_missing, "g/c.toml"),
        "g/game.toml:21:10",
        "cannot use `missing.png`",
    );
}

#[test]
fn a_level_or_a_strangers_file_may_be_called_game_toml() {
    let level = "version = 1\ngrid = 'E.'";
    for other in [level, "title = 'Some other engine'\n[window]\nwidth = 3"] {
        let files = Memory::default().with("game.toml", other).with("a.toml", level);
        assert_eq!(open(&files, "a.toml").unwrap().level.gameplay.story.title, None);
    }
    assert_eq!(
        open(&Memory::default().with("game.toml", level), "game.toml").unwrap().level.size().x,
        2
    );
}

#[test]
fn a_derived_enemy_differs_only_in_what_it_says() {
    let level = "version = 1\ngrid = 'E.e'\nlegend.e.thing.enemy = 'elite'";
    let level = open(&game().with("g/c.toml", level), "g/c.toml").unwrap().level;
    let enemies = &level.gameplay.tables.enemies;
    let [mut warden, elite] =
        ["warden", "elite"].map(|it| enemies[enemies.find(it).unwrap()].clone());
    (warden.health, warden.appearance.tint) = ([99; 4], [255, 0, 0]);
    assert_eq!(elite, warden);
    let texels = || level.atlas[level.sprites[0].texture].pictures().flatten().map(|it| it.rgba());
    assert!(
        texels().any(|[red, ..]| red > 99) && texels().all(|[_, green, blue, _]| green | blue == 0)
    );
}

#[test]
fn the_built_in_game_is_one_like_any_other_and_has_its_pictures() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/levels");
    let loaded = load(&crate::formats::Disk, &folder, &Options::default()).unwrap();
    assert_eq!(loaded.level.gameplay.tables, *builtin_tables());
    assert_eq!(loaded.level.gameplay.next.unwrap().path, folder.join("aqueduct.toml"));

    let keys = &builtin_tables().keys;
    assert_eq!(
        [Key::GOLD, Key::SILVER, Key::LOST].map(|key| keys.name(key)),
        ["gold", "silver", "lost"]
    );
    for (_, kind) in builtin_tables().enemies.iter() {
        for pose in &crate::world::rules::POSES[1..] {
            let sheet = format!("{}-{pose}", kind.appearance.pictures);
            assert!(crate::formats::art::names().any(|name| name == sheet), "{sheet}");
        }
    }
}

#[test]
fn a_mistake_in_a_game_is_named_at_its_line() {
    let head = "version = 1\nepisodes = [{ levels = 'a.toml' }]\n";
    let weapons = String::from_iter((0..5).map(|it| format!("weapons.w{it}.from = 'weapon-1'\n")));
    for (text, line, cause) in [
        ("version = 2".into(), 1, "needs a newer gridcast"),
        ("version = 1\ntitle = 'a'".into(), 1, "needs an `[[episodes]]`"),
        ("version = 1\nepisodes = [{ levels = [] }]".into(), 2, "at least one level"),
        ("version = 1\nepisodes = [{ levels = 'b.toml' }]".into(), 2, "cannot use `b.toml`"),
        ("version = 1\nepisodes = [{ levels = '../a.toml' }]".into(), 2, "in the game's folder"),
        ("version = 1\nepisodes = [{ levels = 'game.toml' }]".into(), 2, "a level's file"),
        ("version = 1\nepisodes = [{ levels = ['a.toml', './a.toml'] }]".into(), 2, "listed twice"),
        (format!("{head}title = \"a\\u001b[2J\""), 3, "(U+001B) cannot be shown"),
        (format!("{head}enemies.a.from = 'wardn'"), 3, "did you mean `warden`?"),
        (format!("{head}enemies.a.health = 3"), 3, "add `a-walk` to [textures]"),
        (format!("{head}enemies.hound.helth = 3"), 3, "did you mean `health`?"),
        (format!("{head}enemies.hound.health = [1, 2]"), 3, "one for each difficulty"),
        (format!("{head}enemies.hound.attack = []"), 3, "1 to 64 steps"),
        (format!("{head}enemies.hound = {{ aim = 'gun', projectile = 'fireball' }}"), 3, "either"),
        (format!("{head}weapons.weapon-3.attack = [{{ ticks = 1 }}]"), 3, "too short"),
        (format!("{head}pickups.a = {{ pictures = 'a.png' }}"), 3, "needs an entry in [textures]"),
        (format!("{head}pickups.crown.key = 'lost'"), 3, "cannot be had"),
        (format!("{head}inventory.weapons = ['sword']"), 3, "one of weapon-1"),
        (format!("{head}music = 'a.toml'"), 3, "cannot use `a.toml`"),
        (format!("{head}music = 'vigil.ogg'"), 3, "cannot use `vigil.ogg`"),
        (format!("{head}music = 'vigl'"), 3, "there is no music `vigl`; did you mean `vigil`?"),
        (format!("{head}music = 'polka'"), 3, "one of vigil, ascent, depths, onslaught"),
        (format!("{head}{weapons}"), 7, "at most 8 weapons"),
    ] {
        let files =
            Memory::default().with("game.toml", text).with("a.toml", "version = 1\ngrid = 'E'");
        assert_refused(open(&files, "game.toml"), &format!("game.toml:{line}:"), cause);
    }
}

#[test]
fn a_sheet_that_is_not_cut_as_its_kind_needs_gets_a_warning() {
    let warning = |sheet: &str| {
        let game = format!(
            "version = 1\nepisodes = [{{ levels = 'a.toml' }}]\ntextures.warden-attack = {sheet}"
        );
        let level = "version = 1\ngrid = 'Ew'\nlegend.w.thing.enemy = 'warden'";
        let files = Memory::default().with("game.toml", game).with("a.toml", level);
        let loaded = open(&files.with("a.pgm", "P2 6 1 255 1 2 3 4 5 6"), "a.toml").unwrap();
        String::from_iter(loaded.warnings.iter().map(Error::message))
    };
    assert!(warning("'a.pgm'").contains("say how many with `frames`"));
    assert!(warning("{ from = 'a.pgm', frames = 2 }").contains("its attack shows frame 2"));
    assert_eq!(warning("{ from = 'a.pgm', frames = 3 }") + &warning("'#ff0000'"), "");
}

const WIRED: &str = r##"version = 2
grid = "sE.GLw~"
areas = [{ x = 1, y = 0, width = 2, tag = "hall" }]
lights = [{ x = 2, y = 0.5, tag = "lamp" }]
[legend]
s = { wall = "switch", tag = "lever" }
G = { door = "door", axis = "x", lock = true, tag = "gate" }
L = { lift_height = 0.25, lock = "gold", tag = "lift" }
w = { thing = { enemy = "warden" }, tag = "guards" }
"~" = { damage = 5, speed = 0.5, tag = "pool" }
"##;

fn wired(triggers: &str) -> Result<Loaded, Error> {
    open(&Memory::default().with("a.toml", format!("{WIRED}[[triggers]]\n{triggers}")), "a.toml")
}

#[test]
fn triggers_tags_and_hazards_are_written_as_they_were_read() {
    let triggers = "use = 'lever'\nneeds = 'gold'\nrepeat = true\ndelay = 0.3\nopen = 'gate'\nraise = 'lift'
        spawn = 'guards'\nlight = { tag = 'lamp', color = '#ff0000' }\nmessage = 'Ἄνοιξε'\nsound = 'key'
        texture = { tag = 'lever', wall = 'switch-on' }\nteleport = { to = 'pool', angle = 90 }\nexit = 'secret'";
    let first = wired(triggers).unwrap();
    assert_eq!((first.level.gameplay.triggers[0].actions.len(), &first.warnings[..]), (9, &[][..]));
    let text = write(&first.level, "art").text;
    let copy = open(&Memory::default().with("a.toml", &*text), "a.toml").unwrap();
    assert_eq!(copy.warnings, []);
    assert_eq!(copy.level.gameplay.hazards, first.level.gameplay.hazards);
    assert_eq!(copy.level.gameplay.triggers[0].actions.len(), 9);
    assert!(matches!(copy.level.sprites[0].entity, Some(EntityKind::Enemy(_))));
    let of_triggers = |text: &str| {
        text[text.find("triggers = ").unwrap()..text.find("[atmosphere").unwrap()].to_owned()
    };
    assert_eq!(of_triggers(&write(&copy.level, "art").text), of_triggers(&text));
}

#[test]
fn a_trigger_that_names_nothing_gets_a_warning_and_a_malformed_one_an_error() {
    for (trigger, cause) in [
        ("use = 'levre'\nexit = true", "nothing has the tag `levre`; did you mean `lever`?"),
        ("kill = 'gate'\nexit = true", "no enemy has the tag `gate`"),
        ("open = 'lift'\nstart = true", "no door has the tag `lift`"),
        ("texture = { tag = 'gate', wall = 'moss' }\nstart = true", "no wall or pushwall has"),
        ("teleport = 'hall'\nstart = true", "2 cells have this tag"),
    ] {
        let [warning] = &wired(trigger).unwrap().warnings[..] else { panic!("{trigger}") };
        assert!(
            warning.message().contains(cause) && warning.line_and_column().unwrap().0 == 12,
            "{warning}"
        );
    }
    for (trigger, line, cause) in [
        ("use = 'lever'", 11, "does nothing"),
        ("open = 'gate'", 11, "has one cause"),
        ("use = 'lever'\nenter = 'hall'\nexit = true", 13, "has one cause"),
        ("kill = 'guards'\nrepeat = true\nexit = true", 13, "needs `use` or `enter`"),
        ("start = true\nlight = 'lamp'", 13, "such as `{ tag = "),
        ("start = true\nsound = 'door-open'", 13, "did you mean `door-opens`?"),
        ("start = true\nopn = 'gate'", 13, "did you mean `open`?"),
    ] {
        assert_refused(wired(trigger), &format!("a.toml:{line}:"), cause);
    }
}

#[test]
fn a_message_meets_the_natural_guess() {
    let with = |legend: &str| {
        open(
            &Memory::default().with(
                "a.toml",
                format!("version = 1\ngrid = 'Eax'\nlegend.x.exit = true\nlegend.a = {legend}"),
            ),
            "a.toml",
        )
    };
    assert_refused(
        with("{ pickup = 'gold-key' }"),
        "a.toml:4:",
        "write `thing = { pickup = 'gold-key' }`",
    );
    assert_refused(
        with("{ angle = 90, enemy = 'hound' }"),
        "a.toml:4:",
        "write `thing = { enemy = 'hound' }`",
    );
    assert_refused(
        with("{ thing = 'warden' }"),
        "a.toml:4:",
        "write `thing = { enemy = \"warden\" }`",
    );
    assert_refused(
        with("{ light = { color = '#ffffff', colour = '#ffffff' } }"),
        "a.toml:4:",
        "other spelling",
    );
    assert!(
        with("{ thing = 'gold-key' }").unwrap().warnings[0]
            .message()
            .contains("{ pickup = \"gold-key\" }")
    );
    assert_eq!(
        with("{ light.color = '#102030' }").unwrap().level.lights[0].colour,
        [0x10, 0x20, 0x30]
    );

    let warnings = |rows: &str| {
        let level = format!("version = 1\ngrid = {:?}", rows.replace('/', "\n"));
        open(&Memory::default().with("a.toml", level), "a.toml").unwrap().warnings.len()
    };
    assert_eq!(warnings("###/#E#/#.####/#....#/######") + warnings("#####/#E..#/#.###/#.#/###"), 0);
    assert_eq!([warnings("####/#E.#/#.#/#..#/####"), warnings("####/#E..#/#..#/####")], [1, 1]);
}
