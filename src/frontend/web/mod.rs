//! Playing in a browser. The script in `web/` hands events in and calls for each frame.

mod browser;
mod canvas;
mod hud;
mod jukebox;
mod library;
mod study;
mod transcript;

use std::rc::Rc;
use std::time::Duration;

use browser::{Notices, Storage};
use canvas::GpuCanvas;
use glam::DVec2;
use hud::HudCanvas;
use jukebox::Jukebox;
use library::{Library, Upload};
use wasm_bindgen::prelude::*;

use crate::app::preferences::{BackendKind, Preferences};
use crate::app::{Abilities, App, Campaign, Device, FrameTime, Request, Voice};
use crate::formats::{self, Memory};
use crate::game::start::StartParameters;
use crate::render::{Frame, Settings, Size, cpu, reference};
use crate::world::gameplay::LevelRef;

/// One thread cannot keep up with more, so a larger canvas is drawn coarser.
const MOST_CPU_PIXELS: f64 = 800.0 * 450.0;

#[wasm_bindgen]
pub struct Page {
    app: App,
    cpu: cpu::Renderer,
    /// With why it is missing.
    gpu: Result<GpuCanvas, String>,
    /// Whether the GPU has stopped answering, so that the CPU draws until it answers again.
    is_gpu_stalled: bool,
    /// The setting when it was last looked at, and the backend since.
    backend: [BackendKind; 2],
    frame: Frame,
    hud: HudCanvas,
    jukebox: Jukebox,
    /// The time between the display's frames.
    refresh_period: Duration,
    /// Whether the script will save the next frame.
    is_screenshot_due: bool,
    library: Library,
}

#[wasm_bindgen]
impl Page {
    /// `refresh_ms` is the time between the display's frames.
    #[wasm_bindgen(constructor)]
    pub fn new(refresh_ms: f64) -> Result<Page, JsError> {
        std::panic::set_hook(Box::new(|panic| browser::report_panic(&panic.to_string())));
        _ = log::set_logger(&Notices).map(|()| log::set_max_level(log::LevelFilter::Warn));
        let stored = Preferences::load(&Storage).inspect_err(|error| log::warn!("{error}"));
        let preferences = stored.unwrap_or_default();
        let first = LevelRef { path: formats::builtin::first_of_game().into(), map: None };
        let campaign = begin(&Memory::default(), &first, &preferences)?;
        let backend = [preferences.backend; 2];
        let settings = Settings::new(Size::new(1, 1)?);
        let mut app = App::new(campaign, Box::new(Storage), preferences, settings, false);
        app.abilities =
            Abilities { has_vsync: false, can_quit: false, can_compare: false, ..app.abilities };
        app.show_title();
        let gpu = Err("WebGPU has not answered".into());
        Ok(Self {
            app,
            cpu: cpu::Renderer::new(None)?,
            gpu,
            is_gpu_stalled: false,
            backend,
            frame: Frame::default(),
            hud: HudCanvas::default(),
            jukebox: Jukebox::default(),
            refresh_period: from_ms(refresh_ms),
            is_screenshot_due: false,
            library: Library::new(),
        })
    }

    #[wasm_bindgen(js_name = useGpu)]
    pub fn use_gpu(&mut self, canvas: GpuCanvas) {
        self.gpu = Ok(canvas);
    }

    #[wasm_bindgen(js_name = goWithoutGpu)]
    pub fn go_without_gpu(&mut self, reason: String) {
        self.gpu = Err(reason);
    }

    #[wasm_bindgen(js_name = setGpuStalled)]
    pub fn set_gpu_stalled(&mut self, is_stalled: bool) {
        self.is_gpu_stalled = is_stalled;
    }

    pub fn key(&mut self, code: &str, is_down: bool) {
        self.app.key(code, is_down);
    }

    /// Whether the menu will take the next key as an action's new one.
    #[wasm_bindgen(getter, js_name = awaitsBinding)]
    pub fn awaits_binding(&self) -> bool {
        self.app.awaits_binding()
    }

    #[wasm_bindgen(js_name = isBound)]
    pub fn is_bound(&self, code: &str) -> bool {
        self.app.action_of(code).is_some()
    }

    pub fn mouse(&mut self, right: f64, down: f64) {
        self.app.mouse(right, down);
    }

    /// Turns the view by a finger's drag, in counts of a mouse.
    pub fn drag(&mut self, right: f64, down: f64) {
        self.app.drag(right, down);
    }

    /// Words the hints and sizes the menus for fingers, until a key or a mouse button is pressed.
    #[wasm_bindgen(js_name = useTouch)]
    pub fn use_touch(&mut self) {
        self.app.use_device(Device::Touch);
    }

