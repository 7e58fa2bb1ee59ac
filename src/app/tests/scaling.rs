use std::sync::Arc;

use super::preferences::{FILE, RenderScale};
use super::*;
use crate::render::{Frame, reference};

/// Returns an app with its menu open, at a render scale as the settings file gives it.
fn paused(render_scale: &str) -> App {
    let shelf = Shelf::default();
    shelf.put(FILE, format!("version = 2\nrender_scale = {render_scale}"));
    let mut app = shelf.put("a.txt", "E.").play("a.txt");
    tap(&mut app, "Escape");
    app
}

fn draw(app: &mut App) -> Frame {
    let mut frame = Frame::default();
    reference::render(&app.plan(), &mut frame);
    frame
}

fn note_slow_frames(app: &mut App) {
    let [interval, period] = [50, 16].map(Duration::from_millis);
    for _ in 0..20 {
        app.note_frame(FrameTime { interval, period, drawing: Some(interval) });
    }
}

#[cfg(feature = "cli")]
#[test]
fn the_layer_shows_the_pixels_that_a_full_frame_has_in_its_overlay() {
    // The last two are no multiples of the font's scale, and the first is narrower than the menu.
    for window_px in [[150, 100], [803, 481], [1283, 722]] {
        let mut app = paused("1");
        app.fit_window(window_px, 1.0);
        let expected = draw(&mut app);
        // This scale is under one, but rounds to the same size.
        app.fit_window(window_px, 0.9999);
        let scene = draw(&mut app);
        assert_ne!(scene, expected);
        let mut window = vec![0; expected.pixels().len()];
        app.hud_layer().unwrap().compose(&scene, &mut window, |pixel| pixel | 0xff00_0000);
        assert!(window == expected.pixels(), "{window_px:?}");
    }
}

#[test]
fn only_a_scale_under_one_has_a_layer_and_it_lasts_until_its_text_changes() {
    for render_scale in ["1", "2", "'auto'"] {
        let mut app = paused(render_scale);
        app.fit_window([1280, 720], 1.0);
        assert!(app.hud_layer().is_none(), "{render_scale}");
    }
    let mut app = paused("0.25");
    app.fit_window([1280, 720], 1.0);
    assert_eq!(app.settings.size.to_string(), "320x180");
    let first = app.hud_layer().unwrap();
    assert!(Arc::ptr_eq(&first, &app.hud_layer().unwrap()));
    tap(&mut app, "Down");
    assert!(first.texels() != app.hud_layer().unwrap().texels());
    app.fit_window([1920, 1080], 1.0);
    assert_eq!(app.hud_layer().unwrap().zoom(), 5);
}

#[test]
fn a_canvas_gets_the_layer_with_straight_alpha() {
    let mut app = paused("0.5");
    app.fit_window([640, 360], 1.0);
    let rgba = app.hud_layer().unwrap().to_rgba();
    let [red, green, blue] = panel::GOLD;
    assert_eq!(rgba[0], [0; 4]);
    assert!(rgba.contains(&[red, green, blue, 255]));
    let is_backdrop = |&[.., blue, alpha]: &[u8; 4]| {
        blue.abs_diff(panel::BACKDROP[2]) <= 2 && (200..215).contains(&alpha)
    };
    assert!(rgba.iter().any(is_backdrop));
}

#[test]
fn the_pointer_finds_the_menu_where_the_layer_shows_it() {
    let mut app = paused("0.25");
    app.fit_window([640, 360], 1.0);
    app.point_at(DVec2::new(0.5, 231.0 / 360.0));
    tap(&mut app, "Click");
    assert_eq!(app.take_requests(), [Request::Quit]);
}

#[test]
fn slow_frames_shrink_only_the_automatic_scale_and_not_its_screenshots() {
    for (render_scale, sizes) in [("'auto'", ["320x180", "640x360"]), ("0.75", ["480x270"; 2])] {
        let mut app = paused(render_scale);
        app.fit_window([640, 360], 1.0);
        note_slow_frames(&mut app);
        app.fit_window([640, 360], 1.0);
        let played = app.settings.size;
        app.fit_screenshot();
        assert_eq!([played, app.settings.size].map(|size| size.to_string()), sizes);
        assert!(app.hud_layer().is_none());
    }
}

#[test]
fn the_menu_steps_down_to_auto_and_raises_the_files_version() {
    let shelf = Shelf::default();
    shelf.put(FILE, "version = 1\nrender_scale = 0.25\n");
    let mut app = shelf.put("a.txt", "E.").play("a.txt");
    tap(&mut app, "Escape Up Up Up Enter Left Left");
    assert_shows(&app, "Render scale < auto >");
    assert_eq!(shelf.get(FILE).unwrap(), b"version = 2\nrender_scale = \"auto\"\n");
    assert_eq!(Preferences::load(&shelf).unwrap().render_scale, RenderScale::Auto);
    tap(&mut app, "Right");
    assert_shows(&app, "Render scale < 25% >");
}
