// Fixed-point arithmetic in 32 bits. The twin of this file is `src/math.rs`.
//
// No shader divides by zero or shifts by 32 or more, since drivers disagree on both.

// One cell.
const ONE_Q16: i32 = 1 << 16;
// The length of the ray through the middle of the viewport.
const ONE_Q28: u32 = 1 << 28;
// A depth beyond the diagonal of the largest map, yet near enough that `mul_q28` cannot overflow.
const FAR_Q16: u32 = 6000 << 16;
// The shift between eighths of a pixel and 65,536ths.
const Q16_FROM_Q3: u32 = 13;
const U32_MAX: u32 = 0xffffffff;

// Returns `a * b / divisor`, rounded down. It saturates, also on a division by zero.
fn mul_div(a: u32, b: u32, divisor: u32) -> u32 {
    // WGSL has no 64-bit integers, so the product is made from 16-bit halves.
    let lower = (a >> 16) * (b & 0xffff) + (((a & 0xffff) * (b & 0xffff)) >> 16);
    let upper = (a & 0xffff) * (b >> 16) + (lower & 0xffff);
    let high = (a >> 16) * (b >> 16) + (lower >> 16) + (upper >> 16);
    let low = a * b;
    if high >= divisor {
        return U32_MAX;
    }

    // This is Knuth's algorithm D: long division in base 65,536, with the divisor's top bit set.
    let shift = countLeadingZeros(divisor);
    let scaled = divisor << shift;
    let head = (high << shift) | ((low >> 1) >> (31 - shift));
    let tail = low << shift;
    let first = divide_digit(head, tail >> 16, scaled);
    let rest = ((head << 16) | (tail >> 16)) - first * scaled;
    return (first << 16) | divide_digit(rest, tail & 0xffff, scaled);
}

// Returns `(head * 65536 + digit) / divisor`, for a `head` below a divisor whose top bit is set.
fn divide_digit(head: u32, digit: u32, divisor: u32) -> u32 {
    // A guess from the divisor's upper half is at most two too large.
    let guess = head / (divisor >> 16);
    let left = ((head - guess * (divisor >> 16)) << 16) | digit;
    let owed = guess * (divisor & 0xffff);
    return guess - u32(owed > left) - u32(owed > left && owed - left > divisor);
}

// Returns `(values * factor_q16) >> 16`, which must fit, from halves of 16 bits.
fn mul_q16(values: vec4u, factor_q16: u32) -> vec4u {
    let low = values & vec4(0xffff);
    let fraction = (low * (factor_q16 & 0xffff)) >> vec4(16);
    return (values >> vec4(16)) * factor_q16 + low * (factor_q16 >> 16) + fraction;
}

// Returns `(factor_q28 * value) >> 28` from parts of 14 bits. It leaves out the product of the two
// low parts, so the result is never too large and less than two units too small.
fn mul_q28(factor_q28: vec2u, value: u32) -> vec2u {
    let factor_high = factor_q28 >> vec2(14);
    let factor_low = factor_q28 & vec2(0x3fff);
    let value_high = value >> 14;
    let value_low = value & 0x3fff;
    let middle = factor_high * value_low + factor_low * value_high;
    return factor_high * value_high + (middle >> vec2(14));
}
