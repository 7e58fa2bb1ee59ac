//! A small lexer for the comments, strings and brackets that most programming languages share,
//! which is as much syntax as it takes to find a grid in them.

use crate::formats::Error;
use crate::formats::source::{Source, TextSpan};

/// How many brackets may be open at once. It bounds the stack, far above what real code needs.
const MOST_DEPTH: usize = 64;
const PAIRS: [&[u8; 2]; 3] = [b"()", b"[]", b"{}"];
/// The sets of marks that may start a comment. A mark is no comment in every language: `//` divides
/// in Python, and `#` takes a length in Lua. So the set that best balances the brackets is taken.
const COMMENT_MARKS: [&[&str]; 4] = [&["/*", "//", "#", "--"], &["/*", "//"], &["#"], &["--"]];

/// A file with its comments turned to spaces, byte for byte, so that offsets still hold.
#[derive(Default)]
pub(super) struct Stripped {
    text: String,
    /// Where each string of several lines starts and ends, inside its quotes.
    pub long_strings: Vec<[usize; 2]>,
    /// The offset of the innermost bracket that is never closed.
    pub unclosed: Option<usize>,
    /// Whether the file has a brace or a long string, and so is more than a grid and its caption.
    pub is_code: bool,
    /// How many brackets lack a partner.
    unmatched: usize,
}

impl Stripped {
    pub fn new(source: &Source) -> Result<Self, Error> {
        let mut best = Self::with_marks(source, COMMENT_MARKS[0]);
        for marks in &COMMENT_MARKS[1..] {
            let unmatched = best.as_ref().map_or(usize::MAX, |best| best.unmatched);
            let other = (unmatched > 0).then(|| Self::with_marks(source, marks).ok()).flatten();
            best = other.filter(|other| other.unmatched < unmatched).map_or(best, Ok);
        }
        best
    }

    fn with_marks(source: &Source, marks: &[&str]) -> Result<Self, Error> {
        let mut stripped = Self::default();
        let mut lexer = Lexer::new(source.whole(), marks);
        while let Some((token, span)) = lexer.next() {
            stripped.is_code |= token == Token::LongString || span.text == "{";
            if token == Token::Comment {
                stripped.text += &source.text[stripped.text.len()..span.offset];
                stripped
                    .text
                    .extend(span.text.bytes().map(|b| if b == b'\n' { '\n' } else { ' ' }));
            } else if token == Token::LongString {
                stripped.long_strings.push([span.offset, span.end()]);
            } else if lexer.brackets.len() > MOST_DEPTH {
                return Err(source.error(span.offset, "these brackets are nested too deeply"));
            }
        }
        stripped.text += &source.text[stripped.text.len()..];
        let unmatched = lexer.unmatched + lexer.brackets.len();
        Ok(Self { unclosed: lexer.brackets.pop(), unmatched, ..stripped })
    }

    pub fn whole(&self) -> TextSpan<'_> {
        TextSpan { text: &self.text, offset: 0 }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    Comment,
    Open,
    Close,
    /// The inside of a string on one line.
    String,
    /// The inside of any other string.
    LongString,
}

