//! Recording the work of a frame: its uploads, a pass that casts, and a pass that paints.

use strum::{Display, EnumString, VariantArray};
use wgpu::util::StagingBelt;
use wgpu::{BindGroup, CommandEncoder};

use super::bindings::{GroupLayout, pipeline_layout};
use super::dispatches::{Dispatch, Passes};
use super::pipelines::{Entry, Pipelines, Variant};
use super::readback::Readback;
use super::resources::{LevelBuffers, Target, TextureBuffers, ViewBuffers, size_px};
use super::schedule::{Schedule, frame_schedules};
use super::shaders::Module;
use super::timer::{Stage, Timer};
use super::upload::{Uploader, dynamic_offset, new_belt};
use super::{GpuError, Shaders, StageTimes, StripRows, is_software};
use crate::render::plan::Features;
use crate::render::{Filter, Frame, Hits, Lighting, Plan, Shading, Size};
use crate::world::cache::Cache;
use crate::world::dda::Hit;
use crate::world::tracked::Version;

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

/// Draws plans into a texture of its own.
///
/// It keeps the textures, levels and views of the last eight scenes on the GPU, so alternating
/// between them uploads nothing. Those of a scene that has been dropped go with the next frame.
#[derive(Debug)]
pub struct Renderer {
    device: wgpu::Device,
    is_software: bool,
    strip_rows: StripRows,
    layouts: Layouts,
    pipelines: Pipelines,
    /// What [`Self::prepare`] was last called for.
    prepared: Option<(Features, Lighting, Kernel, StripRows)>,
    levels: Cache<LevelBuffers>,
    textures: Cache<TextureBuffers>,
    views: Cache<ViewBuffers>,
    target: Target,
    belt: StagingBelt,
    timer: Timer,
    readback: Readback,
    last_frame: LastFrame,
}

#[derive(Debug)]
struct Layouts {
    level: GroupLayout,
    textures: GroupLayout,
    view: GroupLayout,
    target: GroupLayout,
}

#[derive(Debug)]
struct LastFrame {
    cast_columns: u32,
    cells: Version,
    uploaded_bytes: u64,
}

impl Renderer {
    /// Declares `GridcastColumn`, whose members are private, and `gridcast_depth`, which gives the
    /// cells from the camera to where a column's ray ended, along the direction of view.
    pub const COLUMN_WGSL: &str = "
        struct GridcastColumn { before: array<u32, 5>, depth_q16: u32, after: array<u32, 2> }
        fn gridcast_depth(column: GridcastColumn) -> f32 { return f32(column.depth_q16) / 65536; }
    ";

    /// Creates a renderer with the embedded shaders. The device needs only the downlevel limits.
    pub fn new(device: &wgpu::Device) -> Self {
        let layouts = Layouts {
            level: GroupLayout::level(device),
            textures: GroupLayout::textures(device),
            view: GroupLayout::view(device),
            target: GroupLayout::target(device),
        };
        let groups = [&layouts.level, &layouts.textures, &layouts.view, &layouts.target];
        let is_software = is_software(&device.adapter_info());
        Self {
            device: device.clone(),
            is_software,
            strip_rows: if is_software { StripRows::SOFTWARE } else { StripRows::HARDWARE },
            pipelines: Pipelines::new(
                device,
                &Shaders::default(),
                Module::Frame,
                pipeline_layout(device, groups),
            ),
            layouts,
            prepared: None,
            levels: Cache::default(),
            textures: Cache::default(),
            views: Cache::default(),
            target: Target::new(device),
            belt: new_belt(device),
            timer: Timer::default(),
            readback: Readback::default(),
            last_frame: LastFrame { cast_columns: 1, cells: Version::default(), uploaded_bytes: 0 },
        }
    }

    /// Switches to other shaders, or keeps the present ones if the device refuses them.
    pub async fn set_shaders(&mut self, shaders: &Shaders) -> Result<(), GpuError> {
        let invalid_scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let internal_scope = self.device.push_error_scope(wgpu::ErrorFilter::Internal);
        let mut pipelines =
            Pipelines::new(&self.device, shaders, Module::Frame, self.pipelines.layout.clone());
        // Traced light takes seconds to compile, and only some frames have it.
        let is_usual = |it: &&Entry| it.module() == Module::Frame && **it != Entry::TraceStrips;
        for &entry in Entry::VARIANTS.iter().filter(is_usual) {
            pipelines.get(&Variant::new(entry, Features::NONE, self.strip_rows));
        }
        let internal = internal_scope.pop();
        let invalid = invalid_scope.pop();
        if let Some(error) = invalid.await.or(internal.await) {
            return Err(GpuError::Shader(error.to_string()));
        }
        self.pipelines = pipelines;
        self.prepared = None;
        Ok(())
    }

