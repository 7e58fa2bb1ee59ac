//! The program, run as a script would run it.

mod art;
mod demos;
mod failures;
mod games;
mod pack;
mod reports;
mod samples;
mod shaders;
mod text;
mod tiled;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::Trial;
use serde_json::Value;
use tempfile::TempDir;

pub use self::samples::{needs_samples, samples_folder};

/// A small level: walls 1 to 3 around a start at 1.5, 2.5 that faces east.
pub const CELLAR: &str = "11111\n1...1\n1E..2\n1...1\n11311\n";

/// This variable leaves ALSA with no devices, so that no test is heard on the developer's speakers.
pub const NO_SOUND_CARD: (&str, &str) = ("ALSA_CONFIG_PATH", "/dev/null");

pub fn trials() -> Vec<Trial> {
    let groups = [
        reports::trials,
        art::trials,
        demos::trials,
        text::trials,
        tiled::trials,
        failures::trials,
        games::trials,
        pack::trials,
        shaders::trials,
        samples::trials,
    ];
    groups.into_iter().flat_map(|group| group()).collect()
}

/// A temporary folder for the program to work in, which holds `cellar.txt`.
pub struct TestDir {
    folder: TempDir,
    has_drivers: bool,
}

pub struct Output {
    pub stdout: String,
    pub stderr: String,
}

impl TestDir {
    pub fn new() -> Self {
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let dir = Self { folder, has_drivers: true };
        dir.write("cellar.txt", CELLAR);
        dir
    }

    /// Creates a folder in which the program runs as on a machine with no GPU driver at all.
    pub fn without_drivers() -> Self {
        Self { has_drivers: false, ..Self::new() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// Copies the shaders to a folder of that name.
    pub fn copy_shaders(&self, name: &str) {
        fs::create_dir(self.path(name)).unwrap();
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders")).unwrap() {
            let entry = entry.unwrap();
            fs::copy(entry.path(), self.path(name).join(entry.file_name())).unwrap();
        }
    }

    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path(name)).unwrap();
        assert!(text.contains(old), "{name} no longer has `{old}`");
        self.write(name, &text.replace(old, new));
    }

    /// Returns a command that runs the program with no display and no speakers. `arguments` are
    /// split as by a shell.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gridcast"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.folder.path());
        command.env("GRIDCAST_HOME", self.path("home"));
        command.env("PULSE_SERVER", self.path("no-such-server")).envs([NO_SOUND_CARD]);
        for variable in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "RUST_LOG"] {
            command.env_remove(variable);
        }
        if !self.has_drivers && cfg!(target_os = "linux") {
            for list in ["VK_DRIVER_FILES", "VK_ICD_FILENAMES", "__EGL_VENDOR_LIBRARY_FILENAMES"] {
                command.env(list, self.path("no-such-driver.json"));
            }
        } else if !self.has_drivers {
            command.env("WGPU_BACKEND", "noop");
        }
        command
    }

    /// Runs the program, and asserts its exit status.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Output {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
        assert_eq!(output.status.code(), Some(status), "gridcast {arguments}\n{stdout}{stderr}");
        // Mesa's complaint about XDG_RUNTIME_DIR starts with `error:` too, and is not the program's.
        let is_error = |line: &str| line.starts_with("error:") && !line.contains("XDG_RUNTIME_DIR");
        assert!(status != 0 || !stderr.lines().any(is_error), "gridcast {arguments}\n{stderr}");
        Output { stdout, stderr }
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"), 0).stdout).unwrap()
    }

    /// Asserts that the program fails with a message that holds `cause`, and prints no result.
    #[track_caller]
    pub fn assert_fails(&self, arguments: &str, status: i32, cause: &str) {
        let Output { stdout, stderr } = self.run(arguments, status);
        assert!(
            stderr.contains(cause) && stdout.is_empty(),
            "gridcast {arguments}\n{stdout}{stderr}"
        );
    }
}

/// Asserts the fields that `expected` has. A report may have more.
#[track_caller]
pub fn assert_has(report: &Value, expected: Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(report.get(key), Some(value), "`{key}` of {report}");
    }
}
