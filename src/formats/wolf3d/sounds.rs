//! Which of the digitised sounds in VSWAP each game plays for each cue.

use super::vswap::Vswap;
use crate::formats::Error;
use crate::world::sound::Sound;
use crate::world::table::Table;

/// The number of Wolfenstein 3D's sound for each cue.
#[rustfmt::skip]
const SOUNDS: [(usize, &str); 20] = [
    (0, "guard-alert"), (1, "dog-alert"), (1, "dog-attack"), (2, "door-closes"), (3, "door-opens"),
    (4, "weapon-3"), (5, "weapon-2"), (6, "weapon-4"), (7, "trooper-alert"), (8, "champion-alert"),
    (9, "champion-death"), (10, "champion-attack"), (11, "trooper-attack"), (12, "guard-death"),
    (13, "officer-death"), (14, "hurt"), (15, "wall-moves"), (20, "trooper-death"),
    (21, "guard-attack"), (32, "exit"),
];

/// The same for Spear of Destiny, but for the exit.
#[rustfmt::skip]
const SPEAR_SOUNDS: [(usize, &str); 34] = [
    (0, "guard-alert"), (1, "dog-alert"), (2, "door-closes"), (3, "door-opens"), (4, "weapon-3"),
    (5, "weapon-2"), (6, "weapon-4"), (7, "trooper-alert"), (9, "trooper-attack"),
    (10, "guard-death"), (12, "hurt"), (13, "wall-moves"), (14, "dog-death"), (15, "mutant-death"),
    (16, "trooper-death"), (17, "guard-attack"), (17, "officer-attack"), (17, "mutant-attack"),
    (17, "champion-attack"), (17, "iron-champion-attack"), (17, "arch-mutant-attack"),
    (17, "death-knight-attack"), (19, "officer-alert"), (20, "officer-death"), (21, "dog-attack"),
    (29, "champion-alert"), (30, "champion-death"), (31, "iron-champion-alert"),
    (32, "iron-champion-death"), (33, "arch-mutant-death"), (34, "death-knight-alert"),
    (35, "death-knight-death"), (36, "fallen-angel-alert"), (37, "fallen-angel-death"),
];
const SPEAR_LIFT: usize = 22;
const SPEAR_TAKEN: usize = 39;

/// Reads the sounds of a map. One that a shareware edition lacks is left to the built-in sound.
pub fn read(vswap: &Vswap, is_spear: bool, has_the_spear: bool) -> Result<Table<Sound>, Error> {
    let exit = [(if has_the_spear { SPEAR_TAKEN } else { SPEAR_LIFT }, "exit")];
    let cues = if is_spear { [&SPEAR_SOUNDS[..], &exit].concat() } else { SOUNDS.to_vec() };
    let mut sounds = Table::default();
    for (number, cue) in cues {
        if let Some(sound) = vswap.sound(number)? {
            sounds.insert(cue, sound);
        }
    }
    Ok(sounds)
}
