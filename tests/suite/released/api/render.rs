//! The released items of `gridcast::render`.

use std::error::Error;
use std::fmt::Debug;
use std::fmt::Display;
use std::hash::Hash;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::str::FromStr;

use gridcast::glam;
use gridcast::render;
use gridcast::wgpu;
use gridcast::world;

use super::AutoTraits;

assert_impl!(render::compare::Difference: Clone, Copy, Debug, Default, PartialEq, Eq, AutoTraits);

fn compare_difference_fields(this: render::compare::Difference) {
    let _: usize = this.columns;
    let _: Option<u32> = this.first_column;
    let _: usize = this.pixels;
    let _: Option<glam::UVec2> = this.first_pixel;
}

fn compare_difference_between(
    expected: (&render::Hits, &render::Frame),
    actual: (&render::Hits, &render::Frame),
) -> render::compare::Difference {
    render::compare::Difference::between(expected, actual)
}

fn compare_difference_is_none(this: &render::compare::Difference) -> bool {
    render::compare::Difference::is_none(this)
}

fn compare_difference_picture(expected: &render::Frame, actual: &render::Frame) -> render::Frame {
    render::compare::difference_picture(expected, actual)
}

assert_impl!(render::cpu::SimdLevel: Clone, Copy, Debug, PartialEq, Eq, Display, FromStr,
    TryFrom<&'static str>, AutoTraits);
const _: () = assert!(render::cpu::SimdLevel::Avx512 as u8 == 0);
const _: () = assert!(render::cpu::SimdLevel::Avx2 as u8 == 1);
const _: () = assert!(render::cpu::SimdLevel::Neon as u8 == 2);
const _: () = assert!(render::cpu::SimdLevel::Portable as u8 == 3);

fn cpu_simd_level_variants(this: render::cpu::SimdLevel) {
    match this {
        render::cpu::SimdLevel::Avx512 => {}
        render::cpu::SimdLevel::Avx2 => {}
        render::cpu::SimdLevel::Neon => {}
        render::cpu::SimdLevel::Portable => {}
        _ => {}
    }
}

fn cpu_simd_level_available() -> impl Iterator<Item = render::cpu::SimdLevel> {
    render::cpu::SimdLevel::available()
}

assert_impl!(render::cpu::CpuError: Debug, Error, Display, AutoTraits);

fn cpu_cpu_error_variants(this: render::cpu::CpuError) {
    match this {
        render::cpu::CpuError::Threads(field_0) => {
            let _: String = field_0;
        }
        render::cpu::CpuError::Unsupported(field_0) => {
            let _: render::cpu::SimdLevel = field_0;
        }
        _ => {}
    }
}

assert_impl!(render::cpu::Renderer: Send, Sync, Unpin, Clone, Debug, Display);

fn cpu_renderer_new(
    threads: Option<NonZeroUsize>,
) -> Result<render::cpu::Renderer, render::cpu::CpuError> {
    render::cpu::Renderer::new(threads)
}

fn cpu_renderer_with_simd(
    this: render::cpu::Renderer,
    level: render::cpu::SimdLevel,
) -> Result<render::cpu::Renderer, render::cpu::CpuError> {
    render::cpu::Renderer::with_simd(this, level)
}

fn cpu_renderer_threads(this: &render::cpu::Renderer) -> usize {
    render::cpu::Renderer::threads(this)
}

fn cpu_renderer_simd(this: &render::cpu::Renderer) -> render::cpu::SimdLevel {
    render::cpu::Renderer::simd(this)
}

fn cpu_renderer_render(
    this: &mut render::cpu::Renderer,
    plan: &render::Plan<'_>,
    frame: &mut render::Frame,
) {
    render::cpu::Renderer::render(this, plan, frame)
}

fn cpu_renderer_scan(
    this: &render::cpu::Renderer,
    scan: &render::Scan<'_>,
    depths: &mut render::Depths,
) {
    render::cpu::Renderer::scan(this, scan, depths)
}

fn cpu_renderer_hits(this: &render::cpu::Renderer) -> render::Hits {
    render::cpu::Renderer::hits(this)
}

fn reference_scan(scan: &render::Scan<'_>, depths: &mut render::Depths) {
    render::reference::scan(scan, depths)
}

fn reference_render(plan: &render::Plan<'_>, frame: &mut render::Frame) -> render::Hits {
    render::reference::render(plan, frame)
}

fn reference_cast(plan: &render::Plan<'_>) -> render::Hits {
    render::reference::cast(plan)
}

assert_impl!(render::Backend: Send, Sync, Unpin, Debug);

fn backend_variants(this: render::Backend) {
    match this {
        render::Backend::Gpu(field_0) => {
            let _: Box<render::GpuBackend> = field_0;
        }
        render::Backend::Cpu(field_0) => {
            let _: render::cpu::Renderer = field_0;
        }
        render::Backend::Reference => {}
        _ => {}
    }
}

fn backend_name(this: &render::Backend) -> &'static str {
    render::Backend::name(this)
}

