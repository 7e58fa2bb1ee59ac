//! Four ways to find the wall that a ray hits, each timed and checked against the exact oracle.
//!
//! Three are the usual ones in `f32`: ray marching, a pass for each set of grid lines, and the DDA.
//! The fourth is this crate's DDA in integers.

use std::hint::black_box;

use criterion::Criterion;
use gridcast::bench::Case;
use gridcast::glam::{I64Vec2, IVec2, Vec2};
use gridcast::render::{Depths, Filter, Scan, Setup, reference};
use gridcast::world::{Camera, Level, Scene};

use crate::oracle::Ray;
use crate::timing::{FRAMES, settings, time};

/// An odd number, so that the middle ray goes exactly where the camera looks.
const COLUMNS: u32 = 1921;
const FOV_DEG: f64 = 90.0;
/// The side of the plain level's map, in cells.
const SIDE: i32 = 64;
/// No component of a direction counts as less than this, so that its reciprocal is finite.
const MIN_DIRECTION: f32 = 1e-9;

#[derive(Clone, Copy)]
struct FloatRay {
    origin: Vec2,
    direction: Vec2,
}

impl FloatRay {
    fn new(ray: &Ray) -> Self {
        Self {
            origin: I64Vec2::from(ray.origin_q16).as_vec2() / (1 << 16) as f32,
            direction: I64Vec2::from(ray.direction_q28).as_vec2() / (1 << 28) as f32,
        }
    }
}

struct Hit {
    cell: IVec2,
    /// The axis that the ray stepped along to enter the cell.
    axis: usize,
    depth: f32,
}

type Method = fn(&Walls, FloatRay) -> Hit;

/// For each cell, row by row, whether it is solid.
struct Walls(Vec<bool>);

impl Walls {
    /// Every cell outside the map counts as solid, so that each ray ends.
    fn is_solid(&self, cell: IVec2) -> bool {
        // `SIDE` is a power of two, so one unsigned comparison tests both ends of both axes.
        let is_outside = (cell.x | cell.y) as u32 >= SIDE as u32;
        is_outside || self.0[(cell.y * SIDE + cell.x) as usize]
    }
}

pub fn run(criterion: &mut Criterion) {
    let case = Case::plain();
    let level = case.scene.level();
    let walls = Walls(level.cells().map(|(_, tile)| tile.shape.is_solid()).collect());
    let cameras = cameras_of(&case);
    let rays: Vec<Vec<Ray>> = cameras.iter().map(rays_of).collect();
    let float_rays: Vec<Vec<FloatRay>> =
        rays.iter().map(|frame| frame.iter().map(FloatRay::new).collect()).collect();

    let methods: [(&str, Method); 3] =
        [("marching", march), ("two passes", two_passes), ("float DDA", float_dda)];
    for (name, method) in methods {
        let mut job = |index: u32| {
            for &ray in &float_rays[index as usize] {
                black_box(method(&walls, ray));
            }
        };
        if time(criterion, "finding", name, &mut job) {
            let hits = float_rays.iter().flatten().map(|&ray| method(&walls, ray));
            report_wrong_hits(name, level, &rays, hits);
        }
    }

    let mut depths = Depths::default();
    let mut job = |index: u32| {
        let camera = cameras[index as usize];
        let scan = Scan::new(&case.scene, &[camera], COLUMNS, FOV_DEG).unwrap();
        reference::scan(&scan, &mut depths);
    };
    if time(criterion, "finding", "integer DDA", &mut job) {
        let hits = cameras.iter().flat_map(|camera| integer_hits(&case.scene, camera));
        report_wrong_hits("integer DDA", level, &rays, hits);
    }
}

/// Returns the cameras along the path, which are timed, followed by as many that are only checked.
/// Those stand in the middle of a cell and look along an axis or a diagonal, so rays graze corners.
fn cameras_of(case: &Case) -> Vec<Camera> {
    let along_path = (0..FRAMES).map(|index| case.path.camera(index, FRAMES));
    let aligned = (0..FRAMES).map(|index| {
        let middle = case.path.camera(index, FRAMES).position.floor() + 0.5;
        Camera::new(middle.x, middle.y, f64::from(45 * index))
    });
    along_path.chain(aligned).collect()
}

