//! The GPU's copy of a plan, and the frame that it draws, in a bind group for each lifetime: the
//! level, its textures, the view and the target.
//!
//! Each `sync` makes room, uploads what has changed and returns the bind group. Tables carry their
//! own versions, so buffers that held another scene's are simply overwritten.

use bytemuck::{Pod, Zeroable};
use glam::UVec2;
use wgpu::{BindGroup, Device};

use super::GpuError;
use super::bindings::{FRAME_FORMAT, GroupLayout};
use super::schedule::{MAX_DISPATCHES, ROUND_COLUMNS, Schedule, round_columns};
use super::upload::{StorageBuffer, Uniform, Uploader, WordTexture};
use crate::limits::{FRAME_HEIGHT, PANE_SPANS, PANES, RUNS, SPRITES, TEXTURES};
use crate::render::common::rows::Row;
use crate::render::plan::{Billboard, MapView, Mip, Plan, SkyColumn, View};
use crate::render::plan::{MAX_COLUMNS, MAX_MIPS, MAX_ROWS};
use crate::render::setup::{MAX_BILLBOARDS, MAX_BIN_WORDS};
use crate::render::tracing::{Cutout, MAX_LIST_WORDS, MAX_POINT_LIGHTS, PointLight};
use crate::world::dda::Hit;
use crate::world::grid::{Block, Grid, MAX_BLOCKS};
use crate::world::solids::Solid;
use crate::world::tracked::TrackedVec;

// These are the byte offsets of the members of the buffers in `frame.wgsl`.
pub const LEVEL_MIPS: usize = MAX_BLOCKS * size_of::<Block>();
pub const LEVEL_WORDS: usize = LEVEL_MIPS + MAX_MIPS * size_of::<Mip>();
pub const VIEW_SKY: usize = size_of::<MapView>();
pub const VIEW_BINS: usize = VIEW_SKY + MAX_COLUMNS * size_of::<SkyColumn>();
pub const VIEW_FINISHES: usize = VIEW_BINS + MAX_BIN_WORDS * WORD;
pub const VIEW_LIGHT_LISTS: usize = VIEW_FINISHES + TEXTURES * WORD;
pub const VIEW_CUTOUT_LISTS: usize = VIEW_LIGHT_LISTS + MAX_LIST_WORDS * WORD;
pub const VIEW_POINT_LIGHTS: usize =
    (VIEW_CUTOUT_LISTS + MAX_LIST_WORDS * WORD).next_multiple_of(16);
pub const VIEW_CUTOUTS: usize = VIEW_POINT_LIGHTS + MAX_POINT_LIGHTS * size_of::<PointLight>();
pub const VIEW_BILLBOARDS: usize = VIEW_CUTOUTS + SPRITES * size_of::<Cutout>();
pub const CAST_ROWS: usize = MAX_COLUMNS * size_of::<Hit>();
pub const CAST_FIRST_RUNS: usize = CAST_ROWS + MAX_ROWS * size_of::<Row>();
pub const CAST_RECORDS: usize = CAST_FIRST_RUNS + (MAX_BANDS * ROUND_COLUMNS) as usize * WORD;

pub const WORD: usize = size_of::<u32>();
// These are as in `runs.wgsl`.
pub const MAX_BANDS: u32 = FRAME_HEIGHT.div_ceil(32);
const RECORD_BYTES: usize = 3 * 4 * WORD;
/// Each column has records for its wall, its sky and the end of its panes, besides those of the panes.
const OTHER_RECORDS: usize = 3;

/// The size of the map, and where its tables start among the level buffer's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct GridLayout {
    pub size: UVec2,
    pub cells_base: u32,
    pub solids_base: u32,
    pub lightmap_base: u32,
    pub light_planes: u32,
    pub top_q16: i32,
    pub has_heights: u32,
    pub indirect_base: u32,
    pub padding: u32,
}

impl GridLayout {
    /// Lays out the occupancy bitmap, the cells, the solids and the lightmap, one after another.
    pub fn new(grid: &Grid) -> Self {
        let cells_base = grid.occupancy.len();
        let solids_base = cells_base + grid.cells.len();
        let lightmap_base = solids_base + grid.solids.len() * size_of::<Solid>() / WORD;
        Self {
            size: grid.size,
            cells_base: cells_base as u32,
            solids_base: solids_base as u32,
            lightmap_base: lightmap_base as u32,
            light_planes: grid.light_planes,
            top_q16: grid.top_q16,
            has_heights: grid.has_heights.into(),
            indirect_base: 0,
            padding: 0,
        }
    }
}

