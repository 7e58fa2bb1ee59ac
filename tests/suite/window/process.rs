//! Processes that a test starts and waits for.

use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// Long enough for a software driver to compile its shaders on a busy machine.
const DEADLINE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(40);

pub fn is_installed(program: &str, harmless_flag: &str) -> bool {
    Command::new(program).arg(harmless_flag).output().is_ok()
}

/// Polls until there is an answer, or returns `None` at the deadline.
pub fn poll_until<T>(mut poll: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < DEADLINE {
        if let Some(answer) = poll() {
            return Some(answer);
        }
        sleep(POLL);
    }
    None
}

/// A process that ends with the test, even one that fails.
pub struct Running(pub Child);

impl Running {
    /// Sends a signal, unless the process has ended and its id may be another's.
    pub fn signal(&mut self, name: &str) {
        if let Ok(None) = self.0.try_wait() {
            _ = Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0.id())]).output();
        }
    }

    /// Waits for the process to end, and returns its exit status. There is none if a signal ended it,
    /// or if it is still running at the deadline.
    pub fn status(&mut self) -> Option<i32> {
        poll_until(|| self.0.try_wait().unwrap())?.code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // It gets SIGTERM first, so that an X server removes its socket.
        self.signal("TERM");
        self.status();
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
