//! Sanitises the XML of a Tiled file: checks it against the limits, and writes it again in a form
//! that the `tiled` crate can safely read.
//!
//! That crate trusts its input: it inflates without bound, allocates whatever a count promises,
//! recurses, and panics on a short layer. So the cells of layers are taken out of the XML, and
//! [`super::cells`] decodes them. The crate also refuses some valid files, so what gridcast has no
//! use for is left out, and what the crate wrongly demands is filled in.

use glam::{IVec2, UVec2};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, Writer};

use super::cells::{Contents, HEXAGONAL_TURN, Packed, from_base64};
use super::first_edition;
use super::properties::Place;
use crate::formats::error::quoted;
use crate::formats::source::Source;
use crate::formats::wall_grid::map_size;
use crate::formats::{Edition, Error};
use crate::limits;
use crate::world::LevelError;

/// How deeply elements may nest, which bounds the recursion of the `tiled` crate.
const MOST_DEPTH: usize = 64;
/// A chunk must lie within this many cells of the origin, so that no coordinate overflows.
const FARTHEST_CHUNK: u32 = 1 << 20;
/// A chunk counts as at least this many cells, so that the limit on cells bounds the chunks too.
const LEAST_CHUNK_CELLS: usize = 16;

/// Returns the sanitised XML, and the cells that were taken out of it. Each layer's `id` in the XML
/// is replaced by the layer's index in the contents, and each object's by the object's. The crate
/// keeps no places, so each property's name is [labelled](Place::label) with its own. `file` is the
/// number of the source, of which the map is 0.
pub fn rewrite(
    source: &Source,
    file: usize,
    edition: Edition,
) -> Result<(Vec<u8>, Contents), Error> {
    let sanitiser = Sanitiser {
        source,
        file,
        edition,
        is_map: file == 0,
        reader: Reader::from_str(&source.text),
        writer: Writer::new(Vec::new()),
        offset: 0,
        is_infinite: false,
        layer_size: UVec2::ZERO,
        all_cells: 0,
        encoding: None,
        compression: None,
        contents: Contents::default(),
    };
    sanitiser.run()
}

struct Sanitiser<'a> {
    source: &'a Source<'a>,
    file: usize,
    edition: Edition,
    /// Whether the file is the map itself, and not a tileset or a template.
    is_map: bool,
    reader: Reader<&'a [u8]>,
    writer: Writer<Vec<u8>>,
    /// The byte offset at which the latest XML event starts.
    offset: usize,
    is_infinite: bool,
    layer_size: UVec2,
    all_cells: usize,
    /// The encoding of the current layer.
    encoding: Option<String>,
    /// The compression of the current layer.
    compression: Option<String>,
    contents: Contents,
}

