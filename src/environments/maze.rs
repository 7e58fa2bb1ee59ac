//! The maze task: find the green orb in a new maze.

use glam::IVec2;

use super::art::ART;
use super::layout::{Layout, MAZE_ROOMS, thing};
use super::rng::Rng;
use super::walker::{ACTION_SIZES, Walker};
use super::{Episode, Error, Spec, Step, Task, within};
use crate::world::{Camera, Scene};

/// Walking every corridor there and back takes about 30 steps for each room.
pub const STEPS_PER_ROOM: u32 = 50;

/// Finding the goal in a perfect maze.
pub struct MazeTask {
    rooms: u32,
}

impl MazeTask {
    /// Creates the task with so many rooms along a side.
    pub fn new(rooms: i64) -> Result<Self, Error> {
        Ok(Self { rooms: within("rooms", rooms, MAZE_ROOMS)? })
    }
}

impl Task for MazeTask {
    fn spec(&self) -> Spec {
        Spec {
            description: format!("Maze, rooms={}", self.rooms),
            action_sizes: ACTION_SIZES,
            counters: &["goal_x", "goal_y"],
            usual_steps: STEPS_PER_ROOM * self.rooms.pow(2),
            cells: Layout::maze_cells(self.rooms),
        }
    }

    fn start(&self, seed: u64, _: Option<&Scene>) -> Result<Box<dyn Episode>, Error> {
        let rng = &mut Rng(seed);
        let layout = Layout::maze(self.rooms, rng);
        let mut rooms = layout.rooms();
        let walker = Walker::new(rng.take(&mut rooms), rng);
        let goal = rng.take(&mut rooms);
        let mut level = layout.to_level(ART.floor, [ART.walls[0]; 4])?;
        level.sprites.push(thing(goal, ART.orbs[0]));
        Ok(Box::new(Maze { scene: Scene::new(level)?, walker, goal }))
    }
}

struct Maze {
    scene: Scene,
    walker: Walker,
    goal: IVec2,
}

impl Episode for Maze {
    fn step(&mut self, action: u16) -> Result<Step, Error> {
        self.walker.act(action, &self.scene);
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
        self.goal[index].into()
    }
}
