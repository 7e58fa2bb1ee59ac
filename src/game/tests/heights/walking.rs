use super::*;
use crate::game::Outcome;

#[test]
fn a_step_of_three_tenths_is_walked_up_and_a_higher_one_is_not() {
    for (step, end_x) in [(0.3, 2.75), (0.305, 0.75)] {
        let mut game = Site::new("000").floor([1, 0], step).floor([2, 0], 2.0 * step).play();
        assert_eq!(go(&mut game, FORWARD, 99).x, end_x, "{step}");
    }
}

#[test]
fn the_eye_glides_up_and_down_stairs_and_comes_to_rest() {
    let mut game = Site::new("0123444").play();
    for (input, rest) in [(FORWARD, 1.5), (BACK, 0.5)] {
        let track = eye_track(&mut game, Input { run: true, ..input }, 120);
        assert!(largest_change(&track) < 0.05, "{track:?}");
        assert!(track.is_sorted() || track.iter().rev().is_sorted(), "{track:?}");
        assert_eq!(track.last(), Some(&rest));
    }
}

#[test]
fn a_jump_rises_half_a_cell_and_reaches_a_ledge_of_three_quarters() {
    let mut game = Site::new("01").play();
    game.tick(&JUMP);
    let track = eye_track(&mut game, STILL, 50);
    assert!((0.99..1.0).contains(&track.iter().copied().fold(0.0, f64::max)));
    assert_eq!(track.last(), Some(&0.5));
    for (rows, end_x) in [("03", 1.75), ("04", 0.75)] {
        let end = go(&mut Site::new(rows).play(), Input { jump: true, ..FORWARD }, 200);
        assert_eq!(end.x, end_x, "{rows}");
    }
}

#[test]
fn a_jump_ends_at_the_ceiling() {
    let track = eye_track(&mut Site::new("0").ceiling([0, 0], 1.0).play(), JUMP, 50);
    assert_eq!(track.into_iter().fold(0.0, f64::max), 0.75);
}

#[test]
fn no_jump_gets_over_a_flat_levels_wall_pane_or_solid_sprite() {
    let site = || Site::new("000");
    for site in [
        site().shape([1, 0], Shape::Wall, 0.0, 1.0),
        site().shape([1, 0], Shape::Pane(Axis::X), 0.0, 1.0),
        site().thing("barrel", [1, 0], 0.0),
    ] {
        assert!(go(&mut site.play(), Input { jump: true, run: true, ..FORWARD }, 300).x <= 1.25);
    }
}

#[test]
fn the_longest_fall_ends_on_a_ceiling_of_no_thickness() {
    let site = Site::new("00").floor([0, 0], 64.0).floor([1, 0], -64.0).ceiling([1, 0], -62.0);
    let mut game = site.play();
    assert_eq!(feet(&game).z, 64.0, "the start is moved out of the ground");
    let track = eye_track(&mut game, FORWARD, 500);
    assert_eq!((largest_change(&track), feet(&game).z), (0.5, -62.0));
}

#[test]
fn headroom_decides_between_walking_crouching_and_stopping() {
    for (ceiling, passes) in [(0.75, [true, true]), (0.5, [false, true]), (0.49, [false, false])] {
        let passed = [false, true].map(|crouch| {
            let mut game = Site::new("0000").ceiling([2, 0], ceiling).play();
            go(&mut game, Input { crouch, ..FORWARD }, 200).x > 3.0
        });
        assert_eq!(passed, passes, "{ceiling}");
    }
    let mut game = Site::new("01").ceiling([1, 0], 0.9).play();
    assert_eq!(go(&mut game, FORWARD, 50).x, 0.75, "a step takes its height off the headroom");
}

#[test]
fn a_player_stays_crouched_until_there_is_room_to_stand() {
    let mut game = Site::new("00").ceiling([0, 0], 0.5).play();
    let track = eye_track(&mut game, JUMP, 30);
    assert!(track.iter().all(|eye| (eye - 0.3).abs() < 1e-4), "{track:?}");
    assert_eq!(eye_track(&mut game, FORWARD, 70).last(), Some(&0.5));
}