impl<'a> Sanitiser<'a> {
    fn run(mut self) -> Result<(Vec<u8>, Contents), Error> {
        let mut depth = 0;
        let mut elements = 0;
        loop {
            let event = self.next()?;
            elements += usize::from(matches!(event, Event::Start(_) | Event::Empty(_)));
            let kept = match event {
                _ if elements > limits::XML_ELEMENTS => {
                    let limit = limits::XML_ELEMENTS;
                    return Err(self
                        .error(format!("the file has over {limit} elements, which is the limit")));
                }
                Event::Start(_) if depth == MOST_DEPTH => {
                    return Err(self.error("this is nested too deeply"));
                }
                Event::Start(tag) => {
                    let kept = self.open(tag, depth, true)?;
                    depth += usize::from(kept.is_some());
                    kept.map(Event::Start)
                }
                Event::Empty(tag) => self.open(tag, depth, false)?.map(Event::Empty),
                Event::Eof if depth > 0 => return Err(self.error("the file ends too soon")),
                Event::Eof if elements == 0 => return Err(self.error("there is no XML in it")),
                Event::Eof => return Ok((self.writer.into_inner(), self.contents)),
                event => {
                    depth = depth.saturating_sub(matches!(event, Event::End(_)).into());
                    Some(event)
                }
            };
            if let Some(event) = kept {
                self.writer.write_event(event).expect("memory takes any write");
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

    /// Handles an opening tag, and returns the tag to write in its place. `None` means that the
    /// whole element has been read, and is left out of the XML.
    fn open(
        &mut self,
        tag: BytesStart<'a>,
        depth: usize,
        has_body: bool,
    ) -> Result<Option<BytesStart<'a>>, Error> {
        if !self.is_map && self.text(&tag, "template")?.is_some() {
            return Err(self.error("only a map's own objects may use templates"));
        }
        match tag.local_name().as_ref() {
            b"map" if depth == 0 => {
                self.is_infinite = self.text(&tag, "infinite")?.as_deref() == Some("1")
            }
            _ if depth == 0 && self.is_map => {
                return Err(self.error("this is not a map; open a TMX file"));
            }
            b"tileset" => {
                if depth > 0 {
                    self.contents.first_gids.push(self.number(&tag, "firstgid")?);
                }
                if self.text(&tag, "source")?.is_none() {
                    self.number::<u32>(&tag, "tilewidth")?;
                    self.number::<u32>(&tag, "tileheight")?;
                }
                // The crate would allocate for these counts, and the image's size gives them
                // anyway.
                return Ok(Some(replaced(&tag, &[("tilecount", "0"), ("columns", "0")])));
            }
            b"wangsets" | b"imagelayer" => return self.skip(&tag, has_body),
            b"image" => return self.take_image(&tag, has_body),
            b"capsule" if self.edition == Edition::First && !has_body => {
                return Ok(Some(BytesStart::new("point")));
            }
            // Tiled writes a colour that was never set as an empty value, which the crate refuses.
            b"property"
                if !has_body && self.text(&tag, "value")?.is_none_or(|it| it.is_empty()) =>
            {
                return Ok(None);
            }
            b"property" => {
                let name = self.text(&tag, "name")?.unwrap_or_default();
                let name = quick_xml::escape::unescape(&name).unwrap_or(name.as_str().into());
                let label = Place { file: self.file, offset: self.offset }.label(&name);
                let tag = replaced(&tag, &[("name", &label)]);
                return match self.edition {
                    Edition::Latest => Ok(Some(tag)),
                    Edition::First if first_edition::reads(&name) => self.round(tag).map(Some),
                    Edition::First => self.skip(&tag, has_body),
                };
            }
            b"object" => {
                let id = self.text(&tag, "id")?.and_then(|id| id.parse().ok());
                let index = self.contents.objects.len().to_string();
                self.contents.objects.push((id.unwrap_or(0), self.offset));
                let tag = replaced(&tag, &[("id", &index)]);
                let gid = self.text(&tag, "gid")?.and_then(|gid| gid.parse::<u32>().ok());
                return Ok(Some(match gid {
                    Some(gid) => replaced(&tag, &[("gid", &(gid & !HEXAGONAL_TURN).to_string())]),
                    None => tag,
                }));
            }
            b"layer" => {
                self.layer_size = if self.is_infinite { UVec2::ZERO } else { self.measure(&tag)? };
                self.contents.layers += 1;
                return Ok(Some(replaced(
                    &tag,
                    &[("id", &(self.contents.layers - 1).to_string())],
                )));
            }
            b"data" => {
                self.encoding = self.text(&tag, "encoding")?;
                self.compression = self.text(&tag, "compression")?;
                if !self.is_infinite {
                    self.take_cells(IVec2::ZERO, self.layer_size, has_body)?;
                } else if has_body {
                    self.take_chunks()?;
                }
                return Ok(None);
            }
            _ => {}
        }
        Ok(Some(tag))
    }

    /// Leaves an element out, with all that is in it.
    fn skip(&mut self, tag: &BytesStart, has_body: bool) -> Result<Option<BytesStart<'a>>, Error> {
        if has_body {
            self.reader.read_to_end(tag.name()).map_err(|cause| self.error(cause))?;
        }
        Ok(None)
    }

    /// Gives a property the value that the first edition read from it.
    fn round(&self, tag: BytesStart<'a>) -> Result<BytesStart<'a>, Error> {
        let is_float = self.text(&tag, "type")?.as_deref() == Some("float");
        let value = self.text(&tag, "value")?.filter(|_| is_float);
        Ok(match value.and_then(|it| first_edition::rounded(&it)) {
            Some(value) => replaced(&tag, &[("type", "string"), ("value", &value)]),
            None => tag,
        })
    }

    /// Writes an `<image>` with a source and a size, both of which are optional. An embedded picture
    /// is moved into the contents, and a size of 0 stands for that of the file.
    fn take_image(
        &mut self,
        tag: &BytesStart<'a>,
        has_body: bool,
    ) -> Result<Option<BytesStart<'a>>, Error> {
        let mut image = tag.clone();
        let name = format!("embedded picture {}-{}", self.file, self.offset);
        for (key, default) in [("source", name.as_str()), ("width", "0"), ("height", "0")] {
            if self.text(tag, key)?.is_none_or(|it| it.is_empty()) {
                image = replaced(&image, &[(key, default)]);
            }
        }
        if has_body {
            let body = self.reader.read_text(tag.name()).map_err(|cause| self.error(cause))?;
            // The body is `<data encoding="base64">`, the file, and `</data>`.
            if let Some(data) = body.split(['<', '>']).nth(2).filter(|_| body.contains("<data")) {
                let damaged = |cause| self.error(format!("this picture is not Base64: {cause}"));
                let file = from_base64(data).map_err(damaged)?;
                self.contents.pictures.insert(name, file);
            }
        }
        self.writer.write_event(Event::Empty(image)).expect("memory takes any write");
        Ok(None)
    }

    /// Reads and checks the `width` and `height` of a layer or a chunk.
    fn measure(&self, tag: &BytesStart) -> Result<UVec2, Error> {
        map_size([self.number(tag, "width")?, self.number(tag, "height")?])
            .map_err(|cause| self.error(cause))
    }

    /// Moves the chunks of an infinite map's `<data>` element into the contents.
    fn take_chunks(&mut self) -> Result<(), Error> {
        loop {
            match self.next()? {
                Event::Start(tag) if tag.name().as_ref() == b"chunk" => {
                    let corner = IVec2::new(self.number(&tag, "x")?, self.number(&tag, "y")?);
                    if corner.to_array().iter().any(|it| it.unsigned_abs() > FARTHEST_CHUNK) {
                        return Err(self.error("this chunk is too far from the origin"));
                    }
                    self.take_cells(corner, self.measure(&tag)?, true)?;
                }
                Event::End(_) => return Ok(()),
                Event::Comment(_) => {}
                Event::Text(text) if text.trim_ascii().is_empty() => {}
                _ => return Err(self.error("a layer of an infinite map is made of chunks")),
            }
        }
    }

    /// Moves the encoded cells of the current `<data>` or `<chunk>` element into the contents.
    fn take_cells(&mut self, corner: IVec2, size: UVec2, has_body: bool) -> Result<(), Error> {
        let layer = self.contents.layers.checked_sub(1).filter(|_| self.is_map);
        let layer = layer.ok_or_else(|| self.error("these data belong to no layer"))?;
        self.all_cells += (size.element_product() as usize).max(LEAST_CHUNK_CELLS);
        LevelError::at_most(self.all_cells, limits::LAYER_CELLS, "cells in its layers")
            .map_err(|cause| self.error(cause))?;
        let mut packed = Packed {
            layer,
            offset: self.offset,
            corner,
            size,
            encoding: self.encoding.clone(),
            compression: self.compression.clone(),
            text: String::new(),
            listed: Vec::new(),
        };
        if has_body {
            self.read_cells(&mut packed)?;
        }
        self.contents.packed.push(packed);
        Ok(())
    }

    /// Reads encoded text or `<tile>` elements, up to the end of the current element.
    fn read_cells(&mut self, packed: &mut Packed) -> Result<(), Error> {
        let mut is_in_tile = false;
        loop {
            let event = self.next()?;
            match &event {
                Event::Text(part) if packed.encoding.is_some() => {
                    packed.text += str::from_utf8(part).map_err(|cause| self.error(cause))?
                }
                Event::Start(tag) | Event::Empty(tag)
                    if tag.name().as_ref() == b"tile" && !is_in_tile =>
                {
                    let has_gid =
                        tag.try_get_attribute("gid").map_err(|cause| self.error(cause))?.is_some();
                    packed.listed.push(if has_gid { self.number(tag, "gid")? } else { 0 });
                    is_in_tile = matches!(event, Event::Start(_));
                }
                Event::End(_) if is_in_tile => is_in_tile = false,
                Event::End(_) => return Ok(()),
                Event::Start(_) | Event::Empty(_) | Event::Eof => {
                    return Err(self.error("the layer's cells end too soon"));
                }
                _ => {}
            }
        }
    }
}

/// A tag with some attributes set to other values.
fn replaced<'a>(tag: &BytesStart<'a>, changes: &[(&str, &str)]) -> BytesStart<'a> {
    let mut new = tag.clone();
    let is_kept = |key: &[u8]| changes.iter().all(|(name, _)| name.as_bytes() != key);
    new.clear_attributes();
    for attribute in tag.attributes().with_checks(false).flatten().filter(|it| is_kept(it.key.0)) {
        // A value that was in single quotes may hold double ones, and is now written between those.
        let value = String::from_utf8_lossy(&attribute.value).replace('"', "&quot;");
        new.push_attribute((attribute.key.0, value.as_bytes()));
    }
    new.with_attributes(changes.iter().copied())
}
