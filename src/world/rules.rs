//! The tables that the game plays by: enemies, weapons and pickups.
//!
//! Times are in ticks, and speeds are in Q16 cells for each tick. Released demos depend on every
//! figure here, so changing one takes a new version of the game's rules.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

/// How hard the game is. Each step brings more enemies or tougher ones.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Display,
    EnumString,
    VariantArray,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names explain themselves")]
#[non_exhaustive]
pub enum Difficulty {
    Gentle,
    Easy,
    #[default]
    Normal,
    Hard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Key {
    Gold,
    Silver,
    /// No pickup gives this key, so its doors never open.
    Lost,
}

/// One step of an attack's animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AttackFrame {
    /// The frame of the sprite sheet that is shown.
    pub frame: u32,
    /// How long it is shown.
    pub ticks: u16,
    /// Whether a blow or a shot comes as the step begins.
    pub strikes: bool,
}

/// Returns a step that only shows a frame.
const fn show(frame: u32, ticks: u16) -> AttackFrame {
    AttackFrame { frame, ticks, strikes: false }
}

/// Returns a step that begins with a blow or a shot.
const fn strike(frame: u32, ticks: u16) -> AttackFrame {
    AttackFrame { frame, ticks, strikes: true }
}

/// How an enemy attacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// A melee attack, from next to the player.
    Bite,
    /// A hitscan shot.
    Gun,
    /// A hitscan shot that hits as if it came from two thirds of the distance.
    Marksman,
}

#[derive(Debug, PartialEq, Eq)]
pub struct EnemyKind {
    pub name: &'static str,
    /// The name of the built-in sprite sheets and voice, for a level that brings none.
    pub sprite_set: &'static str,
    /// Its health at each [`Difficulty`].
    pub health: [u16; 4],
    pub patrol_speed_q16: i32,
    pub chase_speed_q16: i32,
    /// Once it has noticed the player, it waits for a random time shorter than this.
    pub reaction_ticks: u16,
    pub aim: Aim,
    pub attack: &'static [AttackFrame],
    /// Whether a hit interrupts what it is doing.
    pub flinches: bool,
    pub points: u32,
    /// The name of the pickup that it drops when it dies.
    pub drops: Option<&'static str>,
    /// Whether its death ends the level.
    pub is_final: bool,
}

const GUARD: EnemyKind = EnemyKind {
    name: "guard",
    sprite_set: "warden",
    health: [25; 4],
    patrol_speed_q16: 512,
    chase_speed_q16: 1536,
    reaction_ticks: 64,
    aim: Aim::Gun,
    attack: &[show(0, 20), show(1, 20), strike(2, 20)],
    flinches: true,
    points: 100,
    drops: Some("spare-charges"),
    is_final: false,
};

const DOG: EnemyKind = EnemyKind {
    name: "dog",
    sprite_set: "hound",
    health: [1; 4],
    patrol_speed_q16: 1500,
    chase_speed_q16: 3000,
    reaction_ticks: 32,
    aim: Aim::Bite,
    attack: &[show(0, 10), show(1, 10), strike(2, 10), show(0, 20)],
    points: 200,
    drops: None,
    ..GUARD
};

#[rustfmt::skip]
const TROOPER: EnemyKind = EnemyKind {
    name: "trooper",
    sprite_set: "magus",
    health: [100; 4],
    chase_speed_q16: 2048,
    reaction_ticks: 43,
    aim: Aim::Marksman,
    attack: &[
        show(0, 20), show(1, 20), strike(2, 10), show(1, 10), strike(2, 10), show(1, 10),
        strike(2, 10), show(1, 10), strike(2, 10),
    ],
    points: 500,
    drops: Some("repeater"),
    ..GUARD
};

#[rustfmt::skip]
const CHAMPION: EnemyKind = EnemyKind {
    name: "champion",
    sprite_set: "colossus",
    health: [850, 950, 1050, 1200],
    reaction_ticks: 1,
    aim: Aim::Marksman,
    attack: &[
        show(0, 30), strike(1, 10), strike(2, 10), strike(1, 10), strike(2, 10), strike(1, 10),
        strike(2, 10), show(0, 10),
    ],
    flinches: false,
    points: 5000,
    drops: Some("gold-key"),
    ..GUARD
};

pub static ENEMIES: [EnemyKind; 13] = [
    EnemyKind { name: "warden", health: [20, 25, 30, 35], ..GUARD },
    EnemyKind { name: "hound", health: [10, 10, 15, 20], ..DOG },
    EnemyKind {
        name: "magus",
        health: [50, 60, 70, 90],
        aim: Aim::Gun,
        attack: &[show(0, 20), show(1, 20), strike(2, 8), show(1, 8), strike(2, 8), show(1, 16)],
        drops: Some("charges"),
        ..TROOPER
    },
    EnemyKind {
        name: "colossus",
        health: [500, 650, 800, 1100],
        aim: Aim::Gun,
        attack: &[
            show(0, 30),
            show(1, 20),
            strike(2, 8),
            show(1, 8),
            strike(2, 8),
            show(1, 8),
            strike(2, 8),
            show(0, 30),
        ],
        ..CHAMPION
    },
    GUARD,
    DOG,
    TROOPER,
    CHAMPION,
    EnemyKind {
        name: "officer",
        health: [50; 4],
        chase_speed_q16: 2560,
        reaction_ticks: 2,
        attack: &[show(0, 6), show(1, 20), strike(2, 10)],
        points: 400,
        ..GUARD
    },
    EnemyKind {
        name: "mutant",
        health: [45, 55, 55, 65],
        reaction_ticks: 43,
        attack: &[show(0, 6), strike(1, 20), show(2, 10), strike(3, 20)],
        points: 700,
        ..GUARD
    },
    EnemyKind { name: "warlord", drops: None, is_final: true, ..CHAMPION },
    EnemyKind { name: "phantom", health: [300; 4], flinches: false, drops: None, ..TROOPER },
    EnemyKind {
        name: "ghost",
        health: [u16::MAX; 4],
        chase_speed_q16: 1500,
        flinches: false,
        ..DOG
    },
];

