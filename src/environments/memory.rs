//! The memory task: coloured orbs stay where they are, and are asked for in turn. An agent that
//! remembers where it has seen each finds them sooner.

use glam::IVec2;

use super::art::{ART, ORB_COLOURS};
use super::layout::{Layout, MAZE_ROOMS, thing};
use super::maze::STEPS_PER_ROOM;
use super::rng::Rng;
use super::walker::{ACTION_SIZES, Walker};
use super::{Banner, Episode, Error, Spec, Step, Task, within};
use crate::world::{Camera, Scene};

/// One in so many walls between rooms is opened, so that there are short cuts to learn.
const WALLS_PER_LOOP: usize = 4;

/// Going to whichever orb the banner shows.
pub struct MemoryTask {
    rooms: u32,
    targets: u32,
}

impl MemoryTask {
    /// Creates the task with so many rooms along a side, and so many orbs.
    pub fn new(rooms: i64, targets: i64) -> Result<Self, Error> {
        let rooms = within("rooms", rooms, MAZE_ROOMS)?;
        // The agent and each orb need a room of their own.
        let most = (ORB_COLOURS.len() as u32).min(rooms.pow(2) - 1);
        Ok(Self { rooms, targets: within("targets", targets, 2..=most)? })
    }
}

impl Task for MemoryTask {
    fn spec(&self) -> Spec {
        Spec {
            description: format!("Memory, rooms={}, targets={}", self.rooms, self.targets),
            action_sizes: ACTION_SIZES,
            counters: &["goal_x", "goal_y", "target", "found"],
            // There is time to see all of the maze, and as much again to make use of it.
            usual_steps: 2 * STEPS_PER_ROOM * self.rooms.pow(2),
            cells: Layout::maze_cells(self.rooms),
        }
    }

    fn start(&self, seed: u64, _: Option<&Scene>) -> Result<Box<dyn Episode>, Error> {
        let mut rng = Rng(seed);
        let mut layout = Layout::maze(self.rooms, &mut rng);
        layout.add_loops(WALLS_PER_LOOP, &mut rng);
        let mut rooms = layout.rooms();
        let walker = Walker::new(rng.take(&mut rooms), &mut rng);
        let orbs = Vec::from_iter((0..self.targets).map(|_| rng.take(&mut rooms)));
        let mut level = layout.to_level(ART.floor, ART.walls)?;
        level
            .sprites
            .extend(orbs.iter().zip(ART.orbs).map(|(&cell, texture)| thing(cell, texture)));
        let target = rng.below(orbs.len());
        Ok(Box::new(Memory { scene: Scene::new(level)?, walker, orbs, target, found: 0, rng }))
    }
}

struct Memory {
    scene: Scene,
    walker: Walker,
    orbs: Vec<IVec2>,
    /// The index of the orb that is asked for.
    target: usize,
    found: i64,
    rng: Rng,
}

impl Episode for Memory {
    fn step(&mut self, action: u16) -> Result<Step, Error> {
        self.walker.act(action, &self.scene);
        let is_there = self.walker.touches(self.orbs[self.target]);
        if is_there {
            self.found += 1;
            self.target = (self.target + 1 + self.rng.below(self.orbs.len() - 1)) % self.orbs.len();
        }
        Ok(Step { reward: is_there.into(), is_terminated: false })
    }

    fn scene(&self) -> &Scene {
        &self.scene
    }

    fn camera(&self) -> Camera {
        self.walker.camera()
    }

    fn counter(&self, index: usize) -> i64 {
        let goal = self.orbs[self.target].as_i64vec2();
        [goal.x, goal.y, self.target as i64, self.found][index]
    }

    fn banner(&self) -> Option<Banner> {
        Some(Banner { colour: ORB_COLOURS[self.target], percent: 100 })
    }
}
