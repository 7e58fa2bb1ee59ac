//! Many environments of one task, which are stepped, drawn, saved and restored together.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::rng::Rng;
use super::{Banner, Device, Episode, Error, Spec, Task, within};
use crate::render::{Batch, Planes, Settings, Size};
use crate::world::Camera;

const MOST_ENVIRONMENTS: u32 = 1 << 20;
/// The maps of all environments have at most this many cells, which take some gigabytes.
const MOST_CELLS: u64 = 1 << 31;
/// A state starts with this, and then has the number of its format.
const STATE_MAGIC: &[u8] = b"gridcast environments";
const STATE_FORMAT: u8 = 1;
/// A banner takes one in so many rows of a picture.
const ROWS_PER_BANNER_ROW: u32 = 16;

/// What one environment's last step led to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Transition {
    /// What it earned.
    pub reward: f64,
    /// Whether the episode came to its own end.
    pub is_terminated: bool,
    /// Whether it was cut off, for having taken the most steps.
    pub is_truncated: bool,
}

/// All that is needed to bring an environment back. This is format 1 of a state, and never changes.
#[derive(Clone, Serialize, Deserialize)]
struct History {
    /// It gives the seeds of the episodes to come.
    rng: Rng,
    seed: u64,
    actions: Vec<u16>,
}

struct Slot {
    history: History,
    episode: Box<dyn Episode>,
    last: Transition,
}

impl Slot {
    fn start(task: &dyn Task, mut rng: Rng, replaced: Option<&Self>) -> Result<Self, Error> {
        let seed = rng.next();
        Self::replay(task, &History { rng, seed, actions: Vec::new() }, u32::MAX, replaced)
    }

    fn replay(
        task: &dyn Task,
        history: &History,
        max_steps: u32,
        replaced: Option<&Self>,
    ) -> Result<Self, Error> {
        let mut slot = Self {
            history: History { actions: Vec::new(), ..*history },
            episode: task.start(history.seed, replaced.map(|it| it.episode.scene()))?,
            last: Transition::default(),
        };
        history.actions.iter().try_for_each(|&action| slot.step(action, max_steps))?;
        Ok(slot)
    }

    fn is_over(&self) -> bool {
        self.last.is_terminated || self.last.is_truncated
    }

    /// An episode that is over stays as it is.
    fn step(&mut self, action: u16, max_steps: u32) -> Result<(), Error> {
        self.last.reward = 0.0;
        if !self.is_over() {
            let step = self.episode.step(action)?;
            self.history.actions.push(action);
            let is_truncated = self.history.actions.len() >= max_steps as usize;
            self.last =
                Transition { reward: step.reward, is_terminated: step.is_terminated, is_truncated };
        }
        Ok(())
    }
}

/// Environments of one task.
pub struct Environments {
    task: Arc<dyn Task>,
    spec: Spec,
    max_steps: u32,
    slots: Vec<Slot>,
    batch: Batch,
    device: Device,
}

impl Environments {
    /// Starts so many environments, from `seed` and the seeds after it.
    pub fn new(
        task: Arc<dyn Task>,
        count: i64,
        seed: u64,
        max_steps: i64,
        settings: Settings,
        device: Device,
    ) -> Result<Self, Error> {
        let spec = task.spec();
        let fitting = (MOST_CELLS / spec.cells).clamp(1, MOST_ENVIRONMENTS.into()) as u32;
        let count = within("num_envs", count, 1..=fitting)?;
        let max_steps = within("max_steps", max_steps, 1..=u32::MAX)?;
        let start = |index: u32| Slot::start(&*task, Rng(seed.wrapping_add(index.into())), None);
        let slots = (0..count).map(start).collect::<Result<_, _>>()?;
        Ok(Self { task, spec, max_steps, slots, batch: Batch::new(settings)?, device })
    }

    /// What draws them.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Starts a new episode in each environment that `mask` marks. One that is given no seed goes on
    /// with the random numbers that it has.
    pub fn reset(&mut self, seeds: &[Option<u64>], mask: &[bool]) -> Result<(), Error> {
        self.expect_each("seeds", seeds.len(), 1)?;
        self.expect_each("entries in the mask", mask.len(), 1)?;
        self.device.for_each(&mut self.slots, |(index, slot)| {
            if mask[index] {
                *slot = Slot::start(
                    &*self.task,
                    seeds[index].map_or(slot.history.rng, Rng),
                    Some(slot),
                )?;
            }
            Ok(())
        })
    }

    /// Takes an action in each environment, given as its parts. With `restarts`, one whose episode is
    /// over starts another instead. If any action is wrong, none is taken.
    pub fn step(&mut self, parts: &[i64], restarts: bool) -> Result<(), Error> {
        let sizes = self.spec.action_sizes;
        self.expect_each("numbers in the actions", parts.len(), sizes.len())?;
        let actions = parts.chunks(sizes.len()).enumerate().map(|(index, parts)| {
            encode(parts, sizes).ok_or_else(|| {
                Error::Input(format!(
                    "the action of environment {index} is {parts:?}; each part must be at least 0, \
                     and below its number of choices, {sizes:?}"
                ))
            })
        });
        let actions = actions.collect::<Result<Vec<u16>, _>>()?;
        self.device.for_each(&mut self.slots, |(index, slot)| {
            if restarts && slot.is_over() {
                *slot = Slot::start(&*self.task, slot.history.rng, Some(slot))?;
                return Ok(());
            }
            slot.step(actions[index], self.max_steps)
        })
    }

