//! Blocks laid in a bond, and the dressed stone they are made of.

use std::f32::consts::TAU;

use glam::{Vec2, vec2, vec3};

use super::{CELL_TEXELS, Texel, outline, wrap};
use crate::color::{Ramp, rgb, shade};
use crate::math::{repeat, smoothstep, terrace, turns_of};
use crate::noise::{hash, jitter, jitter2, noise, random};

/// Rectangles that cover a cell, as centre and half size; they may wrap around its edges.
pub struct Bond(Vec<(Vec2, Vec2)>);

/// The block around a point.
#[derive(Clone, Copy)]
pub struct Block {
    pub id: u32,
    /// From the block's centre to the point.
    pub offset: Vec2,
    /// The distance to the middle of the nearest joint.
    pub inset: f32,
}

impl Bond {
    /// From `[left, top, width, height]` rectangles.
    pub fn slabs(rectangles: impl IntoIterator<Item = [i32; 4]>) -> Self {
        let slab = |rectangle: [i32; 4]| {
            let [left, top, width, height] = rectangle.map(|texels| texels as f32);
            let half_size = vec2(width, height) / 2.0;
            (vec2(left, top) + half_size, half_size)
        };
        Self(rectangles.into_iter().map(slab).collect())
    }

    /// From courses, top down: each one's height, and the rising positions of its joints.
    pub fn courses(courses: &[(i32, &[i32])]) -> Self {
        let mut rectangles = Vec::new();
        let mut top = 0;
        for &(height, joints) in courses {
            let rights = joints[1..].iter().copied().chain([joints[0] + CELL_TEXELS as i32]);
            let block = |(&left, right): (&i32, i32)| [left, top, right - left, height];
            rectangles.extend(joints.iter().zip(rights).map(block));
            top += height;
        }
        Self::slabs(rectangles)
    }

    /// The block nearest to `p`, with its corners rounded to `corner_radius`.
    pub fn block(&self, p: Vec2, corner_radius: f32) -> Block {
        let block = |(id, &(centre, half_size)): (u32, &(Vec2, Vec2))| {
            let offset = wrap(p - centre);
            Block { id, offset, inset: -outline::rounded_rect(offset, half_size, corner_radius) }
        };
        let blocks = (0..).zip(&self.0).map(block);
        blocks.max_by(|a, b| a.inset.total_cmp(&b.inset)).expect("a bond has blocks")
    }
}

/// A kind of stone, and how the mason has worked it.
#[derive(Clone, Copy)]
pub struct Stonework {
    pub ramp: Ramp,
    pub mortar: u32,
    /// How far a block's tone may lie from the middle of the ramp.
    pub variety: f32,
    /// From 0 for sawn faces to 1 for hewn and chipped ones.
    pub roughness: f32,
    pub bevel_texels: f32,
    /// The number of chisel facets across and down a cell.
    pub facets: [i32; 2],
    pub seed: u32,
}

impl Stonework {
    /// The texel at `p` of this stone laid in `bond`.
    pub fn laid(&self, bond: &Bond, p: Vec2) -> Texel {
        let wobble = noise(9, 9, self.seed).drift(p) * self.roughness * 0.9;
        self.dressed(bond.block(p + wobble, 1.5 + 2.5 * self.roughness), p)
    }

    /// The texel at `p`, which lies in `block`.
    pub fn dressed(&self, block: Block, p: Vec2) -> Texel {
        let id = hash(block.id, self.seed);
        let chip = smoothstep(0.35, 0.9, noise(15, 15, id).smooth(p)) * 1.8 * self.roughness;
        let inset = block.inset - 0.8 - chip;
        if inset < 0.0 {
            let grit = terrace(noise(20, 20, self.seed).smooth(p), 2.0);
            return Texel::matte(shade(rgb(self.mortar), 1.0 + grit * 0.12), -2.2);
        }
        let rim = 1.0 - (inset / self.bevel_texels).min(1.0);
        let mut texel = self.face(id, p).raised(-1.7 * rim * rim);
        // Each block is a little lighter on top, as if cushioned.
        let cushion = (-block.offset.y / (block.offset.y.abs() + block.inset)).clamp(-1.0, 1.0);
        texel.color = shade(texel.color, 1.0 + terrace(cushion, 2.0) * 0.035);
        texel
    }

    /// The texel at `p` of an endless face of the block `id`.
    pub fn face(&self, id: u32, p: Vec2) -> Texel {
        let [across, down] = self.facets;
        let ragged = p + noise(24, 24, id).drift(p) * 1.6;
        let facet = noise(across, down, id).region(ragged);
        let flake = terrace(noise(across / 2, down / 2, id).fractal(p, 3), 1.5);
        let mottle = terrace(noise(across, down, !id).fractal(p, 3), 2.0);
        let tone = 0.52
            + jitter(id, 0) * self.variety
            + flake * 0.05
            + mottle * 0.04
            + jitter(facet.id, 1) * 0.05 * self.roughness;
        let mut height =
            (flake * 0.75 + facet.offset.dot(jitter2(facet.id, 2)) * 0.07) * self.roughness;

        let pit = noise(14, 14, id).region(p);
        if random(pit.id, 1) < 0.2
            && (pit.offset * vec2(0.65, 1.0)).length() < 0.5 + random(pit.id, 2) * 0.7
        {
            height -= 0.9;
        }
        let crack = noise(3, 3, id).region(ragged).inset;
        if crack < 0.5 && random(id, 3) < 0.3 * self.roughness {
            // Shallow, because a bold crack gives the repeat away.
            height -= 0.6;
        }
        let warmth = jitter(id, 4) * self.variety * 0.09;
        Texel::matte(self.ramp.at(tone) + vec3(warmth, warmth * 0.3, -warmth * 0.6), height)
    }
}

/// The tone of veined marble at `p`, around 0.65.
pub fn veining(p: Vec2, seed: u32) -> f32 {
    let slanted = vec2(p.x + p.y, p.y) + noise(5, 5, seed).drift(p) * 5.0;
    let cloud = noise(4, 1, seed).fractal(slanted, 4);
    let strength = smoothstep(-0.5, 0.5, noise(3, 3, !seed).smooth(p));
    let vein = smoothstep(0.1, 0.0, cloud.abs()) * 0.3 + smoothstep(0.35, 0.0, cloud.abs()) * 0.1;
    0.68 + terrace(cloud * 0.08 - vein * strength, 16.0)
}

/// The stone around `p` in a band `thickness` wide that frames an [`outline::arch`].
pub fn voussoir(
    p: Vec2,
    half_width: f32,
    radius: f32,
    thickness: f32,
    length: f32,
) -> Option<Block> {
    let across = outline::arch(p, half_width, radius) - thickness / 2.0;
    let along = if p.y < 0.0 {
        turns_of(vec2(p.x.abs() + radius - half_width, p.y)) * TAU * (radius + thickness / 2.0)
    } else {
        p.y
    };
    let offset = vec2(across, repeat(along - length / 2.0, length));
    let id = hash((along / length).floor() as i32 as u32, u32::from(p.x < 0.0));
    let inset = -outline::rounded_rect(offset, vec2(thickness, length) / 2.0, 1.5);
    (across.abs() < thickness / 2.0).then_some(Block { id, offset, inset })
}
