//! The lightmap's updates against a fresh bake, and its tiles against their neighbours.

use fastrand::Rng;

use super::*;
use crate::world::light_tiles::LUXELS_ACROSS;
use crate::world::{
    Atlas, Axis, Face, Height, Level, Light, Shape, Slab, Slabs, Sun, Texel, Texture, Tile,
};

const ROWS: [&str; 7] = [
    "....#..rrr.",
    "....X..rPr.",
    ".s..#..rrr.",
    "#Y###..#...",
    "....#.LL...",
    "..P.X....s.",
    "....#......",
];

/// Builds [`ROWS`] in the corner of a map. Without heights, its slabs and lifts are plain ground.
fn level(size: [u32; 2], has_heights: bool) -> Level {
    let mut atlas = Atlas::default();
    let grey = atlas.add(Texture::plain(Texel::opaque([99; 3]))).unwrap();
    let ground = Tile::open(grey, None);
    let height = |cells| Height::new(cells).unwrap();
    let slab = Slab::new(height(0.75), height(1.25), grey);
    let mut level = Level::new(size[0], size[1], atlas, ground).unwrap();
    for (y, row) in (0..).zip(ROWS) {
        for (x, key) in (0..).zip(row.chars()) {
            let tile = match key {
                '#' => ground.with(Shape::Wall, 1, grey),
                'X' => ground.with(Shape::Door(Axis::X), 2, grey),
                'Y' => ground.with(Shape::Door(Axis::Y), 2, grey),
                'P' => ground.with(Shape::Pushwall, 3, grey),
                'r' => ground.with_ceiling(Some(grey)),
                's' if has_heights => ground.with_slabs(Slabs::new(&[slab]).unwrap()),
                'L' if has_heights => ground.with_lift_height(Some(height(1.7))),
                _ => ground,
            };
            level.try_set(IVec2::new(x, y), tile).unwrap();
        }
    }
    level.atmosphere.ambient = [60; 3];
    level
}

fn any_light(rng: &mut Rng) -> Light {
    Light::new(11.0 * rng.f64(), 7.0 * rng.f64(), [rng.u8(..), 200, rng.u8(..)])
        .with_radius(0.5 + 6.5 * rng.f64())
        .with_height(rng.f64())
        .with_flicker(rng.f64() * f64::from(rng.bool()))
}

fn change(scene: &mut Scene, rng: &mut Rng) {
    let part = rng.f64();
    // Movers in play make small moves, across and onto the edges of cells.
    let nudge = 0.3 * (part - 0.5);
    let index = rng.usize(..2);
    let wall = scene.pushwalls()[index];
    match rng.u8(..9) {
        0 => scene.set_light(rng.usize(..4), any_light(rng)).unwrap(),
        1 => scene.set_flashes((0..rng.usize(..3)).map(|_| any_light(rng))),
        2 => scene.tick += 3,
        3 => scene.set_door(rng.usize(..3), part),
        4 => scene.set_door(index, scene.doors()[index].openness() + nudge),
        5 => _ = scene.set_pushwall(index, Face::ALL[rng.usize(..4)], (2.5 * part).min(2.0)),
        6 => _ = scene.set_pushwall(index, wall.pushed, wall.travel_cells() + nudge),
        7 => _ = scene.set_pushwall(index, wall.pushed, wall.travel_cells().round()),
        _ if scene.lifts().is_empty() => {}
        _ => scene.set_lift(0, 1.7 * part).unwrap(),
    }
}

fn baked(scene: &Scene) -> Lightmap {
    let mut lightmap = Lightmap::new(scene);
    lightmap.update(scene);
    lightmap
}

#[test]
fn updates_equal_a_fresh_bake_after_any_history() {
    let mut rng = Rng::with_seed(11);
    // The last map is too large to have a tile for each cell, so its lights hand tiles on.
    let cases = [([11, 7], false), ([11, 7], true), ([11, 7], true), ([300, 300], true)];
    for (size, has_heights) in cases {
        let mut level = level(size, has_heights);
        level.lights = (0..4).map(|_| any_light(&mut rng)).collect();
        let sun = Sun::new(360.0 * rng.f64(), 10.0 + 50.0 * rng.f64());
        level.atmosphere.sun = (size[0] < 300).then_some(sun);
        let mut scene = Scene::new(level).unwrap();
        assert_eq!(scene.light_tiles.covers_map, size[0] < 300);
        let mut lightmap = baked(&scene);
        let mut changes = 0;
        for step in 0..80 {
            let before = lightmap.luxels.version();
            (0..rng.u8(1..4)).for_each(|_| change(&mut scene, &mut rng));
            lightmap.update(&scene);
            assert!(*lightmap.luxels == *baked(&scene).luxels, "{size:?}, at step {step}");
            changes += usize::from(lightmap.luxels.version() != before);
        }
        assert!(changes > 50, "only {changes} steps changed the light");
    }
}

#[test]
fn the_floors_of_neighbouring_cells_agree_along_their_border() {
    let mut rng = Rng::with_seed(3);
    let mut compared = 0;
    for _ in 0..10 {
        let mut level = level([11, 7], true);
        level.lights = vec![any_light(&mut rng)];
        level.atmosphere.sun = Some(Sun::new(360.0 * rng.f64(), 10.0 + 70.0 * rng.f64()));
        let scene = Scene::new(level).unwrap();
        let (grid, luxels) = (&scene.grid, baked(&scene).luxels);
        let floor_luxel = |cell, luxel: IVec2| {
            let first = grid.light_tile_at(cell) as usize * tile_luxels(grid);
            channels(luxels[first + (luxel.y * LUXELS_ACROSS as i32 + luxel.x) as usize]).as_ivec3()
        };
        let is_open = |cell| grid.contains(cell) && !scene.is_blocked(cell);
        let mut steps = Vec::new();
        for cell in cells_between(IVec2::ZERO, IVec2::new(10, 6)).filter(|&it| is_open(it)) {
            for across in [IVec2::X, IVec2::Y].into_iter().filter(|&it| is_open(cell + it)) {
                for along in (0..5).map(|it| it * (1 - across)) {
                    let step =
                        floor_luxel(cell, along + 4 * across) - floor_luxel(cell + across, along);
                    steps.push(step.abs().max_element());
                }
            }
        }
        assert_eq!(steps.iter().max(), Some(&0));
        compared += steps.len();
    }
    assert!(compared > 4000);
}
