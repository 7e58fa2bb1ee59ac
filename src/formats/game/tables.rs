//! Reads a game's tables of enemies, weapons, projectiles, pickups and keys, and its inventory.
//!
//! A row starts as a copy of the one that its `from` names, or else of the built-in one of its own
//! name, or else as the default. Each of its keys then changes one figure.

use strum::VariantArray;

use crate::formats::document::{TomlTable, Value, suggestion};
use crate::formats::error::{is_shown_or_space, quoted};
use crate::formats::{Error, art};
use crate::limits;
use crate::math::to_q16;
use crate::world::rules::{
    Aim, Appearance, AttackFrame, AttackKind, EnemyKind, EnemyVoice, FULL_AMMO, FULL_HEALTH, Key,
    KeyKind, PickupKind, ProjectileKind, StartingInventory, Tables, WeaponKind, WeaponVoice,
};
use crate::world::table::Table;
use crate::world::{Sprite, TICKS_PER_SECOND};

const APPEARANCE_KEYS: [&str; 3] = ["pictures", "tint", "scale"];
const ATTACK_KEYS: [&str; 5] = ["voice", "aim", "projectile", "strength", "attack"];
/// The most health of an enemy, and the most ticks of any wait.
const MOST_U16: u32 = u16::MAX as u32;
const MOST_POINTS: u32 = 1_000_000;
const MOST_DAMAGE: u32 = 10_000;
/// In cells a second. An enemy claims one cell at a time, so it cannot be much faster.
const MOST_WALKING_SPEED: f64 = 14.0;
/// In cells a second. At half a cell in a tick, a projectile cannot skip over a body.
const MOST_FLYING_SPEED: f64 = 35.0;

/// Reads the tables of a manifest on top of others. Each may refer to those that are read before it.
pub fn read(root: TomlTable, mut tables: Tables) -> Result<Tables, Error> {
    let reader = Reader { root, textures: root.read("textures", Value::any_table)? };
    let few = limits::CARRIED_KINDS;
    tables.keys = reader.rows("keys", &tables.keys, few, key)?;
    tables.projectiles =
        reader.rows("projectiles", &tables.projectiles, limits::KINDS, |row, kind| {
            reader.projectile(row, kind)
        })?;
    tables.weapons = reader
        .rows("weapons", &tables.weapons, few, |row, kind| reader.weapon(row, kind, &tables))?;
    tables.pickups = reader.rows("pickups", &tables.pickups, limits::KINDS, |row, kind| {
        reader.pickup(row, kind, &tables)
    })?;
    tables.enemies = reader.rows("enemies", &tables.enemies, limits::KINDS, |row, kind| {
        reader.enemy(row, kind, &tables)
    })?;
    if let Some(value) = root.get("inventory") {
        tables.inventory = inventory(value, &tables)?;
    }
    Ok(tables)
}

struct Reader<'a> {
    root: TomlTable<'a>,
    textures: Option<TomlTable<'a>>,
}

