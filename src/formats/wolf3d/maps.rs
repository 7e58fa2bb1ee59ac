//! MAPHEAD and GAMEMAPS, and the two compressions of a map's planes.

use glam::{IVec2, UVec2};

use super::bytes::{Bytes, offsets, words};
use crate::formats::{Error, printable};

const MOST_MAPS: usize = 100;
const HEADER_BYTES: usize = 38;
const NEAR_COPY: u8 = 0xa7;
const FAR_COPY: u8 = 0xa8;

const CUT_SHORT: &str = "its data ends too soon";
const OVERRUNS: &str = "it expands to more than it declares";

pub struct Maps {
    file: Bytes,
    run_tag: u16,
    /// The number of each map, and the offset of its header.
    headers: Vec<(usize, usize)>,
    /// An editor's MAPTEMP has only the runs.
    has_copies: bool,
}

/// A code for the wall and one for the object in each cell.
pub struct Planes {
    pub size: UVec2,
    pub walls: Vec<u16>,
    pub objects: Vec<u16>,
}

impl Planes {
    /// 0 outside the map.
    pub fn wall(&self, cell: IVec2) -> u16 {
        let is_inside = cell.as_uvec2().cmplt(self.size).all();
        if is_inside { self.walls[(cell.y * self.size.x as i32 + cell.x) as usize] } else { 0 }
    }

    pub fn object(&self, cell: IVec2) -> u16 {
        self.objects[(cell.y * self.size.x as i32 + cell.x) as usize]
    }
}

impl Maps {
    pub fn new(head: &Bytes, file: Bytes, has_copies: bool) -> Result<Self, Error> {
        let (tag, slots) = head.slice(0, head.len().max(6), "the list of maps")?.split_at(2);
        if slots.len() < 4 * MOST_MAPS && !slots.len().is_multiple_of(4) {
            return Err(head.error(head.len(), "it ends within the offset of a map"));
        }
        let slots = offsets(slots).take(MOST_MAPS).enumerate();
        let headers: Vec<_> = slots.filter_map(|(map, offset)| Some((map, offset?))).collect();
        if headers.is_empty() {
            return Err(head.error(2, "it lists no map"));
        }
        Ok(Self { file, run_tag: u16::from_le_bytes([tag[0], tag[1]]), headers, has_copies })
    }

    /// There is at least one.
    pub fn names(&self) -> Result<Vec<(usize, String)>, Error> {
        let name = |&(map, _): &(usize, usize)| {
            let name = self.header(map)?[22..].split(|&byte| byte == 0).next().unwrap_or_default();
            Ok((map, printable(String::from_utf8_lossy(name).trim())))
        };
        self.headers.iter().map(name).collect()
    }

    fn header(&self, map: usize) -> Result<&[u8], Error> {
        let offset = self.headers.iter().find(|it| it.0 == map).map_or(usize::MAX, |it| it.1);
        self.file.slice(offset, HEADER_BYTES, format!("the header of map {map}"))
    }

    pub fn planes(&self, map: usize) -> Result<Planes, Error> {
        let header = self.header(map)?;
        let numbers: Vec<u16> = words(&header[12..22]).collect();
        let size = UVec2::new(numbers[3].into(), numbers[4].into());
        let plane = |index: usize| {
            let what = format!("plane {index} of map {map}");
            let offset = offsets(header).nth(index).flatten().unwrap_or(0);
            let packed = self.file.slice(offset, numbers[index].into(), &what)?;
            let fault =
                |cause: &str| self.file.error(offset, format!("{what} is damaged: {cause}"));
            let runs =
                if self.has_copies { expand_copies(packed) } else { Ok(words(packed).collect()) };
            let codes = runs.and_then(|runs| expand_runs(&runs, self.run_tag)).map_err(fault)?;
            match codes.len() as u64 == size.as_u64vec2().element_product() && !codes.is_empty() {
                true => Ok(codes),
                false => {
                    Err(fault(&format!("{} cells are not {}x{}", codes.len(), size.x, size.y)))
                }
            }
        };
        Ok(Planes { size, walls: plane(0)?, objects: plane(1)? })
    }
}

/// Carmack's compression: words, and copies of earlier ones.
pub fn expand_copies(packed: &[u8]) -> Result<Vec<u16>, &'static str> {
    let mut bytes = packed.iter().copied();
    let mut next = || bytes.next().ok_or(CUT_SHORT);
    let length = usize::from(u16::from_le_bytes([next()?, next()?]) / 2);
    let mut out = Vec::with_capacity(length);
    while out.len() < length {
        let (count, first) = match [next()?, next()?] {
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
        // Word by word, since a copy may overlap what it writes.
        (first..first + usize::from(count)).for_each(|index| out.push(out[index]));
    }
    if out.len() == length { Ok(out) } else { Err(OVERRUNS) }
}

/// RLEW: words, and runs that start with a tag.
pub fn expand_runs(packed: &[u16], tag: u16) -> Result<Vec<u16>, &'static str> {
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
