//! The backend and the threads that Python's batches and environments work with.
//!
//! Python programs make environments by the hundred, and fork. So all of a process that want the same
//! number of threads share them, and a forked process, which has lost its parent's, starts its own.

use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};

use pollster::block_on;
use rayon::prelude::*;

use super::{Error, within};
use crate::adapters::{NO_ADAPTER, headless_instance, select};
use crate::render::gpu::{Kernel, describe, is_software};
use crate::render::{Backend, Batch, GpuBackend, Planes, cpu};
use crate::world::{Camera, Scene};

const MOST_THREADS: u32 = 1024;
/// Fewer items than this are done sooner than the threads would wake.
const FEWEST_SHARED_ITEMS: usize = 8;

/// A backend, and the threads for the work around it.
pub struct Device {
    backend: Backend,
    threads: cpu::Renderer,
    /// The id of the process that opened it.
    process: u32,
}

impl Device {
    /// Opens the backend of a name, as the command line's flags do. With no number of threads, there
    /// is one for each core.
    pub fn open(name: &str, threads: Option<i64>, adapter: Option<&str>) -> Result<Self, Error> {
        let count = match threads {
            Some(threads) => within("threads", threads, 1..=MOST_THREADS)? as usize,
            None => std::thread::available_parallelism().map_or(1, usize::from),
        };
        if adapter.is_some() && name != "gpu" {
            return Err(Error::Input("an adapter can be named only with backend=\"gpu\"".into()));
        }
        let threads = shared_threads(count)?;
        let adapters = || select(&headless_instance(), adapter).map_err(Error::Input);
        let open = |adapter: &wgpu::Adapter| match block_on(GpuBackend::open(
            adapter,
            Kernel::Strips,
            None,
        )) {
            Ok(backend) => Ok(Backend::Gpu(Box::new(backend))),
            Err(error) => Err(Error::Device(error.to_string())),
        };
        let backend = match name {
            "cpu" => Backend::Cpu(threads.clone()),
            "reference" => Backend::Reference,
            "gpu" => open(adapters()?.first().ok_or(Error::Device(NO_ADAPTER.into()))?)?,
            "auto" => {
                let mut hardware =
                    adapters()?.into_iter().filter(|it| !is_software(&it.get_info()));
                hardware.find_map(|it| open(&it).ok()).unwrap_or(Backend::Cpu(threads.clone()))
            }
            _ => {
                let known = "\"cpu\", \"gpu\", \"auto\" or \"reference\"";
                return Err(Error::Input(format!("backend is {name:?}; it must be {known}")));
            }
        };
        Ok(Self { backend, threads, process: std::process::id() })
    }

    /// Says what draws, as in `cpu: avx2, 2 threads`.
    pub fn describe(&self) -> String {
        match &self.backend {
            Backend::Gpu(gpu) => format!("gpu: {}", describe(&gpu.gpu.device().adapter_info())),
            Backend::Cpu(renderer) => format!("cpu: {renderer}"),
            other => other.name().into(),
        }
    }

    /// The backend, ready for use in this process.
    pub fn backend(&mut self) -> Result<&mut Backend, Error> {
        self.follow_fork()?;
        Ok(&mut self.backend)
    }

    /// Draws a batch, and keeps all of its work on this device's threads.
    pub fn draw(
        &mut self,
        batch: &mut Batch,
        scenes: &[&Scene],
        cameras: &[(usize, Camera)],
        planes: Planes,
    ) -> Result<(), Error> {
        self.follow_fork()?;
        // The `cpu` backend sees to that itself, and wakes no thread for one small picture.
        let is_cpu = matches!(self.backend, Backend::Cpu(_));
        let draw = || block_on(batch.draw(&mut self.backend, scenes, cameras, planes));
        Ok(if is_cpu { draw() } else { self.threads.pool.install(draw) }?)
    }

    /// Does a job for each item, with its index, on all threads if that is worth it.
    pub(super) fn for_each<T: Send>(
        &mut self,
        items: &mut [T],
        job: impl Fn((usize, &mut T)) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        if self.threads.threads() == 1 || items.len() < FEWEST_SHARED_ITEMS {
            return items.iter_mut().enumerate().try_for_each(job);
        }
        self.follow_fork()?;
        self.threads.pool.install(|| items.par_iter_mut().enumerate().try_for_each(&job))
    }

    fn follow_fork(&mut self) -> Result<(), Error> {
        if self.process == std::process::id() {
            return Ok(());
        }
        self.threads = shared_threads(self.threads.threads())?;
        match &mut self.backend {
            Backend::Gpu(_) => {
                let remedy = "create it in the new process, or start that with \"spawn\"";
                return Err(Error::Device(format!("a GPU cannot be used after a fork; {remedy}")));
            }
            Backend::Cpu(renderer) => renderer.clone_from(&self.threads),
            Backend::Reference => {}
        }
        self.process = std::process::id();
        Ok(())
    }
}

fn shared_threads(count: usize) -> Result<cpu::Renderer, Error> {
    static STARTED: Mutex<Vec<(u32, cpu::Renderer)>> = Mutex::new(Vec::new());
    let mut started = STARTED.lock().unwrap_or_else(PoisonError::into_inner);
    let process = std::process::id();
    if let Some((_, renderer)) =
        started.iter().find(|it| (it.0, it.1.threads()) == (process, count))
    {
        return Ok(renderer.clone());
    }
    let renderer = cpu::Renderer::new(NonZeroUsize::new(count));
    let renderer = renderer.map_err(|error| Error::Device(error.to_string()))?;
    Ok(started.push_mut((process, renderer)).1.clone())
}
