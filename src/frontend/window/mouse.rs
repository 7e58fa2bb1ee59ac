//! Tells an absolute pointer from a mouse.
//!
//! On X11 and Windows, winit passes the positions of an absolute pointer off as raw movement, which
//! would spin the view. Nothing names the kind of device, so it is told from the numbers.

use glam::DVec2;

/// No hand moves a mouse so far both right and down in one report. Most absolute pointers count to
/// 32,767 or 65,535 across the screen, and so are nearly always beyond it.
const BEYOND_ANY_MOUSE: f64 = 1024.0;
/// A mouse begins and ends each stroke with reports that are smaller than this.
const SMALL_REPORT: f64 = 16.0;

#[derive(Default)]
pub struct PointerKind {
    is_absolute: bool,
    /// The last report, if that could be a position.
    candidate: Option<DVec2>,
}

impl PointerKind {
    pub fn is_absolute(&self) -> bool {
        self.is_absolute
    }

    /// Takes a report of what winit calls raw movement.
    pub fn note_report(&mut self, report: DVec2) {
        let could_be_position = report.min_element() >= 0.0 && report.max_element() >= SMALL_REPORT;
        self.candidate = could_be_position.then_some(report);
        self.is_absolute =
            could_be_position && (self.is_absolute || report.min_element() >= BEYOND_ANY_MOUSE);
    }

    /// Takes a move of the cursor. Some absolute pointers count in the screen's pixels, and they are
    /// known by the cursor arriving at what they reported. `on_screen` may have to ask the display
    /// server, so it is called only when it matters.
    pub fn note_cursor(&mut self, on_screen: impl FnOnce() -> Option<DVec2>) {
        if let Some(report) = self.candidate.take().filter(|_| !self.is_absolute) {
            self.is_absolute = on_screen().is_some_and(|cursor| cursor.abs_diff_eq(report, 1.0));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns a letter for the verdict after each report, with the cursor at `cursor` of it.
    fn verdicts(reports: &[[f64; 2]], cursor: fn(DVec2) -> DVec2) -> String {
        let mut kind = PointerKind::default();
        let verdict = |&report: &[f64; 2]| {
            kind.note_report(report.into());
            kind.note_cursor(|| Some(cursor(report.into())));
            if kind.is_absolute() { 'A' } else { 'r' }
        };
        reports.iter().map(verdict).collect()
    }

    #[test]
    fn the_fastest_flick_of_a_mouse_is_movement() {
        let flick = [[2.0, 0.0], [90.0, 40.0], [2500.0, 600.0], [2500.0, 600.0], [-30.0, 4.0]];
        assert_eq!(verdicts(&flick, |_| DVec2::new(640.0, 360.0)), "rrrrr");
    }

    #[test]
    fn a_tablet_is_absolute_up_to_the_edges_and_until_a_mouse_moves() {
        let reports = [[16000.0, 9000.0], [16020.0, 300.0], [0.0, 300.0], [3.0, 1.0], [40.0, 2.0]];
        assert_eq!(verdicts(&reports, |report| report / 25.0), "AAArr");
    }

    #[test]
    fn a_remote_desktop_reports_the_pixel_of_its_cursor() {
        assert_eq!(verdicts(&[[300.0, 200.0], [305.0, 200.0]], |report| report), "AA");
    }
}
