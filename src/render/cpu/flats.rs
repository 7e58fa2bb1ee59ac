//! Floor casting in vectors: the floors, the ceilings and the sky of a strip. DOOM calls floors and
//! ceilings flats.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::{IVec2, UVec2};

use super::arch::U32s;
use super::colour::{Colour16, Gradient, both_halves};
use super::dda::cell_words;
use super::lookup;
use super::pieces::FlatLanes;
use super::rays::{AxisRays, PairedRays};
use super::rows::{RowTable, RowTables};
use super::sample::{Mips, pair};
use super::spans::SkySpans;
use super::strip::{LaneRows, Pixels, SimdStrip, row_index};
use crate::render::common::light::{SQUARE_SHIFT, luxels_around};
use crate::render::common::rows::Row;
use crate::render::common::runs::{Flat, OPEN_SKY, texture_and_plane};
use crate::render::common::sample::mip_of;
use crate::render::plan::{Mip, pack, unpack};
use crate::world::solids::SKY;

/// Looking up more squares than this one by one takes longer than gathering for all lanes.
const MOST_SCALAR_SQUARES: u32 = 6;

/// Paints some rows of a piece. Returns, as bits, each lane's rows in which a flat level's ceiling
/// has shown the sky.
#[inline(always)]
pub fn paint<S: Simd>(
    strip: &SimdStrip<S>,
    piece: &FlatLanes,
    tables: &mut RowTables,
    rows: Range<u32>,
    pixels: &mut Pixels<S>,
) -> U32s<S> {
    let plan = strip.plan;
    if piece.plane.slot == OPEN_SKY {
        let lane_rows = LaneRows::load(strip, &piece.rows);
        SkySpans::load(strip).paint(strip, lane_rows, rows, pixels);
        return strip.splat(0);
    }
    let table = tables.of_plane(plan, piece.plane.eye_distance_q16(&plan.view));
    let rays = strip.rays();
    if !plan.features.flats
        && !plan.features.lights
        && let Some(paired) = PairedRays::new(&rays)
    {
        let texture = plan.view.common_flats[usize::from(piece.plane.is_ceiling(&plan.view))];
        let first = table.row(rows.start);
        let last = table.row(rows.end - 1);
        let mip = mip_of(plan, texture, first.lod);
        // The level of detail and the footprint only grow towards the horizon, so if both ends take
        // one texel, or one tap at one level of detail, the rows between them do too.
        if mip.size == pack(UVec2::ONE) && mip == mip_of(plan, texture, last.lod) {
            paint_one_colour(strip, table, plan.texels[mip.base as usize], rows, pixels);
        } else if first.lod == last.lod && first.tap_step_q16 | last.tap_step_q16 == 0 {
            paint_one_mip(strip, &paired, table, mip, rows, pixels);
        } else {
            paint_one_texture(strip, (&rays, &paired), table, texture, rows, pixels);
        }
        return strip.splat(0);
    }
    let sky_bits = paint_by_square(strip, &rays, table, piece, rows, pixels);
    if plan.grid.has_heights { strip.splat(0) } else { sky_bits }
}

/// The quickest way, for a flat level's unlit floor or ceiling of one colour. It needs no mask, since
/// the walls are painted over it.
#[inline(always)]
fn paint_one_colour<S: Simd>(
    strip: &SimdStrip<S>,
    table: &RowTable,
    colour: u32,
    rows: Range<u32>,
    pixels: &mut Pixels<S>,
) {
    for row in rows.map(row_index) {
        strip.prefetch_row(row);
        pixels[row] = table.fog(strip, row).over_packed(strip.splat(colour));
    }
}

/// The same for one texture.
#[inline(always)]
fn paint_one_mip<S: Simd>(
    strip: &SimdStrip<S>,
    rays: &PairedRays<S>,
    table: &RowTable,
    mip: Mip,
    rows: Range<u32>,
    pixels: &mut Pixels<S>,
) {
    let RowTable { depth_low_high: low_high, depth_high_twice: high, .. } = table;
    let corner_ray = rays.to_window_corner(strip.plan.view.half_step_q28);
    Mips::splat(strip.simd, mip).fetch_rows(
        strip,
        rows,
        #[inline(always)]
        |first_row| {
            let lanes = U32s::<S>::LEN;
            let low_high = U32s::<S>::from_slice(strip.simd, &low_high[first_row..][..lanes]);
            let high = U32s::<S>::from_slice(strip.simd, &high[first_row..][..lanes]);
            corner_ray.uv_at(low_high, high)
        },
        #[inline(always)]
        |row| rays.uv_at(strip.splat(low_high[row]), strip.splat(high[row])),
        #[inline(always)]
        |row, texels| pixels[row] = table.fog(strip, row).over_packed(texels),
    );
}

