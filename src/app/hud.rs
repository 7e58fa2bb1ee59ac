//! What is written over the picture.

use std::time::Duration;

use glam::{IVec2, UVec2};

use super::controls;
use super::font::Font;
use crate::render::{Picture, Size};
use crate::world::{Atlas, LevelError, Rgb};

/// Text grows by whole steps, each time that the frame has room for this many more font pixels.
const LAYOUT_SIZE: UVec2 = UVec2::new(400, 270);
const MESSAGE_TIME: Duration = Duration::from_secs(2);
const TEXT: Rgb = [240, 226, 190];
const ERROR: Rgb = [255, 140, 120];
const ERROR_LINES: usize = 8;

#[derive(Debug)]
pub struct Hud {
    font: Font,
    pub shows_keys: bool,
    pub shows_times: bool,
    /// The front end's measurements, a line each.
    pub times: Vec<String>,
    /// Shown for as long as they are here.
    pub errors: Vec<String>,
    message: String,
    message_time_left: Duration,
}

impl Hud {
    pub fn new(atlas: &mut Atlas) -> Result<Self, LevelError> {
        Ok(Self {
            font: Font::install(atlas)?,
            shows_keys: false,
            shows_times: false,
            times: Vec::new(),
            errors: Vec::new(),
            message: String::new(),
            message_time_left: Duration::ZERO,
        })
    }

    pub fn take_textures_of(&mut self, other: Self) {
        self.font = other.font;
    }

    /// Shows a message for a moment.
    pub fn say(&mut self, message: String) {
        (self.message, self.message_time_left) = (message, MESSAGE_TIME);
    }

    pub fn advance(&mut self, elapsed: Duration) {
        self.message_time_left = self.message_time_left.saturating_sub(elapsed);
    }

    pub fn pictures(&self, size: Size) -> Vec<Picture> {
        let scale = (size.0 / LAYOUT_SIZE).min_element().max(1);
        let (frame, margin) = (size.0.as_ivec2(), 4 * scale as i32);
        let columns = self.font.columns_in((size.width() / scale).saturating_sub(8));
        let mut pictures = Vec::new();
        // An anchor counts halves of the frame: (0, 0) is its top left and (2, 2) its bottom right.
        let mut show = |lines: &[String], colour, anchor: [i32; 2]| {
            if !lines.is_empty() {
                let place =
                    |panel: IVec2| margin + (frame - 2 * margin - panel) * IVec2::from(anchor) / 2;
                pictures.extend(self.font.panel(lines, colour, scale, place));
            }
        };
        if self.shows_times {
            show(&self.times, TEXT, [0, 0]);
        }
        if self.shows_keys {
            show(&controls::help(), TEXT, [1, 1]);
        }
        if !self.message_time_left.is_zero() {
            show(&wrap(&self.message, columns).collect::<Vec<_>>(), TEXT, [1, 0]);
        }
        let errors = self.errors.iter().flat_map(|error| wrap(error, columns).take(ERROR_LINES));
        show(&errors.collect::<Vec<_>>(), ERROR, [0, 2]);
        pictures
    }
}

fn wrap(text: &str, columns: usize) -> impl Iterator<Item = String> {
    text.lines().flat_map(move |line| {
        let letters: Vec<char> = line.chars().collect();
        letters.chunks(columns).map(String::from_iter).collect::<Vec<_>>()
    })
}
