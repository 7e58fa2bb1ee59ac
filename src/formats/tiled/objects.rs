//! Lists the objects of a Tiled map, and tells what each one is, where it is and what its tag is.

use std::collections::{HashMap, HashSet};

use ::tiled::{Map, ObjectAlignment, ObjectShape};
use glam::{DVec2, IVec2, UVec2};

use super::layers::{FlatLayer, Meaning, MergedLayers};
use super::properties::{Literal, Place, Properties, Property, TileName};
use super::{first_edition, keys};
use crate::formats::Edition;
use crate::formats::game::Manifest;
use crate::formats::native::triggers::{CAUSE_KEYS, action_keys};
use crate::math::heading;
use crate::world::gameplay::EntityKind;
use crate::world::grid::cells_between;

/// In a game, these classes settle what an object is, so that its name can be any tag.
const CLASSES: [&str; 7] = ["start", "light", "thing", "enemy", "pickup", "area", "trigger"];
/// The keys that give a thing a picture.
pub const PICTURES: [&str; 3] = ["enemy", "pickup", "texture"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Start,
    Trigger,
    /// A light, which is a thing too if it has a picture.
    Light,
    Thing,
    /// A shape that marks or changes the cells under it.
    Area,
    Nothing,
}

pub struct Object<'map> {
    pub data: ::tiled::Object<'map>,
    pub id: u32,
    pub place: Option<Place>,
    pub role: Role,
    /// The key and the name of the enemy or the pickup that its class or its name is.
    pub kind: Option<(&'static str, String)>,
    /// Its own properties over those of its tile.
    pub properties: Properties,
    /// The centre of its shape, in cells.
    pub position: DVec2,
    cell_px: DVec2,
    size_px: DVec2,
}

/// Lists the visible objects. `elements` has the ID and the offset of each one in the file.
pub fn list<'map>(
    map: &Map,
    layers: &MergedLayers<'map>,
    elements: &[(u32, usize)],
    game: &Manifest,
    edition: Edition,
) -> Vec<Object<'map>> {
    let known = [&keys::CELL[..], keys::THING, keys::LIGHT, keys::START, &keys::TRIGGER].concat();
    let cell_px = DVec2::new(map.tile_width.into(), map.tile_height.into());
    let mut objects = Vec::new();
    for layer in &layers.objects {
        for data in layer.layer.objects().filter(|it| it.visible) {
            let (id, offset) = elements.get(data.id() as usize).copied().unwrap_or_default();
            let (centre_px, size_px) = extent_px(&data);
            let mut properties = inherited(&data);
            properties.overlay(&Properties::of(&data.properties));
            let is_own =
                |set: &_| data.get_tile().is_some_and(|it| std::ptr::eq(it.get_tileset(), set));
            let tileset = map.tilesets().iter().position(|it| is_own(it));
            let mut object = Object {
                data,
                id,
                place: Some(Place { file: 0, offset }),
                role: Role::Nothing,
                kind: None,
                properties: properties
                    .without_false()
                    .only(&known)
                    .in_tileset(tileset.unwrap_or(0)),
                position: (centre_px + layer.offset_px) / cell_px - layers.origin.as_dvec2(),
                cell_px,
                size_px,
            };
            object.identify(layer, game, edition);
            if object.role == Role::Area {
                object.make_door(tileset);
            }
            objects.push(object);
        }
    }
    // Outside a game and without triggers, a name is only a note for the map's author.
    if game.is_a_game() || objects.iter().any(|object| object.role == Role::Trigger) {
        give_tags(&mut objects);
    }
    for object in objects.iter_mut().filter(|it| it.role == Role::Nothing && it.can_be_area()) {
        if !object.properties.only(&keys::CELL).is_empty() {
            object.role = Role::Area;
        }
    }
    objects
}

