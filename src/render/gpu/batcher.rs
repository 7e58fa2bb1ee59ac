//! Drawing a batch, chunk by chunk. While the GPU draws one chunk, the host unpacks the one before
//! and plans the next.

use wgpu::util::StagingBelt;
use wgpu::{BindGroup, CommandEncoder, Device};

use super::arena::SceneArenas;
use super::bindings::{GroupLayout, pipeline_layout};
use super::chunk::{Chunk, PictureLayout, VIEW_WORDS};
use super::pipelines::{Entry, Pipelines, Variant};
use super::readback::{Readback, Reading};
use super::resources::{TextureBuffers, WORD};
use super::schedule::{LANES, Schedule, batch_strip_rows};
use super::shaders::Module;
use super::upload::{StorageBuffer, Uniform, Uploader, new_belt};
use super::{Gpu, GpuError, Shaders, StripRows, is_software};
use crate::render::plan::Features;
use crate::render::setup::{BatchPlan, ViewTables};
use crate::render::{Planes, Settings};
use crate::world::tracked::TrackedVec;

/// A pipeline for these draws any scene, to the same bytes. So scenes of all kinds share a dispatch,
/// and few pipelines are ever compiled.
const ANY_SCENE: Features = Features { layers: true, flats: true, lights: true, ..Features::NONE };

#[derive(Debug)]
pub struct Batcher {
    gpu: Gpu,
    pipelines: Pipelines,
    arenas: SceneArenas,
    view: ViewTables,
    buffers: Buffers,
    belt: StagingBelt,
    /// The first is for the next chunk, and the second for the one that is in flight.
    readbacks: [Readback; 2],
}

#[derive(Debug)]
struct Buffers {
    layout: GroupLayout,
    schedule: Uniform<Schedule>,
    pictures: StorageBuffer,
    arena: StorageBuffer,
    casts: StorageBuffer,
    planes: StorageBuffer,
    bind_group: Option<BindGroup>,
    textures_layout: GroupLayout,
    textures: TextureBuffers,
}

impl Batcher {
    pub fn new(gpu: &Gpu, shaders: &Shaders) -> Self {
        let device = gpu.device();
        let buffers = Buffers::new(device);
        let layout = pipeline_layout(device, [&buffers.layout, &buffers.textures_layout]);
        Self {
            gpu: gpu.clone(),
            pipelines: Pipelines::new(device, shaders, Module::Batch, layout),
            arenas: SceneArenas::default(),
            view: ViewTables::default(),
            buffers,
            belt: new_belt(device),
            readbacks: Default::default(),
        }
    }

    pub fn shaders(&self) -> &Shaders {
        &self.pipelines.shaders
    }

    pub async fn draw(
        &mut self,
        batch: &BatchPlan<'_>,
        strip_rows: StripRows,
        mut planes: Planes<'_>,
    ) -> Result<(), GpuError> {
        let Settings { size, shading, filter, lighting, .. } = *batch.settings;
        let features = Features { heights: batch.has_heights(), ..ANY_SCENE };
        let layout = PictureLayout {
            size,
            features: features.of_frame(shading, filter, lighting, false),
            has_colours: planes.rgb.is_some(),
            has_surfaces: planes.has_surfaces(),
        };
        if layout.plane_bytes() == 0 {
            return Ok(());
        }
        self.arenas.restart();
        let mut submitted = 0;
        let mut in_flight = None;
        while submitted < batch.len() || in_flight.is_some() {
            let mut next = None;
            if submitted < batch.len() {
                let chunk = self.plan_chunk(batch, submitted, layout, strip_rows);
                submitted += chunk.pictures.len();
                next = Some(self.submit(&chunk, strip_rows)?);
            }
            if let Some(reading) = std::mem::replace(&mut in_flight, next) {
                let unpack = |bytes: &[u8]| layout.unpack(bytes, &mut planes);
                self.readbacks[1].finish(self.gpu.device(), reading, unpack).await?;
            }
            self.readbacks.swap(0, 1);
        }
        Ok(())
    }

    /// Plans as many pictures from `first` on as fit a chunk, and places their scenes.
    fn plan_chunk(
        &mut self,
        batch: &BatchPlan,
        first: usize,
        layout: PictureLayout,
        strip_rows: StripRows,
    ) -> Chunk {
        let device = self.gpu.device();
        let is_software = is_software(&device.adapter_info());
        let binding_bytes = device.limits().max_storage_buffer_binding_size as usize;
        let mut chunk = Chunk::new(layout, binding_bytes);
        for index in first..batch.len() {
            let plan = batch.plan(index, &mut self.view);
            let level_fits =
                WORD * VIEW_WORDS + self.arenas.level_bytes_with(&plan) <= binding_bytes;
            if !level_fits && index == first {
                // The chunks before have been submitted, so their levels can make way.
                self.arenas.restart();
            } else if !level_fits || !chunk.has_room_for(&plan) {
                break;
            }
            chunk.push(
                &plan,
                self.arenas.place(&plan),
                batch_strip_rows(&plan, strip_rows, is_software),
            );
        }
        chunk
    }