/// The records that each column has, in a frame of so many rows.
pub fn column_records(has_heights: bool, height: u32) -> usize {
    // Every run has at least one row.
    OTHER_RECORDS + if has_heights { PANE_SPANS + RUNS.min(height as usize) } else { PANES }
}

#[derive(Debug)]
pub struct LevelBuffers {
    grid: Uniform<GridLayout>,
    tables: StorageBuffer,
    bind_group: Option<BindGroup>,
}

impl LevelBuffers {
    pub fn new(device: &Device) -> Self {
        let tables = StorageBuffer::new(device, "the map, in bytes,");
        Self { grid: Uniform::new(device, "grid", 1), tables, bind_group: None }
    }

    /// A scan has no plan, and needs only the grid.
    pub fn sync(
        &mut self,
        uploader: &mut Uploader,
        layout: &GroupLayout,
        grid: &Grid,
        plan: Option<&Plan>,
    ) -> Result<BindGroup, GpuError> {
        let mut grid_layout = GridLayout::new(grid);
        let [cells_base, solids_base, lightmap_base] =
            [grid_layout.cells_base, grid_layout.solids_base, grid_layout.lightmap_base]
                .map(|it| it as usize);
        let offset_of = |word: usize| LEVEL_WORDS + word * WORD;
        // The lightmap grows as lights move, so its room doubles.
        let lightmap_room = plan.map_or(0, |plan| plan.lightmap.len().next_power_of_two());
        let indirect_base = lightmap_base + lightmap_room;
        let indirect = plan.filter(|plan| plan.features.traced).map(|plan| plan.indirect_lightmap);
        let bytes = offset_of(indirect_base + indirect.map_or(0, |it| it.len()));
        self.tables.reserve(uploader.device, bytes, &mut self.bind_group)?;

        grid_layout.indirect_base = indirect_base as u32;
        self.grid.sync(uploader, &[grid_layout])?;
        self.tables.sync(uploader, "blocks", 0, &grid.blocks)?;
        self.tables.sync(uploader, "occupancy", offset_of(0), &grid.occupancy)?;
        self.tables.sync(uploader, "cells", offset_of(cells_base), &grid.cells)?;
        self.tables.sync(uploader, "solids", offset_of(solids_base), &grid.solids)?;
        if let Some(plan) = plan {
            self.tables.sync(uploader, "mips", LEVEL_MIPS, plan.mips)?;
            self.tables.sync(uploader, "lightmap", offset_of(lightmap_base), plan.lightmap)?;
        }
        if let Some(indirect) = indirect {
            self.tables.sync(uploader, "indirect light", offset_of(indirect_base), indirect)?;
        }
        let bind = || layout.bind(uploader.device, [self.grid.binding(), self.tables.binding()]);
        Ok(self.bind_group.get_or_insert_with(bind).clone())
    }
}

#[derive(Debug)]
pub struct TextureBuffers {
    texels: WordTexture,
    bind_group: Option<BindGroup>,
}

impl TextureBuffers {
    pub fn new(device: &Device) -> Self {
        Self { texels: WordTexture::new(device, "the atlas, in texels,"), bind_group: None }
    }

    pub fn sync(
        &mut self,
        uploader: &mut Uploader,
        layout: &GroupLayout,
        texels: &TrackedVec<u32>,
    ) -> Result<BindGroup, GpuError> {
        self.texels.reserve(uploader.device, texels.len(), &mut self.bind_group)?;
        self.texels.sync(uploader, texels)?;
        let bind = || layout.bind(uploader.device, [self.texels.binding()]);
        Ok(self.bind_group.get_or_insert_with(bind).clone())
    }
}

#[derive(Debug)]
pub struct ViewBuffers {
    view: Uniform<View>,
    /// The map's viewport as it was last shown.
    map: TrackedVec<MapView>,
    schedules: Uniform<Schedule>,
    tables: StorageBuffer,
    bind_group: Option<BindGroup>,
}

