//! Play that is cut short from outside keeps its recording.

use libtest_mimic::Trial;

use super::session::needs_x_server;
use super::start;
use crate::cli::TestDir;
use crate::parity::needs_adapter;

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![needs needs_x_server;
        a_lost_display_is_status_3_with_no_gpu_driver,
        a_recording_outlives_kill_9,
    ];
    trials.extend(trials![needs || needs_x_server().and(needs_adapter());
        a_lost_display_is_status_3_on_the_gpu,
    ]);
    trials
}

/// Asserts that `a.demo` replays, and has some ticks.
#[track_caller]
pub fn assert_recorded(dir: &TestDir) {
    assert!(dir.json("replay a.demo --headless")["ticks"].as_u64() > Some(0));
}

/// Asserts that a game has ended in good order although its display was lost.
#[track_caller]
pub fn assert_outlived_display(dir: &TestDir, status: Option<i32>, log: &str) {
    assert_eq!(status, Some(3), "{log}");
    assert!(log.contains("the display was lost") && !log.contains("panicked"), "{log}");
    assert!(log.contains("recorded"), "only a checkpoint was written:\n{log}");
    assert_recorded(dir);
}

fn a_lost_display_is_status_3_with_no_gpu_driver() {
    lose_display(TestDir::without_drivers(), "--record a.demo");
}

fn a_lost_display_is_status_3_on_the_gpu() {
    lose_display(TestDir::new(), "--record a.demo --backend gpu");
}

fn lose_display(dir: TestDir, flags: &str) {
    let (mut session, first) = start(dir, flags);
    // A turn shows that ticks have run.
    session.xdotool("keydown k");
    session.wait_to_leave("the view to turn", &first);
    session.server.signal("TERM");
    let status = session.game.status();
    assert_outlived_display(&session.dir, status, &session.log());
}

fn a_recording_outlives_kill_9() {
    let (mut session, _) = start(TestDir::without_drivers(), "--record a.demo");
    session.wait_for("a checkpoint", |it| it.dir.path("a.demo").exists().then_some(()));
    session.game.signal("KILL");
    assert_eq!(session.game.status(), None);
    assert_recorded(&session.dir);
}
