//! Typed access to a TOML document, with errors that point at the value at fault. Levels, games and
//! the settings file are all read through it.
//!
//! The parsed tree is read directly, not through serde: many values may be either a string or a
//! table, and serde's untagged enums lose both the place and the cause of an error.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::formats::error::{is_shown_or_space, quoted};
use crate::formats::source::Source;
use crate::formats::{Error, folder_of};
use crate::limits::{NAME_CHARS, TOML_TOKENS};
use crate::world::table::{Id, Table};
use crate::world::{Height, Rgb};

/// Parses a TOML file. If the line of a syntax error has a character that comes of pasting from a
/// web page, such as a curly quote, the message names it as the likely cause.
pub fn parse<'a>(source: &'a Source) -> Result<DeTable<'a>, Error> {
    // The parsed tree takes a hundred bytes for each value, however short, so tokens are counted
    // first.
    if let Some(token) = toml_parser::Source::new(&source.text).lex().nth(TOML_TOKENS) {
        let cause = format!("the file has over {TOML_TOKENS} words and signs, which is the limit");
        return Err(source.error(token.span().start(), cause));
    }
    DeTable::parse(&source.text).map(Spanned::into_inner).map_err(|fault| {
        let offset = fault.span().map_or(0, |span| span.start);
        let line = source.whole().lines().find(|line| line.end() >= offset);
        let pasted = line.and_then(|line| line.text.chars().find(|&c| "\u{a0}“”‘’`".contains(c)));
        let hint = pasted.map(|stray| format!("; {} means nothing in TOML", quoted(stray)));
        source.error(offset, format!("{}{}", fault.message(), hint.unwrap_or_default()))
    })
}

