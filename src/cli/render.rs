//! `gridcast render`: draws one frame of a level, and saves it as a PNG or prints it as text.

use std::io::IsTerminal;
use std::path::PathBuf;

use pollster::block_on;

use super::args::{BackendArgs, CameraArgs, LevelArgs, PictureArgs, one_of, size};
use super::given::Given;
use super::{Failure, expect_extension, expect_no_source, print, save};
use crate::bench::set_moment;
use crate::formats::Loaded;
use crate::frontend::terminal::picture::{self, Style};
use crate::frontend::terminal::screen::Colours;
use crate::render::{Frame, Settings, Setup, Size};
use crate::world::Scene;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    given: Given,
    #[command(flatten)]
    level: LevelArgs,
    /// The PNG file to write, or `-` to print the frame as text
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The size of the frame; for text, in characters [default: 1920x1080; 80x24]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// How text is lettered [default: blocks in a terminal with colour, else numbers]
    #[arg(long, value_parser = one_of::<Style>())]
    style: Option<Style>,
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
    let Loaded { level, sources, .. } = args.level.load()?;
    expect_no_source(&args.output, &sources)?;
    let mut camera = level.start;
    let mut settings = Settings::new(args.size.unwrap_or(size(1920, 1080)));
    args.camera.apply(&level, &mut camera, &mut settings)?;
    args.picture.apply(&mut settings);
    let as_text = (args.output == *"-").then(|| text_style(args.style));
    if let Some((style, _)) = as_text {
        let cells = args.size.unwrap_or(size(80, 24));
        settings.size = picture::frame_size(cells.0);
        settings.shading = style.shading(settings.shading);
        // A character is two pixels, so a smaller frame means that the rows passed the limit.
        if settings.size.pixels() < 2 * cells.pixels() {
            return Err(Failure::Input(format!(
                "text has at most {} rows",
                settings.size.height() / 2
            )));
        }
    } else {
        args.given.warn_of(&["style"], "on a PNG");
    }
    let mut scene = Scene::new(level)?;
    set_moment(&mut scene, args.moment);

    let mut setup = Setup::default();
    let mut frame = Frame::default();
    let plan = setup.plan(&scene, &camera, &settings, &[]);
    block_on(args.backend.open(&args.given)?.draw(&plan, &mut frame))?;
    match as_text {
        Some((style, colours)) => {
            print(picture::to_screen(&plan, &frame, style, colours).to_text())
        }
        None => save(&args.output, &frame.to_png()),
    }
}

/// Chooses the style and the colours of text output. A pipe or a file gets colour only if the
/// `blocks` style was asked for.
fn text_style(asked: Option<Style>) -> (Style, Colours) {
    let takes_colour = std::io::stdout().is_terminal() || asked == Some(Style::Blocks);
    let colours = if takes_colour { Colours::from_environment() } else { Colours::None };
    (asked.unwrap_or(Style::Blocks).within(colours), colours)
}
