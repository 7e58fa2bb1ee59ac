//! Indirect light: the ambient light and that of the open sky, both darkened in corners.
//!
//! Each depends only on a luxel's place and not on its cell, so neighbouring tiles show no seam.

use glam::{DVec3, IVec2};

use super::fan::{FanRay, retain_unobstructed};
use super::movers::MOTION_STEP_Q16;
use super::sites::{Plane, Sites, luxels};
use crate::math::{ONE_Q16, from_q16, heading, point_to_q16, to_q16};
use crate::world::grid::Grid;
use crate::world::light_tiles::{LUXELS_ACROSS, PLANE_LUXELS};
use crate::world::solids::{SolidList, gaps};
use crate::world::texture::pack_rgb;
use crate::world::trace::top_in_steps_q16;
use crate::world::{Rgb, Scene};

/// Ambient occlusion looks at a cube around each luxel that reaches this far to each side.
const OCCLUSION_REACH_Q16: i32 = ONE_Q16 / 2;
/// The sky is looked for in so many directions on the map, each with all of [`SKY_SLOPES`].
const SKY_HEADINGS: usize = 8;
/// These rise at about 20 and 55 degrees.
const SKY_SLOPES: [f64; 2] = [0.36, 1.4];
/// A ray has found the sky if it gets this many cells across the map, and nothing is over it there.
const SKY_REACH: f64 = 3.0;

#[derive(Debug, Default)]
pub struct Indirect {
    ambient: DVec3,
    occlusion: f64,
    sky: Option<Sky>,
}

#[derive(Debug)]
struct Sky {
    light: DVec3,
    /// The map with its doors shut and all else at its start, so that no mover changes the sky's light.
    grid: Grid,
    /// The way that each fan of rays covers on the map. None runs along a side or a diagonal of the
    /// cells, where it would graze their corners.
    offsets_q16: [IVec2; SKY_HEADINGS],
}

impl Indirect {
    pub fn new(scene: &Scene) -> Self {
        let atmosphere = &scene.level().atmosphere;
        let offset_q16 = |index: usize| {
            point_to_q16(heading((index as f64 + 0.5) * 360.0 / SKY_HEADINGS as f64) * SKY_REACH)
        };
        let sky = atmosphere.light_of_sky().map(|light| Sky {
            light: brightness(light),
            grid: scene.grid_at_start(),
            offsets_q16: std::array::from_fn(offset_q16),
        });
        Self { ambient: brightness(atmosphere.ambient), occlusion: atmosphere.occlusion, sky }
    }

    /// A luxel that only the ambient light reaches.
    pub fn ambient_luxel(&self) -> u32 {
        pack_light(self.ambient)
    }

    /// The indirect light in each luxel of a cell's tile.
    pub fn bake(&self, grid: &Grid, cell: IVec2) -> Vec<u32> {
        let mut tile = vec![self.ambient_luxel(); (grid.light_planes * PLANE_LUXELS) as usize];
        let sites = Sites::new(grid, cell, |_| true);
        let sky = self.sky.as_ref().map(|sky| (sky.light, sky.visibility(&sites, tile.len())));
        for plane in &sites.planes {
            let air = sites.lists.map(|list| air_in(list, plane));
            for luxel in luxels() {
                let index = plane.luxel_index(luxel);
                let of_sky = sky.as_ref().map_or(DVec3::ZERO, |(light, seen)| light * seen[index]);
                let shade = 1.0 - self.occlusion * obscurance(&air, luxel);
                tile[index] = pack_light((self.ambient + of_sky) * shade);
            }
        }
        tile
    }
}

impl Sky {
    /// The part of the sky that each luxel of a tile sees. That changes slowly, so it is traced for
    /// every other row and column, and interpolated between those.
    fn visibility(&self, sites: &Sites, tile_luxels: usize) -> Vec<f64> {
        let mut seen = vec![0.0; tile_luxels];
        let mut fan = Vec::new();
        for luxel in luxels().filter(|luxel| luxel % 2 == IVec2::ZERO) {
            for (point_q16, planes) in sites.shadow_points(luxel) {
                let rays = Vec::from_iter(planes.iter().flat_map(|it| rays_to_sky(it, luxel)));
                for offset_q16 in self.offsets_q16 {
                    fan.clone_from(&rays);
                    retain_unobstructed(&self.grid, point_q16, point_q16 + offset_q16, &mut fan);
                    for ray in fan.iter().filter(|ray| ray.ends_under_sky()) {
                        seen[ray.luxel] += 1.0 / (SKY_HEADINGS * SKY_SLOPES.len()) as f64;
                    }
                }
            }
        }
        for plane in &sites.planes {
            for luxel in luxels() {
                let (low, high) = (luxel & !1, (luxel + 1) & !1);
                let corners = [low, low.with_x(high.x), high.with_x(low.x), high];
                let sum: f64 = corners.iter().map(|&it| seen[plane.luxel_index(it)]).sum();
                seen[plane.luxel_index(luxel)] = sum / 4.0;
            }
        }
        seen
    }
}

fn rays_to_sky(plane: &Plane, luxel: IVec2) -> [FanRay; SKY_SLOPES.len()] {
    let z_q16 = plane.shadow_z_q16(luxel);
    SKY_SLOPES.map(|slope| {
        FanRay::new(plane.luxel_index(luxel), z_q16, z_q16 + to_q16(slope * SKY_REACH))
    })
}

/// The part of the heights around a plane that is air in a cell. Only the one gap with the most
/// counts, so that a thin ceiling makes a corner as a thick one does.
fn air_in(list: &SolidList, plane: &Plane) -> f64 {
    let overlaps_q16 = gaps(list).zip(list).map(|(gap, below)| {
        let floor_q16 = top_in_steps_q16(below, MOTION_STEP_Q16);
        gap.ceiling_q16.min(plane.z_q16 + OCCLUSION_REACH_Q16)
            - floor_q16.max(plane.z_q16 - OCCLUSION_REACH_Q16)
    });
    from_q16(overlaps_q16.fold(0, i32::max)) / from_q16(2 * OCCLUSION_REACH_Q16)
}

/// Volumetric obscurance, from the air in the 3x3 cells around. The cube around a point on a plain
/// surface is half air, and that gives 0. It is 1/2 where a wall meets the floor, and 3/4 in a corner.
fn obscurance(air: &[f64; 9], luxel: IVec2) -> f64 {
    let reach = from_q16(OCCLUSION_REACH_Q16);
    let [across, down] = luxel.to_array().map(|index| {
        let place = f64::from(index) / f64::from(LUXELS_ACROSS - 1);
        let [before, after] =
            [reach - place, place + reach - 1.0].map(|it| it.max(0.0) / 2.0 / reach);
        DVec3::new(before, 1.0 - before - after, after)
    });
    let rows = [0, 3, 6].map(|first| DVec3::from_slice(&air[first..]).dot(across));
    let blocked = (1.0 - 2.0 * DVec3::from(rows).dot(down)).max(0.0);
    // It sets in gently, since the eye sees a line where a straight ramp starts.
    blocked * (2.0 * blocked).min(1.0)
}

pub fn brightness(colour: Rgb) -> DVec3 {
    DVec3::from(colour.map(f64::from)) / 255.0
}

/// A brightness of one becomes 128, and a channel saturates at 255.
fn pack_light(light: DVec3) -> u32 {
    pack_rgb((light * 128.0 + 0.5).to_array().map(|channel| channel as u8))
}
