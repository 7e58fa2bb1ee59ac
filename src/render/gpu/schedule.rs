//! How the rows of a frame, or the rays of a scan, are shared among invocations and dispatches.
//!
//! Two limits of real drivers shape it. Older versions of llvmpipe cap the trips of an invocation's
//! loops. Windows resets a GPU that cannot be interrupted for two seconds, and some GPUs can be
//! interrupted only between dispatches.

use std::fmt;
use std::str::FromStr;

use bytemuck::{Pod, Zeroable};

use crate::limits::PANES;
use crate::render::Scan;
use crate::render::plan::{Features, Plan};

/// The invocations in a workgroup.
pub const LANES: u32 = 64;
/// The most dispatches that one kernel's work is split into.
pub const MAX_DISPATCHES: u32 = 256;
/// With heights, the runs of this many columns fit a binding. A wider frame takes several rounds.
pub const ROUND_COLUMNS: u32 = 3840;
/// With 64 lanes, a taller strip would need more than the downlevel limit of workgroup memory,
/// and its rows would not fit the bits of a mask.
const MOST_HELD_ROWS: u32 = 32;
/// A traced sample is so much work that short strips cost nothing, and they share it out more evenly.
const MOST_TRACED_ROWS: u32 = 4;
/// For the watchdog's sake, a traced sample counts as this many others.
const TRACED_SAMPLE_COST: u64 = 64;
/// Older versions of llvmpipe silently end all loops once an invocation has made this many trips.
const SOFTWARE_TRIPS: u32 = 65_535;
/// A dispatch shades at most about this many samples, each layer counted. At a billion a second, as
/// a slow integrated GPU may manage, that is an eighth of the watchdog's time.
pub const SAMPLES_PER_DISPATCH: u64 = 1 << 28;
/// A dispatch of a scan takes at most this many steps of the DDA, each far cheaper than a sample.
const STEPS_PER_DISPATCH: u32 = 1 << 30;
/// WebGPU promises this many workgroups along one side of a dispatch.
pub const MOST_WORKGROUPS: u32 = 65_535;

/// The height of the strips that a GPU paints: a power of two from 1 to 128.
///
/// Frames with sprites, heights or supersampling take at most 32 rows, and traced ones 4. No height
/// changes a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StripRows(u32);

/// A strip height that is not allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a strip has 1, 2, 4, 8, 16, 32, 64 or 128 rows")]
#[non_exhaustive]
pub struct StripRowsError;

impl StripRows {
    /// The default on a GPU, which wants many short strips to hide its waits for memory.
    pub const HARDWARE: Self = Self(16);
    /// The default on a software adapter, which wants tall ones to spread the cost of starting each.
    pub const SOFTWARE: Self = Self(128);

    /// Checks a height.
    pub fn new(rows: u32) -> Result<Self, StripRowsError> {
        let is_allowed = rows.is_power_of_two() && rows <= Self::SOFTWARE.0;
        if is_allowed { Ok(Self(rows)) } else { Err(StripRowsError) }
    }

    /// The number of rows.
    pub fn get(self) -> u32 {
        self.0
    }

    /// The rows that the pipeline of a frame with these features keeps in workgroup memory.
    pub(super) fn held_rows(self, features: Features) -> Option<u32> {
        (features.layers || features.smooth).then_some(self.0.min(MOST_HELD_ROWS))
    }
}

impl FromStr for StripRows {
    type Err = StripRowsError;

    fn from_str(text: &str) -> Result<Self, StripRowsError> {
        Self::new(text.trim().parse().map_err(|_| StripRowsError)?)
    }
}

impl fmt::Display for StripRows {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// How one dispatch shares out its rows and columns. The twin is in `shaders/plan.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Schedule {
    /// The rows of a strip. It is a power of two, so that no strip lies in two bins.
    pub strip_rows: u32,
    /// The rows that one invocation of the `column` kernel paints: a whole number of strips.
    pub band_rows: u32,
    /// The first row to paint.
    pub first_row: u32,
    /// The number of rows to paint: a whole number of bands, unless the frame ends first.
    pub rows: u32,
    /// The first column of this round, and the number that a round has.
    pub first_column: u32,
    pub columns: u32,
    pub padding: [u32; 2],
}

