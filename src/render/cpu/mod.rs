//! Drawing on the processor, with threads and vector instructions.
//!
//! The casts are the reference's own. Only the pixel loops are written again, once for all
//! instruction sets, with a lane for each column as on the GPU.

mod arch;
mod colour;
mod columns;
mod flats;
mod layers;
mod level;
mod sample;
mod spans;
mod tile;

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;

use columns::{GROUP_WIDTH, Group};
use fearless_simd::{Level, dispatch};
pub use level::SimdLevel;
use rayon::prelude::*;

use super::reference::paint::STRIP_ROWS;
use super::reference::paint_map_pane;
use super::reference::scan::scan_camera;
use super::{Depths, Frame, Hits, Plan, Scan};

/// Why the processor cannot draw as it was asked to.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CpuError {
    /// The system refused the threads.
    #[error("the threads could not be started: {0}")]
    Threads(String),
    /// The processor lacks the instructions.
    #[error("this processor has no {0} instructions")]
    Unsupported(SimdLevel),
}

/// Draws plans on the processor. A clone shares its threads.
#[derive(Clone, Debug)]
pub struct Renderer {
    pub(crate) pool: Arc<rayon::ThreadPool>,
    simd: (SimdLevel, Level),
    groups: Vec<Group>,
    /// The last frame's columns and sample shift.
    cast: (u32, u32),
}

impl Renderer {
    /// With so many threads, or else one for each core, and the fastest instructions that there are.
    pub fn new(threads: Option<NonZeroUsize>) -> Result<Self, CpuError> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from));
        // A page has the one thread, and so can have only one renderer with its clones.
        let pool = if cfg!(target_arch = "wasm32") {
            pool.num_threads(1).use_current_thread()
        } else {
            pool
        };
        let pool = Arc::new(pool.build().map_err(|error| CpuError::Threads(error.to_string()))?);
        let portable = Self {
            pool,
            simd: (SimdLevel::Portable, Level::baseline()),
            groups: Vec::new(),
            cast: (0, 0),
        };
        portable.with_simd(SimdLevel::available().next().unwrap_or(SimdLevel::Portable))
    }

    /// Switches to other instructions.
    pub fn with_simd(self, level: SimdLevel) -> Result<Self, CpuError> {
        Ok(Self { simd: (level, level.detect().ok_or(CpuError::Unsupported(level))?), ..self })
    }

    /// The threads that it draws with.
    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// The instructions that it draws with.
    pub fn simd(&self) -> SimdLevel {
        self.simd.0
    }

    /// Draws a plan into `frame`, which takes its size.
    pub fn render(&mut self, plan: &Plan, frame: &mut Frame) {
        let (view, shift) = (&plan.view, plan.features.sample_shift());
        self.cast = (plan.cast_columns(), shift);
        let Self { pool, simd: (_, level), groups, .. } = self;
        groups
            .resize_with((view.cast_width as usize).div_ceil(GROUP_WIDTH) << shift, Group::default);
        let pixels = frame.resize(plan.size());
        pool.install(|| {
            groups.par_iter_mut().enumerate().for_each(|(index, group)| group.cast(plan, index));
            let has_map = view.scene_width < view.frame_size.x;
            let hits = if has_map {
                columns::hits(groups, plan.cast_columns(), shift)
            } else {
                Vec::new()
            };
            // Bands differ widely in cost, so each is a job of its own.
            let bands =
                pixels.par_chunks_mut((STRIP_ROWS * view.frame_size.x) as usize).with_max_len(1);
            bands.enumerate().for_each(|(index, band)| {
                let top = index as u32 * STRIP_ROWS;
                dispatch!(*level, simd => tile::paint_band(simd, plan, groups, top, band));
                paint_map_pane(plan, &hits, top, band);
            });
        });
    }

    /// Casts a scan into `depths`, which takes its size.
    pub fn scan(&self, scan: &Scan, depths: &mut Depths) {
        let words = depths.resize(scan.size());
        // Waking the threads would take longer than one camera does.
        if let [eye] = &scan.eyes[..] {
            return scan_camera(scan, eye, words);
        }
        let rows = words.par_chunks_mut(scan.columns()).zip(&scan.eyes);
        self.pool.install(|| rows.for_each(|(row, eye)| scan_camera(scan, eye, row)));
    }

    /// What the rays of the last frame hit.
    pub fn hits(&self) -> Hits {
        Hits(columns::hits(&self.groups, self.cast.0, self.cast.1))
    }
}

impl fmt::Display for Renderer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let plural = if self.threads() == 1 { "" } else { "s" };
        write!(formatter, "{}, {} thread{plural}", self.simd(), self.threads())
    }
}
