//! The player's collisions, by a swept axis-aligned bounding box (AABB).
//!
//! The player is a box, and the obstacles are the same solids and boxes that rays hit. The box is
//! swept along one axis at a time, which makes it slide along walls and keeps it from tunnelling.

use std::collections::HashMap;

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::place::{Place, STEP_HEIGHT_Q16, base_q16, cell_at};
use crate::math::{ONE_Q16, point_to_q16, to_q16};
use crate::world::grid::cells_between;
use crate::world::solids::ENDLESS_Q16;
use crate::world::{Scene, Shape, Sprite, Texture, TextureId, Tile};

/// Half the side of the player's square.
pub const PLAYER_RADIUS_Q16: i32 = ONE_Q16 / 4;

/// A player who overlaps a corner by no more than this slides round it.
pub const CORNER_Q16: i32 = 3 * ONE_Q16 / 8;

/// A solid sprite blocks this fraction of its width to each side of its centre, because most things
/// are narrower at their foot than their picture is.
const SPRITE_RADIUS_PER_WIDTH: f64 = 0.3;
/// The most that a sprite blocks to each side, in cells, so that it stays within its own cell.
const MAX_SPRITE_RADIUS: f64 = 0.3;

/// The bottom and the top of a box that reaches through every storey.
const ALL_HEIGHTS_Q16: IVec2 = IVec2::new(-ENDLESS_Q16, ENDLESS_Q16);

/// An axis-aligned box. That of a door, a pane or a plain ceiling has no thickness.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min_q16: IVec3,
    pub max_q16: IVec3,
}

impl Bounds {
    /// Returns the box between two corners on the map, with a bottom and a top.
    fn new(min_q16: IVec2, max_q16: IVec2, heights_q16: IVec2) -> Self {
        Self { min_q16: min_q16.extend(heights_q16.x), max_q16: max_q16.extend(heights_q16.y) }
    }

    /// Returns the box of a body, which stands on the point between its feet.
    pub fn of_body(feet_q16: IVec3, radius_q16: i32, height_q16: i32) -> Self {
        let heights_q16 = IVec2::new(feet_q16.z, feet_q16.z + height_q16);
        Self::new(feet_q16.xy() - radius_q16, feet_q16.xy() + radius_q16, heights_q16)
    }

    /// Returns the box of one cell's size that has this north-west corner, bottom and top.
    pub fn of_cell_at(corner_q16: IVec2, heights_q16: IVec2) -> Self {
        Self::new(corner_q16, corner_q16 + ONE_Q16, heights_q16)
    }

    /// Whether the boxes overlap. Boxes that only touch do not.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.overlaps_from_above(other) && self.overlaps_on(other, 2)
    }

    /// Returns the cells that it overlaps, which may be outside the map.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        cells_between(self.min_q16.xy() >> 16, (self.max_q16.xy() - 1) >> 16)
    }

    fn overlaps_from_above(&self, other: &Self) -> bool {
        self.overlaps_on(other, 0) && self.overlaps_on(other, 1)
    }

    fn overlaps_on(&self, other: &Self, axis: usize) -> bool {
        self.min_q16[axis] < other.max_q16[axis] && other.min_q16[axis] < self.max_q16[axis]
    }

    /// Whether the line between two points touches it, by the slab method.
    fn is_crossed(&self, from_q16: IVec3, to_q16: IVec3) -> bool {
        let (mut enter_q16, mut leave_q16) = (0, i64::from(ONE_Q16));
        for axis in 0..3 {
            let run_q16 = i64::from(to_q16[axis] - from_q16[axis]);
            let [near_q16, far_q16] = [self.min_q16[axis], self.max_q16[axis]]
                .map(|side_q16| i64::from(side_q16) - i64::from(from_q16[axis]));
            if run_q16 != 0 {
                let [one_q16, other_q16] = [near_q16, far_q16].map(|it| (it << 16) / run_q16);
                enter_q16 = enter_q16.max(one_q16.min(other_q16));
                leave_q16 = leave_q16.min(one_q16.max(other_q16));
            } else if near_q16 > 0 || far_q16 < 0 {
                return false;
            }
        }
        enter_q16 <= leave_q16
    }

    fn moved(&self, offset_q16: IVec3) -> Self {
        Self { min_q16: self.min_q16 + offset_q16, max_q16: self.max_q16 + offset_q16 }
    }

    fn union(&self, other: &Self) -> Self {
        Self { min_q16: self.min_q16.min(other.min_q16), max_q16: self.max_q16.max(other.max_q16) }
    }
}

