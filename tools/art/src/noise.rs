//! Hashes, and noise that repeats so that textures tile.

use glam::{IVec2, Vec2, ivec2, vec2};

use crate::math::smoothstep;
use crate::paint::CELL_TEXELS;

/// Scrambles two numbers into one.
pub fn hash(a: u32, b: u32) -> u32 {
    let mut bits = a.wrapping_mul(0x9e37_79b1) ^ b.wrapping_add(0x7f4a).wrapping_mul(0x85eb_ca77);
    for _ in 0..2 {
        bits = (bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d);
    }
    bits ^ (bits >> 16)
}

/// The `draw`th random number in `0..1` that belongs to `id`.
pub fn random(id: u32, draw: u32) -> f32 {
    (hash(id, draw) >> 8) as f32 / (1 << 24) as f32
}

/// Like [`random`], in `-1..1`.
pub fn jitter(id: u32, draw: u32) -> f32 {
    random(id, draw) * 2.0 - 1.0
}

/// A random point in `-1..1` on both axes.
pub fn jitter2(id: u32, draw: u32) -> Vec2 {
    let id = hash(id, draw);
    vec2(jitter(id, 0), jitter(id, 1))
}

/// A lattice of random features that repeats every [`CELL_TEXELS`] on both axes.
#[derive(Clone, Copy)]
pub struct Noise {
    features: IVec2,
    seed: u32,
}

/// The Voronoi region around a point.
pub struct Region {
    pub id: u32,
    /// From the region's site to the point.
    pub offset: Vec2,
    /// The distance to the region's border.
    pub inset: f32,
}

/// Noise with `across` by `down` features in each period.
pub const fn noise(across: i32, down: i32, seed: u32) -> Noise {
    Noise { features: ivec2(across, down), seed }
}

impl Noise {
    fn spacing(self) -> Vec2 {
        CELL_TEXELS / self.features.as_vec2()
    }

    fn id(self, node: IVec2) -> u32 {
        let node = node.rem_euclid(self.features);
        hash((node.y * self.features.x + node.x) as u32, self.seed)
    }

    /// Gradient noise, roughly in `-1..1`.
    pub fn smooth(self, p: Vec2) -> f32 {
        let p = p / self.spacing();
        let node = p.floor().as_ivec2();
        let within = p - p.floor();
        let corner = |x, y| {
            let id = self.id(node + ivec2(x, y));
            // The constant term hides the lattice, on which pure gradient noise is zero.
            jitter2(id, 0).dot(within - ivec2(x, y).as_vec2()) * 1.5 + jitter(id, 1) * 0.4
        };
        let ease = within.map(|t| smoothstep(0.0, 1.0, t));
        let row = |y| corner(0, y) * (1.0 - ease.x) + corner(1, y) * ease.x;
        row(0) * (1.0 - ease.y) + row(1) * ease.y
    }

    /// Sums `octaves` of ever finer and fainter [`Self::smooth`] noise.
    pub fn fractal(self, p: Vec2, octaves: u32) -> f32 {
        let octave = |level: u32| {
            let finer = Self { features: self.features << level, seed: hash(self.seed, level) };
            finer.smooth(p) / (1 << level) as f32
        };
        (0..octaves).map(octave).sum()
    }

    /// A smooth random displacement of up to about one texel.
    pub fn drift(self, p: Vec2) -> Vec2 {
        vec2(self.smooth(p), Self { seed: !self.seed, ..self }.smooth(p))
    }

    /// The Voronoi region in which `p` lies.
    pub fn region(self, p: Vec2) -> Region {
        let home = (p / self.spacing()).floor().as_ivec2();
        let mut sites: [_; 9] = std::array::from_fn(|index| {
            let node = home + ivec2(index as i32 % 3, index as i32 / 3) - 1;
            let id = self.id(node);
            (id, p - (node.as_vec2() + 0.5 + jitter2(id, 0) * 0.36) * self.spacing())
        });
        sites.sort_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()));
        let (id, offset) = sites[0];
        let to_border =
            |&(_, other): &(u32, Vec2)| (offset + other).dot((other - offset).normalize()) / 2.0;
        let inset = sites[1..].iter().map(to_border).fold(f32::MAX, f32::min);
        Region { id, offset, inset }
    }
}
