//! What a new player is shown, and is spared.

use super::*;
use crate::game::tests::level_text;

fn play(rows: &str) -> App {
    Shelf::default().put("a.toml", level_text(rows)).play("a.toml")
}

#[test]
fn the_title_moves_while_no_time_passes_in_the_game() {
    let mut app = play("E<");
    app.show_title();
    let before = app.camera();
    wait(&mut app, 100);
    tap(&mut app, "Escape");
    assert_eq!(shown(&app), "gridcast > New game Settings Keys Quit");
    assert!(app.camera().angle_deg > before.angle_deg + 10.0);
    assert_eq!(app.campaign.game.inventory().unwrap().health, 100);
}

#[test]
fn each_hint_stays_until_it_is_followed_and_speaks_of_the_device_in_hand() {
    let mut app = play("E......X");
    wait(&mut app, 300);
    assert_shows(&app, "Walk with W A S D");
    app.use_device(Device::Touch);
    assert_shows(&app, "Drag on the left to walk");
    hold(&mut app, "KeyW", 6);
    assert_shows(&app, "turn with J and K");
    hold(&mut app, "KeyK", 2);
    assert_shows(&app, "Fire with a click");
    let ammo_after_click = |app: &mut App| {
        hold(app, "Click", 3);
        app.campaign.game.inventory().unwrap().ammo
    };
    assert_eq!((ammo_after_click(&mut app), app.wants_mouse()), (8, true));
    assert_eq!(ammo_after_click(&mut app), 7);
    assert!(!shown(&app).contains("with"));
}

#[test]
fn a_prompt_names_what_can_be_used_but_gives_no_secret_away() {
    for (rows, prompt) in
        [("XED", "E: open"), ("XEL", "Needs the gold key"), ("EX", "E: leave the level")]
    {
        assert_shows(&play(rows), prompt);
    }
    let mut app = play("XED.");
    hold(&mut app, "TouchUse", 1);
    for app in [app, play("XEP."), play("XE..D")] {
        assert!(!shown(&app).contains(':'), "{}", shown(&app));
    }
}

#[test]
fn no_letter_near_the_hand_changes_the_picture_and_a_debug_view_has_a_caption() {
    let mut app = play("E.X");
    let before = (app.settings, app.preferences.clone());
    tap(&mut app, "KeyX KeyG KeyF");
    assert!((app.settings, app.preferences.clone()) == before && !app.shows_difference);
    assert_eq!(app.take_requests(), []);
    for (key, caption) in [
        ("KeyT", "Shading: flat (T changes it)"),
        ("KeyP", "(P changes it)"),
        ("F2", "(F2 changes it)"),
    ] {
        tap(&mut app, key);
        wait(&mut app, 50);
        assert_shows(&app, caption);
    }
}

#[test]
fn the_hud_names_and_pictures_the_weapon_and_the_keys_and_gauges_a_boss() {
    let level = level_text("Ekc.C")
        .replace("[legend]", "[legend]\nC.thing = { enemy = 'colossus', angle = 180 }");
    let mut app = Shelf::default().put("a.toml", level).play("a.toml");
    assert!(!shown(&app).contains("Colossus"));
    hold(&mut app, "KeyW", 5);
    let lines = Vec::from_iter(app.shown_panels().into_iter().flat_map(|panel| panel.lines));
    let pictured = lines.iter().filter(|line| line.icon.is_some()).map(|line| line.text.as_str());
    assert_eq!(Vec::from_iter(pictured), ["gold key", "Cannon"]);
    let name = lines.iter().position(|line| line.text.trim() == "The Colossus").unwrap();
    assert_eq!(lines[name + 1].style, panel::Style::Gauge(1.0));
}

#[test]
fn the_map_has_a_legend_and_zooms_and_the_crosshair_grows_with_the_frame() {
    let mut app = play("XE.L.");
    wait(&mut app, 1);
    let widths = |app: &App, colour| {
        let pictures = app.overlay(&app.camera()).into_iter().filter(|it| it.fill == Some(colour));
        Vec::from_iter(pictures.map(|it| it.size.x))
    };
    for (size, arm_px) in [("192x108", 1), ("640x360", 4), ("3840x2160", 24)] {
        app.settings.size = size.parse().unwrap();
        assert_eq!(widths(&app, panel::TEXT)[0], arm_px);
    }
    tap(&mut app, "Tab");
    assert_shows(&app, "door gold door - = zoom");
    let cells_px = ["Minus", "Equal", "WheelUp"].map(|key| {
        tap(&mut app, key);
        widths(&app, panel::GOLD)[0]
    });
    assert_eq!(cells_px, [33, 54, 90]);
}
