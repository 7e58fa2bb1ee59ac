//! The tables that a game plays by: its enemies, weapons, projectiles, pickups and keys.
//!
//! They are read from a `game.toml`, on top of the built-in game's. Times are in ticks, and speeds
//! are in Q16 cells for each tick.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::Rgb;
use super::table::{Id, Table};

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

pub const FULL_HEALTH: u8 = 100;
pub const FULL_AMMO: u8 = 99;

/// The poses of an enemy. Each has a sprite sheet called `KIND-POSE`.
pub const POSES: [&str; 5] = ["stand", "walk", "attack", "pain", "die"];

pub type EnemyId = Id<EnemyKind>;
pub type WeaponId = Id<WeaponKind>;
pub type ProjectileId = Id<ProjectileKind>;
pub type PickupId = Id<PickupKind>;
pub type Key = Id<KeyKind>;

/// Every game has the built-in rows first, in the same order, so their ids hold in all games.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tables {
    pub enemies: Table<EnemyKind>,
    /// The number keys choose these in order, and a later one counts as the stronger.
    pub weapons: Table<WeaponKind>,
    pub projectiles: Table<ProjectileKind>,
    pub pickups: Table<PickupKind>,
    pub keys: Table<KeyKind>,
    pub inventory: StartingInventory,
}

impl Tables {
    /// Returns the names under which a texture becomes a picture of one of the kinds.
    pub fn art_names(&self) -> Vec<String> {
        let enemies = self.enemies.iter().flat_map(|(name, kind)| kind.art_names(name));
        let weapons = self.weapons.iter().map(|(name, kind)| (name, &kind.appearance));
        let projectiles = self.projectiles.iter().map(|(name, kind)| (name, &kind.appearance));
        let pickups = self.pickups.iter().map(|(name, kind)| (name, &kind.appearance));
        let others = weapons.chain(projectiles).chain(pickups);
        let others = others.flat_map(|(name, appearance)| appearance.own_names(name));
        enemies.chain(others.map(String::from)).collect()
    }
}

/// How a kind is drawn, unless there is a texture of the kind's own name.
#[derive(Clone, Debug, PartialEq)]
pub struct Appearance {
    /// The name of its sprite sheet. An enemy has one for each pose, which start with this.
    pub pictures: String,
    /// Whether that is a name of the built-in art, and not one of the game's own textures.
    pub is_builtin: bool,
    pub tint: Rgb,
    /// Its height in cells, in place of the one that its picture was drawn for.
    pub scale: Option<f64>,
}

impl Default for Appearance {
    fn default() -> Self {
        Self { pictures: String::new(), is_builtin: false, tint: [255; 3], scale: None }
    }
}

impl Appearance {
    /// The names that are tried, in order, among a game's own textures for the kind `name`.
    pub fn own_names<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::once(name).chain((!self.is_builtin).then_some(&*self.pictures))
    }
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

/// What a strike does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// It hits from next to its target.
    Melee,
    /// It is a hitscan shot.
    Gun,
    /// It is a hitscan shot that hits as if it came from two thirds of the distance.
    Marksman,
    /// It launches something that flies, and so can be dodged.
    Projectile(ProjectileId),
}

/// How an enemy or a weapon attacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AttackKind {
    pub aim: Aim,
    /// The factor on the rolled damage of a blow or a hitscan shot.
    pub strength_q8: u16,
    /// There is at least one.
    pub frames: Vec<AttackFrame>,
}

impl Default for AttackKind {
    fn default() -> Self {
        let frames = [(0, false), (1, true)];
        let frames = frames.map(|(frame, strikes)| AttackFrame { frame, ticks: 20, strikes });
        Self { aim: Aim::Gun, strength_q8: 256, frames: frames.into() }
    }
}

impl AttackKind {
    pub fn projectile(&self) -> Option<ProjectileId> {
        if let Aim::Projectile(projectile) = self.aim { Some(projectile) } else { None }
    }
}

