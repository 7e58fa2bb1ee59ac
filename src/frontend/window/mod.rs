//! Playing in a window, on winit's event loop.
//!
//! A frame has two halves, with a turn of the loop between them. `about_to_wait` acquires the
//! swapchain's texture, which is where vsync blocks. winit then delivers the input that arrived
//! during that wait, and only after it `RedrawRequested`, which ticks, plans and draws. So input is
//! sampled as late as it can be.

mod device;
mod failover;
#[cfg(debug_assertions)]
mod fault_injection;
mod game_window;
mod meter;
mod painter;
mod soft;
mod swapchain;

use std::error::Error;
use std::time::Instant;

pub use device::GpuOptions;
use game_window::GameWindow;
pub use painter::PainterOptions;
use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::host::Host;
use crate::app::App;
use crate::render::Size;

pub struct WindowOptions {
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

/// A connection to the display server.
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
        window: WindowOptions,
        painter: PainterOptions,
    ) -> Result<(), Failure> {
        let launch = Some(Launch { host, window, painter });
        let mut handler = Handler { app, launch, window: None, failure: None };
        self.0.run_app(&mut handler)?;
        handler.failure.map_or(Ok(()), Err)
    }
}

/// What the window is opened with. It has to be kept, since winit opens windows only once its loop
/// runs.
struct Launch {
    host: Host,
    window: WindowOptions,
    painter: PainterOptions,
}

struct Handler<'a> {
    app: &'a mut App,
    launch: Option<Launch>,
    window: Option<GameWindow>,
    failure: Option<Failure>,
}

impl ApplicationHandler for Handler<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(Launch { host, window, painter }) = self.launch.take() {
            match GameWindow::open(event_loop, self.app, host, window, painter) {
                Ok(window) => self.window = Some(window),
                Err(failure) => self.failure = Some(failure),
            }
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        // A window that has been replaced still reports its loss of focus and its end.
        if let Some(window) = &mut self.window
            && window.id() == id
            && self.failure.is_none()
            && let Err(error) = window.handle_event(self.app, &event)
        {
            self.failure = Some(Failure::Display(error));
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event {
            self.app.mouse(delta.0, delta.1);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let is_in_play = |window: &&mut GameWindow| !window.has_ended && self.failure.is_none();
        let Some(window) = self.window.as_mut().filter(is_in_play) else {
            return event_loop.exit();
        };
        if Instant::now() < window.next_frame {
            return event_loop.set_control_flow(ControlFlow::WaitUntil(window.next_frame));
        }
        event_loop.set_control_flow(ControlFlow::Wait);
        if let Err(error) = window.begin_frame(event_loop, self.app) {
            self.failure = Some(Failure::Display(error));
            event_loop.exit();
        }
    }

    /// Surfaces must be dropped while their display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.window = None;
    }
}
