// Vectors in three dimensions, in fixed point. A unit vector is in Q15. The twin of this file is
// `src/render/common/vectors.rs`.

// A vector, as its direction and its length.
struct Polar {
    unit_q15: vec3i,
    length: u32,
}

// Returns `(values * factors_q15) >> 15` exactly, for factors that are less than two.
fn mul_q15(values: vec3i, factors_q15: vec3i) -> vec3i {
    return (values >> vec3(15)) * factors_q15 + (((values & vec3(0x7fff)) * factors_q15) >> vec3(15));
}

fn dot_q15(values: vec3i, factors_q15: vec3i) -> i32 {
    let terms = mul_q15(values, factors_q15);
    return terms.x + terms.y + terms.z;
}

// The float is only a guess, which is at most one off on any GPU. Integers then make it exact.
fn square_root(value: u32) -> u32 {
    let guess = u32(sqrt(f32(value)));
    return guess - u32(guess * guess > value) + u32((guess + 1) * (guess + 1) <= value);
}

fn polar(vector: vec3i) -> Polar {
    // Scaling the largest part to 15 bits keeps the precision, and the sum of squares within 32 bits.
    let size = vec3u(abs(vector));
    let top_bit = firstLeadingBit(size.x | size.y | size.z | 1);
    let down = max(top_bit, 14) - 14;
    let up = 14 - min(top_bit, 14);
    let scaled = (size >> vec3(down)) << vec3(up);
    let length = max(square_root(dot(scaled, scaled)), 1);
    let unit_q15 = vec3i((scaled * ((1u << 30) / length)) >> vec3(15));
    return Polar(select(unit_q15, -unit_q15, vector < vec3(0)), (length << down) >> up);
}

// The angle of a vector on the map, in turns from east towards south. Within an octant a cubic stands
// for the arctangent, and is at most a tenth of a degree off.
fn turns_q16(vector_q15: vec2i) -> u32 {
    let size = vec2u(abs(vector_q15));
    let slope_q14 = (min(size.x, size.y) << 14) / max(max(size.x, size.y), 1);
    let bulge_q14 = (slope_q14 * (0x4000 - slope_q14)) >> 14;
    let in_octant = (slope_q14 >> 1) + ((bulge_q14 * (2552 + ((692 * slope_q14) >> 14))) >> 14);
    let in_quadrant = select(in_octant, 0x4000 - in_octant, size.y > size.x);
    let in_half = select(in_quadrant, 0x8000 - in_quadrant, vector_q15.x < 0);
    return select(in_half, 0x10000 - in_half, vector_q15.y < 0) & 0xffff;
}

// Which component of a vector is along the normal of a face.
fn is_normal_axis(face: u32) -> vec3<bool> {
    return vec3(0, 1, 2) == vec3(face >> 1);
}

// The part of a vector along the outward normal of a face.
fn along_normal(vector: vec3i, face: u32) -> i32 {
    let part = select(select(vector.x, vector.y, face >= 2), vector.z, face >= UNDERSIDE);
    return select(-part, part, (face & 1) == 1);
}

// The outward normal of a face, with a length.
fn normal_of(face: u32, length: i32) -> vec3i {
    return select(vec3(0), vec3(select(-length, length, (face & 1) == 1)), is_normal_axis(face));
}