impl<'a> Reader<'a> {
    /// Reads the table `key` on top of `base`. `change` applies the keys of one row.
    fn rows<T: Clone + Default>(
        &self,
        key: &str,
        base: &Table<T>,
        limit: usize,
        change: impl Fn(Value<'a>, &mut T) -> Result<(), Error>,
    ) -> Result<Table<T>, Error> {
        let mut table = base.clone();
        for row in self.root.read(key, Value::any_table)?.into_iter().flat_map(TomlTable::values) {
            let is_plain = row.key.chars().all(|it| is_shown_or_space(it) && !it.is_whitespace());
            if !is_plain || !(1..=limits::NAME_CHARS).contains(&row.key.chars().count()) {
                let most = limits::NAME_CHARS;
                return Err(
                    row.key_error(format!("a name has 1 to {most} characters, and no space"))
                );
            }
            let what = format!("one of the {key} that are built in or written above");
            let from = row.any_table()?.read("from", |value| value.row_of(&table, &what))?;
            let mut kind =
                from.or(table.find(row.key)).map(|id| table[id].clone()).unwrap_or_default();
            change(row, &mut kind)?;
            table.insert(row.key, kind);
            if table.len() > limit {
                let cause = format!("a game has at most {limit} {key}, with the built-in ones");
                return Err(row.key_error(cause));
            }
        }
        Ok(table)
    }

    fn enemy(&self, row: Value, kind: &mut EnemyKind, tables: &Tables) -> Result<(), Error> {
        let own = [
            "from",
            "health",
            "patrol_speed",
            "chase_speed",
            "reaction_ticks",
            "flinches",
            "points",
            "drops",
            "ends_level",
            "boss",
        ];
        let table = row.table(&[&own[..], &APPEARANCE_KEYS, &ATTACK_KEYS].concat())?;
        self.appearance(row, "-walk", &mut kind.appearance)?;
        attack(table, &mut kind.attack, tables)?;
        table.update("voice", &mut kind.voice, |value| {
            value.one_of(EnemyVoice::VARIANTS, EnemyVoice::to_string).copied()
        })?;
        table.update("health", &mut kind.health, |value| {
            spread(value, 1..=MOST_U16, "one for each difficulty")
        })?;
        let speed = |value| speed_q16(value, MOST_WALKING_SPEED);
        table.update("patrol_speed", &mut kind.patrol_speed_q16, speed)?;
        table.update("chase_speed", &mut kind.chase_speed_q16, speed)?;
        table.update("reaction_ticks", &mut kind.reaction_ticks, |value| {
            Ok(value.whole(0..=MOST_U16)? as u16)
        })?;
        table.update("boss", &mut kind.boss, |value| value.unless_false(Value::name))?;
        table.update("flinches", &mut kind.flinches, Value::boolean)?;
        table.update("points", &mut kind.points, |value| value.whole(0..=MOST_POINTS))?;
        table.update("drops", &mut kind.drops, |value| {
            value.unless_false(|value| value.row_of(&tables.pickups, "a pickup"))
        })?;
        table.update("ends_level", &mut kind.is_final, Value::boolean)
    }

    fn weapon(&self, row: Value, kind: &mut WeaponKind, tables: &Tables) -> Result<(), Error> {
        let own = ["from", "title", "ammo", "repeats_from"];
        let table = row.table(&[&own[..], &APPEARANCE_KEYS, &ATTACK_KEYS].concat())?;
        self.appearance(row, "", &mut kind.appearance)?;
        attack(table, &mut kind.attack, tables)?;
        table.update("voice", &mut kind.voice, |value| {
            value.one_of(WeaponVoice::VARIANTS, WeaponVoice::to_string).copied()
        })?;
        if tables.weapons.find(row.key).is_none() {
            kind.title = row.key.to_owned();
        }
        table.update("title", &mut kind.title, Value::name)?;
        table.update("ammo", &mut kind.ammo, |value| amount(value, FULL_AMMO))?;
        let last = kind.attack.frames.len() - 1;
        table.update("repeats_from", &mut kind.repeats_from, |value| {
            value.unless_false(|value| Ok(value.whole(0..=last as u32)? as usize))
        })?;
        if kind.repeats_from.is_some_and(|step| step > last) {
            return Err(row.key_error("its `attack` is too short for its `repeats_from`; set both"));
        }
        Ok(())
    }

    fn projectile(&self, row: Value, kind: &mut ProjectileKind) -> Result<(), Error> {
        let own = ["from", "speed", "damage", "blast", "light"];
        let table = row.table(&[&own[..], &APPEARANCE_KEYS].concat())?;
        self.appearance(row, "", &mut kind.appearance)?;
        table.update("speed", &mut kind.speed_q16, |value| speed_q16(value, MOST_FLYING_SPEED))?;
        table.update("damage", &mut kind.damage, |value| {
            spread(value, 0..=MOST_DAMAGE, "the least and the most")
        })?;
        kind.damage.sort_unstable();
        table.update("blast", &mut kind.blast_q16, |value| Ok(to_q16(value.number(0.0..=8.0)?)))?;
        table.update("light", &mut kind.light, |value| value.unless_false(Value::rgb))
    }

    fn pickup(&self, row: Value, kind: &mut PickupKind, tables: &Tables) -> Result<(), Error> {
        let own = ["from", "health", "heals_below", "ammo", "weapon", "key", "points", "message"];
        let table = row.table(&[&own[..], &APPEARANCE_KEYS].concat())?;
        self.appearance(row, "", &mut kind.appearance)?;
        table.update("health", &mut kind.health, |value| amount(value, FULL_HEALTH))?;
        table.update("heals_below", &mut kind.heals_below, |value| amount(value, FULL_HEALTH))?;
        table.update("ammo", &mut kind.ammo, |value| amount(value, FULL_AMMO))?;
        table.update("weapon", &mut kind.weapon, |value| {
            value.unless_false(|value| value.row_of(&tables.weapons, "a weapon"))
        })?;
        table
            .update("key", &mut kind.key, |value| value.unless_false(|it| given_key(it, tables)))?;
        table.update("points", &mut kind.points, |value| value.whole(0..=MOST_POINTS))?;
        table.update("message", &mut kind.message, |value| {
            value.unless_false(|value| value.text(limits::MESSAGE_CHARS))
        })
    }

    /// Reads `pictures`, `tint` and `scale`. The one sheet that a kind cannot do without has a name
    /// that ends in `suffix`.
    fn appearance(&self, row: Value, suffix: &str, look: &mut Appearance) -> Result<(), Error> {
        let table = row.any_table()?;
        let is_own = |name: &str| {
            self.textures.is_some_and(|textures| textures.get(&format!("{name}{suffix}")).is_some())
        };
        if let Some(value) = table.get("pictures") {
            let name = value.string()?;
            let builtins = || art::names().filter_map(|it| it.strip_suffix(suffix));
            if !is_own(name) && !builtins().any(|it| it == name) {
                let advice = suggestion(name, builtins());
                let advice = advice.unwrap_or("a file needs an entry in [textures]".into());
                let sheet = quoted(format!("{name}{suffix}"));
                return Err(value.error(format!("there is no texture {sheet}; {advice}")));
            }
            (look.pictures, look.is_builtin) = (name.to_owned(), !is_own(name));
        } else if is_own(row.key) {
            (look.pictures, look.is_builtin) = (row.key.to_owned(), false);
        } else if look.pictures.is_empty() {
            let sheet = quoted(format!("{}{suffix}", row.key));
            let cause =
                format!("this has no picture; give it `from` or `pictures`, or add {sheet}");
            return Err(row.key_error(cause + " to [textures]"));
        }
        table.update("tint", &mut look.tint, Value::rgb)?;
        table.update("scale", &mut look.scale, |value| value.number(Sprite::SCALE).map(Some))
    }
}

fn key(row: Value, kind: &mut KeyKind) -> Result<(), Error> {
    row.table(&["from", "colour"])?.update("colour", &mut kind.colour, Value::rgb)
}

/// Reads a key that the player is to get.
fn given_key(value: Value, tables: &Tables) -> Result<Key, Error> {
    match value.row_of(&tables.keys, "a key")? {
        key if key == Key::LOST => {
            Err(value.error("the lost key cannot be had; add a key of your own to [keys]"))
        }
        key => Ok(key),
    }
}

/// Reads `aim`, `projectile`, `strength` and `attack`.
fn attack(table: TomlTable, kind: &mut AttackKind, tables: &Tables) -> Result<(), Error> {
    static AIMS: [(&str, Aim); 3] =
        [("melee", Aim::Melee), ("gun", Aim::Gun), ("marksman", Aim::Marksman)];
    if let Some(second) = table.get("aim").and(table.get("projectile")) {
        return Err(second.key_error("an attack has either an `aim` or a `projectile`"));
    }
    table.update("aim", &mut kind.aim, |value| Ok(value.one_of(&AIMS, |it| it.0.into())?.1))?;
    table.update("projectile", &mut kind.aim, |value| {
        value.row_of(&tables.projectiles, "a projectile").map(Aim::Projectile)
    })?;
    table.update("strength", &mut kind.strength_q8, |value| {
        Ok((value.number(0.0..=16.0)? * 256.0).round() as u16)
    })?;
    table.update("attack", &mut kind.frames, |value| {
        let frames: Vec<_> = value.list()?.map(attack_frame).collect::<Result<_, _>>()?;
        if !(1..=limits::ATTACK_STEPS).contains(&frames.len()) {
            return Err(value.error(format!("an attack has 1 to {} steps", limits::ATTACK_STEPS)));
        }
        Ok(frames)
    })
}

fn attack_frame(value: Value) -> Result<AttackFrame, Error> {
    let table = value.table(&["frame", "ticks", "strikes"])?;
    Ok(AttackFrame {
        frame: table.read("frame", |value| value.whole(0..=MOST_U16))?.unwrap_or(0),
        ticks: table.require("ticks")?.whole(1..=MOST_U16)? as u16,
        strikes: table.read("strikes", Value::boolean)?.unwrap_or(false),
    })
}

fn inventory(value: Value, tables: &Tables) -> Result<StartingInventory, Error> {
    let table = value.table(&["health", "ammo", "weapons", "keys"])?;
    let mut inventory = tables.inventory.clone();
    table.update("health", &mut inventory.health, |value| {
        Ok(value.whole(1..=FULL_HEALTH.into())? as u8)
    })?;
    table.update("ammo", &mut inventory.ammo, |value| amount(value, FULL_AMMO))?;
    table.update("weapons", &mut inventory.weapons, |value| {
        value.one_or_many().into_iter().map(|it| it.row_of(&tables.weapons, "a weapon")).collect()
    })?;
    table.update("keys", &mut inventory.keys, |value| {
        value.one_or_many().into_iter().map(|it| given_key(it, tables)).collect()
    })?;
    Ok(inventory)
}

fn amount(value: Value, most: u8) -> Result<u8, Error> {
    Ok(value.whole(0..=most.into())? as u8)
}

/// Reads a speed in cells a second.
fn speed_q16(value: Value, most: f64) -> Result<i32, Error> {
    Ok(to_q16(value.number(0.0..=most)? / f64::from(TICKS_PER_SECOND)))
}

/// Reads a list of `N` whole numbers, or one that stands for them all. Messages say that the list
/// has `meaning`.
fn spread<const N: usize>(
    value: Value,
    range: std::ops::RangeInclusive<u32>,
    meaning: &str,
) -> Result<[u16; N], Error> {
    let numbers = value.one_or_many().into_iter().map(|it| Ok(it.whole(range.clone())? as u16));
    match numbers.collect::<Result<Vec<u16>, Error>>()?[..] {
        [only] => Ok([only; N]),
        ref all => all.try_into().map_err(|_| {
            value.error(format!("{} is one number, or a list of {N}: {meaning}", quoted(value.key)))
        }),
    }
}
