//! `gridcast compare`.

mod repeat;

use std::path::{Path, PathBuf};

use indicatif::ProgressIterator;
use pollster::block_on;
use serde_json::json;

use super::args::{BackendArgs, CameraArgs, LevelArgs, PictureArgs, size};
use super::{Failure, print, replay, save};
use crate::app::preferences::BackendKind;
use crate::bench::{Pose, Poses, set_moment};
use crate::frontend::adapters::NO_ADAPTER;
use crate::render::compare::{Difference, difference_picture};
use crate::render::cpu::SimdLevel;
use crate::render::gpu::describe;
use crate::render::{Backend, Frame, Plan, Settings, Setup, Size, reference};
use crate::world::Scene;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// The size of the frames
    #[arg(long, value_name = "WxH", default_value_t = size(640, 360))]
    size: Size,
    /// How many random poses; each varies all that no flag fixes [default: 200, or just the pose
    /// that --pos or --angle gives]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// Check each frame of a recording, or its first --frames, in place of poses
    #[arg(long, conflicts_with_all = ["level", "map", "palette", "difficulty", "seed", "moment", "pos", "angle", "pitch", "eye_height"])]
    demo: Option<PathBuf>,
    /// Chooses the poses
    #[arg(long, value_name = "S", default_value_t = 1)]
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

/// A backend, with what it has got wrong so far.
struct Candidate {
    backend: Backend,
    runs_on: String,
    differing_pixels: usize,
    differing_columns: usize,
}

/// Checks frame after frame.
struct Checker<'a> {
    args: &'a Args,
    candidates: Vec<Candidate>,
    frames: u32,
    /// The reference's, and a candidate's.
    pictures: [Frame; 2],
    first_difference: Option<String>,
}

impl Checker<'_> {
    /// `repeat` gives the arguments that bring the same frame again.
    fn check(&mut self, plan: &Plan, repeat: impl Fn() -> Vec<String>) -> Result<(), Failure> {
        let [expected, actual] = &mut self.pictures;
        let expected_hits = reference::render(plan, expected);
        for candidate in &mut self.candidates {
            let hits = block_on(candidate.backend.render(plan, actual))?;
            let difference = Difference::between((&expected_hits, expected), (&hits, actual));
            candidate.differing_pixels += difference.pixels;
            candidate.differing_columns += difference.columns;
            if !difference.is_none() && self.first_difference.is_none() {
                let command = repeat::command(repeat(), &self.args.backend, candidate);
                let explanation = explain(self.args, candidate, &difference, [expected, actual]);
                self.first_difference = Some(format!("{explanation}\n  repeat it with: {command}"));
            }
        }
        self.frames += 1;
        Ok(())
    }
}

pub fn run(mut args: Args) -> Result<(), Failure> {
    args.level.level.get_or_insert("builtin:showcase".into());
    let checker = match &args.demo {
        Some(path) => check_demo(&args, path)?,
        None => check_poses(&args)?,
    };
    report(&args, &checker.candidates, checker.frames)?;
    checker.first_difference.map_or(Ok(()), |explanation| Err(Failure::Difference(explanation)))
}

fn checker(args: &Args) -> Result<Checker<'_>, Failure> {
    let (frames, pictures, first_difference) = Default::default();
    Ok(Checker { args, candidates: open_candidates(args)?, frames, pictures, first_difference })
}

fn check_poses(args: &Args) -> Result<Checker<'_>, Failure> {
    let mut scene = Scene::new(args.level.load()?.level)?;
    let (mut checker, mut setup, mut poses) =
        (checker(args)?, Setup::default(), Poses::new(args.seed));
    let is_one_pose =
        args.frames.is_none() && (args.camera.pos.is_some() || args.camera.angle.is_some());
    for _ in (0..if is_one_pose { 1 } else { args.frames.unwrap_or(200) }).progress() {
        let (level, settings) = (scene.level(), Settings::new(args.size));
        let mut pose = match is_one_pose {
            true => Pose { camera: level.start, settings, moment: 0 },
            false => poses.next(level, settings),
        };
        args.camera.apply(level, &mut pose.camera, &mut pose.settings)?;
        args.picture.apply(&mut pose.settings);
        pose.moment = args.moment.unwrap_or(pose.moment);
        set_moment(&mut scene, pose.moment);
        let plan = setup.plan(&scene, &pose.camera, &pose.settings, &[]);
        checker.check(&plan, || repeat::pose(&args.level, &pose))?;
    }
    Ok(checker)
}

