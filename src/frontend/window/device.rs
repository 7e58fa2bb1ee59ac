//! An open GPU that draws in the window: a renderer, a swapchain, and the pass between the two.

use std::sync::Arc;

use pollster::block_on;
use winit::window::Window;

use super::swapchain::Swapchain;
use crate::render::gpu::{
    GpuError, HudPresenter, Kernel, Presenter, Shaders, StripRows, ranked_adapters,
};
use crate::render::{Frame, GpuBackend, HudLayer, Plan};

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
    presenters: Presenters,
    pub backend: GpuBackend,
}

/// Both are compiled at once, since the automatic scale may change from one to the other in play.
struct Presenters {
    plain: Presenter,
    with_hud: HudPresenter,
}

impl Presenters {
    fn new(
        backend: &GpuBackend,
        swapchain: &Swapchain,
        shaders: &Shaders,
    ) -> Result<Self, GpuError> {
        let device = backend.gpu.device();
        Ok(Self {
            plain: block_on(Presenter::new(device, swapchain.format(), shaders))?,
            with_hud: block_on(HudPresenter::new(device, swapchain.format(), shaders))?,
        })
    }

    fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &wgpu::Texture,
        hud: Option<&Arc<HudLayer>>,
        target: &wgpu::Texture,
    ) -> Result<(), GpuError> {
        match hud {
            Some(hud) => self.with_hud.record(encoder, frame, hud, target)?,
            None => self.plain.record(encoder, frame, target),
        }
        Ok(())
    }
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
        let presenters = Presenters::new(&backend, &swapchain, &shaders)?;
        Ok(Self { swapchain, presenters, backend })
    }

    /// Switches to other shaders, or keeps the present ones if the device refuses them.
    pub fn set_shaders(&mut self, shaders: &Shaders) -> Result<(), GpuError> {
        let presenters = Presenters::new(&self.backend, &self.swapchain, shaders)?;
        block_on(self.backend.renderer.set_shaders(shaders))?;
        self.presenters = presenters;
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
    pub fn show_plan(&mut self, plan: &Plan, hud: Option<&Arc<HudLayer>>) -> Result<(), GpuError> {
        let GpuBackend { renderer, kernel, .. } = &mut self.backend;
        self.swapchain.present(|encoder, target| {
            renderer.record(encoder, plan, *kernel)?;
            self.presenters.record(encoder, renderer.texture(), hud, target)
        })
    }

    /// Presents a frame that was drawn into memory.
    pub fn show_frame(
        &mut self,
        frame: &Frame,
        hud: Option<&Arc<HudLayer>>,
    ) -> Result<(), GpuError> {
        let texture = self.presenters.plain.upload(frame)?;
        self.swapchain
            .present(|encoder, target| self.presenters.record(encoder, &texture, hud, target))
    }
}
