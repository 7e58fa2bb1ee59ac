//! Triggers, and floors that hurt or slow.

use super::*;
use crate::game::actor::Mode;
use crate::game::{Event, Outcome, format, save::Save};
use crate::render::{Frame, Settings, Setup, Size, reference};
use crate::world::rules::Key;

const LEGEND: &str = r##"
[legend]
s = { wall = "#204060", tag = "switch" }
G = { door = "#405060", axis = "x", lock = true, tag = "gate" }
D = { door = "#405060", axis = "x", tag = "gate" }
a.tag = "a"
b.tag = "b"
L = { lift_height = 1, lock = true, tag = "lift" }
1.floor_height = 1
k.thing = { pickup = "gold-key", tag = "loot" }
c.thing = { pickup = "coins", tag = "loot" }
g.thing = { enemy = "guard", ambush = true, tag = "guards" }
d.thing = { enemy = "dog", tag = "guards" }
H.thing = { enemy = "guard", difficulty = "hard", tag = "guards" }
o.thing = { texture = "#808080", solid = true, tag = "barrel" }
l = { light = "#ffffff", tag = "lamp" }
"~" = { damage = 15, speed = 0.5 }
"=" = { damage = 15, slabs = [{ bottom = 0.125, top = 0.25, texture = "#808080" }] }
"##;

fn files(rows: &str, triggers: &str) -> Memory {
    let head = "version = 2\nfloor = '#333333'\nceiling = '#444444'\nceiling_height = 3";
    let grid = rows.replace('/', "\n");
    Memory::default()
        .with("a.toml", format!("{head}\ngrid = {grid:?}\ntriggers = [{triggers}]{LEGEND}"))
}

fn play(rows: &str, triggers: &str) -> Game {
    let (game, warnings) = StartParameters::new("a.toml").begin(&files(rows, triggers)).unwrap();
    assert_eq!(warnings, []);
    game
}

fn x(game: &Game) -> i32 {
    game.state.player.cell().x
}

fn messages(events: &[Event]) -> usize {
    events.iter().filter(|event| matches!(event, Event::Message(_))).count()
}

fn press(game: &mut Game) -> Vec<Event> {
    [hold(game, USE, 3), hold(game, STILL, 1)].concat()
}

fn picture(game: &Game) -> Frame {
    let mut frame = Frame::default();
    let settings = Settings::new(Size::new(48, 32).unwrap());
    let camera = game.camera(1.0, Look::default());
    reference::render(&Setup::default().plan(game.scene(), &camera, &settings, &[]), &mut frame);
    frame
}

#[test]
fn a_switch_fires_once_or_at_each_press_and_never_while_the_key_is_held() {
    for (repeat, times) in [(false, 1), (true, 3)] {
        let mut game =
            play("Es", &format!("{{ use = 'switch', repeat = {repeat}, message = 'Hi' }}"));
        assert_eq!((0..3).map(|_| messages(&press(&mut game))).sum::<usize>(), times);
    }
    assert_eq!(messages(&press(&mut play("E#s", "{ use = 'switch', message = 'Hi' }"))), 0);
    assert_eq!(messages(&press(&mut play("E..s", "{ use = 'switch', message = 'Hi' }"))), 0);
}

#[test]
fn a_delay_is_exact_and_starts_again_with_its_cause() {
    let mut game = play("Es", "{ use = 'switch', repeat = true, delay = 1, message = 'Hi' }");
    press(&mut game);
    hold(&mut game, STILL, 30);
    hold(&mut game, USE, 1);
    assert_eq!(messages(&hold(&mut game, STILL, 69)), 0);
    assert_eq!(messages(&hold(&mut game, STILL, 1)), 1);
}

#[test]
fn a_trigger_that_needs_a_key_says_so_and_is_not_used_up() {
    let mut game = play("kEs", "{ use = 'switch', needs = 'gold', exit = 'secret' }");
    assert!(press(&mut game).contains(&Event::Locked(Key::GOLD)));
    hold(&mut game, Input { forward: -127, ..STILL }, 20);
    hold(&mut game, FORWARD, 20);
    press(&mut game);
    assert_eq!(game.outcome(), Some(Outcome::Left { is_secret: true }));
}

#[test]
fn a_locked_gate_opens_only_by_its_trigger_and_then_stays_open() {
    let mut game = play("aEG.", "{ enter = 'a', open = 'gate' }");
    assert!(press(&mut game).contains(&Event::WorkedElsewhere));
    hold(&mut game, Input { activate: true, ..FORWARD }, 100);
    assert_eq!(game.pose().position.x, 2.25);
    assert_eq!(game.scene.doors()[0].openness(), 0.0);
    hold(&mut game, Input { forward: -127, ..STILL }, 60);
    hold(&mut game, STILL, 1000);
    hold(&mut game, FORWARD, 100);
    assert_eq!(x(&game), 3);
}

