//! The rows of each plane that a band shows. They are worked out once, for all of its strips.

use std::array::from_fn;

use fearless_simd::prelude::*;
use glam::IVec2;

use super::colour::Premultiplied;
use super::strip::{SimdStrip, row_index};
use crate::render::Plan;
use crate::render::common::colour::transmittance_q8;
use crate::render::common::rows::{Row, RowSlopes, row_of_plane, row_slopes};
use crate::render::common::strip::STRIP_ROWS;
use crate::render::plan::{Features, View};

/// Tables that have gathered this many planes start anew, or a moving lift would add more for ever.
const MOST_KEPT_PLANES: usize = 64;

/// The [`Row`]s of one plane, with what follows from them in words that can be broadcast to all
/// lanes straight from memory. "Twice" means the same 16-bit number in both halves of a word.
pub struct RowTable {
    rows: [Row; STRIP_ROWS as usize],
    /// The pair of the low and the high part that `mul_q28` cuts the depth into.
    pub depth_low_high: [u32; STRIP_ROWS as usize],
    pub depth_high_twice: [u32; STRIP_ROWS as usize],
    fog: [u32; STRIP_ROWS as usize],
    fog_transmittance_twice: [u32; STRIP_ROWS as usize],
}

impl RowTable {
    fn new(rows: [Row; STRIP_ROWS as usize]) -> Self {
        const TWICE: u32 = 0x1_0001;
        Self {
            rows,
            depth_low_high: rows.map(|row| row.depth_q16 & 0x3fff | row.depth_q16 >> 14 << 16),
            depth_high_twice: rows.map(|row| (row.depth_q16 >> 14) * TWICE),
            fog: rows.map(|row| row.fog),
            fog_transmittance_twice: rows.map(|row| transmittance_q8(row.fog) * TWICE),
        }
    }

    #[inline(always)]
    pub fn row(&self, y: u32) -> &Row {
        &self.rows[row_index(y)]
    }

    /// The fog over the plane in a row, which is counted from the strip's top.
    #[inline(always)]
    pub fn fog<S: Simd>(&self, strip: &SimdStrip<S>, row: usize) -> Premultiplied<S> {
        Premultiplied {
            colour: strip.splat(self.fog[row]),
            transmittance_q8: strip.splat(self.fog_transmittance_twice[row]).bitcast(),
        }
    }
}

/// The tables for one sample of each pixel, in one band.
pub struct RowTables {
    /// The band's first row.
    pub top: u32,
    made_for: (Features, View),
    slopes: [RowSlopes; STRIP_ROWS as usize],
    /// These are sorted by their planes' distances from the eye's height.
    tables: Vec<(u32, Box<RowTable>)>,
}

impl RowTables {
    /// Makes `all` hold the tables of each sample for a band, and keeps them if they already do.
    pub fn update_all(all: &mut Vec<Self>, plan: &Plan, top: u32) {
        // No row depends on where the camera stands or which way it turns.
        let view = View {
            origin_q16: IVec2::ZERO,
            forward_q28: IVec2::ZERO,
            half_step_q28: IVec2::ZERO,
            angle_q32: 0,
            ..plan.view
        };
        let made_for = (plan.features, view);
        if all.first().is_some_and(|it| {
            (it.top, &it.made_for) == (top, &made_for) && it.tables.len() < MOST_KEPT_PLANES
        }) {
            return;
        }
        all.clear();
        all.extend((0..1 << plan.features.sample_shift()).map(|sample| Self {
            top,
            made_for,
            slopes: from_fn(|row| row_slopes(plan, sample, top + row as u32)),
            tables: Vec::new(),
        }));
    }

    /// The table of a plane that is so far from the eye's height.
    #[inline]
    pub fn of_plane(&mut self, plan: &Plan, from_eye_q16: u32) -> &RowTable {
        let found = self.tables.binary_search_by_key(&from_eye_q16, |&(key, _)| key);
        let index = found.unwrap_or_else(|index| self.insert(plan, index, from_eye_q16));
        &self.tables[index].1
    }

    #[cold]
    fn insert(&mut self, plan: &Plan, index: usize, from_eye_q16: u32) -> usize {
        let rows = self.slopes.map(|slopes| row_of_plane(plan, &slopes, from_eye_q16));
        self.tables.insert(index, (from_eye_q16, Box::new(RowTable::new(rows))));
        index
    }
}
