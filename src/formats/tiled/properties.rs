//! Turns Tiled's custom properties into the keys and values of gridcast's own format.
//!
//! The members of a class get dotted keys, such as `sun.angle`, so a set of properties is flat and
//! can inherit member by member. A string that spells a number, a boolean, a list or a table is read
//! as that, since Tiled makes every new property a string.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use ::tiled::{Color, PropertyValue};
use toml::de::DeValue;

use super::keys;

/// A longer string is never taken for a list or a table, whose tree is far larger than its text.
const MOST_INLINE_BYTES: usize = 1 << 16;
/// More keys than any table of gridcast's format has, counting those of the tables in it.
const MOST_KEYS: usize = 64;
/// A key is cut to this length, since each member of a class repeats the name of the class.
const MOST_KEY_BYTES: usize = 256;

/// Where an element starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    /// The number of its file, in the order in which they were read. The map is 0.
    pub file: usize,
    pub offset: usize,
}

impl Place {
    /// Puts the place in front of a property's name, where it passes through the `tiled` crate.
    pub fn label(self, name: &str) -> String {
        format!("{} {} {name}", self.file, self.offset)
    }

    fn of_label(label: &str) -> Option<(Self, &str)> {
        let (file, rest) = label.split_once(' ')?;
        let (offset, name) = rest.split_once(' ')?;
        Some((Self { file: file.parse().ok()?, offset: offset.parse().ok()? }, name))
    }
}

/// A tile of one of the map's tilesets, as a texture.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct TileName {
    pub tileset: usize,
    pub id: u32,
    pub flips: [bool; 3],
    /// Whether it is made opaque.
    pub is_surface: bool,
}

/// The value of a property.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Literal {
    Boolean(bool),
    Text(Rc<str>),
    /// A number, a list or a table, as TOML spells it.
    Toml(Rc<str>),
    /// A path that is relative to the file of this number.
    File(usize, Rc<str>),
    /// The ID of an object, which stands for the object's tag.
    Object(u32),
    Tile(TileName),
    List(Vec<Literal>),
    Table(Properties),
}

impl Literal {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn number(number: impl ToString) -> Self {
        Self::Toml(number.to_string().into())
    }

    pub fn colour([red, green, blue]: [u8; 3]) -> Self {
        Self::text(&format!("#{red:02x}{green:02x}{blue:02x}"))
    }

    /// Converts the value of a key's last word. Returns `None` if it is a reference to no object.
    fn of(value: &PropertyValue, word: &str, file: usize) -> Option<Self> {
        Some(match value {
            PropertyValue::BoolValue(value) => Self::Boolean(*value),
            PropertyValue::IntValue(number) => Self::infer(&number.to_string(), word),
            PropertyValue::FloatValue(number) => Self::infer(&number.to_string(), word),
            PropertyValue::StringValue(text) => Self::infer(text, word),
            &PropertyValue::ColorValue(Color { red, green, blue, alpha }) => {
                if alpha == u8::MAX || keys::COLOURS.contains(&word) {
                    Self::colour([red, green, blue])
                } else {
                    Self::text(&format!("#{red:02x}{green:02x}{blue:02x}{alpha:02x}"))
                }
            }
            PropertyValue::FileValue(path) => Self::File(file, path.as_str().into()),
            PropertyValue::ObjectValue(0) => return None,
            PropertyValue::ObjectValue(id) => Self::Object(*id),
            PropertyValue::ListValue(items) => {
                Self::List(items.iter().filter_map(|item| Self::of(item, word, file)).collect())
            }
            PropertyValue::ClassValue { properties, .. } => Self::Table(Properties::of(properties)),
        })
    }

    /// Reads text as the type that it looks like, unless the key takes any text.
    fn infer(written: &str, word: &str) -> Self {
        let text = written.trim();
        let is_name = keys::NAMES.contains(&word);
        let number = text.parse().ok().filter(|it: &f64| it.is_finite() && !is_name);
        let tile_id = match number {
            Some(id) if keys::TILE_IDS.contains(&word) => id.to_string().parse().ok(),
            _ => text.strip_prefix("tile ").filter(|_| !is_name).and_then(|id| id.parse().ok()),
        };
        let is_inline = || {
            text.starts_with(['[', '{'])
                && text.len() <= MOST_INLINE_BYTES
                && DeValue::parse(text).is_ok()
        };
        if keys::PROSE.contains(&word) {
            Self::text(written)
        } else if let Some(colour) =
            text.parse::<Color>().ok().filter(|_| keys::COLOURS.contains(&word))
        {
            Self::colour([colour.red, colour.green, colour.blue])
        } else if let Some(id) = tile_id {
            let is_surface = keys::TILE_IDS.contains(&word);
            Self::Tile(TileName { id, is_surface, ..TileName::default() })
        } else if let Some(number) = number {
            // An object may be turned any number of times in Tiled.
            Self::number(if word == "angle" { number % 360.0 } else { number })
        } else if let Ok(value) = text.parse() {
            Self::Boolean(value)
        } else if is_inline() {
            Self::Toml(text.into())
        } else {
            Self::text(written)
        }
    }