/// A TOML value, with its key and its place in the file.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub source: &'a Source<'a>,
    /// The keys of the document's top level, for advice when one of them is misplaced.
    root_keys: &'a [&'a str],
    version: u32,
    /// The key that the value stands under. An item of a list has the list's key.
    pub key: &'a str,
    key_offset: usize,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub fn raw(self) -> &'a DeValue<'a> {
        self.value.get_ref()
    }

    /// Returns the value as the file spells it.
    pub fn written(self) -> &'a str {
        &self.source.text[self.value.span()]
    }

    /// Makes an error that points at the value.
    pub fn error(self, cause: impl Display) -> Error {
        self.source.error(self.value.span().start, cause)
    }

    /// Makes an error that points at the key.
    pub fn key_error(self, cause: impl Display) -> Error {
        self.source.error(self.key_offset, cause)
    }

    /// Makes an error of the form "KEY must be WHAT, not VALUE".
    pub fn expected(self, what: impl Display) -> Error {
        let found = match self.raw() {
            DeValue::Table(_) => "a table".to_owned(),
            DeValue::Array(_) => "a list".to_owned(),
            _ => quoted(self.written()),
        };
        self.error(format!("{} must be {what}, not {found}", quoted(self.key)))
    }

    pub fn string(self) -> Result<&'a str, Error> {
        self.raw().as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    /// Reads text that the player will see. It may have line breaks, but no other character that a
    /// terminal would obey.
    pub fn text(self, most_chars: usize) -> Result<String, Error> {
        let text = self.string()?;
        if let Some((index, stray)) = text.char_indices().find(|&(_, it)| !is_shown_or_space(it)) {
            return Err(self.error_in_string(index, format!("{} cannot be shown", quoted(stray))));
        }
        if text.chars().count() > most_chars {
            return Err(self.expected(format!("text of at most {most_chars} characters")));
        }
        Ok(text.trim().replace('\t', " "))
    }

    /// Reads a short text of one line.
    pub fn name(self) -> Result<String, Error> {
        let name = self.text(NAME_CHARS)?;
        if name.is_empty() || name.contains('\n') { Err(self.expected("a name")) } else { Ok(name) }
    }

    /// Reads a path that is relative to this value's file. Backslashes are accepted, so that a file
    /// written on Windows loads elsewhere too.
    pub fn path(self) -> Result<PathBuf, Error> {
        Ok(folder_of(self.source.path).join(self.string()?.replace('\\', "/")))
    }

    /// Makes an error about the file that this value names.
    pub fn unusable(self, cause: impl Display) -> Error {
        self.error(format!(
            "cannot use {}: {cause}",
            quoted(self.raw().as_str().unwrap_or_default())
        ))
    }

    /// Returns the value as it would be read in a document of another version.
    pub fn in_version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Returns the id of the row that this string names. Messages call a row `what`.
    pub fn row_of<T>(self, table: &Table<T>, what: &str) -> Result<Id<T>, Error> {
        let name =
            self.raw().as_str().ok_or_else(|| self.expected(format!("the name of {what}")))?;
        table.find(name).ok_or_else(|| match suggestion(name, table.names()) {
            Some(advice) => self.error(format!("{} is not {what}; {advice}", quoted(name))),
            None => self.expected(format!("one of {}", Vec::from_iter(table.names()).join(", "))),
        })
    }

    /// Parses a value that may be `false`, for none.
    pub fn unless_false<T>(
        self,
        parse: impl FnOnce(Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        if self.raw().as_bool() == Some(false) { Ok(None) } else { parse(self).map(Some) }
    }

    /// Returns the items of a list, or else the value alone.
    pub fn one_or_many(self) -> Vec<Self> {
        self.list().map_or_else(|_| vec![self], Iterator::collect)
    }

    pub fn boolean(self) -> Result<bool, Error> {
        self.raw().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    /// Returns the value as a float, whether it is written as an integer or as a float.
    pub fn as_number(self) -> Option<f64> {
        match self.raw() {
            DeValue::Float(float) => float.as_str().parse().ok(),
            DeValue::Integer(integer) => {
                i64::from_str_radix(integer.as_str(), integer.radix()).ok().map(|n| n as f64)
            }
            _ => None,
        }
    }

    pub fn number(self, range: RangeInclusive<f64>) -> Result<f64, Error> {
        let number = self.as_number().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            self.expected(format!("a number from {} to {}", range.start(), range.end()))
        })
    }

    /// Reads a whole number within `range`. A float such as `2.0` is accepted too.
    pub fn whole(self, range: RangeInclusive<u32>) -> Result<u32, Error> {
        let whole = self.as_number().filter(|&n| f64::from(n as u32) == n).map(|n| n as u32);
        whole.filter(|whole| range.contains(whole)).ok_or_else(|| {
            self.expected(format!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    /// Reads a number from 0 to 1.
    pub fn fraction(self) -> Result<f64, Error> {
        self.number(0.0..=1.0)
    }

    pub fn angle_deg(self) -> Result<f64, Error> {
        self.number(-360.0..=360.0)
    }

    pub fn height(self) -> Result<Height, Error> {
        Height::new(self.number(Height::CELLS)?).map_err(|cause| self.error(cause))
    }

    pub fn rgb(self) -> Result<Rgb, Error> {
        match self.raw().as_str().and_then(parse_colour) {
            Some([red, green, blue, 255]) => Ok([red, green, blue]),
            _ => Err(self.expected("a colour, \"#rrggbb\"")),
        }
    }

    /// Returns the item of `choices` that this string names.
    pub fn one_of<T>(
        self,
        choices: &'static [T],
        name: impl Fn(&T) -> String,
    ) -> Result<&'static T, Error> {
        let chosen = choices.iter().find(|it| Some(&*name(it)) == self.raw().as_str());
        let names = || choices.iter().map(&name).collect::<Vec<_>>().join(", ");
        chosen.ok_or_else(|| self.expected(format!("one of {}", names())))
    }

    /// Reads a table, and refuses any key that is not in `keys`.
    pub fn table(self, keys: &[&str]) -> Result<TomlTable<'a>, Error> {
        let table = self.any_table()?;
        table.allow(keys)?;
        Ok(table)
    }

    /// Reads a table whose keys are the user's to choose.
    pub fn any_table(self) -> Result<TomlTable<'a>, Error> {
        let entries = self.raw().as_table().ok_or_else(|| self.expected("a table"))?;
        Ok(TomlTable {
            source: self.source,
            root_keys: self.root_keys,
            version: self.version,
            offset: self.value.span().start,
            entries,
        })
    }

    pub fn list(self) -> Result<impl Iterator<Item = Self>, Error> {
        let items = self.raw().as_array().ok_or_else(|| self.expected("a list of tables"))?;
        Ok(items.iter().map(move |value| Self { value, ..self }))
    }

    /// Makes an error that points at the byte `index` of this string.
    pub fn error_in_string(self, index: usize, cause: impl Display) -> Error {
        self.source.error(self.offset_in_string(index), cause)
    }

    /// The offset in the file of the byte `index` of this string. Escapes make the two differ.
    pub fn offset_in_string(self, index: usize) -> usize {
        let span = self.value.span();
        let written = &self.source.text[span.clone()];
        let mut rest = match written.get(..3) {
            Some("\"\"\"" | "'''") => written[3..].strip_prefix('\n').unwrap_or(&written[3..]),
            _ => &written[1..],
        };
        let has_escapes = written.starts_with('"');
        for (at, character) in self.raw().as_str().unwrap_or_default().char_indices() {
            // A backslash at the end of a line stands for nothing.
            while has_escapes
                && rest.starts_with('\\')
                && rest[1..].starts_with(char::is_whitespace)
            {
                rest = rest[1..].trim_start_matches([' ', '\t', '\n']);
            }
            if at >= index {
                break;
            }
            // How many bytes the character takes in the file: `\xHH`, `\uHHHH`, `\UHHHHHHHH`, a
            // short escape such as `\n`, or the character itself.
            let length = match rest.as_bytes() {
                [b'\\', b'x', ..] if has_escapes => 4,
                [b'\\', b'u', ..] if has_escapes => 6,
                [b'\\', b'U', ..] if has_escapes => 10,
                [b'\\', ..] if has_escapes => 2,
                _ => character.len_utf8(),
            };
            rest = rest.get(length..).unwrap_or_default();
        }
        span.end - rest.len()
    }
}

