mod beacon;
mod fights;
mod first_edition;
mod heights;
mod movement;
mod newcomer;
mod own_kinds;
mod pilot;
mod records;
mod routes;
mod triggers;
mod version_3;
mod version_4;
mod wolfenstein;

use super::start::StartParameters;
use super::{Cheats, Game, Input, Look};
use crate::formats::Memory;

const FORWARD: Input = Input { forward: 127, ..STILL };
const USE: Input = Input { activate: true, ..STILL };
const FIRE: Input = Input { fire: true, ..STILL };
const STILL: Input = Input {
    forward: 0,
    strafe: 0,
    turn: 0,
    tilt: 0,
    look: Look { right: 0, up: 0 },
    run: false,
    crouch: false,
    jump: false,
    activate: false,
    fire: false,
    free_aim: false,
    weapon: 0,
    cheats: Cheats { flies: false, is_invulnerable: false, takes_all: false },
};

/// Returns the text of a level whose rows are separated by slashes.
pub(crate) fn level_text(rows: &str) -> String {
    let legend = r#"
        D = { door = "door", axis = "x" }
        L = { door = "door", lock = "gold", axis = "x" }
        P.pushwall = "stone"
        G.pane = "grate"
        g = { pane = "glass", axis = "x" }
        A = { pane = "arch", axis = "x" }
        X = { wall = "stone", exit = true }
        x.exit = "secret"
        v.turn = 90
        "<".thing = { enemy = "guard", angle = 180 }
        ">".thing = { enemy = "guard" }
        a.thing = { enemy = "guard", ambush = true }
        p.thing = { enemy = "guard", patrol = true }
        h.thing = { enemy = "dog", angle = 180 }
        H.thing = { enemy = "guard", difficulty = "hard" }
        B.thing = { enemy = "ghost", angle = 180 }
        k.thing.pickup = "gold-key"
        e.thing.pickup = "elixir"
        c.thing.pickup = "cannon"
        r.thing.pickup = "repeater"
        "$".thing.pickup = "goblet""#;
    format!("version = 1\ngrid = {:?}\n[legend]{legend}\n", rows.replace('/', "\n"))
}

fn begin(rows: &str, parameters: &StartParameters) -> Game {
    parameters.begin(&Memory::default().with("a.toml", level_text(rows))).unwrap().0
}

fn fight(rows: &str) -> Game {
    begin(rows, &StartParameters::new("a.toml"))
}

/// Repeats an input for some ticks, and returns their events.
fn hold(game: &mut Game, input: Input, ticks: u32) -> Vec<super::Event> {
    let tick = |_| {
        game.tick(&input);
        game.events().to_vec()
    };
    (0..ticks).flat_map(tick).collect()
}
