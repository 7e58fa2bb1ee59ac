//! The GPU's copy of a plan, and the frame that it draws.

use bytemuck::Pod;
use wgpu::util::StagingBelt;
use wgpu::{BufferUsages, CommandEncoder, Device};

use super::GpuError;
use super::schedule::Schedule;
use crate::limits::PANES;
use crate::render::plan::{Bearing, Billboard, Mip, Plan, Row, Span, View};
use crate::render::plan::{MAX_BILLBOARDS, MAX_COLUMNS, MAX_MIPS, MAX_ROWS};
use crate::render::setup::MAX_BIN_WORDS;
use crate::world::grid::{Block, MAX_BLOCKS};
use crate::world::table::{Table, Version};
use crate::world::walk::Hit;

// Byte offsets of the members of the buffers in `plan.wgsl`.
pub const GRID_WORDS: usize = MAX_BLOCKS * size_of::<Block>();
pub const ATLAS_TEXELS: usize = MAX_MIPS * size_of::<Mip>();
pub const SETUP_BEARINGS: usize = MAX_ROWS * size_of::<Row>();
pub const SETUP_BILLBOARDS: usize = SETUP_BEARINGS + MAX_COLUMNS * size_of::<Bearing>();
pub const SETUP_BINS: usize = SETUP_BILLBOARDS + MAX_BILLBOARDS * size_of::<Billboard>();
pub const CAST_SPANS: usize = MAX_COLUMNS * size_of::<Hit>();

/// The wall, the sky, the panes, and the span that ends them.
const SPAN_SLOTS: usize = 3 + PANES;
/// Holds an ordinary frame's changes. A level is uploaded past the belt, which would keep the room.
const BELT_CHUNK_BYTES: usize = 1 << 18;

pub const FRAME_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// A buffer that follows the tables placed in it.
#[derive(Debug)]
struct Mirror {
    buffer: wgpu::Buffer,
    /// The offset of each table, and its version when it was last uploaded.
    uploaded: [(usize, Version); 4],
}

#[derive(Debug)]
pub struct Buffers {
    view: wgpu::Buffer,
    schedule: wgpu::Buffer,
    uploaded_uniforms: (View, Schedule),
    grid: Mirror,
    atlas: Mirror,
    setup: Mirror,
    casts: Mirror,
    pub frame: wgpu::Texture,
    /// `None` after any of the above was replaced.
    bind_group: Option<wgpu::BindGroup>,
    belt: StagingBelt,
    pub uploaded_bytes: u64,
}

impl Buffers {
    pub fn new(device: &Device) -> Self {
        let uniform = |label, bytes| buffer(device, label, bytes, BufferUsages::UNIFORM);
        Self {
            view: uniform("view", size_of::<View>()),
            schedule: uniform("schedule", size_of::<Schedule>()),
            uploaded_uniforms: Default::default(),
            grid: Mirror::new(device, "grid", 4),
            atlas: Mirror::new(device, "atlas", 4),
            setup: Mirror::new(device, "setup", SETUP_BINS + 4 * MAX_BIN_WORDS),
            casts: Mirror::new(device, "casts", 4),
            frame: frame_texture(device, 1, 1).expect("any device has room for one pixel"),
            bind_group: None,
            belt: StagingBelt::new(device.clone(), BELT_CHUNK_BYTES as u64),
            uploaded_bytes: 0,
        }
    }

    pub fn casts(&self) -> &wgpu::Buffer {
        &self.casts.buffer
    }

    /// Makes room for a plan. Only a new size, filter or level, or many new lights, need any.
    pub fn reserve(&mut self, device: &Device, plan: &Plan) -> Result<(), GpuError> {
        let limits = device.limits();
        let [width, height] = plan.view.frame_size.to_array();
        if (self.frame.width(), self.frame.height()) != (width, height) {
            (self.frame, self.bind_group) = (frame_texture(device, width, height)?, None);
        }

        let grid_words =
            plan.grid.stops.len() + plan.grid.cells.len() + plan.lightmap.len().next_power_of_two();
        let span_bytes = SPAN_SLOTS * plan.cast_columns() as usize * size_of::<Span>();
        for (mirror, what, bytes) in [
            (&mut self.grid, "the map, in bytes,", GRID_WORDS + 4 * grid_words),
            (&mut self.atlas, "the atlas, in bytes,", ATLAS_TEXELS + 4 * plan.texels.len()),
            (&mut self.casts, "the cast, in bytes,", CAST_SPANS + span_bytes),
        ] {
            if mirror.buffer.size() < bytes as u64 {
                GpuError::unless_fits(what, bytes as u64, limits.max_storage_buffer_binding_size)?;
                (*mirror, self.bind_group) = (Mirror::new(device, what, bytes), None);
            }
        }
        Ok(())
    }

