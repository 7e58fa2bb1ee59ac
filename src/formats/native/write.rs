//! Exports any level in gridcast's own format, so that the copy draws the same pixels.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::Cursor;

use image::{DynamicImage, ImageFormat};
use toml::Value;

use super::{HEIGHTS_VERSION, LIGHTING_VERSION, TRIGGERS_VERSION, write_triggers};
use crate::formats::art;
use crate::formats::game::builtin_tables;
use crate::formats::picture::Sheet;
use crate::math::{from_q16, to_q16};
use crate::world::gameplay::{EntityKind, Special};
use crate::world::rules::Tables;
use crate::world::texture::Traits;
use crate::world::triggers::Action;
use crate::world::{
    Atmosphere, Axis, Difficulty, Face, Height, Level, Light, Rgb, Shape, Slab, Sprite, Sun,
    Texture, TextureId, Tile,
};

/// The result of [`write()`]: a level exported in gridcast's own format.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(alias = "Export")]
pub struct Written {
    /// The TOML file.
    pub text: String,
    /// The PNG files that the TOML file names, each with its path relative to that file.
    pub pictures: Vec<(String, Vec<u8>)>,
}

/// Exports a level so that it reads back and renders the same.
///
/// Pictures go in `folder`, and are named by a hash of their content so that none replaces a
/// different one. Sounds, music, and the links to the next and the secret level, are left out. So
/// are a game's own enemies and other kinds, which the copy finds only in that game's folder. The
/// file has the oldest version of the format that can hold the level.
#[doc(alias = "export", alias = "save")]
pub fn write(level: &Level, folder: &str) -> Written {
    let has_heights = needs_heights(level);
    let names = texture_names(level);
    let mut writer = Writer { level, has_heights, has_traits: false, names, files: Vec::new() };
    let textures = writer.textures(folder);
    // The first open cell, or else the first cell, gives the level's default floor and ceiling.
    let ground = level.cells().map(|(_, tile)| *tile).min_by_key(|tile| tile.shape != Shape::Open);
    let ground = ground.expect("a map has a cell");
    let (grid, legend) = writer.grid(&ground);
    let start = level.start;
    let atmosphere = level.atmosphere;
    let list =
        |items: Vec<Value>| items.iter().map(|it| format!("    {it},\n")).collect::<String>();

    let lighting = lighting(&atmosphere);
    let flickers = level.lights.iter().any(|light| light.flicker != 0.0);
    let triggers = write_triggers::lists(level, |texture| writer.name(texture));
    let version = if !(triggers.is_empty() && level.gameplay.tags.is_empty()) {
        TRIGGERS_VERSION
    } else if writer.has_traits || flickers || !lighting.is_empty() {
        LIGHTING_VERSION
    } else if has_heights {
        HEIGHTS_VERSION
    } else {
        1
    };
    let mut text = format!("version = {version}\nname = {}\n", Value::from(&*level.name));
    text +=
        &format!("floor = {}\nceiling = {}\n", writer.name(ground.floor), writer.ceiling(&ground));
    let is_on_ground = start.floor_height == level.floor_height(start.position);
    let start_z = z((!is_on_ground).then_some(start.floor_height));
    let start = table(start_z.into_iter().chain([
        ("x", start.position.x.into()),
        ("y", start.position.y.into()),
        ("angle", start.angle_deg.into()),
        ("pitch", start.pitch_deg.into()),
        ("eye_height", start.eye_height.into()),
    ]));
    text += &format!("start = {start}\n\ngrid = '''\n{grid}'''\n\n");
    let things = level.sprites.iter().map(|it| writer.thing(it));
    text += &format!("things = [\n{}]\n\n", list(things.collect()));
    let lights =
        level.lights.iter().enumerate().map(|(index, it)| light(it, writer.tag_of_light(index)));
    text += &format!("lights = [\n{}]\n\n", list(lights.collect()));
    for (key, items) in triggers {
        text += &format!("{key} = [\n{}]\n\n", list(items));
    }
    text += &format!("[atmosphere]\nambient = {}\n", colour(atmosphere.ambient));
    text += &format!(
        "side_shade = {:?}\nfog_colour = {}\n",
        atmosphere.side_shade,
        colour(atmosphere.fog_colour)
    );
    if let Some(distance) = atmosphere.fog_distance {
        text += &format!("fog_distance = {distance:?}\n");
    }
    text += &format!("sky = {}\n", atmosphere.sky.map_or(false.into(), |sky| writer.name(sky)));
    text.extend(lighting.iter().map(|(key, value)| format!("{key} = {value}\n")));
    text += &format!("\n[legend]\n{legend}\n[textures]\n{textures}");
    Written { text, pictures: writer.files }
}

