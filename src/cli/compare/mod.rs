//! `gridcast compare`, which checks each backend against the reference.

mod batches;
mod checker;
pub mod repeat;

use std::path::{Path, PathBuf};

use indicatif::ProgressIterator;
use serde_json::json;

pub use self::checker::{Candidate, Checker};
use super::args::{BackendArgs, CameraArgs, LevelArgs, PictureArgs, size};
use super::given::{CPU_FLAGS, GPU_FLAGS, Given};
use super::{Failure, print, replay};
use crate::adapters::NO_ADAPTER;
use crate::app::preferences::BackendKind;
use crate::bench::{Pose, Poses, set_moment};
use crate::render::cpu::SimdLevel;
use crate::render::{Backend, Settings, Setup, Size};
use crate::world::{Level, Scene};

pub const DEFAULT_LEVEL: &str = "builtin:showcase";
pub const DEFAULT_POSES: u32 = 200;
pub const DEFAULT_SEED: u64 = 1;

pub fn default_size() -> Size {
    size(640, 360)
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    given: Given,
    #[command(flatten)]
    level: LevelArgs,
    /// The size of the frames
    #[arg(long, value_name = "WxH", default_value_t = default_size())]
    size: Size,
    /// How many random poses; each varies all that no flag fixes [default: 200, or just the pose
    /// that --pos or --angle gives]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// Check each frame of a recording, or its first --frames, in place of poses
    #[arg(long, conflicts_with_all = ["level", "map", "palette", "open", "start", "difficulty", "seed", "moment", "pos", "z", "angle", "pitch", "eye_height"])]
    demo: Option<PathBuf>,
    /// Draw the poses in batches, and check their depths and ids too
    #[arg(long, conflicts_with = "demo")]
    batch: bool,
    /// Chooses the poses
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Set animations, doors and pushwalls from this number
    #[arg(long, value_name = "N")]
    moment: Option<u32>,
    /// Where to write the pictures of a difference
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    output: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    camera: CameraArgs,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    backend: BackendArgs,
}

pub fn run(mut args: Args) -> Result<(), Failure> {
    args.level.level.get_or_insert(DEFAULT_LEVEL.into());
    let checker = match &args.demo {
        Some(path) => check_demo(&args, path)?,
        None if args.batch => batches::check(&args)?,
        None => check_poses(&args)?,
    };
    report(&args, &checker.candidates, checker.frames)?;
    checker.first_difference.map_or(Ok(()), |explanation| Err(Failure::Difference(explanation)))
}

fn checker(args: &Args) -> Result<Checker<'_>, Failure> {
    Ok(Checker::new(open_candidates(args)?, &args.output, args.backend.device.shaders.as_deref()))
}

fn check_poses(args: &Args) -> Result<Checker<'_>, Failure> {
    let mut scene = Scene::new(args.level.load()?.level)?;
    let mut checker = checker(args)?;
    let mut setup = Setup::default();
    for pose in poses(args, &scene.level().clone(), Poses::next_with_any_lighting).progress() {
        let pose = pose?;
        set_moment(&mut scene, pose.moment);
        let plan = setup.plan(&scene, &pose.camera, &pose.settings, &[]);
        checker.check(&plan, || repeat::pose(&args.level, &pose))?;
    }
    Ok(checker)
}

/// The poses to check: those that `draw` takes from the seed, changed as the flags say.
fn poses(
    args: &Args,
    level: &Level,
    draw: fn(&mut Poses, &Level, Settings) -> Pose,
) -> impl ExactSizeIterator<Item = Result<Pose, Failure>> {
    let mut poses = Poses::new(args.seed);
    let is_one_pose =
        args.frames.is_none() && (args.camera.pos.is_some() || args.camera.angle.is_some());
    if is_one_pose {
        args.given.warn_of(&["seed"], "on the one pose that --pos or --angle gives");
    }
    let count = if is_one_pose { 1 } else { args.frames.unwrap_or(DEFAULT_POSES) };
    (0..count).map(move |_| {
        let settings = Settings::new(args.size);
        let mut pose = if is_one_pose {
            Pose { camera: level.start, settings, moment: 0 }
        } else {
            draw(&mut poses, level, settings)
        };
        args.camera.apply(level, &mut pose.camera, &mut pose.settings)?;
        args.picture.apply(&mut pose.settings);
        pose.moment = args.moment.unwrap_or(pose.moment);
        Ok(pose)
    })
}

