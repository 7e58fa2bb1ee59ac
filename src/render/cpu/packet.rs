//! Ray packets: the scalar casts of neighbouring columns, gathered so that they can be painted
//! together.

use fearless_simd::Simd;
use rayon::prelude::*;

use super::arch::prefetch;
use super::pieces::{FlatLanes, Lanes, PACKET_WIDTH, Pieces, RunLanes, SpanLanes};
use crate::render::Hits;
use crate::render::common::cast::{cast_column, column_ray};
use crate::render::common::runs::Column;
use crate::render::common::sky::sky_span;
use crate::render::plan::Plan;
use crate::world::dda::Hit;
use crate::world::tracked::Version;

/// The casts of neighbouring pixels. With supersampling, each of their samples has its own packet.
#[derive(Clone, Debug, Default)]
pub struct RayPacket {
    /// The x and the y of each ray's direction, as the bits of a signed number.
    pub direction_q28: [Lanes; 2],
    pub walls: Pieces<SpanLanes>,
    pub flats: Pieces<FlatLanes>,
    pub sky: SpanLanes,
    /// The nearest pane of each column, then the next. A column that has run out of panes has no
    /// rows, at a depth of `u32::MAX`.
    pub panes: Vec<SpanLanes>,
    hits: [Hit; PACKET_WIDTH],
}

impl RayPacket {
    /// Prefetches the rays' directions and the pieces' extents, which every strip reads first.
    /// Writing a band's pixels evicts them from the cache before the next band needs them.
    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S) {
        prefetch(simd, &self.direction_q28, 0);
        prefetch(simd, &self.direction_q28, 1);
        self.flats.prefetch(simd);
        self.walls.prefetch(simd);
    }

    /// Casts one sample of each pixel from `left` on. `found` is scratch space.
    fn cast(&mut self, plan: &Plan, left: u32, sample: u32, found: &mut Column) {
        self.walls.clear();
        self.flats.clear();
        self.panes.clear();
        for lane in 0..PACKET_WIDTH {
            // Lanes past the edge repeat the last column.
            let x = (left + lane as u32).min(plan.view.viewport_px.x - 1);
            let column = (x << plan.features.sample_shift()) + sample;
            let ray = column_ray(plan, column);
            let direction_q28 = (ray.sign * ray.abs_direction_q28.as_ivec2()).as_uvec2();
            self.direction_q28[0][lane] = direction_q28.x;
            self.direction_q28[1][lane] = direction_q28.y;

            cast_column(plan, column, found);
            self.hits[lane] = found.hit;
            self.walls.add_column(lane, found.walls.iter().map(|wall| &wall.span));
            self.flats.add_column(lane, found.flats.iter());
            if plan.features.flats {
                self.sky.set(lane, &sky_span(plan, column));
            }
            for (slot, pane) in found.panes.iter().enumerate() {
                if slot == self.panes.len() {
                    self.panes.push(SpanLanes { depth_q16: [u32::MAX; _], ..Default::default() });
                }
                self.panes[slot].set(lane, pane);
            }
        }
    }
}

/// The cast of a whole frame.
#[derive(Clone, Debug, Default)]
pub struct Packets {
    /// These run from left to right, and through the samples of the same pixels first.
    pub all: Vec<RayPacket>,
    columns: usize,
    sample_shift: u32,
    cells: Version,
}

impl Packets {
    /// Casts every column, on the threads of the current pool.
    pub fn cast(&mut self, plan: &Plan) {
        let shift = plan.features.sample_shift();
        self.columns = plan.cast_columns() as usize;
        self.sample_shift = shift;
        self.cells = plan.grid.cells.version();
        let count = (plan.view.viewport_px.x as usize).div_ceil(PACKET_WIDTH) << shift;
        self.all.resize_with(count, RayPacket::default);
        self.all.par_iter_mut().enumerate().for_each_init(
            Column::default,
            |found, (index, packet)| {
                let left = (index >> shift) * PACKET_WIDTH;
                packet.cast(plan, left as u32, index as u32 % (1 << shift), found);
            },
        );
    }

    /// The hits of all packets, in the order of their columns.
    pub fn hits(&self) -> Hits {
        let shift = self.sample_shift;
        let hit = |column: usize| {
            let x = column >> shift;
            let sample = column % (1 << shift);
            self.all[((x / PACKET_WIDTH) << shift) + sample].hits[x % PACKET_WIDTH]
        };
        Hits::new((0..self.columns).map(hit).collect(), self.cells)
    }
}
