//! Panels of text for the HUD and the menu, as plain data. A window draws them with a bitmap font,
//! and a terminal writes them as characters.

use glam::IVec2;

use crate::world::{Rgb, TextureId};

pub const BACKDROP: Rgb = [10, 12, 22];
pub const TEXT: Rgb = [240, 226, 190];
pub const FAINT: Rgb = [150, 146, 140];
pub const GOLD: Rgb = [255, 200, 80];
pub const RED: Rgb = [255, 120, 100];

// The anchors that panels use.
pub const TOP_LEFT: IVec2 = IVec2::new(0, 0);
pub const TOP_CENTRE: IVec2 = IVec2::new(2, 0);
pub const ABOVE_CENTRE: IVec2 = IVec2::new(2, 1);
pub const UPPER_RIGHT: IVec2 = IVec2::new(4, 1);
pub const CENTRE: IVec2 = IVec2::new(2, 2);
pub const BELOW_CENTRE: IVec2 = IVec2::new(2, 3);
pub const BOTTOM_LEFT: IVec2 = IVec2::new(0, 4);
pub const BOTTOM_RIGHT: IVec2 = IVec2::new(4, 4);

/// The room that a panel has, in characters and lines of plain text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Room {
    pub columns: usize,
    pub lines: usize,
}

/// A small picture before a line's text, which a terminal leaves out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Icon {
    /// A texture of the overlay's atlas, with a texel for each pixel of the font.
    pub texture: TextureId,
    pub size: IVec2,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    pub lines: Vec<Line>,
    /// Where it sits, in quarters of the frame: (0, 0) is the top left and (4, 4) the bottom right.
    pub anchor: IVec2,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Each character takes one column, as [`Line::new`] sees to.
    pub text: String,
    pub colour: Rgb,
    pub style: Style,
    pub icon: Option<Icon>,
    /// The least height that it takes, in lines, if the front end can vary that.
    pub height: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Plain,
    Centred,
    /// The text is centred, and is larger if the front end can scale it.
    Title,
    /// The text is dark, on a bar of the line's colour.
    Selected,
    /// A bar that is filled to this fraction takes the place of the text.
    Gauge(f64),
}

impl Line {
    pub fn new(text: impl Into<String>, colour: Rgb, style: Style) -> Self {
        Self { text: composed(text.into()), colour, style, icon: None, height: 0.0 }
    }

    pub fn with_icon(self, icon: Option<Icon>) -> Self {
        Self { icon, ..self }
    }

    pub fn with_height(self, height: f64) -> Self {
        Self { height, ..self }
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
    pub fn new(anchor: impl Into<IVec2>, lines: impl IntoIterator<Item = Line>) -> Self {
        Self { lines: lines.into_iter().collect(), anchor: anchor.into() }
    }

    /// Returns the top left corner of a panel of this `size`. The units may be pixels or
    /// characters.
    pub fn corner(&self, size: IVec2, frame: IVec2, margin: i32) -> IVec2 {
        (margin + (frame - 2 * margin - size) * self.anchor / 4).max(IVec2::ZERO)
    }
}

/// Returns a line of exactly so many characters, with `left` and `right` at its two ends. If they do
/// not fit, `left` is cut.
pub fn justified(left: &str, right: &str, columns: usize) -> String {
    let [left, right] = [left, right].map(|text| composed(text.into()));
    let right = String::from_iter(right.chars().take(columns));
    let room = columns - right.chars().count();
    let most = room.saturating_sub(usize::from(!right.is_empty()));
    format!("{:room$}{right}", String::from_iter(left.chars().take(most)))
}

/// Joins each letter and its accents into one character, since macOS writes them apart in names.
/// An accent that no character holds is dropped, and so is a soft hyphen: neither takes a column.
fn composed(text: String) -> String {
    if text.is_ascii() {
        return text;
    }
    // The browser has Unicode's tables already, so the page need not carry them.
    #[cfg(target_arch = "wasm32")]
    let mut text = String::from(js_sys::JsString::from(text).normalize("NFC"));
    #[cfg(not(target_arch = "wasm32"))]
    let mut text = String::from_iter(unicode_normalization::UnicodeNormalization::nfc(&*text));
    text.retain(|character| !matches!(character, '\u{ad}' | '\u{300}'..='\u{36f}'));
    text
}

/// Wraps text into lines of at most `columns` characters, breaking at a space where there is one.
pub fn wrapped(text: &str, colour: Rgb, columns: usize) -> impl Iterator<Item = Line> {
    text.lines().flat_map(move |paragraph| {
        let paragraph = composed(paragraph.into());
        let mut start = 0;
        std::iter::from_fn(move || {
            let rest = &paragraph[start..];
            if rest.is_empty() {
                return None;
            }
            let end = match rest.char_indices().nth(columns.max(1)) {
                Some((limit, _)) => rest[..limit].rfind(' ').map_or(limit, |space| space + 1),
                None => rest.len(),
            };
            start += end;
            Some(Line::new(&rest[..end], colour, Style::Plain))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_counts_letters_however_they_are_encoded() {
        let lines = |text| Vec::from_iter(wrapped(text, TEXT, 8).map(|line| line.text));
        assert_eq!(lines("été déjà\nмой край родной"), ["été déjà", "мой ", "край ", "родной"]);
        assert_eq!(lines("e\u{301}te\u{301} de\u{301}ja\u{300}"), ["été déjà"]);
        assert_eq!(lines("за\u{301}мок Tür\u{ad}me"), ["замок ", "Türme"]);
    }
}
