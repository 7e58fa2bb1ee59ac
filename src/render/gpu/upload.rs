//! Keeping buffers and textures on the GPU in step with tables on the host, by uploading dirty pages
//! through a staging belt.

use std::ops::Range;

use bytemuck::Pod;
use wgpu::util::StagingBelt;
use wgpu::{BufferUsages, CommandEncoder, Device};

use super::GpuError;
use crate::world::tracked::{TrackedVec, Version};

/// One chunk of the belt holds an ordinary frame's changes.
const BELT_CHUNK_BYTES: usize = 1 << 18;
/// A larger upload, such as a level's, gets a staging buffer of its own, since the belt would keep
/// the room for ever.
const LARGEST_BELT_BYTES: usize = 8 * BELT_CHUNK_BYTES;
/// WebGPU lets no device demand a coarser alignment of dynamic offsets than this.
const UNIFORM_STRIDE: usize = 256;
/// Direct3D copies to a texture directly only from a multiple of this many bytes.
const TEXTURE_COPY_ALIGNMENT: u64 = 512;

pub fn new_belt(device: &Device) -> StagingBelt {
    StagingBelt::new(device.clone(), BELT_CHUNK_BYTES as u64)
}

/// A uniform buffer, with the values that it holds. If there are several, a dispatch chooses its
/// own by a dynamic offset.
#[derive(Debug)]
pub struct Uniform<T> {
    buffer: wgpu::Buffer,
    uploaded: Vec<T>,
}

impl<T: Pod + PartialEq> Uniform<T> {
    pub fn new(device: &Device, label: &str, capacity: usize) -> Self {
        let buffer = buffer(device, label, capacity * UNIFORM_STRIDE, BufferUsages::UNIFORM);
        Self { buffer, uploaded: Vec::new() }
    }

    pub fn sync(&mut self, uploader: &mut Uploader, values: &[T]) -> Result<(), GpuError> {
        for (index, value) in values.iter().enumerate() {
            if self.uploaded.get(index) != Some(value) {
                uploader.write(&self.buffer, index * UNIFORM_STRIDE, bytemuck::bytes_of(value))?;
            }
        }
        values.clone_into(&mut self.uploaded);
        Ok(())
    }

    pub fn invalidate(&mut self) {
        self.uploaded.clear();
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        let size = wgpu::BufferSize::new(size_of::<T>() as u64);
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.buffer, offset: 0, size })
    }
}

/// The dynamic offset of one of a [`Uniform`]'s values.
pub fn dynamic_offset(index: usize) -> u32 {
    (index * UNIFORM_STRIDE) as u32
}

/// A storage buffer that holds copies of some of the host's tables.
#[derive(Debug)]
pub struct StorageBuffer {
    pub buffer: wgpu::Buffer,
    label: &'static str,
    /// Each table's byte offset and version when it was last uploaded, by the table's name.
    uploaded: Vec<(&'static str, usize, Version)>,
}

impl StorageBuffer {
    /// `label` says what it holds, for the message when that does not fit.
    pub fn new(device: &Device, label: &'static str) -> Self {
        Self::with_size(device, label, 1)
    }

    fn with_size(device: &Device, label: &'static str, bytes: usize) -> Self {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        Self { buffer: buffer(device, label, bytes, usage), label, uploaded: Vec::new() }
    }

    /// Grows if it must. It is then another buffer, and empty, so its bind group is dropped.
    pub fn reserve(
        &mut self,
        device: &Device,
        bytes: usize,
        bind_group: &mut Option<wgpu::BindGroup>,
    ) -> Result<(), GpuError> {
        if self.buffer.size() < bytes as u64 {
            let limit = device.limits().max_storage_buffer_binding_size;
            GpuError::unless_fits(self.label, bytes as u64, limit)?;
            *self = Self::with_size(device, self.label, bytes);
            *bind_group = None;
        }
        Ok(())
    }

    /// Uploads what has changed of a table since it was last synced under this name.
    pub fn sync<T: Pod + PartialEq>(
        &mut self,
        uploader: &mut Uploader,
        name: &'static str,
        offset: usize,
        table: &TrackedVec<T>,
    ) -> Result<(), GpuError> {
        let known = self.uploaded.iter().position(|&(known, ..)| known == name);
        let since = match known.map(|index| self.uploaded.swap_remove(index)) {
            Some((_, old_offset, version)) if old_offset == offset => version,
            _ => Version::default(),
        };
        self.uploaded.push((name, offset, table.version()));
        for range in table.changed_since(since) {
            let start = offset + range.start * size_of::<T>();
            uploader.write(&self.buffer, start, bytemuck::cast_slice(&table[range]))?;
        }
        Ok(())
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        self.buffer.as_entire_binding()
    }
}

/// An array texture that holds a copy of a table of words, row after row and layer after layer. Within
/// the downlevel limits it holds 4 GiB, where a storage buffer holds 128 MiB.
#[derive(Debug)]
pub struct WordTexture {
    view: wgpu::TextureView,
    label: &'static str,
    uploaded: Version,
}

impl WordTexture {
    /// The words in a row, and the rows in a full layer. The downlevel limits allow no more.
    pub const SIDE: usize = 2048;
    const LAYER_WORDS: usize = Self::SIDE * Self::SIDE;

    /// `label` says what it holds, for the message when that does not fit.
    pub fn new(device: &Device, label: &'static str) -> Self {
        Self::with_rows(device, label, 1)
    }

