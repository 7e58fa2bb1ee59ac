//! Vectors in three dimensions, in fixed point. A unit vector is in Q15. The twin of this file is
//! `shaders/vectors.wgsl`.

use glam::{BVec3, IVec2, IVec3};

/// A vector, as its direction and its length.
#[derive(Clone, Copy, Debug)]
pub struct Polar {
    pub unit_q15: IVec3,
    pub length: u32,
}

/// Returns `(values * factors_q15) >> 15` exactly. A GPU needs the factors to be less than two.
#[inline]
pub fn mul_q15(values: IVec3, factors_q15: IVec3) -> IVec3 {
    ((values.as_i64vec3() * factors_q15.as_i64vec3()) >> 15i32).as_ivec3()
}

#[inline]
pub fn dot_q15(values: IVec3, factors_q15: IVec3) -> i32 {
    mul_q15(values, factors_q15).element_sum()
}

#[inline]
pub fn polar(vector: IVec3) -> Polar {
    // Scaling the largest part to 15 bits keeps the precision, and the sum of squares within 32 bits.
    let size = vector.abs().as_uvec3();
    let top_bit = (size.x | size.y | size.z | 1).ilog2();
    let (down, up) = (top_bit.saturating_sub(14), 14u32.saturating_sub(top_bit));
    let scaled = (size >> down) << up;
    let length = scaled.length_squared().isqrt().max(1);
    let unit_q15 = ((scaled * ((1 << 30) / length)) >> 15u32).as_ivec3();
    Polar { unit_q15: unit_q15 * vector.signum(), length: (length << down) >> up }
}

/// The angle of a vector on the map, in turns from east towards south. Within an octant a cubic
/// stands for the arctangent, and is at most a tenth of a degree off.
#[inline]
pub fn turns_q16(vector_q15: IVec2) -> u32 {
    let size = vector_q15.abs().as_uvec2();
    let slope_q14 = (size.min_element() << 14) / size.max_element().max(1);
    let bulge_q14 = (slope_q14 * (0x4000 - slope_q14)) >> 14;
    let in_octant = (slope_q14 >> 1) + ((bulge_q14 * (2552 + ((692 * slope_q14) >> 14))) >> 14);
    let in_quadrant = if size.y > size.x { 0x4000 - in_octant } else { in_octant };
    let in_half = if vector_q15.x < 0 { 0x8000 - in_quadrant } else { in_quadrant };
    (if vector_q15.y < 0 { 0x10000 - in_half } else { in_half }) & 0xffff
}

/// Which component of a vector is along the normal of a face.
#[inline]
pub fn is_normal_axis(face: u32) -> BVec3 {
    IVec3::new(0, 1, 2).cmpeq(IVec3::splat(face as i32 >> 1))
}

/// The part of a vector along the outward normal of a face.
#[inline]
pub fn along_normal(vector: IVec3, face: u32) -> i32 {
    vector.dot(normal_of(face, 1))
}

/// The outward normal of a face, with a length.
#[inline]
pub fn normal_of(face: u32, length: i32) -> IVec3 {
    IVec3::from(is_normal_axis(face)) * if face & 1 == 1 { length } else { -length }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directions_lengths_and_angles_match_those_of_floats() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..20_000 {
            let size = 1 << rng.u8(10..29);
            let vector = IVec3::from([(); 3].map(|()| rng.i32(-size..size)));
            let (exact, found) = (vector.as_dvec3(), polar(vector));
            let length_error = (f64::from(found.length) - exact.length()).abs();
            assert!(length_error <= 1.0 + exact.length() / 4096.0, "{vector}");
            assert!(
                found.unit_q15.as_dvec3().distance(exact.normalize() * 32768.0) < 8.0,
                "{vector}"
            );

            let level_q15 = polar(vector.with_z(0)).unit_q15.truncate();
            let angle_deg = f64::from(turns_q16(level_q15)) * 360.0 / 65536.0;
            let error_deg = angle_deg - exact.truncate().to_angle().to_degrees();
            assert!(((error_deg + 180.0).rem_euclid(360.0) - 180.0).abs() < 0.11, "{vector}");
        }
    }
}
