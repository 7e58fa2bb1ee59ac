//! The land: a height field of mountains in rings around the eye, with wooded hills before them.

use glam::{Vec2, Vec3, vec2, vec3};

use super::field::{fractal, ridges};
use crate::color::{Color, rgb};
use crate::math::{heading, repeat, smoothstep};
use crate::noise::{hash, jitter, jitter2, random};

/// The land ends this far from the eye.
pub const REACH_KM: f32 = 36.0;
const VALLEY_Z_KM: f32 = -1.22;
/// The nodes across the map of coarse heights.
const MAP_NODES: usize = 1024;
const MAP_STEP_KM: f32 = 2.0 * REACH_KM / (MAP_NODES - 1) as f32;
/// The ground and its trees are never this far above the coarse map.
pub const ROUGHNESS_KM: f32 = 0.3;
/// Each ring's distance, the number of its summits, and the slope up to the tallest from the eye.
const RINGS: [(f32, u32, f32); 3] = [(10.5, 11, 0.43), (18.0, 21, 0.25), (28.0, 33, 0.14)];
/// The mountains stay low in the north, where the dusk glows.
const PASS_TURNS: f32 = 0.75;
const TREE_LINE_Z_KM: f32 = -0.05;
const SNOW_LINE_Z_KM: f32 = 0.45;
const PINE_SPACING_KM: f32 = 0.017;
const PINE_HEIGHT_KM: f32 = 0.034;

/// The shape of the land.
pub struct Terrain {
    /// The height of the bare massifs over the valleys, and the height of the land without its finer
    /// ridges, at each node of the map.
    map: Vec<Vec2>,
}

/// The top of the land at one place.
pub struct Ground {
    /// The soil or the rock, under any tree.
    pub at: Vec3,
    /// The height of the tree there, which may be zero.
    pub canopy_km: f32,
}

/// What a place looks like, before it is lit.
pub struct Cover {
    pub normal: Vec3,
    pub albedo: Color,
}

impl Terrain {
    pub fn new() -> Self {
        let summits = summits();
        let node = |index: usize| {
            let p = vec2((index % MAP_NODES) as f32, (index / MAP_NODES) as f32) * MAP_STEP_KM
                - REACH_KM;
            let bent = p + vec2(fractal(p / 3.0, 1, 2), fractal(p / 3.0, 2, 2)) * 0.5;
            let massif = summits.iter().map(|&summit| flank(summit, bent)).fold(0.0, f32::max);
            vec2(massif, eroded(p, massif, 4))
        };
        Self { map: (0..MAP_NODES * MAP_NODES).map(node).collect() }
    }

    /// A quick estimate of the height, which is within [`ROUGHNESS_KM`].
    pub fn coarse_z(&self, p: Vec2) -> f32 {
        self.mapped(p).y
    }

    pub fn ground(&self, p: Vec2) -> Ground {
        let at = p.extend(self.z(p));
        // Farther trees would be smaller than a texel.
        let stature = woods(at) * smoothstep(7.0, 3.5, p.length());
        Ground { at, canopy_km: if stature > 0.0 { pine(p) * stature } else { 0.0 } }
    }

    /// `blur_km` is the size of the finest relief that should show.
    pub fn cover(&self, &Ground { at, canopy_km }: &Ground, blur_km: f32) -> Cover {
        const ROCK: [Color; 2] = [rgb(0x505260), rgb(0x787478)];
        const PINES: [Color; 2] = [rgb(0x203834), rgb(0x506848)];
        const SNOW: Color = rgb(0xf4f4f8);
        let p = at.truncate();
        let fall = |axis: Vec2| at.z - self.z(p + axis * blur_km);
        let normal = vec3(fall(Vec2::X), fall(Vec2::Y), blur_km).normalize();
        let mottle = fractal(p * 2.5, 5, 3);
        // Snow slides off the cliffs, and reaches lowest where the ground is level.
        let drift = smoothstep(-0.5, 0.7, at.z - SNOW_LINE_Z_KM + mottle * 0.25);
        let snow = smoothstep(0.0, 0.16, normal.z - (1.0 - drift * 0.64));
        let pines =
            PINES[0].lerp(PINES[1], 0.25 + canopy_km / PINE_HEIGHT_KM * 0.8 + mottle * 0.25);
        let rock = ROCK[0].lerp(ROCK[1], 0.5 + mottle * 0.5);
        Cover { normal, albedo: rock.lerp(pines, woods(at)).lerp(SNOW, snow) }
    }

