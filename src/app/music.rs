//! The music that a front end should be playing, and how loudly.

use super::App;
use crate::world::music::Music;

/// Music is mixed under the sounds, which tell the player what is happening.
const MUSIC_GAIN: f64 = 0.5;

impl App {
    /// The level's music, to be played in a loop. For as long as it stays equal, through a change of
    /// level or a reload, it should go on without a break.
    pub fn music(&self) -> Option<&Music> {
        self.scene().level().gameplay.music.as_ref()
    }

    /// The factor for the music's samples. It follows the volume setting as the sounds' gains do.
    pub fn music_gain(&self) -> f32 {
        (MUSIC_GAIN * self.preferences.volume.powi(2)) as f32
    }
}
