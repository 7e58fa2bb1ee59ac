//! A bot that plays a level to record a demo. It acts only through the input that a person has.

use glam::IVec2;

use super::routes::{Route, exit_from, hurts, place_of_item, places_of, routes_from};
use crate::game::demo::Demo;
use crate::game::navigation::Edge;
use crate::game::place::Place;
use crate::game::player::direction_q16;
use crate::game::save::Save;
use crate::game::start::StartParameters;
use crate::game::{Game, Input, Look, Outcome};
use crate::math::ONE_Q16;
use crate::world::rules::{PickupKind, WeaponId};
use crate::world::triggers::Cause;

/// A search is slow in a test build, so the pilot keeps to its plan this long, or until it has moved.
const PLAN_TICKS: u32 = 20;
/// Health and ammunition are worth a detour of so many steps.
const DETOUR_STEPS: usize = 10;

/// Tries one seed after another until it survives.
pub fn record(parameters: &StartParameters) -> Demo {
    let attempt = |seed| {
        let parameters = StartParameters { seed, ..parameters.clone() };
        let (mut game, _) = parameters.begin(&crate::formats::Disk).unwrap();
        let mut demo = Demo::default();
        demo.begin_segment(Save::at_start(parameters, &game));
        let mut pilot = Pilot::default();
        while game.outcome().is_none() && demo.ticks() < 15_000 {
            let input = pilot.decide(&game);
            game.tick(&input);
            demo.record(input, &game);
        }
        let outcome = game.outcome();
        let cell = game.state.player.cell();
        println!(
            "seed {seed}: {outcome:?} at {cell} after {} ticks, {:?}",
            demo.ticks(),
            game.state.inventory
        );
        matches!(outcome, Some(Outcome::Left { .. })).then_some(demo)
    };
    (0..12).find_map(attempt).expect("the pilot cannot finish this level")
}

#[derive(Default)]
struct Pilot {
    /// What it means to do next, and where it was when it decided so.
    plan: Option<(Place, Move)>,
    /// The side to which it dodges, until there is no room there.
    dodges_left: bool,
}

#[derive(Clone, Copy)]
enum Move {
    Wait,
    Step(Edge),
    /// It walks up to a cell and uses it.
    Use(IVec2),
}

impl Pilot {
    fn decide(&mut self, game: &Game) -> Input {
        if let Some(input) = self.fight(game) {
            self.plan = None;
            return input;
        }
        let here = game.place_for_triggers();
        let is_fresh = !game.scene.tick.is_multiple_of(PLAN_TICKS);
        self.plan.take_if(|(place, _)| *place != here || !is_fresh);
        match self.plan.get_or_insert_with(|| (here, plan(game, here))).1 {
            Move::Wait => Input::default(),
            Move::Step(edge) => step(game, here, edge),
            Move::Use(cell) => walk_to(game, cell, true),
        }
    }

    /// Shoots the nearest enemy in sight, and steps aside while anything is thrown.
    fn fight(&mut self, game: &Game) -> Option<Input> {
        let inventory = &game.state.inventory;
        let range_q16 = if inventory.ammo > 0 { 9 * ONE_Q16 } else { ONE_Q16 };
        let living = game.state.actors.iter().filter(|it| it.is_alive());
        let in_sight =
            living.filter(|it| game.distance_q16(it) < range_q16 && game.sees_player(it));
        let enemy = in_sight.min_by_key(|it| game.distance_q16(it))?;
        self.dodges_left ^= !has_room_aside(game, self.dodges_left);
        let dodges = !game.state.projectiles.is_empty() && has_room_aside(game, self.dodges_left);
        Some(Input {
            look: towards(game, enemy.position_q16).0,
            strafe: i8::from(dodges) * if self.dodges_left { -127 } else { 127 },
            fire: game.target(true).is_some(),
            weapon: (1..=4).rfind(|&it| inventory.has_weapon(usize::from(it) - 1)).unwrap(),
            ..Input::default()
        })
    }
}

/// Whether the floor goes on, level and harmless, half a cell to one side of the player.
fn has_room_aside(game: &Game, is_left: bool) -> bool {
    let player = &game.state.player;
    let aside_q16 = direction_q16(player.angle_q32).perp() / if is_left { -2 } else { 2 };
    let cell = (player.position_q16 + aside_q16) >> 16;
    game.scene.grid.contains(cell) && {
        let place = Place::at(&game.scene, cell, player.z_q16);
        place.floor_q16(&game.scene) == player.z_q16
            && place.block(&game.scene).is_none()
            && !hurts(game, place)
    }
}

