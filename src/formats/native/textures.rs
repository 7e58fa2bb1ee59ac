//! Resolves the textures that a gridcast level names, and builds its atlas. A name is an entry of
//! its `[textures]` or of its game's, a built-in texture, a colour or an image file.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use toml::de::DeValue;

use super::{LIGHTING_VERSION, VERSION};
use crate::formats::document::{TomlTable, Value, parse_colour, suggestion};
use crate::formats::error::quoted;
use crate::formats::game::Manifest;
use crate::formats::kind_art::KindArt;
use crate::formats::picture::{Layout, PictureError, PictureFile, Sheet};
use crate::formats::walls::WallTextures;
use crate::formats::{Error, Files, art};
use crate::world::gameplay::{Art, EntityKind};
use crate::world::rules::{Appearance, AttackKind, POSES, Tables};
use crate::world::{Atlas, Level, Sprite, TICKS_PER_SECOND, Texel, Texture, TextureId};

/// As a ceiling, this name means that there is none. It is also the name of the default panorama.
pub(super) const SKY: &str = "sky";
/// The frames a second of an animation that gives no `fps`.
const DEFAULT_FPS: u32 = 8;
/// The keys of an entry of `[textures]`.
pub(in crate::formats) const KEYS: [&str; 9] =
    ["from", "frames", "views", "fps", "tint", "glow", "reflect", "ripple", "horizon"];
/// How many of [`KEYS`] are in version 1.
const FIRST_KEYS: usize = 6;

/// Builds a level's atlas. Each name is loaded once.
pub(in crate::formats) struct Textures<'a> {
    files: &'a dyn Files,
    /// The level's file.
    path: &'a Path,
    /// The game's `[textures]`. An entry is loaded only when the level needs it.
    shared: Option<TomlTable<'a>>,
    pub tables: Arc<Tables>,
    pub atlas: Atlas,
    by_name: HashMap<String, TextureId>,
    walls: WallTextures,
    kind_art: KindArt,
    /// The entries that are pictures of enemies, pickups, projectiles and weapons.
    art: Art,
    /// The other entries of the level's `[textures]` that nothing has referred to so far.
    unused: BTreeMap<TextureId, Value<'a>>,
    pub warnings: Vec<Error>,
}

impl<'a> Textures<'a> {
    /// Loads every entry of the level's own `[textures]`, in the order of the file.
    pub fn new(
        files: &'a dyn Files,
        path: &'a Path,
        table: Option<Value<'a>>,
        game: &Manifest<'a>,
    ) -> Result<Self, Error> {
        let mut textures = Self {
            files,
            path,
            shared: game.textures,
            tables: Arc::clone(&game.tables),
            atlas: Atlas::default(),
            by_name: HashMap::new(),
            walls: WallTextures::default(),
            kind_art: KindArt::default(),
            art: Art::new(),
            unused: BTreeMap::new(),
            warnings: Vec::new(),
        };
        let art_names: HashSet<String> = game.tables.art_names().into_iter().collect();
        for value in
            table.map(Value::any_table).transpose()?.into_iter().flat_map(TomlTable::values)
        {
            let id = textures.add_entry(value)?;
            if art_names.contains(value.key) {
                textures.art.insert(value.key.to_owned(), id);
            } else {
                textures.unused.insert(id, value);
            }
        }
        Ok(textures)
    }

    /// Gives a level its atlas, with every picture that its game has for the kinds in it.
    pub fn finish(mut self, level: &mut Level, warnings: &mut Vec<Error>) -> Result<(), Error> {
        let tables = Arc::clone(&self.tables);
        for entity in level.sprites.iter().filter_map(|sprite| sprite.entity) {
            self.add_art_of(entity)?;
        }
        for (name, weapon) in tables.weapons.iter() {
            self.add_art(name, &weapon.appearance, "", Some(&weapon.attack))?;
        }
        let art_names = tables.art_names();
        let misspelt = self.unused.values().find_map(|value| {
            let advice = suggestion(value.key, art_names.iter().map(String::as_str))?;
            Some(value.key_error(format!("nothing uses {}; {advice}", quoted(value.key))))
        });
        warnings.extend(self.warnings.into_iter().chain(misspelt));
        (level.atlas, level.gameplay.art, level.gameplay.tables) = (self.atlas, self.art, tables);
        Ok(())
    }

