//! The program's own work, in pieces that `cargo bench` can reach. Each call does one piece.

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

/// A tick of a hall in which 1,000 enemies chase and attack a player who runs and fires.
pub fn crowded_tick() -> impl FnMut() {
    let cell = |x: usize, y: usize| match (x % 2, y % 2) {
        _ if (x, y) == (32, 32) => '@',
        _ if x % 8 == 4 && y % 8 == 4 => '#',
        (1, 1) if y / 2 * 32 + x / 2 < 1000 => ['w', 'h', 'm'][(x + y) % 3],
        _ => '.',
    };
    let rows = (0..65).map(|y| String::from_iter((0..65).map(|x| cell(x, y)).chain(['\n'])));
    let legend = ["warden", "hound", "magus"]
        .map(|kind| format!("legend.{}.thing.enemy = '{kind}'\n", &kind[..1]));
    let text = format!("version = 1\ngrid = {:?}\n{}", String::from_iter(rows), legend.concat());
    let files = Memory::default().with("hall.toml", text);
    let (mut game, _) = StartParameters::new("hall.toml").begin(&files).expect("the hall is valid");
    move || {
        game.keep_fighting();
        game.tick(&Input { forward: 127, turn: 40, run: true, fire: true, ..Input::default() });
    }
}

/// A frame of the first level on a terminal of 200x50, drawn on one thread and encoded, as the
/// player turns. `style` is as on the command line.
pub fn terminal_frame(style: &str) -> impl FnMut() + use<> {
    let campaign = Campaign::begin(Rc::new(Memory::default()), StartParameters::new(FIRST_LEVEL));
    let (campaign, settings) =
        (campaign.expect("it is built in"), Settings::new(Size::fitting(1.0, 1.0)));
    let mut app = App::new(campaign, Box::new(NullStore), Default::default(), settings, true);
    let backend = Backend::Cpu(cpu::Renderer::new(1.try_into().ok()).expect("a thread can be had"));
    let style: Style = style.parse().expect("the style is known");
    let (mut printer, mut shown, mut bytes) =
        (Printer::new(backend, style, Colours::True, Shading::Textured), None, Vec::new());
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
