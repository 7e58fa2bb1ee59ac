//! Builds a level's tile map from a format's own cell codes, and orients doors. The readers of
//! cub3D, Tiled, Wolfenstein 3D and images share it.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::{IVec2, UVec2};

use crate::world::grid::cells_between;
use crate::world::{Atlas, Axis, Level, LevelError, TextureId, Tile};

/// Builds a level in which each cell has the tile for its code.
///
/// `tile_of` is called once for each different code, and adds the textures that it needs to the
/// atlas. `to_error` turns an error of the level, such as a passed limit, into the caller's type.
pub(super) fn build_level<Code: Copy + Ord, E>(
    size: UVec2,
    mut atlas: Atlas,
    code_at: impl Fn(IVec2) -> Code,
    mut tile_of: impl FnMut(Code, &mut Atlas) -> Result<Tile, E>,
    to_error: impl Fn(LevelError) -> E,
) -> Result<Level, E> {
    let first = code_at(IVec2::ZERO);
    let ground = tile_of(first, &mut atlas)?;
    let mut level = Level::new(size.x, size.y, atlas, ground).map_err(&to_error)?;
    let mut previous_code = first;
    let mut id = level.add_tile(ground).map_err(&to_error)?;
    let mut ids = BTreeMap::from([(first, id)]);
    for cell in cells_between(IVec2::ZERO, size.as_ivec2() - 1) {
        let code = code_at(cell);
        // Most cells have the code of the cell before them, and need no look-up.
        if code != previous_code {
            previous_code = code;
            id = match ids.entry(code) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let tile = tile_of(code, &mut level.atlas)?;
                    *new.insert(level.add_tile(tile).map_err(&to_error)?)
                }
            };
        }
        level.set(cell.x as u32, cell.y as u32, id);
    }
    Ok(level)
}

/// Guesses the axis along which a door is passed, for a format that does not store it: the door
/// spans the gap between the walls beside it.
pub(super) fn door_axis(cell: IVec2, is_wall: impl Fn(IVec2) -> bool) -> Axis {
    let walls = |step| u8::from(is_wall(cell - step)) + u8::from(is_wall(cell + step));
    if walls(IVec2::X) > walls(IVec2::Y) { Axis::Y } else { Axis::X }
}

/// Arranges the textures of a door's two sides and its jambs as a tile's faces: west, east, north
/// and south.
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