    /// What each environment's last step led to. After a reset, that is nothing.
    pub fn transitions(&self) -> impl Iterator<Item = Transition> {
        self.slots.iter().map(|slot| slot.last)
    }

    /// Each agent's eye.
    pub fn cameras(&self) -> impl Iterator<Item = Camera> {
        self.slots.iter().map(|slot| slot.episode.camera())
    }

    /// The counters of one environment after another.
    pub fn counters(&self) -> impl Iterator<Item = i64> {
        let indices = 0..self.spec.counters.len();
        self.slots
            .iter()
            .flat_map(move |slot| indices.clone().map(|index| slot.episode.counter(index)))
    }

    /// Draws what each agent sees.
    pub fn observe(&mut self, mut planes: Planes) -> Result<(), Error> {
        let scenes = Vec::from_iter(self.slots.iter().map(|slot| slot.episode.scene()));
        let cameras = Vec::from_iter(self.cameras().enumerate());
        self.device.draw(&mut self.batch, &scenes, &cameras, planes.reborrow())?;
        let size = self.batch.settings().size;
        let pictures = planes.rgb.unwrap_or_default().chunks_mut(3 * size.pixels());
        for (slot, rgb) in self.slots.iter().zip(pictures) {
            if let Some(banner) = slot.episode.banner() {
                paint_banner(banner, size, rgb);
            }
        }
        Ok(())
    }

    /// The state of all of them, which [`Self::restore`] takes in any process.
    pub fn save(&self) -> Vec<u8> {
        let histories = Vec::from_iter(self.slots.iter().map(|slot| &slot.history));
        let data = postcard::to_allocvec(&(self.description(), histories));
        let mut bytes =
            [STATE_MAGIC, &[STATE_FORMAT], &data.expect("numbers can be encoded")].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Brings back a state, by playing each episode again from its start. After an error, all are as
    /// they were.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let (description, histories) =
            decode_state(bytes).map_err(|cause| Error::Input(cause.into()))?;
        let own = self.description();
        if description != own {
            return Err(Error::Input(format!(
                "the state is of ({description}), and this is ({own})"
            )));
        }
        self.expect_each("environments in the state", histories.len(), 1)?;
        let mut restored = Vec::from_iter(histories.iter().map(|_| None));
        self.device.for_each(&mut restored, |(index, slot)| {
            let replaced = Some(&self.slots[index]);
            *slot = Some(Slot::replay(&*self.task, &histories[index], self.max_steps, replaced)?);
            Ok(())
        })?;
        self.slots = restored.into_iter().flatten().collect();
        Ok(())
    }

    fn description(&self) -> String {
        format!("{}, max_steps={}", self.spec.description, self.max_steps)
    }

    fn expect_each(&self, what: &str, count: usize, per_environment: usize) -> Result<(), Error> {
        let needed = per_environment * self.slots.len();
        if count == needed {
            return Ok(());
        }
        Err(Error::Input(format!("the number of {what} is {count}; it must be {needed}")))
    }
}

/// Makes one number of an action's parts, unless one is out of its range.
fn encode(parts: &[i64], sizes: &[u16]) -> Option<u16> {
    parts.iter().zip(sizes).try_rfold(0, |higher, (&part, &size)| {
        u16::try_from(part).ok().filter(|&part| part < size).map(|part| higher * size + part)
    })
}

fn decode_state(bytes: &[u8]) -> Result<(String, Vec<History>), &'static str> {
    const DAMAGED: &str = "the state is damaged";
    if !bytes.starts_with(STATE_MAGIC) {
        return Err("these bytes are no state of gridcast's environments");
    }
    let (checked, checksum) = bytes.split_last_chunk().ok_or(DAMAGED)?;
    if crc32fast::hash(checked) != u32::from_le_bytes(*checksum) {
        return Err(DAMAGED);
    }
    match checked.get(STATE_MAGIC.len()..) {
        Some([STATE_FORMAT, data @ ..]) => postcard::from_bytes(data).map_err(|_| DAMAGED),
        _ => Err("the state is from a later version of gridcast"),
    }
}

fn paint_banner(Banner { colour, percent }: Banner, size: Size, rgb: &mut [u8]) {
    let filled = (size.width() * percent).div_ceil(100) as usize;
    let rows = rgb.as_chunks_mut().0.chunks_mut(size.width() as usize);
    for row in rows.take(size.height().div_ceil(ROWS_PER_BANNER_ROW) as usize) {
        row[..filled].fill(colour);
        row[filled..].fill([0; 3]);
    }
}
