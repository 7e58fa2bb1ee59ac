use glam::IVec2;

use super::*;
use crate::game::actor::Mode;
use crate::game::status::Progress;
use crate::game::{Event, Outcome, RulesVersion};
use crate::world::Difficulty;
use crate::world::rules::{Key, WeaponId};
use crate::world::sound::Cue;

fn is_awake(game: &Game) -> Vec<bool> {
    game.state.actors.iter().map(|actor| !actor.is_calm()).collect()
}

fn harm(events: &[Event]) -> u32 {
    events
        .iter()
        .map(|it| if let Event::Hurt { damage, .. } = *it { damage.into() } else { 0 })
        .sum()
}

#[test]
fn a_level_with_no_enemy_or_exit_is_explored_and_any_can_be() {
    assert_eq!(fight("E.$").inventory(), None);
    assert!(fight("E.X").inventory().is_some() && fight("E#>").inventory().is_some());
    let mut game =
        begin("EL.x.<", &StartParameters { explore: true, ..StartParameters::new("a.toml") });
    hold(&mut game, Input { activate: true, ..FORWARD }, 300);
    assert_eq!((game.state.player.cell().x, game.outcome(), game.inventory()), (5, None, None));
    assert_eq!(game.scene.level().sprites, []);
}

#[test]
fn enemies_wake_on_sight_ahead_or_close_by_and_through_grates() {
    for (rows, wakes) in [
        ("E...<", true),
        ("E...>", false),
        ("E>", true),
        ("E.#.<", false),
        ("E.D.<", false),
        ("#####/E.G.</#####", true),
    ] {
        let mut game = fight(rows);
        hold(&mut game, STILL, 8);
        assert_eq!(is_awake(&game), [wakes], "{rows}");
    }
}

#[test]
fn a_pane_stops_a_blade_and_a_bite_but_not_a_shot() {
    for (rows, rules, is_stopped) in [
        ("Egh", RulesVersion::LATEST, true),
        ("EAh", RulesVersion::LATEST, false),
        ("E.hg", RulesVersion::LATEST, false),
        ("Egh", RulesVersion::V1, false),
    ] {
        let mut game = begin(rows, &StartParameters { rules, ..StartParameters::new("a.toml") });
        game.place(&crate::world::Camera::new(1.25, 0.5, 0.0));
        let (dog, id) = (game.state.actors[0], game.spawns.enemies[0].enemy.kind);
        let bite = game.tables.enemies[id].attack.clone();
        (0..5).for_each(|_| game.attack_player(&dog, id, &bite));
        assert_eq!(harm(game.events()) == 0, is_stopped, "{rows}");
        hold(&mut game, Input { weapon: 1, ..FIRE }, 20);
        assert_eq!(game.state.actors[0].is_alive(), is_stopped, "{rows}");
        hold(&mut game, STILL, 30);
        hold(&mut game, Input { weapon: 2, ..FIRE }, 30);
        assert!(game.state.actors[0].is_dead(), "{rows}");
    }
}

#[test]
fn a_shot_is_heard_round_corners_but_not_through_a_shut_door_or_in_ambush() {
    let mut game = fight("W..#...#./...#>.aD./.......#>");
    hold(&mut game, Input { weapon: 1, ..FIRE }, 48);
    assert_eq!(is_awake(&game), [false; 3], "a blade is silent");
    hold(&mut game, Input { weapon: 2, ..FIRE }, 10);
    assert_eq!(is_awake(&game), [true, false, false]);
}

#[test]
fn a_patrol_follows_turns_and_comes_back_from_a_wall() {
    let mut game = fight("p.v#E/##.##/##.##");
    let mut cells = Vec::new();
    for _ in 0..1000 {
        game.tick(&STILL);
        cells.push(game.state.actors[0].goal.cell);
    }
    cells.dedup();
    assert_eq!(cells[..6], [[1, 0], [2, 0], [2, 1], [2, 2], [2, 1], [2, 0]].map(IVec2::from));
}

#[test]
fn a_chase_goes_round_walls_and_opens_doors_but_no_locks() {
    for (door, arrives) in [('D', true), ('L', false)] {
        let mut game = fight(&format!("W.#h./..##./..{door}../#####"));
        game.state.actors[0].mode = Mode::Chase;
        assert_eq!(harm(&hold(&mut game, STILL, 700)) > 0, arrives, "{door}");
    }
}

#[test]
fn a_crowd_keeps_out_of_walls_each_other_and_the_player() {
    let mut game = fight("h.h.h#h/.#.#.Dh/h.E.h#h/.#...#h");
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        game.keep_fighting();
        game.tick(&Input { turn: rng.i8(0..), ..FORWARD });
        for (index, actor) in game.state.actors.iter().enumerate() {
            assert!(!game.scene.level().tile(actor.position_q16 >> 16).unwrap().shape.is_solid());
            assert!(game.state.actors[..index].iter().all(|other| other.goal != actor.goal));
            assert!(game.distance_q16(actor) > 1 << 15);
        }
    }
}

