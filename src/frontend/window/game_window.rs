//! An open window: its events go to the app, and the app's frames come back.

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{DVec2, UVec2};
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::PhysicalKey;
use winit::monitor::MonitorHandle;
use winit::window::{CursorGrabMode, Fullscreen, Window, WindowId};

use super::meter::{Meter, Reading};
use super::mouse::PointerKind;
use super::painter::{Painter, PainterOptions};
use super::{Failure, WindowOptions};
use crate::adapters;
use crate::app::{Action, App, FrameTime, Request};
use crate::frontend::disk;
use crate::frontend::host::Host;
use crate::frontend::pointer::Sweep;
use crate::render::Size;
use crate::render::frame::letterbox;

/// The pause after a frame that could not be shown. Without it, a hidden window would spin a core.
const SKIPPED_FRAME_PAUSE: Duration = Duration::from_millis(50);
/// Wayland does not tell a window that it is hidden, but only stops asking it for frames. After this
/// long the app goes on without one, so that signals are still heeded and a recording kept.
const REDRAW_TIMEOUT: Duration = Duration::from_millis(200);
/// The distance that a touchpad scrolls for one notch of a wheel.
const NOTCH_PX: f64 = 60.0;
/// The window's size where `--size` gives none that fits the monitor.
const DEFAULT_SIZE: LogicalSize<u32> = LogicalSize::new(1280, 720);
/// The refresh rate of a monitor that does not tell its own.
const DEFAULT_MILLIHERTZ: u32 = 60_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum CursorMode {
    Free,
    /// The cursor is hidden and held still, while a mouse's raw movement turns the view.
    Captured,
    /// The cursor is only kept in the window, since its place turns the view. This is for an absolute
    /// pointer.
    Confined,
}

pub struct GameWindow<'a> {
    window: Arc<Window>,
    /// When the next frame is due.
    next_frame: Instant,
    /// Until when the redraw that has been requested is waited for.
    redraw_deadline: Option<Instant>,
    pub has_ended: bool,
    pub host: &'a mut Host,
    options: WindowOptions,
    painter: Painter,
    meter: Meter,
    refresh_period: Duration,
    /// When the last frame began, unless it was skipped.
    last_frame: Option<Instant>,
    cursor_mode: CursorMode,
    pointer_kind: PointerKind,
    sweep: Sweep,
    has_had_focus: bool,
    is_occluded: bool,
}

impl<'a> GameWindow<'a> {
    pub fn open(
        event_loop: &ActiveEventLoop,
        app: &mut App,
        host: &'a mut Host,
        options: WindowOptions,
        painter: PainterOptions,
    ) -> Result<Self, Failure> {
        let start = Instant::now();
        app.abilities.can_scale = options.size.is_none();
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(display),
        );
        let adapters =
            adapters::select(&instance, painter.adapter.as_deref()).map_err(Failure::Adapter)?;
        let adapters = adapters.iter().map(wgpu::Adapter::get_info).collect();

        let monitor =
            event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let fits = |size: &Size| {
            let room = monitor.as_ref().map(|monitor| monitor.size());
            room.is_none_or(|room| size.width() <= room.width && size.height() <= room.height)
        };
        let attributes = Window::default_attributes()
            .with_title(format!("gridcast - {}", app.level_name()))
            .with_fullscreen(options.fullscreen.then_some(Fullscreen::Borderless(None)));
        let window = Arc::new(event_loop.create_window(match options.size.filter(fits) {
            Some(size) => {
                attributes.with_inner_size(PhysicalSize::new(size.width(), size.height()))
            }
            None => attributes.with_inner_size(DEFAULT_SIZE),
        })?);

