use glam::{DVec2, IVec2};

use super::{FORWARD, STILL, USE};
use crate::game::movers::DOOR_TICKS;
use crate::game::*;
use crate::math::ONE_Q16;
use crate::world::{Atlas, Axis, Level, Shape, Sprite, Texel, Texture, Tile};

/// `#` wall, `D` door, `P` pushwall, `|` grate, `A` archway, `o` solid sprite.
fn game(rows: &[&str], x: f64, y: f64, angle_deg: f64) -> Game {
    let mut atlas = Atlas::default();
    let mut bars = |is_bar: fn(u32) -> bool| {
        let texel = |x, _| Texel::new([99, 99, 99, if is_bar(x) { 255 } else { 0 }], 0);
        atlas.add(Texture::from_fn(16, 16, texel).unwrap()).unwrap()
    };
    let (solid, grate, arch) =
        (bars(|_| true), bars(|x| x % 4 == 0), bars(|x| !(2..14).contains(&x)));
    let ground = Tile::open(solid, None);
    let mut level = Level::new(rows[0].len() as u32, rows.len() as u32, atlas, ground).unwrap();
    for (y, row) in (0..).zip(rows) {
        for (x, letter) in (0..).zip(row.chars()) {
            let (shape, texture) = match letter {
                '#' => (Shape::Wall, solid),
                'D' => (Shape::Door(Axis::X), solid),
                'P' => (Shape::Pushwall, solid),
                '|' => (Shape::Pane(Axis::X), grate),
                'A' => (Shape::Pane(Axis::X), arch),
                _ => (Shape::Open, solid),
            };
            let tile = level.add_tile(ground.with(shape, 1, texture)).unwrap();
            level.set(x, y, tile);
            if letter == 'o' {
                let sprite = Sprite::new(f64::from(x) + 0.5, f64::from(y) + 0.5, solid);
                level.sprites.push(Sprite { solid: true, ..sprite });
            }
        }
    }
    Game::new(Scene::new(level).unwrap(), &Camera::new(x, y, angle_deg))
}

/// Returns where the player ends up.
fn hold(game: &mut Game, input: Input, ticks: u32) -> DVec2 {
    for _ in 0..ticks {
        game.tick(&input);
    }
    game.camera(1.0, Look::default()).position
}

#[test]
fn walking_covers_three_and_a_half_cells_a_second_in_any_direction() {
    let room = ["................"; 16];
    for (input, cells) in [
        (FORWARD, 3.5),
        (Input { strafe: -127, ..FORWARD }, 3.5),
        (Input { run: true, ..FORWARD }, 7.0),
    ] {
        let walked = hold(&mut game(&room, 8.0, 8.0, 30.0), input, 70).distance(DVec2::splat(8.0));
        assert!((walked - cells).abs() < 0.02, "{input:?} went {walked}");
    }
    let strafed = hold(&mut game(&room, 8.0, 8.0, 0.0), Input { strafe: 127, ..STILL }, 20);
    assert_eq!((strafed.x, strafed.y.round()), (8.0, 9.0), "right of east is south");
}

#[test]
fn the_player_slides_along_a_wall_and_rests_in_the_corner() {
    let mut game = game(&["######", "#....#", "#....#", "######"], 1.5, 2.5, 30.0);
    let sliding = hold(&mut game, FORWARD, 30);
    assert!(sliding.y == 2.75 && sliding.x > 2.7, "{sliding}");
    hold(&mut game, FORWARD, 100);
    let resting = game.camera(0.0, Look::default());
    assert_eq!(resting.position, DVec2::new(4.75, 2.75));
    hold(&mut game, FORWARD, 1);
    assert_eq!(game.camera(0.5, Look::default()), resting);
}

#[test]
fn random_input_passes_no_wall_diagonal_gap_or_edge_of_the_map() {
    let mut game = game(&["...#..", "..#...", ".#....", "#....."], 0.5, 0.5, 45.0);
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..2000 {
        let look = Look { right: rng.i16(..), up: rng.i16(..) };
        let input = Input { forward: rng.i8(..), strafe: rng.i8(..), look, run: true, ..STILL };
        let at = hold(&mut game, input, 1).min(hold(
            &mut game,
            Input { look: Look::default(), ..input },
            9,
        ));
        assert!(at.min_element() >= 0.25 && at.floor().element_sum() < 3.0, "{at}");
    }
}