/// The columns that are cast and painted in one round.
pub fn round_columns(plan: &Plan) -> u32 {
    plan.cast_columns().min(if plan.features.heights { ROUND_COLUMNS } else { u32::MAX })
}

/// The schedule of each dispatch that paints a frame, round by round and from the top down. Nearly
/// every frame has one.
pub fn frame_schedules(plan: &Plan, wanted: StripRows, is_software: bool) -> Vec<Schedule> {
    let height = plan.size.height();
    let columns = round_columns(plan);
    let rounds = plan.cast_columns().div_ceil(columns);
    let mut strip_rows = wanted.held_rows(plan.features).unwrap_or(wanted.0);
    if plan.features.heights {
        strip_rows = strip_rows.min(MOST_HELD_ROWS);
    }
    if plan.features.traced {
        strip_rows = strip_rows.min(MOST_TRACED_ROWS);
    }
    let round_samples = samples_in_busiest_row(plan).div_ceil(rounds.into());
    let safe_rows = (SAMPLES_PER_DISPATCH / round_samples).min(height.into()) as u32;
    let fewest_rows = height.div_ceil(MAX_DISPATCHES / rounds);
    let mut band_rows = safe_rows.max(fewest_rows).next_multiple_of(strip_rows);
    if is_software {
        // A ray takes a trip for each cell and, if that holds a box, up to four more. A few more go
        // to the loops' last tests.
        let trips_left = SOFTWARE_TRIPS - 5 * plan.grid.size.element_sum() - 16;
        let layers = if plan.features.layers { plan.fullest_bin + PANES as u32 } else { 0 };
        strip_rows = strip_rows_within(trips_left, strip_rows, layers);
        // With heights, a strip has loops over its band's runs too, of which each row may start one.
        let run_trips = if plan.features.heights { (layers + 8) * (MOST_HELD_ROWS + 2) } else { 0 };
        let strips = (trips_left / (strip_trips(strip_rows, layers) + run_trips)).max(1);
        band_rows = band_rows.min(strips * strip_rows);
    }
    let bands =
        if safe_rows == height { height.div_ceil(band_rows) } else { safe_rows / band_rows };
    let dispatch_rows = bands.max(fewest_rows.div_ceil(band_rows)) * band_rows;
    let mut schedules = Vec::new();
    for first_column in (0..plan.cast_columns()).step_by(columns as usize) {
        schedules.extend((0..height).step_by(dispatch_rows as usize).map(|first_row| Schedule {
            strip_rows,
            band_rows,
            first_row,
            rows: dispatch_rows.min(height - first_row),
            first_column,
            columns,
            padding: [0; 2],
        }));
    }
    schedules
}

/// The rows of the strips of a picture in a batch, whose pipelines always blend layers.
pub fn batch_strip_rows(plan: &Plan, wanted: StripRows, is_software: bool) -> u32 {
    let strip_rows = wanted.0.min(MOST_HELD_ROWS);
    let layers = plan.fullest_bin + PANES as u32;
    // A few trips go to the loops' last tests.
    if is_software {
        strip_rows_within(SOFTWARE_TRIPS - 16, strip_rows, layers)
    } else {
        strip_rows
    }
}

/// Halves a strip until painting it takes at most so many trips, or it has one row.
fn strip_rows_within(trips: u32, mut strip_rows: u32, layers: u32) -> u32 {
    while strip_rows > 1 && strip_trips(strip_rows, layers) > trips {
        strip_rows /= 2;
    }
    strip_rows
}

/// The most trips that painting one strip takes. It has two loops over its rows for each layer,
/// to find the sky and to blend, and six others: to clear, for the wall, the ceiling, the floor and
/// the sky, and to resolve. One more trip goes to each layer itself.
fn strip_trips(strip_rows: u32, layers: u32) -> u32 {
    layers * (2 * strip_rows + 1) + 6 * (strip_rows + 2)
}

