//! The cells of tile layers, in each of their encodings.

use std::io::Read;
use std::num::NonZeroU32;

use ::tiled::Map;
use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{IVec2, UVec2};

use super::tiles::Cutting;
use crate::formats::Error;
use crate::formats::error::quoted;
use crate::formats::source::Source;

/// The bits of a tile's number that flip it: horizontally, vertically and diagonally.
const FLIPS: [u32; 3] = [1 << 31, 1 << 30, 1 << 29];
const NUMBER: u32 = (1 << 29) - 1;

/// A tile as it was put on the map: its number among all tilesets, and its flips.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stamp(NonZeroU32);

/// What a map's file holds for its tile layers. Nothing is unpacked until all sizes are checked.
#[derive(Default)]
pub struct Contents {
    /// The number of each tileset's first tile.
    pub first_gids: Vec<u32>,
    pub layers: usize,
    pub packed: Vec<Packed>,
}

/// A finite layer, or a chunk of an infinite one.
pub struct Packed {
    pub layer: usize,
    /// In the file.
    pub offset: usize,
    pub corner: IVec2,
    pub size: UVec2,
    /// Its encoding and its compression.
    pub packing: [Option<String>; 2],
    pub text: String,
    /// Its cells, where each has an element of its own.
    pub listed: Vec<u32>,
}

/// The tiles of every layer.
pub struct Cells {
    /// Each tileset's first number and its index, in order.
    tilesets: Vec<(u32, usize)>,
    /// By layer: the corner, the width and the numbers of each of its parts.
    layers: Vec<Vec<(IVec2, usize, Vec<u32>)>>,
}

impl Cells {
    pub fn unpack(contents: Contents, source: &Source, map: &Map) -> Result<Self, Error> {
        if contents.first_gids.len() != map.tilesets().len() {
            return Err(Error::in_file(source.path, "a tileset is out of place in it"));
        }
        let mut tilesets: Vec<_> = contents.first_gids.into_iter().zip(0..).collect();
        tilesets.sort_unstable();
        let mut layers = vec![Vec::new(); contents.layers];
        for packed in contents.packed {
            let Packed { layer, offset, corner, size, .. } = packed;
            let gids = decode(packed, tilesets.first().map_or(u32::MAX, |it| it.0));
            layers[layer].push((
                corner,
                size.x as usize,
                gids.map_err(|cause| source.error(offset, cause))?,
            ));
        }
        Ok(Self { tilesets, layers })
    }

    pub fn for_each(&self, layer: u32, mut visit: impl FnMut(IVec2, Stamp)) {
        for (corner, width, gids) in self.layers.get(layer as usize).into_iter().flatten() {
            for (y, row) in (corner.y..).zip(gids.chunks(*width)) {
                for (x, &gid) in (corner.x..).zip(row).filter(|(_, gid)| *gid & NUMBER != 0) {
                    NonZeroU32::new(gid)
                        .into_iter()
                        .for_each(|gid| visit(IVec2::new(x, y), Stamp(gid)));
                }
            }
        }
    }

    /// The index of a tile's tileset, and its own number there.
    pub fn locate(&self, tile: Stamp) -> (usize, u32) {
        let number = tile.0.get() & NUMBER;
        let (first, index) = self.tilesets[self.tilesets.partition_point(|it| it.0 <= number) - 1];
        (index, number - first)
    }

    pub fn cutting<'map>(&self, tile: Stamp, map: &'map Map) -> Cutting<'map> {
        let (tileset, id) = self.locate(tile);
        Cutting {
            tileset: &map.tilesets()[tileset],
            id,
            flips: FLIPS.map(|bit| tile.0.get() & bit != 0),
        }
    }
}

fn decode(packed: Packed, first_gid: u32) -> Result<Vec<u32>, String> {
    let (cells, text) = (packed.size.element_product() as usize, &packed.text);
    let gids = match packed.packing[0].as_deref() {
        None => packed.listed,
        Some("csv") => (text.trim_end().trim_end_matches(',').split([',']).map(str::trim_ascii))
            .take(cells + 1)
            .map(|gid| gid.parse().map_err(|_| format!("{} is not a tile", quoted(gid))))
            .collect::<Result<_, _>>()?,
        Some("base64") => inflate(text, packed.packing[1].as_deref(), cells + 1)
            .map_err(|cause| format!("this layer cannot be unpacked: {cause}"))?,
        Some(other) => return Err(format!("{} is not an encoding", quoted(other))),
    };
    match gids.iter().map(|gid| gid & NUMBER).find(|gid| (1..first_gid).contains(gid)) {
        _ if gids.len() > cells => Err(format!("there are more than {cells} cells")),
        _ if gids.len() < cells => Err(format!("there are {} cells, not {cells}", gids.len())),
        Some(gid) => Err(format!("tile {gid} belongs to no tileset")),
        None => Ok(gids),
    }
}

fn inflate(
    text: &str,
    compression: Option<&str>,
    most_cells: usize,
) -> Result<Vec<u32>, Box<dyn std::error::Error>> {
    let packed = BASE64_STANDARD.decode(text.lines().map(str::trim_ascii).collect::<String>())?;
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
