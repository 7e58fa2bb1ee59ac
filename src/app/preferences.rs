//! The settings that last from run to run, and the TOML file that holds them.

use std::ops::RangeInclusive;
use std::path::Path;

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::bindings::{Action, Bindings};
use super::store::Store;
use crate::formats::document::{self, TomlTable, Value};
use crate::formats::{Error, Source};
use crate::render::{Filter, Lighting, Settings};
use crate::world::Difficulty;

pub const FILE: &str = "settings.toml";
/// The version of the settings file's format. Version 2 adds `lighting`, `aim_help`, the render
/// scale `auto`, and more actions among the keys.
const VERSION: u32 = 2;
const MOUSE_SPEED: RangeInclusive<f64> = 0.1..=10.0;

// The values that the menu steps through. The file may hold any value in a setting's range.
const RENDER_SCALE_STEPS: [f64; 8] = [AUTO_SCALE, 0.25, 0.33, 0.5, 0.75, 1.0, 1.5, 2.0];
const FOV_STEPS_DEG: [f64; 8] = [AUTO_FOV, 60.0, 70.0, 80.0, 90.0, 100.0, 110.0, 120.0];
const MOUSE_SPEED_STEPS: [f64; 10] = [0.25, 0.4, 0.6, 0.8, 1.0, 1.25, 1.5, 2.0, 3.0, 4.0];
const VOLUME_STEPS: [f64; 11] = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0];
/// Among the steps, this stands for the automatic field of view, which comes before any angle.
const AUTO_FOV: f64 = 0.0;
/// Likewise, this stands for the automatic render scale.
const AUTO_SCALE: f64 = 0.0;

/// The size of the scene's frames, against the window's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RenderScale {
    /// As large as holds the display's rate, up to the window's size.
    Auto,
    Fixed(f64),
}

impl RenderScale {
    const RANGE: RangeInclusive<f64> = 0.05..=4.0;

    /// Says which values are allowed, for an error.
    pub fn expectation() -> String {
        format!("a number from {} to {}, or \"auto\"", Self::RANGE.start(), Self::RANGE.end())
    }

    /// Returns `None` for a number outside the range.
    pub fn fixed(scale: f64) -> Option<Self> {
        Self::RANGE.contains(&scale).then_some(Self::Fixed(scale))
    }

    fn number(self) -> Option<f64> {
        match self {
            Self::Auto => None,
            Self::Fixed(scale) => Some(scale),
        }
    }

    fn read(value: Value) -> Result<Self, Error> {
        if value.raw().as_str() == Some("auto") {
            return Ok(Self::Auto);
        }
        value.as_number().and_then(Self::fixed).ok_or_else(|| value.expected(Self::expectation()))
    }
}

/// The backend that is asked to draw the frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum BackendKind {
    /// A hardware GPU if there is one, and otherwise the CPU.
    Auto,
    Gpu,
    Cpu,
    Reference,
}

impl BackendKind {
    /// Returns the backend to use, which is never `Auto`.
    pub fn resolved(self, has_hardware: bool) -> Self {
        match self {
            Self::Auto if has_hardware => Self::Gpu,
            Self::Auto => Self::Cpu,
            chosen => chosen,
        }
    }

    /// Returns the next backend, wrapping around and skipping `Auto`.
    pub fn next(self) -> Self {
        cycle(self, true).resolved(true)
    }
}

/// One of the [`Preferences`]. The file calls it by its name in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Setting {
    RenderScale,
    FieldOfView,
    Filter,
    Lighting,
    Backend,
    Vsync,
    MouseSpeed,
    InvertMouse,
    Volume,
    HeadBob,
    AimHelp,
    Difficulty,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Preferences {
    pub render_scale: RenderScale,
    pub fov_deg: Option<f64>,
    pub filter: Filter,
    pub lighting: Lighting,
    pub backend: BackendKind,
    pub vsync: bool,
    pub mouse_speed: f64,
    pub invert_mouse: bool,
    pub volume: f64,
    pub head_bob: bool,
    /// Whether shots find enemies above and below the line of fire.
    pub aim_help: bool,
    pub difficulty: Difficulty,
    pub keys: Bindings,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            render_scale: RenderScale::Fixed(1.0),
            fov_deg: None,
            filter: Filter::default(),
            lighting: Lighting::default(),
            backend: BackendKind::Auto,
            vsync: true,
            mouse_speed: 1.0,
            invert_mouse: false,
            volume: 0.7,
            head_bob: true,
            aim_help: true,
            difficulty: Difficulty::default(),
            keys: Bindings::default(),
        }
    }
}