async fn backend_render(
    this: &mut render::Backend,
    plan: &render::Plan<'_>,
    frame: &mut render::Frame,
) -> Result<render::Hits, render::gpu::GpuError> {
    render::Backend::render(this, plan, frame).await
}

async fn backend_scan(
    this: &mut render::Backend,
    scan: &render::Scan<'_>,
    depths: &mut render::Depths,
) -> Result<(), render::gpu::GpuError> {
    render::Backend::scan(this, scan, depths).await
}

assert_impl!(render::GpuBackend: Send, Sync, Unpin, Debug);

fn gpu_backend_fields(this: render::GpuBackend) {
    let _: render::gpu::Gpu = this.gpu;
    let _: render::gpu::Renderer = this.renderer;
    let _: render::gpu::Kernel = this.kernel;
}

async fn gpu_backend_open(
    adapter: &wgpu::Adapter,
    kernel: render::gpu::Kernel,
    shaders: Option<&render::gpu::Shaders>,
) -> Result<render::GpuBackend, render::gpu::GpuError> {
    render::GpuBackend::open(adapter, kernel, shaders).await
}

fn gpu_backend_name(this: &render::GpuBackend) -> &'static str {
    render::GpuBackend::name(this)
}

fn gpu_backend_submit(
    this: &mut render::GpuBackend,
    plan: &render::Plan<'_>,
) -> Result<(), render::gpu::GpuError> {
    render::GpuBackend::submit(this, plan)
}

async fn gpu_backend_render(
    this: &mut render::GpuBackend,
    plan: &render::Plan<'_>,
    frame: &mut render::Frame,
) -> Result<render::Hits, render::gpu::GpuError> {
    render::GpuBackend::render(this, plan, frame).await
}

fn gpu_backend_submit_scan<'this>(
    this: &'this mut render::GpuBackend,
    scan: &render::Scan<'_>,
) -> Result<&'this mut render::gpu::Scanner, render::gpu::GpuError> {
    render::GpuBackend::submit_scan(this, scan)
}

assert_impl!(render::Frame: Clone, Default, PartialEq, Eq, Debug, AutoTraits);

fn frame_size(this: &render::Frame) -> render::Size {
    render::Frame::size(this)
}

fn frame_pixels(this: &render::Frame) -> &[u32] {
    render::Frame::pixels(this)
}

fn frame_pixels_mut(this: &mut render::Frame) -> &mut [u32] {
    render::Frame::pixels_mut(this)
}

fn frame_colour(this: &render::Frame, x: u32, y: u32) -> world::Rgb {
    render::Frame::colour(this, x, y)
}

fn frame_to_png(this: &render::Frame) -> Vec<u8> {
    render::Frame::to_png(this)
}

assert_impl!(render::Size: Clone, Copy, Debug, PartialEq, Eq, Hash, FromStr, Display, AutoTraits);

fn size_new(width: u32, height: u32) -> Result<render::Size, render::SizeError> {
    render::Size::new(width, height)
}

fn size_fitting(width: f64, height: f64) -> render::Size {
    render::Size::fitting(width, height)
}

fn size_width(this: render::Size) -> u32 {
    render::Size::width(this)
}

fn size_height(this: render::Size) -> u32 {
    render::Size::height(this)
}

fn size_pixels(this: render::Size) -> usize {
    render::Size::pixels(this)
}

assert_impl!(render::SizeError: Clone, Copy, Debug, PartialEq, Eq, Error, Display, AutoTraits);

assert_impl!(render::ColumnHit: Clone, Copy, Debug, PartialEq, AutoTraits);

fn column_hit_fields(this: render::ColumnHit) {
    let _: Option<render::WallHit> = this.wall;
    let _: f64 = this.depth;
    let _: u32 = this.steps;
}

assert_impl!(render::Hits: Clone, Debug, Default, PartialEq, Eq, AutoTraits);

fn hits_iter(
    this: &render::Hits,
    scene: &world::Scene,
) -> impl ExactSizeIterator<Item = render::ColumnHit> {
    render::Hits::iter(this, scene)
}

assert_impl!(render::WallHit: Clone, Copy, Debug, PartialEq, AutoTraits);

fn wall_hit_fields(this: render::WallHit) {
    let _: glam::IVec2 = this.cell;
    let _: world::Face = this.face;
    let _: u32 = this.number;
    let _: f64 = this.u;
}

