//! Reads Wolfenstein 3D's maps. MAPHEAD lists the offset of each map's header in GAMEMAPS, and the
//! header points at the map's planes. A plane is compressed twice: with RLEW, a run-length encoding
//! of 16-bit words, and then with Carmack compression, a kind of LZ77.

use glam::{IVec2, UVec2};

use super::bytes::{Bytes, offsets, words};
use crate::formats::{Error, printable};

/// MAPHEAD has room for this many offsets, after its two-byte RLEW tag.
const MOST_MAPS: usize = 100;
/// A map's header has the offsets of three planes (12 bytes), their lengths (6), the width and the
/// height (4), and the name (16).
const HEADER_BYTES: usize = 38;
/// Where the 16-bit fields of a map's header start.
const LENGTHS_AT: usize = 12;
/// Where the name starts in a map's header.
const NAME_AT: usize = 22;
/// In Carmack compression, the high byte of a copy from up to 255 words back.
const NEAR_COPY: u8 = 0xa7;
/// In Carmack compression, the high byte of a copy from an absolute position.
const FAR_COPY: u8 = 0xa8;

const CUT_SHORT: &str = "its data ends too soon";
const OVERRUNS: &str = "it expands to more than it declares";

pub struct Maps {
    file: Bytes,
    /// The word that starts a run in RLEW.
    run_tag: u16,
    /// The number of each map, and the offset of its header.
    headers: Vec<(usize, usize)>,
    /// Whether the planes have Carmack compression. An editor's MAPTEMP has only RLEW.
    is_carmackised: bool,
}

/// A code for the wall and one for the object in each cell.
pub struct Planes {
    pub size: UVec2,
    pub walls: Vec<u16>,
    pub objects: Vec<u16>,
}

impl Planes {
    /// The wall code of a cell, or 0 outside the map.
    pub fn wall(&self, cell: IVec2) -> u16 {
        let is_inside = cell.as_uvec2().cmplt(self.size).all();
        if is_inside { self.walls[(cell.y * self.size.x as i32 + cell.x) as usize] } else { 0 }
    }

    pub fn object(&self, cell: IVec2) -> u16 {
        self.objects[(cell.y * self.size.x as i32 + cell.x) as usize]
    }
}

impl Maps {
    pub fn new(head: &Bytes, file: Bytes, is_carmackised: bool) -> Result<Self, Error> {
        // The file must hold at least the tag and one offset, which is six bytes.
        let (tag, slots) = head.slice(0, head.len().max(6), "the list of maps")?.split_at(2);
        if slots.len() < 4 * MOST_MAPS && !slots.len().is_multiple_of(4) {
            return Err(head.error(head.len(), "it ends within the offset of a map"));
        }
        let slots = offsets(slots).take(MOST_MAPS).enumerate();
        let headers: Vec<_> = slots.filter_map(|(map, offset)| Some((map, offset?))).collect();
        if headers.is_empty() {
            return Err(head.error(2, "it lists no map"));
        }
        Ok(Self { file, run_tag: u16::from_le_bytes([tag[0], tag[1]]), headers, is_carmackised })
    }

    /// Returns the number and the name of each map. There is at least one.
    pub fn names(&self) -> Result<Vec<(usize, String)>, Error> {
        let name = |&(map, _): &(usize, usize)| {
            let name =
                self.header(map)?[NAME_AT..].split(|&byte| byte == 0).next().unwrap_or_default();
            Ok((map, printable(String::from_utf8_lossy(name).trim())))
        };
        self.headers.iter().map(name).collect()
    }

    fn header(&self, map: usize) -> Result<&[u8], Error> {
        let offset = self.headers.iter().find(|it| it.0 == map).map_or(usize::MAX, |it| it.1);
        self.file.slice(offset, HEADER_BYTES, format!("the header of map {map}"))
    }

    /// Decompresses a map's wall plane and object plane. The game does not use the third.
    pub fn planes(&self, map: usize) -> Result<Planes, Error> {
        let header = self.header(map)?;
        let numbers: Vec<u16> = words(&header[LENGTHS_AT..NAME_AT]).collect();
        let size = UVec2::new(numbers[3].into(), numbers[4].into());
        let plane = |index: usize| {
            let what = format!("plane {index} of map {map}");
            let offset = offsets(header).nth(index).flatten().unwrap_or(0);
            let packed = self.file.slice(offset, numbers[index].into(), &what)?;
            let fault =
                |cause: &str| self.file.error(offset, format!("{what} is damaged: {cause}"));
            let runs = if self.is_carmackised {
                carmack_expand(packed)
            } else {
                Ok(words(packed).collect())
            };
            let codes = runs.and_then(|runs| rlew_expand(&runs, self.run_tag)).map_err(fault)?;
            if codes.is_empty() || codes.len() as u64 != size.as_u64vec2().element_product() {
                return Err(fault(&format!("{} cells are not {}x{}", codes.len(), size.x, size.y)));
            }
            Ok(codes)
        };
        Ok(Planes { size, walls: plane(0)?, objects: plane(1)? })
    }
}

/// Undoes Carmack compression. After the output's length in bytes, each word is either a literal,
/// or a count and a tag that are followed by the place to copy that many words from.
pub fn carmack_expand(packed: &[u8]) -> Result<Vec<u16>, &'static str> {
    let mut bytes = packed.iter().copied();
    let mut next = || bytes.next().ok_or(CUT_SHORT);
    let length = usize::from(u16::from_le_bytes([next()?, next()?]) / 2);
    let mut out = Vec::with_capacity(length);
    while out.len() < length {
        let (count, first) = match [next()?, next()?] {
            // A count of zero escapes a literal whose high byte is a tag. Its low byte follows.
            [0, high @ (NEAR_COPY | FAR_COPY)] => {
                out.push(u16::from_le_bytes([next()?, high]));
                continue;
            }
            [count, NEAR_COPY] => (count, out.len().wrapping_sub(next()?.into())),
            [count, FAR_COPY] => (count, u16::from_le_bytes([next()?, next()?]).into()),
            word => {
                out.push(u16::from_le_bytes(word));
                continue;
            }
        };
        if first >= out.len() {
            return Err("it copies from where nothing is");
        }
        // The copy goes word by word, since it may overlap what it writes.
        for index in first..first + usize::from(count) {
            out.push(out[index]);
        }
    }
    if out.len() == length { Ok(out) } else { Err(OVERRUNS) }
}

/// Undoes RLEW. After the output's length in bytes, each word is either a literal, or `tag`
/// followed by a count and the word to repeat.
pub fn rlew_expand(packed: &[u16], tag: u16) -> Result<Vec<u16>, &'static str> {
    let mut words = packed.iter().copied();
    let mut next = || words.next().ok_or(CUT_SHORT);
    let length = usize::from(next()? / 2);
    let mut out = Vec::with_capacity(length);
    while out.len() < length {
        match next()? {
            word if word == tag => {
                let count = usize::from(next()?);
                out.resize(out.len() + count, next()?);
            }
            word => out.push(word),
        }
    }
    if out.len() == length { Ok(out) } else { Err(OVERRUNS) }
}
