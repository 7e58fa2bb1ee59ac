//! Reads the `.map` files of the Moving AI pathfinding benchmarks: four lines of header, then one
//! character for each cell.

use super::error::quoted;
use super::source::{Source, TextSpan};
use super::symbol::{Choices, Symbol};
use super::wall_grid::{GridCell, Tally, WallGrid};
use super::{Error, Loaded};
use crate::limits;

/// The message for any error in the header.
const HEADER: &str =
    "a Moving AI map starts with lines `type octile`, `height N`, `width N`, `map`";
/// The header is looked for in this many non-blank lines, which leaves room for a title above it.
const SEARCHED_LINES: usize = 16;

/// Whether the file has a Moving AI header, even a damaged one.
pub(super) fn recognises(source: &Source) -> bool {
    header_start(source).is_some()
}

/// The offset of the header, which may have a title or a Markdown fence above it.
fn header_start(source: &Source) -> Option<usize> {
    let lines = source.whole().lines().filter(|line| !line.text.trim().is_empty());
    let entries: Vec<_> = lines.take(SEARCHED_LINES).filter_map(Entry::parse).collect();
    let has = |key| entries.iter().any(|entry| entry.key == key);
    let is_octile = entries.iter().any(|entry| entry.value.text.eq_ignore_ascii_case("octile"));
    // Without a type, `width`, `height` and `map` may as well be the caption of a text grid.
    let is_named = source.has_extension("map");
    let is_complete = has(Key::Width) && has(Key::Height) && has(Key::Map);
    let recognised = is_octile || (is_complete && (has(Key::Type) || is_named));
    if recognised { Some(entries.first()?.offset) } else { None }
}

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Type,
    Height,
    Width,
    Map,
}

/// A line of the header.
struct Entry<'a> {
    offset: usize,
    key: Key,
    value: TextSpan<'a>,
}

impl<'a> Entry<'a> {
    fn parse(line: TextSpan<'a>) -> Option<Self> {
        let text = line.text.trim();
        let keys = [
            ("type", Key::Type),
            ("height", Key::Height),
            ("width", Key::Width),
            ("map", Key::Map),
        ];
        let (key, value) = keys.into_iter().find_map(|(name, key)| {
            let (word, value) = text.split_at_checked(name.len())?;
            let is_whole = value.chars().next().is_none_or(char::is_whitespace);
            (is_whole && word.eq_ignore_ascii_case(name)).then_some((key, value))
        })?;
        let entry = Self { offset: line.offset, key, value: line.of(value).trim() };
        (key != Key::Map || value.is_empty()).then_some(entry)
    }

    /// Reads the value as a width or a height, in cells.
    fn side(&self, source: &Source) -> Result<usize, Error> {
        let side = self.value.text.parse().ok();
        side.filter(|side| (1..=limits::MAP_SIDE as usize).contains(side)).ok_or_else(|| {
            let value = quoted(self.value.text);
            let most = limits::MAP_SIDE;
            source
                .error(self.value.offset, format!("a side must be 1 to {most} cells, not {value}"))
        })
    }
}

pub(super) fn read(source: &Source, choices: &Choices) -> Result<Loaded, Error> {
    let whole = source.whole();
    let body = whole.between(header_start(source).unwrap_or(0), whole.end());
    let lines = body.lines().map(TextSpan::trim).take_while(|line| !line.text.starts_with("```"));
    let mut lines = lines.filter(|line| !line.text.is_empty());
    let [width, height] = read_header(source, &mut lines)?;

    let mut wall_grid = WallGrid::new(source, body.offset, [width, height])?;
    for y in 0..height {
        let row = lines.next().ok_or_else(|| {
            let cause = format!("the map ends after {y} rows, but its height is {height}");
            source.error(whole.text.trim_end().len(), cause)
        })?;
        for (x, (offset, character)) in row.characters().take(width).enumerate() {
            if !character.is_ascii_graphic() {
                let cause = format!("{} is not a kind of terrain", quoted(character));
                return Err(source.error(offset, cause));
            }
            wall_grid.set(x, y, Symbol::of(character), offset)?;
        }
        let cells = row.text.chars().count();
        if cells != width {
            let cause = format!("this row has {cells} cells, but the map's width is {width}");
            return Err(source.error(row.offset + cells.min(width), cause));
        }
    }
    if let Some(extra) = lines.next() {
        let cause = format!("the map goes on past its height of {height} rows");
        return Err(source.error(extra.offset, cause));
    }
    let first_byte = |tally: &Tally| whole.text.as_bytes()[tally.offset];
    let meanings = wall_grid.tallies().iter().map(first_byte).map(cell_of).collect();
    let mut warnings = Vec::new();
    let level = wall_grid.into_level(meanings, choices, &mut warnings)?;
    Ok(Loaded::new(level, "movingai", warnings))
}