/// A TOML table, with its place in the file.
#[derive(Clone, Copy)]
pub struct TomlTable<'a> {
    pub source: &'a Source<'a>,
    root_keys: &'a [&'a str],
    /// The version of the format that the document says it is written in.
    pub version: u32,
    offset: usize,
    entries: &'a DeTable<'a>,
}

impl<'a> TomlTable<'a> {
    /// Reads the top level of a document. It must have a `version` of at most `newest`, and no key
    /// outside `root_keys`. Messages call the document a `kind`, such as "level".
    pub fn root(
        source: &'a Source<'a>,
        entries: &'a DeTable<'a>,
        root_keys: &'a [&'a str],
        (kind, newest): (&str, u32),
    ) -> Result<Self, Error> {
        let mut root = Self { source, root_keys, version: newest, offset: 0, entries };
        root.update("version", &mut root.version, |value| value.whole(1..=u32::MAX))?;
        // The version is checked before the keys, since a later version may have more of them.
        if let Some(value) = root.get("version")
            && let version = root.version
            && version > newest
        {
            return Err(value.error(format!(
                "this {kind} needs a newer gridcast: its format is version {version}, \
                 and this one reads up to {newest}"
            )));
        }
        root.allow(root_keys)?;
        if root.get("version").is_none() {
            return Err(root.error(format!("a {kind} starts with the line `version = {newest}`")));
        }
        Ok(root)
    }

    pub fn error(self, cause: impl Display) -> Error {
        self.source.error(self.offset, cause)
    }

    /// Returns the table's values in the order of the file.
    pub fn values(self) -> Vec<Value<'a>> {
        let mut values: Vec<_> = self.entries.iter().map(|entry| self.value(entry)).collect();
        values.sort_by_key(|value| value.key_offset);
        values
    }

    fn value(
        self,
        (key, value): (&'a Spanned<toml::de::DeString<'a>>, &'a Spanned<DeValue<'a>>),
    ) -> Value<'a> {
        Value {
            source: self.source,
            root_keys: self.root_keys,
            version: self.version,
            key: key.get_ref(),
            key_offset: key.span().start,
            value,
        }
    }

    /// Refuses the first key that is not in `keys`, with advice on what was probably meant.
    pub fn allow(self, keys: &[&str]) -> Result<(), Error> {
        // A key in its American spelling is known, unless the table has both spellings.
        let is_known = |value: &Value| {
            let british = value.key.replace("color", "colour");
            keys.contains(&&*british) && self.get(&british).is_some_and(|it| it.key == value.key)
        };
        let Some(stray) = self.values().into_iter().find(|value| !is_known(value)) else {
            return Ok(());
        };
        let advice = match suggestion(stray.key, keys.iter().copied()) {
            _ if keys.contains(&&*stray.key.replace("color", "colour")) => {
                "the table has it in the other spelling already".to_owned()
            }
            _ if self.root_keys.contains(&stray.key) => MISPLACED.to_owned(),
            Some(suggestion) => suggestion,
            None => format!("the keys are {}", keys.join(", ")),
        };
        Err(stray.key_error(format!("{} is not a key here; {advice}", quoted(stray.key))))
    }

    /// Refuses the first of `keys` in the table, if the document is older than `version`.
    pub fn since_version(self, version: u32, keys: &[&str]) -> Result<Self, Error> {
        let present = keys.iter().filter(|_| self.version < version).flat_map(|key| self.get(key));
        match present.min_by_key(|value| value.key_offset) {
            None => Ok(self),
            Some(value) => Err(value.key_error(format!(
                "{} needs `version = {version}` at the top of the file",
                quoted(value.key)
            ))),
        }
    }

    /// Returns the value of a key. Where a key has `colour`, a file may write `color`.
    pub fn get(self, key: &str) -> Option<Value<'a>> {
        let american = || self.entries.get_key_value(&*key.replace("colour", "color"));
        self.entries.get_key_value(key).or_else(american).map(|entry| self.value(entry))
    }

    pub fn require(self, key: &str) -> Result<Value<'a>, Error> {
        self.get(key).ok_or_else(|| self.error(format!("`{key}` is missing here")))
    }

    /// Returns the value of a key that makes sense only together with something else. If `applies`
    /// is false and the key is present, the error says that it needs `owner` beside it.
    pub fn only_if(
        self,
        applies: bool,
        key: &str,
        owner: &str,
    ) -> Result<Option<Value<'a>>, Error> {
        match self.get(key) {
            Some(value) if !applies => {
                Err(value.key_error(format!("`{key}` needs {owner} beside it")))
            }
            value => Ok(value),
        }
    }

    /// Parses the value of a key that may be absent.
    pub fn read<T>(
        self,
        key: &str,
        parse: impl FnOnce(Value<'a>) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.get(key).map(parse).transpose()
    }

    /// Overwrites `default` with the parsed value of `key`, if the key is present.
    pub fn update<T>(
        self,
        key: &str,
        default: &mut T,
        parse: impl FnOnce(Value<'a>) -> Result<T, Error>,
    ) -> Result<(), Error> {
        if let Some(value) = self.read(key, parse)? {
            *default = value;
        }
        Ok(())
    }
}

/// Advice for a key of the top level that TOML has put in the table above it.
pub const MISPLACED: &str = "if it belongs to the whole file, move it above the first [table]";

/// Returns "did you mean ...?" with the known word that is nearest to `word` by edit distance
/// (optimal string alignment), or `None` if no word is near.
pub fn suggestion<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let word = word.to_lowercase();
    // One typing mistake is allowed for every three letters, and three at most.
    let most_edits = (word.len() / 3).clamp(1, 3);
    // The distance takes quadratic time and names may come from the file, so long ones are skipped.
    let alike =
        known.filter(|name| name.len() <= 64 && name.len().abs_diff(word.len()) <= most_edits);
    let (edits, name) =
        alike.map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name)).min()?;
    (edits <= most_edits).then(|| format!("did you mean {}?", quoted(name)))
}

/// Reads `#rrggbb` or `#rrggbbaa`.
pub fn parse_colour(text: &str) -> Option<[u8; 4]> {
    let digits = text.strip_prefix('#').filter(|hex| hex.bytes().all(|b| b.is_ascii_hexdigit()))?;
    let value = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some((value << 8 | 0xff).to_be_bytes()),
        8 => Some(value.to_be_bytes()),
        _ => None,
    }
}
