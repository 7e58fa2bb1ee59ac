//! What rules 3 change on a flat map, and that older rules keep their ways.

use super::*;
use crate::formats::Disk;
use crate::game::{Event, RulesVersion};
use crate::world::Difficulty;

#[test]
fn a_player_who_sets_off_askew_slides_into_the_first_archway() {
    for (rules, passes) in [(RulesVersion::V2, false), (RulesVersion::V3, true)] {
        let parameters = StartParameters { rules, ..StartParameters::new("builtin:gatehouse") };
        let (mut game, _) = parameters.begin(&Disk).unwrap();
        let start = game.pose();
        let [straight, left, right] = [0.0, -2.0, 2.0].map(|turn_deg| {
            game.place(&start.with_angle_deg(start.angle_deg + turn_deg));
            hold(&mut game, FORWARD, 150);
            game.pose().position.y
        });
        assert_eq!([left, right].map(|y| y > straight - 1.0), [passes; 2], "{rules:?}");
    }
}

#[test]
fn a_corner_is_rounded_only_by_one_who_barely_catches_it_and_walks_at_it() {
    let end = |y: f64, angle_deg| {
        let mut game = fight("E.#X/....");
        game.place(&crate::world::Camera::new(1.5, y, angle_deg));
        hold(&mut game, FORWARD, 30);
        game.pose().position
    };
    assert!(end(0.9, 0.0).x > 2.0 && end(0.9, 0.0).y == 1.25);
    assert_eq!(end(0.8, 0.0), [1.75, 0.8].map(|it: f64| (it * 65536.0).round() / 65536.0).into());
    assert_eq!(end(1.1, -45.0).x, 1.75);
}

#[test]
fn below_the_hardest_difficulty_no_three_shots_can_kill() {
    let worst = |rules, difficulty| {
        let mut game =
            begin("E<", &StartParameters { rules, difficulty, ..StartParameters::new("a.toml") });
        let damages = (0..10_000).flat_map(|_| {
            game.keep_fighting();
            hold(&mut game, STILL, 1)
        });
        damages
            .filter_map(|it| if let Event::Hurt { damage, .. } = it { Some(damage) } else { None })
            .max()
    };
    assert_eq!(worst(RulesVersion::V3, Difficulty::Normal), Some(31));
    assert!(worst(RulesVersion::V3, Difficulty::Hard) > Some(50));
    assert!(worst(RulesVersion::V2, Difficulty::Normal) > Some(50));
}

#[test]
fn a_shot_marks_a_fixed_wall_where_it_was_aimed_and_old_marks_make_room() {
    let marks = |rows: &str, ticks| {
        let mut game = fight(rows);
        game.state.inventory.ammo = 99;
        hold(&mut game, FIRE, ticks);
        let sprites = &game.scene.level().sprites[game.spawns.scorch_sprites.clone()];
        Vec::from_iter(
            sprites.iter().filter(|it| it.visible).map(|it| it.position.extend(it.z.unwrap())),
        )
    };
    let [mark] = marks("XE..#", 20)[..] else { panic!("there is not one mark") };
    assert!(mark.abs_diff_eq([3.975, 0.5, 0.5].into(), 0.002), "{mark}");
    assert_eq!(marks("XE..#", 24 * 40).len(), 32);
    for rows in ["XE.D#", "XE.P.", "XE...", "XE.<#"] {
        assert_eq!(marks(rows, 20), [], "{rows}");
    }
}
