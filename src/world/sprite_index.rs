//! A spatial hash of the sprites by cell, so that those far from a place cost it nothing.

use std::collections::HashMap;

use glam::IVec2;

use super::grid::cells_between;
use super::{Height, Level, Shape, Sprite};

/// This many cells cover the rounding between a sprite's place and the rays, even across the largest map.
const MARGIN: f64 = 0.125;
/// A sprite with a larger radius than this, in cells, would be listed in too many cells.
const LARGEST_RADIUS: f64 = 2.0;

/// Lists each sprite in the cells that it can touch as it turns.
#[derive(Debug, Default)]
pub struct SpriteIndex {
    /// `None` lists the sprites that count as being everywhere.
    lists: HashMap<Option<IVec2>, Vec<usize>>,
    /// The height of most of the level's walls. A sprite that reaches above it may show over them
    /// from any cell, so it counts as being everywhere.
    pub occluder_top: Height,
}

/// The first and the last cell under a sprite; `None` if it counts as being everywhere.
type Footprint = Option<[IVec2; 2]>;

impl SpriteIndex {
    pub fn new(level: &Level) -> Self {
        let mut index = Self { occluder_top: usual_wall_height(level), ..Self::default() };
        for (number, sprite) in level.sprites.iter().enumerate() {
            index.insert(number, index.footprint(level, sprite));
        }
        index
    }

    /// Follows a change to one of the level's sprites, which is about to be made.
    pub fn update(&mut self, level: &Level, number: usize, new: &Sprite) {
        let old = self.footprint(level, &level.sprites[number]);
        let new = self.footprint(level, new);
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

    fn footprint(&self, level: &Level, sprite: &Sprite) -> Footprint {
        let radius = sprite.width(&level.atlas) / 2.0 + MARGIN;
        let corners = [-radius, radius].map(|offset| (sprite.position + offset).floor().as_ivec2());
        // No cell stands for the part of a sprite that juts out of the map.
        let is_in_map = corners.iter().all(|&cell| level.tile(cell).is_some());
        let tile = level.tile(sprite.position.as_ivec2());
        let lift_height = tile.and_then(|tile| tile.lift_height).map_or(f64::MIN, Height::cells);
        let base = sprite.z.unwrap_or_else(|| level.floor_height(sprite.position).max(lift_height));
        let is_low = base + sprite.lift + sprite.scale <= self.occluder_top.cells();
        (radius <= LARGEST_RADIUS && is_in_map && is_low).then_some(corners)
    }
}

/// The median of the heights of a level's walls.
fn usual_wall_height(level: &Level) -> Height {
    if !level.has_heights() {
        return Height::ONE;
    }
    let walls = level.cells().filter(|(_, tile)| tile.shape == Shape::Wall);
    let mut heights: Vec<Height> = walls.map(|(_, tile)| tile.wall_height).collect();
    let middle = heights.len() / 2;
    if heights.is_empty() { level.top() } else { *heights.select_nth_unstable(middle).1 }
}

fn keys(footprint: Footprint) -> impl Iterator<Item = Option<IVec2>> {
    let cells = footprint.into_iter().flat_map(|[first, last]| cells_between(first, last));
    cells.map(Some).chain(footprint.is_none().then_some(None))
}
