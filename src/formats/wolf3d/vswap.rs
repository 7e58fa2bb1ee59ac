//! VSWAP: chunks of walls, then of sprites, then of sounds.

use super::bytes::{Bytes, offsets, words};
use crate::formats::Error;
use crate::world::sound::Sound;

/// Texels along each side of a wall or a sprite.
pub const SIDE: usize = 64;
const SOUND_RATE_HZ: u32 = 7042;

/// Indices into the palette, row by row; `None` is clear.
pub type Indexed = Vec<Option<u8>>;

pub struct Vswap {
    file: Bytes,
    /// The offset and the length of each, unless this edition of the game lacks it.
    chunks: Vec<Option<(usize, usize)>>,
    first_sprite: usize,
    first_sound: usize,
}

impl Vswap {
    pub fn new(file: Bytes) -> Result<Self, Error> {
        let header: Vec<usize> = words(file.slice(0, 6, "the header")?).map(usize::from).collect();
        let (count, first_sprite, first_sound) = (header[0], header[1], header[2]);
        if !(8 <= first_sprite && first_sprite <= first_sound && first_sound <= count) {
            let cause = format!("of {count} chunks, sprites cannot start at {first_sprite}");
            return Err(file.error(2, format!("{cause} and sounds at {first_sound}")));
        }
        let (starts, lengths) = file.slice(6, 6 * count, "the list of chunks")?.split_at(4 * count);
        let chunks = offsets(starts).zip(words(lengths));
        let chunks = chunks.map(|(offset, length)| Some((offset?, length.into()))).collect();
        let vswap = Self { file, chunks, first_sprite, first_sound };
        (0..count).try_for_each(|chunk| vswap.chunk(chunk).map(drop))?;
        Ok(vswap)
    }

    /// The first of the eight walls that are doors and their jambs.
    pub fn first_door(&self) -> usize {
        self.first_sprite - 8
    }

    pub fn sprite_count(&self) -> usize {
        self.first_sound - self.first_sprite
    }

    fn chunk(&self, index: usize) -> Result<Option<&[u8]>, Error> {
        let slice =
            |(offset, length)| self.file.slice(offset, length, format_args!("chunk {index}"));
        self.chunks.get(index).copied().flatten().map(slice).transpose()
    }

    fn fault(&self, chunk: usize, cause: String) -> Error {
        let offset = self.chunks.get(chunk).copied().flatten().map_or(6 + 4 * chunk, |it| it.0);
        self.file.error(offset, cause)
    }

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

    /// `None` if this edition lacks it.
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

/// A sprite is a range of columns, each a list of posts: runs of opaque texels.
fn draw_posts(bytes: &[u8]) -> Option<Indexed> {
    let word = |offset: usize| words(bytes.get(offset..)?).next();
    let mut picture = vec![None; SIDE * SIDE];
    let (first, last) = (usize::from(word(0)?), usize::from(word(2)?));
    for x in first..=last {
        let mut post = usize::from(word(4 + 2 * (x - first))?);
        // More posts than rows could only be drawn over each other.
        for _ in 0..SIDE {
            let end @ 1.. = usize::from(word(post)?) / 2 else { break };
            let (base, start) = (word(post + 2)? as i16, usize::from(word(post + 4)?) / 2);
            for y in start..end {
                let texel = picture.get_mut(y * SIDE + x).filter(|_| x < SIDE)?;
                *texel = Some(*bytes.get(y.checked_add_signed(base.into())?)?);
            }
            post += 6;
        }
    }
    Some(picture)
}