        let painter = Painter::new(Arc::clone(&window), instance, adapters, painter)?;
        host.skip(start.elapsed());
        Ok(Self {
            painter,
            window,
            next_frame: Instant::now(),
            redraw_deadline: None,
            has_ended: false,
            host,
            options,
            meter: Meter::new(),
            refresh_period: refresh_period(monitor),
            last_frame: None,
            cursor_mode: CursorMode::Free,
            pointer_kind: PointerKind::default(),
            sweep: Sweep::default(),
            has_had_focus: false,
            is_occluded: false,
        })
    }

    pub fn id(&self) -> WindowId {
        self.window.id()
    }

    pub fn handle_event(
        &mut self,
        app: &mut App,
        event: &WindowEvent,
    ) -> Result<(), Box<dyn Error>> {
        match *event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.has_ended = true,
            // Keys that were down when focus came were meant for another window.
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(code), state, repeat: false, .. },
                is_synthetic: false,
                ..
            } => {
                // winit names keys as the web does.
                app.key(&format!("{code:?}"), state.is_pressed());
            }
            WindowEvent::MouseInput { button, state, .. } => match button {
                MouseButton::Left => app.key("Click", state.is_pressed()),
                MouseButton::Right => app.key("RightClick", state.is_pressed()),
                MouseButton::Middle => app.key("MiddleClick", state.is_pressed()),
                _ => {}
            },
            WindowEvent::MouseWheel { delta, .. } => app.wheel(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches.into(),
                MouseScrollDelta::PixelDelta(scrolled) => scrolled.y / NOTCH_PX,
            }),
            WindowEvent::CursorMoved { position, .. } => {
                self.handle_cursor(app, DVec2::new(position.x, position.y));
            }
            WindowEvent::CursorLeft { .. } => self.sweep = Sweep::default(),
            WindowEvent::Moved(_) | WindowEvent::Resized(_) => {
                if let monitor @ Some(_) = self.window.current_monitor() {
                    self.refresh_period = refresh_period(monitor);
                }
            }
            WindowEvent::Focused(true) => self.has_had_focus = true,
            WindowEvent::Focused(false) if self.has_had_focus => app.pause(),
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            WindowEvent::RedrawRequested => self.draw_frame(app)?,
            _ => {}
        }
        let cursor_mode = if !app.wants_mouse() {
            CursorMode::Free
        } else if self.pointer_kind.is_absolute() {
            CursorMode::Confined
        } else {
            CursorMode::Captured
        };
        if self.cursor_mode != cursor_mode && !self.set_cursor_mode(cursor_mode) {
            app.hud.say("The mouse could not be kept in the window");
        }
        Ok(())
    }

    pub fn handle_raw_motion(&mut self, app: &mut App, report: DVec2) {
        self.pointer_kind.note_report(report);
        if !self.pointer_kind.is_absolute() {
            app.mouse(report.x, report.y);
        }
    }

    fn handle_cursor(&mut self, app: &mut App, position: DVec2) {
        let room = UVec2::from(<[u32; 2]>::from(self.window.inner_size())).max(UVec2::ONE);
        let (corner, size) = letterbox(app.settings.size.0, room);
        app.point_at((position - corner.as_dvec2()) / size.as_dvec2());
        self.pointer_kind.note_cursor(|| {
            let origin = self.window.inner_position().ok()?;
            Some(position + DVec2::new(origin.x.into(), origin.y.into()))
        });
        if self.cursor_mode == CursorMode::Confined {
            let moved = self.sweep.move_to(position / room.as_dvec2());
            app.mouse(moved.x, moved.y);
        }
    }

    /// When [`Self::begin_frame`] is next to be called.
    pub fn wake_time(&self) -> Instant {
        self.redraw_deadline.unwrap_or(self.next_frame)
    }

    /// Waits until the window can take a frame, and has winit ask for it after any pending input.
    pub fn begin_frame(
        &mut self,
        event_loop: &ActiveEventLoop,
        app: &mut App,
    ) -> Result<(), Box<dyn Error>> {
        if self.redraw_deadline.is_some() {
            self.update(app);
            self.last_frame = None;
        }
        if self.painter.needs_new_window() {
            self.replace_window(event_loop, app)?;
        }
        if self.is_visible() {
            self.painter.acquire()?;
        }
        self.window.request_redraw();
        self.redraw_deadline = Some(Instant::now() + REDRAW_TIMEOUT);
        Ok(())
    }

    /// Puts a new window in the place of the present one.
    fn replace_window(
        &mut self,
        event_loop: &ActiveEventLoop,
        app: &mut App,
    ) -> Result<(), Box<dyn Error>> {
        let mut attributes = Window::default_attributes()
            .with_title(format!("gridcast - {}", app.level_name()))
            .with_inner_size(self.window.inner_size())
            .with_maximized(self.window.is_maximized())
            .with_fullscreen(self.window.fullscreen());
        // Wayland does not tell a window where it is.
        if let Ok(position) = self.window.outer_position() {
            attributes = attributes.with_position(position);
        }
        // The old window loses the focus, and with it the keys that are down and the mouse.
        app.pause();
        self.set_cursor_mode(CursorMode::Free);
        self.has_had_focus = false;
        self.is_occluded = false;
        self.window = Arc::new(event_loop.create_window(attributes)?);
        self.painter.set_window(Arc::clone(&self.window));
        Ok(())
    }

    fn is_visible(&self) -> bool {
        let PhysicalSize { width, height } = self.window.inner_size();
        !self.is_occluded && width > 0 && height > 0
    }

    /// Advances the app to now, and does what it asks for.
    fn update(&mut self, app: &mut App) {
        self.host.skip(self.painter.take_loading_time());
        for request in self.host.poll(app, |shaders| self.painter.set_shaders(shaders)) {
            self.handle_request(app, request);
        }
        self.painter.apply_settings(app.preferences.backend, app.preferences.vsync);
    }

    /// Advances the app to now, shows it, and sets when the next frame is due.
    fn draw_frame(&mut self, app: &mut App) -> Result<(), Box<dyn Error>> {
        let start = Instant::now();
        self.redraw_deadline = None;
        self.update(app);
        let is_shown = self.is_visible() && self.paint(app, start)?;
        self.last_frame = is_shown.then_some(start);
        let period = if !is_shown {
            SKIPPED_FRAME_PAUSE
        } else if app.preferences.vsync && !self.painter.waits_for_display() {
            self.refresh_period
        } else {
            Duration::ZERO
        };
        // The period counts from when this frame was due, so that waking late does not lower the rate.
        let due = self.next_frame.min(start) + period.max(self.shortest_period());
        self.next_frame = due.max(start);
        Ok(())
    }

    /// The least time between frames that `--max-fps` allows.
    fn shortest_period(&self) -> Duration {
        self.options.max_fps.map_or(Duration::ZERO, |fps| Duration::from_secs(1) / fps)
    }

    /// Plans and paints the frame that began at `start`. Returns false if it was skipped.
    fn paint(&mut self, app: &mut App, start: Instant) -> Result<bool, Box<dyn Error>> {
        match self.options.size {
            Some(size) => app.settings.size = size,
            None => app.fit_window(self.window.inner_size().into(), 1.0),
        }
        let gpu_times = self.painter.stage_times(app.hud.shows_times || app.has_auto_scale());
        let hud = app.hud_layer();
        self.painter.text_over_difference = app.text_over_difference();
        let plan = app.plan();
        let planned = Instant::now();
        let is_shown = self.painter.paint(&plan, hud.as_ref())?;
        let drawing = self.painter.take_capture_time().or(gpu_times.map(|times| times.total));
        if let Some(last_frame) = self.last_frame.filter(|_| is_shown) {
            let period = self.refresh_period.max(self.shortest_period());
            app.note_frame(FrameTime { interval: start - last_frame, period, drawing });
        }
        if let Some(reading) = self.meter.count(planned - start, planned.elapsed(), gpu_times) {
            self.show_reading(app, reading);
        }
        Ok(is_shown)
    }

    /// Puts the frame times in the title and the HUD. A failure of the GPU goes in the title.
    fn show_reading(&self, app: &mut App, reading: Reading) {
        let backend = format!("{} {}", self.painter.name(), app.settings.size);
        let state = match self.painter.failure() {
            Some(error) => error.to_string().replace(char::is_control, " "),
            None => {
                let help_key = app.preferences.keys.first_key(Action::Help);
                format!("{:.2} ms - {help_key} lists the keys", reading.frame_ms)
            }
        };
        self.window.set_title(&format!("gridcast - {} - {backend} - {state}", app.level_name()));
        app.hud.times = vec![backend];
        app.hud.times.extend(reading.lines);
    }

    fn handle_request(&mut self, app: &mut App, request: Request) {
        match request {
            Request::Quit => self.has_ended = true,
            Request::NextStyle => {}
            Request::NextBackend => {
                self.painter.next_backend();
                app.hud.say(format!("Drawing with {}", self.painter.describe()));
            }
            Request::ToggleFullscreen => {
                let is_windowed = self.window.fullscreen().is_none();
                self.window.set_fullscreen(is_windowed.then_some(Fullscreen::Borderless(None)));
            }
            Request::Screenshot => {
                // The last screenshot's message does not belong in this one.
                app.hud.advance(Duration::MAX);
                app.fit_screenshot();
                let message = match self.painter.capture(&app.plan()) {
                    Ok(frame) => disk::save_screenshot(&frame.to_png()),
                    Err(error) => format!("No screenshot: {error}"),
                };
                log::info!("{message}");
                app.hud.say(message);
            }
        }
    }

    /// Returns false if the grab was refused, in which case the pointer still turns the view.
    fn set_cursor_mode(&mut self, mode: CursorMode) -> bool {
        self.cursor_mode = mode;
        self.sweep = Sweep::default();
        self.window.set_cursor_visible(mode != CursorMode::Captured);
        let grab = |mode| self.window.set_cursor_grab(mode).is_ok();
        match mode {
            CursorMode::Free => {
                grab(CursorGrabMode::None);
                true
            }
            // Not every platform has both modes.
            CursorMode::Captured => grab(CursorGrabMode::Locked) || grab(CursorGrabMode::Confined),
            CursorMode::Confined => grab(CursorGrabMode::Confined),
        }
    }
}

fn refresh_period(monitor: Option<MonitorHandle>) -> Duration {
    let millihertz = monitor.and_then(|it| it.refresh_rate_millihertz()).filter(|&rate| rate > 0);
    Duration::from_secs(1000) / millihertz.unwrap_or(DEFAULT_MILLIHERTZ)
}
