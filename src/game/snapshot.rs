//! A game in mid-play as data, and the checksums that tell states and levels apart.

use serde::{Deserialize, Serialize};

use super::actor::Mode;
use super::collision::solid_bounds;
use super::navigation::NavGrid;
use super::seen::Seen;
use super::{Game, State};
use crate::world::gameplay::Special;
use crate::world::{Face, Shape};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    state: State,
    scene: Motion,
    seen: Seen,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Motion {
    tick: u32,
    doors_q16: Vec<i32>,
    /// The face that was pushed, and the travel.
    pushwalls_q16: Vec<(Face, i32)>,
}

impl Game {
    pub(crate) fn snapshot(&self) -> Snapshot {
        Snapshot { state: self.state.clone(), scene: self.motion(), seen: self.seen.clone() }
    }

    /// Takes a game from its start to a snapshot. `None` if that cannot be one of this game.
    pub(super) fn restore(mut self, snapshot: &Snapshot) -> Option<Self> {
        let Snapshot { state, scene: motion, seen } = snapshot;
        let scene = &mut self.scene;
        let fits = state.actors.len() == self.state.actors.len()
            && state.item_present.len() == self.state.item_present.len()
            && motion.doors_q16.len() == scene.doors().len()
            && motion.pushwalls_q16.len() == scene.pushwalls().len()
            && state.player.is_valid(scene)
            && state.movers.is_valid(scene)
            && state.inventory.is_valid()
            && state.weapon.is_valid()
            && state.actors.iter().zip(&self.spawns.enemies).all(|(actor, spawn)| {
                let beats = spawn.enemy.kind.attack.len();
                [actor.position_q16 >> 16, actor.goal].iter().all(|&it| scene.grid.contains(it))
                    && actor.facing < 8
                    && !matches!(actor.mode, Mode::Attack { step, .. } if step >= beats)
            });
        fits.then_some(())?;

        scene.tick = motion.tick;
        (0..)
            .zip(&motion.doors_q16)
            .for_each(|(door, &open_q16)| scene.set_door_q16(door, open_q16));
        // One wall may have gone to where another has left.
        let mut waiting: Vec<_> = motion.pushwalls_q16.iter().enumerate().collect();
        while !waiting.is_empty() {
            let before = waiting.len();
            waiting.retain(|&(wall, &(face, travel))| !scene.set_pushwall_q16(wall, face, travel));
            (waiting.len() < before).then_some(())?;
        }
        self.nav = NavGrid::new(scene, &self.obstacles, &state.actors);
        (self.state, self.previous, self.seen) = (state.clone(), state.player, seen.clone());
        self.update_all_sprites();
        Some(self)
    }

    /// Of all that later ticks depend on.
    pub(crate) fn checksum(&self) -> u16 {
        hash(&(&self.state, self.motion())) as u16
    }

    /// Of all in a level that the rules depend on, taken at its start. Its looks may change.
    pub(super) fn level_hash(&self) -> u32 {
        let level = self.scene.level();
        let tiles = level.tiles().iter().zip(self.scene.grid.blocks.iter()).map(|(tile, block)| {
            let shape = match tile.shape {
                Shape::Open => 0,
                Shape::Wall => 1,
                Shape::Pushwall => 2,
                Shape::Door(axis) => 3 + axis as u8,
                Shape::Pane(axis) => 5 + axis as u8,
            };
            hash(&(shape, block.flags, self.obstacles.side_width_q16(tile))).to_le_bytes()
        });
        let tiles: Vec<[u8; 4]> = tiles.collect();
        let mut cells = crc32fast::Hasher::new();
        for ids in level.tile_ids().chunks(level.size().x as usize) {
            let row: Vec<[u8; 4]> = ids.iter().map(|id| tiles[usize::from(id.0)]).collect();
            cells.update(row.as_flattened());
        }
        let solid = level.sprites.iter().filter(|it| it.solid).map(|it| solid_bounds(level, it));
        let enemies = self.spawns.enemies.iter().map(|it| (it.enemy.kind.name, it.enemy.ambush));
        let items = self.spawns.items.iter();
        let specials = level.gameplay.specials.iter().map(|(cell, special)| match *special {
            Special::Lock(key) => (cell, 0, key as u8),
            Special::Turn(eighths) => (cell, 1, eighths),
            Special::Exit { is_secret, axis } => {
                (cell, 2 + u8::from(is_secret), axis.map_or(2, |axis| axis as u8))
            }
        });
        hash(&(
            (level.size(), cells.finalize(), self.state.player, &self.state.actors),
            Vec::from_iter(solid.map(|bounds| (bounds.min_q16, bounds.max_q16))),
            Vec::from_iter(enemies),
            Vec::from_iter(items.map(|it| (it.kind.name, level.sprites[it.sprite].position))),
            Vec::from_iter(specials),
        ))
    }

    fn motion(&self) -> Motion {
        let (doors, walls) = (self.scene.doors().iter(), self.scene.pushwalls().iter());
        Motion {
            tick: self.scene.tick,
            doors_q16: doors.map(|door| door.open_q16).collect(),
            pushwalls_q16: walls.map(|wall| (wall.pushed, wall.travel_q16)).collect(),
        }
    }
}

fn hash(value: &impl Serialize) -> u32 {
    crc32fast::hash(&postcard::to_allocvec(value).expect("plain data can be written"))
}