/// Whether a level needs the keys for heights. In a flat level no riser shows, but the roofs do
/// from above.
fn needs_heights(level: &Level) -> bool {
    level.has_heights()
        || level.tiles().iter().any(|tile| tile.roof.is_some())
        || level.sprites.iter().any(|sprite| sprite.z.is_some())
        || level.lights.iter().any(|light| light.z.is_some())
        || level.start.floor_height != 0.0
}

/// Names each texture in use. The atlas's order is kept, since it decides which of two sprites at
/// the same depth is in front. A texture has several names if it replaces several pictures.
fn texture_names(level: &Level) -> BTreeMap<TextureId, Vec<String>> {
    let mut names: BTreeMap<TextureId, Vec<String>> = BTreeMap::new();
    for (name, &id) in &level.gameplay.art {
        names.entry(id).or_default().push(name.clone());
    }
    let on_sprites = level.sprites.iter().map(|sprite| sprite.texture);
    let of_triggers = level.gameplay.actions().filter_map(|action| match action {
        Action::Texture { texture, .. } => Some(*texture),
        _ => None,
    });
    let on_tiles = level.tiles().iter().flat_map(Tile::textures);
    let used = on_tiles.chain(on_sprites).chain(level.atmosphere.sky).chain(of_triggers);
    for id in used.collect::<BTreeSet<_>>() {
        names.entry(id).or_insert_with(|| vec![format!("t{}", id.0)]);
    }
    names
}

struct Writer<'a> {
    level: &'a Level,
    has_heights: bool,
    /// Whether a texture has been written with `reflect`, `ripple` or `horizon`.
    has_traits: bool,
    names: BTreeMap<TextureId, Vec<String>>,
    files: Vec<(String, Vec<u8>)>,
}

