//! Renders the terrain and the sea of clouds, a column at a time from near to far.
//!
//! The terrain is opaque, and takes whatever rows rise above all that is nearer. The clouds are a
//! volume under a height field, and dim each row by the distance that its ray travels in them.

use glam::{Vec2, Vec3, vec2, vec3};

use super::field::{billows, smooth};
use super::hour::Hour;
use super::terrain::{Ground, REACH_KM, ROUGHNESS_KM, Terrain};
use super::{BOTTOM_Y, HEIGHT, RADIUS, WIDTH};
use crate::color::Color;
use crate::math::{falloff, heading, smoothstep};

/// The lowest row meets nothing nearer than this.
const NEAREST_KM: f32 = 0.5;
/// Each step is this part of the distance so far, which is about the width of a texel.
const STEP: f32 = 0.0016;
const SEA_Z_KM: f32 = -0.58;
/// The clouds reach their full density this far under their tops.
const FRINGE_KM: f32 = 0.06;
const EXTINCTION_PER_KM: f32 = 26.0;
/// The air lets through a part in e at this distance.
const VISIBILITY_KM: f32 = 22.0;
/// Mist lies on the clouds. It thins by a part in e over this height, and has its own visibility.
const MIST_HEIGHT_KM: f32 = 0.8;
const MIST_VISIBILITY_KM: f32 = 4.5;
/// A row that lets through less than this is finished.
const LEAST_TRANSMITTANCE: f32 = 0.002;

/// What lies in front of the sky in one row.
#[derive(Clone, Copy)]
pub struct Foreground {
    /// This is premultiplied by its opacity.
    color: Color,
    transmittance: f32,
}

impl Foreground {
    pub fn over(self, behind: Color) -> Color {
        self.color + behind * self.transmittance
    }

    /// Adds a layer behind what is there.
    fn back_with(&mut self, color: Color, opacity: f32) {
        self.color += color * self.transmittance * opacity;
        self.transmittance *= 1.0 - opacity;
    }
}

/// Returns the rows of a column, from the bottom up.
pub fn column<H: Hour>(hour: &H, terrain: &Terrain, x: f32) -> Vec<Foreground> {
    let key = H::KEY.color * hour.key_strength(x);
    let painter = Painter { hour, terrain, x, to_key: H::KEY.direction(), key, haze: hour.haze(x) };
    let outward = heading(x / WIDTH as f32);
    let mut rows = vec![Foreground { color: Color::ZERO, transmittance: 1.0 }; HEIGHT];
    // Nothing more can show below this, which counts rows and their fractions.
    let mut closed = 0.0;
    let mut range_km = NEAREST_KM;
    while range_km < REACH_KM {
        let p = outward * range_km;
        let row_of = |z_km: f32| z_km / range_km * RADIUS - BOTTOM_Y;

        if row_of(terrain.coarse_z(p) + ROUGHNESS_KM) > closed {
            let ground = terrain.ground(p);
            let top = row_of(ground.at.z + ground.canopy_km);
            if top > closed {
                let color = painter.land(&ground, range_km);
                for (index, row) in
                    rows.iter_mut().enumerate().take(top as usize + 1).skip(closed as usize)
                {
                    // The land takes a share of the part of the row that is still open.
                    let from = closed.max(index as f32);
                    row.back_with(color, ((top - from) / (index as f32 + 1.0 - from)).min(1.0));
                }
                closed = top;
            }
        }

        if row_of(0.0) > closed {
            let sea = p.extend(sea_z(p));
            let top = row_of(sea.z);
            if top > closed {
                let color = painter.cloud(sea, range_km);
                for (index, row) in
                    rows.iter_mut().enumerate().take(top as usize + 1).skip(closed as usize)
                {
                    let depth_km = (top - index as f32) / RADIUS * range_km;
                    let density = smoothstep(0.0, FRINGE_KM, depth_km) * EXTINCTION_PER_KM;
                    let thickness = density * range_km * STEP;
                    row.back_with(color, thickness / (1.0 + thickness));
                }
            }
        }

        while rows[closed as usize].transmittance < LEAST_TRANSMITTANCE {
            closed = closed.floor() + 1.0;
        }
        range_km *= 1.0 + STEP;
    }
    rows
}

/// The top of the sea of clouds.
fn sea_z(p: Vec2) -> f32 {
    SEA_Z_KM + billows(p / 0.85, 6, 5) * 0.19 + smooth(p / 2.6, 7) * 0.08
}

/// Lights what one column shows.
struct Painter<'a, H> {
    hour: &'a H,
    terrain: &'a Terrain,
    x: f32,
    to_key: Vec3,
    key: Color,
    haze: Color,
}

impl<H: Hour> Painter<'_, H> {
    fn land(&self, ground: &Ground, range_km: f32) -> Color {
        let cover = self.terrain.cover(ground, range_km * STEP);
        let facing = smoothstep(-0.1, 0.85, cover.normal.dot(self.to_key));
        let direct = facing * self.terrain.exposure(ground.at, self.to_key);
        let lit = cover.albedo * (self.hour.skylight(self.x, cover.normal) + self.key * direct);
        let mist = falloff((ground.at.z - SEA_Z_KM).max(0.0), MIST_HEIGHT_KM);
        let misty = lit.lerp(self.haze, mist * (1.0 - falloff(range_km, MIST_VISIBILITY_KM)));
        self.distant(misty, range_km)
    }

    fn cloud(&self, top: Vec3, range_km: f32) -> Color {
        const ALBEDO: f32 = 0.97;
        // Light scatters within a cloud, which blurs its relief and wraps around its heaps.
        let blur_km = 0.025 + range_km * STEP * 2.0;
        let fall = |axis: Vec2| top.z - sea_z(top.truncate() + axis * blur_km);
        let normal = vec3(fall(Vec2::X), fall(Vec2::Y), blur_km).normalize();
        let facing = smoothstep(-0.25, 0.85, normal.dot(self.to_key));
        let direct = (0.15 + 0.85 * self.terrain.exposure(top, self.to_key)) * facing;
        let openness = 0.8 + 0.25 * smoothstep(0.0, 0.2, top.z - SEA_Z_KM);
        let light = self.hour.skylight(self.x, normal) + self.key * direct;
        self.distant(light * openness * ALBEDO, range_km)
    }

    /// Aerial perspective. The farthest land melts into the air on the horizon.
    fn distant(&self, color: Color, range_km: f32) -> Color {
        let hazy = self.haze.lerp(color, falloff(range_km, VISIBILITY_KM));
        hazy.lerp(self.hour.air(vec2(self.x, 0.0)), smoothstep(16.0, REACH_KM * 1.15, range_km))
    }
}
