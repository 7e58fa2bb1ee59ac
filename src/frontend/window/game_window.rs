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
use super::painter::{Painter, PainterOptions};
use super::{Failure, WindowOptions};
use crate::app::{Action, App, FrameTime, Request};
use crate::frontend::host::Host;
use crate::frontend::{adapters, disk};
use crate::render::Size;
use crate::render::frame::letterbox;

/// The pause after a frame that could not be shown. Without it, a hidden window would spin a core.
const SKIPPED_FRAME_PAUSE: Duration = Duration::from_millis(50);
/// The distance that a touchpad scrolls for one notch of a wheel.
const NOTCH_PX: f64 = 60.0;
/// The window's size where `--size` gives none that fits the monitor.
const DEFAULT_SIZE: LogicalSize<u32> = LogicalSize::new(1280, 720);
/// The refresh rate of a monitor that does not tell its own.
const DEFAULT_MILLIHERTZ: u32 = 60_000;

pub struct GameWindow {
    window: Arc<Window>,
    /// When the next frame is due.
    pub next_frame: Instant,
    pub has_ended: bool,
    host: Host,
    options: WindowOptions,
    painter: Painter,
    meter: Meter,
    refresh_period: Duration,
    /// When the last frame began, unless it was skipped.
    last_frame: Option<Instant>,
    has_mouse: bool,
    has_had_focus: bool,
    is_occluded: bool,
}

impl GameWindow {
    pub fn open(
        event_loop: &ActiveEventLoop,
        app: &mut App,
        mut host: Host,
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
            has_ended: false,
            host,
            options,
            meter: Meter::new(),
            refresh_period: refresh_period(monitor),
            last_frame: None,
            has_mouse: false,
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
                let room = UVec2::from(<[u32; 2]>::from(self.window.inner_size())).max(UVec2::ONE);
                let (corner, size) = letterbox(app.settings.size.0, room);
                app.point_at(
                    (DVec2::new(position.x, position.y) - corner.as_dvec2()) / size.as_dvec2(),
                );
            }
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
        if self.has_mouse != app.wants_mouse() && !self.set_mouse_look(app.wants_mouse()) {
            app.hud.say("The mouse could not be kept in the window");
        }
        Ok(())
    }

    /// Waits until the window can take a frame, and has winit ask for it after any pending input.
    pub fn begin_frame(
        &mut self,
        event_loop: &ActiveEventLoop,
        app: &mut App,
    ) -> Result<(), Box<dyn Error>> {
        if self.painter.needs_new_window() {
            self.replace_window(event_loop, app)?;
        }
        if self.is_visible() {
            self.painter.acquire()?;
        }
        self.window.request_redraw();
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
        self.set_mouse_look(false);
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

    /// Advances the app to now, shows it, and sets when the next frame is due.
    fn draw_frame(&mut self, app: &mut App) -> Result<(), Box<dyn Error>> {
        let start = Instant::now();
        self.host.skip(self.painter.take_loading_time());
        for request in self.host.poll(app, |shaders| self.painter.set_shaders(shaders)) {
            self.handle_request(app, request);
        }
        self.painter.apply_settings(app.preferences.backend, app.preferences.vsync);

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

    /// Grabs and hides the cursor, or frees it. Returns false if the grab was refused, in which case
    /// raw movement still turns the view.
    fn set_mouse_look(&mut self, on: bool) -> bool {
        self.has_mouse = on;
        self.window.set_cursor_visible(!on);
        if !on {
            _ = self.window.set_cursor_grab(CursorGrabMode::None);
            return true;
        }
        // Not every platform has both modes.
        self.window.set_cursor_grab(CursorGrabMode::Locked).is_ok()
            || self.window.set_cursor_grab(CursorGrabMode::Confined).is_ok()
    }
}

fn refresh_period(monitor: Option<MonitorHandle>) -> Duration {
    let millihertz = monitor.and_then(|it| it.refresh_rate_millihertz()).filter(|&rate| rate > 0);
    Duration::from_secs(1000) / millihertz.unwrap_or(DEFAULT_MILLIHERTZ)
}
