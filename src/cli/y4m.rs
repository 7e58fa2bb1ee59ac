//! Writes frames as a YUV4MPEG2 (Y4M) stream, the raw video that encoders such as ffmpeg read. The
//! chroma is not subsampled (4:4:4), so a frame may have an odd width or height.

use crate::render::{Frame, Size};

/// One row of the matrix from RGB to YCbCr.
struct Plane {
    /// The weights of red, green and blue, in 256ths.
    weights: [i32; 3],
    offset: i32,
}

/// Y, Cb and Cr by BT.601 in the limited range, which is what readers assume of a stream.
const PLANES: [Plane; 3] = [
    Plane { weights: [66, 129, 25], offset: 16 },
    Plane { weights: [-38, -74, 112], offset: 128 },
    Plane { weights: [112, -94, -18], offset: 128 },
];

/// The stream's first line: its size and rate, progressive frames and square pixels.
pub fn header(size: Size, fps: u32) -> Vec<u8> {
    let (width, height) = (size.width(), size.height());
    format!("YUV4MPEG2 W{width} H{height} F{fps}:1 Ip A1:1 C444 XCOLORRANGE=LIMITED\n").into()
}

/// Appends one frame, as a whole plane of Y, then of Cb, then of Cr.
pub fn append(frame: &Frame, out: &mut Vec<u8>) {
    out.extend(b"FRAME\n");
    for Plane { weights, offset } in PLANES {
        out.extend(frame.pixels().iter().map(|pixel| {
            let [red, green, blue, _] = pixel.to_le_bytes().map(i32::from);
            let sum_q8 = weights[0] * red + weights[1] * green + weights[2] * blue;
            // Adding half of 256 rounds to the nearest.
            (((sum_q8 + 128) >> 8) + offset) as u8
        }));
    }
}

#[cfg(test)]
#[test]
fn colours_take_their_standard_values() {
    let mut frame = Frame::default();
    let mut out = Vec::new();
    frame.resize(Size::new(3, 1).unwrap()).copy_from_slice(&[0xff00_0000, u32::MAX, 0xffff_0000]);
    append(&frame, &mut out);
    assert_eq!(out[6..], [16, 235, 41, 128, 128, 240, 128, 128, 110]);
}
