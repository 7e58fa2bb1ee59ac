//! Puts the terminal in raw mode on its alternate screen, and restores it whatever happens: on
//! exit, on a panic, and when the program is suspended.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};

use crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use crossterm::{execute, terminal};

/// Switches to the alternate screen, hides the cursor, stops line wrapping and asks for reports of
/// focus. Where the terminal has kitty's keyboard protocol, it also asks for key releases.
const ENTER: &[u8] = b"\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1004h\x1b[>11u";
/// Ends any synchronised update, undoes [`ENTER`] and resets the colours.
const LEAVE: &[u8] = b"\x1b[?2026l\x1b[<u\x1b[?1004l\x1b[?7h\x1b[0m\x1b[?25h\x1b[?1049l";
/// Over SSH, sending pauses after this many bytes until the terminal has caught up.
const UNCONFIRMED_BYTES: usize = 32 << 10;

/// Whether the terminal is in our modes. It is a global so that the panic hook can read it.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Whether both input and output are a terminal that takes escape sequences.
pub fn is_present() -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
}

/// Holds the terminal, and restores it when dropped.
pub struct Tty {
    has_mouse: bool,
    /// The bytes sent since the terminal last answered. It is `None` without SSH, where a write
    /// blocks by itself, and for a terminal that does not answer.
    unconfirmed_bytes: Option<usize>,
    /// Set by Ctrl-Z or SIGTSTP, to ask the loop to suspend the program.
    pub is_told_to_stop: Arc<AtomicBool>,
    /// The level to restore. Logging to the terminal is off meanwhile, since it would spoil the
    /// picture.
    log_level: log::LevelFilter,
}

impl Tty {
    pub fn take() -> io::Result<Self> {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let report = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                leave();
                report(panic);
            }));
        });
        let mut tty = Self {
            has_mouse: false,
            unconfirmed_bytes: None,
            is_told_to_stop: Arc::default(),
            log_level: log::max_level(),
        };
        #[cfg(unix)]
        signal_hook::flag::register(
            signal_hook::consts::SIGTSTP,
            Arc::clone(&tty.is_told_to_stop),
        )?;
        if io::stderr().is_terminal() {
            log::set_max_level(log::LevelFilter::Off);
        }
        enter()?;
        if std::env::var_os("SSH_CONNECTION").is_some() {
            tty.unconfirmed_bytes = crossterm::cursor::position().ok().map(|_| 0);
        }
        Ok(tty)
    }

    /// Sends bytes, and waits while the link is full, so that frames are dropped and do not queue.
    ///
    /// SSH would buffer megabytes before a write blocked. So there the terminal is asked for its
    /// cursor's position, and the answer shows that all before it has arrived.
    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        write(bytes)?;
        if let Some(count) = &mut self.unconfirmed_bytes {
            *count += bytes.len();
            if *count > UNCONFIRMED_BYTES && crossterm::cursor::position().is_ok() {
                *count = 0;
            }
        }
        Ok(())
    }

    pub fn set_mouse(&mut self, on: bool) -> io::Result<()> {
        if self.has_mouse == on {
            return Ok(());
        }
        self.has_mouse = on;
        if on {
            execute!(io::stdout(), EnableMouseCapture)
        } else {
            execute!(io::stdout(), DisableMouseCapture)
        }
    }

    /// Restores the terminal and stops the process. It returns when the shell resumes the process.
    pub fn suspend(&mut self) -> io::Result<()> {
        self.has_mouse = false;
        leave();
        #[cfg(unix)]
        signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP)?;
        Ok(())
    }

    /// Takes the terminal again after [`Self::suspend`]. It is a step of its own because a stopped
    /// process that is woken only to be killed must leave the terminal to the shell.
    pub fn resume(&mut self) -> io::Result<()> {
        if IS_TAKEN.load(Ordering::Relaxed) { Ok(()) } else { enter() }
    }
}

impl Drop for Tty {
    fn drop(&mut self) {
        leave();
        log::set_max_level(self.log_level);
    }
}

fn enter() -> io::Result<()> {
    // On Windows, asking whether escape sequences are supported also switches them on.
    #[cfg(windows)]
    crossterm::ansi_support::supports_ansi();
    terminal::enable_raw_mode()?;
    IS_TAKEN.store(true, Ordering::Relaxed);
    write(ENTER)
}

/// Restores the terminal. Errors are ignored, so that every step is tried even if one fails.
fn leave() {
    if IS_TAKEN.swap(false, Ordering::Relaxed) {
        _ = execute!(io::stdout(), DisableMouseCapture);
        _ = write(LEAVE);
        _ = terminal::disable_raw_mode();
    }
}

fn write(bytes: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes).and_then(|()| out.flush())
}

#[cfg(all(test, target_os = "linux"))]
#[test]
fn a_panic_is_reported_after_the_terminal_is_given_back() {
    use std::io::Read;
    // The test runs itself again, in a terminal.
    if std::env::var_os("GRIDCAST_PANIC").is_some() {
        std::mem::forget(Tty::take().unwrap());
        panic!("on purpose");
    }
    let (mut pty, pts) = pty_process::blocking::open().unwrap();
    let command = pty_process::blocking::Command::new(std::env::current_exe().unwrap());
    let command = command.args(["a_panic_is_reported", "--nocapture"]).env("GRIDCAST_PANIC", "1");
    let mut child = command.env_remove("SSH_CONNECTION").spawn(pts).unwrap();
    let mut bytes = Vec::new();
    // The reading ends in an error once the child has gone.
    _ = pty.read_to_end(&mut bytes);
    child.wait().unwrap();
    let text = String::from_utf8_lossy(&bytes);
    // Only outside raw mode does a line end in both characters.
    assert!(text.split_once("\x1b[?1049l").unwrap().1.contains("on purpose\r\n"), "{text:?}");
}