/// Tags each object with its name, or with its ID if it has no name and a trigger needs it. Then
/// this puts the tags in place of the references to objects.
fn give_tags(objects: &mut [Object]) {
    let mut needed = HashSet::new();
    for object in objects.iter_mut().filter(|it| it.role == Role::Trigger) {
        object.imply_cause();
        object.properties.visit(|value| {
            if let Literal::Object(id) = value {
                needed.insert(*id);
            }
        });
    }
    let mut tags = HashMap::new();
    for object in objects.iter_mut() {
        let name = object.data.name.trim();
        if !name.is_empty() && !object.properties.has("tag") {
            let value = Literal::text(name);
            object.properties.insert("tag", Property { value, place: object.place });
        } else if needed.contains(&object.id) {
            object.properties.imply("tag", Literal::text(&format!("object {}", object.id)));
        }
        tags.extend(object.properties.get("tag").map(|tag| (object.id, tag.value.clone())));
    }
    for object in objects.iter_mut().filter(|it| it.role == Role::Trigger) {
        object.properties.visit(|value| {
            if let Literal::Object(id) = value
                && let Some(tag) = tags.get(id)
            {
                *value = tag.clone();
            }
        });
    }
}

impl Object<'_> {
    fn identify<T>(&mut self, layer: &FlatLayer<T>, game: &Manifest, edition: Edition) {
        let is_in_game = game.is_a_game();
        let tile = self.data.get_tile();
        let of_tile =
            tile.and_then(|it| Some(it.get_tile()?.user_type.clone())).unwrap_or_default();
        let mut names =
            [&self.data.user_type, &self.data.name, &of_tile].map(String::as_str).to_vec();
        let class = if names[0].is_empty() { names[2] } else { names[0] }.to_lowercase();
        let of_tileset = tile.and_then(|tile| Meaning::of_tileset(&tile.get_tileset().name));
        let mut around = of_tileset.or(layer.meaning);
        if is_in_game && CLASSES.contains(&&*class) {
            (names, around) = (vec![class.as_str()], None);
        }
        let meaning = names.iter().find_map(|it| Meaning::of(it)).or(around);
        self.kind = names.iter().map(|it| it.to_lowercase()).find_map(|name| {
            match EntityKind::named(&game.tables, &name)? {
                EntityKind::Enemy(enemy) => {
                    let is_new = enemy.kind.index() >= first_edition::ENEMIES;
                    (edition != Edition::First || !is_new).then_some(("enemy", name))
                }
                EntityKind::Pickup(_) => Some(("pickup", name)),
            }
        });
        let has_any = |keys: &[&str]| keys.iter().any(|key| self.properties.has(key));
        // A name has to be just that, since "door key" is no door.
        let is_door = around == Some(Meaning::Doors)
            || names.iter().any(|name| name.eq_ignore_ascii_case("door"))
            || self.properties.is_true("door");
        self.role = match meaning {
            _ if class == "trigger" && (is_in_game || has_any(&action_keys())) => Role::Trigger,
            Some(Meaning::Player) => Role::Start,
            Some(Meaning::Light) => Role::Light,
            _ if is_in_game && matches!(&*class, "thing" | "enemy" | "pickup") => Role::Thing,
            _ if self.kind.is_some() || has_any(&PICTURES) => Role::Thing,
            _ if tile.is_some() && is_door && edition != Edition::First => Role::Area,
            _ if tile.is_some() => Role::Thing,
            _ => Role::Nothing,
        };
    }

    /// Makes the cells under a tile object doors that show its tile. A template's tileset may be none
    /// of the map's, and then the door is the built-in one.
    fn make_door(&mut self, tileset: Option<usize>) {
        let Some(tile) = self.data.get_tile() else { return };
        let (id, flips) = (tile.id(), [tile.flip_h, tile.flip_v, tile.flip_d]);
        let name = tileset.map(|tileset| TileName { tileset, id, flips, is_surface: false });
        self.properties.retain(|key, it| key != "door" || it.value != Literal::Boolean(true));
        self.properties.imply("door", name.map_or(Literal::text("door"), Literal::Tile));
        self.properties.imply("number", Literal::number(id + 1));
    }

    /// A trigger with a shape and no cause fires when the player enters it. `use` or `enter` may
    /// also be `true`, which stands for the trigger's own cells.
    fn imply_cause(&mut self) {
        let has_cause = CAUSE_KEYS.iter().any(|key| self.properties.has(key));
        for key in ["use", "enter"] {
            let is_implied = key == "enter" && !has_cause && self.size_px != DVec2::ZERO;
            if is_implied || self.properties.is_true(key) {
                self.properties.remove(key);
                self.properties.imply(key, Literal::Object(self.id));
            }
        }
    }

    fn can_be_area(&self) -> bool {
        use ObjectShape::*;
        matches!(self.data.shape, Rect { .. } | Ellipse { .. } | Capsule { .. } | Point(..))
    }

    /// The properties that the object does not have from its tile, as an export may copy those.
    pub fn own_properties(&self) -> Properties {
        let (mut own, inherited) = (Properties::of(&self.data.properties), inherited(&self.data));
        own.retain(|key, _| inherited.get(key).is_none());
        own
    }

    /// The direction that it is turned to, unless it is not turned.
    pub fn rotation_deg(&self) -> Option<f32> {
        (self.data.rotation != 0.0).then_some(self.data.rotation % 360.0)
    }

    /// The height of its shape in cells, if it has one.
    pub fn height(&self) -> Option<f64> {
        (self.size_px.y > 0.0).then(|| self.size_px.y / self.cell_px.y)
    }

    /// The first and the last cell of a rectangle that holds its shape, within a map of this size.
    pub fn bounds(&self, map: UVec2) -> [IVec2; 2] {
        let (turn, half_px) = (heading(self.data.rotation.into()).abs(), self.size_px.abs() / 2.0);
        let reach = DVec2::new(turn.dot(half_px), turn.y * half_px.x + turn.x * half_px.y);
        let corner = |sign: f64| (self.position + sign * reach / self.cell_px).floor().as_ivec2();
        let size = map.as_ivec2();
        [corner(-1.0).clamp(IVec2::ZERO, size), corner(1.0).clamp(IVec2::NEG_ONE, size - 1)]
    }

    /// The cells whose middles its shape covers, and the cell of its own middle.
    pub fn cells(&self, map: UVec2) -> impl Iterator<Item = IVec2> {
        let [first, last] = self.bounds(map);
        let turn_back = heading((-self.data.rotation).into());
        let half_px = self.size_px.abs() / 2.0;
        cells_between(first, last).filter(move |&cell| {
            let offset_px = (cell.as_dvec2() + 0.5 - self.position) * self.cell_px;
            let offset_px = turn_back.rotate(offset_px).abs();
            let is_inside = match self.data.shape {
                ObjectShape::Ellipse { .. } => (offset_px / half_px).length() <= 1.0,
                // A capsule is all that lies within its radius of a line along its middle.
                ObjectShape::Capsule { .. } => {
                    let radius_px = half_px.min_element();
                    (offset_px - (half_px - radius_px)).max(DVec2::ZERO).length() <= radius_px
                }
                _ => (offset_px / half_px).cmple(DVec2::ONE).all(),
            };
            is_inside || cell == self.position.floor().as_ivec2()
        })
    }
}

