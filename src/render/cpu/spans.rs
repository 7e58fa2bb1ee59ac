//! Painting the spans of neighbouring columns together.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::arch::Words;
use super::colour::{Veils, Wide, both_halves, thicken};
use super::columns::SpanFields;
use super::sample::{Mips, spread_end};
use super::tile::{Pixels, Tile, slot};
use crate::render::plan::{Billboard, unpack};
use crate::render::reference::colour::{OPAQUE, RGB};

pub struct Spans<S: Simd> {
    pub tops: Words<S>,
    bottoms: Words<S>,
    mips: Mips<S>,
    u_q16: Words<S>,
    /// `None` where one tap is enough in every lane.
    spread_q16: Option<Words<S>>,
    /// What `v` would be in row 0.
    v_q32: Words<S>,
    v_step_q32: Words<S>,
    fog: Veils<S>,
    light: Option<[Wide<S>; 3]>,
}

impl<S: Simd> Spans<S> {
    #[inline(always)]
    pub fn load(tile: &Tile<S>, fields: &SpanFields) -> Self {
        let (rows, u_and_spread_q16) =
            (tile.load(&fields.rows), tile.load(&fields.u_and_spread_q16));
        let (tops, v_step_q32) = (rows & 0xffff, tile.load(&fields.v_step_q32));
        let spread_q16 = u_and_spread_q16 >> 16;
        let [top, middle, bottom] = &fields.light;
        let light =
            [Wide::new(tile.load(top)), Wide::new(tile.load(middle)), Wide::new(tile.load(bottom))];
        Self {
            tops,
            bottoms: rows >> 16,
            mips: Mips::new(tile.load(&fields.base), tile.load(&fields.size)),
            u_q16: u_and_spread_q16 & 0xffff,
            spread_q16: spread_q16.simd_ne(0).any_true().then_some(spread_q16),
            v_q32: tile.load(&fields.v_q32) - tops * v_step_q32,
            v_step_q32,
            fog: Veils::new(tile.load(&fields.fog)),
            light: tile.plan.features.lights.then_some(light),
        }
    }

    /// The reference's `billboard_span`. `x_q3` is where each lane samples.
    #[inline(always)]
    pub fn of_billboard(tile: &Tile<S>, billboard: &Billboard, x_q3: Words<S>) -> Self {
        let y_q3 = tile.plan.features.sample_q3(tile.sample).y;
        let (columns_q3, rows_q3) = (unpack(billboard.columns_q3), unpack(billboard.rows_q3));
        let rows = (rows_q3 + 7 - y_q3) >> 3u32;
        let v_q32 = billboard
            .v_q32
            .wrapping_add(y_q3.wrapping_sub(rows_q3.x).wrapping_mul(billboard.v_step_q32));
        let [top, middle, bottom] = billboard.light;
        let light = [
            Wide::new(tile.splat(top)),
            Wide::new(tile.splat(middle)),
            Wide::new(tile.splat(bottom)),
        ];
        // Lanes beside it stay at its edge, and so near the texels of the others.
        let across_q3 = x_q3.clamp(columns_q3.x, columns_q3.y - 1) - columns_q3.x;
        Self {
            tops: tile.splat(rows.x),
            bottoms: tile.splat(rows.y),
            mips: Mips::splat(tile.simd, billboard.mip),
            u_q16: (across_q3 * billboard.u_step_q32 + billboard.u_q32) >> 16,
            spread_q16: None,
            v_q32: tile.splat(v_q32),
            v_step_q32: tile.splat(billboard.v_step_q32.wrapping_mul(8)),
            fog: Veils::new(tile.splat(billboard.fog)),
            light: tile.plan.features.lights.then_some(light),
        }
    }

    /// Leaves the other lanes without rows.
    #[inline(always)]
    pub fn only(self, tile: &Tile<S>, lanes: S::mask32s) -> Self {
        let tops = lanes.select(self.tops, tile.splat(u32::MAX));
        Self { tops, bottoms: lanes.select(self.bottoms, tile.splat(0)), ..self }
    }

    /// The rows of the tile that any lane has.
    #[inline(always)]
    fn rows(&self, tile: &Tile<S>) -> Range<u32> {
        self.tops.reduce_min().max(tile.rows.start)..self.bottoms.reduce_max().min(tile.rows.end)
    }

    #[inline(always)]
    pub fn v_q32(&self, y: u32) -> Words<S> {
        self.v_q32 + self.v_step_q32 * y
    }