    /// Whether keys reach the game now, and not a menu or a text.
    #[wasm_bindgen(getter, js_name = isInPlay)]
    pub fn is_in_play(&self) -> bool {
        self.app.is_in_play()
    }

    /// Saves a game in play, since the page may be closed without notice once it is hidden.
    #[wasm_bindgen(js_name = saveOnLeaving)]
    pub fn save_on_leaving(&mut self) -> Result<(), JsError> {
        Ok(self.app.save_on_leaving()?)
    }

    /// Returns the menu, the story, the hints and the messages, for a screen reader to announce.
    #[wasm_bindgen(getter)]
    pub fn text(&self) -> String {
        transcript::news(&self.app.shown_panels())
    }

    /// Returns the rest of the text over the picture, which changes too often to be announced.
    #[wasm_bindgen(getter)]
    pub fn gauges(&self) -> String {
        transcript::gauges(&self.app.shown_panels())
    }

    #[wasm_bindgen(js_name = pointAt)]
    pub fn point_at(&mut self, across: f64, down: f64) {
        self.app.point_at(DVec2::new(across, down));
    }

    pub fn wheel(&mut self, notches: f64) {
        self.app.wheel(notches);
    }

    pub fn sticks(&mut self, walk_right: f64, walk_up: f64, look_right: f64, look_up: f64) {
        self.app.sticks(DVec2::new(walk_right, walk_up), DVec2::new(look_right, look_up));
    }

    pub fn pause(&mut self) {
        self.app.pause();
    }

    #[wasm_bindgen(getter, js_name = wantsMouse)]
    pub fn wants_mouse(&self) -> bool {
        self.app.wants_mouse()
    }

    #[wasm_bindgen(getter, js_name = isOnGpu)]
    pub fn is_on_gpu(&self) -> bool {
        self.working_gpu().is_ok() && self.backend[1].resolved(true) == BackendKind::Gpu
    }

    /// Returns the GPU's canvas, or why it cannot draw.
    fn working_gpu(&self) -> Result<&GpuCanvas, &str> {
        let canvas = self.gpu.as_ref().map_err(String::as_str)?;
        if self.is_gpu_stalled { Err("WebGPU has stopped answering") } else { Ok(canvas) }
    }

    /// The level, what draws it and at which size, and why that is not the GPU.
    #[wasm_bindgen(getter)]
    pub fn status(&self) -> String {
        let how = match self.working_gpu() {
            Ok(canvas) if self.is_on_gpu() => canvas.name(),
            Ok(_) => format!("drawn on the CPU ({})", self.backend[1]),
            Err(reason) => format!("drawn on the CPU, since {reason}"),
        };
        format!("{}, {}, {how}", self.app.level_name(), self.app.settings.size)
    }

    /// Returns the names of what only the script can do.
    #[wasm_bindgen(js_name = takeRequests)]
    pub fn take_requests(&mut self) -> Vec<String> {
        let requests = self.app.take_requests();
        for request in &requests {
            match request {
                Request::NextBackend => {
                    // A GPU that is missing is skipped, so that each press changes something.
                    let next = self.backend[1].resolved(self.gpu.is_ok()).next();
                    let is_missing = next == BackendKind::Gpu && self.gpu.is_err();
                    self.backend[1] = if is_missing { next.next() } else { next };
                    self.app.hud.say(format!("Drawing with {}", self.backend[1]));
                }
                Request::Screenshot => {
                    self.app.hud.advance(Duration::MAX);
                    self.is_screenshot_due = true;
                }
                _ => {}
            }
        }
        requests.iter().map(|request| format!("{request:?}")).collect()
    }

    /// Advances, and draws for a canvas of so many pixels. The promise is of the GPU's finishing.
    pub fn frame(&mut self, elapsed_ms: f64, width: f64, height: f64) -> Option<js_sys::Promise> {
        let interval = from_ms(elapsed_ms);
        self.app.advance(interval);
        for Voice { sound, gains: [left, right] } in self.app.take_voices() {
            browser::play_sound(&sound.samples, sound.rate_hz, left, right);
        }
        self.jukebox.play(self.app.music(), self.app.music_gain());
        if self.backend[0] != self.app.preferences.backend {
            self.backend = [self.app.preferences.backend; 2];
        }
        let cpu_scale = (MOST_CPU_PIXELS / (width * height)).sqrt().min(1.0);
        let canvas_px = [width, height].map(|side| side.round() as u32);
        self.app.fit_window(canvas_px, if self.is_on_gpu() { 1.0 } else { cpu_scale });
        if std::mem::take(&mut self.is_screenshot_due) {
            self.app.fit_screenshot();
        }
        self.app.hud.times = vec![format!("frame {elapsed_ms:>6.1} ms")];
        self.hud.show(self.app.hud_layer());
        let drawing = if self.is_on_gpu() { self.draw_on_gpu() } else { Some(self.draw_on_cpu()) };
        self.app.note_frame(FrameTime { interval, period: self.refresh_period, drawing });
        self.gpu.as_ref().ok().filter(|_| self.is_on_gpu()).map(GpuCanvas::finished)
    }

