//! Arguments that several commands share.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::DVec2;
use pollster::block_on;

use super::Failure;
use super::given::{CPU_FLAGS, GPU_FLAGS, Given};
use crate::adapters::{self, NO_ADAPTER};
use crate::app::preferences::BackendKind;
use crate::formats::{self, Disk, Loaded, identity_of};
use crate::frontend::disk::load_shaders;
use crate::render::cpu::SimdLevel;
use crate::render::gpu::{GpuError, Kernel, Shaders, StripRows, describe, is_software};
use crate::render::{Backend, Filter, GpuBackend, Layout, Lighting, Settings, Shading, Size, cpu};
use crate::world::{Camera, Difficulty, Height, Level};

/// The range of `--z`. An eye may be up to a cell above the highest floor.
const EYE_Z: RangeInclusive<f64> = *Height::CELLS.start()..=*Height::CELLS.end() + 1.0;

#[derive(clap::Args, Default)]
pub struct LevelArgs {
    /// A level file, a game's folder or zip, a Wolfenstein folder, or builtin:NAME
    pub level: Option<PathBuf>,
    /// Which map of a file that has several, or which episode of a game, from 0
    #[arg(long, value_name = "N")]
    pub map: Option<usize>,
    /// The 256 colours of a Wolfenstein game: JASC, 768 raw bytes, or an indexed PNG
    #[arg(long, value_name = "FILE")]
    pub palette: Option<PathBuf>,
    /// The characters, numbers or #rrggbb colours that are open in a grid or a picture, with commas
    /// between them; all others are then walls
    #[arg(long, value_name = "CELLS", allow_hyphen_values = true)]
    pub open: Option<String>,
    /// The character, number or colour that marks the start in a grid or a picture
    #[arg(long, value_name = "CELL", allow_hyphen_values = true)]
    pub start: Option<String>,
    /// Which enemies there are, and how tough [default: all of them; in play, the setting]
    #[arg(long, value_parser = one_of::<Difficulty>())]
    pub difficulty: Option<Difficulty>,
}

impl LevelArgs {
    pub fn path(&self) -> &Path {
        self.level.as_deref().unwrap_or(formats::FIRST_LEVEL.as_ref())
    }

    pub fn options(&self) -> formats::Options {
        formats::Options {
            map: self.map,
            palette: self.palette.clone(),
            difficulty: self.difficulty,
            open: self.open.clone(),
            start: self.start.clone(),
            ..formats::Options::default()
        }
    }

    pub fn load(&self) -> Result<Loaded, Failure> {
        let loaded = formats::load(&Disk, self.path(), &self.options())?;
        for warning in &loaded.warnings {
            log::warn!("{warning}");
        }
        self.warn_of_unused_palette(&loaded.sources);
        Ok(loaded)
    }

