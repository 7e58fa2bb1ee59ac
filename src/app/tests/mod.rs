mod controls;
mod flow;
mod games;
mod governor;
mod scaling;
mod settings;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::*;
use crate::formats::Files;
use crate::game::start::StartParameters;
use crate::render::Size;

/// Levels, settings and saves, which a test can see and change while the app holds them.
#[derive(Clone, Default)]
struct Shelf(Rc<RefCell<BTreeMap<String, Vec<u8>>>>);

impl Shelf {
    fn put(&self, name: &str, bytes: impl Into<Vec<u8>>) -> &Self {
        self.0.borrow_mut().insert(name.into(), bytes.into());
        self
    }

    fn get(&self, name: &str) -> Option<Vec<u8>> {
        self.0.borrow().get(name).cloned()
    }

    fn play(&self, level: &str) -> App {
        let campaign = Campaign::begin(Rc::new(self.clone()), StartParameters::new(level)).unwrap();
        let preferences = Preferences::load(self).unwrap_or_default();
        let settings = Settings::new(Size::new(640, 360).unwrap());
        App::new(campaign, Box::new(self.clone()), preferences, settings, false)
    }
}

impl Files for Shelf {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.get(path.to_str().unwrap()).ok_or(io::ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let paths = Vec::from_iter(self.0.borrow().keys().map(PathBuf::from));
        if folder == "" { Ok(paths) } else { Err(io::ErrorKind::NotADirectory.into()) }
    }
}

impl Store for Shelf {
    fn path(&self, name: &str) -> PathBuf {
        name.into()
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(self.get(name))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.put(name, bytes);
        Ok(())
    }
}

/// Presses and releases each of the keys between spaces.
fn tap(app: &mut App, keys: &str) {
    for key in keys.split(' ') {
        app.key(key, true);
        app.key(key, false);
    }
}

fn hold(app: &mut App, key: &str, tenths_of_a_second: u32) {
    app.key(key, true);
    wait(app, tenths_of_a_second);
    app.key(key, false);
}

fn wait(app: &mut App, tenths_of_a_second: u32) {
    for _ in 0..tenths_of_a_second {
        app.advance(Duration::from_millis(100));
    }
}

#[track_caller]
fn assert_shows(app: &App, text: &str) {
    let lines = app.panels(200).into_iter().flat_map(|panel| panel.lines);
    let all = String::from_iter(lines.map(|line| line.text + "\n"));
    assert!(all.split_whitespace().collect::<Vec<_>>().join(" ").contains(text), "{all}");
}