impl Preferences {
    /// Reads the file. If there is none yet, writes one with the defaults for people to edit.
    pub fn load(store: &dyn Store) -> Result<Self, Error> {
        let path = store.path(FILE);
        match store.read(FILE).map_err(|cause| Error::in_file(&path, cause))? {
            Some(bytes) => Self::parse(&path, bytes),
            None => {
                // A failure is ignored here. The first change of a setting will report it.
                _ = store.write(FILE, Self::default().to_text().as_bytes());
                Ok(Self::default())
            }
        }
    }

    pub fn parse(path: &Path, bytes: Vec<u8>) -> Result<Self, Error> {
        let source = Source::decode(path, bytes)?;
        let entries = document::parse(&source)?;
        // A file with no settings needs no version. Emptying it is a usual way to reset them.
        if entries.is_empty() {
            return Ok(Self::default());
        }
        let mut keys = vec!["version", "keys"];
        keys.extend(Setting::VARIANTS.iter().map(<&str>::from));
        let root = TomlTable::root(&source, &entries, &keys, ("settings file", VERSION))?;
        let mut preferences = Self::default();
        for &setting in Setting::VARIANTS {
            root.read(setting.into(), |value| preferences.read(setting, value))?;
        }
        root.update("keys", &mut preferences.keys, |value| Bindings::read(value.any_table()?))?;
        Ok(preferences)
    }

    /// Writes one setting.
    pub fn persist(&self, setting: Setting, store: &dyn Store) -> Result<(), Error> {
        Self::edit_file(store, |file| {
            set_value(&mut file[<&str>::from(setting)], self.value(setting));
            if !self.fits_version_1(setting) {
                set_value(&mut file["version"], i64::from(VERSION).into());
            }
        })
    }

    /// Writes the keys of some actions.
    pub fn persist_keys(&self, actions: &[Action], store: &dyn Store) -> Result<(), Error> {
        Self::edit_file(store, |file| {
            let table = file.entry("keys").or_insert_with(toml_edit::table);
            for &action in actions {
                let keys = toml_edit::Array::from_iter(self.keys.keys(action));
                set_value(&mut table[&action.to_string()], keys.into());
            }
            set_value(&mut file["version"], i64::from(VERSION).into());
        })
    }

    /// Takes all keys out of the file, so that the defaults hold.
    pub fn forget_keys(store: &dyn Store) -> Result<(), Error> {
        Self::edit_file(store, |file| {
            if let Some(keys) = file.get_mut("keys").and_then(toml_edit::Item::as_table_like_mut) {
                keys.clear();
            }
        })
    }

    /// Makes one change to the file, and keeps the rest as it is, comments included. So a flag given
    /// for one run is not kept, and a file that cannot be read is not lost.
    fn edit_file(
        store: &dyn Store,
        change: impl FnOnce(&mut toml_edit::DocumentMut),
    ) -> Result<(), Error> {
        let path = store.path(FILE);
        let fail = |cause: &dyn std::fmt::Display| Error::in_file(&path, cause);
        let bytes = store.read(FILE).map_err(|cause| fail(&cause))?;
        let bytes = bytes.unwrap_or_else(|| Self::default().to_text().into());
        // A file with a mistake in it is left as it is.
        Self::parse(&path, bytes.clone())?;
        let mut file: toml_edit::DocumentMut =
            Source::decode(&path, bytes)?.text.parse().map_err(|cause| fail(&cause))?;
        file.entry("version").or_insert(i64::from(VERSION).into());
        change(&mut file);
        store.write(FILE, file.to_string().as_bytes()).map_err(|cause| fail(&cause))
    }

    /// Whether a file of version 1 can hold a setting's present value.
    fn fits_version_1(&self, setting: Setting) -> bool {
        match setting {
            Setting::Lighting | Setting::AimHelp => false,
            Setting::RenderScale => self.render_scale != RenderScale::Auto,
            _ => true,
        }
    }

