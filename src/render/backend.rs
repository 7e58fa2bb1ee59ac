//! One way to draw a frame into memory, whichever backend does it.

use super::gpu::{self, Gpu, GpuError, Kernel, Scanner, Shaders};
use super::{Depths, Frame, Hits, Plan, Scan, cpu, reference};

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
    shaders: Shaders,
    /// Compiled when it is first needed.
    scanner: Option<Scanner>,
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
        let shaders = shaders.cloned().unwrap_or_default();
        gpu.check().map(|()| Self { gpu, renderer, kernel, shaders, scanner: None })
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
        let scanner =
            self.scanner.get_or_insert_with(|| Scanner::new(self.gpu.device(), &self.shaders));
        self.gpu.submit(|encoder| scanner.record(encoder, scan))?;
        Ok(scanner)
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
