//! `gridcast bench`.

mod plot;
mod report;
mod table;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use pollster::block_on;
use report::{Report, Row};

use super::args::{DeviceArgs, LevelArgs, one_of, size, threads};
use super::{Failure, expect_extension, print, save};
use crate::bench::{Case, ScanTrial, Subject, Textbook, Trial, TrialError};
use crate::formats::{Disk, printable};
use crate::frontend::adapters::NO_ADAPTER;
use crate::game::demo::{Demo, Replay};
use crate::render::gpu::{GpuError, Kernel};
use crate::render::{Filter, Size};

/// The time to spend on measuring, shared among the scenes and sizes.
const BUDGET: Duration = Duration::from_secs(16);
/// The default sizes leave out a row once a frame would take this long, to end within a minute.
const SLOWEST_DEFAULT_MS: f64 = 800.0;
const SCAN_BUDGET: Duration = Duration::from_millis(600);
const DEFAULT_CAMERAS: [u32; 4] = [1, 16, 256, 4096];
const DEFAULT_SIZES: [(u32, u32); 5] =
    [(640, 360), (1280, 720), (1920, 1080), (3840, 2160), (7680, 4320)];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// Time a recording: a frame for each tick, at 1920x1080 unless a size is given
    #[arg(long, conflicts_with_all = ["level", "map", "palette", "difficulty", "scene", "cameras"])]
    demo: Option<PathBuf>,
    /// A built-in scene; may be repeated [default: both, unless a level is given]
    #[arg(long, value_parser = ["plain", "full"])]
    scene: Vec<String>,
    /// A size; may be repeated [default: five, from 640x360 to 7680x4320, unless --cameras is given]
    #[arg(long, value_name = "WxH")]
    size: Vec<Size>,
    /// Time casting alone in the first scene, for so many cameras; may be repeated [default: 1, 16,
    /// 256 and 4096, unless a size is given]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=65_536))]
    cameras: Vec<u32>,
    /// Frames for each row [default: as many as there is time for]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: Option<u32>,
    /// The filter [default: nearest for plain, else mip]
    #[arg(long, value_parser = one_of::<Filter>())]
    filter: Option<Filter>,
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

pub fn run(mut args: Args) -> Result<(), Failure> {
    if args.demo.is_some() && args.size.is_empty() {
        args.size.push(size(1920, 1080));
    }
    let args = &args;
    args.plot.iter().try_for_each(|path| expect_extension(path, "svg"))?;
    if cfg!(debug_assertions) {
        log::warn!("this is not a release build, so its times mean little");
    }
    let mut cases = cases(args)?;
    let sizes = match args.size.is_empty() && args.cameras.is_empty() {
        true => DEFAULT_SIZES.map(|(width, height)| size(width, height)).to_vec(),
        false => args.size.clone(),
    };
    let mut subjects = subjects(args)?;
    let mut report = Report::new(&subjects, args.device.cpu(Some(NonZeroUsize::MIN))?.simd());
    let camera_counts = match args.cameras.is_empty() && args.size.is_empty() {
        true => DEFAULT_CAMERAS.to_vec(),
        false => args.cameras.clone(),
    };

    let trials = (cases.len() * sizes.len()) as u32;
    let style = ProgressStyle::with_template("{msg:24} {wide_bar} {percent}%")
        .expect("the template is valid");
    let bar =
        ProgressBar::new(100 * (u64::from(trials) + camera_counts.len() as u64)).with_style(style);
    for case in &mut cases {
        let is_plain = case.is_plain();
        let mut able: Vec<&mut Subject> = subjects
            .iter_mut()
            .filter(|it| is_plain || !matches!(it, Subject::Textbook(_)))
            .collect();
        for (index, &size) in sizes.iter().enumerate() {
            bar.set_message(format!("{} {size}", case.name));
            let length = (args.frames, BUDGET / trials);
            let rows = match draw(case, size, &mut able, length, &bar) {
                Err(TrialError::Gpu(error @ GpuError::TooLarge { .. })) => {
                    bar.suspend(|| log::warn!("skipped the GPU rows at {size}: {error}"));
                    able.retain(|subject| subject.adapter().is_none());
                    draw(case, size, &mut able, length, &bar)?
                }
                rows => rows?,
            };
            if let Some(next) = sizes.get(index + 1).filter(|_| args.size.is_empty()) {
                let growth = next.pixels() as f64 / size.pixels() as f64;
                let is_quick = |row: &Row| row.median_ms * growth < SLOWEST_DEFAULT_MS;
                for row in rows.iter().filter(|row| !is_quick(row)) {
                    let what = format!("{} from {} {next} on", report.label(row), case.name);
                    bar.suspend(|| log::info!("left out {what}, as too slow; --size times it"));
                }
                able = able
                    .into_iter()
                    .zip(&rows)
                    .filter(|it| is_quick(it.1))
                    .map(|it| it.0)
                    .collect();
            }
            report.add(rows);
        }
    }
    for cameras in camera_counts {
        bar.set_message(format!("{cameras} cameras"));
        report.add(scan(&cases[0], cameras, &mut subjects, args.frames)?);
        bar.inc(100);
    }
    bar.finish_and_clear();

    if args.json { print(report.to_json()) } else { print(&report) }?;
    args.plot.as_ref().map_or(Ok(()), |path| {
        let svg =
            plot::to_svg(&report).map_err(|error| Failure::System(format!("the plot: {error}")))?;
        save(path, svg.as_bytes())
    })
}

