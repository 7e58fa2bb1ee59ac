//! Frames as a YUV4MPEG2 stream, with colour for every pixel so that any size will do.

use crate::render::{Frame, Size};

/// BT.601 in the limited range, which readers take a stream for: weights in 256ths, and offsets.
const PLANES: [([i32; 3], i32); 3] =
    [([66, 129, 25], 16), ([-38, -74, 112], 128), ([112, -94, -18], 128)];

pub fn header(size: Size, fps: u32) -> Vec<u8> {
    let (width, height) = (size.width(), size.height());
    format!("YUV4MPEG2 W{width} H{height} F{fps}:1 Ip A1:1 C444 XCOLORRANGE=LIMITED\n").into()
}

pub fn append(frame: &Frame, out: &mut Vec<u8>) {
    out.extend(b"FRAME\n");
    for (weights, offset) in PLANES {
        out.extend(frame.pixels().iter().map(|pixel| {
            let [red, green, blue, _] = pixel.to_le_bytes().map(i32::from);
            (((weights[0] * red + weights[1] * green + weights[2] * blue + 128) >> 8) + offset)
                as u8
        }));
    }
}

#[cfg(test)]
#[test]
fn colours_take_their_standard_values() {
    let (mut frame, mut out) = (Frame::default(), Vec::new());
    frame.resize(Size::new(3, 1).unwrap()).copy_from_slice(&[0xff00_0000, u32::MAX, 0xffff_0000]);
    append(&frame, &mut out);
    assert_eq!(out[6..], [16, 235, 41, 128, 128, 240, 128, 128, 110]);
}
