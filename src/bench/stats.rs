//! Summing up a list of times.

use std::time::Duration;

/// A 99th percentile of fewer frames than this would only be the slowest one.
const FRAMES_FOR_P99: usize = 100;

/// Times in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// The shortest.
    pub min_ms: f64,
    /// The middle one.
    pub median_ms: f64,
    /// The time that 99 frames in 100 kept to; `None` under 100 frames.
    pub p99_ms: Option<f64>,
}

impl Stats {
    /// `None` of no times.
    pub fn of(times: &[Duration]) -> Option<Self> {
        let mut sorted_ms: Vec<f64> =
            times.iter().map(|time| time.as_nanos() as f64 / 1e6).collect();
        sorted_ms.sort_by(f64::total_cmp);
        let count = sorted_ms.len();
        Some(Self {
            min_ms: *sorted_ms.first()?,
            median_ms: sorted_ms[(count - 1) / 2].midpoint(sorted_ms[count / 2]),
            p99_ms: (count >= FRAMES_FOR_P99).then(|| sorted_ms[(99 * count).div_ceil(100) - 1]),
        })
    }
}

/// Writes a number to three significant figures, or whole if it has more before the point.
pub fn three_figures(value: f64) -> String {
    let limits = [100.0, 10.0, 1.0, 0.1, 0.01, 0.001];
    let decimals = limits.iter().filter(|&&limit| value < limit).count();
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_times_keep_their_digits() {
        assert_eq!(
            [0.004_567, 0.1234, 12.34, 1234.4].map(three_figures),
            ["0.00457", "0.123", "12.3", "1234"]
        );
    }

    #[test]
    fn ranks_are_right() {
        let of = |count| Stats::of(&Vec::from_iter((1..=count).rev().map(Duration::from_millis)));
        assert_eq!(of(0), None);
        assert_eq!(of(99), Some(Stats { min_ms: 1.0, median_ms: 50.0, p99_ms: None }));
        assert_eq!(of(200), Some(Stats { min_ms: 1.0, median_ms: 100.5, p99_ms: Some(198.0) }));
    }
}