/// A frame for each tick, with the weapon and the HUD.
fn check_demo<'a>(args: &'a Args, path: &Path) -> Result<Checker<'a>, Failure> {
    let (campaign, ticks) = replay::open(path, None)?;
    let mut settings = Settings::new(args.size);
    args.camera.apply_lens(&mut settings);
    args.picture.apply(&mut settings);
    let (mut app, mut checker) = (replay::detached(campaign, settings), checker(args)?);
    for tick in (0..args.frames.unwrap_or(u32::MAX).min(ticks as u32)).progress() {
        app.tick();
        app.failure.take().map_or(Ok(()), Err)?;
        checker.check(&app.plan(), || repeat::demo(path, tick + 1, &settings))?;
    }
    Ok(checker)
}

fn open_candidates(args: &Args) -> Result<Vec<Candidate>, Failure> {
    let BackendArgs { backend: choice, threads, device } = &args.backend;
    let shaders = device.load_shaders()?;
    let mut candidates = Vec::new();
    let mut add = |backend, runs_on| {
        candidates.push(Candidate { backend, runs_on, differing_pixels: 0, differing_columns: 0 });
    };
    if *choice == Some(BackendKind::Reference) {
        return Err(Failure::Input(
            "the reference is what the others are compared with: choose gpu or cpu".into(),
        ));
    }
    if *choice != Some(BackendKind::Cpu) {
        let adapters = device.adapters()?;
        if adapters.is_empty() {
            return Err(Failure::System(format!("{NO_ADAPTER}, or check only `--backend cpu`")));
        }
        for adapter in &adapters {
            for kernel in device.kernels() {
                let backend = device.open_gpu(adapter, kernel, shaders.as_ref())?;
                add(Backend::Gpu(backend), describe(&adapter.get_info()));
            }
        }
    }
    if *choice != Some(BackendKind::Gpu) {
        let renderer = device.cpu(*threads)?;
        for level in
            SimdLevel::available().filter(|&level| device.simd.is_none_or(|it| it == level))
        {
            let renderer = renderer.clone().with_simd(level)?;
            let runs_on = renderer.to_string();
            add(Backend::Cpu(renderer), runs_on);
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
        return candidates.iter().try_for_each(|it| {
            let (name, pixels, columns) =
                (it.backend.name(), it.differing_pixels, it.differing_columns);
            print(format!(
                "  {name:<11}{pixels} differing pixels, {columns} differing columns  {}",
                it.runs_on
            ))
        });
    }
    let on_gpu = candidates.iter().filter(|it| matches!(it.backend, Backend::Gpu(_)));
    let mut adapters: Vec<&str> = on_gpu.map(|it| &*it.runs_on).collect();
    adapters.dedup();
    let mut names: Vec<&str> = Vec::new();
    for name in candidates.iter().map(|it| it.backend.name()) {
        names.extend((!names.contains(&name)).then_some(name));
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

/// Writes the pictures of a difference, and says where it is.
fn explain(
    args: &Args,
    candidate: &Candidate,
    difference: &Difference,
    [expected, actual]: [&Frame; 2],
) -> String {
    let name = candidate.backend.name();
    let mut lines = vec![format!("`{name}` on {} differs from the reference", candidate.runs_on)];
    lines.push(match difference.first_column {
        Some(column) => format!("first column whose ray ended differently: {column}"),
        None => "every column's ray ended alike".into(),
    });
    if let Some([x, y]) = difference.first_pixel.map(<[u32; 2]>::from) {
        let (got, wanted) = (actual.colour(x, y), expected.colour(x, y));
        lines
            .push(format!("first pixel: column {x}, row {y}, is {got:?} and should be {wanted:?}"));
    }
    // Should this fail, so will the writes, which say why.
    _ = std::fs::create_dir_all(&args.output);
    for (what, frame) in [
        ("reference", expected),
        (name, actual),
        ("difference", &difference_picture(expected, actual)),
    ] {
        let path = args.output.join(format!("compare-{what}.png"));
        lines.push(match save(&path, &frame.to_png()) {
            Ok(()) => format!("wrote {}", path.display()),
            Err(failure) => failure.to_string(),
        });
    }
    lines.join("\n  ")
}
