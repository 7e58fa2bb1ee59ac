//! The textures of a map: the game's own if they are to be had, and else built-in ones.

use std::collections::BTreeMap;
use std::path::Path;

use super::codes::{self, Figure, LIFT_WALL, Object};
use super::palette::Palette;
use super::vswap::{Indexed, SIDE, Vswap};
use crate::formats::art::{BuiltinArt, look_of};
use crate::formats::walls::{self, Walls};
use crate::formats::{Error, masonry};
use crate::world::gameplay::{Enemy, EntityKind};
use crate::world::rules::{POSES, WEAPONS};
use crate::world::{Atlas, Axis, Level, LevelError, Sprite, Texel, Texture, TextureId, Tile};

/// A weapon's frames. Those of all weapons are the last sprites.
const WEAPON_FRAMES: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Picture {
    Wall(usize),
    Mirrored(usize),
    Sprite(usize),
    Numbered(u16),
}

pub struct Look<'a> {
    /// The file that faults of the map are blamed on.
    path: &'a Path,
    real: Option<(&'a Vswap, &'a Palette)>,
    pub is_spear: bool,
    known: BTreeMap<Picture, TextureId>,
    stock: BuiltinArt,
    walls: Walls,
}

impl<'a> Look<'a> {
    pub fn new(path: &'a Path, real: Option<(&'a Vswap, &'a Palette)>, is_spear: bool) -> Self {
        let (known, stock, walls) = Default::default();
        Self { path, real, is_spear, known, stock, walls }
    }

    /// Whether its walls come with their own light and dark sides.
    pub fn is_real(&self) -> bool {
        self.real.is_some()
    }

