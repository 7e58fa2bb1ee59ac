//! `gridcast play`.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::args::{CameraArgs, LevelArgs};
use super::stage::{Stage, StageArgs};
use super::{Failure, expect_extension, save, unwritable};
use crate::app::Campaign;
use crate::formats::Disk;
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
    stage: StageArgs,
    #[command(flatten)]
    camera: CameraArgs,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    if args.level.path().extension().is_some_and(|it| it == "demo") {
        let path = args.level.path().display();
        return Err(Failure::Input(format!("{path} is a recording; `gridcast replay` plays it")));
    }
    let recording = args
        .record
        .as_deref()
        .map(|path| Ok::<_, Failure>((path, folder_for(path)?)))
        .transpose()?;
    let mut stage = Stage::find(&args.stage);
    let mut parameters = StartParameters {
        palette: args.level.palette.clone(),
        difficulty: args.level.difficulty.unwrap_or(stage.preferences.difficulty),
        explore: args.explore,
        seed: args.seed.unwrap_or_else(|| RandomState::new().hash_one(())),
        ..StartParameters::new(args.level.path())
    };
    parameters.level.map = args.level.map;
    // A save must find its level from any folder.
    parameters.relocate(|path| std::path::absolute(path).unwrap_or(path.into()));
    let mut campaign = Campaign::begin(Rc::new(Disk), parameters)?;

    let mut start = campaign.game.scene().level().start;
    args.camera.apply(campaign.game.scene().level(), &mut start, &mut stage.settings)?;
    campaign.game.place(&start);
    stage.preferences.fov_deg = args.camera.fov.or(stage.preferences.fov_deg);
    if recording.is_some() && !stage.is_interactive() {
        log::warn!("nothing is played, and so nothing is recorded");
    }
    recording.iter().for_each(|_| campaign.record());

    let mut app = stage.app(campaign);
    let result = stage.show(&mut app);
    if let Some(((path, folder), demo)) =
        recording.zip(app.campaign.recording).filter(|(_, demo)| demo.ticks() > 0)
    {
        let not_unicode =
            |_| Failure::Input("a demo cannot name a level whose path is not Unicode".into());
        save(path, &demo.to_bytes(&folder).map_err(not_unicode)?)?;
        let rest = if demo.is_full() { ", which holds no more" } else { "" };
        log::info!("recorded {} ticks in {}{rest}", demo.ticks(), path.display());
    }
    result
}

/// The folder of a demo that is yet to be written, tried now so that no play is lost later.
fn folder_for(demo: &Path) -> Result<PathBuf, Failure> {
    expect_extension(demo, "demo")?;
    let folder = std::path::absolute(demo).and_then(|path| {
        let folder = path.with_file_name("");
        tempfile::tempfile_in(&folder)?;
        if path.is_dir() { Err(std::io::ErrorKind::IsADirectory.into()) } else { Ok(folder) }
    });
    folder.map_err(|error| unwritable(demo, &error))
}
