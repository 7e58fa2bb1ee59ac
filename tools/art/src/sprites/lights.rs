//! Things that burn. Those that hang have a full-height canvas, and reach its top edge.

use glam::{Vec3, Vec3Swizzles, vec2, vec3};

use crate::color::{FIRE, MARBLE, VERDIGRIS};
use crate::flame::Flame;
use crate::math::{heading, smoothstep, turns_of, wave};
use crate::model::material::{BRASS, IRON};
use crate::model::shapes::{ball, bent_rod, blade, lathe, ring, rod};
use crate::model::{Material, Model, Solid, Stage};
use crate::noise::{jitter, random};
use crate::paint::outline;
use crate::picture::Picture;

pub fn brazier(phase: f32, zoom: f32) -> Picture {
    const STAGE: Stage = Stage::new(56, 96, 14.0);
    let mut model = Model::default();
    let bowl = lathe(&[(3.0, 27.0), (11.0, 29.0), (17.0, 34.0), (20.0, 41.0), (20.0, 44.0)]);
    model.add(
        BRASS.lightened(0.08),
        bowl.carved(|p| {
            (0.5 + 0.5 * wave(turns_of(p.xz()) * 16.0)) * smoothstep(42.0, 38.0, p.y) * 1.6
        }),
    );
    model.add(BRASS, ring(20.5, 1.8).at([0.0, 44.0, 0.0]));
    model.add(BRASS, lathe(&[(0.0, 18.0), (3.5, 22.0), (1.5, 25.0), (4.0, 28.0)]));
    model.add(IRON, ring(9.5, 1.2).at([0.0, 15.0, 0.0]));
    let diagonal = |solid: Solid| solid.turned(Vec3::Y, 0.125);
    let leg = bent_rod(
        &[[17.0, 35.0, 0.0], [20.0, 24.0, 0.0], [-2.0, 16.0, 0.0], [20.0, 2.5, 0.0]],
        [2.4, 1.7],
    );
    model.add_around(4, IRON, diagonal(leg));
    model.add_around(4, BRASS, diagonal(ball(2.8).at([20.0, 2.8, 0.0])));
    for coal in 0..26 {
        let at = heading(coal as f32 * 0.382) * (coal as f32 / 26.0).sqrt() * 16.0;
        let ember = Material::glowing(FIRE, 0.15 + 0.2 * wave(phase + random(coal, 0)));
        model.add(ember, ball(3.2 + jitter(coal, 1) * 0.6).at([at.x, 45.0, at.y]));
    }
    model.add_around(10, IRON, rod([20.0, 45.0, 0.0], [22.5, 51.0, 0.0], [1.5, 0.6]));
    let flame = Flame { size_texels: vec2(18.0, 45.0), tongues: 5, seed: 1 };
    flame.behind(STAGE.zoomed(zoom).render(&model), STAGE.project(vec3(0.0, 45.0, 0.0)), phase)
}

pub fn torch(phase: f32, zoom: f32) -> Picture {
    const STAGE: Stage = Stage::new(32, 112, 9.0);
    let mut model = Model::default();
    model.add(IRON, rod([0.0, 8.0, 0.0], [0.0, 66.0, 0.0], [2.0, 1.6]));
    let foot = bent_rod(
        &[[0.0, 17.0, 0.0], [9.0, 16.0, 0.0], [5.0, 2.0, 0.0], [13.0, 1.6, 0.0]],
        [1.4, 1.5],
    );
    model.add_around(4, IRON, foot.turned(Vec3::Y, 0.125));
    for y in [19.0, 42.0, 60.0] {
        model.add(
            BRASS,
            lathe(&[(2.0, -3.5), (3.8, -0.8), (3.8, 0.8), (2.0, 3.5)]).at([0.0, y, 0.0]),
        );
    }
    model.add(BRASS, lathe(&[(2.0, 64.0), (6.0, 68.0), (6.5, 70.0)]));
    model.add(Material::glowing(FIRE, 0.35 + 0.08 * wave(phase)), ball(5.8).at([0.0, 73.5, 0.0]));
    model.add_around(
        6,
        IRON,
        bent_rod(
            &[[5.5, 69.0, 0.0], [9.0, 73.0, 0.0], [6.0, 77.0, 0.0], [9.5, 82.0, 0.0]],
            [1.0, 0.7],
        ),
    );
    model.add(IRON, ring(7.4, 0.9).at([0.0, 76.0, 0.0]));
    let flame = Flame { size_texels: vec2(8.5, 34.0), tongues: 3, seed: 2 };
    flame.behind(STAGE.zoomed(zoom).render(&model), STAGE.project(vec3(0.0, 75.0, 0.0)), phase)
}

