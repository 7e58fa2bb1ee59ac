//! `gridcast render`: draws one frame of a level, and saves it as a PNG or prints it as text. It
//! can save the frame's depths and ids too.

use std::io::IsTerminal;
use std::path::PathBuf;

use pollster::block_on;

use super::args::{BackendArgs, CameraArgs, LevelArgs, PictureArgs, one_of, size};
use super::given::Given;
use super::{Failure, expect_extension, expect_no_source, npy, print, save};
use crate::bench::set_moment;
use crate::formats::Loaded;
use crate::frontend::terminal::picture::{self, Style};
use crate::frontend::terminal::screen::Colours;
use crate::render::{Backend, Batch, Frame, Lighting, Planes, Settings, Setup, Size};
use crate::world::{Camera, Scene};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    given: Given,
    #[command(flatten)]
    level: LevelArgs,
    /// The PNG file to write, or `-` to print the frame as text
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Also write each pixel's depth in cells, as a NumPy array of float32
    #[arg(long, value_name = "FILE.npy")]
    depth: Option<PathBuf>,
    /// Also write which wall, floor, ceiling or sprite each pixel shows, as a NumPy array of uint32
    #[arg(long, value_name = "FILE.npy")]
    ids: Option<PathBuf>,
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
    for path in args.depth.iter().chain(&args.ids) {
        expect_extension(path, "npy")?;
        expect_no_source(path, &sources)?;
    }
    if args.depth.is_some() && args.depth == args.ids {
        return Err(Failure::Input("--depth and --ids name the same file".into()));
    }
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
    let mut backend = args.backend.open(&args.given)?;
    if args.depth.is_some() || args.ids.is_some() {
        save_surfaces(args, &mut backend, &scene, camera, settings)?;
    }
    block_on(backend.draw(&plan, &mut frame))?;
    match as_text {
        Some((style, colours)) => {
            print(picture::to_screen(&plan, &frame, style, colours).to_text())
        }
        None => save(&args.output, &frame.to_png()),
    }
}

/// Saves the depths and the ids that were asked for. They come from a batch of one picture.
fn save_surfaces(
    args: &Args,
    backend: &mut Backend,
    scene: &Scene,
    camera: Camera,
    settings: Settings,
) -> Result<(), Failure> {
    // Light changes no surface, so only the map can be refused.
    let mut batch = Batch::new(settings.with_lighting(Lighting::Baked))
        .map_err(|_| Failure::Input("--depth and --ids need --view 3d".into()))?;
    let mut depth = vec![0.0; settings.size.pixels()];
    let mut ids = vec![0; settings.size.pixels()];
    let planes = Planes::default().with_depth(&mut depth).with_ids(&mut ids);
    block_on(batch.draw(backend, &[scene], &[(0, camera)], planes))?;
    for (path, dtype, words) in
        [(&args.depth, "<f4", bytemuck::cast_slice(&depth)), (&args.ids, "<u4", &ids[..])]
    {
        if let Some(path) = path {
            save(path, &npy::encode(dtype, settings.size, words))?;
        }
    }
    Ok(())
}

/// Chooses the style and the colours of text output. A pipe or a file gets colour only if the
/// `blocks` style was asked for.
fn text_style(asked: Option<Style>) -> (Style, Colours) {
    let takes_colour = std::io::stdout().is_terminal() || asked == Some(Style::Blocks);
    let colours = if takes_colour { Colours::from_environment() } else { Colours::None };
    (asked.unwrap_or(Style::Blocks).within(colours), colours)
}