#[test]
fn a_guard_flinches_dies_and_drops_ammunition() {
    let mut game = fight("E....<");
    let mut flinched = false;
    game.state.actors[0].health = 70;
    game.state.inventory.ammo = 50;
    while game.state.actors[0].is_alive() {
        game.state.inventory.health = 100;
        game.tick(&FIRE);
        flinched |= matches!(game.state.actors[0].mode, Mode::Pain { .. });
    }
    let ammo = game.state.inventory.ammo;
    assert!(flinched && game.scene.level().sprites[1].visible);
    hold(&mut game, FORWARD, 200);
    assert_eq!(
        (game.state.inventory.ammo, game.state.inventory.score, game.tally().enemies),
        (ammo + 4, 100, Progress { done: 1, total: 1 })
    );
    assert_eq!(game.state.player.cell().x, 5, "a body is not in the way");
    assert!(!game.scene.level().sprites[1].visible);
}

#[test]
fn shots_find_the_nearest_under_the_aim_and_stop_at_walls() {
    for (rows, target) in
        [("E..>.>", Some(0)), ("E.#.>", None), ("E..../...>.", None), (">.E..", None)]
    {
        assert_eq!(fight(rows).target(true), target, "{rows}");
    }
}

#[test]
fn each_weapon_keeps_its_pace_and_an_empty_gun_gives_way_to_the_blade() {
    for (weapon, blows) in [(1, 10), (2, 10), (3, 20), (4, 39)] {
        let mut game = fight("ErcX");
        hold(&mut game, FORWARD, 60);
        game.state.inventory.ammo = 99;
        let events = hold(&mut game, Input { weapon, ..FIRE }, 240);
        assert_eq!(
            events,
            vec![Event::Sound(Cue::Weapon(WeaponId::new(usize::from(weapon) - 1)), None); blows]
        );
        assert_eq!(
            usize::from(99 - game.state.inventory.ammo),
            if weapon == 1 { 0 } else { blows }
        );
    }
    let mut game = fight("EX");
    assert_eq!(
        hold(&mut game, FIRE, 9 * 24).last(),
        Some(&Event::Sound(Cue::Weapon(WeaponId::new(0)), None))
    );
}

#[test]
fn difficulty_adds_enemies_and_gentle_quarters_the_harm() {
    let at = |difficulty| StartParameters { difficulty, ..StartParameters::new("a.toml") };
    assert_eq!(
        [Difficulty::Normal, Difficulty::Hard]
            .map(|it| begin("E#>H", &at(it)).tally().enemies.total),
        [1, 2]
    );
    let [gentle, normal] = [Difficulty::Gentle, Difficulty::Normal].map(|difficulty| {
        let mut game = begin("#####/E.G.</#####", &at(difficulty));
        let mut total = 0;
        for _ in 0..5000 {
            game.keep_fighting();
            total += harm(&hold(&mut game, STILL, 1));
        }
        total
    });
    assert!(gentle > 100 && (4 * gentle..5 * gentle).contains(&normal), "{gentle}, {normal}");
}

#[test]
fn the_dead_player_falls_and_does_nothing() {
    let mut game = fight("E.B.X");
    hold(&mut game, STILL, 5000);
    assert_eq!((game.outcome(), game.state.inventory.health), (Some(Outcome::Died), 0));
    let camera = game.pose();
    assert_eq!(hold(&mut game, Input { fire: true, turn: 99, ..FORWARD }, 99), []);
    assert!(game.pose() == camera && camera.eye_height < 0.2);
}

#[test]
fn a_lock_needs_its_key_and_says_so_once() {
    let mut game = fight("#####/kEL.X/#####");
    assert_eq!(
        hold(&mut game, USE, 99),
        [Event::Locked(Key::GOLD), Event::Sound(Cue::Locked, None)]
    );
    hold(&mut game, Input { forward: -127, ..STILL }, 20);
    hold(&mut game, Input { activate: true, ..FORWARD }, 200);
    assert_eq!(game.outcome(), Some(Outcome::Left { is_secret: false }));
}

#[test]
fn health_waits_until_it_is_needed_and_the_tally_counts_treasure_and_secrets() {
    let mut game = fight("Ee$P..#$/#x######");
    hold(&mut game, FORWARD, 60);
    assert_eq!(
        (&game.state.item_present[..], game.state.inventory.score),
        (&[true, false, true][..], 500)
    );
    assert!(hold(&mut game, USE, 2).contains(&Event::Secret));
    game.state.inventory.health = 90;
    hold(&mut game, Input { forward: -127, ..STILL }, 25);
    assert_eq!(
        (game.state.inventory.health, game.tally().treasure, game.tally().secrets),
        (100, Progress { done: 1, total: 2 }, Progress { done: 1, total: 1 })
    );
    hold(&mut game, Input { strafe: 127, ..STILL }, 25);
    assert_eq!(game.outcome(), Some(Outcome::Left { is_secret: true }));
}

#[test]
fn only_cells_in_view_count_as_seen() {
    let mut game = fight("..E..#..X");
    hold(&mut game, STILL, 20);
    assert!((0..9).filter(|&x| game.seen.contains(IVec2::new(x, 0))).eq(2..6));
}
