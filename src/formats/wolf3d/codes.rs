//! The codes of a map's two planes that stand for walls, floors and static objects.

use crate::formats::game::builtin_tables;
use crate::world::gameplay::EntityKind;

/// The wall code of the lift's switch, which ends the level.
pub const LIFT_WALL: u16 = 21;
/// The object code that makes the wall in its cell a pushwall.
pub const PUSHWALL: u16 = 98;
/// The wall code of a floor on which an enemy waits in ambush. All higher codes are floors too.
pub const AMBUSH_FLOOR: u16 = 106;
/// The wall code of the floor in a lift that leads to the secret level.
pub const SECRET_LIFT_FLOOR: u16 = 107;
/// The object code of the gold key.
pub const GOLD_KEY: u16 = 43;
/// The object code of the spear, in Spear of Destiny. Taking it ends the floor.
pub const SPEAR: u16 = 74;

/// A static object's code is this much greater than the number of its sprite.
pub const OBJECT_CODE_OFFSET: u16 = 21;
/// Spear of Destiny has this many more static objects, which shift all later sprites.
pub const SPEAR_EXTRA_SPRITES: u16 = 4;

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
    (29, "bread"), (GOLD_KEY, "gold-key"), (44, "silver-key"), (47, "tonic"), (48, "elixir"),
    (49, "charges"), (50, "repeater"), (51, "cannon"), (52, "coins"), (53, "goblet"),
    (54, "casket"), (55, "crown"), (56, "star"), (57, "crumbs"), (61, "crumbs"),
    (49, "spare-charges"),
];

/// The static object that a code stands for, if any. `is_spear` selects Spear of Destiny's codes.
pub fn object(code: u16, is_spear: bool) -> Option<Object> {
    let listed = PICKUPS.iter().find(|(known, _)| *known == code).map(|(_, name)| *name);
    let (sprite, pickup) = match (code, is_spear) {
        (23..=70, _) | (71 | 73 | SPEAR, true) => (code - OBJECT_CODE_OFFSET, listed),
        (71, false) => (28, Some("spare-charges")),
        (72, true) => (code - OBJECT_CODE_OFFSET, Some("crate")),
        // A dead guard is scenery, in the last sprite of a guard's death.
        (124, _) => (95 + SPEAR_EXTRA_SPRITES * u16::from(is_spear), None),
        _ => return None,
    };
    let is_solid = match code {
        38 | 67 | 71 | 73 => is_spear,
        63 => !is_spear,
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
        SPEAR => "crystal",
        _ if is_solid => "barrel",
        _ => "fern",
    };
    let entity = pickup.and_then(|name| EntityKind::named(builtin_tables(), name));
    Some(Object { sprite: sprite.into(), is_solid, entity, stand_in })
}
