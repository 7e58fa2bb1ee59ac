//! The error type of all readers. A message points into the file as a compiler's does, and is safe
//! to print to a terminal whatever the file holds.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// How many characters of the line are shown on either side of the error, to fit a terminal.
const CONTEXT_CHARS: usize = 48;
/// How many characters of a word from the file a message repeats.
const QUOTED_CHARS: usize = 40;
/// How many characters of a message or a name are printed. Other crates' messages repeat their
/// input whole, however long it is.
const PRINTED_CHARS: usize = 400;

/// What is wrong with a file, and where.
///
/// It displays as one line, `FILE:LINE:COLUMN: cause`, then the source line with a marker.
/// A fault of the file as a whole is just `FILE: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    path: PathBuf,
    cause: String,
    place: Option<Box<Place>>,
    /// Whether a warning is of something that spoils the game, so that `check` must fail on it.
    pub(crate) spoils_play: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    line: usize,
    column: usize,
    /// The line around the fault, which is at the byte `marker`.
    excerpt: String,
    marker: usize,
}

impl Error {
    /// Makes an error about the file as a whole, with no line or column.
    pub(crate) fn in_file(path: &Path, cause: impl Display) -> Self {
        Self {
            path: path.to_owned(),
            cause: printable(&cause.to_string()),
            place: None,
            spoils_play: false,
        }
    }

    /// Marks a warning as one that [spoils the game](Self::spoils_play).
    pub(crate) fn spoiling_play(self) -> Self {
        Self { spoils_play: true, ..self }
    }

    /// Adds a place to the error: it is on line `line`, between the texts `before` and `after`.
    pub(super) fn in_line(self, line: usize, before: &str, after: &str) -> Self {
        let column = before.chars().count() + 1;
        let mut excerpt = match before.char_indices().nth_back(CONTEXT_CHARS) {
            Some((cut, _)) => format!("...{}", printable(&before[cut..])),
            None => printable(before),
        };
        let marker = excerpt.len();
        excerpt += &shortened(after, CONTEXT_CHARS);
        Self { place: Some(Box::new(Place { line, column, excerpt, marker })), ..self }
    }

    /// The file at fault.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line and the column in characters, both from 1, if the fault has a place.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.place.as_ref().map(|place| (place.line, place.column))
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.cause
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = printable(&self.path.to_string_lossy());
        let Some(Place { line, column, excerpt, marker }) = self.place.as_deref() else {
            return write!(out, "{path}: {}", self.cause);
        };
        write!(out, "{path}:{line}:{column}: {}", self.cause)?;
        if excerpt.is_empty() {
            return Ok(());
        }
        let snippet = Snippet::source(excerpt).line_start(*line);
        let snippet = snippet.annotation(AnnotationKind::Primary.span(*marker..*marker));
        let report = [Group::with_level(Level::ERROR).element(snippet)];
        write!(out, "\n{}", Renderer::plain().render(&report))
    }
}

impl std::error::Error for Error {}

/// Chooses the advice that the reader of a message can follow, since the page has no flags.
pub(super) const fn advice<'a>(with_flags: &'a str, on_the_page: &'a str) -> &'a str {
    if cfg!(all(feature = "web", target_arch = "wasm32")) { on_the_page } else { with_flags }
}

/// Puts a word from a file in backticks for a message, shortened and safe to print.
pub(super) fn quoted(word: impl Display) -> String {
    let word = word.to_string();
    let mut characters = word.chars();
    match (characters.next(), characters.next()) {
        // A lone character gets its code point too, since it may be invisible, or look just like
        // one that would have been right.
        (Some(only), None) if !only.is_ascii_graphic() => {
            format!("`{}` (U+{:04X})", printable(&word), u32::from(only))
        }
        _ => format!("`{}`", shortened(&word, QUOTED_CHARS)),
    }
}

/// Shortens text, and replaces the control characters that a terminal would obey.
pub fn printable(text: &str) -> String {
    shortened(text, PRINTED_CHARS)
}

/// Whether a character is a tab, a line break, or one that a terminal shows and does not obey.
pub(super) fn is_shown_or_space(character: char) -> bool {
    let reverses_writing = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    matches!(character, '\t' | '\n') || !(character.is_control() || reverses_writing)
}

fn shortened(text: &str, most_chars: usize) -> String {
    let harmless = |character: char| match character {
        '\t' | '\n' | '\u{2028}' | '\u{2029}' => ' ',
        _ if is_shown_or_space(character) => character,
        _ => char::REPLACEMENT_CHARACTER,
    };
    let mut characters = text.chars();
    let kept: String = characters.by_ref().take(most_chars).map(harmless).collect();
    if characters.next().is_some() { kept + "..." } else { kept }
}
