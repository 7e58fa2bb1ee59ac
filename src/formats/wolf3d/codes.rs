//! Tables of the numbers that Wolfenstein 3D fixes in its program: the codes of a map's two planes,
//! and the numbers of sprites and sounds in VSWAP.

use std::ops::Range;

use super::vswap::Vswap;
use crate::formats::Error;
use crate::formats::game::builtin_tables;
use crate::world::Difficulty;
use crate::world::gameplay::{Enemy, EntityKind};
use crate::world::sound::Sound;
use crate::world::table::Table;

/// The wall code of the lift's switch, which ends the level.
pub const LIFT_WALL: u16 = 21;
/// The object code that makes the wall in its cell a pushwall.
pub const PUSHWALL: u16 = 98;
/// The wall code of a floor on which an enemy waits in ambush. All higher codes are floors too.
pub const AMBUSH_FLOOR: u16 = 106;
/// The wall code of the floor in a lift that leads to the secret level.
pub const SECRET_LIFT_FLOOR: u16 = 107;

/// A static object's code is this much greater than the number of its sprite.
pub const OBJECT_CODE_OFFSET: u16 = 21;
/// Spear of Destiny has this many more static objects, which shift all later sprites.
pub const SPEAR_EXTRA_SPRITES: u16 = 4;

/// The palette index of every map's floor.
pub const FLOOR_COLOUR: usize = 0x19;
/// The palette index of each map's ceiling, by episode and floor.
const CEILING_COLOURS: [[u8; 10]; 6] = [
    [0x1d, 0x1d, 0x1d, 0x1d, 0x1d, 0x1d, 0x1d, 0x1d, 0x1d, 0xbf],
    [0x4e, 0x4e, 0x4e, 0x1d, 0x8d, 0x4e, 0x1d, 0x2d, 0x1d, 0x8d],
    [0x1d, 0x1d, 0x1d, 0x1d, 0x1d, 0x2d, 0xdd, 0x1d, 0x1d, 0x98],
    [0x1d, 0x9d, 0x2d, 0xdd, 0xdd, 0x9d, 0x2d, 0x4d, 0x1d, 0xdd],
    [0x7d, 0x1d, 0x2d, 0x2d, 0xdd, 0xd7, 0x1d, 0x1d, 0x1d, 0x2d],
    [0x1d, 0x1d, 0x1d, 0x1d, 0xdd, 0xdd, 0x7d, 0xdd, 0xdd, 0xdd],
];

/// The palette index of a map's ceiling. A map beyond the sixth episode gets the usual grey.
pub fn ceiling_colour(map: usize) -> usize {
    CEILING_COLOURS.as_flattened().get(map).map_or(0x1d, |&index| index.into())
}

/// A static object: scenery or a pickup.
pub struct Object {
    pub sprite: usize,
    pub is_solid: bool,
    pub entity: Option<EntityKind>,
    /// The built-in texture for scenery, when the game's own pictures are missing.
    pub stand_in: &'static str,
}

/// The object code of each pickup, and its name in gridcast. The clip that enemies drop comes last:
/// it has no code of its own, and is listed for its sprite.
#[rustfmt::skip]
pub const PICKUPS: [(u16, &str); 16] = [
    (29, "bread"), (43, "gold-key"), (44, "silver-key"), (47, "tonic"), (48, "elixir"),
    (49, "charges"), (50, "repeater"), (51, "cannon"), (52, "coins"), (53, "goblet"),
    (54, "casket"), (55, "crown"), (56, "star"), (57, "crumbs"), (61, "crumbs"),
    (49, "spare-charges"),
];

/// The static object that a code stands for, if any. `is_spear` selects Spear of Destiny's codes.
pub fn object(code: u16, is_spear: bool) -> Option<Object> {
    let listed = PICKUPS.iter().find(|(known, _)| *known == code).map(|(_, name)| *name);
    let (sprite, pickup) = match (code, is_spear) {
        (23..=70, _) | (71 | 73 | 74, true) => (code - OBJECT_CODE_OFFSET, listed),
        (71, false) => (28, Some("spare-charges")),
        (72, true) => (code - OBJECT_CODE_OFFSET, Some("crate")),
        // A dead guard is scenery, in the last sprite of a guard's death.
        (124, _) => (95 + SPEAR_EXTRA_SPRITES * u16::from(is_spear), None),
        _ => return None,
    };
    let is_solid = match code {
        38 | 67 | 71 | 73 => is_spear,
        63 => !is_spear,
        // The dog has no standing pose.
        _ => {
            matches!(code, 24..=26 | 28 | 30 | 31 | 33..=36 | 39..=41 | 45 | 58..=60 | 62 | 68 | 69)
        }
    };
    let stand_in = match code {
        26 => "torch",
        27 => "chandelier",
        30 | 62 => "pillar",
        31 | 34 => "tree",
        35 => "urn",
        37 => "lantern",
        39 => "sentinel",
        _ if is_solid => "barrel",
        _ => "fern",
    };
    let entity = pickup.and_then(|name| EntityKind::named(builtin_tables(), name));
    Some(Object { sprite: sprite.into(), is_solid, entity, stand_in })
}

