//! Showing frames through wgpu.

use std::sync::Arc;

use pollster::block_on;
use wgpu::CurrentSurfaceTexture;
use winit::window::Window;

use crate::render::gpu::{Gpu, GpuError, Presenter, Shaders};

pub struct Surface {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    pub presenter: Presenter,
}

impl Surface {
    pub fn new(
        window: &Arc<Window>,
        instance: &wgpu::Instance,
        (adapter, gpu): (&wgpu::Adapter, &Gpu),
        shaders: &Shaders,
        vsync: bool,
    ) -> Result<Self, GpuError> {
        let surface = instance.create_surface(Arc::clone(window)).map_err(GpuError::device)?;
        let mut config = (surface.get_default_config(adapter, 1, 1))
            .ok_or_else(|| GpuError::device("this adapter cannot draw in the window"))?;
        // A plain format stores the frame's bytes as they are. Native lists put sRGB ones first.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let formats = surface.get_capabilities(adapter).formats;
        config.format = formats.into_iter().find(|it| plain.contains(it)).unwrap_or(config.format);
        config.present_mode =
            if vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        // Each frame in the queue is a frame of lag behind the mouse.
        config.desired_maximum_frame_latency = if vsync { 1 } else { 2 };
        let presenter = block_on(Presenter::new(gpu.device(), config.format, shaders))?;
        Ok(Self { window: Arc::clone(window), surface, config, is_configured: false, presenter })
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    /// The texture to draw the next frame in; `None` if that frame is to be skipped.
    pub fn acquire(&mut self, gpu: &Gpu) -> Result<Option<wgpu::SurfaceTexture>, GpuError> {
        let limit = gpu.device().limits().max_texture_dimension_2d;
        let size = self.window.inner_size();
        let size = (size.width.clamp(1, limit), size.height.clamp(1, limit));
        if !self.is_configured || size != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size;
            self.surface.configure(gpu.device(), &self.config);
            gpu.check()?;
            self.is_configured = true;
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => Ok(Some(texture)),
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.is_configured = false;
                Ok(Some(texture))
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => Ok(None),
            CurrentSurfaceTexture::Outdated => {
                self.is_configured = false;
                Ok(None)
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                gpu.check().and(Err(GpuError::device("the window's surface was lost")))
            }
        }
    }

    pub fn present(
        &mut self,
        gpu: &Gpu,
        frame: &wgpu::Texture,
        target: wgpu::SurfaceTexture,
    ) -> Result<(), GpuError> {
        gpu.submit(|encoder| {
            self.presenter.record(encoder, frame, &target.texture);
            Ok(())
        })?;
        self.window.pre_present_notify();
        gpu.device().queue().present(target);
        gpu.check()
    }
}
