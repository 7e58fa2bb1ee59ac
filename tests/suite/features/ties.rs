//! What is seen at exact ties and limits, which random scenes rarely reach.

use gridcast::limits::PANES;
use gridcast::render::{Settings, Shading};
use gridcast::world::{Axis, Camera, Rgb, Scene, Shape, Sprite, Texture};
use libtest_mimic::Trial;

use crate::support::{DOOR_PART, HAIR, LevelBuilder, nearest, plain, render, with_alpha};

const WALL: Rgb = [200, 0, 0];
const DOOR: Rgb = [0, 200, 0];
const POSTER: Rgb = [0, 0, 200];
const FOG: Rgb = [0; 3];

pub fn trials() -> Vec<Trial> {
    trials![each_tie_goes_the_way_it_should]
}

/// A view that is one pixel large, with the colour that the pixel should have.
pub struct Tie {
    pub camera: Camera,
    pub settings: Settings,
    colour: Rgb,
    reason: &'static str,
}

pub fn scene_and_ties() -> (Scene, Vec<Tie>) {
    let mut builder =
        LevelBuilder::of(|part, _| plain(if part == DOOR_PART { DOOR } else { WALL }));
    let poster = builder.add(plain(POSTER));
    // The grate has a hole at the top, since a pane with no hole stops rays as a wall does.
    let grate = Texture::from_fn(1, 4, |_, y| with_alpha(DOOR, if y == 0 { 0 } else { 255 }));
    let legend = [('p', grate.unwrap()), ('c', Texture::plain(with_alpha(DOOR, 0)))].map(
        |(key, texture)| {
            (key, builder.ground().with(Shape::Pane(Axis::X), 3, builder.add(texture)))
        },
    );
    let behind_clear_panes = |count| format!(".{}p#", "c".repeat(count));
    let [last, extra] = [PANES - 1, PANES].map(behind_clear_panes);
    let mut level = builder.level(&[&extra, &last, "....#", "..p.#", "..X.#"], &legend);
    level.sprites =
        [(4.0, 2.5), (2.5, 3.5)].map(|(x, y)| Sprite::new(x, y, poster).with_scale(0.75)).into();
    let mut scene = Scene::new(level).unwrap();
    scene.set_door(0, 0.5);

    let ties = [
        (0.5, 0.0, None, WALL, "the first pane past the limit is passed over"),
        (1.5, 0.0, None, DOOR, "the last pane within the limit shows"),
        (2.05, 0.0, Some(3.5), FOG, "a wall at the view distance is out of range"),
        (2.05, 0.0, Some(3.5 + HAIR), WALL, "a wall just nearer is in range"),
        (2.5, 0.0, None, POSTER, "a sprite hangs on a wall"),
        (3.5, 0.0, None, POSTER, "a sprite hangs on a pane"),
        (4.5, 1e-4, None, DOOR, "a ray just inside a door's edge hits it"),
        (4.5, -1e-4, None, WALL, "a ray just outside a door's edge passes"),
    ];
    let ties = ties.map(|(y, angle_deg, view_distance, colour, reason)| Tie {
        camera: Camera::new(0.5, y, angle_deg),
        // Flat shading has no fog to hide a wall at the end of the range.
        settings: nearest(1, 1).with_view_distance(view_distance).with_shading(Shading::Flat),
        colour,
        reason,
    });
    (scene, ties.into())
}

fn each_tie_goes_the_way_it_should() {
    let (scene, ties) = scene_and_ties();
    for Tie { camera, settings, colour, reason } in ties {
        assert_eq!(render(&scene, &camera, &settings).colour(0, 0), colour, "{reason}");
    }
}
