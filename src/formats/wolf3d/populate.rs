//! Builds a level from the two planes of a Wolfenstein 3D map. The wall plane gives the tiles, and
//! the object plane populates them with the start, scenery, pickups and enemies.

use std::collections::BTreeSet;

use glam::IVec2;

use super::codes::{self, AMBUSH_FLOOR, LIFT_WALL, PUSHWALL, SECRET_LIFT_FLOOR};
use super::maps::Planes;
use super::textures::MapTextures;
use crate::formats::{Error, tilemap};
use crate::world::gameplay::{Enemy, EntityKind, Special};
use crate::world::grid::cells_between;
use crate::world::rules::Key;
use crate::world::{Atlas, Axis, Camera, Level, Shape, Sprite, Tile};

pub fn level(
    planes: &Planes,
    map: usize,
    textures: &mut MapTextures,
    warnings: &mut Vec<Error>,
) -> Result<Level, Error> {
    let mut level = build(planes, map, textures)?;
    let mut start = None;
    let mut unknown = BTreeSet::new();
    for cell in cells_between(IVec2::ZERO, planes.size.as_ivec2() - 1) {
        if let Some(special) = special(planes, cell) {
            level.gameplay.specials.insert(cell.to_array(), special);
        }
        let position = cell.as_dvec2() + 0.5;
        match planes.object(cell) {
            // 0 is no object. Patrol turns, pushwalls and exits are specials or tiles, and have no
            // sprite.
            0 | 90..=99 => {}
            // The player starts here, facing north, east, south or west.
            code @ 19..=22 => {
                let angle_deg = [270.0, 0.0, 90.0, 180.0][usize::from(code - 19)];
                start = Some(Camera::new(position.x, position.y, angle_deg));
            }
            code => match thing(&mut level, textures, code, planes.wall(cell) == AMBUSH_FLOOR)? {
                Some((sprite, entity)) => {
                    level
                        .add_sprite(Sprite { position, ..sprite }, entity)
                        .map_err(textures.to_error())?;
                }
                None => {
                    unknown.insert(code);
                }
            },
        }
    }
    if !unknown.is_empty() {
        let cause = format!("map {map} has objects that are not known, and left out: {unknown:?}");
        warnings.push(textures.to_error()(cause));
    }
    level.start =
        start.ok_or_else(|| textures.to_error()(format!("map {map} has no player start")))?;
    textures.add_weapons_and_drops(&mut level)?;
    // The game's own walls come with a light and a dark side, and need no more shading.
    if textures.is_original() {
        level.atmosphere.side_shade = 1.0;
    }
    Ok(level)
}

/// Builds the level's tiles from the wall plane.
fn build(planes: &Planes, map: usize, textures: &mut MapTextures) -> Result<Level, Error> {
    let mut atlas = Atlas::default();
    let ground = textures.ground(&mut atlas, map).map_err(textures.to_error())?;
    let code_at = |cell| match planes.wall(cell) {
        0 | AMBUSH_FLOOR.. => (Shape::Open, 0),
        // Doors come in pairs of codes. The even one is passed east and west.
        code @ 90..=101 => (Shape::Door([Axis::X, Axis::Y][usize::from(code % 2)]), code),
        code if planes.object(cell) == PUSHWALL => (Shape::Pushwall, code),
        code => (Shape::Wall, code),
    };
    let to_error = textures.to_error();
    let tile_of = |(shape, code): (Shape, u16), atlas: &mut Atlas| {
        let faces = match shape {
            Shape::Open => ground.faces,
            Shape::Door(axis) => textures.door(atlas, code, axis)?,
            _ => textures.wall(atlas, code)?,
        };
        Ok(Tile { shape, number: code.into(), faces, ..ground })
    };
    tilemap::build_level(planes.size, atlas, code_at, tile_of, to_error)
}

/// The lock, exit or patrol turn in a cell. Door codes 96 to 99 need keys that the game never
/// gives.
fn special(planes: &Planes, cell: IVec2) -> Option<Special> {
    match (planes.wall(cell), planes.object(cell)) {
        (92 | 93, _) => Some(Special::Lock(Key::GOLD)),
        (94 | 95, _) => Some(Special::Lock(Key::SILVER)),
        (96..=99, _) => Some(Special::Lock(Key::LOST)),
        (LIFT_WALL, _) => {
            let beside = [cell - IVec2::X, cell + IVec2::X].map(|cell| planes.wall(cell));
            Some(Special::Exit {
                is_secret: beside.contains(&SECRET_LIFT_FLOOR),
                axis: Some(Axis::X),
            })
        }
        // These are the eight arrows that turn patrols, anticlockwise from east. Ours run
        // clockwise.
        (_, code @ 90..=97) => Some(Special::Turn((98 - code) as u8 % 8)),
        (_, 99) => Some(Special::Exit { is_secret: false, axis: None }),
        _ => None,
    }
}

/// The sprite and the entity for an object code, or `None` if the code is unknown.
fn thing(
    level: &mut Level,
    textures: &mut MapTextures,
    code: u16,
    is_ambush: bool,
) -> Result<Option<(Sprite, Option<EntityKind>)>, Error> {
    if let Some(object) = codes::object(code, textures.is_spear) {
        let sprite = textures.object(&mut level.atlas, &object)?;
        return Ok(Some((Sprite { solid: object.is_solid, ..sprite }, object.entity)));
    }
    let Some((enemy, angle_deg, sprites)) = codes::enemy(code) else { return Ok(None) };
    let enemy = Enemy { ambush: enemy.ambush || (is_ambush && !enemy.patrols), ..enemy };
    let sprite = textures.enemy(level, enemy, &sprites)?;
    Ok(Some((Sprite { angle_deg, ..sprite }, Some(EntityKind::Enemy(enemy)))))
}