/// The nearest surfaces below and above a body.
#[derive(Clone, Copy, Debug)]
pub struct Clearance {
    pub floor_q16: i32,
    pub ceiling_q16: i32,
}

/// The obstacles that a body can meet in one move.
#[derive(Debug)]
pub struct Surroundings {
    /// The map's solids and boxes, which can be stood on.
    solids: Vec<Bounds>,
    /// Enemies and solid sprites. They block from the side but carry nobody, so that a barrel is no
    /// way onto a wall.
    things: Vec<Bounds>,
}

impl Surroundings {
    /// Returns how far a body gets with a step on the map, and how far up it climbs on the way.
    pub fn slide(&self, start: &Bounds, step_q16: IVec2) -> IVec3 {
        let mut body = *start;
        for axis in 0..2 {
            let climbed = self.sweep(&body, axis, step_q16[axis], STEP_HEIGHT_Q16);
            let way = self.clearance_at(&body.union(&climbed), body.min_q16.z + STEP_HEIGHT_Q16);
            let rise_q16 = (way.floor_q16 - body.min_q16.z).max(0);
            body = if body.max_q16.z + rise_q16 <= way.ceiling_q16 {
                climbed.moved(IVec3::Z * rise_q16)
            } else {
                // A step with no headroom over it is a wall.
                self.sweep(&body, axis, step_q16[axis], 0)
            };
        }
        body.min_q16 - start.min_q16
    }

    /// Returns a step that also goes round the corner ahead, if a body that walks almost along an axis
    /// has caught that with only its shoulder. Platform games call this corner correction.
    pub fn round_corner(&self, body: &Bounds, step_q16: IVec2) -> IVec2 {
        let along = usize::from(step_q16.y.abs() > step_q16.x.abs());
        let (across, speed_q16) = (1 - along, step_q16[along].abs());
        let gets_on = |body: &Bounds| {
            self.sweep(body, along, step_q16[along], STEP_HEIGHT_Q16).min_q16 != body.min_q16
        };
        if 2 * step_q16[across].abs() >= speed_q16 || gets_on(body) {
            return step_q16;
        }
        let edges_q16 = self.solids.iter().chain(&self.things).flat_map(|obstacle| {
            [
                obstacle.max_q16[across] - body.min_q16[across],
                obstacle.min_q16[across] - body.max_q16[across],
            ]
        });
        let leads_on = |&shift_q16: &i32| {
            shift_q16.abs() <= CORNER_Q16 && gets_on(&self.sweep(body, across, shift_q16, 0))
        };
        let mut step_q16 = step_q16;
        if let Some(shift_q16) = edges_q16.filter(leads_on).min_by_key(|shift_q16| shift_q16.abs())
        {
            step_q16[across] = shift_q16.clamp(-speed_q16, speed_q16);
        }
        step_q16
    }

    /// Returns the highest floor under any part of a body, and the lowest ceiling over it.
    pub fn clearance(&self, body: &Bounds) -> Clearance {
        self.clearance_at(body, body.min_q16.z)
    }

    fn clearance_at(&self, area: &Bounds, z_q16: i32) -> Clearance {
        let mut found = Clearance { floor_q16: -ENDLESS_Q16, ceiling_q16: ENDLESS_Q16 };
        for solid in self.solids.iter().filter(|solid| solid.overlaps_from_above(area)) {
            if solid.max_q16.z <= z_q16 {
                found.floor_q16 = found.floor_q16.max(solid.max_q16.z);
            } else if solid.min_q16.z > z_q16 {
                found.ceiling_q16 = found.ceiling_q16.min(solid.min_q16.z);
            }
        }
        found
    }

