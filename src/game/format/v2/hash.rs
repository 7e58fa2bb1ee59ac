//! The tick checksum and the level hash of rules 2. Each hashes that of rules 1 together with the
//! heights. Files hold these hashes, so **the types in this file are frozen too**.

use serde::Serialize;

use super::Heights;
use crate::game::Game;
use crate::game::collision::solid_bounds;
use crate::game::format::{hash, hash_cells, v1};
use crate::game::place::base_q16;
use crate::world::boundaries::list_of;
use crate::world::{Height, Shape};

#[derive(Serialize)]
struct TickState {
    flat_checksum: u16,
    heights: Heights,
}

#[derive(Serialize)]
struct Level {
    flat_hash: u32,
    /// The CRC-32 of the little-endian hashes of each cell's [`Tile`], row by row.
    cells_hash: u32,
    start: Heights,
    /// The bottom and the top of each solid sprite's box.
    solid_sprites_q16: Vec<[i32; 2]>,
    /// The height of what each item lies on.
    items_q16: Vec<i32>,
}

#[derive(Serialize)]
struct Tile {
    /// The bottom and the top of each solid, from the ground up.
    solids_q16: Vec<[i32; 2]>,
    box_q16: Option<[i32; 2]>,
    base_q16: Option<i32>,
    lift_q16: Option<i32>,
}

pub fn tick_checksum(game: &Game) -> u16 {
    let heights = Heights::of(&game.state, &game.scene_state());
    hash(&TickState { flat_checksum: v1::tick_checksum(game), heights }) as u16
}

/// A level in which everything stands on one flat floor has the hash of rules 1.
pub fn level_hash(game: &Game) -> u32 {
    let scene = &game.scene;
    let sprites = &scene.level().sprites;
    let flat_hash = v1::level_hash(game);
    let solid_sprites = sprites.iter().filter(|sprite| sprite.solid).map(|sprite| {
        let bounds = solid_bounds(scene, sprite);
        [bounds.min_q16.z, bounds.max_q16.z]
    });
    let solid_sprites_q16: Vec<[i32; 2]> = solid_sprites.collect();
    let items = game.spawns.items.iter().map(|item| base_q16(scene, &sprites[item.sprite]));
    let items_q16: Vec<i32> = items.collect();
    let is_flat = scene.has_flat_map
        && game.state.player.z_q16 == 0
        && game.state.actors.iter().all(|actor| actor.z_q16 == 0)
        && solid_sprites_q16.iter().all(|&[bottom_q16, _]| bottom_q16 == 0)
        && items_q16.iter().all(|&z_q16| z_q16 == 0);
    if is_flat {
        return flat_hash;
    }
    let start = Heights::of(&game.state, &game.scene_state());
    hash(&Level { flat_hash, cells_hash: cells_hash(game), start, solid_sprites_q16, items_q16 })
}

fn cells_hash(game: &Game) -> u32 {
    let (level, grid) = (game.scene.level(), &game.scene.grid);
    // The grid's first blocks are those of the level's tiles, in the same order.
    let tile_hashes = level.tiles().iter().enumerate().map(|(index, tile)| {
        let solids = grid.list(list_of(index, false)).iter().take_while(|solid| !solid.is_end());
        let frozen = Tile {
            solids_q16: solids.map(|solid| [solid.bottom_q16, solid.top_q16]).collect(),
            box_q16: (tile.shape != Shape::Open).then(|| grid.blocks[index].heights_q16.into()),
            base_q16: tile.base_height.map(Height::q16),
            lift_q16: tile.lift_height.map(Height::q16),
        };
        hash(&frozen).to_le_bytes()
    });
    hash_cells(level, &Vec::from_iter(tile_hashes))
}