    /// `sources` are the files that the level was read from.
    pub fn warn_of_unused_palette(&self, sources: &[PathBuf]) {
        let is_read = |file| sources.iter().any(|it| identity_of(it) == identity_of(file));
        if self.palette.as_deref().is_some_and(|palette| !is_read(palette)) {
            log::warn!("--palette has no effect on this level");
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Camera")]
pub struct CameraArgs {
    /// Where it is, in cells east and south [default: the level's start]
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    pub pos: Option<DVec2>,
    /// The absolute height of its eye, in cells [default: --eye-height above the ground]
    #[arg(long, value_name = "HEIGHT", value_parser = number(EYE_Z), allow_hyphen_values = true)]
    z: Option<f64>,
    /// Where it looks: 0 is east, 90 south
    #[arg(long, value_name = "DEG", value_parser = number(-1e9..=1e9), allow_hyphen_values = true)]
    pub angle: Option<f64>,
    /// How far it looks up, from -45 to 45
    #[arg(long, value_name = "DEG", value_parser = number(Camera::PITCH_DEG), allow_hyphen_values = true)]
    pitch: Option<f64>,
    /// Its height above what it stands on, from 0.05 to 0.95 of a cell
    #[arg(long, value_name = "H", value_parser = number(Camera::EYE_HEIGHT))]
    eye_height: Option<f64>,
    /// Its horizontal field of view, from 10 to 150 [default: 90 at 16:9, more if wider]
    #[arg(long, value_name = "DEG", value_parser = number(Settings::FOV_DEG))]
    pub fov: Option<f64>,
    /// Where its rays end, in fog
    #[arg(long, value_name = "CELLS", value_parser = number(Settings::VIEW_DISTANCE))]
    view_distance: Option<f64>,
}

impl CameraArgs {
    /// Changes what the arguments name.
    pub fn apply(
        &self,
        level: &Level,
        camera: &mut Camera,
        settings: &mut Settings,
    ) -> Result<(), Failure> {
        if let Some(position) = self.pos {
            camera.position = position;
            camera.floor_height = level.floor_height(position);
        }
        camera.angle_deg = self.angle.unwrap_or(camera.angle_deg);
        camera.pitch_deg = self.pitch.unwrap_or(camera.pitch_deg);
        camera.eye_height = self.eye_height.unwrap_or(camera.eye_height);
        *camera = self.z.map_or(*camera, |z| camera.with_z(z));
        self.apply_lens(settings);
        Ok(level.check_position(camera.position, "--pos")?)
    }

    /// Whether the arguments name any part of the camera's pose.
    pub fn moves_camera(&self) -> bool {
        self.pos.is_some() || [self.z, self.angle, self.pitch, self.eye_height] != [None; 4]
    }

    pub fn apply_lens(&self, settings: &mut Settings) {
        settings.fov_deg = self.fov.or(settings.fov_deg);
        settings.view_distance = self.view_distance.or(settings.view_distance);
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Picture")]
pub struct PictureArgs {
    /// What surfaces show [default: textured]
    #[arg(long, value_parser = one_of::<Shading>())]
    shading: Option<Shading>,
    /// How texels become pixels [default: mip]
    #[arg(long, value_parser = one_of::<Filter>())]
    pub filter: Option<Filter>,
    /// Light from a lightmap, or rays from each pixel for sharp shadows and mirrors [default: baked]
    #[arg(long, value_parser = one_of::<Lighting>())]
    pub lighting: Option<Lighting>,
    /// The scene, the map from above, or both [default: 3d]
    #[arg(long, value_parser = one_of::<Layout>())]
    view: Option<Layout>,
}

impl PictureArgs {
    /// Changes what the arguments name.
    pub fn apply(&self, settings: &mut Settings) {
        settings.shading = self.shading.unwrap_or(settings.shading);
        settings.filter = self.filter.unwrap_or(settings.filter);
        settings.lighting = self.lighting.unwrap_or(settings.lighting);
        settings.layout = self.view.unwrap_or(settings.layout);
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Backend")]
pub struct DeviceArgs {
    /// A GPU adapter, by its index or a part of its name (in compare and bench, also `all`)
    #[arg(long, value_name = "INDEX|NAME")]
    pub adapter: Option<String>,
    /// How the GPU shares out a frame [default: strips; both in compare, bench and report]
    #[arg(long, value_parser = one_of::<Kernel>())]
    pub kernel: Option<Kernel>,
    /// The height of the strips that the GPU paints: a power of two from 1 to 128 [default: 16, or
    /// 128 on a software adapter]
    #[arg(long, value_name = "N")]
    pub strip_rows: Option<StripRows>,
    /// Load the WGSL from a copy of the `shaders` folder
    #[arg(long, value_name = "DIR")]
    pub shaders: Option<PathBuf>,
    /// The vector instructions of the cpu backend [default: the fastest; all in compare]
    #[arg(long, value_name = "LEVEL", value_parser = one_of::<SimdLevel>())]
    pub simd: Option<SimdLevel>,
}

impl DeviceArgs {
    pub fn load_shaders(&self) -> Result<Option<Shaders>, Failure> {
        Ok(self.shaders.as_deref().map(load_shaders).transpose()?)
    }

    /// The best adapter that was named, or all of them. There may be none.
    pub fn adapters(&self) -> Result<Vec<wgpu::Adapter>, Failure> {
        let instance = adapters::headless_instance();
        let mut found =
            adapters::select(&instance, self.adapter.as_deref()).map_err(Failure::Input)?;
        if self.adapter.as_deref() != Some("all") {
            found.truncate(1);
        }
        Ok(found)
    }

    /// The kernel that was named, or both.
    pub fn kernels(&self) -> Vec<Kernel> {
        self.kernel.map_or(vec![Kernel::Strips, Kernel::Column], |kernel| vec![kernel])
    }

    /// Opens an adapter with the strip height that was named, if any.
    pub fn open_gpu(
        &self,
        adapter: &wgpu::Adapter,
        kernel: Kernel,
        shaders: Option<&Shaders>,
    ) -> Result<Box<GpuBackend>, GpuError> {
        let mut backend = block_on(GpuBackend::open(adapter, kernel, shaders))?;
        if let Some(rows) = self.strip_rows {
            backend.renderer.set_strip_rows(rows);
        }
        Ok(Box::new(backend))
    }

    /// The vector instructions that the cpu backend will use.
    pub fn simd_level(&self) -> Result<SimdLevel, Failure> {
        Ok(self.cpu(Some(NonZeroUsize::MIN))?.simd())
    }

    pub fn cpu(&self, threads: Option<NonZeroUsize>) -> Result<cpu::Renderer, Failure> {
        let renderer = cpu::Renderer::new(threads)?;
        let level = self.simd.unwrap_or(renderer.simd());
        Ok(renderer.with_simd(level)?)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Backend")]
pub struct BackendArgs {
    /// What draws the frames [default: auto, a hardware GPU if there is one and else cpu]
    #[arg(long, value_parser = one_of::<BackendKind>())]
    pub backend: Option<BackendKind>,
    /// Threads of the cpu backend [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads)]
    pub threads: Option<NonZeroUsize>,
    #[command(flatten)]
    pub device: DeviceArgs,
}

impl BackendArgs {
    /// Flags that only a GPU can honour turn `auto` into `gpu`.
    pub fn choice(&self) -> Option<BackendKind> {
        let DeviceArgs { adapter, kernel, strip_rows, shaders, .. } = &self.device;
        let implies_gpu =
            adapter.is_some() || kernel.is_some() || strip_rows.is_some() || shaders.is_some();
        let is_open = matches!(self.backend, None | Some(BackendKind::Auto));
        if is_open && implies_gpu { Some(BackendKind::Gpu) } else { self.backend }
    }

    /// Opens the backend for drawing without a window.
    pub fn open(&self, given: &Given) -> Result<Backend, Failure> {
        let backend = self.open_as(self.choice().unwrap_or(BackendKind::Auto))?;
        let circumstance = format!("on the {} backend", backend.name());
        if !matches!(backend, Backend::Gpu(_)) {
            given.warn_of(GPU_FLAGS, &circumstance);
        }
        if !matches!(backend, Backend::Cpu(_)) {
            given.warn_of(CPU_FLAGS, &circumstance);
        }
        Ok(backend)
    }

    pub fn open_as(&self, choice: BackendKind) -> Result<Backend, Failure> {
        let shaders = self.device.load_shaders()?;
        let kernel = self.device.kernel.unwrap_or_default();
        let open_gpu = |adapter| self.device.open_gpu(adapter, kernel, shaders.as_ref());
        match choice {
            BackendKind::Reference => Ok(Backend::Reference),
            BackendKind::Cpu => self.device.cpu(self.threads).map(Backend::Cpu),
            BackendKind::Gpu => {
                let adapters = self.device.adapters()?;
                Ok(Backend::Gpu(open_gpu(
                    adapters.first().ok_or(Failure::System(NO_ADAPTER.into()))?,
                )?))
            }
            BackendKind::Auto => {
                for adapter in
                    self.device.adapters()?.iter().filter(|it| !is_software(&it.get_info()))
                {
                    match self.device.open_gpu(adapter, kernel, None) {
                        Ok(backend) => {
                            log::info!("drawing with gpu: {}", describe(&adapter.get_info()));
                            return Ok(Backend::Gpu(backend));
                        }
                        Err(error) => log::warn!("{error}"),
                    }
                }
                let renderer = self.device.cpu(self.threads)?;
                log::info!("drawing with cpu: {renderer}");
                Ok(Backend::Cpu(renderer))
            }
        }
    }
}

/// For `default_value_t`.
pub fn size(width: u32, height: u32) -> Size {
    Size::fitting(width.into(), height.into())
}

pub fn number(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let value = text.trim().parse().ok().filter(|value| range.contains(value));
        value
            .ok_or_else(|| format!("it must be a number from {} to {}", range.start(), range.end()))
    }
}

pub fn threads(text: &str) -> Result<NonZeroUsize, &'static str> {
    let count = text.parse().ok().filter(|count: &NonZeroUsize| count.get() <= 1024);
    count.ok_or("it must be a whole number from 1 to 1024")
}

fn point(text: &str) -> Result<DVec2, &'static str> {
    let coordinate = |text: &str| text.trim().parse().ok().filter(|value: &f64| value.is_finite());
    let parsed =
        text.split_once(',').and_then(|(x, y)| Some(DVec2::new(coordinate(x)?, coordinate(y)?)));
    parsed.ok_or("it must be two numbers with a comma between, as in 3.5,12")
}

pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantArray + Display + FromStr<Err = strum::ParseError> + Clone + Send + Sync,
{
    PossibleValuesParser::new(T::VARIANTS.iter().map(T::to_string))
        .try_map(|name| name.parse::<T>())
}
