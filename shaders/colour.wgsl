// Arithmetic on colours packed in a word. Twin of `src/render/reference/colour.rs`.

const RGB: u32 = 0xffffff;
const RED_BLUE: u32 = 0xff00ff;
const GREEN: u32 = 0xff00;
const OPAQUE: u32 = 128;
const NEUTRAL_LIGHT: u32 = 0x808080;
// The veil that changes nothing.
const CLEAR: u32 = 0xff000000;

// Red and blue lie far enough apart to share a multiplication.
fn scale(colour: u32, weight_q8: u32) -> u32 {
    let red_blue = (colour & RED_BLUE) * weight_q8;
    let green = (colour & GREEN) * weight_q8;
    return ((red_blue >> 8) & RED_BLUE) | ((green >> 8) & GREEN);
}

fn lerp(a: u32, b: u32, weight_q8: u32) -> u32 {
    let red_blue = (a & RED_BLUE) * (256 - weight_q8) + (b & RED_BLUE) * weight_q8;
    let green = (a & GREEN) * (256 - weight_q8) + (b & GREEN) * weight_q8;
    return ((red_blue >> 8) & RED_BLUE) | ((green >> 8) & GREEN);
}

// A veil is what fog or see-through layers do to the colour behind them: they let a part of it
// through (the top byte, plus one, in 256ths) and add a colour of their own.
fn new_veil(colour: u32, through_q8: u32) -> u32 {
    return colour | ((max(through_q8, 1) - 1) << 24);
}

fn behind(veil: u32, colour: u32) -> u32 {
    return (veil & RGB) + scale(colour, (veil >> 24) + 1);
}

// Adds a layer behind those that a veil already holds.
fn thicken(veil: u32, colour: u32, opacity_q7: u32) -> u32 {
    let through_q8 = (veil >> 24) + 1;
    let weight_q8 = (through_q8 * opacity_q7) >> 7;
    return new_veil((veil & RGB) + scale(colour, weight_q8), through_q8 - weight_q8);
}

fn opacity(texel: u32) -> u32 {
    return min(texel >> 24, OPAQUE);
}

// A texel in a light. The more it glows, the less the light can darken or bleach it.
fn lit(texel: u32, light: u32) -> u32 {
    let glow = max(texel >> 24, OPAQUE) - OPAQUE;
    let gain_q7 = clamp(channels(light), vec3(glow), vec3(255 - glow));
    let product = min((channels(texel) * gain_q7) >> vec3(7), vec3(255));
    return product.r | (product.g << 8) | (product.b << 16);
}

fn channels(colour: u32) -> vec3u {
    return vec3(colour, colour >> 8, colour >> 16) & vec3(255);
}

// Of all four bytes, rounded.
fn average(a: u32, b: u32, c: u32, d: u32) -> u32 {
    let words = vec4(a, b, c, d);
    let even = dot(words & vec4(RED_BLUE), vec4(1)) + 0x20002;
    let odd = dot((words >> vec4(8)) & vec4(RED_BLUE), vec4(1)) + 0x20002;
    return ((even >> 2) & RED_BLUE) | (((odd >> 2) & RED_BLUE) << 8);
}
