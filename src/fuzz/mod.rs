//! Each reader as a function of any bytes, for the fuzzer in `fuzz/` and for seeded tests. What
//! is read is also played and drawn. A fault of any kind is a panic.

mod seeds;
#[cfg(test)]
mod tests;

use std::rc::Rc;
use std::sync::LazyLock;

pub use seeds::seeds;

use crate::app::preferences::{Preferences, Setting};
use crate::app::store::NullStore;
use crate::app::{App, Campaign};
use crate::formats::testing::{CUB_SCENE, TILES, cub_project, wolf_game};
use crate::formats::{Error, Memory};
use crate::game::demo::Demo;
use crate::game::format::container::{self, FileKind, FormatVersion, Payload};
use crate::game::save::Save;
use crate::game::start::StartParameters;
use crate::render::{Frame, Settings, Size, reference};

/// `wolf3d` takes its first byte for the choice of a file.
pub const READERS: [&str; 9] =
    ["text", "level", "cub3d", "xpm", "tiled", "wolf3d", "save", "demo", "settings"];
const WOLF_FILES: [&str; 4] = ["game/GameMaps.wl1", "game/MAPHEAD.WL1", "game/vswap.wl1", "a.pal"];

/// Hands bytes to one of [`READERS`], and says whether it took them.
pub fn read(reader: &str, bytes: &[u8]) -> bool {
    let result = attempt(reader, bytes);
    let message = result.as_ref().err().map(Error::to_string).unwrap_or_default();
    assert!(!message.contains(|it: char| it.is_control() && it != '\n'), "{message:?}");
    result.is_ok()
}

/// Puts a payload in a valid container, since a fuzzer would never get past its checksum.
fn pack(kind: FileKind, data: &[u8]) -> Vec<u8> {
    container::pack(kind, &Payload { version: FormatVersion::LATEST, data: data.to_vec() })
}

fn attempt(reader: &str, bytes: &[u8]) -> Result<(), Error> {
    static WOLF: LazyLock<Memory> = LazyLock::new(wolf_game);
    let project =
        cub_project().with("a.pgm", TILES).with("a.cub", CUB_SCENE).with("a.toml", seeds::LEVEL);
    let begin =
        |files: Memory, path: &str| Campaign::begin(Rc::new(files), StartParameters::new(path));
    let mut preferences = Preferences::default();
    let campaign = match reader {
        "text" => begin(project.with("a.txt", bytes), "a.txt")?,
        "level" => begin(project.with("a.toml", bytes), "a.toml")?,
        "cub3d" => begin(project.with("a.cub", bytes), "a.cub")?,
        "xpm" => begin(project.with("art/1.xpm", bytes), "a.cub")?,
        "tiled" => begin(project.with("a.tmx", bytes), "a.tmx")?,
        "wolf3d" => {
            let (choice, bytes) = bytes.split_first().unwrap_or((&0, &[]));
            begin(WOLF.clone().with(WOLF_FILES[usize::from(choice % 4)], bytes), "game")?
        }
        "save" => {
            let path = "a.save".as_ref();
            let save = Save::from_bytes(path, bytes)
                .or_else(|_| Save::from_bytes(path, &pack(FileKind::Save, bytes)))?;
            let mut campaign = begin(project, "a.toml")?;
            campaign.load(&save, path).map(|()| campaign)?
        }
        "demo" => {
            let (files, path) =
                (project.with("a.demo", pack(FileKind::Demo, bytes)), "a.demo".as_ref());
            Campaign::replay(Rc::new(files.clone()), Demo::read(&files, path)?, path)?
        }
        "settings" => {
            preferences = Preferences::parse("settings.toml".as_ref(), bytes.into())?;
            preferences.step(Setting::Volume, true);
            begin(project.with("a.txt", "E."), "a.txt")?
        }
        _ => panic!("the readers are {READERS:?}"),
    };
    let settings = Settings::new(Size::fitting(8.0, 6.0));
    let mut app = App::new(campaign, Box::new(NullStore), preferences, settings, true);
    for key in ["KeyW", "KeyE", "KeyL", "KeyK", "F1", "Tab"] {
        app.key(key, true);
        (0..2).for_each(|_| _ = app.tick());
    }
    app.panels(40);
    reference::render(&app.plan(), &mut Frame::default());
    Ok(())
}
