//! Playing in a terminal.

mod keyboard;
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
use crate::app::preferences::{BackendKind, cycle};
use crate::app::{App, Request};
use crate::render::compare::difference_picture;
use crate::render::gpu::GpuError;
use crate::render::{Backend, Frame, Shading, reference};

/// Once the picture has stood this long, it is looked at only every [`IDLE`] or at a key.
const STILLNESS: Duration = Duration::from_millis(600);
const IDLE: Duration = Duration::from_millis(200);
/// With no time at all, crossterm would not look for events.
const GLANCE: Duration = Duration::from_micros(500);
/// Counts of the mouse for a sweep across the terminal: a full turn, since it cannot go farther.
const SWEEP_COUNTS: DVec2 = DVec2::new(4700.0, 1000.0);

pub type Opener<'a> = &'a dyn Fn(BackendKind) -> Result<Backend, String>;

/// Draws an app as characters.
pub struct Printer {
    pub backend: Backend,
    pub style: Style,
    pub colours: Colours,
    /// What the user asked for, which a style may overrule.
    shading: Shading,
    shows_difference: bool,
    frame: Frame,
}

impl Printer {
    pub fn new(backend: Backend, style: Style, colours: Colours, shading: Shading) -> Self {
        let (style, frame) = (style.within(colours), Frame::default());
        Self { backend, style, colours, shading, shows_difference: false, frame }
    }

    pub fn print(&mut self, app: &mut App, cells: UVec2) -> Result<Screen, GpuError> {
        app.settings.size = picture::frame_size(cells);
        app.settings.shading = self.style.shading(self.shading);
        let plan = app.plan();
        block_on(self.backend.render(&plan, &mut self.frame))?;
        if self.shows_difference {
            let mut expected = Frame::default();
            reference::render(&plan, &mut expected);
            self.frame = difference_picture(&expected, &self.frame);
        }
        let mut screen = picture::letter(&plan, &self.frame, self.style, self.colours);
        for panel in app.panels((screen.size.x as usize).saturating_sub(2)) {
            picture::write_panel(&mut screen, &panel);
        }
        Ok(screen)
    }
}

struct Terminal<'a> {
    app: &'a mut App,
    printer: Printer,
    open: Opener<'a>,
    tty: Tty,
    keyboard: Keyboard,
    cells: UVec2,
    shown: Option<Screen>,
    /// From 0 to 1 across and down.
    pointer: Option<DVec2>,
    has_ended: bool,
}

/// Plays until the app quits.
pub fn play(
    app: &mut App,
    mut host: Host,
    printer: Printer,
    open: Opener,
    max_fps: u32,
) -> Result<(), Box<dyn Error>> {
    let (tty, cells) = (Tty::take()?, size());
    let (keyboard, shown, pointer, has_ended) = Default::default();
    let mut it = Terminal { app, printer, open, tty, keyboard, cells, shown, pointer, has_ended };
    let (mut choice, mut stirred, mut bytes) =
        (it.app.preferences.backend, Instant::now(), Vec::new());
    while !it.has_ended {
        let start = Instant::now();
        let set_shaders = |shaders| match &mut it.printer.backend {
            Backend::Gpu(backend) => block_on(backend.renderer.set_shaders(&shaders)),
            _ => Ok(()),
        };
        // Time passes first, so that a key does not count as held for the wait before it.
        it.keyboard.end_taps(it.app, &mut host, start);
        host.poll(it.app, set_shaders).into_iter().for_each(|request| it.grant(request));
        if it.has_ended {
            break;
        }
        it.tty.resume()?;
        while event::poll(GLANCE)? {
            it.handle(event::read()?);
            stirred = start;
        }
        it.keyboard.expire(it.app, Instant::now());
        if it.tty.is_told_to_stop.swap(false, Ordering::Relaxed) {
            it.app.pause();
            it.tty.suspend()?;
            (it.cells, it.shown) = (size(), None);
            continue;
        }
        if std::mem::replace(&mut choice, it.app.preferences.backend) != choice {
            it.switch_to(choice);
        }
        it.draw(&mut bytes)?;
        stirred = if bytes.is_empty() { stirred } else { start };
        std::thread::sleep((Duration::from_secs(1) / max_fps).saturating_sub(start.elapsed()));
        if stirred.elapsed() > STILLNESS {
            event::poll(IDLE)?;
        }
    }
    Ok(())
}

/// Columns and rows. A terminal that does not know them is taken for the classic one.
pub fn size() -> UVec2 {
    let known = crossterm::terminal::size().ok().filter(|&(columns, rows)| columns.min(rows) > 0);
    known.map_or(UVec2::new(80, 24), |(columns, rows)| UVec2::new(columns.into(), rows.into()))
}

impl Terminal<'_> {
    /// Leaves in `bytes` what it sent.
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
        self.pointer = self.pointer.filter(|_| self.app.wants_mouse());
        self.tty.set_mouse(self.app.wants_mouse())?;
        Ok(self.tty.send(bytes)?)
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Key(key) => {
                let is_command =
                    key.modifiers == KeyModifiers::CONTROL && key.kind == KeyEventKind::Press;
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
                let moved = (place - self.pointer.replace(place).unwrap_or(place)) * SWEEP_COUNTS;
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
            // A terminal may have moved its text about, even if it ends at the same size.
            Event::Resize(..) => (self.cells, self.shown) = (size(), None),
            Event::FocusLost => self.app.pause(),
            _ => {}
        }
    }

    fn grant(&mut self, request: Request) {
        let printer = &mut self.printer;
        match request {
            Request::Quit => self.has_ended = true,
            Request::NextStyle => {
                printer.style = cycle(printer.style, true).within(printer.colours);
                self.app.hud.say(format!("Style: {}", printer.style));
            }
            Request::NextBackend => {
                let next = printer.backend.name().parse().unwrap_or(BackendKind::Gpu).next();
                _ = self.switch_to(next) || self.switch_to(next.next());
            }
            Request::ToggleDifference => printer.shows_difference ^= true,
            Request::ToggleFullscreen => {}
            Request::Screenshot => self.app.hud.say(disk::save_screenshot(&printer.frame.to_png())),
        }
    }

    fn switch_to(&mut self, choice: BackendKind) -> bool {
        let opened = (self.open)(choice).map(|backend| self.printer.backend = backend);
        match &opened {
            Ok(()) => self.app.hud.say(format!("Backend: {}", self.printer.backend.name())),
            Err(error) => self.app.hud.show_error(error),
        }
        opened.is_ok()
    }
}
