//! The game on levels with heights, which are small and built in code.

mod enemies;
mod lifts;
mod records;
mod walking;
mod wandering;

use glam::{DVec3, IVec2};

use super::{FIRE, FORWARD, STILL, USE, hold};
use crate::formats::game::builtin_tables;
use crate::game::start::StartParameters;
use crate::game::{Game, Input, Look};
use crate::world::gameplay::{EntityKind, Special};
use crate::world::{
    Atlas, Axis, Camera, Height, Level, Shape, Slab, Slabs, Sprite, Texel, Texture, Tile,
};

const JUMP: Input = Input { jump: true, ..STILL };
const BACK: Input = Input { forward: -127, ..STILL };

fn height(cells: f64) -> Height {
    Height::new(cells).unwrap()
}

/// A level under the open sky, which the methods below fill in. The player starts in the north-west
/// cell and faces east.
struct Site {
    level: Level,
    ground: Tile,
}

impl Site {
    /// Each character is a cell. A digit is a floor of so many quarters of a cell, `#` is a wall
    /// that is four cells high, and `=` is a bridge from 0.75 to 1 over a floor at 0. Rows are
    /// separated by slashes.
    fn new(rows: &str) -> Self {
        let rows: Vec<&str> = rows.split('/').collect();
        let mut atlas = Atlas::default();
        let grey = Texture::from_fn(4, 4, |_, _| Texel::new([99, 99, 99, 255], 0)).unwrap();
        let ground = Tile::open(atlas.add(grey).unwrap(), None);
        let mut level = Level::new(rows[0].len() as u32, rows.len() as u32, atlas, ground).unwrap();
        level.gameplay.tables = builtin_tables().clone();
        let mut site = Self { level, ground }.start(0.5, 0.5, 0.0);
        for (y, row) in (0..).zip(rows) {
            for (x, letter) in (0..).zip(row.chars()) {
                site = match letter {
                    '#' => site.shape([x, y], Shape::Wall, 0.0, 4.0),
                    '=' => site.slab([x, y], 0.75, 1.0),
                    digit => site.floor([x, y], f64::from(digit.to_digit(10).unwrap()) / 4.0),
                };
            }
        }
        site
    }

    fn start(mut self, x: f64, y: f64, z: f64) -> Self {
        self.level.start = Camera::new(x, y, 0.0).with_floor_height(z);
        self
    }

    fn edit(mut self, cell: [i32; 2], change: impl FnOnce(Tile) -> Tile) -> Self {
        let tile = change(*self.level.tile(cell.into()).unwrap());
        self.level.try_set(cell.into(), tile).unwrap();
        self
    }

    fn floor(self, cell: [i32; 2], z: f64) -> Self {
        self.edit(cell, |tile| tile.with_floor_height(height(z)))
    }

    /// Adds a ceiling of no thickness.
    fn ceiling(self, cell: [i32; 2], z: f64) -> Self {
        self.edit(cell, |tile| {
            let tile = tile.with_ceiling(Some(tile.floor));
            tile.with_ceiling_height(height(z)).with_roof_height(height(z))
        })
    }

    fn slab(self, cell: [i32; 2], bottom: f64, top: f64) -> Self {
        self.edit(cell, |tile| {
            let slab = Slab::new(height(bottom), height(top), tile.floor);
            tile.with_slabs(Slabs::new(&[&tile.slabs[..], &[slab]].concat()).unwrap())
        })
    }

    fn shape(self, cell: [i32; 2], shape: Shape, base: f64, top: f64) -> Self {
        self.edit(cell, |tile| {
            let tile = tile.with_shape(shape).with_wall_height(height(top));
            tile.with_base_height(Some(height(base)))
        })
    }

    fn lift(self, cell: [i32; 2], other_end: f64) -> Self {
        self.edit(cell, |tile| tile.with_lift_height(Some(height(other_end))))
    }

    fn special(mut self, cell: [i32; 2], special: Special) -> Self {
        self.level.gameplay.specials.insert(cell, special);
        self
    }

    /// Adds an enemy that faces west, or a pickup, or with any other name a solid sprite.
    fn thing(mut self, name: &str, cell: [i32; 2], z: f64) -> Self {
        let position = IVec2::from(cell).as_dvec2() + 0.5;
        let entity = EntityKind::named(builtin_tables(), name);
        let sprite = Sprite::new(position.x, position.y, self.ground.floor).with_angle_deg(180.0);
        self.level.add_sprite(sprite.with_z(Some(z)).with_solid(true), entity).unwrap();
        self
    }

    fn play(self) -> Game {
        StartParameters::new("").begin_in(self.level).unwrap()
    }
}

fn feet(game: &Game) -> DVec3 {
    game.state.player.feet_q16().as_dvec3() / 65536.0
}

/// Returns where the player's feet end up.
fn go(game: &mut Game, input: Input, ticks: u32) -> DVec3 {
    hold(game, input, ticks);
    feet(game)
}

/// Returns the height of the eye in each tick.
fn eye_track(game: &mut Game, input: Input, ticks: u32) -> Vec<f64> {
    let eye = |game: &Game| game.view(1.0, Look::default(), false).z();
    let before = eye(game);
    let after = (0..ticks).map(|_| {
        game.tick(&input);
        eye(game)
    });
    std::iter::once(before).chain(after).collect()
}

fn largest_change(track: &[f64]) -> f64 {
    track.array_windows().map(|[before, after]| (after - before).abs()).fold(0.0, f64::max)
}

const DOOR: Shape = Shape::Door(Axis::X);
