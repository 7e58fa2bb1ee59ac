//! The textures of a Wolfenstein 3D map: the game's own if VSWAP and a palette were both found, and
//! else built-in ones.

use std::collections::BTreeMap;
use std::path::Path;

use super::codes::{self, LIFT_WALL, Object};
use super::enemies::EnemySprites;
use super::floors;
use super::palette::Palette;
use super::vswap::{Indexed, SIDE, Vswap};
use crate::formats::art::BuiltinArt;
use crate::formats::game::builtin_tables;
use crate::formats::kind_art::KindArt;
use crate::formats::walls::{self, WallTextures};
use crate::formats::{Error, tilemap};
use crate::world::gameplay::{Art, Enemy, EntityKind};
use crate::world::rules::POSES;
use crate::world::{Atlas, Axis, Level, LevelError, Sprite, Texel, Texture, TextureId, Tile};

/// How many frames each weapon in hand has. The weapons are the last sprites of VSWAP.
const WEAPON_FRAMES: usize = 5;
/// The last wall code that has pictures in VSWAP.
const LAST_WALL_CODE: u16 = 63;

/// What a texture is made from, as the key of the cache.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TextureKey {
    /// A wall chunk of VSWAP.
    Wall(usize),
    /// A wall chunk of VSWAP, flipped from left to right.
    Mirrored(usize),
    /// A sprite of VSWAP.
    Sprite(usize),
    /// The built-in texture for a wall number.
    Numbered(u16),
}

/// Adds a map's textures to its atlas, each once.
pub struct MapTextures<'a> {
    /// The file that errors in the map are reported against.
    path: &'a Path,
    /// The game's own pictures and colours, if both were found.
    original: Option<(&'a Vswap, &'a Palette)>,
    pub is_spear: bool,
    known: BTreeMap<TextureKey, TextureId>,
    builtin_art: BuiltinArt,
    kind_art: KindArt,
    walls: WallTextures,
}

impl<'a> MapTextures<'a> {
    pub fn new(path: &'a Path, original: Option<(&'a Vswap, &'a Palette)>, is_spear: bool) -> Self {
        Self {
            path,
            original,
            is_spear,
            known: BTreeMap::new(),
            builtin_art: BuiltinArt::default(),
            kind_art: KindArt::default(),
            walls: WallTextures::default(),
        }
    }

    /// Whether the textures are the game's own.
    pub fn is_original(&self) -> bool {
        self.original.is_some()
    }

