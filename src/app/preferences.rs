//! The settings that last from run to run, and their file.

use std::ops::RangeInclusive;
use std::path::Path;

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::bindings::{Action, Bindings};
use super::store::Store;
use crate::formats::document::{self, TomlTable, Value};
use crate::formats::{Error, Source};
use crate::render::{Filter, Settings};
use crate::world::Difficulty;

pub const FILE: &str = "settings.toml";
const VERSION: u32 = 1;
const MOUSE_SPEED: RangeInclusive<f64> = 0.1..=10.0;

/// What draws the frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum BackendKind {
    /// A hardware GPU if there is one, and else the CPU.
    Auto,
    Gpu,
    Cpu,
    Reference,
}

impl BackendKind {
    /// Never `Auto`.
    pub fn resolved(self, has_hardware: bool) -> Self {
        match self {
            Self::Auto if has_hardware => Self::Gpu,
            Self::Auto => Self::Cpu,
            chosen => chosen,
        }
    }

    /// Goes round all but `Auto`.
    pub fn next(self) -> Self {
        cycle(self, true).resolved(true)
    }
}

/// Its name is its key in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Setting {
    RenderScale,
    FieldOfView,
    Filter,
    Backend,
    Vsync,
    MouseSpeed,
    InvertMouse,
    Volume,
    HeadBob,
    Difficulty,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Preferences {
    pub render_scale: f64,
    pub fov_deg: Option<f64>,
    pub filter: Filter,
    pub backend: BackendKind,
    pub vsync: bool,
    pub mouse_speed: f64,
    pub invert_mouse: bool,
    pub volume: f64,
    pub head_bob: bool,
    pub difficulty: Difficulty,
    pub keys: Bindings,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            render_scale: 1.0,
            fov_deg: None,
            filter: Filter::default(),
            backend: BackendKind::Auto,
            vsync: true,
            mouse_speed: 1.0,
            invert_mouse: false,
            volume: 0.7,
            head_bob: true,
            difficulty: Difficulty::default(),
            keys: Bindings::default(),
        }
    }
}

impl Preferences {
    pub const RENDER_SCALE: RangeInclusive<f64> = 0.05..=4.0;

    /// Where there is no file yet, leaves one with the defaults for people to edit.
    pub fn load(store: &dyn Store) -> Result<Self, Error> {
        let path = store.path(FILE);
        match store.read(FILE).map_err(|cause| Error::in_file(&path, cause))? {
            Some(bytes) => Self::parse(&path, bytes),
            None => {
                // If this fails, so will the first change, which says why.
                _ = store.write(FILE, Self::default().to_text().as_bytes());
                Ok(Self::default())
            }
        }
    }

    pub fn parse(path: &Path, bytes: Vec<u8>) -> Result<Self, Error> {
        let source = Source::decode(path, bytes)?;
        let entries = document::parse(&source)?;
        let mut keys = vec!["version", "keys"];
        keys.extend(Setting::VARIANTS.iter().map(<&str>::from));
        let root = TomlTable::root(&source, &entries, &keys, ("settings file", VERSION))?;
        let mut own = Self::default();
        for &setting in Setting::VARIANTS {
            root.read(setting.into(), |value| own.read(setting, value))?;
        }
        root.update("keys", &mut own.keys, |value| Bindings::read(value.any_table()?))?;
        Ok(own)
    }

    /// Writes one setting, and keeps the rest of the file as it is, comments included. So a flag
    /// given for one run is not kept, and a file that cannot be read is not lost.
    pub fn persist(&self, setting: Setting, store: &dyn Store) -> Result<(), Error> {
        let path = store.path(FILE);
        let fail = |cause: &dyn std::fmt::Display| Error::in_file(&path, cause);
        let bytes = store.read(FILE).map_err(|cause| fail(&cause))?;
        let bytes = bytes.unwrap_or_else(|| Self::default().to_text().into());
        Self::parse(&path, bytes.clone())?;
        let text = Source::decode(&path, bytes)?.text;
        let mut file: toml_edit::DocumentMut = text.parse().map_err(|cause| fail(&cause))?;
        let (entry, mut value) = (&mut file[<&str>::from(setting)], self.value(setting));
        if let Some(old) = entry.as_value() {
            *value.decor_mut() = old.decor().clone();
        }
        *entry = value.into();
        store.write(FILE, file.to_string().as_bytes()).map_err(|cause| fail(&cause))
    }

