//! `gridcast play`: starts a campaign in a window or a terminal, and writes its demo if asked to.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::args::{CameraArgs, LevelArgs};
use super::launcher::{LaunchArgs, Launcher};
use super::{Failure, expect_extension, save, unwritable};
use crate::app::Campaign;
use crate::formats::{Disk, builtin, is_game};
use crate::game::demo::Demo;
use crate::game::start::StartParameters;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// Only look around: no enemies, weapons or locks
    #[arg(long)]
    explore: bool,
    /// Record the game, for `gridcast replay`
    #[arg(long, value_name = "DEMO")]
    record: Option<PathBuf>,
    /// Decides the game's luck [default: a new one each time]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    launcher: LaunchArgs,
    #[command(flatten)]
    camera: CameraArgs,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    if args.level.path().extension().is_some_and(|extension| extension == "demo") {
        let path = args.level.path().display();
        return Err(Failure::Input(format!("{path} is a recording; `gridcast replay` plays it")));
    }
    let demo_file = match &args.record {
        Some(path) => Some(DemoFile::prepare(path)?),
        None => None,
    };
    let mut launcher = Launcher::new(&args.launcher);
    // Any flag that speaks of the level or of the play in it asks to go straight there.
    let is_direct = args.explore
        || args.record.is_some()
        || args.level.map.is_some()
        || args.level.difficulty.is_some()
        || args.camera.moves_camera();
    let has_title = !is_direct
        && launcher.is_interactive()
        && args.level.level.as_deref().is_none_or(|path| is_game(&Disk, path));
    let path = args.level.level.as_deref().unwrap_or(if has_title {
        builtin::first_of_game()
    } else {
        args.level.path()
    });
    let mut parameters = StartParameters {
        palette: args.level.palette.clone(),
        difficulty: args.level.difficulty.unwrap_or(launcher.preferences.difficulty),
        explore: args.explore,
        seed: args.seed.unwrap_or_else(|| RandomState::new().hash_one(())),
        ..StartParameters::new(path)
    };
    parameters.level.map = args.level.map;
    // The paths are made absolute, so that a save finds its level from any working folder.
    parameters.relocate(|path| std::path::absolute(path).unwrap_or(path.into()));
    let mut campaign = Campaign::begin(Rc::new(Disk), parameters)?;

    let mut start = campaign.game.scene().level().start;
    args.camera.apply(campaign.game.scene().level(), &mut start, &mut launcher.settings)?;
    campaign.game.place(&start);
    launcher.preferences.fov_deg = args.camera.fov.or(launcher.preferences.fov_deg);
    if demo_file.is_some() {
        if !launcher.is_interactive() {
            log::warn!("nothing is played, and so nothing is recorded");
        }
        campaign.record();
    }

    let mut app = launcher.app(campaign);
    if has_title {
        app.show_title();
    }
    // The game is saved and the demo written even if the front end has failed, so that no play is lost.
    let result = launcher.show(&mut app);
    if let Err(error) = app.save_on_leaving() {
        log::warn!("{error}");
    }
    if let Some(file) = demo_file
        && let Some(demo) = app.campaign.recording
        && demo.ticks() > 0
    {
        file.write(&demo)?;
    }
    result
}

/// The file that a recording will be written to.
struct DemoFile<'a> {
    path: &'a Path,
    /// The absolute path of its folder.
    folder: PathBuf,
}

impl<'a> DemoFile<'a> {
    /// Checks that the file can be written, so that a mistake shows before anything is played.
    fn prepare(path: &'a Path) -> Result<Self, Failure> {
        expect_extension(path, "demo")?;
        let fail = |error: std::io::Error| unwritable(path, &error);
        let absolute = std::path::absolute(path).map_err(fail)?;
        let folder = absolute.with_file_name("");
        tempfile::tempfile_in(&folder).map_err(fail)?;
        if absolute.is_dir() {
            return Err(fail(std::io::ErrorKind::IsADirectory.into()));
        }
        Ok(Self { path, folder })
    }

    fn write(&self, demo: &Demo) -> Result<(), Failure> {
        let bytes = demo.to_bytes(&self.folder).map_err(|_| {
            Failure::Input("a demo cannot name a level whose path is not Unicode".into())
        })?;
        save(self.path, &bytes)?;
        let remark = if demo.is_full() { ", which holds no more" } else { "" };
        log::info!("recorded {} ticks in {}{remark}", demo.ticks(), self.path.display());
        Ok(())
    }
}
