//! Reads the entries of `[legend]`, which say what each character of the main grid stands for.

use glam::IVec2;
use toml::de::DeValue;

use super::marks::{self, Mark, Marks};
use super::objects::{self, LIGHT_KEYS, THING_KEYS, TaggedLight, Thing};
use super::textures::Textures;
use super::{HEIGHTS_VERSION, TRIGGERS_VERSION};
use crate::formats::Error;
use crate::formats::document::{MISPLACED, TomlTable, Value};
use crate::formats::error::quoted;
use crate::formats::heights::GivenHeights;
use crate::formats::wall_grid::GridCell;
use crate::world::gameplay::Special;
use crate::world::rules::{Key, Tables};
use crate::world::{
    Axis, Face, Level, LevelError, Light, Shape, Slab, Slabs, Sprite, TextureId, Tile,
};

pub(in crate::formats) const KEYS: [&str; 19] = [
    "wall", "pushwall", "door", "pane", "jamb", "axis", "west", "east", "north", "south", "floor",
    "ceiling", "number", "thing", "light", "start", "lock", "exit", "turn",
];
/// The keys that came with heights.
pub(in crate::formats) const HEIGHT_KEYS: [&str; 10] = [
    "floor_height",
    "ceiling_height",
    "height",
    "wall_height",
    "roof_height",
    "lift_height",
    "z",
    "riser",
    "roof",
    "slabs",
];

/// The keys that give a cell its shape. The axis of a door or a pane is a placeholder here, and is
/// settled for each cell.
pub(in crate::formats) const SHAPES: [(&str, Shape); 4] = [
    ("wall", Shape::Wall),
    ("pushwall", Shape::Pushwall),
    ("door", Shape::Door(Axis::X)),
    ("pane", Shape::Pane(Axis::X)),
];

/// The meaning of one character.
#[derive(Clone, Copy)]
pub(in crate::formats) struct Entry {
    /// The tile before `axis`, `jamb` and `faces` are applied; see [`Self::tile_along`].
    pub tile: Tile,
    pub heights: GivenHeights,
    /// Whether the entry names its ceiling, and does not just have the level's.
    pub has_own_ceiling: bool,
    /// The height of the surface that its thing, its light, its mark and the start are on.
    pub z: Option<f64>,
    pub axis: Option<Axis>,
    jamb: Option<TextureId>,
    faces: [Option<TextureId>; 4],
    pub thing: Option<Thing>,
    pub special: Option<Special>,
    pub light: Option<TaggedLight>,
    pub mark: Mark,
    /// `Some` if the player starts here. Inside it is the angle in degrees, if that is given.
    pub start: Option<Option<f64>>,
}

impl Entry {
    fn of(tile: Tile) -> Self {
        Self {
            tile,
            heights: GivenHeights::default(),
            has_own_ceiling: false,
            z: None,
            axis: None,
            jamb: None,
            faces: [None; 4],
            thing: None,
            special: None,
            light: None,
            mark: Mark::default(),
            start: None,
        }
    }

    /// What a character means with no legend: the same as in a text grid.
    pub fn implied(cell: GridCell, ground: Tile, textures: &mut Textures) -> Result<Self, Error> {
        Ok(match cell {
            GridCell::Open => Self::of(ground),
            GridCell::Wall(number) => {
                Self::of(ground.with(Shape::Wall, number, textures.wall(number)?))
            }
            GridCell::Start(angle_deg) => Self { start: Some(angle_deg), ..Self::of(ground) },
        })
    }