impl ViewBuffers {
    pub fn new(device: &Device) -> Self {
        Self {
            view: Uniform::new(device, "view", 1),
            map: TrackedVec::default(),
            schedules: Uniform::new(device, "schedule", MAX_DISPATCHES as usize),
            tables: StorageBuffer::new(device, "the view, in bytes,"),
            bind_group: None,
        }
    }

    pub fn sync(
        &mut self,
        uploader: &mut Uploader,
        layout: &GroupLayout,
        plan: &Plan,
        schedules: &[Schedule],
    ) -> Result<BindGroup, GpuError> {
        // There is room for the most billboards at once, so that play never creates a buffer.
        let bytes = VIEW_BILLBOARDS + MAX_BILLBOARDS * size_of::<Billboard>();
        self.tables.reserve(uploader.device, bytes, &mut self.bind_group)?;
        self.view.sync(uploader, &[plan.view])?;
        self.schedules.sync(uploader, schedules)?;
        self.map.write(0, plan.map.as_slice());
        self.tables.sync(uploader, "map", 0, &self.map)?;
        self.tables.sync(uploader, "sky", VIEW_SKY, plan.sky_columns)?;
        self.tables.sync(uploader, "bins", VIEW_BINS, plan.bins)?;
        self.tables.sync(uploader, "billboards", VIEW_BILLBOARDS, plan.billboards)?;
        let tracing = plan.tracing;
        self.tables.sync(uploader, "finishes", VIEW_FINISHES, &tracing.finishes)?;
        self.tables.sync(uploader, "light lists", VIEW_LIGHT_LISTS, &tracing.light_lists)?;
        self.tables.sync(uploader, "cutout lists", VIEW_CUTOUT_LISTS, &tracing.cutout_lists)?;
        self.tables.sync(uploader, "point lights", VIEW_POINT_LIGHTS, &tracing.point_lights)?;
        self.tables.sync(uploader, "cutouts", VIEW_CUTOUTS, &tracing.cutouts)?;
        let Self { view, schedules, tables, bind_group, .. } = self;
        let resources = [view.binding(), schedules.binding(), tables.binding()];
        Ok(bind_group.get_or_insert_with(|| layout.bind(uploader.device, resources)).clone())
    }
}

/// What a frame writes.
#[derive(Debug)]
pub struct Target {
    pub casts: StorageBuffer,
    pub frame: wgpu::Texture,
    bind_group: Option<BindGroup>,
}

impl Target {
    pub fn new(device: &Device) -> Self {
        Self {
            casts: StorageBuffer::new(device, "the cast, in bytes,"),
            frame: frame_texture(device, UVec2::ONE).expect("any device has room for one pixel"),
            bind_group: None,
        }
    }

    pub fn sync(
        &mut self,
        device: &Device,
        layout: &GroupLayout,
        plan: &Plan,
    ) -> Result<BindGroup, GpuError> {
        if size_px(&self.frame) != plan.size.0 {
            self.frame = frame_texture(device, plan.size.0)?;
            self.bind_group = None;
        }
        let records = column_records(plan.features.heights, plan.size.height());
        let record_bytes = records * round_columns(plan) as usize * RECORD_BYTES;
        self.casts.reserve(device, CAST_RECORDS + record_bytes, &mut self.bind_group)?;
        let bind = || {
            let frame = self.frame.create_view(&Default::default());
            layout.bind(device, [self.casts.binding(), wgpu::BindingResource::TextureView(&frame)])
        };
        Ok(self.bind_group.get_or_insert_with(bind).clone())
    }
}

pub fn size_px(texture: &wgpu::Texture) -> UVec2 {
    UVec2::new(texture.width(), texture.height())
}

pub fn frame_texture(device: &Device, size_px: UVec2) -> Result<wgpu::Texture, GpuError> {
    use wgpu::TextureUsages as Usages;
    let limit = device.limits().max_texture_dimension_2d.into();
    GpuError::unless_fits("the frame's side, in pixels,", size_px.max_element().into(), limit)?;
    Ok(device.create_texture(&wgpu::TextureDescriptor {
        label: Some("frame"),
        size: wgpu::Extent3d { width: size_px.x, height: size_px.y, depth_or_array_layers: 1 },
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
