//! Painting the spans of neighbouring columns together: `common::span` and `common::sky`, in
//! vectors. The spans of a wall or the sky are painted over what is there, and a layer's are blended
//! under what is there.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::arch::U32s;
use super::colour::{Colour16, Gradient, Premultiplied, both_halves, under};
use super::pieces::SpanLanes;
use super::sample::{End, Mips, broadcast, pair, window_corner};
use super::strip::{LaneRows, Pixels, SimdStrip, row_index};
use crate::render::common::colour::{OPAQUE, RGB};
use crate::render::common::ids::{ID_OPACITY_Q7, NO_ID};
use crate::render::plan::{Billboard, unpack};

/// A span in each lane.
pub struct Spans<S: Simd> {
    rows: LaneRows<S>,
    mips: Mips<S>,
    u_q16: U32s<S>,
    /// The anisotropic tap step, or `None` if one tap is enough in every lane.
    tap_step_q16: Option<U32s<S>>,
    /// What `v` would be in row 0 of the frame, so that all lanes count from the same row.
    v_q32: U32s<S>,
    v_step_q32: U32s<S>,
    fog: Premultiplied<S>,
    /// The light from the top to the middle, and from there to the bottom.
    light: Option<[Gradient<S>; 2]>,
    pub depth_q16: U32s<S>,
    pub id: U32s<S>,
}

impl<S: Simd> Spans<S> {
    #[inline(always)]
    pub fn load(strip: &SimdStrip<S>, fields: &SpanLanes) -> Self {
        let rows = LaneRows::load(strip, &fields.rows);
        let v_step_q32 = strip.load(&fields.v_step_q32);
        let u_and_tap_step_q16 = strip.load(&fields.u_and_tap_step_q16);
        let tap_step_q16 = u_and_tap_step_q16 >> 16;
        let [top, middle, bottom] = &fields.light;
        let middle = strip.load(middle);
        let light =
            [Gradient::new(strip.load(top), middle), Gradient::new(middle, strip.load(bottom))];
        Self {
            rows,
            mips: Mips::new(strip.load(&fields.mip_base), strip.load(&fields.mip_size)),
            u_q16: u_and_tap_step_q16 & 0xffff,
            tap_step_q16: tap_step_q16.simd_ne(0).any_true().then_some(tap_step_q16),
            v_q32: strip.load(&fields.v_q32) - rows.tops * v_step_q32,
            v_step_q32,
            fog: Premultiplied::new(strip.load(&fields.fog)),
            light: strip.plan.features.lights.then_some(light),
            depth_q16: strip.load(&fields.depth_q16),
            id: strip.load(&fields.id),
        }
    }

    /// The slices of a billboard, as `billboard_span` makes them. `x_q3` is where each lane samples.
    #[inline(always)]
    pub fn of_billboard(strip: &SimdStrip<S>, billboard: &Billboard, x_q3: U32s<S>) -> Self {
        let y_q3 = strip.plan.features.sample_q3(strip.sample).y;
        let columns_q3 = unpack(billboard.columns_q3);
        let rows_q3 = unpack(billboard.rows_q3);
        let rows = (rows_q3 + 7 - y_q3) >> 3u32;
        let v_q32 = billboard
            .v_q32
            .wrapping_add(y_q3.wrapping_sub(rows_q3.x).wrapping_mul(billboard.v_step_q32));
        let [top, middle, bottom] = billboard.light;
        let middle = strip.splat(middle);
        let light =
            [Gradient::new(strip.splat(top), middle), Gradient::new(middle, strip.splat(bottom))];
        // Lanes beside the billboard are held at its edge, so that they stay within the texel window.
        let across_q3 = x_q3.clamp(columns_q3.x, columns_q3.y - 1) - columns_q3.x;
        Self {
            rows: LaneRows { tops: strip.splat(rows.x), bottoms: strip.splat(rows.y) },
            mips: Mips::splat(strip.simd, billboard.mip),
            u_q16: (across_q3 * billboard.u_step_q32 + billboard.u_q32) >> 16,
            tap_step_q16: None,
            v_q32: strip.splat(v_q32),
            v_step_q32: strip.splat(billboard.v_step_q32.wrapping_mul(8)),
            fog: Premultiplied::new(strip.splat(billboard.fog)),
            light: strip.plan.features.lights.then_some(light),
            depth_q16: strip.splat(billboard.depth_q16),
            id: strip.splat(billboard.id),
        }
    }

    #[inline(always)]
    fn v_q32(&self, y: u32) -> U32s<S> {
        self.v_q32 + self.v_step_q32 * y
    }

