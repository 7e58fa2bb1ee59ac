//! The words that lie over the picture, as plain lines for a screen reader.

use crate::app::panel::{BOTTOM_LEFT, BOTTOM_RIGHT, Panel, TOP_LEFT};

/// Returns the lines that are worth announcing when they appear.
pub fn news(panels: &[Panel]) -> String {
    words(panels.iter().filter(|panel| !is_gauge(panel)))
}

/// Returns the lines of the status bar and of the frame times.
pub fn gauges(panels: &[Panel]) -> String {
    words(panels.iter().filter(|panel| is_gauge(panel)))
}

fn is_gauge(panel: &Panel) -> bool {
    [BOTTOM_LEFT, BOTTOM_RIGHT, TOP_LEFT].contains(&panel.anchor)
}

/// The spaces that only line the columns up are left out, and so are lines with no words.
fn words<'a>(panels: impl Iterator<Item = &'a Panel>) -> String {
    let lines = panels.flat_map(|panel| &panel.lines);
    let lines = lines.map(|line| Vec::from_iter(line.text.split_whitespace()).join(" "));
    Vec::from_iter(lines.filter(|line| !line.is_empty())).join("\n")
}
