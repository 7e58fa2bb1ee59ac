//! Takes depth scans from thousands of cameras in one call, to find the most open place in a city.
//!
//! Name a map on the command line, such as one of Moving AI's, or leave it out for a made-up one.

use std::error::Error;
use std::path::Path;

use gridcast::formats::{Disk, Memory, Options, load};
use gridcast::glam::DVec2;
use gridcast::render::gpu::{Kernel, is_software, ranked_adapters};
use gridcast::render::{Backend, Depths, GpuBackend, Scan, cpu};
use gridcast::wgpu;
use gridcast::world::{Camera, Level, Scene, Shape};
use pollster::block_on;

const MAX_PLACES: usize = 1024;
const RAYS_PER_CAMERA: u32 = 64;
/// Four cameras of 90 degrees each see all round a place.
const ANGLES_DEG: [f64; 4] = [0.0, 90.0, 180.0, 270.0];
const FOV_DEG: f64 = 90.0;

fn main() -> Result<(), Box<dyn Error>> {
    let scene = Scene::new(load_level()?)?;
    let places = choose_places(scene.level());
    let mut cameras = Vec::new();
    for place in &places {
        cameras.extend(ANGLES_DEG.map(|angle_deg| Camera::new(place.x, place.y, angle_deg)));
    }

    // One call casts every ray of every camera.
    let mut backend = open_backend()?;
    let scan = Scan::new(&scene, &cameras, RAYS_PER_CAMERA, FOV_DEG)?;
    let mut depths = Depths::default();
    block_on(backend.scan(&scan, &mut depths))?;
    println!("{} cameras on the {}", cameras.len(), backend.name());

    let best = (0..places.len())
        .max_by(|&a, &b| clearance(&depths, a).total_cmp(&clearance(&depths, b)))
        .ok_or("the map has no open cell")?;
    let cells = clearance(&depths, best);
    println!("the most open place is {}, with {cells:.1} cells to every wall", places[best]);
    Ok(())
}

fn load_level() -> Result<Level, Box<dyn Error>> {
    let options = Options::default();
    let loaded = match std::env::args_os().nth(1) {
        Some(path) => load(&Disk, Path::new(&path), &options)?,
        None => {
            let files = Memory::default().with("city", made_up_city());
            load(&files, Path::new("city"), &options)?
        }
    };
    Ok(loaded.level)
}

/// Returns a text grid of blocks between streets. One block is left out, to make a square.
fn made_up_city() -> String {
    let mut grid = String::new();
    for y in 0..252 {
        for x in 0..256 {
            let is_street = x % 16 < 4 || y % 12 < 3;
            let is_square = x / 16 == 9 && y / 12 == 7;
            grid.push(if is_street || is_square { '.' } else { '#' });
        }
        grid.push('\n');
    }
    grid
}

/// Returns the centres of up to [`MAX_PLACES`] open cells, taken evenly from the whole map.
fn choose_places(level: &Level) -> Vec<DVec2> {
    let centres: Vec<DVec2> = level
        .cells()
        .filter(|(_, tile)| tile.shape == Shape::Open)
        .map(|(cell, _)| cell.as_dvec2() + 0.5)
        .collect();
    let stride = centres.len().div_ceil(MAX_PLACES).max(1);
    centres.into_iter().step_by(stride).collect()
}

/// Opens a hardware GPU if there is one, and the CPU backend otherwise.
fn open_backend() -> Result<Backend, Box<dyn Error>> {
    let adapters = block_on(ranked_adapters(&wgpu::Instance::default()));
    match adapters.iter().find(|adapter| !is_software(&adapter.get_info())) {
        Some(adapter) => {
            let gpu = block_on(GpuBackend::open(adapter, Kernel::default(), None))?;
            Ok(Backend::Gpu(Box::new(gpu)))
        }
        None => Ok(Backend::Cpu(cpu::Renderer::new(None)?)),
    }
}

/// Returns the least depth that the cameras of a place found, in cells.
fn clearance(depths: &Depths, place: usize) -> f64 {
    let first_camera = place * ANGLES_DEG.len();
    let cameras = first_camera..first_camera + ANGLES_DEG.len();
    // A ray that leaves the map has no depth, and `flatten` passes over it.
    let wall_depths = cameras.flat_map(|camera| depths.of(camera).flatten());
    wall_depths.reduce(f64::min).unwrap_or(0.0)
}
