//! Ray packets: the casts of neighbouring columns, as a structure of arrays, so that they can be
//! painted together.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::UVec2;
use rayon::prelude::*;

use super::arch::{U32s, prefetch};
use super::cast::Columns;
use super::pieces::{FlatLanes, Lanes, PACKET_WIDTH, Pieces, RunLanes, SpanLanes};
use crate::render::common::cast::cast_column;
use crate::render::common::runs::{Column, Flat};
use crate::render::common::sky::sky_span;
use crate::render::plan::Plan;
use crate::render::{Hits, Shading};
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
    hits: HitLanes,
}

/// A [`Hit`] for each column of a packet.
#[derive(Clone, Debug, Default)]
pub struct HitLanes {
    pub cell: [Lanes; 2],
    pub point_q16: [Lanes; 2],
    pub face: Lanes,
    pub depth_q16: Lanes,
    pub u_q16: Lanes,
    pub steps: Lanes,
}

impl HitLanes {
    fn set(&mut self, lane: usize, hit: &Hit) {
        for axis in 0..2 {
            self.cell[axis][lane] = hit.cell[axis] as u32;
            self.point_q16[axis][lane] = hit.point_q16[axis] as u32;
        }
        self.face[lane] = hit.face;
        self.depth_q16[lane] = hit.depth_q16;
        self.u_q16[lane] = hit.u_q16;
        self.steps[lane] = hit.steps;
    }

    fn get(&self, lane: usize) -> Hit {
        let vector = |[x, y]: &[Lanes; 2]| UVec2::new(x[lane], y[lane]).as_ivec2();
        Hit {
            cell: vector(&self.cell),
            point_q16: vector(&self.point_q16),
            face: self.face[lane],
            depth_q16: self.depth_q16[lane],
            u_q16: self.u_q16[lane],
            steps: self.steps[lane],
        }
    }
}

impl RayPacket {
    /// Prefetches the rays' directions and the pieces' extents, which every strip reads first.
    /// Writing a band's pixels evicts them from the cache before the next band needs them.
    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S) {
        prefetch(simd, self.direction_q28.as_ptr(), 0);
        prefetch(simd, self.direction_q28.as_ptr(), 1);
        self.flats.prefetch(simd);
        self.walls.prefetch(simd);
    }

    /// Casts the frame's packet of that index. `found` is scratch space.
    fn cast(&mut self, token: Level, plan: &Plan, index: usize, found: &mut Column) {
        let shift = plan.features.sample_shift();
        let left = ((index >> shift) * PACKET_WIDTH) as u32;
        let sample = index as u32 % (1 << shift);
        // Lanes past the edge repeat the last column.
        let column_of =
            |lane| ((left + lane as u32).min(plan.view.viewport_px.x - 1) << shift) + sample;
        self.walls.clear();
        self.flats.clear();
        self.panes.clear();
        if !dispatch!(token, simd => self.cast_in_lanes(simd, plan, left, sample)) {
            for lane in 0..PACKET_WIDTH {
                cast_column(plan, column_of(lane), found);
                self.add_column(lane, found);
            }
        }
        if plan.features.flats {
            for lane in 0..PACKET_WIDTH {
                self.sky.set(lane, &sky_span(plan, column_of(lane)));
            }
        }
    }

    /// Finds the directions, and casts the rays in vector lanes. Returns false if they need the scalar
    /// cast: with heights, in a debug view, or where one passes a pane or hits nothing.
    #[inline(always)]
    fn cast_in_lanes<S: Simd>(&mut self, simd: S, plan: &Plan, left: u32, sample: u32) -> bool {
        let mut is_cast = !plan.features.heights && plan.view.shading == Shading::Textured as u32;
        let mut wall = SpanLanes::default();
        for first_lane in (0..PACKET_WIDTH).step_by(U32s::<S>::LEN) {
            let columns = Columns { simd, plan, sample, first_lane };
            let directions_q28 = columns.directions_q28(left);
            columns.store(&mut self.direction_q28[0], directions_q28[0]);
            columns.store(&mut self.direction_q28[1], directions_q28[1]);
            is_cast = is_cast && columns.cast(directions_q28, &mut self.hits, &mut wall);
        }
        if is_cast {
            let mut ceiling = FlatLanes::like(&Flat::ceiling(UVec2::ZERO));
            let mut floor = FlatLanes::like(&Flat::floor(UVec2::ZERO));
            for lane in 0..PACKET_WIDTH {
                ceiling.rows[lane] = wall.rows[lane] << 16;
                floor.rows[lane] = wall.rows[lane] >> 16 | plan.view.viewport_px.y << 16;
            }
            self.flats.add_whole(ceiling.rows, ceiling);
            self.flats.add_whole(floor.rows, floor);
            self.walls.add_whole(wall.rows, wall);
        }
        is_cast
    }

    /// Adds the scalar cast of the next column.
    fn add_column(&mut self, lane: usize, found: &Column) {
        self.hits.set(lane, &found.hit);
        self.walls.add_column(lane, found.walls.iter().map(|wall| &wall.span));
        self.flats.add_column(lane, found.flats.iter());
        for (slot, pane) in found.panes.iter().enumerate() {
            if slot == self.panes.len() {
                self.panes.push(SpanLanes { depth_q16: [u32::MAX; _], ..Default::default() });
            }
            self.panes[slot].set(lane, pane);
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
    /// The scratch space of a cast on one thread.
    found: Column,
}

impl Packets {
    /// Casts every column, on the threads of the current pool.
    pub fn cast(&mut self, token: Level, plan: &Plan) {
        self.resize(plan);
        let packets = self.all.par_iter_mut().enumerate();
        packets.for_each_init(Column::default, |found, (index, packet)| {
            packet.cast(token, plan, index, found);
        });
    }

    pub fn cast_on_this_thread(&mut self, token: Level, plan: &Plan) {
        self.resize(plan);
        for (index, packet) in self.all.iter_mut().enumerate() {
            packet.cast(token, plan, index, &mut self.found);
        }
    }

    fn resize(&mut self, plan: &Plan) {
        self.columns = plan.cast_columns() as usize;
        self.sample_shift = plan.features.sample_shift();
        self.cells = plan.grid.cells.version();
        let across = (plan.view.viewport_px.x as usize).div_ceil(PACKET_WIDTH);
        self.all.resize_with(across << self.sample_shift, RayPacket::default);
    }

    /// The hits of all packets, in the order of their columns.
    pub fn hits(&self) -> Hits {
        let shift = self.sample_shift;
        let hit = |column: usize| {
            let x = column >> shift;
            let sample = column % (1 << shift);
            self.all[((x / PACKET_WIDTH) << shift) + sample].hits.get(x % PACKET_WIDTH)
        };
        Hits::new((0..self.columns).map(hit).collect(), self.cells)
    }
}
