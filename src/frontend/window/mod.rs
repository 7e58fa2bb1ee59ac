//! Playing in a window.

mod meter;
pub mod painter;
pub mod reload;
mod soft;
mod surface;

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use meter::Meter;
use painter::Painter;
use reload::Reloader;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::{DeviceEvent, DeviceId, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::window::{CursorGrabMode, Fullscreen, Window, WindowId};

use super::{adapters, disk};
use crate::app::{App, Request};
use crate::render::Size;

/// How often a window that cannot be seen, or cannot be drawn in, is looked at again.
const IDLE: Duration = Duration::from_millis(50);

pub struct Options {
    /// The size to draw at. Without one it is the window's, times `scale`.
    pub size: Option<Size>,
    pub scale: f64,
    pub fullscreen: bool,
    pub max_fps: Option<u32>,
}

pub enum Failure {
    /// No adapter matches the one that was named.
    Adapter(String),
    Display(Box<dyn Error>),
}

impl<E: Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Display(error.into())
    }
}

/// Plays until the window is closed.
pub fn play(
    app: App,
    options: Options,
    painter: painter::Options,
    reloader: Reloader,
) -> Result<(), Failure> {
    let mut shell =
        Shell { waiting: Some((app, options, painter, reloader)), playing: None, failure: None };
    let no_display = |error| Failure::Display(format!("no window could be opened: {error}").into());
    EventLoop::new().map_err(no_display)?.run_app(&mut shell)?;
    shell.failure.map_or(Ok(()), Err)
}

/// winit makes windows only once its loop runs.
struct Shell {
    waiting: Option<(App, Options, painter::Options, Reloader)>,
    playing: Option<Playing>,
    failure: Option<Failure>,
}

impl Shell {
    fn fail(&mut self, event_loop: &ActiveEventLoop, failure: Failure) {
        self.failure = Some(failure);
        event_loop.exit();
    }
}

impl ApplicationHandler for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some((app, options, painter, reloader)) = self.waiting.take() {
            match Playing::open(event_loop, app, options, painter, reloader) {
                Ok(playing) => self.playing = Some(playing),
                Err(failure) => self.fail(event_loop, failure),
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(playing) = &mut self.playing else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            // Keys that were down when focus came were meant for another window.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => playing.key(&event),
            WindowEvent::Focused(false) => {
                playing.app.release_keys();
                playing.set_mouse_look(false);
            }
            WindowEvent::Occluded(is_occluded) => playing.is_occluded = is_occluded,
            WindowEvent::RedrawRequested => {
                if let Err(error) = playing.frame() {
                    self.fail(event_loop, Failure::Display(error));
                }
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(playing), DeviceEvent::MouseMotion { delta }) = (&mut self.playing, event)
            && playing.has_mouse
        {
            playing.app.mouse(delta.0, delta.1);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(playing) = &self.playing else { return };
        if Instant::now() >= playing.next_frame {
            playing.window.request_redraw();
            event_loop.set_control_flow(ControlFlow::Wait);
        } else {
            event_loop.set_control_flow(ControlFlow::WaitUntil(playing.next_frame));
        }
    }

    /// Surfaces must go while their display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.playing = None;
    }
}

struct Playing {
    app: App,
    options: Options,
    window: Arc<Window>,
    painter: Painter,
    reloader: Reloader,
    meter: Meter,
    /// The display's period, if frames are to keep to it.
    refresh: Duration,
    last_frame: Instant,
    next_frame: Instant,
    has_mouse: bool,
    is_occluded: bool,
}

impl Playing {
    fn open(
        event_loop: &ActiveEventLoop,
        app: App,
        options: Options,
        painter: painter::Options,
        reloader: Reloader,
    ) -> Result<Self, Failure> {
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(display),
        );
        let adapters =
            adapters::select(&instance, painter.adapter.as_deref()).map_err(Failure::Adapter)?;

        let monitor =
            event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let fits = |size: &Size| {
            let room = monitor.as_ref().map(|monitor| monitor.size());
            room.is_none_or(|room| size.width() <= room.width && size.height() <= room.height)
        };
        let attributes = Window::default_attributes()
            .with_title("gridcast")
            .with_fullscreen(options.fullscreen.then_some(Fullscreen::Borderless(None)));
        let window = Arc::new(event_loop.create_window(match options.size.filter(fits) {
            Some(size) => {
                attributes.with_inner_size(PhysicalSize::new(size.width(), size.height()))
            }
            None => attributes.with_inner_size(LogicalSize::new(1280, 720)),
        })?);

