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
mod mouse;
mod painter;
mod soft;
mod swapchain;
mod x11;

use std::error::Error;
use std::panic::{self, AssertUnwindSafe};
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

const DISPLAY_LOST: &str = "the connection to the display was lost";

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

    /// Plays until the window is closed, the app quits or the display is lost.
    pub fn play(
        self,
        app: &mut App,
        host: &mut Host,
        window: WindowOptions,
        painter: PainterOptions,
    ) -> Result<(), Failure> {
        let launch = Some(Launch { host, window, painter });
        let mut handler = Handler { app, launch, window: None, failure: None };
        x11::watch(&self.0);
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| self.0.run_app(&mut handler)));
        // On Wayland, a broken connection is the only thing that ends the loop with a status.
        if x11::is_lost() || matches!(outcome, Ok(Err(EventLoopError::ExitFailure(_)))) {
            // A window that a panic has left open cannot be closed without its display.
            std::mem::forget(handler.window);
            return Err(Failure::Display(DISPLAY_LOST.into()));
        }
        outcome.unwrap_or_else(|panic| panic::resume_unwind(panic))?;
        handler.failure.map_or(Ok(()), Err)
    }
}

/// What the window is opened with. It has to be kept, since winit opens windows only once its loop
/// runs.
struct Launch<'a> {
    host: &'a mut Host,
    window: WindowOptions,
    painter: PainterOptions,
}

struct Handler<'a> {
    app: &'a mut App,
    launch: Option<Launch<'a>>,
    window: Option<GameWindow<'a>>,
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
        if let Some(window) = &mut self.window
            && let DeviceEvent::MouseMotion { delta } = event
        {
            window.handle_raw_motion(self.app, delta.into());
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let can_go_on = self.failure.is_none() && !x11::is_lost();
        let Some(window) = self.window.as_mut().filter(|_| can_go_on) else {
            return event_loop.exit();
        };
        if !window.has_ended
            && Instant::now() >= window.wake_time()
            && let Err(error) = window.begin_frame(event_loop, self.app)
        {
            self.failure = Some(Failure::Display(error));
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(window.wake_time()));
        if window.has_ended || self.failure.is_some() {
            event_loop.exit();
        }
    }

    /// After Cmd-Q on macOS the process ends straight after this, so play is finished here. The window
    /// is closed here too, since surfaces must be dropped while their display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(window) = self.window.take() {
            window.host.finish(self.app);
        }
    }
}