    pub(crate) fn shaders(&self) -> &Shaders {
        &self.pipelines.shaders
    }

    /// The height of the strips that it paints. At first that is the default for its adapter.
    pub fn strip_rows(&self) -> StripRows {
        self.strip_rows
    }

    /// Sets the height of the strips that it paints.
    pub fn set_strip_rows(&mut self, rows: StripRows) {
        self.strip_rows = rows;
    }

    /// Compiles every pipeline that the plan's level can need in the plan's lighting, with any other
    /// settings and any overlay.
    ///
    /// Otherwise each is compiled when a frame first needs it, which in a game is a stutter. Once
    /// they are compiled this returns at once, so a game can call it before every frame.
    pub fn prepare(&mut self, plan: &Plan, kernel: Kernel) {
        let wanted = Some((plan.level_features, plan.lighting, kernel, self.strip_rows));
        if self.prepared == wanted {
            return;
        }
        self.prepared = wanted;
        let mut variants = Vec::new();
        for &shading in Shading::VARIANTS {
            for &filter in Filter::VARIANTS {
                for has_overlay in [false, true] {
                    let features =
                        plan.level_features.of_frame(shading, filter, plan.lighting, has_overlay);
                    // The `column` kernel casts with `CastRays` when only the map is shown, or in several bands.
                    let entries = [
                        Entry::CastRows,
                        Entry::CastRays,
                        kernel.painter(features),
                        Entry::PaintMapStrips,
                    ];
                    for variant in entries.map(|it| Variant::new(it, features, self.strip_rows)) {
                        if !variants.contains(&variant) {
                            variants.push(variant);
                        }
                    }
                }
            }
        }
        self.pipelines.compile_all(variants);
    }

    /// The number of pipelines that it has compiled from its present shaders.
    pub fn pipeline_count(&self) -> usize {
        self.pipelines.count()
    }

    /// Records the drawing of a plan.
    ///
    /// The encoder must be submitted before the next is recorded, since it carries uploads that
    /// later frames rely on. If it is dropped instead, call [`Self::invalidate`].
    pub fn record(
        &mut self,
        encoder: &mut CommandEncoder,
        plan: &Plan,
        kernel: Kernel,
    ) -> Result<(), GpuError> {
        let schedules = frame_schedules(plan, self.strip_rows, self.is_software);
        self.run(encoder, plan, &schedules, &Passes::of_frame(plan, kernel, &schedules))
    }

    /// Records the stores of the `strips` kernel and nothing else: the limit that it can approach.
    #[cfg(any(front_end, test))]
    pub(crate) fn record_stores(
        &mut self,
        encoder: &mut CommandEncoder,
        plan: &Plan,
    ) -> Result<(), GpuError> {
        let schedules = frame_schedules(plan, self.strip_rows, self.is_software);
        self.run(encoder, plan, &schedules, &Passes::of_stores(plan, &schedules))
    }

    /// Forgets what has been uploaded, so that the next frame uploads all that it needs. Call it
    /// after dropping an encoder that [`Self::record`] recorded into, as when a surface is lost.
    pub fn invalidate(&mut self) {
        self.levels.clear();
        self.textures.clear();
        self.views.clear();
    }

    /// The last frame. Its bytes are encoded for display, though its format is not an sRGB one.
    pub fn texture(&self) -> &wgpu::Texture {
        &self.target.frame
    }

    /// What each column of the last frame hit, for the caller's own passes: bind it as
    /// `array<GridcastColumn>`, which [`Self::COLUMN_WGSL`] declares. A smooth frame has four
    /// columns to a pixel. A frame of another size may replace the buffer.
    pub fn columns(&self) -> &wgpu::Buffer {
        &self.target.casts.buffer
    }

    /// The bytes that the last frame uploaded.
    pub fn uploaded_bytes(&self) -> u64 {
        self.last_frame.uploaded_bytes
    }

    /// Turns the timing of stages on or off. It needs `wgpu::Features::TIMESTAMP_QUERY`.
    pub fn set_timing(&mut self, on: bool) {
        self.timer.set_on(&self.device, on);
    }

    /// The times of a recent frame, if any have arrived since the last call.
    pub fn take_stage_times(&mut self) -> Option<StageTimes> {
        self.timer.take()
    }

