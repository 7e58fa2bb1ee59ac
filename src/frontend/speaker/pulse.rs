//! A playback stream in PulseAudio's protocol, which PipeWire speaks too. It needs no C library.
//!
//! The `pulseaudio` crate encodes the messages. Its `Client` is not used, since that waits for a
//! stopped server for ever, and prints an error when a server ends.

use std::io::Read;
use std::num::NonZero;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{
    self, AuthParams, AuthReply, ChannelMap, Command, CommandReply, CreatePlaybackStreamReply,
    PlaybackStreamParams, Prop, Props, ProtocolError, SampleFormat, SampleSpec, SetClientNameReply,
};

pub const RATE_HZ: NonZero<u32> = NonZero::new(48_000).unwrap();
const BYTES_PER_MS: u32 = RATE_HZ.get() / 1000 * size_of::<[f32; 2]>() as u32;
/// The time from the mixer to the speakers, which the server shares out among its buffers.
const LATENCY_MS: u32 = 40;
const REQUEST_MS: u32 = 10;
/// A server that is silent for this long is taken to have hung. Wireless speakers need a good part
/// of it to wake.
const PATIENCE: Duration = Duration::from_secs(4);

pub struct Stream {
    connection: Connection,
    channel: u32,
    requested_bytes: u32,
}

impl Stream {
    /// Opens a stereo stream on the default sink of the server at a socket.
    pub fn open(socket: &Path) -> Result<Self, ProtocolError> {
        let mut connection = Connection::open(socket)?;
        let mut props = Props::new();
        props.set(Prop::MediaName, c"Sounds and music");
        props.set(Prop::MediaRole, c"game");
        let CreatePlaybackStreamReply { channel, requested_bytes, .. } =
            connection.ask(&Command::CreatePlaybackStream(PlaybackStreamParams {
                sample_spec: SampleSpec {
                    format: SampleFormat::Float32Le,
                    channels: 2,
                    sample_rate: RATE_HZ.get(),
                },
                channel_map: ChannelMap::stereo(),
                buffer_attr: BufferAttr {
                    target_length: LATENCY_MS * BYTES_PER_MS,
                    minimum_request_length: REQUEST_MS * BYTES_PER_MS,
                    ..Default::default()
                },
                flags: StreamFlags { adjust_latency: true, ..Default::default() },
                props,
                ..Default::default()
            }))?;
        Ok(Self { connection, channel, requested_bytes })
    }

    /// Sends the samples that the server has asked for, left and right in turn, and waits until it
    /// asks for more.
    pub fn answer_request(&mut self, sample: impl FnMut() -> f32) -> Result<(), ProtocolError> {
        let count = bounded(self.requested_bytes)? / size_of::<f32>();
        if count > 0 {
            let samples = std::iter::repeat_with(sample).take(count);
            let bytes = Vec::from_iter(samples.flat_map(f32::to_le_bytes));
            protocol::write_memblock(&mut self.connection.socket, self.channel, &bytes, 0)?;
        }
        self.requested_bytes = loop {
            let packet = self.connection.read_packet()?;
            match protocol::read_command_message(&mut &*packet, self.connection.version) {
                Ok((_, Command::Request(request))) => break request.length,
                Ok((_, Command::PlaybackStreamKilled(_))) => {
                    return Err(ProtocolError::Invalid("the server ended the stream".into()));
                }
                // The rest is news that needs no answer, such as a move to headphones.
                _ => {}
            }
        };
        Ok(())
    }
}

struct Connection {
    socket: UnixStream,
    /// The newest version of the protocol that both sides know.
    version: u16,
}

impl Connection {
    fn open(path: &Path) -> Result<Self, ProtocolError> {
        let socket = UnixStream::connect(path)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        socket.set_write_timeout(Some(PATIENCE))?;
        let mut connection = Self { socket, version: protocol::MAX_VERSION };

        // PipeWire has no cookie, but it demands 256 bytes in its place.
        let cookie = pulseaudio::cookie_path_from_env().and_then(|path| std::fs::read(path).ok());
        let AuthReply { version, .. } = connection.ask(&Command::Auth(AuthParams {
            version: connection.version,
            supports_shm: false,
            supports_memfd: false,
            cookie: cookie.unwrap_or_else(|| vec![0; 256]),
        }))?;
        connection.version = connection.version.min(version);

        let mut props = Props::new();
        props.set(Prop::ApplicationName, c"gridcast");
        connection.ask::<SetClientNameReply>(&Command::SetClientName(props))?;
        Ok(connection)
    }

    fn ask<Reply: CommandReply>(&mut self, command: &Command) -> Result<Reply, ProtocolError> {
        // Only one question is open at a time, so all can have the same number.
        protocol::write_command_message(&mut self.socket, 0, command, self.version)?;
        Ok(protocol::read_reply_message(&mut &*self.read_packet()?, self.version)?.1)
    }

    /// Reads a packet whole, so that the next is found even if this one is not understood.
    fn read_packet(&mut self) -> Result<Vec<u8>, ProtocolError> {
        let mut packet = vec![0; protocol::DESCRIPTOR_SIZE];
        self.socket.read_exact(&mut packet)?;
        let payload_bytes = bounded(protocol::read_descriptor(&mut &*packet)?.length)?;
        packet.resize(protocol::DESCRIPTOR_SIZE + payload_bytes, 0);
        self.socket.read_exact(&mut packet[protocol::DESCRIPTOR_SIZE..])?;
        Ok(packet)
    }
}

/// Refuses a length that no sound server would send, before memory is taken for it.
fn bounded(bytes: u32) -> Result<usize, ProtocolError> {
    match bytes as usize {
        bytes @ ..=protocol::MAX_MEMBLOCKQ_LENGTH => Ok(bytes),
        _ => Err(ProtocolError::Invalid(format!("{bytes} bytes are too many for a packet"))),
    }
}
