//! Fixed-point arithmetic. The twin of this file is `shaders/math.wgsl`.
//!
//! A suffix `_qN` names the number of fraction bits: `depth_q16` counts 65,536ths of a cell.

use glam::{DVec2, IVec2, UVec2};

/// One cell.
pub const ONE_Q16: i32 = 1 << 16;
/// The length of a ray through the middle of the frame.
pub const ONE_Q28: u32 = 1 << 28;
/// A depth beyond the diagonal of the largest map, yet near enough that [`mul_q28`] cannot overflow.
pub const FAR_Q16: u32 = 6000 << 16;
/// The shift between eighths of a pixel and 65,536ths.
pub const Q16_FROM_Q3: u32 = 13;

/// Returns `a * b / divisor`, rounded down. It saturates, also on a division by zero.
#[inline]
pub fn mul_div(a: u32, b: u32, divisor: u32) -> u32 {
    (u64::from(a) * u64::from(b))
        .checked_div(u64::from(divisor))
        .and_then(|quotient| u32::try_from(quotient).ok())
        .unwrap_or(u32::MAX)
}

/// Returns `(factor_q28 * value) >> 28` from parts of 14 bits, as a GPU has to.
///
/// It leaves out the product of the two low parts, so the result is never too large and less than
/// two units too small. A point in front of a wall is therefore never rounded into it.
#[inline]
pub fn mul_q28(factor_q28: UVec2, value: u32) -> UVec2 {
    let factor_high = factor_q28 >> 14u32;
    let factor_low = factor_q28 & 0x3fff;
    let value_high = value >> 14;
    let value_low = value & 0x3fff;
    let middle = factor_high * value_low + factor_low * value_high;
    factor_high * value_high + (middle >> 14u32)
}

/// Returns `(a * b) >> 16`, which must fit.
#[inline]
pub fn mul_q16(a: u32, b: u32) -> u32 {
    ((u64::from(a) * u64::from(b)) >> 16) as u32
}

/// The nearest Q16.16 number. Saturates, and takes NaN as zero.
pub fn to_q16(value: f64) -> i32 {
    (value * f64::from(ONE_Q16)).round() as i32
}

/// The nearest Q16.16 point.
pub fn point_to_q16(point: DVec2) -> IVec2 {
    IVec2::new(to_q16(point.x), to_q16(point.y))
}

/// The nearest Q16.16 point inside a map.
pub fn point_in_map_q16(point: DVec2, map_size: UVec2) -> IVec2 {
    point_to_q16(point).clamp(IVec2::ZERO, (map_size << 16u32).as_ivec2() - 1)
}

/// The exact value of a Q16.16 number.
pub fn from_q16(value_q16: impl Into<f64>) -> f64 {
    value_q16.into() / f64::from(ONE_Q16)
}

/// The exact value of a Q16.16 point.
pub fn point_from_q16(point_q16: IVec2) -> DVec2 {
    point_q16.as_dvec2() / f64::from(ONE_Q16)
}

/// The unit vector at an angle from east towards south, the same on every platform.
pub fn heading(angle_deg: f64) -> DVec2 {
    let (sin, cos) = libm::sincos((angle_deg % 360.0).to_radians());
    DVec2::new(cos, sin)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mul_div_rounds_down_and_saturates() {
        assert_eq!(mul_div(u32::MAX, u32::MAX - 1, u32::MAX), u32::MAX - 1);
        assert_eq!(mul_div(7, 3, 2), 10);
        assert_eq!(mul_div(1 << 16, 1 << 16, 1), u32::MAX);
        assert_eq!(mul_div(0, 5, 0), u32::MAX);
    }

    #[test]
    fn mul_q28_is_short_by_less_than_two_units() {
        let mut rng = fastrand::Rng::with_seed(1);
        let random = (0..100_000).map(|_| (rng.u32(..1 << 30), rng.u32(..=FAR_Q16)));
        for (abs_direction_q28, depth_q16) in random.chain([((1 << 30) - 1, FAR_Q16)]) {
            let exact = u64::from(abs_direction_q28) * u64::from(depth_q16);
            let reached = u64::from(mul_q28(UVec2::splat(abs_direction_q28), depth_q16).x) << 28;
            assert!(reached <= exact && exact - reached < 2 << 28);
        }
    }
}
