//! Drawing with the chosen backend, and getting the frame into the window whatever fails.
//!
//! A frame reaches the window through a GPU's swapchain or, without one, through softbuffer.
//! [`Failover`] decides which GPU that is.

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pollster::block_on;
use wgpu::AdapterInfo;
use winit::window::Window;

use super::device::{GpuOptions, WindowDevice};
use super::failover::{Failover, Verdict};
use super::soft::SoftSurface;
use crate::adapters::NO_ADAPTER;
use crate::app::preferences::BackendKind;
use crate::render::compare::difference_picture;
use crate::render::gpu::{GpuError, Kernel, Shaders, StageTimes, describe, is_software};
use crate::render::{Frame, HudLayer, Plan, cpu, reference};

pub struct PainterOptions {
    pub backend: BackendKind,
    pub adapter: Option<String>,
    pub gpu: GpuOptions,
    pub cpu: cpu::Renderer,
    pub vsync: bool,
    /// The `gpu` backend never gives way to the CPU.
    pub requires_gpu: bool,
}

/// What has drawn in the window so far.
///
/// On Windows, once a flip-model swapchain has presented in a window, GDI and so softbuffer can
/// never draw there again. So a window stays with its first adapter, and is replaced if that one is
/// given up. This is done on every system, so that every system tests it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum WindowOwner {
    Nobody,
    CurrentAdapter,
    AbandonedAdapter,
}

pub struct Painter {
    device: Option<WindowDevice>,
    soft: Option<SoftSurface>,
    window: Arc<Window>,
    window_owner: WindowOwner,
    instance: wgpu::Instance,
    options: PainterOptions,
    /// The backend that was last asked for, in the settings or by its key.
    chosen: BackendKind,
    failover: Failover<AdapterInfo>,
    /// Why the GPU failed, until a frame is shown again.
    failure: Option<GpuError>,
    loading_time: Duration,
    /// How long the last frame that was drawn into memory took, until that is asked for.
    capture_time: Option<Duration>,
    frame: Frame,
    /// Shows where the active backend differs from the reference, in place of its picture.
    /// With this, frames show their difference from the reference's, and this text over that.
    pub text_over_difference: Option<HudLayer>,
}

impl Painter {
    /// `adapters` are those that may be used, best first.
    pub fn new(
        window: Arc<Window>,
        instance: wgpu::Instance,
        adapters: Vec<AdapterInfo>,
        options: PainterOptions,
    ) -> Result<Self, GpuError> {
        if adapters.is_empty() && options.requires_gpu {
            return Err(GpuError::device(NO_ADAPTER));
        }
        let backend = options.backend;
        let mut painter = Self {
            device: None,
            soft: None,
            window,
            window_owner: WindowOwner::Nobody,
            instance,
            options,
            chosen: backend,
            failover: Failover::new(adapters),
            failure: None,
            loading_time: Duration::ZERO,
            capture_time: None,
            frame: Frame::default(),
            text_over_difference: None,
        };
        painter.choose(backend);
        log::info!("drawing with {}", painter.describe());
        Ok(painter)
    }

    /// The backend that draws, which is never `Auto`.
    fn active(&self) -> BackendKind {
        match self.chosen.resolved(self.has_hardware()) {
            BackendKind::Gpu if self.failover.current().is_none() => BackendKind::Cpu,
            backend => backend,
        }
    }

    fn has_hardware(&self) -> bool {
        self.failover.current().is_some_and(|adapter| !is_software(adapter))
    }

    /// The active backend's name.
    pub fn name(&self) -> String {
        match self.active() {
            BackendKind::Gpu if self.options.gpu.kernel == Kernel::Column => "gpu-column".into(),
            backend => backend.to_string(),
        }
    }

    /// The active backend's name, and what it runs on.
    pub fn describe(&self) -> String {
        match (self.active(), self.failover.current()) {
            (BackendKind::Gpu, Some(adapter)) => format!("{}: {}", self.name(), describe(adapter)),
            (BackendKind::Cpu, _) => format!("cpu: {}", self.options.cpu),
            _ => self.name(),
        }
    }

