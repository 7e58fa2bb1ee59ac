//! Workloads for `cargo bench`, which cannot reach the crate's private parts by itself. Each
//! function sets one up, and returns a closure that runs one iteration of it.

use std::rc::Rc;
use std::time::Duration;

use crate::app::store::NullStore;
use crate::app::{App, Campaign};
use crate::formats::{FIRST_LEVEL, Memory};
use crate::frontend::terminal::Printer;
use crate::frontend::terminal::picture::Style;
use crate::frontend::terminal::screen::Colours;
use crate::game::Input;
use crate::game::start::StartParameters;
use crate::render::{Backend, Settings, Shading, Size, cpu};

/// Runs a tick in a hall where 1,000 enemies chase and attack a player who runs and fires.
pub fn crowded_tick() -> impl FnMut() {
    const ENEMIES: usize = 1000;
    /// Enemies stand where both coordinates are odd, so this side has room for 32x32 of them.
    const SIDE: usize = 65;
    let mut grid = String::new();
    for y in 0..SIDE {
        for x in 0..SIDE {
            let is_pillar = x % 8 == 4 && y % 8 == 4;
            let is_enemy = x % 2 == 1 && y % 2 == 1 && y / 2 * (SIDE / 2) + x / 2 < ENEMIES;
            grid.push(if x == SIDE / 2 && y == SIDE / 2 {
                '@'
            } else if is_pillar {
                '#'
            } else if is_enemy {
                ['w', 'h', 'm'][(x + y) % 3]
            } else {
                '.'
            });
        }
        grid.push('\n');
    }
    let legend = "legend.w.thing.enemy = 'warden'\n\
                  legend.h.thing.enemy = 'hound'\n\
                  legend.m.thing.enemy = 'magus'\n";
    let text = format!("version = 1\ngrid = {grid:?}\n{legend}");
    let files = Memory::default().with("hall.toml", text);
    let (mut game, _) = StartParameters::new("hall.toml").begin(&files).expect("the hall is valid");
    move || {
        game.keep_fighting();
        game.tick(&Input { forward: 127, turn: 40, run: true, fire: true, ..Input::default() });
    }
}

/// Draws a frame of the first level on one thread and encodes it for a terminal of 200x50, while
/// the player turns. `style` is named as on the command line.
pub fn terminal_frame(style: &str) -> impl FnMut() + use<> {
    let campaign = Campaign::begin(Rc::new(Memory::default()), StartParameters::new(FIRST_LEVEL))
        .expect("the first level is built in");
    // The printer sets the size of each frame.
    let settings = Settings::new(Size::fitting(1.0, 1.0));
    let mut app = App::new(campaign, Box::new(NullStore), Default::default(), settings, true);
    let backend = Backend::Cpu(cpu::Renderer::new(1.try_into().ok()).expect("a thread can be had"));
    let style: Style = style.parse().expect("the style is known");
    let mut printer = Printer::new(backend, style, Colours::True, Shading::Textured);
    let mut shown = None;
    let mut bytes = Vec::new();
    app.key("ArrowRight", true);
    move || {
        app.advance(Duration::from_millis(16));
        let screen = printer.print(&mut app, [200, 50].into()).expect("only a GPU can fail");
        bytes.clear();
        screen.write_changes(shown.as_ref(), &mut bytes);
        assert!(bytes.len() > 5000, "the picture has stopped moving");
        shown = Some(screen);
    }
}
