//! Plants, modelled leaf by leaf.

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};

use crate::color::{LEAF, Ramp};
use crate::math::{heading, terrace, wave};
use crate::model::shapes::{ball, bent_rod, bezier, ellipsoid, rod};
use crate::model::{Material, Model, Stage};
use crate::noise::{hash, jitter, noise};
use crate::picture::Picture;

const BARK: Ramp = Ramp(&[0x2c2228, 0x4c3830, 0x6e5440, 0x927858, 0xb4a07c]);
/// The centre and radius of each bough's mass of leaves.
const BOUGHS: [([f32; 3], f32); 10] = [
    ([2.0, 108.0, -4.0], 20.0),
    ([-23.0, 101.0, 0.0], 17.0),
    ([26.0, 99.0, -2.0], 17.0),
    ([-41.0, 80.0, 2.0], 15.0),
    ([42.0, 78.0, 0.0], 15.0),
    ([-3.0, 91.0, 19.0], 16.0),
    ([-24.0, 73.0, 16.0], 13.0),
    ([21.0, 76.0, 17.0], 14.0),
    ([-14.0, 78.0, -22.0], 18.0),
    ([20.0, 72.0, -20.0], 15.0),
];
const LEAVES_PER_BOUGH: u32 = 440;
/// Successive things turned by this share of a circle never line up.
const GOLDEN_TURNS: f32 = 0.381_966;

pub fn tree(zoom: f32) -> Picture {
    broadleaf(LEAF, zoom)
}

/// The same tree in blossom.
pub fn cherry(zoom: f32) -> Picture {
    broadleaf(Ramp(&[0x5c2850, 0xa04878, 0xdc7ca0, 0xf8b4c4, 0xffe8e8]), zoom)
}

/// A slender spire of foliage, two cells tall.
pub fn cypress(zoom: f32) -> Picture {
    const NEEDLES: Ramp = Ramp(&[0x122c2c, 0x1c4636, 0x30663e, 0x548a48, 0x8cb05c]);
    const SPRAYS: u32 = 2400;
    let radius_at = |up: f32| 1.0 + 22.0 * wave(libm::powf(up, 0.6) / 2.0);
    let mut model = Model::default();
    let trunk = rod(Vec3::ZERO, vec3(0.0, 40.0, 0.0), [4.5, 3.0]);
    model.add(Material::matte(BARK, 0.5), trunk.clipped(|p| -p.y));
    model.add(Material::matte(NEEDLES, 0.2), ellipsoid([17.0, 90.0, 17.0]).at(Vec3::Y * 106.0));
    for spray in 0..SPRAYS {
        let up = (spray as f32 + 0.5) / SPRAYS as f32;
        let around = heading(spray as f32 * GOLDEN_TURNS);
        let tuft = noise(5, 5, 2).smooth(around * 36.0 + Vec2::Y * up * 230.0);
        let out = around * (radius_at(up) * (1.0 + tuft * 0.14) + jitter(spray, 0) * 1.6);
        let tone = 0.5 + up * 0.15 + tuft * 0.08 + jitter(spray, 1) * 0.1;
        let at = vec3(out.x, 18.0 + up * 226.0, out.y);
        model.add(Material::matte(NEEDLES, tone), ellipsoid([1.6, 4.6, 1.6]).at(at));
    }
    Stage::new(64, 256, 4.0).zoomed(zoom).render(&model)
}

fn broadleaf(leaves: Ramp, zoom: f32) -> Picture {
    let mut model = Model::default();
    let bark = |p: Vec3| {
        Material::matte(
            BARK,
            0.62 - p.y * 0.003
                + terrace(noise(52, 9, 1).smooth(p.xy() + p.yx() * 0.15), 2.0) * 0.22,
        )
    };
    let mut trunk = bent_rod(
        &[[0.0, 2.0, 0.0], [-9.0, 22.0, 0.0], [8.0, 34.0, 0.0], [1.0, 54.0, 0.0]],
        [7.5, 5.0],
    );
    for root in 0..5 {
        let spur = bent_rod(&[[1.0, 14.0, 0.0], [6.0, 2.0, 0.0], [18.0, 0.5, 0.0]], [4.0, 1.4]);
        trunk = trunk.blended(spur.turned(Vec3::Y, root as f32 / 5.0 + 0.04), 3.0);
    }
    model.add_painted(trunk.clipped(|p| -p.y), bark);
    for (centre, _) in BOUGHS {
        let [x, y, z] = centre;
        model.add_painted(
            bent_rod(
                &[
                    [2.0, 40.0 + y * 0.08, 0.0],
                    [x * 0.2, 62.0, z * 0.2],
                    [x * 0.8, y - 22.0, z * 0.8],
                    centre,
                ],
                [3.6, 1.2],
            ),
            bark,
        );
    }
    for (seed, (centre, radius)) in (0..).zip(BOUGHS) {
        foliage(&mut model, leaves, centre.into(), radius, seed);
    }
    Stage::new(128, 128, 14.0).zoomed(zoom).render(&model)
}