    /// The sprite of a pickup or of an enemy at rest, in the level's own picture if it has one.
    pub fn sprite_of(&mut self, entity: EntityKind) -> Result<Sprite, Error> {
        self.add_art_of(entity)?;
        (self.kind_art.entity(&mut self.atlas, &self.art, &self.tables, entity))
            .map_err(|cause| Error::in_file(self.path, cause))
    }

    /// Loads the game's pictures of an entity, and of what it drops and launches.
    fn add_art_of(&mut self, entity: EntityKind) -> Result<(), Error> {
        let tables = Arc::clone(&self.tables);
        let pickup = match entity {
            EntityKind::Pickup(id) => Some(id),
            EntityKind::Enemy(enemy) => {
                let (name, kind) = (tables.enemies.name(enemy.kind), &tables.enemies[enemy.kind]);
                for pose in POSES {
                    let attack = (pose == "attack").then_some(&kind.attack);
                    self.add_art(name, &kind.appearance, &format!("-{pose}"), attack)?;
                }
                kind.drops
            }
        };
        let Some(id) = pickup else { return Ok(()) };
        self.add_art(tables.pickups.name(id), &tables.pickups[id].appearance, "", None)
    }

    /// Loads one sheet of a kind, if the game has it. If that shows an attack, this checks its frames
    /// and loads the picture of the projectile too.
    fn add_art(
        &mut self,
        kind: &str,
        look: &Appearance,
        suffix: &str,
        attack: Option<&AttackKind>,
    ) -> Result<(), Error> {
        let Some(shared) = self.shared else { return Ok(()) };
        for name in look.own_names(kind).map(|name| format!("{name}{suffix}")) {
            if let Some(entry) = shared.get(&name).filter(|_| !self.art.contains_key(&name)) {
                let id = self.named(&name)?.expect("the game has this texture");
                self.warnings.extend(check_sheet(entry, &self.atlas[id], attack));
                self.art.insert(name, id);
            }
        }
        let Some(id) = attack.and_then(AttackKind::projectile) else { return Ok(()) };
        let tables = Arc::clone(&self.tables);
        self.add_art(tables.projectiles.name(id), &tables.projectiles[id].appearance, "", None)
    }

    /// Returns the texture that has been loaded under a name, or else the game's entry of that name.
    pub fn named(&mut self, name: &str) -> Result<Option<TextureId>, Error> {
        if let Some(&id) = self.by_name.get(name) {
            return Ok(Some(id));
        }
        let entry = self.shared.and_then(|shared| shared.get(name));
        entry.map(|entry| self.add_entry(entry.in_version(VERSION))).transpose()
    }

    /// Loads an entry of a `[textures]` table.
    fn add_entry(&mut self, value: Value) -> Result<TextureId, Error> {
        let texture = match value.raw() {
            DeValue::String(_) => self.load(value, Layout::SINGLE, None)?,
            _ => self.define(value, None)?,
        };
        self.add(value.key, texture, value)
    }

    /// The texture that a value names.
    pub fn get(&mut self, value: Value) -> Result<TextureId, Error> {
        let name = value.raw().as_str();
        let name =
            name.ok_or_else(|| value.expected("a texture's name, a colour or a file, in quotes"))?;
        if let Some(id) = self.named(name)? {
            self.unused.remove(&id);
            return Ok(id);
        }
        // The level and its game may each have a file of this name, in their own folders.
        let key =
            if is_file(name) { value.path()?.to_string_lossy().into() } else { name.to_owned() };
        if let Some(&id) = self.by_name.get(&key) {
            return Ok(id);
        }
        let texture = self.load(value, Layout::SINGLE, None)?;
        self.add(&key, texture, value)
    }

    /// A ceiling's texture, or `None` for the open sky.
    pub fn ceiling(&mut self, value: Value) -> Result<Option<TextureId>, Error> {
        if value.raw().as_str() == Some(SKY) {
            return Ok(None);
        }
        Ok(Some(self.get(value)?))
    }

