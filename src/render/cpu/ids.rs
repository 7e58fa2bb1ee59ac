//! Finding the id and the depth of each pixel of a band, in vectors.

use fearless_simd::prelude::*;

use super::arch::U32s;
use super::dda::cell_words;
use super::layers::visit_layers;
use super::lookup::flat_textures;
use super::packet::RayPacket;
use super::pieces::{FlatLanes, PACKET_WIDTH};
use super::rows::RowTables;
use super::strip::{LaneRows, Pixels, SimdStrip, row_index};
use crate::render::common::ids::{CELL_BITS, KIND_SHIFT, NO_DEPTH, NO_ID, flat_kind};
use crate::render::common::runs::OPEN_SKY;
use crate::render::common::strip::STRIP_ROWS;
use crate::render::{Plan, Planes};
use crate::world::solids::SKY;

/// The ids and the depths of a strip.
struct Surfaces<S: Simd> {
    ids: Pixels<S>,
    depths_q16: Pixels<S>,
}

impl<S: Simd> Surfaces<S> {
    #[inline(always)]
    fn set(&mut self, y: u32, lanes: S::mask32s, ids: U32s<S>, depths_q16: U32s<S>) {
        let row = row_index(y);
        self.ids[row] = lanes.select(ids, self.ids[row]);
        self.depths_q16[row] = lanes.select(depths_q16, self.depths_q16[row]);
    }
}

/// Fills a picture's planes of depths and ids, in the band that `tables` are for. Each pixel takes
/// those of its first sample.
#[inline(always)]
pub fn identify<S: Simd>(
    simd: S,
    plan: &Plan,
    packets: &[RayPacket],
    tables: &mut RowTables,
    picture: &mut Planes,
) {
    let lanes = U32s::<S>::LEN;
    let size = plan.size.0;
    let rows = tables.top..size.y.min(tables.top + STRIP_ROWS);
    for x in (0..size.x).step_by(lanes) {
        let packet = &packets[(x as usize / PACKET_WIDTH) << plan.features.sample_shift()];
        let rows = rows.clone();
        let strip =
            SimdStrip { simd, plan, packet, x, sample: 0, rows, upcoming: Default::default() };
        let surfaces = identify_strip(&strip, tables);
        let count = lanes.min((size.x - x) as usize);
        for y in strip.rows {
            let ids = surfaces.ids[row_index(y)].as_slice();
            let depths_q16 = surfaces.depths_q16[row_index(y)].as_slice();
            let first = (y * size.x + x) as usize;
            // A whole register has a length that the compiler knows, and so is stored at once.
            if count == lanes {
                picture.store_surfaces(first, ids, depths_q16);
            } else {
                picture.store_surfaces(first, &ids[..count], &depths_q16[..count]);
            }
        }
    }
}

#[inline(always)]
fn identify_strip<S: Simd>(strip: &SimdStrip<S>, tables: &mut RowTables) -> Surfaces<S> {
    let mut surfaces =
        Surfaces { ids: [strip.splat(NO_ID); _], depths_q16: [strip.splat(NO_DEPTH); _] };
    let mut sky_bits = strip.splat(0);
    for (piece, rows) in strip.packet.flats.within(strip.rows.clone()) {
        if piece.plane.slot != OPEN_SKY {
            sky_bits |= identify_flat(strip, piece, tables, rows, &mut surfaces);
        }
    }
    for (piece, rows) in strip.packet.walls.within(strip.rows.clone()) {
        let lane_rows = LaneRows::load(strip, &piece.rows);
        for y in rows {
            surfaces.set(
                y,
                lane_rows.covers(y),
                strip.load(&piece.id),
                strip.load(&piece.depth_q16),
            );
        }
    }
    if strip.plan.features.layers {
        let mut claimed_bits = strip.splat(0);
        visit_layers(
            strip,
            sky_bits,
            #[inline(always)]
            |spans, row_bits| {
                let own_bits = spans.claimed_bits(strip, row_bits & !claimed_bits);
                for y in strip.rows_in(own_bits) {
                    let lanes = (own_bits & 1 << row_index(y)).simd_ne(0);
                    surfaces.set(y, lanes, spans.id, spans.depth_q16);
                }
                claimed_bits |= own_bits;
                claimed_bits.simd_eq(u32::MAX).all_true()
            },
        );
    }
    surfaces
}

/// Returns, as bits, each lane's rows in which a flat level's ceiling shows the sky.
#[inline(always)]
fn identify_flat<S: Simd>(
    strip: &SimdStrip<S>,
    piece: &FlatLanes,
    tables: &mut RowTables,
    rows: std::ops::Range<u32>,
    surfaces: &mut Surfaces<S>,
) -> U32s<S> {
    let plan = strip.plan;
    let table = tables.of_plane(plan, piece.plane.eye_distance_q16(&plan.view));
    let [rays_x, rays_y] = strip.rays();
    let lane_rows = LaneRows::load(strip, &piece.rows);
    let is_ceiling = piece.plane.is_ceiling(&plan.view);
    let mut sky_bits = strip.splat(0);
    for y in rows {
        let depth_q16 = table.row(y).depth_q16;
        let cell = [
            rays_x.point_at(depth_q16, strip.load(&piece.near_q16[0])) >> 16,
            rays_y.point_at(depth_q16, strip.load(&piece.near_q16[1])) >> 16,
        ];
        let mut lanes = lane_rows.covers(y);
        if is_ceiling && plan.features.flats {
            let textures = flat_textures::<S>(plan, &piece.plane, cell_words::<S>(plan.grid, cell));
            let is_sky = lanes & textures.simd_eq(SKY);
            sky_bits = is_sky.select(sky_bits | 1 << row_index(y), sky_bits);
            lanes &= !is_sky;
        }
        let ids = cell[1] << CELL_BITS | cell[0] | flat_kind(is_ceiling) << KIND_SHIFT;
        surfaces.set(y, lanes, ids, strip.splat(depth_q16));
    }
    if plan.grid.has_heights { strip.splat(0) } else { sky_bits }
}
