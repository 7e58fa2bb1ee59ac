//! Direct light: what one source gives to the luxels of one cell.

use std::ops::Range;

use glam::{IVec2, UVec3, Vec3Swizzles};

use super::emitter::{Emitter, SAMPLES};
use super::fan::{FanRay, retain_unobstructed};
use super::movers::Motion;
use super::sites::{Sites, luxels};
use crate::world::grid::Grid;
use crate::world::light_tiles::PLANE_LUXELS;

/// A luxel's shadow point is at most this far from it along an axis, in cells.
const LUXEL_SLACK: f64 = 1.0 / 128.0;

/// A source's part in the light of one tile. It has no colour, so a light that flickers or is
/// switched needs no rays.
#[derive(Clone, Debug, PartialEq)]
pub struct Contribution {
    /// The place in the tile of the first weight.
    first: usize,
    /// For each luxel, the source's strength in Q12, over a bit for each sample that is seen.
    weights: Box<[u16]>,
}

impl Contribution {
    /// Traces all shadow rays between a source and a cell. Returns `None` if none gets through.
    pub fn new(grid: &Grid, emitter: &Emitter, cell: IVec2) -> Option<Self> {
        Self::after(None, grid, emitter, cell, None)
    }

    /// The same, but given some motions it traces only the rays that they affect, and takes the
    /// others from `before`. The cell's planes must be as they were then.
    pub fn after(
        before: Option<&Self>,
        grid: &Grid,
        emitter: &Emitter,
        cell: IVec2,
        motions: Option<&[Motion]>,
    ) -> Option<Self> {
        if !emitter.reaches(grid, cell) {
            return None;
        }
        let sites = Sites::new(grid, cell, |z_q16| emitter.reaches_height(z_q16));
        let [first, end] = [sites.planes.first()?.index, sites.planes.last()?.index + 1]
            .map(|plane| (plane * PLANE_LUXELS) as usize);
        let dark = || Self { first, weights: vec![0; end - first].into() };
        let mut contribution = before.map_or_else(dark, Self::clone);
        contribution.trace(grid, emitter, &sites, motions);
        contribution.weights.iter().any(|&it| seen_samples(it) != 0).then_some(contribution)
    }

    /// The luxels of the tile that it has weights for.
    pub fn luxels(&self) -> Range<usize> {
        self.first..self.first + self.weights.len()
    }

    fn trace(&mut self, grid: &Grid, emitter: &Emitter, sites: &Sites, motions: Option<&[Motion]>) {
        let shadow_rays: [_; SAMPLES] =
            std::array::from_fn(|it| emitter.shadow_ray(grid, sites, it));
        let mut targets = Vec::with_capacity(sites.planes.len());
        let mut fan = Vec::with_capacity(sites.planes.len());
        for luxel in luxels() {
            let is_near =
                |it: &Motion| emitter.may_cross(sites.point(luxel), LUXEL_SLACK, &it.swept);
            if motions.is_some_and(|motions| !motions.iter().any(is_near)) {
                continue;
            }
            for (point_q16, planes) in sites.shadow_points(luxel) {
                // These are the planes that it can light, each with its luxel's shadow point.
                targets.clear();
                for plane in planes {
                    let strength_q12 =
                        (emitter.strength(sites, luxel, plane) * 4095.0 + 0.5) as u16;
                    let index = plane.luxel_index(luxel) - self.first;
                    self.weights[index] =
                        strength_q12 << SAMPLES | seen_samples(self.weights[index]);
                    if strength_q12 > 0 {
                        targets.push((index, point_q16.extend(plane.shadow_z_q16(luxel))));
                    }
                }
                for (sample, shadow_ray) in shadow_rays.iter().enumerate() {
                    fan.clear();
                    for &(index, target_q16) in &targets {
                        let ends_q16 = shadow_ray.ends_q16(target_q16);
                        if motions.is_none_or(|all| all.iter().any(|it| it.affects(ends_q16))) {
                            self.weights[index] &= !(1 << sample);
                            fan.push(FanRay::new(index, ends_q16[0].z, ends_q16[1].z));
                        }
                    }
                    let [from_q16, to_q16] = shadow_ray.ends_q16(point_q16.extend(0));
                    retain_unobstructed(grid, from_q16.xy(), to_q16.xy(), &mut fan);
                    fan.iter().for_each(|ray| self.weights[ray.luxel] |= 1 << sample);
                }
            }
        }
    }

    /// Adds its light in a colour to `sums_q16`, which are those of the tile's luxels from `first` on.
    pub fn add_to(&self, sums_q16: &mut [UVec3], first: usize, colour_q8: UVec3) {
        let weights = self.weights.get(first.saturating_sub(self.first)..).unwrap_or_default();
        let sums_q16 = sums_q16.get_mut(self.first.saturating_sub(first)..).unwrap_or_default();
        for (sum_q16, &weight) in sums_q16.iter_mut().zip(weights) {
            let part_q14 = u32::from(weight >> SAMPLES) * seen_samples(weight).count_ones();
            *sum_q16 += (colour_q8 * part_q14) >> 6;
        }
    }
}

fn seen_samples(weight: u16) -> u16 {
    weight & ((1 << SAMPLES) - 1)
}
