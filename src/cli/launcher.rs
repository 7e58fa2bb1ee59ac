//! Launching the front end for `play` and `replay`: a window, or else the terminal, or else one
//! printed frame.

use super::args::{BackendArgs, PictureArgs, one_of, size};
use super::given::Given;
use super::{Failure, print};
use crate::app::preferences::{BackendKind, Preferences, RenderScale};
use crate::app::store::{NullStore, Store};
use crate::app::{App, Campaign};
use crate::frontend::home;
use crate::frontend::host::Host;
use crate::frontend::recorder::Recorder;
use crate::frontend::terminal::picture::Style;
use crate::frontend::terminal::screen::Colours;
use crate::frontend::terminal::{self, Printer, tty};
use crate::frontend::window::{self, Display, GpuOptions, PainterOptions, WindowOptions};
use crate::render::{Settings, Size};

/// A terminal has no vsync, so without `--max-fps` it gets the rate of a usual display.
const TERMINAL_FPS: u32 = 60;
/// The flags that matter only while frames are shown as they are drawn.
pub const LIVE_FLAGS: &[&str] = &["scale", "fullscreen", "vsync", "max_fps"];

#[derive(clap::Args)]
pub struct LaunchArgs {
    /// Play in the terminal, and not in a window
    #[arg(long, conflicts_with_all = ["size", "scale", "fullscreen"])]
    terminal: bool,
    /// How the terminal's picture is lettered
    #[arg(long, default_value_t = Style::Blocks, value_parser = one_of::<Style>())]
    style: Style,
    /// Draw at this size, whatever the window's
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    /// Draw at this multiple of the window's size, from 0.05 to 4; `auto` lowers it to hold the
    /// display's rate
    #[arg(long, value_name = "F", value_parser = render_scale, conflicts_with = "size")]
    scale: Option<RenderScale>,
    /// Start in fullscreen
    #[arg(long)]
    fullscreen: bool,
    /// Keep to the display's rate
    #[arg(long, value_parser = ["on", "off"])]
    vsync: Option<String>,
    /// Draw no more frames a second than this
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..))]
    max_fps: Option<u32>,
    #[command(flatten)]
    pub picture: PictureArgs,
    #[command(flatten)]
    pub backend: BackendArgs,
}

fn render_scale(text: &str) -> Result<RenderScale, String> {
    let scale = match text.trim() {
        "auto" => Some(RenderScale::Auto),
        number => number.parse().ok().and_then(RenderScale::fixed),
    };
    scale.ok_or_else(|| format!("it must be {}", RenderScale::expectation()))
}

enum FrontEnd {
    Window(Box<Display>),
    Terminal,
    Print,
}

impl FrontEnd {
    /// The best one that this environment offers.
    fn detect(wants_terminal: bool) -> Self {
        if !wants_terminal {
            match Display::connect() {
                Ok(display) => return Self::Window(Box::new(display)),
                Err(error) => log::debug!("no display: {error}"),
            }
        }
        if tty::is_present() { Self::Terminal } else { Self::Print }
    }

    fn warn_of_unused_flags(&self, given: &Given) {
        match self {
            Self::Window(_) => given.warn_of(&["style"], "in a window"),
            Self::Terminal => {
                given.warn_of(&["size", "scale", "fullscreen", "vsync"], "in a terminal");
            }
            Self::Print => given.warn_of(
                &[LIVE_FLAGS, &["size", "record"]].concat(),
                "without a display or a terminal",
            ),
        }
    }
}

pub struct Launcher<'a> {
    args: &'a LaunchArgs,
    front_end: FrontEnd,
    store: Option<Box<dyn Store>>,
    /// The stored preferences, overridden by the flags.
    pub preferences: Preferences,
    pub settings: Settings,
    /// Why the stored preferences could not be used.
    preferences_error: Option<crate::formats::Error>,
}

