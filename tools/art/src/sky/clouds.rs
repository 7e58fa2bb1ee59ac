//! The clouds overhead: one level sheet, which perspective draws out into streaks near the horizon.

use glam::{Vec2, vec2};

use super::field::{band_limited, smooth};
use super::hour::Hour;
use super::{RADIUS, WIDTH};
use crate::color::Color;
use crate::math::{heading, smoothstep};

const SHEET_Z_KM: f32 = 3.6;
/// The size of one cloud. The wind draws it out from east to west.
const FEATURE_KM: Vec2 = vec2(6.0, 3.8);
/// The air hides the clouds that are farther than this.
const REACH_KM: f32 = 70.0;
/// Each cloud is shaded by how much of it lies these distances towards the light.
const SHADOWS_KM: [f32; 3] = [0.14, 0.36, 0.8];

/// Lays the clouds over the colour `behind` them, at a place on the panorama.
pub fn overhead(hour: &impl Hour, p: Vec2, behind: Color) -> Color {
    let cloudiness = hour.cloudiness(p);
    let range_km = SHEET_Z_KM * RADIUS / p.y;
    if cloudiness == 0.0 || !(0.0..REACH_KM).contains(&range_km) {
        return behind;
    }
    let at = heading(p.x / WIDTH as f32) * range_km / FEATURE_KM;
    // A texel's footprint on the sheet is longest along the ray.
    let footprint = range_km / p.y / FEATURE_KM.max_element();
    // The weather gathers the clouds into banks.
    let least = 1.3 - cloudiness * 1.3 + smooth(at * 0.35, 9) * 0.25;
    let thickness = |at: Vec2| band_limited(at, 8, footprint) - least;
    let here = thickness(at);
    if here <= 0.0 {
        return behind;
    }
    let shadow = |km: f32| {
        smoothstep(-0.3, 0.4, thickness(at + hour.to_cloud_light() * km / FEATURE_KM) - here * 0.6)
    };
    let light = 1.0 - SHADOWS_KM.map(shadow).iter().sum::<f32>() / SHADOWS_KM.len() as f32;
    let opacity = smoothstep(0.0, 0.32, here) * smoothstep(REACH_KM, 5.0, range_km);
    behind.lerp(hour.cloud(p, light), opacity * 0.96)
}
