//! The window on Wayland, under a headless sway of the test's own.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use libtest_mimic::Trial;
use tempfile::TempDir;

use super::endings::{assert_outlived_display, assert_recorded};
use super::process::{Running, is_installed, poll_until};
use super::{ROOM, SMALL};
use crate::cli::TestDir;
use crate::harness::Missing;
use crate::parity::needs_adapter;
use crate::pictures::open;

const CONFIG: &str = "xwayland disable
swaybg_command -
output * resolution 320x180
default_border none
";
/// sway refuses to run as root, so under root it runs as this user and group.
const NOBODY: u32 = 65_534;

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![needs needs_sway;
        a_hidden_window_keeps_its_recording_and_heeds_a_signal,
        without_vsync_no_frame_waits_with_no_gpu_driver,
    ];
    trials.extend(trials![needs || needs_sway().and(needs_adapter());
        without_vsync_no_frame_waits_on_the_gpu,
    ]);
    trials
}

fn needs_sway() -> Result<(), Missing> {
    if is_installed("sway", "--version") && is_installed("grim", "-h") {
        return Ok(());
    }
    Err(Missing::Package("no Wayland compositor; on Debian, install sway grim"))
}

struct Session {
    // Fields are dropped in this order.
    game: Running,
    sway: Running,
    /// The folder of sway's sockets.
    runtime: TempDir,
    dir: TestDir,
}

impl Session {
    /// Records the room, until the screen shows the picture that `render` draws. The game's log has
    /// all its requests to the compositor.
    fn start(dir: TestDir, flags: &str) -> Self {
        let runtime = TempDir::new().unwrap();
        let sway = start_sway(&runtime);
        let socket = poll_until(|| socket(&runtime, "wayland-")).expect("sway did not start");
        dir.write("room.toml", ROOM);
        let mut command = dir.command(&format!("room.toml --record a.demo --max-fps 20 {flags}"));
        command.env("WAYLAND_DISPLAY", &socket).env("WAYLAND_DEBUG", "client");
        let game = Running(command.stderr(File::create(dir.path("log")).unwrap()).spawn().unwrap());
        let session = Self { game, sway, runtime, dir };

        session.dir.run(&format!("render {SMALL} --backend reference -o rendered.png"), 0);
        let expected = open(&session.dir.path("rendered.png"));
        let shot = session.dir.path("screen.png");
        session.wait_for("the first picture", || {
            let grim = Command::new("grim").arg(&shot).env("WAYLAND_DISPLAY", &socket).output();
            grim.unwrap().status.success() && open(&shot) == expected
        });
        session
    }

    fn log(&self) -> String {
        fs::read_to_string(self.dir.path("log")).unwrap()
    }

    /// How often the game has made a request of a surface.
    fn count(&self, request: &str) -> usize {
        let call = format!(".{request}(");
        let is_request = |line: &&str| line.contains("wl_surface") && line.contains(&call);
        self.log().lines().filter(is_request).count()
    }

    #[track_caller]
    fn wait_for(&self, what: &str, is_there: impl Fn() -> bool) {
        let answer = poll_until(|| is_there().then_some(()));
        assert!(answer.is_some(), "waited in vain for {what}:\n{}", self.log());
    }

    fn hide_window(&self) {
        let socket = socket(&self.runtime, "sway-ipc").unwrap();
        let swaymsg = Command::new("swaymsg").arg("workspace 2").env("SWAYSOCK", socket).output();
        assert!(swaymsg.unwrap().status.success());
    }
}

fn start_sway(runtime: &TempDir) -> Running {
    let config = runtime.path().join("config");
    fs::write(&config, CONFIG).unwrap();
    let mut command = Command::new("sway");
    command.arg("--config").arg(&config).stderr(Stdio::null());
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    command.env("XDG_RUNTIME_DIR", runtime.path());
    command.envs([("WLR_BACKENDS", "headless"), ("WLR_RENDERER", "pixman")]);
    if config.metadata().unwrap().uid() == 0 {
        for path in [runtime.path(), &config] {
            chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        command.uid(NOBODY).gid(NOBODY);
    }
    Running(command.spawn().unwrap())
}

fn socket(runtime: &TempDir, prefix: &str) -> Option<PathBuf> {
    let entries = fs::read_dir(runtime.path()).unwrap().flatten();
    let mut names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let name = names.find(|name| name.starts_with(prefix) && !name.ends_with(".lock"))?;
    Some(runtime.path().join(name))
}

fn a_hidden_window_keeps_its_recording_and_heeds_a_signal() {
    let mut session = Session::start(TestDir::without_drivers(), "");
    session.wait_for("frames that wait for the display", || session.count("frame") > 0);
    session.hide_window();
    let demo = session.dir.path("a.demo");
    _ = fs::remove_file(&demo);
    session.wait_for("a checkpoint", || demo.exists());
    session.game.signal("TERM");
    assert_eq!(session.game.status(), Some(0), "{}", session.log());
    assert_recorded(&session.dir);
}

fn without_vsync_no_frame_waits_with_no_gpu_driver() {
    draw_without_vsync_and_lose_the_display(TestDir::without_drivers(), "--vsync off");
}

fn without_vsync_no_frame_waits_on_the_gpu() {
    draw_without_vsync_and_lose_the_display(TestDir::new(), "--vsync off --backend gpu");
}

/// A hidden window gets no frame callbacks, so one that waits for them stops drawing.
fn draw_without_vsync_and_lose_the_display(dir: TestDir, flags: &str) {
    let mut session = Session::start(dir, flags);
    session.hide_window();
    let frames = session.count("attach");
    session.wait_for("frames while hidden", || session.count("attach") > frames + 5);

    session.sway.signal("KILL");
    let status = session.game.status();
    assert_outlived_display(&session.dir, status, &session.log());
}
