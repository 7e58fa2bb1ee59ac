//! The game task: any level or game, under the rules that a person plays by.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Episode, Error, LevelSource, Spec, Step, Task, within};
use crate::formats::Options;
use crate::game::inventory::Inventory;
use crate::game::start::{Populated, StartParameters};
use crate::game::{Game, Input, Look, Outcome, RulesVersion, format};
use crate::limits::CARRIED_KINDS;
use crate::world::gameplay::LevelRef;
use crate::world::{Camera, Difficulty, Scene, TICKS_PER_SECOND};

/// `Game-v0` keeps these rules, so that its seeds and its saved states mean the same in later versions.
const RULES: RulesVersion = RulesVersion::V3;
/// The parts of an action: walk, strafe, turn and tilt; fire, use, jump, crouch and run; and the weapon.
const ACTION_SIZES: [u16; 10] = [3, 3, 3, 3, 2, 2, 2, 2, 2, 1 + CARRIED_KINDS as u16];
/// An axis of the input, for the choices none, positive and negative.
const AXIS: [i8; 3] = [0, 127, -127];
/// So many points of the game's score earn as much as reaching an exit.
const POINTS_PER_REWARD: f64 = 10_000.0;
/// A cell with baked light takes about as much memory as so many without.
const LIT_CELL_WEIGHT: u64 = 200;
/// The game time after which an episode is usually cut off.
const USUAL_SECONDS: u32 = 300;

/// Playing a level, or with a campaign all the levels that follow it too.
#[derive(Clone)]
pub struct GameTask(Arc<Shared>);

struct Shared {
    parameters: StartParameters,
    ticks_per_step: u32,
    is_campaign: bool,
    first: Populated,
    level_hash: u32,
    /// The levels after the first, each read when an episode first comes to it.
    later: Mutex<Vec<(LevelRef, Populated)>>,
}

impl GameTask {
    /// Creates the task. An action is held for so many ticks.
    pub fn new(
        source: &LevelSource,
        difficulty: Difficulty,
        ticks_per_step: i64,
        is_campaign: bool,
    ) -> Result<Self, Error> {
        let ticks_per_step = within("ticks_per_step", ticks_per_step, 1..=TICKS_PER_SECOND)?;
        if source.level.count(|shape| !shape.is_solid()) == 0 {
            return Err(Error::Level("the map has no open cell to play in".into()));
        }
        let palette = source.options.palette.clone();
        let parameters =
            StartParameters { rules: RULES, difficulty, palette, ..StartParameters::new("") };
        let first = parameters.populate(source.level.clone())?;
        let level_hash = format::level_hash(&parameters.begin_populated(first.clone())?);
        let later = Mutex::default();
        Ok(Self(Arc::new(Shared {
            parameters,
            ticks_per_step,
            is_campaign,
            first,
            level_hash,
            later,
        })))
    }
}

impl Shared {
    fn begin(
        &self,
        level: Populated,
        seed: u64,
        inventory: Option<Inventory>,
    ) -> Result<Game, Error> {
        Ok(StartParameters { seed, inventory, ..self.parameters.clone() }.begin_populated(level)?)
    }

    fn later_level(&self, wanted: &LevelRef) -> Result<Populated, Error> {
        let mut later = self.later.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, level)) = later.iter().find(|(known, _)| known == wanted) {
            return Ok(level.clone());
        }
        let options = Options {
            map: wanted.map,
            palette: self.parameters.palette.clone(),
            ..Options::default()
        };
        let level = self.parameters.populate(LevelSource::load(&wanted.path, options)?.level)?;
        Ok(later.push_mut((wanted.clone(), level)).1.clone())
    }
}

