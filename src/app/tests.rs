use super::*;
use crate::formats::{Memory, Options, load};
use crate::render::{Filter, Size};

fn open_level(side: usize) -> Level {
    let files = Memory::default().with("a.txt", format!("{}\n", ".".repeat(side)).repeat(side));
    load(&files, "a.txt".as_ref(), &Options::default()).unwrap().level
}

fn app() -> App {
    let settings = Settings::new(Size::new(640, 360).unwrap());
    App::new(open_level(20), &Camera::new(10.0, 10.0, 0.0), settings).unwrap()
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
    app.release_keys();
    app.advance(Duration::from_millis(100));
    assert_eq!(app.camera().position, tapped);
}

#[test]
fn keys_cycle_the_settings() {
    let mut app = app();
    let layouts = [(); 3].map(|()| (app.key("KeyP", true), app.settings.layout).1);
    assert_eq!(layouts, [Layout::Map, Layout::Split, Layout::Scene]);
    app.key("KeyT", true);
    app.key("KeyG", true);
    assert_eq!((app.settings.shading, app.settings.filter), (Shading::Flat, Filter::Smooth));
    assert_eq!([app.key("F12", true), app.key("KeyO", true)], [Some(Request::Screenshot); 2]);
    assert_eq!(app.key("F12", false), None);
}

#[test]
fn a_reload_keeps_the_place_unless_the_map_has_shrunk_past_it() {
    let mut app = app();
    app.mouse(100.0, 0.0);
    app.advance(Duration::from_millis(100));
    let before = app.camera();
    app.reload(open_level(30)).unwrap();
    assert_eq!(app.camera(), before);
    app.reload(open_level(5)).unwrap();
    assert_eq!(app.camera().position, open_level(5).start.position);
}

#[test]
fn the_list_of_keys_scales_with_the_frame_and_stays_inside_it() {
    let mut app = app();
    app.key("F1", true);
    for (size, glyph_height) in [("640x360", 10), ("1920x1080", 40), ("3840x2160", 80)] {
        let size: Size = size.parse().unwrap();
        let pictures = app.hud.pictures(size);
        assert_eq!(pictures[1].size.y, glyph_height);
        let inside = |it: &crate::render::Picture| {
            it.corner.min_element() >= 0 && (it.corner.as_uvec2() + it.size).cmple(size.0).all()
        };
        assert!(pictures.iter().all(inside), "{size}");
    }
}