    /// Calls `visit` for each value in this one that is no list or table.
    fn try_visit<E>(&mut self, visit: &mut dyn FnMut(&mut Self) -> Result<(), E>) -> Result<(), E> {
        match self {
            Self::List(items) => items.iter_mut().try_for_each(|item| item.try_visit(visit)),
            Self::Table(table) => table.0.values_mut().try_for_each(|it| it.value.try_visit(visit)),
            _ => visit(self),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Property {
    pub value: Literal,
    /// It has none if it is implied, as a wall's texture is by its tile.
    pub place: Option<Place>,
}

/// Properties by their dotted keys.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Properties(BTreeMap<Rc<str>, Property>);

impl Properties {
    /// Converts the properties of an element that has been [sanitised](super::sanitise).
    pub fn of(labelled: &::tiled::Properties) -> Self {
        let mut properties = Self::default();
        properties.add_members("", labelled);
        properties
    }

    fn add_members(&mut self, prefix: &str, labelled: &::tiled::Properties) {
        let members = labelled.iter().filter_map(|(label, it)| Some((Place::of_label(label)?, it)));
        let mut members = Vec::from_iter(members);
        // The last of a name counts, so an object's own property overrides its template's.
        members.sort_by_key(|&((place, name), _)| (Reverse(place.file), name, place.offset));
        for ((place, name), value) in members {
            let mut key = keys::normalised(&format!("{prefix}{name}"));
            key.truncate(key.floor_char_boundary(MOST_KEY_BYTES));
            let word = key.rsplit('.').next().unwrap_or_default();
            if let PropertyValue::ClassValue { properties, .. } = value {
                self.add_members(&format!("{key}."), properties);
            } else if let Some(value) = Literal::of(value, word, place.file) {
                self.insert(&key, Property { value, place: Some(place) });
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Property)> {
        self.0.iter().map(|(key, property)| (&**key, property))
    }

    pub fn get(&self, key: &str) -> Option<&Property> {
        self.0.get(key)
    }

    /// Whether a key is set, or a key of the table of that name. `false` counts as not set.
    pub fn has(&self, key: &str) -> bool {
        self.iter().any(|(own, it)| root_of(own) == key && it.value != Literal::Boolean(false))
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.get(key).is_some_and(|it| it.value == Literal::Boolean(true))
    }

    pub fn insert(&mut self, key: &str, property: Property) {
        self.0.insert(key.into(), property);
    }

    /// Gives a key a value, unless it has one.
    pub fn imply(&mut self, key: &str, value: Literal) {
        self.0.entry(key.into()).or_insert(Property { value, place: None });
    }

    pub fn remove(&mut self, key: &str) -> Option<Property> {
        self.0.remove(key)
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(&str, &Property) -> bool) {
        self.0.retain(|key, property| is_kept(key, property));
    }

    /// Takes over the properties of `upper`.
    pub fn overlay(&mut self, upper: &Self) {
        self.0.extend(upper.0.clone());
    }

    /// Returns the properties that have one of some keys, or are in the table of one.
    pub fn only(&self, keys: &[&str]) -> Self {
        let known = self.0.iter().filter(|(key, _)| keys.contains(&root_of(key)));
        Self(known.take(MOST_KEYS).map(|(key, it)| (Rc::clone(key), it.clone())).collect())
    }

    /// Returns the table of a key.
    pub fn table(&self, key: &str) -> Self {
        let inner = |(own, it): (&str, &Property)| {
            Some((own.strip_prefix(key)?.strip_prefix('.')?.into(), it.clone()))
        };
        Self(self.iter().filter_map(inner).collect())
    }

    /// Leaves out what is `false`. Tiled has no box that is neither ticked nor clear, and an export
    /// may write every member of a class.
    pub fn without_false(mut self) -> Self {
        self.retain(|_, it| it.value != Literal::Boolean(false));
        self
    }

    /// Makes each tile that the properties name a tile of this tileset.
    pub fn in_tileset(mut self, tileset: usize) -> Self {
        self.visit(|value| {
            if let Literal::Tile(tile) = value {
                tile.tileset = tileset;
            }
        });
        self
    }

    /// Calls `visit` for each value that is no list or table.
    pub fn visit(&mut self, mut visit: impl FnMut(&mut Literal)) {
        let Ok(()) = self.try_visit::<std::convert::Infallible>(|value, _| {
            visit(value);
            Ok(())
        });
    }

    /// Calls `visit` for each value that is no list or table, with the place of its property.
    pub fn try_visit<E>(
        &mut self,
        mut visit: impl FnMut(&mut Literal, Option<Place>) -> Result<(), E>,
    ) -> Result<(), E> {
        (self.0.values_mut())
            .try_for_each(|Property { value, place }| value.try_visit(&mut |it| visit(it, *place)))
    }
}

/// The first word of a dotted key.
pub fn root_of(key: &str) -> &str {
    key.split('.').next().unwrap_or_default()
}
