//! Drawing on the processor, with threads and vector instructions (SIMD).
//!
//! The cast and the pixel loops are written again, once for all instruction sets, with a vector lane
//! for each column as on the GPU. Rays among heights, through panes or into the void take the scalar
//! cast of the reference instead. Traced light has no vector code, and runs that of the reference on
//! all threads.

// A frame goes through these files, each of which uses only those below it.
//
// | File | Job |
// |---|---|
// | `batch`, `scan` | shares out the pictures of a batch; casts the rays of a scan |
// | `band`, `ids` | paints a band of rows, strip by strip; finds its ids and depths |
// | `target` | stores a packet's strips in a frame, or in a batch's plane |
// | `flats`, `layers` | the floors, ceilings and sky of a strip; its sprites, panes and overlay |
// | `spans` | walls, and the spans that layers are made of |
// | `rows` | what is the same along each row of a plane, kept for a band |
// | `sample` | fetches texels, if it can from a small window in place of a gather |
// | `strip` | the unit of work: 32 rows of as many columns as a register has lanes |
// | `packet` | the cast of 16 neighbouring columns, as a structure of arrays |
// | `cast`, `lookup` | turns a register of hits into spans; gathers from a level's tables |
// | `dda`, `occupancy` | steps a register of rays through the grid; finds which cells stop them |
// | `rays` | the points on the map that the rays reach |
// | `pieces` | the runs of a packet's columns that lie side by side, which are painted together |
// | `colour`, `fixed`, `arch` | arithmetic on colours; division; what differs by instruction set |
mod arch;
mod band;
mod batch;
mod cast;
mod colour;
mod dda;
mod fixed;
mod flats;
mod ids;
mod layers;
mod lookup;
mod occupancy;
mod packet;
mod pieces;
mod rays;
mod rows;
mod sample;
mod scan;
mod simd_level;
mod spans;
mod strip;
mod target;

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use packet::Packets;
use rayon::prelude::*;
use rows::RowTables;
pub use simd_level::SimdLevel;
use target::Target;

use super::common::cast::cast_column;
use super::common::map::paint_map_band;
use super::common::runs::Column;
use super::common::scan::scan_camera;
use super::common::strip::STRIP_ROWS;
use super::plan::{MapView, RayBasis};
use super::reference::paint::Rows;
use super::reference::trace_band;
use super::setup::BatchPlan;
use super::{Depths, Frame, Hits, Plan, Planes, Scan};

/// Fewer pixels than this are painted sooner than the threads would wake.
const FEWEST_SHARED_PIXELS: usize = 1 << 15;
/// A camera with fewer rays than this would leave most lanes idle, and is scanned faster ray by ray.
const FEWEST_VECTOR_RAYS: u32 = 4;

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
    simd: SimdLevel,
    /// The proof that the processor has those instructions.
    simd_token: Level,
    /// The last frame's cast.
    packets: Packets,
}

