// Arithmetic on 8-bit colours: lighting, and Porter-Duff compositing with premultiplied colour. The
// twin of this file is `src/render/common/colour.rs`.
//
// In memory a colour is packed in a word, with red in the low byte. The top byte depends on its use:
//
// - In a texel, it runs from transparent (0) through opaque (128) to fully emissive (255).
// - In a light, it is zero. A channel of 128 shows a texel in its own colour.
// - In a premultiplied colour, it is the transmittance in 256ths, less one. Such a word stands for
//   fog or for any number of blended layers: it adds its own colour to what it lets through.
//
// A pixel on its way to the frame is a `vec3u` of channels. Every product then fits 24 bits, which
// AMD's GPUs multiply four times as fast as 32.

const RGB: u32 = 0xffffff;
const RED_BLUE: u32 = 0xff00ff;
const OPAQUE: u32 = 128;
const NEUTRAL_LIGHT: u32 = 0x808080;
// The premultiplied colour that changes nothing behind it.
const TRANSPARENT: u32 = 0xff000000;

fn channels(colour: u32) -> vec3u {
    return vec3(colour, colour >> 8, colour >> 16) & vec3(255);
}

fn packed(colour: vec3u) -> u32 {
    return colour.r | (colour.g << 8) | (colour.b << 16);
}

fn scale(colour: vec3u, weight_q8: u32) -> vec3u {
    return ((colour * weight_q8) >> vec3(8)) & vec3(255);
}

fn lerp(a: vec3u, b: vec3u, weight_q8: u32) -> vec3u {
    return (a * (256 - weight_q8) + b * weight_q8) >> vec3(8);
}

// A transmittance of zero is stored as one 256th, which rounds any colour behind it to black.
fn premultiplied(colour: vec3u, transmittance_q8: u32) -> u32 {
    return packed(colour) | ((max(transmittance_q8, 1) - 1) << 24);
}

fn transmittance_q8(front: u32) -> u32 {
    return (front >> 24) + 1;
}

// Whether nothing can be seen through a premultiplied colour.
fn is_opaque(front: u32) -> bool {
    return front <= RGB;
}

// The "over" operator: the premultiplied `front` over an opaque colour.
fn over(front: u32, colour: vec3u) -> vec3u {
    return channels(front) + scale(colour, transmittance_q8(front));
}

// The "under" operator, for blending from front to back: adds a layer behind those in `front`.
fn under(front: u32, colour: vec3u, opacity_q7: u32) -> u32 {
    let weight_q8 = (transmittance_q8(front) * opacity_q7) >> 7;
    return premultiplied(channels(front) + scale(colour, weight_q8), transmittance_q8(front) - weight_q8);
}

fn opacity_q7(texel: u32) -> u32 {
    return min(texel >> 24, OPAQUE);
}

// A texel in a light. The more emissive the texel, the nearer to neutral the light is held.
//
// Light above neutral counts for less the brighter a channel is, so that highlights do not clip.
fn lit(texel: u32, light: vec3u) -> vec3u {
    let glow = max(texel >> 24, OPAQUE) & 127;
    let gain_q7 = min(max(light, vec3(glow)), vec3(glow ^ 255));
    // Most samples have no channel above neutral, and skip this.
    if (gain_q7.r | gain_q7.g | gain_q7.b) < 128 {
        return (channels(texel) * gain_q7) >> vec3(7);
    }
    let excess_q7 = max(gain_q7, vec3(128)) & vec3(127);
    let soft_gain_q7 = (gain_q7 - ((excess_q7 * channels(texel)) >> vec3(8))) & vec3(255);
    return min((channels(texel) * soft_gain_q7) >> vec3(7), vec3(255));
}

// Packs a sum of lights. A brightness `b` above one becomes `2 - 1 / b`, and keeps its hue.
fn rolled_off(sum_q7: vec3u) -> u32 {
    let light_q7 = min(sum_q7, vec3(4095));
    let most_q7 = max(max(light_q7.r, light_q7.g), max(light_q7.b, 128));
    let factor_q12 = ((most_q7 - 64) << 20) / (most_q7 * most_q7);
    return packed((light_q7 * factor_q12) >> vec3(12));
}

// The mean of four words, byte by byte and rounded to the nearest. Alternate bytes are summed
// together, since each then has room to carry.
fn mean_of_four(words: vec4u) -> u32 {
    let even = words & vec4(RED_BLUE);
    let odd = (words >> vec4(8)) & vec4(RED_BLUE);
    let sums = vec2(even.x + even.y + even.z + even.w, odd.x + odd.y + odd.z + odd.w);
    let means = ((sums + 0x20002) >> vec2(2)) & vec2(RED_BLUE);
    return means.x | (means.y << 8);
}
