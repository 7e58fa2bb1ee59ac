use super::*;
use crate::game::Event;
use crate::game::actor::Mode;

/// Sets the enemies on the player, and returns whether one of them bites.
fn is_reached(game: &mut Game, ticks: u32) -> bool {
    (0..ticks).any(|_| {
        game.keep_fighting();
        hold(game, STILL, 1).iter().any(|event| matches!(event, Event::Hurt { .. }))
    })
}

#[test]
fn an_enemy_takes_stairs_and_drops_but_climbs_no_ledge() {
    for (rows, z, arrives) in [
        ("443210", 0.0, true),
        ("001234", 1.0, true),
        ("000088", 2.0, true),
        ("222000", 0.0, false),
    ] {
        let mut game = Site::new(rows).thing("dog", [5, 0], z).play();
        assert_eq!(is_reached(&mut game, 400), arrives, "{rows}");
    }
}

#[test]
fn an_enemy_does_not_crawl() {
    let mut game = Site::new("00000").ceiling([2, 0], 0.7).thing("dog", [4, 0], 0.0).play();
    assert!(!is_reached(&mut game, 400));
}

#[test]
fn an_enemy_goes_under_a_bridge_to_the_stairs_and_then_over_it() {
    let mut game = Site::new("##0##/44=44/##0#3/##012").start(0.5, 1.5, 1.0);
    game = game.thing("dog", [2, 0], 0.0);
    let mut game = game.play();
    let mut heights_at_bridge = Vec::new();
    for _ in 0..600 {
        is_reached(&mut game, 1);
        let dog = game.state.actors[0];
        if dog.cell() == IVec2::new(2, 1) {
            heights_at_bridge.push(game.scene.level().sprites[0].z);
        }
    }
    heights_at_bridge.dedup();
    assert_eq!(heights_at_bridge, [None, Some(1.0)]);
    assert!(is_reached(&mut game, 200));
}

#[test]
fn enemies_call_a_lift_and_ride_it_one_after_another() {
    for (rows, other_end) in [("8880000", 2.0), ("8888000", 0.0)] {
        let site = Site::new(&format!("{rows}/888####")).lift([3, 0], other_end);
        let mut game = site.thing("dog", [5, 0], 0.0).thing("dog", [6, 0], 0.0).play();
        for _ in 0..1500 {
            is_reached(&mut game, 1);
        }
        let is_up = |dog: &crate::game::Actor| dog.z_q16 == 2 << 16;
        assert!(game.state.actors.iter().all(is_up), "{rows}: {:?}", game.state.actors);
        assert!(is_reached(&mut game, 200));
    }
}

#[test]
fn a_patrol_takes_stairs_and_turns_back_at_a_drop() {
    let mut game = Site::new("0#02344").thing("guard", [6, 0], 1.0).play();
    game.state.actors[0].mode = Mode::Patrol;
    let mut columns = Vec::new();
    for _ in 0..600 {
        game.tick(&STILL);
        columns.push(game.state.actors[0].goal.cell.x);
    }
    columns.dedup();
    assert_eq!(columns[..4], [5, 4, 3, 4]);
}

#[test]
fn sight_goes_over_a_low_wall_but_not_through_a_floor() {
    let wall = |top| Site::new("00000").shape([1, 0], Shape::Wall, 0.0, top);
    let crouch = Input { crouch: true, ..STILL };
    for (site, z, input, is_seen) in [
        (wall(0.45), 0.0, STILL, true),
        (wall(0.45), 0.0, crouch, false),
        (wall(0.6), 0.0, STILL, false),
        (wall(0.6).floor([4, 0], 1.5), 1.5, STILL, true),
        (Site::new("====="), 0.0, STILL, true),
        (Site::new("====="), 1.0, STILL, false),
    ] {
        let mut game = site.thing("guard", [4, 0], z).play();
        hold(&mut game, input, 12);
        assert_eq!(game.sees_player(&game.state.actors[0]), is_seen, "{z}, {input:?}");
    }
}

#[test]
fn without_aim_help_a_shot_needs_the_right_pitch() {
    for (pitch_deg, has_aim_help, is_hit) in
        [(0.0, true, true), (0.0, false, false), (33.0, false, true), (42.0, false, false)]
    {
        let mut site = Site::new("0008").thing("guard", [3, 0], 2.0);
        site.level.start.pitch_deg = pitch_deg;
        let events = hold(&mut site.play(), Input { free_aim: !has_aim_help, ..FIRE }, 10);
        assert_eq!(events.contains(&Event::Hit), is_hit, "{pitch_deg}, {has_aim_help}");
    }
}

#[test]
fn aim_help_prefers_the_line_of_fire_and_shoots_through_no_floor() {
    let site = Site::new("000000").slab([3, 0], 1.75, 2.0);
    let game = site.thing("guard", [3, 0], 2.0).thing("guard", [5, 0], 0.0).play();
    assert_eq!(game.target(true), Some(1));
    assert_eq!(Site::new("====").thing("guard", [3, 0], 1.0).play().target(true), None);
}

#[test]
fn a_shot_is_heard_upstairs_only_through_an_opening() {
    for (rows, is_heard) in [("=====", false), ("==0==", true)] {
        let mut game = Site::new(rows).thing("guard", [4, 0], 1.0).play();
        game.state.actors[0].facing = 0;
        hold(&mut game, FIRE, 10);
        assert_eq!(!game.state.actors[0].is_calm(), is_heard, "{rows}");
    }
}

#[test]
fn what_an_enemy_drops_on_a_bridge_stays_on_it() {
    let mut game = Site::new("====").start(0.5, 0.5, 1.0).thing("guard", [2, 0], 1.0).play();
    game.state.actors[0].health = 1;
    hold(&mut game, FIRE, 10);
    let dropped = game.scene.level().sprites[1];
    assert_eq!((dropped.visible, dropped.z), (true, Some(1.0)));
}
