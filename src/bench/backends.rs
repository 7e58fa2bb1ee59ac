//! What a row of the results can time: a backend, the baseline, or a limit that only writes pixels.

use rayon::prelude::*;

use super::workload::Job;
use super::{Case, Textbook, Work};
use crate::render::gpu::{Gpu, GpuError, Kernel, StageTimes, StripRows};
#[cfg(feature = "cli")]
use crate::render::{BatchPlan, Planes};
use crate::render::{Depths, Frame, GpuBackend, cpu, reference};

/// What one row of the results times.
#[derive(Debug)]
pub enum BackendUnderTest {
    /// A kernel on an adapter.
    Gpu(Box<GpuBackend>),
    /// The same adapter only writing every pixel.
    GpuStore(Box<GpuBackend>),
    /// The `cpu` backend.
    Cpu(cpu::Renderer),
    /// The same threads only writing every pixel.
    Fill(cpu::Renderer),
    /// The reference.
    Reference,
    /// The usual tutorial caster.
    Textbook(Textbook),
}

/// Where results arrive in the host's memory.
#[derive(Debug, Default)]
pub(super) struct Output {
    frame: Frame,
    depths: Depths,
    #[cfg(feature = "cli")]
    rgb: Vec<u8>,
}

impl Output {
    pub fn checksum(&self, job: &Job) -> u32 {
        match job {
            Job::Picture(_) => crc32fast::hash(bytemuck::cast_slice(self.frame.pixels())),
            Job::Scan(_) => crc32fast::hash(bytemuck::cast_slice(&self.depths.words)),
            #[cfg(feature = "cli")]
            Job::Batch(_) => crc32fast::hash(&self.rgb),
        }
    }
}

