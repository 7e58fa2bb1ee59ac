//! What the page's scripts in `web/page` do for us.

use std::io;
use std::path::PathBuf;

use wasm_bindgen::prelude::*;

use crate::app::store::Store;

#[wasm_bindgen(raw_module = "./notices.js")]
extern "C" {
    fn notify(text: &str);
    #[wasm_bindgen(js_name = messageOf)]
    fn message_of(error: &js_sys::Error) -> String;
    #[wasm_bindgen(js_name = reportPanic)]
    pub fn report_panic(details: &str);
}

#[wasm_bindgen(raw_module = "./report.js")]
extern "C" {
    /// Fails once the benchmark has been closed.
    #[wasm_bindgen(js_name = showProgress, catch)]
    pub async fn show_progress(text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(js_name = addResult)]
    pub fn add_result(cells: Vec<String>);
}

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = showPixels)]
    pub fn show_pixels(rgba: &[u8], width: u32, height: u32);
    #[wasm_bindgen(js_name = showHud)]
    pub fn show_hud(rgba: &[u8], width: u32, height: u32, across: f64, down: f64);
    #[wasm_bindgen(js_name = hideHud)]
    pub fn hide_hud();
    #[wasm_bindgen(js_name = playSound)]
    pub fn play_sound(samples: &[f32], rate_hz: u32, left: f32, right: f32);
    #[wasm_bindgen(js_name = nowMs)]
    pub fn now_ms() -> f64;
    #[wasm_bindgen(js_name = readStored, catch)]
    fn read_stored(name: &str) -> Result<Option<Vec<u8>>, js_sys::Error>;
    #[wasm_bindgen(js_name = writeStored, catch)]
    fn write_stored(name: &str, bytes: &[u8]) -> Result<(), js_sys::Error>;
}

/// The browser's storage for this site.
pub struct Storage;

impl Store for Storage {
    fn path(&self, name: &str) -> PathBuf {
        name.into()
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        read_stored(name).map_err(refusal)
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        write_stored(name, bytes).map_err(refusal)
    }

    fn now_ms(&self) -> u64 {
        js_sys::Date::now() as u64
    }
}

fn refusal(error: js_sys::Error) -> io::Error {
    io::Error::other(message_of(&error))
}

/// Puts warnings on the page. The game shows its errors itself, over the picture.
pub struct Notices;

impl log::Log for Notices {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() == log::Level::Warn && metadata.target().starts_with("gridcast")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            notify(&record.args().to_string());
        }
    }

    fn flush(&self) {}
}
