//! `gridcast compare`.

use std::path::PathBuf;

use indicatif::ProgressIterator;
use pollster::block_on;
use serde_json::json;

use super::args::{BackendArgs, CameraArgs, LevelArgs, PictureArgs, size};
use super::{Failure, print, save};
use crate::bench::{Pose, Poses, set_moment};
use crate::frontend::adapters::NO_ADAPTER;
use crate::frontend::window::painter::Choice;
use crate::render::compare::{Difference, difference_picture};
use crate::render::cpu::SimdLevel;
use crate::render::gpu::describe;
use crate::render::{Backend, Frame, GpuBackend, Settings, Setup, Size, reference};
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

pub fn run(args: &Args) -> Result<(), Failure> {
    let mut scene = Scene::new(args.level.load()?.level)?;
    let mut candidates = open_candidates(args)?;
    let is_one_pose =
        args.frames.is_none() && (args.camera.pos.is_some() || args.camera.angle.is_some());
    let frames = if is_one_pose { 1 } else { args.frames.unwrap_or(200) };

    let (mut setup, mut expected, mut actual) =
        (Setup::default(), Frame::default(), Frame::default());
    let mut poses = Poses::new(args.seed);
    let mut first_difference = None;
    for _ in (0..frames).progress() {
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
        let expected_hits = reference::render(&plan, &mut expected);
        for candidate in &mut candidates {
            let hits = block_on(candidate.backend.render(&plan, &mut actual))?;
            let difference = Difference::between((&expected_hits, &expected), (&hits, &actual));
            candidate.differing_pixels += difference.pixels;
            candidate.differing_columns += difference.columns;
            if !difference.is_none() && first_difference.is_none() {
                first_difference =
                    Some(explain(args, candidate, &pose, &difference, [&expected, &actual]));
            }
        }
    }
    report(args, &candidates, frames)?;
    first_difference.map_or(Ok(()), |explanation| Err(Failure::Difference(explanation)))
}

fn open_candidates(args: &Args) -> Result<Vec<Candidate>, Failure> {
    let BackendArgs { backend: choice, threads, device } = &args.backend;
    let shaders = device.load_shaders()?;
    let mut candidates = Vec::new();
    let mut add = |backend, runs_on| {
        candidates.push(Candidate { backend, runs_on, differing_pixels: 0, differing_columns: 0 });
    };
    if *choice == Choice::Reference {
        return Err(Failure::Input(
            "the reference is what the others are compared with: choose gpu or cpu".into(),
        ));
    }
    if *choice != Choice::Cpu {
        let adapters = device.adapters()?;
        if adapters.is_empty() {
            return Err(Failure::System(format!("{NO_ADAPTER}, or check only `--backend cpu`")));
        }
        for adapter in &adapters {
            for kernel in device.kernels() {
                let backend = block_on(GpuBackend::open(adapter, kernel, shaders.as_ref()))?;
                add(Backend::Gpu(Box::new(backend)), describe(&adapter.get_info()));
            }
        }
    }
    if *choice != Choice::Gpu {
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

/// Writes the pictures of a difference, and says where it is and how to see it again.
fn explain(
    args: &Args,
    candidate: &Candidate,
    pose: &Pose,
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
    lines.push(format!("repeat it with: {}", repeat_command(args, candidate, pose)));
    lines.join("\n  ")
}

fn repeat_command(
    args: &Args,
    candidate: &Candidate,
    Pose { camera, settings, moment }: &Pose,
) -> String {
    let mut words =
        vec!["gridcast".into(), "compare".into(), args.level.path().display().to_string()];
    let mut flag = |name: &str, value: Option<String>| {
        words.extend(value.into_iter().flat_map(|value| [format!("--{name}"), value]));
    };
    let text = |value: &dyn ToString| Some(value.to_string());
    flag("map", args.level.map.map(|map| map.to_string()));
    flag("palette", args.level.palette.as_ref().map(|path| path.display().to_string()));
    flag("difficulty", args.level.difficulty.map(|it| it.to_string()));
    flag("size", text(&settings.size));
    flag("pos", Some(format!("{},{}", camera.position.x, camera.position.y)));
    flag("angle", text(&camera.angle_deg));
    flag("pitch", text(&camera.pitch_deg));
    flag("eye-height", text(&camera.eye_height));
    flag("fov", settings.fov_deg.map(|fov| fov.to_string()));
    flag("view-distance", settings.view_distance.map(|distance| distance.to_string()));
    flag("shading", text(&settings.shading));
    flag("filter", text(&settings.filter));
    flag("view", text(&settings.layout));
    flag("moment", text(moment));
    match &candidate.backend {
        Backend::Gpu(backend) => {
            flag("backend", text(&"gpu"));
            flag("kernel", text(&backend.kernel));
            flag("adapter", text(&candidate.runs_on));
            flag(
                "shaders",
                args.backend.device.shaders.as_ref().map(|it| it.display().to_string()),
            );
        }
        Backend::Cpu(renderer) => {
            flag("backend", text(&"cpu"));
            flag("threads", text(&renderer.threads()));
            flag("simd", text(&renderer.simd()));
        }
        Backend::Reference => {}
    }
    shlex::try_join(words.iter().map(String::as_str)).expect("arguments hold no NUL")
}