fn foliage(model: &mut Model, leaves: Ramp, centre: Vec3, radius: f32, seed: u32) {
    let squash = vec3(1.05, 0.78, 1.0);
    model.add(Material::matte(leaves, 0.22), ball(radius - 3.5).scaled(squash).at(centre));
    for leaf in 0..LEAVES_PER_BOUGH {
        let id = hash(seed, leaf);
        let up = 1.0 - 1.75 * leaf as f32 / LEAVES_PER_BOUGH as f32;
        let turns = leaf as f32 * GOLDEN_TURNS;
        let out = heading(turns) * (1.0 - up * up).sqrt();
        // The leaves gather in tufts, which break up the bough's round outline.
        let tuft = noise(6, 6, seed).smooth(out * 40.0 + up * 30.0);
        let at =
            centre + vec3(out.x, up, out.y) * squash * (radius + tuft * 2.6 + jitter(id, 0) * 1.6);
        // Leaves lie like shingles, drooping more the lower they grow.
        let shingle =
            ellipsoid([2.5, 0.55, 1.4]).turned(Vec3::Z, -0.1 + up * 0.07 + jitter(id, 1) * 0.07);
        let tone = 0.6 + up * 0.16 + tuft * 0.08 + jitter(id, 2) * 0.06;
        model.add(
            Material::matte(leaves, tone),
            shingle.turned(Vec3::Y, jitter(id, 3) * 0.08 - turns).at(at),
        );
    }
}

pub fn fern(zoom: f32) -> Picture {
    /// Each frond's control point and tip, from the back to the front; all are mirrored.
    const FRONDS: [([f32; 3], [f32; 3]); 5] = [
        ([2.0, 30.0, -3.0], [9.0, 46.0, -8.0]),
        ([9.0, 38.0, -2.0], [26.0, 37.0, -5.0]),
        ([16.0, 33.0, 0.0], [34.0, 19.0, 0.0]),
        ([14.0, 20.0, 4.0], [31.0, 5.0, 7.0]),
        ([3.0, 22.0, 6.0], [15.0, 20.0, 14.0]),
    ];
    let mut model = Model::default();
    for (rank, (control, tip)) in (0..).zip(FRONDS) {
        for side in [-1.0, 1.0] {
            let vigour = 0.94 + jitter(rank, side as i32 as u32) * 0.07;
            let spine =
                [[1.5, -1.0, 0.0], control, tip].map(|p| Vec3::from(p) * vec3(side, vigour, 1.0));
            frond(&mut model, spine, Material::matte(LEAF, 0.44 + rank as f32 * 0.07));
        }
    }
    Stage::new(72, 48, 2.0).zoomed(zoom).render(&model)
}

fn frond(model: &mut Model, spine: [Vec3; 3], green: Material) {
    const PINNA_SPACING_TEXELS: f32 = 3.3;
    model.add(green.lightened(-0.12), bent_rod(&spine.map(Vec3::into), [0.8, 0.5]));
    let span = spine[0].distance(spine[2]);
    let pinnae = (span / PINNA_SPACING_TEXELS) as u32;
    for pinna in 0..=pinnae {
        let along = 0.2 + 0.78 * pinna as f32 / pinnae as f32;
        let root = bezier(&spine, along);
        let forward = (bezier(&spine, along + 0.02) - root).normalize();
        let length = 1.0 + wave(0.1 + along * 0.4) * span * 0.11;
        for side in [-1.0, 1.0] {
            let tip =
                root + (forward.cross(Vec3::Z) * side + forward * 0.5 + Vec3::Z * 0.2) * length;
            model.add(green.lightened(along * 0.16), rod(root, tip, [1.1, 0.45]));
        }
    }
}