impl BackendUnderTest {
    /// The row's name.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Gpu(backend) => backend.name(),
            Self::GpuStore(_) => "gpu-store",
            Self::Cpu(_) => "cpu",
            Self::Fill(_) => "fill",
            Self::Reference => "reference",
            Self::Textbook(_) => "textbook",
        }
    }

    /// The number of the processor's threads that it uses, or `None` on an adapter.
    pub fn threads(&self) -> Option<usize> {
        match self {
            Self::Gpu(_) | Self::GpuStore(_) => None,
            Self::Cpu(renderer) | Self::Fill(renderer) => Some(renderer.threads()),
            Self::Reference | Self::Textbook(_) => Some(1),
        }
    }

    /// The adapter that it runs on, if any.
    pub fn adapter(&self) -> Option<wgpu::AdapterInfo> {
        Some(self.gpu()?.device().adapter_info())
    }

    /// The height of its strips, if it runs on an adapter.
    pub fn strip_rows(&self) -> Option<StripRows> {
        let (Self::Gpu(backend) | Self::GpuStore(backend)) = self else { return None };
        Some(backend.renderer.strip_rows())
    }

    /// Whether it has a row for this work. Scans and batches know no kernels, so only one has.
    pub fn can_do(&self, case: &Case, work: Work) -> bool {
        match (self, work) {
            (Self::Textbook(_), Work::Picture(_)) => case.is_plain(),
            (_, Work::Picture(_)) => true,
            (Self::Gpu(backend), _) => backend.kernel == Kernel::Strips,
            _ => self.is_exact(),
        }
    }

    /// Whether its results must equal the others', which those of a limit or the baseline do not.
    pub(super) fn is_exact(&self) -> bool {
        matches!(self, Self::Gpu(_) | Self::Cpu(_) | Self::Reference)
    }

    pub(super) fn gpu(&self) -> Option<&Gpu> {
        let (Self::Gpu(backend) | Self::GpuStore(backend)) = self else { return None };
        Some(&backend.gpu)
    }

    /// Submits a job to the adapter, or does all of it on the processor.
    pub(super) fn start(&mut self, job: &Job, output: &mut Output) -> Result<(), GpuError> {
        let Output { frame, depths, .. } = output;
        match (self, job) {
            (Self::Gpu(backend), Job::Picture(plan)) => backend.submit(plan)?,
            (Self::GpuStore(backend), Job::Picture(plan)) => {
                backend.gpu.submit(|encoder| backend.renderer.record_stores(encoder, plan))?;
            }
            (Self::Cpu(renderer), Job::Picture(plan)) => renderer.render(plan, frame),
            (Self::Fill(renderer), Job::Picture(plan)) => fill(renderer, frame.resize(plan.size())),
            (Self::Reference, Job::Picture(plan)) => _ = reference::render(plan, frame),
            (Self::Textbook(textbook), Job::Picture(plan)) => textbook.render(plan, frame),
            (Self::Gpu(backend), Job::Scan(scan)) => _ = backend.submit_scan(scan)?,
            (Self::Cpu(renderer), Job::Scan(scan)) => renderer.scan(scan, depths),
            (Self::Reference, Job::Scan(scan)) => reference::scan(scan, depths),
            (_, Job::Scan(_)) => unreachable!("a run leaves out the backends that cannot scan"),
            #[cfg(feature = "cli")]
            (backend, Job::Batch(batch)) => backend.draw_batch(batch, &mut output.rgb)?,
        }
        Ok(())
    }

    /// A batch is read back as it is drawn, so even a GPU has finished it on return.
    #[cfg(feature = "cli")]
    fn draw_batch(&mut self, batch: &BatchPlan, rgb: &mut Vec<u8>) -> Result<(), GpuError> {
        rgb.resize(3 * batch.len() * batch.settings.size.pixels(), 0);
        let planes = Planes::default().with_rgb(rgb);
        match self {
            Self::Gpu(backend) => pollster::block_on(backend.draw_batch(batch, planes))?,
            Self::Cpu(renderer) => renderer.draw_batch(batch, planes),
            Self::Reference => reference::draw_batch(batch, planes),
            _ => unreachable!("a run leaves out the backends that cannot draw a batch"),
        }
        Ok(())
    }

    /// Waits for every job that was started.
    pub(super) async fn finish(&self) -> Result<(), GpuError> {
        match self.gpu() {
            Some(gpu) => gpu.finish().await,
            None => Ok(()),
        }
    }

    /// Brings the last job's result back from the adapter. Returns whether there was one to bring.
    pub(super) async fn read_back(
        &mut self,
        job: &Job<'_>,
        output: &mut Output,
    ) -> Result<bool, GpuError> {
        let Self::Gpu(backend) = self else { return Ok(false) };
        match job {
            Job::Picture(_) => backend.renderer.read_frame(&mut output.frame).await?,
            Job::Scan(_) => backend.scanner().read(&mut output.depths).await?,
            #[cfg(feature = "cli")]
            Job::Batch(_) => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn set_timing(&mut self, work: Work, is_on: bool) {
        let (Self::Gpu(backend) | Self::GpuStore(backend)) = self else { return };
        match work {
            Work::Picture(_) => backend.renderer.set_timing(is_on),
            Work::Scan(_) => backend.scanner().set_timing(is_on),
            #[cfg(feature = "cli")]
            Work::Batch(_) => {}
        }
    }

    pub(super) fn take_stage_times(&mut self, work: Work) -> Option<StageTimes> {
        let (Self::Gpu(backend) | Self::GpuStore(backend)) = self else { return None };
        match work {
            Work::Picture(_) => backend.renderer.take_stage_times(),
            Work::Scan(_) => backend.scanner().take_stage_times(),
            #[cfg(feature = "cli")]
            Work::Batch(_) => None,
        }
    }
}

fn fill(renderer: &cpu::Renderer, pixels: &mut [u32]) {
    let share = pixels.len().div_ceil(renderer.threads());
    // The colour's bytes differ, because `memset` has a short cut for a repeated byte.
    let colour = std::hint::black_box(0xff40_3020);
    renderer.pool.install(|| pixels.par_chunks_mut(share).for_each(|part| part.fill(colour)));
}
