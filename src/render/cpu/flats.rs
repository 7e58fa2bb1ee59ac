//! The floor, the ceiling and the sky of a tile: the reference's `paint_flat`.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::arch::Words;
use super::colour::{Wide, both_halves};
use super::sample::{Mips, pair, spread_end};
use super::spans::Spans;
use super::tile::{Pixels, RowTable, Tile, slot};
use crate::render::plan::{Mip, Row, unpack};
use crate::render::reference::sample::{CEILING, mip_of};
use crate::world::grid::SKY;
use crate::world::lightmap::{LATTICE_SIDE, LATTICE_WORDS, PATCH_WORDS};

/// The rays of a tile along one axis.
struct Rays<S: Simd> {
    speed_high: Words<S>,
    speed_low: Words<S>,
    /// All ones where the ray goes backwards. `a - b` is `!(!a + b)`.
    flip: Words<S>,
    flipped_origin_q16: Words<S>,
}

impl<S: Simd> Rays<S> {
    #[inline(always)]
    fn new(tile: &Tile<S>, axis: usize) -> Self {
        let direction_q28: S::i32s = tile.load(&tile.group.direction[axis]).bitcast();
        let (speed_q28, flip): (Words<S>, Words<S>) =
            (direction_q28.abs().bitcast(), (direction_q28 >> 31).bitcast());
        let flipped_origin_q16 = flip ^ tile.plan.view.origin_q16[axis] as u32;
        Self {
            speed_high: speed_q28 >> 14,
            speed_low: speed_q28 & 0x3fff,
            flip,
            flipped_origin_q16,
        }
    }

    #[inline(always)]
    fn reach(&self, depth_q16: u32) -> Words<S> {
        let (high, low) = (depth_q16 >> 14, depth_q16 & 0x3fff);
        self.speed_high * high + ((self.speed_high * low + self.speed_low * high) >> 14)
    }

    #[inline(always)]
    fn point_at(&self, depth_q16: u32) -> Words<S> {
        (self.flipped_origin_q16 + self.reach(depth_q16)) ^ self.flip
    }

    #[inline(always)]
    fn step(&self, depth_q16: u32) -> Words<S> {
        (self.reach(depth_q16) ^ self.flip) - self.flip
    }
}

/// The same rays where only the place within a cell matters, so that both axes fit one word.
struct PairedRays<S: Simd> {
    /// For each axis, the high part of the speed and then the low.
    speeds: [S::i16s; 2],
    speeds_high: S::u16s,
    flip: Words<S>,
    flipped_origin_q16: S::u16s,
}

impl<S: Simd> PairedRays<S> {
    /// `None` if a speed is too great for a signed half, as beyond 120 degrees of view.
    #[inline(always)]
    fn new([x, y]: &[Rays<S>; 2]) -> Option<Self> {
        let paired = Self {
            speeds: [
                pair::<S>(x.speed_high, x.speed_low).bitcast(),
                pair::<S>(y.speed_high, y.speed_low).bitcast(),
            ],
            speeds_high: pair::<S>(x.speed_high, y.speed_high).bitcast(),
            flip: pair::<S>(x.flip, y.flip),
            flipped_origin_q16: pair::<S>(x.flipped_origin_q16, y.flipped_origin_q16).bitcast(),
        };
        (x.speed_high | y.speed_high).simd_lt(0x8000).all_true().then_some(paired)
    }

    /// The first ray, or the last, in all lanes.
    #[inline(always)]
    fn end(&self, is_last: bool) -> Self {
        Self {
            speeds: [
                spread_end::<S>(self.speeds[0].bitcast(), is_last).bitcast(),
                spread_end::<S>(self.speeds[1].bitcast(), is_last).bitcast(),
            ],
            speeds_high: spread_end::<S>(self.speeds_high.bitcast(), is_last).bitcast(),
            flip: spread_end::<S>(self.flip, is_last),
            flipped_origin_q16: spread_end::<S>(self.flipped_origin_q16.bitcast(), is_last)
                .bitcast(),
        }
    }

