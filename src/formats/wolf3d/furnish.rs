//! From a map's two planes to a level.

use std::collections::BTreeSet;

use glam::IVec2;

use super::codes::{self, AMBUSH_FLOOR, LIFT_WALL, PUSHWALL, SECRET_LIFT_FLOOR};
use super::look::Look;
use super::maps::Planes;
use crate::formats::{Error, masonry};
use crate::world::gameplay::{Enemy, EntityKind, Special};
use crate::world::grid::cells_between;
use crate::world::rules::Key;
use crate::world::{Atlas, Axis, Camera, Level, Shape, Sprite, Tile};

pub fn level(
    planes: &Planes,
    map: usize,
    look: &mut Look,
    warnings: &mut Vec<Error>,
) -> Result<Level, Error> {
    let mut level = build(planes, map, look)?;
    let (mut start, mut unknown) = (None, BTreeSet::new());
    for cell in cells_between(IVec2::ZERO, planes.size.as_ivec2() - 1) {
        level
            .gameplay
            .specials
            .extend(special(planes, cell).map(|special| (cell.to_array(), special)));
        let position = cell.as_dvec2() + 0.5;
        match planes.object(cell) {
            0 | 90..=99 => {}
            code @ 19..=22 => {
                let angle_deg = [270.0, 0.0, 90.0, 180.0][usize::from(code - 19)];
                start = Some(Camera::new(position.x, position.y, angle_deg));
            }
            code => match thing(&mut level, look, code, planes.wall(cell) == AMBUSH_FLOOR)? {
                Some((sprite, entity)) => {
                    level
                        .add_sprite(Sprite { position, ..sprite }, entity)
                        .map_err(look.refuse())?;
                }
                None => _ = unknown.insert(code),
            },
        }
    }
    if !unknown.is_empty() {
        let cause = format!("map {map} has objects that are not known, and left out: {unknown:?}");
        warnings.push(look.refuse()(cause));
    }
    level.start = start.ok_or_else(|| look.refuse()(format!("map {map} has no player start")))?;
    look.equip(&mut level)?;
    if look.is_real() {
        level.atmosphere.side_shade = 1.0;
    }
    Ok(level)
}

fn build(planes: &Planes, map: usize, look: &mut Look) -> Result<Level, Error> {
    let mut atlas = Atlas::default();
    let ground = look.ground(&mut atlas, map).map_err(look.refuse())?;
    let code_at = |cell| match planes.wall(cell) {
        0 | AMBUSH_FLOOR.. => (Shape::Open, 0),
        code @ 90..=101 => (Shape::Door([Axis::X, Axis::Y][usize::from(code % 2)]), code),
        code if planes.object(cell) == PUSHWALL => (Shape::Pushwall, code),
        code => (Shape::Wall, code),
    };
    let refuse = look.refuse();
    let tile_of = |(shape, code): (Shape, u16), atlas: &mut Atlas| {
        let faces = match shape {
            Shape::Open => ground.faces,
            Shape::Door(axis) => look.door(atlas, code, axis)?,
            _ => look.wall(atlas, code)?,
        };
        Ok(Tile { shape, number: code.into(), faces, ..ground })
    };
    masonry::lay(planes.size, atlas, code_at, tile_of, refuse)
}

fn special(planes: &Planes, cell: IVec2) -> Option<Special> {
    match (planes.wall(cell), planes.object(cell)) {
        (92 | 93, _) => Some(Special::Lock(Key::Gold)),
        (94 | 95, _) => Some(Special::Lock(Key::Silver)),
        (96..=99, _) => Some(Special::Lock(Key::Lost)),
        (LIFT_WALL, _) => {
            let beside = [cell - IVec2::X, cell + IVec2::X].map(|cell| planes.wall(cell));
            Some(Special::Exit {
                is_secret: beside.contains(&SECRET_LIFT_FLOOR),
                axis: Some(Axis::X),
            })
        }
        // The game's angles run the other way round.
        (_, code @ 90..=97) => Some(Special::Turn((98 - code) as u8 % 8)),
        (_, 99) => Some(Special::Exit { is_secret: false, axis: None }),
        _ => None,
    }
}

fn thing(
    level: &mut Level,
    look: &mut Look,
    code: u16,
    is_ambush: bool,
) -> Result<Option<(Sprite, Option<EntityKind>)>, Error> {
    if let Some(object) = codes::object(code, look.is_spear) {
        let sprite = look.object(&mut level.atlas, &object)?;
        return Ok(Some((Sprite { solid: object.is_solid, ..sprite }, object.entity)));
    }
    let Some((enemy, angle_deg, figure)) = codes::enemy(code) else { return Ok(None) };
    let enemy = Enemy { ambush: enemy.ambush || (is_ambush && !enemy.patrols), ..enemy };
    let sprite = look.enemy(level, enemy, &figure)?;
    Ok(Some((Sprite { angle_deg, ..sprite }, Some(EntityKind::Enemy(enemy)))))
}
