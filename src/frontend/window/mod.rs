//! Playing in a window.

mod meter;
pub mod painter;
mod playing;
mod soft;
mod surface;

use std::error::Error;
use std::time::Instant;

use playing::Playing;
use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::host::Host;
use crate::app::App;
use crate::render::Size;

pub struct Options {
    /// The size to draw at. Without one it is the window's, times the render scale.
    pub size: Option<Size>,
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

/// A connection to the system that shows windows.
pub struct Display(EventLoop<()>);

impl Display {
    pub fn connect() -> Result<Self, EventLoopError> {
        EventLoop::new().map(Self)
    }

    /// Plays until the window is closed or the app quits.
    pub fn play(
        self,
        app: &mut App,
        host: Host,
        options: Options,
        painter: painter::Options,
    ) -> Result<(), Failure> {
        let mut shell =
            Shell { app, waiting: Some((host, options, painter)), playing: None, failure: None };
        self.0.run_app(&mut shell)?;
        shell.failure.map_or(Ok(()), Err)
    }
}

/// winit makes windows only once its loop runs.
struct Shell<'a> {
    app: &'a mut App,
    waiting: Option<(Host, Options, painter::Options)>,
    playing: Option<Playing>,
    failure: Option<Failure>,
}

impl ApplicationHandler for Shell<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some((host, options, painter)) = self.waiting.take() {
            match Playing::open(event_loop, self.app, host, options, painter) {
                Ok(playing) => self.playing = Some(playing),
                Err(failure) => self.failure = Some(failure),
            }
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(Err(error)) = self.playing.as_mut().map(|it| it.handle(self.app, &event)) {
            self.failure = Some(Failure::Display(error));
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event {
            self.app.mouse(delta.0, delta.1);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        match self.playing.as_ref().filter(|it| !it.has_ended && self.failure.is_none()) {
            None => event_loop.exit(),
            Some(playing) if Instant::now() >= playing.next_frame => {
                playing.window.request_redraw();
                event_loop.set_control_flow(ControlFlow::Wait);
            }
            Some(playing) => {
                event_loop.set_control_flow(ControlFlow::WaitUntil(playing.next_frame))
            }
        }
    }

    /// Surfaces must go while their display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.playing = None;
    }
}
