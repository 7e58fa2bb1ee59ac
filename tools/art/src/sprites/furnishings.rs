//! Things that stand about in halls and cellars.

use glam::{Vec3, Vec3Swizzles, vec2};

use crate::color::{OAK, Ramp, SANDSTONE, TEAL};
use crate::math::{dome, repeat, smoothstep, terrace, turns_of, wave};
use crate::model::material::{BRASS, IRON};
use crate::model::shapes::{ball, bent_rod, block, ellipsoid, lathe, ring, rod};
use crate::model::{Material, Model, Stage};
use crate::noise::{jitter, noise};
use crate::paint::masonry::veining;
use crate::paint::outline;
use crate::picture::Picture;

/// The walls' marble, with the darker steps that a round shaft needs.
const SHADED_MARBLE: Ramp = Ramp(&[0x545874, 0x86869c, 0xb4b2b8, 0xdad5cc, 0xf2ede0]);

pub fn pillar(zoom: f32) -> Picture {
    let mut model = Model::default();
    let marble = |p: Vec3| Material::matte(SHADED_MARBLE, veining(p.xy(), 8) * 0.5 + 0.26);
    let fluting = |p: Vec3| dome(repeat(turns_of(p.xz()) * 14.0, 1.0), 0.42) * 3.0;
    model.add_painted(lathe(&[(13.4, 16.0), (13.4, 106.0)]).carved(fluting), move |p| {
        marble(p).lightened(0.08 - fluting(p) * 0.17)
    });
    // Round rather than square at both ends, because a sprite turns with the viewer.
    model.add(
        Material { gloss: 0.4, ..Material::matte(TEAL, 0.5) },
        lathe(&[(20.0, 0.0), (20.0, 8.0), (19.0, 9.0)]),
    );
    model.add_painted(ring(15.5, 3.2).at([0.0, 11.5, 0.0]), marble);
    model.add(BRASS, ring(13.5, 1.7).at([0.0, 16.5, 0.0]));
    model.add(BRASS, ring(13.2, 1.6).at([0.0, 104.0, 0.0]));
    model.add(Material::matte(TEAL, 0.55), lathe(&[(12.0, 104.0), (12.5, 114.0), (16.0, 121.0)]));
    let frond = ellipsoid([1.8, 8.0, 3.0]).turned(Vec3::Z, -0.05).at([14.0, 112.5, 0.0]);
    model.add_around(
        10,
        BRASS.lightened(0.12),
        frond.blended(ball(2.4).at([17.0, 118.5, 0.0]), 2.0),
    );
    model.add_painted(lathe(&[(17.0, 121.0), (20.0, 123.5), (20.0, 134.0)]), marble);
    Stage::new(48, 128, 20.0).zoomed(zoom).render(&model)
}

pub fn barrel(zoom: f32) -> Picture {
    const STAVES: f32 = 16.0;
    let girth = |y: f32| 20.5 - (y - 25.0) * (y - 25.0) * 0.0072;
    let profile: Vec<_> = (0..=10).map(|step| step as f32 * 5.0).map(|y| (girth(y), y)).collect();
    let stave = |p: Vec3| turns_of(p.xz()) * STAVES + 0.3;
    let seam = move |p: Vec3| smoothstep(0.38, 0.5, repeat(stave(p), 1.0).abs());
    let mut model = Model::default();
    let body = lathe(&profile).clipped(|p| (p.y - 48.5).min(14.0 - p.xz().length()));
    model.add_painted(
        body.carved(move |p| seam(p) * 0.5 * smoothstep(48.0, 44.0, p.y)),
        move |p| {
            let id = (stave(p).round() + STAVES) as u32;
            let streak = terrace(noise(64, 6, id).smooth(p.xy()), 2.0);
            Material::matte(OAK, 0.58 + jitter(id, 0) * 0.09 + streak * 0.07 - seam(p) * 0.25)
        },
    );
    for y in [4.0, 15.0, 35.0, 46.0] {
        model.add(
            IRON,
            lathe(&[y - 1.8, y + 1.8].map(|y| (girth(y) + 0.8, y)))
                .clipped(|p| 15.0 - p.xz().length()),
        );
        model.add_around(10, IRON.lightened(0.2), ball(1.0).at([girth(y) + 0.7, y, 0.0]));
    }
    model.add(BRASS, rod([0.0, 24.0, 19.0], [0.0, 24.0, 24.0], [2.4, 1.6]));
    model.add(BRASS, rod([0.0, 27.0, 24.0], [0.0, 20.0, 24.0], [1.0, 1.3]));
    model.add(BRASS, block([3.0, 0.9, 0.9], 0.6).at([0.0, 28.0, 24.0]));
    Stage::new(48, 56, 16.5).zoomed(zoom).render(&model)
}

pub fn urn(zoom: f32) -> Picture {
    let mut model = Model::default();
    let neck = lathe(&[(7.0, 36.0), (5.0, 42.0), (5.5, 47.0), (9.0, 51.0)]);
    let foot = lathe(&[(9.0, 0.0), (8.5, 2.5), (4.0, 5.5), (5.0, 10.0), (12.0, 22.0)]);
    let body =
        ellipsoid([15.5, 13.5, 15.5]).at([0.0, 27.0, 0.0]).blended(neck, 3.0).blended(foot, 3.0);
    model.add_painted(body, |p| {
        let around = turns_of(p.xz()) - 0.25;
        let star = outline::star(vec2(repeat(around * 96.0, 16.0), 27.5 - p.y), 4, 5.5, 2.0);
        let scallop = 15.5 + wave(around * 12.0) * 1.5;
        match (p.y - 27.5).abs() {
            ..6.0 if star < 0.0 => BRASS.lightened(0.15),
            ..6.0 => Material::polished(TEAL, 0.25),
            ..7.5 => BRASS.lightened(0.1),
            _ if (p.y - scallop).abs() < 0.9 => Material::matte(SANDSTONE, 0.95),
            _ => Material::polished(TEAL, 0.66),
        }
    });
    model.add(BRASS, ring(8.8, 1.4).at([0.0, 51.0, 0.0]));
    model.add(BRASS, ring(8.5, 1.5).at([0.0, 1.5, 0.0]));
    model.add(BRASS, ring(5.5, 1.0).at([0.0, 43.0, 0.0]));
    model.add_pair(
        BRASS,
        bent_rod(
            &[[6.0, 46.0, 0.0], [18.0, 56.0, 0.0], [22.0, 42.0, 0.0], [13.0, 34.0, 0.0]],
            [1.2, 1.5],
        ),
    );
    Stage::new(40, 56, 10.0).zoomed(zoom).render(&model)
}