/// The poses of an enemy. Each has a sprite sheet called `KIND-POSE`. An enemy with no `stand`
/// sheet stands in the first frame of its `walk` sheet.
pub const POSES: [&str; 5] = ["stand", "walk", "attack", "pain", "die"];

#[derive(Debug)]
pub struct Weapon {
    /// The name of its sprite sheet, whose frame 0 shows it at rest.
    pub name: &'static str,
    pub uses_ammo: bool,
    pub attack: &'static [AttackFrame],
    /// While the trigger is held, an automatic weapon goes back to this step instead of the last.
    pub repeats_from: Option<usize>,
}

const ONE_SHOT: &[AttackFrame] = &[show(1, 6), strike(2, 6), show(3, 6), show(4, 6)];

pub static WEAPONS: [Weapon; 4] = [
    Weapon { name: "weapon-1", uses_ammo: false, attack: ONE_SHOT, repeats_from: None },
    Weapon { name: "weapon-2", uses_ammo: true, attack: ONE_SHOT, repeats_from: None },
    Weapon { name: "weapon-3", uses_ammo: true, attack: ONE_SHOT, repeats_from: Some(1) },
    Weapon {
        name: "weapon-4",
        uses_ammo: true,
        attack: &[show(1, 6), strike(2, 6), strike(3, 6), show(4, 6)],
        repeats_from: Some(1),
    },
];

#[derive(Debug, PartialEq, Eq)]
pub struct PickupKind {
    pub name: &'static str,
    /// The name of the built-in sprite.
    pub sprite_set: &'static str,
    pub health: u8,
    /// It heals only a player whose health is below this.
    pub heals_below: u8,
    pub ammo: u8,
    /// The weapon that it gives, as an index into [`WEAPONS`].
    pub weapon: Option<u8>,
    pub key: Option<Key>,
    /// A pickup that has points counts as treasure.
    pub points: u32,
}

pub const FULL_HEALTH: u8 = 100;
pub const FULL_AMMO: u8 = 99;

/// Returns a pickup that gives nothing, for the table to fill in.
const fn pickup(name: &'static str) -> PickupKind {
    PickupKind {
        name,
        sprite_set: name,
        health: 0,
        heals_below: FULL_HEALTH,
        ammo: 0,
        weapon: None,
        key: None,
        points: 0,
    }
}

pub static PICKUPS: [PickupKind; 16] = [
    PickupKind { sprite_set: "bread", health: 1, heals_below: 11, ..pickup("crumbs") },
    PickupKind { health: 4, ..pickup("bread") },
    PickupKind { health: 10, ..pickup("tonic") },
    PickupKind { health: 25, ..pickup("elixir") },
    PickupKind { sprite_set: "charges", ammo: 4, ..pickup("spare-charges") },
    PickupKind { ammo: 8, ..pickup("charges") },
    PickupKind { sprite_set: "charges", ammo: 25, ..pickup("crate") },
    PickupKind { ammo: 6, weapon: Some(2), ..pickup("repeater") },
    PickupKind { ammo: 6, weapon: Some(3), ..pickup("cannon") },
    PickupKind { key: Some(Key::Gold), ..pickup("gold-key") },
    PickupKind { key: Some(Key::Silver), ..pickup("silver-key") },
    PickupKind { points: 100, ..pickup("coins") },
    PickupKind { points: 500, ..pickup("goblet") },
    PickupKind { points: 1000, ..pickup("casket") },
    PickupKind { points: 5000, ..pickup("crown") },
    PickupKind { health: 99, ammo: 25, points: 1000, ..pickup("star") },
];

pub fn enemy_named(name: &str) -> Option<&'static EnemyKind> {
    ENEMIES.iter().find(|kind| kind.name == name)
}

pub fn pickup_named(name: &str) -> Option<&'static PickupKind> {
    PICKUPS.iter().find(|kind| kind.name == name)
}

/// Returns the names under which a level's texture replaces one of the game's built-in ones.
pub fn art_names() -> Vec<String> {
    let poses = ENEMIES.iter().flat_map(|kind| POSES.map(|pose| format!("{}-{pose}", kind.name)));
    let others = PICKUPS.iter().map(|kind| kind.name).chain(WEAPONS.iter().map(|kind| kind.name));
    poses.chain(others.map(String::from)).collect()
}
