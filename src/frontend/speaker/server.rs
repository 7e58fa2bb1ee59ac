//! Feeds the user's sound server from a thread of its own, so that a server that is slow, stopped
//! or restarted never holds up the game.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use pulseaudio::protocol::ProtocolError;

use super::Change;
use super::pulse::{RATE_HZ, Stream};
use crate::frontend::jukebox::STEREO;

/// The start of the game waits no longer than this for a server's answer.
const FIRST_TRY_TIME: Duration = Duration::from_millis(100);
const RETRY_TIME: Duration = Duration::from_secs(1);

pub struct Server {
    changes: Receiver<Change>,
    /// The thread ends soon after this is dropped. It is never joined, so quitting cannot hang.
    _lifeline: Arc<()>,
}

impl Server {
    /// Starts to look for the server, unless the environment names no place for one. Also returns
    /// the outcome of the first try, if that is soon known.
    pub fn watch() -> Option<(Self, Result<Change, RecvTimeoutError>)> {
        let socket = socket_path()?;
        let (sender, changes) = mpsc::channel();
        let lifeline = Arc::new(());
        let owner = Arc::downgrade(&lifeline);
        let keep_feeding = move || {
            while let Err(error) = feed(&socket, &sender, &owner) {
                log::debug!("no sound server at {}: {error}", socket.display());
                if sender.send(Change::Lost).is_err() {
                    break;
                }
                thread::sleep(RETRY_TIME);
            }
        };
        thread::Builder::new().name("sound".into()).spawn(keep_feeding).ok()?;
        let first_try = changes.recv_timeout(FIRST_TRY_TIME);
        Some((Self { changes, _lifeline: lifeline }, first_try))
    }

    /// Returns the newest change since the last call.
    pub fn last_change(&self) -> Option<Change> {
        self.changes.try_iter().last()
    }
}

/// Plays a new mixer on a new stream, until that fails or `owner` is dropped.
fn feed(socket: &Path, changes: &Sender<Change>, owner: &Weak<()>) -> Result<(), ProtocolError> {
    if owner.strong_count() > 0 {
        let mut stream = Stream::open(socket)?;
        let (mixer, mut mix) = rodio::mixer::mixer(STEREO, RATE_HZ);
        _ = changes.send(Change::Connected(mixer));
        while owner.strong_count() > 0 {
            // A mixer with nothing to play yields `None`, and goes on when it is given more.
            stream.answer_request(|| mix.next().unwrap_or(0.0))?;
        }
    }
    Ok(())
}

/// Follows PulseAudio's own rules, by which a variable that is set rules out those after it. A
/// server on another machine is not supported.
fn socket_path() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    if let Some(server) = variable("PULSE_SERVER") {
        let server = server.to_str()?;
        let path = Path::new(server.strip_prefix("unix:").unwrap_or(server));
        return path.is_absolute().then(|| path.to_owned());
    }
    let folder = match variable("PULSE_RUNTIME_PATH") {
        Some(folder) => folder.into(),
        None => Path::new(&variable("XDG_RUNTIME_DIR")?).join("pulse"),
    };
    Some(folder.join("native"))
}
