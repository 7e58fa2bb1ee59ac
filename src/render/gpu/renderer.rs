//! Recording the work of a frame.

use strum::{Display, EnumString, VariantArray};
use wgpu::CommandEncoder;

use super::buffers::{Buffers, bind_group_layout};
use super::pipelines::{Entry, Pipelines};
use super::readback::Readback;
use super::schedule::{LANES, Schedule};
use super::timer::Timer;
use super::{GpuError, Shaders, StageTimes};
use crate::render::plan::Features;
use crate::render::{Frame, Hits, Plan, Size};
use crate::world::dda::Hit;

/// How the work of a frame is shared among invocations. Both draw the same pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Kernel {
    /// One dispatch casts the columns, and a second paints them in strips of a few rows.
    #[default]
    Strips,
    /// The invocation that casts a column paints all of it.
    Column,
}

/// An entry point, with the columns and the rows of workgroups to run it on.
type Dispatch = (Entry, u32, u32);

/// Draws plans into a texture of its own.
#[derive(Debug)]
pub struct Renderer {
    device: wgpu::Device,
    bindings: wgpu::BindGroupLayout,
    pipelines: Pipelines,
    buffers: Buffers,
    timer: Option<Timer>,
    readback: Readback,
    cast_columns: u32,
}

impl Renderer {
    /// Declares `GridcastColumn`, whose members are private, and `gridcast_depth`, which gives the
    /// cells from the camera to where a column's ray ended, along the direction of view.
    pub const COLUMN_WGSL: &str = "
        struct GridcastColumn { before: array<u32, 5>, depth_q16: u32, after: array<u32, 2> }
        fn gridcast_depth(column: GridcastColumn) -> f32 { return f32(column.depth_q16) / 65536; }
    ";

    /// A renderer with the embedded shaders. The device needs only the downlevel limits.
    pub fn new(device: &wgpu::Device) -> Self {
        let bindings = bind_group_layout(device);
        Self {
            device: device.clone(),
            pipelines: Pipelines::new(device, &Shaders::default(), &bindings),
            bindings,
            buffers: Buffers::new(device),
            timer: None,
            readback: Readback::default(),
            cast_columns: 1,
        }
    }

