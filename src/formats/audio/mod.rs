//! Reads sounds and music from WAV and Ogg Vorbis files, which are told apart by their content.
//!
//! A sound is decoded whole, since it is short and many voices share it. Music stays encoded, and
//! is decoded as it plays. The built-in music is synthesised as it plays, from scores.

#[cfg(any(test, sound, feature = "web"))]
mod band;
mod decoder;
mod error;
#[cfg(any(test, sound, feature = "web"))]
mod looped;
#[cfg(any(test, front_end))]
pub(crate) mod partial;
#[cfg(test)]
mod tests;
mod vorbis;
mod vorbis_setup;
mod wav;

use decoder::Decoder;
pub(crate) use error::AudioError;
#[cfg(any(test, sound, feature = "web"))]
pub(crate) use looped::Looped;

use crate::limits;
use crate::world::music::{Music, MusicFile};
use crate::world::sound::Sound;

/// Decodes a whole file, and mixes it to mono.
pub(crate) fn decode_sound(bytes: &[u8]) -> Result<Sound, AudioError> {
    let mut decoder = Decoder::open(bytes, limits::SOUND_RATES_HZ, limits::SOUND_SECONDS)?;
    let mut samples = Vec::new();
    while let Some(frames) = decoder.next_block()? {
        samples.extend(frames.into_iter().map(|[left, right]| left.midpoint(right)));
    }
    Ok(Sound { rate_hz: decoder.rate_hz(), samples: samples.into() })
}

/// Takes a file as music if its start can be decoded. The rest is not looked at, so that a level
/// loads quickly.
pub(crate) fn read_music(bytes: Vec<u8>) -> Result<Music, AudioError> {
    let file = MusicFile::new(bytes);
    open_music(&file)?.next_block()?;
    Ok(Music::File(file))
}

/// Decodes all of a piece of music, to find the faults that [`read_music`] does not reach.
#[cfg(any(test, fuzzing, feature = "cli"))]
pub(crate) fn check_music(music: &Music) -> Result<(), AudioError> {
    if let Music::File(file) = music {
        let mut decoder = open_music(file)?;
        while decoder.next_block()?.is_some() {}
    }
    Ok(())
}

fn open_music(file: &MusicFile) -> Result<Decoder<MusicFile>, AudioError> {
    Decoder::open(file.clone(), limits::MUSIC_RATES_HZ, limits::MUSIC_SECONDS)
}
