//! Showing frames with no GPU driver at all.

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

    /// Places the frame as the GPU's presenter does.
    pub fn present(&mut self, frame: &Frame) -> Result<(), SoftBufferError> {
        let window = Arc::clone(self.0.window());
        let room = UVec2::from(<[u32; 2]>::from(window.inner_size()));
        let (Some(width), Some(height)) = (NonZeroU32::new(room.x), NonZeroU32::new(room.y)) else {
            return Ok(());
        };
        self.0.resize(width, height)?;
        let mut buffer = self.0.buffer_mut()?;
        // Softbuffer keeps blue in the low byte.
        let convert = |pixel: u32| pixel.swap_bytes() >> 8;

        let source = frame.size().0;
        if source == room {
            buffer.iter_mut().zip(frame.pixels()).for_each(|(to, &from)| *to = convert(from));
        } else {
            buffer.fill(0);
            let (corner, size) = letterbox(source, room);
            let nearest =
                |at: u32, axis: usize| ((2 * at + 1) * source[axis] / (2 * size[axis])) as usize;
            let columns: Vec<usize> = (0..size.x).map(|x| nearest(x, 0)).collect();
            for (y, row) in
                (0..size.y).zip(buffer.chunks_mut(room.x as usize).skip(corner.y as usize))
            {
                let from = &frame.pixels()[nearest(y, 1) * source.x as usize..];
                for (to, &x) in row[corner.x as usize..].iter_mut().zip(&columns) {
                    *to = convert(from[x]);
                }
            }
        }
        window.pre_present_notify();
        buffer.present()
    }
}
