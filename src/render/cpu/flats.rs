//! Floor casting in vectors: the floor, the ceiling and the sky of a strip. DOOM calls floors and
//! ceilings flats. Lanes that show a wall are painted with nonsense, which the wall then covers.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::IVec2;

use super::arch::U32s;
use super::colour::{Colour16, Gradient, both_halves};
use super::rays::{AxisRays, PairedRays};
use super::sample::{Mips, pair};
use super::spans::Spans;
use super::strip::{Pixels, RowTable, SimdStrip, row_index};
use crate::render::common::light::{CEILING, SQUARE_SHIFT, luxels_around};
use crate::render::common::sample::mip_of;
use crate::render::plan::{Mip, unpack};
use crate::world::grid::SKY;

/// Paints some rows of a strip. `side` is `FLOOR` or `CEILING`.
#[inline(always)]
pub fn paint<S: Simd>(strip: &SimdStrip<S>, side: u32, rows: Range<u32>, pixels: &mut Pixels<S>) {
    let plan = strip.plan;
    let rays = [AxisRays::new(strip, 0), AxisRays::new(strip, 1)];
    let first = strip.row(rows.start);
    let last = strip.row(rows.end - 1);
    // The level of detail and the footprint only grow towards the horizon, so if both ends take one
    // tap of one mip, the rows between them do too.
    let is_one_tap = first.lod == last.lod && first.tap_step_q16 | last.tap_step_q16 == 0;
    if !plan.features.flats
        && !plan.features.lights
        && is_one_tap
        && let Some(rays) = PairedRays::new(&rays)
    {
        let mip = mip_of(plan, plan.view.common_flats[side as usize], first.lod);
        paint_one_mip(strip, &rays, mip, rows, pixels);
    } else {
        paint_by_square(strip, &rays, side, rows, pixels);
    }
}

/// The quick way, for an unlit floor or ceiling of one texture.
#[inline(always)]
fn paint_one_mip<S: Simd>(
    strip: &SimdStrip<S>,
    rays: &PairedRays<S>,
    mip: Mip,
    rows: Range<u32>,
    pixels: &mut Pixels<S>,
) {
    let RowTable { depth_low_high: low_high, depth_high_twice: high, .. } = strip.table;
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
        |y| rays.uv_at(strip.splat(low_high[row_index(y)]), strip.splat(high[row_index(y)])),
        #[inline(always)]
        |y, texels| pixels[row_index(y)] = strip.fog(y).over_packed(texels),
    );
}

/// The general way, in which texture and light depend on where each lane is.
#[inline(always)]
fn paint_by_square<S: Simd>(
    strip: &SimdStrip<S>,
    [rays_x, rays_y]: &[AxisRays<S>; 2],
    side: u32,
    rows: Range<u32>,
    pixels: &mut Pixels<S>,
) {
    let plan = strip.plan;
    let texels: &[u32] = plan.texels;
    let wall_depth_q16 = strip.load(&strip.packet.wall.depth_q16);
    let sky = if plan.features.flats && side == CEILING {
        Some(Spans::load(strip, &strip.packet.sky))
    } else {
        None
    };
    let mut squares = SquareCache::new(strip);
    for y in rows {
        strip.prefetch(y);
        let row = strip.row(y);
        let point_q16 = [rays_x.point_at(row.depth_q16), rays_y.point_at(row.depth_q16)];
        // A point beyond the wall may be outside the map, so it is not looked up.
        let before_wall = wall_depth_q16.simd_gt(row.depth_q16);
        squares.update(strip, point_q16, before_wall, side, row.lod);
        let is_flat = before_wall & !squares.is_sky;

        let mut colours = strip.splat(0);
        if is_flat.any_true() {
            let uv_q16 = pair::<S>(point_q16[0], point_q16[1]);
            let sampled = match row.tap_step_q16 {
                0 => squares.mips.fetch(texels, squares.mips.locate(uv_q16)),
                step_q16 => {
                    let step_q16 =
                        pair::<S>(rays_x.offset_at(step_q16), rays_y.offset_at(step_q16));
                    squares.mips.four_taps(texels, uv_q16, step_q16)
                }
            };
            let lit = if plan.features.lights {
                Colour16::lit(sampled, squares.light_at(point_q16))
            } else {
                Colour16::new(sampled)
            };
            colours = strip.fog(y).over(lit);
        }
        if let Some(sky) = &sky
            && is_flat.any_false()
        {
            // Above its picture, the sky repeats the top row.
            let v_q32 = sky.tops.simd_gt(y).select(strip.splat(0), sky.v_q32(y));
            colours = is_flat.select(colours, sky.unlit_colours(strip, v_q32));
        }
        pixels[row_index(y)] = colours;
    }
}

/// The mip and the four luxels of the square that each lane is in. A square is the quarter by a
/// quarter of a cell between four luxels.
///
/// Gathering these for each row would take a chain of eight gathers. But a register's lanes lie in
/// one or two squares, and mostly in the same ones as in the row before. So a square is looked up in
/// scalar code, once for all its lanes, and only when a lane enters it.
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
        side: u32,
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
        let Mips { mut base, mut size, .. } = self.mips;
        // Each trip takes the first lane that missed, and serves all lanes that are in its square.
        while missed != 0 {
            let key = keys[missed.trailing_zeros() as usize % U32s::<S>::LEN];
            let inside = keys.simd_eq(key);
            missed &= !inside.to_bitmask();
            self.keys = inside.select(keys, self.keys);

            let corner_q16: IVec2 = unpack(key).as_ivec2() << SQUARE_SHIFT;
            let word = plan.grid.cell_word(corner_q16 >> 16);
            let texture = plan.grid.block_of(word).flats[side as usize];
            if texture == SKY {
                self.is_sky |= inside;
                continue;
            }
            self.is_sky &= !inside;
            let mip = mip_of(plan, texture, lod);
            base = inside.select(strip.splat(mip.base), base);
            size = inside.select(strip.splat(mip.size), size);
            let luxels = luxels_around(plan.lightmap, word, corner_q16, side);
            for (cached, luxel) in self.luxels.iter_mut().zip(luxels) {
                *cached = inside.select(strip.splat(luxel), *cached);
            }
        }
        self.mips = Mips::new(base, size);
        let [north_west, north_east, south_west, south_east] = self.luxels;
        self.sides = [Gradient::new(north_west, north_east), Gradient::new(south_west, south_east)];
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
