//! Drawing with the chosen backend and getting the frame into the window, whatever fails.

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pollster::block_on;
use winit::window::Window;

use super::soft::SoftSurface;
use super::surface::Surface;
use crate::app::preferences::BackendKind;
use crate::frontend::adapters::{self, NO_ADAPTER};
use crate::render::compare::difference_picture;
use crate::render::gpu::{GpuError, Kernel, Presenter, Shaders, StageTimes, describe, is_software};
use crate::render::{Frame, GpuBackend, Plan, cpu, reference};

/// The wait between attempts to open a GPU that has failed.
const RETRY: Duration = Duration::from_secs(1);

pub struct Options {
    pub backend: BackendKind,
    pub adapter: Option<String>,
    pub kernel: Kernel,
    pub shaders: Option<Shaders>,
    pub cpu: cpu::Renderer,
    pub vsync: bool,
    /// A GPU that cannot be opened is an error, and no cause to draw on the CPU.
    pub requires_gpu: bool,
}

/// An open adapter, with the window's surface while that is in use.
struct Device {
    adapter: wgpu::Adapter,
    backend: GpuBackend,
    surface: Option<Surface>,
}

pub struct Painter {
    window: Arc<Window>,
    instance: wgpu::Instance,
    options: Options,
    /// Never `Auto`.
    active: BackendKind,
    has_hardware: bool,
    device: Option<Device>,
    /// When the GPU last failed, and why, unless it has drawn since.
    failure: Option<(Instant, GpuError)>,
    soft: Option<SoftSurface>,
    frame: Frame,
    /// Shows where the active backend differs from the reference, in place of its picture.
    pub shows_difference: bool,
}

impl Painter {
    pub fn new(
        window: Arc<Window>,
        instance: wgpu::Instance,
        adapters: &[wgpu::Adapter],
        options: Options,
    ) -> Result<Self, GpuError> {
        let is_hardware = |adapter: &wgpu::Adapter| !is_software(&adapter.get_info());
        let has_hardware = adapters.iter().any(is_hardware);
        let active = options.backend.resolved(has_hardware);
        let (device, failure, soft, frame, shows_difference) = Default::default();
        let mut painter = Self {
            window,
            instance,
            options,
            active,
            has_hardware,
            device,
            failure,
            soft,
            frame,
            shows_difference,
        };
        if painter.wants_device() {
            match painter.open_device() {
                Ok(device) => painter.device = Some(device),
                Err(error) if painter.options.requires_gpu => return Err(error),
                Err(error) => painter.give_up_gpu(&error),
            }
        }
        log::info!("drawing with {}", painter.describe());
        Ok(painter)
    }

    /// The active backend's name.
    pub fn name(&self) -> String {
        let is_column = self.active == BackendKind::Gpu && self.options.kernel == Kernel::Column;
        format!("{}{}", self.active, if is_column { "-column" } else { "" })
    }

    /// Its name, and what it runs on.
    pub fn describe(&self) -> String {
        match (self.active, &self.device) {
            (BackendKind::Gpu, Some(device)) => {
                format!("{}: {}", self.name(), describe(&device.adapter.get_info()))
            }
            (BackendKind::Cpu, _) => format!("cpu: {}", self.options.cpu),
            _ => self.name(),
        }
    }

    /// Why nothing is being drawn, if so.
    pub fn failure(&self) -> Option<&GpuError> {
        self.failure.as_ref().map(|(_, error)| error).filter(|_| self.active == BackendKind::Gpu)
    }

    /// Whether presenting waits for the display by itself.
    pub fn is_paced(&self) -> bool {
        self.options.vsync && self.has_hardware && self.failure.is_none()
    }

    /// Goes round the backends, past the GPU if none can be opened.
    pub fn next_backend(&mut self) {
        self.switch_to(self.active.next());
    }

    /// Takes up a change of the settings.
    pub fn follow(&mut self, backend: BackendKind, vsync: bool) {
        if std::mem::replace(&mut self.options.backend, backend) != backend {
            self.switch_to(backend.resolved(self.has_hardware));
        }
        if std::mem::replace(&mut self.options.vsync, vsync) != vsync {
            self.device.iter_mut().for_each(|device| device.surface = None);
        }
    }

    fn switch_to(&mut self, backend: BackendKind) {
        self.active = backend;
        if self.active == BackendKind::Gpu && self.device.is_none() {
            match self.open_device() {
                Ok(device) => self.device = Some(device),
                Err(error) => self.give_up_gpu(&error),
            }
        }
    }

    pub fn set_shaders(&mut self, shaders: Shaders) -> Result<(), GpuError> {
        if let Some(Device { backend, surface, .. }) = &mut self.device {
            let presenter = |it: &Surface| {
                block_on(Presenter::new(backend.gpu.device(), it.format(), &shaders))
            };
            let presenter = surface.as_ref().map(presenter).transpose()?;
            block_on(backend.renderer.set_shaders(&shaders))?;
            if let (Some(surface), Some(presenter)) = (surface, presenter) {
                surface.presenter = presenter;
            }
        }
        self.options.shaders = Some(shaders);
        Ok(())
    }

