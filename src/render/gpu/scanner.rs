//! Recording the work of a scan: one invocation for each ray.

use glam::UVec2;
use wgpu::util::StagingBelt;
use wgpu::{BindGroup, CommandEncoder, Device};

use super::bindings::{GroupLayout, pipeline_layout};
use super::readback::Readback;
use super::resources::LevelBuffers;
use super::schedule::{LANES, MAX_DISPATCHES, ScanRange, scan_ranges};
use super::shaders::Module;
use super::timer::{Stage, Timer};
use super::upload::{StorageBuffer, Uniform, Uploader, dynamic_offset, new_belt};
use super::{GpuError, Shaders, StageTimes};
use crate::render::{Depths, Scan};
use crate::world::cache::Cache;

/// Casts [`Scan`]s on any device.
#[derive(Debug)]
pub struct Scanner {
    device: Device,
    pub(crate) shaders: Shaders,
    module: wgpu::ShaderModule,
    /// The pipelines for flat levels and for heights. Each is compiled when it is first needed.
    pipelines: [Option<wgpu::ComputePipeline>; 2],
    level_layout: GroupLayout,
    levels: Cache<LevelBuffers>,
    buffers: ScanBuffers,
    belt: StagingBelt,
    timer: Timer,
    readback: Readback,
    /// The last scan's columns and cameras.
    size: UVec2,
}

#[derive(Debug)]
struct ScanBuffers {
    layout: GroupLayout,
    ranges: Uniform<ScanRange>,
    cameras: StorageBuffer,
    depths: StorageBuffer,
    turns: StorageBuffer,
    bind_group: Option<BindGroup>,
}

impl Scanner {
    /// Creates a scanner. The device needs only the downlevel limits.
    pub fn new(device: &Device, shaders: &Shaders) -> Self {
        let level_layout = GroupLayout::level(device);
        let buffers = ScanBuffers {
            layout: GroupLayout::scan(device),
            ranges: Uniform::new(device, "scan", MAX_DISPATCHES as usize),
            cameras: StorageBuffer::new(device, "the list of cameras, in bytes,"),
            depths: StorageBuffer::new(device, "the scan, in bytes,"),
            turns: StorageBuffer::new(device, "the list of angles, in bytes,"),
            bind_group: None,
        };
        Self {
            device: device.clone(),
            shaders: shaders.clone(),
            module: shaders.compile(device, Module::Frame),
            pipelines: [None, None],
            level_layout,
            levels: Cache::default(),
            buffers,
            belt: new_belt(device),
            timer: Timer::default(),
            readback: Readback::default(),
            size: UVec2::ONE,
        }
    }

    /// Records a scan.
    ///
    /// The encoder must be submitted before the next is recorded, since it carries uploads that
    /// later scans rely on. If it is dropped instead, call [`Self::invalidate`].
    pub fn record(&mut self, encoder: &mut CommandEncoder, scan: &Scan) -> Result<(), GpuError> {
        let ranges = scan_ranges(scan);
        let level = self.levels.entry(&scan.grid.identity, &(), || LevelBuffers::new(&self.device));
        let mut uploader = Uploader::new(&self.device, encoder, &mut self.belt);
        let level = level.sync(&mut uploader, &self.level_layout, scan.grid, None);
        let rays = self.buffers.sync(&mut uploader, scan, &ranges);
        uploader.finish();
        // After an error, the caller may drop an encoder that holds some of the uploads.
        let level = level.inspect_err(|_| self.invalidate())?;
        let rays = rays.inspect_err(|_| self.invalidate())?;
        self.size = scan.size();

        let pipeline = self.pipeline(scan.has_heights);
        let mut pass = self.timer.begin_pass(encoder, Stage::Cast);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &level, &[]);
        for (index, range) in ranges.iter().enumerate() {
            pass.set_bind_group(1, &rays, &[dynamic_offset(index)]);
            pass.dispatch_workgroups((range.end_ray - range.first_ray).div_ceil(LANES), 1, 1);
        }
        drop(pass);
        self.timer.end_frame(encoder);
        Ok(())
    }

    fn pipeline(&mut self, has_heights: bool) -> wgpu::ComputePipeline {
        let Self { device, module, level_layout, buffers, .. } = &*self;
        let compile = || {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some("scan"),
                layout: Some(&pipeline_layout(device, [level_layout, &buffers.layout])),
                module,
                entry_point: Some("scan_rays"),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &[("HEIGHTS", has_heights.into())],
                    ..Default::default()
                },
                cache: None,
            })
        };
        let index = usize::from(has_heights);
        let pipeline = self.pipelines[index].clone().unwrap_or_else(compile);
        self.pipelines[index].insert(pipeline).clone()
    }

    /// Forgets what has been uploaded, so that the next scan uploads all that it needs.
    pub fn invalidate(&mut self) {
        self.levels.clear();
        self.buffers.ranges.invalidate();
    }

    /// The last scan, for the caller's own passes: a `u32` for each column of each camera in turn.
    /// It counts 65,536ths of a cell, and has its top bit set where the ray hit nothing.
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffers.depths.buffer
    }

    /// Turns the timing of scans on or off. It needs `wgpu::Features::TIMESTAMP_QUERY`.
    pub fn set_timing(&mut self, on: bool) {
        self.timer.set_on(&self.device, on);
    }

    /// The time of a recent scan, which is all cast, if any has arrived since the last call.
    pub fn take_stage_times(&mut self) -> Option<StageTimes> {
        self.timer.take()
    }

    /// Copies the last scan that was submitted into `depths`.
    pub async fn read(&mut self, depths: &mut Depths) -> Result<(), GpuError> {
        let words: &mut [u8] = bytemuck::cast_slice_mut(depths.resize(self.size));
        let bytes = words.len() as u64;
        let copy = |encoder: &mut CommandEncoder, buffer: &wgpu::Buffer| {
            encoder.copy_buffer_to_buffer(&self.buffers.depths.buffer, 0, buffer, 0, bytes);
        };
        self.readback.read(&self.device, bytes, copy, |read| words.copy_from_slice(read)).await
    }
}

impl ScanBuffers {
    fn sync(
        &mut self,
        uploader: &mut Uploader,
        scan: &Scan,
        scan_ranges: &[ScanRange],
    ) -> Result<BindGroup, GpuError> {
        let Self { layout, ranges, cameras, depths, turns, bind_group } = self;
        let camera_bytes = bytemuck::cast_slice(&scan.cameras);
        let turn_bytes = bytemuck::cast_slice(&scan.turns_q28);
        let depth_bytes = size_of::<u32>() * scan.size().element_product() as usize;
        cameras.reserve(uploader.device, camera_bytes.len(), bind_group)?;
        depths.reserve(uploader.device, depth_bytes, bind_group)?;
        turns.reserve(uploader.device, turn_bytes.len(), bind_group)?;
        ranges.sync(uploader, scan_ranges)?;
        uploader.write(&cameras.buffer, 0, camera_bytes)?;
        uploader.write(&turns.buffer, 0, turn_bytes)?;
        let resources = [ranges.binding(), cameras.binding(), depths.binding(), turns.binding()];
        Ok(bind_group.get_or_insert_with(|| layout.bind(uploader.device, resources)).clone())
    }
}
