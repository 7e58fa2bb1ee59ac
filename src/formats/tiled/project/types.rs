//! Makes the project file of a new game, whose classes and enums let an author pick from menus.
//!
//! Tiled stores only the members that an author sets, and gridcast does not read the project. So
//! each default here has to mean what leaving the key out does. A number that has no such value is a
//! string, which can be empty.

use serde_json::{Value, json};
use strum::VariantArray;

use crate::formats::art;
use crate::formats::game::builtin_tables;
use crate::world::Difficulty;

/// The type of a class's member.
#[derive(Clone, Copy)]
enum Kind {
    Text,
    Flag,
    Colour,
    File,
    Object,
    /// A number, with its default.
    Number(f64),
    /// The enum of this name.
    Choice(&'static str),
}
use Kind::*;

/// Members of one type, with spaces between their names.
type Members = &'static [(Kind, &'static str)];

const CELL: Members = &[
    (Flag, "door pane pushwall"),
    (Choice("Axis"), "axis"),
    (Choice("Lock"), "lock"),
    (Choice("Exit"), "exit"),
    (Choice("Texture"), "floor ceiling jamb riser roof west east north south"),
    (Text, "floor_height ceiling_height height lift_height z turn tag damage speed"),
];
const TRAITS: Members =
    &[(Choice("Texture"), "from"), (Colour, "tint"), (Text, "glow reflect ripple")];
const THING: Members = &[(Text, "angle scale z"), (Number(0.0), "lift"), (Flag, "solid")];
const PICTURE: Members = &[(Choice("Texture"), "texture")];
const ENEMY: Members =
    &[(Choice("Enemy"), "enemy"), (Choice("Difficulty"), "difficulty"), (Flag, "patrol ambush")];
const PICKUP: Members = &[(Choice("Pickup"), "pickup")];
const LIGHT: Members = &[
    (Colour, "colour"),
    (Number(0.5), "height"),
    (Number(1.0), "intensity"),
    (Number(5.0), "radius"),
    (Number(0.0), "flicker"),
];
const START: Members = &[(Text, "angle z"), (Number(0.0), "pitch"), (Number(0.5), "eye_height")];
const TRIGGER: Members = &[
    (Object, "use enter take kill"),
    (Flag, "start repeat"),
    (Choice("Key"), "needs"),
    (Number(0.0), "delay"),
    (Object, "unlock lock open close raise lower move spawn wake"),
    (Object, "light.tag texture.tag teleport.to"),
    (Colour, "light.colour"),
    (Choice("Texture"), "texture.wall texture.floor texture.ceiling"),
    (Text, "light.intensity teleport.angle message sound"),
    (Choice("Exit"), "exit"),
];
const LEVEL: Members = &[
    (Text, "name floor_height ceiling_height wall_height"),
    (File, "next secret music"),
    (Choice("Texture"), "floor ceiling"),
];
const ATMOSPHERE: Members = &[
    (Colour, "ambient fog_colour sky_light sun.colour"),
    (Text, "fog_distance sun.angle sun.elevation sun.intensity"),
    (Number(0.75), "side_shade occlusion"),
    (Choice("Texture"), "sky"),
];

/// Each class's name, what it is used for, its colour in the editor and its members.
const CLASSES: [(&str, &[&str], &str, &[Members]); 10] = [
    ("cell", &["tile"], "#a0a0a4", &[CELL, TRAITS]),
    ("area", &["object"], "#40c0ff", &[CELL]),
    ("thing", &["object", "tile"], "#c0a070", &[THING, PICTURE]),
    ("enemy", &["object", "tile"], "#ff5050", &[THING, ENEMY]),
    ("pickup", &["object", "tile"], "#60e060", &[THING, PICKUP]),
    ("light", &["object", "tile"], "#ffe060", &[THING, LIGHT]),
    ("start", &["object", "tile"], "#ffffff", &[START]),
    ("trigger", &["object"], "#ff70ff", &[TRIGGER]),
    ("level", &["map"], "#a0a0a4", &[LEVEL, ATMOSPHERE]),
    ("atmosphere", &["property"], "#a0a0a4", &[ATMOSPHERE]),
];

