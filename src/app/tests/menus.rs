//! Menus under the pointer and at every size, and the rebinding of keys.

use super::preferences::FILE;
use super::*;

/// Returns the middle of the first letter of a text in the menu, as a part of the frame.
#[track_caller]
fn place_of(app: &App, text: &str) -> DVec2 {
    let (panel, size) = (&app.shown_panels()[0], app.text_size());
    let is_it = |pixel: &glam::IVec2| {
        font::letter_at(panel, size, *pixel).is_some_and(|(line, column)| {
            String::from_iter(panel.lines[line].text.chars().skip(column)).starts_with(text)
        })
    };
    let pixels = (0..size.height() / 3)
        .flat_map(|y| (0..size.width() / 3).map(move |x| glam::uvec2(3 * x, 3 * y).as_ivec2()));
    let pixel =
        pixels.into_iter().find(is_it).unwrap_or_else(|| panic!("{text} is not in {panel:?}"));
    (pixel.as_dvec2() + 0.5) / size.0.as_dvec2()
}

fn click(app: &mut App, text: &str) {
    app.point_at(place_of(app, text));
    tap(app, "Click");
    wait(app, 5);
}

#[test]
fn the_menu_stops_time_acts_under_the_pointer_and_gives_the_mouse_back() {
    let mut app = campaign().play("three.toml");
    tap(&mut app, "Escape");
    wait(&mut app, 10);
    tap(&mut app, "Click");
    assert_eq!((app.scene().tick, app.menu.is_some()), (0, true));
    click(&mut app, "Settings");
    click(&mut app, "< 100%");
    assert_shows(&app, "> Render scale < 75% >");
    // The cursor is moved away by a key, and the click still goes where the pointer is.
    tap(&mut app, "Down Down Click");
    assert_shows(&app, "> Render scale < 50% >");
    tap(&mut app, "Escape");
    assert_shows(&app, "> Settings");
    click(&mut app, "Resume");
    assert!(app.wants_mouse());
    app.pause();
    assert!(!app.wants_mouse());
    tap(&mut app, "Enter");
    assert!(app.wants_mouse());
}

#[test]
fn a_double_click_opens_a_page_and_chooses_nothing_on_it() {
    let mut app = campaign().play("one.toml");
    hold(&mut app, "KeyW", 3);
    tap(&mut app, "Escape");
    app.point_at(place_of(&app, "New game"));
    tap(&mut app, "Click");
    wait(&mut app, 2);
    tap(&mut app, "Click");
    assert_shows(&app, "Difficulty Gentle Easy > Normal Hard Back As it is meant.");
}

#[test]
fn every_page_fits_and_keeps_its_size_and_every_row_can_be_touched() {
    let sizes = ["320x180", "800x450", "720x390", "390x720", "1170x2160", "3840x2160"];
    for (size, device) in
        sizes.into_iter().flat_map(|it| [(it, Device::Keyboard), (it, Device::Touch)])
    {
        let mut app = campaign().play("one.toml");
        app.settings.size = size.parse().unwrap();
        tap(&mut app, "F5 F5");
        app.hud.advance(Duration::MAX);
        app.use_device(device);
        use Page::*;
        for page in [Title, Paused, Died, End, Difficulties(None), Load, Save, Settings, Keys] {
            app.open(page);
            let mut backdrops = Vec::new();
            for _ in 0..50 {
                let mut pictures = Vec::new();
                app.art.font.draw(&app.shown_panels()[0], app.settings.size, &mut pictures);
                let is_inside = |it: &Picture| {
                    it.corner.min_element() >= 0
                        && (it.corner.as_uvec2() + it.size).cmple(app.settings.size.0).all()
                };
                assert!(pictures.iter().all(is_inside), "{page:?} at {size} for {device:?}");
                backdrops.push((pictures[0].corner, pictures[0].size));
                app.menu.as_mut().unwrap().step(true);
            }
            backdrops.dedup();
            assert_eq!(backdrops.len(), 1, "{page:?} at {size} for {device:?}");
        }
    }
    let mut app = campaign().play("one.toml");
    app.settings.size = "720x390".parse().unwrap();
    tap(&mut app, "TouchMenu");
    for text in ["Settings", "More", "Back", "Resume"] {
        app.point_at(place_of(&app, text));
        tap(&mut app, "Tap");
        wait(&mut app, 5);
    }
    assert!(app.is_in_play() && !app.wants_mouse());
}

#[test]
fn a_setting_that_would_do_nothing_is_not_shown() {
    let mut app = campaign().play("one.toml");
    app.abilities =
        Abilities { has_sound: false, has_vsync: false, can_quit: false, ..app.abilities };
    tap(&mut app, "Escape");
    assert!(!shown(&app).contains("Quit"));
    choose(&mut app, "Settings");
    assert_eq!(
        ["Render scale", "Volume", "Vsync"].map(|it| shown(&app).contains(it)),
        [true, false, false]
    );
}

#[test]
fn help_pauses_and_rebinds_a_key_for_good() {
    let shelf = campaign();
    let mut app = shelf.put(FILE, "version = 1 # mine\n").play("three.toml");
    tap(&mut app, "F1");
    wait(&mut app, 5);
    assert_eq!(app.scene().tick, 0);
    choose(&mut app, "Jump");
    tap(&mut app, "Space");
    assert_shows(&app, "> Jump Space Use E RightClick");
    choose(&mut app, "Fire");
    tap(&mut app, "Escape");
    assert_shows(&app, "> Fire Ctrl L");
    let keys = Preferences::load(&shelf).unwrap().keys;
    assert_eq!(
        ["Space", "Z", "PadNorth"].map(|it| keys.action(it)),
        [Some(Action::Jump), None, Some(Action::Jump)]
    );
    assert!(shelf.get(FILE).unwrap().starts_with(b"version = 2 # mine\n"));
    choose(&mut app, "Reset all keys");
    assert_eq!(Preferences::load(&shelf).unwrap(), Preferences::default());
    tap(&mut app, "F1");
    assert!(app.is_in_play());
}