assert_impl!(render::Plan<'static>: Clone, Copy, Debug, AutoTraits);

fn plan_size<'s>(this: &render::Plan<'s>) -> render::Size {
    render::Plan::size(this)
}

assert_impl!(render::Depths: Clone, Debug, Default, PartialEq, Eq, AutoTraits);

fn depths_of(this: &render::Depths, camera: usize) -> impl ExactSizeIterator<Item = Option<f64>> {
    render::Depths::of(this, camera)
}

assert_impl!(render::Scan<'static>: Clone, Debug, AutoTraits);

fn scan_new<'a>(
    scene: &'a world::Scene,
    cameras: &[world::Camera],
    columns: u32,
    fov_deg: f64,
) -> Result<render::Scan<'a>, render::ScanError> {
    render::Scan::new(scene, cameras, columns, fov_deg)
}

fn scan_within<'a>(this: render::Scan<'a>, view_distance: f64) -> render::Scan<'a> {
    render::Scan::within(this, view_distance)
}

assert_impl!(render::ScanError: Clone, Copy, Debug, PartialEq, Eq, Error, Display, AutoTraits);

assert_impl!(render::Filter: Clone, Copy, Debug, Default, PartialEq, Eq, Display, FromStr,
    TryFrom<&'static str>, AutoTraits);
const _: () = assert!(render::Filter::Nearest as u8 == 0);
const _: () = assert!(render::Filter::Mip as u8 == 1);
const _: () = assert!(render::Filter::Smooth as u8 == 2);

fn filter_variants(this: render::Filter) {
    match this {
        render::Filter::Nearest => {}
        render::Filter::Mip => {}
        render::Filter::Smooth => {}
        _ => {}
    }
}

assert_impl!(render::Layout: Clone, Copy, Debug, Default, PartialEq, Eq, Display, FromStr,
    TryFrom<&'static str>, AutoTraits);
const _: () = assert!(render::Layout::Scene as u8 == 0);
const _: () = assert!(render::Layout::Map as u8 == 1);
const _: () = assert!(render::Layout::Split as u8 == 2);

fn layout_variants(this: render::Layout) {
    match this {
        render::Layout::Scene => {}
        render::Layout::Map => {}
        render::Layout::Split => {}
        _ => {}
    }
}

assert_impl!(render::Picture: Clone, Copy, Debug, PartialEq, Eq, AutoTraits);

fn picture_fields(this: render::Picture) {
    let _: glam::IVec2 = this.corner;
    let _: glam::UVec2 = this.size;
    let _: world::TextureId = this.texture;
    let _: u32 = this.frame;
    let _: Option<world::Rgb> = this.fill;
    let _: bool = this.is_lit;
}

fn picture_new(
    corner: glam::IVec2,
    size: glam::UVec2,
    texture: world::TextureId,
) -> render::Picture {
    render::Picture::new(corner, size, texture)
}

assert_impl!(render::Settings: Clone, Copy, Debug, PartialEq, AutoTraits);

fn settings_fields(this: render::Settings) {
    let _: render::Size = this.size;
    let _: Option<f64> = this.fov_deg;
    let _: Option<f64> = this.view_distance;
    let _: render::Shading = this.shading;
    let _: render::Filter = this.filter;
    let _: render::Layout = this.layout;
}

const _: RangeInclusive<f64> = render::Settings::VIEW_DISTANCE;
const _: RangeInclusive<f64> = render::Settings::FOV_DEG;

fn settings_new(size: render::Size) -> render::Settings {
    render::Settings::new(size)
}

assert_impl!(render::Shading: Clone, Copy, Debug, Default, PartialEq, Eq, Display, FromStr,
    TryFrom<&'static str>, AutoTraits);
const _: () = assert!(render::Shading::Textured as u8 == 0);
const _: () = assert!(render::Shading::Flat as u8 == 1);
const _: () = assert!(render::Shading::Depth as u8 == 2);
const _: () = assert!(render::Shading::Steps as u8 == 3);

fn shading_variants(this: render::Shading) {
    match this {
        render::Shading::Textured => {}
        render::Shading::Flat => {}
        render::Shading::Depth => {}
        render::Shading::Steps => {}
        _ => {}
    }
}

assert_impl!(render::Setup: Debug, Default, AutoTraits);

fn setup_plan<'a>(
    this: &'a mut render::Setup,
    scene: &'a world::Scene,
    camera: &world::Camera,
    settings: &render::Settings,
    overlay: &[render::Picture],
) -> render::Plan<'a> {
    render::Setup::plan(this, scene, camera, settings, overlay)
}
