//! The window's wgpu surface: configuring it, acquiring its next texture, and presenting that.

use std::sync::Arc;

use wgpu::{CurrentSurfaceTexture, PresentMode, SurfaceCapabilities, TextureFormat};
use winit::window::Window;

use crate::render::gpu::{Gpu, GpuError};

/// The frames in flight. With one, the CPU and the GPU cannot overlap, and a heavy frame halves the
/// rate. Each beyond two is only another refresh of lag behind the mouse.
const FRAME_LATENCY: u32 = 2;

pub struct Swapchain {
    /// The texture for the next frame. It is kept until it is presented, since Vulkan has no other
    /// way to give one back. It is the first field because it must be dropped before its surface.
    acquired: Option<wgpu::SurfaceTexture>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    /// Whether the surface has a mode that does not wait for the display.
    can_skip_vsync: bool,
    gpu: Gpu,
    window: Arc<Window>,
}

impl Swapchain {
    pub fn new(
        window: &Arc<Window>,
        instance: &wgpu::Instance,
        adapter: &wgpu::Adapter,
        gpu: &Gpu,
        vsync: bool,
    ) -> Result<Self, GpuError> {
        let surface = instance.create_surface(Arc::clone(window)).map_err(GpuError::device)?;
        let mut config = surface
            .get_default_config(adapter, 1, 1)
            .ok_or_else(|| GpuError::device("this adapter cannot draw in the window"))?;
        // A format that is not sRGB stores the frame's bytes as they are, but is seldom the default.
        let plain = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];
        let SurfaceCapabilities { formats, present_modes, .. } = surface.get_capabilities(adapter);
        config.format = formats.into_iter().find(|it| plain.contains(it)).unwrap_or(config.format);
        config.present_mode = present_mode(vsync);
        config.desired_maximum_frame_latency = FRAME_LATENCY;
        Ok(Self {
            acquired: None,
            surface,
            config,
            is_configured: false,
            can_skip_vsync: present_modes
                .iter()
                .any(|mode| matches!(mode, PresentMode::Immediate | PresentMode::Mailbox)),
            gpu: gpu.clone(),
            window: Arc::clone(window),
        })
    }

    pub fn format(&self) -> TextureFormat {
        self.config.format
    }

    /// Takes effect with the next texture that is acquired.
    pub fn set_vsync(&mut self, vsync: bool) {
        if self.config.present_mode != present_mode(vsync) {
            self.config.present_mode = present_mode(vsync);
            self.is_configured = false;
        }
    }

    /// Gets the texture for the next frame, unless it is held already. With vsync, this is where a
    /// frame waits for the display. Returns false if there is none now, and the frame is skipped.
    pub fn acquire(&mut self) -> Result<bool, GpuError> {
        if self.acquired.is_some() {
            return Ok(true);
        }
        self.configure()?;
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => self.acquired = Some(texture),
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.acquired = Some(texture);
                self.is_configured = false;
            }
            CurrentSurfaceTexture::Outdated => self.is_configured = false,
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                // A fault of the device, if it has reported one, is the better explanation.
                self.gpu.check()?;
                return Err(GpuError::device("the device or the window's surface was lost"));
            }
        }
        Ok(self.acquired.is_some())
    }

    /// Submits what `record` draws on the acquired texture, and presents that.
    pub fn present(
        &mut self,
        record: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Texture) -> Result<(), GpuError>,
    ) -> Result<(), GpuError> {
        let target = self.acquired.take().expect("a frame is drawn only after `acquire`");
        self.gpu.submit(|encoder| record(encoder, &target.texture))?;
        log::trace!("presenting");
        if self.config.present_mode == PresentMode::AutoVsync || !self.can_skip_vsync {
            // On Wayland, this has winit hold the next redraw back until the display is ready for it.
            // Otherwise a hidden window would block in the driver.
            self.window.pre_present_notify();
        }
        self.gpu.device().queue().present(target);
        self.gpu.check()
    }

    /// Configures the surface if it is new or outdated, or if the window has another size.
    fn configure(&mut self) -> Result<(), GpuError> {
        let limit = self.gpu.device().limits().max_texture_dimension_2d;
        let size = self.window.inner_size();
        let width = size.width.clamp(1, limit);
        let height = size.height.clamp(1, limit);
        if !self.is_configured || width != self.config.width || height != self.config.height {
            self.config.width = width;
            self.config.height = height;
            self.surface.configure(self.gpu.device(), &self.config);
            self.gpu.check()?;
            self.is_configured = true;
        }
        Ok(())
    }
}

fn present_mode(vsync: bool) -> PresentMode {
    if vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync }
}
