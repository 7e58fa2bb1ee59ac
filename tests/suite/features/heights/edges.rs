//! No crack, doubled row or wrapped texel shows at any edge, in slivers of frames up to 8K.

use fastrand::Rng;
use gridcast::glam::IVec2;
use gridcast::render::Setup;
use gridcast::world::{Camera, Scene, Sprite, Texel, Texture, Tile};
use libtest_mimic::Trial;

use crate::harness::assert_checked;
use crate::oracle::picture::{Comparison, Tracer, assert_geometry_matches, solids_of};
use crate::support::{LevelBuilder, between, darker, nearest, plain, render};
use crate::worlds::give_heights;

/// The side of the map, in cells.
const SIDE: u32 = 15;

pub fn trials() -> Vec<Trial> {
    trials![in_tall_slivers, in_wide_slivers]
}

fn in_tall_slivers() {
    let heights = [1079, 2160, 4319, 4320];
    check_slivers(40, &heights.map(|height| [2, height]).repeat(20));
}

fn in_wide_slivers() {
    check_slivers(41, &[[7680, 2], [7679, 3]].repeat(8));
}

/// Checks the colour and the depth of every pixel, in a new random world for each size.
fn check_slivers(seed: u64, sizes: &[[u32; 2]]) {
    let mut rng = Rng::with_seed(seed);
    let mut edges = 0;
    for &[width, height] in sizes {
        let (scene, floor_z) = random_clearing(&mut rng);
        let solids = solids_of(&scene);
        let middle = f64::from(SIDE) / 2.0;
        let camera = Camera::new(middle, middle, between(&mut rng, 0.0, 360.0))
            .with_pitch_deg(between(&mut rng, -20.0, 20.0))
            .with_floor_height(floor_z + f64::from(rng.u32(..512)) / 256.0);
        let settings = nearest(width, height).with_fov_deg((width > height).then_some(90.0));
        let tracer = Tracer::new(&scene, &solids, &camera, &settings);
        assert_geometry_matches(&Setup::default().plan(&scene, &camera, &settings, &[]), &tracer);
        let frame = render(&scene, &camera, &settings);
        Comparison::with_edges(&frame, &tracer).assert_match(&frame, &camera);

        let step = if width > height { 1 } else { width as usize };
        let pixels = frame.pixels();
        edges += pixels.iter().zip(&pixels[step..]).filter(|(a, b)| a != b).count();
    }
    assert_checked(edges, 200, "edges");
}

/// Returns a world whose middle 3x3 cells are level ground, and the height of that ground. At 8K,
/// one step of fixed point would move a nearer edge by more than the oracle's margin.
fn random_clearing(rng: &mut Rng) -> (Scene, f64) {
    let mut builder = LevelBuilder::of(|_, colour| plain(colour));
    // The two halves differ, so that a row shows in which the texture has wrapped round.
    let paper = [250, 240, 230];
    let halves = |_, y| Texel::opaque(if y == 0 { paper } else { darker(paper) });
    let striped = builder.add(Texture::from_fn(1, 2, halves).unwrap());
    let flats = [[9, 9, 200], [9, 200, 9], [200, 9, 9]].map(|it| builder.add(plain(it)));
    let open_air = Tile::open(builder.floor, None);
    let wall = builder.tile('#').with_faces([striped; 4]).with_ceiling(None);
    let keys = b"oooooooooo...#";
    let row = |_| (0..SIDE).map(|_| char::from(*rng.choice(keys).unwrap())).collect::<String>();
    let rows: Vec<String> = (0..SIDE).map(row).collect();
    let mut level = builder.level(&rows, &[('o', open_air), ('#', wall)]);
    for _ in 0..10 {
        let x = between(rng, 10.0, SIDE.into());
        level.sprites.push(Sprite::new(x, between(rng, 0.0, SIDE.into()), striped));
    }
    give_heights(rng, &mut level, [0..SIDE, 0..SIDE], &flats);

    let middle = IVec2::splat(SIDE as i32 / 2);
    let floor_height = level.tile(middle).unwrap().floor_height;
    for index in 0..9 {
        let cell = middle + IVec2::new(index % 3, index / 3) - 1;
        level.try_set(cell, open_air.with_floor_height(floor_height)).unwrap();
    }
    for (cell, tile) in level.clone().cells().filter(|(_, tile)| tile.shape.is_solid()) {
        level.try_set(cell, tile.with_roof(Some(builder.door))).unwrap();
    }
    (Scene::new(level).unwrap(), floor_height.cells())
}
