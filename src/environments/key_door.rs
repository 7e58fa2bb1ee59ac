//! The task of the key and the door: the green orb lies behind a locked door, and its key before it.

use glam::IVec2;

use super::art::ART;
use super::layout::{Layout, MAZE_ROOMS, thing};
use super::maze::STEPS_PER_ROOM;
use super::rng::Rng;
use super::walker::{ACTION_SIZES, Walker};
use super::{Banner, Episode, Error, Spec, Step, Task, within};
use crate::world::{Axis, Camera, Rgb, Scene, Shape, Tile};

/// The key's index among the sprites.
const KEY_SPRITE: usize = 1;
/// The banner of an agent that has the key.
const GOLD: Rgb = [255, 190, 40];

/// Fetching a key to reach the goal.
pub struct KeyDoorTask {
    rooms: u32,
}

impl KeyDoorTask {
    /// Creates the task with so many rooms along a side.
    pub fn new(rooms: i64) -> Result<Self, Error> {
        Ok(Self { rooms: within("rooms", rooms, MAZE_ROOMS)? })
    }
}

impl Task for KeyDoorTask {
    fn spec(&self) -> Spec {
        Spec {
            description: format!("KeyDoor, rooms={}", self.rooms),
            action_sizes: ACTION_SIZES,
            counters: &["goal_x", "goal_y", "key_x", "key_y", "has_key"],
            usual_steps: 2 * STEPS_PER_ROOM * self.rooms.pow(2),
            cells: Layout::maze_cells(self.rooms),
        }
    }

    fn start(&self, seed: u64, _: Option<&Scene>) -> Result<Box<dyn Episode>, Error> {
        let rng = &mut Rng(seed);
        let layout = Layout::maze(self.rooms, rng);
        let start = rng.choose(&layout.rooms());
        let reached = layout.explore(start, None);
        // The way leads back from the farthest room, through passages and rooms by turns.
        let back = std::iter::successors(reached.last(), |&&(cell, before)| {
            (cell != start).then(|| &reached[before])
        });
        let way = Vec::from_iter(back.map(|&(cell, _)| cell));
        // The door is the passage at or before the middle, which is never the one by the start.
        let (goal, door) = (way[0], way[(way.len() / 2 - 1) | 1]);
        let before_door = layout.explore(start, Some(door)).into_iter().skip(1).map(|it| it.0);
        let key = rng.choose(&Vec::from_iter(before_door.filter(|&cell| cell % 2 == IVec2::ONE)));

        let mut level = layout.to_level(ART.floor, [ART.walls[0]; 4])?;
        let (axis, faces) = if door.x % 2 == 0 {
            (Axis::X, [ART.door, ART.door, ART.jamb, ART.jamb])
        } else {
            (Axis::Y, [ART.jamb, ART.jamb, ART.door, ART.door])
        };
        let ground = Tile::open(ART.floor, Some(ART.ceiling));
        level.try_set(door, ground.with_shape(Shape::Door(axis)).with_faces(faces))?;
        level.sprites = vec![thing(goal, ART.orbs[0]), thing(key, ART.key)];
        let (scene, walker) = (Scene::new(level)?, Walker::new(start, rng));
        Ok(Box::new(KeyDoor { scene, walker, goal, door, key, has_key: false }))
    }
}

struct KeyDoor {
    scene: Scene,
    walker: Walker,
    goal: IVec2,
    door: IVec2,
    key: IVec2,
    has_key: bool,
}

impl Episode for KeyDoor {
    fn step(&mut self, action: u16) -> Result<Step, Error> {
        self.walker.act(action, &self.scene);
        if !self.has_key && self.walker.touches(self.key) {
            self.has_key = true;
            self.scene.set_sprite(KEY_SPRITE, thing(self.key, ART.key).with_visible(false))?;
        }
        if self.has_key && self.walker.is_before(self.door) {
            self.scene.set_door(0, 1.0);
        }
        let is_there = self.walker.touches(self.goal);
        Ok(Step { reward: is_there.into(), is_terminated: is_there })
    }

    fn scene(&self) -> &Scene {
        &self.scene
    }

    fn camera(&self) -> Camera {
        self.walker.camera()
    }

    fn counter(&self, index: usize) -> i64 {
        [self.goal.x, self.goal.y, self.key.x, self.key.y, self.has_key.into()][index].into()
    }

    fn banner(&self) -> Option<Banner> {
        self.has_key.then_some(Banner { colour: GOLD, percent: 100 })
    }
}
