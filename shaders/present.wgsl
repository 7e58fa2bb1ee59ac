// A fullscreen pass that stretches a finished frame over the viewport, with nearest filtering and
// with its colours unchanged. It can lay the HUD over the frame, at the target's own resolution.

// Whether the target encodes what it is given as sRGB. The frame is encoded already, so the shader
// must then decode it first.
override SRGB_TARGET: bool;

@group(0) @binding(2) var finished: texture_2d<f32>;
// The HUD's colours are premultiplied, as in `colour.wgsl`.
@group(0) @binding(3) var hud_texels: texture_2d<f32>;
// The target's pixels across one texel of the HUD.
@group(0) @binding(4) var<uniform> hud_zoom: u32;

struct Corner {
    @builtin(position) clip: vec4f,
    // The place in the frame, from 0 at its top left to 1.
    @location(0) uv: vec2f,
}

// The corners of one triangle that covers the viewport.
@vertex
fn present_corner(@builtin(vertex_index) index: u32) -> Corner {
    let uv = 2 * vec2f(vec2(index & 1, index >> 1));
    return Corner(vec4(2 * uv.x - 1, 1 - 2 * uv.y, 0, 1), uv);
}

@fragment
fn present_pixel(corner: Corner) -> @location(0) vec4f {
    return presented_colour(finished_pixel(corner.uv));
}

// The twin of this is `HudLayer::compose`.
@fragment
fn present_pixel_with_hud(corner: Corner) -> @location(0) vec4f {
    let place = min(vec2u(corner.clip.xy) / hud_zoom, textureDimensions(hud_texels) - 1);
    let front = round(255 * textureLoad(hud_texels, place, 0));
    let behind = round(255 * finished_pixel(corner.uv));
    // This is `over`, in floats that hold its integers exactly.
    return presented_colour((front.rgb + floor(behind * (front.a + 1) / 256)) / 255);
}

fn finished_pixel(uv: vec2f) -> vec3f {
    let size = textureDimensions(finished);
    return textureLoad(finished, min(vec2u(uv * vec2f(size)), size - 1), 0).rgb;
}

// What the target must be given, so that it stores `encoded`.
fn presented_colour(encoded: vec3f) -> vec4f {
    if SRGB_TARGET {
        // These are the constants of the sRGB standard.
        let curve = pow((encoded + 0.055) / 1.055, vec3(2.4));
        return vec4(select(curve, encoded / 12.92, encoded <= vec3(0.04045)), 1);
    }
    return vec4(encoded, 1);
}
