//! Enemies, weapons, projectiles, pickups and keys that a game defines.

use super::*;
use crate::game::save::Save;
use crate::game::{Event, Outcome};

const GAME: &str = r##"version = 1
episodes = [{ levels = "a.toml" }]
textures = { blob-walk = "#00ff00", ball = "#ff0000", gem = "#0000ff" }
keys.blue.colour = "#0000ff"
projectiles.ball = { speed = 7, damage = 30, light = "#ff0000" }
projectiles.bomb = { from = "ball", speed = 14, damage = 100, blast = 2 }
weapons.mortar = { from = "weapon-2", projectile = "bomb", ammo = 5 }
weapons.club = { from = "weapon-1", strength = 16 }
pickups.gem = { key = "blue" }
enemies.blob = { health = 60, chase_speed = 0, projectile = "ball", drops = "gem" }
enemies.dummy = { from = "blob", health = 1000, drops = false, attack = [{ ticks = 9 }] }

[legend]
b.thing = { enemy = "blob", angle = 180 }
d.thing = { enemy = "dummy" }
B = { door = "#405060", lock = "blue", axis = "x" }
x.exit = true
"##;

fn files(inventory: &str, rows: &str) -> Memory {
    let level = format!("version = 2\ngrid = {:?}", rows.replace('/', "\n"));
    Memory::default()
        .with("game.toml", format!("{GAME}[inventory]\n{inventory}"))
        .with("a.toml", level)
}

fn play(inventory: &str, rows: &str) -> Game {
    StartParameters::new("game.toml").begin(&files(inventory, rows)).unwrap().0
}

fn until_launch(game: &mut Game) {
    while game.state.projectiles.is_empty() {
        assert!(game.scene.tick < 2000);
        game.tick(&STILL);
    }
}

#[test]
fn a_projectile_takes_its_time_and_can_be_dodged() {
    for (strafe, health) in [(0, 70), (127, 100)] {
        let mut game = play("", "E......b/......../........");
        until_launch(&mut game);
        // It has seven cells to go, at a cell in ten ticks.
        hold(&mut game, Input { strafe, ..STILL }, 60);
        assert_eq!(game.state.inventory.health, 100);
        hold(&mut game, STILL, 10);
        assert_eq!(game.state.inventory.health, health);
    }
}

#[test]
fn a_projectile_shows_lights_and_survives_a_save() {
    let level = "version = 2\ngrid = 'E.....b'\nlights = [{ x = 1, y = 0.5 }]";
    let (files, parameters) = (files("", "").with("a.toml", level), StartParameters::new("a.toml"));
    let (mut game, _) = parameters.begin(&files).unwrap();
    let start = Save::at_start(parameters, &game);
    until_launch(&mut game);
    hold(&mut game, STILL, 9);
    let bytes = start.advanced_to(&game).to_bytes().unwrap();
    let loaded =
        Save::from_bytes("a".as_ref(), &bytes).unwrap().resume(&files, "a".as_ref()).unwrap();
    assert_eq!(loaded.snapshot(), game.snapshot());
    for game in [&game, &loaded] {
        let sprite = game.scene.level().sprites[game.spawns.projectile_sprites.start];
        assert!(sprite.visible && (sprite.position.x - 5.5).abs() < 0.01, "{sprite:?}");
        let [light] = game.scene.flashes() else { panic!("there is not one flash") };
        assert_eq!((light.position, light.colour), (sprite.position, [255, 0, 0]));
    }
}

#[test]
fn a_shot_flashes_for_a_moment_and_a_blow_does_not() {
    for (weapon, ticks) in [("weapon-2", 4), ("club", 0)] {
        let level = "version = 2\ngrid = 'E.x'\nlights = [{ x = 1, y = 0.5 }]";
        let files = files(&format!("weapons = '{weapon}'"), "").with("a.toml", level);
        let (mut game, _) = StartParameters::new("a.toml").begin(&files).unwrap();
        let is_lit = |_: &u32| {
            game.tick(&FIRE);
            !game.scene.flashes().is_empty()
        };
        assert_eq!((0..24).filter(is_lit).count(), ticks);
    }
}

#[test]
fn a_blast_falls_off_with_distance_stops_at_walls_and_hurts_its_shooter() {
    let mut game = play("weapons = 'mortar'", "......d/E....dd/######./.....d.");
    hold(&mut game, FIRE, 60);
    let harm = Vec::from_iter(game.state.actors.iter().map(|actor| 1000 - actor.health));
    // An enemy that is caught unawares takes double damage, but the shot has woken these.
    assert!(
        harm[1] == 100 && (10..60).contains(&harm[2]) && (1..harm[2]).contains(&harm[0]),
        "{harm:?}"
    );
    assert_eq!((harm[3], game.state.inventory.ammo, game.state.inventory.health), (0, 3, 100));

    let mut game = play("weapons = 'mortar'", "xE#");
    hold(&mut game, FIRE, 20);
    assert!(game.state.inventory.health < 20);
}

#[test]
fn a_weapon_gives_way_to_one_that_there_is_ammunition_for() {
    let in_hand = |inventory| {
        let game = play(inventory, "E.x");
        game.weapon(1.0).map(|view| game.tables.weapons.name(view.weapon).to_owned())
    };
    assert_eq!(in_hand("weapons = ['weapon-2', 'mortar']\nammo = 5").unwrap(), "mortar");
    assert_eq!(in_hand("weapons = ['weapon-2', 'mortar']\nammo = 4").unwrap(), "weapon-2");
    assert_eq!(in_hand("weapons = []"), None);
    assert_eq!(hold(&mut play("weapons = []", "E.x"), FIRE, 30), []);
}

#[test]
fn an_enemy_with_one_picture_vanishes_and_drops_the_key_to_a_lock_of_the_games_own() {
    let mut game = play("weapons = 'club'", "Eb.Bx");
    let events = hold(&mut game, FIRE, 100);
    assert!(events.contains(&Event::Hit) && game.tally().enemies.done == 1);
    assert!(!game.scene.level().sprites[0].visible);
    hold(&mut game, Input { activate: true, ..FORWARD }, 200);
    assert_eq!(game.outcome(), Some(Outcome::Left { is_secret: false }));

    let mut game = play("", "EBx");
    hold(&mut game, Input { activate: true, ..FORWARD }, 200);
    assert_eq!(game.outcome(), None);
}

#[test]
fn what_the_player_carries_into_another_game_is_cut_to_fit() {
    let inventory =
        play("weapons = ['weapon-1', 'club']\nkeys = 'blue'", "E.x").inventory().copied();
    let game = begin("E.X", &StartParameters { inventory, ..StartParameters::new("a.toml") });
    let carried = game.state.inventory;
    assert_eq!((carried.weapons, carried.chosen_weapon, carried.keys), (1, 0, 0));
}
