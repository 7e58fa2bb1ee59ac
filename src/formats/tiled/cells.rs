//! Decodes the cells of a Tiled map's tile layers, from XML elements, CSV, or Base64 with optional
//! zlib, gzip or zstd compression. Each cell is a global tile ID (GID).

use std::collections::HashMap;
use std::io::Read;
use std::num::NonZeroU32;

use ::tiled::Map;
use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{IVec2, UVec2};

use super::properties::TileName;
use crate::formats::Error;
use crate::formats::error::quoted;
use crate::formats::source::Source;

/// The top three bits of a GID, which flip the tile horizontally, vertically and diagonally.
const FLIPS: [u32; 3] = [1 << 31, 1 << 30, 1 << 29];
/// The fourth bit turns a hexagonal tile. It means nothing here, but a map that was once hexagonal
/// may still have it set.
pub const HEXAGONAL_TURN: u32 = 1 << 28;
/// The other bits of a GID, which number the tile among all tilesets. Zero is an empty cell.
const NUMBER: u32 = HEXAGONAL_TURN - 1;

/// The global tile ID of a cell that is not empty, with its flip bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gid(NonZeroU32);

/// The tile layers of a file, still encoded. Nothing is decoded until all sizes have been checked.
#[derive(Default)]
pub struct Contents {
    /// The GID of each tileset's first tile.
    pub first_gids: Vec<u32>,
    pub layers: usize,
    pub packed: Vec<Packed>,
    /// The ID of each object, and the byte offset of its element.
    pub objects: Vec<(u32, usize)>,
    pub pictures: Embedded,
}

/// The files of pictures that are embedded in the XML, by the names that they have been given.
pub type Embedded = HashMap<String, Vec<u8>>;

/// The encoded cells of a finite layer, or of one chunk of an infinite layer.
pub struct Packed {
    pub layer: usize,
    /// The byte offset of the element in the file, for errors.
    pub offset: usize,
    pub corner: IVec2,
    pub size: UVec2,
    pub encoding: Option<String>,
    pub compression: Option<String>,
    pub text: String,
    /// The GIDs, if the layer has no encoding and each cell is a `<tile>` element.
    pub listed: Vec<u32>,
}

/// The decoded GIDs of every tile layer.
pub struct Cells {
    /// The first GID and the index of each tileset, sorted by GID.
    tilesets: Vec<(u32, usize)>,
    /// The chunks of each layer. A finite layer is one chunk.
    layers: Vec<Vec<Chunk>>,
}

/// A rectangle of decoded cells, row by row.
#[derive(Clone)]
struct Chunk {
    corner: IVec2,
    width: usize,
    gids: Vec<u32>,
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
            let gids = gids.map_err(|cause| source.error(offset, cause))?;
            layers[layer].push(Chunk { corner, width: size.x as usize, gids });
        }
        Ok(Self { tilesets, layers })
    }

    /// Each cell of a layer that is not empty.
    pub fn of_layer(&self, layer: u32) -> impl Iterator<Item = (IVec2, Gid)> {
        let chunks = self.layers.get(layer as usize).into_iter().flatten();
        chunks.flat_map(|Chunk { corner, width, gids }| {
            (corner.y..).zip(gids.chunks(*width)).flat_map(|(y, row)| {
                let filled = (corner.x..).zip(row).filter(|(_, gid)| **gid & NUMBER != 0);
                filled.filter_map(move |(x, &gid)| {
                    Some((IVec2::new(x, y), Gid(NonZeroU32::new(gid)?)))
                })
            })
        })
    }

    /// Returns the index of a tile's tileset, and the tile's local ID within it.
    pub fn locate(&self, tile: Gid) -> (usize, u32) {
        let number = tile.0.get() & NUMBER;
        let (first, index) = self.tilesets[self.tilesets.partition_point(|it| it.0 <= number) - 1];
        (index, number - first)
    }

    pub fn name(&self, tile: Gid, is_surface: bool) -> TileName {
        let (tileset, id) = self.locate(tile);
        TileName { tileset, id, flips: FLIPS.map(|bit| tile.0.get() & bit != 0), is_surface }
    }
}

/// Decodes a chunk, and checks its cell count and that no GID is below `first_gid`. One cell more
/// than expected is decoded, which is enough to tell that there are too many.
fn decode(packed: Packed, first_gid: u32) -> Result<Vec<u32>, String> {
    let cells = packed.size.element_product() as usize;
    let text = &packed.text;
    let gids = match packed.encoding.as_deref() {
        None => packed.listed,
        Some("csv") => (text.trim_end().trim_end_matches(',').split([',']).map(str::trim_ascii))
            .take(cells + 1)
            .map(|gid| gid.parse().map_err(|_| format!("{} is not a tile", quoted(gid))))
            .collect::<Result<_, _>>()?,
        Some("base64") => inflate(text, packed.compression.as_deref(), cells + 1)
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

/// Decodes Base64, which may be indented and broken into lines.
pub fn from_base64(text: &str) -> Result<Vec<u8>, base64::DecodeError> {
    BASE64_STANDARD.decode(text.lines().map(str::trim_ascii).collect::<String>())
}

/// Decodes Base64 and decompresses it, to at most `most_cells` GIDs of four little-endian bytes.
fn inflate(
    text: &str,
    compression: Option<&str>,
    most_cells: usize,
) -> Result<Vec<u32>, Box<dyn std::error::Error>> {
    let packed = from_base64(text)?;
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