    /// The GPU's own times for a recent frame. They are taken only while `wanted`.
    pub fn stage_times(&mut self, wanted: bool) -> Option<StageTimes> {
        let renderer = &mut self.device.as_mut()?.backend.renderer;
        renderer.set_timing(wanted && self.active == BackendKind::Gpu);
        renderer.take_stage_times()
    }

    /// Draws a plan into memory with the active backend.
    pub fn capture(&mut self, plan: &Plan) -> Result<&Frame, GpuError> {
        match (self.active, &mut self.device) {
            (BackendKind::Gpu, Some(device)) => {
                _ = block_on(device.backend.render(plan, &mut self.frame))?
            }
            (BackendKind::Gpu, None) => return Err(GpuError::device("it is not open")),
            (BackendKind::Cpu, _) => self.options.cpu.render(plan, &mut self.frame),
            _ => _ = reference::render(plan, &mut self.frame),
        }
        if self.shows_difference {
            let mut expected = Frame::default();
            reference::render(plan, &mut expected);
            self.frame = difference_picture(&expected, &self.frame);
        }
        Ok(&self.frame)
    }

    /// Shows a plan in the window. A GPU that fails is opened again; only a failing display is an
    /// error.
    pub fn paint(&mut self, plan: &Plan) -> Result<(), Box<dyn Error>> {
        if self.wants_device() {
            let is_waiting = self.failure.as_ref().is_some_and(|(at, _)| at.elapsed() < RETRY);
            if !is_waiting {
                match self.paint_on_device(plan) {
                    Ok(()) => self.failure = None,
                    Err(error) => self.note_failure(error),
                }
            }
            if self.failure.is_none() || self.active == BackendKind::Gpu {
                return Ok(());
            }
        }
        // A window has one surface at a time.
        if let Some(device) = &mut self.device {
            device.surface = None;
        }
        self.capture(plan)?;
        let soft = self.soft.take().map_or_else(|| SoftSurface::new(&self.window), Ok)?;
        Ok(self.soft.insert(soft).present(&self.frame)?)
    }

    /// A software adapter would only slow down the showing of frames that it did not draw.
    fn wants_device(&self) -> bool {
        self.active == BackendKind::Gpu || self.has_hardware
    }

    fn paint_on_device(&mut self, plan: &Plan) -> Result<(), GpuError> {
        self.soft = None;
        if self.device.is_none() {
            self.device = Some(self.open_device()?);
        }
        let stays_on_gpu = self.active == BackendKind::Gpu && !self.shows_difference;
        if !stays_on_gpu {
            self.capture(plan)?;
        }
        let mut device = self.device.take().expect("it was opened above");
        let mut surface = device.surface.take().map_or_else(|| self.open_surface(&device), Ok)?;
        let backend = &mut device.backend;
        if let Some(target) = surface.acquire(&backend.gpu)? {
            let frame = match stays_on_gpu {
                true => backend.submit(plan).map(|()| backend.renderer.texture().clone())?,
                false => surface.presenter.upload(&self.frame)?,
            };
            surface.present(&backend.gpu, &frame, target)?;
        }
        self.device = Some(Device { surface: Some(surface), ..device });
        Ok(())
    }

    /// The best adapter that can draw in the window.
    fn open_device(&mut self) -> Result<Device, GpuError> {
        self.soft = None;
        let Options { adapter, kernel, shaders, .. } = &self.options;
        let mut last_error = GpuError::device(NO_ADAPTER);
        for adapter in
            adapters::select(&self.instance, adapter.as_deref()).map_err(GpuError::Device)?
        {
            let opened = block_on(GpuBackend::open(&adapter, *kernel, shaders.as_ref())).and_then(
                |backend| {
                    let device = Device { adapter, backend, surface: None };
                    Ok(Device { surface: Some(self.open_surface(&device)?), ..device })
                },
            );
            match opened {
                Ok(device) => return Ok(device),
                Err(error) => last_error = error,
            }
        }
        Err(last_error)
    }

    fn open_surface(&self, device: &Device) -> Result<Surface, GpuError> {
        let shaders = self.options.shaders.clone().unwrap_or_default();
        let gpu = (&device.adapter, &device.backend.gpu);
        Surface::new(&self.window, &self.instance, gpu, &shaders, self.options.vsync)
    }

    /// A second failure in a row ends the attempts, unless the GPU was asked for by name.
    fn note_failure(&mut self, error: GpuError) {
        self.device = None;
        match self.failure.replace((Instant::now(), error.clone())) {
            None => log::warn!("{error}; opening it again"),
            Some(_) if !self.options.requires_gpu => self.give_up_gpu(&error),
            Some(_) => {}
        }
    }

    fn give_up_gpu(&mut self, error: &GpuError) {
        log::warn!("{error}; going on without it");
        self.has_hardware = false;
        if self.active == BackendKind::Gpu {
            self.active = BackendKind::Cpu;
        }
    }
}
