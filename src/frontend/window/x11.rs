//! Outliving the X server.
//!
//! winit does not expect to lose its connection. If Xlib notices the loss first, it ends the process
//! with status 1. If one of winit's own requests does, that panics, and a driver may never return.
//! [`watch`] disarms all three, so that the event loop can ask [`is_lost`] and end in good order.

#![expect(unsafe_code, reason = "winit offers none of Xlib's handlers")]

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use std::time::Duration;
use std::{panic, ptr, thread};

use libloading::Library;
use winit::event_loop::EventLoop;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};

use super::DISPLAY_LOST;

type XDisplay = *mut c_void;
type XcbConnection = *mut c_void;
type XSetIOErrorHandler = unsafe extern "C" fn(extern "C" fn(XDisplay) -> c_int) -> *mut c_void;
type XSetIOErrorExitHandler =
    unsafe extern "C" fn(XDisplay, extern "C" fn(XDisplay, *mut c_void), *mut c_void);
type XGetXcbConnection = unsafe extern "C" fn(XDisplay) -> XcbConnection;
type XcbConnectionHasError = unsafe extern "C" fn(XcbConnection) -> c_int;

const WATCHDOG_PERIOD: Duration = Duration::from_secs(1);
/// After a loss, the main thread has this long to save the game and end.
const GRACE_TIME: Duration = Duration::from_secs(10);

/// This is a global so that the panic hook and the watchdog can read it.
static CONNECTION: OnceLock<Connection> = OnceLock::new();

struct Connection {
    /// The address of the `xcb_connection_t`, which winit keeps open until the process ends.
    address: usize,
    has_error: XcbConnectionHasError,
    _xcb: Library,
}

/// Starts to watch the event loop's connection, if that is to an X server.
pub fn watch(event_loop: &EventLoop<()>) {
    let Ok(RawDisplayHandle::Xlib(handle)) = event_loop.display_handle().map(|it| it.as_raw())
    else {
        return;
    };
    let Some(display) = handle.display else { return };
    match keep_xlib_from_exiting(display.as_ptr()) {
        Ok(connection) => _ = CONNECTION.set(connection),
        Err(error) => return log::debug!("losing the display will end the process: {error}"),
    }
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !is_lost() {
            report(panic);
        }
    }));
    _ = thread::Builder::new().name("watchdog".into()).spawn(watchdog);
}

/// Whether a request to the X server has found the connection broken. This only reads a flag.
pub fn is_lost() -> bool {
    CONNECTION.get().is_some_and(|connection| {
        let xcb = ptr::with_exposed_provenance_mut(connection.address);
        // SAFETY: The connection is never freed, and XCB lets any thread ask this.
        unsafe { (connection.has_error)(xcb) != 0 }
    })
}

/// Fails with an Xlib before 1.7, which has no exit handler.
fn keep_xlib_from_exiting(display: XDisplay) -> Result<Connection, libloading::Error> {
    extern "C" fn say_nothing(_: XDisplay) -> c_int {
        0
    }
    extern "C" fn go_on(_: XDisplay, _: *mut c_void) {}

    // SAFETY: winit has loaded these libraries already, so no initialiser runs. The types are those of
    // their headers, the display is open, and `Connection` keeps XCB for as long as its function.
    unsafe {
        let xlib = Library::new("libX11.so.6")?;
        let bridge = Library::new("libX11-xcb.so.1")?;
        let xcb = Library::new("libxcb.so.1")?;
        let set_handler = xlib.get::<XSetIOErrorHandler>(b"XSetIOErrorHandler")?;
        let set_exit_handler = xlib.get::<XSetIOErrorExitHandler>(b"XSetIOErrorExitHandler")?;
        let connection_of = bridge.get::<XGetXcbConnection>(b"XGetXCBConnection")?;
        let has_error = *xcb.get::<XcbConnectionHasError>(b"xcb_connection_has_error")?;
        set_handler(say_nothing);
        set_exit_handler(display, go_on, ptr::null_mut());
        Ok(Connection { address: connection_of(display).expose_provenance(), has_error, _xcb: xcb })
    }
}

/// Ends a process that is stuck after a loss, with the status of any failed display. Mesa's software
/// OpenGL, for one, tries for ever to present the frame that it was sending.
fn watchdog() {
    while !is_lost() {
        thread::sleep(WATCHDOG_PERIOD);
    }
    thread::sleep(GRACE_TIME);
    log::error!("{DISPLAY_LOST}, and the driver hangs");
    // This runs no exit handlers, since the driver's would wait for it.
    signal_hook::low_level::exit(3);
}
