//! Failover among adapters: which one to use, and when to give up on it for the next.
//!
//! This is only the policy. It touches no device and reads no clock, so it can be tested alone.

use std::time::{Duration, Instant};

/// The wait before an adapter is opened again, since a driver needs a moment to reset its GPU.
const RETRY_DELAY: Duration = Duration::from_secs(1);
/// An adapter that has worked is given up at this many failures in a row.
const MAX_FAILURES: u32 = 3;
/// Failures that are further apart than this are not in a row. A laptop may lose its device each
/// time that it sleeps, and that says nothing against the adapter.
const FAILURE_MEMORY: Duration = Duration::from_secs(60);

/// What follows a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The same adapter is opened again after a delay.
    Reopen,
    /// The adapter is given up. The next one takes over, or the CPU if none is left.
    MoveOn,
    /// A GPU is required and all have been given up, so they are tried again from the best.
    StartOver,
    /// A GPU is required, and none has ever shown a frame.
    Abort,
}

#[derive(Debug)]
pub struct Failover<Adapter> {
    /// The adapters, best first.
    adapters: Vec<Adapter>,
    /// The index of the one in use. Those before it have been given up.
    current: usize,
    current_has_worked: bool,
    any_has_worked: bool,
    failures_in_a_row: u32,
    last_failure: Option<Instant>,
}

impl<Adapter> Failover<Adapter> {
    pub fn new(adapters: Vec<Adapter>) -> Self {
        Self {
            adapters,
            current: 0,
            current_has_worked: false,
            any_has_worked: false,
            failures_in_a_row: 0,
            last_failure: None,
        }
    }

    /// The best adapter that has not been given up.
    pub fn current(&self) -> Option<&Adapter> {
        self.adapters.get(self.current)
    }

    /// Whether it is too soon after a failure to open the current adapter.
    pub fn is_waiting(&self, now: Instant) -> bool {
        self.last_failure.is_some_and(|at| now - at < RETRY_DELAY)
    }

    /// Notes that the current adapter has shown a frame.
    pub fn note_success(&mut self) {
        self.current_has_worked = true;
        self.any_has_worked = true;
    }

    /// Notes that the current adapter has failed, whether in opening, configuring or drawing.
    pub fn note_failure(&mut self, now: Instant, requires_gpu: bool) -> Verdict {
        let is_in_a_row = self.last_failure.is_some_and(|at| now - at < FAILURE_MEMORY);
        self.failures_in_a_row = if is_in_a_row { self.failures_in_a_row + 1 } else { 1 };
        self.last_failure = Some(now);
        if self.current_has_worked && self.failures_in_a_row < MAX_FAILURES {
            return Verdict::Reopen;
        }
        self.switch_to(self.current + 1);
        if self.current().is_some() || !requires_gpu {
            Verdict::MoveOn
        } else if self.any_has_worked {
            // Ending now would lose the player's game, and the cause may pass.
            self.start_over();
            self.last_failure = Some(now);
            Verdict::StartOver
        } else {
            Verdict::Abort
        }
    }

    /// Gives every adapter another chance.
    pub fn start_over(&mut self) {
        self.switch_to(0);
    }

    fn switch_to(&mut self, index: usize) {
        self.current = index;
        self.current_has_worked = false;
        self.failures_in_a_row = 0;
        self.last_failure = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn laptop() -> Failover<&'static str> {
        Failover::new(vec!["discrete", "integrated"])
    }

    #[test]
    fn an_adapter_that_never_showed_a_frame_gives_way_at_once() {
        let now = Instant::now();
        let mut failover = laptop();
        assert_eq!(failover.note_failure(now, false), Verdict::MoveOn);
        assert_eq!(failover.current(), Some(&"integrated"));
        assert!(!failover.is_waiting(now));
        assert_eq!(failover.note_failure(now, false), Verdict::MoveOn);
        assert_eq!(failover.current(), None);
    }

    #[test]
    fn repeated_losses_move_on_even_with_frames_between_them() {
        let mut now = Instant::now();
        let mut failover = laptop();
        for adapter in ["discrete", "integrated"] {
            for verdict in [Verdict::Reopen, Verdict::Reopen, Verdict::MoveOn] {
                assert_eq!(failover.current(), Some(&adapter));
                failover.note_success();
                assert_eq!(failover.note_failure(now, false), verdict);
                assert_eq!(failover.is_waiting(now), verdict == Verdict::Reopen);
                now += RETRY_DELAY;
                assert!(!failover.is_waiting(now));
            }
        }
        assert_eq!(failover.current(), None);
    }

    #[test]
    fn rare_losses_never_give_up_an_adapter() {
        let mut now = Instant::now();
        let mut failover = laptop();
        failover.note_success();
        for _ in 0..2 * MAX_FAILURES {
            assert_eq!(failover.note_failure(now, false), Verdict::Reopen);
            now += FAILURE_MEMORY;
        }
    }

    #[test]
    fn a_required_gpu_that_never_worked_is_an_error() {
        let now = Instant::now();
        let mut failover = laptop();
        assert_eq!(failover.note_failure(now, true), Verdict::MoveOn);
        assert_eq!(failover.note_failure(now, true), Verdict::Abort);
    }

    #[test]
    fn a_required_gpu_that_has_worked_is_tried_again() {
        let now = Instant::now();
        let mut failover = laptop();
        failover.note_success();
        for verdict in [Verdict::Reopen, Verdict::Reopen, Verdict::MoveOn, Verdict::StartOver] {
            assert_eq!(failover.note_failure(now, true), verdict);
        }
        assert_eq!(failover.current(), Some(&"discrete"));
        assert!(failover.is_waiting(now));
    }
}