    /// Reads an entry: a table, or a texture's name as short for a wall.
    pub fn read(
        value: Value,
        ground: Tile,
        textures: &mut Textures,
        marks: &mut Marks,
    ) -> Result<Self, Error> {
        // A wall under a digit has that digit for its number.
        let number = value.key.parse().unwrap_or(1);
        if value.raw().is_str() {
            return Ok(Self::of(ground.with(Shape::Wall, number, textures.get(value)?)));
        }
        let keys = [&KEYS[..], &HEIGHT_KEYS, &marks::KEYS].concat();
        refuse_unwrapped(value.any_table()?, &keys)?;
        let table = value.table(&keys)?;
        table.since_version(HEIGHTS_VERSION, &HEIGHT_KEYS)?;
        let floor = table.read("floor", |value| textures.get(value))?.unwrap_or(ground.floor);
        let ceiling = table.read("ceiling", |value| textures.ceiling(value))?;
        let open = Tile::open(floor, ceiling.unwrap_or(ground.ceiling)).with_riser(ground.riser);
        let mut entry = Self { has_own_ceiling: ceiling.is_some(), ..Self::of(open) };
        if let Some((shape, texture)) = read_shape(table)? {
            entry.tile = entry.tile.with(shape, number, textures.get(texture)?);
        }
        table.update("number", &mut entry.tile.number, |value| value.whole(0..=u32::MAX))?;
        entry.read_sides(table, textures)?;
        entry.special = entry.read_special(table, &textures.tables)?;
        entry.mark = marks.read(table)?;
        entry.thing = table.read("thing", |value| objects::legend_thing(value, textures, marks))?;
        entry.light = table.read("light", |value| objects::legend_light(value, marks))?;
        table.update("start", &mut entry.start, |value| match value.raw() {
            DeValue::Boolean(is_start) => Ok(is_start.then_some(None)),
            _ => Ok(Some(Some(value.angle_deg()?))),
        })?;
        if table.version >= HEIGHTS_VERSION {
            entry.read_heights(table)?;
            entry.read_solids(table, textures)?;
        }
        Ok(entry)
    }

    /// Reads the keys whose values are heights.
    fn read_heights(&mut self, table: TomlTable) -> Result<(), Error> {
        let height = |value: Option<Value>| value.map(Value::height).transpose();
        let is_open = self.tile.shape == Shape::Open;
        let shapes = "a `wall`, `pushwall`, `door` or `pane`";
        self.heights = GivenHeights {
            floor: height(table.get("floor_height"))?,
            ceiling: height(table.get("ceiling_height"))?,
            wall: height(table.only_if(!is_open, "wall_height", shapes)?)?,
            roof: height(table.get("roof_height"))?,
            top: height(table.get("height"))?,
        };
        self.tile.lift_height = height(table.get("lift_height"))?;
        if let Some(value) = table.get("lift_height").filter(|_| !is_open) {
            return Err(value.key_error(LevelError::LiftNotOpen));
        }

        let has_base = !is_open && self.tile.shape != Shape::Wall;
        let has_contents = self.thing.is_some()
            || self.light.is_some()
            || self.start.is_some()
            || !self.mark.is_empty();
        let owners = "a `door`, `pane`, `pushwall`, `thing`, `light`, `start` or `tag`";
        let z = height(table.only_if(has_base || has_contents, "z", owners)?)?;
        self.tile.base_height = z.filter(|_| has_base);
        self.z = z.map(|z| z.cells());
        Ok(())
    }

    /// Reads `riser`, `roof` and `slabs`.
    fn read_solids(&mut self, table: TomlTable, textures: &mut Textures) -> Result<(), Error> {
        let tile = &mut self.tile;
        // A lintel of another texture would give a pushwall away.
        if tile.shape == Shape::Pushwall {
            tile.riser = Some(tile.faces[0]);
        }
        // A tile's top defaults to its west face, but a wall's top is the wall's own texture.
        if tile.shape.is_solid() && self.faces[Face::West as usize].is_some() {
            tile.roof = Some(tile.faces[0]);
        }
        table.update("riser", &mut tile.riser, |value| textures.get(value).map(Some))?;
        table.update("roof", &mut tile.roof, |value| textures.get(value).map(Some))?;
        let mut slabs = Vec::new();
        for value in table.read("slabs", Value::list)?.into_iter().flatten() {
            slabs.push(read_slab(value, textures)?);
            // The list is checked as it grows, so that an error points at the slab at fault.
            tile.slabs = Slabs::new(&slabs).map_err(|cause| value.error(cause))?;
        }
        Ok(())
    }