    /// Goes to the next value, or to the one before.
    pub fn step(&mut self, setting: Setting, is_up: bool) {
        let notch = |value: f64, notches: &[f64]| match is_up {
            true => notches.iter().copied().find(|&it| it > value).unwrap_or(value),
            false => notches.iter().copied().rfind(|&it| it < value).unwrap_or(value),
        };
        match setting {
            Setting::RenderScale => {
                self.render_scale = notch(self.render_scale, &[0.25, 0.33, 0.5, 0.75, 1., 1.5, 2.]);
            }
            Setting::FieldOfView => {
                let notches = [0., 60., 70., 80., 90., 100., 110., 120.];
                self.fov_deg =
                    Some(notch(self.fov_deg.unwrap_or(0.), &notches)).filter(|&it| it > 0.);
            }
            Setting::Filter => self.filter = cycle(self.filter, is_up),
            Setting::Backend => self.backend = cycle(self.backend, is_up),
            Setting::Vsync => self.vsync ^= true,
            Setting::MouseSpeed => {
                let notches = [0.25, 0.4, 0.6, 0.8, 1., 1.25, 1.5, 2., 3., 4.];
                self.mouse_speed = notch(self.mouse_speed, &notches);
            }
            Setting::InvertMouse => self.invert_mouse ^= true,
            Setting::Volume => {
                let tenths: [f64; 11] = std::array::from_fn(|tenths| tenths as f64 / 10.0);
                self.volume = notch(self.volume, &tenths);
            }
            Setting::HeadBob => self.head_bob ^= true,
            Setting::Difficulty => self.difficulty = cycle(self.difficulty, is_up),
        }
    }

    pub fn value(&self, setting: Setting) -> toml_edit::Value {
        match setting {
            Setting::RenderScale => self.render_scale.into(),
            Setting::FieldOfView => self.fov_deg.map_or("auto".into(), Into::into),
            Setting::Filter => self.filter.to_string().into(),
            Setting::Backend => self.backend.to_string().into(),
            Setting::Vsync => self.vsync.into(),
            Setting::MouseSpeed => self.mouse_speed.into(),
            Setting::InvertMouse => self.invert_mouse.into(),
            Setting::Volume => self.volume.into(),
            Setting::HeadBob => self.head_bob.into(),
            Setting::Difficulty => self.difficulty.to_string().into(),
        }
    }

    fn read(&mut self, setting: Setting, value: Value) -> Result<(), Error> {
        fn variant<T: VariantArray + ToString + Copy>(value: Value) -> Result<T, Error> {
            value.one_of(T::VARIANTS, T::to_string).copied()
        }
        match setting {
            Setting::RenderScale => self.render_scale = value.number(Self::RENDER_SCALE)?,
            Setting::FieldOfView if value.raw().as_str() == Some("auto") => self.fov_deg = None,
            Setting::FieldOfView => self.fov_deg = Some(value.number(Settings::FOV_DEG)?),
            Setting::Filter => self.filter = variant(value)?,
            Setting::Backend => self.backend = variant(value)?,
            Setting::Vsync => self.vsync = value.boolean()?,
            Setting::MouseSpeed => self.mouse_speed = value.number(MOUSE_SPEED)?,
            Setting::InvertMouse => self.invert_mouse = value.boolean()?,
            Setting::Volume => self.volume = value.number(0.0..=1.0)?,
            Setting::HeadBob => self.head_bob = value.boolean()?,
            Setting::Difficulty => self.difficulty = variant(value)?,
        }
        Ok(())
    }

    fn to_text(&self) -> String {
        let mut text = format!("version = {VERSION}\n");
        for &setting in Setting::VARIANTS {
            text += &format!("{} = {}\n", <&str>::from(setting), self.value(setting));
        }
        text += "\n# These are the defaults. To change one, remove its #.\n[keys]\n";
        for &action in Action::VARIANTS {
            text +=
                &format!("# {action} = {}\n", toml_edit::Array::from_iter(self.keys.keys(action)));
        }
        text
    }
}

/// The variant after or before another, going round.
pub fn cycle<T: VariantArray + Copy + PartialEq>(current: T, is_after: bool) -> T {
    let count = T::VARIANTS.len();
    let index = T::VARIANTS.iter().position(|&variant| variant == current).unwrap_or(0);
    T::VARIANTS[(index + if is_after { 1 } else { count - 1 }) % count]
}
