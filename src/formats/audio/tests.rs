use std::f32::consts::TAU;
use std::io::Cursor;

use hound::{SampleFormat, WavSpec, WavWriter};
use ogg::{PacketReader, PacketWriteEndInfo, PacketWriter};

use super::*;
use crate::formats::testing::{TONES_OGG, wav};

const TONES_FRAMES: usize = 2000;
const MONO_FLOATS: WavSpec = WavSpec {
    channels: 1,
    sample_rate: 8000,
    bits_per_sample: 32,
    sample_format: SampleFormat::Float,
};

#[track_caller]
fn assert_refused(bytes: &[u8], cause: &str) {
    let message = decode_sound(bytes).map(|sound| sound.samples.len()).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

fn written<Sample: hound::Sample>(spec: WavSpec, samples: Vec<Sample>) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut file, spec).unwrap();
    samples.into_iter().for_each(|sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    file.into_inner()
}

/// Writes the tones again with an edit of their setup header, under true checksums.
fn with_setup_edited(edit: impl FnOnce(&mut [u8])) -> Vec<u8> {
    let mut reader = PacketReader::new(Cursor::new(TONES_OGG));
    let mut packets: Vec<_> = std::iter::from_fn(|| reader.read_packet().unwrap()).collect();
    edit(&mut packets[2].data);
    let mut writer = PacketWriter::new(Vec::new());
    for packet in packets {
        let (frames, is_last) = (packet.absgp_page(), packet.last_in_stream());
        let end = if is_last { PacketWriteEndInfo::EndStream } else { PacketWriteEndInfo::EndPage };
        writer.write_packet(packet.data, 1, end, frames).unwrap();
    }
    writer.into_inner()
}

#[test]
fn every_width_of_wav_gives_the_mean_of_its_channels() {
    // With over two channels or 16 bits, the header is the extensible one.
    for (channels, mixed) in [(1, &[0.5, -1.0, 0.5, 0.0][..]), (2, &[-0.25, 0.25]), (4, &[0.0])] {
        let expected = Ok(Sound { rate_hz: 11_025, samples: mixed.into() });
        let spec = |bits_per_sample, sample_format| WavSpec {
            channels,
            sample_rate: 11_025,
            bits_per_sample,
            sample_format,
        };
        for bits in [8, 16, 24, 32] {
            let samples = [1i32, -2, 1, 0].map(|halves| halves << (bits - 2));
            let file = written(spec(bits, SampleFormat::Int), samples.into());
            assert_eq!(decode_sound(&file), expected, "{bits} bits");
        }
        let file = written(spec(32, SampleFormat::Float), vec![0.5f32, -1.0, 0.5, 0.0]);
        assert_eq!(decode_sound(&file), expected);
    }
}

#[test]
fn floats_are_clamped_and_must_be_numbers() {
    let loud = decode_sound(&written(MONO_FLOATS, vec![9.0f32, -9.0]));
    assert_eq!(*loud.unwrap().samples, [1.0, -1.0]);
    assert_refused(&written(MONO_FLOATS, vec![f32::NAN]), "not a finite number");
}

#[test]
fn a_wav_may_have_a_chunk_of_odd_length_or_leave_its_length_open() {
    let plain = wav(8000, &[[1, 2], [3, 4]]);
    let expected = Ok(decode_sound(&plain).unwrap());
    let (header, data) = plain.split_at(36);
    assert_eq!(decode_sound(&[header, b"bext\x01\0\0\0a\0", data].concat()), expected);
    assert_eq!(decode_sound(&[header, b"data\xff\xff\xff\xff", &data[8..]].concat()), expected);
}

#[test]
fn vorbis_gives_each_side_its_tone_and_loops_at_its_stated_length() {
    assert_eq!(decode_sound(TONES_OGG).unwrap().samples.len(), TONES_FRAMES);
    let looped = Looped::new(&read_music(TONES_OGG.into()).unwrap()).unwrap();
    assert_eq!(looped.rate_hz(), 8000);
    let frames: Vec<_> = looped.take(2 * TONES_FRAMES).collect();
    assert_eq!(frames[..TONES_FRAMES], frames[TONES_FRAMES..]);
    for (side, pitch_hz) in [440.0, 660.0].into_iter().enumerate() {
        let errors = frames.iter().enumerate().map(|(index, frame)| {
            (frame[side] - 0.5 * (TAU * pitch_hz * index as f32 / 8000.0).sin()).abs()
        });
        let mean_error = errors.sum::<f32>() / frames.len() as f32;
        assert!(mean_error < 0.05, "{mean_error}");
    }
}