#[test]
fn doors_are_closed_locked_and_unlocked() {
    let opens_by_hand = |door: char, actions: &str| {
        let mut game = play(&format!("E{door}."), actions);
        hold(&mut game, STILL, 200);
        assert_eq!(game.scene.doors()[0].openness(), 0.0, "{actions}");
        hold(&mut game, USE, 70);
        game.scene.doors()[0].openness() == 1.0
    };
    let then = |action| {
        format!(
            "{{ start = true, open = 'gate' }}, {{ start = true, delay = 1, {action} = 'gate' }}"
        )
    };
    assert!(opens_by_hand('D', &then("close")) && !opens_by_hand('G', &then("close")));
    assert!(!opens_by_hand('D', &then("lock")));
    assert!(opens_by_hand('G', "{ start = true, unlock = 'gate' }"));
}

#[test]
fn a_locked_lift_is_a_floor_that_only_triggers_move() {
    let height = |game: &Game| game.scene.lifts()[0].floor_height();
    let mut game = play("EL1", "{ start = true, delay = 5, raise = 'lift' }");
    hold(&mut game, FORWARD, 100);
    press(&mut game);
    hold(&mut game, FORWARD, 200);
    assert_eq!((x(&game), height(&game)), (1, 0.0));
    hold(&mut game, FORWARD, 200);
    assert_eq!((x(&game), height(&game)), (2, 1.0));

    let mut game = play("LEs", "{ use = 'switch', repeat = true, move = 'lift' }");
    for expected in [1.0, 0.0] {
        press(&mut game);
        hold(&mut game, STILL, 100);
        assert_eq!(height(&game), expected);
    }
}

#[test]
fn enemies_neither_open_a_locked_gate_nor_call_a_locked_lift() {
    for rows in ["E.G.g", "1L.g"] {
        let mut game = play(rows, "{ start = true, wake = 'guards' }");
        game.place(&crate::world::Camera::new(0.5, 0.5, 0.0));
        hold(
            &mut game,
            Input { cheats: Cheats { is_invulnerable: true, ..STILL.cheats }, ..STILL },
            700,
        );
        assert!(!game.state.actors[0].is_calm());
        assert!(game.scene.doors().iter().all(|door| door.openness() == 0.0), "{rows}");
        assert!(game.scene.lifts().iter().all(|lift| lift.floor_height() == 0.0), "{rows}");
    }
}

#[test]
fn teleporters_work_both_ways_without_bouncing() {
    let mut game = play(
        "Ea#.b.",
        "{ enter = 'a', repeat = true, teleport = { to = 'b', angle = 180 } },
         { enter = 'b', repeat = true, teleport = 'a' }",
    );
    let teleports =
        |events: Vec<Event>| events.iter().filter(|&&it| it == Event::Teleported).count();
    assert_eq!(teleports(hold(&mut game, FORWARD, 60)), 1);
    assert_eq!((x(&game), game.pose().angle_deg), (3, 180.0));
    assert_eq!(teleports(hold(&mut game, Input { forward: -127, ..STILL }, 30)), 1);
    assert_eq!((x(&game), game.pose().angle_deg), (1, 180.0));
}

#[test]
fn a_group_fires_when_the_last_of_it_is_taken_or_dead() {
    let mut game = play("E.c..k", "{ take = 'loot', message = 'Hi' }");
    assert_eq!((messages(&hold(&mut game, FORWARD, 50)), game.tally().treasure.done), (0, 1));
    assert_eq!(messages(&hold(&mut game, FORWARD, 90)), 1);

    let mut game = play("E.d.d", "{ kill = 'guards', exit = true }");
    while game.outcome().is_none() {
        assert!(game.tally().enemies.done < 2);
        game.tick(&FIRE);
    }
    assert_eq!(
        (game.tally().enemies.done, game.outcome()),
        (2, Some(Outcome::Left { is_secret: false }))
    );

    // A group that is empty at this difficulty must not bar the way.
    assert_eq!(
        messages(&hold(&mut play("E.H", "{ kill = 'guards', message = 'Hi' }"), STILL, 1)),
        1
    );
}

#[test]
fn things_that_a_trigger_spawns_are_not_there_before() {
    let triggers =
        "{ enter = 'a', spawn = ['guards', 'loot', 'barrel'] }, { take = 'loot', message = 'Hi' }";
    let mut game = play("Ecog.a", triggers);
    assert!(game.scene.level().sprites.iter().all(|sprite| !sprite.visible));
    assert_eq!(
        (hold(&mut game, FIRE, 30).contains(&Event::Hit), game.tally().treasure.done),
        (false, 0)
    );
    assert_eq!(messages(&hold(&mut game, FORWARD, 100)), 0);
    assert_eq!((x(&game), game.tally().enemies.done), (5, 0));
    assert!(game.state.actors[0].mode != Mode::Absent && game.state.item_present[0]);
    assert!(game.scene.level().sprites[..3].iter().all(|sprite| sprite.visible));
    assert!(game.scene.level().sprites[1].solid);
}