    /// Copies the last frame that was submitted into `frame`.
    pub async fn read_frame(&mut self, frame: &mut Frame) -> Result<(), GpuError> {
        let texture = &self.target.frame;
        let size = Size(size_px(texture));
        let row_bytes = 4 * size.width();
        let padded_bytes = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let copy = |encoder: &mut CommandEncoder, buffer: &wgpu::Buffer| {
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(padded_bytes),
                ..Default::default()
            };
            let target = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
        };
        let read = |bytes: &[u8]| {
            let pixels: &mut [u8] = bytemuck::cast_slice_mut(frame.resize(size));
            let rows = pixels.chunks_mut(row_bytes as usize);
            for (row, padded) in rows.zip(bytes.chunks(padded_bytes as usize)) {
                row.copy_from_slice(&padded[..row.len()]);
            }
        };
        self.readback.read(&self.device, u64::from(padded_bytes * size.height()), copy, read).await
    }

    /// What the rays of the last frame that was submitted hit.
    pub async fn read_hits(&mut self) -> Result<Hits, GpuError> {
        let LastFrame { cast_columns, cells, .. } = self.last_frame;
        let bytes = u64::from(cast_columns) * size_of::<Hit>() as u64;
        let casts = &self.target.casts.buffer;
        let copy = |encoder: &mut CommandEncoder, buffer: &wgpu::Buffer| {
            encoder.copy_buffer_to_buffer(casts, 0, buffer, 0, bytes);
        };
        let read = |bytes: &[u8]| {
            let hits = bytes.chunks(size_of::<Hit>()).map(bytemuck::pod_read_unaligned);
            Hits::new(hits.collect(), cells)
        };
        self.readback.read(&self.device, bytes, copy, read).await
    }

    /// Uploads a plan, and runs the dispatches of each stage in a pass that can be timed.
    fn run(
        &mut self,
        encoder: &mut CommandEncoder,
        plan: &Plan,
        schedules: &[Schedule],
        passes: &Passes,
    ) -> Result<(), GpuError> {
        // After an error, the caller may drop an encoder that holds some of the uploads.
        let groups = self.upload(encoder, plan, schedules).inspect_err(|_| self.invalidate())?;

        for (stage, dispatches) in [(Stage::Cast, &passes.cast), (Stage::Paint, &passes.paint)] {
            if dispatches.is_empty() {
                continue;
            }
            let mut pass = self.timer.begin_pass(encoder, stage);
            pass.set_bind_group(0, &groups.level, &[]);
            pass.set_bind_group(1, &groups.textures, &[]);
            pass.set_bind_group(3, &groups.target, &[]);
            for &Dispatch { entry, schedule, groups: workgroups } in dispatches {
                let variant = Variant::new(entry, plan.features, self.strip_rows);
                pass.set_pipeline(self.pipelines.get(&variant));
                pass.set_bind_group(2, &groups.view, &[dynamic_offset(schedule)]);
                pass.dispatch_workgroups(workgroups.x, workgroups.y, 1);
            }
        }
        self.timer.end_frame(encoder);
        Ok(())
    }

    fn upload(
        &mut self,
        encoder: &mut CommandEncoder,
        plan: &Plan,
        schedules: &[Schedule],
    ) -> Result<BindGroups, GpuError> {
        let Self { device, layouts, .. } = self;
        let level = self.levels.entry(&plan.grid.identity, &(), || LevelBuffers::new(device));
        let textures =
            self.textures.entry(plan.textures_identity, &(), || TextureBuffers::new(device));
        let view = self.views.entry(plan.view_identity, &(), || ViewBuffers::new(device));
        let target = self.target.sync(device, &layouts.target, plan)?;

        let mut uploader = Uploader::new(device, encoder, &mut self.belt);
        let level = level.sync(&mut uploader, &layouts.level, plan.grid, Some(plan));
        let textures = textures.sync(&mut uploader, &layouts.textures, plan.texels);
        let view = view.sync(&mut uploader, &layouts.view, plan, schedules);
        self.last_frame = LastFrame {
            cast_columns: plan.cast_columns(),
            cells: plan.grid.cells.version(),
            uploaded_bytes: uploader.finish(),
        };
        Ok(BindGroups { level: level?, textures: textures?, view: view?, target })
    }
}

struct BindGroups {
    level: BindGroup,
    textures: BindGroup,
    view: BindGroup,
    target: BindGroup,
}

impl Kernel {
    /// The entry point that paints the camera's picture.
    pub(super) fn painter(self, features: Features) -> Entry {
        match self {
            _ if features.traced => Entry::TraceStrips,
            Self::Strips => Entry::PaintStrips,
            Self::Column => Entry::CastAndPaint,
        }
    }
}

// This is the layout that `COLUMN_WGSL` repeats.
const _: () = assert!(size_of::<Hit>() == 4 * 8 && std::mem::offset_of!(Hit, depth_q16) == 4 * 5);
