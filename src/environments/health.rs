//! The health task: a hall is flooded with icy water, and tonics keep the agent alive.

use glam::IVec2;

use super::art::ART;
use super::layout::{Layout, thing};
use super::rng::Rng;
use super::walker::{ACTION_SIZES, Walker};
use super::{Banner, Episode, Error, Spec, Step, Task, within};
use crate::world::{Camera, Rgb, Scene};

/// Each step costs one point of health.
const FULL_HEALTH: u32 = 100;
const TONIC_HEALTH: u32 = 25;
const BANNER_COLOUR: Rgb = [255, 255, 255];

/// Gathering tonics for as long as possible.
pub struct HealthTask {
    cells: u32,
    tonics: u32,
}

impl HealthTask {
    /// Creates the task with so many cells along a side of the hall, and so many tonics at any time.
    pub fn new(cells: i64, tonics: i64) -> Result<Self, Error> {
        let cells = within("cells", cells, 3..=128)?;
        // At least half of the cells stay free, so that a place for the next tonic is soon found.
        Ok(Self { cells, tonics: within("tonics", tonics, 1..=cells.pow(2) / 2)? })
    }
}

impl Task for HealthTask {
    fn spec(&self) -> Spec {
        Spec {
            description: format!("Health, cells={}, tonics={}", self.cells, self.tonics),
            action_sizes: ACTION_SIZES,
            counters: &["health"],
            usual_steps: 1000,
            // A sprite takes about as much memory as 64 cells do.
            cells: u64::from((self.cells + 2).pow(2) + 64 * self.tonics),
        }
    }

    fn start(&self, seed: u64, _: Option<&Scene>) -> Result<Box<dyn Episode>, Error> {
        let mut rng = Rng(seed);
        let walker = Walker::new(IVec2::splat(self.cells as i32 / 2 + 1), &mut rng);
        let mut tonics = Vec::new();
        for _ in 0..self.tonics {
            tonics.push(free_cell(self.cells, &tonics, &walker, &mut rng));
        }
        let mut level = Layout::hall(self.cells).to_level(ART.water, ART.walls)?;
        level.sprites.extend(tonics.iter().map(|&cell| thing(cell, ART.tonic)));
        let scene = Scene::new(level)?;
        Ok(Box::new(Health { scene, walker, cells: self.cells, tonics, health: FULL_HEALTH, rng }))
    }
}

/// Returns a cell of the hall that holds neither a tonic nor the agent.
fn free_cell(cells: u32, tonics: &[IVec2], walker: &Walker, rng: &mut Rng) -> IVec2 {
    loop {
        let cell = IVec2::from_array([(); 2].map(|()| 1 + rng.below(cells as usize) as i32));
        if !tonics.contains(&cell) && !walker.touches(cell) {
            return cell;
        }
    }
}

struct Health {
    scene: Scene,
    walker: Walker,
    cells: u32,
    /// The cell of each sprite.
    tonics: Vec<IVec2>,
    health: u32,
    rng: Rng,
}

impl Episode for Health {
    fn step(&mut self, action: u16) -> Result<Step, Error> {
        self.walker.act(action, &self.scene);
        self.health -= 1;
        let taken = self.tonics.iter().position(|&cell| self.walker.touches(cell));
        if let Some(index) = taken {
            self.health = (self.health + TONIC_HEALTH).min(FULL_HEALTH);
            self.tonics[index] = free_cell(self.cells, &self.tonics, &self.walker, &mut self.rng);
            self.scene.set_sprite(index, thing(self.tonics[index], ART.tonic))?;
        }
        Ok(Step { reward: taken.is_some().into(), is_terminated: self.health == 0 })
    }

    fn scene(&self) -> &Scene {
        &self.scene
    }

    fn camera(&self) -> Camera {
        self.walker.camera()
    }

    fn counter(&self, _: usize) -> i64 {
        self.health.into()
    }

    fn banner(&self) -> Option<Banner> {
        Some(Banner { colour: BANNER_COLOUR, percent: 100 * self.health / FULL_HEALTH })
    }
}
