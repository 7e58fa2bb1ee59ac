//! A spatial hash of the sprites by cell, so that those far from a place cost it nothing.

use std::collections::HashMap;

use glam::IVec2;

use super::grid::cells_between;
use super::{Level, Sprite};

/// This many cells cover the rounding between a sprite's place and the rays, even across the largest map.
const MARGIN: f64 = 0.125;
/// A sprite with a larger radius than this, in cells, would be listed in too many cells.
const LARGEST_RADIUS: f64 = 2.0;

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
        let old = footprint(level, &level.sprites[number]);
        let new = footprint(level, new);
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
        for key in keys(footprint) {
            self.lists.entry(key).or_default().push(number);
        }
    }
}

fn footprint(level: &Level, sprite: &Sprite) -> Footprint {
    let radius = sprite.width(&level.atlas) / 2.0 + MARGIN;
    let corner = |offset: f64| (sprite.position + offset).floor().as_ivec2();
    (radius <= LARGEST_RADIUS).then(|| [corner(-radius), corner(radius)])
}

fn keys(footprint: Footprint) -> impl Iterator<Item = Option<IVec2>> {
    let cells = footprint.into_iter().flat_map(|[first, last]| cells_between(first, last));
    cells.map(Some).chain(footprint.is_none().then_some(None))
}
