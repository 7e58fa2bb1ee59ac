//! An open window: its events go to the app, and the app's frames come back.

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{DVec2, UVec2};
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::PhysicalKey;
use winit::window::{CursorGrabMode, Fullscreen, Window};

use super::meter::Meter;
use super::painter::{self, Painter};
use super::{Failure, Options};
use crate::app::{Action, App, Request};
use crate::frontend::host::Host;
use crate::frontend::{adapters, disk};
use crate::render::Size;
use crate::render::frame::letterbox;

/// How often a window that cannot be seen, or cannot be drawn in, is looked at again.
const IDLE: Duration = Duration::from_millis(50);
/// What a touchpad scrolls in place of one notch of a wheel.
const NOTCH_PX: f64 = 60.0;

pub struct Playing {
    pub window: Arc<Window>,
    pub next_frame: Instant,
    pub has_ended: bool,
    host: Host,
    options: Options,
    painter: Painter,
    meter: Meter,
    /// The display's period.
    refresh: Duration,
    has_mouse: bool,
    has_had_focus: bool,
    is_occluded: bool,
}

impl Playing {
    pub fn open(
        event_loop: &ActiveEventLoop,
        app: &App,
        host: Host,
        options: Options,
        painter: painter::Options,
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
            .with_title(format!("gridcast - {}", app.level_name()))
            .with_fullscreen(options.fullscreen.then_some(Fullscreen::Borderless(None)));
        let window = Arc::new(event_loop.create_window(match options.size.filter(fits) {
            Some(size) => {
                attributes.with_inner_size(PhysicalSize::new(size.width(), size.height()))
            }
            None => attributes.with_inner_size(LogicalSize::new(1280, 720)),
        })?);

        let millihertz =
            monitor.and_then(|it| it.refresh_rate_millihertz()).filter(|&rate| rate > 0);
        Ok(Self {
            painter: Painter::new(Arc::clone(&window), instance, &adapters, painter)?,
            window,
            next_frame: Instant::now(),
            has_ended: false,
            host,
            options,
            meter: Meter::new(),
            refresh: Duration::from_secs(1000) / millihertz.unwrap_or(60_000),
            has_mouse: false,
            has_had_focus: false,
            is_occluded: false,
        })
    }

    pub fn handle(&mut self, app: &mut App, event: &WindowEvent) -> Result<(), Box<dyn Error>> {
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
            WindowEvent::Focused(true) => self.has_had_focus = true,
            WindowEvent::Focused(false) if self.has_had_focus => app.pause(),
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            WindowEvent::RedrawRequested => self.frame(app)?,
            _ => {}
        }
        if self.has_mouse != app.wants_mouse() && !self.set_mouse_look(app.wants_mouse()) {
            app.hud.say("The mouse could not be kept in the window");
        }
        Ok(())
    }

    fn frame(&mut self, app: &mut App) -> Result<(), Box<dyn Error>> {
        let start = Instant::now();
        for request in self.host.poll(app, |shaders| self.painter.set_shaders(shaders)) {
            self.grant(app, request);
        }
        self.painter.follow(app.preferences.backend, app.preferences.vsync);

        let PhysicalSize { width, height } = self.window.inner_size();
        if self.is_occluded || width == 0 || height == 0 {
            self.next_frame = start + IDLE;
            return Ok(());
        }
        let scaled = |side: u32| f64::from(side) * app.preferences.render_scale;
        app.settings.size =
            self.options.size.unwrap_or(Size::fitting(scaled(width), scaled(height)));

        let gpu_times = self.painter.stage_times(app.hud.shows_times);
        let plan = app.plan();
        let planned = Instant::now();
        self.painter.paint(&plan)?;
        if let Some(reading) = self.meter.count(planned - start, planned.elapsed(), gpu_times) {
            let what = format!("{} {}", self.painter.name(), app.settings.size);
            let state = match self.painter.failure() {
                Some(error) => error.to_string().replace(char::is_control, " "),
                None => format!(
                    "{:.2} ms - {} lists the keys",
                    reading.frame_ms,
                    app.preferences.keys.first_key(Action::Help)
                ),
            };
            self.window.set_title(&format!("gridcast - {} - {what} - {state}", app.level_name()));
            app.hud.times = [vec![what], reading.lines].concat();
        }

        let limit = self.options.max_fps.map_or(Duration::ZERO, |fps| Duration::from_secs(1) / fps);
        let pace = match self.painter.failure() {
            Some(_) => IDLE,
            None if self.painter.is_paced() || !app.preferences.vsync => Duration::ZERO,
            None => self.refresh,
        };
        // Counted from when this frame was due, so that late wakings do not lower the rate.
        self.next_frame = (self.next_frame.min(start) + limit.max(pace)).max(start);
        Ok(())
    }

    fn grant(&mut self, app: &mut App, request: Request) {
        match request {
            Request::Quit => self.has_ended = true,
            Request::NextStyle => {}
            Request::NextBackend => {
                self.painter.next_backend();
                app.hud.say(self.painter.describe());
            }
            Request::ToggleDifference => self.painter.shows_difference ^= true,
            Request::ToggleFullscreen => {
                let is_windowed = self.window.fullscreen().is_none();
                self.window.set_fullscreen(is_windowed.then_some(Fullscreen::Borderless(None)));
            }
            Request::Screenshot => {
                // The last screenshot's message does not belong in this one.
                app.hud.advance(Duration::MAX);
                let message = match self.painter.capture(&app.plan()) {
                    Ok(frame) => disk::save_screenshot(&frame.to_png()),
                    Err(error) => format!("No screenshot: {error}"),
                };
                log::info!("{message}");
                app.hud.say(message);
            }
        }
    }

    /// False if the mouse could not be held. Raw movement still turns the view then.
    fn set_mouse_look(&mut self, on: bool) -> bool {
        self.has_mouse = on;
        self.window.set_cursor_visible(!on);
        // No platform has both modes, and any may refuse.
        let modes = if on {
            [CursorGrabMode::Locked, CursorGrabMode::Confined]
        } else {
            [CursorGrabMode::None; 2]
        };
        modes.into_iter().any(|mode| self.window.set_cursor_grab(mode).is_ok()) || !on
    }
}