impl Writer<'_> {
    fn name(&self, texture: TextureId) -> Value {
        self.names[&texture][0].as_str().into()
    }

    /// A program may have put a loaded level's enemies into one that it built, which has no tables.
    fn tables(&self) -> &Tables {
        let own = &self.level.gameplay.tables;
        if own.weapons.is_empty() { builtin_tables() } else { own }
    }

    fn tag_of_light(&self, light: usize) -> Option<&str> {
        let mut tags = self.level.gameplay.tags.iter();
        tags.find(|(_, tag)| tag.lights.contains(&light)).map(|(name, _)| name)
    }

    fn ceiling(&self, tile: &Tile) -> Value {
        tile.ceiling.map_or(super::textures::SKY.into(), |id| self.name(id))
    }

    /// Returns the text of the grid and of its legend.
    fn grid(&self, ground: &Tile) -> (String, String) {
        // Each different cell needs a character. After the Latin letters come the CJK ideographs,
        // of which there are more than a level may have tiles.
        let wide = ('\u{4e00}'..).filter(|it| it.is_alphabetic());
        let mut spare = std::iter::once('#')
            .chain('a'..='z')
            .chain('A'..='Z')
            .chain('0'..='9')
            .chain('À'..='Ö')
            .chain('Ø'..='ö')
            .chain(wide);
        let mut grid = String::new();
        let mut legend = String::new();
        let mut known = HashMap::new();
        for ((cell, tile), id) in self.level.cells().zip(self.level.tile_ids()) {
            let special = self.level.gameplay.special(cell);
            grid.push(*known.entry((id, special)).or_insert_with(|| {
                let entry = self.entry(tile, special, ground);
                if entry.is_empty() {
                    return '.';
                }
                let character = spare.next().expect("Unicode outlasts the tiles");
                legend += &format!("\"{character}\" = {}\n", table(entry));
                character
            }));
            if cell.x as u32 + 1 == self.level.size().x {
                grid.push('\n');
            }
        }
        (grid, legend)
    }

    /// Returns the keys of a cell's legend entry. It has none if the cell is plain ground.
    fn entry(
        &self,
        tile: &Tile,
        special: Option<Special>,
        ground: &Tile,
    ) -> Vec<(&'static str, Value)> {
        let axis = |axis| ("axis", if axis == Axis::X { "x" } else { "y" }.into());
        // The shape's key names the west face, or the north one where the west is a door's jamb.
        let main = tile.faces[if matches!(tile.shape, Shape::Door(Axis::Y)) { 2 } else { 0 }];
        let mut entry = match tile.shape {
            Shape::Open => Vec::new(),
            Shape::Wall => vec![("wall", self.name(main))],
            Shape::Pushwall => vec![("pushwall", self.name(main))],
            Shape::Door(way) => {
                vec![("door", self.name(main)), ("jamb", self.name(main)), axis(way)]
            }
            Shape::Pane(way) => vec![("pane", self.name(main)), axis(way)],
        };
        if tile.shape != Shape::Open {
            let others = Face::ALL.into_iter().zip(tile.faces).filter(|&(_, id)| id != main);
            entry.extend(others.map(|(face, id)| (face.name(), self.name(id))));
        }
        if tile.shape != Shape::Open || tile.number != 0 {
            entry.push(("number", tile.number.into()));
        }
        if tile.floor != ground.floor {
            entry.push(("floor", self.name(tile.floor)));
        }
        if tile.ceiling != ground.ceiling {
            entry.push(("ceiling", self.ceiling(tile)));
        }
        if self.has_heights {
            entry.extend(self.heights(tile));
        }
        match special {
            Some(Special::Lock(key)) => entry.push(("lock", self.tables().keys.name(key).into())),
            Some(Special::Turn(eighths)) => entry.push(("turn", (45 * u32::from(eighths)).into())),
            Some(Special::Exit { is_secret, axis: way }) => {
                entry.push(("exit", if is_secret { "secret".into() } else { true.into() }));
                if let Some(way) = way {
                    entry.push(axis(way));
                }
            }
            None => {}
        }
        entry
    }

    /// Returns the keys of a tile's heights. All but the floor's are written even where a default
    /// would do, since the defaults depend on other cells.
    fn heights(&self, tile: &Tile) -> Vec<(&'static str, Value)> {
        let has_shape = tile.shape != Shape::Open;
        let has_base = has_shape && tile.shape != Shape::Wall;
        let heights = [
            ("floor_height", Some(tile.floor_height).filter(|&it| it != Height::ZERO)),
            ("ceiling_height", tile.ceiling.map(|_| tile.ceiling_height)),
            ("roof_height", tile.ceiling.map(|_| tile.roof_height)),
            ("wall_height", has_shape.then_some(tile.wall_height)),
            ("z", tile.base_height.filter(|_| has_base)),
            ("lift_height", tile.lift_height),
        ];
        let heights = heights.into_iter().filter_map(|(key, it)| Some((key, it?.cells().into())));
        let mut keys: Vec<(_, Value)> = heights.collect();
        keys.push(("riser", self.name(tile.riser.unwrap_or(tile.floor))));
        keys.extend(tile.roof.map(|roof| ("roof", self.name(roof))));
        if !tile.slabs.is_empty() {
            let slabs = tile.slabs.iter().map(|slab| self.slab(slab));
            keys.push(("slabs", Value::Array(slabs.collect())));
        }
        keys
    }

    fn slab(&self, slab: &Slab) -> Value {
        let heights = [("bottom", slab.bottom), ("top", slab.top)];
        let flats = [("floor", slab.floor), ("ceiling", slab.ceiling)];
        let own_flats = flats.into_iter().filter(|&(_, id)| id != slab.texture);
        let textures = own_flats.chain([("texture", slab.texture)]);
        let heights = heights.map(|(key, height)| (key, height.cells().into()));
        table(textures.map(|(key, id)| (key, self.name(id))).chain(heights))
    }

    fn thing(&self, sprite: &Sprite) -> Value {
        let mut keys = vec![("x", sprite.position.x.into()), ("y", sprite.position.y.into())];
        keys.extend(z(sprite.z));
        keys.push(("texture", self.name(sprite.texture)));
        let numbers = [
            ("scale", sprite.scale, 1.0),
            ("lift", sprite.lift, 0.0),
            ("angle", sprite.angle_deg, 0.0),
        ];
        for (key, value, default) in numbers {
            if value != default {
                keys.push((key, value.into()));
            }
        }
        let mut flags = vec![("solid", sprite.solid)];
        let Tables { enemies, pickups, .. } = self.tables();
        match sprite.entity {
            Some(EntityKind::Pickup(kind)) if pickups.contains(kind) => {
                keys.push(("pickup", pickups.name(kind).into()));
            }
            Some(EntityKind::Enemy(enemy)) if enemies.contains(enemy.kind) => {
                keys.push(("enemy", enemies.name(enemy.kind).into()));
                if enemy.difficulty != Difficulty::Gentle {
                    keys.push(("difficulty", enemy.difficulty.to_string().into()));
                }
                flags.extend([("patrol", enemy.patrols), ("ambush", enemy.ambush)]);
            }
            // A sprite from another game's level keeps only its looks.
            _ => {}
        }
        let tags = &self.level.gameplay.tags;
        keys.extend(
            sprite.tag.filter(|&tag| tags.contains(tag)).map(|tag| ("tag", tags.name(tag).into())),
        );
        for (key, is_set) in flags {
            if is_set {
                keys.push((key, true.into()));
            }
        }
        table(keys)
    }

    /// Returns the text of `[textures]`. A texture that looks like a built-in one names it.
    fn textures(&mut self, folder: &str) -> String {
        let builtins: Vec<_> = art::names().map(|name| (name, art::embedded(name))).collect();
        let mut text = String::new();
        for (id, names) in self.names.clone() {
            let texture = &self.level.atlas[id];
            let builtin = builtins.iter().find(|(_, builtin)| builtin.looks_like(texture));
            let (mut keys, of_source) = match builtin {
                Some((name, builtin)) => (vec![("from", (*name).into())], builtin.traits),
                None => (self.pictures(texture, folder), Traits::DEFAULT),
            };
            self.has_traits |= texture.traits != of_source;
            keys.extend(traits(texture.traits, of_source));
            let value = match &keys[..] {
                [(_, from)] => from.clone(),
                _ => table(keys),
            };
            for name in names {
                text += &format!("{} = {value}\n", toml_edit::Key::new(name));
            }
        }
        text
    }

    /// Returns the keys of a texture's pictures, `from` first. That is a colour if there is one
    /// texel, and else the sprite sheet, which is written as a PNG.
    fn pictures(&mut self, texture: &Texture, folder: &str) -> Vec<(&'static str, Value)> {
        let Sheet { colours, glow, .. } = Sheet::of(texture);
        if let (None, Ok(rgba)) = (&glow, colours.as_bytes().try_into()) {
            return vec![("from", format!("#{:08x}", u32::from_be_bytes(rgba)).into())];
        }
        let mut keys = vec![("from", self.file(folder, colours))];
        if texture.pictures().len() > 1 || glow.is_some() {
            keys.extend([("frames", texture.frames().into()), ("views", texture.views().into())]);
            keys.push(("fps", texture.fps().into()));
        }
        keys.extend(glow.map(|glow| ("glow", self.file(folder, glow.into()))));
        keys
    }

    /// Adds a PNG file to the export, and returns its path.
    fn file(&mut self, folder: &str, picture: DynamicImage) -> Value {
        let mut png = Cursor::new(Vec::new());
        picture.write_to(&mut png, ImageFormat::Png).expect("memory takes any write");
        let png = png.into_inner();
        let path =
            format!("{folder}/{:08x}{:x}.png", crc32fast::hash(picture.as_bytes()), png.len());
        self.files.push((path.clone(), png));
        path.into()
    }
}