/// The sprite numbers of an enemy's animations.
pub struct EnemySprites {
    /// Whether its standing and walking frames have eight views each.
    pub turns: bool,
    /// The frames of each pose: stand, walk, attack, pain and die.
    pub poses: [Vec<usize>; 5],
}

/// The first object code of each kind of enemy, at each of three difficulties. Eight codes start
/// there: four stand facing east, north, west and south, and four patrol in those directions.
const ENEMY_CODES: [(&str, [u16; 3]); 5] = [
    ("guard", [108, 144, 180]),
    ("officer", [116, 152, 188]),
    ("trooper", [126, 162, 198]),
    ("dog", [134, 170, 206]),
    ("mutant", [216, 234, 252]),
];

/// The enemy that an object code stands for, with its angle in degrees and its sprites.
pub fn enemy(code: u16) -> Option<(Enemy, f64, EnemySprites)> {
    for (name, firsts) in ENEMY_CODES {
        let difficulties = [Difficulty::Gentle, Difficulty::Normal, Difficulty::Hard];
        for (first, difficulty) in firsts.into_iter().zip(difficulties) {
            if let Some(place @ ..8) = code.checked_sub(first) {
                let enemy = Enemy { difficulty, patrols: place >= 4, ..enemy_named(name)? };
                return Some((
                    enemy,
                    [0.0, 270.0, 180.0, 90.0][usize::from(place % 4)],
                    enemy_sprites(name),
                ));
            }
        }
    }
    let (name, sprites) = boss(code)?;
    Some((Enemy { ambush: true, ..enemy_named(name)? }, 90.0, sprites))
}

fn enemy_named(name: &str) -> Option<Enemy> {
    builtin_tables().enemies.find(name).map(Enemy::of)
}

/// The sprites of a kind of enemy in [`ENEMY_CODES`].
fn enemy_sprites(name: &str) -> EnemySprites {
    // A soldier's sprites start with eight views of it standing, then eight of each of four walking
    // frames, and then its pain.
    let soldier = |stand: usize, die: &[usize], attack: Range<usize>| {
        let walk = (1..5).map(|frame| stand + 8 * frame).collect();
        [vec![stand], walk, attack.collect(), vec![stand + 40], die.to_vec()]
    };
    let poses = match name {
        "guard" => soldier(50, &[91, 92, 93, 95], 96..99),
        "trooper" => soldier(138, &[179, 180, 181, 183], 184..187),
        "mutant" => soldier(187, &[228, 229, 230, 232, 233], 234..238),
        "officer" => soldier(238, &[279, 280, 281, 283, 284], 285..288),
        _ => {
            [vec![], vec![99, 107, 115, 123], (135..138).collect(), vec![131], (131..135).collect()]
        }
    };
    EnemySprites { turns: true, poses }
}

/// The name and the sprites of a boss or a ghost. These always face the player.
fn boss(code: u16) -> Option<(&'static str, EnemySprites)> {
    let (name, walk, attack, die): (_, Range<usize>, Range<usize>, &[usize]) = match code {
        214 => ("champion", 296..300, 300..303, &[304, 305, 306, 303]),
        197 => ("champion", 385..389, 389..392, &[393, 394, 395, 392]),
        196 => ("warlord", 307..311, 311..313, &[313, 314, 315, 316]),
        178 => ("warlord", 334..338, 338..341, &[342, 343, 344, 341]),
        215 => ("warlord", 360..364, 364..366, &[366, 367, 368, 369]),
        179 => ("warlord", 396..400, 400..404, &[404, 405, 406, 407]),
        160 => ("phantom", 321..325, 325..326, &[328, 329, 330, 331, 332, 333]),
        224..=227 => ("ghost", 288..290, 288..290, &[288]),
        _ => return None,
    };
    let poses = [vec![], walk.collect(), attack.collect(), vec![die[0]], die.to_vec()];
    Some((name, EnemySprites { turns: false, poses }))
}

/// The number in VSWAP of the digitised sound for each cue.
#[rustfmt::skip]
const SOUNDS: [(usize, &str); 20] = [
    (0, "guard-alert"), (1, "dog-alert"), (1, "dog-attack"), (2, "door-closes"), (3, "door-opens"),
    (4, "weapon-3"), (5, "weapon-2"), (6, "weapon-4"), (7, "trooper-alert"), (8, "champion-alert"),
    (9, "champion-death"), (10, "champion-attack"), (11, "trooper-attack"), (12, "guard-death"),
    (13, "officer-death"), (14, "hurt"), (15, "wall-moves"), (20, "trooper-death"),
    (21, "guard-attack"), (32, "exit"),
];

pub fn sounds(vswap: &Vswap) -> Result<Table<Sound>, Error> {
    let mut sounds = Table::default();
    for (number, cue) in SOUNDS {
        if let Some(sound) = vswap.sound(number)? {
            sounds.insert(cue, sound);
        }
    }
    Ok(sounds)
}
