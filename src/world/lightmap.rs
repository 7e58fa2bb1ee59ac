//! Light, baked with the grid walk and stored only where it differs from the ambient.
//!
//! A lit cell has a patch: a lattice of samples at each of three heights. Patches share no
//! samples, so interpolation never carries light through a wall.

use glam::{DVec2, DVec3, IVec2};

use super::dda::{Ray, traverse};
use super::grid::{Block, Grid, SOLID, cells_between};
use super::table::Table;
use super::texture::pack_rgb;
use super::{Light, Rgb};
use crate::math::{ONE_Q16, point_to_q16};

/// Samples along a side of a cell, both ends included.
pub const LATTICE_SIDE: u32 = 5;
/// Samples at one height.
pub const LATTICE_WORDS: u32 = LATTICE_SIDE * LATTICE_SIDE;
/// Lattices for the floor, the ceiling and half height, in that order.
pub const PATCH_WORDS: u32 = 3 * LATTICE_WORDS;
/// The light that shows a texel in its own colour. A channel holds up to twice as much.
pub const NEUTRAL_LIGHT: u32 = 0x80_8080;

const LATTICE_HEIGHTS: [f64; 3] = [0.0, 1.0, 0.5];
/// A light shines from four points this far apart, which softens the edges of its shadows.
const LAMP_POINTS: [DVec2; 4] = [
    DVec2::new(-0.18, -0.06),
    DVec2::new(0.06, -0.18),
    DVec2::new(0.18, 0.06),
    DVec2::new(-0.06, 0.18),
];
/// Light sees doors and pushwalls move in eighths of a cell, so it is baked eight times as they
/// pass and not on every tick.
pub const MOTION_STEP_Q16: i32 = ONE_Q16 / 8;

type Patch = [u32; PATCH_WORDS as usize];

#[derive(Debug)]
pub struct Lightmap {
    /// Patch after patch. The first holds the ambient light, for every cell without its own.
    pub samples: Table<u32>,
    free_patches: Vec<u32>,
    ambient: DVec3,
}

impl Lightmap {
    pub fn new(grid: &mut Grid, lights: &[Light], ambient: Rgb) -> Self {
        let ambient = brightness(ambient);
        let samples = Table::new(vec![pack_light(ambient); PATCH_WORDS as usize]);
        let mut lightmap = Self { samples, free_patches: Vec::new(), ambient };
        let cells = lights.iter().flat_map(cells_near).collect();
        lightmap.bake(grid, lights, cells);
        lightmap
    }

    /// Bakes again what a light that was changed from `old` to `new` can have altered.
    pub fn light_changed(&mut self, grid: &mut Grid, lights: &[Light], old: &Light, new: &Light) {
        self.bake(grid, lights, cells_near(old).chain(cells_near(new)).collect());
    }

    /// Bakes again the cells that the boxes in the `moved` cells can shadow.
    pub fn boxes_moved(&mut self, grid: &mut Grid, lights: &[Light], moved: &[IVec2]) {
        let mut cells = Vec::new();
        for light in lights {
            let home = light.position.as_ivec2();
            for &obstacle in moved.iter().filter(|&&obstacle| reaches(light, obstacle)) {
                cells
                    .extend(cells_near(light).filter(|&cell| {
                        obstacle.clamp(cell.min(home), cell.max(home)) == obstacle
                    }));
            }
        }
        self.bake(grid, lights, cells);
    }

    fn bake(&mut self, grid: &mut Grid, lights: &[Light], mut cells: Vec<IVec2>) {
        cells.retain(|&cell| grid.contains(cell));
        cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
        cells.dedup();
        for cell in cells {
            let patch = self.bake_cell(grid, lights, cell);
            let is_ambient = patch[..] == self.samples[..patch.len()];
            let index = match (grid.cell_word(cell) >> 16, is_ambient) {
                (0, true) => 0,
                (0, false) => {
                    self.free_patches.pop().unwrap_or(self.samples.len() as u32 / PATCH_WORDS)
                }
                (index, true) => {
                    self.free_patches.push(index);
                    0
                }
                (index, false) => index,
            };
            self.samples.write((index * PATCH_WORDS) as usize, &patch);
            grid.set_patch(cell, index);
        }
    }

