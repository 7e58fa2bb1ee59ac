use super::*;
use crate::game::demo::Demo;

#[test]
fn the_tally_leads_to_the_next_level_with_the_inventory_but_no_keys() {
    let mut app = campaign().play("one.toml");
    finish(&mut app);
    for text in ["Level complete", "Treasure 1 of 1", "Score 500", "gold key"] {
        assert_shows(&app, text);
    }
    tap(&mut app, "Space");
    let inventory = *app.campaign.game.inventory().unwrap();
    assert_eq!(
        (
            app.level_name(),
            inventory.weapon(app.campaign.game.tables()).unwrap().index(),
            inventory.score,
            inventory
        ),
        ("two", 3, 500, inventory.for_next_level())
    );
    finish(&mut app);
    assert_shows(&app, "Victory");
    tap(&mut app, "Enter");
    assert_shows(&app, "The end Treasure 1 of 1 Time 0:04 Score 500 > New game");
    choose(&mut app, "New game");
    choose(&mut app, "Hard");
    assert_eq!(
        (app.level_name(), app.campaign.level_start().parameters.difficulty.to_string()),
        ("one", "hard".into())
    );
}

#[test]
fn death_leads_back_to_the_start_of_the_level() {
    let mut app = campaign().play("one.toml");
    hold(&mut app, "KeyS", 5);
    wait(&mut app, 10);
    tap(&mut app, "KeyE");
    wait(&mut app, 600);
    assert_shows(&app, "You died");
    tap(&mut app, "F5");
    assert_shows(&app, "too late");
    tap(&mut app, "KeyE");
    assert_eq!(app.level_name(), "three");
    assert_shows(&app, "HEALTH 100");
}

#[test]
fn a_recording_across_levels_and_loads_replays_at_any_frame_rate() {
    let shelf = campaign();
    let mut app = shelf.play("one.toml");
    app.campaign.record();
    hold(&mut app, "KeyW", 4);
    tap(&mut app, "F5 WheelUp");
    hold(&mut app, "ControlLeft", 4);
    tap(&mut app, "F9");
    finish(&mut app);
    tap(&mut app, "Enter");
    hold(&mut app, "KeyK", 3);
    shelf.put("a.demo", app.campaign.recording.take().unwrap().to_bytes("".as_ref()).unwrap());

    for frames_per_second in [3, 1000] {
        let path = Path::new("a.demo");
        let mut viewer = shelf.play("two.toml");
        viewer.campaign =
            Campaign::replay(Rc::new(shelf.clone()), Demo::read(&shelf, path).unwrap(), path)
                .unwrap();
        while viewer.take_requests().is_empty() {
            tap(&mut viewer, "KeyA F9");
            viewer.advance(Duration::from_secs(1) / frames_per_second);
        }
        assert!(viewer.failure.is_none());
        assert_eq!(viewer.campaign.game.snapshot(), app.campaign.game.snapshot());
    }
}

#[test]
fn a_sound_is_louder_in_the_nearer_ear_and_fainter_far_away() {
    use crate::world::sound::Cue;
    let mut app = campaign().play("two.toml");
    let mut gains = |x: i32, y: i32| {
        app.voices.add(
            Cue::DoorOpens,
            app.campaign.game.scene().level(),
            Some(glam::IVec2::new(x, y) << 16),
            &Camera::new(0.0, 0.0, 0.0),
        );
        let [Voice { sound, gains }] = &app.take_voices()[..] else {
            panic!("there is not one voice")
        };
        assert!(
            sound.samples.iter().any(|it| it.abs() > 0.1)
                && sound.samples.iter().all(|it| it.abs() <= 1.0)
        );
        *gains
    };
    let ([left, right], near, far) = (gains(0, 3), gains(2, 0), gains(20, 0));
    assert!(right > 3.0 * left && near[0] == near[1] && near[0] > 3.0 * far[0]);
}