/// A set of synthesised sounds for an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum EnemyVoice {
    Warden,
    Hound,
    Magus,
    Colossus,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EnemyKind {
    /// The name over the gauge of its health. Only a boss has either.
    pub boss: Option<String>,
    pub appearance: Appearance,
    pub voice: EnemyVoice,
    /// Its health at each [`Difficulty`].
    pub health: [u16; 4],
    pub patrol_speed_q16: i32,
    pub chase_speed_q16: i32,
    /// Once it has noticed the player, it waits for a random time shorter than this.
    pub reaction_ticks: u16,
    pub attack: AttackKind,
    /// Whether a hit interrupts what it is doing.
    pub flinches: bool,
    pub points: u32,
    pub drops: Option<PickupId>,
    /// Whether its death ends the level.
    pub is_final: bool,
}

impl Default for EnemyKind {
    fn default() -> Self {
        Self {
            boss: None,
            appearance: Appearance::default(),
            voice: EnemyVoice::Warden,
            health: [25; 4],
            patrol_speed_q16: 512,
            chase_speed_q16: 1536,
            reaction_ticks: 64,
            attack: AttackKind::default(),
            flinches: true,
            points: 100,
            drops: None,
            is_final: false,
        }
    }
}

impl EnemyKind {
    /// Returns the names of all the textures that an enemy of the kind `name` could be drawn in.
    pub fn art_names(&self, name: &str) -> Vec<String> {
        let sets = self.appearance.own_names(name);
        sets.flat_map(|set| POSES.map(|pose| format!("{set}-{pose}"))).collect()
    }
}

/// A synthesised sound for a weapon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum WeaponVoice {
    Blade,
    #[default]
    Pistol,
    Repeater,
    Cannon,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WeaponKind {
    /// What the HUD calls it.
    pub title: String,
    /// Frame 0 of its sheet shows it at rest.
    pub appearance: Appearance,
    pub voice: WeaponVoice,
    /// The ammunition that each strike spends.
    pub ammo: u8,
    pub attack: AttackKind,
    /// While the trigger is held, an automatic weapon goes back to this step instead of the last.
    pub repeats_from: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProjectileKind {
    pub appearance: Appearance,
    pub speed_q16: i32,
    /// The least and the most damage of a direct hit.
    pub damage: [u16; 2],
    /// The distance from the impact at which the damage of its blast has fallen to nothing.
    pub blast_q16: i32,
    /// The colour of the light that it gives.
    pub light: Option<Rgb>,
}

impl Default for ProjectileKind {
    fn default() -> Self {
        let appearance = Appearance::default();
        Self { appearance, speed_q16: 5617, damage: [8, 24], blast_q16: 0, light: None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PickupKind {
    pub appearance: Appearance,
    pub health: u8,
    /// It heals only a player whose health is below this.
    pub heals_below: u8,
    pub ammo: u8,
    pub weapon: Option<WeaponId>,
    pub key: Option<Key>,
    /// A pickup that has points counts as treasure.
    pub points: u32,
    /// What the HUD says when it is taken, in place of what it gave.
    pub message: Option<String>,
}

impl Default for PickupKind {
    fn default() -> Self {
        Self {
            appearance: Appearance::default(),
            health: 0,
            heals_below: FULL_HEALTH,
            ammo: 0,
            weapon: None,
            key: None,
            points: 0,
            message: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct KeyKind {
    /// Its colour in the HUD, and that of its doors on the map.
    pub colour: Rgb,
}

impl Default for KeyKind {
    fn default() -> Self {
        Self { colour: [255; 3] }
    }
}

// These are the built-in keys, whose places saves depend on.
impl Key {
    pub const GOLD: Self = Self::new(0);
    pub const SILVER: Self = Self::new(1);
    /// Nothing gives this key, so only a trigger gets past its locks.
    pub const LOST: Self = Self::new(2);
}

/// What the player has at the start of an episode.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StartingInventory {
    pub health: u8,
    pub ammo: u8,
    pub weapons: Vec<WeaponId>,
    pub keys: Vec<Key>,
}
