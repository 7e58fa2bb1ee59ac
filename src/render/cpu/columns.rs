//! The reference's casts, laid out field by field so that a register can load them.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::UVec2;

use crate::render::plan::{Plan, Span, unpack};
use crate::render::reference::cast::{cast_column, column_ray};
use crate::world::dda::Hit;

/// Pixels across a group: as many as the widest register holds.
pub const GROUP_WIDTH: usize = 16;

pub type Field = [u32; GROUP_WIDTH];

/// A [`Span`] for each column of a group.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
pub struct SpanFields {
    pub rows: Field,
    pub depth_q16: Field,
    pub base: Field,
    pub size: Field,
    pub u_and_spread_q16: Field,
    pub v_q32: Field,
    pub v_step_q32: Field,
    pub fog: Field,
    pub light: [Field; 3],
}

impl SpanFields {
    #[inline]
    fn set(&mut self, lane: usize, span: &Span) {
        self.rows[lane] = span.rows;
        self.depth_q16[lane] = span.depth_q16;
        (self.base[lane], self.size[lane]) = (span.mip.base, span.mip.size);
        self.u_and_spread_q16[lane] = span.u_and_spread_q16;
        (self.v_q32[lane], self.v_step_q32[lane]) = (span.v_q32, span.v_step_q32);
        self.fog[lane] = span.fog;
        for (field, light) in self.light.iter_mut().zip(span.light) {
            field[lane] = light;
        }
    }
}

/// The casts of one of the samples of neighbouring pixels.
#[derive(Clone, Debug)]
pub struct Group {
    /// Each ray's direction, by axis, in Q4.28.
    pub direction: [Field; 2],
    pub wall: SpanFields,
    /// The rows that are wall in every column, and in any. Every wall reaches the horizon.
    pub all_wall: Range<u32>,
    pub any_wall: Range<u32>,
    pub sky: SpanFields,
    /// The nearest pane of each column, then the next. A column that has run out has no rows, at a
    /// depth of `u32::MAX`.
    pub panes: Vec<SpanFields>,
    pub hits: [Hit; GROUP_WIDTH],
}

impl Default for Group {
    fn default() -> Self {
        let (direction, wall, all_wall, any_wall, sky, panes) = Default::default();
        Self { direction, wall, all_wall, any_wall, sky, panes, hits: Zeroable::zeroed() }
    }
}

impl Group {
    /// Groups run from left to right, and through the samples of the same pixels first.
    pub fn cast(&mut self, plan: &Plan, index: usize) {
        let shift = plan.features.sample_shift();
        let (left, sample) = ((index >> shift) * GROUP_WIDTH, index as u32 % (1 << shift));
        self.panes.clear();
        for lane in 0..GROUP_WIDTH {
            // Lanes past the edge repeat the last column.
            let column = (((left + lane) as u32).min(plan.view.cast_width - 1) << shift) + sample;
            let (ray, cast) = (column_ray(plan, column), cast_column(plan, column));
            let direction_q28 = ray.sign * ray.abs_direction_q28.as_ivec2();
            (self.direction[0][lane], self.direction[1][lane]) = direction_q28.as_uvec2().into();
            self.hits[lane] = cast.hit;
            self.wall.set(lane, &cast.wall);
            if plan.features.flats {
                self.sky.set(lane, &cast.sky);
            }
            for (slot, pane) in cast.panes.iter().enumerate() {
                if slot == self.panes.len() {
                    self.panes.push(SpanFields { depth_q16: [u32::MAX; _], ..Default::default() });
                }
                self.panes[slot].set(lane, pane);
            }
        }
        let rows = self.wall.rows.map(unpack);
        let least = rows.into_iter().fold(UVec2::MAX, UVec2::min);
        let most = rows.into_iter().fold(UVec2::MIN, UVec2::max);
        (self.all_wall, self.any_wall) = (most.x..least.y, least.x..most.y);
    }
}

/// The hits of all groups, in the order of their columns.
pub fn hits(groups: &[Group], columns: u32, sample_shift: u32) -> Vec<Hit> {
    let hit = |column: usize| {
        let (x, sample) = (column >> sample_shift, column % (1 << sample_shift));
        groups[((x / GROUP_WIDTH) << sample_shift) + sample].hits[x % GROUP_WIDTH]
    };
    (0..columns as usize).map(hit).collect()
}
