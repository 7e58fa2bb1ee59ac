//! `gridcast bench`, which times the backends.

mod crossover;
pub mod plot;
pub mod results;
pub mod session;
pub mod table;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use results::Results;
use session::{DEFAULT_CAMERAS, Session, default_sizes};

use super::args::{DeviceArgs, LevelArgs, one_of, size, threads};
use super::given::{CPU_FLAGS, GPU_FLAGS, Given};
use super::{Failure, expect_extension, expect_no_source, print, save};
use crate::adapters::NO_ADAPTER;
use crate::bench::{BackendUnderTest, Case, Textbook};
use crate::formats::{Disk, Loaded, printable};
use crate::game::demo::{Demo, Replay};
use crate::render::gpu::Kernel;
use crate::render::{Filter, Lighting, Size};

/// The time to aim for. The slowest rows overrun it, and the whole should still end within a minute.
const BUDGET: Duration = Duration::from_secs(26);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    given: Given,
    #[command(flatten)]
    level: LevelArgs,
    /// Time a recording: a frame for each tick, at 1920x1080 unless a size is given
    #[arg(long, conflicts_with_all = ["level", "map", "palette", "open", "start", "difficulty", "scene", "cameras", "batch"])]
    demo: Option<PathBuf>,
    /// A built-in scene; may be repeated [default: plain and full, unless a level is given]
    #[arg(long, value_parser = ["plain", "full", "heights", "traced"])]
    scene: Vec<String>,
    /// A size; may be repeated [default: five, from 640x360 to 7680x4320, unless --cameras or --batch
    /// is given]
    #[arg(long, value_name = "WxH")]
    size: Vec<Size>,
    /// Time casting alone in the first scene, for so many cameras; may be repeated [default: 1, 16,
    /// 256 and 4096, unless a size or a batch is given]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=65_536))]
    cameras: Vec<u32>,
    /// Time batches of so many 64x64 pictures of the first scene; may be repeated [default: 1, 16, 256
    /// and 4096, unless a size or --cameras is given]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=65_536))]
    batch: Vec<u32>,
    /// Frames for each row [default: as many as there is time for]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: Option<u32>,
    /// The filter [default: nearest for plain, else mip]
    #[arg(long, value_parser = one_of::<Filter>())]
    filter: Option<Filter>,
    /// The lighting [default: baked, except in the scene named traced]
    #[arg(long, value_parser = one_of::<Lighting>())]
    lighting: Option<Lighting>,
    /// Time only this row; may be repeated
    #[arg(long, value_parser = ["auto", "gpu", "gpu-column", "gpu-store", "cpu", "fill", "reference", "textbook"])]
    backend: Vec<String>,
    /// Threads of the cpu and fill rows; may be repeated [default: one, and all]
    #[arg(long, value_name = "N", value_parser = threads)]
    threads: Vec<NonZeroUsize>,
    /// Also draw time against resolution
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    device: DeviceArgs,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    if let Some(path) = &args.plot {
        expect_extension(path, "svg")?;
    }
    warn_of_debug_build();
    let mut cases = cases(args)?;
    let mut backends = chosen_backends(args)?;
    let mut results = Results::new(&backends, args.device.simd_level()?);
    session(args).run(&mut cases, &mut backends, &mut results)?;
    for note in &results.notes {
        log::warn!("{note}");
    }
    if args.json { print(results.to_json()) } else { print(&results) }?;
    if let Some(path) = &args.plot {
        save(path, plot::to_svg(&results)?.as_bytes())?;
    }
    Ok(())
}

pub fn warn_of_debug_build() {
    if cfg!(debug_assertions) {
        log::warn!("this is not a release build, so its times mean little");
    }
}

fn session(args: &Args) -> Session {
    let mut session = Session {
        sizes: args.size.clone(),
        cameras: args.cameras.clone(),
        batches: args.batch.clone(),
        frames: args.frames,
        budget: BUDGET,
        skips_slow_rows: false,
    };
    if args.size.is_empty() && args.demo.is_some() {
        session.sizes.push(size(1920, 1080));
    } else if args.size.is_empty() && args.cameras.is_empty() && args.batch.is_empty() {
        session.sizes = default_sizes();
        session.cameras = DEFAULT_CAMERAS.to_vec();
        session.batches = DEFAULT_CAMERAS.to_vec();
        session.skips_slow_rows = true;
    }
    session
}