impl<'a> Launcher<'a> {
    pub fn new(args: &'a LaunchArgs, given: &Given) -> Self {
        let front_end = FrontEnd::detect(args.terminal);
        front_end.warn_of_unused_flags(given);
        let store = match front_end {
            FrontEnd::Window(_) | FrontEnd::Terminal => home::store(),
            FrontEnd::Print => Box::new(NullStore),
        };
        let loaded = Preferences::load(&*store);
        let preferences_error = loaded.clone().err();
        let stored = loaded.unwrap_or_default();
        let preferences = Preferences {
            render_scale: args.scale.unwrap_or(stored.render_scale),
            filter: args.picture.filter.unwrap_or(stored.filter),
            lighting: args.picture.lighting.unwrap_or(stored.lighting),
            backend: args.backend.choice().unwrap_or(stored.backend),
            vsync: args.vsync.as_ref().map_or(stored.vsync, |vsync| vsync == "on"),
            ..stored
        };
        let mut settings = Settings::new(size(1280, 720));
        args.picture.apply(&mut settings);
        Self { args, front_end, store: Some(store), preferences, settings, preferences_error }
    }

    pub fn app(&mut self, campaign: Campaign) -> App {
        let store = self.store.take().unwrap_or(Box::new(NullStore));
        let is_textual = !matches!(self.front_end, FrontEnd::Window(_));
        let mut app =
            App::new(campaign, store, self.preferences.clone(), self.settings, is_textual);
        if let Some(error) = &self.preferences_error {
            app.hud.show_error(format!("{error}\nThe default settings are in use."));
        }
        app
    }

    pub fn is_interactive(&self) -> bool {
        !matches!(self.front_end, FrontEnd::Print)
    }

    /// Runs until the app ends. The game is saved and its demo written even if the front end fails.
    pub fn show(self, app: &mut App, recorder: Option<Recorder>) -> Result<(), Failure> {
        let LaunchArgs { size, fullscreen, max_fps, style, ref backend, .. } = *self.args;
        let device = &backend.device;
        let requires_gpu = backend.choice() == Some(BackendKind::Gpu);
        let host = || {
            Host::new(device.shaders.clone(), recorder)
                .map_err(|it| Failure::System(it.to_string()))
        };
        // In a terminal `auto` is the CPU, which draws so few pixels sooner than a GPU returns them.
        let open = |choice: BackendKind| backend.open_as(choice.resolved(false));
        let printer = |colours| -> Result<Printer, Failure> {
            let first = open(self.preferences.backend);
            let first =
                if requires_gpu { first } else { first.or_else(|_| open(BackendKind::Cpu)) };
            Ok(Printer::new(first?, style, colours, self.settings.shading))
        };
        let (mut host, result) = match self.front_end {
            FrontEnd::Window(display) => {
                let painter = PainterOptions {
                    backend: self.preferences.backend,
                    adapter: device.adapter.clone(),
                    gpu: GpuOptions {
                        kernel: device.kernel.unwrap_or_default(),
                        strip_rows: device.strip_rows,
                        shaders: device.load_shaders()?,
                    },
                    cpu: device.cpu(backend.threads)?,
                    vsync: self.preferences.vsync,
                    requires_gpu,
                };
                let options = WindowOptions { size, fullscreen, max_fps };
                let mut host = host()?;
                let result = display.play(app, &mut host, options, painter);
                let result = result.map_err(|failure| match failure {
                    window::Failure::Adapter(message) => Failure::Input(message),
                    window::Failure::Display(error) => Failure::System(error.to_string()),
                });
                (host, result)
            }
            FrontEnd::Terminal => {
                let printer = printer(Colours::from_environment())?;
                let open = |choice| open(choice).map_err(|failure| failure.to_string());
                let mut host = host()?;
                let max_fps = max_fps.unwrap_or(TERMINAL_FPS);
                let result = terminal::play(app, &mut host, printer, &open, max_fps);
                (host, result.map_err(|error| Failure::System(format!("the terminal: {error}"))))
            }
            FrontEnd::Print => {
                // Passing messages would only cover the one frame.
                app.hud.advance(std::time::Duration::MAX);
                print(printer(Colours::None)?.print(app, [80, 24].into())?.to_text())?;
                log::info!(
                    "there is no display or terminal to play in; `gridcast render -o frame.png` draws a picture"
                );
                return Ok(());
            }
        };
        host.finish(app);
        host.record_error.map_or(result, |error| Err(error.into()))
    }
}