    /// The part of a light that the mountains let reach a point.
    pub fn exposure(&self, at: Vec3, to_light: Vec3) -> f32 {
        const PENUMBRA_SLOPE: f32 = 0.05;
        let start = at.with_z(at.z.max(self.coarse_z(at.truncate())));
        let clearance = |step: u32| {
            let range_km = 0.12 + (step * step) as f32 * 0.02;
            let p = start + to_light * range_km;
            (p.z - self.coarse_z(p.truncate())) / range_km
        };
        smoothstep(-PENUMBRA_SLOPE, PENUMBRA_SLOPE, (0..20).map(clearance).fold(1.0, f32::min))
    }

    fn z(&self, p: Vec2) -> f32 {
        eroded(p, self.mapped(p).x, 7)
    }

    /// Interpolates the map bilinearly.
    fn mapped(&self, p: Vec2) -> Vec2 {
        let last = Vec2::splat(MAP_NODES as f32 - 1.5);
        let at = ((p + REACH_KM) / MAP_STEP_KM).clamp(Vec2::ZERO, last);
        let node = at.as_uvec2();
        let within = at - node.as_vec2();
        let first = node.y as usize * MAP_NODES + node.x as usize;
        let row = |west: usize| self.map[west].lerp(self.map[west + 1], within.x);
        row(first).lerp(row(first + MAP_NODES), within.y)
    }
}

/// The place of each summit, with its height over the valleys as z.
fn summits() -> Vec<Vec3> {
    let ring = |(distance_km, count, steepest): (f32, u32, f32)| {
        (0..count).map(move |index| {
            let id = hash(count, index);
            let turns = (index as f32 + jitter(id, 0) * 0.3 + 0.5) / count as f32;
            let distance_km = distance_km * (1.0 + jitter(id, 1) * 0.14);
            let pass = smoothstep(0.085, 0.03, repeat(turns - PASS_TURNS, 1.0).abs());
            let slope = steepest * (0.6 + random(id, 2) * 0.4) * (1.0 - pass * 0.75);
            (heading(turns) * distance_km).extend(distance_km * slope * 0.86 + 0.3)
        })
    };
    RINGS.into_iter().flat_map(ring).collect()
}

/// The height of a mountain's flank, which grows steeper towards its summit.
fn flank(summit: Vec3, p: Vec2) -> f32 {
    let out = (p.distance(summit.truncate()) / (summit.z * 1.75)).min(1.0);
    summit.z * (1.0 - out) * (1.0 - out * 0.6)
}

/// The height of a massif with ridges cut into it. Where there is none, the ridges make hills.
fn eroded(p: Vec2, massif_km: f32, octaves: usize) -> f32 {
    // The eye looks out over open clouds.
    let clearing = smoothstep(0.7, 1.9, p.length());
    let relief = ridges(p / 3.1, 3, octaves);
    VALLEY_Z_KM + massif_km + relief * (0.92 + massif_km * 0.16) * clearing
}

/// How thickly the ground is wooded, in `0..=1`.
fn woods(at: Vec3) -> f32 {
    smoothstep(0.12, -0.12, at.z - TREE_LINE_Z_KM + fractal(at.truncate() * 3.0, 4, 2) * 0.25)
}

/// The height of a forest of cones, one to each square of a grid.
fn pine(p: Vec2) -> f32 {
    let square = (p / PINE_SPACING_KM).floor();
    let id = hash(square.x as i32 as u32, square.y as i32 as u32);
    let from_trunk = (p / PINE_SPACING_KM).distance(square + 0.5 + jitter2(id, 0) * 0.12);
    (1.0 - from_trunk * 2.0).max(0.0) * PINE_HEIGHT_KM * (0.55 + random(id, 1) * 0.45)
}
