//! Shader variants: a compute pipeline for each entry point and each combination of the features
//! that it uses, specialised through WGSL's overridable constants.

use std::collections::HashMap;

use super::shaders::Module;
use super::{Shaders, StripRows};
use crate::render::plan::Features;

/// The entry points of `kernels.wgsl`, and then those of `batch_kernels.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Entry {
    CastRows,
    CastRays,
    PaintStrips,
    CastAndPaint,
    TraceStrips,
    PaintMapStrips,
    StoreStrips,
    CastBatchRows,
    CastBatchRays,
    PaintBatchStrips,
    IdentifyBatchStrips,
}

impl Entry {
    pub fn module(self) -> Module {
        match self {
            Self::CastBatchRows
            | Self::CastBatchRays
            | Self::PaintBatchStrips
            | Self::IdentifyBatchStrips => Module::Batch,
            _ => Module::Frame,
        }
    }
}

/// An entry point with the values of the constants that it uses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    entry: Entry,
    constants: Vec<(&'static str, u32)>,
}

impl Variant {
    /// Safari refuses a pipeline that is given a constant which its entry point does not use.
    /// Leaving those out also lets more frames share a pipeline. A test holds these lists to the WGSL.
    pub fn new(entry: Entry, features: Features, strip_rows: StripRows) -> Self {
        let layers = ("LAYERS", features.layers.into());
        let flats = ("FLATS", features.flats.into());
        let heights = ("HEIGHTS", features.heights.into());
        let lights = ("LIGHTS", features.lights.into());
        let mips = ("MIPS", features.mips.into());
        let smooth = ("SMOOTH", features.smooth.into());
        // An array cannot be empty, so a pipeline that holds no rows declares one.
        let held_rows = ("HELD_ROWS", strip_rows.held_rows(features).unwrap_or(1));
        let constants = match entry {
            Entry::CastRows | Entry::CastBatchRows => vec![heights, mips, smooth],
            Entry::CastRays | Entry::CastBatchRays => {
                vec![layers, flats, heights, lights, mips, smooth]
            }
            Entry::PaintStrips
            | Entry::CastAndPaint
            | Entry::TraceStrips
            | Entry::PaintBatchStrips => {
                vec![layers, flats, heights, lights, mips, smooth, held_rows]
            }
            Entry::PaintMapStrips => vec![layers, lights, mips, smooth, held_rows],
            Entry::IdentifyBatchStrips => vec![flats, heights, mips, smooth],
            Entry::StoreStrips => Vec::new(),
        };
        Self { entry, constants }
    }

    pub fn constants(&self) -> Vec<(&'static str, f64)> {
        self.constants.iter().map(|&(name, value)| (name, value.into())).collect()
    }
}

#[derive(Debug)]
pub struct Pipelines {
    device: wgpu::Device,
    pub shaders: Shaders,
    module: wgpu::ShaderModule,
    pub layout: wgpu::PipelineLayout,
    compiled: HashMap<Variant, wgpu::ComputePipeline>,
}

impl Pipelines {
    #[inline(always)]
    pub fn new(
        device: &wgpu::Device,
        shaders: &Shaders,
        module: Module,
        layout: wgpu::PipelineLayout,
    ) -> Self {
        Self {
            device: device.clone(),
            shaders: shaders.clone(),
            module: shaders.compile(device, module),
            layout,
            compiled: HashMap::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.compiled.len()
    }

    /// Returns a pipeline, after compiling it if this is its first use.
    pub fn get(&mut self, variant: &Variant) -> &wgpu::ComputePipeline {
        if !self.compiled.contains_key(variant) {
            self.compiled.insert(variant.clone(), self.compile(variant));
        }
        &self.compiled[variant]
    }

    /// Compiles those of some variants that are new, on all cores where the driver allows it.
    pub fn compile_all(&mut self, mut variants: Vec<Variant>) {
        variants.retain(|variant| !self.compiled.contains_key(variant));
        // A page has one thread, and OpenGL has one context, for which threads would time out.
        #[cfg(not(target_arch = "wasm32"))]
        if self.device.adapter_info().backend != wgpu::Backend::Gl {
            use rayon::prelude::*;
            let compile = |variant: &Variant| (variant.clone(), self.compile(variant));
            let pipelines: Vec<_> = variants.par_iter().map(compile).collect();
            self.compiled.extend(pipelines);
        }
        for variant in &variants {
            self.get(variant);
        }
    }

    fn compile(&self, variant: &Variant) -> wgpu::ComputePipeline {
        log::debug!("compiling {variant:?}");
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(variant.entry.into()),
            layout: Some(&self.layout),
            module: &self.module,
            entry_point: Some(variant.entry.into()),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &variant.constants(),
                // The shaders write each word before they read it.
                zero_initialize_workgroup_memory: false,
            },
            cache: None,
        })
    }
}
