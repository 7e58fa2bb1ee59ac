//! Where `play` and `replay` show a game: a window, or else the terminal, or else one printed frame.

use super::args::{BackendArgs, PictureArgs, number, one_of, size};
use super::{Failure, print};
use crate::app::preferences::{BackendKind, Preferences};
use crate::app::store::{NullStore, Store};
use crate::app::{App, Campaign};
use crate::frontend::home;
use crate::frontend::host::Host;
use crate::frontend::terminal::picture::Style;
use crate::frontend::terminal::screen::Colours;
use crate::frontend::terminal::{self, Printer, tty};
use crate::frontend::window::{self, Display, painter};
use crate::render::{Settings, Size};

const TERMINAL_FPS: u32 = 60;

#[derive(clap::Args)]
pub struct StageArgs {
    /// Play in the terminal, and not in a window
    #[arg(long, conflicts_with_all = ["size", "scale", "fullscreen"])]
    terminal: bool,
    /// How the terminal's picture is lettered
    #[arg(long, default_value_t = Style::Blocks, value_parser = one_of::<Style>())]
    style: Style,
    /// Draw at this size, whatever the window's
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    /// Draw at this multiple of the window's size, from 0.05 to 4
    #[arg(long, value_name = "F", value_parser = number(Preferences::RENDER_SCALE), conflicts_with = "size")]
    scale: Option<f64>,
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

enum Place {
    Window(Box<Display>),
    Terminal,
    Print,
}

pub struct Stage<'a> {
    args: &'a StageArgs,
    place: Place,
    store: Option<Box<dyn Store>>,
    /// The stored ones, with the flags over them.
    pub preferences: Preferences,
    pub settings: Settings,
    /// Why the stored preferences could not be used.
    fault: Option<crate::formats::Error>,
}

impl<'a> Stage<'a> {
    pub fn find(args: &'a StageArgs) -> Self {
        let note = |error: &_| log::debug!("no display: {error}");
        let display = (!args.terminal).then(|| Display::connect().inspect_err(note).ok()).flatten();
        let (place, store) = match display {
            Some(display) => (Place::Window(Box::new(display)), home::store()),
            None if tty::is_present() => (Place::Terminal, home::store()),
            None => (Place::Print, Box::new(NullStore) as _),
        };
        let stored = Preferences::load(&*store);
        let (fault, stored) = (stored.clone().err(), stored.unwrap_or_default());
        let preferences = Preferences {
            render_scale: args.scale.unwrap_or(stored.render_scale),
            filter: args.picture.filter.unwrap_or(stored.filter),
            backend: args.backend.choice().unwrap_or(stored.backend),
            vsync: args.vsync.as_ref().map_or(stored.vsync, |vsync| vsync == "on"),
            ..stored
        };
        let mut settings = Settings::new(size(1280, 720));
        args.picture.apply(&mut settings);
        Self { args, place, store: Some(store), preferences, settings, fault }
    }

    pub fn app(&mut self, campaign: Campaign) -> App {
        let store = self.store.take().unwrap_or(Box::new(NullStore));
        let is_textual = !matches!(self.place, Place::Window(_));
        let mut app =
            App::new(campaign, store, self.preferences.clone(), self.settings, is_textual);
        self.fault.iter().for_each(|fault| {
            app.hud.show_error(format!("{fault}\nThe default settings are in use."))
        });
        app
    }

    pub fn is_interactive(&self) -> bool {
        !matches!(self.place, Place::Print)
    }

    /// Runs until the app ends.
    pub fn show(self, app: &mut App) -> Result<(), Failure> {
        let StageArgs { size, fullscreen, max_fps, style, ref backend, .. } = *self.args;
        let (device, requires_gpu) = (&backend.device, backend.choice() == Some(BackendKind::Gpu));
        let host =
            || Host::new(device.shaders.clone()).map_err(|it| Failure::System(it.to_string()));
        // So few pixels are drawn sooner than a GPU could hand them back.
        let open = |choice: BackendKind| backend.open_as(choice.resolved(false));
        let printer = |colours| -> Result<Printer, Failure> {
            let first = open(self.preferences.backend);
            let first =
                if requires_gpu { first } else { first.or_else(|_| open(BackendKind::Cpu)) };
            Ok(Printer::new(first?, style, colours, self.settings.shading))
        };
        match self.place {
            Place::Window(display) => {
                let painter = painter::Options {
                    backend: self.preferences.backend,
                    adapter: device.adapter.clone(),
                    kernel: device.kernel.unwrap_or_default(),
                    shaders: device.load_shaders()?,
                    cpu: device.cpu(backend.threads)?,
                    vsync: self.preferences.vsync,
                    requires_gpu,
                };
                let options = window::Options { size, fullscreen, max_fps };
                display.play(app, host()?, options, painter).map_err(|failure| match failure {
                    window::Failure::Adapter(message) => Failure::Input(message),
                    window::Failure::Display(error) => Failure::System(error.to_string()),
                })
            }
            Place::Terminal => {
                let printer = printer(Colours::from_environment())?;
                let open = |choice| open(choice).map_err(|failure| failure.to_string());
                terminal::play(app, host()?, printer, &open, max_fps.unwrap_or(TERMINAL_FPS))
                    .map_err(|error| Failure::System(format!("the terminal: {error}")))
            }
            Place::Print => {
                app.hud.advance(std::time::Duration::MAX);
                print(printer(Colours::None)?.print(app, [80, 24].into())?.to_text())?;
                log::info!(
                    "there is no display or terminal to play in; `gridcast render -o frame.png` draws a picture"
                );
                Ok(())
            }
        }
    }
}
