//! `gridcast play`.

use super::Failure;
use super::args::{BackendArgs, CameraArgs, LevelArgs, PictureArgs, number, size};
use crate::app::App;
use crate::frontend::window::reload::{LevelSource, Reloader};
use crate::frontend::window::{self, painter};
use crate::render::{Settings, Size};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// Draw at this size, whatever the window's
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Draw at this multiple of the window's size, from 0.05 to 4
    #[arg(long, value_name = "F", default_value_t = 1.0, value_parser = number(0.05..=4.0), conflicts_with = "size")]
    scale: f64,
    /// Start in fullscreen
    #[arg(long)]
    fullscreen: bool,
    /// Keep to the display's rate
    #[arg(long, value_parser = ["on", "off"], default_value = "on")]
    vsync: String,
    /// Draw no more frames a second than this
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..))]
    max_fps: Option<u32>,
    #[command(flatten)]
    camera: CameraArgs,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    backend: BackendArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let loaded = args.level.load()?;
    let level = loaded.level;
    if level.count(|shape| !shape.is_solid()) == 0 {
        let path = args.level.path().display();
        return Err(Failure::Input(format!("{path}: the map has no open cell to play in")));
    }
    let (mut start, mut settings) = (level.start, Settings::new(size(1280, 720)));
    args.camera.apply(&level, &mut start, &mut settings)?;
    args.picture.apply(&mut settings);

    let device = &args.backend.device;
    let painter = painter::Options {
        backend: args.backend.choice(),
        adapter: device.adapter.clone(),
        kernel: device.kernel.unwrap_or_default(),
        shaders: device.load_shaders()?,
        cpu: device.cpu(args.backend.threads)?,
        vsync: args.vsync == "on",
    };
    let source = LevelSource {
        path: args.level.path().into(),
        options: args.level.options(),
        files: loaded.sources,
    };
    let reloader = Reloader::new(source, device.shaders.clone());
    let Args { size, scale, fullscreen, max_fps, .. } = args;
    let options = window::Options { size, scale, fullscreen, max_fps };
    window::play(App::new(level, &start, settings)?, options, painter, reloader).map_err(
        |failure| match failure {
            window::Failure::Adapter(message) => Failure::Input(message),
            window::Failure::Display(error) => Failure::System(error.to_string()),
        },
    )
}