    /// Switches to other shaders, or keeps the present ones if the device refuses them.
    pub async fn set_shaders(&mut self, shaders: &Shaders) -> Result<(), GpuError> {
        let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal]
            .map(|filter| self.device.push_error_scope(filter));
        let mut pipelines = Pipelines::new(&self.device, shaders, &self.bindings);
        for &entry in Entry::VARIANTS {
            pipelines.get(entry, Features::default());
        }
        let [outer, inner] = scopes;
        let (internal, invalid) = (inner.pop(), outer.pop());
        if let Some(error) = invalid.await.or(internal.await) {
            return Err(GpuError::Shader(error.to_string()));
        }
        self.pipelines = pipelines;
        Ok(())
    }

    /// Records the drawing of a plan. The encoder must be submitted before the next is recorded.
    pub fn record(
        &mut self,
        encoder: &mut CommandEncoder,
        plan: &Plan,
        kernel: Kernel,
    ) -> Result<(), GpuError> {
        let schedule = self.upload(encoder, plan)?;
        let [width, height] = plan.view.frame_size.to_array();
        let shift = plan.features.sample_shift();
        let (scene_columns, map_columns) =
            (plan.view.scene_width << shift, (width - plan.view.scene_width) << shift);
        let strips = height.div_ceil(schedule.strip_rows);
        let map = (Entry::PaintMapStrips, map_columns, strips);
        match kernel {
            Kernel::Strips => {
                let cast = (Entry::CastRays, self.cast_columns, 1);
                self.run(
                    encoder,
                    plan,
                    [&[cast], &[(Entry::PaintStrips, scene_columns, strips), map]],
                );
            }
            Kernel::Column => {
                let both =
                    (Entry::CastAndPaint, self.cast_columns, height.div_ceil(schedule.band_rows));
                self.run(encoder, plan, [&[], &[both, map]]);
            }
        }
        Ok(())
    }

    /// Records the stores of the `strips` kernel and nothing else: the limit that it can approach.
    pub(crate) fn record_stores(
        &mut self,
        encoder: &mut CommandEncoder,
        plan: &Plan,
    ) -> Result<(), GpuError> {
        let strips = plan.view.frame_size.y.div_ceil(self.upload(encoder, plan)?.strip_rows);
        self.run(encoder, plan, [&[], &[(Entry::StoreStrips, plan.view.frame_size.x, strips)]]);
        Ok(())
    }

    /// The last frame. Its bytes are encoded for display, though its format is not an sRGB one.
    pub fn texture(&self) -> &wgpu::Texture {
        &self.buffers.frame
    }

    /// What each column of the last frame hit, for the caller's own passes: bind it as
    /// `array<GridcastColumn>`, which [`Self::COLUMN_WGSL`] declares. A smooth frame has four
    /// columns to a pixel. A frame of another size may replace the buffer.
    pub fn columns(&self) -> &wgpu::Buffer {
        self.buffers.casts()
    }

    /// The bytes that the last frame uploaded.
    pub fn uploaded_bytes(&self) -> u64 {
        self.buffers.uploaded_bytes
    }

    /// Turns the timing of stages on or off. It needs `wgpu::Features::TIMESTAMP_QUERY`.
    pub fn set_timing(&mut self, on: bool) {
        if on != self.timer.is_some() {
            self.timer = on.then(|| Timer::new(&self.device)).flatten();
        }
    }

    /// The times of a recent frame, if any have arrived since the last call.
    pub fn take_stage_times(&mut self) -> Option<StageTimes> {
        self.timer.as_mut()?.take()
    }

    /// Copies the last frame that was submitted into `frame`.
    pub async fn read_frame(&mut self, frame: &mut Frame) -> Result<(), GpuError> {
        let texture = &self.buffers.frame;
        let (width, height) = (texture.width(), texture.height());
        let row_bytes = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let copy = |encoder: &mut CommandEncoder, buffer: &wgpu::Buffer| {
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(row_bytes),
                ..Default::default()
            };
            let target = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
        };
        let read = |bytes: &[u8]| {
            let pixels: &mut [u8] =
                bytemuck::cast_slice_mut(frame.resize(Size([width, height].into())));
            for (row, padded) in
                pixels.chunks_mut(4 * width as usize).zip(bytes.chunks(row_bytes as usize))
            {
                row.copy_from_slice(&padded[..row.len()]);
            }
        };
        self.readback.read(&self.device, u64::from(row_bytes * height), copy, read).await
    }

    /// What the rays of the last frame that was submitted hit.
    pub async fn read_hits(&mut self) -> Result<Hits, GpuError> {
        let bytes = u64::from(self.cast_columns) * size_of::<Hit>() as u64;
        let casts = self.buffers.casts();
        let copy = |encoder: &mut CommandEncoder, buffer: &wgpu::Buffer| {
            encoder.copy_buffer_to_buffer(casts, 0, buffer, 0, bytes);
        };
        let read = |bytes: &[u8]| {
            Hits(bytes.chunks(size_of::<Hit>()).map(bytemuck::pod_read_unaligned).collect())
        };
        self.readback.read(&self.device, bytes, copy, read).await
    }

    fn upload(&mut self, encoder: &mut CommandEncoder, plan: &Plan) -> Result<Schedule, GpuError> {
        let schedule = Schedule::new(plan, self.pipelines.is_software());
        self.buffers.reserve(&self.device, plan)?;
        self.buffers.upload(&self.device, encoder, plan, schedule)?;
        self.cast_columns = plan.cast_columns();
        Ok(schedule)
    }

    /// Runs the cast's dispatches and the painting's, each in a pass that can be timed.
    fn run(&mut self, encoder: &mut CommandEncoder, plan: &Plan, stages: [&[Dispatch]; 2]) {
        let bind_group = self.buffers.bind_group(&self.device, &self.bindings);
        for (stage, dispatches) in (0..).zip(stages) {
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: Some(["cast", "paint"][stage as usize]),
                timestamp_writes: self.timer.as_ref().and_then(|timer| timer.writes(stage)),
            });
            for &(entry, columns, groups_down) in
                dispatches.iter().filter(|(_, columns, _)| *columns > 0)
            {
                pass.set_pipeline(self.pipelines.get(entry, plan.features));
                pass.set_bind_group(0, bind_group, &[]);
                pass.dispatch_workgroups(columns.div_ceil(LANES), groups_down, 1);
            }
        }
        if let Some(timer) = &mut self.timer {
            timer.end_frame(encoder);
        }
    }
}

// The layout that `COLUMN_WGSL` repeats.
const _: () = assert!(size_of::<Hit>() == 4 * 8 && std::mem::offset_of!(Hit, depth_q16) == 4 * 5);
