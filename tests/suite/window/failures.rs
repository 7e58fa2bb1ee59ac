//! GPUs that fail under the window. The devices are really destroyed, by a hook of debug builds.

use image::RgbImage;
use libtest_mimic::Trial;

use super::session::{Session, needs_x_server};
use super::{ROOM, SMALL, start_with};
use crate::cli::TestDir;
use crate::harness::Missing;
use crate::parity::needs_adapter;

/// Writing the name of a step of the frame into this file loses the device at that step.
const LOSS_FILE: &str = "lose-device";
const LOSS_HOOK: (&str, &str) = ("GRIDCAST_LOSE_DEVICE", LOSS_FILE);
/// Under another name, Mesa's software OpenGL counts as hardware, and so ranks before lavapipe.
const PRETEND_HARDWARE: [(&str, &str); 3] =
    [LOSS_HOOK, ("force_gl_renderer", "Pretend GPU"), ("WGPU_BACKEND", "vulkan,gl")];

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![needs || needs_x_server().and(needs_adapter());
        a_required_gpu_that_cannot_draw_is_an_error,
    ];
    trials.extend(trials![needs needs_loss_hook; play_goes_on_after_the_device_is_lost]);
    trials.extend(trials![needs || needs_loss_hook().and(needs_only_mesa());
        repeated_losses_move_on_to_the_next_adapter_and_then_the_cpu,
        auto_goes_from_failing_hardware_to_the_cpu_and_not_to_a_software_adapter,
    ]);
    trials
}

fn needs_loss_hook() -> Result<(), Missing> {
    if !cfg!(debug_assertions) {
        return Err(Missing::Option("only a debug build can be made to lose its device"));
    }
    needs_x_server().and(needs_adapter())
}

/// The tests of failover count on exactly two adapters: the pretended one, and lavapipe.
fn needs_only_mesa() -> Result<(), Missing> {
    let output = TestDir::new().command("adapters").envs(PRETEND_HARDWARE).output().unwrap();
    let list = String::from_utf8_lossy(&output.stdout);
    let adapters: Vec<&str> = list.lines().collect();
    match adapters[..] {
        [first, second] if first.contains("Pretend GPU") && second.contains("llvmpipe") => Ok(()),
        _ => {
            Err(Missing::Option("it needs Mesa's software Vulkan and OpenGL, and no other driver"))
        }
    }
}

/// A session that can lose its device, with the pictures that show that play goes on.
struct Game {
    session: Session,
    /// The pictures that the key P goes round.
    views: [RgbImage; 3],
    view: usize,
    losses: usize,
}

impl Game {
    fn start(dir: TestDir, flags: &str, variables: &[(&str, &str)]) -> Self {
        let (session, _) = start_with(dir, flags, variables);
        let views =
            ["", "--view map", "--view split"].map(|it| session.rendered(&format!("{SMALL} {it}")));
        Self { session, views, view: 0, losses: 0 }
    }

    /// Loses the device, and returns the warning that the game gives.
    fn lose_device(&mut self, step: &str) -> String {
        self.session.dir.write(LOSS_FILE, step);
        let earlier_losses = self.losses;
        self.losses += 1;
        self.session.wait_for("a warning of the loss", |it| {
            let log = it.log();
            let mut warnings = log.lines().filter(|line| line.contains("the GPU failed"));
            warnings.nth(earlier_losses).map(str::to_owned)
        })
    }

    /// Changes the view, so that a picture which was left on the screen does not pass.
    fn assert_plays(&mut self, backend: &str) {
        self.session.xdotool("key p");
        self.view = (self.view + 1) % self.views.len();
        self.session.wait_to_show("the picture after the loss", &self.views[self.view]);
        self.session.wait_for_title(&format!(" {backend} 320x180 "));
    }

    /// Loses the device as often as is forgiven, at each step of a frame in turn.
    fn assert_reopens(&mut self, adapter: &str) {
        for step in ["acquire", "draw"] {
            let warning = self.lose_device(step);
            assert!(
                warning.contains(adapter) && warning.ends_with("opening it again"),
                "{warning}"
            );
            self.assert_plays("gpu");
        }
    }

    /// Loses the device once more, after which another backend must draw in a new window.
    fn assert_moves_on(&mut self, backend: &str, on: &str) {
        let warning = self.lose_device("draw");
        assert!(warning.contains(&format!("going on with {backend}: {on}")), "{warning}");
        self.session.focus_new_window();
        self.assert_plays(backend);
    }
}

fn play_goes_on_after_the_device_is_lost() {
    Game::start(TestDir::new(), "--backend gpu", &[LOSS_HOOK]).assert_reopens("the GPU failed");
}

fn repeated_losses_move_on_to_the_next_adapter_and_then_the_cpu() {
    // Unlike the flag, the setting allows the CPU in the end.
    let dir = TestDir::new();
    std::fs::create_dir_all(dir.path("home")).unwrap();
    dir.write("home/settings.toml", "version = 1\nbackend = \"gpu\"\n");
    let mut game = Game::start(dir, "", &PRETEND_HARDWARE);
    game.assert_reopens("Pretend GPU");
    game.assert_moves_on("gpu", "llvmpipe");
    game.assert_reopens("llvmpipe");
    game.assert_moves_on("cpu", "");
}

fn auto_goes_from_failing_hardware_to_the_cpu_and_not_to_a_software_adapter() {
    let mut game = Game::start(TestDir::new(), "", &PRETEND_HARDWARE);
    game.assert_reopens("Pretend GPU");
    game.assert_moves_on("cpu", "");
}

/// Each adapter opens, and fails only at its first frame, whose pipelines it refuses.
fn a_required_gpu_that_cannot_draw_is_an_error() {
    let dir = TestDir::new();
    dir.write("room.toml", ROOM);
    dir.copy_shaders("wgsl");
    // Only the pipelines of the smooth filter divide by zero, and opening compiles none of those.
    let broken = "override BROKEN = 1u / u32(!SMOOTH);
        fn fog_at(depth_q16: u32, shade_q8: u32) -> u32 { return old_fog_at(depth_q16, shade_q8 * BROKEN); }
        fn old_fog_at(";
    dir.edit("wgsl/fog.wgsl", "fn fog_at(", broken);
    let (status, log) = Session::run_to_end(dir, &format!("{SMALL} --shaders wgsl"));
    assert!(log.contains("drawing with gpu") && log.contains("error: the GPU failed"), "{log}");
    assert!(!log.contains("going on with cpu"), "{log}");
    assert_eq!(status, Some(3), "{log}");
}
