//! Moving the player's square among the same boxes that rays hit.

use std::collections::HashMap;

use glam::IVec2;

use crate::math::{ONE_Q16, point_to_q16, to_q16};
use crate::world::grid::cells_between;
use crate::world::{Level, Scene, Shape, Sprite, Texture, TextureId, Tile};

/// Half the side of the player's square.
pub const RADIUS_Q16: i32 = ONE_Q16 / 4;

/// A box on the map, which may be flat.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min_q16: IVec2,
    pub max_q16: IVec2,
}

impl Bounds {
    pub fn around(centre_q16: IVec2, radius_q16: i32) -> Self {
        Self { min_q16: centre_q16 - radius_q16, max_q16: centre_q16 + radius_q16 }
    }

    pub fn of_cell_at(corner_q16: IVec2) -> Self {
        Self { min_q16: corner_q16, max_q16: corner_q16 + ONE_Q16 }
    }

    /// Touching is not overlapping.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.overlaps_on(other, 0) && self.overlaps_on(other, 1)
    }

    fn overlaps_on(&self, other: &Self, axis: usize) -> bool {
        self.min_q16[axis] < other.max_q16[axis] && other.min_q16[axis] < self.max_q16[axis]
    }
}

#[derive(Debug)]
pub struct Obstacles {
    /// The width of each pier, for those panes that are archways.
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

    /// The width of each pier, if the tile is an archway.
    pub fn side_width_q16(&self, tile: &Tile) -> Option<i32> {
        let Shape::Pane(axis) = tile.shape else { return None };
        self.arch_sides_q16.get(&tile.faces[2 * axis as usize]).copied()
    }

    /// Where a step ends. Each axis is swept by itself, so the player slides along walls, stops
    /// dead in corners, and passes through nothing however long the step.
    pub fn slide(
        &self,
        scene: &Scene,
        bodies: impl Iterator<Item = Bounds>,
        mut position_q16: IVec2,
        step_q16: IVec2,
    ) -> IVec2 {
        let area = Bounds::around(position_q16, RADIUS_Q16 + step_q16.abs().max_element());
        let mut obstacles = self.within(scene, area);
        obstacles.extend(bodies.filter(|body| body.overlaps(&area)));
        for axis in 0..2 {
            let body = Bounds::around(position_q16, RADIUS_Q16);
            let sign = step_q16[axis].signum();
            let mut free_q16 = step_q16[axis].abs();
            for obstacle in &obstacles {
                let near_q16 = if sign > 0 { obstacle.min_q16 } else { obstacle.max_q16 };
                let ahead_q16 = (near_q16 - position_q16)[axis] * sign;
                // What the player's centre is already in or past is not in the way.
                if ahead_q16 >= 0 && body.overlaps_on(obstacle, 1 - axis) {
                    free_q16 = free_q16.min((ahead_q16 - RADIUS_Q16).max(0));
                }
            }
            position_q16[axis] += sign * free_q16;
        }
        position_q16
    }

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
                && let Some(side_width_q16) = self.side_width_q16(tile)
            {
                let rest_q16 = IVec2::AXES[1 - axis as usize] * (ONE_Q16 - side_width_q16);
                found.push(Bounds { max_q16: whole.max_q16 - rest_q16, ..whole });
                found.push(Bounds { min_q16: whole.min_q16 + rest_q16, ..whole });
            } else if !block.is_empty() {
                found.push(whole);
            }
        }
        found
    }
}

/// The boxes of the solid sprites that overlap an area, some of them more than once.
pub fn solid_sprites(scene: &Scene, area: Bounds) -> impl Iterator<Item = Bounds> {
    let near = scene.sprite_index.near(cells_between(area.min_q16 >> 16, area.max_q16 >> 16));
    let solid = near.map(|index| &scene.level().sprites[index]).filter(|sprite| sprite.solid);
    solid.map(|it| solid_bounds(scene.level(), it)).filter(move |bounds| bounds.overlaps(&area))
}

pub fn solid_bounds(level: &Level, sprite: &Sprite) -> Bounds {
    // Most things are narrower at their foot than their picture is.
    let radius = (0.3 * sprite.width(&level.atlas)).min(0.3);
    Bounds::around(point_to_q16(sprite.position), to_q16(radius))
}

/// A pane is an archway if it is clear in the middle, up to the eye, for more than the player's
/// width. Returns how much of it stands at each side.
fn arch_side_width_q16(texture: &Texture) -> Option<i32> {
    let width = texture.width() as usize;
    let lower_half = &texture.pictures().next()?[texture.height() as usize / 2 * width..];
    let drawn = lower_half.iter().enumerate().filter(|(_, texel)| texel.opacity() > 0);
    let pier = drawn.map(|(index, _)| (index % width + 1).min(width - index % width)).max();
    let side_width_q16 = pier.unwrap_or(0) as i32 * ONE_Q16 / width as i32;
    (ONE_Q16 - 2 * side_width_q16 > 2 * RADIUS_Q16).then_some(side_width_q16)
}