    /// The fractions of [`Rays::point_at`], in half the instructions.
    #[inline(always)]
    fn uv_at(&self, depth_low_high: Words<S>, depth_high_twice: Words<S>) -> Words<S> {
        let depth_parts: S::i16s = depth_low_high.bitcast();
        let across: Words<S> = self.speeds[0].pairwise_dot_product(depth_parts).bitcast();
        let down: Words<S> = self.speeds[1].pairwise_dot_product(depth_parts).bitcast();
        let middle: S::u16s = ((across >> 14) & 0xffff | (down << 2) & 0xffff_0000).bitcast();
        let high = self.speeds_high * depth_high_twice.bitcast::<S::u16s>();
        (self.flipped_origin_q16 + high + middle).bitcast::<Words<S>>() ^ self.flip
    }
}

/// Paints rows of the floor or of the ceiling. Lanes that show a wall get nonsense.
#[inline(always)]
pub fn paint<S: Simd>(tile: &Tile<S>, side: u32, rows: Range<u32>, pixels: &mut Pixels<S>) {
    let plan = tile.plan;
    let rays = [Rays::new(tile, 0), Rays::new(tile, 1)];
    let texels: &[u32] = plan.texels;

    let (first, last) = (tile.row(rows.start), tile.row(rows.end - 1));
    let is_one_mip = first.mip_class == last.mip_class && first.spread_q16 | last.spread_q16 == 0;
    if !plan.features.flats
        && !plan.features.lights
        && is_one_mip
        && let Some(rays) = PairedRays::new(&rays)
    {
        let mip = mip_of(plan, plan.view.common_flats[side as usize], first.mip_class);
        let RowTable { depth_low_high: low_high, depth_high_twice: high, .. } = tile.table;
        let (left, right) = (rays.end(false), rays.end(true));
        return Mips::splat(tile.simd, mip).fetch_rows(
            tile,
            rows,
            #[inline(always)]
            |y| rays.uv_at(tile.splat(low_high[slot(y)]), tile.splat(high[slot(y)])),
            #[inline(always)]
            |first| {
                let low_high =
                    Words::<S>::from_slice(tile.simd, &low_high[first..][..Words::<S>::LEN]);
                let high = Words::<S>::from_slice(tile.simd, &high[first..][..Words::<S>::LEN]);
                [left.uv_at(low_high, high), right.uv_at(low_high, high)]
            },
            #[inline(always)]
            |y, texels| pixels[slot(y)] = tile.fog(y).over(Wide::new(texels)),
        );
    }

    let wall_depth_q16 = tile.load(&tile.group.wall.depth_q16);
    let sky = if plan.features.flats && side == CEILING {
        Some(Spans::load(tile, &tile.group.sky))
    } else {
        None
    };
    let mut squares = Squares::new(tile);
    for y in rows {
        tile.prefetch(y);
        let row = tile.row(y);
        let point_q16 = [rays[0].point_at(row.depth_q16), rays[1].point_at(row.depth_q16)];
        let before_wall = wall_depth_q16.simd_gt(row.depth_q16);
        squares.look_up(tile, point_q16, before_wall, side, row.mip_class);
        let is_flat = before_wall & !squares.is_sky;

        let mut colours = tile.splat(0);
        if is_flat.any_true() {
            let texels =
                sample(texels, &squares.mips, &rays, row, pair::<S>(point_q16[0], point_q16[1]));
            let lit = if plan.features.lights {
                Wide::lit(texels, squares.light_at(point_q16))
            } else {
                Wide::new(texels)
            };
            colours = tile.fog(y).over(lit);
        }
        if let Some(sky) = &sky
            && is_flat.any_false()
        {
            // Above its picture the sky repeats the top row.
            let v_q32 = sky.tops.simd_gt(y).select(tile.splat(0), sky.v_q32(y));
            colours = is_flat.select(colours, sky.unlit_colours(tile, v_q32));
        }
        pixels[slot(y)] = colours;
    }
}

