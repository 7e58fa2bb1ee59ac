//! Choosing an adapter and opening it.

use std::sync::{Arc, OnceLock};

use wgpu::{Adapter, AdapterInfo, Backend, DeviceType};

use super::GpuError;

/// The adapters that can run compute shaders, best first: discrete before integrated before
/// software, and OpenGL last among equals.
pub async fn ranked_adapters(instance: &wgpu::Instance) -> Vec<Adapter> {
    let mut adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
    adapters.retain(has_compute_shaders);
    adapters.sort_by_key(|adapter| rank(&adapter.get_info()));
    adapters
}

fn has_compute_shaders(adapter: &Adapter) -> bool {
    // wgpu asks for OpenGL 3.3, and NVIDIA's driver gives exactly that. It lists the extension for
    // compute shaders, but wgpu then writes GLSL 3.30, which has none, and the device fails to open.
    let info = adapter.get_info();
    let is_opengl_3 = info.backend == Backend::Gl && info.driver_info.starts_with("3.");
    let flags = adapter.get_downlevel_capabilities().flags;
    flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS) && !is_opengl_3
}

fn rank(info: &AdapterInfo) -> (u8, bool) {
    let kind = match info.device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    };
    (kind, info.backend == Backend::Gl)
}

/// Whether an adapter is a program that runs on the processor.
pub fn is_software(info: &AdapterInfo) -> bool {
    info.device_type == DeviceType::Cpu
}

/// An adapter's name, its graphics API and whether it is software, on one line.
pub fn describe(info: &AdapterInfo) -> String {
    format!(
        "{} ({:?}{})",
        info.name,
        info.backend,
        if is_software(info) { ", software" } else { "" }
    )
}

/// An open device, whose failures become errors and not panics.
#[derive(Clone, Debug)]
pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens an adapter with the lowest limits, so that what works here works everywhere.
    pub async fn open(adapter: &Adapter) -> Result<Self, GpuError> {
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("gridcast"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: wgpu::Limits::downlevel_defaults().using_resolution(adapter.limits()),
            ..Default::default()
        };
        let (device, queue) =
            adapter.request_device(&descriptor).await.map_err(GpuError::device)?;

        // Only the first fault is kept, since those after it merely follow from it.
        let fault = Arc::new(OnceLock::new());
        let on_error = Arc::clone(&fault);
        let on_loss = Arc::clone(&fault);
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        device.set_device_lost_callback(move |reason, message| {
            on_loss.get_or_init(|| format!("the device was lost ({reason:?}) {message}"));
        });
        Ok(Self { device, queue, fault })
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// Records commands and submits them.
    pub fn submit<T>(
        &self,
        record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<T, GpuError>,
    ) -> Result<T, GpuError> {
        self.check()?;
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let recorded = record(&mut encoder)?;
        self.queue.submit([encoder.finish()]);
        self.check().map(|()| recorded)
    }

    /// Waits until all that was submitted is done.
    pub async fn finish(&self) -> Result<(), GpuError> {
        let (sender, receiver) = futures_channel::oneshot::channel();
        self.queue.on_submitted_work_done(move || _ = sender.send(()));
        super::readback::wait(&self.device, receiver).await?;
        self.check()
    }

    /// Fails if the device has been lost or has refused any work.
    pub fn check(&self) -> Result<(), GpuError> {
        self.fault.get().map_or(Ok(()), |fault| Err(GpuError::device(fault)))
    }
}
