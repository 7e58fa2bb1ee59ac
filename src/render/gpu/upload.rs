//! Keeping buffers on the GPU in step with tables on the host.

use bytemuck::Pod;
use wgpu::util::StagingBelt;
use wgpu::{BufferUsages, CommandEncoder, Device};

use super::GpuError;
use crate::world::table::{Table, Version};

/// Holds an ordinary frame's changes. A level is uploaded past the belt, which would keep the room.
const BELT_CHUNK_BYTES: usize = 1 << 18;

pub fn new_belt(device: &Device) -> StagingBelt {
    StagingBelt::new(device.clone(), BELT_CHUNK_BYTES as u64)
}

/// A uniform buffer, with the value that it holds.
#[derive(Debug)]
pub struct Uniform<T> {
    pub buffer: wgpu::Buffer,
    uploaded: T,
}

impl<T: Pod + PartialEq> Uniform<T> {
    pub fn new(device: &Device, label: &str) -> Self {
        let buffer = buffer(device, label, size_of::<T>(), BufferUsages::UNIFORM);
        Self { buffer, uploaded: T::zeroed() }
    }

    pub fn follow(&mut self, uploader: &mut Uploader, value: T) -> Result<(), GpuError> {
        if std::mem::replace(&mut self.uploaded, value) == value {
            return Ok(());
        }
        uploader.write(&self.buffer, 0, bytemuck::bytes_of(&value))
    }
}

/// A storage buffer that follows the tables placed in it.
#[derive(Debug)]
pub struct Mirror {
    pub buffer: wgpu::Buffer,
    label: &'static str,
    /// The offset of each table, and its version when it was last uploaded.
    uploaded: [(usize, Version); 4],
}

impl Mirror {
    /// `label` says what it holds, for the message when that does not fit.
    pub fn new(device: &Device, label: &'static str, bytes: usize) -> Self {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        Self { buffer: buffer(device, label, bytes, usage), label, uploaded: Default::default() }
    }

    /// Grows if it must, and returns whether it did. It is then another buffer, and empty.
    pub fn reserve(&mut self, device: &Device, bytes: usize) -> Result<bool, GpuError> {
        let must_grow = self.buffer.size() < bytes as u64;
        if must_grow {
            let limit = device.limits().max_storage_buffer_binding_size;
            GpuError::unless_fits(self.label, bytes as u64, limit)?;
            *self = Self::new(device, self.label, bytes);
        }
        Ok(must_grow)
    }

    pub fn follow<T: Pod + PartialEq>(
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

/// The uploads of one submission.
pub struct Uploader<'a> {
    device: &'a Device,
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

    /// Returns the bytes that were uploaded.
    pub fn finish(self) -> u64 {
        self.belt.finish_and_recall_on_submit(self.encoder);
        self.bytes
    }

    /// wgpu's own helpers for this panic when a lost device cannot map their buffer.
    pub fn write(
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