#[inline(always)]
fn sample<S: Simd>(
    texels: &[u32],
    mips: &Mips<S>,
    rays: &[Rays<S>; 2],
    row: &Row,
    uv_q16: Words<S>,
) -> Words<S> {
    if row.spread_q16 == 0 {
        return mips.fetch(texels, mips.locate(uv_q16));
    }
    mips.taps(texels, uv_q16, pair::<S>(rays[0].step(row.spread_q16), rays[1].step(row.spread_q16)))
}

/// What each lane's square of the light lattice holds. Most rows of a tile lie in one square, the
/// same as the row before, so this is looked up a square at a time and only when it changes.
struct Squares<S: Simd> {
    keys: Words<S>,
    mip_class: u32,
    mips: Mips<S>,
    is_sky: S::mask32s,
    /// North-west, north-east, south-west and south-east.
    corners: [Words<S>; 4],
}

impl<S: Simd> Squares<S> {
    #[inline(always)]
    fn new(tile: &Tile<S>) -> Self {
        Self {
            keys: tile.splat(0),
            mip_class: u32::MAX,
            mips: Mips::splat(tile.simd, Mip::default()),
            is_sky: S::mask32s::splat(tile.simd, false),
            corners: [tile.splat(0); 4],
        }
    }

    #[inline(always)]
    fn look_up(
        &mut self,
        tile: &Tile<S>,
        [x_q16, y_q16]: [Words<S>; 2],
        lanes: S::mask32s,
        side: u32,
        mip_class: u32,
    ) {
        let plan = tile.plan;
        if std::mem::replace(&mut self.mip_class, mip_class) != mip_class {
            self.keys = tile.splat(u32::MAX);
        }
        let keys = pair::<S>(x_q16 >> 14, y_q16 >> 14);
        let mut stale = (lanes & keys.simd_ne(self.keys)).to_bitmask();
        if stale == 0 {
            return;
        }
        let (mut base, mut size) = (self.mips.base, self.mips.size);
        while stale != 0 {
            let key = keys[stale.trailing_zeros() as usize % Words::<S>::LEN];
            let inside = keys.simd_eq(key);
            stale &= !inside.to_bitmask();
            self.keys = inside.select(keys, self.keys);

            let square = unpack(key);
            let word = plan.grid.cell_word((square >> 2u32).as_ivec2());
            let texture = plan.grid.blocks[(word & 0xffff) as usize].flats[side as usize];
            self.is_sky = if texture == SKY { self.is_sky | inside } else { self.is_sky & !inside };
            if texture != SKY {
                let mip = mip_of(plan, texture, mip_class);
                (base, size) = (
                    inside.select(tile.splat(mip.base), base),
                    inside.select(tile.splat(mip.size), size),
                );
                let north = (word >> 16) * PATCH_WORDS
                    + side * LATTICE_WORDS
                    + square.y % 4 * LATTICE_SIDE
                    + square.x % 4;
                let samples = &plan.lightmap[north as usize..][..LATTICE_SIDE as usize + 2];
                for (corner, offset) in
                    self.corners.iter_mut().zip([0, 1, LATTICE_SIDE, LATTICE_SIDE + 1])
                {
                    *corner = inside.select(tile.splat(samples[offset as usize]), *corner);
                }
            }
        }
        self.mips = Mips::new(base, size);
    }

    #[inline(always)]
    fn light_at(&self, [x_q16, y_q16]: [Words<S>; 2]) -> Wide<S> {
        let (across_q8, down_q8) =
            (both_halves::<S>((x_q16 >> 6) & 255), both_halves::<S>((y_q16 >> 6) & 255));
        let [north_west, north_east, south_west, south_east] = self.corners;
        let north = Wide::new(north_west).lerp(Wide::new(north_east), across_q8);
        north.lerp(Wide::new(south_west).lerp(Wide::new(south_east), across_q8), down_q8)
    }
}