        let millihertz =
            monitor.and_then(|it| it.refresh_rate_millihertz()).filter(|&rate| rate > 0);
        let refresh =
            Duration::from_secs(1000) / millihertz.unwrap_or(60_000) * u32::from(painter.vsync);
        let painter = Painter::new(Arc::clone(&window), instance, &adapters, painter)?;
        Ok(Self {
            app,
            options,
            window,
            painter,
            reloader,
            meter: Meter::new(),
            refresh,
            last_frame: Instant::now(),
            next_frame: Instant::now(),
            has_mouse: false,
            is_occluded: false,
        })
    }

    fn frame(&mut self) -> Result<(), Box<dyn Error>> {
        self.reloader.poll(&mut self.app, &mut self.painter);
        self.app.hud.errors = self.reloader.errors().collect();
        let start = Instant::now();
        self.app.advance(start - std::mem::replace(&mut self.last_frame, start));

        let PhysicalSize { width, height } = self.window.inner_size();
        if self.is_occluded || width == 0 || height == 0 {
            self.next_frame = start + IDLE;
            return Ok(());
        }
        let scaled = |side: u32| f64::from(side) * self.options.scale;
        self.app.settings.size =
            self.options.size.unwrap_or(Size::fitting(scaled(width), scaled(height)));

        let gpu_times = self.painter.stage_times(self.app.hud.shows_times);
        let plan = self.app.plan();
        let planned = Instant::now();
        self.painter.paint(&plan)?;
        if let Some(reading) = self.meter.count(planned - start, planned.elapsed(), gpu_times) {
            let what = format!("{} {}", self.painter.name(), self.app.settings.size);
            let state = match self.painter.failure() {
                Some(error) => error.to_string().replace(char::is_control, " "),
                None => format!("{:.2} ms - F1 lists the keys", reading.frame_ms),
            };
            self.window
                .set_title(&format!("gridcast - {} - {what} - {state}", self.app.level_name()));
            self.app.hud.times = [vec![what], reading.lines].concat();
        }

        let limit = self.options.max_fps.map_or(Duration::ZERO, |fps| Duration::from_secs(1) / fps);
        let pace = match self.painter.failure() {
            Some(_) => IDLE,
            None if self.painter.is_paced() => Duration::ZERO,
            None => self.refresh,
        };
        // Counted from when this frame was due, so that late wakings do not lower the rate.
        self.next_frame = (self.next_frame.min(start) + limit.max(pace)).max(start);
        Ok(())
    }

    fn key(&mut self, event: &KeyEvent) {
        let (PhysicalKey::Code(code), false) = (event.physical_key, event.repeat) else { return };
        // winit names keys as the web does.
        match self.app.key(&format!("{code:?}"), event.state.is_pressed()) {
            None => {}
            Some(Request::ToggleMouseLook) => self.set_mouse_look(!self.has_mouse),
            Some(Request::FreeMouse) => self.set_mouse_look(false),
            Some(Request::NextBackend) => {
                self.painter.next_backend();
                self.app.hud.say(self.painter.describe());
            }
            Some(Request::ToggleDifference) => self.painter.shows_difference ^= true,
            Some(Request::ToggleFullscreen) => {
                let is_windowed = self.window.fullscreen().is_none();
                self.window.set_fullscreen(is_windowed.then_some(Fullscreen::Borderless(None)));
            }
            Some(Request::Screenshot) => {
                let message =
                    self.screenshot().unwrap_or_else(|error| format!("No screenshot: {error}"));
                log::info!("{message}");
                self.app.hud.say(message);
            }
        }
    }

    fn screenshot(&mut self) -> Result<String, Box<dyn Error>> {
        // The last screenshot's message does not belong in this one.
        self.app.hud.advance(Duration::MAX);
        let png = self.painter.capture(&self.app.plan())?.to_png();
        Ok(format!("Saved {}", disk::save_screenshot(&png)?))
    }

    fn set_mouse_look(&mut self, on: bool) {
        self.has_mouse = on;
        self.window.set_cursor_visible(!on);
        // No platform has both modes, and any may refuse. Raw movement still turns the view.
        let grabbed = match on {
            true => (self.window.set_cursor_grab(CursorGrabMode::Locked))
                .or_else(|_| self.window.set_cursor_grab(CursorGrabMode::Confined)),
            false => self.window.set_cursor_grab(CursorGrabMode::None),
        };
        if on && grabbed.is_err() {
            self.app.hud.say("The mouse could not be kept in the window".into());
        }
    }
}
