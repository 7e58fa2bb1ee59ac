//! The terminal front end: the loop that reads input, draws a frame and sends it as text.
//!
//! [`tty`] takes the terminal over and [`keyboard`] tracks held keys. [`picture`] turns a frame
//! into characters, and [`screen`] sends those that changed as ANSI escape sequences.

mod keyboard;
mod layouts;
pub mod picture;
pub mod screen;
pub mod tty;

use std::error::Error;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use crossterm::event::{
    self, Event, KeyCode, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use glam::{DVec2, UVec2};
use keyboard::Keyboard;
use picture::Style;
use pollster::block_on;
use screen::{Colours, Screen};
use tty::Tty;

use super::disk;
use super::host::Host;
use super::pointer::Sweep;
use crate::app::panel::Room;
use crate::app::preferences::{BackendKind, cycle};
use crate::app::{App, Request};
use crate::render::compare::difference_picture;
use crate::render::gpu::GpuError;
use crate::render::{Backend, Frame, Shading, reference};

/// After this long with no input and no change on screen, the loop idles to save power.
const IDLE_AFTER: Duration = Duration::from_millis(600);
/// While the loop idles, it draws this often, or as soon as there is input.
const IDLE_PERIOD: Duration = Duration::from_millis(200);
/// How long to wait for input in each frame. With a timeout of zero, crossterm would not look.
const POLL_TIMEOUT: Duration = Duration::from_micros(500);

/// Opens a backend of the given kind, or says why it cannot.
pub type Opener<'a> = &'a dyn Fn(BackendKind) -> Result<Backend, String>;

/// Renders an app's frames as screens of characters.
pub struct Printer {
    pub backend: Backend,
    pub style: Style,
    pub colours: Colours,
    /// The shading that the user asked for, which the `depth` style overrules.
    shading: Shading,
    frame: Frame,
}

impl Printer {
    pub fn new(backend: Backend, style: Style, colours: Colours, shading: Shading) -> Self {
        let style = style.within(colours);
        let frame = Frame::default();
        Self { backend, style, colours, shading, frame }
    }

    /// Renders a frame for a terminal of `cells` columns and rows, with the app's panels over it.
    pub fn print(&mut self, app: &mut App, cells: UVec2) -> Result<Screen, GpuError> {
        app.settings.size = picture::frame_size(cells);
        app.settings.shading = self.style.shading(self.shading);
        let shows_difference = app.shows_difference;
        let plan = app.plan();
        block_on(self.backend.render(&plan, &mut self.frame))?;
        if shows_difference {
            let mut expected = Frame::default();
            reference::render(&plan, &mut expected);
            self.frame = difference_picture(&expected, &self.frame);
        }
        let mut screen = picture::to_screen(&plan, &self.frame, self.style, self.colours);
        // A panel has one column of padding on each side.
        let room = Room {
            columns: (screen.size.x as usize).saturating_sub(2),
            lines: screen.size.y as usize,
        };
        for panel in app.panels(room) {
            picture::write_panel(&mut screen, &panel);
        }
        Ok(screen)
    }
}

/// The state of a game in a terminal.
struct Terminal<'a> {
    app: &'a mut App,
    printer: Printer,
    open: Opener<'a>,
    tty: Tty,
    keyboard: Keyboard,
    /// The terminal's columns and rows.
    cells: UVec2,
    /// What the terminal shows now, or `None` if it must be redrawn in full.
    shown: Option<Screen>,
    sweep: Sweep,
    has_ended: bool,
}

/// Plays until the app quits.
pub fn play(
    app: &mut App,
    host: &mut Host,
    printer: Printer,
    open: Opener,
    max_fps: u32,
) -> Result<(), Box<dyn Error>> {
    let mut backend_kind = app.preferences.backend;
    let mut terminal = Terminal {
        app,
        printer,
        open,
        tty: Tty::take()?,
        keyboard: Keyboard::default(),
        cells: size(),
        shown: None,
        sweep: Sweep::default(),
        has_ended: false,
    };
    let mut last_activity = Instant::now();
    let mut bytes = Vec::new();
    while !terminal.has_ended {
        let start = Instant::now();
        let set_shaders = |shaders| match &mut terminal.printer.backend {
            Backend::Gpu(backend) => block_on(backend.renderer.set_shaders(&shaders)),
            _ => Ok(()),
        };
        // The game advances before input is read. Otherwise a new key would count as held
        // throughout the wait that came before it.
        terminal.keyboard.end_taps(terminal.app, host, start);
        for request in host.poll(terminal.app, set_shaders) {
            terminal.handle_request(request);
        }
        if terminal.has_ended {
            break;
        }
        terminal.tty.resume()?;
        while event::poll(POLL_TIMEOUT)? {
            terminal.handle_event(event::read()?);
            last_activity = start;
        }
        terminal.keyboard.expire(terminal.app, Instant::now());
        if terminal.tty.is_told_to_stop.swap(false, Ordering::Relaxed) {
            terminal.app.pause();
            terminal.tty.suspend()?;
            terminal.invalidate();
            continue;
        }
        if backend_kind != terminal.app.preferences.backend {
            backend_kind = terminal.app.preferences.backend;
            terminal.switch_to(backend_kind);
        }
        terminal.draw(&mut bytes)?;
        if !bytes.is_empty() {
            last_activity = start;
        }
        std::thread::sleep((Duration::from_secs(1) / max_fps).saturating_sub(start.elapsed()));
        if last_activity.elapsed() > IDLE_AFTER {
            event::poll(IDLE_PERIOD)?;
        }
    }
    Ok(())
}

