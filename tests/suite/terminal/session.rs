//! The program in a pseudo-terminal, whose screen is read through an emulator.

use std::io::{Read, Write};
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use pty_process::blocking::Pty;

use crate::cli::{NO_SOUND_CARD, TestDir};

const DEADLINE: Duration = Duration::from_secs(60);

/// A shell with job control, which prints the terminal's modes whenever the game has left it.
const SCRIPT: &str = r#"set -m; modes=$(stty -g); echo before
report() { [ "$modes" = "$(stty -g)" ] && echo "as it was, $1"; }
sh -c 'echo $$ >pid; exec "$0" "$@"' "$0" "$@"; status=$?; report $status
if [ $status -gt 128 ]; then read -r _; fg >/dev/null; report "resumed $?"; fi; read -r _"#;

pub struct Session {
    pub dir: TestDir,
    shell: Child,
    pty: Arc<Pty>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    /// All that the terminal has been sent.
    pub bytes: Vec<u8>,
}

impl Session {
    /// Runs `gridcast ARGUMENTS` on a screen of 80x24.
    pub fn start(dir: TestDir, arguments: &str, variables: &[(&str, &str)]) -> Self {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(pty_process::Size::new(24, 80)).unwrap();
        let shell = pty_process::blocking::Command::new("sh")
            .args(["-c", SCRIPT, env!("CARGO_BIN_EXE_gridcast")])
            .args(shlex::split(arguments).unwrap())
            .current_dir(dir.path(""))
            .env_clear()
            .envs([
                ("PATH", "/usr/bin:/bin"),
                ("TERM", "xterm-256color"),
                ("GRIDCAST_HOME", "home"),
                NO_SOUND_CARD,
            ])
            .envs(variables.iter().copied())
            .spawn(pts)
            .unwrap();
        let pty = Arc::new(pty);
        let (sender, output) = channel();
        let reader = Arc::clone(&pty);
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            while let Ok(count @ 1..) = (&*reader).read(&mut buffer) {
                _ = sender.send(buffer[..count].to_vec());
            }
        });
        let emulator = vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0);
        Self { dir, shell, pty, output, emulator, bytes: Vec::new() }
    }

    pub fn send(&self, keys: &str) {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
    }

    pub fn signal(&self, name: &str) {
        let command = format!("kill -{name} $(cat pid)");
        _ = Command::new("sh").args(["-c", &command]).current_dir(self.dir.path("")).output();
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        self.emulator.screen_mut().set_size(rows.try_into().unwrap(), columns.try_into().unwrap());
        self.pty.resize(pty_process::Size::new(rows, columns)).unwrap();
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.emulator.screen()
    }

    /// Reads output until there has been none for `silence`. Returns whether any came at all.
    pub fn listen(&mut self, silence: Duration) -> bool {
        let before = self.bytes.len();
        while self.take(silence) {}
        self.bytes.len() > before
    }

    #[track_caller]
    pub fn wait_for(&mut self, what: &str, is_there: impl Fn(&vt100::Screen) -> bool) {
        let start = Instant::now();
        while !is_there(self.screen()) {
            assert!(start.elapsed() < DEADLINE, "no {what} in:\n{}", self.screen().contents());
            self.take(Duration::from_millis(100));
        }
    }

    #[track_caller]
    pub fn wait_for_text(&mut self, text: &str) {
        self.wait_for(text, |screen| screen.contents().contains(text));
    }

    /// Sends keys again and again, until the screen shows `text`.
    #[track_caller]
    pub fn send_until(&mut self, keys: &str, text: &str) {
        let start = Instant::now();
        while !self.screen().contents().contains(text) {
            assert!(start.elapsed() < DEADLINE, "no {text} in:\n{}", self.screen().contents());
            self.send(keys);
            self.take(Duration::from_millis(100));
        }
    }

    /// Waits for the very cells that `gridcast render ARGUMENTS -o -` prints.
    #[track_caller]
    pub fn wait_for_picture(&mut self, arguments: &str, variables: &[(&str, &str)]) {
        let (rows, columns) = self.screen().size();
        let mut command = self.dir.command(&format!(
            "render {arguments} --size {columns}x{rows} --backend reference -o -"
        ));
        let printed = command
            .env_remove("COLORTERM")
            .env_remove("NO_COLOR")
            .env("TERM", "xterm-256color")
            .envs(variables.iter().copied())
            .output()
            .unwrap();
        let mut expected = vt100::Parser::new(rows, columns, 0);
        expected.process(
            String::from_utf8(printed.stdout)
                .unwrap()
                .trim_end_matches('\n')
                .replace('\n', "\r\n")
                .as_bytes(),
        );
        let cells = |screen: &vt100::Screen| {
            let cell = |index: u16| screen.cell(index / columns, index % columns).unwrap();
            let look = |it: &vt100::Cell| {
                (
                    it.contents().to_owned(),
                    it.bgcolor(),
                    (it.contents() != " ").then(|| it.fgcolor()),
                )
            };
            Vec::from_iter((0..rows.get() * columns.get()).map(cell).map(look))
        };
        let expected = cells(expected.screen());
        self.wait_for(&format!("picture of `{arguments}`"), |screen| cells(screen) == expected);
    }

    fn take(&mut self, wait: Duration) -> bool {
        let Ok(bytes) = self.output.recv_timeout(wait) else { return false };
        self.emulator.process(&bytes);
        self.bytes.extend(bytes);
        true
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if self.screen().alternate_screen() {
            self.signal("KILL");
        }
        _ = self.shell.kill().and_then(|()| self.shell.wait());
    }
}