#[test]
fn other_formats_are_named() {
    let opus = [&TONES_OGG[..28], b"OpusHead"].concat();
    let starts: [(&[u8], _); 5] = [
        (b"ID3\x04", "MP3"),
        (b"\xff\xfb\x90", "MP3"),
        (b"fLaC", "FLAC"),
        (b"MThd", "MIDI"),
        (&opus, "Opus"),
    ];
    for (bytes, name) in starts {
        assert_refused(bytes, &format!("this is {name}, which gridcast does not play; convert it"));
    }
    assert_refused(b"", "not a WAV or Ogg Vorbis file");
    let mut mu_law = wav(8000, &[[0, 0]]);
    mu_law[20] = 7;
    assert_refused(&mu_law, "export it as PCM");
}

#[test]
fn lengths_and_rates_have_limits() {
    let longest = 1000 * limits::SOUND_SECONDS as usize;
    assert_eq!(decode_sound(&wav(1000, &vec![[0, 0]; longest])).unwrap().samples.len(), longest);
    assert_refused(&wav(1000, &vec![[0, 0]; longest + 1]), "the limit of 30 seconds");
    assert_refused(&wav(8000, &[]), "no samples");
    assert_refused(&wav(999, &[[0, 0]]), "999 Hz; resample it to between 1000 and 192000 Hz");
    assert!(matches!(read_music(wav(7999, &[[0, 0]])), Err(AudioError::Rate { .. })));
    assert_eq!(read_music(wav(8000, &[])), Err(AudioError::Empty));
}

#[test]
fn a_file_that_is_cut_or_joined_or_altered_is_refused() {
    for whole in [TONES_OGG, &wav(8000, &[[1, 2]; 9])] {
        for length in (0..whole.len()).step_by(7) {
            assert!(decode_sound(&whole[..length]).is_err(), "{length} bytes");
        }
        assert_refused(&whole[..whole.len() - 1], "ends before its audio does");
    }
    let mut altered = TONES_OGG.to_vec();
    altered[TONES_OGG.len() - 9] ^= 1;
    assert_refused(&altered, "wrong checksum");
    assert_refused(&[TONES_OGG, &with_setup_edited(|_| {})].concat(), "more than one stream");
}

#[test]
fn music_that_is_damaged_late_loops_early_and_fails_its_check() {
    let mut samples: Vec<f32> = (0..1500).map(|index| index as f32 / 2048.0).collect();
    let music = |samples: &[f32]| read_music(written(MONO_FLOATS, samples.into())).unwrap();
    assert_eq!(check_music(&music(&samples)), Ok(()));
    samples[1400] = f32::NAN;
    assert!(matches!(check_music(&music(&samples)), Err(AudioError::Damaged(_))));
    assert_eq!(Looped::new(&music(&samples)).unwrap().nth(1025), Some([samples[1]; 2]));
}

#[test]
fn a_setup_header_that_the_codec_would_trust_is_refused() {
    assert_eq!(decode_sound(&with_setup_edited(|_| {})), decode_sound(TONES_OGG));
    // The first codebook has its size in bytes 11 to 15, and then the lengths of its codewords.
    assert_refused(&with_setup_edited(|setup| setup[11..16].fill(0xff)), "too large");
    let ordered_from_32_bits = |setup: &mut [u8]| setup[16..19].copy_from_slice(&[0x3f, 0, 0]);
    assert_refused(&with_setup_edited(ordered_from_32_bits), "a codeword is too long");
    // The floors are among the last 200 bytes, where each pair is zeroed in turn.
    let mut outcomes = (2..200).map(|back| {
        decode_sound(&with_setup_edited(|setup| {
            setup.split_at_mut(setup.len() - back).1[..2].fill(0)
        }))
    });
    assert!(
        outcomes.any(|it| it == Err(AudioError::damaged("a floor has two points at one place")))
    );
}
