//! Arms and legs of two equal bones.

use glam::Vec3;

use crate::model::Place;

/// The signs of x on a figure's right and left, in the order that pairs of limbs are kept.
pub const SIDES: [f32; 2] = [-1.0, 1.0];

/// Each bone runs from its place along z, with y on the outside of the joint.
#[derive(Clone, Copy)]
pub struct Limb {
    pub upper: Place,
    pub lower: Place,
    pub end: Vec3,
}

impl Limb {
    /// Reaches from `root` as near to `target` as it can, with the joint pushed out to `bend`.
    pub fn reaching(root: Vec3, target: Vec3, bone_texels: f32, bend: Vec3) -> Self {
        let span = (target - root).clamp_length_max(bone_texels * 1.995);
        let outward = bend.reject_from(span).normalize();
        let offset = (bone_texels * bone_texels - span.length_squared() / 4.0).sqrt();
        let joint = root + span / 2.0 + outward * offset;
        let end = root + span;
        Self {
            upper: Place::aimed(root, joint, outward),
            lower: Place::aimed(joint, end, outward),
            end,
        }
    }
}