    /// Has the GPU draw a chunk, and start to copy it back.
    fn submit(&mut self, chunk: &Chunk, strip_rows: StripRows) -> Result<Reading, GpuError> {
        let gpu = self.gpu.clone();
        gpu.submit(|encoder| self.record(encoder, chunk, strip_rows))?;
        let bytes = (chunk.pictures.len() * chunk.layout.plane_bytes()) as u64;
        Ok(self.readbacks[0].start(gpu.device(), bytes, |encoder, buffer| {
            encoder.copy_buffer_to_buffer(&self.buffers.planes.buffer, 0, buffer, 0, bytes);
        }))
    }

    fn record(
        &mut self,
        encoder: &mut CommandEncoder,
        chunk: &Chunk,
        strip_rows: StripRows,
    ) -> Result<(), GpuError> {
        let Self { gpu, buffers, arenas, .. } = self;
        let mut uploader = Uploader::new(gpu.device(), encoder, &mut self.belt);
        let tables = buffers.sync(&mut uploader, chunk, &arenas.levels.words);
        let texels = &arenas.atlases.words;
        let textures = buffers.textures.sync(&mut uploader, &buffers.textures_layout, texels);
        uploader.finish();

        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, &tables?, &[]);
        pass.set_bind_group(1, &textures?, &[]);
        let layout = &chunk.layout;
        let strips = layout.size.height().div_ceil(chunk.strip_rows);
        for (entry, invocations, groups_down, is_wanted) in [
            (Entry::CastBatchRows, layout.rows(), 1, true),
            (Entry::CastBatchRays, layout.columns(), 1, true),
            (Entry::PaintBatchStrips, layout.columns(), strips, layout.has_colours),
            (Entry::IdentifyBatchStrips, layout.size.width(), strips, layout.has_surfaces),
        ] {
            if is_wanted {
                pass.set_pipeline(self.pipelines.get(&Variant::new(
                    entry,
                    layout.features,
                    strip_rows,
                )));
                let pictures = chunk.pictures.len() as u32;
                pass.dispatch_workgroups(invocations.div_ceil(LANES), groups_down, pictures);
            }
        }
        Ok(())
    }
}

impl Buffers {
    fn new(device: &Device) -> Self {
        Self {
            layout: GroupLayout::batch(device),
            schedule: Uniform::new(device, "schedule", 1),
            pictures: StorageBuffer::new(device, "the list of cameras, in bytes,"),
            arena: StorageBuffer::new(device, "the map, in bytes,"),
            casts: StorageBuffer::new(device, "the cast of one picture, in bytes,"),
            planes: StorageBuffer::new(device, "one picture, in bytes,"),
            bind_group: None,
            textures_layout: GroupLayout::textures(device),
            textures: TextureBuffers::new(device),
        }
    }

    fn sync(
        &mut self,
        uploader: &mut Uploader,
        chunk: &Chunk,
        levels: &TrackedVec<u32>,
    ) -> Result<BindGroup, GpuError> {
        let Self { layout, schedule, pictures, arena, casts, planes, bind_group, .. } = self;
        let device = uploader.device;
        let count = chunk.pictures.len();
        let picture_bytes = bytemuck::cast_slice(&chunk.pictures);
        pictures.reserve(device, picture_bytes.len(), bind_group)?;
        // The levels grow from chunk to chunk, so their room doubles.
        let arena_bytes = WORD * (VIEW_WORDS + levels.len());
        let binding_bytes = device.limits().max_storage_buffer_binding_size as usize;
        let room = arena_bytes.next_power_of_two().min(binding_bytes).max(arena_bytes);
        arena.reserve(device, room, bind_group)?;
        casts.reserve(device, count * chunk.layout.cast_bytes(), bind_group)?;
        planes.reserve(device, count * chunk.layout.plane_bytes(), bind_group)?;

        let (strip_rows, columns) = (chunk.strip_rows, chunk.layout.columns());
        schedule
            .sync(uploader, &[Schedule { strip_rows, columns, ..bytemuck::Zeroable::zeroed() }])?;
        uploader.write(&pictures.buffer, 0, picture_bytes)?;
        uploader.write(&arena.buffer, 0, bytemuck::cast_slice(&chunk.view_words))?;
        arena.sync(uploader, "levels", WORD * VIEW_WORDS, levels)?;
        let resources = [
            schedule.binding(),
            pictures.binding(),
            arena.binding(),
            casts.binding(),
            planes.binding(),
        ];
        Ok(bind_group.get_or_insert_with(|| layout.bind(device, resources)).clone())
    }
}
