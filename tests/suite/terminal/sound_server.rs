//! A PulseAudio server of the test's own. It has no sound card, and what it plays is recorded.

use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::harness::Missing;

const DEADLINE: Duration = Duration::from_secs(60);
const RATE_HZ: usize = 8000;

pub fn needs_sound_server() -> Result<(), Missing> {
    let runs = |program| Command::new(program).arg("--version").output().is_ok();
    if ["pulseaudio", "pactl", "parec"].into_iter().all(runs) {
        return Ok(());
    }
    Err(Missing::Package("no sound server; on Debian, install pulseaudio pulseaudio-utils"))
}

/// A process that is killed when the test ends, even one that fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub struct SoundServer<'a> {
    folder: &'a Path,
    recorder: Running,
    server: Running,
    started: Instant,
    tenths_read: usize,
}

impl<'a> SoundServer<'a> {
    /// Starts a server for programs whose `XDG_RUNTIME_DIR` and `HOME` are `folder`.
    pub fn start(folder: &'a Path) -> Self {
        let mut server = command(folder, "pulseaudio");
        server.args(["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]);
        server.args(["-L", "module-null-sink norewinds=1", "-L", "module-native-protocol-unix"]);
        let server = Running(server.spawn().unwrap());
        wait_until("sound server", || list(folder, "sources").contains("null.monitor"));
        let mut recorder = command(folder, "parec");
        recorder.args(["-d", "null.monitor", "--format=float32le", "--channels=1"]);
        recorder.args(["--latency-msec=20", &format!("--rate={RATE_HZ}")]);
        let recorder = Running(recorder.stdout(Stdio::piped()).spawn().unwrap());
        let mut server = Self { folder, recorder, server, started: Instant::now(), tenths_read: 0 };
        server.next_peak();
        server
    }

    pub fn wait_for_game(&self) {
        wait_until("stream", || list(self.folder, "sink-inputs").contains("gridcast"));
    }

    /// Returns the largest sample in the next tenth of a second of the recording.
    pub fn next_peak(&mut self) -> f32 {
        self.tenths_read += 1;
        let mut samples = [[0; 4]; RATE_HZ / 10];
        self.recorder.0.stdout.as_mut().unwrap().read_exact(samples.as_flattened_mut()).unwrap();
        samples.into_iter().map(|bytes| f32::from_le_bytes(bytes).abs()).fold(0.0, f32::max)
    }

    /// Returns the largest sample that has not been read, up to half a second from now.
    pub fn peak_so_far(&mut self) -> f32 {
        let tenths = self.started.elapsed().as_millis() as usize / 100 + 5;
        (self.tenths_read..tenths).map(|_| self.next_peak()).fold(0.0, f32::max)
    }

    #[track_caller]
    pub fn wait_for_sound(&mut self, least_peak: f32) {
        wait_until("sound", || self.next_peak() > least_peak);
    }

    /// Leaves the server's socket open, with nothing to answer on it.
    pub fn freeze(&self) {
        let kill = format!("kill -STOP {}", self.server.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }
}

/// Returns a command that knows nothing of the developer's own server and settings.
fn command(folder: &Path, program: &str) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command.env("XDG_RUNTIME_DIR", folder).env("HOME", folder).stderr(Stdio::null());
    // With a server named, a client neither tries another nor starts one.
    command.env("PULSE_SERVER", folder.join("pulse/native"));
    command
}

fn list(folder: &Path, what: &str) -> String {
    let output = command(folder, "pactl").args(["list", what]).output().unwrap();
    String::from_utf8_lossy(&output.stdout).into_owned()
}

#[track_caller]
fn wait_until(what: &str, mut is_there: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_there() {
        assert!(start.elapsed() < DEADLINE, "there is no {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
