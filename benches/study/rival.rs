//! The `raycaster` crate against `cpu`, on the plain scene at 3840x2160 with two threads each.

use criterion::Criterion;
use gridcast::bench::Case;
use gridcast::glam::IVec2;
use gridcast::render::{Frame, Setup};
use gridcast::world::{Level, TextureId};
use raycaster::prelude::{Raycaster, Tile, WorldMap};

use crate::timing::{FRAMES, cpu_with, ratio, settings};

const WIDTH: usize = 3840;
const HEIGHT: usize = 2160;

pub fn run(criterion: &mut Criterion) {
    let case = Case::plain();
    let settings = settings(WIDTH as u32, HEIGHT as u32, case.filter);
    let mut setup = Setup::default();
    let mut frame = Frame::default();
    let mut cpu = cpu_with(2);
    let mut ours = |index| {
        let camera = case.path.camera(index, FRAMES);
        cpu.render(&setup.plan(&case.scene, &camera, &settings, &[]), &mut frame);
    };

    let threads = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let mut world = world_of(case.scene.level());
    let mut bytes = vec![0; 4 * WIDTH * HEIGHT];
    let mut theirs = |index| {
        // The other crate's field of view is fixed at 67 degrees, and its camera starts facing west.
        let camera = case.path.camera(index, FRAMES);
        let mut caster = Raycaster::new();
        caster.set_pos(camera.position.x as f32, camera.position.y as f32);
        caster.turn_by(camera.angle_deg as f32 - 180.0);
        threads.install(|| caster.render(&mut bytes, (0, 0, WIDTH, HEIGHT), WIDTH, &mut world));
    };
    ratio(criterion, "rival", [("cpu", &mut ours), ("raycaster", &mut theirs)]);
}

fn world_of(level: &Level) -> WorldMap {
    let mut world = WorldMap::new();
    let mut tile_of = |id: TextureId| {
        let texture = &level.atlas[id];
        let side = texture.width();
        let bytes = texture.pictures().flatten().flat_map(|texel| texel.rgba()).collect();
        Tile::textured(world.add_image(bytes, side, side), (0, 0, side as usize, side as usize))
    };
    let border = level.tile(IVec2::ZERO).unwrap();
    let [wall, floor, ceiling] =
        [border.faces[0], border.floor, border.ceiling.unwrap()].map(&mut tile_of);
    world.set_default_floor(floor);
    world.set_default_ceiling(ceiling);
    world.set_fog([0, 0, 0, 255], level.atmosphere.fog_distance.unwrap() as f32);
    for (cell, _) in level.cells().filter(|(_, tile)| tile.shape.is_solid()) {
        world.set_wall(cell.x, cell.y, wall.clone());
    }
    world
}