    /// Returns the GPU's time for a recent frame, if that is needed and known.
    fn draw_on_gpu(&mut self) -> Option<Duration> {
        let canvas = self.gpu.as_mut().ok()?;
        let drawing = canvas.drawing_time(self.app.has_auto_scale());
        if let Err(error) = canvas.draw(&self.app.plan()) {
            self.gpu = Err(error.to_string());
        }
        drawing
    }

    /// Returns the time that it took. Handing the pixels over counts, since that grows with them.
    fn draw_on_cpu(&mut self) -> Duration {
        let plan = self.app.plan();
        let start_ms = browser::now_ms();
        match self.backend[1] {
            BackendKind::Reference => _ = reference::render(&plan, &mut self.frame),
            _ => self.cpu.render(&plan, &mut self.frame),
        }
        let size = self.frame.size();
        browser::show_pixels(
            bytemuck::cast_slice(self.frame.pixels()),
            size.width(),
            size.height(),
        );
        from_ms(browser::now_ms() - start_ms)
    }

    /// The label of each entry in the list of levels.
    #[wasm_bindgen(getter)]
    pub fn levels(&self) -> Vec<String> {
        self.library.entries().map(|entry| entry.label.clone()).collect()
    }

    /// The index of the level in play, or else of its game. Files that were replaced have none.
    #[wasm_bindgen(getter, js_name = levelInPlay)]
    pub fn level_in_play(&self) -> Option<usize> {
        let level = &self.app.campaign.level_start().parameters.level;
        let opened = self.library.opened?;
        self.library.index_of(level).filter(|_| !self.app.is_at_title()).or(Some(opened))
    }

    /// Plays the first level among some files, or adds them to a level that can use them.
    pub fn accept(&mut self, upload: Upload) -> Result<(), JsError> {
        let level = self.library.accept(upload).ok_or(JsError::new("There is no file in that."))?;
        self.open(&level, self.library.index_of(&level))
    }

    /// Plays an entry in the list of levels.
    pub fn choose(&mut self, index: usize) -> Result<(), JsError> {
        let level = self.library.entries().nth(index).map(|entry| entry.level.clone());
        level.map_or(Ok(()), |level| self.open(&level, Some(index)))
    }

    /// What cannot be read leaves the old level in play.
    fn open(&mut self, level: &LevelRef, index: Option<usize>) -> Result<(), JsError> {
        let Library { own, tried, opened, .. } = &mut self.library;
        *tried = Some(level.clone()).filter(|level| !formats::is_builtin(&level.path));
        let campaign = begin(&own.files, level, &self.app.preferences).map_err(|error| {
            let advice =
                |name| format!("\nTo add {name}, drop it here or pick it with Open files.");
            JsError::new(&format!("{error}{}", own.missing_file(level).map_or("".into(), advice)))
        })?;
        self.app.campaign = campaign;
        *opened = index;
        if index == Some(Library::GAME) || formats::is_game(&own.files, &level.path) {
            self.app.show_title()
        } else {
            self.app.start_playing()
        }
        Ok(())
    }

    /// Runs the benchmark, until it ends or its dialog is closed.
    pub fn study(&self) -> js_sys::Promise {
        let (cpu, gpu) = (self.cpu.clone(), self.working_gpu().map(drop).map_err(String::from));
        wasm_bindgen_futures::future_to_promise(async {
            Ok(study::run(cpu, gpu).await.map(|()| JsValue::NULL)?)
        })
    }
}

fn from_ms(milliseconds: f64) -> Duration {
    Duration::try_from_secs_f64(milliseconds / 1e3).unwrap_or_default()
}

fn begin(
    files: &Memory,
    level: &LevelRef,
    preferences: &Preferences,
) -> Result<Campaign, formats::Error> {
    let difficulty = preferences.difficulty;
    let seed = js_sys::Math::random().to_bits();
    let first =
        StartParameters { level: level.clone(), difficulty, seed, ..StartParameters::new("") };
    Campaign::begin(Rc::new(files.clone()), first)
}
