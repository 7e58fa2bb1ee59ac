//! The dispatches of a frame, in the order in which they run.

use glam::UVec2;

use super::Kernel;
use super::pipelines::Entry;
use super::schedule::{LANES, Schedule};
use crate::render::Plan;

/// An entry point, with the index of its schedule and its workgroups across and down.
#[derive(Clone, Copy, Debug)]
pub struct Dispatch {
    pub entry: Entry,
    pub schedule: usize,
    pub groups: UVec2,
}

/// The dispatches of the two passes, which are timed apart. Where a frame takes several rounds, all
/// but the first are cast in the pass that paints.
#[derive(Debug, Default)]
pub struct Passes {
    pub cast: Vec<Dispatch>,
    pub paint: Vec<Dispatch>,
}

impl Passes {
    pub fn of_frame(plan: &Plan, kernel: Kernel, schedules: &[Schedule]) -> Self {
        let mut passes = Self::default();
        let painter = kernel.painter(plan.features);
        let shows_scene = plan.scene_width() > 0;
        if shows_scene {
            passes.cast.push(dispatch(Entry::CastRows, 0, plan.cast_rows(), 1));
        }
        for (index, schedule) in schedules.iter().enumerate() {
            let columns = schedule.columns.min(plan.cast_columns() - schedule.first_column);
            let is_one_band = schedule.band_rows >= plan.size.height();
            let painter_casts = shows_scene && painter == Entry::CastAndPaint && is_one_band;
            if schedule.first_row == 0 && !painter_casts {
                let pass =
                    if passes.paint.is_empty() { &mut passes.cast } else { &mut passes.paint };
                pass.push(dispatch(Entry::CastRays, index, columns, 1));
            }
            if shows_scene {
                let group_rows = match painter {
                    Entry::CastAndPaint => schedule.band_rows,
                    _ => schedule.strip_rows,
                };
                let groups_down = schedule.rows.div_ceil(group_rows);
                passes.paint.push(dispatch(painter, index, columns, groups_down));
            }
        }
        if let Some(map) = plan.map {
            let columns = (map.right_px - map.left_px) << plan.features.sample_shift();
            passes.paint.extend(strips(Entry::PaintMapStrips, columns, schedules));
        }
        passes
    }

    /// The stores of the `strips` kernel, and nothing else.
    #[cfg(any(front_end, test))]
    pub fn of_stores(plan: &Plan, schedules: &[Schedule]) -> Self {
        let paint = strips(Entry::StoreStrips, plan.size.width(), schedules).collect();
        Self { cast: Vec::new(), paint }
    }
}

/// The dispatches of an entry point that paints strips in one round.
fn strips(entry: Entry, columns: u32, schedules: &[Schedule]) -> impl Iterator<Item = Dispatch> {
    let first_round = schedules.iter().take_while(|schedule| schedule.first_column == 0);
    first_round.enumerate().map(move |(index, schedule)| {
        dispatch(entry, index, columns, schedule.rows.div_ceil(schedule.strip_rows))
    })
}

fn dispatch(entry: Entry, schedule: usize, invocations: u32, groups_down: u32) -> Dispatch {
    Dispatch { entry, schedule, groups: UVec2::new(invocations.div_ceil(LANES), groups_down) }
}
