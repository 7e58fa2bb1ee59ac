//! Decodes a file as text, and tracks byte offsets in it so that errors can name a line and column.

use std::fmt::Display;
use std::path::Path;

use super::Error;

/// A text file, with every line ending turned into `\n`.
pub struct Source<'a> {
    pub path: &'a Path,
    pub text: String,
}

impl<'a> Source<'a> {
    /// Decodes UTF-8, or UTF-16 if the bytes start with its byte-order mark.
    pub fn decode(path: &'a Path, bytes: Vec<u8>) -> Result<Self, Error> {
        let mut text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        // A file may be large, so its bytes are freed before the text is copied again below.
        drop(bytes);
        if text.contains('\0') {
            let cause = "this is not text, in UTF-8 or with a byte-order mark";
            return Err(Error::in_file(path, cause));
        }
        // `\r\r\n` is what comes of writing `\r\n` to a file in text mode on Windows.
        for ending in ["\r\r\n", "\r\n", "\r"] {
            if text.contains(ending) {
                text = text.replace(ending, "\n");
            }
        }
        Ok(Self { path, text })
    }

    /// Whether the file's name has this extension, in any letter case.
    pub fn has_extension(&self, extension: &str) -> bool {
        self.path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
    }

    /// The first non-blank lines, where the signature of a format is looked for. Sixteen leave room
    /// for a title, a comment or cub3D's other settings above it.
    pub fn head(&self) -> impl Iterator<Item = &str> + Clone {
        self.text.lines().map(str::trim).filter(|line| !line.is_empty()).take(16)
    }

    /// Whether a line starts as one does that sets a key of TOML, or opens its table. The rest of the
    /// file need not be valid.
    pub fn sets(&self, key: &str) -> bool {
        let starts = self.text.lines().map(|line| line.trim_start_matches([' ', '\t', '[', '"']));
        let mut rests = starts.filter_map(|line| line.strip_prefix(key));
        rests.any(|rest| rest.trim_start_matches([' ', '\t', '"']).starts_with(['=', ']', '.']))
    }

    pub fn whole(&self) -> TextSpan<'_> {
        TextSpan { text: &self.text, offset: 0 }
    }

    /// The line, from 1, that holds the byte at `offset`.
    pub fn line_of(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
    }

    /// Makes an error that points at the byte `offset`.
    pub fn error(&self, offset: usize, cause: impl Display) -> Error {
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(offset));
        let before = before.rsplit('\n').next().unwrap_or_default();
        let after = after.split('\n').next().unwrap_or_default();
        Error::in_file(self.path, cause).in_line(self.line_of(offset), before, after)
    }
}

/// A slice of a file's text, with its offset in the file.
#[derive(Clone, Copy, Debug)]
pub struct TextSpan<'a> {
    pub text: &'a str,
    /// Bytes from the start of the file.
    pub offset: usize,
}

impl<'a> TextSpan<'a> {
    /// The offset of the first byte after the span.
    pub fn end(self) -> usize {
        self.offset + self.text.len()
    }

    /// Returns the span of `part`, which must be a slice of this span's text.
    pub fn of(self, part: &'a str) -> Self {
        let offset = self.offset + (part.as_ptr().addr() - self.text.as_ptr().addr());
        Self { text: part, offset }
    }

    /// The part between two offsets in the file.
    pub fn between(self, start: usize, end: usize) -> Self {
        self.of(&self.text[start - self.offset..end - self.offset])
    }

    pub fn trim(self) -> Self {
        self.of(self.text.trim())
    }

    pub fn lines(self) -> impl Iterator<Item = Self> + Clone {
        self.text.split('\n').map(move |line| self.of(line))
    }

    /// Each character with its offset in the file.
    pub fn characters(self) -> impl Iterator<Item = (usize, char)> {
        self.text.char_indices().map(move |(index, character)| (self.offset + index, character))
    }
}