/// The terminal's columns and rows, or the classic 80x24 if it does not report them.
pub fn size() -> UVec2 {
    let known = crossterm::terminal::size().ok().filter(|&(columns, rows)| columns.min(rows) > 0);
    known.map_or(UVec2::new(80, 24), |(columns, rows)| UVec2::new(columns.into(), rows.into()))
}

impl Terminal<'_> {
    /// Measures the terminal again, and has the next frame drawn in full.
    fn invalidate(&mut self) {
        self.cells = size();
        self.shown = None;
    }

    /// Draws a frame and sends what changed, which is left in `bytes`. If the GPU fails, play
    /// goes on with the CPU backend.
    fn draw(&mut self, bytes: &mut Vec<u8>) -> Result<(), Box<dyn Error>> {
        let start = Instant::now();
        let screen = self.printer.print(self.app, self.cells).or_else(|error| {
            self.switch_to(BackendKind::Cpu);
            self.app.hud.show_error(format!("{error}; going on without it"));
            self.printer.print(self.app, self.cells)
        })?;
        bytes.clear();
        screen.write_changes(self.shown.as_ref(), bytes);
        self.app.hud.times = vec![
            format!("{} {}x{}", self.printer.backend.name(), self.cells.x, self.cells.y),
            format!("frame {:>6.2} ms", start.elapsed().as_secs_f64() * 1e3),
            format!("sent {:>7} kB", bytes.len() / 1000),
        ];
        self.shown = Some(screen);
        if !self.app.wants_mouse() {
            self.sweep = Sweep::default();
        }
        self.tty.set_mouse(self.app.wants_mouse())?;
        Ok(self.tty.send(bytes)?)
    }

    fn handle_event(&mut self, event: Event) {
        match event {
            Event::Key(mut key) => {
                if let KeyCode::Char(typed) = &mut key.code {
                    *typed = layouts::to_latin(*typed);
                }
                // Where Ctrl fires, C and Z beside it crouch and jump. In the menu they are commands again.
                let is_command = key.modifiers == KeyModifiers::CONTROL
                    && key.kind == KeyEventKind::Press
                    && !(self.app.is_fighting() && self.app.is_held("Ctrl"));
                match key.code {
                    KeyCode::Char('c') if is_command => self.has_ended = true,
                    KeyCode::Char('z') if is_command => {
                        self.tty.is_told_to_stop.store(true, Ordering::Relaxed)
                    }
                    _ => self.keyboard.take(key, self.app, Instant::now()),
                }
            }
            Event::Mouse(MouseEvent { kind, column, row, .. }) => {
                let place = DVec2::new(column.into(), row.into()) / self.cells.as_dvec2();
                let moved = self.sweep.move_to(place);
                self.app.mouse(moved.x, moved.y);
                let name = |button| match button {
                    MouseButton::Left => "Click",
                    MouseButton::Right => "RightClick",
                    MouseButton::Middle => "MiddleClick",
                };
                match kind {
                    MouseEventKind::Down(button) => self.app.key(name(button), true),
                    MouseEventKind::Up(button) => self.app.key(name(button), false),
                    MouseEventKind::ScrollUp => self.app.wheel(1.0),
                    MouseEventKind::ScrollDown => self.app.wheel(-1.0),
                    _ => {}
                }
            }
            // A resize may have reflowed the text, even if it ends at the same size.
            Event::Resize(..) => self.invalidate(),
            Event::FocusLost => self.app.pause(),
            _ => {}
        }
    }

    fn handle_request(&mut self, request: Request) {
        let printer = &mut self.printer;
        match request {
            Request::Quit => self.has_ended = true,
            Request::NextStyle => {
                printer.style = cycle(printer.style, true).within(printer.colours);
                self.app.hud.say(format!("Style: {}", printer.style));
            }
            Request::NextBackend => {
                let next = printer.backend.name().parse().unwrap_or(BackendKind::Gpu).next();
                // A backend that cannot be opened is skipped.
                if !self.switch_to(next) {
                    self.switch_to(next.next());
                }
            }
            Request::ToggleFullscreen => {}
            Request::Screenshot => self.app.hud.say(disk::save_screenshot(&printer.frame.to_png())),
        }
    }

    /// Opens another backend and says so on screen. Returns whether it could be opened.
    fn switch_to(&mut self, kind: BackendKind) -> bool {
        match (self.open)(kind) {
            Ok(backend) => {
                self.printer.backend = backend;
                self.app.hud.say(format!("Drawing with {}", self.printer.backend.name()));
                true
            }
            Err(error) => {
                self.app.hud.show_error(error);
                false
            }
        }
    }
}
