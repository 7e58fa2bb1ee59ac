//! Each ray ends on the cell and face that the exact oracle finds, and at its depth.

use fastrand::Rng;
use gridcast::world::{Camera, Scene};
use libtest_mimic::Trial;

use super::{FAR_CORNER, awkward_camera, scatter, walls_of_the_largest_map};
use crate::harness::assert_checked;
use crate::oracle::ray::Ray;
use crate::support::{LevelBuilder, between, cast, nearest};

const TOLERANCE_CELLS: f64 = 2.0 / 65536.0;
const TOLERANCE_OF_DEPTH: f64 = 1e-4;

pub fn trials() -> Vec<Trial> {
    trials![on_small_maps, at_8k_width, in_the_far_corner_and_across_the_largest_map]
}

#[derive(Default)]
struct Tally {
    hits: usize,
    misses: usize,
    /// Hits on the very end of a face, where only the order of steps decides.
    corners: usize,
    at_depth_zero: usize,
    beyond_5000_cells: usize,
}

impl Tally {
    fn check(
        &mut self,
        scene: &Scene,
        walls: &[[i32; 2]],
        camera: &Camera,
        fov_deg: f64,
        columns: u32,
    ) {
        let settings = nearest(columns, 1).with_fov_deg(Some(fov_deg));
        for (column, actual) in (0..).zip(cast(scene, camera, &settings).iter(scene)) {
            let ray =
                Ray::of_column(camera.position.into(), camera.angle_deg, fov_deg, column, columns);
            let expected = ray.first_hit(walls);
            let is_right = match (expected, actual.wall) {
                (None, None) => true,
                (Some(hit), Some(wall)) => {
                    let depth_error = (actual.depth - hit.depth_cells).abs();
                    (hit.cell, hit.face) == (wall.cell.into(), wall.face as usize)
                        && depth_error <= TOLERANCE_CELLS + TOLERANCE_OF_DEPTH * hit.depth_cells
                        && (wall.u - hit.u).abs() <= TOLERANCE_CELLS
                }
                _ => false,
            };
            assert!(is_right, "{ray:?} of {camera:?} found {actual:?} and not {expected:?}");
            let Some(hit) = expected else {
                self.misses += 1;
                continue;
            };
            self.hits += 1;
            self.corners += usize::from(hit.depth_cells > 0.0 && hit.u.fract() == 0.0);
            self.at_depth_zero += usize::from(hit.depth_cells == 0.0);
            self.beyond_5000_cells += usize::from(hit.depth_cells > 5000.0);
        }
    }
}

/// Returns a limit or the default half of the time, and any field of view otherwise.
fn random_fov_deg(rng: &mut Rng) -> f64 {
    [10.0, 90.0, 150.0].get(rng.usize(..6)).copied().unwrap_or(between(rng, 10.0, 150.0))
}

fn on_small_maps() {
    let builder = LevelBuilder::new();
    let mut rng = Rng::with_seed(1);
    let mut tally = Tally::default();
    for _ in 0..400 {
        let size = [rng.u32(1..20), rng.u32(1..20)];
        let area = size.map(|side| 0..side as i32);
        let one_in = rng.u32(2..12);
        let walls = scatter(&mut rng, area.clone(), one_in);
        let scene = builder.field(size, &walls);
        for _ in 0..25 {
            let camera = awkward_camera(&mut rng, area.clone());
            tally.check(&scene, &walls, &camera, random_fov_deg(&mut rng), rng.u32(1..48));
        }
    }
    assert_checked(tally.hits, 80_000, "hits");
    assert_checked(tally.misses, 50_000, "misses");
    assert_checked(tally.corners, 100, "exact corners");
    assert_checked(tally.at_depth_zero, 1000, "hits at depth zero");
}

fn at_8k_width() {
    let mut rng = Rng::with_seed(2);
    let mut tally = Tally::default();
    let walls = scatter(&mut rng, [0..24, 0..24], 8);
    let scene = LevelBuilder::new().field([24, 24], &walls);
    for _ in 0..30 {
        let camera = awkward_camera(&mut rng, [0..24, 0..24]);
        tally.check(&scene, &walls, &camera, random_fov_deg(&mut rng), 7680 - rng.u32(..2));
    }
    assert_checked(tally.hits, 100_000, "hits");
}

fn in_the_far_corner_and_across_the_largest_map() {
    let mut rng = Rng::with_seed(3);
    let mut tally = Tally::default();
    let walls = walls_of_the_largest_map(&mut rng);
    let scene = LevelBuilder::new().field([4096, 4096], &walls);
    for _ in 0..600 {
        let camera = awkward_camera(&mut rng, FAR_CORNER);
        tally.check(&scene, &walls, &camera, random_fov_deg(&mut rng), rng.u32(1..100));
    }
    for (area, angle_deg) in [([4070..4080, 4070..4080], 225.0), ([40..50, 40..50], 45.0)] {
        let camera = awkward_camera(&mut rng, area).with_angle_deg(angle_deg);
        tally.check(&scene, &walls, &camera, 10.0, 7679);
    }
    assert_checked(tally.hits, 8000, "hits");
    assert_checked(tally.beyond_5000_cells, 300, "hits across the map");
}
