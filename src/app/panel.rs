//! Text over the picture, as data: a window draws it in pixels and a terminal in characters.

use glam::IVec2;

use crate::world::Rgb;

pub const BACKDROP: Rgb = [10, 12, 22];
pub const TEXT: Rgb = [240, 226, 190];
pub const FAINT: Rgb = [150, 146, 140];
pub const GOLD: Rgb = [255, 200, 80];
pub const RED: Rgb = [255, 120, 100];

#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    pub lines: Vec<Line>,
    /// In halves of the frame: (0, 0) is its top left and (2, 2) its bottom right.
    pub anchor: IVec2,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub text: String,
    pub colour: Rgb,
    pub style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Plain,
    Centred,
    /// Centred, and large where that can be.
    Title,
    /// Dark on a bar of its colour.
    Selected,
    /// A bar in place of text, full to this fraction.
    Gauge(f64),
}

impl Line {
    pub fn new(text: impl Into<String>, colour: Rgb, style: Style) -> Self {
        Self { text: text.into(), colour, style }
    }

    pub fn plain(text: impl Into<String>) -> Self {
        Self::new(text, TEXT, Style::Plain)
    }

    pub fn title(text: impl Into<String>) -> Self {
        Self::new(text, GOLD, Style::Title)
    }

    pub fn hint(text: impl Into<String>) -> Self {
        Self::new(text, FAINT, Style::Centred)
    }
}

impl Panel {
    pub fn new(anchor: [i32; 2], lines: impl IntoIterator<Item = Line>) -> Self {
        Self { lines: lines.into_iter().collect(), anchor: anchor.into() }
    }

    /// Its top left corner, in whichever units the sizes have.
    pub fn corner(&self, size: IVec2, frame: IVec2, margin: i32) -> IVec2 {
        (margin + (frame - 2 * margin - size) * self.anchor / 2).max(IVec2::ZERO)
    }
}

/// Text in lines of at most so many characters, broken at a space where there is one.
pub fn wrapped(text: &str, colour: Rgb, columns: usize) -> impl Iterator<Item = Line> {
    text.lines().flat_map(move |mut rest| {
        std::iter::from_fn(move || {
            let end = match rest.char_indices().nth(columns.max(1)) {
                Some((end, _)) => rest[..end].rfind(' ').map_or(end, |space| space + 1),
                None => rest.len(),
            };
            let piece;
            (piece, rest) = rest.split_at(end);
            (!piece.is_empty()).then(|| Line::new(piece, colour, Style::Plain))
        })
    })
}
