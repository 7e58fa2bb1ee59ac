// Reading textures and light. Twin of `src/render/reference/sample.rs`.

const LATTICE_SIDE: u32 = 5;
const LATTICE_WORDS: u32 = LATTICE_SIDE * LATTICE_SIDE;
const PATCH_WORDS: u32 = 3 * LATTICE_WORDS;
const FLOOR: u32 = 0;
const CEILING: u32 = 1;
const HALF_HEIGHT: u32 = 2;

// The mip class whose texels are nearest in size to a pixel that is this many cells across.
fn class_of(footprint_q16: u32) -> u32 {
    if view.shading == SHADING_FLAT {
        return FLAT_CLASS;
    }
    if !MIPS {
        return 0;
    }
    // 181/128 is the root of two, which rounds the logarithm.
    return firstLeadingBit(clamp((min(footprint_q16, 0x10000) * 181) >> 7, 64, 0x10000)) - 6;
}

fn mip_of(texture: u32, mip_class: u32) -> Mip {
    return atlas.mips[texture * MIP_CLASSES + mip_class];
}

// The texture repeats.
fn fetch(mip: Mip, uv_q16: vec2i) -> u32 {
    let size = unpack(mip.size);
    let texel = ((vec2u(uv_q16) & vec2(0xffff)) * size) >> vec2(16);
    return atlas.texels[mip.base + texel.y * size.x + texel.x];
}

// A pixel that lies long on a surface takes four taps along itself, an eighth of its length being
// `spread_q16`. That keeps the surface sharp across the pixel, where a mip level alone would blur.
fn sample(mip: Mip, uv_q16: vec2i, spread_q16: vec2i) -> u32 {
    let first = fetch(mip, uv_q16 - 3 * spread_q16);
    if !MIPS || all(spread_q16 == vec2(0)) {
        return first;
    }
    return average(
        first,
        fetch(mip, uv_q16 - spread_q16),
        fetch(mip, uv_q16 + spread_q16),
        fetch(mip, uv_q16 + 3 * spread_q16),
    );
}

// The light at a point in the cell that has this word.
fn light_at(word: u32, point_q16: vec2i, lattice: u32) -> u32 {
    let square = (vec2u(point_q16) >> vec2(14)) & vec2(3);
    let weight_q8 = (vec2u(point_q16) >> vec2(6)) & vec2(255);
    let north = schedule.lightmap_base + (word >> 16) * PATCH_WORDS + lattice * LATTICE_WORDS
        + square.y * LATTICE_SIDE + square.x;
    let south = north + LATTICE_SIDE;
    return lerp(
        lerp(grid.words[north], grid.words[north + 1], weight_q8.x),
        lerp(grid.words[south], grid.words[south + 1], weight_q8.x),
        weight_q8.y,
    );
}

// The texel of a span in one of its rows.
fn span_texel(span: Span, v_q32: u32) -> u32 {
    let u_and_spread_q16 = vec2i(unpack(span.u_and_spread_q16));
    return sample(span.mip, vec2(u_and_spread_q16.x, i32(v_q32 >> 16)), vec2(u_and_spread_q16.y, 0));
}

fn span_v(span: Span, y: u32) -> u32 {
    return span.v_q32 + (y - unpack(span.rows).x) * span.v_step_q32;
}

// That texel, lit and fogged. The light runs down the span on a parabola.
fn span_colour(span: Span, v_q32: u32, texel: u32) -> u32 {
    if !LIGHTS {
        return behind(span.fog, texel);
    }
    let v_q8 = v_q32 >> 24;
    let upper = lerp(span.light[0], span.light[1], v_q8);
    let lower = lerp(span.light[1], span.light[2], v_q8);
    return behind(span.fog, lit(texel, lerp(upper, lower, v_q8)));
}
