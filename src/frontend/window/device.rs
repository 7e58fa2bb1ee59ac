//! An open GPU that draws in the window: a renderer, a swapchain, and the pass between the two.

use std::sync::Arc;

use pollster::block_on;
use winit::window::Window;

use super::swapchain::Swapchain;
use crate::render::gpu::{GpuError, Kernel, Presenter, Shaders, StripRows, ranked_adapters};
use crate::render::{Frame, GpuBackend, Plan};

/// How the renderer is set up, on whichever adapter.
pub struct GpuOptions {
    pub kernel: Kernel,
    /// `None` leaves the adapter's default.
    pub strip_rows: Option<StripRows>,
    /// `None` stands for the embedded ones.
    pub shaders: Option<Shaders>,
}

pub struct WindowDevice {
    pub swapchain: Swapchain,
    presenter: Presenter,
    pub backend: GpuBackend,
}

impl WindowDevice {
    pub fn open(
        window: &Arc<Window>,
        instance: &wgpu::Instance,
        info: &wgpu::AdapterInfo,
        options: &GpuOptions,
        vsync: bool,
    ) -> Result<Self, GpuError> {
        // An adapter that has lost its device cannot open another, so it is looked up afresh.
        let adapter = block_on(ranked_adapters(instance))
            .into_iter()
            .find(|adapter| adapter.get_info() == *info)
            .ok_or_else(|| GpuError::device("the adapter is gone"))?;
        let shaders = options.shaders.as_ref();
        let mut backend = block_on(GpuBackend::open(&adapter, options.kernel, shaders))?;
        if let Some(rows) = options.strip_rows {
            backend.renderer.set_strip_rows(rows);
        }
        let swapchain = Swapchain::new(window, instance, &adapter, &backend.gpu, vsync)?;
        let shaders = shaders.cloned().unwrap_or_default();
        let presenter =
            block_on(Presenter::new(backend.gpu.device(), swapchain.format(), &shaders))?;
        Ok(Self { swapchain, presenter, backend })
    }

    /// Switches to other shaders, or keeps the present ones if the device refuses them.
    pub fn set_shaders(&mut self, shaders: &Shaders) -> Result<(), GpuError> {
        let device = self.backend.gpu.device();
        let presenter = block_on(Presenter::new(device, self.swapchain.format(), shaders))?;
        block_on(self.backend.renderer.set_shaders(shaders))?;
        self.presenter = presenter;
        Ok(())
    }

    /// Compiles every pipeline that the plan's level can need. Returns whether any was new.
    pub fn prepare(&mut self, plan: &Plan) -> bool {
        let GpuBackend { renderer, kernel, .. } = &mut self.backend;
        let count_before = renderer.pipeline_count();
        renderer.prepare(plan, *kernel);
        renderer.pipeline_count() > count_before
    }

    /// Renders a plan and presents it, in one submit and without waiting for the GPU.
    pub fn show_plan(&mut self, plan: &Plan) -> Result<(), GpuError> {
        let GpuBackend { renderer, kernel, .. } = &mut self.backend;
        self.swapchain.present(|encoder, target| {
            renderer.record(encoder, plan, *kernel)?;
            self.presenter.record(encoder, renderer.texture(), target);
            Ok(())
        })
    }

    /// Presents a frame that was drawn into memory.
    pub fn show_frame(&mut self, frame: &Frame) -> Result<(), GpuError> {
        let texture = self.presenter.upload(frame)?;
        self.swapchain.present(|encoder, target| {
            self.presenter.record(encoder, &texture, target);
            Ok(())
        })
    }
}