    /// Paints the spans as a piece of wall.
    #[inline(always)]
    pub fn paint(&self, strip: &SimdStrip<S>, rows: Range<u32>, pixels: &mut Pixels<S>) {
        let is_edge = !self.rows.cover_all(&rows);
        // The quick way needs no mask, one tap and no light.
        if self.tap_step_q16.is_none() && self.light.is_none() && !is_edge {
            let ys = U32s::<S>::from_fn(strip.simd, |lane| lane as u32) + strip.rows.start;
            let mut v_q32 = self.v_q32(rows.start) - self.v_step_q32;
            return self.mips.fetch_rows(
                strip,
                rows,
                #[inline(always)]
                |first_row| {
                    let ys = ys + first_row as u32;
                    window_corner::<S>(
                        self.end_uv_q16(End::First, ys),
                        self.end_uv_q16(End::Last, ys),
                    )
                },
                #[inline(always)]
                |_| {
                    v_q32 += self.v_step_q32;
                    self.uv_q16(v_q32)
                },
                #[inline(always)]
                |row, texels| pixels[row] = self.fog.over_packed(texels),
            );
        }
        let mut cache = TexelCache::new(strip);
        let mut v_q32 = self.v_q32(rows.start);
        for y in rows {
            strip.prefetch(y);
            let colours = self.colours(v_q32, cache.texels(strip, self, v_q32));
            let pixels = &mut pixels[row_index(y)];
            *pixels = if is_edge { self.rows.covers(y).select(colours, *pixels) } else { colours };
            v_q32 += self.v_step_q32;
        }
    }

    /// Adds the spans as a layer behind those that are blended already. `row_bits` has the rows in
    /// which each lane shows.
    #[inline(always)]
    pub fn blend(&self, strip: &SimdStrip<S>, row_bits: U32s<S>, layers: &mut Pixels<S>) {
        let mut cache = TexelCache::new(strip);
        for y in strip.rows_in(row_bits) {
            let front = &mut layers[row_index(y)];
            let open = (row_bits & 1 << row_index(y)).simd_ne(0) & front.simd_gt(RGB);
            if open.any_true() {
                let v_q32 = self.v_q32(y);
                let texels = cache.texels(strip, self, v_q32);
                let opacity_q7 = open.select((texels >> 24).min(OPAQUE), strip.splat(0));
                if opacity_q7.simd_ne(0).any_true() {
                    *front = under::<S>(*front, self.colours(v_q32, texels), opacity_q7);
                }
            }
        }
    }

    /// Those of each lane's `row_bits` in which a layer is opaque enough to give a pixel its id.
    #[inline(always)]
    pub fn claimed_bits(&self, strip: &SimdStrip<S>, row_bits: U32s<S>) -> U32s<S> {
        let row_bits = self.id.simd_ne(NO_ID).select(row_bits, strip.splat(0));
        let mut cache = TexelCache::new(strip);
        let mut opaque_bits = strip.splat(0);
        for y in strip.rows_in(row_bits) {
            let is_opaque = (cache.texels(strip, self, self.v_q32(y)) >> 24).simd_ge(ID_OPACITY_Q7);
            opaque_bits = is_opaque.select(opaque_bits | 1 << row_index(y), opaque_bits);
        }
        row_bits & opaque_bits
    }

    #[inline(always)]
    fn uv_q16(&self, v_q32: U32s<S>) -> U32s<S> {
        self.u_q16 | v_q32 & 0xffff_0000
    }

    /// The texture coordinates in the column at one end of the strip, with a lane for each of `ys`.
    #[inline(always)]
    fn end_uv_q16(&self, end: End, ys: U32s<S>) -> U32s<S> {
        let v_q32 = broadcast::<S>(self.v_q32, end) + broadcast::<S>(self.v_step_q32, end) * ys;
        broadcast::<S>(self.u_q16, end) | v_q32 & 0xffff_0000
    }

    /// Lights and fogs some texels. The light follows a quadratic Bezier curve down the span.
    #[inline(always)]
    fn colours(&self, v_q32: U32s<S>, texels: U32s<S>) -> U32s<S> {
        let Some([upper, lower]) = &self.light else {
            return self.fog.over_packed(texels);
        };
        let v_q8 = both_halves::<S>(v_q32 >> 24);
        let light = upper.at(v_q8).lerp(lower.at(v_q8), v_q8);
        self.fog.over(Colour16::lit(texels, light))
    }
}

/// The sky's span in each lane.
pub struct SkySpans<S: Simd> {
    spans: Spans<S>,
    nearest: TexelCache<S>,
    /// This is `None` if the frame is point-sampled.
    bilinear: Option<BilinearCache<S>>,
}

impl<S: Simd> SkySpans<S> {
    #[inline(always)]
    pub fn load(strip: &SimdStrip<S>) -> Self {
        let spans = Spans::load(strip, &strip.packet.sky);
        let bilinear = BilinearCache::new(strip, &spans);
        Self {
            spans,
            nearest: TexelCache::new(strip),
            bilinear: strip.plan.features.mips.then_some(bilinear),
        }
    }