/// Reads up to the line `map`, and gives the width and the height.
fn read_header<'a>(
    source: &Source,
    lines: impl Iterator<Item = TextSpan<'a>>,
) -> Result<[usize; 2], Error> {
    let mut size = [None; 2];
    for line in lines {
        let entry = Entry::parse(line).ok_or_else(|| source.error(line.offset, HEADER))?;
        match (entry.key, size) {
            (Key::Type, _) => {}
            (Key::Width, [None, _]) => size[0] = Some(entry.side(source)?),
            (Key::Height, [_, None]) => size[1] = Some(entry.side(source)?),
            (Key::Map, [Some(width), Some(height)]) => return Ok([width, height]),
            _ => return Err(source.error(line.offset, HEADER)),
        }
    }
    Err(source.error(source.text.trim_end().len(), HEADER))
}

fn cell_of(terrain: u8) -> GridCell {
    match terrain {
        // These are passable ground and swamp. `@` and `O` are out of bounds.
        b'.' | b'G' | b'S' => GridCell::Open,
        b'@' => GridCell::Wall(1),
        b'O' => GridCell::Wall(2),
        // Trees get the mossy wall, and water the slate one.
        b'T' => GridCell::Wall(4),
        b'W' => GridCell::Wall(6),
        _ => GridCell::Wall(terrain.into()),
    }
}

#[cfg(test)]
mod tests {
    use crate::formats::testing::{assert_refused, loaded, wall_numbers};

    const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n@.GS\nOTWX\n";

    #[test]
    fn a_map_is_read_however_it_was_saved() {
        for (name, text) in [
            ("a.map", MAP.to_owned()),
            ("a.txt", MAP.replace('\n', " \r\n")),
            ("a.map", format!("\u{feff}\n{}\n\n", MAP.replace('\n', "\r"))),
            ("a.md", format!("A map\n```\n{MAP}```\nThat was it.")),
            ("a.map", MAP.replace("height 2\nwidth 4", "Width\t4\nHeight  2")),
        ] {
            let loaded = loaded(name, &text);
            assert_eq!(wall_numbers(&loaded.level), "1 . . ./2 4 6 88", "{text:?}");
            assert_eq!((loaded.format, loaded.level.name.as_str()), ("movingai", "a"));
        }
    }

    #[test]
    fn a_fault_is_shown_at_its_place() {
        for (from, to, place, cause) in [
            ("height 2", "height two", (2, 8), "not `two`"),
            ("width 4", "width 4000000000", (3, 7), "1 to 4096"),
            ("width 4\n", "", (3, 1), "`width N`"),
            ("map\n", "", (4, 1), "`map`"),
            ("height 2", "height 3", (6, 5), "ends after 2 rows"),
            ("height 2", "height 1", (6, 1), "past its height"),
            ("@.GS", "@.G", (5, 4), "has 3 cells"),
            ("@.GS", "@.GS..", (5, 5), "has 6 cells"),
            ("@.GS", "@ GS", (5, 2), "U+0020"),
        ] {
            assert_refused("a.map", &MAP.replace(from, to), place, cause);
        }
    }
}
