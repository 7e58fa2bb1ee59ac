//! The save slots, and that nothing replaces progress unasked.

use super::*;
use crate::game::tests::level_text;

fn save_file(app: &App, slot: &str) -> String {
    let first = app.saves().first;
    format!("{}{slot}.save", crate::app::saves::prefix(&first.level.path, first.explore))
}

/// Three levels in a row, in a game.
fn game() -> Shelf {
    let shelf = Shelf::default();
    shelf.put("game.toml", "version = 1\nepisodes = [{ levels = ['a.toml', 'b.toml', 'c.toml'] }]");
    for name in ["a.toml", "b.toml", "c.toml"] {
        shelf.put(name, level_text("E.X"));
    }
    shelf
}

fn go_on(app: &mut App) {
    finish(app);
    tap(app, "Enter");
}

#[test]
fn neither_a_new_game_nor_a_replayed_level_puts_the_furthest_one_back() {
    let shelf = game();
    let mut app = shelf.play("game.toml");
    go_on(&mut app);
    go_on(&mut app);
    let stored = shelf.0.borrow().clone();

    let mut app = shelf.play("game.toml");
    app.show_title();
    assert_shows(&app, "> Continue New game Load Settings Keys Quit c, just now");
    tap(&mut app, "F5");
    choose(&mut app, "New game");
    choose(&mut app, "Normal");
    app.save_on_leaving().unwrap();
    assert!(stored.iter().all(|(name, bytes)| shelf.get(name).as_ref() == Some(bytes)));

    go_on(&mut app);
    app.show_title();
    choose(&mut app, "Load");
    assert_shows(&app, "Load > b 0:00 c 0:00 Back Autosave, normal, just now");
    choose(&mut app, "c");
    assert_eq!((app.level_name(), app.is_in_play()), ("c", true));
}

#[test]
fn quitting_saves_the_place_for_the_title_to_continue() {
    let shelf = game();
    let mut app = shelf.play("game.toml");
    for key in ["KeyW", "KeyK", "KeyL"] {
        hold(&mut app, key, 6);
    }
    app.save_on_leaving().unwrap();
    let mut again = shelf.play("game.toml");
    again.show_title();
    wait(&mut again, 3);
    choose(&mut again, "Continue");
    assert_eq!(again.campaign.game.snapshot(), app.campaign.game.snapshot());
}

#[test]
fn a_quick_save_keeps_the_one_before_and_another_game_has_its_own() {
    let shelf = campaign();
    let mut app = shelf.play("one.toml");
    hold(&mut app, "KeyW", 12);
    tap(&mut app, "F5");
    let saved = app.campaign.game.snapshot();
    tap(&mut shelf.play("three.toml"), "F5 F5");

    let mut app = shelf.play("one.toml");
    tap(&mut app, "F5 Escape");
    choose(&mut app, "Load");
    tap(&mut app, "Down");
    assert_shows(&app, "one 0:00 > one 0:01 Back Previous quick save");
    assert!(app.shown_panels()[0].lines.iter().any(|line| line.icon.is_some()));
    tap(&mut app, "Enter");
    assert_eq!(app.campaign.game.snapshot(), saved);
}

#[test]
fn a_slot_is_replaced_only_when_the_player_says_so() {
    let shelf = campaign();
    let mut app = shelf.play("one.toml");
    tap(&mut app, "Escape Down Enter Enter");
    let first = shelf.get(&save_file(&app, "slot1")).unwrap();
    hold(&mut app, "KeyW", 3);
    tap(&mut app, "Escape Down Enter");
    assert_shows(&app, "one 0:00 > Slot 2 empty");
    tap(&mut app, "Up Enter Enter");
    assert_eq!(shelf.get(&save_file(&app, "slot1")).unwrap(), first);
    tap(&mut app, "Enter Down Enter");
    assert_ne!(shelf.get(&save_file(&app, "slot1")).unwrap(), first);
}

#[test]
fn death_offers_the_newest_save() {
    let mut app = campaign().play("three.toml");
    wait(&mut app, 2);
    tap(&mut app, "F5");
    let saved = app.campaign.game.snapshot();
    wait(&mut app, 600);
    assert_shows(&app, "You died > Load the newest save Restart this level");
    tap(&mut app, "Escape KeyE");
    assert_eq!(app.campaign.game.snapshot(), saved);
}

#[test]
fn a_save_with_no_preview_or_a_wrong_one_is_still_offered() {
    let shelf = campaign();
    let mut app = shelf.play("one.toml");
    tap(&mut app, "F5");
    let name = save_file(&app, "quick").replace(".save", ".preview");
    let whole = shelf.get(&name).unwrap();
    let mut of_another = whole.clone();
    of_another["gridcast preview 1\n".len()] ^= 1;
    for (preview, age) in
        [(&whole[..], ", just now"), (&whole[..99], ""), (&of_another, ""), (b"", "")]
    {
        shelf.put(&name, preview);
        tap(&mut app, "Escape");
        choose(&mut app, "Load");
        assert!(
            shown(&app)
                .replace(" Saved", "")
                .replace(" Loaded", "")
                .ends_with(&format!("> one 0:00 Back Quick save, normal{age}")),
            "{}",
            shown(&app)
        );
        tap(&mut app, "Enter");
    }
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

#[cfg(unix)]
#[test]
fn saves_have_the_names_that_the_released_version_gave_them() {
    use crate::app::saves::prefix;
    assert_eq!(prefix("/levels/maze.txt".as_ref(), true), "bfe66232-explore-");
    assert_eq!(prefix("builtin:gatehouse".as_ref(), false), "");
}