    /// Returns a function that turns a cause into an error in the map's file.
    pub fn to_error<Cause: std::fmt::Display>(&self) -> impl Fn(Cause) -> Error + use<'a, Cause> {
        let path = self.path;
        move |cause| Error::in_file(path, cause)
    }

    /// The open tile of a map. In the game, its floor and its ceiling are each one colour.
    pub fn ground(&mut self, atlas: &mut Atlas, map: usize) -> Result<Tile, LevelError> {
        let ceiling_colour = floors::ceiling_colour(map, self.is_spear);
        let mut flat = |index: usize, stand_in| match self.original {
            Some((_, palette)) => atlas.add(Texture::plain(Texel::opaque(palette[index]))),
            None => self.builtin_art.get(atlas, stand_in),
        };
        let floor = flat(floors::FLOOR_COLOUR, walls::FLOOR)?;
        Ok(Tile::open(floor, Some(flat(ceiling_colour, walls::CEILING)?)))
    }

    /// The west, east, north and south faces of a wall.
    pub fn wall(&mut self, atlas: &mut Atlas, code: u16) -> Result<[TextureId; 4], Error> {
        if !self.is_original() || code > LAST_WALL_CODE {
            let plain = self.picture(atlas, TextureKey::Numbered(code))?;
            let side = if code == LIFT_WALL { self.builtin(atlas, "exit")? } else { plain };
            return Ok([side, side, plain, plain]);
        }
        // Each wall code has two chunks: a light one for north and south, and a dark one.
        let chunk = 2 * usize::from(code - 1);
        let light = self.picture(atlas, TextureKey::Wall(chunk))?;
        let dark = self.picture(atlas, TextureKey::Wall(chunk + 1))?;
        Ok([dark, dark, light, light])
    }

    /// The west, east, north and south faces of a door.
    pub fn door(
        &mut self,
        atlas: &mut Atlas,
        code: u16,
        axis: Axis,
    ) -> Result<[TextureId; 4], Error> {
        // The door chunks are four pairs: plain door, jamb, lift door and locked door.
        let (kind, stand_in) = match code {
            90 | 91 => (0, "door"),
            92 | 93 => (6, "door-gold"),
            100 | 101 => (4, "door-brass"),
            _ => (6, "door-silver"),
        };
        let Some((vswap, _)) = self.original else {
            let door = self.builtin(atlas, stand_in)?;
            let jamb = self.builtin(atlas, "jamb")?;
            return Ok(tilemap::door_faces(axis, [door; 2], jamb));
        };
        // The handle is at the same end from either side, so one side is a mirror image.
        let chunk = vswap.first_door() + kind + usize::from(axis == Axis::X);
        let front = self.picture(atlas, TextureKey::Wall(chunk))?;
        let back = self.picture(atlas, TextureKey::Mirrored(chunk))?;
        let jamb = self.picture(atlas, TextureKey::Wall(vswap.first_door() + 2 + axis as usize))?;
        Ok(tilemap::door_faces(axis, [front, back], jamb))
    }

    pub fn object(&mut self, atlas: &mut Atlas, object: &Object) -> Result<Sprite, Error> {
        if self.is_original() {
            return Ok(Sprite::new(
                0.0,
                0.0,
                self.picture(atlas, TextureKey::Sprite(object.sprite))?,
            ));
        }
        let sprite = match object.entity {
            Some(entity) => self.stand_in(atlas, entity)?,
            None => self.builtin_art.sprite(atlas, object.stand_in).map_err(self.to_error())?,
        };
        Ok(Sprite { scale: sprite.scale.min(1.0), ..sprite })
    }

    /// Returns an enemy's sprite at rest, and adds all of its poses to the level's art.
    pub fn enemy(
        &mut self,
        level: &mut Level,
        enemy: Enemy,
        sprites: &EnemySprites,
    ) -> Result<Sprite, Error> {
        if !self.is_original() {
            return self.stand_in(&mut level.atlas, EntityKind::Enemy(enemy));
        }
        let shift = if self.is_spear { usize::from(codes::SPEAR_EXTRA_SPRITES) } else { 0 };
        let kind = builtin_tables().enemies.name(enemy.kind);
        let names = POSES.map(|pose| format!("{kind}-{pose}"));
        for (index, (name, frames)) in names.iter().zip(&sprites.poses).enumerate() {
            if !frames.is_empty() && !level.gameplay.art.contains_key(name) {
                let views = if sprites.turns && index < 2 { 8 } else { 1 };
                let frames: Vec<usize> = frames.iter().map(|sprite| sprite + shift).collect();
                let sheet = self.sheet(&mut level.atlas, &frames, views)?;
                level.gameplay.art.insert(name.clone(), sheet);
            }
        }
        let at_rest = level.gameplay.art.get(&names[0]).unwrap_or(&level.gameplay.art[&names[1]]);
        Ok(Sprite::new(0.0, 0.0, *at_rest))
    }

    /// Adds the pictures of the weapons in hand, and of what enemies drop, to the level's art.
    pub fn add_weapons_and_drops(&mut self, level: &mut Level) -> Result<(), Error> {
        let Some((vswap, _)) = self.original else { return Ok(()) };
        let weapons = &builtin_tables().weapons;
        let first = vswap.sprite_count().saturating_sub(weapons.len() * WEAPON_FRAMES);
        for (weapon, first) in weapons.names().zip((first..).step_by(WEAPON_FRAMES)) {
            let frames: Vec<usize> = (first..first + WEAPON_FRAMES).collect();
            level.gameplay.art.insert(weapon.into(), self.sheet(&mut level.atlas, &frames, 1)?);
        }
        for name in ["spare-charges", "repeater", "gold-key"] {
            for (code, _) in codes::PICKUPS.into_iter().filter(|(_, known)| *known == name) {
                let picture = TextureKey::Sprite(usize::from(code - codes::OBJECT_CODE_OFFSET));
                level.gameplay.art.insert(name.into(), self.picture(&mut level.atlas, picture)?);
            }
        }
        Ok(())
    }

    fn stand_in(&mut self, atlas: &mut Atlas, entity: EntityKind) -> Result<Sprite, Error> {
        self.kind_art.entity(atlas, &Art::new(), builtin_tables(), entity).map_err(self.to_error())
    }

    fn builtin(&mut self, atlas: &mut Atlas, name: &str) -> Result<TextureId, Error> {
        self.builtin_art.get(atlas, name).map_err(self.to_error())
    }

    fn picture(&mut self, atlas: &mut Atlas, picture: TextureKey) -> Result<TextureId, Error> {
        if let Some(&id) = self.known.get(&picture) {
            return Ok(id);
        }
        let texture = match picture {
            TextureKey::Numbered(code) => self.walls.texture(code.into()),
            TextureKey::Wall(chunk) => self.paint(&[self.vswap().wall(chunk)?], 1),
            TextureKey::Mirrored(chunk) => self.paint(&[self.vswap().wall(chunk)?], 1).mirrored(),
            TextureKey::Sprite(number) => self.paint(&[self.vswap().sprite(number)?], 1),
        };
        let id = atlas.add(texture).map_err(self.to_error())?;
        Ok(*self.known.entry(picture).or_insert(id))
    }

    /// Adds an animation to the atlas. `frames` has the first sprite of each frame, and that
    /// frame's other views are the sprites after it.
    fn sheet(&self, atlas: &mut Atlas, frames: &[usize], views: usize) -> Result<TextureId, Error> {
        let numbers = (0..views).flat_map(|view| frames.iter().map(move |first| first + view));
        let pictures: Vec<_> =
            numbers.map(|it| self.vswap().sprite(it)).collect::<Result<_, _>>()?;
        atlas.add(self.paint(&pictures, views)).map_err(self.to_error())
    }

    fn vswap(&self) -> &'a Vswap {
        self.original.expect("only the game's own art has chunks").0
    }

    /// Makes a texture of indexed pictures, which are ordered by view and then by frame.
    fn paint(&self, pictures: &[Indexed], views: usize) -> Texture {
        let (_, palette) = self.original.expect("there is a VSWAP");
        let frames = pictures.len() / views;
        let texel_at = |x: u32, y: u32| {
            let (x, y) = (x as usize, y as usize);
            let index = pictures[y / SIDE * frames + x / SIDE][y % SIDE * SIDE + x % SIDE];
            index.map_or(Texel::new([0; 4], 0), |index| Texel::opaque(palette[usize::from(index)]))
        };
        let [frames, views, side] = [frames, views, SIDE].map(|count| count as u32);
        Texture::from_sheet(frames * side, views * side, frames, views, texel_at)
            .expect("a few small pictures are within the limits")
    }
}
