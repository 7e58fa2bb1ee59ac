//! Says which keys of gridcast's own format each part of a Tiled map takes, and warns of any other.

use std::collections::HashSet;
use std::sync::LazyLock;

use ::tiled::{Layer, LayerType, Map};

use super::objects::{Object, Role};
use super::properties::{Properties, root_of};
use super::transcriber::Transcriber;
use crate::formats::document::suggestion;
use crate::formats::error::quoted;
use crate::formats::native::objects::{LIGHT_KEYS, THING_KEYS};
use crate::formats::native::{START_KEYS, atmosphere, legend, marks, textures, triggers};

type Keys = LazyLock<Vec<&'static str>>;

/// The properties that make a layer's tiles slabs.
pub const SLAB_ENDS: [&str; 2] = ["slab_bottom", "slab_top"];
pub const MAP_HEIGHTS: [&str; 3] = ["floor_height", "ceiling_height", "wall_height"];
/// A map has heights if it uses one of these.
pub static SIGNS_OF_HEIGHTS: Keys = LazyLock::new(|| {
    [&MAP_HEIGHTS[..], &["roof_height", "lift_height", "slabs", SLAB_ENDS[1]]].concat()
});

/// The keys whose text is never anything else.
pub const PROSE: [&str; 2] = ["name", "message"];
/// The keys whose text is a name, even if it is made of digits.
pub static NAMES: Keys = LazyLock::new(|| {
    let mut keys = [&["tag", "to"][..], &triggers::CAUSE_KEYS, &triggers::action_keys()].concat();
    keys.retain(|&key| key != "texture");
    keys
});
/// The keys whose text is a colour as Tiled writes one: `#aarrggbb` or `#rrggbb`.
pub const COLOURS: [&str; 5] = ["colour", "ambient", "fog_colour", "sky_light", "tint"];
/// The keys that take the ID of a tile as a bare number.
pub const TILE_IDS: [&str; 2] = ["riser", "roof"];

/// The keys of a legend's entry. The start is an object or a layer, and no property of cells.
pub static CELL: Keys = LazyLock::new(|| {
    let mut keys = [&legend::KEYS[..], &legend::HEIGHT_KEYS, &marks::KEYS].concat();
    keys.retain(|&key| key != "start");
    keys
});
pub static LAYER: Keys = LazyLock::new(|| [&CELL[..], &SLAB_ENDS].concat());
// An object has its `x` and `y` from where it is.
pub const THING: &[&str] = THING_KEYS.split_at(2).1;
pub const LIGHT: &[&str] = LIGHT_KEYS.split_at(2).1;
pub const START: &[&str] = START_KEYS.split_at(2).1;
pub static TRIGGER: Keys = LazyLock::new(|| {
    [&triggers::CAUSE_KEYS[..], &triggers::CONDITION_KEYS, &triggers::action_keys()].concat()
});
pub const MAP: [&str; 8] =
    ["name", "next", "secret", "music", "floor", "ceiling", "textures", "sounds"];

/// The keys that make a cell something other than a plain wall.
pub fn shapes() -> impl Iterator<Item = &'static str> {
    legend::SHAPES.into_iter().map(|(key, _)| key).filter(|&key| key != "wall")
}

/// Returns the one spelling of a key, which may be written in any letter case and as `color`.
pub fn normalised(key: &str) -> String {
    let folded = |key: &str| key.to_lowercase().replace("color", "colour");
    match key.split_once('.').map(|(root, rest)| (root.to_lowercase(), rest)) {
        // The names in these tables are the author's own.
        Some((root, rest)) if root == "textures" || root == "sounds" => format!("{root}.{rest}"),
        // The keys of the atmosphere are the map's own, but may be kept together in a class.
        Some((root, rest)) if root == "atmosphere" => folded(rest),
        _ => folded(key),
    }
}

/// Warns of the properties that mean nothing where they are, once for each name.
pub fn audit(map: &Map, objects: &[Object], transcriber: &Transcriber) {
    let mut seen = HashSet::new();
    let mut check = |properties: &Properties, owner: &str, keys: &[&str]| {
        for (key, property) in properties.iter().map(|(key, it)| (root_of(key), it)) {
            if keys.contains(&key) || transcriber.is_full() || !seen.insert(key.to_owned()) {
                continue;
            }
            let advice = suggestion(key, keys.iter().copied()).map(|it| format!("; {it}"));
            let cause = format!("{} is no property of {owner}, and is ignored", quoted(key));
            transcriber
                .warn(transcriber.error(property.place, cause + &advice.unwrap_or_default()));
        }
    };
    let of_map = [&MAP[..], &MAP_HEIGHTS, &atmosphere::KEYS].concat();
    check(&Properties::of(&map.properties), "a map", &of_map);

    let of_tile = [&LAYER[..], &textures::KEYS, THING, LIGHT, START, &TRIGGER].concat();
    for tileset in map.tilesets() {
        check(&Properties::of(&tileset.properties), "a tileset", &[]);
        let mut tiles = Vec::from_iter(tileset.tiles());
        tiles.sort_by_key(|&(id, _)| id);
        for (_, tile) in tiles {
            check(&Properties::of(&tile.properties), "a tile", &of_tile);
        }
    }

    let mut layers: Vec<Layer> = map.layers().collect();
    while let Some(layer) = layers.pop() {
        let (owner, keys) = match layer.layer_type() {
            LayerType::Tiles(_) => ("a tile layer", &LAYER[..]),
            LayerType::Group(group) => {
                layers.extend(group.layers());
                ("a group", &LAYER[..])
            }
            _ => ("this kind of layer", &[][..]),
        };
        check(&Properties::of(&layer.properties), owner, keys);
    }

    for object in objects {
        let (owner, keys) = match object.role {
            Role::Start => ("the start", [START, &["tag"]].concat()),
            Role::Trigger => ("a trigger", [&TRIGGER[..], &["tag", "z"]].concat()),
            Role::Light => ("a light", [LIGHT, THING].concat()),
            Role::Thing => ("a thing", THING.to_vec()),
            Role::Area => ("an area", CELL.to_vec()),
            Role::Nothing => ("this object", [&CELL[..], THING, &TRIGGER].concat()),
        };
        check(&object.own_properties(), owner, &keys);
    }
}
