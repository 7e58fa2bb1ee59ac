//! The tables that the game plays by: enemies, weapons and pickups.
//!
//! Times are in ticks, and speeds in 65,536ths of a cell a tick. A *roll* is 0 to 255.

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
    /// Nothing gives it.
    Lost,
}

/// One picture of an attack. A blow or a shot comes as its picture appears.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AttackFrame {
    pub frame: u32,
    pub ticks: u16,
    pub strikes: bool,
}

const fn show(frame: u32, ticks: u16) -> AttackFrame {
    AttackFrame { frame, ticks, strikes: false }
}

const fn strike(frame: u32, ticks: u16) -> AttackFrame {
    AttackFrame { frame, ticks, strikes: true }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// From next to the player.
    Bite,
    Gun,
    /// A gun, as if from two thirds of the distance.
    Marksman,
}

#[derive(Debug, PartialEq, Eq)]
pub struct EnemyKind {
    pub name: &'static str,
    /// The built-in pictures and voice, for a level that brings none.
    pub sprite_set: &'static str,
    /// By [`Difficulty`].
    pub health: [u16; 4],
    pub patrol_q16: i32,
    pub chase_q16: i32,
    /// It takes up to so long to act on what it has noticed.
    pub reaction_ticks: u16,
    pub aim: Aim,
    pub attack: &'static [AttackFrame],
    pub flinches: bool,
    pub points: u32,
    /// The name of a pickup.
    pub drops: Option<&'static str>,
    /// Its death ends the level.
    pub is_final: bool,
}

const GUARD: EnemyKind = EnemyKind {
    name: "guard",
    sprite_set: "warden",
    health: [25; 4],
    patrol_q16: 512,
    chase_q16: 1536,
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
    patrol_q16: 1500,
    chase_q16: 3000,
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
    chase_q16: 2048,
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
        chase_q16: 2560,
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
    EnemyKind { name: "ghost", health: [u16::MAX; 4], chase_q16: 1500, flinches: false, ..DOG },
];

/// The sheets of an enemy, each called `KIND-POSE`. It stands in its walk if it has no `stand`.
pub const POSES: [&str; 5] = ["stand", "walk", "attack", "pain", "die"];

#[derive(Debug)]
pub struct Weapon {
    /// Of its sheet, whose frame 0 shows it at rest.
    pub name: &'static str,
    pub uses_ammo: bool,
    pub attack: &'static [AttackFrame],
    /// While the trigger is held, the last beat is skipped for this one.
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
    /// The built-in picture.
    pub sprite_set: &'static str,
    pub health: u8,
    /// Its health is of use only to a player who has less than this.
    pub heals_below: u8,
    pub ammo: u8,
    /// An index into [`WEAPONS`].
    pub weapon: Option<u8>,
    pub key: Option<Key>,
    /// What has points is treasure.
    pub points: u32,
}

pub const FULL_HEALTH: u8 = 100;
pub const FULL_AMMO: u8 = 99;

const fn pickup(name: &'static str) -> PickupKind {
    let (health, ammo, points) = (0, 0, 0);
    let heals_below = FULL_HEALTH;
    PickupKind {
        name,
        sprite_set: name,
        health,
        heals_below,
        ammo,
        weapon: None,
        key: None,
        points,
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

/// The names under which a texture takes the place of one of the game's own pictures.
pub fn art_names() -> Vec<String> {
    let poses = ENEMIES.iter().flat_map(|kind| POSES.map(|pose| format!("{}-{pose}", kind.name)));
    let others = PICKUPS.iter().map(|it| it.name).chain(WEAPONS.iter().map(|it| it.name));
    poses.chain(others.map(String::from)).collect()
}
