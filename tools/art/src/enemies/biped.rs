//! The skeleton and the stances that all two-legged enemies share.

use glam::{Vec3, vec3};

use super::Action;
use super::limb::{Limb, SIDES};
use crate::model::Place;

/// A body's measurements in texels; the shoulder and neck are measured from the hips.
pub struct Build {
    pub leg_bone: f32,
    pub arm_bone: f32,
    pub ankle_height: f32,
    pub hip_half_width: f32,
    pub left_shoulder: Vec3,
    pub neck: Vec3,
}

/// A pose in units of limb length, so that it fits any build.
pub struct Stance {
    /// From between the ankles, in leg lengths.
    pub hips: Vec3,
    /// The pitch, yaw and roll of the chest.
    pub chest_turns: [f32; 3],
    /// The pitch and roll of the head on the chest.
    pub head_turns: [f32; 2],
    /// From where each foot stands, in leg lengths; x is outwards.
    pub feet: [[f32; 3]; 2],
    /// From each shoulder in the chest's space, in arm lengths; x is outwards.
    pub hands: [[f32; 3]; 2],
}

/// A build in a stance. The chest's origin is at the hips, and the head's at the neck.
pub struct Skeleton {
    pub chest: Place,
    pub head: Place,
    pub arms: [Limb; 2],
    pub legs: [Limb; 2],
}

impl Stance {
    pub fn of(action: Action) -> Self {
        let braced = Self {
            hips: vec3(0.0, 0.955, 0.0),
            feet: [[0.12, 0.0, -0.14], [0.12, 0.0, 0.14]],
            ..Self::walking(0.0)
        };
        match action {
            Action::Walk { .. } => Self::walking(action.stride()),
            Action::WindUp | Action::Aim => braced,
            Action::Strike => Self { chest_turns: [-0.012, 0.0, 0.0], ..braced },
            Action::Flinch => Self {
                chest_turns: [-0.035, 0.04, -0.022],
                head_turns: [-0.04, -0.04],
                hands: [[0.45, -0.35, 0.5], [0.2, -0.3, 0.55]],
                ..braced
            },
            Action::Stagger => Self {
                hips: vec3(0.05, 0.88, -0.1),
                chest_turns: [-0.06, -0.03, 0.02],
                head_turns: [-0.07, 0.03],
                feet: [[0.15, 0.0, -0.1], [0.15, 0.16, 0.3]],
                hands: [[0.6, 0.15, 0.4], [0.6, 0.35, 0.3]],
            },
            Action::Buckle => Self {
                hips: vec3(0.08, 0.55, 0.0),
                chest_turns: [0.04, 0.03, 0.035],
                head_turns: [0.05, 0.04],
                feet: [[0.15, 0.0, -0.45], [0.2, 0.0, 0.15]],
                hands: [[0.35, -0.7, 0.45], [0.2, -0.6, 0.5]],
            },
            Action::Topple => Self {
                hips: vec3(0.15, 0.26, 0.0),
                chest_turns: [-0.02, 0.03, 0.125],
                head_turns: [0.0, 0.05],
                feet: [[-0.7, 0.0, 0.3], [0.6, 0.08, 0.0]],
                hands: [[0.5, -0.4, 0.4], [0.4, 0.1, 0.5]],
            },
            Action::Wreck => Self {
                hips: vec3(0.18, 0.08, -0.1),
                chest_turns: [0.0, -0.14, 0.235],
                head_turns: [0.03, 0.0],
                feet: [[-0.95, 0.0, 0.3], [0.62, 0.0, -0.15]],
                hands: [[0.1, -0.8, 0.1], [-0.5, -0.6, 0.4]],
            },
        }
    }

    /// The trailing foot lifts and the body sways, so that the walk shows from the front too.
    fn walking(stride: f32) -> Self {
        Self {
            hips: vec3(-0.03 * stride, 0.985 - 0.05 * stride.abs(), 0.0),
            chest_turns: [0.008 * stride.abs(), 0.018 * stride, -0.005 * stride],
            head_turns: [0.0, 0.005 * stride],
            feet: SIDES.map(|side| [0.04, (side * stride).max(0.0) * 0.17, -side * stride * 0.32]),
            hands: SIDES.map(|side| [0.16, -0.86, 0.16 + side * stride * 0.34]),
        }
    }
}

impl Build {
    pub fn posed(&self, stance: &Stance) -> Skeleton {
        let leg_length = self.leg_bone * 2.0;
        let arm_length = self.arm_bone * 2.0;
        let ankles = Vec3::Y * self.ankle_height;
        let [pitch, yaw, roll] = stance.chest_turns;
        let chest =
            Place::at(ankles + stance.hips * leg_length).rolled(roll).yawed(yaw).pitched(pitch);
        let arm = |index: usize| {
            let outward = vec3(SIDES[index], 1.0, 1.0);
            let shoulder = self.left_shoulder * outward;
            let hand = shoulder + Vec3::from(stance.hands[index]) * outward * arm_length;
            let bend = chest.direction(vec3(0.5, -0.6, -0.7) * outward);
            Limb::reaching(chest.point(shoulder), chest.point(hand), self.arm_bone, bend)
        };
        let leg = |index: usize| {
            let outward = vec3(SIDES[index], 1.0, 1.0);
            let hip = Vec3::X * self.hip_half_width * outward;
            let foot = ankles + hip + Vec3::from(stance.feet[index]) * outward * leg_length;
            Limb::reaching(chest.point(hip), foot, self.leg_bone, vec3(0.2, 0.6, 1.0) * outward)
        };
        Skeleton {
            chest,
            head: chest
                .shifted(self.neck)
                .pitched(stance.head_turns[0])
                .rolled(stance.head_turns[1]),
            arms: [0, 1].map(arm),
            legs: [0, 1].map(leg),
        }
    }
}
