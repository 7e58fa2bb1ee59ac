//! The cast with heights: one walk from front to back, which keeps the ranges of rows that nothing
//! has covered yet. DOOM has one such clip window for a column. Bridges and roofs take a list of
//! them, as in a span buffer. The twin of this file is `shaders/openings.wgsl`, which has a diagram.

use glam::{IVec2, UVec2};

use super::edges::{below_horizon_q3, edge_row};
use super::faces::{FaceSlice, horizon_v_q32, is_jamb, v_in_row, void_span};
use super::runs::{Column, Flat, OPEN_SKY, Wall};
use super::sky::sky_end;
use crate::limits::{BOUNDARIES, OPENINGS, PANE_SPANS, PANES, RUNS};
use crate::math::ONE_Q16;
use crate::render::plan::{Plan, Span, pack, unpack};
use crate::world::boundaries::{Boundary, Walk, stops_level_ray};
use crate::world::dda::{Hit, MISS, Ray};
use crate::world::solids::{
    BLOCK_SOLIDS, ENDLESS_Q16, IS_BOX, LIST_SOLIDS, SIDE_TEXTURE, Solid, floor_slot, gap_at,
};

/// A range of rows whose rays have met nothing yet, and all lie in one gap.
#[derive(Clone, Copy, Default)]
struct Opening {
    rows: UVec2,
    /// The place in the present list of the solid under that gap.
    slot: usize,
}

/// A gap between two solids, as a cast sees it.
#[derive(Clone, Copy)]
struct Air {
    floor_q16: i32,
    ceiling_q16: i32,
    /// The values of [`Flat::slot`] for its floor and for its ceiling.
    flat_slots: [u32; 2],
    /// The place in the list of the solid over it.
    above: usize,
}

impl Air {
    /// Whether another gap has the same floor, and whether it has the same ceiling.
    #[inline]
    fn shared_planes(&self, other: &Self) -> [bool; 2] {
        [
            self.floor_q16 == other.floor_q16 && self.flat_slots[0] == other.flat_slots[0],
            self.ceiling_q16 == other.ceiling_q16 && self.flat_slots[1] == other.flat_slots[1],
        ]
    }
}

/// This stands in [`Caster::last_flats`] where there is no run to lengthen.
const NO_RUN: usize = usize::MAX;

/// The solids around the ray, between one boundary and the next.
#[derive(Clone, Copy)]
struct Region {
    list: usize,
    /// Whether it lies in the eye's cell, where a solid that holds the eye is left out.
    is_at_eye: bool,
}

struct Caster<'a> {
    plan: &'a Plan<'a>,
    column: u32,
    ray: &'a Ray,
    found: &'a mut Column,
    region: Region,
    /// A queue, from the bottom of the frame up, in a ring from `first` on.
    openings: [Opening; OPENINGS],
    first: usize,
    count: usize,
    /// The value of [`Flat::near_q16`] for the runs of this region.
    near_q16: UVec2,
    /// The indices of the last run of floor and of ceiling, which the next may lengthen. A run ends
    /// where its plane does, even for less than a row, or a sample could round into the cell between.
    last_flats: [usize; 2],
    /// The number of panes that have shown.
    panes: usize,
}

/// Follows a column's ray until no row is open, and until its level ray has ended.
pub fn cast_through_openings(plan: &Plan, column: u32, ray: &Ray, found: &mut Column) {
    let Plan { ref view, grid, .. } = *plan;
    let (mut walk, list) = Walk::start(grid, ray, view.eye_z_q16);
    let mut caster = Caster {
        plan,
        column,
        ray,
        found,
        region: Region { list, is_at_eye: true },
        openings: [Opening::default(); _],
        first: 0,
        count: 0,
        near_q16: UVec2::ZERO,
        last_flats: [NO_RUN; 2],
        panes: 0,
    };
    let slot = floor_slot(grid.list(list), view.eye_z_q16);
    caster.push(Opening { rows: UVec2::new(0, view.viewport_px.y), slot }, 0);

    let mut level_hit = None;
    let mut boundaries = 0;
    caster.found.hit = loop {
        let Some(boundary) = walk.next(grid, ray, |block| *block) else {
            let miss = walk.dda.miss(ray);
            caster.leave(&miss);
            break level_hit.unwrap_or(miss);
        };
        caster.cross(&boundary);
        boundaries += 1;
        if boundaries == BOUNDARIES {
            caster.count = 0;
        }
        if level_hit.is_none() && stops_level_ray(grid, &boundary, view.eye_z_q16) {
            level_hit = Some(boundary.hit);
        }
        if let Some(hit) = level_hit.filter(|_| caster.count == 0) {
            break hit;
        }
    };
}