    /// Moves a body along an axis until it meets a thing, or a solid that is too high to climb.
    fn sweep(&self, body: &Bounds, axis: usize, distance_q16: i32, climb_q16: i32) -> Bounds {
        let sign = distance_q16.signum();
        let radius_q16 = (body.max_q16 - body.min_q16)[axis] / 2;
        let centre_q16 = body.min_q16[axis] + radius_q16;
        let too_high =
            self.solids.iter().filter(|solid| solid.max_q16.z > body.min_q16.z + climb_q16);
        let mut free_q16 = distance_q16.abs();
        for obstacle in too_high.chain(&self.things) {
            let near_q16 = if sign > 0 { obstacle.min_q16 } else { obstacle.max_q16 };
            let ahead_q16 = (near_q16[axis] - centre_q16) * sign;
            // An obstacle that the body's centre is already in or past does not block, so a player
            // who starts inside a wall can walk out of it.
            if ahead_q16 >= 0
                && body.overlaps_on(obstacle, 1 - axis)
                && body.overlaps_on(obstacle, 2)
            {
                free_q16 = free_q16.min((ahead_q16 - radius_q16).max(0));
            }
        }
        body.moved(IVec3::AXES[axis] * sign * free_q16)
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

    /// Returns the scene's obstacles and the enemies' `bodies` that the player can meet within
    /// `reach_q16` of a position, at any height. Every cell outside the map is one.
    pub fn around(
        &self,
        scene: &Scene,
        bodies: impl Iterator<Item = Bounds>,
        position_q16: IVec2,
        reach_q16: i32,
    ) -> Surroundings {
        let radius_q16 = PLAYER_RADIUS_Q16 + reach_q16;
        let area =
            Bounds::new(position_q16 - radius_q16, position_q16 + radius_q16, ALL_HEIGHTS_Q16);
        let things = solid_sprites(scene, area).chain(bodies.filter(|body| body.overlaps(&area)));
        let mut solids = Vec::new();
        for cell in area.cells() {
            let corner_q16: IVec2 = cell << 16;
            let Some(tile) = scene.level().tile(cell) else {
                solids.push(Bounds::of_cell_at(corner_q16, ALL_HEIGHTS_Q16));
                continue;
            };
            for solid in scene.grid.bare_list(cell).iter().take_while(|solid| !solid.is_end()) {
                let heights_q16 = IVec2::new(solid.bottom_q16, solid.top_q16);
                solids.push(Bounds::of_cell_at(corner_q16, heights_q16));
            }
            self.add_boxes(scene, cell, tile, &mut solids);
        }
        Surroundings { solids, things: things.collect() }
    }

    /// Whether glass, a grate or the like stands between two points that are near each other.
    pub fn has_pane_between(&self, scene: &Scene, from_q16: IVec3, to_q16: IVec3) -> bool {
        let mut panes = Vec::new();
        for cell in cells_between(from_q16.min(to_q16).xy() >> 16, from_q16.max(to_q16).xy() >> 16)
        {
            if let Some(tile) = scene.level().tile(cell)
                && scene.grid.block_at(cell).is_see_through()
            {
                self.add_boxes(scene, cell, tile, &mut panes);
            }
        }
        panes.iter().any(|pane| pane.is_crossed(from_q16, to_q16))
    }

    /// Adds the box of a cell's wall, door or pane as it now stands, or the two sides of its archway.
    fn add_boxes(&self, scene: &Scene, cell: IVec2, tile: &Tile, boxes: &mut Vec<Bounds>) {
        let (block, corner_q16): (_, IVec2) = (scene.grid.block_at(cell), cell << 16);
        let [min_q16, max_q16] = [corner_q16 + block.min_q16, corner_q16 + block.max_q16];
        if let Shape::Pane(axis) = tile.shape
            && let Some(side_q16) = self.arch_side_q16(tile)
        {
            let rest_q16 = IVec2::AXES[1 - axis as usize] * (ONE_Q16 - side_q16);
            boxes.push(Bounds::new(min_q16, max_q16 - rest_q16, block.heights_q16));
            boxes.push(Bounds::new(min_q16 + rest_q16, max_q16, block.heights_q16));
        } else if !block.is_empty() {
            boxes.push(Bounds::new(min_q16, max_q16, block.heights_q16));
        }
    }
}

/// Returns the boxes of the solid sprites that overlap an area. A box may come more than once.
pub fn solid_sprites(scene: &Scene, area: Bounds) -> impl Iterator<Item = Bounds> {
    let near = scene.sprite_index.near(area.cells());
    let solid = near.map(|index| &scene.level().sprites[index]).filter(|sprite| sprite.solid);
    solid.map(|sprite| solid_bounds(scene, sprite)).filter(move |bounds| bounds.overlaps(&area))
}

/// A solid sprite blocks from what it stands on up to its top, within its own storey. It counts as
/// at least a cell tall, so that one which bars a way cannot be jumped over.
pub fn solid_bounds(scene: &Scene, sprite: &Sprite) -> Bounds {
    let width = sprite.width(&scene.level().atlas);
    let radius_q16 = to_q16((SPRITE_RADIUS_PER_WIDTH * width).min(MAX_SPRITE_RADIUS));
    let feet_q16 = point_to_q16(sprite.position).extend(base_q16(scene, sprite));
    let place = Place::at(scene, cell_at(scene, sprite.position), feet_q16.z);
    let height_q16 = to_q16(sprite.lift + sprite.scale).max(ONE_Q16);
    Bounds::of_body(feet_q16, radius_q16, height_q16.min(place.ceiling_q16(scene) - feet_q16.z))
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
