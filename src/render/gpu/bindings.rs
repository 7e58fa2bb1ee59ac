//! The bind group layouts that `frame.wgsl`, `scan.wgsl` and `batch.wgsl` declare.

use wgpu::{BindGroupLayout, BindingResource, BindingType, BufferBindingType, Device};

pub const FRAME_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

const UNIFORM: BindingType = buffer(BufferBindingType::Uniform, false);
const DYNAMIC_UNIFORM: BindingType = buffer(BufferBindingType::Uniform, true);
const READ_ONLY: BindingType = buffer(BufferBindingType::Storage { read_only: true }, false);
const READ_WRITE: BindingType = buffer(BufferBindingType::Storage { read_only: false }, false);
const WORD_TEXTURE: BindingType = BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Uint,
    view_dimension: wgpu::TextureViewDimension::D2Array,
    multisampled: false,
};
const FRAME: BindingType = BindingType::StorageTexture {
    access: wgpu::StorageTextureAccess::WriteOnly,
    format: FRAME_FORMAT,
    view_dimension: wgpu::TextureViewDimension::D2,
};

const fn buffer(ty: BufferBindingType, has_dynamic_offset: bool) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None }
}

/// The layout of one bind group, whose bindings have consecutive numbers.
#[derive(Debug)]
pub struct GroupLayout {
    pub layout: BindGroupLayout,
    first_binding: u32,
}

impl GroupLayout {
    /// `grid` and `level`.
    pub fn level(device: &Device) -> Self {
        Self::new(device, 0, &[UNIFORM, READ_ONLY])
    }

    /// `texels`.
    pub fn textures(device: &Device) -> Self {
        Self::new(device, 0, &[WORD_TEXTURE])
    }

    /// `view`, `schedule` and `setup`.
    pub fn view(device: &Device) -> Self {
        Self::new(device, 0, &[UNIFORM, DYNAMIC_UNIFORM, READ_ONLY])
    }

    /// `casts` and `frame`.
    pub fn target(device: &Device) -> Self {
        Self::new(device, 0, &[READ_WRITE, FRAME])
    }

    /// `scan`, `cameras`, `depths` and `turns_q28`. They follow `texels` in its group.
    pub fn scan(device: &Device) -> Self {
        Self::new(device, 1, &[DYNAMIC_UNIFORM, READ_ONLY, READ_WRITE, READ_ONLY])
    }

    /// `schedule`, `pictures`, `arena`, `casts` and `planes`, which are group 0 in a batch.
    pub fn batch(device: &Device) -> Self {
        Self::new(device, 0, &[UNIFORM, READ_ONLY, READ_ONLY, READ_WRITE, READ_WRITE])
    }

    fn new(device: &Device, first_binding: u32, types: &[BindingType]) -> Self {
        let visibility = wgpu::ShaderStages::COMPUTE;
        let entries: Vec<_> = (first_binding..)
            .zip(types)
            .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty,
                count: None,
            })
            .collect();
        let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
        Self { layout: device.create_bind_group_layout(&descriptor), first_binding }
    }

    /// Makes a bind group of resources in the order of their bindings.
    pub fn bind<const N: usize>(
        &self,
        device: &Device,
        resources: [BindingResource; N],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (self.first_binding..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let layout = &self.layout;
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }
}

pub fn pipeline_layout<const N: usize>(
    device: &Device,
    groups: [&GroupLayout; N],
) -> wgpu::PipelineLayout {
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &groups.map(|group| Some(&group.layout)),
        ..Default::default()
    })
}
