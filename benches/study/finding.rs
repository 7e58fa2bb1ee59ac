//! Four ways to find a wall, each timed and checked against the oracle.

use std::hint::black_box;

use criterion::Criterion;
use gridcast::bench::Case;
use gridcast::glam::{I64Vec2, IVec2, Vec2};
use gridcast::render::{Depths, Filter, Scan, Setup, reference};
use gridcast::world::Camera;

use crate::oracle::Ray;
use crate::timing::{FRAMES, settings, time};

/// An odd number, so that the middle ray goes exactly where the camera looks.
const COLUMNS: u32 = 1921;
const FOV_DEG: f64 = 90.0;
const SIDE: i32 = 64;

/// A cell, the axis that was crossed to enter it, and the depth there.
type Found = (IVec2, usize, f32);
type Method = fn(&Walls, Vec2, Vec2) -> Found;

struct Walls(Vec<bool>);

impl Walls {
    /// All that lies outside is wall.
    fn has(&self, cell: IVec2) -> bool {
        (cell.x | cell.y) as u32 >= SIDE as u32 || self.0[(cell.y * SIDE + cell.x) as usize]
    }
}

pub fn run(criterion: &mut Criterion) {
    let case = Case::plain();
    let cells = || case.scene.level().cells();
    let walls = Walls(cells().map(|(_, tile)| tile.shape.is_solid()).collect());
    let list: Vec<[i32; 2]> = cells().filter(|it| walls.has(it.0)).map(|it| it.0.into()).collect();

    let walked: Vec<Camera> = (0..FRAMES).map(|index| case.path.camera(index, FRAMES)).collect();
    // A player starts in the middle of a cell and square to the grid, where rays graze corners.
    let squared = walked.iter().zip(0..).map(|(camera, eighths)| {
        let middle = camera.position.floor() + 0.5;
        Camera::new(middle.x, middle.y, f64::from(45 * eighths))
    });
    let cameras: Vec<Camera> = walked.iter().copied().chain(squared).collect();
    let rays: Vec<Vec<Ray>> = cameras.iter().map(rays_of).collect();
    let report = |name: &str, found: &mut dyn Iterator<Item = (IVec2, usize)>| {
        let truths = rays.iter().flatten().map(|ray| ray.first_hit(&list).unwrap());
        let wrong = truths
            .zip(found)
            .filter(|(truth, found)| (truth.cell.into(), truth.face / 2) != *found);
        println!(
            "wrong hits of {name}: {} in {}\n",
            wrong.count(),
            cameras.len() * COLUMNS as usize
        );
    };

    let floats: Vec<Vec<[Vec2; 2]>> =
        rays.iter().map(|rays| rays.iter().map(to_floats).collect()).collect();
    let methods: [(&str, Method); 3] =
        [("marching", march), ("two passes", two_passes), ("float DDA", float_dda)];
    for (name, method) in methods {
        let find = |&[origin, direction]: &[Vec2; 2]| method(&walls, origin, direction);
        let mut job =
            |index| floats[index as usize].iter().for_each(|ray| _ = black_box(find(ray)));
        if time(criterion, "finding", name, &mut job) {
            report(
                name,
                &mut floats.iter().flatten().map(find).map(|(cell, axis, _)| (cell, axis)),
            );
        }
    }

    let mut depths = Depths::default();
    let mut job = |index| {
        let scan = Scan::new(&case.scene, &cameras[index as usize..][..1], COLUMNS, FOV_DEG);
        reference::scan(&scan.unwrap(), &mut depths);
    };
    if time(criterion, "finding", "integer DDA", &mut job) {
        let mut settings = settings(COLUMNS, 1, Filter::Nearest);
        settings.fov_deg = Some(FOV_DEG);
        let hits_of = |camera| {
            let hits = reference::cast(&Setup::default().plan(&case.scene, camera, &settings, &[]));
            Vec::from_iter(hits.iter(&case.scene).map(|hit| hit.wall.unwrap()))
        };
        report(
            "integer DDA",
            &mut cameras.iter().flat_map(hits_of).map(|hit| (hit.cell, hit.face as usize / 2)),
        );
    }
}

fn rays_of(camera: &Camera) -> Vec<Ray> {
    let ray =
        |column| Ray::of_column(camera.position.into(), camera.angle_deg, FOV_DEG, column, COLUMNS);
    (0..COLUMNS).map(ray).collect()
}

fn to_floats(ray: &Ray) -> [Vec2; 2] {
    [(ray.origin_q16, 16), (ray.direction_q28, 28)]
        .map(|(fixed, bits)| I64Vec2::from(fixed).as_vec2() / (1 << bits) as f32)
}

/// Looks every hundredth of a cell, and so steps over the tips of corners.
fn march(walls: &Walls, origin: Vec2, direction: Vec2) -> Found {
    let (mut before, mut depth) = (origin.as_ivec2(), 0.0);
    loop {
        depth += 0.01;
        let cell = (origin + direction * depth).as_ivec2();
        if walls.has(cell) {
            return (cell, usize::from(cell.x == before.x), depth);
        }
        before = cell;
    }
}

/// Follows the vertical grid lines to a wall, then the horizontal ones, and takes the nearer.
fn two_passes(walls: &Walls, origin: Vec2, direction: Vec2) -> Found {
    let pass = |axis: usize| {
        let (sign, depth_step) =
            (direction[axis].signum(), direction[axis].abs().max(1e-9).recip());
        let gap = if sign < 0.0 { origin[axis].fract() } else { 1.0 - origin[axis].fract() };
        let (mut cell, mut depth) = (origin.as_ivec2(), gap * depth_step);
        loop {
            cell[axis] += sign as i32;
            cell[1 - axis] = (origin[1 - axis] + direction[1 - axis] * depth) as i32;
            if walls.has(cell) {
                return (cell, axis, depth);
            }
            depth += depth_step;
        }
    };
    let (vertical, horizontal) = (pass(0), pass(1));
    if vertical.2 < horizontal.2 { vertical } else { horizontal }
}

/// Steps to whichever grid line is nearer, adding up rounded depths.
fn float_dda(walls: &Walls, origin: Vec2, direction: Vec2) -> Found {
    let (sign, depth_step) =
        (direction.signum().as_ivec2(), direction.abs().max(Vec2::splat(1e-9)).recip());
    let gap = Vec2::select(direction.cmplt(Vec2::ZERO), origin.fract(), 1.0 - origin.fract());
    let (mut cell, mut next) = (origin.as_ivec2(), gap * depth_step);
    loop {
        let (axis, depth);
        if next.x < next.y {
            (axis, depth) = (0, next.x);
            (cell.x, next.x) = (cell.x + sign.x, next.x + depth_step.x);
        } else {
            (axis, depth) = (1, next.y);
            (cell.y, next.y) = (cell.y + sign.y, next.y + depth_step.y);
        }
        if walls.has(cell) {
            return (cell, axis, depth);
        }
    }
}
