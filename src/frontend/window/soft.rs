//! Showing frames with no GPU driver at all, through softbuffer.

use std::num::NonZeroU32;
use std::sync::Arc;

use glam::UVec2;
use softbuffer::{Context, SoftBufferError};
use winit::window::Window;

use crate::render::frame::{letterbox, nearest};
use crate::render::{Frame, HudLayer};

pub struct SoftSurface(softbuffer::Surface<Arc<Window>, Arc<Window>>);

impl SoftSurface {
    pub fn new(window: &Arc<Window>) -> Result<Self, SoftBufferError> {
        softbuffer::Surface::new(&Context::new(Arc::clone(window))?, Arc::clone(window)).map(Self)
    }

    /// Shows a frame as the GPU's presenters do: scaled by nearest neighbour, and either letterboxed
    /// or under the HUD's layer.
    pub fn present(
        &mut self,
        frame: &Frame,
        hud: Option<&HudLayer>,
        vsync: bool,
    ) -> Result<(), SoftBufferError> {
        let window = Arc::clone(self.0.window());
        // If the window has changed its size since the layer was drawn, the next frame follows it.
        let window_px = match hud {
            Some(hud) => hud.window_size().0,
            None => UVec2::from(<[u32; 2]>::from(window.inner_size())),
        };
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
        if let Some(hud) = hud {
            hud.compose(frame, &mut buffer, convert);
        } else if frame_px == window_px {
            for (to, &from) in buffer.iter_mut().zip(frame.pixels()) {
                *to = convert(from);
            }
        } else {
            buffer.fill(0);
            let (corner, size) = letterbox(frame_px, window_px);
            let columns: Vec<usize> = (0..size.x).map(|x| nearest(x, size.x, frame_px.x)).collect();
            for (y, row) in
                (0..size.y).zip(buffer.chunks_mut(window_px.x as usize).skip(corner.y as usize))
            {
                let from = &frame.pixels()[nearest(y, size.y, frame_px.y) * frame_px.x as usize..];
                for (to, &x) in row[corner.x as usize..].iter_mut().zip(&columns) {
                    *to = convert(from[x]);
                }
            }
        }
        if vsync {
            // On Wayland, this has winit hold the next redraw back until the display is ready for it.
            window.pre_present_notify();
        }
        buffer.present()
    }
}
