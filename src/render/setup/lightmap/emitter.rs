//! The shape of a source of direct light: how strong it is at a luxel, and where its shadow rays run.

use glam::{DVec2, DVec3, IVec2, IVec3, Vec3Swizzles};

use super::movers::Bounds;
use super::sites::{BIAS_Q16, Plane, Sites, within_cell};
use crate::math::{from_q16, heading, point_to_q16, to_q16};
use crate::world::grid::{Grid, SOLID, cells_between};
use crate::world::solids::gap_at;
use crate::world::{Level, Light, Scene, Sun};

/// A light is a small area light, sampled at these offsets in cells, which softens its shadows.
/// They lie on a rotated grid, so that a shadow along either axis has four steps.
const AREA_SAMPLES: [DVec2; SAMPLES] = [
    DVec2::new(-0.18, -0.06),
    DVec2::new(0.06, -0.18),
    DVec2::new(0.18, 0.06),
    DVec2::new(-0.06, 0.18),
];
pub const SAMPLES: usize = 4;
/// No area sample is farther than this from its light along an axis, in cells.
const AREA_RADIUS: f64 = 0.2;
/// The sun is sampled at the same offsets, with so many degrees for each cell. That is wider than
/// the real one, so that its shadows hide the steps between luxels.
const SUN_DEG_PER_CELL: f64 = 12.0;
/// So its rays stray less than this from their mean direction, for each cell that they cover.
const SUN_SPREAD: f64 = 0.05;
/// A sprite or a door has no normal that a luxel could know. It gets this part of the sun.
const SUN_ON_THINGS: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Emitter {
    /// A point light, without its colour, and the starts of its shadow rays.
    Point { light: Light, centre: DVec3, samples_q16: [IVec3; SAMPLES] },
    /// The directions towards the sun: on the map, of its middle, and of its samples.
    Sun { heading: DVec2, direction: DVec3, samples: [DVec3; SAMPLES] },
}

impl Emitter {
    pub fn point(scene: &Scene, light: &Light) -> Self {
        let home = light.position.as_ivec2();
        let z_q16 = source_q16(scene, light).z;
        let sample =
            |offset| within_cell(point_to_q16(light.position + offset), home).extend(z_q16);
        Self::Point {
            light: Light { colour: [0; 3], intensity: 0.0, flicker: 0.0, ..*light },
            centre: light.position.extend(base_of(scene.level(), light) + light.height),
            samples_q16: AREA_SAMPLES.map(sample),
        }
    }

    pub fn sun(sun: &Sun) -> Self {
        let sample = |offset: DVec2| {
            let turn_deg = offset * SUN_DEG_PER_CELL;
            let elevation_deg = (sun.elevation_deg + turn_deg.y).clamp(0.5, 90.0);
            Sun::new(sun.angle_deg + turn_deg.x, elevation_deg).direction()
        };
        Self::Sun {
            heading: heading(sun.angle_deg),
            direction: sun.direction(),
            samples: AREA_SAMPLES.map(sample),
        }
    }

    /// The cells of the map that it may light.
    pub fn cells(&self, grid: &Grid) -> Vec<IVec2> {
        match self {
            Self::Point { light, .. } => light.cells().filter(|&it| grid.contains(it)).collect(),
            Self::Sun { .. } => cells_between(IVec2::ZERO, grid.size.as_ivec2() - 1).collect(),
        }
    }

    pub fn reaches(&self, grid: &Grid, cell: IVec2) -> bool {
        match self {
            // In a flat level, no light hangs above the walls.
            Self::Point { light, .. } => {
                light.reaches(cell) && (grid.has_heights || grid.block_at(cell).flags & SOLID == 0)
            }
            Self::Sun { .. } => true,
        }
    }

    pub fn reaches_height(&self, z_q16: i32) -> bool {
        match self {
            Self::Point { light, centre, .. } => (from_q16(z_q16) - centre.z).abs() < light.radius,
            Self::Sun { .. } => true,
        }
    }

    /// The part of its light that reaches a luxel which sees all of it.
    pub fn strength(&self, sites: &Sites, luxel: IVec2, plane: &Plane) -> f64 {
        match self {
            Self::Point { light, centre, .. } => {
                falloff(light, sites.point(luxel).extend(from_q16(plane.z_q16)) - centre)
            }
            Self::Sun { direction, .. } => sun_cosine(*direction, luxel, plane),
        }
    }

