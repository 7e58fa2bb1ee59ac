mod controls;
mod flow;
mod games;
mod governor;
mod menus;
mod newcomer;
mod saves;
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
use crate::render::{Picture, Size};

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

/// Returns all the text that is shown, with single spaces between its words.
fn shown(app: &App) -> String {
    let lines =
        app.panels(panel::Room { columns: 200, lines: 60 }).into_iter().flat_map(|it| it.lines);
    let all = String::from_iter(lines.map(|line| line.text + "\n"));
    Vec::from_iter(all.split_whitespace()).join(" ")
}

#[track_caller]
fn assert_shows(app: &App, text: &str) {
    assert!(shown(app).contains(text), "{}", shown(app));
}

/// Moves the cursor down to the row of a menu that starts with `label`, and chooses that.
#[track_caller]
fn choose(app: &mut App, label: &str) {
    let is_found = (0..60).any(|_| {
        let is_selected = shown(app).contains(&format!("> {label}"));
        tap(app, if is_selected { "Enter" } else { "Down" });
        is_selected
    });
    assert!(is_found, "{}", shown(app));
}

/// Level one leads to level two, and by its secret exit to level three, where a ghost waits.
fn campaign() -> Shelf {
    use crate::game::tests::level_text;
    let shelf = Shelf::default();
    let links = "next = 'two.toml'\nsecret = 'three.toml'\n";
    shelf.put("one.toml", links.to_owned() + &level_text("xEck$.X"));
    shelf.put("two.toml", level_text("E...X")).put("three.toml", level_text("E.B"));
    shelf
}

/// Walks to the exit ahead, uses it, and waits for the tally.
fn finish(app: &mut App) {
    hold(app, "KeyW", 20);
    tap(app, "KeyE");
    wait(app, 10);
}
