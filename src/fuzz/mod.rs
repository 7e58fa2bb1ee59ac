//! Fuzz targets: each file reader as a function of arbitrary bytes, for the fuzzer in `fuzz/` and
//! for seeded tests. Whatever a reader accepts is also checked, played and drawn. Any fault shows as a
//! panic.

mod ogg_pages;
mod seeds;
#[cfg(test)]
mod tests;

use std::rc::Rc;
use std::sync::LazyLock;

use ogg_pages::with_page_checksums;
pub use seeds::seeds;

use crate::app::preferences::{Preferences, Setting};
use crate::app::store::NullStore;
use crate::app::{App, Campaign};
use crate::check::check;
use crate::formats::audio::{self, AudioError};
use crate::formats::testing::{CUB_SCENE, cub_project, wolf_game};
use crate::formats::{Error, Memory, Options};
use crate::game::demo::Demo;
use crate::game::format::container::{self, FileKind, FormatVersion, Payload};
use crate::game::save::Save;
use crate::game::start::StartParameters;
use crate::render::{Frame, Settings, Size, reference};

/// The names of the targets.
pub const READERS: [&str; 14] = [
    "text", "picture", "level", "cub3d", "xpm", "tiled", "wolf3d", "save", "demo", "settings",
    "zip", "audio", "game", "triggers",
];
/// The first byte of a `wolf3d` input chooses which of these files the rest replaces.
const WOLF_FILES: [&str; 4] = ["game/GameMaps.wl1", "game/MAPHEAD.WL1", "game/vswap.wl1", "a.pal"];

const PICTURE_LEVEL: &str = "version = 1\ngrid = 'E.'\nfloor = 'a.tga'";

/// Hands bytes to one of [`READERS`], and returns whether it accepted them.
pub fn read(reader: &str, bytes: &[u8]) -> bool {
    let result = attempt(reader, bytes);
    let message = result.as_ref().err().map(Error::to_string).unwrap_or_default();
    // A file must not be able to send escape codes to the terminal through an error.
    assert!(!message.contains(|letter: char| letter.is_control() && letter != '\n'), "{message:?}");
    result.is_ok()
}

/// Puts a payload in a valid container, since a fuzzer would never get past its checksum.
fn pack(kind: FileKind, data: &[u8]) -> Vec<u8> {
    container::pack(kind, &Payload { version: FormatVersion::LATEST, data: data.to_vec() })
}

/// Decodes a file both as a sound and as music.
fn listen(bytes: &[u8]) -> Result<(), AudioError> {
    let bytes = with_page_checksums(bytes.into());
    let sound = audio::decode_sound(&bytes)?;
    assert!(sound.samples.iter().all(|sample| sample.abs() <= 1.0));
    audio::check_music(&audio::read_music(bytes)?)
}

fn attempt(reader: &str, bytes: &[u8]) -> Result<(), Error> {
    static WOLF: LazyLock<Memory> = LazyLock::new(wolf_game);
    let project =
        seeds::with_game(cub_project()).with("a.cub", CUB_SCENE).with("a.toml", seeds::LEVEL);
    let begin = |files: Memory, path: &str| {
        if matches!(reader, "level" | "tiled" | "game" | "triggers") {
            check(&files, path.as_ref(), &Options::default())?;
        }
        Campaign::begin(Rc::new(files), StartParameters::new(path))
    };
    let mut preferences = Preferences::default();
    let campaign = match reader {
        "text" => begin(project.with("a.txt", bytes), "a.txt")?,
        // Any other format is told by its signature, whatever the name.
        "picture" => begin(project.with("a.tga", bytes).with("a.toml", PICTURE_LEVEL), "a.toml")?,
        "level" => begin(project.with("a.toml", bytes), "a.toml")?,
        "game" => begin(project.with("g/game.toml", bytes), "g")?,
        "triggers" => begin(project.with("g/a.toml", bytes), "g")?,
        "cub3d" => begin(project.with("a.cub", bytes), "a.cub")?,
        "xpm" => begin(project.with("art/1.xpm", bytes), "a.cub")?,
        "tiled" => begin(project.with("a.tmx", bytes), "a.tmx")?,
        "wolf3d" => {
            let (choice, bytes) = bytes.split_first().unwrap_or((&0, &[]));
            begin(
                WOLF.clone().with(WOLF_FILES[usize::from(*choice) % WOLF_FILES.len()], bytes),
                "game",
            )?
        }
        "save" => {
            let path = "a.save".as_ref();
            let save = Save::from_bytes(path, bytes)
                .or_else(|_| Save::from_bytes(path, &pack(FileKind::Save, bytes)))?;
            let mut campaign = begin(project, "a.toml")?;
            campaign.load(&save, path)?;
            campaign
        }
        "demo" => {
            let files = project.with("a.demo", pack(FileKind::Demo, bytes));
            let path = "a.demo".as_ref();
            Campaign::replay(Rc::new(files.clone()), Demo::read(&files, path)?, path)?
        }
        "settings" => {
            preferences = Preferences::parse("settings.toml".as_ref(), bytes.into())?;
            preferences.step(Setting::Volume, true);
            begin(project.with("a.txt", "E."), "a.txt")?
        }
        "zip" => begin(project.with("a.zip", bytes), "a.zip")?,
        "audio" => return listen(bytes).map_err(|cause| Error::in_file("a.ogg".as_ref(), cause)),
        _ => panic!("the readers are {READERS:?}"),
    };
    let settings = Settings::new(Size::fitting(8.0, 6.0));
    let mut app = App::new(campaign, Box::new(NullStore), preferences, settings, true);
    // The player walks, uses, fires and turns, and then opens the map and the list of keys.
    for key in ["KeyW", "KeyE", "KeyL", "KeyK", "Tab", "F1"] {
        app.key(key, true);
        app.tick();
        app.tick();
    }
    app.shown_panels();
    reference::render(&app.plan(), &mut Frame::default());
    Ok(())
}