/// A bound on the samples that any one row of pixels shades, with each layer counted.
pub fn samples_in_busiest_row(plan: &Plan) -> u64 {
    let width = u64::from(plan.size.width());
    let mut pixels = if plan.features.traced { TRACED_SAMPLE_COST * width } else { width };
    if plan.features.layers {
        let bins_across = plan.view.bins_across as usize;
        let bins_down = plan.size.height().div_ceil(1 << plan.view.bin_shift) as usize;
        let entries =
            |row: usize| plan.bins[(row + 1) * bins_across] - plan.bins[row * bins_across];
        let most_entries = (0..bins_down).map(entries).max().unwrap_or(0);
        pixels += width * PANES as u64 + (u64::from(most_entries) << plan.view.bin_shift);
    }
    pixels << plan.features.sample_shift()
}

/// The rays of one dispatch of a scan. The twin is in `shaders/scan.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct ScanRange {
    pub first_ray: u32,
    /// The ray after the last.
    pub end_ray: u32,
    /// The rays of each camera.
    pub columns: u32,
    pub range_q16: u32,
    /// One if the rays go all around, and zero if they are a frame's.
    pub has_turns: u32,
    pub padding: u32,
    pub more_padding: [u32; 2],
}

/// Splits a scan into dispatches. No ray takes more steps than the map's width and height together.
pub fn scan_ranges(scan: &Scan) -> Vec<ScanRange> {
    let rays = scan.size().element_product();
    let safe_rays =
        (STEPS_PER_DISPATCH / scan.grid.size.element_sum()).min(MOST_WORKGROUPS * LANES);
    let Scan { columns, range_q16, .. } = *scan;
    let range_from = |first_ray: u32| ScanRange {
        first_ray,
        end_ray: rays.min(first_ray + safe_rays),
        columns,
        range_q16,
        has_turns: (!scan.turns_q28.is_empty()).into(),
        ..ScanRange::zeroed()
    };
    (0..rays).step_by(safe_rays as usize).map(range_from).collect()
}

// Even the largest scan of the largest map has no more dispatches than there is room for.
const _: () = {
    let fewest_rays = STEPS_PER_DISPATCH / (2 * crate::limits::MAP_SIDE);
    assert!(crate::limits::SCAN_RAYS as u32 <= MAX_DISPATCHES * fewest_rays);
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::plain_level;
    use crate::render::{Filter, Settings, Setup, Size};
    use crate::world::{Camera, Scene, Sprite};

    /// The schedules of a frame that is covered by so many sprites.
    fn schedules(sprites: usize, settings: Settings, is_software: bool) -> Vec<Schedule> {
        let mut level = plain_level();
        let (texture, _) = level.atlas.iter().next().unwrap();
        level.sprites = vec![Sprite::new(32.9, 32.5, texture); sprites];
        let scene = Scene::new(level).unwrap();
        let mut setup = Setup::default();
        let plan = setup.plan(&scene, &Camera::new(32.5, 32.5, 0.0), &settings, &[]);
        frame_schedules(&plan, StripRows::HARDWARE, is_software)
    }

    #[test]
    fn an_ordinary_frame_is_one_dispatch_of_one_band() {
        let all = schedules(10, Settings::new(Size::new(3840, 2160).unwrap()), false);
        assert!(matches!(all[..], [Schedule { first_row: 0, rows: 2160, band_rows: 2160.., .. }]));
    }

    #[test]
    fn a_heavy_frame_is_split_into_dispatches_that_paint_each_row_once() {
        let settings = Settings::new(Size::new(7680, 4319).unwrap());
        for (sprites, filter, least) in [(100, Filter::Mip, 12), (16_384, Filter::Smooth, 100)] {
            for is_software in [false, true] {
                let all = schedules(sprites, settings.with_filter(filter), is_software);
                assert!((least..=MAX_DISPATCHES as usize).contains(&all.len()), "{}", all.len());
                let mut next_row = 0;
                for schedule in all {
                    assert_eq!(schedule.first_row, next_row);
                    assert_eq!(schedule.first_row % schedule.band_rows, 0);
                    assert_eq!(schedule.band_rows % schedule.strip_rows, 0);
                    next_row += schedule.rows;
                }
                assert_eq!(next_row, 4319);
            }
        }
    }

    #[test]
    fn a_strip_height_is_a_power_of_two_up_to_128() {
        assert_eq!(" 64".parse().map(StripRows::get), Ok(64));
        for text in ["0", "12", "256", "-8", "eight"] {
            assert_eq!(text.parse::<StripRows>(), Err(StripRowsError), "{text}");
        }
    }
}