    /// Changes a setting to its next value, or to the one before.
    pub fn step(&mut self, setting: Setting, is_up: bool) {
        match setting {
            Setting::RenderScale => {
                let scale = self.render_scale.number().unwrap_or(AUTO_SCALE);
                let scale = next_step(scale, &RENDER_SCALE_STEPS, is_up);
                self.render_scale = RenderScale::fixed(scale).unwrap_or(RenderScale::Auto);
            }
            Setting::FieldOfView => {
                let fov_deg = next_step(self.fov_deg.unwrap_or(AUTO_FOV), &FOV_STEPS_DEG, is_up);
                self.fov_deg = (fov_deg > AUTO_FOV).then_some(fov_deg);
            }
            Setting::Filter => self.filter = cycle(self.filter, is_up),
            Setting::Lighting => self.lighting = cycle(self.lighting, is_up),
            Setting::Backend => self.backend = cycle(self.backend, is_up),
            Setting::Vsync => self.vsync = !self.vsync,
            Setting::MouseSpeed => {
                self.mouse_speed = next_step(self.mouse_speed, &MOUSE_SPEED_STEPS, is_up)
            }
            Setting::InvertMouse => self.invert_mouse = !self.invert_mouse,
            Setting::Volume => self.volume = next_step(self.volume, &VOLUME_STEPS, is_up),
            Setting::HeadBob => self.head_bob = !self.head_bob,
            Setting::AimHelp => self.aim_help = !self.aim_help,
            Setting::Difficulty => self.difficulty = cycle(self.difficulty, is_up),
        }
    }

    /// Returns a setting's value as the file holds it.
    pub fn value(&self, setting: Setting) -> toml_edit::Value {
        match setting {
            Setting::RenderScale => self.render_scale.number().map_or("auto".into(), Into::into),
            Setting::FieldOfView => self.fov_deg.map_or("auto".into(), Into::into),
            Setting::Filter => self.filter.to_string().into(),
            Setting::Lighting => self.lighting.to_string().into(),
            Setting::Backend => self.backend.to_string().into(),
            Setting::Vsync => self.vsync.into(),
            Setting::MouseSpeed => self.mouse_speed.into(),
            Setting::InvertMouse => self.invert_mouse.into(),
            Setting::Volume => self.volume.into(),
            Setting::HeadBob => self.head_bob.into(),
            Setting::AimHelp => self.aim_help.into(),
            Setting::Difficulty => self.difficulty.to_string().into(),
        }
    }

    fn read(&mut self, setting: Setting, value: Value) -> Result<(), Error> {
        fn variant<T: VariantArray + ToString + Copy>(value: Value) -> Result<T, Error> {
            value.one_of(T::VARIANTS, T::to_string).copied()
        }
        match setting {
            Setting::RenderScale => self.render_scale = RenderScale::read(value)?,
            Setting::FieldOfView if value.raw().as_str() == Some("auto") => self.fov_deg = None,
            Setting::FieldOfView => self.fov_deg = Some(value.number(Settings::FOV_DEG)?),
            Setting::Filter => self.filter = variant(value)?,
            Setting::Lighting => self.lighting = variant(value)?,
            Setting::Backend => self.backend = variant(value)?,
            Setting::Vsync => self.vsync = value.boolean()?,
            Setting::MouseSpeed => self.mouse_speed = value.number(MOUSE_SPEED)?,
            Setting::InvertMouse => self.invert_mouse = value.boolean()?,
            Setting::Volume => self.volume = value.number(0.0..=1.0)?,
            Setting::HeadBob => self.head_bob = value.boolean()?,
            Setting::AimHelp => self.aim_help = value.boolean()?,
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

/// Replaces a value, and keeps the spaces and the comment around it, which are its decor.
fn set_value(entry: &mut toml_edit::Item, mut value: toml_edit::Value) {
    if let Some(old) = entry.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *entry = value.into();
}

/// Returns the nearest of the ascending `steps` above or below a value, or the value if there is
/// none.
fn next_step(value: f64, steps: &[f64], is_up: bool) -> f64 {
    let mut steps = steps.iter().copied();
    let next =
        if is_up { steps.find(|&step| step > value) } else { steps.rfind(|&step| step < value) };
    next.unwrap_or(value)
}

/// Returns the variant after or before another, wrapping around.
pub fn cycle<T: VariantArray + Copy + PartialEq>(current: T, is_after: bool) -> T {
    let count = T::VARIANTS.len();
    let index = T::VARIANTS.iter().position(|&variant| variant == current).unwrap_or(0);
    T::VARIANTS[(index + if is_after { 1 } else { count - 1 }) % count]
}
