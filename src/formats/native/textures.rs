//! Resolves the textures that a gridcast level names, and builds its atlas. A name is an entry of
//! `[textures]`, a built-in texture, a colour or an image file.

use std::collections::{BTreeMap, HashMap};

use toml::de::DeValue;

use super::LIGHTING_VERSION;
use crate::formats::document::{TomlTable, Value, parse_colour, suggestion};
use crate::formats::error::quoted;
use crate::formats::picture::{Layout, PictureError, PictureFile, Sheet, scale};
use crate::formats::source::Source;
use crate::formats::walls::WallTextures;
use crate::formats::{Error, Files, art, folder_of};
use crate::world::gameplay::{Enemy, EntityKind};
use crate::world::rules::{POSES, art_names};
use crate::world::{Atlas, Sprite, TICKS_PER_SECOND, Texel, Texture, TextureId};

/// As a ceiling, this name means that there is none. It is also the name of the default panorama.
pub(super) const SKY: &str = "sky";
/// The frames a second of an animation that gives no `fps`.
const DEFAULT_FPS: u32 = 8;
/// The keys of an entry of `[textures]`.
const KEYS: [&str; 9] =
    ["from", "frames", "views", "fps", "tint", "glow", "reflect", "ripple", "horizon"];
/// How many of [`KEYS`] are in version 1.
const FIRST_KEYS: usize = 6;

/// Builds a level's atlas. Each name is loaded once.
pub(super) struct Textures<'a> {
    files: &'a dyn Files,
    source: &'a Source<'a>,
    atlas: Atlas,
    by_name: HashMap<&'a str, TextureId>,
    walls: WallTextures,
    builtin_art: art::BuiltinArt,
    /// The entries of `[textures]` that replace the game's pictures of enemies, pickups and
    /// weapons.
    art: BTreeMap<String, TextureId>,
    /// The other entries of `[textures]` that nothing has referred to so far.
    unused: BTreeMap<TextureId, Value<'a>>,
    /// A warning for each picture that has been scaled down.
    pub warnings: Vec<Error>,
}

impl<'a> Textures<'a> {
    /// Loads every entry of the `[textures]` table, in the order of the file.
    pub fn new(
        files: &'a dyn Files,
        source: &'a Source<'a>,
        table: Option<Value<'a>>,
    ) -> Result<Self, Error> {
        let mut textures = Self {
            files,
            source,
            atlas: Atlas::default(),
            by_name: HashMap::new(),
            walls: WallTextures::default(),
            builtin_art: art::BuiltinArt::default(),
            art: BTreeMap::new(),
            unused: BTreeMap::new(),
            warnings: Vec::new(),
        };
        let art_names = art_names();
        for value in
            table.map(Value::any_table).transpose()?.into_iter().flat_map(TomlTable::values)
        {
            let texture = match value.raw() {
                DeValue::String(_) => textures.load(value, Layout::SINGLE, None)?,
                _ => textures.define(value)?,
            };
            let id = textures.add(value.key, texture, value)?;
            if art_names.iter().any(|name| name == value.key) {
                textures.art.insert(value.key.to_owned(), id);
            } else {
                textures.unused.insert(id, value);
            }
        }
        Ok(textures)
    }

    /// Warns of the first unused entry whose name is nearly that of one of the game's pictures,
    /// since it was probably meant to replace that picture.
    pub fn misspelt_art(&self) -> Option<Error> {
        let art_names = art_names();
        self.unused.values().find_map(|value| {
            let advice = suggestion(value.key, art_names.iter().map(String::as_str))?;
            Some(value.key_error(format!("nothing uses {}; {advice}", quoted(value.key))))
        })
    }

    /// The atlas, and the pictures in it that replace the game's.
    pub fn finish(self) -> (Atlas, BTreeMap<String, TextureId>) {
        (self.atlas, self.art)
    }

    /// The sprite of a pickup or of an enemy at rest, in the level's own picture if it has one.
    pub fn sprite_of(&mut self, entity: EntityKind) -> Result<Sprite, Error> {
        let own = match entity {
            EntityKind::Pickup(kind) => self.art.get(kind.name),
            EntityKind::Enemy(Enemy { kind, .. }) => {
                // An enemy at rest is in its standing pose, or else in its walking one.
                POSES[..2].iter().find_map(|pose| self.art.get(&format!("{}-{pose}", kind.name)))
            }
        };
        match own {
            Some(&texture) => Ok(Sprite::new(0.0, 0.0, texture)),
            None => (self.builtin_art.sprite(&mut self.atlas, &art::sprite_name(entity)))
                .map_err(|cause| Error::in_file(self.source.path, cause)),
        }
    }