    /// How the shadow rays run between one of its samples and a cell, which must have a plane.
    pub fn shadow_ray(&self, grid: &Grid, sites: &Sites, sample: usize) -> ShadowRay {
        match self {
            Self::Point { samples_q16, .. } => ShadowRay::From(samples_q16[sample]),
            Self::Sun { samples, .. } => {
                // The ray ends once it is above all solids, or else must have left the map.
                let direction = samples[sample];
                let rise = from_q16(grid.top_q16 + BIAS_Q16 - sites.planes[0].z_q16);
                let widest = f64::from(grid.size.max_element());
                let length = (rise / direction.z).min(widest / direction.xy().abs().max_element());
                ShadowRay::Along(IVec3::from((direction * length).to_array().map(to_q16)))
            }
        }
    }

    /// Whether any of its shadow rays may pass over or through a box.
    pub fn may_reach(&self, bounds: &Bounds) -> bool {
        match self {
            Self::Point { light, .. } => {
                bounds.is_near_line(light.position, light.position, light.radius + AREA_RADIUS)
            }
            Self::Sun { .. } => true,
        }
    }

    /// Whether a shadow ray of a luxel within `slack` of a point may pass over or through a box.
    pub fn may_cross(&self, point: DVec2, slack: f64, bounds: &Bounds) -> bool {
        match self {
            Self::Point { light, .. } => {
                bounds.is_near_line(point, light.position, slack.max(AREA_RADIUS))
            }
            Self::Sun { heading, .. } => {
                let reach = bounds.farthest_from(point) + 2.0 * slack;
                bounds.is_near_line(point, point + heading * reach, slack + SUN_SPREAD * reach)
            }
        }
    }
}

/// How the shadow rays of one sample run.
#[derive(Clone, Copy, Debug)]
pub enum ShadowRay {
    /// They start at this point, so that a light within a wall shines out of it.
    From(IVec3),
    /// They start at their luxels, and cover this offset.
    Along(IVec3),
}

impl ShadowRay {
    pub fn ends_q16(self, luxel_q16: IVec3) -> [IVec3; 2] {
        match self {
            Self::From(light_q16) => [light_q16, luxel_q16],
            Self::Along(offset_q16) => [luxel_q16, luxel_q16 + offset_q16],
        }
    }
}

/// The point that a light shines from. It is clear of its cell's sides, and a light that is in a
/// ceiling or a slab shines from just under that.
pub fn source_q16(scene: &Scene, light: &Light) -> IVec3 {
    let home = light.position.as_ivec2();
    let z_q16 = to_q16(base_of(scene.level(), light)) + to_q16(light.height).max(BIAS_Q16);
    let ceiling_q16 = gap_at(scene.grid.bare_list(home), z_q16 - 1).ceiling_q16;
    within_cell(point_to_q16(light.position), home).extend(z_q16.min(ceiling_q16 - BIAS_Q16))
}

/// The height of what a light stands on.
fn base_of(level: &Level, light: &Light) -> f64 {
    light.z.unwrap_or_else(|| level.floor_height(light.position))
}

/// A windowed inverse-square law, which ends smoothly at the light's radius. The factor of 8 halves
/// the light at about a third of that radius.
fn falloff(light: &Light, offset: DVec3) -> f64 {
    let squared = offset.length_squared() / (light.radius * light.radius);
    let window = (1.0 - squared).max(0.0);
    window * window / (1.0 + 8.0 * squared)
}

/// Lambert's cosine for the surface that a luxel lies on. It has no sign, since a surface that is
/// turned away from the sun is in its own shadow.
fn sun_cosine(direction: DVec3, luxel: IVec2, plane: &Plane) -> f64 {
    if plane.is_on_flat {
        return direction.z;
    }
    let [north_west, north_east, south_west, south_east] = plane.ends_at(luxel).map(f64::from);
    let facing = DVec2::new(
        north_west + south_west - north_east - south_east,
        north_west + north_east - south_west - south_east,
    );
    match facing.abs() {
        DVec2::ZERO => SUN_ON_THINGS,
        facing => facing.dot(direction.xy().abs()) / facing.element_sum(),
    }
}