    fn bake_cell(&self, grid: &Grid, lights: &[Light], cell: IVec2) -> Patch {
        let mut sums = [self.ambient; PATCH_WORDS as usize];
        let is_open = grid.block_at(cell).flags & SOLID == 0;
        for light in lights.iter().filter(|light| is_open && reaches(light, cell)) {
            let colour = brightness(light.colour) * light.intensity;
            for sample in 0..LATTICE_WORDS {
                let lattice =
                    DVec2::new((sample % LATTICE_SIDE).into(), (sample / LATTICE_SIDE).into());
                let point = cell.as_dvec2() + lattice / f64::from(LATTICE_SIDE - 1);
                if point.distance_squared(light.position) >= light.radius * light.radius {
                    continue;
                }
                let seen = colour * visibility(grid, light, within_cell(point, cell));
                for (level, height) in (0..).zip(LATTICE_HEIGHTS) {
                    let offset = point.extend(height) - light.position.extend(light.height);
                    sums[(level * LATTICE_WORDS + sample) as usize] +=
                        seen * falloff(light, offset);
                }
            }
        }
        sums.map(pack_light)
    }
}

/// Bright near the light, with a long tail that ends smoothly at its radius.
fn falloff(light: &Light, offset: DVec3) -> f64 {
    let squared = offset.length_squared() / (light.radius * light.radius);
    let window = (1.0 - squared).max(0.0);
    window * window / (1.0 + 8.0 * squared)
}

/// The fraction of a light that can be seen from a point.
fn visibility(grid: &Grid, light: &Light, point_q16: IVec2) -> f64 {
    let home = light.position.as_ivec2();
    let lamps_q16 = LAMP_POINTS.map(|offset| within_cell(light.position + offset, home));
    let seen = lamps_q16.into_iter().filter(|&lamp_q16| is_clear(grid, lamp_q16, point_q16));
    seen.count() as f64 / LAMP_POINTS.len() as f64
}

fn is_clear(grid: &Grid, from_q16: IVec2, to_q16: IVec2) -> bool {
    // This ray arrives at a depth of 32 cells, and its speed fits for any light's radius.
    // Its range takes in that depth, since a sample in a door's plane lights both sides of it.
    let ray = Ray::new(from_q16, (to_q16 - from_q16) << 7, (32 << 16) + 1);
    let occluder = traverse(grid, &ray, |dda, block| {
        if block.is_see_through() { None } else { dda.intersect_block(&ray, &as_light_sees(block)) }
    });
    occluder.is_err()
}

fn as_light_sees(block: &Block) -> Block {
    let [min_q16, max_q16] = [block.min_q16, block.max_q16].map(|edge| edge & -MOTION_STEP_Q16);
    Block { min_q16, max_q16, ..*block }
}

/// Keeps a point just off the sides of a cell, which may be walls.
fn within_cell(point: DVec2, cell: IVec2) -> IVec2 {
    const MARGIN_Q16: i32 = 256;
    let corner_q16: IVec2 = cell << 16;
    point_to_q16(point).clamp(corner_q16 + MARGIN_Q16, corner_q16 + ONE_Q16 - MARGIN_Q16)
}

fn reaches(light: &Light, cell: IVec2) -> bool {
    let nearest = light.position.clamp(cell.as_dvec2(), cell.as_dvec2() + 1.0);
    // A little more, for the lamp points.
    nearest.distance(light.position) < light.radius + 0.25
}

fn cells_near(light: &Light) -> impl Iterator<Item = IVec2> + use<> {
    let [min, max] = [-light.radius, light.radius].map(|r| (light.position + r).floor().as_ivec2());
    cells_between(min, max)
}

fn brightness(colour: Rgb) -> DVec3 {
    DVec3::from(colour.map(f64::from)) / 255.0
}

fn pack_light(light: DVec3) -> u32 {
    pack_rgb((light * 128.0).round().to_array().map(|channel| channel as u8))
}
