//! The GPU's copy of a plan, and the frame that it draws.

use wgpu::util::StagingBelt;
use wgpu::{CommandEncoder, Device};

use super::GpuError;
use super::schedule::Schedule;
use super::upload::{Mirror, Uniform, Uploader, new_belt};
use crate::limits::PANES;
use crate::render::plan::{Bearing, Billboard, Mip, Plan, Row, Span, View};
use crate::render::plan::{MAX_BILLBOARDS, MAX_COLUMNS, MAX_MIPS, MAX_ROWS};
use crate::render::setup::MAX_BIN_WORDS;
use crate::world::dda::Hit;
use crate::world::grid::{Block, Grid, MAX_BLOCKS};

// Byte offsets of the members of the buffers in `plan.wgsl`.
pub const GRID_WORDS: usize = MAX_BLOCKS * size_of::<Block>();
pub const ATLAS_TEXELS: usize = MAX_MIPS * size_of::<Mip>();
pub const SETUP_BEARINGS: usize = MAX_ROWS * size_of::<Row>();
pub const SETUP_BILLBOARDS: usize = SETUP_BEARINGS + MAX_COLUMNS * size_of::<Bearing>();
pub const SETUP_BINS: usize = SETUP_BILLBOARDS + MAX_BILLBOARDS * size_of::<Billboard>();
pub const CAST_SPANS: usize = MAX_COLUMNS * size_of::<Hit>();

/// The wall, the sky, the panes, and the span that ends them.
const SPAN_SLOTS: usize = 3 + PANES;

pub const FRAME_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

#[derive(Debug)]
pub struct Buffers {
    view: Uniform<View>,
    schedule: Uniform<Schedule>,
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
        Self {
            view: Uniform::new(device, "view"),
            schedule: Uniform::new(device, "schedule"),
            grid: Mirror::new(device, "the map, in bytes,", 4),
            atlas: Mirror::new(device, "the atlas, in bytes,", 4),
            setup: Mirror::new(device, "setup", SETUP_BINS + 4 * MAX_BIN_WORDS),
            casts: Mirror::new(device, "the cast, in bytes,", 4),
            frame: frame_texture(device, 1, 1).expect("any device has room for one pixel"),
            bind_group: None,
            belt: new_belt(device),
            uploaded_bytes: 0,
        }
    }

    pub fn casts(&self) -> &wgpu::Buffer {
        &self.casts.buffer
    }

    /// Makes room for a plan. Only a new size, filter or level, or many new lights, need any.
    pub fn reserve(&mut self, device: &Device, plan: &Plan) -> Result<(), GpuError> {
        let [width, height] = plan.view.frame_size.to_array();
        if (self.frame.width(), self.frame.height()) != (width, height) {
            (self.frame, self.bind_group) = (frame_texture(device, width, height)?, None);
        }

        let span_bytes = SPAN_SLOTS * plan.cast_columns() as usize * size_of::<Span>();
        for (mirror, bytes) in [
            (&mut self.grid, grid_bytes(plan.grid, plan.lightmap.len().next_power_of_two())),
            (&mut self.atlas, ATLAS_TEXELS + 4 * plan.texels.len()),
            (&mut self.casts, CAST_SPANS + span_bytes),
        ] {
            if mirror.reserve(device, bytes)? {
                self.bind_group = None;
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
        let mut uploader = Uploader::new(device, encoder, &mut self.belt);
        self.view.follow(&mut uploader, plan.view)?;
        self.schedule.follow(&mut uploader, schedule)?;
        follow_grid(&mut self.grid, &mut uploader, plan.grid)?;
        self.grid.follow(&mut uploader, 3, grid_bytes(plan.grid, 0), plan.lightmap)?;
        self.atlas.follow(&mut uploader, 0, 0, plan.mips)?;
        self.atlas.follow(&mut uploader, 1, ATLAS_TEXELS, plan.texels)?;
        self.setup.follow(&mut uploader, 0, 0, plan.rows)?;
        self.setup.follow(&mut uploader, 1, SETUP_BEARINGS, plan.bearings)?;
        self.setup.follow(&mut uploader, 2, SETUP_BILLBOARDS, plan.billboards)?;
        self.setup.follow(&mut uploader, 3, SETUP_BINS, plan.bins)?;
        self.uploaded_bytes = uploader.finish();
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
            let resources = ([&self.view.buffer, &self.schedule.buffer].into_iter().chain(storage))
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

/// The size of the grid buffer, with room for a lightmap of so many words.
pub fn grid_bytes(grid: &Grid, lightmap_words: usize) -> usize {
    GRID_WORDS + 4 * (grid.stops.len() + grid.cells.len() + lightmap_words)
}

/// Uploads what has changed of the grid buffer, the lightmap aside.
pub fn follow_grid(
    mirror: &mut Mirror,
    uploader: &mut Uploader,
    grid: &Grid,
) -> Result<(), GpuError> {
    mirror.follow(uploader, 0, 0, &grid.blocks)?;
    mirror.follow(uploader, 1, GRID_WORDS, &grid.stops)?;
    mirror.follow(uploader, 2, GRID_WORDS + 4 * grid.stops.len(), &grid.cells)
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
