//! The player's collisions, by a swept axis-aligned bounding box (AABB).
//!
//! The player is a square, and the obstacles are the same boxes that rays hit. The square is swept
//! along one axis at a time, which makes it slide along walls and keeps it from tunnelling.

use std::collections::HashMap;

use glam::IVec2;

use crate::math::{ONE_Q16, point_to_q16, to_q16};
use crate::world::grid::cells_between;
use crate::world::{Level, Scene, Shape, Sprite, Texture, TextureId, Tile};

/// Half the side of the player's square.
pub const PLAYER_RADIUS_Q16: i32 = ONE_Q16 / 4;

/// A solid sprite blocks this fraction of its width to each side of its centre, because most things
/// are narrower at their foot than their picture is.
const SPRITE_RADIUS_PER_WIDTH: f64 = 0.3;
/// The most that a sprite blocks to each side, in cells, so that it stays within its own cell.
const MAX_SPRITE_RADIUS: f64 = 0.3;

/// An axis-aligned box on the map. That of a door or a pane has no thickness.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min_q16: IVec2,
    pub max_q16: IVec2,
}

impl Bounds {
    pub fn around(centre_q16: IVec2, radius_q16: i32) -> Self {
        Self { min_q16: centre_q16 - radius_q16, max_q16: centre_q16 + radius_q16 }
    }

    /// Returns the box of one cell's size that has this north-west corner.
    pub fn of_cell_at(corner_q16: IVec2) -> Self {
        Self { min_q16: corner_q16, max_q16: corner_q16 + ONE_Q16 }
    }

    /// Whether the boxes overlap. Boxes that only touch do not.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.overlaps_on(other, 0) && self.overlaps_on(other, 1)
    }

    fn overlaps_on(&self, other: &Self, axis: usize) -> bool {
        self.min_q16[axis] < other.max_q16[axis] && other.min_q16[axis] < self.max_q16[axis]
    }
}

/// What collisions need to know beyond the scene: which panes are archways that can be walked
/// through.
#[derive(Debug)]
pub struct Obstacles {
    /// For each texture that shows an archway, the width of each of its solid sides.
    arch_sides_q16: HashMap<TextureId, i32>,
}

impl Obstacles {
    pub fn new(scene: &Scene) -> Self {
        let level = scene.level();
        let archways = level.tiles().iter().filter_map(|tile| {
            let Shape::Pane(axis) = tile.shape else { return None };
            let texture = tile.faces[2 * axis as usize];
            Some((texture, arch_side_width_q16(&level.atlas[texture])?))
        });
        Self { arch_sides_q16: archways.collect() }
    }

    /// Returns the width of each solid side, if the tile is an archway.
    pub fn arch_side_q16(&self, tile: &Tile) -> Option<i32> {
        let Shape::Pane(axis) = tile.shape else { return None };
        self.arch_sides_q16.get(&tile.faces[2 * axis as usize]).copied()
    }

    /// Returns where the player's step ends, among the scene's obstacles and the enemies' `bodies`.
    pub fn slide(
        &self,
        scene: &Scene,
        bodies: impl Iterator<Item = Bounds>,
        mut position_q16: IVec2,
        step_q16: IVec2,
    ) -> IVec2 {
        let area = Bounds::around(position_q16, PLAYER_RADIUS_Q16 + step_q16.abs().max_element());
        let mut obstacles = self.within(scene, area);
        obstacles.extend(bodies.filter(|body| body.overlaps(&area)));
        for axis in 0..2 {
            let body = Bounds::around(position_q16, PLAYER_RADIUS_Q16);
            let sign = step_q16[axis].signum();
            let mut free_q16 = step_q16[axis].abs();
            for obstacle in &obstacles {
                let near_q16 = if sign > 0 { obstacle.min_q16 } else { obstacle.max_q16 };
                let ahead_q16 = (near_q16 - position_q16)[axis] * sign;
                // An obstacle that the player's centre is already in or past does not block, so a
                // player who starts inside a wall can walk out of it.
                if ahead_q16 >= 0 && body.overlaps_on(obstacle, 1 - axis) {
                    free_q16 = free_q16.min((ahead_q16 - PLAYER_RADIUS_Q16).max(0));
                }
            }
            position_q16[axis] += sign * free_q16;
        }
        position_q16
    }

    /// Returns the boxes in and around an area. Every cell outside the map is one.
    fn within(&self, scene: &Scene, area: Bounds) -> Vec<Bounds> {
        let mut found: Vec<Bounds> = solid_sprites(scene, area).collect();
        for cell in cells_between(area.min_q16 >> 16, area.max_q16 >> 16) {
            let corner_q16: IVec2 = cell << 16;
            let Some(tile) = scene.level().tile(cell) else {
                found.push(Bounds::of_cell_at(corner_q16));
                continue;
            };
            let block = scene.grid.block_at(cell);
            let whole =
                Bounds { min_q16: corner_q16 + block.min_q16, max_q16: corner_q16 + block.max_q16 };
            if let Shape::Pane(axis) = tile.shape
                && let Some(side_q16) = self.arch_side_q16(tile)
            {
                let rest_q16 = IVec2::AXES[1 - axis as usize] * (ONE_Q16 - side_q16);
                found.push(Bounds { max_q16: whole.max_q16 - rest_q16, ..whole });
                found.push(Bounds { min_q16: whole.min_q16 + rest_q16, ..whole });
            } else if !block.is_empty() {
                found.push(whole);
            }
        }
        found
    }
}

/// Returns the boxes of the solid sprites that overlap an area. A box may come more than once.
pub fn solid_sprites(scene: &Scene, area: Bounds) -> impl Iterator<Item = Bounds> {
    let near = scene.sprite_index.near(cells_between(area.min_q16 >> 16, area.max_q16 >> 16));
    let solid = near.map(|index| &scene.level().sprites[index]).filter(|sprite| sprite.solid);
    solid
        .map(|sprite| solid_bounds(scene.level(), sprite))
        .filter(move |bounds| bounds.overlaps(&area))
}

pub fn solid_bounds(level: &Level, sprite: &Sprite) -> Bounds {
    let radius = (SPRITE_RADIUS_PER_WIDTH * sprite.width(&level.atlas)).min(MAX_SPRITE_RADIUS);
    Bounds::around(point_to_q16(sprite.position), to_q16(radius))
}

/// Returns the width of each solid side of an archway, or `None` if the texture shows none.
///
/// A pane is an archway if the lower half of its texture has a clear gap in the middle that is
/// wider than the player.
fn arch_side_width_q16(texture: &Texture) -> Option<i32> {
    let width = texture.width() as usize;
    let lower_half = &texture.pictures().next()?[texture.height() as usize / 2 * width..];
    let mut side_texels = 0;
    for (index, texel) in lower_half.iter().enumerate() {
        if texel.opacity() > 0 {
            let x = index % width;
            let from_nearer_edge = (x + 1).min(width - x);
            side_texels = side_texels.max(from_nearer_edge);
        }
    }
    let side_q16 = side_texels as i32 * ONE_Q16 / width as i32;
    let gap_q16 = ONE_Q16 - 2 * side_q16;
    (gap_q16 > 2 * PLAYER_RADIUS_Q16).then_some(side_q16)
}
