//! Pieces: runs of neighbouring columns that lie side by side, transposed into a structure of arrays
//! so that a register can load one field of many columns. A piece of a flat is DOOM's visplane, one
//! packet wide.

use std::ops::Range;

use fearless_simd::Simd;

use super::arch::prefetch;
use crate::render::common::runs::Flat;
use crate::render::plan::{Span, unpack};

/// The pixels across a packet. They fill the widest register, and one line of the cache.
pub const PACKET_WIDTH: usize = 16;

/// One field, for each column of a packet.
pub type Lanes = [u32; PACKET_WIDTH];

/// A run of one kind for each column of a packet. A column without one has no rows.
pub trait RunLanes {
    type Run;

    /// Starts with the run in every lane, but with no rows. Unused lanes then read what used ones do.
    fn like(run: &Self::Run) -> Self;
    fn rows(run: &Self::Run) -> u32;
    /// Whether one loop can paint the run with those that are here.
    fn suits(&self, run: &Self::Run) -> bool;
    fn set(&mut self, lane: usize, run: &Self::Run);
}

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
    pub id: Lanes,
}

impl RunLanes for SpanLanes {
    type Run = Span;

    #[inline]
    fn like(span: &Span) -> Self {
        Self {
            rows: [0; _],
            depth_q16: [span.depth_q16; _],
            mip_base: [span.mip.base; _],
            mip_size: [span.mip.size; _],
            u_and_tap_step_q16: [span.u_and_tap_step_q16; _],
            // With no rows, a lane's `v` counts from row 0.
            v_q32: [span.v_q32.wrapping_sub(unpack(span.rows).x.wrapping_mul(span.v_step_q32)); _],
            v_step_q32: [span.v_step_q32; _],
            fog: [span.fog; _],
            light: span.light.map(|light| [light; _]),
            id: [span.id; _],
        }
    }

    #[inline]
    fn rows(span: &Span) -> u32 {
        span.rows
    }

    #[inline]
    fn suits(&self, _: &Span) -> bool {
        true
    }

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
        self.id[lane] = span.id;
        for (lanes, light) in self.light.iter_mut().zip(span.light) {
            lanes[lane] = light;
        }
    }
}

/// A [`Flat`] of one plane for each column of a packet.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub struct FlatLanes {
    pub rows: Lanes,
    pub near_q16: [Lanes; 2],
    /// The first of them, whose height and slot they all have.
    pub plane: Flat,
}

impl RunLanes for FlatLanes {
    type Run = Flat;

    #[inline]
    fn like(flat: &Flat) -> Self {
        Self { rows: [0; _], near_q16: [[0; _]; 2], plane: *flat }
    }

    #[inline]
    fn rows(flat: &Flat) -> u32 {
        flat.rows
    }

    #[inline]
    fn suits(&self, flat: &Flat) -> bool {
        (self.plane.z_q16, self.plane.slot) == (flat.z_q16, flat.slot)
    }

    #[inline]
    fn set(&mut self, lane: usize, flat: &Flat) {
        self.rows[lane] = flat.rows;
        self.near_q16[0][lane] = flat.near_q16.x;
        self.near_q16[1][lane] = flat.near_q16.y;
    }
}

/// Where a piece lies.
#[derive(Clone, Debug)]
struct Extent {
    /// The rows that it has in any column.
    rows: Range<u32>,
    /// Its last column so far, and its rows there.
    last_lane: usize,
    last_rows: Range<u32>,
}

/// The pieces of one kind in a packet.
#[derive(Clone, Debug)]
pub struct Pieces<T> {
    /// These are apart from the lanes, so that a search reads little memory.
    extents: Vec<Extent>,
    lanes: Vec<T>,
}

impl<T> Default for Pieces<T> {
    fn default() -> Self {
        Self { extents: Vec::new(), lanes: Vec::new() }
    }
}

impl<T: RunLanes> Pieces<T> {
    pub fn clear(&mut self) {
        self.extents.clear();
        self.lanes.clear();
    }

    /// Adds the runs of the next column, each to the piece that it continues or else to a new one.
    /// Any grouping paints the same pixels, so this is only a matter of speed.
    #[inline]
    pub fn add_column<'a>(&mut self, lane: usize, runs: impl Iterator<Item = &'a T::Run>)
    where
        T::Run: 'a,
    {
        // Neighbours mostly find their runs in one order, so a search starts where the last ended.
        let mut next = 0;
        for run in runs {
            let rows = unpack(T::rows(run));
            let rows = rows.x..rows.y;
            if rows.is_empty() {
                continue;
            }
            let continues = |&index: &usize| {
                let extent = &self.extents[index];
                extent.last_lane < lane
                    && is_beside(&extent.last_rows, &rows)
                    && self.lanes[index].suits(run)
            };
            let count = self.extents.len();
            let index = (next..count).chain(0..next).find(continues).unwrap_or(count);
            if index == count {
                self.extents.push(Extent { rows: rows.clone(), last_lane: 0, last_rows: 0..0 });
                self.lanes.push(T::like(run));
            } else {
                next = index + 1;
            }
            let extent = &mut self.extents[index];
            extent.rows = extent.rows.start.min(rows.start)..extent.rows.end.max(rows.end);
            extent.last_lane = lane;
            extent.last_rows = rows;
            self.lanes[index].set(lane, run);
        }
    }

    /// Adds a piece whose lanes are all filled in, and have these rows.
    #[inline(always)]
    pub fn add_whole(&mut self, lane_rows: Lanes, piece: T) {
        let (mut top, mut bottom) = (u32::MAX, 0);
        for rows in lane_rows.map(unpack) {
            top = top.min(if rows.x < rows.y { rows.x } else { u32::MAX });
            bottom = bottom.max(if rows.x < rows.y { rows.y } else { 0 });
        }
        self.extents.push(Extent { rows: top..bottom, last_lane: PACKET_WIDTH, last_rows: 0..0 });
        self.lanes.push(piece);
    }

    /// Prefetches the first extents, which [`Self::within`] reads before any lanes.
    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S) {
        prefetch(simd, self.extents.as_ptr(), 0);
    }

    /// The pieces that reach into some rows, each with those of the rows that it has in any column.
    #[inline(always)]
    pub fn within(&self, rows: Range<u32>) -> impl Iterator<Item = (&T, Range<u32>)> {
        let clip = move |it: &Extent| it.rows.start.max(rows.start)..it.rows.end.min(rows.end);
        self.lanes.iter().zip(self.extents.iter().map(clip)).filter(|(_, rows)| !rows.is_empty())
    }
}

/// Whether the middle of the shorter of two ranges lies within a row of the longer.
#[inline]
fn is_beside(a: &Range<u32>, b: &Range<u32>) -> bool {
    (a.start + a.end).abs_diff(b.start + b.end) <= (a.end - a.start).max(b.end - b.start) + 2
}