fn draw(
    case: &mut Case,
    size: Size,
    subjects: &mut [&mut Subject],
    length: (Option<u32>, Duration),
    bar: &ProgressBar,
) -> Result<Vec<Row>, TrialError> {
    let (name, done) = (case.name.clone(), bar.position());
    let subjects = subjects.iter_mut().map(|subject| &mut **subject);
    let mut trial = block_on(Trial::start(case, size, subjects, length, clock))?;
    while block_on(trial.step())? {
        bar.set_position(done + (100.0 * trial.progress()) as u64);
    }
    Ok(trial.finish().iter().filter_map(|it| Row::of_picture(&name, size, it)).collect())
}

fn scan(
    case: &Case,
    cameras: u32,
    subjects: &mut [Subject],
    rounds: Option<u32>,
) -> Result<Vec<Row>, TrialError> {
    let mut trial = block_on(ScanTrial::start(case, cameras, subjects, clock))?;
    let end = clock() + SCAN_BUDGET;
    let goes_on = |&round: &u32| match rounds {
        Some(rounds) => round < rounds,
        None => round < 3 || (round < 240 && clock() < end),
    };
    (0..).take_while(goes_on).try_for_each(|_| block_on(trial.round()))?;
    Ok(trial.finish().iter().filter_map(|it| Row::of_scan(&case.name, cameras, it)).collect())
}

fn clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

fn cases(args: &Args) -> Result<Vec<Case>, Failure> {
    let is_wanted = |name: &str| match args.scene.is_empty() {
        true => args.level.level.is_none() && args.demo.is_none(),
        false => args.scene.iter().any(|scene| scene == name),
    };
    let mut cases = Vec::new();
    cases.extend(is_wanted("plain").then(Case::plain));
    cases.extend(is_wanted("full").then(Case::full));
    if args.level.level.is_some() {
        let level = args.level.load()?.level;
        cases.push(Case::new(&level.name.clone(), level, Filter::default())?);
    }
    if let Some(path) = &args.demo {
        let name = printable(&path.file_name().unwrap_or_default().to_string_lossy());
        cases.push(Case::of_demo(
            &name,
            Replay::start(Demo::read(&Disk, path)?, path, Rc::new(Disk))?,
        )?);
    }
    cases.iter_mut().for_each(|case| case.filter = args.filter.unwrap_or(case.filter));
    Ok(cases)
}

fn subjects(args: &Args) -> Result<Vec<Subject>, Failure> {
    let shaders = args.device.load_shaders()?;
    let names_gpu = args.backend.iter().any(|name| name.starts_with("gpu"));
    let wants_all = args.backend.is_empty() || args.backend.iter().any(|name| name == "auto");
    let adapters = if wants_all || names_gpu { args.device.adapters()? } else { Vec::new() };
    if adapters.is_empty() && names_gpu {
        return Err(Failure::System(NO_ADAPTER.into()));
    } else if adapters.is_empty() && wants_all {
        log::warn!("skipped the GPU rows: {NO_ADAPTER}");
    }

    let mut subjects = Vec::new();
    for adapter in &adapters {
        let open = |kernel| args.device.open_gpu(adapter, kernel, shaders.as_ref());
        for kernel in args.device.kernels() {
            subjects.push(Subject::Gpu(open(kernel)?));
        }
        subjects.push(Subject::GpuStore(open(Kernel::Strips)?));
    }
    let mut thread_counts = args.threads.clone();
    if thread_counts.is_empty() {
        thread_counts.push(NonZeroUsize::MIN);
        thread_counts
            .extend(std::thread::available_parallelism().ok().filter(|cores| cores.get() > 1));
    }
    let renderers = thread_counts.into_iter().map(|threads| args.device.cpu(Some(threads)));
    let renderers = renderers.collect::<Result<Vec<_>, _>>()?;
    subjects.extend(renderers.iter().cloned().map(Subject::Cpu));
    subjects.extend(renderers.into_iter().map(Subject::Fill));
    subjects.extend([Subject::Reference, Subject::Textbook(Textbook::default())]);
    subjects.retain(|subject| wants_all || args.backend.iter().any(|name| name == subject.name()));
    Ok(subjects)
}
