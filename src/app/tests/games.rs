//! A game of several episodes from its opening to its closing, and the aids for its author.

use super::*;

fn shelf() -> Shelf {
    let shelf = Shelf::default();
    let long = "word ".repeat(200) + "finis";
    let game = format!(
        "version = 1\ntitle = 'Été'\nopening = \"It was\\nnight.\"\nclosing = '{long}'
        episodes = [{{ name = 'Up', levels = 'a.toml' }}, {{ name = 'Down', levels = 'b.toml' }}]
        legend = {{ x.exit = true, k.thing.pickup = 'gold-key', s = {{ wall = 'stone', tag = 'lever' }} }}"
    );
    let a = "version = 2\ngrid = 'Ek..s'\ntriggers = [{ use = 'lever', message = 'Clunk', exit = true }]";
    shelf.put("game.toml", game).put("a.toml", a).put("b.toml", "version = 2\ngrid = 'E.x'");
    shelf
}

#[test]
fn a_game_waits_for_its_opening_offers_its_episodes_and_ends_with_its_closing() {
    let mut app = shelf().play("game.toml");
    app.show_title();
    assert_shows(&app, "Été > New game");
    tap(&mut app, "Enter Enter Enter");
    wait(&mut app, 5);
    assert_shows(&app, "Up It was night. Press E to go on");
    assert_eq!(app.scene().tick, 0);
    tap(&mut app, "KeyE");
    hold(&mut app, "KeyW", 10);
    hold(&mut app, "KeyE", 1);
    assert_shows(&app, "Clunk");
    wait(&mut app, 10);
    tap(&mut app, "KeyE");
    choose(&mut app, "New game");
    assert_shows(&app, "Episode > Up Down");
    tap(&mut app, "Down Enter Enter");
    assert_eq!(app.level_name(), "b");
    hold(&mut app, "KeyW", 20);
    tap(&mut app, "KeyE");
    assert_shows(&app, "word Press E to read on");
    assert_eq!(app.shown_panels()[0].lines.len(), 12);
    tap(&mut app, "KeyE");
    tap(&mut app, "KeyE");
    assert_shows(&app, "finis Press E to go on");
    tap(&mut app, "KeyE");
    assert_shows(&app, "The end");
}

#[test]
fn an_author_sees_the_cell_ahead_cheats_only_then_and_keeps_the_inventory_through_an_edit() {
    let shelf = shelf();
    let mut app = shelf.play("game.toml");
    let ammo = |app: &App| app.campaign.game.inventory().unwrap().ammo;
    tap(&mut app, "F8");
    wait(&mut app, 1);
    assert_eq!(ammo(&app), 8);
    tap(&mut app, "F3 F8 F6");
    wait(&mut app, 1);
    app.plan();
    assert_shows(
        &app,
        "x 0.50 y 0.50 z 0.00 angle 0 cell 4,0 west face at z 0.5 tag lever F6 fly (on)",
    );

    shelf.put("a.toml", "version = 2\ngrid = 'E.x'");
    app.campaign.record();
    app.campaign.reload().unwrap();
    assert_eq!((app.scene().level().size().x, ammo(&app)), (3, 99));
    wait(&mut app, 1);
    let demo = app.campaign.recording.take().unwrap();
    let mut replay = Campaign::replay(Rc::new(shelf), demo, "a.demo".as_ref()).unwrap();
    while replay.tick(Default::default()).unwrap() {}
    assert_eq!(replay.game.inventory(), app.campaign.game.inventory());
}

#[test]
fn a_new_game_offers_every_map_of_a_file_in_a_list_that_fits() {
    let shelf = Shelf::default();
    for (path, bytes) in crate::formats::testing::wolf_rows("WL6", &[&[20, 0, 99][..]; 60]) {
        shelf.put(&path, bytes);
    }
    let mut app = shelf.play("MAPTEMP.WL6");
    app.show_title();
    choose(&mut app, "New game");
    let room = panel::Room { columns: 30, lines: 12 };
    for map in 0..60 {
        let lines = app.menu.as_ref().unwrap().panel(app.menu_layout(room)).lines;
        let row = format!("> {:24}{map:3} ", format!("Floor {}", map + 1));
        assert!(lines.iter().any(|line| line.text == row), "{lines:?}");
        assert!(lines.iter().map(|line| line.height.max(1.0)).sum::<f64>() <= 12.0);
        tap(&mut app, "WheelDown");
    }
    tap(&mut app, "Up Up Enter Enter");
    assert_eq!(app.level_name(), "Floor 59");
    tap(&mut app, "Esc");
    choose(&mut app, "New game");
    assert_shows(&app, "> Floor 59");
}