/// Checks a frame for each tick, with the weapon and the HUD.
fn check_demo<'a>(args: &'a Args, path: &Path) -> Result<Checker<'a>, Failure> {
    let (campaign, ticks) = replay::open(path, None)?;
    let mut settings = Settings::new(args.size);
    args.camera.apply_lens(&mut settings);
    args.picture.apply(&mut settings);
    let mut app = replay::detached(campaign, settings);
    let mut checker = checker(args)?;
    for tick in (0..args.frames.unwrap_or(u32::MAX).min(ticks as u32)).progress() {
        app.tick();
        if let Some(failure) = app.failure.take() {
            return Err(failure.into());
        }
        checker.check(&app.plan(), || repeat::demo(path, tick + 1, &settings))?;
    }
    Ok(checker)
}

fn open_candidates(args: &Args) -> Result<Vec<Candidate>, Failure> {
    let BackendArgs { backend: choice, threads, device } = &args.backend;
    let shaders = device.load_shaders()?;
    let mut candidates = Vec::new();
    if *choice == Some(BackendKind::Reference) {
        return Err(Failure::Input(
            "the reference is what the others are compared with: choose gpu or cpu".into(),
        ));
    }
    if *choice == Some(BackendKind::Cpu) {
        args.given.warn_of(GPU_FLAGS, "on the cpu backend");
    } else {
        let adapters = device.adapters()?;
        if adapters.is_empty() {
            return Err(Failure::System(format!("{NO_ADAPTER}, or check only `--backend cpu`")));
        }
        for adapter in &adapters {
            // A batch is the same with either kernel.
            for kernel in device.kernels().into_iter().take(if args.batch { 1 } else { usize::MAX })
            {
                let backend = device.open_gpu(adapter, kernel, shaders.as_ref())?;
                candidates.push(Candidate::gpu(backend));
            }
        }
    }
    if *choice == Some(BackendKind::Gpu) {
        args.given.warn_of(CPU_FLAGS, "on the gpu backend");
    } else {
        let renderer = device.cpu(*threads)?;
        for level in
            SimdLevel::available().filter(|&level| device.simd.is_none_or(|it| it == level))
        {
            candidates.push(Candidate::cpu(renderer.clone().with_simd(level)?));
        }
    }
    Ok(candidates)
}

fn report(args: &Args, candidates: &[Candidate], frames: u32) -> Result<(), Failure> {
    let pixels = u64::from(frames) * args.size.pixels() as u64;
    if !args.json {
        print(format!(
            "{frames} frames of {}, {pixels} pixels, against the reference:",
            args.size
        ))?;
        for Candidate { backend, runs_on, differing_pixels, differing_columns } in candidates {
            print(format!(
                "  {:<11}{differing_pixels} differing pixels, {differing_columns} differing columns  {runs_on}",
                backend.name()
            ))?;
        }
        return Ok(());
    }
    let on_gpu = candidates.iter().filter(|it| matches!(it.backend, Backend::Gpu(_)));
    let mut adapters: Vec<&str> = on_gpu.map(|it| &*it.runs_on).collect();
    adapters.dedup();
    let mut names: Vec<&str> = Vec::new();
    for name in candidates.iter().map(|it| it.backend.name()) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    print(json!({
        "adapter": (!adapters.is_empty()).then(|| adapters.join("; ")),
        "backends": names,
        "frames": frames,
        "pixels": pixels,
        "differing_pixels": candidates.iter().map(|it| it.differing_pixels).sum::<usize>(),
        "differing_columns": candidates.iter().map(|it| it.differing_columns).sum::<usize>(),
    }))
}
