//! Checking a file's XML, and writing it again in a form that the `tiled` crate is safe to read.
//!
//! That crate trusts its input: it inflates without bound, allocates whatever a count promises,
//! recurses, and panics on a short layer. It also lacks the plain XML encoding.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use quick_xml::events::{BytesEnd, BytesStart, BytesText, Event};
use quick_xml::{Reader, Writer};

use crate::formats::Error;
use crate::formats::error::quoted;
use crate::formats::plan::map_size;
use crate::formats::source::Source;
use crate::limits;
use crate::world::LevelError;

const DEEPEST: usize = 64;
/// A chunk lies within so many cells of the origin.
const FARTHEST_CHUNK: u32 = 1 << 20;
/// However small a chunk is, the crate may allocate so many cells for it.
const LEAST_CHUNK_CELLS: usize = 256;
/// The bits of a tile's number that flip it.
const FLIPS: u32 = 0xe000_0000;

pub fn rewrite(source: &Source, is_map: bool) -> Result<Vec<u8>, Error> {
    // The first pass only adds up the sizes, so that too much is refused before any is inflated.
    Screen::new(source, is_map, false).run()?;
    Screen::new(source, is_map, true).run()
}

struct Screen<'a> {
    source: &'a Source<'a>,
    is_map: bool,
    decodes: bool,
    reader: Reader<&'a [u8]>,
    writer: Writer<Vec<u8>>,
    /// Where the latest event starts.
    offset: usize,
    is_infinite: bool,
    first_gid: Option<u32>,
    /// The cells of the present layer or chunk, and of all so far.
    cells: usize,
    all_cells: usize,
    /// The present layer's encoding and compression.
    packing: [Option<String>; 2],
}

impl<'a> Screen<'a> {
    fn new(source: &'a Source, is_map: bool, decodes: bool) -> Self {
        let mut reader = Reader::from_str(&source.text);
        reader.expand_empty_elements(true);
        let (offset, is_infinite, first_gid, cells, all_cells, packing) = Default::default();
        let writer = Writer::new(Vec::new());
        Self {
            source,
            is_map,
            decodes,
            reader,
            writer,
            offset,
            is_infinite,
            first_gid,
            cells,
            all_cells,
            packing,
        }
    }

    fn run(mut self) -> Result<Vec<u8>, Error> {
        let mut depth = 0;
        loop {
            match self.next()? {
                Event::Start(_) if depth == DEEPEST => {
                    return Err(self.error("this is nested too deeply"));
                }
                Event::Start(tag) => depth += usize::from(self.open(tag, depth)?),
                Event::Eof if depth > 0 => return Err(self.error("the file ends too soon")),
                Event::Eof => return Ok(self.writer.into_inner()),
                event => {
                    depth = depth.saturating_sub(matches!(event, Event::End(_)).into());
                    self.write(event);
                }
            }
        }
    }

