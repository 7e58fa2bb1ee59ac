//! The episode "The Beacon": that it can be finished, holds no trap, and is kind to a newcomer.

use std::rc::Rc;

use super::records::{assert_finishes, kept_demo};
use super::routes::{place_of_item, routes_from, traps};
use super::*;
use crate::formats::Disk;
use crate::game::Event;
use crate::game::demo::{Demo, Replay};
use crate::game::place::Place;
use crate::world::sound::Cue;
use crate::world::{Difficulty, Face, TICKS_PER_SECOND};

/// Replays a demo. Whenever triggers have acted and the lifts have come to rest, there must be a way
/// back from everywhere that the player could walk or fall to. Returns the game at its end.
fn assert_has_no_traps(demo: Demo) -> Game {
    let (mut replay, mut game) = Replay::start(demo, "a.demo".as_ref(), Rc::new(Disk)).unwrap();
    let mut acted_before = None;
    while replay.advance(&mut game).unwrap() {
        let acted = Some(game.state.triggers.acted.len());
        if acted != acted_before && game.state.lifts.trips.is_empty() {
            acted_before = acted;
            assert_eq!(traps(&game, game.place_for_triggers()), [], "at tick {}", game.scene.tick);
        }
    }
    game
}

/// Pushes each secret wall of a finished level. Every pickup must then be in reach without a jump.
fn assert_secrets_open(mut game: Game) {
    game.state.outcome = None;
    let start = game.scene.level().start;
    game.place(&start);
    let home = game.place_for_triggers();
    let reachable = |game: &Game| Vec::from_iter(routes_from(game, home).iter().map(|it| it.to));
    for wall in game.scene.pushwalls().to_vec() {
        let places = reachable(&game);
        let floor_q16 = Place::of_tile(&game.scene, wall.home).floor_q16(&game.scene);
        let is_open = |face: &Face| {
            let beside = |it: &&Place| it.cell == wall.home - face.inward();
            places.iter().filter(beside).any(|it| it.floor_q16(&game.scene) == floor_q16)
        };
        let face = Face::ALL.into_iter().find(is_open).expect("nobody can reach this secret");
        game.state.movers.push(&game.scene, wall.home, face);
    }
    let invulnerable = Cheats { is_invulnerable: true, ..STILL.cheats };
    hold(&mut game, Input { cheats: invulnerable, ..STILL }, 4 * TICKS_PER_SECOND);
    let places = reachable(&game);
    for item in game.spawns.items.iter().filter(|it| it.dropped_by.is_none()) {
        let place = place_of_item(&game, item.sprite);
        assert!(places.contains(&place), "the pickup at {place:?} is out of reach");
    }
}

fn assert_plays_through(name: &str, next: Option<&str>) {
    let parameters = StartParameters::new(format!("builtin:{name}"));
    let demo = kept_demo(name, &parameters);
    assert_eq!(demo.start().parameters.difficulty, Difficulty::Normal);
    assert_secrets_open(assert_has_no_traps(demo.clone()));
    assert_finishes(demo, 997);
    let found = parameters.begin(&Disk).unwrap().0.scene.level().gameplay.next.clone();
    assert_eq!(found.map(|it| it.path), next.map(|it| format!("builtin:{it}").into()));
}

#[test]
fn a_demo_finishes_the_water_gate() {
    assert_plays_through("watergate", Some("aqueduct"));
}

#[test]
fn a_demo_finishes_the_aqueduct() {
    assert_plays_through("aqueduct", Some("foundry"));
}

#[test]
fn a_demo_finishes_the_foundry() {
    assert_plays_through("foundry", Some("summit"));
}

#[test]
fn a_demo_finishes_the_summit() {
    assert_plays_through("summit", None);
}

#[test]
fn a_drop_is_a_trap_unless_a_stair_leads_back() {
    let trapped = |row: &str| {
        let legend = "p.floor_height = -0.5\ns.floor_height = -0.25\nX.exit = true";
        let text = format!("version = 2\nceiling = 'sky'\ngrid = '{row}'\n[legend]\n{legend}");
        let text = text + "\n[[things]]\nx = 0.5\ny = 0.5\nenemy = 'hound'";
        let files = Memory::default().with("a.toml", text);
        let (game, _) = StartParameters::new("a.toml").begin(&files).unwrap();
        Vec::from_iter(traps(&game, game.place_for_triggers()).iter().map(|it| it.cell.x))
    };
    assert_eq!(trapped("XE.p"), [3]);
    assert_eq!(trapped("XE.sp"), [0; 0]);
}

#[test]
fn a_newcomer_who_fires_and_walks_straight_ahead_finds_the_switch_and_comes_to_no_harm() {
    let parameters = StartParameters {
        difficulty: Difficulty::Hard,
        ..StartParameters::new("builtin:watergate")
    };
    let (mut game, _) = parameters.begin(&Disk).unwrap();
    let mut events = hold(&mut game, FIRE, 5 * TICKS_PER_SECOND);
    events.extend(hold(&mut game, Input { activate: true, ..FORWARD }, 25 * TICKS_PER_SECOND));
    assert!(!events.iter().any(|it| matches!(it, Event::Hurt { .. })));
    assert!(events.contains(&Event::Sound(Cue::Switch, None)));
}
