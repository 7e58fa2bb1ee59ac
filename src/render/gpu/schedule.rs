//! How the rows of a frame are shared among invocations.

use bytemuck::{Pod, Zeroable};

use crate::limits::PANES;
use crate::render::plan::{Features, Plan};
use crate::world::grid::Grid;

/// Invocations in a workgroup.
pub const LANES: u32 = 64;
/// Older versions of llvmpipe silently end all loops once an invocation has made this many trips.
const SOFTWARE_TRIPS: u32 = 65_535;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Schedule {
    /// Rows that are painted at a time: a power of two, so that no strip lies in two bins.
    pub strip_rows: u32,
    /// Rows that one invocation of the `column` kernel paints.
    pub band_rows: u32,
    /// Where the cells start among the grid buffer's words.
    pub cells_base: u32,
    /// Where the lightmap starts.
    pub lightmap_base: u32,
}

/// Hardware wants many short strips, to hide the wait for memory. Software wants long ones, to
/// spread the cost of starting each, as far as workgroup memory allows.
pub fn max_strip_rows(is_software: bool, features: Features) -> u32 {
    match (is_software, holds_pixels(features)) {
        (false, _) => 8,
        (true, true) => 32,
        (true, false) => 128,
    }
}

/// Whether a strip's pixels wait in workgroup memory.
pub fn holds_pixels(features: Features) -> bool {
    features.layers || features.smooth
}

impl Schedule {
    pub fn new(plan: &Plan, is_software: bool) -> Self {
        let height = plan.view.frame_size.y;
        let mut strip_rows = max_strip_rows(is_software, plan.features);
        let mut band_rows = height;
        if is_software {
            // A cell takes a trip of the walk and, if it holds a box, up to four more.
            let trips = SOFTWARE_TRIPS - 5 * plan.view.map_size.element_sum().min(8192) - 16;
            // A strip has a loop over its rows for each layer, and four others. Each makes one
            // more trip to find that it is done.
            let layers = if plan.features.layers { plan.fullest_bin + PANES as u32 } else { 0 };
            let strip_trips = |rows: u32| (layers + 4) * (rows + 2);
            while strip_rows > 1 && strip_trips(strip_rows) > trips {
                strip_rows /= 2;
            }
            band_rows = (trips / strip_trips(strip_rows)).max(1) * strip_rows;
        }
        Self { strip_rows, band_rows, ..Self::of_grid(plan.grid) }
    }

    /// With no rows to paint.
    pub fn of_grid(grid: &Grid) -> Self {
        let cells_base = grid.stops.len() as u32;
        Self { cells_base, lightmap_base: cells_base + grid.cells.len() as u32, ..Self::default() }
    }
}
