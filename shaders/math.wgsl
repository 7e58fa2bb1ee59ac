// Fixed-point arithmetic. Twin of `src/math.rs`.
//
// A suffix `_qN` names the number of fraction bits. No shader divides by zero or shifts by 32 or
// more, since drivers disagree on both.

const ONE_Q16: i32 = 1 << 16;
const ONE_Q28: u32 = 1 << 28;
const FAR_Q16: u32 = 6000 << 16;
const U32_MAX: u32 = 0xffffffff;

// `a * b / divisor`, rounded down. Saturates, as does a division by zero.
fn mul_div(a: u32, b: u32, divisor: u32) -> u32 {
    // WGSL has no 64-bit integers, so the product is made from 16-bit halves.
    let lower = (a >> 16) * (b & 0xffff) + (((a & 0xffff) * (b & 0xffff)) >> 16);
    let upper = (a & 0xffff) * (b >> 16) + (lower & 0xffff);
    let high = (a >> 16) * (b >> 16) + (lower >> 16) + (upper >> 16);
    let low = a * b;
    if high >= divisor {
        return U32_MAX;
    }

    // Long division in base 65,536, with the divisor's top bit set.
    let shift = countLeadingZeros(divisor);
    let scaled = divisor << shift;
    let head = (high << shift) | ((low >> 1) >> (31 - shift));
    let tail = low << shift;
    let first = divide_digit(head, tail >> 16, scaled);
    let rest = ((head << 16) | (tail >> 16)) - first * scaled;
    return (first << 16) | divide_digit(rest, tail & 0xffff, scaled);
}

// `(head * 65536 + digit) / divisor`, for a `head` below a divisor whose top bit is set.
fn divide_digit(head: u32, digit: u32, divisor: u32) -> u32 {
    // A guess from the divisor's upper half is at most two too large.
    let guess = head / (divisor >> 16);
    let left = ((head - guess * (divisor >> 16)) << 16) | digit;
    let owed = guess * (divisor & 0xffff);
    return guess - u32(owed > left) - u32(owed > left && owed - left > divisor);
}

// How far a ray has gone along each axis at a depth: never too far, and at most two units short.
fn reach(speed_q28: vec2u, depth_q16: u32) -> vec2u {
    let speed_high = speed_q28 >> vec2(14);
    let speed_low = speed_q28 & vec2(0x3fff);
    let depth_high = depth_q16 >> 14;
    let depth_low = depth_q16 & 0x3fff;
    return speed_high * depth_high + ((speed_high * depth_low + speed_low * depth_high) >> vec2(14));
}
