//! Depth scans from thousands of cameras in one call, to find the most open place in a city.
//! Name a map, such as one of Moving AI's, or leave it out for a made-up one.

use gridcast::formats::{Disk, Memory, load};
use gridcast::render::gpu::{Kernel, is_software, ranked_adapters};
use gridcast::render::{Backend, Depths, GpuBackend, Scan, cpu};
use gridcast::wgpu;
use gridcast::world::{Camera, Scene, Shape};
use pollster::block_on;

const PLACES: usize = 1024;
const RAYS: u32 = 64;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let loaded = match std::env::args_os().nth(1) {
        Some(path) => load(&Disk, path.as_ref(), &Default::default())?,
        None => {
            load(&Memory::default().with("city", city()), "city".as_ref(), &Default::default())?
        }
    };
    let scene = Scene::new(loaded.level)?;
    let streets = scene.level().cells().filter(|(_, tile)| tile.shape == Shape::Open);
    let streets: Vec<_> = streets.map(|(cell, _)| cell.as_dvec2() + 0.5).collect();
    // Four cameras of 90 degrees see all round a place.
    let places: Vec<_> = streets.iter().step_by(streets.len().div_ceil(PLACES).max(1)).collect();
    let all_round = |at: &&gridcast::glam::DVec2| {
        [0.0, 90.0, 180.0, 270.0].map(|angle| Camera::new(at.x, at.y, angle))
    };
    let cameras: Vec<Camera> = places.iter().flat_map(all_round).collect();

    let adapters = block_on(ranked_adapters(&wgpu::Instance::default()));
    let mut backend = match adapters.iter().find(|adapter| !is_software(&adapter.get_info())) {
        Some(adapter) => {
            Backend::Gpu(Box::new(block_on(GpuBackend::open(adapter, Kernel::default(), None))?))
        }
        None => Backend::Cpu(cpu::Renderer::new(None)?),
    };
    let mut depths = Depths::default();
    block_on(backend.scan(&Scan::new(&scene, &cameras, RAYS, 90.0)?, &mut depths))?;

    let clearance = |place: usize| {
        (4 * place..4 * place + 4)
            .flat_map(|it| depths.of(it).flatten())
            .reduce(f64::min)
            .unwrap_or(0.0)
    };
    let best =
        (0..places.len()).max_by(|&a, &b| clearance(a).total_cmp(&clearance(b))).unwrap_or(0);
    println!("{} cameras on the {}", cameras.len(), backend.name());
    println!(
        "the most open place is {}, with {:.1} cells to every wall",
        places[best],
        clearance(best)
    );
    Ok(())
}

/// Blocks between streets, and one square.
fn city() -> String {
    let is_built = |x: u32, y: u32| x % 16 >= 4 && y % 12 >= 3 && (x / 16, y / 12) != (9, 7);
    let row = |y| String::from_iter((0..256).map(|x| if is_built(x, y) { '#' } else { '.' }));
    Vec::from_iter((0..252).map(row)).join("\n")
}
