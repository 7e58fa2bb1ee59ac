//! `gridcast play`: starts a campaign in a window or a terminal, and writes its demo if asked to.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::rc::Rc;

use super::args::{CameraArgs, LevelArgs};
use super::given::Given;
use super::launcher::{LaunchArgs, Launcher};
use super::{Failure, expect_extension, expect_no_source};
use crate::app::Campaign;
use crate::formats::{Disk, builtin, is_game};
use crate::frontend::recorder::Recorder;
use crate::frontend::{former_paths, home};
use crate::game::start::StartParameters;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    given: Given,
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
    if let Some(path) = &args.record {
        expect_extension(path, "demo")?;
    }
    let recorder = args.record.as_deref().map(Recorder::new).transpose()?;
    let mut launcher = Launcher::new(&args.launcher, &args.given);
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
        open: args.level.open.clone(),
        start: args.level.start.clone(),
        difficulty: args.level.difficulty.unwrap_or(launcher.preferences.difficulty),
        explore: args.explore,
        seed: args.seed.unwrap_or_else(|| RandomState::new().hash_one(())),
        ..StartParameters::new(path)
    };
    parameters.level.map = args.level.map;
    // The paths are made absolute, so that a save finds its level from any working folder.
    parameters.relocate(|path| std::path::absolute(path).unwrap_or(path.into()));
    let mut campaign = Campaign::begin(Rc::new(Disk), parameters.clone())?;
    if let Some(saves) = home::saves_folder() {
        campaign.former_paths = former_paths::find(&saves, &parameters);
    }
    args.level.warn_of_unused_palette(&campaign.sources);
    if args.explore {
        args.given.warn_of(&["difficulty", "seed"], "with --explore");
    }

    let mut start = campaign.game.scene().level().start;
    args.camera.apply(campaign.game.scene().level(), &mut start, &mut launcher.settings)?;
    campaign.game.place(&start);
    launcher.preferences.fov_deg = args.camera.fov.or(launcher.preferences.fov_deg);
    if let Some(path) = &args.record {
        expect_no_source(path, &campaign.sources)?;
        campaign.record();
    }

    let mut app = launcher.app(campaign);
    if has_title {
        app.show_title();
    }
    launcher.show(&mut app, recorder)
}