    /// Reads `jamb`, `axis` and the textures of single faces.
    fn read_sides(&mut self, table: TomlTable, textures: &mut Textures) -> Result<(), Error> {
        let is_door = matches!(self.tile.shape, Shape::Door(_));
        self.jamb = match table.only_if(is_door, "jamb", "a `door`")? {
            Some(value) => Some(textures.get(value)?),
            None if is_door => Some(textures.builtin("jamb")?),
            None => None,
        };
        let has_axis = self.is_thin() || table.get("exit").is_some();
        if let Some(value) = table.only_if(has_axis, "axis", "a `door`, a `pane` or an `exit`")? {
            self.axis = Some(match value.raw().as_str() {
                Some("x") => Axis::X,
                Some("y") => Axis::Y,
                _ => return Err(value.expected("\"x\" (passed east and west) or \"y\"")),
            });
        }
        let has_faces = self.tile.shape != Shape::Open;
        for face in Face::ALL {
            let value =
                table.only_if(has_faces, face.name(), "a `wall`, `pushwall`, `door` or `pane`")?;
            self.faces[face as usize] = value.map(|value| textures.get(value)).transpose()?;
        }
        Ok(())
    }

    /// Reads `lock`, `exit` or `turn`, of which an entry may have one.
    fn read_special(&self, table: TomlTable, tables: &Tables) -> Result<Option<Special>, Error> {
        let moves = matches!(self.tile.shape, Shape::Door(_)) || table.get("lift_height").is_some();
        let mut specials = Vec::new();
        if let Some(value) = table.only_if(moves, "lock", "a `door` or a `lift_height`")? {
            let key = match value.raw().as_bool() {
                Some(is_locked) => {
                    table.since_version(TRIGGERS_VERSION, &["lock"]).map_err(|_| {
                        value.expected(format!("a key, unless `version = {TRIGGERS_VERSION}`"))
                    })?;
                    is_locked.then_some(Key::LOST)
                }
                None => Some(value.row_of(&tables.keys, "a key")?),
            };
            specials.extend(key.map(|key| (value, Special::Lock(key))));
        }
        if let Some(value) = table.only_if(!self.is_thin(), "exit", "a wall or an open cell")?
            && let Some(is_secret) = read_exit(value)?
        {
            specials.push((value, Special::Exit { is_secret, axis: self.axis }));
        }
        if let Some(value) = table.get("turn") {
            let eighths = (value.angle_deg()? / 45.0).round().rem_euclid(8.0) as u8;
            specials.push((value, Special::Turn(eighths)));
        }
        match specials.get(1) {
            Some((second, _)) => {
                Err(second.key_error("a cell has one of `lock`, `exit` and `turn`"))
            }
            None => Ok(specials.first().map(|&(_, special)| special)),
        }
    }

    /// Puts the entry's thing, mark, special and light in a cell.
    pub fn place(
        &self,
        cell: IVec2,
        marks: &mut Marks,
        level: &mut Level,
    ) -> Result<(), LevelError> {
        let position = cell.as_dvec2() + 0.5;
        if let Some((sprite, entity)) = self.thing {
            let z = sprite.z.or(self.z);
            let sprite = Sprite { position, z, tag: sprite.tag.or(self.mark.tag), ..sprite };
            objects::add_thing(level, marks, (sprite, entity))?;
        }
        marks.put(cell, self.z, self.mark)?;
        if let Some(special) = self.special {
            level.gameplay.specials.insert(cell.to_array(), special);
        }
        let Some((light, tag)) = self.light else { return Ok(()) };
        let z = light.z.or(self.z);
        objects::add_light(level, marks, (Light { position, z, ..light }, tag.or(self.mark.tag)))
    }