    /// Why nothing is being shown, if the GPU is the cause.
    pub fn failure(&self) -> Option<&GpuError> {
        self.failure.as_ref()
    }

    /// Whether acquiring a texture waits for the display, so that frames need no timer.
    pub fn waits_for_display(&self) -> bool {
        self.options.vsync && self.has_hardware()
    }

    /// Returns the time that went into opening devices and compiling pipelines since the last call.
    pub fn take_loading_time(&mut self) -> Duration {
        std::mem::take(&mut self.loading_time)
    }

    /// Returns the time that drawing took, if a frame was drawn into memory since the last call.
    pub fn take_capture_time(&mut self) -> Option<Duration> {
        self.capture_time.take()
    }

    pub fn next_backend(&mut self) {
        self.choose(self.active().next());
    }

    /// Applies the player's settings, if they have changed.
    pub fn apply_settings(&mut self, backend: BackendKind, vsync: bool) {
        if self.options.backend != backend {
            self.options.backend = backend;
            self.choose(backend);
        }
        self.options.vsync = vsync;
        if let Some(device) = &mut self.device {
            device.swapchain.set_vsync(vsync);
        }
    }

    fn choose(&mut self, backend: BackendKind) {
        self.chosen = backend;
        if backend == BackendKind::Gpu && self.failover.current().is_none() {
            self.failover.start_over();
            if self.failover.current().is_none() {
                log::warn!("{NO_ADAPTER}; going on without it");
            }
        }
    }

    pub fn set_shaders(&mut self, shaders: Shaders) -> Result<(), GpuError> {
        if let Some(device) = &mut self.device {
            device.set_shaders(&shaders)?;
        }
        self.options.gpu.shaders = Some(shaders);
        Ok(())
    }

    /// The GPU's own times for a recent frame. They are taken only while `wanted`.
    pub fn stage_times(&mut self, wanted: bool) -> Option<StageTimes> {
        let is_timed = wanted && self.active() == BackendKind::Gpu;
        let renderer = &mut self.device.as_mut()?.backend.renderer;
        renderer.set_timing(is_timed);
        renderer.take_stage_times()
    }

    /// Whether nothing more can be shown until [`Self::set_window`] is called.
    pub fn needs_new_window(&self) -> bool {
        self.window_owner == WindowOwner::AbandonedAdapter
    }

    pub fn set_window(&mut self, window: Arc<Window>) {
        self.window = window;
        self.window_owner = WindowOwner::Nobody;
    }

    /// Waits until the window can take a frame. Returns false if the frame has to be skipped.
    ///
    /// [`Self::paint`] does this too, but input that is read after the wait is fresher.
    pub fn acquire(&mut self) -> Result<bool, GpuError> {
        if self.needs_new_window() {
            return Ok(false);
        }
        if !self.presents_through_device() {
            return Ok(true);
        }
        if self.failover.is_waiting(Instant::now()) {
            return Ok(false);
        }
        match self.acquire_on_device() {
            Ok(is_ready) => Ok(is_ready),
            Err(error) => self.fail_over(error).map(|()| false),
        }
    }

    /// Shows a plan in the window. Returns false if the frame was skipped. A failing GPU is an error
    /// only if one is required and none works.
    pub fn paint(
        &mut self,
        plan: &Plan,
        hud: Option<&Arc<HudLayer>>,
    ) -> Result<bool, Box<dyn Error>> {
        if !self.acquire()? {
            return Ok(false);
        }
        if self.presents_through_device() {
            if let Err(error) = self.paint_on_device(plan, hud) {
                self.fail_over(error)?;
                return Ok(false);
            }
            self.failover.note_success();
        } else {
            self.capture(plan)?;
            let soft = match &mut self.soft {
                Some(soft) => soft,
                None => self.soft.insert(SoftSurface::new(&self.window)?),
            };
            soft.present(&self.frame, hud.map(Arc::as_ref), self.options.vsync)?;
        }
        self.failure = None;
        Ok(true)
    }

