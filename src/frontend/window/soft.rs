//! Showing frames with no GPU driver at all, through softbuffer.

use std::num::NonZeroU32;
use std::sync::Arc;

use glam::UVec2;
use softbuffer::{Context, SoftBufferError};
use winit::window::Window;

use crate::render::Frame;
use crate::render::frame::letterbox;

pub struct SoftSurface(softbuffer::Surface<Arc<Window>, Arc<Window>>);

impl SoftSurface {
    pub fn new(window: &Arc<Window>) -> Result<Self, SoftBufferError> {
        softbuffer::Surface::new(&Context::new(Arc::clone(window))?, Arc::clone(window)).map(Self)
    }

    /// Shows a frame, letterboxed and scaled by nearest neighbour as the GPU's presenter does.
    pub fn present(&mut self, frame: &Frame) -> Result<(), SoftBufferError> {
        let window = Arc::clone(self.0.window());
        let window_px = UVec2::from(<[u32; 2]>::from(window.inner_size()));
        let (Some(width), Some(height)) =
            (NonZeroU32::new(window_px.x), NonZeroU32::new(window_px.y))
        else {
            return Ok(());
        };
        self.0.resize(width, height)?;
        let mut buffer = self.0.buffer_mut()?;
        // Softbuffer keeps blue in the low byte.
        let convert = |pixel: u32| pixel.swap_bytes() >> 8;

        let frame_px = frame.size().0;
        if frame_px == window_px {
            for (to, &from) in buffer.iter_mut().zip(frame.pixels()) {
                *to = convert(from);
            }
        } else {
            buffer.fill(0);
            let (corner, size) = letterbox(frame_px, window_px);
            // The source pixel under the centre of a pixel of the window, along one axis.
            let nearest =
                |at: u32, axis: usize| ((2 * at + 1) * frame_px[axis] / (2 * size[axis])) as usize;
            let columns: Vec<usize> = (0..size.x).map(|x| nearest(x, 0)).collect();
            for (y, row) in
                (0..size.y).zip(buffer.chunks_mut(window_px.x as usize).skip(corner.y as usize))
            {
                let from = &frame.pixels()[nearest(y, 1) * frame_px.x as usize..];
                for (to, &x) in row[corner.x as usize..].iter_mut().zip(&columns) {
                    *to = convert(from[x]);
                }
            }
        }
        window.pre_present_notify();
        buffer.present()
    }
}
