//! Painting a band, which is 32 whole rows of the frame and one thread's job. It goes from left to
//! right a packet at a time: each strip of the packet is painted in a small buffer, supersampling
//! is resolved there, and the result is stored once.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::arch::U32s;
use super::colour::{Premultiplied, mean_of_four};
use super::packet::RayPacket;
use super::pieces::PACKET_WIDTH;
use super::rows::RowTables;
use super::spans::Spans;
use super::strip::{Pixels, SimdStrip, row_index};
use super::target::Target;
use super::{flats, layers};
use crate::render::Plan;
use crate::render::common::strip::STRIP_ROWS;

/// The narrowest register has four lanes, so a packet is at most four strips wide.
const MOST_STRIPS: usize = PACKET_WIDTH / 4;

/// Paints the camera's part of `band`, which holds the rows of the frame that `tables` are for.
pub fn paint(
    token: Level,
    plan: &Plan,
    packets: &[RayPacket],
    tables: &mut [RowTables],
    band: Target,
) {
    dispatch!(token, simd => paint_packets(simd, plan, packets, tables, band));
}

#[inline(always)]
fn paint_packets<S: Simd>(
    simd: S,
    plan: &Plan,
    packets: &[RayPacket],
    tables: &mut [RowTables],
    mut band: Target,
) {
    let top = tables[0].top;
    let lanes = U32s::<S>::LEN;
    let band_width = plan.size.width() as usize;
    let scene_width = plan.scene_width() as usize;
    let rows = top..top + (band.pixels() / band_width) as u32;
    let samples = 1 << plan.features.sample_shift();

    let empty = [U32s::<S>::splat(simd, 0); STRIP_ROWS as usize];
    let mut blended = empty;
    // A pixel's first sample is painted where the result will be, and the other three beside it.
    let mut results = [empty; MOST_STRIPS];
    let mut others = [empty; 3];
    let results = &mut results[..PACKET_WIDTH / lanes];

    let lefts = (0..scene_width).step_by(PACKET_WIDTH);
    let mut next_packets = packets.iter().skip(samples as usize);
    for (left, sample_packets) in lefts.zip(packets.chunks(samples as usize)) {
        for packet in next_packets.by_ref().take(samples as usize) {
            packet.prefetch(simd);
        }
        let count = (scene_width - left).min(PACKET_WIDTH);
        for (index, result) in results.iter_mut().enumerate().take(count.div_ceil(lanes)) {
            for (sample, (packet, tables)) in (0..).zip(sample_packets.iter().zip(&mut *tables)) {
                let x = (left + index * lanes) as u32;
                let rows = rows.clone();
                let upcoming = band.upcoming(x as usize, band_width);
                let strip = SimdStrip { simd, plan, packet, x, sample, rows, upcoming };
                let pixels =
                    if sample == 0 { &mut *result } else { &mut others[sample as usize - 1] };
                paint_strip(&strip, tables, pixels, &mut blended);
            }
            if plan.features.smooth {
                let [b, c, d] = &others;
                for (row, pixels) in result.iter_mut().enumerate() {
                    *pixels = mean_of_four::<S>([*pixels, b[row], c[row], d[row]]);
                }
            }
        }
        band.store::<S>(results, left..left + count, band_width);
    }
}

/// The flats go first, and then the walls, each piece under a mask. The layers are blended apart, in
/// `blended`, and laid over both.
#[inline(always)]
fn paint_strip<S: Simd>(
    strip: &SimdStrip<S>,
    tables: &mut RowTables,
    pixels: &mut Pixels<S>,
    blended: &mut Pixels<S>,
) {
    let SimdStrip { plan, packet, .. } = *strip;
    if plan.features.heights {
        // Fog shows in the rows that a column had no room for.
        pixels.fill(strip.splat(plan.view.fog_colour));
    }
    let mut sky_bits = strip.splat(0);
    for (piece, rows) in packet.flats.within(strip.rows.clone()) {
        sky_bits |= flats::paint(strip, piece, tables, rows, pixels);
    }
    for (piece, rows) in packet.walls.within(strip.rows.clone()) {
        Spans::load(strip, piece).paint(strip, rows, pixels);
    }
    if plan.features.layers && layers::blend(strip, sky_bits, blended) {
        for row in strip.rows.clone().map(row_index) {
            pixels[row] = Premultiplied::<S>::new(blended[row]).over_packed(pixels[row]);
        }
    }
}
