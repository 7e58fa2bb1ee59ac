//! Scorch marks, which shots leave on walls. Each is a small sprite just in front of its wall, so no
//! backend needs to know of decals. They have no effect on play.

use glam::{IVec3, Vec3Swizzles};

use super::Game;
use crate::limits;
use crate::math::{ONE_Q16, from_q16, point_from_q16};
use crate::world::solids::SolidList;
use crate::world::trace::first_obstruction_q16;
use crate::world::{Face, Shape, Sprite};

/// A mark's height and width, in cells.
pub const SIZE: f64 = 3.0 / 32.0;
/// A mark stands this far from its wall, so that from the side the wall hides little of it.
const STANDOFF_Q16: i32 = ONE_Q16 / 40;
/// A hit lies within this of the side of a cell, after rounding, if it is on a wall.
const SLACK_Q16: i32 = ONE_Q16 / 512;

impl Game {
    /// Marks the wall that a line first meets, unless that can move. The oldest mark makes room.
    pub(super) fn scorch(&mut self, from_q16: IVec3, to_q16: IVec3) {
        if self.spawns.scorch_sprites.is_empty() {
            return;
        }
        let Some(fraction_q16) = first_obstruction_q16(&self.scene.grid, from_q16, to_q16) else {
            return;
        };
        let offset_q16 = to_q16 - from_q16;
        let hit_q16 =
            from_q16 + ((offset_q16.as_i64vec3() * i64::from(fraction_q16)) >> 16i32).as_ivec3();
        let facing = Face::ALL
            .into_iter()
            .map(Face::inward)
            .filter(|inward| inward.dot(offset_q16.xy()) > 0);
        let mut marks_q16 = facing.filter_map(|inward| {
            let [inside_q16, outside_q16] =
                [SLACK_Q16, -STANDOFF_Q16].map(|it| hit_q16 + inward.extend(0) * it);
            let is_wall =
                self.is_in_fixed_solid(inside_q16) && !self.is_in_fixed_solid(outside_q16);
            (is_wall && self.is_within_world(outside_q16)).then_some(outside_q16)
        });
        if let Some(mark_q16) = marks_q16.next() {
            let scorches_q16 = &mut self.state.scorches_q16;
            scorches_q16.drain(..(scorches_q16.len() + 1).saturating_sub(limits::SCORCHES));
            scorches_q16.push(mark_q16);
            self.update_scorch_sprites();
        }
    }

    fn is_in_fixed_solid(&self, point_q16: IVec3) -> bool {
        let (scene, cell) = (&self.scene, point_q16.xy() >> 16);
        let holds = |list: &SolidList| list.iter().any(|solid| solid.holds(point_q16.z));
        scene.level().tile(cell).is_some_and(|tile| {
            let is_in_wall = tile.shape == Shape::Wall && point_q16.z < tile.wall_height.q16();
            is_in_wall || (tile.lift_height.is_none() && holds(scene.grid.bare_list(cell)))
        })
    }

    pub(super) fn update_scorch_sprites(&mut self) {
        for (index, mark_q16) in self.spawns.scorch_sprites.clone().zip(&self.state.scorches_q16) {
            let sprite = Sprite {
                position: point_from_q16(mark_q16.xy()),
                z: Some(from_q16(mark_q16.z)),
                lift: -SIZE / 2.0,
                visible: true,
                ..self.scene.level().sprites[index]
            };
            self.scene.set_sprite(index, sprite).expect("marks are inside the map");
        }
    }
}
