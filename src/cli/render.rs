//! `gridcast render`.

use std::path::PathBuf;

use pollster::block_on;

use super::args::{BackendArgs, CameraArgs, LevelArgs, PictureArgs, size};
use super::{Failure, expect_extension, save};
use crate::bench::set_moment;
use crate::render::{Frame, Settings, Setup, Size};
use crate::world::Scene;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// The PNG file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The size of the frame
    #[arg(long, value_name = "WxH", default_value_t = size(1920, 1080))]
    size: Size,
    /// Set animations, doors and pushwalls from this number, as `compare` does
    #[arg(long, value_name = "N", default_value_t = 0)]
    moment: u32,
    #[command(flatten)]
    camera: CameraArgs,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    backend: BackendArgs,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    expect_extension(&args.output, "png")?;
    let level = args.level.load()?.level;
    let (mut camera, mut settings) = (level.start, Settings::new(args.size));
    args.camera.apply(&level, &mut camera, &mut settings)?;
    args.picture.apply(&mut settings);
    let mut scene = Scene::new(level)?;
    set_moment(&mut scene, args.moment);

    let (mut setup, mut frame) = (Setup::default(), Frame::default());
    block_on(
        args.backend.open()?.render(&setup.plan(&scene, &camera, &settings, &[]), &mut frame),
    )?;
    save(&args.output, &frame.to_png())
}
