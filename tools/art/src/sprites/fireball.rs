//! A ball of fire in flight. It has no tail, so that one view serves from every side.

use glam::Vec2;

use crate::color::FIRE;
use crate::math::{heading, terrace, turns_of, wave};
use crate::noise::random;
use crate::picture::{Picture, Pixel};

const SPARKS: u32 = 7;

pub fn fireball(phase: f32, zoom: f32) -> Picture {
    Picture::zoomed([40, 40], zoom, |p| {
        let p = p - Vec2::splat(20.0);
        let radius = p.length();
        // Tongues trail behind the spin, and two counts of them keep the outline from being a cog.
        let turns = turns_of(p) + radius * 0.014;
        let tongues = wave(turns * 7.0 - phase) * 0.13 + wave(turns * 4.0 + phase + 0.3) * 0.08;
        let heat = 1.0 - radius / 14.5 + tongues * (radius / 11.0).min(1.2);
        let is_spark = |spark: u32| {
            let age = (phase + random(spark, 1)).fract();
            let away = heading((spark as f32 + random(spark, 2)) / SPARKS as f32 - age * 0.06);
            p.distance(away * (13.0 + age * 6.0)) < 1.3 - age * 0.8
        };
        if heat > 0.0 {
            Pixel::glowing(FIRE.at(terrace(0.08 + heat * 1.4, 10.0)))
        } else if (0..SPARKS).any(is_spark) {
            Pixel::glowing(FIRE.at(0.6))
        } else {
            Pixel::default()
        }
    })
}