/// Heads for the nearest item, switch or enemy that is needed. With none in reach it heads for an
/// exit, or else for an area whose trigger has yet to fire.
fn plan(game: &Game, here: Place) -> Move {
    let (needs, supplies) = (needs(game), supplies(game));
    let mut switches = Vec::new();
    let mut areas = Vec::new();
    for (index, trigger) in game.triggers().iter().enumerate() {
        match trigger.cause {
            _ if game.state.triggers.acted.contains(&index) => {}
            Cause::Use(tag) => switches.extend(places_of(game, tag)),
            Cause::Enter(tag) => areas.extend(places_of(game, tag)),
            _ => {}
        }
    }
    let switch_beside = |place: Place| {
        // A switch is the top cell of its wall, so it is worked from a cell below that top.
        let is_beside = |switch: &&Place| {
            (switch.cell - place.cell).length_squared() == 1
                && switch.floor_q16(&game.scene) - place.floor_q16(&game.scene) == ONE_Q16
        };
        switches.iter().find(is_beside).map(|switch| switch.cell)
    };
    let exit_beside = |place: Place| exit_from(game, place.cell).map(|(cell, _)| cell);
    let is_wanted = |route: &&Route| {
        needs.contains(&route.to)
            || (route.steps <= DETOUR_STEPS && supplies.contains(&route.to))
            || switch_beside(route.to).is_some()
    };
    let routes = routes_from(game, here);
    let route = (routes.iter().find(is_wanted))
        .or_else(|| routes.iter().find(|route| exit_beside(route.to).is_some()))
        .or_else(|| routes.iter().find(|route| areas.contains(&route.to)));
    match route.map(|route| route.first_step) {
        Some(Some(edge)) => Move::Step(edge),
        Some(None) => Move::Use(switch_beside(here).or(exit_beside(here)).unwrap_or(here.cell)),
        None => Move::Wait,
    }
}

/// Returns where the keys and the new weapons lie, and where the enemies are that hold a key or whose
/// death is awaited.
fn needs(game: &Game) -> Vec<Place> {
    let mut enemies = Vec::new();
    for trigger in game.triggers() {
        if let Cause::Kill(tag) = trigger.cause {
            enemies.extend(&game.spawns.groups[tag.index()].enemies);
        }
    }
    let keys = game.spawns.items.iter().filter(|it| game.tables.pickups[it.kind].key.is_some());
    enemies.extend(keys.filter_map(|key| key.dropped_by));
    let living =
        enemies.into_iter().map(|it: usize| game.state.actors[it]).filter(|it| it.is_alive());
    let is_new = |weapon: WeaponId| !game.state.inventory.has_weapon(weapon.index());
    let items = items(game, |kind| kind.key.is_some() || kind.weapon.is_some_and(is_new));
    living.map(|enemy| enemy.goal).chain(items).collect()
}

fn supplies(game: &Game) -> Vec<Place> {
    let inventory = &game.state.inventory;
    items(game, |kind| {
        (kind.health > 0 && inventory.health < kind.heals_below.min(70))
            || (kind.ammo > 0 && inventory.ammo < 50)
    })
}

fn items(game: &Game, is_wanted: impl Fn(&PickupKind) -> bool) -> Vec<Place> {
    let items = game.spawns.items.iter().zip(&game.state.item_present);
    let wanted =
        items.filter(|&(item, &is_there)| is_there && is_wanted(&game.tables.pickups[item.kind]));
    wanted.map(|(item, _)| place_of_item(game, item.sprite)).collect()
}

/// Takes a step, and first opens the door or fetches the lift that it needs.
fn step(game: &Game, here: Place, edge: Edge) -> Input {
    let scene = &game.scene;
    let awaited = [(here, edge.from_q16), (edge.to, edge.to_q16)]
        .into_iter()
        .find_map(|(place, z_q16)| place.lift(scene).filter(|_| place.floor_q16(scene) != z_q16));
    match awaited {
        Some(lift) if here.lift(scene) != edge.to.lift(scene) => {
            let (look, error) = towards(game, middle_q16(edge.to.cell));
            let is_idle = !game.state.lifts.trips.contains_key(&lift);
            // A lift that is underfoot answers only a new press.
            let activate = is_idle && error < 2000 && !game.state.was_activating;
            let is_aboard = here.lift(scene) == Some(lift);
            Input { look, activate, forward: if is_aboard { 40 } else { 0 }, ..Input::default() }
        }
        _ => walk_to(game, edge.to.cell, scene.door_in(edge.to.cell).is_some()),
    }
}

fn walk_to(game: &Game, cell: IVec2, uses: bool) -> Input {
    let (look, error) = towards(game, middle_q16(cell));
    let forward = if error < 6000 { 127 } else { 0 };
    Input { look, forward, activate: uses && error < 2000, ..Input::default() }
}

/// Returns this tick's turn towards a point, and the whole angle to it in Q16 turns.
fn towards(game: &Game, point_q16: IVec2) -> (Look, u16) {
    let player = &game.state.player;
    let offset = (point_q16 - player.position_q16).as_dvec2();
    let angle_q16 = (libm::atan2(offset.y, offset.x) / std::f64::consts::TAU * 65536.0) as i32;
    let right = (angle_q16 - (player.angle_q32 >> 16) as i32) as i16;
    (Look { right: right.clamp(-700, 700), up: 0 }, right.unsigned_abs())
}

fn middle_q16(cell: IVec2) -> IVec2 {
    (cell << 16) + ONE_Q16 / 2
}
