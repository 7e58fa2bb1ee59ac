//! How an enemy gets about: along corridors, up stairs, off ledges and on lifts.
//!
//! An enemy walks from the middle of one place to the middle of the next, and claims that place
//! before it sets off. So enemies never jam in a doorway, and need no collision tests against each
//! other. A chasing enemy picks its next place by descending the flow field that they all share.

use glam::IVec2;

use super::Game;
use super::actor::{ACTOR_RADIUS_Q16, Actor};
use super::collision::PLAYER_RADIUS_Q16;
use super::navigation::{DIRECTIONS, Edge};
use super::place::{Place, STANDING_HEIGHT_Q16, STEP_HEIGHT_Q16};
use crate::math::ONE_Q16;
use crate::world::Scene;
use crate::world::gameplay::Special;

/// An enemy walks no nearer to the player than this, which leaves a gap of a quarter of a cell.
const STANDOFF_Q16: i32 = ACTOR_RADIUS_Q16 + PLAYER_RADIUS_Q16 + ONE_Q16 / 4;
/// When an enemy picks its next place, each step still to go weighs this much against a roll. It is
/// less than a roll's range, so a slightly longer route sometimes wins, and the enemy weaves.
const STEP_WEIGHT: i32 = 96;
/// An enemy climbs or drops this far in a tick, which is faster than any lift.
const VERTICAL_STEP_Q16: i32 = ONE_Q16 / 16;

impl Actor {
    pub fn is_at_goal(&self) -> bool {
        self.position_q16 == self.goal_q16()
    }

    /// Moves its feet towards the floor. It starts up a stair as soon as its box is over that.
    pub fn follow_floor(&mut self, scene: &Scene) {
        let place = self.place(scene);
        let floor_q16 = place.floor_q16(scene);
        let stair_q16 = self.goal.floor_q16(scene);
        let to_goal_q16 = (self.goal_q16() - self.position_q16).abs().max_element();
        let is_climbing = self.is_alive()
            && to_goal_q16 < ONE_Q16 / 2 + ACTOR_RADIUS_Q16
            && (floor_q16..=floor_q16 + STEP_HEIGHT_Q16).contains(&stair_q16)
            && stair_q16 + STANDING_HEIGHT_Q16 <= place.ceiling_q16(scene);
        let target_q16 = if is_climbing { stair_q16 } else { floor_q16 };
        let step_q16 = (target_q16 - self.z_q16).clamp(-VERTICAL_STEP_Q16, VERTICAL_STEP_Q16);
        self.z_q16 = (self.z_q16 + step_q16).max(floor_q16);
    }

    fn goal_q16(&self) -> IVec2 {
        (self.goal.cell << 16) + ONE_Q16 / 2
    }

    /// Whether it can walk into a cell on its way, at the height that it has now.
    fn fits_in(&self, scene: &Scene, cell: IVec2) -> bool {
        let place = Place::at(scene, cell, self.z_q16);
        let floor_q16 = place.floor_q16(scene);
        floor_q16 <= self.z_q16 + STEP_HEIGHT_Q16
            && floor_q16.max(self.z_q16) + STANDING_HEIGHT_Q16 <= place.ceiling_q16(scene)
            && (cell != self.goal.cell || place == self.goal)
    }
}

impl Game {
    /// Moves an enemy towards its goal, unless that would bring it too near the player.
    pub(super) fn walk(&mut self, actor: &mut Actor, speed_q16: i32) {
        if actor.is_at_goal() {
            return;
        }
        let remaining_q16 = actor.goal_q16() - actor.position_q16;
        // Three quarters is near enough to 1 / sqrt(2), which keeps the speed on a diagonal.
        let is_diagonal = remaining_q16.x != 0 && remaining_q16.y != 0;
        let max_step_q16 = IVec2::splat(if is_diagonal { speed_q16 * 3 / 4 } else { speed_q16 });
        let moved = Actor {
            position_q16: actor.position_q16 + remaining_q16.clamp(-max_step_q16, max_step_q16),
            stride_q16: actor.stride_q16.wrapping_add(speed_q16 as u16),
            ..*actor
        };
        if moved.cell() != actor.cell() && !actor.fits_in(&self.scene, moved.cell()) {
            // A lift has moved since the enemy set off, so it goes back.
            return self.set_goal(actor, actor.place(&self.scene));
        }
        // An enemy that is already too near may still move, as long as it comes no nearer.
        let min_distance_q16 = self.distance_q16(actor).min(STANDOFF_Q16);
        if self.distance_q16(&moved) >= min_distance_q16 {
            *actor = moved;
        }
    }

