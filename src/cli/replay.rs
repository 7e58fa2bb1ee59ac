//! `gridcast replay`: shows a demo, checks it without drawing, or exports its frames.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use indicatif::ProgressBar;
use pollster::block_on;
use serde_json::json;

use super::args::size;
use super::given::{CPU_FLAGS, GPU_FLAGS, Given};
use super::launcher::{LIVE_FLAGS, LaunchArgs, Launcher};
use super::{Failure, print, save, to_stdout, unwritable, y4m};
use crate::app::preferences::Preferences;
use crate::app::store::NullStore;
use crate::app::{App, Campaign, Request};
use crate::formats::Disk;
use crate::game::demo::Demo;
use crate::game::{Input, Outcome};
use crate::render::{Frame, Settings};
use crate::world::TICKS_PER_SECOND;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    given: Given,
    /// A recording made with `gridcast play --record`
    demo: PathBuf,
    /// Where its level is now, if that has moved
    #[arg(long, value_name = "LEVEL")]
    level: Option<PathBuf>,
    /// Only check it, and say how it ends
    #[arg(long, conflicts_with_all = ["frames_to", "terminal"])]
    headless: bool,
    /// With --headless, print JSON
    #[arg(long, requires = "headless")]
    json: bool,
    /// Write each frame as a PNG in this folder, or with `-` as a Y4M stream [size: 1920x1080]
    #[arg(long, value_name = "DIR", conflicts_with = "terminal")]
    frames_to: Option<PathBuf>,
    /// Frames to write for each second
    #[arg(long, value_name = "N", default_value_t = TICKS_PER_SECOND, requires = "frames_to",
        value_parser = clap::value_parser!(u32).range(2..=1000))]
    fps: u32,
    #[command(flatten)]
    launcher: LaunchArgs,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (campaign, ticks) = open(&args.demo, args.level.as_deref())?;
    if let Some(target) = &args.frames_to {
        args.given.warn_of(&[LIVE_FLAGS, &["style"]].concat(), "with --frames-to");
        return export(args, campaign, ticks, target);
    }
    if args.headless {
        let picture = &["size", "shading", "filter", "lighting", "view", "backend"];
        let drawing = [LIVE_FLAGS, picture, &["style"], GPU_FLAGS, CPU_FLAGS].concat();
        args.given.warn_of(&drawing, "with --headless");
        return check(campaign, ticks, args.json);
    }
    let mut launcher = Launcher::new(&args.launcher, &args.given);
    if !launcher.is_interactive() {
        return check(campaign, ticks, args.json);
    }
    let mut app = launcher.app(campaign);
    launcher.show(&mut app, None)?;
    match app.failure {
        Some(error) => Err(error.into()),
        None => Ok(()),
    }
}

/// Returns a campaign that replays a demo, and the demo's length in ticks.
pub fn open(path: &Path, level: Option<&Path>) -> Result<(Campaign, usize), Failure> {
    let mut demo = Demo::read(&Disk, path)?;
    if let Some(level) = level {
        demo.move_level(level);
    }
    let ticks = demo.ticks();
    Ok((Campaign::replay(Rc::new(Disk), demo, path)?, ticks))
}

/// Returns an app that ignores the user's settings file, so its frames are the same for everyone.
pub fn detached(campaign: Campaign, settings: Settings) -> App {
    let Settings { filter, lighting, fov_deg, .. } = settings;
    let preferences = Preferences { filter, lighting, fov_deg, ..Preferences::default() };
    App::new(campaign, Box::new(NullStore), preferences, settings, false)
}

fn check(mut campaign: Campaign, ticks: usize, as_json: bool) -> Result<(), Failure> {
    while campaign.tick(Input::default())? {}
    let outcome = match campaign.game.outcome() {
        None => "playing",
        Some(Outcome::Died) => "dead",
        Some(Outcome::Left { .. }) => "finished",
    };
    let level = &campaign.game.scene().level().name;
    if as_json {
        print(json!({ "ticks": ticks, "level": level, "outcome": outcome }))
    } else {
        print(format!("all {ticks} ticks match the recording; it ends in {level}: {outcome}"))
    }
}

fn export(args: &Args, campaign: Campaign, ticks: usize, target: &Path) -> Result<(), Failure> {
    let mut settings = Settings::new(args.launcher.size.unwrap_or(size(1920, 1080)));
    args.launcher.picture.apply(&mut settings);
    let mut app = detached(campaign, settings);
    let mut backend = args.launcher.backend.open(&args.given)?;
    let is_stream = target == "-";
    if !is_stream {
        std::fs::create_dir_all(target).map_err(|error| unwritable(target, &error))?;
    }
    let bar = ProgressBar::new(ticks as u64 * u64::from(args.fps) / u64::from(TICKS_PER_SECOND));
    // The period is rounded up, so that at the game's own rate every frame has a tick.
    let period = Duration::from_nanos(1_000_000_000u64.div_ceil(args.fps.into()));
    let mut frame = Frame::default();
    // The stream's header goes out with its first frame.
    let mut bytes = y4m::header(settings.size, args.fps);
    let file = |number: u64| target.join(format!("frame-{number:06}.png"));
    for number in 0.. {
        app.advance(period);
        if app.take_requests().contains(&Request::Quit) {
            if !is_stream && file(number).exists() {
                log::warn!(
                    "{} and those after it are from an earlier export",
                    file(number).display()
                );
            }
            break;
        }
        block_on(backend.draw(&app.plan(), &mut frame))?;
        if is_stream {
            y4m::append(&frame, &mut bytes);
            let is_pipe_open = to_stdout(io::stdout().write_all(&bytes))?;
            bytes.clear();
            if !is_pipe_open {
                break;
            }
        } else {
            save(&file(number), &frame.to_png())?;
        }
        bar.inc(1);
    }
    bar.finish_and_clear();
    match app.failure {
        Some(error) => Err(error.into()),
        None => Ok(()),
    }
}
