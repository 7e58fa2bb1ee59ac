//! Compute pipelines, each compiled for the features that a frame uses, when it is first needed.

use std::collections::HashMap;

use super::Shaders;
use super::schedule::{holds_pixels, max_strip_rows};
use crate::render::plan::Features;

/// The entry points of `kernels.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Entry {
    CastRays,
    PaintStrips,
    CastAndPaint,
    PaintMapStrips,
    StoreStrips,
}

#[derive(Debug)]
pub struct Pipelines {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    is_software: bool,
    compiled: HashMap<(Entry, Features), wgpu::ComputePipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, shaders: &Shaders, bindings: &wgpu::BindGroupLayout) -> Self {
        Self {
            device: device.clone(),
            module: shaders.compile(device),
            layout: device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(bindings)],
                ..Default::default()
            }),
            is_software: super::is_software(&device.adapter_info()),
            compiled: HashMap::new(),
        }
    }

    pub fn is_software(&self) -> bool {
        self.is_software
    }

    pub fn get(&mut self, entry: Entry, features: Features) -> &wgpu::ComputePipeline {
        self.compiled.entry((entry, features)).or_insert_with(|| {
            let held_rows =
                if holds_pixels(features) { max_strip_rows(self.is_software, features) } else { 1 };
            let constants = [
                ("LAYERS", features.layers.into()),
                ("FLATS", features.flats.into()),
                ("LIGHTS", features.lights.into()),
                ("MIPS", features.mips.into()),
                ("SMOOTH", features.smooth.into()),
                ("HELD_ROWS", held_rows.into()),
            ];
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry.into()),
                layout: Some(&self.layout),
                module: &self.module,
                entry_point: Some(entry.into()),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &constants,
                    // The shaders write each word before they read it.
                    zero_initialize_workgroup_memory: false,
                },
                cache: None,
            })
        })
    }
}
