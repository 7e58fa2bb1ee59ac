//! Lifts, which rest at one end of their travel until they are called or boarded. One that is
//! locked is a floor that only triggers move.
//!
//! A lift never crushes. It waits under a rider who has no headroom, and after a while goes back.

use std::collections::BTreeMap;

use super::collision::Bounds;
use super::place::{Place, STANDING_HEIGHT_Q16};
use super::{Event, Game};
use crate::math::ONE_Q16;
use crate::world::sound::Cue;
use crate::world::{Scene, TICKS_PER_SECOND};

/// A lift travels one and a half cells a second.
const LIFT_STEP_Q16: i32 = 3 * ONE_Q16 / 2 / TICKS_PER_SECOND as i32;
/// A lift waits this long before it sets off, which is time enough to step on or off.
const DELAY_TICKS: u16 = TICKS_PER_SECOND as u16 / 2;
/// A lift that has been blocked for this long goes back.
const PATIENCE_TICKS: u16 = TICKS_PER_SECOND as u16;

/// The lifts that are under way or about to be, each by its index in the scene.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lifts {
    pub trips: BTreeMap<usize, Trip>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trip {
    pub is_up: bool,
    /// The ticks until it sets off.
    pub delay_ticks: u16,
    /// For how many ticks on end it has been blocked.
    pub blocked_ticks: u16,
}

impl Lifts {
    /// Sends a lift to the top or to the bottom, unless it is there or on its way.
    pub fn send(&mut self, scene: &Scene, lift: usize, is_up: bool) {
        if scene.lifts()[lift].floor_q16 == end_q16(scene, lift, is_up) {
            self.trips.remove(&lift);
        } else if self.trips.get(&lift).is_none_or(|trip| trip.is_up != is_up) {
            self.trips.insert(lift, Trip { is_up, delay_ticks: DELAY_TICKS, blocked_ticks: 0 });
        }
    }

    /// Sends a lift back if it is under way, and otherwise to its farther end.
    pub fn reverse(&mut self, scene: &Scene, lift: usize) {
        let is_up = match self.trips.get(&lift) {
            Some(trip) if trip.delay_ticks == 0 => !trip.is_up,
            Some(trip) => trip.is_up,
            None => !is_nearer_top(scene, lift, scene.lifts()[lift].floor_q16),
        };
        self.send(scene, lift, is_up);
    }

    /// Calls a lift to the end that is nearer to a height, unless it is in use.
    pub fn call(&mut self, scene: &Scene, lift: usize, z_q16: i32) {
        if !self.trips.contains_key(&lift) {
            self.send(scene, lift, is_nearer_top(scene, lift, z_q16));
        }
    }
}

/// Whether a height is nearer to the top of a lift's travel than to the bottom.
pub fn is_nearer_top(scene: &Scene, lift: usize, z_q16: i32) -> bool {
    2 * z_q16 > end_q16(scene, lift, false) + end_q16(scene, lift, true)
}

fn end_q16(scene: &Scene, lift: usize, is_top: bool) -> i32 {
    let [start, end] = scene.lifts()[lift].ends;
    if is_top { start.max(end).q16() } else { start.min(end).q16() }
}

impl Game {
    /// Returns the lift that the player stands on, or is falling onto.
    pub(super) fn lift_under_player(&self) -> Option<usize> {
        if self.scene.lifts().is_empty() {
            return None;
        }
        self.state.player.place(&self.scene).lift(&self.scene)
    }

    /// Moves the lifts. One that the player has boarded in this tick leaves for its other end.
    pub(super) fn tick_lifts(&mut self, lift_before: Option<usize>) {
        let mut trips = std::mem::take(&mut self.state.lifts.trips);
        trips.retain(|&lift, trip| self.continue_trip(lift, trip));
        self.state.lifts.trips = trips;
        if let Some(lift) = self.lift_under_player().filter(|&lift| Some(lift) != lift_before)
            && !self.is_lift_locked(lift)
        {
            let is_up = !is_nearer_top(&self.scene, lift, self.state.player.z_q16);
            self.state.lifts.send(&self.scene, lift, is_up);
        }
    }

    /// Runs one tick of a trip, and returns whether it goes on.
    fn continue_trip(&mut self, lift: usize, trip: &mut Trip) -> bool {
        if trip.delay_ticks > 0 {
            trip.delay_ticks -= 1;
            if trip.delay_ticks == 0 {
                let middle_q16 = (self.scene.lifts()[lift].cells[0] << 16) + ONE_Q16 / 2;
                self.events.push(Event::Sound(Cue::WallMoves, Some(middle_q16)));
            }
            return true;
        }
        let floor_q16 = self.scene.lifts()[lift].floor_q16;
        let end_q16 = end_q16(&self.scene, lift, trip.is_up);
        let next_q16 = end_q16.clamp(floor_q16 - LIFT_STEP_Q16, floor_q16 + LIFT_STEP_Q16);
        if trip.is_up && self.would_crush(lift, next_q16) {
            trip.blocked_ticks = trip.blocked_ticks.saturating_add(1);
            trip.is_up = trip.blocked_ticks < PATIENCE_TICKS;
            return true;
        }
        trip.blocked_ticks = 0;
        self.scene.set_lift_q16(lift, next_q16);
        self.carry_player(lift, floor_q16, next_q16);
        next_q16 != end_q16
    }

    /// Whether a lift with its floor at this height would press anyone against a ceiling.
    fn would_crush(&self, lift: usize, floor_q16: i32) -> bool {
        let scene = &self.scene;
        let player = &self.state.player;
        let crushes_player = self.is_over(&player.body(), lift)
            && player.z_q16 < floor_q16
            && floor_q16 + player.height_q16() > self.player_clearance().ceiling_q16;
        let shaft = Place { cell: scene.lifts()[lift].cells[0], storey: 0 };
        let mut living = self.state.actors.iter().filter(|actor| actor.is_alive());
        let crushes_enemy = floor_q16 + STANDING_HEIGHT_Q16 > shaft.ceiling_q16(scene)
            && living.any(|actor| actor.place(scene).lift(scene) == Some(lift));
        crushes_player || crushes_enemy
    }

    /// Keeps the player's feet on a lift that has just moved. Enemies follow their floor anyway.
    fn carry_player(&mut self, lift: usize, from_q16: i32, to_q16: i32) {
        let player = self.state.player;
        let is_aboard = player.z_q16 == from_q16 || player.z_q16 < to_q16;
        if is_aboard && self.is_over(&player.body(), lift) {
            self.state.player.z_q16 = player.z_q16.max(to_q16);
            // On the way down, a ledge that the player has a foot on takes over.
            let clearance = self.player_clearance();
            self.state.player.z_q16 = clearance.floor_q16;
            self.state.player.keep_eye_within(clearance);
        }
    }

    fn is_over(&self, body: &Bounds, lift: usize) -> bool {
        let mut cells = body.cells().filter(|&cell| self.scene.grid.contains(cell));
        cells.any(|cell| self.scene.lift_in(cell) == Some(lift))
    }
}
