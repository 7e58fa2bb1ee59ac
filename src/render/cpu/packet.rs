//! Ray packets: the scalar casts of neighbouring columns, transposed into a structure of arrays so
//! that a register can load one field of many columns.

use std::ops::Range;

use glam::UVec2;
use rayon::prelude::*;

use crate::render::Hits;
use crate::render::common::cast::{cast_column, column_ray, sky_span};
use crate::render::plan::{Plan, Span, unpack};
use crate::world::dda::Hit;
use crate::world::tracked::Version;

/// The pixels across a packet. They fill the widest register, and one line of the cache.
pub const PACKET_WIDTH: usize = 16;

/// One field, for each column of a packet.
pub type Lanes = [u32; PACKET_WIDTH];

/// A [`Span`] for each column of a packet.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
pub struct SpanLanes {
    pub rows: Lanes,
    pub depth_q16: Lanes,
    pub mip_base: Lanes,
    pub mip_size: Lanes,
    pub u_and_tap_step_q16: Lanes,
    pub v_q32: Lanes,
    pub v_step_q32: Lanes,
    pub fog: Lanes,
    pub light: [Lanes; 3],
}

impl SpanLanes {
    #[inline]
    fn set(&mut self, lane: usize, span: &Span) {
        self.rows[lane] = span.rows;
        self.depth_q16[lane] = span.depth_q16;
        self.mip_base[lane] = span.mip.base;
        self.mip_size[lane] = span.mip.size;
        self.u_and_tap_step_q16[lane] = span.u_and_tap_step_q16;
        self.v_q32[lane] = span.v_q32;
        self.v_step_q32[lane] = span.v_step_q32;
        self.fog[lane] = span.fog;
        for (lanes, light) in self.light.iter_mut().zip(span.light) {
            lanes[lane] = light;
        }
    }
}

/// The casts of neighbouring pixels. With supersampling, each of their samples has its own packet.
#[derive(Clone, Debug, Default)]
pub struct RayPacket {
    /// The x and the y of each ray's direction, as the bits of a signed number.
    pub direction_q28: [Lanes; 2],
    pub wall: SpanLanes,
    /// The rows that are wall in every column. Every wall reaches the horizon, so the ceiling lies
    /// above these and the floor below.
    pub all_wall: Range<u32>,
    /// The rows that are wall in any column.
    pub any_wall: Range<u32>,
    pub sky: SpanLanes,
    /// The nearest pane of each column, then the next. A column that has run out of panes has no
    /// rows, at a depth of `u32::MAX`.
    pub panes: Vec<SpanLanes>,
    hits: [Hit; PACKET_WIDTH],
}

impl RayPacket {
    /// Casts one sample of each pixel from `left` on. `panes` is scratch space.
    fn cast(&mut self, plan: &Plan, left: u32, sample: u32, panes: &mut Vec<Span>) {
        self.panes.clear();
        for lane in 0..PACKET_WIDTH {
            // Lanes past the edge repeat the last column.
            let x = (left + lane as u32).min(plan.view.viewport_px.x - 1);
            let column = (x << plan.features.sample_shift()) + sample;
            let ray = column_ray(plan, column);
            let direction_q28 = (ray.sign * ray.abs_direction_q28.as_ivec2()).as_uvec2();
            self.direction_q28[0][lane] = direction_q28.x;
            self.direction_q28[1][lane] = direction_q28.y;

            let cast = cast_column(plan, column, panes);
            self.hits[lane] = cast.hit;
            self.wall.set(lane, &cast.wall);
            if plan.features.flats {
                self.sky.set(lane, &sky_span(plan, column));
            }
            for (slot, pane) in panes.iter().enumerate() {
                if slot == self.panes.len() {
                    self.panes.push(SpanLanes { depth_q16: [u32::MAX; _], ..Default::default() });
                }
                self.panes[slot].set(lane, pane);
            }
        }
        let rows = self.wall.rows.map(unpack);
        let least = rows.into_iter().fold(UVec2::MAX, UVec2::min);
        let most = rows.into_iter().fold(UVec2::MIN, UVec2::max);
        self.all_wall = most.x..least.y;
        self.any_wall = least.x..most.y;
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
        self.all.par_iter_mut().enumerate().for_each_init(Vec::new, |panes, (index, packet)| {
            let left = (index >> shift) * PACKET_WIDTH;
            packet.cast(plan, left as u32, index as u32 % (1 << shift), panes);
        });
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