/// The same, where the mip or the number of taps changes from row to row.
#[inline(always)]
fn paint_one_texture<S: Simd>(
    strip: &SimdStrip<S>,
    (rays, paired): (&[AxisRays<S>; 2], &PairedRays<S>),
    table: &RowTable,
    texture: u32,
    rows: Range<u32>,
    pixels: &mut Pixels<S>,
) {
    for y in rows {
        strip.prefetch(y);
        let (row, index) = (table.row(y), row_index(y));
        let mips = Mips::splat(strip.simd, mip_of(strip.plan, texture, row.lod));
        let low_high = strip.splat(table.depth_low_high[index]);
        let uv_q16 = paired.uv_at(low_high, strip.splat(table.depth_high_twice[index]));
        let sampled = sample(strip, rays, &mips, row, uv_q16);
        pixels[index] = table.fog(strip, index).over_packed(sampled);
    }
}

/// The texels of a row, from one tap or from four along each ray.
#[inline(always)]
fn sample<S: Simd>(
    strip: &SimdStrip<S>,
    [rays_x, rays_y]: &[AxisRays<S>; 2],
    mips: &Mips<S>,
    row: &Row,
    uv_q16: U32s<S>,
) -> U32s<S> {
    let texels: &[u32] = strip.plan.texels;
    if row.tap_step_q16 == 0 || mips.are_one_texel() {
        return mips.fetch(texels, mips.locate(uv_q16));
    }
    let step_q16 =
        pair::<S>(rays_x.offset_at(row.tap_step_q16), rays_y.offset_at(row.tap_step_q16));
    mips.four_taps(texels, uv_q16, step_q16)
}

/// The general way, in which texture and light depend on where each lane is.
#[inline(always)]
fn paint_by_square<S: Simd>(
    strip: &SimdStrip<S>,
    rays: &[AxisRays<S>; 2],
    table: &RowTable,
    piece: &FlatLanes,
    rows: Range<u32>,
    pixels: &mut Pixels<S>,
) -> U32s<S> {
    let plan = strip.plan;
    let [rays_x, rays_y] = rays;
    let lane_rows = LaneRows::load(strip, &piece.rows);
    let near_q16 = [strip.load(&piece.near_q16[0]), strip.load(&piece.near_q16[1])];
    let mut sky = if plan.features.flats && piece.plane.is_ceiling(&plan.view) {
        Some(SkySpans::load(strip))
    } else {
        None
    };
    let mut sky_bits = strip.splat(0);
    let mut squares = SquareCache::new(strip);
    for y in rows {
        strip.prefetch(y);
        let row = table.row(y);
        let point_q16 = [
            rays_x.point_at(row.depth_q16, near_q16[0]),
            rays_y.point_at(row.depth_q16, near_q16[1]),
        ];
        // The point of a lane that lacks this row may be outside the map, so it is not looked up.
        let lanes = lane_rows.covers(y);
        squares.update(strip, point_q16, lanes, &piece.plane, row.lod);
        let is_flat = lanes & !squares.is_sky;

        let pixels = &mut pixels[row_index(y)];
        if is_flat.any_true() {
            let uv_q16 = pair::<S>(point_q16[0], point_q16[1]);
            let sampled = sample(strip, rays, &squares.mips, row, uv_q16);
            let lit = if plan.features.lights {
                Colour16::lit(sampled, squares.light_at(point_q16))
            } else {
                Colour16::new(sampled)
            };
            *pixels = is_flat.select(table.fog(strip, row_index(y)).over(lit), *pixels);
        }
        if let Some(sky) = &mut sky
            && let is_sky = lanes & squares.is_sky
            && is_sky.any_true()
        {
            *pixels = is_sky.select(sky.colours(strip, y), *pixels);
            sky_bits = is_sky.select(sky_bits | 1 << row_index(y), sky_bits);
        }
    }
    sky_bits
}

/// The mip and the four luxels of the square that each lane is in. A square is the quarter by a
/// quarter of a cell between four luxels.
///
/// Gathering these for each row would take a chain of eight gathers. But a register's lanes lie in
/// one or two squares, and mostly in the same ones as in the row before. So a square is looked up in
/// scalar code, once for all its lanes, and only when a lane enters it. Only in a small frame or near
/// the horizon do the lanes enter so many squares at once that the gathers are quicker.
struct SquareCache<S: Simd> {
    /// The pair of each lane's square, counted from the map's corner.
    keys: U32s<S>,
    lod: u32,
    mips: Mips<S>,
    is_sky: S::mask32s,
    /// The north-west, north-east, south-west and south-east corners.
    luxels: [U32s<S>; 4],
    /// The same luxels, as the light along the north side and along the south side.
    sides: [Gradient<S>; 2],
}

