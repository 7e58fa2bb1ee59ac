//! Drawing on the processor.

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;

use rayon::prelude::*;

use super::reference::cast::{Cast, cast_column};
use super::reference::paint::STRIP_ROWS;
use super::reference::paint_pixels;
use super::{Frame, Hits, Plan};

/// Threads could not be started.
#[derive(Debug, thiserror::Error)]
#[error("the threads could not be started: {0}")]
pub struct CpuError(rayon::ThreadPoolBuildError);

/// Draws plans with threads.
#[derive(Clone, Debug)]
pub struct Renderer {
    pool: Arc<rayon::ThreadPool>,
    casts: Vec<Cast>,
}

impl Renderer {
    /// With so many threads, or else one for each core.
    pub fn new(threads: Option<NonZeroUsize>) -> Result<Self, CpuError> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from));
        Ok(Self { pool: Arc::new(pool.build().map_err(CpuError)?), casts: Vec::new() })
    }

    /// The threads that it draws with.
    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// Draws a plan into `frame`, which takes its size.
    pub fn render(&mut self, plan: &Plan, frame: &mut Frame) {
        let width = plan.view.frame_size.x;
        self.pool.install(|| {
            let columns = (0..plan.cast_columns()).into_par_iter();
            columns.map(|column| cast_column(plan, column)).collect_into_vec(&mut self.casts);
            let bands = frame.resize(plan.size()).par_chunks_mut((STRIP_ROWS * width) as usize);
            bands.enumerate().for_each(|(index, band)| {
                (0..width).for_each(|x| {
                    paint_pixels(plan, &self.casts, x, index as u32 * STRIP_ROWS, band)
                });
            });
        });
    }

    /// What the rays of the last frame hit.
    pub fn hits(&self) -> Hits {
        Hits(self.casts.iter().map(|cast| cast.hit).collect())
    }
}

impl fmt::Display for Renderer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} threads", self.threads())
    }
}
