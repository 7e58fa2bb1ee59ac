//! From a format's own codes, one for each cell, to a level's tiles.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2};

use crate::world::grid::cells_between;
use crate::world::{Atlas, Axis, Level, LevelError, TextureId, Tile};

/// Builds a map. `tile_of` is asked once for each different code, and adds the textures it needs.
pub(super) fn lay<Code: Copy + Ord, E>(
    size: UVec2,
    mut atlas: Atlas,
    code_at: impl Fn(IVec2) -> Code,
    mut tile_of: impl FnMut(Code, &mut Atlas) -> Result<Tile, E>,
    refuse: impl Fn(LevelError) -> E,
) -> Result<Level, E> {
    let first = code_at(IVec2::ZERO);
    let ground = tile_of(first, &mut atlas)?;
    let mut level = Level::new(size.x, size.y, atlas, ground).map_err(&refuse)?;
    let mut latest = (first, level.add_tile(ground).map_err(&refuse)?);
    let mut ids = BTreeMap::from([latest]);
    for cell in cells_between(IVec2::ZERO, size.as_ivec2() - 1) {
        let code = code_at(cell);
        if code != latest.0 {
            latest = match ids.get(&code) {
                Some(&id) => (code, id),
                None => {
                    let tile = tile_of(code, &mut level.atlas)?;
                    (code, *ids.entry(code).or_insert(level.add_tile(tile).map_err(&refuse)?))
                }
            };
        }
        level.set(cell.x as u32, cell.y as u32, latest.1);
    }
    Ok(level)
}

/// The way through a door whose file does not tell it: between the walls beside it.
pub(super) fn door_axis(cell: IVec2, is_wall: impl Fn(IVec2) -> bool) -> Axis {
    let walls = |step| u8::from(is_wall(cell - step)) + u8::from(is_wall(cell + step));
    if walls(IVec2::X) > walls(IVec2::Y) { Axis::Y } else { Axis::X }
}

/// A door's faces, from its two sides and its jambs.
pub(super) fn door_faces(
    axis: Axis,
    [front, back]: [TextureId; 2],
    jamb: TextureId,
) -> [TextureId; 4] {
    match axis {
        Axis::X => [front, back, jamb, jamb],
        Axis::Y => [jamb, jamb, back, front],
    }
}