pub(super) struct Lexer<'a> {
    whole: TextSpan<'a>,
    comment_marks: &'a [&'a str],
    at: usize,
    /// Whether the line has had a bracket or a string.
    is_code_line: bool,
    /// The offsets of the brackets that are open.
    pub brackets: Vec<usize>,
    /// How many of the brackets that are no longer open had no partner.
    unmatched: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(whole: TextSpan<'a>, comment_marks: &'a [&'a str]) -> Self {
        Self { whole, comment_marks, at: 0, is_code_line: false, brackets: vec![], unmatched: 0 }
    }

    /// The length in bytes of the comment that starts at `at`, if one does.
    fn comment_length(&self, at: usize) -> Option<usize> {
        let (before, rest) = self.whole.text.split_at(at);
        // A mark that is joined to what stands before it is part of a URL, a name or a wall.
        let is_joined = |last: char| !last.is_ascii_digit() && !" \t\n,;()[]{}\"".contains(last);
        match *self.comment_marks.iter().find(|&mark| rest.starts_with(mark))? {
            _ if before.ends_with(is_joined) => None,
            "/*" => Some(rest[2..].find("*/").map_or(rest.len(), |end| end + 4)),
            "//" => Some(line_length(rest)),
            // Outside code, the other marks are walls.
            _ => (self.is_code_line || !self.brackets.is_empty()).then(|| line_length(rest)),
        }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = (Token, TextSpan<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let text = self.whole.text;
        loop {
            let start = self.at;
            let byte = *text.as_bytes().get(start)?;
            self.at += 1;
            let (token, span) = match byte {
                b'\n' => {
                    self.is_code_line = false;
                    continue;
                }
                b'/' | b'#' | b'-' if let Some(length) = self.comment_length(start) => {
                    self.at = start + length;
                    return Some((Token::Comment, self.whole.between(start, self.at)));
                }
                // Outside code, such a line is a row, a heading or a comment. None holds a token.
                b'#' if starts_line(&text[..start]) => {
                    self.at = start + line_length(&text[start..]);
                    continue;
                }
                b'[' | b'{' | b'(' => {
                    self.brackets.push(start);
                    (Token::Open, self.whole.between(start, self.at))
                }
                b']' | b'}' | b')' => {
                    let is_partner = |&at: &usize| PAIRS.contains(&&[text.as_bytes()[at], byte]);
                    let depth = self.brackets.iter().rposition(is_partner);
                    self.unmatched += depth.map_or(1, |depth| self.brackets.len() - depth - 1);
                    let Some(depth) = depth else { continue };
                    self.brackets.truncate(depth);
                    (Token::Close, self.whole.between(start, self.at))
                }
                b'"' | b'\'' | b'`' if let Some((quotes, inside)) = string_at(text, start) => {
                    self.at = start + inside.len() + 2 * quotes;
                    let is_long = quotes > 1 || inside.contains('\n');
                    (if is_long { Token::LongString } else { Token::String }, self.whole.of(inside))
                }
                _ => continue,
            };
            self.is_code_line = true;
            return Some((token, span));
        }
    }
}

fn starts_line(before: &str) -> bool {
    before.trim_end_matches([' ', '\t']).bytes().next_back().is_none_or(|last| last == b'\n')
}

fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

/// If a string opens at `at`, returns how many quotes it has at each end, and what is inside them.
fn string_at(text: &str, at: usize) -> Option<(usize, &str)> {
    let (before, rest) = text.split_at(at);
    let up_to_same = |quotes: usize| {
        rest[quotes..].split_once(&rest[..quotes]).map(|(inside, _)| (quotes, inside))
    };
    let bytes = rest.as_bytes();
    match (before.bytes().next_back().unwrap_or(b'\n'), bytes) {
        // These are an escaped quote, a Markdown fence, a Rust lifetime and an apostrophe.
        (b'\\' | b'`', _) | (_, [b'`', b'`', ..]) | (b'&', [b'\'', ..]) => None,
        (_, [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..]) => up_to_same(3),
        (letter, [b'\'', ..]) if letter.is_ascii_alphabetic() && letter != b'b' => None,
        (_, [b'`', ..]) => up_to_same(1),
        _ => {
            let mut line = (1..bytes.len()).take_while(|&index| bytes[index] != b'\n');
            let end = line.find(|&index| bytes[index] == bytes[0] && bytes[index - 1] != b'\\');
            // A string goes on past its line only where a value is due, after any prefix of its own.
            let is_value =
                || before.trim_end_matches([' ', 'r', 'R', 'b', '#', '@']).ends_with(['=', '(']);
            match end {
                Some(end) => Some((1, &rest[1..end])),
                None => (bytes[0] == b'"' && is_value()).then(|| up_to_same(1))?,
            }
        }
    }
}
