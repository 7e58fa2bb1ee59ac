//! Which sprites are where, so that those far from a place cost it nothing.

use std::collections::HashMap;

use glam::IVec2;

use super::grid::cells_between;
use super::{Level, Sprite};

/// Covers the rounding between a sprite's place and the rays, even across the largest map.
const MARGIN: f64 = 0.125;
/// A sprite that reaches farther than this from its middle would be listed in too many cells.
const LONGEST_REACH: f64 = 2.0;

/// Lists each sprite in the cells that it can touch as it turns.
#[derive(Debug, Default)]
pub struct SpriteIndex {
    /// `None` lists the sprites that count as being everywhere.
    lists: HashMap<Option<IVec2>, Vec<usize>>,
}

/// The first and the last cell under a sprite; `None` if it is a very wide one.
type Footprint = Option<[IVec2; 2]>;

impl SpriteIndex {
    pub fn new(level: &Level) -> Self {
        let mut index = Self::default();
        for (number, sprite) in level.sprites.iter().enumerate() {
            index.insert(number, footprint(level, sprite));
        }
        index
    }

    /// Follows a change to one of the level's sprites, which is about to be made.
    pub fn update(&mut self, level: &Level, number: usize, new: &Sprite) {
        let (old, new) = (footprint(level, &level.sprites[number]), footprint(level, new));
        if old != new {
            for key in keys(old) {
                self.lists.entry(key).or_default().retain(|&listed| listed != number);
            }
            self.insert(number, new);
        }
    }

    /// The sprites that may touch any of the cells, some of them more than once.
    pub fn near(&self, cells: impl IntoIterator<Item = IVec2>) -> impl Iterator<Item = usize> {
        let keys = cells.into_iter().map(Some).chain([None]);
        keys.filter_map(|key| self.lists.get(&key)).flatten().copied()
    }

    fn insert(&mut self, number: usize, footprint: Footprint) {
        keys(footprint).for_each(|key| self.lists.entry(key).or_default().push(number));
    }
}

fn footprint(level: &Level, sprite: &Sprite) -> Footprint {
    let reach = sprite.width(&level.atlas) / 2.0 + MARGIN;
    let corner = |offset: f64| (sprite.position + offset).floor().as_ivec2();
    (reach <= LONGEST_REACH).then(|| [corner(-reach), corner(reach)])
}

fn keys(footprint: Footprint) -> impl Iterator<Item = Option<IVec2>> {
    let cells = footprint.into_iter().flat_map(|[first, last]| cells_between(first, last));
    cells.map(Some).chain(footprint.is_none().then_some(None))
}