    /// Paints each lane's own rows.
    #[inline(always)]
    pub fn paint(
        &mut self,
        strip: &SimdStrip<S>,
        lane_rows: LaneRows<S>,
        rows: Range<u32>,
        pixels: &mut Pixels<S>,
    ) {
        for y in rows {
            strip.prefetch(y);
            let pixels = &mut pixels[row_index(y)];
            *pixels = lane_rows.covers(y).select(self.colours(strip, y), *pixels);
        }
    }

    /// The colours in a row, which may lie above or below the sky's picture.
    #[inline(always)]
    pub fn colours(&mut self, strip: &SimdStrip<S>, y: u32) -> U32s<S> {
        let spans = &self.spans;
        let v_q32 = spans.rows.bottoms.simd_gt(y).select(spans.v_q32(y), strip.splat(u32::MAX));
        let v_q32 = spans.rows.tops.simd_gt(y).select(strip.splat(0), v_q32);
        match &mut self.bilinear {
            Some(cache) => spans.fog.over(cache.colours(strip, &spans.mips, v_q32)),
            None => spans.fog.over_packed(self.nearest.texels(strip, spans, v_q32)),
        }
    }
}

/// Bilinear filtering down the sky's spans. Their `u` never changes, so each row of texels is
/// interpolated across only once, and serves first as the lower row and then as the upper.
struct BilinearCache<S: Simd> {
    /// The columns of texels on either side of `u`, and the weight of the right one.
    left: U32s<S>,
    right: U32s<S>,
    right_q8: S::u16s,
    /// The row of `lower`, before it is clamped to the picture.
    lower_row: U32s<S>,
    upper: Colour16<S>,
    lower: Colour16<S>,
}

impl<S: Simd> BilinearCache<S> {
    #[inline(always)]
    fn new(strip: &SimdStrip<S>, spans: &Spans<S>) -> Self {
        let width = spans.mips.size & 0xffff;
        let last_q16 = spans.u_q16 * width + 0x8000;
        let last = last_q16 >> 16;
        Self {
            left: last.simd_eq(0).select(width, last) - 1,
            right: last.simd_eq(width).select(strip.splat(0), last),
            right_q8: both_halves::<S>((last_q16 >> 8) & 255),
            // No row is this one or the next, so the first call fetches both rows.
            lower_row: strip.splat(u32::MAX / 2),
            upper: Colour16::new(strip.splat(0)),
            lower: Colour16::new(strip.splat(0)),
        }
    }

    #[inline(always)]
    fn colours(&mut self, strip: &SimdStrip<S>, mips: &Mips<S>, v_q32: U32s<S>) -> Colour16<S> {
        let height = mips.size >> 16;
        let last_q16 = (v_q32 >> 16) * height + 0x8000;
        let lower_row = last_q16 >> 16;
        let advance = lower_row - self.lower_row;
        if advance.simd_ne(0).any_true() {
            self.upper = if advance.simd_le(1).all_true() {
                // A weight of none or all hands the lower row up in the lanes that have advanced.
                self.upper.lerp(self.lower, both_halves::<S>(advance << 8))
            } else {
                self.across(strip, mips, lower_row.max(1) - 1)
            };
            self.lower = self.across(strip, mips, lower_row.min(height - 1));
            self.lower_row = lower_row;
        }
        self.upper.lerp(self.lower, both_halves::<S>((last_q16 >> 8) & 255))
    }

    /// Interpolates between the left and the right texel of each lane's row.
    #[inline(always)]
    fn across(&self, strip: &SimdStrip<S>, mips: &Mips<S>, row: U32s<S>) -> Colour16<S> {
        let left = mips.fetch(strip.plan.texels, pair::<S>(self.left, row));
        let right = mips.fetch(strip.plan.texels, pair::<S>(self.right, row));
        Gradient::new(left, right).at(self.right_q8)
    }
}

/// The texels of the last row that was fetched. A texel is often many rows tall, so the next row
/// mostly shows the same. Taps differ only in `u`, so they change only when the texel does.
struct TexelCache<S: Simd> {
    at: U32s<S>,
    texels: U32s<S>,
}

impl<S: Simd> TexelCache<S> {
    #[inline(always)]
    fn new(strip: &SimdStrip<S>) -> Self {
        Self { at: strip.splat(u32::MAX), texels: strip.splat(0) }
    }

    #[inline(always)]
    fn texels(&mut self, strip: &SimdStrip<S>, spans: &Spans<S>, v_q32: U32s<S>) -> U32s<S> {
        let uv_q16 = spans.uv_q16(v_q32);
        let at = spans.mips.locate(uv_q16);
        if at.simd_ne(self.at).any_true() {
            self.at = at;
            self.texels = match spans.tap_step_q16 {
                None => spans.mips.fetch(strip.plan.texels, at),
                Some(tap_step_q16) => spans.mips.four_taps(strip.plan.texels, uv_q16, tap_step_q16),
            };
        }
        self.texels
    }
}