    /// The texture that a value names.
    pub fn get(&mut self, value: Value<'a>) -> Result<TextureId, Error> {
        let name = value.raw().as_str();
        let name =
            name.ok_or_else(|| value.expected("a texture's name, a colour or a file, in quotes"))?;
        if let Some(&id) = self.by_name.get(name) {
            self.unused.remove(&id);
            return Ok(id);
        }
        let texture = self.load(value, Layout::SINGLE, None)?;
        self.add(name, texture, value)
    }

    /// A ceiling's texture, or `None` for the open sky.
    pub fn ceiling(&mut self, value: Value<'a>) -> Result<Option<TextureId>, Error> {
        if value.raw().as_str() == Some(SKY) {
            return Ok(None);
        }
        Ok(Some(self.get(value)?))
    }

    /// Returns a default texture: the built-in one, unless the level has its own of that name.
    pub fn builtin(&mut self, name: &'static str) -> Result<TextureId, Error> {
        if !self.by_name.contains_key(name) {
            let id = self.add_default(art::embedded(name))?;
            self.by_name.insert(name, id);
        }
        Ok(self.by_name[name])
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

    fn add_default(&mut self, texture: Texture) -> Result<TextureId, Error> {
        self.atlas.add(texture).map_err(|cause| Error::in_file(self.source.path, cause))
    }

    fn add(&mut self, name: &'a str, texture: Texture, at: Value) -> Result<TextureId, Error> {
        let id = self.atlas.add(texture).map_err(|cause| at.error(cause))?;
        self.by_name.insert(name, id);
        Ok(id)
    }

    /// Loads a texture that is written as a table, with its frames, tint, glow and traits.
    fn define(&mut self, value: Value) -> Result<Texture, Error> {
        let table = value.table(&KEYS)?.since_version(LIGHTING_VERSION, &KEYS[FIRST_KEYS..])?;
        let from = table.require("from")?;
        let (glow_mask, even_glow) = match table.get("glow").map(|glow| (glow, glow.raw())) {
            None => (None, None),
            Some((glow, DeValue::String(_))) => (Some(glow), None),
            Some((_, DeValue::Boolean(shines))) => (None, Some(255 * u8::from(*shines))),
            Some((glow, _)) => (None, Some((glow.fraction()? * 255.0).round() as u8)),
        };
        let texture = self.load(from, read_layout(table, from)?, glow_mask)?;
        let fps =
            table.read("fps", |value| value.whole(0..=TICKS_PER_SECOND))?.unwrap_or(texture.fps());
        let fraction = |key, default| table.get(key).map_or(Ok(default), Value::fraction);
        let reflect = fraction("reflect", texture.reflect())?;
        let ripple = fraction("ripple", texture.ripple())?;
        let horizon = fraction("horizon", texture.horizon())?;
        let tint = table.read("tint", Value::rgb)?.unwrap_or([255; 3]);
        let texture = texture.with_reflect(reflect).with_ripple(ripple).with_horizon(horizon);
        Ok(texture.animated(fps).map(|texel| {
            let mut rgba = texel.rgba();
            for (channel, factor) in rgba.iter_mut().zip(tint) {
                *channel = scale(*channel, factor);
            }
            Texel::new(rgba, even_glow.unwrap_or(texel.glow()))
        }))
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
        if self.by_name.contains_key(name) {
            return format!("{} is one of this level's textures; name its source", quoted(name));
        }
        let known = self.by_name.keys().copied().chain(art::names().map(|name| name as &str));
        let advice = suggestion(name, known).unwrap_or_else(|| {
            "give a name that is built in or in [textures], \"#rrggbb\", or a picture file".into()
        });
        format!("there is no texture {}; {advice}", quoted(name))
    }

    /// Hands `read` the picture file that a value names, relative to the level.
    pub fn read_picture<T>(
        &self,
        value: Value,
        read: impl FnOnce(PictureFile) -> Result<T, PictureError>,
    ) -> Result<T, Error> {
        // Backslashes are accepted, so that a level written on Windows loads elsewhere too.
        let path = folder_of(self.source.path).join(value.string()?.replace('\\', "/"));
        let bytes = self.files.read(&path).map_err(|cause| unusable(value, cause))?;
        read(PictureFile::new(&path, &bytes)).map_err(|cause| unusable(value, cause))
    }
}

fn is_file(name: &str) -> bool {
    name.contains(['.', '/', '\\'])
}

/// Makes an error about the file that a value names.
pub(super) fn unusable(file: Value, cause: impl std::fmt::Display) -> Error {
    file.error(format!("cannot use {}: {cause}", quoted(file.raw().as_str().unwrap_or_default())))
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
