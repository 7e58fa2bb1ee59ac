//! See-through walls, and their order among sprites.

use gridcast::limits::PANES;
use gridcast::world::{Axis, Camera, Scene, Shape, Sprite, Texture, TextureId, Tile};
use libtest_mimic::Trial;

use super::{check, check_with, golden};
use crate::harness::assert_checked;
use crate::support::{LevelBuilder, cast, cut_out, nearest, render, with_alpha};

pub fn trials() -> Vec<Trial> {
    trials![
        tinted_panes_blend_in_order_with_sprites_before_between_and_behind,
        grates_show_what_lies_behind_their_holes,
        panes_past_the_limit_do_not_hide_the_wall,
    ]
}

/// Builds a corridor with a pane of each texture in every second cell from x = 2 on.
fn corridor(builder: &LevelBuilder, panes: &[TextureId], sprites: Vec<Sprite>) -> Scene {
    let tiles = panes.iter().map(|&it| builder.ground().with(Shape::Pane(Axis::X), 3, it));
    let legend: Vec<(char, Tile)> = ('a'..).zip(tiles).collect();
    let row = format!("#{}..#", legend.iter().flat_map(|it| ['.', it.0]).collect::<String>());
    let side = "#".repeat(row.len());
    let mut level = builder.level(&[&side, &row, &side], &legend);
    level.sprites = sprites;
    Scene::new(level).unwrap()
}

fn glass(builder: &mut LevelBuilder, index: usize, alpha: u8) -> TextureId {
    let tints = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0], [0, 255, 255]];
    builder.add(Texture::plain(with_alpha(tints[index % tints.len()], alpha)))
}

fn tinted_panes_blend_in_order_with_sprites_before_between_and_behind() {
    for depth in [4, PANES] {
        let mut builder = LevelBuilder::new();
        let panes: Vec<TextureId> =
            (0..depth).map(|index| glass(&mut builder, index, 60)).collect();
        let ghosts: Vec<TextureId> =
            (0..=depth).map(|index| glass(&mut builder, index + 2, 50)).collect();
        let sprite = |(index, &texture): (usize, &TextureId)| {
            Sprite::new(1.9 + 2.0 * index as f64, 1.5, texture)
                .with_scale(0.3 + 0.08 * index as f64)
                .with_lift(0.3 - 0.04 * index as f64)
        };
        let scene = corridor(&builder, &panes, ghosts.iter().enumerate().map(sprite).collect());
        let east_end = f64::from(scene.level().size().x) - 1.1;
        for camera in [Camera::new(1.1, 1.45, 0.0), Camera::new(east_end, 1.55, 180.0)] {
            let all = [&panes[..], &ghosts, &[builder.wall]].concat();
            let coverage = check_with(&scene, &camera, &nearest(480, 270));
            assert_checked(coverage.showing(&all), 16, "pixels through every layer");
        }
    }
}

fn grates_show_what_lies_behind_their_holes() {
    let mut builder = LevelBuilder::new();
    let bars = |period: u32, colour| {
        let texel = |x, y| with_alpha(colour, if x % period == 1 || y == period { 255 } else { 0 });
        Texture::from_fn(16, 16, texel).unwrap()
    };
    let grates =
        [(13, [250, 250, 250]), (11, [250, 60, 60]), (9, [60, 250, 60]), (6, [250, 250, 60])]
            .map(|(period, colour)| builder.add(bars(period, colour)));
    let things = [[255, 128, 0], [0, 200, 255], [255, 0, 255]].map(|ink| builder.add(cut_out(ink)));
    let sprites = [(2.1, 1.2, 0.5), (3.6, 1.75, 0.7), (9.2, 1.5, 1.0)].into_iter().zip(things);
    let sprites =
        sprites.map(|((x, y, scale), texture)| Sprite::new(x, y, texture).with_scale(scale));
    let scene = corridor(&builder, &grates, sprites.collect());
    let camera = Camera::new(1.3, 1.5, 0.0);
    let coverage = check_with(&scene, &camera, &nearest(480, 270));
    coverage.assert_each_shows(&[&grates[..], &things].concat(), 20);
    golden("panes", &scene, &camera);

    // A door may be a grate too, and is passed along either axis.
    let gate = builder.tile('Y').with_faces([builder.jamb, builder.jamb, grates[3], grates[3]]);
    let mut scene = builder.scene(&["#.#", "#g#", "#.#", "###"], &[('g', gate)]);
    scene.set_door(0, 0.25);
    check(&scene, &Camera::new(1.4, 0.3, 88.0)).assert_each_shows(&[grates[3], builder.jamb], 500);
}

fn panes_past_the_limit_do_not_hide_the_wall() {
    let mut builder = LevelBuilder::new();
    let near = glass(&mut builder, 0, 20);
    let far = glass(&mut builder, 1, 250);
    let clear = glass(&mut builder, 1, 0);
    let [with_extra, without] = [far, clear]
        .map(|last| corridor(&builder, &[&[near; PANES][..], &[last; 3]].concat(), vec![]));
    let camera = Camera::new(1.1, 1.5, 0.0);
    let settings = nearest(161, 90);
    let [frame, expected] = [&with_extra, &without].map(|it| render(it, &camera, &settings));
    assert!(frame == expected);
    let end =
        cast(&with_extra, &camera, &settings).iter(&with_extra).nth(80).unwrap().wall.unwrap();
    assert_eq!(end.cell.x as u32, with_extra.level().size().x - 1);
}