impl Caster<'_> {
    /// Takes each opening across a boundary. The solids beyond it get some of its rows as faces, and
    /// the gaps between them get the rest as new openings.
    #[inline]
    fn cross(&mut self, boundary: &Boundary) {
        let Boundary { ref hit, list, is_on_cell, is_pane } = *boundary;
        let beyond = Region { list, is_at_eye: self.region.is_at_eye && !is_on_cell };
        // A pane's face comes from the list that holds its box, but it closes no opening.
        let faces = if is_pane { Region { list: list + LIST_SOLIDS, ..beyond } } else { beyond };
        let spans_before = self.found.panes.len();
        let mut slice = None;
        let mut has_changed = false;

        for waiting in (0..self.count).rev() {
            let (opening, air) = self.pop_up_to(hit.depth_q16);
            let [top, mut bottom] = opening.rows.to_array();
            if is_pane && top < bottom {
                self.push(opening, waiting);
            }
            let mut slot = 0;
            while top < bottom {
                let next = self.air(faces, slot);
                let face_top = self.edge_within(&air, next.floor_q16, hit.depth_q16, top, bottom);
                if face_top < bottom && hit.face != MISS {
                    let slice = *slice.get_or_insert_with(|| {
                        FaceSlice::new(self.plan, self.ray, hit, is_on_cell, is_pane)
                    });
                    let solid = &self.plan.grid.solids[faces.list + slot];
                    self.add_face(boundary, &slice, solid, &air, UVec2::new(face_top, bottom));
                }
                bottom = self.edge_within(&air, next.ceiling_q16, hit.depth_q16, top, face_top);
                if bottom < face_top && !is_pane {
                    self.push(Opening { rows: UVec2::new(bottom, face_top), slot }, waiting);
                    let shared_planes = next.shared_planes(&air);
                    for (last, is_shared) in self.last_flats.iter_mut().zip(shared_planes) {
                        if !is_shared {
                            *last = NO_RUN;
                            has_changed = true;
                        }
                    }
                }
                slot = next.above;
            }
        }

        self.region = beyond;
        self.panes += usize::from(self.found.panes.len() > spans_before);
        if has_changed && hit.face != MISS {
            let corner_q16: IVec2 = hit.cell << 16;
            let entry_q16 = hit.point_q16.clamp(corner_q16, corner_q16 + 0xffff);
            self.near_q16 = (entry_q16 - self.ray.origin_q16).abs().as_uvec2();
        }
    }

    /// Closes the openings where the ray leaves the map or its range, with the sky and the void.
    fn leave(&mut self, miss: &Hit) {
        let view = &self.plan.view;
        for _ in 0..self.count {
            let (Opening { rows, .. }, _) = self.pop_up_to(miss.depth_q16);
            let void_top = sky_end(self.plan, self.column, rows);
            self.add_flat(rows.with_y(void_top), self.lid_q16(), OPEN_SKY);
            if void_top < rows.y && self.has_room() {
                let span = void_span(view, rows.with_x(void_top), miss.steps);
                self.found.walls.push(Wall::new(span, miss));
            }
        }
    }

    /// Takes the lowest opening from the queue. Its rows that meet the floor or the ceiling before
    /// a depth become runs. Returns what is left of it, and its gap.
    #[inline]
    fn pop_up_to(&mut self, depth_q16: u32) -> (Opening, Air) {
        let Opening { mut rows, slot } = self.openings[self.first % OPENINGS];
        self.first += 1;
        self.count -= 1;
        let air = self.air(self.region, slot);
        let eye_z_q16 = self.plan.view.eye_z_q16;
        if (-ENDLESS_Q16 + 1..=eye_z_q16).contains(&air.floor_q16) {
            let edge = edge_row(self.plan, self.column, air.floor_q16, depth_q16);
            let edge = edge.max(rows.x).min(rows.y);
            self.add_flat(rows.with_x(edge), air.floor_q16, air.flat_slots[0]);
            rows.y = edge;
        }
        if (eye_z_q16 + 1..ENDLESS_Q16).contains(&air.ceiling_q16) {
            let edge = edge_row(self.plan, self.column, air.ceiling_q16, depth_q16);
            let edge = edge.max(rows.x).min(rows.y);
            self.add_flat(rows.with_y(edge), air.ceiling_q16, air.flat_slots[1]);
            rows.x = edge;
        }
        (Opening { rows, slot }, air)
    }

    /// Queues an opening, or joins it to the last one if that is its neighbour in the same gap. The
    /// first `waiting` in the queue have not crossed the boundary yet.
    #[inline]
    fn push(&mut self, opening: Opening, waiting: usize) {
        let end = self.first + self.count;
        let last = &mut self.openings[end.wrapping_sub(1) % OPENINGS];
        if self.count > waiting && last.slot == opening.slot && last.rows.x == opening.rows.y {
            last.rows.x = opening.rows.x;
        } else if self.count < OPENINGS {
            self.openings[end % OPENINGS] = opening;
            self.count += 1;
            self.found.most_openings = self.found.most_openings.max(self.count);
        }
    }

    /// A ray that rises past the level's top can meet nothing more, so that height acts as a
    /// ceiling of sky, and closes the openings that look up.
    #[inline]
    fn lid_q16(&self) -> i32 {
        let top_q16 = self.plan.grid.top_q16;
        if self.plan.view.eye_z_q16 < top_q16 { top_q16 } else { ENDLESS_Q16 }
    }

    /// The gap over one of a region's solids.
    #[inline]
    fn air(&self, region: Region, slot: usize) -> Air {
        let Plan { ref view, grid, .. } = *self.plan;
        let solids = &grid.solids[region.list..];
        let is_left_out = |solid: &Solid| {
            region.is_at_eye && solid.holds(view.eye_z_q16) && solid.side & IS_BOX == 0
        };
        let above = slot + 1 + usize::from(is_left_out(&solids[slot + 1]));
        let first_slot = region.list % BLOCK_SOLIDS;
        // A flat level's ceiling is one run, in which the painters tell the sky apart by cell.
        let is_sky = solids[above].is_end() && grid.has_heights;
        Air {
            floor_q16: if is_left_out(&solids[slot]) { -ENDLESS_Q16 } else { solids[slot].top_q16 },
            ceiling_q16: solids[above].bottom_q16.min(self.lid_q16()),
            flat_slots: [
                (first_slot + slot) as u32,
                if is_sky { OPEN_SKY } else { (first_slot + above) as u32 },
            ],
            above,
        }
    }

    /// The edge of a height among some rows whose rays lie in `air`. Most heights are outside that
    /// gap, and need no division.
    #[inline]
    fn edge_within(&self, air: &Air, z_q16: i32, depth_q16: u32, top: u32, bottom: u32) -> u32 {
        if z_q16 >= air.ceiling_q16 {
            top
        } else if z_q16 <= air.floor_q16 {
            bottom
        } else {
            edge_row(self.plan, self.column, z_q16, depth_q16).max(top).min(bottom)
        }
    }

    #[inline]
    fn has_room(&self) -> bool {
        self.found.walls.len() + self.found.flats.len() < RUNS
    }

    /// Adds a run of a flat, or lengthens the last one if it goes on with that.
    #[inline]
    fn add_flat(&mut self, rows: UVec2, z_q16: i32, slot: u32) {
        if rows.x >= rows.y {
            return;
        }
        let side = usize::from(z_q16 > self.plan.view.eye_z_q16);
        if let Some(last) = self.found.flats.get_mut(self.last_flats[side])
            && let last_rows = unpack(last.rows)
            && (last.z_q16, last.slot) == (z_q16, slot)
            && (last_rows.x == rows.y || last_rows.y == rows.x)
        {
            last.rows = pack(UVec2::new(rows.x.min(last_rows.x), rows.y.max(last_rows.y)));
        } else if self.has_room() {
            self.last_flats[side] = self.found.flats.len();
            self.found.flats.push(Flat { rows: pack(rows), z_q16, slot, near_q16: self.near_q16 });
        }
    }

    /// Adds the spans of a solid's face, which is seen through `air`. There is one for each time
    /// that its texture repeats, since a span has light for one cell of height.
    #[inline]
    fn add_face(
        &mut self,
        boundary: &Boundary,
        slice: &FaceSlice,
        solid: &Solid,
        air: &Air,
        rows: UVec2,
    ) {
        let Self { plan, column, .. } = *self;
        let Plan { ref view, grid, .. } = *plan;
        let hit = &boundary.hit;
        let block = grid.block_at(hit.cell);
        let front = grid.block_of(slice.front_word);
        let gap = gap_at(grid.bare_list(slice.front_q16 >> 16), air.floor_q16);
        let has_jamb = is_jamb(block, front, hit.face) && front.heights_q16.x == air.floor_q16;
        let anchor_q16 = solid.anchor_q16();
        let horizon_v_q32 = horizon_v_q32(view, anchor_q16);

        let mut y = rows.x;
        while y < rows.y {
            let v_q32 = v_in_row(plan, column, y, horizon_v_q32, slice.v_step_q32);
            let end = rows.y.min(y + 1 + (!v_q32 / slice.v_step_q32.max(1)).min(rows.y));
            // The row's height is only estimated. With its `v` it rounds to the texture's top.
            let drop_q16 = below_horizon_q3(plan, column, y)
                .wrapping_mul((slice.v_step_q32 >> 12) as i32)
                >> 7;
            let from_anchor_q16 = view.eye_z_q16 - drop_q16 + (v_q32 >> 16) as i32 - anchor_q16;
            let top_q16 = anchor_q16 + ((from_anchor_q16 + ONE_Q16 / 2) & !0xffff);

            let texture = if solid.side & IS_BOX == 0 {
                solid.side & SIDE_TEXTURE
            } else if has_jamb && top_q16 - ONE_Q16 < front.heights_q16.y {
                front.faces[hit.face as usize]
            } else {
                block.faces[hit.face as usize]
            };
            let planes = [0, ONE_Q16 / 2, ONE_Q16].map(|down_q16| gap.plane_at(top_q16 - down_q16));
            let rows = pack(UVec2::new(y, end));
            let mut span = Span { rows, v_q32, ..slice.span(plan, hit, texture, planes) };
            if !boundary.is_pane {
                if plan.features.traced {
                    span.light[0] = pack(UVec2::new(hit.face, texture));
                }
                if self.has_room() {
                    self.found.walls.push(Wall::new(span, hit));
                }
            } else if self.panes < PANES && self.found.panes.len() < PANE_SPANS {
                self.found.panes.push(span);
            }
            y = end;
        }
    }
}
