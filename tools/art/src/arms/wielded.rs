//! Weapons as the player sees them. The frames are: ready, raised, firing, recoil, lowering.

use glam::{Vec3, vec2, vec3};

use super::glove::hand;
use super::{dagger, guns};
use crate::color::ARCANE;
use crate::flare::Flare;
use crate::model::material::{BRASS, WOOD};
use crate::model::shapes::{ball, rod};
use crate::model::{Model, Place, viewfinder};
use crate::picture::{Picture, Pose};

const FIRING: usize = 2;
const RECOIL: usize = 3;
const TO_RIGHT_ELBOW: Vec3 = vec3(0.6, -0.7, 0.5);
const TO_LEFT_ELBOW: Vec3 = vec3(-0.7, -0.7, 0.5);

/// For each frame, a gun's drop on the canvas, its kick towards the eye and its climb in turns.
const GUN_MOTION: [[f32; 3]; 5] =
    [[3.0, 0.0, 0.0], [-2.0, 0.0, 0.0], [-1.0, 4.0, 0.004], [1.0, 10.0, 0.028], [3.0, 3.0, 0.01]];

/// For each frame, the fist's canvas x and y, its depth, and the blade's pitch and roll in turns.
const THRUST: [[f32; 5]; 5] = [
    [134.0, 181.0, 104.0, 0.14, 0.075],
    [138.0, 184.0, 95.0, 0.105, 0.06],
    [125.0, 160.0, 112.0, 0.15, 0.07],
    [113.0, 140.0, 126.0, 0.165, 0.055],
    [127.0, 173.0, 110.0, 0.15, 0.075],
];

pub fn dagger(Pose { frame, zoom, .. }: Pose) -> Picture {
    let [x, y, depth, pitch_turns, roll_turns] = THRUST[frame];
    let fist = Place::at(viewfinder::unproject(vec2(x, y), depth));
    let grip = fist.rolled(roll_turns).yawed(0.5).pitched(pitch_turns);
    let mut model = Model::default();
    model.attach(grip, dagger::dagger);
    hand(&mut model, grip.yawed(0.13), vec3(0.4, -0.8, 0.55));
    let picture = viewfinder::render(&model, zoom);
    match frame {
        RECOIL => flare(grip.point(dagger::POINT), 9.0, frame).glint(&picture),
        _ => picture,
    }
}

pub fn pistol(Pose { frame, zoom, .. }: Pose) -> Picture {
    let grip = held([126.0, 179.0], 86.0, [0.041, 0.021], frame, 1.0);
    let mut model = Model::default();
    model.attach(grip, guns::pistol);
    hand(&mut model, grip, TO_RIGHT_ELBOW);
    shot(
        &model,
        zoom,
        (frame == FIRING).then(|| flare(grip.point(guns::PISTOL_MUZZLE), 34.0, frame)),
    )
}

pub fn repeater(Pose { frame, zoom, .. }: Pose) -> Picture {
    let grip = held([137.0, 202.0], 86.0, [0.039, 0.031], frame, 0.5);
    let mut model = Model::default();
    model.attach(grip, guns::repeater);
    hand(&mut model, grip, TO_RIGHT_ELBOW);
    let fore_end = grip.shifted([4.5, 4.0, 37.0]).pitched(0.25).yawed(-0.1).mirrored();
    hand(&mut model, fore_end, TO_LEFT_ELBOW);
    shot(
        &model,
        zoom,
        (frame == FIRING).then(|| flare(grip.point(guns::REPEATER_MUZZLE), 38.0, frame)),
    )
}

pub fn cannon(Pose { frame, zoom, .. }: Pose) -> Picture {
    let breech = held([96.0, 208.0], 92.0, [0.0, 0.05], frame, 0.25);
    let mut model = Model::default();
    model.attach(breech, |model| guns::cannon(model, frame as f32 / 15.0));
    for (side, towards) in [(breech, TO_RIGHT_ELBOW), (breech.mirrored(), TO_LEFT_ELBOW)] {
        let grip = side.shifted([-25.0, 0.0, 21.0]).rolled(-0.04);
        model.attach(grip, handle);
        hand(&mut model, grip, towards);
    }
    let muzzle = breech.point(guns::CANNON_MUZZLE + Vec3::Y * 6.0);
    shot(&model, zoom, matches!(frame, FIRING | RECOIL).then(|| flare(muzzle, 44.0, frame)))
}

fn handle(model: &mut Model) {
    model.add(WOOD, rod([0.0, -9.0, 0.0], [0.0, 8.0, 0.0], [2.8, 2.8]));
    model.add(BRASS, ball(3.2).at([0.0, 9.5, 0.0]));
    model.add(BRASS, rod([0.0, 9.5, 0.0], [14.0, 3.0, 0.0], [1.7, 1.7]));
}

/// Where a gun is in `frame`, given its resting canvas position, depth and aim.
/// Heavy guns have less `liveliness`, and so less recoil.
fn held(
    [x, y]: [f32; 2],
    depth: f32,
    [yaw_turns, rise_turns]: [f32; 2],
    frame: usize,
    liveliness: f32,
) -> Place {
    let [drop, kick, climb_turns] = GUN_MOTION[frame];
    let origin = viewfinder::unproject(vec2(x, y + drop), depth - kick * liveliness.sqrt());
    Place::at(origin).yawed(0.5 + yaw_turns).pitched(-rise_turns - climb_turns * liveliness)
}

fn flare(at: Vec3, radius_texels: f32, frame: usize) -> Flare {
    Flare { centre: viewfinder::project(at), radius_texels, ramp: ARCANE, seed: frame as u32 }
}

fn shot(model: &Model, zoom: f32, flash: Option<Flare>) -> Picture {
    let picture = viewfinder::render(model, zoom);
    match flash {
        Some(flash) => flash.backlight(&flash.sparks(&picture)),
        None => picture,
    }
}