pub fn lantern() -> Picture {
    const STAGE: Stage = Stage::new(32, 128, 0.0);
    let mut model = Model::default();
    chain(&mut model, 113.0);
    let roof = lathe(&[(12.5, 102.0), (11.0, 104.0), (6.0, 107.0), (3.0, 111.0), (3.0, 112.5)]);
    model.add(Material::polished(VERDIGRIS, 0.42), roof);
    let panes = lathe(&[(7.0, 83.0), (10.0, 102.0)]);
    model.add_painted(panes, |p| {
        let from_flame = vec2(p.x, (p.y - 90.5) * 0.62).length();
        Material::glowing(FIRE, 0.36 + smoothstep(8.5, 0.5, from_flame) * 0.66)
    });
    model.add_around(
        6,
        IRON.lightened(-0.15),
        rod([7.4, 83.0, 0.0], [10.4, 102.0, 0.0], [0.8, 0.8]),
    );
    model.add(BRASS, ring(11.0, 1.2).at([0.0, 101.5, 0.0]));
    model.add(
        BRASS.lightened(0.1),
        lathe(&[(0.0, 74.0), (2.2, 76.5), (1.5, 78.5), (6.0, 80.5), (8.8, 82.0), (8.8, 84.0)]),
    );
    STAGE.render(&model)
}

pub fn chandelier() -> Picture {
    const STAGE: Stage = Stage::new(80, 128, 0.0);
    const CANDLES: u32 = 8;
    let mut model = Model::default();
    chain(&mut model, 117.0);
    model.add(
        BRASS,
        lathe(&[
            (1.0, 86.0),
            (5.5, 90.0),
            (6.0, 93.0),
            (2.0, 97.0),
            (1.6, 103.0),
            (4.0, 107.0),
            (1.6, 110.0),
            (3.0, 116.0),
        ]),
    );
    model.add(
        BRASS.lightened(0.1),
        blade(7.0, 1.5, |p| outline::star(p, 4, 6.5, 2.4)).at([0.0, 81.0, 0.0]),
    );
    let wax = Material { glow: 0.6, ..Material::matte(MARBLE, 0.9) };
    let mut wicks = Vec::new();
    for candle in 0..CANDLES {
        // Two tiers, turned so that no candle hides another.
        let (reach, y) = if candle % 2 == 0 { (37.0, 94.0) } else { (22.0, 102.0) };
        let turns = candle as f32 / CANDLES as f32 + 0.065;
        let placed = |solid: Solid| solid.turned(Vec3::Y, -turns);
        let arm = [
            [2.0, y - 2.0, 0.0],
            [reach * 0.4, y + 8.0, 0.0],
            [reach * 0.8, y - 22.0, 0.0],
            [reach, y - 1.0, 0.0],
        ];
        model.add(BRASS, placed(bent_rod(&arm, [1.3, 1.0])));
        model.add(
            BRASS.lightened(0.15),
            placed(lathe(&[(1.0, -2.0), (4.0, 0.5), (4.0, 1.5)]).at([reach, y, 0.0])),
        );
        model.add(wax, placed(lathe(&[(1.7, 1.0), (1.7, 8.0)]).at([reach, y, 0.0])));
        let wick = heading(turns) * reach;
        wicks.push(STAGE.project(vec3(wick.x, y + 8.0, wick.y)));
    }
    let light = |picture, (seed, wick)| Flame::candle(seed).behind(picture, wick, 0.0);
    (0..).zip(wicks).fold(STAGE.render(&model), light)
}

/// Hangs a chain from a ceiling rose down to `bottom_y`.
fn chain(model: &mut Model, bottom_y: f32) {
    for link in 0..((128.0 - bottom_y) / 4.0) as u32 + 1 {
        let upright = ring(1.8, 0.8).turned(Vec3::X, 0.25).scaled([1.0, 1.35, 1.0]);
        model.add(
            IRON,
            upright.turned(Vec3::Y, link as f32 / 4.0).at([0.0, bottom_y + link as f32 * 4.0, 0.0]),
        );
    }
    model.add(BRASS, lathe(&[(2.0, 125.0), (6.0, 127.5), (6.0, 131.0)]));
}