impl<S: Simd> SquareCache<S> {
    #[inline(always)]
    fn new(strip: &SimdStrip<S>) -> Self {
        Self {
            keys: strip.splat(0),
            // No row has this level of detail, so the first one misses in every lane.
            lod: u32::MAX,
            mips: Mips::splat(strip.simd, Mip::default()),
            is_sky: S::mask32s::splat(strip.simd, false),
            luxels: [strip.splat(0); 4],
            sides: [Gradient::new(strip.splat(0), strip.splat(0)); 2],
        }
    }

    /// Brings some lanes up to date for their points in a new row.
    #[inline(always)]
    fn update(
        &mut self,
        strip: &SimdStrip<S>,
        [x_q16, y_q16]: [U32s<S>; 2],
        lanes: S::mask32s,
        flat: &Flat,
        lod: u32,
    ) {
        let plan = strip.plan;
        if self.lod != lod {
            self.lod = lod;
            self.keys = strip.splat(u32::MAX);
        }
        let keys = pair::<S>(x_q16 >> SQUARE_SHIFT, y_q16 >> SQUARE_SHIFT);
        let mut missed = (lanes & keys.simd_ne(self.keys)).to_bitmask();
        if missed == 0 {
            return;
        }
        let entered = missed & keys.simd_ne(keys.rotate_elements_right::<1>()).to_bitmask();
        if entered.count_ones() > MOST_SCALAR_SQUARES {
            self.gather(strip, [x_q16, y_q16], flat);
            self.keys = lanes.select(keys, strip.splat(u32::MAX));
            missed = 0;
        }
        let Mips { mut base, mut size, .. } = self.mips;
        // Each trip takes the first lane that missed, and serves all lanes that are in its square.
        while missed != 0 {
            let key = keys[missed.trailing_zeros() as usize % U32s::<S>::LEN];
            let inside = keys.simd_eq(key);
            missed &= !inside.to_bitmask();
            self.keys = inside.select(keys, self.keys);

            let corner_q16: IVec2 = unpack(key).as_ivec2() << SQUARE_SHIFT;
            let solid = plan.grid.solid_of(plan.grid.cell_word(corner_q16 >> 16), flat.slot);
            let (texture, plane) = texture_and_plane(solid, flat.is_ceiling(&plan.view));
            if texture == SKY {
                self.is_sky |= inside;
                continue;
            }
            self.is_sky &= !inside;
            let mip = mip_of(plan, texture, lod);
            base = inside.select(strip.splat(mip.base), base);
            size = inside.select(strip.splat(mip.size), size);
            let luxels = luxels_around(plan.grid, plan.lightmap, corner_q16, plane);
            for (cached, luxel) in self.luxels.iter_mut().zip(luxels) {
                *cached = inside.select(strip.splat(luxel), *cached);
            }
        }
        self.mips = Mips::new(base, size);
        let [north_west, north_east, south_west, south_east] = self.luxels;
        self.sides = [Gradient::new(north_west, north_east), Gradient::new(south_west, south_east)];
    }

    /// Looks up the square of every lane.
    #[inline(always)]
    fn gather(&mut self, strip: &SimdStrip<S>, point_q16: [U32s<S>; 2], flat: &Flat) {
        let plan = strip.plan;
        let words = cell_words::<S>(plan.grid, [point_q16[0] >> 16, point_q16[1] >> 16]);
        let textures = lookup::flat_textures::<S>(plan, flat, words);
        self.is_sky = textures.simd_eq(SKY);
        (self.mips.base, self.mips.size) =
            lookup::mips_of::<S>(plan, textures, strip.splat(self.lod));
        if plan.features.lights {
            let planes = lookup::flat_planes::<S>(plan, flat, words);
            self.luxels = lookup::luxels_around::<S>(plan, words, point_q16, planes);
        }
    }

    /// Interpolates bilinearly between each lane's luxels.
    #[inline(always)]
    fn light_at(&self, [x_q16, y_q16]: [U32s<S>; 2]) -> Colour16<S> {
        let east_q8 = both_halves::<S>((x_q16 >> (SQUARE_SHIFT - 8)) & 255);
        let south_q8 = both_halves::<S>((y_q16 >> (SQUARE_SHIFT - 8)) & 255);
        let [north, south] = &self.sides;
        north.at(east_q8).lerp(south.at(east_q8), south_q8)
    }
}