#[test]
fn a_changed_light_or_texture_draws_as_a_level_that_was_written_so() {
    let triggers = "{ start = true, light = { tag = 'lamp', colour = '#ff0000' }, texture = [
        { tag = 'switch', wall = '#00ff00' },
        { tag = 'a', floor = '#0000ff', ceiling = '#00ffff' },
        { tag = 'lift', floor = '#ffff00' }] }";
    let mut game = play("E.laLs", triggers);
    let (mut setup, settings) = (Setup::default(), Settings::new(Size::new(48, 32).unwrap()));
    let (camera, before) = (game.camera(1.0, Look::default()), picture(&game));
    setup.plan(game.scene(), &camera, &settings, &[]);
    game.tick(&STILL);
    let mut after = Frame::default();
    reference::render(&setup.plan(game.scene(), &camera, &settings, &[]), &mut after);

    let text = String::from_utf8(
        crate::formats::Files::read(&files("E.laLs", ""), "a.toml".as_ref()).unwrap(),
    );
    let text = (text.unwrap().replace("#204060", "#00ff00").replace("#ffffff", "#ff0000"))
        .replace("a.tag = \"a\"", "a = { floor = '#0000ff', ceiling = '#00ffff' }")
        .replace("lift_height = 1,", "lift_height = 1, floor = '#ffff00',");
    let written = StartParameters::new("a.toml").begin(&Memory::default().with("a.toml", text));
    assert!(after.pixels() != before.pixels());
    assert!(after.pixels() == picture(&written.unwrap().0).pixels());
}

#[test]
fn a_floor_hurts_and_slows_only_those_who_stand_on_it() {
    let walk = |rows| {
        let mut game = play(rows, "{ start = true, message = 'Hi' }");
        hold(&mut game, FORWARD, 15);
        let from_q16 = game.state.player.position_q16.x;
        hold(&mut game, FORWARD, 140);
        ((game.state.player.position_q16.x - from_q16 + 0x4000) >> 15, game.state.inventory.health)
    };
    assert_eq!(walk("E........."), (14, 100));
    assert_eq!(walk("E~~~~~~~~~"), (7, 70));
    assert_eq!(walk("E========="), (14, 100));
}

#[test]
fn cheats_fly_protect_and_give() {
    let cheats = Cheats { flies: true, is_invulnerable: true, takes_all: true };
    let mut game = play("E~1.", "");
    hold(&mut game, Input { cheats, ..FORWARD }, 140);
    assert_eq!((x(&game), game.state.inventory.health, game.state.inventory.ammo), (1, 100, 99));
    assert!(game.state.inventory.has_key(Key::SILVER) && !game.state.inventory.has_key(Key::LOST));
    hold(&mut game, Input { cheats, jump: true, ..FORWARD }, 140);
    hold(&mut game, Input { cheats, ..STILL }, 70);
    assert_eq!((x(&game), game.pose().floor_height), (3, 2.25));
    hold(&mut game, STILL, 70);
    assert_eq!(game.pose().floor_height, 0.0);
}

/// Every action is set off at random, and at every few ticks the game goes through a save's bytes.
#[test]
fn a_loaded_game_goes_on_exactly_as_the_saved_one() {
    let files = files(
        "#s#s###/s.a.G.g/#lEbL1c/sok~D.d",
        "{ use = 'switch', repeat = true, delay = 0.2, move = 'lift', open = 'gate', spawn = 'barrel',
           texture = { tag = 'switch', wall = '#00ff00' }, light = { tag = 'lamp', intensity = 0 } },
         { enter = 'a', repeat = true, lock = 'gate', spawn = ['guards', 'loot'], wake = 'guards',
           texture = { tag = 'switch', wall = '#ff0000' }, light = { tag = 'lamp', intensity = 2 } },
         { enter = 'b', repeat = true, delay = 1, unlock = ['gate', 'lift'], teleport = 'a' }",
    );
    let (parameters, path) = (StartParameters::new("a.toml"), "a".as_ref());
    let (mut game, _) = parameters.begin(&files).unwrap();
    let start = Save::at_start(parameters, &game);
    let mut loaded = start.resume(&files, path).unwrap();
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..80 {
        let look = Look { right: rng.i16(-900..900), up: 0 };
        let cheats = Cheats { is_invulnerable: true, flies: rng.u8(..8) == 0, takes_all: false };
        let input = Input { look, cheats, activate: rng.bool(), jump: rng.u8(..4) == 0, ..FORWARD };
        for _ in 0..25 {
            game.tick(&input);
            loaded.tick(&input);
            assert_eq!(format::tick_checksum(&loaded), format::tick_checksum(&game));
        }
        let bytes = start.advanced_to(&game).to_bytes().unwrap();
        loaded = Save::from_bytes(path, &bytes).unwrap().resume(&files, path).unwrap();
        assert!(picture(&loaded).pixels() == picture(&game).pixels());
    }
    assert_eq!(game.state.triggers.acted.len(), 3);
}

#[test]
fn a_save_outlives_a_new_message_but_not_a_new_trigger() {
    let resumes = |new: &str| {
        let game = play("Es", "{ use = 'switch', message = 'Hi' }");
        let save = Save::at_start(StartParameters::new("a.toml"), &game).advanced_to(&game);
        save.resume(&files("Es", new), "a".as_ref()).is_ok()
    };
    assert!(resumes("{ use = 'switch', message = 'Hello' }"));
    assert!(!resumes("{ start = true, message = 'Ho' }, { use = 'switch', message = 'Hi' }"));
}
