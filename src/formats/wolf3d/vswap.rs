//! Reads VSWAP, the file of Wolfenstein 3D's pictures and digitised sounds.
//!
//! Its header is three 16-bit words: the number of chunks, the first sprite chunk and the first
//! sound chunk. Then come a 32-bit offset for each chunk, and a 16-bit length for each. The chunks
//! before the first sprite are walls.

use super::bytes::{Bytes, offsets, words};
use crate::formats::Error;
use crate::world::sound::Sound;

/// Texels along each side of a wall or a sprite.
pub const SIDE: usize = 64;
/// The rate at which the game's Sound Blaster code plays its samples.
const SOUND_RATE_HZ: u32 = 7042;
/// The three words of the header.
const HEADER_BYTES: usize = 6;
/// The last wall chunks are the doors and their jambs.
const DOOR_CHUNKS: usize = 8;

/// A picture as palette indices, row by row. `None` is a transparent texel.
pub type Indexed = Vec<Option<u8>>;

pub struct Vswap {
    file: Bytes,
    /// The offset and the length of each chunk, or `None` if this edition of the game lacks it.
    chunks: Vec<Option<(usize, usize)>>,
    first_sprite: usize,
    first_sound: usize,
}

impl Vswap {
    pub fn new(file: Bytes) -> Result<Self, Error> {
        let header: Vec<usize> =
            words(file.slice(0, HEADER_BYTES, "the header")?).map(usize::from).collect();
        let count = header[0];
        let first_sprite = header[1];
        let first_sound = header[2];
        if !(DOOR_CHUNKS <= first_sprite && first_sprite <= first_sound && first_sound <= count) {
            let cause = format!("of {count} chunks, sprites cannot start at {first_sprite}");
            return Err(file.error(2, format!("{cause} and sounds at {first_sound}")));
        }
        let list = file.slice(HEADER_BYTES, (4 + 2) * count, "the list of chunks")?;
        let (starts, lengths) = list.split_at(4 * count);
        let chunks = offsets(starts).zip(words(lengths));
        let chunks = chunks.map(|(offset, length)| Some((offset?, length.into()))).collect();
        let vswap = Self { file, chunks, first_sprite, first_sound };
        // A file that was cut short is refused now, even if this map needs none of what is lost.
        for chunk in 0..count {
            vswap.chunk(chunk)?;
        }
        Ok(vswap)
    }

    /// The first of the wall chunks that are doors and their jambs.
    pub fn first_door(&self) -> usize {
        self.first_sprite - DOOR_CHUNKS
    }

    pub fn sprite_count(&self) -> usize {
        self.first_sound - self.first_sprite
    }

    fn chunk(&self, index: usize) -> Result<Option<&[u8]>, Error> {
        let slice =
            |(offset, length)| self.file.slice(offset, length, format_args!("chunk {index}"));
        self.chunks.get(index).copied().flatten().map(slice).transpose()
    }

    /// Makes an error at a chunk's offset, or at its entry in the list if it is absent.
    fn fault(&self, chunk: usize, cause: String) -> Error {
        let offset =
            self.chunks.get(chunk).copied().flatten().map_or(HEADER_BYTES + 4 * chunk, |it| it.0);
        self.file.error(offset, cause)
    }

    /// Reads a wall, which is stored column by column.
    pub fn wall(&self, chunk: usize) -> Result<Indexed, Error> {
        let columns =
            self.chunk(chunk)?.filter(|it| chunk < self.first_sprite && it.len() >= SIDE * SIDE);
        let lacking =
            || self.fault(chunk, format!("the map needs wall {chunk}, which is not here"));
        let columns = columns.ok_or_else(lacking)?;
        Ok((0..SIDE * SIDE).map(|at| Some(columns[at % SIDE * SIDE + at / SIDE])).collect())
    }

    pub fn sprite(&self, number: usize) -> Result<Indexed, Error> {
        let chunk = self.first_sprite.saturating_add(number);
        let bytes = self.chunk(chunk)?.filter(|_| chunk < self.first_sound);
        let lacking =
            || self.fault(chunk, format!("the map needs sprite {number}, which is not here"));
        let damaged = || self.fault(chunk, format!("sprite {number} points outside itself"));
        draw_posts(bytes.ok_or_else(lacking)?).ok_or_else(damaged)
    }

    /// Reads a sound of unsigned 8-bit samples, or returns `None` if this edition lacks it. The
    /// last chunk lists each sound's first chunk and its length in bytes.
    pub fn sound(&self, number: usize) -> Result<Option<Sound>, Error> {
        let last = self.chunks.len() - 1;
        let list = self.chunk(last)?.filter(|_| last >= self.first_sound).unwrap_or_default();
        let mut entry = words(list).skip(2 * number).map(usize::from);
        let (Some(first), Some(length)) = (entry.next(), entry.next()) else { return Ok(None) };
        let mut samples = Vec::new();
        for chunk in self.first_sound + first..last {
            let Some(bytes) = self.chunk(chunk)?.filter(|_| samples.len() < length) else { break };
            samples.extend(bytes.iter().map(|&byte| (f32::from(byte) - 128.0) / 128.0));
        }
        samples.truncate(length);
        Ok((!samples.is_empty()).then(|| Sound { rate_hz: SOUND_RATE_HZ, samples: samples.into() }))
    }
}

/// Decodes a sprite, or returns `None` if it points outside itself.
///
/// A sprite starts with its first and last column, and the offset of each column's posts. A post is
/// a vertical run of opaque texels, in three words: twice its end row, the offset of its texels
/// less its start row, and twice its start row. A zero word ends the column.
fn draw_posts(bytes: &[u8]) -> Option<Indexed> {
    let word = |offset: usize| words(bytes.get(offset..)?).next();
    let mut picture = vec![None; SIDE * SIDE];
    let first = usize::from(word(0)?);
    let last = usize::from(word(2)?);
    for x in first..=last {
        let mut post = usize::from(word(4 + 2 * (x - first))?);
        // A column needs no more posts than it has rows, which bounds the work on a damaged file.
        for _ in 0..SIDE {
            let end = usize::from(word(post)?) / 2;
            if end == 0 {
                break;
            }
            let base = word(post + 2)? as i16;
            let start = usize::from(word(post + 4)?) / 2;
            for y in start..end {
                let texel = picture.get_mut(y * SIDE + x).filter(|_| x < SIDE)?;
                *texel = Some(*bytes.get(y.checked_add_signed(base.into())?)?);
            }
            post += 6;
        }
    }
    Some(picture)
}