impl Task for GameTask {
    fn spec(&self) -> Spec {
        let Shared { ref parameters, ticks_per_step, is_campaign, level_hash, .. } = *self.0;
        let cell_weight = if self.0.first.level.has_lightmap() { LIT_CELL_WEIGHT } else { 1 };
        Spec {
            description: format!(
                "Game, level hash {level_hash:08x}, rules {:?}, difficulty={}, \
                 ticks_per_step={ticks_per_step}, campaign={is_campaign}",
                parameters.rules, parameters.difficulty
            ),
            action_sizes: &ACTION_SIZES,
            counters: &["health", "ammo", "score", "kills", "levels_done"],
            usual_steps: USUAL_SECONDS * TICKS_PER_SECOND / ticks_per_step,
            cells: self.0.first.level.size().as_u64vec2().element_product() * cell_weight,
        }
    }

    fn start(&self, seed: u64, replaced: Option<&Scene>) -> Result<Box<dyn Episode>, Error> {
        let mut game = self.0.begin(self.0.first.clone(), seed, None)?;
        if let Some(replaced) = replaced {
            game.scene_mut().take_over_from(replaced);
        }
        Ok(Box::new(Play { task: self.clone(), game, seed, levels_done: 0, earlier_kills: 0 }))
    }
}

struct Play {
    task: GameTask,
    game: Game,
    seed: u64,
    levels_done: u32,
    /// Those of the levels before this one.
    earlier_kills: usize,
}

impl Play {
    /// In a level that is only explored, nothing changes it.
    fn inventory(&self) -> Inventory {
        self.game.inventory().copied().unwrap_or_default()
    }

    /// Goes on to the level that an exit leads to, as a campaign does. Returns whether there is one.
    fn enter_next_level(&mut self) -> Result<bool, Error> {
        let Some((next, inventory)) = self.game.next_level().filter(|_| self.task.0.is_campaign)
        else {
            return Ok(false);
        };
        let level = self.task.0.later_level(&next)?;
        self.earlier_kills += self.game.tally().enemies.done;
        self.game = self.task.0.begin(
            level,
            self.seed.wrapping_add(self.levels_done.into()),
            Some(inventory),
        )?;
        Ok(true)
    }
}

impl Episode for Play {
    fn step(&mut self, action: u16) -> Result<Step, Error> {
        let input = input_of(action);
        let score_before = self.inventory().score;
        for _ in 0..self.task.0.ticks_per_step {
            if self.game.outcome().is_none() {
                self.game.tick(&input);
            }
        }
        let reward = f64::from(self.inventory().score - score_before) / POINTS_PER_REWARD;
        Ok(match self.game.outcome() {
            None => Step { reward, is_terminated: false },
            Some(Outcome::Died) => Step { reward: reward - 1.0, is_terminated: true },
            Some(Outcome::Left { .. }) => {
                self.levels_done += 1;
                Step { reward: reward + 1.0, is_terminated: !self.enter_next_level()? }
            }
        })
    }

    fn scene(&self) -> &Scene {
        self.game.scene()
    }

    fn camera(&self) -> Camera {
        // Head bob is only for show.
        self.game.view(1.0, Look::default(), false)
    }

    fn counter(&self, index: usize) -> i64 {
        match index {
            0 => self.inventory().health.into(),
            1 => self.inventory().ammo.into(),
            2 => self.inventory().score.into(),
            3 => (self.earlier_kills + self.game.tally().enemies.done) as i64,
            _ => self.levels_done.into(),
        }
    }
}

fn input_of(mut action: u16) -> Input {
    let [forward, strafe, turn, tilt, fire, activate, jump, crouch, run, weapon] = ACTION_SIZES
        .map(|size| {
            let part = action % size;
            action /= size;
            usize::from(part)
        });
    Input {
        forward: AXIS[forward],
        strafe: AXIS[strafe],
        turn: AXIS[turn],
        tilt: AXIS[tilt],
        fire: fire == 1,
        activate: activate == 1,
        jump: jump == 1,
        crouch: crouch == 1,
        run: run == 1,
        weapon: weapon as u8,
        ..Input::default()
    }
}
