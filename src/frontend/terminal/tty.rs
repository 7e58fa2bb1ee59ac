//! Taking the terminal over, and giving it back as it was whatever happens.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};

use crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use crossterm::{execute, terminal};

/// The other screen, no cursor, no wrapping, reports of focus; and, where the terminal has the
/// keyboard protocol of kitty, reports of every key's release.
const ENTER: &[u8] = b"\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1004h\x1b[>11u";
const LEAVE: &[u8] = b"\x1b[?2026l\x1b[<u\x1b[?1004l\x1b[?7h\x1b[0m\x1b[?25h\x1b[?1049l";
/// Over SSH, no more than this is sent before the terminal has shown it.
const UNCONFIRMED_BYTES: usize = 32 << 10;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub fn is_present() -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
}

pub struct Tty {
    has_mouse: bool,
    /// `None` where a write waits for the terminal by itself, or the terminal does not answer.
    unconfirmed_bytes: Option<usize>,
    pub is_told_to_stop: Arc<AtomicBool>,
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

    /// Waits while the link is full, so that frames are dropped and do not queue up. SSH would
    /// buffer megabytes, so there the answer to a question shows that the link has drained.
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
        match (std::mem::replace(&mut self.has_mouse, on), on) {
            (false, true) => execute!(io::stdout(), EnableMouseCapture),
            (true, false) => execute!(io::stdout(), DisableMouseCapture),
            _ => Ok(()),
        }
    }

    /// Hands over to the shell, until that resumes the program.
    pub fn suspend(&mut self) -> io::Result<()> {
        self.has_mouse = false;
        leave();
        #[cfg(unix)]
        signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP)?;
        Ok(())
    }

    /// Takes the terminal again, if it was given up. A program that was woken to end must not.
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
    // On Windows, asking switches escape codes on.
    #[cfg(windows)]
    crossterm::ansi_support::supports_ansi();
    terminal::enable_raw_mode()?;
    IS_TAKEN.store(true, Ordering::Relaxed);
    write(ENTER)
}

/// Each step is tried, even if the terminal has gone.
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
    let (mut child, mut bytes) =
        (command.env_remove("SSH_CONNECTION").spawn(pts).unwrap(), Vec::new());
    // The reading ends in an error once the child has gone.
    _ = pty.read_to_end(&mut bytes);
    child.wait().unwrap();
    let text = String::from_utf8_lossy(&bytes);
    // Only outside raw mode does a line end in both characters.
    assert!(text.split_once("\x1b[?1049l").unwrap().1.contains("on purpose\r\n"), "{text:?}");
}