    pub fn refuse<Cause: std::fmt::Display>(&self) -> impl Fn(Cause) -> Error + use<'a, Cause> {
        let path = self.path;
        move |cause| Error::in_file(path, cause)
    }

    pub fn ground(&mut self, atlas: &mut Atlas, map: usize) -> Result<Tile, LevelError> {
        let mut flat = |index: usize, stand_in| match self.real {
            Some((_, palette)) => atlas.add(Texture::plain(Texel::opaque(palette[index]))),
            None => self.stock.get(atlas, stand_in),
        };
        let floor = flat(codes::FLOOR_COLOUR, walls::FLOOR)?;
        Ok(Tile::open(floor, Some(flat(codes::ceiling_colour(map), walls::CEILING)?)))
    }

    pub fn wall(&mut self, atlas: &mut Atlas, code: u16) -> Result<[TextureId; 4], Error> {
        if !self.is_real() || code > 63 {
            let plain = self.picture(atlas, Picture::Numbered(code))?;
            let side = if code == LIFT_WALL { self.stock(atlas, "exit")? } else { plain };
            return Ok([side, side, plain, plain]);
        }
        let chunk = 2 * usize::from(code - 1);
        let light = self.picture(atlas, Picture::Wall(chunk))?;
        let dark = self.picture(atlas, Picture::Wall(chunk + 1))?;
        Ok([dark, dark, light, light])
    }

    pub fn door(
        &mut self,
        atlas: &mut Atlas,
        code: u16,
        axis: Axis,
    ) -> Result<[TextureId; 4], Error> {
        let (kind, stand_in) = match code {
            90 | 91 => (0, "door"),
            92 | 93 => (6, "door-gold"),
            100 | 101 => (4, "door-brass"),
            _ => (6, "door-silver"),
        };
        let Some((vswap, _)) = self.real else {
            let (door, jamb) = (self.stock(atlas, stand_in)?, self.stock(atlas, "jamb")?);
            return Ok(masonry::door_faces(axis, [door; 2], jamb));
        };
        // The handle is at the same end from either side, so one side is a mirror image.
        let chunk = vswap.first_door() + kind + usize::from(axis == Axis::X);
        let front = self.picture(atlas, Picture::Wall(chunk))?;
        let back = self.picture(atlas, Picture::Mirrored(chunk))?;
        let jamb = self.picture(atlas, Picture::Wall(vswap.first_door() + 2 + axis as usize))?;
        Ok(masonry::door_faces(axis, [front, back], jamb))
    }

    pub fn object(&mut self, atlas: &mut Atlas, object: &Object) -> Result<Sprite, Error> {
        if self.is_real() {
            return Ok(Sprite::new(0.0, 0.0, self.picture(atlas, Picture::Sprite(object.sprite))?));
        }
        let name = object.entity.map_or(object.stand_in.to_owned(), look_of);
        let sprite = self.stock.sprite(atlas, &name).map_err(self.refuse())?;
        Ok(Sprite { scale: sprite.scale.min(1.0), ..sprite })
    }

    /// Also hands the level the enemy's other poses.
    pub fn enemy(
        &mut self,
        level: &mut Level,
        enemy: Enemy,
        figure: &Figure,
    ) -> Result<Sprite, Error> {
        if !self.is_real() {
            let name = look_of(EntityKind::Enemy(enemy));
            return self.stock.sprite(&mut level.atlas, &name).map_err(self.refuse());
        }
        let shift = 4 * usize::from(self.is_spear);
        let names = POSES.map(|pose| format!("{}-{pose}", enemy.kind.name));
        for (index, (name, frames)) in names.iter().zip(&figure.poses).enumerate() {
            if !frames.is_empty() && !level.gameplay.art.contains_key(name) {
                let views = if figure.turns && index < 2 { 8 } else { 1 };
                let frames: Vec<usize> = frames.iter().map(|sprite| sprite + shift).collect();
                let sheet = self.sheet(&mut level.atlas, &frames, views)?;
                level.gameplay.art.insert(name.clone(), sheet);
            }
        }
        let at_rest = level.gameplay.art.get(&names[0]).unwrap_or(&level.gameplay.art[&names[1]]);
        Ok(Sprite::new(0.0, 0.0, *at_rest))
    }

    /// Hands the level the weapons in hand, and what enemies drop.
    pub fn equip(&mut self, level: &mut Level) -> Result<(), Error> {
        let Some((vswap, _)) = self.real else { return Ok(()) };
        let first = vswap.sprite_count().saturating_sub(WEAPONS.len() * WEAPON_FRAMES);
        for (weapon, first) in WEAPONS.iter().zip((first..).step_by(WEAPON_FRAMES)) {
            let frames: Vec<usize> = (first..first + WEAPON_FRAMES).collect();
            level
                .gameplay
                .art
                .insert(weapon.name.into(), self.sheet(&mut level.atlas, &frames, 1)?);
        }
        for name in ["spare-charges", "repeater", "gold-key"] {
            for (code, _) in codes::PICKUPS.into_iter().filter(|(_, known)| *known == name) {
                let picture = Picture::Sprite(usize::from(code) - 21);
                level.gameplay.art.insert(name.into(), self.picture(&mut level.atlas, picture)?);
            }
        }
        Ok(())
    }

    fn stock(&mut self, atlas: &mut Atlas, name: &str) -> Result<TextureId, Error> {
        self.stock.get(atlas, name).map_err(self.refuse())
    }

    fn picture(&mut self, atlas: &mut Atlas, picture: Picture) -> Result<TextureId, Error> {
        if let Some(&id) = self.known.get(&picture) {
            return Ok(id);
        }
        let texture = match picture {
            Picture::Numbered(code) => self.walls.texture(code.into()),
            Picture::Wall(chunk) => self.paint(&[self.vswap().wall(chunk)?], 1),
            Picture::Mirrored(chunk) => self.paint(&[self.vswap().wall(chunk)?], 1).mirrored(),
            Picture::Sprite(number) => self.paint(&[self.vswap().sprite(number)?], 1),
        };
        let id = atlas.add(texture).map_err(self.refuse())?;
        Ok(*self.known.entry(picture).or_insert(id))
    }

    /// A frame's views follow its first sprite.
    fn sheet(&self, atlas: &mut Atlas, frames: &[usize], views: usize) -> Result<TextureId, Error> {
        let numbers = (0..views).flat_map(|view| frames.iter().map(move |first| first + view));
        let pictures: Vec<_> =
            numbers.map(|it| self.vswap().sprite(it)).collect::<Result<_, _>>()?;
        atlas.add(self.paint(&pictures, views)).map_err(self.refuse())
    }

    fn vswap(&self) -> &'a Vswap {
        self.real.expect("only the real look has numbered pictures").0
    }

    fn paint(&self, pictures: &[Indexed], views: usize) -> Texture {
        let (palette, frames) = (self.real.expect("there is a VSWAP").1, pictures.len() / views);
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
