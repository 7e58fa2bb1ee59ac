//! The tick checksum and the level hash of rules 1. Each is the CRC-32 of the `postcard` bytes of
//! frozen types. The types in this file are never stored, but released files hold their hashes,
//! so **they are frozen too**.

use glam::Vec3Swizzles;
use serde::Serialize;

use super::{Actor, Player, SceneState, State};
use crate::game::Game;
use crate::game::collision::solid_bounds;
use crate::game::format::{hash, hash_cells};
use crate::world::{self, Axis, gameplay, rules};

#[derive(Serialize)]
struct TickState {
    state: State,
    scene: SceneState,
}

#[derive(Serialize)]
struct Level<'a> {
    size: [u32; 2],
    /// The CRC-32 of the little-endian hashes of each cell's [`Tile`], row by row.
    cells_hash: u32,
    player: Player,
    actors: Vec<Actor>,
    solid_sprites: Vec<Bounds>,
    enemies: Vec<Enemy<'a>>,
    items: Vec<Item<'a>>,
    specials: Vec<SpecialCell>,
}

#[derive(Serialize)]
struct Tile {
    shape: Shape,
    flags: u32,
    /// The width of each side, if the tile is an archway.
    arch_side_q16: Option<i32>,
}

// The bits of `Tile::flags`.
const WALL: u32 = 1;
const SEE_THROUGH: u32 = 2;
const DOOR_Y: u32 = 4;
const DOOR_X: u32 = 8;

#[derive(Serialize)]
enum Shape {
    Open,
    Wall,
    Pushwall,
    DoorX,
    DoorY,
    PaneX,
    PaneY,
}

#[derive(Serialize)]
struct Bounds {
    min_q16: [i32; 2],
    max_q16: [i32; 2],
}

#[derive(Serialize)]
struct Enemy<'a> {
    kind: &'a str,
    ambush: bool,
}

#[derive(Serialize)]
struct Item<'a> {
    kind: &'a str,
    position: [f64; 2],
}

#[derive(Serialize)]
struct SpecialCell {
    cell: [i32; 2],
    special: Special,
}

#[derive(Serialize)]
enum Special {
    Lock(Key),
    Turn { eighths: u8 },
    Exit(ExitAxis),
    SecretExit(ExitAxis),
}

#[derive(Serialize)]
enum Key {
    Gold,
    Silver,
    Lost,
}

#[derive(Serialize)]
enum ExitAxis {
    X,
    Y,
    Any,
}

/// Returns the low 16 bits of the state's hash. A replay that has gone astray stays so, and is
/// checked at every tick, so 16 bits catch it at once.
pub fn tick_checksum(game: &Game) -> u16 {
    hash(&TickState { state: (&game.state).into(), scene: (&game.scene_state()).into() }) as u16
}

pub fn level_hash(game: &Game) -> u32 {
    let level = game.scene.level();
    let solid_sprites = level.sprites.iter().filter(|sprite| sprite.solid).map(|sprite| {
        let bounds = solid_bounds(&game.scene, sprite);
        Bounds { min_q16: bounds.min_q16.xy().into(), max_q16: bounds.max_q16.xy().into() }
    });
    let enemies = game.spawns.enemies.iter().map(|spawn| Enemy {
        kind: game.tables.enemies.name(spawn.enemy.kind),
        ambush: spawn.enemy.ambush,
    });
    let items = game.spawns.items.iter().map(|item| Item {
        kind: game.tables.pickups.name(item.kind),
        position: level.sprites[item.sprite].position.into(),
    });
    let specials = level
        .gameplay
        .specials
        .iter()
        .map(|(&cell, &special)| SpecialCell { cell, special: special.into() });
    hash(&Level {
        size: level.size().into(),
        cells_hash: cells_hash(game),
        player: game.state.player.into(),
        actors: game.state.actors.iter().copied().map(Into::into).collect(),
        solid_sprites: solid_sprites.collect(),
        enemies: enemies.collect(),
        items: items.collect(),
        specials: specials.collect(),
    })
}

fn cells_hash(game: &Game) -> u32 {
    let level = game.scene.level();
    // The grid's first blocks are those of the level's tiles, in the same order.
    let tiles = level.tiles().iter().zip(game.scene.grid.blocks.iter());
    let tile_hashes: Vec<[u8; 4]> = tiles
        .map(|(tile, block)| {
            let arch_side_q16 = game.obstacles.arch_side_q16(tile);
            hash(&Tile::new(tile.shape, block.is_see_through(), arch_side_q16)).to_le_bytes()
        })
        .collect();
    hash_cells(level, &tile_hashes)
}

impl Tile {
    fn new(shape: world::Shape, is_see_through: bool, arch_side_q16: Option<i32>) -> Self {
        let (shape, mut flags) = match shape {
            world::Shape::Open => (Shape::Open, 0),
            world::Shape::Wall => (Shape::Wall, WALL),
            world::Shape::Pushwall => (Shape::Pushwall, 0),
            world::Shape::Door(Axis::X) => (Shape::DoorX, DOOR_X),
            world::Shape::Door(Axis::Y) => (Shape::DoorY, DOOR_Y),
            world::Shape::Pane(Axis::X) => (Shape::PaneX, 0),
            world::Shape::Pane(Axis::Y) => (Shape::PaneY, 0),
        };
        if is_see_through {
            flags |= SEE_THROUGH;
        }
        Self { shape, flags, arch_side_q16 }
    }
}

impl From<gameplay::Special> for Special {
    fn from(special: gameplay::Special) -> Self {
        match special {
            gameplay::Special::Lock(key) if key == rules::Key::GOLD => Self::Lock(Key::Gold),
            gameplay::Special::Lock(key) if key == rules::Key::SILVER => Self::Lock(Key::Silver),
            // Later versions tell a game's own keys apart.
            gameplay::Special::Lock(_) => Self::Lock(Key::Lost),
            gameplay::Special::Turn(eighths) => Self::Turn { eighths },
            gameplay::Special::Exit { is_secret, axis } => {
                let axis = match axis {
                    Some(Axis::X) => ExitAxis::X,
                    Some(Axis::Y) => ExitAxis::Y,
                    None => ExitAxis::Any,
                };
                if is_secret { Self::SecretExit(axis) } else { Self::Exit(axis) }
            }
        }
    }
}