#[test]
fn a_bridge_is_walked_on_and_under() {
    for (rows, z) in [("4==4", 1.0), ("0==0", 0.0)] {
        let mut game = Site::new(rows).play();
        for _ in 0..80 {
            assert_eq!(go(&mut game, FORWARD, 1).z, z);
        }
        assert_eq!(feet(&game).x, 3.75);
    }
}

#[test]
fn the_top_of_a_wall_is_a_floor() {
    let mut game = Site::new("404").shape([1, 0], Shape::Wall, 0.0, 1.25).play();
    assert_eq!(go(&mut game, FORWARD, 20).z, 1.25);
}

/// Returns a game on the upper or the lower storey of a corridor.
fn corridor(z: f64, fill: impl FnOnce(Site) -> Site) -> Game {
    fill(Site::new("=====/#####").start(0.5, 0.5, z)).special([0, 1], EXIT).play()
}

const EXIT: Special = Special::Exit { is_secret: false, axis: None };

#[test]
fn doors_panes_pushwalls_and_solid_sprites_block_only_their_own_storey() {
    for (own, other, top) in [(0.0, 1.0, 0.75), (1.0, 0.0, 2.0)] {
        for shape in [DOOR, Shape::Pane(Axis::X), Shape::Pushwall, Shape::Open] {
            let ends = [own, other].map(|z| {
                let mut game = corridor(z, |site| match shape {
                    Shape::Open => site.thing("barrel", [1, 0], own),
                    _ => site.shape([1, 0], shape, own, top),
                });
                go(&mut game, FORWARD, 99).x
            });
            assert!(ends[0] <= 1.25 && ends[1] == 4.75, "{shape:?} at {own}: {ends:?}");
        }
    }
}

#[test]
fn doors_and_pushwalls_are_used_only_from_their_own_storey() {
    for base in [0.0, 1.0] {
        for z in [0.0, 1.0] {
            let mut game = corridor(z, |site| site.shape([1, 0], DOOR, base, base + 1.0));
            hold(&mut game, USE, 9);
            assert_eq!(game.scene.doors()[0].open_q16 > 0, z == base);
            let mut game = corridor(z, |it| it.shape([1, 0], Shape::Pushwall, base, base + 1.0));
            hold(&mut game, USE, 9);
            assert_eq!(game.scene.pushwalls()[0].travel_q16 > 0, z == base);
        }
    }
}

#[test]
fn a_door_shuts_under_a_player_on_the_bridge_above_it() {
    let mut game = corridor(0.0, |site| site.shape([1, 0], DOOR, 0.0, 1.0));
    hold(&mut game, USE, 70);
    game.place(&Camera::new(1.5, 0.5, 0.0).with_floor_height(1.0));
    hold(&mut game, STILL, 500);
    assert_eq!(game.scene.doors()[0].open_q16, 0);
}

#[test]
fn pickups_and_exits_act_only_on_their_own_storey() {
    for (z, score, has_left) in [(0.0, 100, true), (1.0, 500, false)] {
        let mut game = corridor(z, |site| {
            site.thing("coins", [1, 0], 0.0).thing("goblet", [2, 0], 1.0).special([4, 0], EXIT)
        });
        hold(&mut game, FORWARD, 99);
        assert_eq!(game.state.inventory.score, score);
        assert_eq!(matches!(game.outcome(), Some(Outcome::Left { .. })), has_left);
    }
}

#[test]
fn the_map_shows_the_players_own_storey_and_the_stairs_in_sight() {
    for (z, rises, shape) in [(0.0, [0.0, 1.0], DOOR), (1.0, [0.0, 0.0], Shape::Open)] {
        let site = Site::new("===4/####").shape([1, 0], DOOR, 0.0, 1.0).start(0.5, 0.5, z);
        let mut game = site.play();
        hold(&mut game, USE, 99);
        let cell = |x| game.map()(IVec2::new(x, 0)).unwrap();
        assert_eq!(([cell(2).rise, cell(3).rise], cell(1).shape), (rises, shape));
    }
    let mut game = Site::new("01234#0").play();
    hold(&mut game, STILL, 20);
    assert!((0..7).filter(|&x| game.seen.contains(IVec2::new(x, 0))).eq(0..6));
}