fn rays_of(camera: &Camera) -> Vec<Ray> {
    let ray =
        |column| Ray::of_column(camera.position.into(), camera.angle_deg, FOV_DEG, column, COLUMNS);
    (0..COLUMNS).map(ray).collect()
}

/// Prints how many hits are on another cell or axis than the oracle finds for the same ray.
fn report_wrong_hits(
    name: &str,
    level: &Level,
    rays: &[Vec<Ray>],
    hits: impl Iterator<Item = Hit>,
) {
    let solid_cells: Vec<[i32; 2]> = level
        .cells()
        .filter(|(_, tile)| tile.shape.is_solid())
        .map(|(cell, _)| cell.into())
        .collect();
    let mut wrong = 0;
    for (ray, hit) in rays.iter().flatten().zip(hits) {
        let expected = ray.first_hit(&solid_cells).unwrap();
        if hit.cell != expected.cell.into() || hit.axis != expected.face / 2 {
            wrong += 1;
        }
    }
    println!("wrong hits of {name}: {wrong} in {}\n", rays.len() * COLUMNS as usize);
}

fn integer_hits(scene: &Scene, camera: &Camera) -> Vec<Hit> {
    let settings = settings(COLUMNS, 1, Filter::Nearest).with_fov_deg(Some(FOV_DEG));
    let columns = reference::cast(&Setup::default().plan(scene, camera, &settings, &[]));
    let hits = columns.iter(scene).map(|column| {
        let wall = column.wall.unwrap();
        Hit { cell: wall.cell, axis: wall.face as usize / 2, depth: column.depth as f32 }
    });
    hits.collect()
}

/// Samples the map at every hundredth of a cell, so it can miss the corner of a wall.
fn march(walls: &Walls, FloatRay { origin, direction }: FloatRay) -> Hit {
    let mut previous_cell = origin.as_ivec2();
    let mut depth = 0.0;
    loop {
        depth += 0.01;
        let cell = (origin + direction * depth).as_ivec2();
        if walls.is_solid(cell) {
            return Hit { cell, axis: usize::from(cell.x == previous_cell.x), depth };
        }
        previous_cell = cell;
    }
}

/// Follows the vertical grid lines to a wall, then the horizontal ones, and takes the nearer hit.
fn two_passes(walls: &Walls, FloatRay { origin, direction }: FloatRay) -> Hit {
    let pass = |axis: usize| {
        let sign = direction[axis].signum();
        let depth_step = direction[axis].abs().max(MIN_DIRECTION).recip();
        let gap = if sign < 0.0 { origin[axis].fract() } else { 1.0 - origin[axis].fract() };
        let mut cell = origin.as_ivec2();
        let mut depth = gap * depth_step;
        loop {
            cell[axis] += sign as i32;
            cell[1 - axis] = (origin[1 - axis] + direction[1 - axis] * depth) as i32;
            if walls.is_solid(cell) {
                return Hit { cell, axis, depth };
            }
            depth += depth_step;
        }
    };
    let vertical = pass(0);
    let horizontal = pass(1);
    if vertical.depth < horizontal.depth { vertical } else { horizontal }
}

/// Steps to whichever grid line is nearer. Each step adds a rounded depth, so errors build up.
fn float_dda(walls: &Walls, FloatRay { origin, direction }: FloatRay) -> Hit {
    let sign = direction.signum().as_ivec2();
    let depth_step = direction.abs().max(Vec2::splat(MIN_DIRECTION)).recip();
    let gap = Vec2::select(direction.cmplt(Vec2::ZERO), origin.fract(), 1.0 - origin.fract());
    let mut cell = origin.as_ivec2();
    let mut next_depth = gap * depth_step;
    loop {
        let hit;
        if next_depth.x < next_depth.y {
            cell.x += sign.x;
            hit = Hit { cell, axis: 0, depth: next_depth.x };
            next_depth.x += depth_step.x;
        } else {
            cell.y += sign.y;
            hit = Hit { cell, axis: 1, depth: next_depth.y };
            next_depth.y += depth_step.y;
        }
        if walls.is_solid(cell) {
            return hit;
        }
    }
}
