//! A canvas that WebGPU draws on.

use std::time::Duration;

use wasm_bindgen::prelude::*;
use wgpu::CurrentSurfaceTexture;

use crate::render::gpu::{GpuError, Kernel, Presenter, Shaders, is_software};
use crate::render::{GpuBackend, Plan};

#[wasm_bindgen]
pub struct GpuCanvas {
    backend: GpuBackend,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    presenter: Presenter,
}

pub async fn find_adapter() -> Result<(wgpu::Instance, wgpu::Adapter), String> {
    if !wgpu::util::is_browser_webgpu_supported().await {
        return Err("this browser offers no WebGPU here".into());
    }
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let power_preference = wgpu::PowerPreference::HighPerformance;
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    let adapter = instance.request_adapter(&options).await.or(Err("WebGPU offers no adapter"))?;
    Ok((instance, adapter))
}

#[wasm_bindgen]
impl GpuCanvas {
    pub async fn open(canvas: web_sys::HtmlCanvasElement) -> Result<GpuCanvas, JsError> {
        let (instance, adapter) = find_adapter().await.map_err(|reason| JsError::new(&reason))?;
        let backend = GpuBackend::open(&adapter, Kernel::Strips, None).await?;
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let config = surface
            .get_default_config(&adapter, 1, 1)
            .ok_or(JsError::new("the canvas is of no use"))?;
        surface.configure(backend.gpu.device(), &config);
        let presenter =
            Presenter::new(backend.gpu.device(), config.format, &Shaders::default()).await?;
        Ok(Self { backend, surface, config, presenter })
    }
}

impl GpuCanvas {
    pub fn name(&self) -> String {
        let is_software = is_software(&self.backend.gpu.device().adapter_info());
        format!("drawn with WebGPU{}", if is_software { " on a software adapter" } else { "" })
    }

    pub fn draw(&mut self, plan: &Plan) -> Result<(), GpuError> {
        let GpuBackend { gpu, renderer, kernel, .. } = &mut self.backend;
        gpu.check()?;
        let size = (plan.size().width(), plan.size().height());
        if (self.config.width, self.config.height) != size {
            (self.config.width, self.config.height) = size;
            self.surface.configure(gpu.device(), &self.config);
        }
        let (CurrentSurfaceTexture::Success(target) | CurrentSurfaceTexture::Suboptimal(target)) =
            self.surface.get_current_texture()
        else {
            return Err(GpuError::device("the canvas was lost"));
        };
        gpu.submit(|encoder| {
            renderer.record(encoder, plan, *kernel)?;
            self.presenter.record(encoder, renderer.texture(), &target.texture);
            Ok(())
        })?;
        gpu.device().queue().present(target);
        Ok(())
    }

    /// The GPU's own time for a recent frame. It is taken only while `wanted`.
    pub fn drawing_time(&mut self, wanted: bool) -> Option<Duration> {
        self.backend.renderer.set_timing(wanted);
        self.backend.renderer.take_stage_times().map(|times| times.total)
    }

    /// Resolves once the GPU has done all that it was given, or has failed.
    pub fn finished(&self) -> js_sys::Promise {
        let gpu = self.backend.gpu.clone();
        wasm_bindgen_futures::future_to_promise(
            async move { Ok(gpu.finish().await.is_ok().into()) },
        )
    }
}
