//! One way to draw a frame into memory, whichever backend does it.

use super::gpu::{self, Batcher, Gpu, GpuError, Kernel, Scanner, Shaders};
use super::setup::BatchPlan;
use super::{Depths, Frame, Hits, Plan, Planes, Scan, cpu, reference};

/// A GPU with a renderer on it.
#[derive(Debug)]
#[non_exhaustive]
pub struct GpuBackend {
    /// The device.
    pub gpu: Gpu,
    /// The renderer.
    pub renderer: gpu::Renderer,
    /// The kernel that it draws with.
    pub kernel: Kernel,
    /// These are compiled when they are first needed, and again when the renderer's shaders change.
    scanner: Option<Scanner>,
    batcher: Option<Batcher>,
}

impl GpuBackend {
    /// Opens an adapter, with other shaders than the embedded ones if any are given.
    pub async fn open(
        adapter: &wgpu::Adapter,
        kernel: Kernel,
        shaders: Option<&Shaders>,
    ) -> Result<Self, GpuError> {
        let gpu = Gpu::open(adapter).await?;
        let mut renderer = gpu::Renderer::new(gpu.device());
        if let Some(shaders) = shaders {
            renderer.set_shaders(shaders).await?;
        }
        gpu.check().map(|()| Self { gpu, renderer, kernel, scanner: None, batcher: None })
    }

    /// `gpu`, or `gpu-column` with that kernel.
    pub fn name(&self) -> &'static str {
        if self.kernel == Kernel::Column { "gpu-column" } else { "gpu" }
    }

    /// Has the GPU start on a plan.
    pub fn submit(&mut self, plan: &Plan) -> Result<(), GpuError> {
        self.gpu.submit(|encoder| self.renderer.record(encoder, plan, self.kernel))
    }

    /// Draws a plan and reads it back.
    pub async fn render(&mut self, plan: &Plan<'_>, frame: &mut Frame) -> Result<Hits, GpuError> {
        self.submit(plan)?;
        let read = async {
            self.renderer.read_frame(frame).await?;
            self.renderer.read_hits().await
        };
        let hits = read.await;
        // A fault of the device explains a failed reading better than the reading can.
        self.gpu.check().and(hits)
    }

    /// Has the GPU start on a scan, and returns the scanner that will hold its depths.
    pub fn submit_scan(&mut self, scan: &Scan) -> Result<&mut Scanner, GpuError> {
        let gpu = self.gpu.clone();
        let scanner = self.scanner();
        gpu.submit(|encoder| scanner.record(encoder, scan))?;
        Ok(scanner)
    }

    /// Draws a batch and reads it back.
    pub(crate) async fn draw_batch(
        &mut self,
        batch: &BatchPlan<'_>,
        planes: Planes<'_>,
    ) -> Result<(), GpuError> {
        let shaders = self.renderer.shaders();
        self.batcher.take_if(|batcher| !batcher.shaders().is(shaders));
        let batcher = self.batcher.get_or_insert_with(|| Batcher::new(&self.gpu, shaders));
        let drawn = batcher.draw(batch, self.renderer.strip_rows(), planes).await;
        // After an error, some uploads may never have been submitted.
        self.gpu.check().and(drawn).inspect_err(|_| self.batcher = None)
    }

    pub(crate) fn scanner(&mut self) -> &mut Scanner {
        let shaders = self.renderer.shaders();
        self.scanner.take_if(|scanner| !scanner.shaders.is(shaders));
        self.scanner.get_or_insert_with(|| Scanner::new(self.gpu.device(), shaders))
    }
}

/// Something that draws plans. All give the same bytes.
#[derive(Debug)]
#[non_exhaustive]
pub enum Backend {
    /// The compute shaders.
    Gpu(Box<GpuBackend>),
    /// Threads and vector instructions.
    Cpu(cpu::Renderer),
    /// The scalar twin of the shaders.
    Reference,
}

impl Backend {
    /// `gpu`, `gpu-column`, `cpu` or `reference`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Gpu(backend) => backend.name(),
            Self::Cpu(_) => "cpu",
            Self::Reference => "reference",
        }
    }

    /// Draws a plan into `frame`, which takes its size. Returns what each column's ray hit.
    pub async fn render(&mut self, plan: &Plan<'_>, frame: &mut Frame) -> Result<Hits, GpuError> {
        match self {
            Self::Gpu(backend) => backend.render(plan, frame).await,
            Self::Cpu(renderer) => {
                renderer.render(plan, frame);
                Ok(renderer.hits())
            }
            Self::Reference => Ok(reference::render(plan, frame)),
        }
    }

    /// Like [`Self::render`], but does not fetch the hits. Only a GPU can fail or has to be awaited.
    pub async fn draw(&mut self, plan: &Plan<'_>, frame: &mut Frame) -> Result<(), GpuError> {
        match self {
            Self::Gpu(backend) => {
                backend.submit(plan)?;
                let read = backend.renderer.read_frame(frame).await;
                backend.gpu.check().and(read)?;
            }
            Self::Cpu(renderer) => renderer.render(plan, frame),
            Self::Reference => _ = reference::render(plan, frame),
        }
        Ok(())
    }

    /// Casts a scan into `depths`, which takes its size.
    pub async fn scan(&mut self, scan: &Scan<'_>, depths: &mut Depths) -> Result<(), GpuError> {
        match self {
            Self::Gpu(backend) => {
                let read = backend.submit_scan(scan)?.read(depths).await;
                backend.gpu.check().and(read)?;
            }
            Self::Cpu(renderer) => renderer.scan(scan, depths),
            Self::Reference => reference::scan(scan, depths),
        }
        Ok(())
    }
}