/// Tiled 1.8 keeps the classes of objects and tiles in a file of their own.
const OBJECT_TYPES: &str = "object-types.json";

/// Returns the project, and the file of object types that it names.
pub fn files() -> [(String, Vec<u8>); 2] {
    let enums = enums().into_iter().map(|(name, values)| {
        // The first value is for a property that is not set.
        let values = [vec![String::new()], values].concat();
        json!({ "name": name, "type": "enum", "storageType": "string", "values": values })
    });
    let classes = CLASSES.map(|(name, uses, colour, groups)| {
        let members = members(groups, "propertyType");
        json!({ "name": name, "type": "class", "useAs": uses, "color": colour, "members": members })
    });
    let mut types = Vec::from_iter(enums.chain(classes));
    for (id, it) in (1..).zip(&mut types) {
        it["id"] = id.into();
    }
    let project =
        json!({ "folders": ["."], "objectTypesFile": OBJECT_TYPES, "propertyTypes": types });

    let of_objects = CLASSES.iter().filter(|(_, uses, ..)| matches!(uses[0], "object" | "tile"));
    let object_types = of_objects.map(|(name, _, colour, groups)| {
        json!({ "name": name, "color": colour, "properties": members(groups, "propertytype") })
    });
    [("game.tiled-project", project), (OBJECT_TYPES, object_types.collect())]
        .map(|(path, json)| (path.to_owned(), format!("{json:#}\n").into()))
}

/// Returns the attributes that give a member of a class its type, in a TSX file.
pub fn attributes(class: &str, member: &str) -> String {
    let classes = CLASSES.iter().filter(|(name, ..)| *name == class);
    let mut members = classes.flat_map(|(.., groups)| each_member(groups));
    match members.find(|&(_, name)| name == member).map_or(Text, |(kind, _)| kind) {
        Text => String::new(),
        Choice(name) => format!(r#" propertytype="{name}""#),
        kind => format!(r#" type="{}""#, kind.type_and_default().0),
    }
}

impl Kind {
    fn type_and_default(self) -> (&'static str, Value) {
        match self {
            Text | Choice(_) => ("string", "".into()),
            Flag => ("bool", false.into()),
            Colour => ("color", "".into()),
            File => ("file", "".into()),
            Object => ("object", 0.into()),
            Number(default) => ("float", default.into()),
        }
    }
}

fn each_member(groups: &[Members]) -> impl Iterator<Item = (Kind, &'static str)> {
    let lists = groups.iter().copied().flatten();
    lists.flat_map(|&(kind, names)| names.split(' ').map(move |name| (kind, name)))
}

/// The two files spell the key for a member's enum differently.
fn members(groups: &[Members], enum_key: &str) -> Value {
    let members = each_member(groups).map(|(kind, name)| {
        let (type_name, default) = kind.type_and_default();
        let mut member = json!({ "name": name, "type": type_name, "value": default });
        if let Choice(choice) = kind {
            member[enum_key] = choice.into();
        }
        member
    });
    members.collect()
}

fn enums() -> [(&'static str, Vec<String>); 8] {
    fn owned(names: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
        names.into_iter().map(|name| name.to_string()).collect()
    }
    let tables = builtin_tables();
    let of_kinds = tables.art_names();
    let is_scenery =
        |name: &&str| !name.starts_with("font") && !of_kinds.iter().any(|it| it == name);
    let mut textures = owned(art::names().filter(is_scenery));
    textures.sort();
    [
        ("Axis", owned(["x", "y"])),
        ("Difficulty", owned(Difficulty::VARIANTS)),
        ("Enemy", owned(tables.enemies.names())),
        ("Exit", owned(["true", "secret"])),
        ("Key", owned(tables.keys.names())),
        ("Lock", owned(tables.keys.names().chain(["true"]))),
        ("Pickup", owned(tables.pickups.names())),
        ("Texture", textures),
    ]
}
