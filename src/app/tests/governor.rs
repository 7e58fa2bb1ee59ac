//! The governor, on simulated machines with a display of 60 Hz.

use std::time::Duration;

use crate::app::governor::{FrameTime, Governor};

const PERIOD_MS: f64 = 1000.0 / 60.0;

#[derive(Clone, Copy, Debug)]
struct Machine {
    /// The time to draw a frame at a scale of one.
    drawing_ms: f64,
    /// The time of a frame that does not depend on the scale.
    overhead_ms: f64,
    has_timestamps: bool,
}

/// What happened in a stretch of play.
#[derive(Debug, Default)]
struct History {
    /// The scales that the governor changed to.
    changes: Vec<f64>,
    frames: u32,
    late_frames: u32,
}

/// Returns a machine with timestamps, and the same one without.
fn machines(drawing_ms: f64) -> [Machine; 2] {
    [true, false].map(|has_timestamps| Machine { drawing_ms, overhead_ms: 1.0, has_timestamps })
}

fn frame(interval_ms: f64, drawing_ms: Option<f64>) -> FrameTime {
    let duration = |ms: f64| Duration::from_secs_f64(ms / 1e3);
    FrameTime {
        interval: duration(interval_ms),
        period: duration(PERIOD_MS),
        drawing: drawing_ms.map(duration),
    }
}

/// Drawing times vary by 5% each way, vsync rounds each frame up to whole periods, and timestamps
/// arrive for one frame in three.
fn play(governor: &mut Governor, machine: Machine, seconds: f64) -> History {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut history = History::default();
    let mut left_ms = 1e3 * seconds;
    while left_ms > 0.0 {
        let scale = governor.scale();
        let drawing_ms = machine.drawing_ms * scale * scale * (0.95 + 0.1 * rng.f64());
        let periods = ((drawing_ms + machine.overhead_ms) / PERIOD_MS).ceil();
        let is_timed = machine.has_timestamps && history.frames % 3 == 0;
        governor.note_frame(frame(periods * PERIOD_MS, is_timed.then_some(drawing_ms)));
        history.frames += 1;
        history.late_frames += u32::from(periods > 1.0);
        history.changes.extend(Some(governor.scale()).filter(|&new| new != scale));
        left_ms -= periods * PERIOD_MS;
    }
    history
}

#[test]
fn a_fast_machine_stays_at_full_scale() {
    for machine in machines(14.0) {
        assert_eq!(play(&mut Governor::default(), machine, 60.0).changes.len(), 0, "{machine:?}");
    }
}

#[test]
fn a_slow_machine_reaches_the_displays_rate_in_seconds_and_keeps_most_of_its_pixels() {
    for machine in [18.0, 25.0, 40.0, 70.0, 120.0, 200.0].into_iter().flat_map(machines) {
        let mut governor = Governor::default();
        let descent = play(&mut governor, machine, 4.0);
        assert!((1..=3).contains(&descent.changes.len()), "{machine:?}: {descent:?}");
        let drawing_ms = machine.drawing_ms * governor.scale().powi(2);
        assert!((0.5..0.95).contains(&(drawing_ms / PERIOD_MS)), "{machine:?}: {descent:?}");
    }
}

#[test]
fn with_timestamps_a_steady_load_gives_a_steady_scale() {
    for drawing_ms in (17..200).step_by(3) {
        let [machine, _] = machines(drawing_ms.into());
        let mut governor = Governor::default();
        play(&mut governor, machine, 15.0);
        let history = play(&mut governor, machine, 120.0);
        assert_eq!((history.changes.len(), history.late_frames), (0, 0), "{machine:?}");
    }
}

#[test]
fn probes_that_fail_become_rare() {
    let [_, blind] = machines(40.0);
    // Its drawing time promises room that the overhead has already taken.
    let misled = Machine { drawing_ms: 20.0, overhead_ms: 10.0, has_timestamps: true };
    for machine in [blind, misled] {
        let mut governor = Governor::default();
        play(&mut governor, machine, 120.0);
        let history = play(&mut governor, machine, 600.0);
        assert!((2..=14).contains(&history.changes.len()), "{machine:?}: {history:?}");
        assert!(history.late_frames < history.frames / 100, "{machine:?}: {history:?}");
    }
}

#[test]
fn the_scale_comes_back_when_the_load_goes() {
    for ((heavy, light), seconds) in machines(120.0).into_iter().zip(machines(8.0)).zip([3.0, 40.0])
    {
        let mut governor = Governor::default();
        play(&mut governor, heavy, 4.0);
        assert!(governor.scale() < 0.5);
        let history = play(&mut governor, light, seconds);
        assert_eq!((governor.scale(), history.late_frames), (1.0, 0), "{light:?}");
    }
}

#[test]
fn forgetting_the_history_brings_the_next_probe_forward() {
    let [_, heavy] = machines(20.0);
    let [_, light] = machines(8.0);
    let mut governor = Governor::default();
    play(&mut governor, heavy, 120.0);
    assert_eq!(play(&mut governor, light, 10.0).changes.len(), 0);
    governor.forget_history();
    assert_eq!(play(&mut governor, light, 10.0).changes, [1.0]);
}

#[test]
fn a_stall_does_not_lower_the_scale_wherever_it_falls_in_a_batch() {
    for machine in machines(10.0) {
        for (frames_before, stalled_frames) in (0..40).flat_map(|it| [(it, 1), (it, 3)]) {
            let mut governor = Governor::default();
            play(&mut governor, machine, f64::from(frames_before) * PERIOD_MS / 1e3);
            for _ in 0..stalled_frames {
                governor.note_frame(frame(2000.0, machine.has_timestamps.then_some(1990.0)));
            }
            let changes = play(&mut governor, machine, 2.0).changes;
            assert_eq!((governor.scale(), changes), (1.0, vec![]), "after {frames_before}");
        }
    }
}

#[test]
fn frames_that_are_late_for_another_reason_keep_their_pixels() {
    let throttled = Machine { drawing_ms: 2.0, overhead_ms: 30.0, has_timestamps: true };
    assert_eq!(play(&mut Governor::default(), throttled, 60.0).changes.len(), 0);
}

#[test]
fn a_machine_that_is_too_slow_for_any_scale_rests_at_the_lowest() {
    for machine in machines(900.0) {
        assert_eq!(play(&mut Governor::default(), machine, 300.0).changes, [0.25], "{machine:?}");
    }
}
