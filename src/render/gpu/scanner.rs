//! Recording the work of a scan.

use glam::UVec2;
use wgpu::util::StagingBelt;
use wgpu::{CommandEncoder, Device};

use super::buffers::{follow_grid, grid_bytes};
use super::readback::Readback;
use super::schedule::{LANES, Schedule};
use super::upload::{Mirror, Uniform, Uploader, new_belt};
use super::{GpuError, Shaders};
use crate::render::plan::View;
use crate::render::{Depths, Scan};

/// Rays in one row of the dispatch, since no row holds all that a scan may have.
pub const SCAN_ROW: u32 = 1 << 16;

/// Casts [`Scan`]s on any device.
#[derive(Debug)]
pub struct Scanner {
    device: Device,
    pipeline: wgpu::ComputePipeline,
    view: Uniform<View>,
    schedule: Uniform<Schedule>,
    grid: Mirror,
    eyes: Mirror,
    depths: Mirror,
    /// `None` after any of the above was replaced.
    bind_group: Option<wgpu::BindGroup>,
    belt: StagingBelt,
    readback: Readback,
    /// The last scan's columns and cameras.
    size: UVec2,
}

impl Scanner {
    /// The device needs only the downlevel limits.
    pub fn new(device: &Device, shaders: &Shaders) -> Self {
        Self {
            device: device.clone(),
            pipeline: device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some("scan"),
                layout: None,
                module: &shaders.compile(device),
                entry_point: Some("scan_rays"),
                compilation_options: Default::default(),
                cache: None,
            }),
            view: Uniform::new(device, "view"),
            schedule: Uniform::new(device, "schedule"),
            grid: Mirror::new(device, "the map, in bytes,", 4),
            eyes: Mirror::new(device, "the list of cameras, in bytes,", 4),
            depths: Mirror::new(device, "the scan, in bytes,", 4),
            bind_group: None,
            belt: new_belt(device),
            readback: Readback::default(),
            size: UVec2::ONE,
        }
    }

    /// Records a scan. The encoder must be submitted before the next is recorded.
    pub fn record(&mut self, encoder: &mut CommandEncoder, scan: &Scan) -> Result<(), GpuError> {
        let (rays, eyes) = (scan.size().element_product(), bytemuck::cast_slice(&scan.eyes));
        for (mirror, bytes) in [
            (&mut self.grid, grid_bytes(scan.grid, 0)),
            (&mut self.eyes, eyes.len()),
            (&mut self.depths, 4 * rays as usize),
        ] {
            if mirror.reserve(&self.device, bytes)? {
                self.bind_group = None;
            }
        }
        let mut uploader = Uploader::new(&self.device, encoder, &mut self.belt);
        self.view.follow(&mut uploader, scan.view)?;
        self.schedule.follow(&mut uploader, Schedule::of_grid(scan.grid))?;
        follow_grid(&mut self.grid, &mut uploader, scan.grid)?;
        uploader.write(&self.eyes.buffer, 0, eyes)?;
        uploader.finish();
        self.size = scan.size();

        let bind_group = self.bind_group.get_or_insert_with(|| {
            let entries = [
                (0, &self.view.buffer),
                (1, &self.schedule.buffer),
                (2, &self.grid.buffer),
                (8, &self.eyes.buffer),
                (9, &self.depths.buffer),
            ]
            .map(|(binding, it)| wgpu::BindGroupEntry {
                binding,
                resource: it.as_entire_binding(),
            });
            self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.pipeline.get_bind_group_layout(0),
                entries: &entries,
            })
        });
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &*bind_group, &[]);
        pass.dispatch_workgroups(rays.min(SCAN_ROW).div_ceil(LANES), rays.div_ceil(SCAN_ROW), 1);
        Ok(())
    }

    /// The last scan, for the caller's own passes: a `u32` for each column of each camera in turn.
    /// It counts 65,536ths of a cell, and has its top bit set where the ray hit nothing.
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.depths.buffer
    }

    /// Copies the last scan that was submitted into `depths`.
    pub async fn read(&mut self, depths: &mut Depths) -> Result<(), GpuError> {
        let words: &mut [u8] = bytemuck::cast_slice_mut(depths.resize(self.size));
        let bytes = words.len() as u64;
        let copy = |encoder: &mut CommandEncoder, buffer: &wgpu::Buffer| {
            encoder.copy_buffer_to_buffer(&self.depths.buffer, 0, buffer, 0, bytes);
        };
        self.readback.read(&self.device, bytes, copy, |read| words.copy_from_slice(read)).await
    }
}
