//! The program in a window on an X server of its own, with keys going in and pixels coming out.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use image::RgbImage;

use super::process::{Running, is_installed, poll_until};
use crate::cli::TestDir;
use crate::harness::Missing;
use crate::pictures::{keep, open};

pub fn needs_x_server() -> Result<(), Missing> {
    if cfg!(target_os = "linux")
        && is_installed("Xvfb", "-help")
        && is_installed("xdotool", "version")
    {
        return Ok(());
    }
    Err(Missing::Package(
        "no Xvfb or xdotool; on Debian, install xvfb xdotool libxkbcommon-x11-0 libxcursor1 libxi6",
    ))
}

pub struct Session {
    // Fields are dropped in this order.
    pub game: Running,
    pub server: Running,
    pub dir: TestDir,
    display: String,
    window: String,
}

impl Session {
    /// Runs `gridcast play ARGUMENTS` with some more environment variables, and gives its window the
    /// keyboard.
    pub fn start(dir: TestDir, arguments: &str, variables: &[(&str, &str)]) -> Self {
        let mut session = Self::spawn(dir, arguments, variables);
        session.focus_new_window();
        session
    }

    /// Runs `gridcast play ARGUMENTS`, which must end by itself. Returns its exit status and its log.
    pub fn run_to_end(dir: TestDir, arguments: &str) -> (Option<i32>, String) {
        let mut session = Self::spawn(dir, arguments, &[]);
        (session.game.status(), session.log())
    }

    fn spawn(dir: TestDir, arguments: &str, variables: &[(&str, &str)]) -> Self {
        let server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"])
            .args(["-noreset", "-nocursor", "-fbdir"])
            .arg(dir.path(""))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut server = Running(server.unwrap());
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim().parse::<u32>().expect("Xvfb did not start"));

        let mut command = dir.command(&format!("play {arguments} --max-fps 20"));
        command.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1");
        command.envs(variables.iter().copied());
        let game = Running(command.stderr(File::create(dir.path("log")).unwrap()).spawn().unwrap());
        Self { game, server, dir, display, window: String::new() }
    }

    /// Waits until the game has one window, which is not its last, and gives that the keyboard.
    pub fn focus_new_window(&mut self) {
        self.window = self.wait_for("a new window", |it| {
            let found = it.try_xdotool("search --onlyvisible --name ^gridcast")?;
            let windows: Vec<&str> = found.lines().collect();
            (windows.len() == 1 && windows[0] != it.window).then(|| windows[0].to_owned())
        });
        self.xdotool("windowfocus --sync WINDOW");
    }

    fn try_xdotool(&self, arguments: &str) -> Option<String> {
        let arguments = arguments.replace("WINDOW", &self.window);
        let output = Command::new("xdotool")
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .unwrap();
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// `WINDOW` stands for the game's window.
    #[track_caller]
    pub fn xdotool(&self, arguments: &str) -> String {
        self.try_xdotool(arguments)
            .unwrap_or_else(|| panic!("xdotool {arguments} failed\n{}", self.log()))
    }

    /// What the game has written to standard error.
    pub fn log(&self) -> String {
        fs::read_to_string(self.dir.path("log")).unwrap()
    }

    /// The top left of the screen, where the window lies since no window manager moves it.
    pub fn screen(&self, (width, height): (u32, u32)) -> RgbImage {
        // An XWD file: a header of big-endian words, a palette, and then rows of BGRX.
        let dump = fs::read(self.dir.path("Xvfb_screen0")).unwrap();
        let word = |index: usize| u32::from_be_bytes(dump[4 * index..][..4].try_into().unwrap());
        let header_bytes = word(0);
        let row_bytes = word(12);
        let palette_bytes = 12 * word(19);
        let first_pixel = header_bytes + palette_bytes;
        RgbImage::from_fn(width, height, |x, y| {
            let pixel = &dump[(first_pixel + y * row_bytes + 4 * x) as usize..];
            [pixel[2], pixel[1], pixel[0]].into()
        })
    }

    /// What `gridcast render ARGUMENTS` draws.
    pub fn rendered(&self, arguments: &str) -> RgbImage {
        self.dir.run(&format!("render {arguments} --backend reference -o rendered.png"), 0);
        open(&self.dir.path("rendered.png"))
    }

    /// Polls until there is an answer. The game must go on running.
    #[track_caller]
    pub fn wait_for<T>(&mut self, what: &str, mut poll: impl FnMut(&Self) -> Option<T>) -> T {
        let answer = poll_until(|| {
            let status = self.game.0.try_wait().unwrap();
            assert!(status.is_none(), "the game ended ({status:?}) before {what}:\n{}", self.log());
            poll(self)
        });
        let Some(answer) = answer else {
            let path = keep(&format!("window-{what}"), &self.screen((1280, 720)));
            panic!("waited in vain for {what}; the screen is {path}\n{}", self.log());
        };
        answer
    }

    #[track_caller]
    pub fn wait_to_show(&mut self, what: &str, picture: &RgbImage) {
        self.wait_for(what, |it| (it.screen(picture.dimensions()) == *picture).then_some(()));
    }

    #[track_caller]
    pub fn wait_to_leave(&mut self, what: &str, picture: &RgbImage) {
        self.wait_for(what, |it| (it.screen(picture.dimensions()) != *picture).then_some(()));
    }

    #[track_caller]
    pub fn wait_for_title(&mut self, part: &str) -> String {
        self.wait_for(&format!("the title `{part}`"), |it| {
            it.try_xdotool("getwindowname WINDOW").filter(|title| title.contains(part))
        })
    }

    #[track_caller]
    pub fn wait_for_log(&mut self, part: &str) {
        self.wait_for(&format!("the message `{part}`"), |it| it.log().contains(part).then_some(()));
    }
}