    /// Returns a default texture: the built-in one, unless the level or its game has its own.
    pub fn builtin(&mut self, name: &'static str) -> Result<TextureId, Error> {
        if let Some(id) = self.named(name)? {
            return Ok(id);
        }
        let id = self.add_default(art::embedded(name))?;
        self.by_name.insert(name.to_owned(), id);
        Ok(id)
    }

    /// Returns the default texture of a wall number.
    pub fn wall(&mut self, number: u32) -> Result<TextureId, Error> {
        match WallTextures::name(number) {
            Some(name) => self.builtin(name),
            None => {
                let texture = self.walls.texture(number);
                self.add_default(texture)
            }
        }
    }

    /// Adds a texture that comes from outside the level's TOML, so that values can name it.
    pub fn insert(&mut self, name: &str, texture: Texture) -> Result<(), Error> {
        let id = self.add_default(texture)?;
        self.by_name.insert(name.to_owned(), id);
        Ok(())
    }

    fn add_default(&mut self, texture: Texture) -> Result<TextureId, Error> {
        self.atlas.add(texture).map_err(|cause| Error::in_file(self.path, cause))
    }

    fn add(&mut self, name: &str, texture: Texture, at: Value) -> Result<TextureId, Error> {
        let id = self.atlas.add(texture).map_err(|cause| at.error(cause))?;
        self.by_name.insert(name.to_owned(), id);
        Ok(id)
    }

    /// Loads a texture that is written as a table, with its frames, tint, glow and traits. With a
    /// `picture`, the table needs no `from`.
    pub fn define(&mut self, value: Value, picture: Option<&Texture>) -> Result<Texture, Error> {
        let table = value.table(&KEYS)?.since_version(LIGHTING_VERSION, &KEYS[FIRST_KEYS..])?;
        let (glow_mask, even_glow) = match table.get("glow").map(|glow| (glow, glow.raw())) {
            None => (None, None),
            Some((glow, DeValue::String(_))) => (Some(glow), None),
            Some((_, DeValue::Boolean(shines))) => (None, Some(255 * u8::from(*shines))),
            Some((glow, _)) => (None, Some((glow.fraction()? * 255.0).round() as u8)),
        };
        let is_loaded = ["from", "frames", "views"].iter().any(|key| table.get(key).is_some());
        let texture = match picture.filter(|_| !is_loaded) {
            Some(picture) => self.with_glow_mask(picture.clone(), value, glow_mask)?,
            None => {
                let from = table.require("from")?;
                self.load(from, read_layout(table, from)?, glow_mask)?
            }
        };
        let fps =
            table.read("fps", |value| value.whole(0..=TICKS_PER_SECOND))?.unwrap_or(texture.fps());
        let fraction = |key, default| table.get(key).map_or(Ok(default), Value::fraction);
        let reflect = fraction("reflect", texture.reflect())?;
        let ripple = fraction("ripple", texture.ripple())?;
        let horizon = fraction("horizon", texture.horizon())?;
        let tint = table.read("tint", Value::rgb)?.unwrap_or([255; 3]);
        let texture = texture.with_reflect(reflect).with_ripple(ripple).with_horizon(horizon);
        let texture = art::tinted(texture.animated(fps), tint);
        Ok(texture.map(|texel| Texel::new(texel.rgba(), even_glow.unwrap_or(texel.glow()))))
    }

    /// Loads a file, a colour or a built-in texture. Only a file is cut by `layout`.
    fn load(
        &mut self,
        value: Value,
        layout: Layout,
        glow_mask: Option<Value>,
    ) -> Result<Texture, Error> {
        let name = value.string()?;
        if is_file(name) {
            let sheet = self.read_picture(value, |file| Sheet::decode(file, layout))?;
            self.warnings.extend(sheet.scaling().warning(name).map(|cause| value.error(cause)));
            let fps = if layout.frames > 1 { DEFAULT_FPS } else { 0 };
            return Ok(self.cut(sheet, value, glow_mask)?.animated(fps));
        }
        let texture = if name.starts_with('#') {
            let colour =
                parse_colour(name).ok_or_else(|| value.expected("\"#rrggbb\" or \"#rrggbbaa\""))?;
            Texture::plain(Texel::new(colour, 0))
        } else {
            art::builtin_texture(name).ok_or_else(|| value.error(self.why_unknown(name)))?
        };
        self.with_glow_mask(texture, value, glow_mask)
    }

