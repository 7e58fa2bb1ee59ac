//! Builds a level from the two planes of a Wolfenstein 3D map. The wall plane gives the tiles, and
//! the object plane populates them with the start, scenery, pickups and enemies.

use std::collections::BTreeSet;

use glam::{DVec2, IVec2};

use super::codes::{self, AMBUSH_FLOOR, GOLD_KEY, LIFT_WALL, PUSHWALL, SECRET_LIFT_FLOOR, SPEAR};
use super::enemies::{self, Placed};
use super::floors::SPEAR_FINALE;
use super::maps::Planes;
use super::textures::MapTextures;
use crate::formats::{Edition, Error, tilemap};
use crate::world::gameplay::{Enemy, EntityKind, Special};
use crate::world::grid::cells_between;
use crate::world::rules::Key;
use crate::world::{Atlas, Axis, Camera, Level, Shape, Sprite, Tile};

const FLOOR_EXIT: Special = Special::Exit { is_secret: false, axis: None };

pub fn level(
    planes: &Planes,
    map: usize,
    edition: Edition,
    textures: &mut MapTextures,
    warnings: &mut Vec<Error>,
) -> Result<Level, Error> {
    let mut level = build(planes, map, textures)?;
    let cells = || cells_between(IVec2::ZERO, planes.size.as_ivec2() - 1);
    let no_start = || textures.to_error()(format!("map {map} has no player start"));
    level.start = cells().filter_map(|cell| start(planes, cell)).last().ok_or_else(no_start)?;
    let has_spear_rules = textures.is_spear && edition != Edition::First;
    let mut unknown = BTreeSet::new();
    for cell in cells() {
        let code = match planes.object(cell) {
            // The last floor has no gold key of its own, since the game hands the player one.
            19..=22 if has_spear_rules && map == SPEAR_FINALE => GOLD_KEY,
            code => code,
        };
        let spear = (has_spear_rules && code == SPEAR).then_some(FLOOR_EXIT);
        if let Some(special) = special(planes, cell).or(spear) {
            level.gameplay.specials.insert(cell.to_array(), special);
        }
        // 0 is no object. The start, patrol turns, pushwalls and exits have no sprite.
        if matches!(code, 0 | 19..=22 | 90..=99) {
            continue;
        }
        let position = cell.as_dvec2() + 0.5;
        let (sprite, entity) = if let Some(object) = codes::object(code, textures.is_spear) {
            let sprite = textures.object(&mut level.atlas, &object)?;
            (Sprite { solid: object.is_solid, ..sprite }, object.entity)
        } else if let Some(placed) = enemies::enemy(code, textures.is_spear, edition) {
            enemy(&mut level, textures, placed, position, planes.wall(cell) == AMBUSH_FLOOR)?
        } else {
            unknown.insert(code);
            continue;
        };
        level.add_sprite(Sprite { position, ..sprite }, entity).map_err(textures.to_error())?;
    }
    if !unknown.is_empty() {
        let cause = format!("map {map} has objects that are not known, and left out: {unknown:?}");
        warnings.push(textures.to_error()(cause));
    }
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
        (_, 99) => Some(FLOOR_EXIT),
        _ => None,
    }
}

/// The start, if it is in this cell. Its four codes face north, east, south and west.
fn start(planes: &Planes, cell: IVec2) -> Option<Camera> {
    let turns = planes.object(cell).checked_sub(19)?;
    let (position, angle_deg) = (cell.as_dvec2() + 0.5, [270.0, 0.0, 90.0, 180.0]);
    Some(Camera::new(position.x, position.y, *angle_deg.get(usize::from(turns))?))
}

/// The sprite and the entity of an enemy. Ours cannot look all around, so one that should is turned
/// towards the start, which is the likeliest way for the player to come.
fn enemy(
    level: &mut Level,
    textures: &mut MapTextures,
    Placed { enemy, angle_deg, sprites }: Placed,
    position: DVec2,
    is_ambush: bool,
) -> Result<(Sprite, Option<EntityKind>), Error> {
    let enemy = Enemy { ambush: enemy.ambush || (is_ambush && !enemy.patrols), ..enemy };
    let to_start = level.start.position - position;
    let angle_deg = angle_deg.unwrap_or(libm::atan2(to_start.y, to_start.x).to_degrees().round());
    let sprite = textures.enemy(level, enemy, &sprites)?;
    Ok((Sprite { angle_deg, ..sprite }, Some(EntityKind::Enemy(enemy))))
}