    fn next(&mut self) -> Result<Event<'a>, Error> {
        self.offset = self.reader.buffer_position();
        let event = self.reader.read_event();
        // After text, the reader has taken the next tag's bracket already.
        let is_past_bracket = self.source.text.as_bytes()[..self.offset].ends_with(b"<");
        self.offset -= usize::from(is_past_bracket);
        event.map_err(|cause| self.error(cause))
    }

    fn write(&mut self, event: Event) {
        if self.decodes {
            self.writer.write_event(event).expect("memory takes any write");
        }
    }

    fn error(&self, cause: impl std::fmt::Display) -> Error {
        self.source.error(self.offset, cause)
    }

    fn text(&self, tag: &BytesStart, name: &str) -> Result<Option<String>, Error> {
        let attribute = tag.try_get_attribute(name).map_err(|cause| self.error(cause))?;
        Ok(attribute.map(|it| String::from_utf8_lossy(&it.value).into_owned()))
    }

    fn number<T: std::str::FromStr>(&self, tag: &BytesStart, name: &str) -> Result<T, Error> {
        let text = self.text(tag, name)?.unwrap_or_default();
        text.parse().map_err(|_| self.error(format!("`{name}` cannot be {}", quoted(text))))
    }

    /// Writes an element's start, or all of it. True if it is left open.
    fn open(&mut self, mut tag: BytesStart<'a>, depth: usize) -> Result<bool, Error> {
        if !self.is_map && self.text(&tag, "template")?.is_some() {
            return Err(self.error("only a map's own objects may use templates"));
        }
        let mut holds_cells = false;
        match tag.local_name().as_ref() {
            b"map" if depth == 0 => {
                self.is_infinite = self.text(&tag, "infinite")?.as_deref() == Some("1")
            }
            _ if depth == 0 && self.is_map => {
                return Err(self.error("this is not a map; open a TMX file"));
            }
            b"tileset" => {
                if depth > 0 {
                    let first: u32 = self.number(&tag, "firstgid")?;
                    self.first_gid = Some(self.first_gid.map_or(first, |known| known.min(first)));
                }
                // The picture tells these better.
                tag = replaced(&tag, [("tilecount", Some("0")), ("columns", Some("0"))]);
            }
            b"layer" if !self.is_infinite => self.measure(&tag)?,
            b"data" => {
                self.packing = [self.text(&tag, "encoding")?, self.text(&tag, "compression")?];
                tag = replaced(&tag, [("encoding", Some("base64")), ("compression", None)]);
                holds_cells = !self.is_infinite;
            }
            b"chunk" => {
                let corner: [i32; 2] = [self.number(&tag, "x")?, self.number(&tag, "y")?];
                if corner.iter().any(|it| it.unsigned_abs() > FARTHEST_CHUNK) {
                    return Err(self.error("this chunk is too far from the origin"));
                }
                self.measure(&tag)?;
                holds_cells = true;
            }
            _ => {}
        }
        let end = tag.to_end().into_owned();
        self.write(Event::Start(tag));
        if holds_cells {
            self.rewrite_cells(end)?;
        }
        Ok(!holds_cells)
    }

    fn measure(&mut self, tag: &BytesStart) -> Result<(), Error> {
        let size = map_size([self.number(tag, "width")?, self.number(tag, "height")?]);
        self.cells = size.map_err(|cause| self.error(cause))?.element_product() as usize;
        Ok(())
    }

    fn rewrite_cells(&mut self, end: BytesEnd) -> Result<(), Error> {
        self.all_cells += self.cells.max(LEAST_CHUNK_CELLS);
        LevelError::at_most(self.all_cells, limits::LAYER_CELLS, "cells in its layers")
            .map_err(|cause| self.error(cause))?;
        let (start, mut text, mut listed) = (self.offset, String::new(), Vec::new());
        loop {
            match self.next()? {
                Event::Text(part) if self.decodes => text += &String::from_utf8_lossy(&part),
                Event::Start(tag) if tag.name().as_ref() == b"tile" => {
                    let has_gid = self.text(&tag, "gid")?.is_some();
                    listed.push(if has_gid { self.number(&tag, "gid")? } else { 0 });
                }
                Event::End(tag) if tag.name() == end.name() => break,
                Event::Start(_) | Event::Eof => {
                    return Err(self.error("the layer's cells end too soon"));
                }
                _ => {}
            }
        }
        if self.decodes {
            let gids =
                self.decode(&text, listed).map_err(|cause| self.source.error(start, cause))?;
            let bytes: Vec<u8> = gids.into_iter().flat_map(u32::to_le_bytes).collect();
            self.write(Event::Text(BytesText::from_escaped(BASE64_STANDARD.encode(bytes))));
            self.write(Event::End(end));
        }
        Ok(())
    }

    fn decode(&self, text: &str, listed: Vec<u32>) -> Result<Vec<u32>, String> {
        let gids = match self.packing[0].as_deref() {
            None => listed,
            Some("csv") => (text.trim_end().trim_end_matches(',').split(',').map(str::trim_ascii))
                .take(self.cells + 1)
                .map(|gid| gid.parse().map_err(|_| format!("{} is not a tile", quoted(gid))))
                .collect::<Result<_, _>>()?,
            Some("base64") => inflate(text, self.packing[1].as_deref(), self.cells + 1)
                .map_err(|cause| format!("this layer cannot be unpacked: {cause}"))?,
            Some(other) => return Err(format!("{} is not an encoding", quoted(other))),
        };
        let has_no_tileset = |gid: &u32| *gid != 0 && self.first_gid.is_none_or(|it| *gid < it);
        match gids.iter().map(|gid| gid & !FLIPS).find(has_no_tileset) {
            _ if gids.len() > self.cells => {
                Err(format!("there are more than {} cells", self.cells))
            }
            _ if gids.len() < self.cells => {
                Err(format!("there are {} cells, not {}", gids.len(), self.cells))
            }
            Some(gid) => Err(format!("tile {gid} belongs to no tileset")),
            None => Ok(gids),
        }
    }
}

fn inflate(
    text: &str,
    compression: Option<&str>,
    most_cells: usize,
) -> Result<Vec<u32>, Box<dyn std::error::Error>> {
    let packed = BASE64_STANDARD.decode(text.split_ascii_whitespace().collect::<String>())?;
    let reader: Box<dyn Read> = match compression {
        None | Some("") => Box::new(&packed[..]),
        Some("zlib") => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
        Some("gzip") => Box::new(flate2::bufread::GzDecoder::new(&packed[..])),
        Some("zstd") => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..])?),
        Some(other) => return Err(format!("{} is not a compression", quoted(other)).into()),
    };
    let mut bytes = Vec::new();
    reader.take(4 * most_cells as u64).read_to_end(&mut bytes)?;
    Ok(bytes.as_chunks().0.iter().map(|&gid| u32::from_le_bytes(gid)).collect())
}

/// A tag with some attributes set to other values, or removed.
fn replaced<'a>(tag: &BytesStart<'a>, changes: [(&str, Option<&str>); 2]) -> BytesStart<'a> {
    let mut new = tag.clone();
    let is_kept = |key: &[u8]| changes.iter().all(|(name, _)| name.as_bytes() != key);
    new.clear_attributes();
    for attribute in tag.attributes().with_checks(false).flatten().filter(|it| is_kept(it.key.0)) {
        // It is written between double quotes, which it may have held between single ones.
        let value = String::from_utf8_lossy(&attribute.value).replace('"', "&quot;");
        new.push_attribute((attribute.key.0, value.as_bytes()));
    }
    new.with_attributes(changes.into_iter().filter_map(|(name, value)| Some((name, value?))))
}