    /// The unlit colours at `v_q32`, from one tap.
    #[inline(always)]
    pub fn unlit_colours(&self, tile: &Tile<S>, v_q32: Words<S>) -> Words<S> {
        let at = self.mips.locate(self.uv_q16(v_q32));
        self.fog.over(Wide::new(self.mips.fetch(tile.plan.texels, at)))
    }

    /// Paints over whatever is there.
    #[inline(always)]
    pub fn paint(&self, tile: &Tile<S>, rows: Range<u32>, pixels: &mut Pixels<S>) {
        let is_edge = rows.start < tile.group.all_wall.start || rows.end > tile.group.all_wall.end;
        if self.spread_q16.is_none() && self.light.is_none() && !is_edge {
            let ys = Words::<S>::from_fn(tile.simd, |lane| lane as u32) + tile.rows.start;
            return self.mips.fetch_rows(
                tile,
                rows,
                #[inline(always)]
                |y| self.uv_q16(self.v_q32(y)),
                #[inline(always)]
                |first| {
                    [
                        self.end_uv_q16(false, ys + first as u32),
                        self.end_uv_q16(true, ys + first as u32),
                    ]
                },
                #[inline(always)]
                |y, texels| pixels[slot(y)] = self.fog.over(Wide::new(texels)),
            );
        }
        let mut reader = Reader::new(tile);
        for y in rows {
            tile.prefetch(y);
            let v_q32 = self.v_q32(y);
            let colours = self.colours(v_q32, reader.texels(tile, self, v_q32));
            pixels[slot(y)] = self.covers(y).select(colours, pixels[slot(y)]);
        }
    }

    /// Adds a layer behind those that the veils hold.
    #[inline(always)]
    pub fn blend(&self, tile: &Tile<S>, veils: &mut Pixels<S>) {
        let mut reader = Reader::new(tile);
        for y in self.rows(tile) {
            let veil = &mut veils[slot(y)];
            let open = self.covers(y) & veil.simd_gt(RGB);
            if open.any_true() {
                let v_q32 = self.v_q32(y);
                let texels = reader.texels(tile, self, v_q32);
                let opacity_q7 = open.select((texels >> 24).min(OPAQUE), tile.splat(0));
                if opacity_q7.simd_ne(0).any_true() {
                    *veil = thicken::<S>(*veil, self.colours(v_q32, texels), opacity_q7);
                }
            }
        }
    }

    #[inline(always)]
    fn uv_q16(&self, v_q32: Words<S>) -> Words<S> {
        self.u_q16 | v_q32 & 0xffff_0000
    }

    /// In the first column, or the last, with a row in each lane.
    #[inline(always)]
    fn end_uv_q16(&self, is_last: bool, ys: Words<S>) -> Words<S> {
        let v_q32 =
            spread_end::<S>(self.v_q32, is_last) + spread_end::<S>(self.v_step_q32, is_last) * ys;
        spread_end::<S>(self.u_q16, is_last) | v_q32 & 0xffff_0000
    }

    #[inline(always)]
    fn covers(&self, y: u32) -> S::mask32s {
        self.tops.simd_le(y) & self.bottoms.simd_gt(y)
    }

    /// The reference's `span_colour`.
    #[inline(always)]
    fn colours(&self, v_q32: Words<S>, texels: Words<S>) -> Words<S> {
        let Some([top, middle, bottom]) = self.light else {
            return self.fog.over(Wide::new(texels));
        };
        let v_q8 = both_halves::<S>(v_q32 >> 24);
        let light = top.lerp(middle, v_q8).lerp(middle.lerp(bottom, v_q8), v_q8);
        self.fog.over(Wide::lit(texels, light))
    }
}

/// Reads down a span. A texel is often many rows tall, so it keeps the last ones.
struct Reader<S: Simd> {
    at: Words<S>,
    texels: Words<S>,
}

impl<S: Simd> Reader<S> {
    #[inline(always)]
    fn new(tile: &Tile<S>) -> Self {
        Self { at: tile.splat(u32::MAX), texels: tile.splat(0) }
    }

    #[inline(always)]
    fn texels(&mut self, tile: &Tile<S>, spans: &Spans<S>, v_q32: Words<S>) -> Words<S> {
        let uv_q16 = spans.uv_q16(v_q32);
        let at = spans.mips.locate(uv_q16);
        if at.simd_ne(self.at).any_true() {
            self.at = at;
            self.texels = match spans.spread_q16 {
                None => spans.mips.fetch(tile.plan.texels, at),
                Some(spread_q16) => spans.mips.taps(tile.plan.texels, uv_q16, spread_q16),
            };
        }
        self.texels
    }
}
