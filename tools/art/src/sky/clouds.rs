//! Banks of cloud, heaped from round puffs on a flat base.

use glam::{Vec2, Vec3, vec2};

use super::{offset, sky_noise};
use crate::math::{dome, smoothstep};
use crate::noise::{jitter, noise, random};

const PUFFS: u32 = 26;

/// A cloud, given by the middle of its base, its half width and its height.
pub struct Bank(pub [f32; 4]);

/// A visible spot of a cloud.
pub struct Billow {
    /// x right, y up and z towards the viewer.
    pub normal: Vec3,
    /// From 0 at the cloud's base to 1 at its top.
    pub rise: f32,
}

impl Bank {
    pub fn at(&self, p: Vec2) -> Option<Billow> {
        let [x, y, half_width, height] = self.0;
        let local = offset(vec2(x, y), p);
        if local.x.abs() > half_width * 1.5 || !(-4.0..height * 1.4).contains(&local.y) {
            return None;
        }
        let base = sky_noise(noise(30, 1, x as u32), p, 2) * 1.5;
        let fray = sky_noise(noise(90, 160, 7), p, 1) * 0.07;
        // Low banks are drawn out into streaks by the wind.
        let stretch = vec2((half_width / height * 0.7).max(1.3), 1.0);
        let puff = |index: u32| {
            let across = (index as f32 + 0.5) / PUFFS as f32 * 2.0 - 1.0;
            let heap = height
                * (0.24
                    + 0.76 * smoothstep(1.05, 0.0, (across - jitter(x as u32, 99) * 0.25).abs()));
            let lift = random(x as u32, index);
            let radius = heap * (0.42 - lift * 0.16);
            let from_centre =
                (local - vec2(across * half_width, lift * (heap - radius))) / stretch / radius;
            let bulge = dome(from_centre.length() + fray, 1.0);
            (bulge > 0.0).then(|| (bulge * radius - lift * heap * 0.6, from_centre.extend(bulge)))
        };
        let puffs = || (0..PUFFS).filter_map(puff);
        let (_, front) = puffs().max_by(|a, b| a.0.total_cmp(&b.0))?;
        // Leaning towards the mean of all puffs here melts small ones into larger forms.
        let mean = puffs().map(|(_, normal)| normal).sum::<Vec3>().normalize();
        let normal = front.lerp(mean, smoothstep(34.0, 12.0, height) * 0.7 + 0.15).normalize();
        (local.y > base * smoothstep(1.0, 0.6, local.x.abs() / half_width))
            .then_some(Billow { normal, rise: local.y / height })
    }
}
