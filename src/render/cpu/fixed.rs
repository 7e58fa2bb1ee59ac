//! The fixed-point arithmetic of `math` that vector units have no instruction for.

use fearless_simd::prelude::*;

use super::arch::U32s;

/// From this number on, an `f64` counts in ones, and its low bits are the integer that was added.
const UNITS: f64 = (1u64 << 52) as f64;
/// An estimate is lowered by this before it is rounded to the nearest: by a half, so that it rounds
/// down, and by far more than its error, so that it is never too large.
const BIAS: f64 = 0.5 + 1.0 / 1024.0;

/// Returns `a * b / divisor`, rounded down. It saturates, also on a division by zero. No divisor may
/// be within a five-hundredth of `u32::MAX`, or the remainder could overflow.
///
/// Vector units cannot divide integers. So floating point makes an estimate, which is right or one
/// too small, and the remainder tells which.
#[inline(always)]
pub fn mul_div<S: Simd>(a: U32s<S>, b: U32s<S>, divisor: U32s<S>) -> U32s<S> {
    let even = estimate::<S>(a.bitcast(), b.bitcast(), divisor.bitcast());
    let odd = estimate::<S>(
        a.bitcast::<S::u64s>() >> 32,
        b.bitcast::<S::u64s>() >> 32,
        divisor.bitcast::<S::u64s>() >> 32,
    );
    let quotient: U32s<S> = (even & 0xffff_ffff | odd << 32).bitcast();
    let is_short = (a * b - quotient * divisor).simd_ge(divisor) & quotient.simd_ne(u32::MAX);
    let saturated = U32s::<S>::splat(a.token(), u32::MAX);
    divisor.simd_eq(0).select(saturated, is_short.select(quotient + 1, quotient))
}

/// The estimate, from and in the low half of each lane.
#[inline(always)]
fn estimate<S: Simd>(a: S::u64s, b: S::u64s, divisor: S::u64s) -> S::u64s {
    let quotient = low_half::<S>(a) * low_half::<S>(b) / low_half::<S>(divisor);
    ((quotient - BIAS).max(0.0).min(f64::from(u32::MAX)) + UNITS).bitcast()
}

#[inline(always)]
fn low_half<S: Simd>(words: S::u64s) -> S::f64s {
    (words & 0xffff_ffff | UNITS.to_bits()).bitcast::<S::f64s>() - UNITS
}

/// The base 2 logarithm, rounded down, of numbers from 1 to 2^24. It is the exponent of their float.
#[inline(always)]
pub fn ilog2<S: Simd>(values: U32s<S>) -> U32s<S> {
    let floats: S::f32s = signed::<S>(values).to_float();
    (floats.bitcast::<U32s<S>>() >> 23) - 127
}

/// Lanes hold signed numbers as their bits. Only comparing and shifting them takes this.
#[inline(always)]
pub fn signed<S: Simd>(words: U32s<S>) -> S::i32s {
    words.bitcast()
}

/// Clamps signed numbers.
#[inline(always)]
pub fn clamp_signed<S: Simd>(words: U32s<S>, min: U32s<S>, max: U32s<S>) -> U32s<S> {
    signed::<S>(words).min(signed::<S>(max)).max(signed::<S>(min)).bitcast()
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::math;
    use crate::render::cpu::SimdLevel;

    fn check_mul_div<S: Simd>(simd: S) {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut any_size = || rng.u32(..0xff00_0000).checked_shr(rng.u32(..34)).unwrap_or(0);
        for round in 0..20_000 {
            let [a, mut b, divisor] = [(); 3].map(|()| U32s::<S>::from_fn(simd, |_| any_size()));
            if round % 2 == 0 {
                // The estimate is least sure where the quotient is whole, or nearly so.
                b = divisor + round % 3 - 1;
            }
            let expected = |lane: usize| math::mul_div(a[lane], b[lane], divisor[lane]);
            let actual = mul_div::<S>(a, b, divisor);
            assert_eq!(actual.as_slice(), U32s::<S>::from_fn(simd, expected).as_slice());
        }
    }

    #[test]
    fn vector_division_is_exact() {
        for level in SimdLevel::available() {
            dispatch!(level.detect().unwrap(), simd => check_mul_div(simd));
        }
    }
}