    fn with_glow_mask(
        &self,
        texture: Texture,
        value: Value,
        glow_mask: Option<Value>,
    ) -> Result<Texture, Error> {
        if glow_mask.is_none() {
            return Ok(texture);
        }
        let mut glowing = self.cut(Sheet::of(&texture), value, glow_mask)?;
        glowing.traits = texture.traits;
        Ok(glowing.animated(texture.fps()))
    }

    /// Cuts the sheet that `value` names, with the glow of the file that `glow_mask` names.
    fn cut(&self, sheet: Sheet, value: Value, glow_mask: Option<Value>) -> Result<Texture, Error> {
        let sheet = match glow_mask {
            Some(mask) => self.read_picture(mask, |file| sheet.with_glow_mask(file))?,
            None => sheet,
        };
        sheet.cut().map_err(|cause| value.error(cause))
    }

    fn why_unknown(&self, name: &str) -> String {
        let shared = self.shared.into_iter().flat_map(TomlTable::values).map(|value| value.key);
        let own =
            Vec::from_iter(shared.map(|it| it as &str).chain(self.by_name.keys().map(|it| &**it)));
        if own.contains(&name) {
            return format!("{} is one of this level's textures; name its source", quoted(name));
        }
        if let Some(entity) = EntityKind::named(&self.tables, name) {
            let (key, what) = match entity {
                EntityKind::Enemy(_) => ("enemy", "an enemy"),
                EntityKind::Pickup(_) => ("pickup", "a pickup"),
            };
            let meant = format!("thing = {{ {key} = \"{name}\" }}");
            return format!("{} is {what}, not a texture; write `{meant}`", quoted(name));
        }
        let known = own.into_iter().chain(art::names().map(|name| name as &str));
        let advice = suggestion(name, known).unwrap_or_else(|| {
            "give a name that is built in or in [textures], \"#rrggbb\", or a picture file".into()
        });
        format!("there is no texture {}; {advice}", quoted(name))
    }

    /// Hands `read` the picture file that a value names.
    pub fn read_picture<T>(
        &self,
        value: Value,
        read: impl FnOnce(PictureFile) -> Result<T, PictureError>,
    ) -> Result<T, Error> {
        let path = value.path()?;
        let bytes = self.files.read(&path).map_err(|cause| value.unusable(cause))?;
        read(PictureFile::new(&path, &bytes)).map_err(|cause| value.unusable(cause))
    }
}

pub(super) fn is_file(name: &str) -> bool {
    name.contains(['.', '/', '\\'])
}

/// Warns of a kind's sheet that has not been cut, or that has too few frames for its attack. A single
/// picture is fine, since it then stands for every frame.
fn check_sheet(entry: Value, sheet: &Texture, attack: Option<&AttackKind>) -> Option<Error> {
    let frames = sheet.frames();
    let last_shown = attack.and_then(|attack| attack.frames.iter().map(|step| step.frame).max());
    let cause = match last_shown {
        _ if frames == 1 && sheet.width() >= 3 * sheet.height() => {
            "looks like frames side by side; say how many with `frames`".to_owned()
        }
        Some(last) if frames > 1 && last >= frames => {
            format!("has the frames 0 to {}, but its attack shows frame {last}", frames - 1)
        }
        _ => return None,
    };
    Some(entry.key_error(format!("{} {cause}", quoted(entry.key))))
}

fn read_layout(table: TomlTable, from: Value) -> Result<Layout, Error> {
    let mut layout = Layout::SINGLE;
    if let Some(value) = table.get("frames").or(table.get("views"))
        && !is_file(from.string()?)
    {
        return Err(value.key_error("only a picture file can be cut into frames and views"));
    }
    let most_frames = crate::limits::ATLAS_PICTURES as u32;
    table.update("frames", &mut layout.frames, |value| value.whole(1..=most_frames))?;
    table.update("views", &mut layout.views, |value| {
        value
            .whole(1..=8)
            .ok()
            .filter(|views| matches!(views, 1 | 8))
            .ok_or_else(|| value.expected("1 or 8"))
    })?;
    Ok(layout)
}