    /// Whether the entry is a door or a pane, which stands across the middle of its cell and so has
    /// an axis.
    pub fn is_thin(&self) -> bool {
        matches!(self.tile.shape, Shape::Door(_) | Shape::Pane(_))
    }

    /// The entry's tile, given the axis along which a door or a pane is passed. The faces parallel
    /// to that axis are a door's jambs.
    pub fn tile_along(&self, axis: Axis) -> Tile {
        let shape = match self.tile.shape {
            Shape::Door(_) => Shape::Door(axis),
            Shape::Pane(_) => Shape::Pane(axis),
            shape => shape,
        };
        let faces = Face::ALL.map(|face| {
            let jamb = self.jamb.filter(|_| face.inward()[axis as usize] == 0);
            self.faces[face as usize].or(jamb).unwrap_or(self.tile.faces[face as usize])
        });
        Tile { shape, faces, ..self.tile }
    }
}

/// Reads the value of `exit`. If there is an exit, this returns whether it is the secret one.
pub(super) fn read_exit(value: Value) -> Result<Option<bool>, Error> {
    match (value.raw().as_bool(), value.raw().as_str()) {
        (Some(is_exit), _) => Ok(is_exit.then_some(false)),
        (_, Some("secret")) => Ok(Some(true)),
        _ => Err(value.expected("true or \"secret\"")),
    }
}

/// Refuses a key of a thing or of a light that stands in the entry itself, whose own are `keys`, and
/// shows how to write it.
fn refuse_unwrapped(table: TomlTable, keys: &[&str]) -> Result<(), Error> {
    for (owner, inner_keys) in [("thing", &THING_KEYS[2..]), ("light", &LIGHT_KEYS[2..])] {
        let stray_keys = inner_keys.iter().filter(|key| !keys.contains(key));
        let strays = stray_keys.filter_map(|key| table.get(key));
        // What the thing is says the most about what was meant.
        if let Some(value) = strays.min_by_key(|it| !matches!(it.key, "enemy" | "pickup")) {
            let meant = format!("{owner} = {{ {} = {} }}", value.key, value.written());
            return Err(
                value.key_error(format!("`{}` belongs to a {owner}; write `{meant}`", value.key))
            );
        }
    }
    Ok(())
}

fn read_slab(value: Value, textures: &mut Textures) -> Result<Slab, Error> {
    let table = value.table(&["bottom", "top", "texture", "floor", "ceiling"])?;
    let bottom = table.require("bottom")?.height()?;
    let top = table.require("top")?.height()?;
    let mut slab = Slab::new(bottom, top, textures.get(table.require("texture")?)?);
    table.update("floor", &mut slab.floor, |value| textures.get(value))?;
    table.update("ceiling", &mut slab.ceiling, |value| {
        textures.ceiling(value)?.ok_or_else(|| value.error("a slab's underside cannot be the sky"))
    })?;
    Ok(slab)
}

/// The one key of [`SHAPES`] that an entry may have, with its texture.
fn read_shape(table: TomlTable<'_>) -> Result<Option<(Shape, Value<'_>)>, Error> {
    let mut given = table.values().into_iter().filter_map(|value| {
        SHAPES.iter().find(|(key, _)| *key == value.key).map(|&(_, shape)| (shape, value))
    });
    match (given.next(), given.next()) {
        (Some((_, first)), Some((_, second))) => {
            Err(second
                .key_error(format!("a cell cannot be both a {} and a {}", first.key, second.key)))
        }
        (shape, _) => Ok(shape),
    }
}

/// Returns the key of a legend's entry, which must be one character.
pub(super) fn character_of(value: Value) -> Result<char, Error> {
    value.key.parse().map_err(|_| {
        let is_misplaced = super::KEYS.contains(&value.key);
        let advice =
            if is_misplaced { MISPLACED } else { "a legend's keys are one character each" };
        value.key_error(format!("{} cannot stand in a grid; {advice}", quoted(value.key)))
    })
}
