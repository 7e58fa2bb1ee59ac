//! Decodes an Ogg Vorbis file: `ogg` checks its pages and joins them into packets, and Symphonia's
//! codec turns those into samples.
//!
//! Symphonia's own readers of Ogg and WAV would bring its readers of tags, and double what audio
//! adds to the page's download.

use std::io::Cursor;

use ogg::{OggReadError, PacketReader};
use symphonia_codec_vorbis::VorbisDecoder;
use symphonia_core::codecs::audio::well_known::CODEC_ID_VORBIS;
use symphonia_core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia_core::packet::Packet;
use symphonia_core::units::{Duration, Timestamp};

use super::decoder::Layout;
use super::{AudioError, vorbis_setup};

pub(super) struct Vorbis<Bytes: AsRef<[u8]>> {
    packets: PacketReader<Cursor<Bytes>>,
    codec: VorbisDecoder,
    frames_decoded: u64,
    has_ended: bool,
}

impl<Bytes: AsRef<[u8]>> Vorbis<Bytes> {
    pub fn open(file: Bytes) -> Result<(Self, Layout), AudioError> {
        let mut packets = PacketReader::new(Cursor::new(file));
        let identification = packets.read_packet()?.ok_or(AudioError::CutShort)?.data;
        if !identification.starts_with(b"\x01vorbis") {
            return Err(AudioError::UnknownFormat);
        }
        // The codec finds the setup header by this length.
        if identification.len() != 30 {
            return Err(AudioError::damaged("its first header has the wrong length"));
        }
        let _comments = next_packet(&mut packets)?;
        let setup = next_packet(&mut packets)?;
        vorbis_setup::check(&setup.data).map_err(AudioError::damaged)?;

        let has_ended = setup.last_in_stream();
        let headers = [identification, setup.data].concat();
        let mut parameters = AudioCodecParameters::new();
        parameters.for_codec(CODEC_ID_VORBIS).with_extra_data(headers.into());
        let codec = VorbisDecoder::try_new(&parameters, &AudioDecoderOptions::default())
            .map_err(AudioError::damaged)?;
        let spec = codec.last_decoded().spec().clone();
        let layout = Layout { rate_hz: spec.rate(), channels: spec.channels().count() };
        Ok((Self { packets, codec, frames_decoded: 0, has_ended }, layout))
    }

    /// Returns the interleaved samples of the next frames. There are none at the end.
    pub fn next_samples(&mut self) -> Result<Vec<f32>, AudioError> {
        let mut samples = Vec::new();
        // The first packet gives no samples, since it is only overlapped with the second.
        while samples.is_empty() && !self.has_ended {
            let packet = next_packet(&mut self.packets)?;
            self.has_ended = packet.last_in_stream();
            // The last page states the length, and what its packet holds beyond that is padding,
            // which would be heard as a gap in a loop.
            let total_frames = if self.has_ended { packet.absgp_page() } else { u64::MAX };
            if packet.data.is_empty() {
                continue;
            }
            let packet = Packet::new(0, Timestamp::ZERO, Duration::ZERO, packet.data);
            let block = self.codec.decode(&packet).map_err(AudioError::damaged)?;
            let frames =
                total_frames.saturating_sub(self.frames_decoded).min(block.frames() as u64);
            block.copy_to_vec_interleaved(&mut samples);
            samples.truncate(frames as usize * block.num_planes());
            self.frames_decoded += frames;
        }
        // What follows the stream may be a tag, but must not be more audio, which would be lost.
        if samples.is_empty() && matches!(self.packets.read_packet(), Ok(Some(_))) {
            return Err(AudioError::SeveralStreams);
        }
        Ok(samples)
    }
}

/// Reads a packet that the file's first stream must still have.
fn next_packet(
    packets: &mut PacketReader<Cursor<impl AsRef<[u8]>>>,
) -> Result<ogg::Packet, AudioError> {
    let packet = packets.read_packet()?.ok_or(AudioError::CutShort)?;
    if packet.first_in_stream() { Err(AudioError::SeveralStreams) } else { Ok(packet) }
}

impl From<OggReadError> for AudioError {
    fn from(error: OggReadError) -> Self {
        match error {
            // The file is in memory, so a read fails only at its end.
            OggReadError::ReadError(_) => Self::CutShort,
            OggReadError::HashMismatch(..) => Self::damaged("a page has the wrong checksum"),
            _ => Self::damaged("a page is malformed"),
        }
    }
}
