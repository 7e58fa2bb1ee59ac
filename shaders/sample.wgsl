// Texture sampling: nearest texels from mipmaps, with 4-tap anisotropic filtering. It is done by
// hand, in integers, because GPUs' samplers do not round alike. The twin of this file is
// `src/render/common/sample.rs`.
//
// A pixel's footprint is the patch of surface that it covers. On a slanted surface the footprint is
// long and thin. One tap would need a mip level as coarse as its length, which blurs. Four taps
// along it can use a level that is four times as fine.

// A footprint counts as at most four cells long. Beyond that the texture is one colour anyway.
const LONGEST_FOOTPRINT_Q16: u32 = 4 << 16;
// A footprint of up to one and a half texels takes a single tap.
const ONE_TAP_TEXELS_Q16: u32 = 3 << 15;

// The level of detail whose texels are nearest in size to a footprint of so many cells.
fn lod_of(footprint_q16: u32) -> u32 {
    if view.shading == SHADING_FLAT {
        return MEAN_LOD;
    }
    if !MIPS {
        return 0;
    }
    // A texel of LOD 0 is 1/8192 of a cell, which is 2 to the 3rd in Q16. 181/128 is the square
    // root of two, which rounds the logarithm to the nearest.
    return firstLeadingBit(clamp((min(footprint_q16, 0x10000) * 181) >> 7, 1 << 3, 0x10000)) - 3;
}

// An eighth of a footprint's length, or zero if one tap is enough on a mip level of that size.
fn tap_step_q16(length_q16: u32, texels_across: u32) -> u32 {
    return select(0, length_q16 / 8, MIPS && length_q16 * texels_across > ONE_TAP_TEXELS_Q16);
}

fn mip_of(texture: u32, lod: u32) -> Mip {
    // The mask changes nothing, but shows the compiler that a 24-bit multiply will do.
    return mip_at((texture & 0xffff) * LODS + lod);
}

// The texel at an index in the atlas.
fn texel_at(index_in_atlas: u32) -> u32 {
    let index = first_texel() + index_in_atlas;
    let in_layer = vec2(index, index >> ATLAS_SIDE_SHIFT) & vec2((1u << ATLAS_SIDE_SHIFT) - 1);
    return textureLoad(texels, in_layer, index >> (2 * ATLAS_SIDE_SHIFT), 0).x;
}

// The texel under a point. The texture repeats, so only the fractions of `uv_q16` matter.
fn fetch(mip: Mip, uv_q16: vec2i) -> u32 {
    return texel_at(texel_index(mip, uv_q16));
}

fn texel_index(mip: Mip, uv_q16: vec2i) -> u32 {
    let size = unpack(mip.size);
    let texel = ((vec2u(uv_q16) & vec2(0xffff)) * size) >> vec2(16);
    return mip.base + texel.y * size.x + texel.x;
}

// The mean of four taps, which lie `stride_q16` apart. Callers put them in the middles of the
// footprint's quarters, at -3, -1, 1 and 3 tap steps. Where the stride is zero, one tap gives the same.
fn sample(mip: Mip, first_q16: vec2i, stride_q16: vec2i) -> u32 {
    let first = fetch(mip, first_q16);
    if !MIPS || (stride_q16.x | stride_q16.y) == 0 {
        return first;
    }
    let second_q16 = first_q16 + stride_q16;
    let third_q16 = second_q16 + stride_q16;
    let fourth_q16 = third_q16 + stride_q16;
    return mean_of_four(vec4(first, fetch(mip, second_q16), fetch(mip, third_q16), fetch(mip, fourth_q16)));
}
