//! The points on the map that a strip's rays reach at a row's depth: `Ray::point_at`, in vectors.
//!
//! That is `origin + sign * mul_q28(abs_direction, depth)` on each axis. With direction and depth
//! each cut into a high part and 14 low bits, the product is
//!
//! ```text
//! direction_high * depth_high + ((direction_high * depth_low + direction_low * depth_high) >> 14)
//! ```
//!
//! The sign needs no multiply. Since `a - b` is `!(!a + b)`, a backward ray adds to its origin with
//! all bits flipped, and flips the sum back.

use fearless_simd::prelude::*;
use glam::IVec2;

use super::arch::U32s;
use super::sample::{End, broadcast, pair};

/// The rays of a register along one axis.
pub struct AxisRays<S: Simd> {
    pub abs_direction_q28: U32s<S>,
    direction_high: U32s<S>,
    direction_low: U32s<S>,
    /// All ones where the ray goes backwards, and otherwise zero.
    pub flip: U32s<S>,
    flipped_origin_q16: U32s<S>,
}

impl<S: Simd> AxisRays<S> {
    #[inline(always)]
    pub fn new(origin_q16: i32, direction_q28: U32s<S>) -> Self {
        let direction_q28: S::i32s = direction_q28.bitcast();
        let abs_direction_q28: U32s<S> = direction_q28.abs().bitcast();
        let flip: U32s<S> = (direction_q28 >> 31).bitcast();
        Self {
            abs_direction_q28,
            direction_high: abs_direction_q28 >> 14,
            direction_low: abs_direction_q28 & 0x3fff,
            flip,
            flipped_origin_q16: flip ^ origin_q16 as u32,
        }
    }

    #[inline(always)]
    fn mul_q28(&self, depth_q16: u32) -> U32s<S> {
        let high = depth_q16 >> 14;
        let low = depth_q16 & 0x3fff;
        self.direction_high * high + ((self.direction_high * low + self.direction_low * high) >> 14)
    }

    /// The point at a depth, but at least `near_q16` from the origin.
    #[inline(always)]
    pub fn point_at(&self, depth_q16: u32, near_q16: U32s<S>) -> U32s<S> {
        (self.flipped_origin_q16 + self.mul_q28(depth_q16).max(near_q16)) ^ self.flip
    }

    #[inline(always)]
    pub fn offset_at(&self, depth_q16: u32) -> U32s<S> {
        self.along(self.mul_q28(depth_q16))
    }

    /// Negates a length where the ray goes backwards.
    #[inline(always)]
    pub fn along(&self, length: U32s<S>) -> U32s<S> {
        (length ^ self.flip) - self.flip
    }

    /// -1 or 1.
    #[inline(always)]
    pub fn sign(&self) -> U32s<S> {
        self.flip | 1
    }
}

/// The same rays for when only the place within a cell matters, as on a floor of one texture.
///
/// That place is the low 16 bits of a coordinate, so both axes fit one word and the arithmetic can
/// wrap at 16 bits. The product of the high parts is then one 16-bit multiply for both axes. The sum
/// in brackets is a dot product of two pairs, for which x86 has one instruction, `pmaddwd`.
pub struct PairedRays<S: Simd> {
    /// For each axis, the pair of the direction's high part and its low part.
    directions: [S::i16s; 2],
    /// The remaining fields are each a pair of x and y.
    directions_high: S::u16s,
    flip: U32s<S>,
    flipped_origin_q16: S::u16s,
}

impl<S: Simd> PairedRays<S> {
    /// Returns `None` if a direction's high part does not fit a signed half. That takes a ray of
    /// twice the middle one's length, and so a field of view of over 120 degrees.
    #[inline(always)]
    pub fn new([x, y]: &[AxisRays<S>; 2]) -> Option<Self> {
        let paired = Self {
            directions: [
                pair::<S>(x.direction_high, x.direction_low).bitcast(),
                pair::<S>(y.direction_high, y.direction_low).bitcast(),
            ],
            directions_high: pair::<S>(x.direction_high, y.direction_high).bitcast(),
            flip: pair::<S>(x.flip, y.flip),
            flipped_origin_q16: pair::<S>(x.flipped_origin_q16, y.flipped_origin_q16).bitcast(),
        };
        (x.direction_high | y.direction_high).simd_lt(0x8000).all_true().then_some(paired)
    }

    /// Returns, in all lanes, a ray that has the least x and the least y of any lane's at each
    /// depth, and so leads to the corner of their texel window. `half_step_q28` is the view's: the
    /// least is in the first lane on an axis where that is positive, and otherwise in the last.
    #[inline(always)]
    pub fn to_window_corner(&self, half_step_q28: IVec2) -> Self {
        let end_of = |step_q28: i32| if step_q28 < 0 { End::Last } else { End::First };
        let x_end = end_of(half_step_q28.x);
        let y_end = end_of(half_step_q28.y);
        Self {
            directions: [
                broadcast::<S>(self.directions[0].bitcast(), x_end).bitcast(),
                broadcast::<S>(self.directions[1].bitcast(), y_end).bitcast(),
            ],
            directions_high: pair_of_ends::<S>(self.directions_high.bitcast(), x_end, y_end)
                .bitcast(),
            flip: pair_of_ends::<S>(self.flip, x_end, y_end),
            flipped_origin_q16: pair_of_ends::<S>(self.flipped_origin_q16.bitcast(), x_end, y_end)
                .bitcast(),
        }
    }

    /// The pair of texture coordinates at a depth, which is given as a `RowTable` holds it.
    #[inline(always)]
    pub fn uv_at(&self, depth_low_high: U32s<S>, depth_high_twice: U32s<S>) -> U32s<S> {
        let depth_parts: S::i16s = depth_low_high.bitcast();
        let x: U32s<S> = self.directions[0].pairwise_dot_product(depth_parts).bitcast();
        let y: U32s<S> = self.directions[1].pairwise_dot_product(depth_parts).bitcast();
        // Each is shifted right by 14, and y then left by 16 into the high half.
        let middle: S::u16s = ((x >> 14) & 0xffff | (y << 2) & 0xffff_0000).bitcast();
        let high = self.directions_high * depth_high_twice.bitcast::<S::u16s>();
        (self.flipped_origin_q16 + high + middle).bitcast::<U32s<S>>() ^ self.flip
    }
}

/// Copies the x of the pair at one end, and the y of the pair at another, to all lanes.
#[inline(always)]
fn pair_of_ends<S: Simd>(pairs: U32s<S>, x_end: End, y_end: End) -> U32s<S> {
    broadcast::<S>(pairs, x_end) & 0xffff | broadcast::<S>(pairs, y_end) & 0xffff_0000
}