#[test]
fn no_step_is_long_enough_to_tunnel() {
    let game = game(&["....|...."], 0.5, 0.5, 0.0);
    let player = &game.state.player;
    let around =
        game.obstacles.around(&game.scene, [].into_iter(), player.position_q16, 8 * ONE_Q16);
    let moved_q16 = around.slide(&player.body(), IVec2::X * 8 * ONE_Q16);
    assert_eq!(player.position_q16.x + moved_q16.x, 4 * ONE_Q16 + ONE_Q16 / 4);
}

fn without_corner_correction(game: Game) -> Game {
    Game { rules: RulesVersion::V1, ..game }
}

#[test]
fn things_block_as_they_are_drawn() {
    for (row, y, end_x) in
        [("..|..", 0.5, 2.25), ("..A..", 0.5, 4.75), ("..A..", 0.3, 2.25), ("..o..", 0.5, 1.95)]
    {
        let end = hold(&mut without_corner_correction(game(&[row], 0.5, y, 0.0)), FORWARD, 200);
        assert!((end.x - end_x).abs() < 1e-4, "{row} at y = {y}: {end}");
    }
}

#[test]
fn a_player_who_starts_in_a_wall_can_leave_it() {
    assert_eq!(hold(&mut game(&["#.#"], 0.5, 0.5, 0.0), FORWARD, 99).x, 1.75);
}

#[test]
fn a_door_lets_the_player_by_once_the_gap_is_wide_enough() {
    let mut game = without_corner_correction(game(&["..D.."], 1.5, 0.5, 0.0));
    assert_eq!(hold(&mut game, FORWARD, 50).x, 2.25);
    hold(&mut game, USE, 1);
    assert_eq!(hold(&mut game, FORWARD, 47).x, 2.25);
    assert_eq!(game.scene.doors()[0].open_q16, 3 * ONE_Q16 / 4);
    assert!(hold(&mut game, FORWARD, 1).x > 2.25);

    hold(&mut game, STILL, 2 * DOOR_TICKS);
    assert_eq!(game.scene.doors()[0].open_q16, ONE_Q16, "it does not close on the player");
    hold(&mut game, FORWARD, 100);
    assert_eq!(game.scene.doors()[0].open_q16, 0);
}

#[test]
fn a_door_out_of_reach_or_behind_a_grate_stays_shut() {
    for (row, x) in [("...D.", 0.5), (".|D..", 1.2)] {
        let mut game = game(&[row], x, 0.5, 0.0);
        hold(&mut game, USE, 9);
        assert_eq!(game.scene.doors()[0].open_q16, 0, "{row}");
    }
}

#[test]
fn a_pushwall_glides_two_cells_or_to_an_obstacle_and_blocks_on_its_way() {
    for (row, cells) in [(".P....", 2), (".P.#..", 1), (".P.o..", 1), (".PD...", 0), (".P", 0)] {
        let mut game = game(&[row], 0.5, 0.5, 0.0);
        hold(&mut game, USE, 1);
        let following = hold(&mut game, FORWARD, 64).x;
        assert_eq!(following, if cells == 0 { 0.75 } else { 1.25 }, "{row}");
        assert_eq!(hold(&mut game, FORWARD, 400).x, 0.75 + f64::from(cells), "{row}");
        assert_eq!(game.scene.pushwalls()[0].travel_q16, cells * ONE_Q16, "{row}");
    }
}

#[test]
fn mouse_look_shows_at_once_and_the_tick_that_takes_it_changes_nothing() {
    let mut game = game(&["."], 0.5, 0.5, 0.0);
    let look = Look { right: 16384, up: 4096 };
    let before = game.camera(0.9, look);
    assert_eq!((before.angle_deg, before.pitch_deg), (90.0, 22.5));
    game.tick(&Input { look, ..STILL });
    assert_eq!(game.camera(0.0, Look::default()), before);
}

#[test]
fn crouching_lowers_the_eye_and_walking_bobs_it() {
    let mut game = game(&["........"], 0.5, 0.5, 0.0);
    let mut eye_after = |input, ticks| {
        hold(&mut game, input, ticks);
        game.camera(1.0, Look::default()).eye_height
    };
    assert!((eye_after(Input { crouch: true, ..STILL }, 20) - 0.3).abs() < 1e-4);
    assert!((0.48..0.49).contains(&eye_after(FORWARD, 30)));
    assert_eq!(eye_after(STILL, 20), 0.5);
}
