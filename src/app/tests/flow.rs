use super::*;
use crate::game::demo::Demo;
use crate::game::tests::level_text;

/// Level one leads to level two, and by its secret exit to level three, where a ghost waits.
fn campaign() -> Shelf {
    let shelf = Shelf::default();
    let links = "next = 'two.toml'\nsecret = 'three.toml'\n";
    shelf.put("one.toml", links.to_owned() + &level_text("xEck$.X"));
    shelf.put("two.toml", level_text("E...X")).put("three.toml", level_text("E.B"));
    shelf
}

fn save_file(app: &App, slot: &str) -> String {
    format!("{}{slot}.save", app.campaign.saves(&store::NullStore).prefix)
}

fn finish(app: &mut App) {
    hold(app, "KeyW", 20);
    tap(app, "KeyE");
    wait(app, 10);
}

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
    tap(&mut app, "Enter Down Enter");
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
    tap(&mut app, "Click");
    wait(&mut app, 600);
    assert_shows(&app, "You died");
    tap(&mut app, "F5");
    assert_shows(&app, "too late");
    tap(&mut app, "KeyE");
    assert_eq!(app.level_name(), "three");
    assert_shows(&app, "HEALTH 100");
}

#[test]
fn saves_outlive_the_run_and_no_new_run_or_other_game_replaces_them() {
    let shelf = campaign();
    let mut app = shelf.play("one.toml");
    assert!(shelf.get(&save_file(&app, "level")).is_some());
    hold(&mut app, "KeyW", 5);
    tap(&mut app, "F5");
    let saved = app.campaign.game.snapshot();
    finish(&mut app);
    tap(&mut app, "Enter");

    tap(&mut shelf.play("three.toml"), "F5");
    let mut app = shelf.play("one.toml");
    tap(&mut app, "Escape Down Down Down Enter");
    assert_eq!(app.level_name(), "two");
    tap(&mut app, "F9");
    assert_eq!((app.level_name(), app.campaign.game.snapshot()), ("one", saved));
}

#[test]
fn a_save_that_cannot_be_used_is_named_and_left_alone() {
    let shelf = campaign();
    let mut app = shelf.play("one.toml");
    let name = save_file(&app, "quick");
    shelf.put(&name, "gridcast save 9\n");
    tap(&mut app, "F9");
    assert_shows(&app, "quick.save: this save needs a newer gridcast");
    tap(&mut app, "F5 F9");
    assert_shows(&app, "Loaded");
    assert_eq!(shelf.0.borrow_mut().remove(&name).unwrap(), b"gridcast save 9\n");
    shelf.put("one.toml", level_text("E.X"));
    tap(&mut app, "F9");
    assert_shows(&app, "quick-2.save: its level, one.toml, has changed since");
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
fn the_menu_stops_time_and_takes_the_pointer() {
    let mut app = campaign().play("three.toml");
    tap(&mut app, "Escape");
    wait(&mut app, 10);
    tap(&mut app, "Click");
    assert_eq!((app.scene().tick, app.menu.is_some()), (0, true));
    // The last line of a panel of 140 rows, in the middle of 360.
    app.point_at(DVec2::new(0.5, 241.0 / 360.0));
    tap(&mut app, "Click");
    assert_eq!(app.take_requests(), [Request::Quit]);
    tap(&mut app, "Up Up Enter");
    app.point_at(DVec2::new(358.0 / 640.0, 135.0 / 360.0));
    tap(&mut app, "Click");
    assert_shows(&app, "Render scale < 75% >");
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