/// Returns the keys of the traits in which a texture differs from its source.
fn traits(own: Traits, of_source: Traits) -> Vec<(&'static str, Value)> {
    let traits = [
        ("reflect", own.reflect_q16, of_source.reflect_q16),
        ("ripple", own.ripple_q16, of_source.ripple_q16),
        ("horizon", own.horizon_q16, of_source.horizon_q16),
    ];
    // The fewest decimals that read back the same give the 0.6 that somebody wrote.
    let rounded = |part_q16: u32| {
        let exact = from_q16(part_q16);
        let candidates = [1e2, 1e3, 1e4, 1e5].map(|scale| (exact * scale).round() / scale);
        candidates.into_iter().find(|&it| to_q16(it) as u32 == part_q16).unwrap_or(exact)
    };
    let differing = traits.into_iter().filter(|&(_, own, of_source)| own != of_source);
    differing.map(|(key, own, _)| (key, rounded(own).into())).collect()
}

/// Returns the keys of the sun, the sky light and the occlusion, where they are not the defaults.
fn lighting(atmosphere: &Atmosphere) -> Vec<(&'static str, Value)> {
    let occlusion = Some(atmosphere.occlusion).filter(|&it| it != Atmosphere::default().occlusion);
    let keys = [
        ("sun", atmosphere.sun.map(sun)),
        ("sky_light", atmosphere.sky_light.map(colour)),
        ("occlusion", occlusion.map(Value::from)),
    ];
    keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

fn sun(sun: Sun) -> Value {
    table([
        ("angle", (sun.angle_deg % 360.0).into()),
        ("elevation", sun.elevation_deg.into()),
        ("colour", colour(sun.colour)),
        ("intensity", sun.intensity.into()),
    ])
}

fn light(light: &Light, tag: Option<&str>) -> Value {
    let tag = tag.map(|tag| ("tag", tag.into()));
    let flicker = (light.flicker != 0.0).then(|| ("flicker", light.flicker.into()));
    table(z(light.z).into_iter().chain(flicker).chain(tag).chain([
        ("x", light.position.x.into()),
        ("y", light.position.y.into()),
        ("colour", colour(light.colour)),
        ("height", light.height.into()),
        ("intensity", light.intensity.into()),
        ("radius", light.radius.into()),
    ]))
}

fn z(z: Option<f64>) -> Option<(&'static str, Value)> {
    z.map(|z| ("z", z.into()))
}

pub(super) fn colour([red, green, blue]: Rgb) -> Value {
    format!("#{red:02x}{green:02x}{blue:02x}").into()
}

pub(super) fn table<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    Value::Table(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}
