//! A small lexer for the comments, strings and brackets of C, Python, JavaScript and Rust, which is
//! as much syntax as it takes to find a grid in them.

use crate::formats::Error;
use crate::formats::source::{Source, TextSpan};

/// How many brackets may be open at once. It bounds the stack, far above what real code needs.
const MOST_DEPTH: usize = 64;

/// A file with its comments turned to spaces, byte for byte, so that offsets still hold.
pub(super) struct Stripped {
    text: String,
    /// Where each string of several lines starts and ends, inside its quotes.
    pub long_strings: Vec<[usize; 2]>,
}

impl Stripped {
    pub fn whole(&self) -> TextSpan<'_> {
        TextSpan { text: &self.text, offset: 0 }
    }
}

/// Blanks out comments, and checks that every bracket is closed.
pub(super) fn strip_comments(source: &Source) -> Result<Stripped, Error> {
    let text = source.text.as_str();
    let mut stripped = Stripped { text: String::with_capacity(text.len()), long_strings: vec![] };
    let mut open_brackets = Vec::new();
    let mut line = Line::Blank;
    let mut at = 0;
    while let Some(&byte) = text.as_bytes().get(at) {
        let mut next = at + 1;
        match byte {
            b'\n' => line = Line::Blank,
            b' ' | b'\t' => {}
            b'/' | b'#' => match comment_length(text, at, line, !open_brackets.is_empty()) {
                Some(length) => {
                    next = at + length;
                    stripped.text += &text[stripped.text.len()..at];
                    let blanks =
                        text[at..next].bytes().map(|b| if b == b'\n' { '\n' } else { ' ' });
                    stripped.text.extend(blanks);
                }
                None => {
                    // No comment starts within a run of walls.
                    next = next.max(text.len() - text[at..].trim_start_matches('#').len());
                    line = line.max(Line::Plain);
                }
            },
            b'"' | b'\'' | b'`' => {
                if let Some((inside, end)) = long_string(text, at) {
                    stripped.long_strings.push(inside);
                    next = end;
                    line = Line::Code;
                } else if let Some(end) = string_end(text, at) {
                    next = end;
                    line = Line::Code;
                }
            }
            b'[' | b'{' | b'(' if open_brackets.len() == MOST_DEPTH => {
                return Err(source.error(at, "these brackets are nested too deeply"));
            }
            b'[' | b'{' | b'(' => {
                open_brackets.push(at);
                line = Line::Code;
            }
            b']' | b'}' | b')' => {
                open_brackets.pop();
                line = Line::Code;
            }
            _ => line = line.max(Line::Plain),
        }
        at = next;
    }
    stripped.text += &text[stripped.text.len()..];
    match open_brackets.pop() {
        Some(offset) => Err(source.error(offset, "this bracket is never closed")),
        None => Ok(stripped),
    }
}

/// What a line has held so far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Line {
    Blank,
    Plain,
    /// The line has had a bracket or a string.
    Code,
}

/// The length in bytes of the comment that starts at `at`, or `None` if no comment starts there.
fn comment_length(text: &str, at: usize, line: Line, in_brackets: bool) -> Option<usize> {
    let (before, rest) = text.split_at(at);
    let rest_of_line = || &rest[..rest.find('\n').unwrap_or(rest.len())];
    let is_comment = match rest.as_bytes() {
        [b'/', b'*', ..] => return Some(rest[2..].find("*/").map_or(rest.len(), |end| end + 4)),
        // After a colon, `//` is part of a URL.
        [b'/', b'/', ..] => !before.ends_with(':'),
        [b'/', ..] => false,
        // In Rust's raw strings, and in titles such as `Maze (level #2)`, `#` starts no comment.
        [b'#', b'"', ..] if before.ends_with('r') => false,
        [b'#', b'0'..=b'9', ..] if before.trim_end_matches(' ').ends_with(char::is_alphabetic) => {
            false
        }
        // Outside code, `#` is a wall or starts a heading.
        _ if line == Line::Blank && !in_brackets => {
            rest_of_line().contains(['[', '{']) && !rest_of_line().trim_end().ends_with('#')
        }
        _ => in_brackets || (line == Line::Code && before.ends_with([' ', '\t'])),
    };
    is_comment.then(|| rest_of_line().len())
}

/// The inside of a string of several lines that opens at `at`, and the offset past its end.
fn long_string(text: &str, at: usize) -> Option<([usize; 2], usize)> {
    let (before, rest) = text.split_at(at);
    let quotes = match rest.as_bytes() {
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => &rest[..3],
        // Several backticks are a Markdown fence, and no string.
        [b'`', b'`', ..] => return None,
        [b'`', ..] if !before.ends_with('`') => "`",
        [b'"', ..] if opens_value(before) && string_end(text, at).is_none() => "\"",
        _ => return None,
    };
    let start = at + quotes.len();
    let end = start + text[start..].find(quotes)?;
    Some(([start, end], end + quotes.len()))
}

/// Whether a quote after this text starts a raw string, an assigned value or an argument.
fn opens_value(before: &str) -> bool {
    before.ends_with("r#") || before.trim_end_matches([' ', 'r', 'b']).ends_with(['=', '('])
}

/// The offset past the end of a string that opens at `at` and closes on the same line.
fn string_end(text: &str, at: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    // An apostrophe or a Rust lifetime opens no string, though the quote of `b'#'` does.
    let is_apostrophe =
        |before: u8| before == b'&' || (before.is_ascii_alphabetic() && before != b'b');
    match (at.checked_sub(1).map(|before| bytes[before]), bytes[at]) {
        (Some(b'\\'), _) | (_, b'`') => return None,
        (Some(before), b'\'') if is_apostrophe(before) => return None,
        _ => {}
    }
    let mut line = (at + 1..bytes.len()).take_while(|&index| bytes[index] != b'\n');
    line.find(|&index| bytes[index] == bytes[at] && bytes[index - 1] != b'\\').map(|end| end + 1)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Open,
    Close,
    /// A string within one line.
    String,
}

/// A bracket, or a string with its quotes.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub span: TextSpan<'a>,
}

/// The brackets and strings of a file. Strings of several lines are passed over.
#[derive(Clone)]
pub(super) struct Tokens<'a> {
    whole: TextSpan<'a>,
    at: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(stripped: &'a Stripped) -> Self {
        Self { whole: stripped.whole(), at: 0 }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let text = self.whole.text;
        loop {
            let start = self.at;
            let byte = *text.as_bytes().get(start)?;
            self.at += 1;
            let kind = match byte {
                b'[' | b'{' | b'(' => Kind::Open,
                b']' | b'}' | b')' => Kind::Close,
                b'"' | b'\'' | b'`' => {
                    if let Some((_, end)) = long_string(text, start) {
                        self.at = end;
                        continue;
                    }
                    let Some(end) = string_end(text, start) else { continue };
                    self.at = end;
                    Kind::String
                }
                _ => continue,
            };
            return Some(Token { kind, span: self.whole.between(start, self.at) });
        }
    }
}