fn cases(args: &Args) -> Result<Vec<Case>, Failure> {
    let wants_both = args.scene.is_empty() && args.level.level.is_none() && args.demo.is_none();
    let is_named = |name: &str| args.scene.iter().any(|scene| scene == name);
    let mut cases = Vec::new();
    if wants_both || is_named("plain") {
        cases.push(Case::plain());
    }
    if wants_both || is_named("full") {
        cases.push(Case::full());
    }
    if is_named("heights") {
        cases.push(Case::heights());
    }
    if is_named("traced") {
        cases.push(Case::traced());
    }
    let mut inputs = Vec::new();
    if args.level.level.is_some() {
        let Loaded { level, sources, .. } = args.level.load()?;
        inputs = sources;
        cases.push(Case::new(&level.name.clone(), level, Filter::default())?);
    } else {
        args.given.warn_of(&["map", "palette", "difficulty"], "without a level");
    }
    if let Some(path) = &args.demo {
        let name = printable(&path.file_name().unwrap_or_default().to_string_lossy());
        let demo = Demo::read(&Disk, path)?;
        inputs.extend([path.clone(), demo.start().parameters.level.path.clone()]);
        cases.push(Case::of_demo(&name, Replay::start(demo, path, Rc::new(Disk))?)?);
    }
    if let Some(plot) = &args.plot {
        expect_no_source(plot, &inputs)?;
    }
    for case in &mut cases {
        case.filter = args.filter.unwrap_or(case.filter);
        case.lighting = args.lighting.unwrap_or(case.lighting);
    }
    Ok(cases)
}

fn chosen_backends(args: &Args) -> Result<Vec<BackendUnderTest>, Failure> {
    let names_gpu = args.backend.iter().any(|name| name.starts_with("gpu"));
    let wants_all = args.backend.is_empty() || args.backend.iter().any(|name| name == "auto");
    let adapters = if wants_all || names_gpu { args.device.adapters()? } else { Vec::new() };
    if adapters.is_empty() && names_gpu {
        return Err(Failure::System(NO_ADAPTER.into()));
    } else if adapters.is_empty() && wants_all {
        log::warn!("skipped the GPU rows: {NO_ADAPTER}");
    }

    let mut backends = open_backends(&args.device, &adapters, &args.threads)?;
    backends.retain(|backend| wants_all || args.backend.iter().any(|name| name == backend.name()));
    if adapters.is_empty() {
        args.given.warn_of(GPU_FLAGS, "without a GPU row");
    }
    if !backends.iter().any(|backend| matches!(backend.name(), "cpu" | "fill")) {
        args.given.warn_of(CPU_FLAGS, "without a cpu or fill row");
    }
    Ok(backends)
}

/// Opens a backend for every row. Without `threads`, the processor's rows use one, and all.
pub fn open_backends(
    device: &DeviceArgs,
    adapters: &[wgpu::Adapter],
    threads: &[NonZeroUsize],
) -> Result<Vec<BackendUnderTest>, Failure> {
    let shaders = device.load_shaders()?;
    let mut backends = Vec::new();
    for adapter in adapters {
        let open = |kernel| device.open_gpu(adapter, kernel, shaders.as_ref());
        for kernel in device.kernels() {
            backends.push(BackendUnderTest::Gpu(open(kernel)?));
        }
        backends.push(BackendUnderTest::GpuStore(open(Kernel::Strips)?));
    }
    let mut thread_counts = threads.to_vec();
    if thread_counts.is_empty() {
        let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        thread_counts = vec![NonZeroUsize::MIN, cores];
        thread_counts.dedup();
    }
    let renderers = thread_counts.into_iter().map(|threads| device.cpu(Some(threads)));
    let renderers = renderers.collect::<Result<Vec<_>, _>>()?;
    backends.extend(renderers.iter().cloned().map(BackendUnderTest::Cpu));
    backends.extend(renderers.into_iter().map(BackendUnderTest::Fill));
    backends.push(BackendUnderTest::Reference);
    backends.push(BackendUnderTest::Textbook(Textbook::default()));
    Ok(backends)
}