impl Renderer {
    /// Creates a renderer with so many threads, or else one for each core. It uses the fastest
    /// instructions that the processor has.
    pub fn new(threads: Option<NonZeroUsize>) -> Result<Self, CpuError> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from));
        // A page has only one thread, and so can have only one renderer with its clones.
        let pool = if cfg!(target_arch = "wasm32") {
            pool.num_threads(1).use_current_thread()
        } else {
            pool
        };
        let portable = Self {
            pool: Arc::new(pool.build().map_err(|error| CpuError::Threads(error.to_string()))?),
            simd: SimdLevel::Portable,
            simd_token: Level::baseline(),
            packets: Packets::default(),
        };
        portable.with_simd(SimdLevel::available().next().unwrap_or(SimdLevel::Portable))
    }

    /// Switches to other instructions.
    pub fn with_simd(self, level: SimdLevel) -> Result<Self, CpuError> {
        let simd_token = level.detect().ok_or(CpuError::Unsupported(level))?;
        Ok(Self { simd: level, simd_token, ..self })
    }

    /// The number of threads that it draws with.
    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// The instructions that it draws with.
    pub fn simd(&self) -> SimdLevel {
        self.simd
    }

    /// Draws a plan into `frame`, which takes its size.
    pub fn render(&mut self, plan: &Plan, frame: &mut Frame) {
        let is_shared = self.threads() > 1 && plan.size.pixels() >= FEWEST_SHARED_PIXELS;
        let Self { pool, simd_token: token, packets, .. } = self;
        let pixels = frame.resize(plan.size);
        let band_pixels = (STRIP_ROWS * plan.size.width()) as usize;
        if !is_shared && !plan.features.traced {
            packets.cast_on_this_thread(*token, plan);
            let painter = Painter::new(*token, plan, packets);
            return pixels.chunks_mut(band_pixels).enumerate().for_each(|band| painter.paint(band));
        }
        pool.install(|| {
            packets.cast(*token, plan);
            let painter = Painter::new(*token, plan, packets);
            // Bands differ widely in cost, so each is a job of its own.
            let bands = pixels.par_chunks_mut(band_pixels).with_max_len(1);
            bands.enumerate().for_each(|band| painter.paint(band));
        });
    }

    /// Casts a scan into `depths`, which takes its size.
    pub fn scan(&self, scan: &Scan, depths: &mut Depths) {
        let words = depths.resize(scan.size());
        let scan_one = |(row, camera): (&mut [u32], &RayBasis)| {
            if scan.has_heights || scan.columns < FEWEST_VECTOR_RAYS {
                scan_camera(scan, camera, row);
            } else {
                dispatch!(self.simd_token, simd => scan::scan_camera(simd, scan, camera, row));
            }
        };
        let columns = scan.columns as usize;
        // Waking the threads would take longer than one camera does.
        if self.threads() == 1 || scan.cameras.len() == 1 {
            words.chunks_mut(columns).zip(&scan.cameras).for_each(scan_one);
        } else {
            self.pool
                .install(|| words.par_chunks_mut(columns).zip(&scan.cameras).for_each(scan_one));
        }
    }

    /// Draws a batch. With one thread or little to draw, the caller's own thread does it.
    pub(crate) fn draw_batch(&self, batch: &BatchPlan, planes: Planes) {
        let pictures = 0..batch.len();
        if self.threads() > 1 && batch::is_worth_sharing(batch, &pictures) {
            self.pool.install(|| batch::draw_shared(self.simd_token, batch, pictures, planes));
        } else {
            batch::draw(self.simd_token, batch, pictures, planes);
        }
    }

    /// What the rays of the last frame hit.
    pub fn hits(&self) -> Hits {
        self.packets.hits()
    }
}

/// What all bands of a frame are painted from.
struct Painter<'a> {
    token: Level,
    plan: &'a Plan<'a>,
    packets: &'a Packets,
    map: Option<(MapView, Hits)>,
    traced: Option<(Rows, Vec<Column>)>,
}

impl<'a> Painter<'a> {
    fn new(token: Level, plan: &'a Plan, packets: &'a Packets) -> Self {
        let map = plan.map.map(|map| (map, packets.hits()));
        let traced = plan.features.traced.then(|| (Rows::new(plan), cast_columns(plan)));
        Self { token, plan, packets, map, traced }
    }

    /// Paints the band of an index.
    fn paint(&self, (index, band): (usize, &mut [u32])) {
        let top = index as u32 * STRIP_ROWS;
        if let Some((rows, columns)) = &self.traced {
            trace_band(self.plan, rows, columns, top, band);
        } else {
            let mut tables = Vec::new();
            RowTables::update_all(&mut tables, self.plan, top);
            band::paint(self.token, self.plan, &self.packets.all, &mut tables, Target::Words(band));
        }
        if let Some((map, hits)) = &self.map {
            paint_map_band(self.plan, map, &hits.columns, top, band);
        }
    }
}

/// Casts every column as the reference keeps it, on the threads of the current pool.
fn cast_columns(plan: &Plan) -> Vec<Column> {
    let cast = |column| {
        let mut found = Column::default();
        cast_column(plan, column, &mut found);
        found
    };
    (0..plan.cast_columns()).into_par_iter().map(cast).collect()
}

impl fmt::Display for Renderer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let plural = if self.threads() == 1 { "" } else { "s" };
        write!(formatter, "{}, {} thread{plural}", self.simd(), self.threads())
    }
}
