use super::*;
use crate::render::{Filter, Layout, Shading};

fn open_level(side: usize) -> String {
    format!("{}\n", ".".repeat(side)).repeat(side)
}

fn app_on(shelf: &Shelf) -> App {
    let mut app = shelf.put("a.txt", open_level(20)).play("a.txt");
    app.campaign.game.place(&Camera::new(10.0, 10.0, 0.0));
    app
}

fn app() -> App {
    app_on(&Shelf::default())
}

#[test]
fn the_frame_rate_does_not_change_where_keys_lead() {
    let [slow, fast] = [25, 2000].map(|frames_per_second| {
        let mut app = app();
        app.key("KeyW", true);
        app.key("KeyK", true);
        (0..frames_per_second)
            .for_each(|_| app.advance(Duration::from_secs(1) / frames_per_second));
        app.camera()
    });
    assert_eq!(slow, fast);
    assert!((slow.angle_deg - 135.0).abs() < 2.0, "{slow:?}");
}

#[test]
fn the_view_moves_evenly_between_ticks() {
    let mut app = app();
    app.key("ArrowUp", true);
    app.advance(Duration::from_millis(100));
    for _ in 0..50 {
        let before = app.camera().position.x;
        app.advance(Duration::from_millis(1));
        assert!((app.camera().position.x - before - 0.0035).abs() < 1e-5);
    }
}

#[test]
fn a_tap_between_ticks_counts_and_lost_focus_stops_the_player() {
    let mut app = app();
    app.key("KeyW", true);
    app.key("KeyW", false);
    app.advance(Duration::from_millis(100));
    let tapped = app.camera().position;
    assert!((tapped.x - 10.05).abs() < 1e-3);
    app.key("KeyW", true);
    app.pause();
    app.advance(Duration::from_millis(100));
    assert_eq!(app.camera().position, tapped);
}

#[test]
fn a_key_and_a_button_jump_and_the_list_of_keys_leaves_nothing_out() {
    for key in ["KeyZ", "PadNorth"] {
        let mut app = app();
        tap(&mut app, key);
        wait(&mut app, 1);
        // The ceiling leaves a quarter of a cell to rise in.
        assert!(app.camera().floor_height > 0.2, "{key}");
        tap(&mut app, "F1");
        assert_shows(&app, "Jump Z");
        assert_shows(&app, "Screenshot F12 O");
    }
}

#[test]
fn a_stick_rests_in_its_dead_zone_and_walks_in_proportion() {
    for (throw, cells) in [(0.1, 0.0), (0.575, 1.75), (1.0, 3.5)] {
        let mut app = app();
        app.sticks(DVec2::new(0.0, throw), DVec2::ZERO);
        wait(&mut app, 10);
        assert!((app.camera().position.x - 10.0 - cells).abs() < 0.07, "{throw}");
    }
}

#[test]
fn the_mouse_keeps_to_its_speed_and_inversion() {
    let mut app = app_on(
        Shelf::default().put("settings.toml", "version = 1\nmouse_speed = 2\ninvert_mouse = true"),
    );
    app.mouse(50.0, 50.0);
    tap(&mut app, "KeyM");
    app.mouse(100.0, 100.0);
    let turn_deg = 2800.0 * 360.0 / 65536.0;
    assert_eq!((app.camera().angle_deg, app.camera().pitch_deg), (turn_deg, turn_deg));
    tap(&mut app, "Escape");
    assert!(!app.wants_mouse());
}

#[test]
fn keys_cycle_the_settings() {
    let mut app = app();
    let layouts = std::array::from_fn(|_| {
        tap(&mut app, "KeyP");
        app.settings.layout
    });
    assert_eq!(layouts, [Layout::Map, Layout::Split, Layout::Scene]);
    tap(&mut app, "KeyT F4 F12 KeyO");
    assert_eq!((app.settings.shading, app.preferences.filter), (Shading::Flat, Filter::Smooth));
    assert_eq!(app.take_requests(), [Request::Screenshot; 2]);
}

#[test]
fn a_reload_keeps_the_place_unless_the_map_has_shrunk_past_it() {
    let shelf = Shelf::default();
    let mut app = app_on(&shelf);
    hold(&mut app, "KeyK", 1);
    wait(&mut app, 1);
    let before = app.camera();
    for (side, stays) in [(30, true), (5, false)] {
        shelf.put("a.txt", open_level(side));
        app.campaign.reload().unwrap();
        assert_eq!(app.camera(), if stays { before } else { app.scene().level().start });
    }
}