    fn with_rows(device: &Device, label: &'static str, rows: usize) -> Self {
        // Unless it is told, OpenGL takes a texture of one layer for one that is no array.
        let dimension = Some(wgpu::TextureViewDimension::D2Array);
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d {
                width: Self::SIDE as u32,
                height: rows.min(Self::SIDE) as u32,
                depth_or_array_layers: rows.div_ceil(Self::SIDE) as u32,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::R32Uint,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
            texture_binding_view_dimension: dimension,
        });
        let view =
            texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
        Self { view, label, uploaded: Version::default() }
    }

    /// Grows if it must. It is then another texture, and empty, so its bind group is dropped.
    pub fn reserve(
        &mut self,
        device: &Device,
        words: usize,
        bind_group: &mut Option<wgpu::BindGroup>,
    ) -> Result<(), GpuError> {
        let size = self.view.texture().size();
        let rows = words.div_ceil(Self::SIDE);
        if ((size.height * size.depth_or_array_layers) as usize) < rows {
            let layers = u64::from(device.limits().max_texture_array_layers);
            GpuError::unless_fits(self.label, words as u64, layers * Self::LAYER_WORDS as u64)?;
            *self = Self::with_rows(device, self.label, rows);
            *bind_group = None;
        }
        Ok(())
    }

    /// Uploads what has changed of a table since it was last synced.
    pub fn sync(
        &mut self,
        uploader: &mut Uploader,
        table: &TrackedVec<u32>,
    ) -> Result<(), GpuError> {
        let since = std::mem::replace(&mut self.uploaded, table.version());
        for mut range in table.changed_since(since) {
            while !range.is_empty() {
                let (origin, size) = Self::first_rectangle(&range);
                let words = &table[range.start..][..(size.width * size.height) as usize];
                let target =
                    wgpu::TexelCopyTextureInfo { origin, ..self.view.texture().as_image_copy() };
                uploader.write_rectangle(target, size, words)?;
                range.start += words.len();
            }
        }
        Ok(())
    }

    /// The largest rectangle that a range of words starts with: a part of a row, or whole rows of
    /// one layer.
    fn first_rectangle(words: &Range<usize>) -> (wgpu::Origin3d, wgpu::Extent3d) {
        let x = words.start % Self::SIDE;
        let y = words.start / Self::SIDE % Self::SIDE;
        let layer = words.start / Self::LAYER_WORDS;
        let width = words.len().min(Self::SIDE - x);
        let height = if x == 0 { (words.len() / Self::SIDE).clamp(1, Self::SIDE - y) } else { 1 };
        (
            wgpu::Origin3d { x: x as u32, y: y as u32, z: layer as u32 },
            wgpu::Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: 1 },
        )
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(&self.view)
    }
}

/// The uploads of one submission.
pub struct Uploader<'a> {
    pub device: &'a Device,
    encoder: &'a mut CommandEncoder,
    belt: &'a mut StagingBelt,
    bytes: u64,
}

impl<'a> Uploader<'a> {
    pub fn new(
        device: &'a Device,
        encoder: &'a mut CommandEncoder,
        belt: &'a mut StagingBelt,
    ) -> Self {
        Self { device, encoder, belt, bytes: 0 }
    }

    /// Closes the belt, and returns the number of bytes that were uploaded.
    pub fn finish(self) -> u64 {
        self.belt.finish_and_recall_on_submit(self.encoder);
        self.bytes
    }

    /// Records a copy into a buffer.
    pub fn write(
        &mut self,
        target: &wgpu::Buffer,
        offset: usize,
        bytes: &[u8],
    ) -> Result<(), GpuError> {
        self.stage(bytes, wgpu::COPY_BUFFER_ALIGNMENT, |encoder, source| {
            let size = bytes.len() as u64;
            encoder.copy_buffer_to_buffer(
                source.buffer(),
                source.offset(),
                target,
                offset as u64,
                size,
            );
        })
    }

    /// Records a copy into a [`WordTexture`], of whole rows or of a part of one.
    fn write_rectangle(
        &mut self,
        target: wgpu::TexelCopyTextureInfo,
        size: wgpu::Extent3d,
        words: &[u32],
    ) -> Result<(), GpuError> {
        self.stage(bytemuck::cast_slice(words), TEXTURE_COPY_ALIGNMENT, |encoder, source| {
            let layout = wgpu::TexelCopyBufferLayout {
                offset: source.offset(),
                bytes_per_row: Some((WordTexture::SIDE * size_of::<u32>()) as u32),
                rows_per_image: None,
            };
            let source = wgpu::TexelCopyBufferInfo { buffer: source.buffer(), layout };
            encoder.copy_buffer_to_texture(source, target, size);
        })
    }

    /// Puts bytes in a staging buffer, and has `copy` record their copy from there. wgpu's own
    /// helpers for this are not used, because they panic when a lost device cannot map their buffer.
    fn stage(
        &mut self,
        bytes: &[u8],
        alignment: u64,
        copy: impl FnOnce(&mut CommandEncoder, wgpu::BufferSlice),
    ) -> Result<(), GpuError> {
        let alignment = wgpu::BufferSize::new(alignment).expect("an alignment is a power of two");
        let Some(size) = wgpu::BufferSize::new(bytes.len() as u64) else { return Ok(()) };
        self.bytes += size.get();
        let own_buffer = (bytes.len() > LARGEST_BELT_BYTES).then(|| {
            self.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("staging"),
                size: size.get(),
                usage: BufferUsages::COPY_SRC,
                mapped_at_creation: true,
            })
        });
        let staging = match &own_buffer {
            Some(buffer) => buffer.slice(..),
            None => self.belt.allocate(size, alignment),
        };
        let lost = |error| GpuError::device(format!("the device was lost: {error}"));
        staging.get_mapped_range_mut().map_err(lost)?.copy_from_slice(bytes);
        copy(self.encoder, staging);
        if let Some(buffer) = &own_buffer {
            buffer.unmap();
        }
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