/// Returns the properties of an object's tile.
fn inherited(object: &::tiled::Object) -> Properties {
    let tile = object.get_tile().and_then(|it| it.get_tile());
    tile.map(|it| Properties::of(&it.properties)).unwrap_or_default()
}

/// Returns an object's centre and its size, in the map's pixels.
fn extent_px(object: &::tiled::Object) -> (DVec2, DVec2) {
    use ObjectAlignment::*;
    let size = match object.shape {
        ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Capsule { width, height } => DVec2::new(width.into(), height.into()),
        _ => DVec2::ZERO,
    };
    // Tiled places and rotates an object by its anchor. This is the offset from the anchor to the
    // centre, in halves of the object's size.
    let middle = match object.get_tile().map_or(TopLeft, |it| it.get_tileset().object_alignment) {
        TopLeft => [1.0, 1.0],
        Top => [0.0, 1.0],
        TopRight => [-1.0, 1.0],
        Left => [1.0, 0.0],
        Center => [0.0, 0.0],
        Right => [-1.0, 0.0],
        BottomLeft | Unspecified => [1.0, -1.0],
        Bottom => [0.0, -1.0],
        BottomRight => [-1.0, -1.0],
    };
    let offset = heading(object.rotation.into()).rotate(DVec2::from(middle) * size / 2.0);
    (DVec2::new(object.x.into(), object.y.into()) + offset, size)
}
