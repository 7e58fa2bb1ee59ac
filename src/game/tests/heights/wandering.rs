//! Random play on random levels. `GRIDCAST_WALKS` sets how many.

use fastrand::Rng;
use glam::{DVec2, Vec3Swizzles};

use super::*;
use crate::math::from_q16;

const SIDE: i32 = 7;

fn random_site(rng: &mut Rng) -> Site {
    let mut site = Site::new(&["0000000"; SIDE as usize].join("/"));
    for cell in (1..SIDE * SIDE).map(|index| [index % SIDE, index / SIDE]) {
        let mut above = |z: f64, eighths| z + f64::from(rng.u8(eighths)) / 8.0;
        let floor = above(0.0, 0..5);
        let bottom = above(floor, 2..11);
        let top = above(bottom, 1..4);
        let ceiling = above(top, 2..11);
        site = site.floor(cell, floor);
        let base = [floor, top][rng.usize(..2)];
        site = match rng.u8(..14) {
            0 => site.shape(cell, Shape::Wall, floor, bottom),
            1 => site.lift(cell, top),
            2 => site.lift(cell, bottom).ceiling(cell, ceiling),
            3 => site.ceiling(cell, bottom),
            4 => site.slab(cell, bottom, top),
            5 => site.slab(cell, bottom, top).ceiling(cell, ceiling),
            6 => site.slab(cell, bottom, top).shape(cell, DOOR, base, ceiling),
            7 => site.shape(cell, Shape::Pane(Axis::Y), floor, bottom),
            8 => site.shape(cell, Shape::Pushwall, floor, bottom),
            9 => site.thing("dog", cell, floor),
            _ => site,
        };
    }
    site
}

/// Whether a box overlaps the ground, a slab, a roof or a wall. It asks the level's tiles, and
/// not the lists of solids that the game goes by.
fn is_in_solid(game: &Game, feet: DVec3, radius: f64, height: f64) -> bool {
    let overlaps =
        |bottom: Height, top: Height| bottom.cells() < feet.z + height && feet.z < top.cells();
    let first = (feet.xy() - radius).floor().as_ivec2();
    let last = (feet.xy() + radius).ceil().as_ivec2() - 1;
    crate::world::grid::cells_between(first, last.max(first)).any(|cell| {
        let Some(tile) = game.scene.level().tile(cell) else { return true };
        feet.z < game.scene.floor_height(cell.as_dvec2() + 0.5)
            || tile.slabs.iter().any(|slab| overlaps(slab.bottom, slab.top))
            || (tile.ceiling.is_some() && overlaps(tile.ceiling_height, tile.roof_height))
            || (tile.shape == Shape::Wall && feet.z < tile.wall_height.cells())
    })
}

/// Whether a box overlaps a door, a pane or a pushwall where it is now.
fn is_in_box(game: &Game, feet: DVec3, radius: f64, height: f64) -> bool {
    game.scene.level().cells().any(|(cell, _)| {
        let block = game.scene.grid.block_at(cell);
        let corner = |within_q16: IVec2, z_q16| {
            (cell.as_dvec2() + within_q16.as_dvec2() / 65536.0).extend(from_q16(z_q16))
        };
        let half = DVec2::splat(radius);
        !block.is_empty()
            && corner(block.min_q16, block.heights_q16.x).cmplt(feet + half.extend(height)).all()
            && corner(block.max_q16, block.heights_q16.y).cmpgt(feet - half.extend(0.0)).all()
    })
}

#[test]
fn random_play_never_leaves_a_body_or_the_eye_in_a_solid() {
    let walks = std::env::var("GRIDCAST_WALKS").map_or(30, |count| count.parse().unwrap());
    let [mut ticks_aloft, mut ticks_on_lifts] = [0, 0];
    for seed in 0..walks {
        let mut rng = Rng::with_seed(seed);
        let mut game = random_site(&mut rng).play();
        let mut input = STILL;
        for tick in 0..2000 {
            if tick % 20 == 0 {
                input = Input {
                    forward: rng.i8(-40..),
                    strafe: rng.i8(..) / 2,
                    turn: rng.i8(..),
                    run: rng.bool(),
                    crouch: rng.u8(..4) == 0,
                    jump: rng.u8(..3) == 0,
                    activate: rng.bool(),
                    ..STILL
                };
            }
            game.keep_fighting();
            game.tick(&input);
            let context = format!("seed {seed}, tick {tick}");
            let (at, height) = (feet(&game), from_q16(game.state.player.height_q16()));
            assert!(!is_in_solid(&game, at, 0.25, height), "{context}: the player, at {at}");
            assert!(!is_in_box(&game, at, 0.25, height), "{context}: the player, at {at}");
            let camera = game.camera(rng.f64(), Look::default());
            let eye = camera.position.extend(camera.z());
            assert!(!is_in_solid(&game, eye, 0.0, 0.0), "{context}: the eye, at {eye}");
            for actor in &game.state.actors {
                let at = actor.feet_q16().as_dvec3() / 65536.0;
                assert!(!is_in_solid(&game, at, 0.0, 0.75), "{context}: an enemy, at {at}");
            }
            ticks_aloft += u64::from(game.state.player.place(&game.scene).storey > 0);
            ticks_on_lifts += u64::from(game.lift_under_player().is_some());
        }
    }
    assert!(ticks_aloft.min(ticks_on_lifts) > 20 * walks, "{ticks_aloft}, {ticks_on_lifts}");
}
