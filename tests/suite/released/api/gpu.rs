//! The released items of `gridcast::render::gpu`.

use std::error::Error;
use std::fmt::Debug;
use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use gridcast::render;
use gridcast::wgpu;

use super::AutoTraits;

assert_impl!(render::gpu::Gpu: Send, Sync, Unpin, Clone, Debug);

async fn gpu_open(adapter: &wgpu::Adapter) -> Result<render::gpu::Gpu, render::gpu::GpuError> {
    render::gpu::Gpu::open(adapter).await
}

fn gpu_device(this: &render::gpu::Gpu) -> &wgpu::Device {
    render::gpu::Gpu::device(this)
}

fn gpu_submit<T>(
    this: &render::gpu::Gpu,
    record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<T, render::gpu::GpuError>,
) -> Result<T, render::gpu::GpuError> {
    render::gpu::Gpu::submit(this, record)
}

async fn gpu_finish(this: &render::gpu::Gpu) -> Result<(), render::gpu::GpuError> {
    render::gpu::Gpu::finish(this).await
}

fn gpu_check(this: &render::gpu::Gpu) -> Result<(), render::gpu::GpuError> {
    render::gpu::Gpu::check(this)
}

fn describe(info: &wgpu::AdapterInfo) -> String {
    render::gpu::describe(info)
}

fn is_software(info: &wgpu::AdapterInfo) -> bool {
    render::gpu::is_software(info)
}

async fn ranked_adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    render::gpu::ranked_adapters(instance).await
}

assert_impl!(render::gpu::Presenter: Send, Sync, Unpin, Debug);

async fn presenter_new(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
    shaders: &render::gpu::Shaders,
) -> Result<render::gpu::Presenter, render::gpu::GpuError> {
    render::gpu::Presenter::new(device, format, shaders).await
}

fn presenter_upload(
    this: &mut render::gpu::Presenter,
    frame: &render::Frame,
) -> Result<wgpu::Texture, render::gpu::GpuError> {
    render::gpu::Presenter::upload(this, frame)
}

fn presenter_record(
    this: &mut render::gpu::Presenter,
    encoder: &mut wgpu::CommandEncoder,
    frame: &wgpu::Texture,
    target: &wgpu::Texture,
) {
    render::gpu::Presenter::record(this, encoder, frame, target)
}

assert_impl!(render::gpu::Kernel: Clone, Copy, Debug, Default, PartialEq, Eq, Display, FromStr,
    TryFrom<&'static str>, AutoTraits);
const _: () = assert!(render::gpu::Kernel::Strips as u8 == 0);
const _: () = assert!(render::gpu::Kernel::Column as u8 == 1);

fn kernel_variants(this: render::gpu::Kernel) {
    match this {
        render::gpu::Kernel::Strips => {}
        render::gpu::Kernel::Column => {}
        _ => {}
    }
}

assert_impl!(render::gpu::Renderer: Send, Sync, Unpin, Debug);
const _: &str = render::gpu::Renderer::COLUMN_WGSL;

fn renderer_new(device: &wgpu::Device) -> render::gpu::Renderer {
    render::gpu::Renderer::new(device)
}

async fn renderer_set_shaders(
    this: &mut render::gpu::Renderer,
    shaders: &render::gpu::Shaders,
) -> Result<(), render::gpu::GpuError> {
    render::gpu::Renderer::set_shaders(this, shaders).await
}

fn renderer_record(
    this: &mut render::gpu::Renderer,
    encoder: &mut wgpu::CommandEncoder,
    plan: &render::Plan<'_>,
    kernel: render::gpu::Kernel,
) -> Result<(), render::gpu::GpuError> {
    render::gpu::Renderer::record(this, encoder, plan, kernel)
}

fn renderer_texture(this: &render::gpu::Renderer) -> &wgpu::Texture {
    render::gpu::Renderer::texture(this)
}

fn renderer_columns(this: &render::gpu::Renderer) -> &wgpu::Buffer {
    render::gpu::Renderer::columns(this)
}

fn renderer_uploaded_bytes(this: &render::gpu::Renderer) -> u64 {
    render::gpu::Renderer::uploaded_bytes(this)
}

fn renderer_set_timing(this: &mut render::gpu::Renderer, on: bool) {
    render::gpu::Renderer::set_timing(this, on)
}

fn renderer_take_stage_times(this: &mut render::gpu::Renderer) -> Option<render::gpu::StageTimes> {
    render::gpu::Renderer::take_stage_times(this)
}

async fn renderer_read_frame(
    this: &mut render::gpu::Renderer,
    frame: &mut render::Frame,
) -> Result<(), render::gpu::GpuError> {
    render::gpu::Renderer::read_frame(this, frame).await
}

async fn renderer_read_hits(
    this: &mut render::gpu::Renderer,
) -> Result<render::Hits, render::gpu::GpuError> {
    render::gpu::Renderer::read_hits(this).await
}

assert_impl!(render::gpu::Scanner: Send, Sync, Unpin, Debug);

fn scanner_new(device: &wgpu::Device, shaders: &render::gpu::Shaders) -> render::gpu::Scanner {
    render::gpu::Scanner::new(device, shaders)
}

fn scanner_record(
    this: &mut render::gpu::Scanner,
    encoder: &mut wgpu::CommandEncoder,
    scan: &render::Scan<'_>,
) -> Result<(), render::gpu::GpuError> {
    render::gpu::Scanner::record(this, encoder, scan)
}

fn scanner_buffer(this: &render::gpu::Scanner) -> &wgpu::Buffer {
    render::gpu::Scanner::buffer(this)
}

async fn scanner_read(
    this: &mut render::gpu::Scanner,
    depths: &mut render::Depths,
) -> Result<(), render::gpu::GpuError> {
    render::gpu::Scanner::read(this, depths).await
}

assert_impl!(render::gpu::Shaders: Clone, Debug, Default, AutoTraits);

fn shaders_load<E: From<render::gpu::GpuError>>(
    read: impl FnMut(&str) -> Result<(String, String), E>,
) -> Result<render::gpu::Shaders, E> {
    render::gpu::Shaders::load(read)
}

assert_impl!(render::gpu::StageTimes: Clone, Copy, Debug, Default, PartialEq, Eq, AutoTraits);

fn stage_times_fields(this: render::gpu::StageTimes) {
    let _: Duration = this.cast;
    let _: Duration = this.paint;
}

assert_impl!(render::gpu::GpuError: Clone, Debug, PartialEq, Eq, Error, Display, AutoTraits);

fn gpu_error_variants(this: render::gpu::GpuError) {
    match this {
        render::gpu::GpuError::Shader(field_0) => {
            let _: String = field_0;
        }
        render::gpu::GpuError::TooLarge { what, needed, limit, .. } => {
            let _: &'static str = what;
            let _: u64 = needed;
            let _: u64 = limit;
        }
        render::gpu::GpuError::Device(field_0) => {
            let _: String = field_0;
        }
        _ => {}
    }
}