    /// Draws a plan into memory with the active backend.
    pub fn capture(&mut self, plan: &Plan) -> Result<&Frame, GpuError> {
        let start = Instant::now();
        match self.active() {
            BackendKind::Gpu => {
                let device = self.device.as_mut().ok_or_else(not_open)?;
                block_on(device.backend.render(plan, &mut self.frame))?;
            }
            BackendKind::Cpu => self.options.cpu.render(plan, &mut self.frame),
            _ => _ = reference::render(plan, &mut self.frame),
        }
        if let Some(text) = &self.text_over_difference {
            let mut expected = Frame::default();
            reference::render(plan, &mut expected);
            let difference = difference_picture(&expected, &self.frame);
            text.compose(&difference, self.frame.pixels_mut(), |pixel| pixel | 0xff00_0000);
        }
        self.capture_time = Some(start.elapsed());
        Ok(&self.frame)
    }

    /// A software adapter would only slow down frames that it did not draw, so it is not opened for
    /// those. Once it owns the window, though, it is the only way in.
    fn presents_through_device(&self) -> bool {
        self.active() == BackendKind::Gpu
            || self.has_hardware()
            || self.window_owner == WindowOwner::CurrentAdapter
    }

    fn acquire_on_device(&mut self) -> Result<bool, GpuError> {
        let device = match &mut self.device {
            Some(device) => device,
            None => {
                // A window has one surface at a time.
                self.soft = None;
                let adapter = self.failover.current().ok_or_else(not_open)?;
                let PainterOptions { gpu, vsync, .. } = &self.options;
                let start = Instant::now();
                let opened = WindowDevice::open(&self.window, &self.instance, adapter, gpu, *vsync);
                self.loading_time += start.elapsed();
                self.device.insert(opened?)
            }
        };
        self.window_owner = WindowOwner::CurrentAdapter;
        #[cfg(debug_assertions)]
        super::fault_injection::lose_if_asked(device.backend.gpu.device(), "acquire");
        device.swapchain.acquire()
    }

    fn paint_on_device(
        &mut self,
        plan: &Plan,
        hud: Option<&Arc<HudLayer>>,
    ) -> Result<(), GpuError> {
        let draws_on_gpu = self.active() == BackendKind::Gpu;
        let device = self.device.as_mut().ok_or_else(not_open)?;
        #[cfg(debug_assertions)]
        super::fault_injection::lose_if_asked(device.backend.gpu.device(), "draw");
        let start = Instant::now();
        if draws_on_gpu && device.prepare(plan) {
            self.loading_time += start.elapsed();
        }
        if draws_on_gpu && self.text_over_difference.is_none() {
            return device.show_plan(plan, hud);
        }
        self.capture(plan)?;
        self.device.as_mut().ok_or_else(not_open)?.show_frame(&self.frame, hud)
    }

    /// Closes the device that has failed, and carries out the verdict on its adapter.
    fn fail_over(&mut self, error: GpuError) -> Result<(), GpuError> {
        self.device = None;
        let adapter = self.failover.current().map(describe).unwrap_or_default();
        let requires_gpu = self.options.requires_gpu && self.chosen == BackendKind::Gpu;
        let verdict = self.failover.note_failure(Instant::now(), requires_gpu);
        match verdict {
            Verdict::Reopen => log::warn!("{adapter}: {error}; opening it again"),
            Verdict::MoveOn => log::warn!("{adapter}: {error}; going on with {}", self.describe()),
            Verdict::StartOver => log::error!("{adapter}: {error}; trying every adapter again"),
            Verdict::Abort => return Err(error),
        }
        if verdict != Verdict::Reopen && self.window_owner == WindowOwner::CurrentAdapter {
            self.window_owner = WindowOwner::AbandonedAdapter;
        }
        self.failure = Some(error);
        Ok(())
    }
}

fn not_open() -> GpuError {
    GpuError::device("it is not open")
}