    /// Sends a patrol straight on, or the way that its cell points. If that is blocked, or is a
    /// drop, it turns back.
    pub(super) fn choose_patrol_step(&mut self, actor: &mut Actor) {
        let ahead = match self.special_at(actor.goal) {
            Some(Special::Turn(eighths)) => eighths.into(),
            _ => actor.facing,
        };
        let back = (ahead + DIRECTIONS.len() / 2) % DIRECTIONS.len();
        let way = [ahead, back].into_iter().find_map(|facing| {
            let is_level = |edge: &Edge| edge.is_level(&self.scene, actor.goal);
            Some((facing, self.edges(actor, facing).find(|it| is_level(it) && self.is_free(it))?))
        });
        if let Some((facing, edge)) = way {
            self.step_along(actor, facing, edge);
        }
    }

    /// Picks one of the free steps that lead no farther from the player, partly by chance.
    pub(super) fn choose_chase_step(&mut self, actor: &mut Actor) {
        let player_cell = self.state.player.cell();
        // Off the flow field, the Manhattan distance stands in for the length of the path.
        let is_on_flow_field = self.nav.steps_to_player(actor.goal).is_some();
        let steps_from = |game: &Self, place: Place| {
            if is_on_flow_field {
                game.nav.steps_to_player(place).map_or(i32::MAX, i32::from)
            } else {
                (player_cell - place.cell).abs().element_sum()
            }
        };
        let steps_now = steps_from(self, actor.goal);
        let mut best = None;
        let mut best_cost = i32::MAX;
        for facing in 0..DIRECTIONS.len() {
            for edge in self.edges(actor, facing) {
                let steps = steps_from(self, edge.to);
                // With no path to follow, an enemy takes no step that it could not take back.
                let is_safe = is_on_flow_field || edge.is_level(&self.scene, actor.goal);
                if steps <= steps_now && is_safe && self.is_free(&edge) {
                    let cost = STEP_WEIGHT * steps + self.state.rng.roll();
                    if cost < best_cost {
                        best_cost = cost;
                        best = Some((facing, edge));
                    }
                }
            }
        }
        if let Some((facing, edge)) = best {
            self.step_along(actor, facing, edge);
        }
    }

    fn edges(&self, actor: &Actor, facing: usize) -> impl Iterator<Item = Edge> + use<> {
        self.nav.edges(&self.scene, self.access(), actor.goal, DIRECTIONS[facing])
    }

    fn is_free(&self, edge: &Edge) -> bool {
        !self.nav.is_claimed(edge.to)
    }

    /// Claims the next place as the goal, once the enemy has landed, any lift that it has called
    /// has come, and any door that it has opened is open.
    fn step_along(&mut self, actor: &mut Actor, facing: usize, edge: Edge) {
        let scene = &self.scene;
        actor.facing = facing;
        let mut is_ready = actor.z_q16 == edge.from_q16;
        for (place, z_q16) in [(actor.goal, edge.from_q16), (edge.to, edge.to_q16)] {
            if let Some(lift) = place.lift(scene).filter(|_| place.floor_q16(scene) != z_q16) {
                self.state.lifts.call(scene, lift, z_q16);
                is_ready = false;
            }
        }
        let is_doors_storey = |_: &usize| Place::of_tile(scene, edge.to.cell) == edge.to;
        if let Some(door) = scene.door_in(edge.to.cell).filter(is_doors_storey) {
            self.state.movers.open(scene, door, &mut self.events);
            is_ready &= scene.doors()[door].open_q16 == ONE_Q16;
        }
        if is_ready {
            self.set_goal(actor, edge.to);
        }
    }

    fn set_goal(&mut self, actor: &mut Actor, goal: Place) {
        self.nav.release(actor.goal);
        self.nav.claim(goal);
        actor.goal = goal;
    }
}