    /// Uploads what has changed since the last plan.
    pub fn upload(
        &mut self,
        device: &Device,
        encoder: &mut CommandEncoder,
        plan: &Plan,
        schedule: Schedule,
    ) -> Result<(), GpuError> {
        let mut uploader = Uploader { device, encoder, belt: &mut self.belt, bytes: 0 };
        if self.uploaded_uniforms.0 != plan.view {
            uploader.write(&self.view, 0, bytemuck::bytes_of(&plan.view))?;
        }
        if self.uploaded_uniforms.1 != schedule {
            uploader.write(&self.schedule, 0, bytemuck::bytes_of(&schedule))?;
        }
        self.uploaded_uniforms = (plan.view, schedule);

        let word = |index: u32| GRID_WORDS + 4 * index as usize;
        self.grid.follow(&mut uploader, 0, 0, &plan.grid.blocks)?;
        self.grid.follow(&mut uploader, 1, word(0), &plan.grid.stops)?;
        self.grid.follow(&mut uploader, 2, word(schedule.cells_base), &plan.grid.cells)?;
        self.grid.follow(&mut uploader, 3, word(schedule.lightmap_base), plan.lightmap)?;
        self.atlas.follow(&mut uploader, 0, 0, plan.mips)?;
        self.atlas.follow(&mut uploader, 1, ATLAS_TEXELS, plan.texels)?;
        self.setup.follow(&mut uploader, 0, 0, plan.rows)?;
        self.setup.follow(&mut uploader, 1, SETUP_BEARINGS, plan.bearings)?;
        self.setup.follow(&mut uploader, 2, SETUP_BILLBOARDS, plan.billboards)?;
        self.setup.follow(&mut uploader, 3, SETUP_BINS, plan.bins)?;

        self.uploaded_bytes = uploader.bytes;
        self.belt.finish_and_recall_on_submit(encoder);
        Ok(())
    }

    pub fn bind_group(
        &mut self,
        device: &Device,
        layout: &wgpu::BindGroupLayout,
    ) -> &wgpu::BindGroup {
        self.bind_group.get_or_insert_with(|| {
            let frame = self.frame.create_view(&Default::default());
            let storage = [&self.grid, &self.atlas, &self.setup, &self.casts].map(|it| &it.buffer);
            let resources = ([&self.view, &self.schedule].into_iter().chain(storage))
                .map(wgpu::Buffer::as_entire_binding)
                .chain([wgpu::BindingResource::TextureView(&frame)]);
            let entries: Vec<_> = (0..)
                .zip(resources)
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
                .collect();
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout,
                entries: &entries,
            })
        })
    }
}

/// The bindings of `plan.wgsl`, in order.
pub fn bind_group_layout(device: &Device) -> wgpu::BindGroupLayout {
    use wgpu::BufferBindingType::{Storage, Uniform};
    let storage = [true, true, true, false].map(|read_only| Storage { read_only });
    let frame = wgpu::BindingType::StorageTexture {
        access: wgpu::StorageTextureAccess::WriteOnly,
        format: FRAME_FORMAT,
        view_dimension: wgpu::TextureViewDimension::D2,
    };
    let types = ([Uniform; 2].into_iter().chain(storage))
        .map(|ty| wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset: false,
            min_binding_size: None,
        })
        .chain([frame]);
    let visibility = wgpu::ShaderStages::COMPUTE;
    let entries: Vec<_> = (0..)
        .zip(types)
        .map(|(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

impl Mirror {
    fn new(device: &Device, label: &str, bytes: usize) -> Self {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        Self { buffer: buffer(device, label, bytes, usage), uploaded: Default::default() }
    }

    fn follow<T: Pod + PartialEq>(
        &mut self,
        uploader: &mut Uploader,
        slot: usize,
        offset: usize,
        table: &Table<T>,
    ) -> Result<(), GpuError> {
        let (old_offset, version) =
            std::mem::replace(&mut self.uploaded[slot], (offset, table.version()));
        let since = if old_offset == offset { version } else { Version::default() };
        for range in table.changed_since(since) {
            let start = offset + range.start * size_of::<T>();
            uploader.write(&self.buffer, start, bytemuck::cast_slice(&table[range]))?;
        }
        Ok(())
    }
}

struct Uploader<'a> {
    device: &'a Device,
    encoder: &'a mut CommandEncoder,
    belt: &'a mut StagingBelt,
    bytes: u64,
}

impl Uploader<'_> {
    /// wgpu's own helpers for this panic when a lost device cannot map their buffer.
    fn write(
        &mut self,
        target: &wgpu::Buffer,
        offset: usize,
        bytes: &[u8],
    ) -> Result<(), GpuError> {
        const WORD: wgpu::BufferSize = wgpu::BufferSize::new(4).unwrap();
        let Some(size) = wgpu::BufferSize::new(bytes.len() as u64) else { return Ok(()) };
        self.bytes += size.get();
        let own_buffer = (bytes.len() > 8 * BELT_CHUNK_BYTES).then(|| {
            self.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("staging"),
                size: size.get(),
                usage: BufferUsages::COPY_SRC,
                mapped_at_creation: true,
            })
        });
        let staging = match &own_buffer {
            Some(buffer) => buffer.slice(..),
            None => self.belt.allocate(size, WORD),
        };
        let lost = |error| GpuError::device(format!("the device was lost: {error}"));
        staging.get_mapped_range_mut().map_err(lost)?.copy_from_slice(bytes);
        let (source, start) = (staging.buffer(), staging.offset());
        self.encoder.copy_buffer_to_buffer(source, start, target, offset as u64, size.get());
        own_buffer.iter().for_each(wgpu::Buffer::unmap);
        Ok(())
    }
}

fn buffer(device: &Device, label: &str, bytes: usize, usage: BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        // OpenGL rounds the size of a block up to 16 bytes.
        size: bytes.next_multiple_of(16) as u64,
        usage: usage | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

pub fn frame_texture(device: &Device, width: u32, height: u32) -> Result<wgpu::Texture, GpuError> {
    use wgpu::TextureUsages as Usages;
    let limit = device.limits().max_texture_dimension_2d.into();
    GpuError::unless_fits("the frame's side, in pixels,", width.max(height).into(), limit)?;
    Ok(device.create_texture(&wgpu::TextureDescriptor {
        label: Some("frame"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FRAME_FORMAT,
        usage: Usages::STORAGE_BINDING
            | Usages::TEXTURE_BINDING
            | Usages::COPY_SRC
            | Usages::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }))
}
